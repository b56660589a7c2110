"""Reads the folder that `evostudy export` writes."""

from pathlib import Path
from typing import Any

import pandas as pd

from evostudy.analysis.dataset import KEYS, NUMERIC, Dataset, Study, Variable

_BOOKKEEPING = {
    *KEYS,
    "status",
    "excluded",
    "excluded_after_reveal",
    "condition_in_progress",
}


def read_export(folder: Path) -> Dataset:
    study = Study.model_validate_json((folder / "study.json").read_bytes())
    codebook = _read(folder / "codebook.csv")
    measures, participants = _read(folder / "measures.csv"), _read(folder / "participants.csv")
    measured = _typed(measures, codebook[codebook["file"].str.startswith("measures")])
    asked = _typed(participants, codebook[codebook["file"].str.startswith("participants")])
    measures["period"] = measures["period"].astype(int)
    participants["excluded_after_reveal"] = participants["excluded_after_reveal"] == "1"
    participants = participants.set_index("participant")
    tried = {*measures["condition"], *participants["condition_in_progress"]}
    if study.design == "single" and tried & set(study.conditions):
        # Most of a free-play menu may be untouched.
        study = study.model_copy(update={"conditions": [name for name in study.conditions if name in tried]})
    if not study.is_within:
        # With one condition each, an answer at the end is an outcome like any other.
        for column, variable in list(asked.items()):
            if variable.is_outcome and variable.type in NUMERIC and column not in measured:
                measures[column] = measures["participant"].map(participants[column])
                measured[column] = asked.pop(column)
    measures = measures.sort_values(["participant", "period"], ignore_index=True)
    repeats = measures.duplicated(["participant", "condition"]) & (study.design == "single")
    note = f"Each person's first go counts; {repeats.sum():,} later ones are only in the export."
    responses = _read(folder / "responses.csv")
    free_text = codebook.loc[codebook["type"] == "text", "column"]
    return Dataset(
        study,
        measures[~repeats],
        participants,
        measured,
        asked,
        comments=responses[responses["question"].isin(free_text) & (responses["answer"].str.strip() != "")],
        waits=_waits(folder / "events.csv"),
        pictures=folder / "pictures",
        notes=(note,) if repeats.any() else (),
        is_export=True,
    )


def _read(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig")
    return table.apply(_unguarded) if len(table) else table


def _unguarded(text: pd.Series) -> pd.Series:
    """Removes the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    return text.str.replace(r"^'(?=[=+\-@\t\r])", "", regex=True) if "'" in "".join(text.tolist()) else text


def _typed(table: pd.DataFrame, codebook: pd.DataFrame) -> dict[str, Variable]:
    """Describes the table's own columns, and turns the numeric ones into numbers."""
    entries = codebook[codebook["column"].isin(set(table.columns) - _BOOKKEEPING)].to_dict("records")
    variables = {entry["column"]: _variable(entry) for entry in entries}
    for column, variable in variables.items():
        if variable.type in NUMERIC:
            numbers = table[column].replace("", "nan").astype(float)
            table[column] = numbers.where(numbers.abs() < float("inf"))
    return variables


def _variable(entry: dict[Any, str]) -> Variable:
    column, label = entry["column"], entry["label"]
    return Variable(
        column,
        entry["type"],
        label if label not in ("", column) else column.replace("_", " ").capitalize(),
        entry["meaning"],
        entry["scale"],
        reversed=entry["reversed"] == "1",
        is_outcome=entry["role"] == "outcome",
    )


def _waits(path: Path) -> pd.DataFrame:
    events = pd.read_csv(
        path,
        usecols=["participant", "condition", "wait_ms"],
        dtype={"participant": "category", "condition": "category", "wait_ms": "float64"},
        keep_default_na=False,
        na_values=[""],
        encoding="utf-8-sig",
    )
    return events.dropna()
