"""The keys of a study file."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from evostudy.common.plan import Plan
from evostudy.common.settings import LocalPath, Settings, Wording
from evostudy.study.file.questions import Label, Name, Question
from evostudy.study.file.recruiters import OpenLink, Recruiter
from evostudy.study.pictures import digest

Design = Literal["crossover", "between", "interleaved", "single", "free"]
Overrides = Annotated[dict[str, Any], BeforeValidator(lambda value: {} if value is None else value)]


def _ending_in(*suffixes: str) -> AfterValidator:
    def check(path: Path) -> Path:
        if path.suffix.lower() not in suffixes:
            raise ValueError(f"browsers may not show {path.name}; convert it to one of {', '.join(suffixes)}")
        return path

    return AfterValidator(check)


def _or_text(kind: Any, key: str) -> BeforeValidator:
    """Lets plain text stand for a mapping with that one key."""
    return BeforeValidator(
        lambda value: {key: value} if isinstance(value, str) else value, json_schema_input_type=kind | str
    )


class Consent(Settings):
    text: Wording
    """Markdown."""
    version: Label = "1"
    """Logged with each consent, beside a hash of the text."""

    @property
    def digest(self) -> str:
        return digest(self.text.encode())

    @model_validator(mode="after")
    def _is_the_text_itself(self) -> Self:
        if re.fullmatch(r"\s*(\S+\.(md|txt|pdf|docx?|html))?\s*", self.text):
            raise ValueError("write the consent text itself here; start it with `|` for several lines")
        return self


class Page(Settings):
    text: Wording
    """Markdown."""
    picture: Annotated[LocalPath, _ending_in(".png", ".jpg", ".jpeg", ".webp", ".gif")] | None = None
    video: Annotated[LocalPath, _ending_in(".mp4", ".webm")] | None = None
    description: Wording = ""
    """What the picture or video shows, for people who cannot see it."""


Pages = Annotated[
    tuple[Annotated[Page, _or_text(Page, "text")], ...],
    BeforeValidator(
        lambda value: [value] if isinstance(value, str | dict) else value,
        json_schema_input_type=str | Page | list[str | Page],
    ),
]
Questions = Annotated[tuple[Question, ...], Field(max_length=200)]


class Questionnaires(Settings):
    before: Questions = ()
    """After consent; the place for screening."""
    comprehension: Questions = ()
    """After the instructions."""
    period: Questions = ()
    after: Questions = ()


class Exit(Settings):
    text: Wording = ""
    code: Label = ""
    """The recruiter's completion code for this exit."""


class Exits(Settings):
    screening: Exit = Exit()
    attention: Exit = Exit()
    comprehension: Exit = Exit()


class Visit(Settings):
    gap_hours: float = Field(0, ge=0)
    """The least time since the end of the visit before."""
    periods: int | None = Field(None, ge=0)
    """How many periods it holds; by default all that are left. 0 makes it one block with no condition."""
    task: Overrides = {}
    instructions: Pages = ()


class Groups(Settings):
    """People are grouped as they finish the first visit, so someone who never finishes it is in no group."""

    size: int = Field(ge=1, le=200)
    wait_hours: float = Field(72, ge=0)
    """A group that is still short this long after it began is frozen with the members that it has."""


class Screen(Settings):
    width: int = Field(0, ge=0)
    height: int = Field(0, ge=0)


class StudyFile(Settings):
    title: Wording
    language: str = Field("en", pattern=r"^[a-z]{2,3}(-[A-Za-z]+)?$")
    text: dict[str, Wording] = {}
    """Replaces the page's own words, by key."""
    consent: Annotated[Consent, _or_text(Consent, "text")]
    instructions: Pages = ()
    debrief: Wording = ""

    design: Design = "crossover"
    task: Annotated[dict[str, Any], _or_text(dict, "name")]
    """`name`, and the options that all conditions share."""
    conditions: dict[Name, Overrides] = Field(min_length=1, max_length=200)
    """Each condition's name, and the task options that set it apart."""
    start: Literal["matched", "fresh"] = "fresh"
    practice: bool | dict[str, Any] = True
    """false for none, or task options for it."""
    visits: tuple[Visit, ...] = Field((Visit(),), min_length=1, max_length=20)
    groups: Groups | None = None
    seed: int | None = None
    """By default a secret one is drawn, which keeps allocation concealed."""
    minimum_wait_ms: int = Field(0, ge=0, le=60_000)
    minimum_screen: Screen = Screen()

    questionnaires: Questionnaires = Questionnaires()
    comprehension_attempts: int = Field(2, ge=1)
    exits: Exits = Exits()

    recruiter: Annotated[Recruiter, _or_text(Recruiter, "name")] = OpenLink()
    completion_code: Label = ""
    """One code for all who finish; by default each gets their own."""
    quota: int | None = Field(None, ge=1)
    idle_minutes: float = Field(30, gt=0)
    """After this long without a step, a person's place is offered to others."""
    return_days: float = Field(7, gt=0)
    """How long a place is held once a later visit has opened."""
    wait_budget_seconds: float = Field(3, gt=0)
    """A server on which one screen takes longer to render does not start."""
    render_ahead: bool = True

    analysis: Plan = Plan()

    @model_validator(mode="before")
    @classmethod
    def _one_condition_is_a_single_design(cls, document: Any) -> Any:
        if isinstance(document, dict) and isinstance(document.get("conditions"), dict):
            return {"design": "single"} | document if len(document["conditions"]) == 1 else document
        return document

    @model_validator(mode="after")
    def _prolific_has_its_code(self) -> Self:
        if self.recruiter.name == "prolific" and not self.completion_code:
            raise ValueError("Prolific needs `completion_code`: copy it from the study's page there")
        return self
