"""Writes a study's data as CSV files and pictures, one person at a time."""

import csv
import json
import re
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from evostudy import __version__
from evostudy.common.sections import Section
from evostudy.study import codebook, oversight, pinning, records
from evostudy.study.entrance import DECLINED
from evostudy.study.keys import Keys
from evostudy.study.participant import Participant, load
from evostudy.study.store.database import FORMAT, Database
from evostudy.study.store.log import STUDY, Log
from evostudy.study.study import Study
from evostudy.study.tasks.base import Period, Task

FORMULA = re.compile(r"'*[=+\-@\t\r]")
OWN_PICTURE = re.compile(r"P[A-Z2-7]{11}_(period|visit)\d+.*")
AS_THEY_ARE = {int, type(None)}
CODEBOOK = ["file", "column", "type", "label", "meaning", "minimum", "maximum", "scale", "reversed", "role"]


class Sheet:
    """A CSV file that Excel opens as UTF-8, in which nobody's text becomes a formula."""

    def __init__(self, files: ExitStack, path: Path, columns: Sequence[str]) -> None:
        self._columns = columns
        self._writer = csv.writer(files.enter_context(path.open("w", encoding="utf-8-sig", newline="")))
        self._writer.writerow(columns)

    def write(self, rows: Iterable[records.Row]) -> None:
        self._writer.writerows(
            [
                value if type(value) in AS_THEY_ARE else self._cell(value)
                for value in map(row.get, self._columns)
            ]
            for row in rows
        )

    @staticmethod
    def _cell(value: Any) -> Any:
        if isinstance(value, str):
            return "'" + value if FORMULA.match(value) else value
        value = value.item() if hasattr(value, "item") else value
        return int(value) if isinstance(value, bool) else None if value != value else value


class Export:
    """`simulated` exports the pilots and previews; they are never mixed with real participants."""

    def __init__(self, study: Study, database: Database, *, simulated: bool = False) -> None:
        self._study = study
        self._database = database
        self._simulated = simulated
        self._pools = ("pilot", "preview") if simulated else ("real",)
        self._periods: dict[str, list[Period]] = defaultdict(list)
        self._reporters: dict[str, Task] = {}

    def write(self, out: Path, *, for_report: bool = False) -> int:
        """Returns the number of people. Exporting real outcomes is logged as a reveal."""
        study = self._study
        with self._database.read() as log:
            pinning.check_design(log, study)
            ids = [row.id for pool in self._pools for row in log.participants(pool)]
        if not self._simulated:
            oversight.reveal(self._database, study, "report" if for_report else "export")
        keys = Keys.of(self._database)

        (out / "pictures").mkdir(parents=True, exist_ok=True)
        for earlier in (out / "pictures").iterdir():
            # An earlier export may hold someone who has withdrawn since.
            if OWN_PICTURE.fullmatch(earlier.name):
                earlier.unlink()
        columns = codebook.files(study)
        with ExitStack() as files, self._database.read() as log:
            sheets = {name: Sheet(files, out / name, [c.name for c in own]) for name, own in columns.items()}
            Sheet(files, out / "codebook.csv", CODEBOOK).write(
                {"file": name, "column": column.name, **asdict(column)}
                for name in columns
                for column in columns[name]
            )
            for id in ids:
                if person := self._write_events(log, id, sheets["events.csv"]):
                    exclusion = oversight.exclusion(log, id)
                    sheets["measures.csv"].write(records.measure_rows(study, person))
                    sheets["participants.csv"].write([records.participant_row(study, person, exclusion)])
                    sheets["responses.csv"].write(records.response_rows(study, person))
                    sheets["recruitment.csv"].write([records.recruitment_row(study, person, keys)])
                    self._write_pictures(log, person, out / "pictures")
                    if for_report and not exclusion:
                        self._remember(person)
            description = json.dumps(self._describe(log), indent=2, ensure_ascii=False)
        (out / "study.json").write_text(description, encoding="utf-8")
        return len(ids)

    def sections(self, excluded: Collection[str] = ()) -> list[Section]:
        """The tasks' own parts of the report, after `write(..., for_report=True)`, without these people."""
        left_out = set(excluded)
        return [
            section
            for name, task in self._reporters.items()
            for section in task.sections(
                [each for each in self._periods[name] if each.participant not in left_out]
            )
        ]

    def _write_events(self, log: Log, id: str, sheet: Sheet) -> Participant | None:
        """Up to one moment, so that the files agree about someone who is still taking part."""
        person, events = load(self._study, log, id), log.events(id)
        if person is None or len(events) < person.number:
            return None
        steps = {step.key: step for step in person.steps(self._study)}
        sheet.write(
            records.event_row(id, each, steps.get(each.data["step"])) for each in events[: person.number]
        )
        return person

    def _write_pictures(self, log: Log, person: Participant, folder: Path) -> None:
        for step in person.completed(self._study):
            results = step.task.results(person.blocks[step.key]) if step.task else {}
            contents = log.blobs(person.id, results.values())
            for ending, id in results.items():
                if id in contents:
                    (folder / f"{person.id}_{step.key.replace(' ', '')}{ending}").write_bytes(contents[id])

    def _remember(self, person: Participant) -> None:
        for step in person.completed(self._study):
            assert step.task
            name = self._study.task_names[step.task]
            self._reporters[name] = step.task
            answers = records.period_answers(self._study, person, step.period)
            state, file = person.blocks[step.key], partial(self._file, person.id)
            period = Period(
                person.id, person.sequence, person.group, step.period, step.condition, state, answers, file
            )
            self._periods[name].append(period)

    def _file(self, participant: str, id: str) -> bytes:
        with self._database.read() as log:
            return log.blobs(participant, [id])[id]

    def _describe(self, log: Log) -> dict[str, Any]:
        study, file = self._study, self._study.file
        first_task = next(iter(study.conditions.values()))
        reveal = None if self._simulated else oversight.first_reveal(log)
        pin = pinning.pinned(log)
        amendments = [event for event in log.events(STUDY) if event.kind == "amended" and not self._simulated]
        return {
            "title": file.title,
            "design": "single" if file.design == "free" else file.design,
            "conditions": list(study.conditions),
            "sequences": study.sequences,
            "task": study.task_names[first_task],
            "task_summary": first_task.summary(),
            "quota": file.quota,
            "plan": file.analysis.model_dump(mode="json"),
            "plan_at_reveal": reveal and reveal.data["plan"],
            "revealed_at": reveal and records.timestamp(reveal.time),
            "amendments": [
                {
                    "time": records.timestamp(event.time),
                    "changes": event.data["changes"],
                    "after_reveal": bool(reveal and event.number > reveal.number),
                }
                for event in amendments
            ],
            "declined": 0 if self._simulated else log.length(DECLINED),
            "withdrawn": sum(log.withdrawals(pool) for pool in self._pools),
            "simulated": self._simulated,
            "provenance": {
                "EvoStudy": f"{__version__}, data format {FORMAT}",
                "Study file": study.path.name,
                "Design pinned": records.timestamp(pin.time) if pin else "not yet",
                "Hash of the model and target files": pin.data[pinning.FILES] if pin else "not yet",
                "Exported": records.timestamp(time.time()),
            },
        }
