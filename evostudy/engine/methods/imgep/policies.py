"""How the next parameters are chosen. Each policy is a pure function of the history and a generator."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from evostudy.engine.media.base import BoundedMedium, Genomes
from evostudy.engine.methods.imgep.mutation import mutate, usual_sd
from evostudy.engine.methods.imgep.region import Ranges, inliers
from evostudy.engine.methods.imgep.samples import Samples

Policy = Literal["r", "n", "nra", "nrab", "screened"]
POLICIES: tuple[Policy, ...] = get_args(Policy)

DEFAULT_BALANCE: dict[Policy, float] = {"nrab": 0.5, "screened": 0.75}
"""The share of steps aimed at the region, for the policies that heed it."""

_GOAL_AXES = 3


def propose(
    medium: BoundedMedium,
    history: Samples,
    count: int,
    rng: np.random.Generator,
    *,
    policy: Policy,
    region: Ranges,
    balance: float | None = None,
) -> Genomes:
    from evostudy.engine.methods.imgep.neighbours import nearest
    from evostudy.engine.methods.imgep.screening import screen

    if policy == "r":
        return medium.sample(count, rng)
    inside = inliers(history["features"], region)
    share = DEFAULT_BALANCE.get(policy, 0) if balance is None or policy not in DEFAULT_BALANCE else balance
    is_aimed = (rng.random(count) < share) & (inside.any() or policy == "screened")
    behaviours = history["behaviours"]
    goals, weights = _goals(behaviours, count, behaviours.shape[1] if policy == "n" else _GOAL_AXES, rng)

    def pursue(steps: NDArray[np.bool_], among: NDArray[np.bool_] | slice) -> Genomes:
        closest = nearest(goals[steps], behaviours[among], 1, weights=weights[steps])[0][:, 0]
        return mutate(medium, history["genomes"][among][closest], usual_sd(medium), rng)

    proposals = np.empty((count, len(medium.lower)), medium.lower.dtype)
    proposals[~is_aimed] = pursue(~is_aimed, slice(None))
    if is_aimed.any() and policy == "nrab":
        proposals[is_aimed] = pursue(is_aimed, inside)
    elif is_aimed.any():
        proposals[is_aimed] = screen(medium, history, region, int(is_aimed.sum()), rng)
    return proposals


def _goals(
    behaviours: NDArray[np.float32], count: int, axes: int, rng: np.random.Generator
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Goals in the box round all behaviours, and weights that standardise `axes` random axes of each."""
    columns = np.array(behaviours.T, np.float64, order="C")
    goals = rng.uniform(columns.min(axis=1), columns.max(axis=1), (count, len(columns)))
    is_used = rng.random(goals.shape).argsort(axis=1) < axes
    return goals, is_used / np.maximum(columns.var(axis=1), 1e-36)
