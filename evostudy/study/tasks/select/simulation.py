"""A simulated participant, who goes by a noisy impression of how like the target each picture looks."""

import numpy as np
from numpy.typing import NDArray

from evostudy.common.pictures import decode
from evostudy.engine.likeness import colour_distance
from evostudy.study.tasks.base import Data, SimulatedPerson
from evostudy.study.tasks.select.options import LOCKS

NOISE = 0.3
"""The SD of an impression's error, as a share of the SD of the pictures' true distances."""
PATIENCE = 3
"""Generations without a better picture, after which they stop."""
CONTROL_USE = 0.25
"""The chance of using an optional control in a generation. It tries the controls out, and models nobody."""


def choose(person: SimulatedPerson, view: Data) -> Data:
    earlier = [pick["picture"] for pick in view["picks"]]
    if view["phase"] == "choosing":
        return {"type": "choose", "pick": int(_impressions(person, view, earlier).argmin())}
    seen = _impressions(person, view, view["pictures"] + earlier)
    count = len(view["pictures"])
    selected = sorted(seen[:count].argsort()[: person.rng.integers(2, 5)].tolist())
    best = seen.argmin()
    best_generation = view["generation"] if best < count else view["picks"][best - count]["generation"]
    is_stuck = view["can_finish"] and view["generation"] - best_generation >= PATIENCE
    if is_stuck or view["generation"] == view["generations"]:
        return {"type": "stop", "selected": selected}
    used = {control for control in view["controls"] if person.rng.random() < CONTROL_USE}
    if "going_back" in used and view["can_go_back"] and best >= count:
        return {"type": "back"}
    closest = [int(seen[:count].argmin())]
    return {
        "type": "next",
        "saved": closest if "saving" in used else [],
        "starred": closest if "stars" in used else [],
        "locked": [LOCKS[person.rng.integers(len(LOCKS))]] if "locks" in used else [],
        "selected": selected,
        "mutation": view["mutation"],
        "foreigners": view["foreigners"],
    }


def _impressions(person: SimulatedPerson, view: Data, files: list[bytes]) -> NDArray[np.float64]:
    # With a goal in words, they have a picture of their own in mind: four blocks of colour.
    imagined = np.random.default_rng(person.seed).integers(40, 216, (2, 2, 3), np.uint8)
    distances = colour_distance(
        [decode(file) for file in files], decode(view["target"]) if view["target"] else imagined
    )
    return distances + person.rng.normal(0, NOISE * distances.std(), len(distances))
