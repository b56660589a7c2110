"""Turns one row per participant into one row per participant and period."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

import pandas as pd

from evostudy.analysis.own_data.columns import Columns
from evostudy.analysis.own_data.orders import label_parts, spelled_order
from evostudy.common.errors import UserError
from evostudy.common.tables import Sheet, column_key

Layout = dict[str, list[str]]
"""For each outcome, its column for each period or condition."""


def lengthen(
    sheet: Sheet, keys: pd.DataFrame, columns: Columns, spare: Sequence[str]
) -> tuple[pd.DataFrame, Layout]:
    """Adds period, condition and `slot` (the position in the layout's lists) to `keys`."""
    if columns.unordered:
        conditions = list(columns.conditions) or [
            sheet.headings[name] for name in spare if sheet.holds_numbers(name)
        ]
        orders, by_period = pd.Series([conditions] * len(keys), keys.index), {}
    else:
        conditions, orders = _orders(sheet, keys["sequence"], columns.conditions)
        periods = max(map(len, orders))
        by_period = _matching(spare, [rf"(?:period|per|p)?_?{k + 1}" for k in range(periods)])
        if columns.period_columns:
            if len(columns.period_columns) != periods:
                raise UserError(f"the sequences have {periods} periods, so name {periods} period columns")
            by_period = {"value": [sheet.require(name) for name in columns.period_columns]}
    by_condition = (
        {}
        if columns.period_columns
        else _matching(spare, [re.escape(column_key(name)) for name in conditions])
    )
    if bool(by_period) == bool(by_condition):
        raise UserError(
            f"{sheet.name} has no period and condition columns, and its outcomes are not named either by "
            f"condition (score_{next(iter(conditions), 'A')}) or by period (score_1); name the columns with "
            "--period and --condition or, for one row per participant, --conditions or --period-columns"
        )
    rows = keys.assign(condition=orders).explode("condition")
    rows["period"] = rows.groupby(level=0).cumcount() + 1
    rows["slot"] = rows["period"] - 1 if by_period else rows["condition"].map(conditions.index)
    return (rows.drop(columns="period") if columns.unordered else rows), by_period or by_condition


def _orders(sheet: Sheet, labels: pd.Series, named: Sequence[str]) -> tuple[list[str], pd.Series]:
    conditions = list(named) or sorted({part for label in labels.unique() for part in label_parts(label)})
    letters = dict(zip(ascii_uppercase, conditions, strict=False))
    orders = {}
    for row, label in labels.drop_duplicates().items():
        order = spelled_order(label, conditions) or [
            letters[part] for part in spelled_order(label, list(letters)) or ()
        ]
        if not order:
            raise sheet.error(
                row, f"the sequence {label!r} does not give an order; write it like AB or first-second"
            )
        orders[label] = order
    usual = labels.map(lambda label: sorted(orders[label])).map(tuple)
    if len(usual) and len(usual.mode()[0]) == len(set(usual.mode()[0])):
        for row, label in labels[usual.map(len) != usual.map(set).map(len)].head(1).items():
            raise sheet.error(row, f"the sequence {label!r} repeats a condition, unlike the others")
    return conditions, labels.map(orders)


def _matching(names: Sequence[str], tags: Sequence[str]) -> Layout:
    """Outcomes with a column for every tag: `tag`, `outcome_tag`, `outcome (tag)` or `tag_outcome`."""
    found: dict[str, dict[int, str]] = {}
    for name in names:
        for slot, tag in enumerate(tags):
            # A number may follow its outcome directly, as in score1.
            gap = r"[_.(]*(?<!\d)" if tag[-1].isdigit() else r"[_.(]+"
            if match := re.fullmatch(rf"{tag}|(.+?){gap}{tag}\)?|{tag}[_.:]+(.+)", name):
                found.setdefault(match[1] or match[2] or "value", {})[slot] = name
    return {
        stem: [slots[k] for k in range(len(tags))] for stem, slots in found.items() if len(slots) == len(tags)
    }
