"""Labels recordings from a table. Beside `style`, its columns decide what a row labels."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from evostudy.common.errors import UserError
from evostudy.common.tables import Sheet, read_table
from evostudy.engine.painter.eeg.recording import Recording, Span
from evostudy.engine.painter.styles import STYLES, style_named

MAX_ROWS = 5000


def apply_labels(recordings: Sequence[Recording], table: Path) -> list[Recording]:
    """With `label`, a row renames annotations; with `onset` and `duration`, it marks a stretch of seconds;
    with neither, it labels a whole recording. A row without a `recording` applies to all of them.
    """
    sheet = read_table(table)
    if len(sheet.cells) > MAX_ROWS:
        raise UserError(f"{sheet.name} has over {MAX_ROWS} rows; a table of labels has at most one a trial")
    if not sheet.find("label"):
        sheet.require("recording")
    return [replace(recording, spans=_spans(recording, sheet)) for recording in recordings]


def _spans(recording: Recording, sheet: Sheet) -> tuple[Span, ...]:
    times = [sheet.numbers("onset"), sheet.numbers("duration")] if sheet.find("onset") else None
    spans: list[Span] = []
    for row in sheet.cells.index:
        cells = sheet.cells.loc[row]
        if _stem(cells.get("recording", "")) not in ("", _stem(recording.name)):
            continue
        written = cells[sheet.require("style")]
        if written.casefold() in ("", "rest"):
            continue
        style = style_named(written)
        if style is None:
            raise sheet.error(row, f"{written!r} is not a style; use {', '.join(STYLES)} or rest")
        if times:
            onset, duration = (column[row] for column in times)
            if not (0 <= onset < recording.seconds and 0 < duration <= recording.seconds):
                raise sheet.error(
                    row,
                    f"onset and duration must be seconds; {recording.name} lasts {recording.seconds:.0f}",
                )
            found = [Span(onset, duration, style)]
        elif "label" in cells:
            label = cells["label"].casefold()
            found = [replace(span, label=style) for span in recording.spans if span.label.casefold() == label]
        else:
            found = [Span(0, recording.seconds, style)]
        if {span.onset for span in spans} & {span.onset for span in found}:
            raise sheet.error(row, f"an earlier row already labels this part of {recording.name}")
        spans += found
    if not spans:
        held = ", ".join(sorted({span.label for span in recording.spans})[:8]) or "none"
        raise UserError(f"no row of {sheet.name} labels a trial of {recording.name} (its own labels: {held})")
    return tuple(sorted(spans, key=lambda span: span.onset))


def _stem(name: str) -> str:
    return re.sub(r"(\.(edf|bdf|csv|tsv|txt))?(\.gz)?$", "", PureWindowsPath(name).name.casefold())
