"""Lenia, a continuous cellular automaton."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from evostudy.common.settings import Settings
from evostudy.engine.media.base import Genomes
from evostudy.engine.media.system import Fields, System, perlin_noise

KERNELS = 3
BUMPS = 3
_IN_CACHE = 4

# Name, lower bound, upper bound and the standard deviation of a mutation.
_GLOBAL_GENES = [("R", 2, 40, 0.2), ("T", 2, 20, 0.5)]
_KERNEL_GENES = [
    ("mu", 0.05, 0.5, 0.2),
    ("sigma", 0.001, 0.18, 0.01),
    ("h", 0.01, 1, 0.2),
    ("r", 0.2, 1, 0.2),
]
_BUMP_GENES = [("b", 0.001, 1, 0.2), ("w", 0.01, 0.5, 0.2), ("a", 0, 1, 0.2)]
_GENES = [
    *_GLOBAL_GENES,
    *((f"{name}{k + 1}", *numbers) for name, *numbers in _KERNEL_GENES for k in range(KERNELS)),
    *(
        (f"{name}{k + 1}_{i + 1}", *numbers)
        for name, *numbers in _BUMP_GENES
        for k, i in np.ndindex(KERNELS, BUMPS)
    ),
]


class LeniaOptions(Settings):
    grid: int = Field(64, ge=16, le=128)
    """Cells along each side. Sizes with only small prime factors are fastest."""


class Lenia(System):
    """One channel that grows or shrinks by what three ring-shaped kernels see around each cell."""

    Options = LeniaOptions
    options: LeniaOptions
    steps = 100
    volume_threshold = 1e-5
    basis_file = Path(__file__).with_name("basis.json")
    gene_names = tuple(str(gene[0]) for gene in _GENES)
    lower = np.array([gene[1] for gene in _GENES], np.float32)
    upper = np.array([gene[2] for gene in _GENES], np.float32)
    mutation_sd = np.array([gene[3] for gene in _GENES])

    def simulate(self, genomes: Genomes, moments: NDArray[np.int64], *, early_exit: bool = True) -> Fields:
        from evostudy.engine.media.lenia.kernel import simulate

        size = self.options.grid
        genes = np.asarray(genomes, np.float64)
        radius, time_scale = genes[:, :1], genes[:, 1:2]
        first_bump = len(_GLOBAL_GENES) + len(_KERNEL_GENES) * KERNELS
        mu, sigma, weight, reach = np.split(
            genes[:, len(_GLOBAL_GENES) : first_bump], len(_KERNEL_GENES), axis=1
        )
        bumps = genes[:, first_bump:].reshape(-1, len(_BUMP_GENES), KERNELS, BUMPS)
        growth = np.stack([mu, sigma, weight / time_scale], axis=-1)
        profiles = np.empty((len(genes), KERNELS, len(_rings(size)[0])), np.float32)
        for start in range(0, len(genes), _IN_CACHE):
            part = slice(start, start + _IN_CACHE)
            profiles[part] = _profiles(radius[part] * reach[part], bumps[part], size)
        ring_of_cell = _rings(size)[1]
        return simulate(profiles, ring_of_cell, growth, perlin_noise(size), moments, early_exit, (0,) * size)


@cache
def _rings(size: int) -> tuple[NDArray[np.float64], NDArray[np.intp], NDArray[np.intp]]:
    """The distinct distances from cell (0, 0), each cell's index among them, and how many cells have each."""
    offset = np.minimum(np.arange(size), size - np.arange(size))
    squares = offset[:, None] ** 2 + offset**2
    distinct, ring_of_cell, cells = np.unique(squares, return_inverse=True, return_counts=True)
    return np.sqrt(distinct), ring_of_cell, cells


def _profiles(radii: NDArray[np.float64], bumps: NDArray[np.float64], size: int) -> Fields:
    """[count, KERNELS, rings]: each kernel's value at each distance, summing to one over the grid."""
    distances, _, cells = _rings(size)
    relative = (distances / radii[..., None])[:, :, None]
    height, width, centre = (bumps[:, gene, ..., None] for gene in range(len(_BUMP_GENES)))
    # In logarithms, since narrow bumps that fall between cells would otherwise sum to zero.
    beyond = 10 * (relative - 1)
    log_edge = -np.maximum(beyond, 0) - np.log1p(np.exp(-np.minimum(abs(beyond), 40)))
    logs = np.log(height) - 0.5 * ((relative - centre) / width) ** 2 + log_edge
    # The floor keeps denormals, which are slow, out of the transform.
    profiles = np.exp(np.maximum(logs - logs.max(axis=(2, 3), keepdims=True), -40)).sum(axis=2)
    return (profiles / (profiles * cells).sum(axis=2, keepdims=True)).astype(np.float32)
