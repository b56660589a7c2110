"""Many explorations, on all cores."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import process_time

import numpy as np
from numpy.typing import NDArray

from evostudy.engine.media.base import BoundedMedium
from evostudy.engine.methods.imgep.diversity import constrained_curve, global_curve
from evostudy.engine.methods.imgep.explorer import INITIAL_SAMPLES, TOTAL_SAMPLES, begin, explore, warm_up
from evostudy.engine.methods.imgep.policies import Policy
from evostudy.engine.methods.imgep.region import Ranges, inliers


@dataclass(frozen=True)
class Arm:
    policy: Policy
    region: Ranges
    balance: float | None = None


@dataclass(frozen=True)
class Runs:
    """One arm's results, with a row per seed."""

    acceptance: NDArray[np.float64]
    homogeneous_share: NDArray[np.float64]
    seconds_per_sample: NDArray[np.float64]
    """Processor time, which other work on the machine hardly changes."""
    global_diversity: NDArray[np.intp]
    constrained_diversity: NDArray[np.intp]
    """[seeds, samples]: diversity after each sample."""


def sweep(
    medium: BoundedMedium, arms: Sequence[Arm], seeds: Sequence[int], total: int = TOTAL_SAMPLES
) -> list[Runs]:
    """Under one seed, every arm starts from the same random samples."""
    from joblib import Parallel, delayed

    # Compiled here first, so that the workers find the kernels in the cache.
    warm_up(medium)
    by_seed = Parallel(n_jobs=-1)(delayed(_run_arms)(medium, arms, seed, total) for seed in seeds)
    return [Runs(*map(np.array, zip(*results, strict=True))) for results in zip(*by_seed, strict=True)]


def _run_arms(medium: BoundedMedium, arms: Sequence[Arm], seed: int, total: int) -> list[tuple[object, ...]]:
    warm_up(medium)
    start = begin(medium, INITIAL_SAMPLES, np.random.default_rng([seed, 0]))
    results: list[tuple[object, ...]] = []
    for arm in arms:
        started, rng = process_time(), np.random.default_rng([seed, 1])
        history = explore(
            medium, start, total, rng, policy=arm.policy, region=arm.region, balance=arm.balance
        )
        seconds = process_time() - started
        inside = inliers(history["features"], arm.region)
        results.append(
            (
                inside[INITIAL_SAMPLES:].mean(),
                history["homogeneous"].mean(),
                seconds / (total - INITIAL_SAMPLES),
                global_curve(history["textures"]),
                constrained_curve(history["textures"], inside),
            )
        )
    return results
