"""The contract between the study and one kind of screen."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np

from evostudy.common.sections import Cell, Section
from evostudy.common.settings import Settings, Wording
from evostudy.study.pictures import Drawn, File
from evostudy.study.turn import Turn

Data = dict[str, Any]
"""Plain data: dicts with text keys, lists, text, numbers, bytes and NumPy arrays. Tuples return as lists."""


class Refused(Exception):
    """An action that is not allowed now. Nothing changes, and the participant reads the message.

    The message is looked up in the page's text, so a key such as `select.select_one` is translated.
    """


class Action(Settings):
    """One thing that a participant can do. A subclass narrows `type` to a literal and bounds every field.

    A field with `exclude=True` stays out of the log.
    """

    type: str


class TaskOptions(Settings):
    goal: Wording = ""
    """What to aim for; shown before the task and above it."""
    button: Wording = ""
    """On the menu of free play; by default the condition's name."""


@dataclass(frozen=True)
class Column:
    """A column of an export, and its entry in the codebook."""

    name: str
    type: Literal["continuous", "count", "rating", "binary", "category", "preference", "text", "id"]
    meaning: str
    label: str = ""
    role: Literal["outcome", "info"] = "outcome"
    minimum: float | None = None
    maximum: float | None = None
    scale: str = ""
    reversed: bool = False


@dataclass(frozen=True)
class Outcome:
    """All that an action computed, so that the state can be rebuilt without a model."""

    data: Data = field(default_factory=dict)
    keep: Sequence[Drawn | File] = ()
    """Files that belong to the participant from now on; `Stored(id)` names them in later views."""


@dataclass(frozen=True)
class Period:
    """One person's completed run of a task, for report sections."""

    participant: str
    sequence: str
    group: int | None
    number: int | None
    condition: str | None
    """None in an interleaved block and in a preparatory visit."""
    state: Data
    answers: Mapping[str, Any]
    file: Callable[[str], bytes]


@dataclass
class SimulatedPerson:
    rng: np.random.Generator
    seed: int
    """Theirs alone, for tastes that last."""
    shared_seed: int
    """The same for everyone in a pilot, for tastes in common."""
    memory: Data = field(default_factory=dict)


class Task(ABC):
    """What a participant does on one kind of screen.

    There is one instance per condition, shared by all participants and threads, so it holds no participant
    state. Checking a study file constructs it: be quick, and raise `UserError` for options that cannot work.
    """

    Options: ClassVar[type[TaskOptions]] = TaskOptions
    default_medium: ClassVar[str | None] = None
    """If set, the study file may name a `medium` and give that medium's options beside the task's."""
    actions: ClassVar[tuple[type[Action], ...]]
    screen: ClassVar[Path]
    """A folder with screen.js and screen.html, and optionally screen.css and text.yaml."""
    practice: ClassVar[Data | None] = None
    """Options that make a short practice which favours no condition; None if the task has no practice."""
    interleaves: bool = False
    """Whether one block can mix the conditions, which are then `turn.conditions`."""
    largest_action: ClassVar[int] = 20_000
    """In bytes of JSON."""

    measures: Sequence[Column]
    logged: Sequence[Column] = ()
    """Keys of outcomes that events.csv shows beside the actions' fields."""
    needs_earlier_block: bool = False
    needs_group: bool = False
    """Whether it reads `turn.earlier` or `turn.group`; a study file that cannot supply them is refused."""
    pictures_per_screen: int = 0
    """How many genomes of the medium a click makes a person wait for; the wait budget is checked on it."""
    target_names: Sequence[str] = ()
    """The study counterbalances these, and `turn.target` is an index into them."""

    def __init__(self, options: Any, medium: Any = None) -> None:
        self.options = options
        self.medium = medium

    def prepare(self, fetch: Callable[[str], bytes]) -> str:
        """Loads what serving needs, and returns a hash of the files that must not change during the study.

        `fetch` downloads a URL once in the life of a study. Exports and pilots over HTTP never prepare.
        """
        return self.medium.fingerprint() if self.medium else ""

    def warm_up(self) -> None:  # noqa: B027
        """Does early what would be someone's wait. It runs once the page is up, so nothing may rely on it."""

    @abstractmethod
    def begin(self, turn: Turn) -> Outcome:
        """The outcome's data is the first state."""

    @abstractmethod
    def propose(self, turn: Turn, state: Data, action: Any) -> Outcome:
        """What a valid action brings about; `Refused` if it does not fit the state.

        It changes nothing, since it also runs for guesses and for steps that lose a race.
        """

    def fold(self, state: Data, action: Data, outcome: Data) -> Data:
        """The next state, from logged data alone. `state` may be changed and returned."""
        return state | outcome

    @abstractmethod
    def view(self, turn: Turn, state: Data) -> Data:
        """What screen.js shows: JSON, with a `Picture` wherever it wants a URL. Never a condition's name."""

    @abstractmethod
    def is_finished(self, state: Data) -> bool: ...

    def measure(self, state: Data, condition: str | None) -> Mapping[str, Cell]:
        """A finished state's row of measures.csv; an interleaved block is asked once per condition."""
        return {column.name: state[column.name] for column in self.measures}

    @abstractmethod
    def simulate(self, person: SimulatedPerson, view: Data) -> Data:
        """A simulated participant's action. They get what a browser gets, with pictures as file bytes."""

    def results(self, state: Data) -> Mapping[str, str]:
        """Kept files that a person made, as ending of the file name (".png") to id. The first is shown."""
        return {}

    def sections(self, periods: Sequence[Period]) -> list[Section]:
        """What this task adds to the report. Excluded people are not among the periods."""
        return []

    def summary(self) -> str:
        """A sentence for the report's methods paragraph."""
        return ""
