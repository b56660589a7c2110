"""Any number of conditions within each person, on people with every period."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pingouin
from numpy.typing import NDArray
from scipy import special, stats

from evostudy.analysis.stats import two_period
from evostudy.analysis.stats.estimates import (
    ALL_TIES,
    CONFOUNDED,
    NO_DATA,
    TOO_FEW,
    Floats,
    Result,
    Summary,
    anova_row,
    condition_pairs,
    finite,
    named_contrasts,
    no_t_test,
    noise_floor,
    one_way,
    t_test,
)

Codes = NDArray[np.int_]


@dataclass(frozen=True)
class Panel:
    values: Floats
    """[people, periods]"""
    given: Codes
    """[people, periods]: positions in `conditions`."""
    sequence: NDArray[np.str_]
    conditions: Sequence[str]
    ordered: bool
    """Whether the columns are periods, whose effect is fitted."""

    @cached_property
    def by_condition(self) -> Floats | None:
        """[people, conditions], if everyone had each condition once."""
        count = len(self.conditions)
        if self.given.shape[1] != count or (np.sort(self.given) != np.arange(count)).any():
            return None
        return np.take_along_axis(self.values, np.argsort(self.given), axis=1)


def indicators(codes: Codes, count: int) -> Floats:
    """One column for each level but the first."""
    return (codes[..., None] == np.arange(1, count)).astype(float)


def contrast_weights(columns: int, count: int) -> list[Floats]:
    """For each of `condition_pairs`, over coefficients that end with the conditions' indicators."""
    levels = np.vstack([np.zeros(columns), np.eye(columns)[columns - count + 1 :]])
    return [levels[a] - levels[b] for a, b in condition_pairs(count)]


def linear_model(panel: Panel) -> Result:
    """value ~ participant + period + condition. Period and condition are each adjusted for the other."""
    people, periods = panel.values.shape
    period = indicators(np.tile(np.arange(periods), (people, 1)), periods if panel.ordered else 1)
    condition = indicators(panel.given, len(panel.conditions))
    y, period, condition = (
        (array - array.mean(axis=1, keepdims=True)).reshape(people * periods, array.shape[2])
        for array in (panel.values[..., None], period, condition)
    )
    design = np.hstack([period, condition])
    fitted, rank = _project(design, y)
    floor = noise_floor(panel.values)
    residual = anova_row(_squares(y - fitted, floor), people * (periods - 1) - rank)
    absent = CONFOUNDED if people else NO_DATA

    def added_to(others: Floats) -> Result:
        reduced, reduced_rank = _project(others, y)
        return anova_row(_squares(fitted - reduced, floor), rank - reduced_rank, residual, absent=absent)

    means = panel.values.mean(axis=1)
    arms = one_way(Summary.of(means[panel.sequence == arm], floor) for arm in np.unique(panel.sequence))
    within_arms = anova_row(periods * arms["residual"]["ss"], arms["residual"]["df"], residual)
    between_arms = anova_row(
        periods * arms["treatment"]["ss"], arms["treatment"]["df"], within_arms, absent=absent
    )
    anova = (
        {"sequence": between_arms, "participant_within_sequence": within_arms, "period": added_to(condition)}
        if panel.ordered
        else {"participant": within_arms}
    ) | {
        "treatment": added_to(period),
        "residual": residual,
        "total": {"ss": Summary.of(panel.values.ravel()).squares, "df": max(panel.values.size - 1, 0)},
    }

    information = design.T @ design
    covariance = np.linalg.pinv(information, rcond=1e-10, hermitian=True)
    coefficients = covariance @ design.T @ y[:, 0]
    error = math.nan if residual["ms"] is None else residual["ms"]
    tests = [
        t_test(
            float(weights @ coefficients), math.sqrt(error * weights @ covariance @ weights), residual["df"]
        )
        if np.allclose(information @ covariance @ weights, weights)
        else no_t_test(absent)
        for weights in contrast_weights(design.shape[1], len(panel.conditions))
    ]
    return {"anova": anova, "contrasts": named_contrasts(panel.conditions, tests)}


def ignoring_period(values: Floats, conditions: Sequence[str]) -> Result:
    """The usual repeated-measures tests on [people, conditions]."""
    pairs = [two_period.paired(values[:, a], values[:, b]) for a, b in condition_pairs(len(conditions))]
    return {
        "rm_anova_ignoring_period": _repeated_measures(values, conditions),
        "friedman": _friedman(values),
        "pairwise_paired_t": named_contrasts(
            conditions, [pair["paired_t"] | pair["effect_size"] for pair in pairs]
        ),
        "pairwise_signed_rank": named_contrasts(conditions, [pair["wilcoxon_signed_rank"] for pair in pairs]),
    }


def _repeated_measures(values: Floats, conditions: Sequence[str]) -> Result:
    people, count = values.shape
    given = np.tile(np.arange(count), (people, 1))
    row = linear_model(Panel(values, given, np.full(people, ""), conditions, ordered=False))["anova"][
        "treatment"
    ]
    if row["p"] is None:
        return row
    epsilon = float(pingouin.epsilon(pd.DataFrame(values), correction="gg"))
    corrected = special.fdtrc(epsilon * row["df"], epsilon * row["df_error"], row["F"])
    row |= {
        "epsilon": epsilon,
        "p_greenhouse_geisser": float(corrected),
        "mauchly_w": None,
        "mauchly_p": None,
    }
    # pingouin drops zero eigenvalues, which would make a singular covariance look spherical.
    if np.linalg.matrix_rank(np.cov(np.diff(values), rowvar=False)) == count - 1:
        mauchly = pingouin.sphericity(pd.DataFrame(values / np.diff(values).std()))
        row |= {"mauchly_w": finite(mauchly.W), "mauchly_p": finite(mauchly.pval)}
    return row


def _friedman(values: Floats) -> Result:
    """On 0/1 values this is Cochran's Q."""
    people, count = values.shape
    if people < 2 or not np.ptp(values, axis=1).any():
        return {
            "chi2": None,
            "df": count - 1,
            "p": None,
            "not_estimable": TOO_FEW if people < 2 else ALL_TIES,
        }
    chi2, p = stats.friedmanchisquare(*values.T)
    return {
        "chi2": float(chi2),
        "df": count - 1,
        "p": float(p),
        "kendall_w": float(chi2) / people / (count - 1),
    }


def _project(design: Floats, y: Floats) -> tuple[Floats, int]:
    if not design.size:
        return np.zeros_like(y), 0
    coefficients, _, rank, _ = np.linalg.lstsq(design, y, rcond=1e-8)
    return design @ coefficients, int(rank)


def _squares(deviations: Floats, floor: float) -> float:
    total = float((deviations**2).sum())
    return total if total > deviations.size * floor**2 else 0.0
