"""The columns of each exported file."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from evostudy.study.file import questions
from evostudy.study.study import Study
from evostudy.study.tasks.base import Column, Task


def _info(name: str, type: Any, meaning: str) -> Column:
    return Column(name, type, meaning, role="info")


PARTICIPANT = _info("participant", "id", "The public id")
SEQUENCE = _info("sequence", "category", "The arm: conditions in order, A being the study's first")
PERIOD = _info("period", "count", "The period, from 1")
CONDITION = _info("condition", "category", "The condition's name")
TARGET = _info("target", "category", "The target of that period")
SECONDS = Column(
    "task_seconds",
    "continuous",
    "Time spent choosing, by the browser's clock, without waits",
    "Time on task (s)",
)

PERSON = [
    PARTICIPANT,
    SEQUENCE,
    _info("group", "category", "The group, in a study that has them"),
    _info(
        "status", "category", "finished, active, idle, waiting (between visits), screened_out or failed_check"
    ),
    _info("failed_check", "category", "The kind of check that ended the study for them"),
    _info("periods_completed", "count", "Periods whose task was taken to the end"),
    _info("condition_in_progress", "category", "The condition that an unfinished person had reached"),
    _info("excluded", "text", "The experimenter's reason for excluding them"),
    _info("excluded_after_reveal", "binary", "Whether outcomes by condition had been seen by then"),
    _info("enrolled_at", "text", "When they consented, in UTC"),
    _info("finished_at", "text", "When they finished, in UTC"),
    _info("minutes", "continuous", "From consent to the last step"),
    _info("viewport_width", "count", "At consent, in CSS pixels"),
    _info("viewport_height", "count", "At consent, in CSS pixels"),
    _info("input_device", "category", "What they consented with: mouse, touch, pen, keyboard or simulated"),
    _info("consent_version", "category", "The version of the consent text that they accepted"),
    _info("consent_digest", "id", "A hash of that text"),
]

RESPONSES = [
    PARTICIPANT,
    _info("questionnaire", "category", "before, comprehension, period or after"),
    PERIOD,
    CONDITION,
    _info("question", "category", "The question's id"),
    _info("answer", "text", "As given; a multiple choice has a row per ticked option"),
    _info("attempt", "count", "Above 1 where a comprehension check had the questionnaire asked again"),
]

EVENT = [
    PARTICIPANT,
    _info("sequence_number", "count", "The event's place among this person's"),
    _info("time", "text", "When the server logged it, in UTC"),
    _info("kind", "category", "The action"),
    _info("step", "category", "The part of the study"),
    PERIOD,
    CONDITION,
    _info("wait_ms", "continuous", "How long the person waited for the screen that they acted on"),
    _info(
        "think_ms", "continuous", "From that screen being painted to the action, while the tab was visible"
    ),
    _info("viewport_width", "count", "In CSS pixels"),
    _info("viewport_height", "count", "In CSS pixels"),
    _info("input_device", "category", "mouse, touch, pen, keyboard or simulated"),
]

RECRUITMENT = [
    PARTICIPANT,
    _info("status", "category", "As in participants.csv"),
    _info("completion_code", "id", "The code that they were shown"),
    _info("recruiter_id", "id", "Their Prolific, MTurk or SONA id, or their invitation code"),
    _info("recruiter_details", "text", "The other parameters of their link"),
]

FIXED_NAMES = {column.name for column in [*PERSON, PERIOD, CONDITION, TARGET, SECONDS]}


def measure_columns(study: Study) -> list[Column]:
    tasks = _measured_tasks(study)
    asked = study.file.questionnaires
    return _unique(
        [PARTICIPANT, SEQUENCE, PERIOD, CONDITION],
        *(task.measures for task in tasks),
        questions.columns(asked.period),
        questions.columns([question for question in asked.after if question.each_version]),
        [SECONDS] if study.file.design != "interleaved" else [],
        [TARGET] if any(task.target_names for task in tasks) else [],
    )


def participant_columns(study: Study) -> list[Column]:
    asked = study.file.questionnaires
    once = [
        *asked.before,
        *asked.comprehension,
        *(question for question in asked.after if not question.each_version),
    ]
    prepared = [
        replace(column, name=visit_column(step.key, column.name), role="info")
        for step in next(iter(study.flows.values()))
        if step.task and step.key.startswith("visit")
        for column in step.task.measures
    ]
    return _unique(PERSON, questions.columns(once), prepared)


def visit_column(step: str, measure: str) -> str:
    return f"{step.replace(' ', '')}_{measure}"


def event_columns(study: Study) -> list[Column]:
    sent = [
        _info(name, "text", field.description or f"Sent with the action; {name.replace('_', ' ')}")
        for task in study.tasks
        for action in task.actions
        for name, field in action.model_fields.items()
        if name != "type" and not field.exclude
    ]
    return _unique(EVENT, sent, *(task.logged for task in study.tasks))


def files(study: Study) -> dict[str, list[Column]]:
    return {
        "measures.csv": measure_columns(study),
        "participants.csv": participant_columns(study),
        "responses.csv": RESPONSES,
        "events.csv": event_columns(study),
        "recruitment.csv": RECRUITMENT,
    }


def _measured_tasks(study: Study) -> list[Task]:
    if study.file.design == "free":
        return list(study.conditions.values())
    return [step.task for flow in study.flows.values() for step in flow if step.task and step.period]


def _unique(*lists: Iterable[Column]) -> list[Column]:
    columns: dict[str, Column] = {}
    for column in (column for each in lists for column in each):
        columns.setdefault(column.name, column)
    return list(columns.values())
