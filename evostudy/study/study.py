from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, Literal

from evostudy.common.errors import UserError
from evostudy.engine.media import MEDIA
from evostudy.study.designs import sequences
from evostudy.study.file.mistakes import Keys, Mistakes, mistake, validate
from evostudy.study.file.questions import BaseQuestion
from evostudy.study.file.schema import Page, StudyFile
from evostudy.study.tasks import TASKS
from evostudy.study.tasks.base import Task

Layer = tuple[Keys, dict[str, Any]]
"""Task options, and where in the file they were written."""


@dataclass(frozen=True, kw_only=True)
class Step:
    """One stage of a participant's way through the study. The log names it by its key."""

    key: str
    kind: Literal["questions", "instructions", "task", "gap", "menu", "end"]
    period: int | None = None
    condition: str | None = None
    task: Task | None = None
    streams: Mapping[str, Any] = field(default_factory=dict)
    """In an interleaved block, each condition's options."""
    questions: Sequence[BaseQuestion] = ()
    pages: Sequence[Page] = ()
    gap_hours: float = 0


END = Step(key="end", kind="end")
MENU = Step(key="menu", kind="menu")


class Study:
    """A checked study file, with its tasks built and each arm's steps laid out."""

    def __init__(self, file: StudyFile, path: Path) -> None:
        self.file = file
        self.path = path
        self.task_names: dict[Task, str] = {}
        self._built: dict[str, Task] = {}
        self._shared: Layer = (("task",), file.task)
        if (len(file.conditions) == 1) != (file.design == "single") and file.design != "free":
            raise mistake(("design",), "`single` has one condition, and other designs have two or more")
        self.sequences = sequences(file.design, list(file.conditions))
        self.conditions = {name: self._task(self._layer(name)) for name in file.conditions}
        self.flows = {label: self._flow(order) for label, order in self.sequences.items()}

    @property
    def tasks(self) -> list[Task]:
        return list(self.task_names)

    @cached_property
    def screens(self) -> dict[str, Path]:
        return {name: task.screen for task, name in self.task_names.items()}

    @cached_property
    def pages(self) -> list[Page]:
        return [*self.file.instructions, *(page for visit in self.file.visits for page in visit.instructions)]

    def steps(self, sequence: str, plays: Sequence[str] = ()) -> list[Step]:
        """`plays` are the conditions that a person in free play has picked so far."""
        played = [
            Step(
                key=f"period {number}", kind="task", period=number, condition=name, task=self.conditions[name]
            )
            for number, name in enumerate(plays, 1)
        ]
        *before, last = self.flows[sequence]
        return [*before, *played, last]

    def _flow(self, order: list[str]) -> list[Step]:
        file, asked = self.file, self.file.questionnaires
        steps = [
            Step(key="before", kind="questions", questions=asked.before),
            Step(key="instructions", kind="instructions", pages=file.instructions),
            Step(key="comprehension", kind="questions", questions=asked.comprehension),
        ]
        if file.design == "free":
            steps.append(MENU)
        else:
            after = Step(key="after", kind="questions", questions=asked.after)
            steps += [*self._practice(), *self._visits(order), after, END]
        return [
            step
            for step in steps
            if step.questions or step.pages or step.kind not in ("questions", "instructions")
        ]

    def _practice(self) -> list[Step]:
        own = self.file.practice
        neutral = next(iter(self.conditions.values())).practice
        if own is False or (own is True and neutral is None):
            return []
        layers = [(("practice",), (neutral or {}) | ({} if own is True else own))]
        return [Step(key="practice", kind="task", task=self._task(*layers))]

    def _visits(self, order: list[str]) -> list[Step]:
        interleaved = self.file.design == "interleaved"
        left: list[str | None] = [None] if interleaved else list(order)
        periods = count(1)
        steps = []
        for index, visit in enumerate(self.file.visits):
            own: Layer = (("visits", index, "task"), visit.task)
            if index:
                steps.append(Step(key=f"gap {index}", kind="gap", gap_hours=visit.gap_hours))
            steps.append(Step(key=f"instructions {index + 1}", kind="instructions", pages=visit.instructions))
            if visit.periods == 0:
                steps.append(Step(key=f"visit {index + 1}", kind="task", task=self._task(own)))
                continue
            held, left = left[: visit.periods], left[visit.periods or len(left) :]
            if len(held) < (visit.periods or 1):
                raise mistake(
                    ("visits", index), "too few periods are left for this visit; set `periods` on each"
                )
            for condition, period in zip(held, periods, strict=False):
                task = self._task(own) if condition is None else self._task(own, self._layer(condition))
                if interleaved and not task.interleaves:
                    raise mistake(
                        ("design",), "this task cannot mix conditions in one block; use `crossover`"
                    )
                streams = {name: self._task(own, self._layer(name)).options for name in order if interleaved}
                asked = self.file.questionnaires.period
                steps += [
                    Step(
                        key=f"period {period}",
                        kind="task",
                        period=period,
                        condition=condition,
                        task=task,
                        streams=streams,
                    ),
                    Step(
                        key=f"questions {period}",
                        kind="questions",
                        period=period,
                        condition=condition,
                        questions=asked,
                    ),
                ]
        if left:
            raise mistake(("visits",), f"the visits leave {len(left)} of the periods out; raise `periods`")
        return steps

    def _layer(self, condition: str) -> Layer:
        return ("conditions", condition), self.file.conditions[condition]

    def _task(self, *own: Layer) -> Task:
        layers = [self._shared, *own]
        options = {key: value for _, values in layers for key, value in values.items()}
        signature = repr(sorted(options.items(), key=str))
        if signature not in self._built:
            try:
                task = _build_task(dict(options), self.path.parent)
            except Mistakes as error:
                raise Mistakes(
                    [(_written_at(layers, keys), message) for keys, message in error.found]
                ) from None
            except UserError as error:
                raise mistake(next(keys for keys, values in reversed(layers) if values), str(error)) from None
            self._built[signature] = task
            self.task_names[task] = options["name"]
        return self._built[signature]


def _written_at(layers: list[Layer], keys: Keys) -> Keys:
    holders = [place for place, values in layers if keys and keys[0] in values]
    return (*(holders[-1] if holders else layers[0][0]), *keys)


def _build_task(options: dict[str, Any], folder: Path) -> Task:
    if "name" not in options:
        raise mistake((), f"add `name`, one of: {', '.join(TASKS.names())}")
    context = {"folder": folder}
    task_class = _look_up(TASKS, "name", options.pop("name"))
    if task_class.default_medium is None:
        return task_class(validate(task_class.Options, options, context))
    medium_class = _look_up(MEDIA, "medium", options.pop("medium", task_class.default_medium))
    medium_keys = medium_class.Options.model_fields
    of_medium = {key: options.pop(key) for key in list(options) if key in medium_keys}
    checked = validate(task_class.Options, options, context, also_known=["medium", *medium_keys])
    return task_class(checked, medium_class(validate(medium_class.Options, of_medium, context)))


def _look_up(registry: Any, key: str, name: Any) -> Any:
    try:
        return registry[str(name)]
    except UserError as error:
        raise mistake((key,), str(error)) from None
