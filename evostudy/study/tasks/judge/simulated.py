"""A simulated judge, whose taste is in how a picture looks. Like a person, it never sees the genes."""

import numpy as np
from PIL import Image

from evostudy.common.pictures import decode
from evostudy.study.randomness import generator
from evostudy.study.tasks.base import Data, SimulatedPerson

GRID = 3
REJECTED_SHARE = 0.6
SETTLES_AFTER = 40
"""They set their standard by the first figures that they see, and keep it."""
WHIM = 0.3
"""In SDs of their liking."""


def judge(person: SimulatedPerson, view: Data) -> Data:
    figure = view["current"]
    if figure is None:
        return {"type": "finish"}
    liking = _liking(person, view["pictures"][view["figures"].index(figure)])
    first = person.memory.setdefault("first_likings", [])
    if len(first) < SETTLES_AFTER:
        first.append(liking)
    liking += person.rng.normal(0, WHIM * np.std(first))
    return {
        "type": "judge",
        "figure": figure,
        "verdict": "reject" if liking < np.quantile(first, REJECTED_SHARE) else "accept",
        "reaction_ms": round(person.rng.lognormal(np.log(900), 0.4)),
        "answered_by": "key",
    }


def _liking(person: SimulatedPerson, file: bytes) -> float:
    """A weighted sum of the colours in a coarse grid; half the taste is their own, and half is everyone's."""
    looks = np.asarray(
        Image.fromarray(decode(file, svg_width=16 * GRID)).resize((GRID, GRID), Image.Resampling.BOX), float
    ).ravel()
    own, shared = (
        generator("taste", seed).normal(size=len(looks)) for seed in (person.seed, person.shared_seed)
    )
    return float(looks @ (own + shared))
