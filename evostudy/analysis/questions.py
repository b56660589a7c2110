"""Preferences, scales, correlations and coded comments."""

import math
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pingouin
from scipy import special, stats

from evostudy.analysis.dataset import Dataset, Study, Variable
from evostudy.analysis.stats import exact
from evostudy.analysis.stats.estimates import (
    NO_VARIATION,
    TOO_FEW,
    Result,
    Summary,
    condition_pairs,
    named_contrasts,
)
from evostudy.analysis.stats.two_period import winners
from evostudy.common.tables import read_table

NO_PREFERENCE = "none"


def preference(people: pd.DataFrame, variable: Variable, study: Study) -> Result:
    answered = people[people[variable.column] != ""]
    answers = answered[variable.column]
    options = [*study.conditions, NO_PREFERENCE]
    counts = _tally(answers, options)
    chosen = [counts[name] for name in study.conditions]
    tests = [exact.binomial(chosen[a], chosen[a] + chosen[b]) for a, b in condition_pairs(len(chosen))]
    result: Result = {
        "label": variable.label,
        "n": len(answers),
        "counts": counts,
        "by_sequence": {
            name: _tally(answers[answered["sequence"] == name], options) for name in study.sequences
        },
        "binomial": named_contrasts(study.conditions, tests),
    }
    if len(chosen) > 2 and any(chosen):
        chi2, p = stats.chisquare(chosen)
        result["equal_shares"] = {"chi2": float(chi2), "df": len(chosen) - 1, "p": float(p)}
    if study.is_ab_ba:
        first = answered["sequence"].map({label: order[0] for label, order in study.sequences.items()})
        signs = np.where(answers == NO_PREFERENCE, 0.0, np.where(answers == first, 1.0, -1.0))
        result |= exact.crossover_counts(winners(signs, (first == study.conditions[0]).to_numpy()))
    return result


def reliability(data: Dataset, measures: pd.DataFrame, people: pd.DataFrame) -> list[Result]:
    """Cronbach's alpha of each scale, within each condition where it was asked per period."""
    samples = [
        (data.measured, name, measures[measures["condition"] == name]) for name in data.study.conditions
    ]
    results = []
    for variables, condition, rows in [*samples, (data.asked, None, people)]:
        for scale in dict.fromkeys(variable.scale for variable in variables.values() if variable.scale):
            items = [variable for variable in variables.values() if variable.scale == scale]
            if len(items) > 1:
                signed = {item.column: rows[item.column] * (-1 if item.reversed else 1) for item in items}
                results.append(
                    {"scale": scale, "condition": condition} | _alpha(pd.DataFrame(signed).dropna())
                )
    return results


def correlations(measures: pd.DataFrame, columns: list[str], study: Study) -> list[Result]:
    """Within each condition, since one person's rows are not independent."""
    results = []
    for condition in study.conditions:
        values = measures.loc[measures["condition"] == condition, columns]
        present = values.notna().to_numpy(float)
        counts = present.T @ present
        pearson, spearman = (
            values.corr(method, min_periods=4).to_numpy() for method in ("pearson", "spearman")
        )
        for a, b in combinations(range(len(columns)), 2):
            if not math.isnan(pearson[a, b] + spearman[a, b]):
                names = {"condition": condition, "columns": [columns[a], columns[b]]}
                results.append(
                    names | _correlation(pearson[a, b], int(counts[a, b])) | {"spearman": spearman[a, b]}
                )
    return results


def coded_comments(path: Path, data: Dataset, people: pd.DataFrame) -> Result:
    """How many people have each code, and what they preferred. A person may have several rows."""
    sheet = read_table(path)
    codes = pd.DataFrame({"participant": sheet.text("participant"), "code": sheet.text("code")})
    unknown = codes.loc[~codes["participant"].isin(data.participants.index), "participant"]
    if len(unknown):
        raise sheet.error(unknown.index[0], f"there is no participant {unknown.iloc[0]!r} in this study")
    codes = codes[(codes["code"] != "") & codes["participant"].isin(people.index)]
    options = [*data.study.conditions, NO_PREFERENCE]
    preferences = [column for column, variable in data.asked.items() if variable.type == "preference"]
    results = {}
    for _, rows in codes.groupby(codes["code"].str.casefold()):
        coded = people.loc[rows["participant"].unique()]
        by_question = {column: _tally(coded[column], options) for column in preferences}
        results[rows["code"].iloc[0]] = {"n": len(coded), "preferred": by_question}
    return results


def _tally(answers: pd.Series, options: list[str]) -> dict[str, int]:
    return {option: int((answers == option).sum()) for option in options}


def _alpha(items: pd.DataFrame) -> Result:
    people, count = items.shape
    result = {"items": count, "n": people}
    if people < 3 or not Summary.of(items.sum(axis=1)).variance:
        return result | {
            "alpha": None,
            "ci95": None,
            "not_estimable": TOO_FEW if people < 3 else NO_VARIATION,
        }
    alpha = float(pingouin.cronbach_alpha(items)[0])
    # Feldt's interval, which pingouin returns rounded.
    quantiles = special.fdtri(people - 1, (people - 1) * (count - 1), [0.975, 0.025])
    return result | {"alpha": alpha, "ci95": (1 - (1 - alpha) * quantiles).tolist()}


def _correlation(r: float, n: int) -> Result:
    """With Fisher's interval."""
    r = float(np.clip(r, -1, 1))
    z, half = math.atanh(r * (1 - 1e-15)), float(special.ndtri(0.975)) / math.sqrt(n - 3)
    p = float(special.betainc((n - 2) / 2, 0.5, 1 - r * r))
    return {"n": n, "r": r, "p": p, "ci95": [math.tanh(z - half), math.tanh(z + half)]}
