"""Chooses a table's outcome columns and reads their numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evostudy.analysis.dataset import KEYS, Variable
from evostudy.analysis.own_data.wide import Layout
from evostudy.common.errors import UserError
from evostudy.common.plan import Plan
from evostudy.common.tables import Sheet, column_key

MAX_OUTCOMES = 100

_YES_NO = {"yes": 1.0, "no": 0.0, "true": 1.0, "false": 0.0}


def read_outcomes(
    sheet: Sheet, rows: pd.DataFrame, layout: Layout, asked_for: Sequence[str]
) -> tuple[pd.DataFrame, dict[str, Variable]]:
    """The keys of `rows` with a column for each outcome, and a description of each."""
    cells = sheet.cells.index.get_indexer(rows.index), rows["slot"].to_numpy(int)
    columns, variables = {}, {}
    for name, sources in layout.items():
        columns[name] = np.column_stack([_numbers(sheet, column) for column in sources])[cells]
        is_outcome = not asked_for or name in map(column_key, asked_for)
        label = sheet.headings.get(name, name)
        variables[name] = Variable(name, _kind(pd.Series(columns[name])), label, is_outcome=is_outcome)
    return pd.concat([rows[KEYS].reset_index(drop=True), pd.DataFrame(columns)], axis=1), variables


def with_column_keys(plan: Plan) -> Plan:
    rules = tuple(rule.model_copy(update={"column": column_key(rule.column)}) for rule in plan.exclude)
    names = {
        "primary": plan.primary and column_key(plan.primary),
        "secondary": tuple(map(column_key, plan.secondary)),
    }
    return plan.model_copy(update=names | {"exclude": rules})


def chosen_outcomes(layout: Layout, outcomes: Sequence[str], plan: Plan, sheet: Sheet) -> Layout:
    """The outcomes asked for and those that the plan needs; by default, also every numeric one."""
    needed = [
        *map(column_key, outcomes),
        *filter(None, [plan.primary]),
        *plan.secondary,
        *(rule.column for rule in plan.exclude),
    ]
    for name in needed:
        if name not in layout:
            raise UserError(f"{sheet.name} has no outcome {name!r}; use one of: {', '.join(layout)}")
    numeric = [
        name for name, sources in layout.items() if any(_is_outcome(sheet, column) for column in sources)
    ]
    chosen = {name: layout[name] for name in (needed if outcomes else [*numeric, *needed])}
    if not chosen:
        raise UserError(
            f"{sheet.name} has no column of numbers to analyse, only: {', '.join(sheet.headings.values())}"
        )
    if len(chosen) > MAX_OUTCOMES:
        raise UserError(
            f"{sheet.name} has {len(chosen)} outcomes (the limit is {MAX_OUTCOMES}); choose with --outcome"
        )
    for name in set(chosen) & set(KEYS):
        raise UserError(f"{sheet.name}: an outcome cannot be named {name!r}; rename that column")
    return chosen


def _is_yes_no(sheet: Sheet, column: str) -> bool:
    filled = sheet.filled(column).str.casefold()
    return len(filled) > 0 and bool(filled.isin(_YES_NO).all())


def _is_outcome(sheet: Sheet, column: str) -> bool:
    return sheet.holds_numbers(column) or _is_yes_no(sheet, column)


def _numbers(sheet: Sheet, column: str) -> pd.Series:
    return (
        sheet.text(column).str.casefold().map(_YES_NO) if _is_yes_no(sheet, column) else sheet.numbers(column)
    )


def _kind(values: pd.Series) -> str:
    known = values.dropna()
    if known.isin([0, 1]).all():
        return "binary"
    return "rating" if known.isin(range(-3, 11)).all() else "continuous"
