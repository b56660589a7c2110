"""Decides what an action brings about at a participant's current step. Nothing here writes."""

import json
from collections.abc import Callable
from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, ValidationError

from evostudy.study.file.questions import NO_PREFERENCE, BaseQuestion, Preference
from evostudy.study.participant import Participant
from evostudy.study.study import Step, Study
from evostudy.study.tasks.base import Action, Data, Outcome, Refused
from evostudy.study.turn import Turn

LARGEST_ANSWERS = 1_000_000
MOST_PLAYS = 100


class Continue(Action):
    type: Literal["continue"]


class Begin(Action):
    type: Literal["begin"]


class Leave(Action):
    type: Literal["leave"]


class Play(Action):
    type: Literal["play"]
    condition: str


class Answer(Action):
    type: Literal["answer"]
    answers: dict[str, Any] = Field(exclude=True)


def decide(study: Study, person: Participant, sent: Data, turn: Callable[[], Turn]) -> tuple[Action, Outcome]:
    step = person.current(study)
    if step.task and study.file.design == "free" and sent.get("type") == "leave":
        return _parse(sent, Leave), Outcome()
    if step.task and step.key not in person.blocks:
        return _parse(sent, Begin), step.task.begin(turn())
    if step.task:
        action = _parse(sent, *step.task.actions, limit=step.task.largest_action)
        return action, step.task.propose(turn(), person.blocks[step.key], action)
    if step.kind == "questions":
        action = _parse(sent, Answer, limit=LARGEST_ANSWERS)
        return action, Outcome(_mark(study, person, step, action.answers))
    if step.kind == "menu":
        action = _parse(sent, Play)
        if action.condition not in study.conditions or len(person.plays) >= MOST_PLAYS:
            raise Refused("not_allowed")
        return action, Outcome()
    if step.kind == "end":
        raise Refused("not_allowed")
    return _parse(sent, Continue), Outcome()


def fields(step: Step, versions: list[Step]) -> list[tuple[str, BaseQuestion, Step | None]]:
    """A form's inputs, as key, question and the version asked about: each version's first, then the rest."""
    repeated = [question for question in step.questions if question.each_version]
    return [
        *(
            (f"{question.id}.{version.period}", question, version)
            for version in versions
            for question in repeated
        ),
        *((question.id, question, None) for question in step.questions if not question.each_version),
    ]


def versions_of(study: Study, person: Participant) -> list[Step]:
    return [step for step in person.completed(study) if step.condition]


def _mark(study: Study, person: Participant, step: Step, given: Data) -> Data:
    versions = versions_of(study, person)
    asked = fields(step, versions)
    if given.keys() - {key for key, _, _ in asked}:
        raise Refused("not_allowed")
    answers: Data = {}
    failed = set()
    for key, question, _ in asked:
        answer = given.get(key)
        if answer in (None, []) or (isinstance(answer, str) and not answer.strip()):
            if question.required:
                raise Refused("answer_required")
            answer = None
        elif not question.allows(answer, len(versions)):
            raise Refused("not_allowed")
        if question.check and not question.check.passes(answer):
            failed.add(question.check.kind)
        if isinstance(question, Preference) and answer is not None:
            answer = versions[answer - 1].condition if answer else NO_PREFERENCE
        answers[key] = answer
    attempt = len(person.failed_tries.get(step.key, ())) + 1
    if failed == {"comprehension"} and attempt < study.file.comprehension_attempts:
        return {"answers": answers, "try_again": True}
    exits = [kind for kind in ("screening", "attention", "comprehension") if kind in failed]
    return {"answers": answers, "exit": exits[0] if exits else None}


def _parse(sent: Data, *allowed: type[Action], limit: int = 1_000) -> Any:
    try:
        text = json.dumps(sent, ensure_ascii=False, allow_nan=False).encode()
        if len(text) > limit:
            raise Refused("too_large")
        return _adapter(allowed).validate_json(text, strict=True)
    except (ValidationError, ValueError, RecursionError):
        raise Refused("not_allowed") from None


@cache
def _adapter(allowed: tuple[type[Action], ...]) -> TypeAdapter[Any]:
    union: Any = reduce(or_, allowed)
    return TypeAdapter(Annotated[union, Field(discriminator="type")])
