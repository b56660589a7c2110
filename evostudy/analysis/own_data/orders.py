"""Works out each sequence's order of conditions, and finds the rows that contradict it."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

import pandas as pd

from evostudy.common.errors import UserError
from evostudy.common.tables import Sheet, column_key

UNKNOWN = "unknown"
_JOINER = r"\s*(?:->|→|>|/|,|;|\||-|–|\bthen\b)\s*"


def spelled_order(label: str, conditions: Sequence[str]) -> list[str] | None:
    """The order that a label such as `AB`, `A-B` or `deep then style` spells in these conditions' names."""
    known = {column_key(name): name for name in conditions}
    for parts in (re.split(_JOINER, label), re.split(r"[\s_]+", label), list(label)):
        if len(parts) > 1 and all(column_key(part) in known for part in parts):
            return [known[column_key(part)] for part in parts]
    return None


def label_parts(label: str) -> list[str]:
    parts = re.split(_JOINER, label)
    return list(label.upper()) if len(parts) == 1 and re.fullmatch("[A-Za-z]{2,8}", label) else parts


def lettered(order: Sequence[str], conditions: Sequence[str]) -> str:
    if all(len(name) == 1 for name in conditions):
        return "".join(order)
    return "".join(ascii_uppercase[conditions.index(name)] for name in order)


def stated_orders(rows: pd.DataFrame, conditions: Sequence[str], sheet: Sheet) -> dict[str, list[str]]:
    """A label that does not spell its order has the one that most of its rows follow."""
    first = rows.groupby("participant")["sequence"].transform("first")
    for row in rows.index[rows["sequence"] != first][:1]:
        cells = rows.loc[row]
        problem = f"has the sequence {cells['sequence']} here and {first[row]} in another row"
        raise sheet.error(row, f"participant {cells['participant']} {problem}")
    periods = int(rows["period"].max())
    orders = {}
    for label, arm in rows.groupby("sequence"):
        usual = arm.groupby("period")["condition"].agg(lambda given: given.mode().iloc[0])
        order = spelled_order(str(label), conditions) or [usual.get(k + 1, UNKNOWN) for k in range(periods)]
        expected = arm["period"].map(dict(enumerate(order, 1)))
        for row in arm.index[arm["condition"] != expected][:1]:
            cells = arm.loc[row]
            wanted = expected[row] if cells["period"] <= len(order) else "no such period"
            raise sheet.error(
                row,
                f"participant {cells['participant']} has {cells['condition']} in period {cells['period']}, "
                f"which contradicts the sequence {label} ({wanted}); correct one of the three",
            )
        orders[str(label)] = order
    _check_letters(orders, sheet)
    return orders


def derived_sequences(
    rows: pd.DataFrame, conditions: Sequence[str], sheet: Sheet
) -> tuple[pd.Series, dict[str, list[str]]]:
    """Labels for a table without them. Someone with a missing period gets the one order that fits."""
    for row, cells in rows[rows.duplicated(["participant", "condition"])].head(1).iterrows():
        problem = f"has {cells['condition']} twice; if that is the design, add a sequence column that says so"
        raise sheet.error(row, f"participant {cells['participant']} {problem}")
    given = rows.pivot(index="participant", columns="period", values="condition").fillna("")
    paths = pd.Series(list(given.itertuples(index=False, name=None)), index=given.index)
    orders = {lettered(path, conditions): list(path) for path in sorted(set(paths)) if all(path)}

    def label(path: tuple[str, ...]) -> str:
        fits = [
            name
            for name, order in orders.items()
            if all(a in ("", b) for a, b in zip(path, order, strict=True))
        ]
        return fits[0] if len(fits) == 1 else UNKNOWN

    labels = {path: label(path) for path in set(paths)}
    return rows["participant"].map({name: labels[path] for name, path in paths.items()}), orders


def _check_letters(orders: dict[str, list[str]], sheet: Sheet) -> None:
    """Where labels are rearrangements of the same letters, each letter must stand for one condition."""
    if len({"".join(sorted(label)) for label in orders}) > 1:
        return
    meaning: dict[str, tuple[str, str]] = {}
    for label, order in orders.items():
        for letter, name in zip(label, order, strict=False) if len(label) == len(order) else ():
            if name != UNKNOWN and meaning.setdefault(letter, (name, label))[0] != name:
                earlier, where = meaning[letter]
                raise UserError(
                    f"{sheet.name}: the sequences contradict the periods: {letter} stands for {earlier} in "
                    f"{where} and for {name} in {label}; check that the period column gives the order in time"
                )
