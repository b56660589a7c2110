"""From genomes to what the explorer knows about them."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TypedDict, cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from evostudy.engine.media.base import BoundedMedium, Genomes
from evostudy.engine.media.system import Fields, System
from evostudy.engine.methods.imgep.diversity import Basis

HOMOGENEOUS_BELOW = 1e-3
_CHUNK = 32
_BASIS_SAMPLES = 500
_FIELD_SIZE = 64
_STANDS_OUT = 0.1


class Samples(TypedDict):
    """One row per sample, oldest first. A history is all the samples so far."""

    genomes: Genomes
    behaviours: NDArray[np.float32]
    """Eight Hu terms, mean and volume: the space in which goals are drawn."""
    features: NDArray[np.float32]
    """In the order of `region.FEATURES`."""
    textures: NDArray[np.float32]
    """Haralick's features on the medium's basis, mostly inside the unit cube."""
    homogeneous: NDArray[np.bool_]


def join(parts: Iterable[Samples]) -> Samples:
    columns = [cast(dict[str, np.ndarray], part) for part in parts]
    return cast(Samples, {name: np.concatenate([part[name] for part in columns]) for name in columns[0]})


def measure(medium: BoundedMedium, genomes: Genomes) -> Samples:
    """Simulates or renders each genome, and describes the result."""
    return join(_measure_chunk(medium, chunk) for chunk in _chunks(genomes))


def haralick_of(medium: BoundedMedium, genomes: Genomes) -> NDArray[np.float64]:
    from evostudy.engine.methods.imgep.haralick import haralick_features

    return np.concatenate([haralick_features(_observe(medium, chunk)) for chunk in _chunks(genomes)])


@lru_cache(maxsize=16)
def basis_of(medium: BoundedMedium) -> Basis:
    """The same for every run on this medium, since diversity is comparable only under one basis."""
    if isinstance(medium, System) and medium.basis_file:
        return Basis.read(medium.basis_file)
    return Basis.fit(haralick_of(medium, medium.sample(_BASIS_SAMPLES, np.random.default_rng(0))))


def _chunks(genomes: Genomes) -> list[Genomes]:
    return [genomes[start : start + _CHUNK] for start in range(0, len(genomes), _CHUNK)]


def _observe(medium: BoundedMedium, genomes: Genomes) -> Fields:
    if isinstance(medium, System):
        return np.ascontiguousarray(np.clip(medium.observe(genomes), 0, 1), np.float32)
    size = (_FIELD_SIZE, _FIELD_SIZE)
    pictures = [Image.fromarray(picture).convert("L") for picture in medium.render(genomes)]
    greys = np.array([picture.resize(size, Image.Resampling.BOX) for picture in pictures])
    return np.divide(greys, 255, dtype=np.float32)


def _measure_chunk(medium: BoundedMedium, genomes: Genomes) -> Samples:
    from evostudy.engine.methods.imgep.haralick import haralick_features
    from evostudy.engine.methods.imgep.moments import hu_moments
    from evostudy.engine.methods.imgep.tamura import tamura_features

    fields = _observe(medium, genomes)
    grid = (1, 2)
    if isinstance(medium, System):
        matter, threshold, has_log_moments = fields, medium.volume_threshold, medium.has_log_moments
    else:
        # A drawing may be dark on light or light on dark: its matter is what differs from its background.
        matter = abs(fields - np.median(fields, axis=grid, keepdims=True))
        threshold, has_log_moments = _STANDS_OUT, True
    moments = hu_moments(matter)
    if has_log_moments:
        moments = np.log10(abs(moments) + 1e-30)
    brightness = fields.mean(axis=grid)
    volume = np.array([np.count_nonzero(cells) / cells.size for cells in matter > threshold])
    return Samples(
        genomes=genomes,
        behaviours=np.column_stack([moments, brightness, volume]).astype(np.float32),
        features=np.column_stack([volume, brightness, tamura_features(fields)]).astype(np.float32),
        textures=basis_of(medium).project(haralick_features(fields)),
        homogeneous=np.ptp(fields, axis=grid) < HOMOGENEOUS_BELOW,
    )
