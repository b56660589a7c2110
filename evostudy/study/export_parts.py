"""Exports people in parts, which in a large study are shared among the cores."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from evostudy.study import codebook, oversight, records
from evostudy.study.file.schema import StudyFile
from evostudy.study.keys import Keys
from evostudy.study.participant import Participant, load
from evostudy.study.store.database import Database
from evostudy.study.store.log import Log
from evostudy.study.study import Study

FORMULA = re.compile(r"'*[=+\-@\t\r]")
AS_THEY_ARE = {int, type(None)}
PEOPLE_IN_A_PART = 100
PARTS_PER_PROCESS = 4
"""With fewer, starting the process takes longer than it saves."""
MOST_PROCESSES = 4


class Sheet:
    """Lines of a CSV file in which nobody's text becomes a formula."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = columns
        self.lines = io.StringIO(newline="")
        self._writer = csv.writer(self.lines)

    def write(self, rows: Iterable[records.Row]) -> None:
        self._writer.writerows(
            [cell if type(cell) in AS_THEY_ARE else self._cell(cell) for cell in map(row.get, self._columns)]
            for row in rows
        )

    @staticmethod
    def _cell(value: Any) -> Any:
        if isinstance(value, str):
            return "'" + value if FORMULA.match(value) else value
        value = value.item() if hasattr(value, "item") else value
        return int(value) if isinstance(value, bool) else None if value != value else value


@dataclass(frozen=True)
class Part:
    lines: dict[str, str]
    """By the name of their file."""
    included: list[Participant]
    """Those whom the experimenter has not excluded."""


def export_parts(study: Study, database: Database, ids: list[str], pictures: Path) -> Iterator[Part]:
    """In the order of `ids`. Each person's pictures are written on the way."""
    keys = Keys.of(database)
    parts = [ids[start : start + PEOPLE_IN_A_PART] for start in range(0, len(ids), PEOPLE_IN_A_PART)]
    processes = min(len(parts) // PARTS_PER_PROCESS, MOST_PROCESSES)
    if processes < 2:
        yield from map(partial(_export, study, database, keys, pictures), parts)
        return
    # Unlike the standard pool, this one neither forks a threaded server nor runs the main script again.
    from joblib.externals.loky import ProcessPoolExecutor, cpu_count

    with ProcessPoolExecutor(min(processes, cpu_count()), initializer=_give_way) as pool:
        yield from pool.map(
            partial(_export_apart, study.file, study.path, database.address, keys, pictures), parts
        )


def _give_way() -> None:
    """To the participants, if the study is being served from this machine."""
    if hasattr(os, "nice"):
        os.nice(10)


def _export_apart(file: StudyFile, path: Path, address: Path | str, *arguments: Any) -> Part:
    with closing(Database(address)) as database:
        return _export(Study(file, path), database, *arguments)


def _export(study: Study, database: Database, keys: Keys, pictures: Path, ids: list[str]) -> Part:
    sheets = {name: Sheet([column.name for column in own]) for name, own in codebook.files(study).items()}
    included = []
    with database.read() as log:
        for id in ids:
            if person := _write_events(study, log, id, sheets["events.csv"]):
                exclusion = oversight.exclusion(log, id)
                sheets["measures.csv"].write(records.measure_rows(study, person))
                sheets["participants.csv"].write([records.participant_row(study, person, exclusion)])
                sheets["responses.csv"].write(records.response_rows(study, person))
                sheets["recruitment.csv"].write([records.recruitment_row(study, person, keys)])
                _write_pictures(study, log, person, pictures)
                if not exclusion:
                    included.append(person)
    return Part({name: sheet.lines.getvalue() for name, sheet in sheets.items()}, included)


def _write_events(study: Study, log: Log, id: str, sheet: Sheet) -> Participant | None:
    """Up to one moment, so that the files agree about someone who is still taking part."""
    person, events = load(study, log, id), log.events(id)
    if person is None or len(events) < person.number:
        return None
    steps = {step.key: step for step in person.steps(study)}
    sheet.write(records.event_row(id, each, steps.get(each.data["step"])) for each in events[: person.number])
    return person


def _write_pictures(study: Study, log: Log, person: Participant, folder: Path) -> None:
    for step in person.completed(study):
        results = step.task.results(person.blocks[step.key]) if step.task else {}
        contents = log.blobs(person.id, results.values())
        for ending, id in results.items():
            if id in contents:
                (folder / f"{person.id}_{step.key.replace(' ', '')}{ending}").write_bytes(contents[id])
