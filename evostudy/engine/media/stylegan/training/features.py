"""Pictures as two frozen networks see them, and a bank of real pictures seen that way."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from evostudy.engine.media.stylegan.training.dataset import Dataset
from evostudy.engine.media.stylegan.training.hardware import Hardware
from evostudy.engine.media.stylegan.training.transformer import PATCH, Transformer
from evostudy.engine.resnet import ResNet18

_SMALLEST_VIEW, _LARGEST_VIEW = 112, 448
_BANK_VIEWS = 2560
_BANK_PIXELS = _BANK_VIEWS * 224**2
"""Keeps the bank under 3 GB in bfloat16."""


class Features(NamedTuple):
    maps: list[Tensor]
    """Each [count, channels, side, side]; the last has one cell for each of the transformer's patches."""
    summaries: list[Tensor]
    """Each [count, width], for a whole picture."""


class FeatureNetworks(nn.Module):
    def __init__(self, resnet: ResNet18, transformer: Transformer) -> None:
        super().__init__()
        self.resnet = resnet
        self.transformer = transformer

    @classmethod
    def pretrained(cls) -> "FeatureNetworks":
        return cls(ResNet18.pretrained(), Transformer.pretrained())

    def forward(self, pictures: Tensor) -> Features:
        stages = self.resnet(pictures, stages=3)
        blocks = self.transformer(pictures)
        thirds = [blocks[len(blocks) * part // 3 - 1] for part in (1, 2, 3)]
        tokens = [functional.layer_norm(block, block.shape[2:]) for block in thirds]
        side = pictures.shape[2] // PATCH
        grids = [block[:, 1:].unflatten(1, (side, side)).permute(0, 3, 1, 2) for block in tokens]
        summaries = [torch.cat([stage.mean((2, 3)) for stage in stages], 1), tokens[-1][:, 0]]
        summaries += [grid.mean((2, 3)) for grid in grids]
        return Features(stages[1:] + grids[:2], [summary.float() for summary in summaries])


def _view_side(pixels: int) -> int:
    return min(max(pixels * 7 // 8, _SMALLEST_VIEW), _LARGEST_VIEW)


def random_views(pictures: Tensor, rng: np.random.Generator) -> Tensor:
    """Crops to 7/8 and mirrors at random, so that the generator cannot learn the transformer's grid."""
    pixels = pictures.shape[2]
    margin = pixels // 8
    side = pixels - margin
    # Only the outermost crops see the border, so they come up more often.
    corners = np.rint(rng.uniform(-0.2, 1.2, (len(pictures), 2)).clip(0, 1) * margin).astype(int)
    crops = [
        picture[:, top : top + side, left : left + side]
        for picture, (top, left) in zip(pictures, corners, strict=True)
    ]
    views = torch.stack([crop.flip(2) if rng.random() < 0.5 else crop for crop in crops])
    if side == _view_side(pixels):
        return views
    return functional.interpolate(views, _view_side(pixels), mode="bilinear", antialias=True)


def bank_size(dataset: Dataset) -> int:
    return min(_BANK_VIEWS, _BANK_PIXELS // _view_side(dataset.pixels) ** 2, 8 * len(dataset.pictures))


class Bank:
    """The features of many views of real pictures. Reusing them saves a quarter of each step."""

    def __init__(
        self, dataset: Dataset, networks: FeatureNetworks, hardware: Hardware, rng: np.random.Generator
    ) -> None:
        order = torch.from_numpy(np.resize(rng.permutation(len(dataset.pictures)), bank_size(dataset)))
        batches = [
            networks(hardware.place(random_views(dataset.squares(indices.tolist(), rng), rng)))
            for indices in order.split(16)
        ]
        summaries = [torch.cat(parts) for parts in zip(*(batch.summaries for batch in batches), strict=True)]
        self._whitenings = [(summary.mean(0), _whitening(summary)) for summary in summaries]
        self.embeddings = self.embed(summaries)
        self._maps = [torch.cat(parts) for parts in zip(*(batch.maps for batch in batches), strict=True)]
        self._scales = [_channel_scales(maps[:256]) for maps in self._maps]

    def embed(self, summaries: list[Tensor]) -> Tensor:
        """One unit vector for each picture, in which every summary counts alike."""
        parts = [
            functional.normalize((summary - mean) @ whitening)
            for summary, (mean, whitening) in zip(summaries, self._whitenings, strict=True)
        ]
        return torch.cat(parts, 1) / len(parts) ** 0.5

    def judged(self, features: Features) -> list[Tensor]:
        """What the discriminator is shown: the standardised maps, then the embedding."""
        return [*self._standardise(features.maps), self.embed(features.summaries)]

    def draw(self, count: int, rng: np.random.Generator) -> list[Tensor]:
        """As `judged`, of real pictures."""
        indices = torch.from_numpy(rng.integers(len(self.embeddings), size=count))
        return [*self._standardise([maps[indices] for maps in self._maps]), self.embeddings[indices]]

    def _standardise(self, maps: list[Tensor]) -> list[Tensor]:
        return [(one - mean) * gain for one, (mean, gain) in zip(maps, self._scales, strict=True)]


def _damped_inverse(spreads: Tensor) -> Tensor:
    """Does not blow up what hardly varies."""
    return 1 / (spreads + 0.1 * spreads.mean() + 1e-6)


def _channel_scales(maps: Tensor) -> tuple[Tensor, Tensor]:
    spread, mean = torch.std_mean(maps.float(), (0, 2, 3), keepdim=True)
    return mean.to(maps.dtype), _damped_inverse(spread).to(maps.dtype)


def _whitening(summaries: Tensor) -> Tensor:
    """Half of a whitening: strong directions such as brightness still count most, but not alone."""
    gains = _damped_inverse(summaries.std(0))
    variances, axes = torch.linalg.eigh(torch.cov((summaries * gains).T.double()))
    return gains[:, None] * ((axes * _damped_inverse(variances.clamp(min=0)) ** 0.25) @ axes.T).float()
