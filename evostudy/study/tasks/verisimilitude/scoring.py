"""Equation 9 of CreativeBioMan, with an interval for judges crossed with sets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class LifeLike:
    """In percent."""

    rate: float
    low: float
    high: float
    chance: float
    ceiling: float


def non_machine(set_size: int) -> float:
    return (set_size - 1) / set_size


def life_like(missed: NDArray[np.float64], set_size: int) -> LifeLike:
    """`missed` is [judges, sets], with 1 where the judge did not find the machine's work.

    The 95% interval is Wilson's, on the number of independent picks that would be as informative.
    """
    from scipy import stats

    share, picks, z = float(missed.mean()), _effective_picks(missed), stats.norm.ppf(0.975)
    centre = (share * picks + z**2 / 2) / (picks + z**2)
    reach = z * np.sqrt(share * (1 - share) * picks + z**2 / 4) / (picks + z**2)
    ceiling = 100 * non_machine(set_size)
    low, high = np.clip([centre - reach, centre + reach], 0, 1) * ceiling
    return LifeLike(share * ceiling, float(low), float(high), ceiling * non_machine(set_size), ceiling)


def _effective_picks(missed: NDArray[np.float64]) -> float:
    """From a two-way random-effects ANOVA, with Satterthwaite's degrees of freedom."""
    from scipy import stats

    judges, sets = missed.shape
    share = missed.mean()
    if min(judges, sets) == 1:
        return missed.size
    # Unanimous picks show no variance, so they count as if the scarcer of judges and sets decided everything.
    if share in (0, 1):
        return min(judges, sets)
    by_judge, by_set = missed.mean(axis=1, keepdims=True), missed.mean(axis=0, keepdims=True)
    residual = ((missed - by_judge - by_set + share) ** 2).sum() / ((judges - 1) * (sets - 1))
    # A variance component is never negative.
    between_judges = max(sets * by_judge.var(ddof=1), residual)
    between_sets = max(judges * by_set.var(ddof=1), residual)
    total = between_judges + between_sets - residual
    terms = (
        between_judges**2 / (judges - 1)
        + between_sets**2 / (sets - 1)
        + residual**2 / ((judges - 1) * (sets - 1))
    )
    freedom = max(total**2 / terms, min(judges, sets) - 1)
    widening = (stats.t.ppf(0.975, freedom) / stats.norm.ppf(0.975)) ** 2
    return missed.size * min(1, share * (1 - share) / total) / widening
