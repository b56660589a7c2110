"""A simulated participant who sets the sliders roughly to the goal, and now and then looks around."""

import numpy as np

from evostudy.study.tasks.base import Data, SimulatedPerson

_RESTLESSNESS = 0.04
_CURIOSITY = 0.03
_SLOPPINESS = 0.15


def act(person: SimulatedPerson, view: Data) -> Data:
    rng, shown = person.rng, [tile["sample"] for tile in view["gallery"]]
    if view["count"] >= view["budget"]:
        return {"type": "finish"}
    if not view["region"] or rng.random() < _RESTLESSNESS:
        return {
            "type": "steer",
            "ranges": _near(view["goal"] or {"volume": (0.3, 0.7)}, view["sliders"], rng),
        }
    if not view["is_running"]:
        return {"type": "resume"}
    if shown and rng.random() < _CURIOSITY:
        kinds = ["pause", "inspect", *(["favourite"] if len(view["favourites"]) < 5 else [])]
        kind = kinds[rng.integers(len(kinds))]
        return (
            {"type": kind} if kind == "pause" else {"type": kind, "sample": shown[rng.integers(len(shown))]}
        )
    return {"type": "advance", "running_seconds": view["batch_seconds"]}


def _near(goal: Data, sliders: list[Data], rng: np.random.Generator) -> Data:
    """Each end is off by an error in proportion to the range's width."""
    limits = {slider["feature"]: slider["limits"] for slider in sliders}
    return {
        feature: np.sort(rng.normal((low, high), _SLOPPINESS * (high - low)).clip(*limits[feature]))
        .round(3)
        .tolist()
        for feature, (low, high) in goal.items()
    }
