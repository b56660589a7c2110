"""How the next parameters are chosen. Each policy is a pure function of the history and a generator."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from evostudy.engine.media.base import BoundedMedium, Genomes
from evostudy.engine.media.system import System
from evostudy.engine.methods.imgep.region import Ranges, inliers
from evostudy.engine.methods.imgep.samples import Samples

Policy = Literal["r", "n", "nra", "nrab", "screened"]
POLICIES: tuple[Policy, ...] = get_args(Policy)

DEFAULT_BALANCE: dict[Policy, float] = {"nrab": 0.5, "screened": 0.6}
"""The share of steps aimed at the region, for the policies that heed it."""

_GOAL_AXES = 3
_MUTATION_SHARE = 0.05
_CANDIDATES = 16
_PARENT_POOL = 256
_STEP_SHARES = (0.01, 0.1)
_TEXTURE_NEIGHBOURS = 3
_VOTERS = 5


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
    if policy == "r":
        return medium.sample(count, rng)
    inside = inliers(history["features"], region)
    share = DEFAULT_BALANCE.get(policy, 0) if balance is None or policy not in DEFAULT_BALANCE else balance
    is_aimed = (rng.random(count) < share) & inside.any()
    behaviours = history["behaviours"]
    goals, weights = _goals(behaviours, count, behaviours.shape[1] if policy == "n" else _GOAL_AXES, rng)

    def pursue(steps: NDArray[np.bool_], among: NDArray[np.bool_] | slice) -> Genomes:
        from evostudy.engine.methods.imgep.neighbours import nearest

        closest = nearest(goals[steps], behaviours[among], 1, weights=weights[steps])[0][:, 0]
        return _mutate(medium, history["genomes"][among][closest], _mutation_sd(medium), rng)

    proposals = np.empty((count, len(medium.lower)), medium.lower.dtype)
    proposals[~is_aimed] = pursue(~is_aimed, slice(None))
    if is_aimed.any() and policy == "nrab":
        proposals[is_aimed] = pursue(is_aimed, inside)
    elif is_aimed.any():
        proposals[is_aimed] = _screen(medium, history, inside, int(is_aimed.sum()), rng)
    return proposals


def _goals(
    behaviours: NDArray[np.float32], count: int, axes: int, rng: np.random.Generator
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Goals in the box round all behaviours, and weights that standardise `axes` random axes of each."""
    columns = np.array(behaviours.T, np.float64, order="C")
    goals = rng.uniform(columns.min(axis=1), columns.max(axis=1), (count, len(columns)))
    is_used = rng.random(goals.shape).argsort(axis=1) < axes
    return goals, is_used / np.maximum(columns.var(axis=1), 1e-36)


def _span(medium: BoundedMedium) -> NDArray[np.float64]:
    return medium.upper.astype(np.float64) - medium.lower


def _mutation_sd(medium: BoundedMedium) -> NDArray[np.float64]:
    if isinstance(medium, System) and medium.mutation_sd is not None:
        return medium.mutation_sd
    return _MUTATION_SHARE * _span(medium)


def _mutate(
    medium: BoundedMedium, parents: Genomes, sd: NDArray[np.float64], rng: np.random.Generator
) -> Genomes:
    children = medium.clip(parents + sd * rng.standard_normal(parents.shape))
    movable = np.flatnonzero(medium.upper > medium.lower)
    if medium.is_discrete and len(movable):
        # Rounding undoes a small mutation, and sampling a parent again would teach nothing.
        copies = np.flatnonzero((children == parents).all(axis=1))
        genes = rng.choice(movable, len(copies))
        values = children[copies, genes]
        goes_up = (values == medium.lower[genes]) | (
            (values < medium.upper[genes]) & (rng.random(len(genes)) < 0.5)
        )
        children[copies, genes] = values + np.where(goes_up, 1, -1)
    return children


def _screen(
    medium: BoundedMedium, history: Samples, inside: NDArray[np.bool_], count: int, rng: np.random.Generator
) -> Genomes:
    """Mutates many inliers with rare textures, and keeps the children likeliest to be both inside and new."""
    from evostudy.engine.methods.imgep.neighbours import nearest

    genomes, textures, span = history["genomes"], history["textures"], _span(medium)
    # A pool of bounded size keeps the cost of a step linear in the history.
    pool = rng.permutation(np.flatnonzero(inside))[:_PARENT_POOL]
    rarity = nearest(textures[pool], textures[inside], _TEXTURE_NEIGHBOURS + 1, weights=np.ones(1))[1]
    appeal = rarity.sum(axis=1, dtype=np.float64) + 1e-12
    parents = rng.choice(pool, count * _CANDIDATES, p=appeal / appeal.sum())
    steps = np.exp(rng.uniform(*np.log(_STEP_SHARES), (len(parents), 1)))
    children = _mutate(medium, genomes[parents], steps * span, rng)

    voters, squares = nearest(children, genomes, _VOTERS, weights=1 / np.where(span > 0, span, 1) ** 2)
    say = 1 / (squares + 1e-12)
    chance = (say * inside[voters]).sum(axis=1) / say.sum(axis=1)
    promise = (chance**2 * np.sqrt(squares[:, 0])).reshape(count, _CANDIDATES)
    return children[np.arange(count) * _CANDIDATES + promise.argmax(axis=1)]
