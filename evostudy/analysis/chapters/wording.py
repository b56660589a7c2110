"""Phrases and table rows that several chapters share."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import pandas as pd

from evostudy.analysis.dataset import Study
from evostudy.analysis.layout.blocks import Block, Note
from evostudy.analysis.layout.numbers import ABSENT, bounds, number
from evostudy.analysis.stats.estimates import Result, Summary
from evostudy.common.sections import Cell, Table

Row = dict[str, Cell]
_MOST_NAMES = 30


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_names(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {rest:,} more (see results.json)" if rest > 0 else "")


def mean_and_sd(values: pd.Series) -> str:
    summary = Summary.of(values)
    return f"{number(summary.mean)} ({number(summary.sd)})"


def difference_name(contrast: Result) -> str:
    return " − ".join(contrast["conditions"])


def arm_name(label: str, study: Study) -> str:
    order = study.sequences.get(label)
    if not order:
        return label
    if study.design != "crossover":
        return order[0] if study.design == "between" else "All"
    return label if "".join(order) == label else f"{label} ({' → '.join(order)})"


def arm_heading(label: str, study: Study) -> str:
    """As `arm_name`, where there is little room."""
    return label if study.design == "crossover" else arm_name(label, study)


def statistic(test: Mapping) -> str:
    """The test statistic as APA style writes it."""
    if test["p"] is None:
        return ABSENT
    if "t" in test:
        return f"t({_df(test['df'])}) = {test['t']:z.2f}".replace("-", "−")
    if "F" in test:
        return f"F({_df(test['df'])}, {_df(test['df_error'])}) = {test['F']:.2f}"
    if "chi2" in test:
        return f"χ²({test['df']}) = {test['chi2']:.2f}"
    return next((f"{name} = {test[name]:.10g}" for name in "VW" if name in test), "")


def t_row(test: Result) -> Row:
    return {
        "Estimate": test["estimate"],
        "SE": test["se"],
        "95% CI": bounds(test["ci95"]),
        "t": test["t"],
        "df": test["df"],
        "p": test["p"],
    }


def test_row(test: Result) -> Row:
    return {"Statistic": statistic(test), "p": test["p"]}


def tests_table(
    caption: str, first: str, tests: Mapping[str, Result], row: Callable[[Result], Row], note: str = ""
) -> list[Block]:
    """A row for each test, then a note that says why any of them has no answer."""
    table = Table(caption, [{first: name} | row(test) for name, test in tests.items()])
    text = " ".join([*reasons(tests), note]).strip()
    return [table, Note(text)] if text else [table]


def reasons(tests: Mapping[str, Result]) -> list[str]:
    names: dict[str, list[str]] = {}
    for name, test in tests.items():
        if "not_estimable" in test:
            names.setdefault(test["not_estimable"], []).append(name)
    return [
        f"Not estimable ({'every row' if len(rows) == len(tests) else '; '.join(rows)}): {reason}."
        for reason, rows in names.items()
    ]


def _df(df: float) -> str:
    return str(df) if isinstance(df, int) else number(df)
