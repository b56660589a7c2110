"""One person's log as rows of the exported files."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode

from evostudy.study import views
from evostudy.study.codebook import visit_column
from evostudy.study.file import questions
from evostudy.study.keys import Keys
from evostudy.study.moves import fields, versions_of
from evostudy.study.participant import Participant
from evostudy.study.store.log import Event
from evostudy.study.study import Step, Study
from evostudy.study.tasks.base import Data

Row = dict[str, Any]


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")


def status(study: Study, person: Participant) -> str:
    has_lapsed = person.status in ("active", "waiting") and person.row(study)["expires_at"] <= time.time()
    return "idle" if has_lapsed else person.status


def period_answers(study: Study, person: Participant, period: int | None) -> Data:
    """Those given after the period, and those given about it at the end."""
    at_the_end = person.answers.get("after", {})
    about = {
        key.partition(".")[0]: answer for key, answer in at_the_end.items() if key.endswith(f".{period}")
    }
    return person.answers.get(f"questions {period}", {}) | about


def measure_rows(study: Study, person: Participant) -> Iterator[Row]:
    asked = study.file.questionnaires
    for step in person.completed(study):
        if not (step.task and step.period):
            continue
        target = person.target(step)
        shared = {
            "participant": person.id,
            "sequence": person.sequence,
            "period": step.period,
            "task_seconds": round(person.seconds[step.key], 3),
            "target": None if target is None else step.task.target_names[target],
            **questions.cells([*asked.period, *asked.after], period_answers(study, person, step.period)),
        }
        for condition in [step.condition] if step.condition else study.conditions:
            yield shared | {"condition": condition, **step.task.measure(person.blocks[step.key], condition)}


def participant_row(study: Study, person: Participant, exclusion: Event | None) -> Row:
    completed, asked = person.completed(study), study.file.questionnaires
    row = {
        "participant": person.id,
        "sequence": person.sequence,
        "group": person.group,
        "status": status(study, person),
        "failed_check": person.exit,
        "periods_completed": sum(step.period is not None for step in completed),
        "condition_in_progress": person.exit_condition or person.current(study).condition,
        "excluded": exclusion and exclusion.data["reason"],
        "excluded_after_reveal": exclusion and exclusion.data["after_reveal"],
        "enrolled_at": timestamp(person.enrolled_at),
        "finished_at": timestamp(person.updated_at) if person.status == "finished" else None,
        "minutes": round((person.updated_at - person.enrolled_at) / 60, 2),
        "consent_version": person.consent_version,
        "consent_digest": person.consent_digest,
        **_client(person.client),
    }
    for name in ("before", "comprehension", "after"):
        row |= questions.cells(getattr(asked, name), person.answers.get(name, {}))
    for step in completed:
        if step.task and step.period is None:
            measures = step.task.measure(person.blocks[step.key], None)
            row |= {visit_column(step.key, name): value for name, value in measures.items()}
    return row


def response_rows(study: Study, person: Participant) -> Iterator[Row]:
    versions = versions_of(study, person)
    for step in person.steps(study):
        last = [person.answers[step.key]] if step.key in person.answers else []
        for attempt, answers in enumerate(person.failed_tries.get(step.key, []) + last, 1):
            for key, question, version in fields(step, versions):
                about = version or step
                for value in answers[key] if isinstance(answers[key], list) else [answers[key]]:
                    yield {
                        "participant": person.id,
                        "questionnaire": "period" if step.period else step.key,
                        "period": about.period,
                        "condition": about.condition,
                        "question": question.id,
                        "answer": value,
                        "attempt": attempt,
                    }


def event_row(participant: str, event: Event, step: Step | None) -> Row:
    logged = step.task.logged if step and step.task else ()
    outcome = event.data["outcome"]
    details = event.data["action"] | {
        column.name: outcome[column.name] for column in logged if column.name in outcome
    }
    return {
        "period": step and step.period,
        # A task that interleaves conditions logs which one each event belongs to.
        "condition": step and step.condition,
        **{name: _flat(value) for name, value in details.items()},
        "participant": participant,
        "sequence_number": event.number,
        "time": timestamp(event.time),
        "kind": event.kind,
        "step": event.data["step"],
        "wait_ms": event.data["wait_ms"],
        "think_ms": event.data["think_ms"],
        **_client(event.data["client"]),
    }


def recruitment_row(study: Study, person: Participant, keys: Keys) -> Row:
    has_ended = person.current(study).kind == "end"
    return {
        "participant": person.id,
        "status": status(study, person),
        "completion_code": views.completion_code(study, person, keys) if has_ended else None,
        "recruiter_id": person.recruit.get("id"),
        "recruiter_details": urlencode(
            {name: value for name, value in person.recruit.items() if name != "id"}
        ),
    }


def _client(client: Data) -> Row:
    return {
        "viewport_width": client["width"],
        "viewport_height": client["height"],
        "input_device": client["input"],
    }


def _flat(value: Any, separators: str = " +,") -> Any:
    """A list as words with spaces between; a list within it as words with + between; nothing as a dot."""
    if type(value) is not list:
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, dict):
            value = [f"{key}={_flat(inner, separators[1:] or ',')}" for key, inner in value.items()]
        if not isinstance(value, list):
            return value
    # An export spends much of its time here, nearly all on lists of whole numbers or of words.
    if (kinds := set(map(type, value))) == {int}:
        return separators[0].join(map(str, value))
    if kinds != {str}:
        value = [_flat(inner, separators[1:] or ",") for inner in value]
    return separators[0].join(["." if word is None or word == "" else str(word) for word in value])
