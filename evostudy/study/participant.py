"""A participant's state, which is a fold over their events."""

import hashlib
import math
from base64 import b32encode
from dataclasses import dataclass, field
from typing import Any, Literal

from evostudy.study.store.log import Event, Log
from evostudy.study.study import END, MENU, Step, Study
from evostudy.study.tasks.base import Data

Pool = Literal["real", "pilot", "preview"]

HOUR = 3600


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def public_id(token: str) -> str:
    """Derived from the token, so an enrolment that is sent twice is the same person. The P keeps it text in a
    spreadsheet."""
    return "P" + b32encode(bytes.fromhex(token_hash(token))).decode()[:11]


@dataclass(kw_only=True)
class Participant:
    id: str
    token_hash: str
    pool: Pool
    sequence: str
    target_offset: int
    recruit: dict[str, str]
    consent_version: str
    consent_digest: str
    enrolled_at: float
    step: str

    number: int = 0
    head: str = ""
    """The number and action id of the last event."""
    updated_at: float = 0
    client: Data = field(default_factory=dict)
    blocks: dict[str, Data] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    answers: dict[str, Data] = field(default_factory=dict)
    """These three are keyed by step."""
    failed_tries: dict[str, list[Data]] = field(default_factory=dict)
    """Answers to comprehension checks that the person was asked to give again, by step."""
    plays: list[str] = field(default_factory=list)
    group: int | None = None
    exit: str | None = None
    exit_condition: str | None = None

    @property
    def status(self) -> str:
        if self.step != END.key:
            return "waiting" if self.step.startswith("gap") else "active"
        return {None: "finished", "screening": "screened_out"}.get(self.exit, "failed_check")

    def steps(self, study: Study) -> list[Step]:
        return study.steps(self.sequence, self.plays)

    def current(self, study: Study) -> Step:
        return next(step for step in self.steps(study) if step.key == self.step)

    def completed(self, study: Study) -> list[Step]:
        """The blocks that they took to the end, without the practice."""
        return [
            step
            for step in self.steps(study)
            if step.task and step.key != "practice" and step.key in self.blocks
            if step.task.is_finished(self.blocks[step.key])
        ]

    def target(self, step: Step) -> int | None:
        """Each period takes the next target, from a place in the list that is balanced within each arm."""
        if step.task is None or not step.task.target_names or step.key == "practice":
            return None
        return (self.target_offset + (step.period or 1) - 1) % len(step.task.target_names)

    def opens_at(self, study: Study) -> float:
        """When the next visit may start. Pilots and previews do not wait."""
        return self.updated_at + self.current(study).gap_hours * HOUR * (self.pool == "real")

    def row(self, study: Study) -> dict[str, Any]:
        """Their entry in the table of participants."""
        file = study.file
        group_wait = file.groups.wait_hours * HOUR if file.groups else 0
        expires_at = {
            "finished": math.inf,
            "active": self.updated_at + file.idle_minutes * 60,
            "waiting": self.opens_at(study) + group_wait + file.return_days * 24 * HOUR,
        }.get(self.status, 0)
        names = (
            "id",
            "pool",
            "number",
            "sequence",
            "target_offset",
            "step",
            "status",
            "enrolled_at",
            "updated_at",
        )
        return {name: getattr(self, name) for name in names} | {
            "group_number": self.group,
            "expires_at": expires_at,
        }


def fold(study: Study, person: Participant | None, event: Event) -> Participant:
    """Changes `person`, and may take over the event's data."""
    outcome = event.data["outcome"]
    if person is None:
        first = study.flows[outcome["sequence"]][0]
        person = Participant(**outcome, enrolled_at=event.time, step=first.key, client=event.data["client"])
    else:
        _take_step(study, person, event)
    person.number, person.head, person.updated_at = event.number, event.action_id, event.time
    person.group = event.data.get("group", person.group)
    return person


def _take_step(study: Study, person: Participant, event: Event) -> None:
    step, action, outcome = person.current(study), event.data["action"], event.data["outcome"]
    if step.kind == "menu":
        person.plays.append(action["condition"])
        person.step = f"period {len(person.plays)}"
    elif event.kind == "leave":
        person.step = MENU.key
    elif step.task:
        if event.kind == "begin":
            person.blocks[step.key], person.seconds[step.key] = outcome, 0
        else:
            person.blocks[step.key] = step.task.fold(person.blocks[step.key], action, outcome)
            person.seconds[step.key] += (event.data["think_ms"] or 0) / 1000
        if step.task.is_finished(person.blocks[step.key]):
            _move_on(study, person)
    elif outcome.get("try_again"):
        person.failed_tries.setdefault(step.key, []).append(outcome["answers"])
    else:
        if step.questions:
            person.answers[step.key] = outcome["answers"]
        _move_on(study, person)
        if outcome.get("exit"):
            person.step, person.exit, person.exit_condition = END.key, outcome["exit"], step.condition


def _move_on(study: Study, person: Participant) -> None:
    keys = [step.key for step in person.steps(study)]
    person.step = keys[keys.index(person.step) + 1]


def replay(study: Study, events: list[Event]) -> Participant | None:
    person = None
    for event in events:
        person = fold(study, person, event)
    return person


def load(study: Study, log: Log, participant: str) -> Participant | None:
    snapshot = log.snapshot(participant)
    return Participant(**snapshot) if snapshot else replay(study, log.events(participant))
