"""Where detectors live: a medium's genes, or a few principal components of StyleGAN's W."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evostudy.common.errors import UserError
from evostudy.engine.media.base import BoundedMedium, Genomes, Medium
from evostudy.engine.media.biomorph import Biomorph
from evostudy.engine.media.stylegan.medium import StyleGan

FARTHEST_DEVIATION = 4


class Space(ABC):
    medium: Medium
    lower: NDArray[Any]
    upper: NDArray[Any]
    axis_names: tuple[str, ...]
    is_discrete: bool
    is_categorical = False
    """Whether genes name kinds, so that any two values differ by 1."""
    holds_genomes: bool
    """Whether a point of the space is itself a genome."""
    probe_count: int
    max_draws: int
    """How many genomes can be drawn and located in a second or two."""

    @abstractmethod
    def locate(self, genomes: Genomes) -> NDArray[Any]:
        """[count, axes], between `lower` and `upper`."""

    def extremity(self, points: NDArray[Any]) -> NDArray[np.float64]:
        """For Biomorphs the mean size of g1 to g8; elsewhere from 0 at the centre to 1 in a corner."""
        if isinstance(self.medium, Biomorph):
            return np.abs(points[:, :8]).mean(axis=1)
        lower, upper = self.lower.astype(float), self.upper.astype(float)
        varies = upper > lower
        return (np.abs(2.0 * points - lower - upper)[:, varies] / (upper - lower)[varies]).mean(axis=1)

    @cached_property
    def probes(self) -> NDArray[Any]:
        """Where a fixed sample of genomes lies. Being fixed, it lets coverage only grow with detectors."""
        rng = np.random.default_rng(0)
        return np.concatenate(
            [self.locate(self.medium.sample(4096, rng)) for _ in range(self.probe_count // 4096)]
        )


class GeneSpace(Space):
    holds_genomes = True
    probe_count = 1 << 18
    max_draws = 1 << 22

    def __init__(self, medium: BoundedMedium) -> None:
        self.medium = medium
        self.lower, self.upper, self.is_discrete = medium.lower, medium.upper, medium.is_discrete
        self.axis_names = medium.gene_names
        self.is_categorical = medium.is_categorical

    def locate(self, genomes: Genomes) -> NDArray[Any]:
        return genomes


class StyleSpace(Space):
    """A projection, since in all of W any two samples are about equally far apart."""

    medium: StyleGan
    is_discrete = holds_genomes = False
    probe_count = 1 << 16
    max_draws = 1 << 18

    def __init__(self, medium: StyleGan, components: int) -> None:
        self.medium = medium
        self.upper = np.full(components, FARTHEST_DEVIATION, np.float32)
        self.lower = -self.upper
        self.axis_names = tuple(f"pc{number}" for number in range(1, components + 1))

    def locate(self, genomes: Genomes) -> NDArray[Any]:
        mean, axes, deviations = self.medium.spread
        count = len(self.upper)
        if count > len(axes):
            raise UserError(f"`components` is {count}, but this model's W has only {len(axes)} dimensions")
        w = self.medium.styles(genomes).mean(axis=1, dtype=np.float32)
        scores = (w - mean) @ axes[:count].T / deviations[:count]
        return scores.clip(self.lower, self.upper).astype(np.float32)


def space_of(medium: Medium, components: int) -> Space:
    if isinstance(medium, StyleGan):
        return StyleSpace(medium, components)
    if isinstance(medium, BoundedMedium):
        return GeneSpace(medium)
    raise UserError("the immune filter needs StyleGAN, or a medium whose genes have bounds")
