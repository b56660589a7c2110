"""Reads CSV exports of headsets (OpenBCI, Emotiv, Muse), and plain tables with a column for each electrode.

These repeat headings and run to millions of cells, which the reader for people's own tables does not take.
"""

import io
import re
from itertools import islice

import numpy as np
import pandas as pd

from evostudy.common.errors import UserError
from evostudy.common.tables import column_key
from evostudy.engine.painter.eeg.recording import Recording, Span, marked_spans

ELECTRODE = re.compile(
    r"(?:eeg[._]|raw_)?((?:fp|af|ft|fc|tp|cp|po|[ftcpoi])(?:z|\d\d?)|(?:exg_channel|channel|ch|eeg)_?\d+)"
    r"(?:_?[(\[].*)?"
)
STATED_RATE = re.compile(r"sampl\w* rate\s*[=:]\s*(?:eeg_)?(\d+(?:\.\d+)?)", re.I)
TIME = re.compile(r"(time|timestamps?|seconds)(_?[(\[]?(s|sec|ms)[)\]]?)?")
MARKERS = ("style", "label", "marker", "marker0", "markervalueint", "marker_channel", "annotations", "event")
HEAD_LINES = 50


def read_headset(name: str, content: bytes) -> Recording:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(f'{name} is neither EDF, BDF nor UTF-8 text; save a table as "CSV UTF-8"') from error
    head = list(islice(io.StringIO(text, newline=None), HEAD_LINES))
    table = _read_columns(name, text, head)
    electrodes = {
        column: match[1].upper() for column in table.columns if (match := ELECTRODE.fullmatch(column))
    }
    # Some apps give a marker a row of its own. It belongs to the next sample.
    is_sample = table[list(electrodes)].notna().any(axis=1)
    samples = table[is_sample]
    if len(samples) < 2:
        raise UserError(f"{name} holds no EEG samples")
    signals = np.array([_numbers(name, samples[column]) for column in electrodes], np.float32)
    stated = STATED_RATE.search("".join(head))
    rate = float(stated[1]) if stated else _rate_from_times(name, samples)
    spans: tuple[Span, ...] = ()
    if column := next((key for key in MARKERS if key in table), None):
        labels = (
            table[column].astype("string").str.strip().str.casefold().str.replace(r"\.0*$", "", regex=True)
        )
        per_sample = labels.groupby(is_sample.cumsum() - is_sample.astype(int)).first()[: len(samples)]
        spans = marked_spans(per_sample.fillna("").to_numpy(str), rate)
    ratings = table["valence"].dropna() if "valence" in table else pd.Series()
    valence = float(_numbers(name, ratings).mean()) if len(ratings) else None
    return Recording(name, rate, tuple(electrodes.values()), signals, spans, valence)


def _read_columns(name: str, text: str, head: list[str]) -> pd.DataFrame:
    """The rows under the first line that names electrodes, indexed by their line numbers."""
    for top, line in enumerate(head):
        separator = max(",;\t|", key=line.count)
        headings = [column_key(heading.strip(' "\n')) for heading in line.split(separator)]
        if sum(bool(ELECTRODE.fullmatch(heading)) for heading in headings) >= 2 and line[0] not in "%#":
            has_commas = separator != "," and "," in "".join(head[top + 1 :])
            try:
                table = pd.read_csv(
                    io.StringIO(text, newline=None),
                    sep=separator,
                    decimal="," if has_commas else ".",
                    skiprows=top,
                    skipinitialspace=True,
                    skip_blank_lines=False,
                    index_col=False,
                    low_memory=False,
                )
            except pd.errors.ParserError as error:
                raise UserError(f"{name} is not a regular table: {str(error).strip()}") from error
            table.index += top + 2
            table = table.rename(columns=column_key)
            return table.loc[:, ~table.columns.duplicated()]
    raise UserError(
        f"{name} has no row of electrode names such as C3, EEG.AF3, RAW_TP9 or EXG Channel 0; "
        "use an EDF or BDF file, or a CSV export of the raw EEG"
    )


def _numbers(name: str, cells: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(cells, errors="coerce")
    if len(wrong := cells.index[~(numbers.abs() < 1e15)]):
        raise UserError(
            f"{name}, line {wrong[0]}: {cells.name} is not a number. The file is cut short or damaged; "
            "export it again"
        )
    return numbers


def _rate_from_times(name: str, samples: pd.DataFrame) -> float:
    column = next((column for column in samples.columns if TIME.fullmatch(column)), None)
    if column is None:
        raise UserError(
            f"{name} does not say how fast it was sampled; add a column `time` in seconds, "
            "or a first line such as `Sample Rate = 250`"
        )
    ends = samples[column].iloc[[0, -1]]
    if pd.api.types.is_numeric_dtype(ends):
        # Seconds since 1970 stay under 1e11 for millennia.
        in_milliseconds = re.search(r"[_(\[]ms", column) or ends.iloc[0] > 1e11
        seconds = ends.diff().iloc[1] / (1000 if in_milliseconds else 1)
    else:
        seconds = (
            pd.to_datetime(ends, format="mixed", errors="coerce", utc=True).diff().dt.total_seconds().iloc[1]
        )
    if not seconds > 0:
        raise UserError(
            f"times in {name} must be rising numbers or dates, not {ends.iloc[0]} to {ends.iloc[1]}"
        )
    return round((len(samples) - 1) / seconds)
