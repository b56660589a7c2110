"""A whole exploration, and its scores."""

from collections.abc import Callable
from typing import TypedDict

import numpy as np

from evostudy.engine.media.base import BoundedMedium
from evostudy.engine.methods.imgep.diversity import constrained_curve, global_curve
from evostudy.engine.methods.imgep.policies import Policy, propose
from evostudy.engine.methods.imgep.region import Ranges, Region, inliers
from evostudy.engine.methods.imgep.samples import Samples, join, measure

INITIAL_SAMPLES = 250
TOTAL_SAMPLES = 1000
PAPER_REGION: Region = {"volume": (0.6, 0.7)}
_BATCH = 16


class Scores(TypedDict):
    inliers: int
    """Leaves out the initial random samples, as `acceptance` does."""
    acceptance: float | None
    global_diversity: int
    constrained_diversity: int


def begin(medium: BoundedMedium, count: int, rng: np.random.Generator) -> Samples:
    """The random samples from which every policy starts."""
    return measure(medium, medium.sample(count, rng))


def explore(
    medium: BoundedMedium,
    history: Samples,
    total: int,
    rng: np.random.Generator,
    *,
    policy: Policy,
    region: Ranges,
    balance: float | None = None,
    on_progress: Callable[[int], object] = lambda _samples: None,
) -> Samples:
    """The history, continued until it has `total` samples."""
    while (done := len(history["genomes"])) < total:
        # A long history changes less with each sample, so larger batches lose nothing there.
        count = min(max(_BATCH, done // 64), total - done)
        genomes = propose(medium, history, count, rng, policy=policy, region=region, balance=balance)
        history = join([history, measure(medium, genomes)])
        on_progress(done + count)
    return history


def score(history: Samples, region: Ranges, initial: int) -> Scores:
    inside = inliers(history["features"], region)
    guided = inside[initial:]
    return Scores(
        inliers=int(guided.sum()),
        acceptance=float(guided.mean()) if len(guided) else None,
        global_diversity=int(global_curve(history["textures"])[-1]),
        constrained_diversity=int(constrained_curve(history["textures"], inside)[-1]),
    )


def warm_up(medium: BoundedMedium) -> None:
    """Compiles the kernels and loads the basis, so that nobody waits for them later."""
    rng = np.random.default_rng(0)
    explore(medium, begin(medium, 2, rng), 3, rng, policy="nra", region={})
