"""Reads a table as people and spreadsheets save it. Imports pandas, so import this module late."""

import csv
import io
import re
import zipfile
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median_high
from typing import Any
from unicodedata import normalize

import pandas as pd

from evostudy.common.errors import UserError

MAX_BYTES = 200_000_000
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", ".", "-", "–"}

# A comma comes last, so that decimal commas never win a tie.
_SEPARATORS = "\t;|,"
_HEAD_ROWS = 50
_GROUPED = r"[+-]?[1-9]\d{0,2}"
_NUMBER = {
    mark: rf"(?:[+-]?(?:\d+[{mark}]?\d*|[{mark}]\d+)(?:[eE][+-]?\d{{1,2}})?"
    rf"|{_GROUPED}(?:[{other} '’]\d{{3}})+(?:[{mark}]\d+)?)"
    for mark, other in (".,", ",.")
}


def column_key(heading: str) -> str:
    """`Total Generations ` and `total_generations` name the same column."""
    return re.sub(r"[\s_-]+", "_", heading.strip()).casefold()


@dataclass(frozen=True)
class Sheet:
    name: str
    cells: pd.DataFrame
    """Trimmed text. Columns are `column_key`s; the index is the row number that a spreadsheet shows."""
    headings: dict[str, str]
    """Each column's heading as it was written."""
    usual_mark: str | None = None
    """The decimal mark to assume for a lone `1.234` or `1,234` written with it."""
    stated_mark: str | None = None

    def find(self, *names: str) -> str | None:
        """The first of these columns that the table has."""
        return next((key for key in map(column_key, names) if key in self.headings), None)

    def require(self, name: str) -> str:
        if key := self.find(name):
            return key
        known = ", ".join(list(self.headings.values())[:40])
        raise UserError(f"{self.name} has no column {name!r}; its columns are: {known}")

    def text(self, name: str) -> pd.Series:
        return self.cells[self.require(name)]

    def filled(self, name: str) -> pd.Series:
        """The cells that are neither empty nor a marker such as NA."""
        text = self.text(name)
        return text[~text.str.casefold().isin(MISSING)]

    def holds_numbers(self, name: str) -> bool:
        """Whether at least half of the filled cells are numbers."""
        text = _plain_signs(self.filled(name))
        return bool(len(text)) and text.str.fullmatch("|".join(_NUMBER.values())).mean() >= 0.5

    def numbers(self, name: str) -> pd.Series:
        """Floats, NaN where a cell is missing. Text or an ambiguous number is refused by row."""
        text = _plain_signs(self.filled(name))
        mark = self.stated_mark or _decimal_mark(text) or self._mark_from_context(name, text)
        wrong = text.index[~text.str.fullmatch(_NUMBER[mark])]
        if len(wrong):
            raise self.error(
                wrong[0],
                f"{self.text(name)[wrong[0]]!r} in column {self.headings[column_key(name)]!r} is not a "
                f"number like 12{mark}5; correct it, or empty the cell if the value is missing",
            )
        digits = text.str.replace(rf"[^\deE+\-{mark}]", "", regex=True).str.replace(",", ".")
        return digits.astype(float).reindex(self.cells.index)

    def error(self, row: object, problem: str) -> UserError:
        return UserError(f"{self.name}, row {row}: {problem}")

    def _mark_from_context(self, name: str, text: pd.Series) -> str:
        unclear = text[text.str.fullmatch(rf"{_GROUPED}[.,]\d{{3}}")]
        if unclear.empty:
            return "."
        if self.usual_mark and unclear.str.contains(self.usual_mark, regex=False).all():
            return self.usual_mark
        if mark := _decimal_mark(pd.Series(self.cells.to_numpy().ravel(), dtype=str)):
            return mark
        raise self.error(
            unclear.index[0],
            f"{unclear.iloc[0]!r} in column {name!r} could hold a decimal mark or a thousands separator; "
            "save the table as XLSX, or give the mark with --decimal if the command has it",
        )


