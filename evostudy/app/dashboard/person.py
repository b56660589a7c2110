"""One person's card. Before the reveal it holds no arm, condition, operator, descent or outcome."""

from dataclasses import dataclass
from typing import Any

from evostudy.app.dashboard.markup import render
from evostudy.app.dashboard.parts import STANDINGS, is_blind, moment, step_name
from evostudy.study import codebook, lineage, monitoring, oversight, records
from evostudy.study.participant import Participant
from evostudy.study.store.log import Log
from evostudy.study.study import Study

ASKED_BEFORE_ANY_CONDITION = ("before", "comprehension")


@dataclass(frozen=True)
class Block:
    title: str
    results: list[str]
    rounds: list[list[lineage.Kept]]
    measures: list[tuple[str, str]]


def describe(study: Study, log: Log, person: Participant) -> str:
    blind, exclusion = is_blind(log, person.pool), oversight.exclusion(log, person.id)
    facts = {
        "Arm": "hidden" if blind else person.sequence,
        "Step": step_name(person.step),
        "Enrolled (UTC)": moment(person.enrolled_at),
        "Last step (UTC)": moment(person.updated_at),
        "Window": f"{person.client['width']} × {person.client['height']}",
        "Input": person.client["input"],
        "Recruiter's id": person.recruit.get("id"),
    }
    columns = [*codebook.participant_columns(study), *codebook.measure_columns(study)]
    labels = {column.name: column.label or column.meaning for column in columns}
    answers = [
        (labels.get(row["question"]) or row["question"], row["condition"], _shown(row["answer"]))
        for row in records.response_rows(study, person)
        if not blind or row["questionnaire"] in ASKED_BEFORE_ANY_CONDITION
    ]
    return render(
        "person.html",
        id=person.id,
        pool=person.pool,
        status=STANDINGS[records.status(study, person)],
        exclusion=exclusion and exclusion.data,
        facts={name: value for name, value in facts.items() if value},
        blocks=_blocks(study, log, person, blind),
        answers=answers,
        blind=blind,
    )


def _blocks(study: Study, log: Log, person: Participant, blind: bool) -> list[Block]:
    events, pictures = log.events(person.id), lineage.picture_ids(log, person.id)
    measured = [] if blind else list(records.measure_rows(study, person))
    blocks = []
    for step in person.steps(study):
        if not (step.task and step.key in person.blocks):
            continue
        state = person.blocks[step.key]
        made = step.task.results(state) if step.task.is_finished(state) else {}
        results = [id for id in made.values() if id in pictures]
        rounds = lineage.rounds(events, step.key, pictures - set(results))
        if blind:
            # A result can be a picture of the descent, which tells the methods apart.
            results, rounds = results[:1], [[lineage.Kept(kept.id) for kept in each] for each in rounds]
        own = {column.name for column in step.task.measures}
        measures = [
            (
                (column.label or column.name) + ("" if step.condition else f", {row['condition']}"),
                _shown(value),
            )
            for row in measured
            for column in monitoring.outcome_columns(study)
            if row["period"] == step.period
            and column.name in own
            and (value := row.get(column.name)) is not None
        ]
        title = step_name(step.key) + (f": {step.condition}" if step.condition and not blind else "")
        blocks.append(Block(title, results, rounds, measures))
    return blocks


def _shown(value: Any) -> str:
    return "–" if value is None else f"{round(value, 3):g}" if isinstance(value, float) else str(value)
