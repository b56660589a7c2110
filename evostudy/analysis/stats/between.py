"""One condition for each person."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
import pingouin
from scipy import stats

from evostudy.analysis.stats import exact
from evostudy.analysis.stats.estimates import (
    ALL_TIES,
    NO_DATA,
    NO_VARIATION,
    TOO_FEW,
    Floats,
    Result,
    Summary,
    condition_pairs,
    f_test,
    finite,
    named_contrasts,
    one_way,
    ratio,
    t_test,
    welch,
)


def analyse(groups: Mapping[str, Floats], *, binary: bool) -> Result:
    """value ~ condition with a pooled error, and checks that assume less."""
    conditions, values = list(groups), list(groups.values())
    summaries = [Summary.of(group) for group in values]
    anova = one_way(summaries)
    pairs = condition_pairs(len(groups))
    result = {
        "anova": anova,
        "contrasts": named_contrasts(
            conditions, [_contrast(summaries[a], summaries[b], anova["residual"]) for a, b in pairs]
        ),
        "pairwise_welch": named_contrasts(conditions, [welch(summaries[a], summaries[b]) for a, b in pairs]),
        "pairwise_rank_sum": named_contrasts(
            conditions, [exact.rank_sum(values[a], values[b]) for a, b in pairs]
        ),
    }
    if len(groups) > 2:
        result |= {"welch_anova": _welch_anova(values, summaries), "kruskal_wallis": _kruskal_wallis(values)}
    if binary:
        result["pairwise_fisher"] = named_contrasts(
            conditions, [_fisher(values[a], values[b]) for a, b in pairs]
        )
    return result


def _contrast(first: Summary, second: Summary, residual: Result) -> Result:
    variance = ratio(residual["ss"], residual["df"])
    difference = first.mean - second.mean
    se = math.sqrt(variance * (ratio(1, first.n) + ratio(1, second.n)))
    return t_test(difference, se, residual["df"]) | {
        "cohens_d": finite(ratio(difference, math.sqrt(variance)))
    }


def _welch_anova(values: list[Floats], summaries: list[Summary]) -> Result:
    if not all(summary.variance > 0 for summary in summaries):
        reason = TOO_FEW if min(summary.n for summary in summaries) < 2 else NO_VARIATION
        return {"F": None, "p": None, "not_estimable": reason}
    group = np.repeat(np.arange(len(values)), [len(group) for group in values])
    rows = pd.DataFrame({"value": np.concatenate(values), "group": group})
    row = pingouin.welch_anova(rows, dv="value", between="group").iloc[0]
    return f_test(float(row["F"]), int(row["ddof1"]), float(row["ddof2"]))


def _kruskal_wallis(values: list[Floats]) -> Result:
    is_empty = not all(map(len, values))
    if is_empty or np.ptp(np.concatenate(values)) == 0:
        return {"chi2": None, "p": None, "not_estimable": NO_DATA if is_empty else ALL_TIES}
    chi2, p = stats.kruskal(*values)
    return {"chi2": float(chi2), "df": len(values) - 1, "p": float(p)}


def _fisher(first: Floats, second: Floats) -> Result:
    if not len(first) or not len(second):
        return {"p": None, "not_estimable": NO_DATA}
    table = [[int(group.sum()), int((1 - group).sum())] for group in (first, second)]
    return {"table": table, "p": float(stats.fisher_exact(table).pvalue)}
