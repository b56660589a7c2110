"""Who was allocated, who left, who waited and who is left out."""

import numpy as np
import pandas as pd
from scipy import stats

from evostudy.analysis.dataset import NUMERIC, Dataset
from evostudy.analysis.stats.estimates import Result, finite, ratio
from evostudy.common.errors import UserError
from evostudy.common.plan import ExclusionRule, Plan

_ENDED_BY_THE_STUDY = {"failed_check": "Failed a check", "screened_out": "Screened out"}
_LEFT = ("idle", "failed_check")


def exclusions(data: Dataset, plan: Plan, *, as_at_reveal: bool = False) -> list[Result]:
    """One entry for each allocated person who is left out, under the first reason that applies."""
    people = data.participants[data.participants["sequence"] != ""]
    at_reveal = data.study.plan_at_reveal
    candidates = [
        (people.index[people["status"] == status], why, False) for status, why in _ENDED_BY_THE_STUDY.items()
    ]
    for rule in plan.exclude:
        is_late = at_reveal is not None and _limits(rule) not in map(_limits, at_reveal.exclude)
        candidates.append((_caught_by(rule, data), rule.reason or describe_rule(rule), is_late))
    marked = people[people["excluded"] != ""]
    for (given, after_reveal), group in marked.groupby(["excluded", "excluded_after_reveal"]):
        if not (after_reveal and as_at_reveal):
            candidates.append((group.index, str(given), bool(after_reveal)))
    found: dict[str, Result] = {}
    for names, reason, is_late in sorted(candidates, key=lambda candidate: candidate[2]):
        for name, sequence in people.loc[people.index.isin(names), "sequence"].items():
            entry = {"participant": name, "sequence": sequence, "reason": reason, "after_reveal": is_late}
            found.setdefault(str(name), entry)
    return list(found.values())


def describe_rule(rule: ExclusionRule) -> str:
    limits = [
        f"{word} {limit:g}"
        for word, limit in (("below", rule.below), ("above", rule.above))
        if limit is not None
    ]
    return f"{rule.column} {' or '.join(limits)}"


def participant_flow(data: Dataset, excluded: list[Result], analysed: pd.Index) -> Result:
    study, people = data.study, data.participants
    done = data.measures if study.design == "crossover" else data.measures.drop_duplicates("participant")
    periods = range(1, study.rows_each + 1) if study.design == "crossover" else [None]
    left_out = {entry["participant"] for entry in excluded}
    sequences = {}
    for label in dict.fromkeys([*study.sequences, *people["sequence"][people["sequence"] != ""]]):
        arm, rows = people[people["sequence"] == label], done[done["sequence"] == label]
        sequences[label] = {
            "allocated": len(arm),
            "completed_period": [
                len(rows) if k is None else int((rows["period"] == k).sum()) for k in periods
            ],
            "status": arm["status"].value_counts().to_dict(),
            "excluded": int(arm.index.isin(left_out).sum()),
            "analysed": int(arm.index.isin(analysed).sum()),
        }
    flow = {
        "declined": study.declined,
        "withdrawn": study.withdrawn,
        "enrolled": len(people),
        "not_allocated": people.loc[people["sequence"] == "", "status"].value_counts().to_dict(),
        "sequences": sequences,
    }
    return flow | ({"attrition": _attrition(data), "waiting": _waiting(data)} if data.is_export else {})


def _limits(rule: ExclusionRule) -> tuple[str, float | None, float | None]:
    return rule.column, rule.below, rule.above


def _caught_by(rule: ExclusionRule, data: Dataset) -> pd.Index:
    if rule.column in data.measured and data.measured[rule.column].type in NUMERIC:
        values = data.measures.set_index("participant")[rule.column]
    elif rule.column in data.asked and data.asked[rule.column].type in NUMERIC:
        values = data.participants[rule.column]
    else:
        known = [name for name, variable in (data.measured | data.asked).items() if variable.type in NUMERIC]
        raise UserError(f"an exclusion rule names {rule.column!r}; use one of: {', '.join(known)}")
    low, high = (
        (-np.inf if rule.below is None else rule.below),
        (np.inf if rule.above is None else rule.above),
    )
    return values.index[(values < low) | (values > high)]


def _attrition(data: Dataset) -> Result:
    """Refilled arms end up equal even when one condition drives people away, so this counts by condition."""
    people = data.participants
    conditions = {}
    for name in data.study.conditions:
        unfinished = people[people["condition_in_progress"] == name]
        # Someone who leaves during a period's questions has a row for its task, and still counts as leaving.
        with_row = data.measures.loc[data.measures["condition"] == name, "participant"]
        completed = with_row[~with_row.isin(unfinished.index)]
        left = int(unfinished["status"].isin(_LEFT).sum())
        conditions[name] = {
            "started": len(completed) + len(unfinished),
            "completed": len(completed),
            "left": left,
            "in_progress": len(unfinished) - left,
            "share_left": finite(ratio(left, left + len(completed))),
        }
    table = np.array([[counts["left"], counts["completed"]] for counts in conditions.values()])
    if not data.study.compares or not (table.sum(axis=0).all() and table.sum(axis=1).all()):
        return {"conditions": conditions, "p": None}
    name, test = (
        ("Fisher's exact test", stats.fisher_exact)
        if len(table) == 2
        else ("χ² test", stats.chi2_contingency)
    )
    return {"conditions": conditions, "test": name, "p": float(test(table).pvalue)}


def _waiting(data: Dataset) -> Result:
    if data.waits is None:
        return {}
    return {
        str(condition): {
            "screens": len(rows),
            "median_ms": float(rows["wait_ms"].median()),
            "p95_ms": float(rows["wait_ms"].quantile(0.95)),
            "longest_ms": float(rows["wait_ms"].max()),
            "seconds_per_person": float(rows["wait_ms"].sum()) / 1000 / rows["participant"].nunique(),
        }
        for condition in data.study.conditions
        if len(rows := data.waits[data.waits["condition"] == condition])
    }
