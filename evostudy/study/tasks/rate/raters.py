"""Simulated raters. Each has a hidden taste, and turns it into noisy ratings and hesitation."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evostudy.engine.media.base import BoundedMedium, Genomes
from evostudy.engine.methods.rating import TOP_RATING, Floats, Indices, Levels

_LEVELS = 8
_NOISE = 0.5
"""In standard deviations of taste over random genomes."""
# The best genome lies five to six standard deviations up, and should still fit on the scale.
_MEAN_RATING, _POINTS_PER_DEVIATION = 40, 10


class Opinion(NamedTuple):
    scores: Floats
    intervals: Floats
    seconds: Floats


class Rater(ABC):
    def __init__(self, medium: BoundedMedium, rng: np.random.Generator) -> None:
        self._levels = Levels(medium, _LEVELS)
        self._counts = self._levels.counts
        self._genes = np.arange(len(self._counts))
        self._shape = (len(self._counts), self._counts.max())
        self._random = rng.integers(self._counts, size=(1000, len(self._counts)))
        self._draw_taste(rng)

    @abstractmethod
    def _draw_taste(self, rng: np.random.Generator) -> None: ...

    @abstractmethod
    def _taste(self, levels: Indices, generation: int) -> Floats: ...

    def _expressed(self, deviations: Floats, rng: np.random.Generator) -> Floats:
        return _MEAN_RATING + _POINTS_PER_DEVIATION * (deviations + rng.normal(0, _NOISE, len(deviations)))

    @cached_property
    def _mean_and_deviation(self) -> tuple[float, float]:
        tastes = self._taste(self._random, 0)
        return tastes.mean(), tastes.std() + 1e-9

    def rate(self, genomes: Genomes, generation: int, rng: np.random.Generator) -> Opinion:
        """Middling patterns take longer and get wider intervals, and both shrink with practice."""
        mean, deviation = self._mean_and_deviation
        scores = self._expressed((self._taste(self._levels.of(genomes), generation) - mean) / deviation, rng)
        scores = scores.clip(0, TOP_RATING).round()
        doubt = (
            (1.2 - np.abs(scores / 50 - 1))
            * (1 + np.exp(-generation / 8))
            * rng.lognormal(0, 0.3, len(scores))
        )
        intervals = (scores[:, None] + np.outer(3 * doubt, [-1, 1])).clip(0, TOP_RATING).round()
        return Opinion(scores, intervals, 1 + 2 * doubt)

    def quality(self, genomes: Genomes, generation: int) -> Floats:
        """True liking: 0 for the average genome, and 1 for the best that 40 hill climbs find."""
        tastes = self._taste(self._random, generation)
        peaks = self._random[tastes.argsort()[-40:]]
        for gene in np.tile(self._genes, 4):
            variants = np.repeat(peaks, self._counts[gene], axis=0)
            variants[:, gene] = np.tile(np.arange(self._counts[gene]), len(peaks))
            peaks[:, gene] = self._taste(variants, generation).reshape(len(peaks), -1).argmax(1)
        best = self._taste(peaks, generation).max()
        return (self._taste(self._levels.of(genomes), generation) - tastes.mean()) / (best - tastes.mean())


class MotifRater(Rater):
    """Likes motifs one by one (70% of the variance), and some pairs of them (30%)."""

    pairwise = 0.3

    def _draw_taste(self, rng: np.random.Generator) -> None:
        self._first, self._second = np.triu_indices(len(self._genes), 1)
        self._singles = rng.normal(0, ((1 - self.pairwise) / len(self._genes)) ** 0.5, self._shape)
        pairs = len(self._first)
        self._pairs = rng.normal(
            0, (self.pairwise / max(1, pairs)) ** 0.5, (pairs, self._shape[1], self._shape[1])
        )

    def _taste(self, levels: Indices, generation: int) -> Floats:
        pairs = self._pairs[np.arange(len(self._first)), levels[:, self._first], levels[:, self._second]]
        return self._singles_at(generation)[self._genes, levels].sum(1) + pairs.sum(1)

    def _singles_at(self, generation: int) -> Floats:
        return self._singles


class PairwiseRater(MotifRater):
    """Cares mostly (70%) about which motifs go together."""

    pairwise = 0.7


class DriftingRater(MotifRater):
    """Turns steadily from one liking for motifs to an unrelated one over thirty generations."""

    def _draw_taste(self, rng: np.random.Generator) -> None:
        super()._draw_taste(rng)
        self._later = rng.normal(0, self._singles.std(), self._shape)

    def _singles_at(self, generation: int) -> Floats:
        angle = np.pi / 2 * min(1, generation / 30)
        return np.cos(angle) * self._singles + np.sin(angle) * self._later


class FussyRater(Rater):
    """Judges a cloth by its worst motifs, against the rest of the screen, in steps of five points."""

    def _draw_taste(self, rng: np.random.Generator) -> None:
        self._flaws = rng.exponential(1, self._shape) * rng.lognormal(0, 0.5, (self._shape[0], 1))

    def _taste(self, levels: Indices, generation: int) -> Floats:
        return -np.linalg.norm(self._flaws[self._genes, levels], 3, axis=1)

    def _expressed(self, deviations: Floats, rng: np.random.Generator) -> Floats:
        return 5 * (super()._expressed(1 + deviations - deviations.mean() / 2, rng) / 5).round()


class IdealRater(Rater):
    """Has three unrelated cloths in mind, and likes a pattern as it resembles the nearest of them."""

    def _draw_taste(self, rng: np.random.Generator) -> None:
        self._resemblance = rng.random((3, *self._shape)) ** 3 * rng.lognormal(0, 0.5, (self._shape[0], 1))

    def _taste(self, levels: Indices, generation: int) -> Floats:
        return self._resemblance[:, self._genes, levels].sum(-1).max(0)


RATERS: dict[str, type[Rater]] = {
    "motif": MotifRater,
    "pairwise": PairwiseRater,
    "drifting": DriftingRater,
    "fussy": FussyRater,
    "ideal": IdealRater,
}
HELD_OUT = ("ideal",)
"""Kinds that no method's settings were tuned on."""
