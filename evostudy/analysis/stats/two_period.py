"""The AB/BA crossover, on people with both periods."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evostudy.analysis.stats import exact
from evostudy.analysis.stats.estimates import (
    CONFOUNDED,
    Floats,
    Result,
    Summary,
    finite,
    no_t_test,
    noise_floor,
    one_sample,
    one_way,
    ratio,
    student,
    variance_ratio,
    welch,
    without_noise,
)


@dataclass(frozen=True)
class Crossover:
    first: Floats
    second: Floats
    """Each person's values in periods 1 and 2."""
    a_first: NDArray[np.bool_]

    @cached_property
    def floor(self) -> float:
        return noise_floor([self.first, self.second])

    @cached_property
    def a(self) -> Floats:
        return np.where(self.a_first, self.first, self.second)

    @cached_property
    def b(self) -> Floats:
        return np.where(self.a_first, self.second, self.first)

    def by_arm(self, values: Floats) -> tuple[Summary, Summary]:
        return Summary.of(values[self.a_first], self.floor), Summary.of(values[~self.a_first], self.floor)


def treatment(data: Crossover) -> Result:
    """A − B adjusted for period: half the difference between the arms' mean period differences."""
    ab, ba = data.by_arm(data.first - data.second)
    return no_t_test(CONFOUNDED) if bool(ab.n) != bool(ba.n) else student(ab, ba, factor=0.5)


def analyse(data: Crossover, *, binary: bool) -> Result:
    fall = data.first - data.second
    ranked_fall = without_noise(fall, data.floor)
    result = {
        "treatment": treatment(data),
        "treatment_welch": welch(*data.by_arm(fall), factor=0.5),
        "period": student(*reversed(data.by_arm(data.a - data.b)), factor=0.5),
        "carryover_totals": student(*data.by_arm(data.first + data.second)),
        "first_period_only": student(*data.by_arm(data.first)),
        "rank_sum_on_period_differences": exact.rank_sum(
            ranked_fall[data.a_first], ranked_fall[~data.a_first]
        ),
        "styleie_battery": _styleie_battery(data),
    } | paired(data.a, data.b)
    if binary:
        result["binary"] = exact.crossover_counts(winners(np.sign(fall), data.a_first))
    return result


def paired(a: Floats, b: Floats) -> Result:
    """A − B with no regard to order. d_z divides by the differences' SD, d_av by the conditions' RMS SD."""
    floor = noise_floor([a, b])
    differences, first, second = Summary.of(a - b, floor), Summary.of(a), Summary.of(b)
    varies = first.variance > 0 and second.variance > 0
    return {
        "paired_t": one_sample(differences),
        "wilcoxon_signed_rank": exact.signed_rank(without_noise(a - b, floor)),
        "effect_size": {
            "d_z": finite(ratio(differences.mean, differences.sd)),
            "d_av_rms": finite(ratio(differences.mean, math.sqrt((first.variance + second.variance) / 2))),
            "correlation": float(np.corrcoef(a, b)[0, 1]) if varies else None,
        },
    }


def winners(signs: Floats, a_first: NDArray[np.bool_]) -> NDArray[np.int_]:
    """Counts for AB and BA of +1 (the first period wins), 0 and -1."""
    return np.array([[np.sum(signs[arm] == sign) for sign in (1, 0, -1)] for arm in (a_first, ~a_first)])


def _styleie_battery(data: Crossover) -> Result:
    cells = {"A": data.by_arm(data.a), "B": data.by_arm(data.b)}
    ab, ba = data.by_arm(data.a - data.b)
    return {
        "one_way_four_cells": one_way([*cells["A"], *cells["B"]])["treatment"],
        "paired_t_by_arm": {"AB": one_sample(ab), "BA": one_sample(ba)},
        "between_arms": {
            letter: {
                "student": student(*arms),
                "welch": welch(*arms),
                "variance_ratio": variance_ratio(*arms),
            }
            for letter, arms in cells.items()
        },
    }
