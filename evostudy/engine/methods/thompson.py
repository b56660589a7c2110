"""Thompson sampling from a Bayesian model of taste.

A rating is modelled as a liking for each gene's value, plus one for each pair of values, plus a shift
shared by its screen, plus noise; and the likings may drift. This is a Gaussian process. How much is
pairwise, noise and drift is chosen afresh from the ratings each generation. Every place on the next screen
then shows the favourite of one taste drawn from the posterior.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from evostudy.common.settings import Settings
from evostudy.engine.media.base import Medium
from evostudy.engine.methods.rating import (
    Floats,
    Generation,
    Indices,
    Levels,
    Rated,
    RatingMethod,
    human_rated,
)

_MOST_LEVELS = 21
_ORDERED_REACH = 0.3
"""How far a liking for one value of an ordered gene carries, as a share of the gene's range."""
_SCREEN_SHIFT = 0.05
_UNKNOWN_MEAN = 10.0
_RESTARTS = 3
_SWEEPS = 4


class ThompsonOptions(Settings):
    exploration: float = Field(0.5, ge=0, le=2)
    """The spread of the drawn tastes, in posterior standard deviations."""


class Hypothesis(NamedTuple):
    """Variances are shares of the variance of taste over random genomes."""

    pairwise: float
    noise: float
    retention: float
    """The correlation of taste from one generation to the next."""


# A few ratings cannot tell these apart, so the plainer values start out likelier.
_PRIOR = {
    Hypothesis(pairwise, noise, retention): np.log(p * q * r)
    for (pairwise, p), (noise, q), (retention, r) in product(
        [(0.2, 0.7), (0.6, 0.3)],
        [(0.08, 0.2), (0.3, 0.5), (1.0, 0.3)],
        [(1.0, 0.6), (0.98, 0.25), (0.92, 0.15)],
    )
}


class Posterior:
    """`single` and `paired` are kernels between the rated genomes; `ages` are in generations."""

    def __init__(self, single: Floats, paired: Floats, ages: Indices, ratings: Floats) -> None:
        from scipy.linalg import cho_factor, cho_solve

        self._ratings = ratings - ratings.mean()
        apart = np.abs(ages[:, None] - ages)
        shifts = _UNKNOWN_MEAN + _SCREEN_SHIFT * (apart == 0)
        best = -np.inf
        for hypothesis, prior in _PRIOR.items():
            taste = (1 - hypothesis.pairwise) * single + hypothesis.pairwise * paired
            covariance = taste * (hypothesis.retention ** np.arange(ages.max() + 1))[apart] + shifts
            covariance.flat[:: len(ages) + 1] += hypothesis.noise
            factor = cho_factor(covariance, check_finite=False)
            # The floor of one point keeps a person who rates everything alike exploring.
            variance = max(
                1.0, self._ratings @ cho_solve(factor, self._ratings, check_finite=False) / len(ages)
            )
            evidence = prior - len(ages) / 2 * np.log(variance) - np.log(factor[0].diagonal()).sum()
            if evidence > best:
                best, self.hypothesis, self._factor, self._scale = evidence, hypothesis, factor, variance**0.5
                self._taste, self._covariance = taste, covariance
        self._kept = self.hypothesis.retention**ages

    def pulls(self, prior_values: Floats, spread: float, rng: np.random.Generator) -> Floats:
        """[draws, ratings]: how much of each rated genome's kernel turns a prior draw into a posterior one.

        This is Matheron's rule. `prior_values` are the draws' present likings for the rated genomes.
        """
        from scipy.linalg import cho_solve

        unexplained = np.linalg.cholesky(self._covariance - np.outer(self._kept, self._kept) * self._taste)
        imagined = self._kept * prior_values + rng.standard_normal(prior_values.shape) @ unexplained.T
        return self._kept * cho_solve(self._factor, (self._ratings / self._scale - spread * imagined).T).T


