"""Style transfer by patch synthesis, guided by a pretrained network.

The draft is laid in with the work's colours. Then, from coarse to fine, every patch is replaced with the
piece of the work that is closest both in its pixels and in what ResNet-18 sees around it.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image, ImageOps
from torch.nn import functional

from evostudy.common.pictures import Pixels
from evostudy.engine.painter.patches import PATCH, Planes, blend, enlarge_field, random_field, search
from evostudy.engine.painter.underpainting import FROM_RGB, TO_RGB, blur, underpaint
from evostudy.engine.resnet import ResNet18


class Level(NamedTuple):
    shrink: int
    sweeps: int
    hold: float
    """How far each sweep pulls the canvas back to the underpainting."""


LEVELS = (Level(4, 8, 0.6), Level(2, 8, 0.5), Level(1, 5, 0.28))
GUIDE_CHANNELS = 16
GUIDE_WEIGHT = 0.3
WORK_SCALE = 1.25
"""Works are enlarged beside the painting, so that their brushwork stays visible."""
WARM_LIGHT = np.array([1.09, 1.0, 0.84])


@cache
def pretrained() -> ResNet18:
    return ResNet18.pretrained()


def transfer(draft: Pixels, work: Pixels, *, side: int = 512, seed: int = 0) -> Pixels:
    """The draft in the work's style, `side` pixels on its longer side, rounded to a multiple of 8."""
    rng = np.random.default_rng(seed)
    height, width = (_whole_patches(side * size / max(draft.shape[:2])) for size in draft.shape[:2])
    source = _planes(_squared(work, _whole_patches(side * WORK_SCALE)))
    under, lines = underpaint(_planes(Image.fromarray(draft).resize((width, height))), source)
    lines = lines[..., None]
    turned = source.swapaxes(0, 1)
    all_views = np.stack([source, source[:, ::-1], turned, turned[:, ::-1]])
    # With contrast evened out, one set of weights suits a faint sketch and a bold oil.
    gain = 0.2 / max(float(source[..., 0].std()), 0.02)
    for level in LEVELS:
        target, views = _shrink(under[None], level.shrink)[0], _shrink(all_views, level.shrink)
        # Full size keeps the half-size features, which cost a quarter as much.
        if level.shrink > 1:
            guides = _guides(target, views)
        target, views = _padded(target * gain), _padded(views * gain)
        if level is LEVELS[0]:
            canvas, field = target, random_field(target, views, rng)
        else:
            field = enlarge_field(field, target, views)
            canvas = blend(field, views, 2.0)
        hold = level.hold + (1 - level.hold) * 0.7 * _shrink(lines[None], level.shrink)[0]
        variation = _variation(views)
        for sweep in range(level.sweeps):
            wanted = canvas + hold * blur(target - canvas, 0.8)
            search(field, wanted, views, *guides, variation, (-1) ** sweep, int(rng.integers(2**31)))
            canvas = blend(field, views, 2.0)
    canvas = blend(field, views, 1.2)
    canvas += (0.17 + 0.45 * lines) * blur(target - canvas, 1.2)
    return _to_pixels(canvas[..., :3] / gain @ TO_RGB)


def shift_hue(picture: Pixels, valence: float) -> Pixels:
    """As under warm light for a positive valence, up to 1, and under cold light for a negative one."""
    colours = picture / 255
    light = WARM_LIGHT**valence
    return _to_pixels(colours * light / (light @ FROM_RGB[:, 0]))


def _whole_patches(length: float) -> int:
    return max(round(length / PATCH), LEVELS[0].shrink) * PATCH


def _squared(work: Pixels, side: int) -> Image.Image:
    """Without the rim, where a frame or a scanner's shadow lies, and stretched by at most a half."""
    picture = ImageOps.crop(Image.fromarray(work), round(0.03 * min(work.shape[:2])))
    longest = round(1.5 * min(picture.size))
    middle = ImageOps.fit(picture, (min(picture.width, longest), min(picture.height, longest)))
    return middle.resize((side, side), Image.Resampling.LANCZOS)


def _planes(picture: Image.Image) -> Planes:
    return np.asarray(picture, np.float32) @ (FROM_RGB / 255)


def _to_pixels(colours: Planes) -> Pixels:
    return np.rint(np.clip(colours, 0, 1) * 255).astype(np.uint8)


def _shrink(batch: Planes, factor: int) -> Planes:
    shrunk = functional.avg_pool2d(torch.from_numpy(batch).permute(0, 3, 1, 2), factor)
    return shrunk.permute(0, 2, 3, 1).numpy()


def _padded(planes: Planes) -> Planes:
    padded = np.ones((*planes.shape[:-1], 4), np.float32)
    padded[..., :3] = planes
    return padded


def _variation(views: Planes) -> Planes:
    def patch_means(values: torch.Tensor) -> torch.Tensor:
        return functional.avg_pool2d(functional.avg_pool2d(values, 2), PATCH // 2, 1)

    luma = torch.from_numpy(views[..., 0].copy())
    return (PATCH**2 * (patch_means(luma**2) - patch_means(luma) ** 2)).numpy()


@torch.inference_mode()
def _guides(canvas: Planes, views: Planes) -> tuple[Planes, Planes]:
    """Features of the first two stages, along the directions in which the canvas varies most."""

    def features(batch: Planes) -> torch.Tensor:
        _, fine, coarse = pretrained()(torch.from_numpy(batch @ TO_RGB).permute(0, 3, 1, 2), stages=2)
        layers = [fine, functional.interpolate(coarse, fine.shape[2:], mode="bilinear")]
        # Centring each picture on its own mean takes out what its style adds everywhere.
        centred = [layer - layer.mean(dim=(0, 2, 3), keepdim=True) for layer in layers]
        return torch.cat([layer / (layer.std() + 1e-6) for layer in centred], dim=1).permute(0, 2, 3, 1)

    def reduce(each: torch.Tensor) -> Planes:
        return (functional.normalize(each @ axes, dim=-1) * GUIDE_WEIGHT**0.5).contiguous().numpy()

    wanted = features(canvas[None])[0]
    rows = wanted.flatten(0, 1).double()
    axes = torch.linalg.eigh(rows.T @ rows).eigenvectors[:, -GUIDE_CHANNELS:].float()
    return reduce(wanted), reduce(features(views))
