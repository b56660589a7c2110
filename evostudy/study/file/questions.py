"""The kinds of question: what each asks, accepts and exports."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from evostudy.common.sections import Cell
from evostudy.common.settings import Settings, Wording
from evostudy.study.tasks.base import Column

Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=60)]
Label = Annotated[
    str,
    BeforeValidator(
        lambda value: str(value) if type(value) in (int, float) else value, json_schema_input_type=str | float
    ),
]
"""An option; YAML reads `- 3` as a number."""

NO_PREFERENCE = "none"


class Check(Settings):
    """Ends the study for a person whose answer is not an accepted one."""

    kind: Literal["screening", "attention", "comprehension"]
    accept: tuple[Label, ...] = ()
    minimum: float | None = None
    maximum: float | None = None

    @model_validator(mode="after")
    def _says_what_passes(self) -> Self:
        if not self.accept and self.minimum is None and self.maximum is None:
            raise ValueError("a check needs `accept`, `minimum` or `maximum`")
        return self

    def passes(self, answer: Any) -> bool:
        if answer is None:
            return False
        if isinstance(answer, list):
            return set(answer) == set(self.accept)
        if isinstance(answer, str):
            return answer.strip().casefold() in {accepted.casefold() for accepted in self.accept}
        return _within(answer, self.minimum, self.maximum) and (
            not self.accept or answer in map(float, self.accept)
        )


class BaseQuestion(Settings):
    id: Name
    """The column's name in exports."""
    text: Wording
    label: Wording = ""
    """A short name for reports."""
    required: bool = True
    each_version: bool = False
    """At the end, ask once for each version, beside the picture made with it, and store by condition."""
    check: Check | None = None

    @model_validator(mode="after")
    def _check_can_be_passed(self) -> Self:
        if self.check is None:
            return self
        is_numeric = isinstance(self, Likert | Number)
        if not is_numeric and not self.check.accept:
            raise ValueError("a check on this type of question needs `accept`")
        column, lowest, highest = self.columns()[0], self.check.minimum, self.check.maximum
        floors = [limit for limit in (lowest, column.minimum) if limit is not None]
        ceilings = [limit for limit in (highest, column.maximum) if limit is not None]
        if max(floors, default=-math.inf) > min(ceilings, default=math.inf):
            raise ValueError("no possible answer lies within the check's limits")
        for accepted in self.check.accept:
            answer = float(accepted) if is_numeric else [accepted] if isinstance(self, Multiple) else accepted
            if not self.allows(answer, 0):
                raise ValueError(f"the check accepts {accepted!r}, which nobody can answer")
        return self

    def allows(self, answer: Any, versions: int) -> bool:
        raise NotImplementedError

    def columns(self) -> list[Column]:
        raise NotImplementedError

    def cells(self, answer: Any) -> dict[str, Cell]:
        return {self.id: answer}

    def _column(self, type: Any, **details: Any) -> Column:
        is_outcome = type in ("rating", "continuous", "preference") and self.check is None
        return Column(
            self.id, type, self.text, self.label, role="outcome" if is_outcome else "info", **details
        )


class Scored(BaseQuestion):
    scale: Name | None = None
    """Items of one scale are averaged into a column of this name."""
    reversed: bool = False
    labels: tuple[Wording, ...] = ()
    """Words for the two ends, or for every point."""


class Likert(Scored):
    type: Literal["likert"]
    points: int = Field(5, ge=2, le=11)

    @model_validator(mode="after")
    def _labels_fit(self) -> Self:
        if len(self.labels) not in (0, 2, self.points):
            raise ValueError(
                f"give 2 labels for the ends or {self.points} for the points, not {len(self.labels)}"
            )
        return self

    def allows(self, answer: Any, versions: int) -> bool:
        return _is_number(answer) and answer in range(1, self.points + 1)

    def columns(self) -> list[Column]:
        scale = self.scale or ""
        return [self._column("rating", minimum=1, maximum=self.points, scale=scale, reversed=self.reversed)]