class Thompson(RatingMethod):
    Options = ThompsonOptions

    def __init__(self, medium: Medium, options: Any = None, *, population: int = 9) -> None:
        super().__init__(medium, options, population=population)
        self._levels = Levels(self.medium, _MOST_LEVELS)
        counts = self._levels.counts
        self._gene = np.repeat(np.arange(len(counts)), counts)
        self._offsets = counts.cumsum() - counts
        self._across_genes = self._gene[:, None] != self._gene
        free = max(2, int((counts > 1).sum()))
        self._free_genes, self._free_pairs = free, free * (free - 1) / 2
        self._root = np.zeros(self._across_genes.shape)
        for start, count in zip(self._offsets, counts, strict=True):
            self._root[start : start + count, start : start + count] = self._features(count)
        self._likeness = self._root @ self._root.T

    def next(
        self, history: Sequence[Rated], rng: np.random.Generator, *, assisted: bool = False
    ) -> Generation:
        rated = human_rated(history)
        levels = self._levels.of(np.concatenate([each["genomes"] for each in history])[rated])
        ratings = np.concatenate([each["given"] for each in history])[rated].mean(1)
        ages = np.repeat(np.arange(len(history), 0, -1), self.population)[rated]
        # On matrices this small, BLAS threads spend far longer waiting for each other than working.
        with _thread_pools().limit(limits=1, user_api="blas"):
            singles, pairs = self.draw_tastes(levels, ages, ratings, self.population, rng)
        starts = rng.integers(self._levels.counts, size=(self.population, _RESTARTS, levels.shape[1]))
        starts[:, 0] = levels[ratings.argmax()]
        seen = {row.tobytes() for row in levels}
        chosen = []
        for single, pair, peaks in zip(singles, pairs, self._climb(singles, pairs, starts), strict=True):
            chosen.append(self._best_unseen(single, pair, peaks, seen))
            seen.add(chosen[-1].tobytes())
        return self.ask(self._levels.genomes(np.stack(chosen)))

    def draw_tastes(
        self, levels: Indices, ages: Indices, ratings: Floats, count: int, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """Likings for each level [count, levels] and each pair of them [count, levels, levels]."""
        present = self._levels.one_hot(levels)
        alike = present @ self._likeness
        total, squares = alike @ present.T, alike**2 @ present.T
        posterior = Posterior(
            total / self._free_genes, (total**2 - squares) / 2 / self._free_pairs, ages, ratings
        )
        single_variance = (1 - posterior.hypothesis.pairwise) / self._free_genes
        pair_variance = posterior.hypothesis.pairwise / self._free_pairs

        width, spread = len(self._gene), self.options.exploration
        singles = rng.normal(0, single_variance**0.5, (count, width)) @ self._root.T
        pairs = self._root @ rng.normal(0, (pair_variance / 2) ** 0.5, (count, width, width)) @ self._root.T
        pairs = (pairs + pairs.mT) * self._across_genes
        pulls = posterior.pulls(liking(singles, pairs, present), spread, rng)
        return (
            spread * singles + single_variance * pulls @ alike,
            spread * pairs + pair_variance * (alike.T * pulls[:, None]) @ alike * self._across_genes,
        )

    def _features(self, count: int) -> Floats:
        """A square root of the likeness of one gene's levels, centred and of unit variance."""
        if count == 1:
            return np.zeros((1, 1))
        position = np.linspace(0, 1, count)
        ordered = np.exp(-0.5 * ((position[:, None] - position) / _ORDERED_REACH) ** 2)
        centring = np.eye(count) - 1 / count
        values, vectors = np.linalg.eigh(
            centring if self._levels.is_categorical else centring @ ordered @ centring
        )
        return vectors * np.sqrt(values.clip(0) / values.mean())

    def _climb(self, singles: Floats, pairs: Floats, starts: Indices) -> Indices:
        """Sets one gene at a time to its best level, from every start of every taste at once."""
        taste = np.arange(len(starts))[:, None, None]
        columns = starts + self._offsets
        for _sweep, (gene, start) in product(range(_SWEEPS), enumerate(self._offsets)):
            own = slice(start, start + self._levels.counts[gene])
            columns[..., gene] = start + (singles[:, None, own] + pairs[taste, columns, own].sum(2)).argmax(
                -1
            )
        return columns - self._offsets

    def _best_unseen(self, single: Floats, pair: Floats, peaks: Indices, seen: set[bytes]) -> Indices:
        """The highest peak, or its best neighbour if the person has already met it."""
        peak = peaks[liking(single, pair, self._levels.one_hot(peaks)).argmax()]
        columns = peak + self._offsets
        field = single + pair[columns].sum(0)
        for column in np.argsort(field[columns][self._gene] - field):
            candidate = peak.copy()
            candidate[self._gene[column]] = column - self._offsets[self._gene[column]]
            if candidate.tobytes() not in seen:
                return candidate
        return peak


@cache
def _thread_pools() -> Any:
    import scipy.linalg  # noqa: F401  SciPy has a BLAS of its own, which must be loaded to be found.
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def liking(singles: Floats, pairs: Floats, present: Floats) -> Floats:
    """Each taste's liking for each one-hot genome."""
    return singles @ present.T + (present @ pairs * present).sum(-1) / 2
