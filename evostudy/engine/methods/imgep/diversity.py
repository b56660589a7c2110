"""Diversity: how many bins of a four-dimensional texture space hold a pattern."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

AXES = 4
# The paper's 200,000 and 100,000 bins, as whole numbers per axis.
GLOBAL_BINS = 21
CONSTRAINED_BINS = 18


@dataclass(frozen=True)
class Basis:
    """Standardising, principal components and scaling to the unit cube, as one affine map."""

    matrix: NDArray[np.float64]
    offset: NDArray[np.float64]

    @classmethod
    def fit(cls, haralick: NDArray[np.float64]) -> Self:
        scale = _unless_zero(haralick.std(axis=0))
        components = np.linalg.svd((haralick - haralick.mean(axis=0)) / scale, full_matrices=False).Vh[:AXES]
        # A component's sign is arbitrary, and differs between linear algebra libraries.
        components *= np.sign(components[np.arange(AXES), abs(components).argmax(axis=1)])[:, None]
        matrix = (components / scale).T
        scores = haralick @ matrix
        extent = _unless_zero(np.ptp(scores, axis=0))
        return cls(matrix / extent, -scores.min(axis=0) / extent)

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(**{name: np.array(values) for name, values in json.loads(path.read_bytes()).items()})

    def project(self, haralick: NDArray[np.float64]) -> NDArray[np.float32]:
        return (haralick @ self.matrix + self.offset).astype(np.float32)


def _unless_zero(spread: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.where(spread > 1e-12, spread, 1)


def opens_bin(textures: NDArray[np.float32], counted: NDArray[np.bool_], bins: int) -> NDArray[np.bool_]:
    """Marks each counted pattern that is the first in its bin. One outside the cube joins the nearest bin."""
    candidates = np.flatnonzero(counted)
    cells = np.clip(textures[candidates] * bins, 0, bins - 1).astype(np.intp) @ bins ** np.arange(AXES)
    opens = np.zeros(len(textures), bool)
    opens[candidates[np.unique(cells, return_index=True)[1]]] = True
    return opens


def global_curve(textures: NDArray[np.float32]) -> NDArray[np.intp]:
    """Global diversity after each sample."""
    return opens_bin(textures, np.ones(len(textures), bool), GLOBAL_BINS).cumsum()


def constrained_curve(textures: NDArray[np.float32], inside: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The diversity of the inliers after each sample."""
    return opens_bin(textures, inside, CONSTRAINED_BINS).cumsum()


def most_varied(textures: NDArray[np.float32], among: NDArray[np.bool_], count: int) -> NDArray[np.intp]:
    """Up to `count` patterns of distinct texture, each as unlike those before it as can be."""
    candidates = np.flatnonzero(among)
    points, gaps = textures[candidates], np.full(len(candidates), np.inf)
    chosen: list[int] = []
    while len(chosen) < count and gaps.any():
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, ((points - points[chosen[-1]]) ** 2).sum(axis=1))
    return candidates[chosen]
