from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from evostudy.common.errors import UserError
from evostudy.common.sections import Cell, Section
from evostudy.common.settings import LocalPath
from evostudy.engine.painter.examples import IMITATIONS, WORKS
from evostudy.study.pictures import File, digest
from evostudy.study.tasks.base import (
    Action,
    Column,
    Data,
    Outcome,
    Period,
    Refused,
    SimulatedPerson,
    Task,
    TaskOptions,
)
from evostudy.study.tasks.verisimilitude import report
from evostudy.study.tasks.verisimilitude.scoring import non_machine
from evostudy.study.tasks.verisimilitude.sets import deal_sets, disguise
from evostudy.study.turn import Turn


class VerisimilitudeOptions(TaskOptions):
    human: LocalPath | None = None
    """A folder of people's works, with a folder in it for each artist."""
    machine: LocalPath | None = None
    """A folder of a generator's works, with the same artists' folders."""
    set_size: int = Field(3, ge=2, le=10)
    """Works in a set, one of them the machine's."""
    sets_per_artist: int | None = Field(None, ge=1)
    """By default, one for each machine work."""
    size: int = Field(512, ge=64, le=1024)
    """The most pixels on a picture's side."""
    delays: LocalPath | None = Field(None, exclude=True)
    """The measures.csv of the study that made the paintings. Only the report uses it, so it is not pinned."""

    @model_validator(mode="after")
    def _has_both_folders(self) -> Self:
        if (self.human is None) != (self.machine is None):
            raise ValueError("give both `human` and `machine`, or neither to try the built-in stand-ins")
        return self


class Pick(Action):
    type: Literal["pick"]
    number: int = Field(ge=1, le=1000)
    """Which of the judge's sets this answers."""
    position: int = Field(ge=0, le=9)


class VerisimilitudeTask(Task):
    Options = VerisimilitudeOptions
    actions = (Pick,)
    screen = Path(__file__).parent
    measures = (
        Column("life_like", "continuous", "Equation 9 for this judge, in percent", "Verisimilitude (%)"),
        Column("life_like_chance", "continuous", "What blind guessing scores, in percent", role="info"),
        Column("sets", "count", "Sets judged", role="info"),
        Column("missed", "count", "Sets in which the judge did not find the machine's work", role="info"),
    )
    logged = (
        Column("artist", "category", "Whose works the set held", role="info"),
        Column("machine_work", "text", "The machine's work in the set", role="info"),
        Column("machine_position", "count", "Where the machine's work was shown, from 0", role="info"),
        Column("picked_work", "text", "The work that the judge took for the machine's", role="info"),
        Column("found", "binary", "Whether the judge picked the machine's work", role="info"),
    )

    def __init__(self, options: VerisimilitudeOptions, medium: None = None) -> None:
        super().__init__(options, medium)
        folders = options.human or WORKS, options.machine or IMITATIONS
        self._sets = deal_sets(*folders, size=options.set_size, per_artist=options.sets_per_artist)

    @cached_property
    def _files(self) -> list[list[bytes]]:
        return [disguise(each.works, self.options.size) for each in self._sets]

    def prepare(self, fetch: Callable[[str], bytes]) -> str:
        if self.options.delays:
            report.read_delays(self.options.delays)
        seen: dict[bytes, Path] = {}
        for each, files in zip(self._sets, self._files, strict=True):
            for path, file in zip(each.works, files, strict=True):
                if (twin := seen.setdefault(file.rstrip(b"\0"), path)) != path:
                    raise UserError(f"{twin} and {path} are the same picture; remove one")
        return digest(*(path.read_bytes() for each in self._sets for path in each.works))

    def begin(self, turn: Turn) -> Outcome:
        rng = turn.rng("order")
        plan = [
            {"set": int(index), "order": rng.permutation(self.options.set_size).tolist()}
            for index in rng.permutation(len(self._sets))
        ]
        return Outcome({"plan": plan, "picks": [], "stand_ins": not self.options.human})

    def propose(self, turn: Turn, state: Data, action: Pick) -> Outcome:
        if action.number != len(state["picks"]) + 1 or action.position >= self.options.set_size:
            raise Refused("verisimilitude.out_of_turn")
        shown = state["plan"][action.number - 1]
        dealt, picked = self._sets[shown["set"]], shown["order"][action.position]
        return Outcome(
            {
                "set": shown["set"],
                "artist": dealt.artist,
                "machine_work": dealt.names[0],
                "machine_position": shown["order"].index(0),
                "picked_work": dealt.names[picked],
                "found": picked == 0,
            }
        )

    def fold(self, state: Data, action: Data, outcome: Data) -> Data:
        return state | {"picks": [*state["picks"], outcome]}

    def view(self, turn: Turn, state: Data) -> Data:
        done = len(state["picks"])
        shown = state["plan"][done]
        # A picture's id comes from where it is shown, so it says nothing of what it is.
        pictures = [
            File(digest(turn.rng("picture", done, position).bytes(16)), self._files[shown["set"]][work])
            for position, work in enumerate(shown["order"])
        ]
        return {
            "number": done + 1,
            "total": len(state["plan"]),
            "pictures": pictures,
            "stand_ins": state["stand_ins"],
        }

    def is_finished(self, state: Data) -> bool:
        return len(state["picks"]) == len(state["plan"])

    def measure(self, state: Data, condition: str | None) -> Mapping[str, Cell]:
        sets, missed = len(state["picks"]), sum(not pick["found"] for pick in state["picks"])
        share = non_machine(self.options.set_size)
        return {
            "life_like": 100 * share * missed / sets,
            "life_like_chance": 100 * share**2,
            "sets": sets,
            "missed": missed,
        }

    def simulate(self, person: SimulatedPerson, view: Data) -> Data:
        """Guesses, so a pilot shows the chance level."""
        return {
            "type": "pick",
            "number": view["number"],
            "position": int(person.rng.integers(len(view["pictures"]))),
        }

    def sections(self, periods: Sequence[Period]) -> list[Section]:
        return [*report.rate_sections(periods), report.delays(self.options.delays)]

    def summary(self) -> str:
        return (
            f"Each judge saw {len(self._sets)} sets of {self.options.set_size} works, in random order and "
            "random positions, and picked the one in each that they took for the machine's."
        )
