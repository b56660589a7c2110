from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from evostudy.common.pictures import Pixels, encode
from evostudy.common.settings import Settings

Genomes = NDArray[Any]
"""One genome per entry of the first axis."""


class Medium(ABC):
    """What a genome looks like.

    Checking a study file imports and constructs its medium, so both must be quick: import torch or numba,
    and load weights, on first use. One instance serves many threads.
    """

    Options: ClassVar[type[Settings]] = Settings
    """The medium's keys in a study file's `task`."""

    def __init__(self, options: Any = None) -> None:
        self.options = options or self.Options()

    @abstractmethod
    def sample(self, count: int, rng: np.random.Generator) -> Genomes: ...

    @abstractmethod
    def render(self, genomes: Genomes) -> Pixels:
        """[count, height, width, 3]. A picture depends on its genome alone, never on the batch."""

    def render_files(self, genomes: Genomes) -> list[bytes]:
        """What a browser is sent: WebP, or SVG where a medium draws vectors."""
        return [encode(picture) for picture in self.render(genomes)]

    def distance(self, first: Genomes, second: Genomes) -> NDArray[np.float64]:
        """[len(first), len(second)]; Euclidean unless the medium knows better."""
        from scipy.spatial.distance import cdist

        return cdist(first.reshape(len(first), -1), second.reshape(len(second), -1))

    def fingerprint(self) -> str:
        """Loads what rendering needs, and returns a hash of any files that decide how a genome looks."""
        return ""


class BoundedMedium(Medium):
    """A medium whose genome is a vector inside a box."""

    lower: NDArray[Any]
    upper: NDArray[Any]
    """Inclusive bounds per gene. Bounds of an integer type make the genes whole numbers."""
    gene_names: tuple[str, ...]
    is_categorical = False
    """Whether a gene's values are names, with no order among them."""

    @property
    def is_discrete(self) -> bool:
        return bool(np.issubdtype(self.lower.dtype, np.integer))

    def sample(self, count: int, rng: np.random.Generator) -> Genomes:
        shape = (count, len(self.lower))
        if self.is_discrete:
            return rng.integers(self.lower, self.upper, shape, endpoint=True).astype(self.lower.dtype)
        return rng.uniform(self.lower, self.upper, shape).astype(self.lower.dtype)

    def clip(self, genomes: NDArray[Any]) -> Genomes:
        """The nearest valid genomes."""
        rounded = np.rint(genomes) if self.is_discrete else genomes
        return np.clip(rounded, self.lower, self.upper).astype(self.lower.dtype)
