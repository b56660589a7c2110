"""Picks the analyses that suit a design and runs them on one outcome."""

import numpy as np
import pandas as pd

from evostudy.analysis.dataset import KEYS, Study, Variable
from evostudy.analysis.stats import between, exact, two_period, within
from evostudy.analysis.stats.estimates import (
    NO_DATA,
    Result,
    Summary,
    equivalence,
    named_contrasts,
    one_sample,
)
from evostudy.analysis.stats.mixed import mixed_model
from evostudy.common.plan import Plan


def observed(measures: pd.DataFrame, column: str) -> pd.DataFrame:
    """The rows that have this outcome, as `KEYS` and `value`."""
    return measures[KEYS].assign(value=measures[column]).dropna(subset="value")


def complete_cases(rows: pd.DataFrame, study: Study) -> pd.DataFrame:
    if not study.is_within:
        return rows
    return rows[rows.groupby("participant")["value"].transform("size") == study.rows_each]


def analyse_outcome(measures: pd.DataFrame, variable: Variable, study: Study, plan: Plan) -> Result:
    """`measures` are sorted by participant and period."""
    rows, binary = observed(measures, variable.column), variable.type == "binary"
    complete = complete_cases(rows, study)
    people = complete.drop_duplicates("participant")
    by_condition = {
        name: complete.loc[complete["condition"] == name, "value"].to_numpy() for name in study.conditions
    }
    result: Result = {
        "label": variable.label,
        "type": variable.type,
        "n_participants": measures["participant"].nunique(),
        "n_complete": len(people),
        "n_complete_by_sequence": {name: int((people["sequence"] == name).sum()) for name in study.sequences},
        "incomplete": measures.loc[~measures["participant"].isin(people["participant"]), "participant"]
        .unique()
        .tolist(),
        "cells": _cells(complete, study),
        "conditions": {name: _description(values, binary=binary) for name, values in by_condition.items()},
    }
    if not study.compares:
        return result
    if study.is_within:
        result |= _within(complete, study, binary=binary)
        if len(rows) > len(complete) or plan.missing == "mixed_model":
            result["mixed_model_all_rows"] = _mixed(rows, study)
    else:
        result |= between.analyse(by_condition, binary=binary)
    return result | {"main": _main(result, plan, is_primary=variable.column == plan.primary)}


def _description(values: np.ndarray, *, binary: bool) -> Result:
    summary = Summary.of(values)
    median = float(np.median(values)) if len(values) else None
    estimate = exact.binomial(int(values.sum()), len(values)) if binary else one_sample(summary)
    return summary.describe() | {"median": median, "ci95": estimate["ci95"]}


def _cells(complete: pd.DataFrame, study: Study) -> list[Result]:
    cells = [
        {"sequence": sequence, "period": period, "condition": condition} | Summary.of(values).describe()
        for (sequence, period, condition), values in complete.groupby(KEYS[1:])["value"]
    ]
    return sorted(cells, key=lambda cell: (study.conditions.index(cell["condition"]), cell["period"]))


def _condition_codes(rows: pd.DataFrame, study: Study) -> within.Codes:
    return pd.Index(study.conditions).get_indexer(pd.Index(rows["condition"]))


def _within(complete: pd.DataFrame, study: Study, *, binary: bool) -> Result:
    shape = (-1, study.rows_each)
    panel = within.Panel(
        complete["value"].to_numpy(float).reshape(shape),
        _condition_codes(complete, study).reshape(shape),
        complete["sequence"].to_numpy(str)[:: study.rows_each],
        study.conditions,
        ordered=study.design == "crossover",
    )
    result = within.linear_model(panel)
    if study.is_ab_ba:
        data = two_period.Crossover(panel.values[:, 0], panel.values[:, 1], panel.given[:, 0] == 0)
        result |= two_period.analyse(data, binary=binary)
        result["contrasts"] = named_contrasts(study.conditions, [result["treatment"]])
    elif panel.by_condition is not None and len(study.conditions) == 2:
        result |= two_period.paired(*panel.by_condition.T)
    elif panel.by_condition is not None:
        result |= within.ignoring_period(panel.by_condition, study.conditions)
    return result


def _mixed(rows: pd.DataFrame, study: Study) -> Result:
    model = mixed_model(
        rows["value"].to_numpy(float),
        rows["participant"].factorize()[0],
        rows["period"].to_numpy(int) * (study.design == "crossover"),
        _condition_codes(rows, study),
        study.conditions,
    )
    contrasts = list(model["contrasts"].values())
    return contrasts[0] | model if len(contrasts) == 1 else model


def _main(result: Result, plan: Plan, *, is_primary: bool) -> Result:
    """The test that the plan prescribes: the one contrast of two conditions, or the F test of more."""
    mixed = result.get("mixed_model_all_rows") if plan.missing == "mixed_model" else None
    contrasts = (mixed or result)["contrasts"]
    test = mixed["omnibus"] if mixed else result["anova"]["treatment"]
    if len(contrasts) == 1:
        (test,) = contrasts.values()
    elif test["p"] is not None and test["df"] < len(result["conditions"]) - 1:
        test = {"F": None, "p": None, "not_estimable": NO_DATA}
    main = {
        "method": "mixed_model" if mixed else "complete_cases",
        "n": mixed["n"] if mixed else result["n_complete"],
        "test": test,
        "p": test["p"],
        "contrasts": contrasts,
    }
    if is_primary and plan.equivalence_margin:
        margin = plan.equivalence_margin
        main["equivalence"] = {
            name: equivalence(each, margin, plan.alpha) for name, each in contrasts.items()
        }
    return main
