import io
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from evostudy.common.errors import UserError
from evostudy.common.pictures import decode, encode
from evostudy.common.sections import Cell
from evostudy.engine.likeness import colour_distance
from evostudy.engine.media.stylegan.medium import StyleGan
from evostudy.engine.methods.breeder import BREEDERS, Brood, Choice
from evostudy.study.pictures import File, Stored, drawn
from evostudy.study.tasks.base import (
    Action,
    Column,
    Data,
    Outcome,
    Refused,
    SimulatedPerson,
    Task,
    TaskOptions,
)
from evostudy.study.tasks.select import targets
from evostudy.study.tasks.select.simulation import choose
from evostudy.study.tasks.select.targets import Sources
from evostudy.study.turn import Turn

Positions = Annotated[list[Annotated[int, Field(ge=0)]], Field(max_length=100)]


class SelectOptions(TaskOptions):
    method: str = "style_ie"
    population: int = Field(20, ge=2, le=60)
    generations: int = Field(20, ge=1, le=200)
    """The most that a period lasts. The first population is generation 1."""
    minimum_generations: int = Field(1, ge=1)
    """A person cannot finish before this one."""
    keep_parents: bool = False
    """Carries the selected pictures into the next population."""
    mutation: float = Field(0.5, ge=0, le=1)
    foreigners: int = Field(2, ge=0)
    """Where the two controls start."""
    targets: Sources = 0
    """How many to draw from the medium, or picture files and URLs."""


class Next(Action):
    type: Literal["next"]
    selected: Positions
    """The grid positions that were selected, from 0, row by row."""
    mutation: float = Field(ge=0, le=1)
    """The mutation strength that was set."""
    foreigners: int = Field(ge=0)
    """The number of random newcomers asked for."""


class Stop(Action):
    type: Literal["stop"]
    selected: Positions


class Choose(Action):
    type: Literal["choose"]
    pick: int = Field(ge=0)
    """The final choice, as a place in the list of all pictures selected in the period, from 0."""


