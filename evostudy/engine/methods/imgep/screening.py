"""The aimed step of the `screened` policy: imagine many children, and simulate only the most promising."""

import numpy as np
from numpy.typing import NDArray

from evostudy.engine.media.base import BoundedMedium, Genomes
from evostudy.engine.methods.imgep.mutation import mutate, span
from evostudy.engine.methods.imgep.neighbours import nearest
from evostudy.engine.methods.imgep.region import FEATURES, Ranges, inliers
from evostudy.engine.methods.imgep.samples import Samples

_CANDIDATES = 32
_LEAST_STEP, _LARGEST_STEP = 0.005, 0.1
_VOTERS = 5
_NEAR_MISS_SHARE = 1 / 8
_TEXTURE_NEIGHBOURS = 3
# A texture this far from every inlier is new; being further still makes it no newer.
_FULLY_RARE = 0.1
# Parents come from a pool of bounded size, which keeps the cost of a step linear in the history.
_POOL = 256
_TINY = 1e-12


def screen(
    medium: BoundedMedium, history: Samples, region: Ranges, count: int, rng: np.random.Generator
) -> Genomes:
    genomes, ranges = history["genomes"], span(medium)
    parents, rarity = _draw_parents(history, region, count * _CANDIDATES, rng)
    steps = np.exp(rng.uniform(np.log(_LEAST_STEP), np.log(_LARGEST_STEP), (len(parents), 1)))
    children = mutate(medium, genomes[parents], steps * ranges, rng)
    voters, squares = nearest(children, genomes, _VOTERS, weights=1 / np.where(ranges > 0, ranges, 1) ** 2)
    chance = _chance_inside(history["features"][voters], 1 / (squares.astype(np.float64) + _TINY), region)
    promise = (chance**2 + _TINY) * np.sqrt(squares[:, 0]) * np.minimum(rarity, _FULLY_RARE)
    return children[np.arange(count) * _CANDIDATES + promise.reshape(count, _CANDIDATES).argmax(axis=1)]


def _draw_parents(
    history: Samples, region: Ranges, count: int, rng: np.random.Generator
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Half inliers and half near misses, favouring textures unlike any inlier's; and how unlike each is."""
    textures, inside = history["textures"], inliers(history["features"], region)
    groups = [
        group for group in (np.flatnonzero(inside), _near_misses(history, region, inside)) if len(group)
    ]
    parents, rarities = [], []
    for group in groups:
        pool = rng.permutation(group)[:_POOL]
        squares = np.ones(len(pool))
        if inside.any():
            # An inlier is its own nearest inlier, so it looks further.
            neighbours = _TEXTURE_NEIGHBOURS + 1 if inside[pool[0]] else 1
            found = nearest(textures[pool], textures[inside], neighbours, weights=np.ones(1))[1]
            squares = found.sum(axis=1, dtype=np.float64) / max(neighbours - 1, 1) + _TINY
        drawn = rng.choice(len(pool), count // len(groups), p=squares / squares.sum())
        parents.append(pool[drawn])
        rarities.append(np.sqrt(squares[drawn]))
    order = rng.permutation(count)
    return np.concatenate(parents)[order], np.concatenate(rarities)[order]


def _near_misses(history: Samples, region: Ranges, inside: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The outliers closest to the region. They lead to parts of it that no inlier is near."""
    gaps = np.zeros(len(inside))
    for feature, (low, high) in region.items():
        values = history["features"][:, FEATURES.index(feature)].astype(np.float64)
        gaps += (values - values.clip(low, high)) ** 2 / (values.var() + _TINY)
    outliers = np.flatnonzero(~inside)
    return outliers[gaps[outliers].argsort(kind="stable")[: int(np.ceil(len(outliers) * _NEAR_MISS_SHARE))]]


def _chance_inside(
    features: NDArray[np.float32], say: NDArray[np.float64], region: Ranges
) -> NDArray[np.float64]:
    """From each child's neighbours, [children, voters, features], taking each feature as roughly normal."""
    say = say / say.sum(axis=1, keepdims=True)
    chance = np.ones(len(say))
    for feature, (low, high) in region.items():
        values = features[..., FEATURES.index(feature)]
        mean = (say * values).sum(axis=1)
        sd = np.sqrt((say * (values - mean[:, None]) ** 2).sum(axis=1)) + 0.1 * (high - low) + _TINY
        # tanh(0.85 z) is within 0.02 of twice the normal distribution function, less one.
        chance *= (np.tanh(0.85 * (high - mean) / sd) - np.tanh(0.85 * (low - mean) / sd)) / 2
    return chance
