from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from evostudy.common.errors import UserError
from evostudy.common.pictures import contact_sheet, encode
from evostudy.common.sections import Cell, Section
from evostudy.engine.media.base import BoundedMedium
from evostudy.engine.media.system import System
from evostudy.engine.methods.imgep.diversity import most_varied
from evostudy.engine.methods.imgep.explorer import warm_up
from evostudy.engine.methods.imgep.policies import propose
from evostudy.engine.methods.imgep.region import FEATURES, Ranges, describe, inliers
from evostudy.engine.methods.imgep.samples import Samples, basis_of, join, measure
from evostudy.engine.methods.imgep.table import samples_csv
from evostudy.study.pictures import File, digest
from evostudy.study.tasks.base import Column, Data, Outcome, Period, Refused, SimulatedPerson, Task
from evostudy.study.tasks.explore import report, simulation
from evostudy.study.tasks.explore.options import Advance, Browse, Control, ExploreOptions, Mark, Steer
from evostudy.study.tasks.explore.view import Filmstrip, show
from evostudy.study.turn import Turn

MOST_FAVOURITES = 36
_SHEET_SIDE = 3
# About 10 ms of Lenia: the longest that a period's beginning holds up anyone else's click.
_SAMPLES_A_JOB = 16


class ExploreTask(Task):
    Options = ExploreOptions
    options: ExploreOptions
    default_medium = "lenia"
    actions = (Advance, Steer, Control, Mark, Browse)
    screen = Path(__file__).parent
    practice: ClassVar[Data] = {"policy": "r", "initial": 100, "samples": 180}
    measures = report.MEASURES
    logged = (
        Column("region", "text", "The ranges after a change of region; `all` if every slider is open"),
        Column("samples", "count", "Samples so far"),
        Column("inliers", "count", "How many of them lie inside the region that the sliders show"),
    )

    def __init__(self, options: ExploreOptions, medium: Any) -> None:
        super().__init__(options, medium)
        if not isinstance(medium, BoundedMedium):
            raise UserError("`explore` needs a medium with bounded parameters, such as lenia or gray_scott")
        self.target_names = [describe(region) for region in options.goal_regions]
        self._filmstrip = Filmstrip(medium) if isinstance(medium, System) else None

    def warm_up(self) -> None:
        warm_up(self.medium)

    def prepare(self, fetch: Callable[[str], bytes]) -> str:
        # A fitted basis may differ in its last digits from one machine to another, so only a file is pinned.
        is_frozen = isinstance(self.medium, System) and self.medium.basis_file
        return self.medium.fingerprint() + (
            digest(basis_of(self.medium).matrix.tobytes()) if is_frozen else ""
        )

    def begin(self, turn: Turn) -> Outcome:
        genomes = self.medium.sample(self.options.initial, turn.start_rng())
        parts = np.split(genomes, range(_SAMPLES_A_JOB, len(genomes), _SAMPLES_A_JOB))
        history = join(turn.compute(partial(measure, self.medium, part)) for part in parts)
        return Outcome(
            {
                "history": history,
                "initial": len(genomes),
                "goal": self._goal(turn, history),
                "region": {},
                "is_running": False,
                "running_seconds": 0,
                "own_inliers": 0,
                "changes": [],
                "favourites": [],
                "browsed": None,
                "inspected": None,
                "results": {},
            }
        )

    def propose(self, turn: Turn, state: Data, action: Advance | Steer | Control | Mark | Browse) -> Outcome:
        history = state["history"]
        count = len(history["genomes"])
        if isinstance(action, Steer):
            found = int(inliers(history["features"], action.ranges).sum())
            text = describe(action.ranges) or "all"
            return Outcome({"ranges": action.ranges, "region": text, "samples": count, "inliers": found})
        if isinstance(action, Advance):
            if not state["is_running"] or count >= self.options.samples:
                raise Refused("not_allowed")
            batch = turn.compute(partial(self._next_batch, turn, state))
            found = sum(int(inliers(part["features"], state["region"]).sum()) for part in (history, batch))
            return Outcome({"batch": batch, "samples": count + len(batch["genomes"]), "inliers": found})
        if action.type == "finish":
            if count < self.options.samples:
                raise Refused("not_allowed")
            files = turn.compute(partial(self._keepsakes, state))
            return Outcome(
                {"results": {ending: file.id for ending, file in files.items()}}, list(files.values())
            )
        if isinstance(action, Mark | Browse) and (action.sample or 0) >= count:
            raise Refused("not_allowed")
        if action.type == "favourite" and len(state["favourites"]) >= MOST_FAVOURITES:
            raise Refused("explore.too_many_favourites")
        return Outcome()

    def fold(self, state: Data, action: Data, outcome: Data) -> Data:
        match action["type"]:
            case "advance":
                state["history"] = join([state["history"], outcome["batch"]])
                state["own_inliers"] += int(inliers(outcome["batch"]["features"], state["region"]).sum())
                state["running_seconds"] += action["running_seconds"]
                state["inspected"] = None
            case "steer" if outcome["ranges"] != state["region"]:
                state["changes"].append([outcome["samples"], outcome["region"]])
                state |= {"region": outcome["ranges"], "browsed": None}
            case "pause" | "resume":
                state["is_running"] = action["type"] == "resume"
            case "inspect":
                state["inspected"] = action["sample"]
            case "browse":
                state["browsed"] = action["sample"]
            case "favourite" if action["sample"] not in state["favourites"]:
                state["favourites"].append(action["sample"])
            case "unfavourite" if action["sample"] in state["favourites"]:
                state["favourites"].remove(action["sample"])
            case "finish":
                # The rest stays in the log, and out of the snapshot that each later step writes.
                scored = {name: state["history"][name] for name in ("features", "textures")}
                state |= outcome | {"history": scored}
        return state

    def view(self, turn: Turn, state: Data) -> Data:
        pace = self.options.model_dump(include={"batch", "batch_seconds"}) | {"budget": self.options.samples}
        return show(self.medium, self._filmstrip, state) | pace

    def is_finished(self, state: Data) -> bool:
        return bool(state["results"])

    def measure(self, state: Data, condition: str | None) -> Mapping[str, Cell]:
        return report.measure(state)

    def results(self, state: Data) -> Mapping[str, str]:
        return state["results"]

    def sections(self, periods: Sequence[Period]) -> list[Section]:
        return report.sections(periods)

    def simulate(self, person: SimulatedPerson, view: Data) -> Data:
        return simulation.act(person, view)

    def summary(self) -> str:
        options = self.options
        scored = "an assigned goal region" if self.target_names else "their last region"
        return (
            f"In each period, participants steered a search of {options.samples:,} samples, the first "
            f"{options.initial} of them random, by setting ranges on picture features. It advanced by "
            f"{options.batch} samples every {options.batch_seconds:g} s, and was scored on {scored}."
        )

    def _goal(self, turn: Turn, history: Samples) -> Ranges:
        if turn.target is not None:
            return self.options.goal_regions[turn.target]
        if not self.target_names:
            return {}
        # Practice takes the middle third of what was found, which any medium can reach.
        low, high = np.quantile(history["features"][:, FEATURES.index("brightness")], (1 / 3, 2 / 3)) * 100
        return {"brightness": (float(np.floor(low)) / 100, float(np.ceil(high)) / 100)}

    def _next_batch(self, turn: Turn, state: Data) -> Samples:
        options, history = self.options, state["history"]
        done = len(history["genomes"])
        genomes = propose(
            self.medium,
            history,
            min(options.batch, options.samples - done),
            turn.rng(done, "explore"),
            policy=options.policy,
            region=state["region"],
            balance=options.balance,
        )
        return measure(self.medium, genomes)

    def _keepsakes(self, state: Data) -> dict[str, File]:
        """A sheet of favourites, filled up with the most varied inliers, and the table of all samples."""
        history, region, places = state["history"], report.scored_region(state), _SHEET_SIDE**2
        inside = inliers(history["features"], region)
        varied = most_varied(history["textures"], inside if inside.any() else ~inside, places).tolist()
        shown = list(dict.fromkeys(state["favourites"] + varied))[:places]
        sheet = contact_sheet(self.medium.render(history["genomes"][shown]), columns=_SHEET_SIDE)
        table = samples_csv(self.medium, history, region, state["initial"], favourites=state["favourites"])
        return {".png": File.of(encode(sheet, "png")), ".csv": File.of(table)}