class SelectTask(Task):
    Options = SelectOptions
    options: SelectOptions
    default_medium = "stylegan"
    actions = (Next, Stop, Choose)
    screen = Path(__file__).parent
    practice: ClassVar[Data] = {"method": "variations", "generations": 2, "minimum_generations": 2}
    logged = (
        Column("generation", "count", "The generation that the action produced"),
        Column("slots", "text", "Per grid position, the picture's place in the brood before shuffling"),
        Column("parents", "text", "Per grid position, its parents' positions in the generation before"),
        Column("origins", "text", "Per grid position, the operator that made it"),
    )

    def __init__(self, options: SelectOptions, medium: Any) -> None:
        super().__init__(options, medium)
        method = BREEDERS[options.method]
        if not isinstance(medium, method.needs):
            kinds = f"{method.needs.__name__}, and {type(medium).__name__} is not one"
            raise UserError(f"the method `{options.method}` needs a medium of the kind {kinds}")
        if options.minimum_generations > options.generations or options.foreigners >= options.population:
            raise UserError(
                "keep `minimum_generations` within `generations`, and `foreigners` below `population`"
            )
        self._breeder = method(medium)
        self.target_names = targets.names(options.targets)
        self.pictures_per_screen = options.population
        last = options.generations
        self.measures = [
            Column(
                "total_generations", "count", "Generations seen", "Total generations", minimum=1, maximum=last
            ),
            Column(
                "best_generation", "count", "Where the chosen picture was first selected", "Best generation"
            ),
            Column(
                "generation_ratio", "continuous", "best_generation / total_generations", "Generation ratio"
            ),
        ]
        if self.target_names:
            meaning = "RMS difference from the target in 16 × 16 pooled colour; lower is closer"
            self.measures.append(Column("target_distance", "continuous", meaning, "Distance to target"))

    def prepare(self, fetch: Callable[[str], bytes]) -> str:
        self._targets = targets.load(self.options.targets, self.medium, fetch)
        self._practice_target = targets.generated(self.medium, "practice")
        return self.medium.fingerprint() + "".join(target.digest for target in self._targets)

    def begin(self, turn: Turn) -> Outcome:
        brood = self._breeder.first(self.options.population, turn.start_rng())
        controls = {"mutation": self.options.mutation, "foreigners": self.options.foreigners}
        return Outcome(self._shuffle(turn, brood, 1) | controls | {"picks": [], "phase": "breeding"})

    def propose(self, turn: Turn, state: Data, action: Next | Stop | Choose) -> Outcome:
        if (state["phase"] == "choosing") != isinstance(action, Choose):
            raise Refused("not_allowed")
        if isinstance(action, Choose):
            return self._choose(turn, state, action.pick)
        selected = sorted(set(action.selected))
        if len(selected) < len(action.selected) or any(index >= len(state["genomes"]) for index in selected):
            raise Refused("not_allowed")
        pictures = drawn(self.medium, state["genomes"][selected])
        picked = {"picked": [[index, picture.id] for index, picture in zip(selected, pictures, strict=True)]}
        if isinstance(action, Next):
            return Outcome(picked | self._breed(turn, state, action, selected), pictures)
        if state["generation"] < self.options.minimum_generations or not (selected or state["picks"]):
            raise Refused("select.select_one")
        return Outcome(picked, pictures)

    def fold(self, state: Data, action: Data, outcome: Data) -> Data:
        if action["type"] == "choose":
            return {"phase": "done", "generation": state["generation"], **outcome}
        known = {pick["id"] for pick in state["picks"]}
        for index, id in outcome.pop("picked"):
            if id not in known:
                known.add(id)
                state["picks"].append(
                    {"id": id, "generation": state["generation"], "genome": state["genomes"][index]}
                )
        if action["type"] == "stop":
            return state | {"phase": "choosing"}
        return state | outcome | {"mutation": action["mutation"], "foreigners": action["foreigners"]}

    def view(self, turn: Turn, state: Data) -> Data:
        target = self._target(turn)
        view = {
            **{key: state[key] for key in ("phase", "generation", "mutation", "foreigners")},
            "generations": self.options.generations,
            "can_finish": state["generation"] >= self.options.minimum_generations,
            "target": target and target.file,
            "picks": [
                {"picture": Stored(pick["id"]), "generation": pick["generation"]} for pick in state["picks"]
            ],
        }
        return view | {
            "pictures": drawn(self.medium, state["genomes"]) if state["phase"] == "breeding" else []
        }

    def is_finished(self, state: Data) -> bool:
        return state["phase"] == "done"

    def measure(self, state: Data, condition: str | None) -> Mapping[str, Cell]:
        return {
            "total_generations": state["generation"],
            "best_generation": state["best_generation"],
            "generation_ratio": state["best_generation"] / state["generation"],
            "target_distance": state["target_distance"],
        }

    def results(self, state: Data) -> Mapping[str, str]:
        return state["results"]

    def simulate(self, person: SimulatedPerson, view: Data) -> Data:
        return choose(person, view)

    def summary(self) -> str:
        goal = "towards a target picture" if self.target_names else "towards a goal given in words"
        return (
            f"In each period, participants evolved a population of {self.options.population} pictures {goal} "
            f"for at most {self.options.generations} generations, and then chose the best of those that they "
            "had selected."
        )

    def _target(self, turn: Turn) -> targets.Target | None:
        if not self.target_names:
            return None
        return self._practice_target if turn.target is None else self._targets[turn.target]

    def _breed(self, turn: Turn, state: Data, action: Next, selected: list[int]) -> Data:
        options, generation, genomes = self.options, state["generation"] + 1, state["genomes"]
        if not selected:
            raise Refused("select.select_one")
        if generation > options.generations or action.foreigners >= options.population:
            raise Refused("not_allowed")
        choice = Choice(
            selected=selected,
            mutation=action.mutation,
            foreigners=action.foreigners,
            pictures=lambda: np.stack([decode(file) for file in turn.files(drawn(self.medium, genomes))]),
        )
        rng = turn.rng(generation, "breed")
        brood = self._breeder.next(
            state["method"], genomes, choice, rng, size=options.population, keep_parents=options.keep_parents
        )
        return self._shuffle(turn, brood, generation)

    @staticmethod
    def _shuffle(turn: Turn, brood: Brood, generation: int) -> Data:
        """So that a picture's place says nothing of how it was made."""
        slots = turn.rng(generation, "grid").permutation(len(brood.genomes)).tolist()
        return {
            "generation": generation,
            "genomes": brood.genomes[slots],
            "slots": slots,
            "parents": [brood.parents[slot] for slot in slots],
            "origins": [brood.origins[slot] for slot in slots],
            "method": brood.state,
        }

    def _choose(self, turn: Turn, state: Data, index: int) -> Outcome:
        if index >= len(state["picks"]):
            raise Refused("not_allowed")
        pick, target = state["picks"][index], self._target(turn)
        pixels = turn.compute(lambda: self.medium.render(pick["genome"][None]))
        files = {
            ".png": File.of(encode(pixels[0], "png")),
            ".npy": File.of(self._genome_file(pick["genome"])),
        }
        data = {
            "best_generation": pick["generation"],
            "target_distance": target and colour_distance(pixels, target.pixels)[0],
            "results": {ending: file.id for ending, file in files.items()},
        }
        return Outcome(data, list(files.values()))

    def _genome_file(self, genome: Any) -> bytes:
        """For a generator, the rows that `model render --w` takes, so that a teacher can render them."""
        buffer = io.BytesIO()
        np.save(
            buffer,
            self.medium.rows(genome[None]).numpy() if isinstance(self.medium, StyleGan) else genome[None],
        )
        return buffer.getvalue()