class Number(Scored):
    type: Literal["number"]
    minimum: float | None = None
    maximum: float | None = None
    step: float | None = Field(None, gt=0)
    """1 allows whole numbers only."""

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.minimum is not None and self.maximum is not None and self.minimum >= self.maximum:
            raise ValueError("`minimum` must be below `maximum`")
        if self.scale and None in (self.minimum, self.maximum):
            raise ValueError("an item of a scale needs `minimum` and `maximum`")
        return self

    def allows(self, answer: Any, versions: int) -> bool:
        if not (_is_number(answer) and _within(answer, self.minimum, self.maximum)):
            return False
        steps = (answer - (self.minimum or 0)) / self.step if self.step else 0
        return math.isclose(steps, round(steps), abs_tol=1e-6)

    def columns(self) -> list[Column]:
        limits = {"minimum": self.minimum, "maximum": self.maximum}
        return [self._column("continuous", scale=self.scale or "", reversed=self.reversed, **limits)]


class Slider(Number):
    type: Literal["slider"]  # type: ignore[assignment]
    minimum: float = 0
    maximum: float = 100
    step: float = Field(1, gt=0)


class Listed(BaseQuestion):
    options: tuple[Label, ...] = Field(min_length=2, max_length=300)

    @model_validator(mode="after")
    def _options_differ(self) -> Self:
        if len(set(self.options)) < len(self.options):
            raise ValueError("two options are the same")
        return self


class Single(Listed):
    type: Literal["choice"]

    def allows(self, answer: Any, versions: int) -> bool:
        return answer in self.options

    def columns(self) -> list[Column]:
        return [self._column("category")]


class Multiple(Listed):
    type: Literal["multiple"]

    def allows(self, answer: Any, versions: int) -> bool:
        return isinstance(answer, list) and len(answer) == sum(option in answer for option in self.options)

    def columns(self) -> list[Column]:
        return [
            Column(f"{self.id}_{number}", "binary", f"{self.text} Ticked: {option}", role="info")
            for number, option in enumerate(self.options, 1)
        ]

    def cells(self, answer: Any) -> dict[str, Cell]:
        return {
            f"{self.id}_{number}": option in (answer or ()) for number, option in enumerate(self.options, 1)
        }


class Text(BaseQuestion):
    type: Literal["text"]
    required: bool = False
    max_length: int = Field(5_000, ge=1, le=20_000)

    def allows(self, answer: Any, versions: int) -> bool:
        return isinstance(answer, str) and len(answer) <= self.max_length and "\0" not in answer

    def columns(self) -> list[Column]:
        return [self._column("text")]


class Preference(BaseQuestion):
    """The browser answers with a version's number, or 0; the log holds the condition."""

    type: Literal["preference"]

    def allows(self, answer: Any, versions: int) -> bool:
        return type(answer) is int and 0 <= answer <= versions

    def columns(self) -> list[Column]:
        return [self._column("preference")]


Question = Annotated[
    Likert | Number | Slider | Single | Multiple | Text | Preference, Field(discriminator="type")
]

PERCENT_SCALES = {"sus"}
"""Reported from 0 to 100, as their authors define them, and not on their items' range."""


def columns(questions: Sequence[BaseQuestion]) -> list[Column]:
    scores = []
    for scale, items in _scales(questions).items():
        meaning = f"Mean of {', '.join(item.name for item in items)}, with reversed items turned round"
        scores.append(
            Column(scale, "continuous", meaning + (", from 0 to 100" if scale in PERCENT_SCALES else ""))
        )
    return [column for question in questions for column in question.columns()] + scores


def cells(questions: Sequence[BaseQuestion], answers: dict[str, Any]) -> dict[str, Cell]:
    """The answers under their columns, and the score of each scale whose items were all answered."""
    row: dict[str, Cell] = {}
    for question in questions:
        if question.id in answers:
            row |= question.cells(answers[question.id])
    for scale, items in _scales(questions).items():
        if all(answers.get(item.name) is not None for item in items):
            scores = [_item_score(item, answers[item.name], scale in PERCENT_SCALES) for item in items]
            row[scale] = sum(scores) / len(scores)
    return row


def _scales(questions: Sequence[BaseQuestion]) -> dict[str, list[Column]]:
    scales: dict[str, list[Column]] = {}
    for question in questions:
        if isinstance(question, Scored) and question.scale:
            scales.setdefault(question.scale, []).extend(question.columns())
    return scales


def _item_score(item: Column, answer: float, as_percent: bool) -> float:
    low, high = item.minimum or 0, item.maximum or 0
    score = low + high - answer if item.reversed else answer
    return 100 * (score - low) / (high - low) if as_percent else score


def _is_number(answer: Any) -> bool:
    return type(answer) in (int, float) and abs(answer) < 1e15


def _within(value: float, minimum: float | None, maximum: float | None) -> bool:
    return (minimum is None or value >= minimum) and (maximum is None or value <= maximum)
