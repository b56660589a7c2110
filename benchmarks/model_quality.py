"""How close generators come to a set of pictures, on features of a network that training never uses.

pip install transformers
python -m benchmarks.model_quality PICTURES MODEL [MODEL ...] [--count N] [--seed S] [--sheets FOLDER]

Each picture costs about 0.06 s on one core. Features are cached in the temporary folder.
"""

import argparse
import hashlib
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageOps
from torch import Tensor
from torch.nn import functional

from evostudy.common.pictures import Pixels, encode
from evostudy.engine.media.stylegan.generator import Generator
from evostudy.engine.media.stylegan.loading import load_generator
from evostudy.engine.media.stylegan.medium import BANDS, to_pixels
from evostudy.engine.media.stylegan.training.critics import outlines, shared_outline
from evostudy.engine.media.stylegan.training.dataset import read_dataset
from evostudy.engine.media.stylegan.training.hardware import Hardware
from evostudy.engine.media.stylegan.training.learner import draw_w
from evostudy.engine.media.stylegan.training.sheets import sample_sheet
from evostudy.engine.resnet import standardise

JUDGE = "facebook/dinov2-small"
CACHE = Path(tempfile.gettempdir()) / "evostudy-dinov2-features"
NEIGHBOURS = 3


@cache
def judge() -> Any:
    from transformers import Dinov2Model

    return Dinov2Model.from_pretrained(JUDGE, use_kernels=False).eval().to(Hardware.choose("cpu").dtype)


def as_tensor(pictures: Pixels) -> Tensor:
    return torch.from_numpy(pictures).permute(0, 3, 1, 2) / 255


@torch.no_grad()
def features(pictures: Pixels) -> Tensor:
    """The class token of each picture, enlarged to the judge's 224 px."""
    file = CACHE / f"{hashlib.sha256(pictures.tobytes()).hexdigest()}.npy"
    if not file.exists():
        tokens = []
        for first in range(0, len(pictures), 8):
            large = functional.interpolate(as_tensor(pictures[first : first + 8]), 224, mode="bicubic")
            tokens.append(judge()(standardise(large.clamp(0, 1)).to(judge().dtype)).pooler_output.float())
        CACHE.mkdir(exist_ok=True)
        np.save(file, torch.cat(tokens).numpy())
    return torch.from_numpy(np.load(file)).double()


def frechet_distance(first: Tensor, second: Tensor) -> float:
    one, other = first.T.cov(), second.T.cov()
    shared = torch.linalg.eigvals(one @ other).real.clamp(min=0).sqrt().sum()
    return float((first.mean(0) - second.mean(0)).square().sum() + one.trace() + other.trace() - 2 * shared)


def reach(points: Tensor) -> Tensor:
    return torch.cdist(points, points).kthvalue(NEIGHBOURS + 1).values


def describe(real: Tensor, generated: Tensor) -> str:
    """Precision and recall are those of Kynkäänniemi et al. (2019), coverage that of Naeem et al. (2020)."""
    distances = torch.cdist(real, generated)
    near_real, near_generated = distances < reach(real)[:, None], distances < reach(generated)
    return (
        f"Fréchet distance {frechet_distance(real, generated):.0f}, "
        f"precision {near_real.any(0).double().mean():.3f}, "
        f"recall {near_generated.any(1).double().mean():.3f}, "
        f"coverage {near_real.any(1).double().mean():.3f}"
    )


def paint(generator: Generator, w: Tensor) -> Pixels:
    return np.concatenate([to_pixels(generator.synthesize(part).numpy()) for part in w.split(32)])


def band_effects(generator: Generator, w: Tensor) -> str:
    """What replacing one band's rows does to where the edges are, and to the mean colour."""
    own, donors = w[:100], w[:100].roll(1, 0)
    before, effects = as_tensor(paint(generator, own)), []
    for index, band in enumerate(BANDS):
        replaced = torch.tensor(generator.band_of_row)[:, None] == index
        after = as_tensor(paint(generator, torch.where(replaced, donors, own)))
        kept = (outlines(before) * outlines(after)).sum(1).mean()
        shift = (before - after).mean((2, 3)).abs().mean() * 255
        effects.append(f"{band}: outline kept {kept:.2f}, colour moved {shift:.0f} levels")
    return "; ".join(effects)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--count", type=int, help="generated pictures; by default as many as are real")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sheets", type=Path, help="a folder for each model's sample sheet")
    options = parser.parse_args()

    generators = {model: load_generator(model) for model in options.models}
    side = max(generator.pixels for generator in generators.values())
    pictures = read_dataset(options.pictures, side, ignore=CACHE).pictures
    real = np.stack([ImageOps.fit(Image.fromarray(picture), (side, side)) for picture in pictures])
    sample = np.random.default_rng(0).permutation(real)[:256]
    print(f"{len(real)} real pictures: shared outline {shared_outline(outlines(as_tensor(sample))):.2f}")
    for model, generator in generators.items():
        rng = np.random.default_rng(options.seed)
        w = generator.truncate(draw_w(generator.mapping, options.count or len(real), rng), 1)
        generated = paint(generator, w)
        print(
            f"{model}, {len(generated)} pictures: {describe(features(real), features(generated))}, "
            f"shared outline {shared_outline(outlines(as_tensor(generated[:256]))):.2f}\n"
            f"  {band_effects(generator, w)}",
            flush=True,
        )
        if options.sheets:
            (options.sheets / f"{Path(model).stem}.png").write_bytes(encode(sample_sheet(generator), "png"))


if __name__ == "__main__":
    main()
