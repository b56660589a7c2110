"""Writes a study's data as CSV files and pictures."""

import csv
import json
import re
import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from evostudy import __version__
from evostudy.common.sections import Section
from evostudy.study import codebook, oversight, pinning, records
from evostudy.study.entrance import DECLINED
from evostudy.study.export_parts import Sheet, export_parts
from evostudy.study.participant import Participant
from evostudy.study.store.database import FORMAT, Database
from evostudy.study.store.log import STUDY, Log
from evostudy.study.study import Study
from evostudy.study.tasks.base import Period, Task

OWN_PICTURE = re.compile(r"P[A-Z2-7]{11}_(period|visit)\d+.*")
CODEBOOK = ["file", "column", "type", "label", "meaning", "minimum", "maximum", "scale", "reversed", "role"]


def _start(path: Path, columns: Sequence[str]) -> TextIO:
    """A CSV file that Excel opens as UTF-8."""
    file = path.open("w", encoding="utf-8-sig", newline="")
    csv.writer(file).writerow(columns)
    return file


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

        (out / "pictures").mkdir(parents=True, exist_ok=True)
        for earlier in (out / "pictures").iterdir():
            # An earlier export may hold someone who has withdrawn since.
            if OWN_PICTURE.fullmatch(earlier.name):
                earlier.unlink()
        columns = codebook.files(study)
        with ExitStack() as stack:
            files = {
                name: stack.enter_context(_start(out / name, [c.name for c in own]))
                for name, own in columns.items()
            }
            for part in export_parts(study, self._database, ids, out / "pictures"):
                for name, lines in part.lines.items():
                    files[name].write(lines)
                for person in part.included if for_report else ():
                    self._remember(person)
        entries = Sheet(CODEBOOK)
        entries.write(
            {"file": name, "column": each.name, **asdict(each)} for name in columns for each in columns[name]
        )
        with _start(out / "codebook.csv", CODEBOOK) as file:
            file.write(entries.lines.getvalue())
        with self._database.read() as log:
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
