"""How a running study is going. Nothing here writes, and only `outcomes` compares conditions' results."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import sqlalchemy as sql

from evostudy.study import codebook, records
from evostudy.study.participant import load
from evostudy.study.store import tables
from evostudy.study.store.codec import unpack
from evostudy.study.store.log import Log
from evostudy.study.study import Study
from evostudy.study.tasks.base import Column

EVENTS_PER_LOOK = 3_000
"""Reading a whole large log at once would hold up the dashboard, and compete with participants."""


def people(log: Log, pools: Sequence[str]) -> Sequence[sql.Row[Any]]:
    """Newest first. `standing` is the status, unless the person is excluded or idle."""
    table = tables.participants
    query = sql.select(table, _standing()).where(table.c.pool.in_(pools))
    return log.connection.execute(query.order_by(table.c.enrolled_at.desc(), table.c.id)).all()


def _standing() -> sql.Label[str]:
    person = tables.participants.c
    has_lapsed = sql.and_(person.status.in_(("active", "waiting")), person.expires_at <= time.time())
    return sql.case((person.excluded, "excluded"), (has_lapsed, "idle"), else_=person.status).label(
        "standing"
    )


def flow(rows: Iterable[sql.Row[Any]]) -> Counter[tuple[str, str, str]]:
    """People by arm, step and standing."""
    return Counter((row.sequence, row.step, row.standing) for row in rows)


@dataclass
class Pace:
    """One person's times so far, by step."""

    number: int = 0
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    waits_ms: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))


@dataclass(frozen=True)
class Times:
    people: int
    """How many people's logs have been read."""
    seconds: dict[str, list[float]]
    """For each step, the time that each person who completed it took, waits included. Arms are pooled."""
    waits_by_step: dict[str, list[float]]
    waits_by_condition: dict[str, list[float]]


class Stopwatch:
    """Reads each event once, the newest people's first, and remembers only its times."""

    def __init__(self, study: Study) -> None:
        self._conditions = {
            (arm, step.key): step.condition for arm, steps in study.flows.items() for step in steps
        }
        self._paces: dict[tuple[str, float], Pace] = {}
        self._lock = threading.Lock()

    def times(self, log: Log, rows: Sequence[sql.Row[Any]]) -> Times:
        seconds, by_step, by_condition = (defaultdict[str, list[float]](list) for _ in range(3))
        paces, unread = {}, EVENTS_PER_LOOK
        with self._lock:
            for row in rows:
                # A discarded pilot can be run again under the same ids.
                key = (row.id, row.enrolled_at)
                pace = self._paces.get(key) or Pace()
                if unread > 0 and pace.number < row.number:
                    unread -= _catch_up(log, row.id, pace)
                if not pace.number:
                    continue
                paces[key] = pace
                for step, spent in pace.seconds.items():
                    if step != row.step:
                        seconds[step].append(spent)
                for step, waits in pace.waits_ms.items():
                    by_step[step] += waits
                    if condition := self._conditions.get((row.sequence, step)):
                        by_condition[condition] += waits
            self._paces = paces
        return Times(len(paces), dict(seconds), dict(by_step), dict(by_condition))


def _catch_up(log: Log, participant: str, pace: Pace) -> int:
    event = tables.events.c
    query = sql.select(event.number, event.data).where(
        event.stream == participant, event.number > pace.number
    )
    rows = log.connection.execute(query.order_by(event.number)).all()
    for pace.number, content in rows:
        data = unpack(content)
        if data["think_ms"] is not None:
            pace.seconds[data["step"]] += (data["think_ms"] + (data["wait_ms"] or 0)) / 1000
        if data["wait_ms"] is not None:
            pace.waits_ms[data["step"]].append(data["wait_ms"])
    return len(rows)


def outcome_columns(study: Study) -> list[Column]:
    return [column for column in codebook.measure_columns(study) if column.role == "outcome"]


def outcomes(study: Study, log: Log, pools: Sequence[str]) -> list[tuple[Column, dict[str, np.ndarray]]]:
    """Each numeric outcome's values by condition, from completed periods of people not left out."""
    rows = [
        row
        for entry in people(log, pools)
        if entry.standing not in ("excluded", "failed_check", "screened_out")
        if (person := load(study, log, entry.id))
        for row in records.measure_rows(study, person)
    ]

    def values(column: Column, condition: str) -> np.ndarray:
        found = np.array([row.get(column.name) for row in rows if row["condition"] == condition], dtype=float)
        return found[~np.isnan(found)]

    return [
        (column, {condition: values(column, condition) for condition in study.conditions})
        for column in outcome_columns(study)
        if column.type in ("continuous", "count", "rating", "binary")
    ]
