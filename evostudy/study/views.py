"""What a participant's browser is told. It never includes a condition's name or a check's answer."""

from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

from evostudy.study.file.questions import BaseQuestion
from evostudy.study.file.recruiters import OpenLink, Query
from evostudy.study.file.schema import Page
from evostudy.study.keys import Keys
from evostudy.study.moves import fields, versions_of
from evostudy.study.participant import Participant
from evostudy.study.pictures import Stored, digest
from evostudy.study.study import Step, Study
from evostudy.study.tasks.base import Data
from evostudy.study.turn import Turn

QUESTION_KEYS = {
    "type",
    "text",
    "required",
    "labels",
    "points",
    "options",
    "minimum",
    "maximum",
    "step",
    "max_length",
}
DOWNLOADS = (".png", ".svg", ".webp", ".jpg", ".gif")
FAMILY_TREE = "_family_tree.webp"


@cache
def markdown(text: str) -> str:
    """HTML in the text stays text, and images are off, since they would be fetched from other hosts."""
    return MarkdownIt("js-default").disable("image").render(text)


def media_name(path: Path) -> str:
    return digest(str(path).encode()) + path.suffix.lower()


def notice(name: str) -> Data:
    return {"kind": "notice", "key": name, "notice": name}


def consent(study: Study) -> Data:
    return {
        "kind": "consent",
        "key": "consent",
        "digest": study.file.consent.digest,
        "html": markdown(study.file.consent.text),
    }


def frame(study: Study, person: Participant) -> Data:
    """What every page of an enrolled person shows."""
    steps, step = person.steps(study), person.current(study)
    is_free = study.file.design == "free"
    return {
        "kind": step.kind,
        "key": step.key,
        "participant": person.id,
        "is_trial": person.pool != "real",
        "is_free": is_free,
        "progress": None if is_free else (steps.index(step) + 1) / len(steps),
        "period": step.period,
        "periods": 1 if is_free else max((each.period or 0 for each in steps), default=0),
    }


def instructions(step: Step) -> Data:
    return {"pages": [_page(page) for page in step.pages]}


def task(study: Study, person: Participant, step: Step, turn: Turn) -> Data:
    assert step.task
    view = {
        "screen": study.task_names[step.task],
        "goal": markdown(step.task.options.goal),
        "is_practice": turn.is_practice,
    }
    if step.key not in person.blocks:
        return view | {"kind": "intro"}
    return view | {"task": step.task.view(turn, person.blocks[step.key])}


def questions(study: Study, person: Participant, step: Step) -> Data:
    versions = versions_of(study, person)
    asked = fields(step, versions)
    return {
        "fields": [
            {"key": key, "version": version and version.period} | _question(q) for key, q, version in asked
        ],
        "versions": [_picture(person, version) for version in versions] if step.key == "after" else [],
        "try_again": len(person.failed_tries.get(step.key, ())),
        "reread": [_page(page) for page in study.file.instructions] if step.key == "comprehension" else [],
    }


def menu(study: Study, person: Participant) -> Data:
    choices = [
        {
            "name": name,
            "button": task.options.button or name.replace("_", " ").capitalize(),
            "task": study.task_names[task],
            "goal": markdown(task.options.goal),
        }
        for name, task in study.conditions.items()
    ]
    return {"choices": choices, "made": _gallery(study, person)}


def completion_code(study: Study, person: Participant, keys: Keys) -> str:
    if person.pool != "real":
        return person.pool.upper()
    if person.exit:
        return getattr(study.file.exits, person.exit).code
    return study.file.completion_code or keys.completion_code(person.id)


def end(study: Study, person: Participant, keys: Keys, query: Query) -> Data:
    file = study.file
    exit = getattr(file.exits, person.exit) if person.exit else None
    code = completion_code(study, person, keys)
    is_real = person.pool == "real"
    return {
        "exit": person.exit,
        "html": markdown(exit.text if exit else file.debrief),
        "code": code,
        "way_back": file.recruiter.way_back(
            file.recruiter.latest(person.recruit, query), code, finished=not exit
        )
        if person.recruit
        else None,
        "offers_next": not is_real
        or (isinstance(file.recruiter, OpenLink) and file.recruiter.shared_computer),
        "made": _gallery(study, person),
    }


def _page(page: Page) -> Data:
    return {
        "html": markdown(page.text),
        "picture": page.picture and media_name(page.picture),
        "video": page.video and media_name(page.video),
        "description": page.description,
    }


def _question(question: BaseQuestion) -> Data:
    return question.model_dump(mode="json", include=QUESTION_KEYS)


def _gallery(study: Study, person: Participant) -> list[Data]:
    """Downloads are named by id and fetched on demand, so that a completion code never waits for them."""
    return [
        {
            "period": step.period,
            "picture": _picture(person, step),
            "tree": Stored(files[FAMILY_TREE]) if FAMILY_TREE in files else None,
            "files": files,
        }
        for step in person.completed(study)
        if (files := _downloads(person, step))
    ]


def _picture(person: Participant, step: Step) -> Stored | None:
    return next((Stored(id) for id in _downloads(person, step).values()), None)


def _downloads(person: Participant, step: Step) -> dict[str, str]:
    assert step.task
    results = step.task.results(person.blocks[step.key])
    return {ending: id for ending, id in results.items() if ending.endswith(DOWNLOADS)}
