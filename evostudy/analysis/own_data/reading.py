import hashlib
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from evostudy.analysis.dataset import Dataset, Design, Study
from evostudy.analysis.own_data import orders, values, wide
from evostudy.analysis.own_data.columns import Columns
from evostudy.common.errors import UserError
from evostudy.common.plan import Plan
from evostudy.common.tables import Sheet, column_key, from_frame, read_table

MAX_CONDITIONS = 12

_ORDINALS = {
    "first": "1",
    "second": "2",
    "third": "3",
    "fourth": "4",
    "i": "1",
    "ii": "2",
    "iii": "3",
    "iv": "4",
}


def read_own_data(source: Path | pd.DataFrame, columns: Columns, plan: Plan) -> Dataset:
    if isinstance(source, Path):
        sheet = read_table(source, worksheet=columns.worksheet, decimal=columns.decimal)
        provenance: dict[str, object] = {
            "File": source.name,
            "SHA-256": hashlib.sha256(source.read_bytes()).hexdigest(),
        }
    else:
        sheet, provenance = from_frame(source), {}
    located = columns.locate(sheet)
    rows = _keys(sheet, located)
    spare = [name for name in sheet.headings if name not in located.values()]
    if "condition" in rows or "period" in rows:
        layout = {name: [name] for name in spare}
        rows = _completed(rows, sheet).assign(slot=0)
    elif "sequence" in rows or columns.unordered:
        _refuse_duplicates(rows, ["participant"], sheet)
        rows, layout = wide.lengthen(sheet, rows, columns, spare)
    else:
        raise _missing_column(sheet, "condition")
    conditions = _conditions(rows["condition"], columns.conditions, sheet)
    design = _design(rows, sheet, unordered=columns.unordered)
    sequences = _assign_sequences(rows, design, conditions, sheet)
    plan = values.with_column_keys(plan)
    layout = values.chosen_outcomes(layout, columns.outcomes, plan, sheet)
    measures, variables = values.read_outcomes(sheet, rows, layout, columns.outcomes)
    measures = measures.sort_values(["participant", "period", "condition"], ignore_index=True)
    people = measures.drop_duplicates("participant").set_index("participant")[["sequence"]]
    unread = [
        sheet.headings[name] for name in spare if not any(name in sources for sources in layout.values())
    ]
    title = source.stem if isinstance(source, Path) else "Analysis"
    return Dataset(
        Study(
            title=title,
            design=design,
            conditions=conditions,
            sequences=sequences,
            plan=plan,
            provenance=provenance,
        ),
        measures,
        people.assign(status="finished", excluded="", excluded_after_reveal=False),
        variables,
        notes=(f"Columns that were not analysed: {', '.join(unread)}.",) if unread else (),
    )


def _missing_column(sheet: Sheet, role: str) -> UserError:
    known = ", ".join(list(sheet.headings.values())[:40])
    return UserError(f"{sheet.name} has no {role} column; name it with --{role}. Its columns are: {known}")


def _keys(sheet: Sheet, located: dict[str, str]) -> pd.DataFrame:
    if "participant" not in located:
        raise _missing_column(sheet, "participant")
    if sheet.cells.empty:
        raise UserError(f"{sheet.name} has a header but no rows of data")
    rows = pd.DataFrame({role: sheet.text(column) for role, column in located.items()})
    # Either of these would part a person's rows, and leave them out as two people with a period missing.
    rows["participant"] = rows["participant"].str.normalize("NFKC")
    for row in rows.index.difference(sheet.filled(located["participant"]).index)[:1]:
        written = rows["participant"][row]
        raise sheet.error(row, f"the participant is {repr(written) if written else 'empty'}; give their id")
    if "sequence" in rows and (rows["sequence"] == "").all():
        del rows["sequence"]
    if "sequence" in rows:
        # People often write the sequence only on a participant's first row.
        stated = rows["sequence"].where(rows["sequence"] != "")
        rows["sequence"] = stated.fillna(stated.groupby(rows["participant"]).transform("first")).fillna("")
    for role in rows:
        for row in rows.index[rows[role] == ""][:1]:
            raise sheet.error(row, f"the {role} is empty; fill it in or delete the row")
    for role in {"sequence", "condition"} & set(rows):
        spellings = rows[role].value_counts().sort_index().sort_values(kind="stable", ascending=False).index
        usual = {spelling.casefold(): spelling for spelling in reversed(spellings)}
        rows[role] = rows[role].str.casefold().map(usual)
    if "period" in rows:
        digits = (
            rows["period"]
            .str.casefold()
            .replace(_ORDINALS)
            .str.extract(r"^[^\d-]*(\d{1,9})(?:[.,]0+)?\D*$")[0]
        )
        for row in rows.index[digits.isna()][:1]:
            raise sheet.error(row, f"the period {rows['period'][row]!r} is not a whole number")
        rows["period"] = digits.astype(int) + (digits.astype(int).min() == 0)
    return rows