def read_table(path: Path, *, worksheet: str | None = None, decimal: str | None = None) -> Sheet:
    """Reads CSV, TSV or XLSX, whatever its separator, skipping title rows and empty rows."""
    if decimal not in (None, ".", ","):
        raise UserError(f"the decimal mark must be '.' or ',', not {decimal!r}")
    if not path.is_file():
        raise UserError(f"there is no file {path}")
    _check_size(path, path.stat().st_size)
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _sheet(path.name, _worksheet_rows(path, worksheet), ".", decimal)
    try:
        text = path.read_text(encoding="utf-8-sig")
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(text, candidate))
        rows = list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    except (UnicodeDecodeError, csv.Error) as error:
        raise UserError(f'{path.name} is not a UTF-8 table; save it as "CSV UTF-8" or as XLSX') from error
    return _sheet(path.name, rows, "," if separator == ";" else ".", decimal)


def from_frame(frame: pd.DataFrame) -> Sheet:
    rows = [list(map(_cell_text, row)) for row in (tuple(frame.columns), *frame.itertuples(index=False))]
    return _sheet("the table", rows, ".", None)


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(f"{path.name} holds more than {MAX_BYTES // 10**6} MB; remove what is not needed")


def _worksheet_rows(path: Path, worksheet: str | None) -> list[list[str]]:
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(path, sum(entry.file_size for entry in archive.infolist()))
        sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=object, na_filter=False)
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise UserError(f"{path.name} is not an XLSX workbook; save it again as XLSX or CSV") from error
    used = {name: frame for name, frame in sheets.items() if not frame.empty}
    # A sheet of notes has one column.
    tables = {name: frame for name, frame in used.items() if frame.shape[1] > 1} or used
    chosen = [frame for name, frame in (used if worksheet else tables).items() if worksheet in (None, name)]
    if used and len(chosen) != 1:
        raise UserError(f"{path.name} has the worksheets {', '.join(used)}; name the one to read")
    return [list(map(_cell_text, row)) for frame in chosen for row in frame.itertuples(index=False)]


def _cell_text(value: Any) -> str:
    if pd.isna(value):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _regularity(text: str, separator: str) -> int:
    """How many of the first rows this separator splits into the same number of cells."""
    rows = islice(csv.reader(io.StringIO(text[:100_000]), delimiter=separator), _HEAD_ROWS)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0)


def _sheet(name: str, rows: list[list[str]], usual_mark: str, stated_mark: str | None) -> Sheet:
    trimmed = (
        (number, [normalize("NFC", cell.strip()) for cell in row]) for number, row in enumerate(rows, 1)
    )
    filled = {number: row for number, row in trimmed if any(row)}
    if not filled:
        raise UserError(f"{name} is empty")
    top = _header_row(dict(islice(filled.items(), _HEAD_ROWS)))
    header = filled[top]
    named = {position: column_key(heading) for position, heading in enumerate(header) if heading}
    if repeated := [key for key, count in Counter(named.values()).items() if count > 1]:
        raise UserError(f"{name}, row {top}: two columns are named {repeated[0]!r}; rename or remove one")
    body = {number: row for number, row in filled.items() if number > top and row != header}
    last = max(named)
    for number, row in body.items():
        if any(row[last + 1 :]):
            raise UserError(
                f"{name}, row {number} has more cells than the header in row {top}; "
                "give every column a heading, and put quotes round cells that hold the separator"
            )
    columns = {
        key: [row[position] if position < len(row) else "" for row in body.values()]
        for position, key in named.items()
    }
    headings = {key: header[position] for position, key in named.items()}
    return Sheet(name, pd.DataFrame(columns, index=list(body), dtype=str), headings, usual_mark, stated_mark)


def _header_row(rows: dict[int, list[str]]) -> int:
    """The first row that is as wide as the data. A title has few cells, even one that holds the separator."""
    used = {number: [position for position, cell in enumerate(row) if cell] for number, row in rows.items()}
    fullest = max(map(len, used.values()))
    candidates = [number for number, positions in used.items() if 2 * len(positions) > fullest]
    usual_end = median_high(used[number][-1] for number in candidates)
    wide = next(number for number in candidates if used[number][-1] >= usual_end)
    is_data = any(re.fullmatch(_NUMBER["."], cell) for cell in rows[wide])
    return candidates[0] if is_data else wide


def _plain_signs(text: pd.Series) -> pd.Series:
    return text.str.replace("−", "-").str.replace("[\u00a0\u202f]", " ", regex=True)


def _decimal_mark(text: pd.Series) -> str | None:
    """The mark under which more of these cells are numbers."""
    point, comma = (text.str.fullmatch(_NUMBER[mark]).sum() for mark in ".,")
    return None if point == comma else "." if point > comma else ","
