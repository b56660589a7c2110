"""t and F tests that say why they have no answer instead of returning infinity."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pingouin
from numpy.typing import ArrayLike, NDArray
from scipy import special

Result = dict[str, Any]
"""Plain data. What cannot be estimated is None, with the reason under `not_estimable`."""
Floats = NDArray[np.float64]

NO_DATA = "a group that it compares has no participant with the values it needs"
TOO_FEW = "there are too few participants to estimate the error"
NO_VARIATION = "the values that it compares do not vary between participants, so the error is zero"
ALL_TIES = "every comparison is a tie"
CONFOUNDED = "the orders completed so far cannot separate condition from period"

# Spread below this share of the values' size is floating-point noise.
_NOISE = 1e-12


def noise_floor(values: ArrayLike) -> float:
    return _NOISE * float(np.max(np.abs(values), initial=0))


def without_noise(values: Floats, floor: float) -> Floats:
    """Rounds so that 0.3 - 0.1 ties with 0.5 - 0.3."""
    return np.round(values, -math.ceil(math.log10(floor))) if floor else values


@dataclass(frozen=True)
class Summary:
    n: int
    mean: float
    variance: float

    @classmethod
    def of(cls, values: ArrayLike, floor: float | None = None) -> "Summary":
        """`floor` is the noise floor of the data, where `values` are differences of them."""
        array = np.asarray(values, dtype=float)
        if array.size < 2:
            return cls(array.size, float(array[0]) if array.size else math.nan, math.nan)
        variance = float(array.var(ddof=1))
        is_noise = math.sqrt(variance) <= (noise_floor(array) if floor is None else floor)
        return cls(array.size, float(array.mean()), 0.0 if is_noise else variance)

    @property
    def sd(self) -> float:
        return math.sqrt(self.variance)

    @property
    def squares(self) -> float:
        return self.variance * (self.n - 1) if self.n > 1 else 0.0

    def describe(self) -> Result:
        return {"n": self.n, "mean": finite(self.mean), "sd": finite(self.sd)}


def finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else math.nan


def interval(estimate: float, se: float, df: float, level: float) -> list[float]:
    half = float(special.stdtrit(df, (1 + level) / 2)) * se
    return [estimate - half, estimate + half]


def no_t_test(reason: str, estimate: float = math.nan) -> Result:
    empty = dict.fromkeys(("se", "t", "df", "p", "ci95", "ci90"))
    return {"estimate": finite(estimate), **empty, "not_estimable": reason}


def t_test(estimate: float, se: float, df: float) -> Result:
    if math.isnan(estimate):
        return no_t_test(NO_DATA)
    if se == 0 and not df < 1:
        return no_t_test(NO_VARIATION, estimate)
    if not df >= 1 or math.isnan(se):
        return no_t_test(TOO_FEW, estimate)
    t = estimate / se
    return {
        "estimate": estimate,
        "se": se,
        "t": t,
        "df": df,
        "p": 2 * float(special.stdtr(df, -abs(t))),
        "ci95": interval(estimate, se, df, 0.95),
        "ci90": interval(estimate, se, df, 0.90),
    }


def one_sample(values: Summary) -> Result:
    return t_test(values.mean, math.sqrt(ratio(values.variance, values.n)), values.n - 1)


def student(first: Summary, second: Summary, *, factor: float = 1) -> Result:
    """`factor` × (first − second), with a pooled variance."""
    df = first.n + second.n - 2
    variance = ratio(first.squares + second.squares, max(df, 0)) * (ratio(1, first.n) + ratio(1, second.n))
    return t_test(factor * (first.mean - second.mean), factor * math.sqrt(variance), df)


def welch(first: Summary, second: Summary, *, factor: float = 1) -> Result:
    a, b = ratio(first.variance, first.n), ratio(second.variance, second.n)
    df = ratio((a + b) ** 2, ratio(a * a, first.n - 1) + ratio(b * b, second.n - 1))
    return t_test(factor * (first.mean - second.mean), factor * math.sqrt(a + b), df)


def variance_ratio(first: Summary, second: Summary) -> Result:
    """Two-sided F test of equal variances."""
    if not (first.variance > 0 and second.variance > 0):
        return {
            "F": None,
            "p": None,
            "not_estimable": TOO_FEW if min(first.n, second.n) < 2 else NO_VARIATION,
        }
    f, df = first.variance / second.variance, (first.n - 1, second.n - 1)
    p = 2 * min(special.fdtr(*df, f), special.fdtrc(*df, f))
    return {"F": f, "df": df[0], "df_error": df[1], "p": float(p)}


def anova_row(squares: float, df: int, error: Result | None = None, *, absent: str = TOO_FEW) -> Result:
    """One line of an ANOVA table, tested against the line `error`. `absent` explains a df of zero."""
    row: Result = {"ss": squares, "df": df, "ms": finite(ratio(squares, df))}
    if error is None:
        return row
    if df < 1 or error["df"] < 1 or error["ss"] == 0:
        reason = absent if df < 1 else TOO_FEW if error["df"] < 1 else NO_VARIATION
        return row | {"F": None, "df_error": error["df"], "p": None, "not_estimable": reason}
    return (
        row
        | f_test(row["ms"] / error["ms"], df, error["df"])
        | {"partial_eta_squared": squares / (squares + error["ss"])}
    )


def f_test(f: float, df: float, df_error: float) -> Result:
    return {"F": f, "df": df, "df_error": df_error, "p": float(special.fdtrc(df, df_error, f))}


def one_way(groups: Iterable[Summary]) -> Result:
    present = [group for group in groups if group.n]
    n = sum(group.n for group in present)
    grand = ratio(sum(group.n * group.mean for group in present), n)
    between = sum(group.n * (group.mean - grand) ** 2 for group in present)
    residual = anova_row(sum(group.squares for group in present), n - len(present))
    return {
        "treatment": anova_row(between, max(len(present) - 1, 0), residual, absent=NO_DATA),
        "residual": residual,
        "total": {"ss": between + residual["ss"], "df": max(n - 1, 0)},
    }


def equivalence(test: Result, margin: float, alpha: float) -> Result:
    """Two one-sided tests that the difference lies within ±margin."""
    if test["p"] is None:
        return {"margin": margin, "p": None, "equivalent": None, "not_estimable": test["not_estimable"]}
    p = float(special.stdtr(test["df"], (abs(test["estimate"]) - margin) / test["se"]))
    bounds = interval(test["estimate"], test["se"], test["df"], 1 - 2 * alpha)
    return {"margin": margin, "p": p, "interval": bounds, "equivalent": p < alpha}


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's adjustment over the tests that could be made."""
    known = [p for p in p_values if p is not None]
    adjusted = iter(pingouin.multicomp(known, method="holm")[1] if known else ())
    return [None if p is None else float(next(adjusted)) for p in p_values]


def condition_pairs(count: int) -> list[tuple[int, int]]:
    """Pairs in the order subtracted: first minus second of two, else each minus every earlier one."""
    return [(0, 1)] if count == 2 else [(later, earlier) for earlier, later in combinations(range(count), 2)]


def named_contrasts(conditions: Sequence[str], tests: Sequence[Result]) -> dict[str, Result]:
    """Labels one test for each of `condition_pairs`, and adjusts for their number."""
    pairs = [[conditions[a], conditions[b]] for a, b in condition_pairs(len(conditions))]
    adjusted = holm([test["p"] for test in tests])
    return {
        "-".join(pair): {"conditions": pair, **test, "p_holm": p}
        for pair, test, p in zip(pairs, tests, adjusted, strict=True)
    }
