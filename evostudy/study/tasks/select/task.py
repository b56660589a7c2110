import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from evostudy.common.errors import UserError
from evostudy.common.pictures import decode, encode
from evostudy.common.sections import Cell, Section
from evostudy.engine.likeness import colour_distance
from evostudy.engine.media.stylegan.medium import StyleGan
from evostudy.engine.methods.breeder import BREEDERS, Brood, Choice
from evostudy.study.pictures import File, Stored, drawn
from evostudy.study.tasks.base import Column, Data, Outcome, Period, Refused, SimulatedPerson, Task
from evostudy.study.tasks.select import controls, family, targets
from evostudy.study.tasks.select.options import LOCKS, Back, Choose, Next, SelectOptions, Stop
from evostudy.study.tasks.select.simulation import choose
from evostudy.study.turn import Turn


class SelectTask(Task):
    """The state's `generation` counts those seen; `shown` is the one on the screen, earlier after going back.

    `picks` holds every picture that was selected or saved, and `saved` holds indices into it.
    """

    Options = SelectOptions
    options: SelectOptions
    default_medium = "stylegan"
    actions = (Next, Back, Stop, Choose)
    screen = Path(__file__).parent
    practice: ClassVar[Data] = {"method": "variations", "generations": 2, "minimum_generations": 2}
    logged = (
        Column("generation", "count", "The generation that the action produced"),
        Column(
            "shown", "count", "The generation on the screen after the action; an earlier one after `back`"
        ),
        Column("bred_from", "count", "The generation from which that one was bred"),
        Column("slots", "text", "Per grid position, the picture's place in the brood before shuffling"),
        Column("parents", "text", "Per grid position, its parents' positions in generation `bred_from`"),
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
        controls.check(options, self._breeder)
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
        self.measures += [controls.USES[control] for control in controls.offered(options)]

    def prepare(self, fetch: Callable[[str], bytes]) -> str:
        self._targets = targets.load(self.options.targets, self.medium, fetch)
        self._practice_target = targets.generated(self.medium, "practice")
        return self.medium.fingerprint() + "".join(target.digest for target in self._targets)

    def warm_up(self) -> None:
        self._breeder.warm_up()

    def begin(self, turn: Turn) -> Outcome:
        brood = self._breeder.first(self.options.population, turn.start_rng())
        settings = {"mutation": self.options.mutation, "foreigners": self.options.foreigners, "locked": []}
        record = {"picks": [], "saved": [], "uses": dict.fromkeys(controls.USES, 0), "phase": "breeding"}
        return Outcome(self._shuffle(turn, brood, 1, bred_from=None) | settings | record)

    def propose(self, turn: Turn, state: Data, action: Next | Back | Stop | Choose) -> Outcome:
        if (state["phase"] == "choosing") != isinstance(action, Choose):
            raise Refused("not_allowed")
        if isinstance(action, Choose):
            return self._choose(turn, state, action.pick)
        controls.permit(self.options, state, action)
        marked = sorted({*action.saved, *([] if isinstance(action, Back) else action.selected)})
        pictures = drawn(self.medium, controls.on_screen(state)[marked])
        picked = {"picked": [[index, picture.id] for index, picture in zip(marked, pictures, strict=True)]}
        if isinstance(action, Next):
            return Outcome(picked | self._breed(turn, state, action), pictures)
        if isinstance(action, Back):
            return Outcome(picked | self._screen_before(turn, state), pictures)
        if state["generation"] < self.options.minimum_generations or not (marked or state["picks"]):
            raise Refused("select.select_one")
        return Outcome(picked, pictures)

    def fold(self, state: Data, action: Data, outcome: Data) -> Data:
        if action["type"] == "choose":
            return {"phase": "done", "generation": state["generation"], "uses": state["uses"], **outcome}
        known = {pick["id"]: index for index, pick in enumerate(state["picks"])}
        genomes = controls.on_screen(state)
        for position, id in outcome.pop("picked"):
            if id not in known:
                known[id] = len(state["picks"])
                state["picks"].append({"id": id, "generation": state["shown"], "genome": genomes[position]})
            if position in action["saved"] and known[id] not in state["saved"]:
                state["saved"] = [*state["saved"], known[id]][-controls.MOST_SAVED :]
        for control, count in controls.uses(action).items():
            state["uses"][control] += count
        if action["type"] == "stop":
            return state | {"phase": "choosing"}
        return (
            state
            | outcome
            | {key: action[key] for key in ("mutation", "foreigners", "locked") if key in action}
        )

    def view(self, turn: Turn, state: Data) -> Data:
        target = self._target(turn)
        view = {
            **{key: state[key] for key in ("phase", "generation", "shown", "mutation", "foreigners")},
            **{key: state[key] for key in ("locked", "saved")},
            "controls": controls.offered(self.options),
            "can_go_back": state["bred_from"] is not None,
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
            **{
                controls.USES[control].name: state["uses"][control]
                for control in controls.offered(self.options)
            },
        }

    def results(self, state: Data) -> Mapping[str, str]:
        return state["results"]

    def simulate(self, person: SimulatedPerson, view: Data) -> Data:
        return choose(person, view)

    def sections(self, periods: Sequence[Period]) -> list[Section]:
        return [family.section(periods)] if periods else []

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

    def _breed(self, turn: Turn, state: Data, action: Next) -> Data:
        options, generation = self.options, state["generation"] + 1
        if not action.selected:
            raise Refused("select.select_one")
        if generation > options.generations or action.foreigners >= options.population:
            raise Refused("not_allowed")
        pool = controls.mating_pool(options.population, sorted(action.selected))
        genomes = controls.on_screen(state)[pool]
        choice = Choice(
            selected=sorted(map(pool.index, action.selected)),
            starred=list(map(pool.index, action.starred)),
            locked=list(map(LOCKS.index, action.locked)),
            mutation=action.mutation,
            foreigners=action.foreigners,
            pictures=lambda: np.stack([decode(file) for file in turn.files(drawn(self.medium, genomes))]),
        )
        rng = turn.rng(generation, "breed")
        brood = self._breeder.next(
            state["method"], genomes, choice, rng, size=options.population, keep_parents=options.keep_parents
        )
        brood = replace(brood, parents=[[pool[index] for index in own] for own in brood.parents])
        return self._shuffle(turn, brood, generation, bred_from=state["shown"])

    @staticmethod
    def _screen_before(turn: Turn, state: Data) -> Data:
        """With the method's state of that time, so that the choice which is taken back is forgotten."""
        if state["bred_from"] is None:
            raise Refused("not_allowed")
        screen = next(outcome for _, outcome in turn.history() if outcome.get("shown") == state["bred_from"])
        return {key: screen[key] for key in ("shown", "bred_from", "genomes", "method")}

    @staticmethod
    def _shuffle(turn: Turn, brood: Brood, generation: int, *, bred_from: int | None) -> Data:
        """So that a picture's place says nothing of how it was made."""
        slots = turn.rng(generation, "grid").permutation(len(brood.genomes)).tolist()
        return {
            "generation": generation,
            "shown": generation,
            "bred_from": bred_from,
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
        tree = family.draw(
            pick["id"], family.births(turn.history()), lambda ids: turn.files(list(map(Stored, ids)))
        )
        files = {
            ".png": File.of(encode(pixels[0], "png")),
            ".npy": File.of(self._genome_file(pick["genome"])),
            family.ENDING: File.of(tree),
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