def _completed(rows: pd.DataFrame, sheet: Sheet) -> pd.DataFrame:
    """Any two of sequence, period and condition give the third."""
    if "condition" not in rows:
        if "sequence" not in rows:
            raise _missing_column(sheet, "condition")
        parts = rows["sequence"].map(orders.label_parts)
        for row in rows.index[parts.map(len) < rows["period"].clip(lower=2)][:1]:
            raise sheet.error(
                row, "the sequence does not give this period's condition; name the column with --condition"
            )
        rows["condition"] = [order[period - 1] for order, period in zip(parts, rows["period"], strict=True)]
    elif "period" not in rows and "sequence" in rows:
        conditions = sorted(rows["condition"].unique())
        spelled = {
            label: orders.spelled_order(label, conditions) or [] for label in rows["sequence"].unique()
        }
        pairs = list(zip(rows["sequence"].map(spelled), rows["condition"], strict=True))
        if all(name in order for order, name in pairs):
            rows["period"] = [order.index(name) + 1 for order, name in pairs]
    return rows


def _refuse_duplicates(rows: pd.DataFrame, keys: list[str], sheet: Sheet) -> None:
    for row, cells in rows[rows.duplicated(keys)].head(1).iterrows():
        earlier = rows.index[(rows[keys] == cells[keys]).all(axis=1)][0]
        what = ", ".join(f"{key} {cells[key]}" for key in keys)
        raise sheet.error(
            row, f"{what} is a duplicate of row {earlier}; delete one, or give each person their own id"
        )


def _conditions(given: pd.Series, named: Sequence[str], sheet: Sheet) -> list[str]:
    found = sorted(given.unique(), key=str.casefold)
    if len(found) > MAX_CONDITIONS:
        raise UserError(
            f"{sheet.name} has {len(found)} conditions (the limit is {MAX_CONDITIONS}); check that column"
        )
    if len(found) < 2:
        raise UserError(
            f"{sheet.name} has only one condition ({', '.join(found)}), so there is nothing to compare"
        )
    counts = given.value_counts()
    if len(found) > 2 and counts.iloc[-1] == 1 and counts.iloc[-2] >= 4:
        row = given.index[given == counts.index[-1]][0]
        raise sheet.error(row, f"no other row has the condition {counts.index[-1]!r}; is it misspelt?")
    known = {column_key(name): name for name in found}
    if named and sorted(map(column_key, named)) != sorted(known):
        raise UserError(f"--conditions must list the conditions of {sheet.name}: {', '.join(found)}")
    return [known[column_key(name)] for name in named] or found


def _design(rows: pd.DataFrame, sheet: Sheet, *, unordered: bool) -> Design:
    if not rows["participant"].duplicated().any():
        if "period" in rows and rows["period"].nunique() > 1:
            raise UserError(
                f"{sheet.name} has several periods but no participant twice; check the participant column"
            )
        return "between"
    if unordered:
        _refuse_duplicates(rows, ["participant", "condition"], sheet)
        return "interleaved"
    if "period" not in rows or rows["period"].nunique() == 1:
        _refuse_duplicates(rows, ["participant", "condition"], sheet)
        raise UserError(
            f"{sheet.name} gives no periods; name their column with --period, or pass --unordered "
            "if no order was recorded"
        )
    _refuse_duplicates(rows, ["participant", "period"], sheet)
    expected = rows["period"].rank(method="dense")
    for row in rows.index[rows["period"] != expected][:1]:
        raise sheet.error(
            row, f"period {rows['period'][row]} follows a period that no one has; number them 1, 2, ..."
        )
    return "crossover"


def _assign_sequences(
    rows: pd.DataFrame, design: Design, conditions: list[str], sheet: Sheet
) -> dict[str, list[str]]:
    """Fills in the sequence and period of `rows`, and returns each sequence's order."""
    if design != "crossover":
        rows["period"] = 1
        rows["sequence"] = rows["condition"] if design == "between" else "all"
        return {name: [name] for name in conditions} if design == "between" else {"all": conditions}
    if "sequence" in rows:
        stated = orders.stated_orders(rows, conditions, sheet)
        # Groups that share an order are one sequence.
        joined = {
            label: "+".join(other for other in stated if stated[other] == order)
            for label, order in stated.items()
        }
        rows["sequence"] = rows["sequence"].map(joined)
        sequences = {joined[label]: order for label, order in stated.items()}
    else:
        rows["sequence"], sequences = orders.derived_sequences(rows, conditions, sheet)
    sizes = rows.groupby("participant")["period"].transform("size")
    periods = max(map(len, sequences.values()), default=int(rows["period"].max()))
    if sizes.max() < periods:
        row = rows.index[int(rows["period"].argmax())]
        raise sheet.error(
            row, f"this is period {rows['period'][row]}, but no participant has all {periods} periods"
        )
    last = rows.index[rows["period"] == periods]
    if len(last) == 1 and rows["participant"].nunique() > 4 and periods > len(conditions):
        raise sheet.error(last[0], f"no other row has period {periods}; is it mistyped?")
    if len(sequences) < 2:
        raise UserError(
            f"{sheet.name} has only one arm (sequence {', '.join(sequences)}), so condition cannot be "
            "told from period; add the other sequences, or pass --unordered to ignore order"
        )
    return sequences
