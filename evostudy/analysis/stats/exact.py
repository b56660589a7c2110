"""Rank tests and tests of counts, exact given the ties. SciPy's exact rank tests assume there are none."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

from evostudy.analysis.stats.estimates import ALL_TIES, NO_DATA, Floats, Result

# Past these sizes enumeration takes seconds, and the normal approximation is close.
MAX_EXACT_SIGNED_RANK = 500
MAX_EXACT_RANK_SUM = 200

_NO_RANK_TEST = dict.fromkeys(("p", "p_exact", "p_normal", "p_normal_corrected"))


def signed_rank(differences: Floats) -> Result:
    """Wilcoxon's signed-rank test. Zeros are counted, then dropped."""
    nonzero = differences[differences != 0]
    ranks = stats.rankdata(np.abs(nonzero))
    statistic = float(ranks[nonzero > 0].sum())
    result = {"V": statistic, "n_zero": len(differences) - len(nonzero)}
    if not len(nonzero):
        return result | _NO_RANK_TEST | {"not_estimable": ALL_TIES if len(differences) else NO_DATA}
    distance = abs(statistic - ranks.sum() / 2)
    exact = None
    if len(nonzero) <= MAX_EXACT_SIGNED_RANK:
        scores, unit = _whole_scores(ranks)
        exact = _two_sided(_any_subset_sums(scores), scores.sum() / 2, distance / unit)
    return result | _rank_p_values(distance, math.sqrt((ranks**2).sum() / 4), exact)


def rank_sum(first: Floats, second: Floats) -> Result:
    """The Wilcoxon-Mann-Whitney test."""
    if not len(first) or not len(second):
        return {"W": None, **_NO_RANK_TEST, "not_estimable": NO_DATA}
    ranks = stats.rankdata(np.concatenate([first, second]))
    m, n = len(first), len(second)
    statistic = float(ranks[:m].sum() - m * (m + 1) / 2)
    if np.ptp(ranks) == 0:
        return {"W": statistic, **_NO_RANK_TEST, "not_estimable": ALL_TIES}
    distance = abs(statistic - m * n / 2)
    exact = None
    if m + n <= MAX_EXACT_RANK_SUM:
        scores, unit = _whole_scores(ranks - ranks.min())
        size = min(m, n)
        exact = _two_sided(_fixed_subset_sums(scores, size), size * scores.mean(), distance / unit)
    sd = math.sqrt(m * n / (m + n) * ranks.var(ddof=1))
    return {"W": statistic} | _rank_p_values(distance, sd, exact)


def binomial(successes: int, trials: int) -> Result:
    """The exact test against one half, with Clopper and Pearson's interval."""
    if not trials:
        return {"share": None, "ci95": None, "p": None, "not_estimable": ALL_TIES}
    test = stats.binomtest(successes, trials)
    return {"share": successes / trials, "ci95": list(test.proportion_ci()), "p": float(test.pvalue)}


def crossover_counts(table: NDArray[np.int_]) -> Result:
    """Exact tests on rows AB, BA by columns (first period wins, tie, second period wins)."""
    (first_a, _, second_b), (first_b, _, second_a) = table.tolist()
    decided = first_a + second_b + first_b + second_a
    result = {
        "table_rows_AB_BA_columns_first_tie_second": table.tolist(),
        "mcnemar_exact_p": binomial(first_a + second_a, decided)["p"],
    }
    if not decided or not table.sum(axis=1).all():
        names = (
            "mainland_gart_p",
            "prescott_trend_one_sided_p",
            "prescott_trend_two_sided_p",
            "fisher_2x3_p",
        )
        reason = ALL_TIES if table.sum(axis=1).all() else NO_DATA
        return result | dict.fromkeys((*names, "order_p")) | {"not_estimable": reason}
    return (
        result
        | _prescott(table)
        | {
            "mainland_gart_p": float(stats.fisher_exact(table[:, ::2]).pvalue),
            "order_p": float(stats.fisher_exact([[first_a, second_b], [second_a, first_b]]).pvalue),
        }
    )


def _prescott(table: NDArray[np.int_]) -> Result:
    """Enumerates every table with these margins. The trend is row AB's first wins minus its second wins."""
    first, tied, second = table.sum(axis=0).tolist()
    in_row, total = int(table[0].sum()), int(table.sum())
    by_first, by_tied, by_second = (_log_binomials(n) for n in (first, tied, second))
    by_first -= _log_binomials(total)[in_row]
    observed = math.exp(by_first[table[0, 0]] + by_tied[table[0, 1]] + by_second[table[0, 2]])
    trend = np.zeros(first + second + 1)
    no_likelier = 0.0
    for i in range(min(first, in_row) + 1):
        j = np.arange(max(0, in_row - i - tied), min(second, in_row - i) + 1)
        chance = np.exp(by_first[i] + by_second[j] + by_tied[in_row - i - j])
        trend[i - j + second] += chance
        no_likelier += chance[chance <= observed * (1 + 1e-7)].sum()
    seen = table[0, 0] - table[0, 2] + second
    centre = in_row * (first - second) / total + second
    return {
        "prescott_trend_one_sided_p": float(min(trend[seen:].sum(), trend[: seen + 1].sum(), 1)),
        "prescott_trend_two_sided_p": _two_sided(trend, centre, abs(seen - centre)),
        "fisher_2x3_p": float(min(no_likelier, 1)),
    }


def _log_binomials(n: int) -> Floats:
    log_factorial = special.gammaln(np.arange(n + 1) + 1)
    return log_factorial[-1] - log_factorial - log_factorial[::-1]


def _whole_scores(ranks: Floats) -> tuple[NDArray[np.int_], float]:
    """Mid-ranks as the smallest whole numbers in the same proportion, ascending, and their unit."""
    doubled = np.sort(np.rint(2 * ranks).astype(int))
    divisor = int(np.gcd.reduce(doubled))
    return doubled // divisor, divisor / 2


def _any_subset_sums(scores: NDArray[np.int_]) -> Floats:
    """How many subsets have each sum."""
    ways = np.zeros(scores.sum() + 1)
    ways[0] = 1
    for score, reach in zip(scores, np.cumsum(scores) + 1, strict=True):
        ways[score:reach] += ways[: reach - score]
    return ways


def _fixed_subset_sums(scores: NDArray[np.int_], size: int) -> Floats:
    """How many subsets of this size have each sum. `scores` ascend."""
    running = np.concatenate([[0], np.cumsum(scores)])
    ways = np.zeros((size + 1, scores[-size:].sum() + 1))
    ways[0, 0] = 1
    for seen, score in enumerate(scores):
        for taken in range(min(seen, size - 1), max(0, size - (len(scores) - seen)) - 1, -1):
            low, high = running[taken], running[seen] - running[seen - taken] + 1
            ways[taken + 1, low + score : high + score] += ways[taken, low:high]
    return ways[size]


def _two_sided(weights: Floats, centre: float, distance: float) -> float:
    as_far = np.abs(np.arange(len(weights)) - centre) >= distance - 1e-9
    return float(min(weights[as_far].sum() / weights.sum(), 1))


def _rank_p_values(distance: float, sd: float, exact: float | None) -> Result:
    corrected = 2 * float(special.ndtr(-max(distance - 0.5, 0) / sd))
    return {
        "p": corrected if exact is None else exact,
        "p_exact": exact,
        "p_normal": 2 * float(special.ndtr(-distance / sd)),
        "p_normal_corrected": corrected,
    }
