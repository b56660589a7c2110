"""The explorer's speed on one core, or with --quality its acceptance and diversity on all cores.

--rivals takes the Python of an environment with `pip install jax cax`.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from evostudy.engine.media.gray_scott import GrayScott
from evostudy.engine.media.lenia import Lenia
from evostudy.engine.media.system import System, perlin_noise
from evostudy.engine.methods.imgep.explorer import INITIAL_SAMPLES, PAPER_REGION, begin, explore, warm_up
from evostudy.engine.methods.imgep.policies import Policy
from evostudy.engine.methods.imgep.region import parse
from evostudy.engine.methods.imgep.sweep import Arm, sweep
from evostudy.study.file.reading import load_study
from evostudy.study.host import Host
from evostudy.study.pilot import Browser
from evostudy.study.store.database import Database

# `screened` was tuned on seeds 0 to 109, on the paper's region and on brightness=0.4:0.5 for Gray-Scott.
FRESH_SEEDS = range(5000, 5010)
FRESH_REGIONS = {
    "GrayScott": ["volume=0.3:0.4", "contrast=0.1:0.14", "volume=0.4:0.9,coarseness=2:9"],
    "Lenia": ["volume=0.3:0.4", "contrast=0.15:0.2", "brightness=0.3:0.6,directionality=0.3:1"],
}
RIVAL_SAMPLES = 64


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    """Processor time by default, which on one core is wall time less other people's work."""
    started = clock()
    work()
    return clock() - started


def run(medium: System, policy: Policy, samples: int) -> None:
    rng = np.random.default_rng(1)
    explore(medium, begin(medium, INITIAL_SAMPLES, rng), samples, rng, policy=policy, region=PAPER_REGION)


def time_rivals(python: str, media: list[System]) -> dict[str, float]:
    given = {}
    for medium in media:
        given[type(medium).__name__] = medium.sample(RIVAL_SAMPLES, np.random.default_rng(2))
        given[f"{type(medium).__name__}_noise"] = perlin_noise(medium.options.grid)
    with tempfile.TemporaryDirectory() as folder:
        np.savez(f"{folder}/given.npz", **given)
        command = [python, "-P", Path(__file__).with_name("exploration_rivals.py"), f"{folder}/given.npz"]
        return json.loads(subprocess.check_output(command))


def speed(media: list[System], rivals_python: str | None) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    rivals = time_rivals(rivals_python, media) if rivals_python else {}
    for medium in media:
        name = type(medium).__name__
        warm_up(medium)
        genomes, last = medium.sample(512, np.random.default_rng(2)), np.array([medium.steps])
        for early_exit in True, False:
            each = (
                1000 * seconds(partial(medium.simulate, genomes, last, early_exit=early_exit)) / len(genomes)
            )
            rival = f", {rivals[name] / each:.1f} times the rival's {rivals[name]:.2f} ms" if rivals else ""
            print(f"{name}, early exit {'on' if early_exit else 'off'}: {each:.3f} ms a sample{rival}")
        for policy in "nrab", "screened":
            short, long = (seconds(partial(run, medium, policy, samples)) for samples in (1000, 10_000))
            print(f"{name}, {policy}: 1,000 in {short:.2f} s, 10,000 in {long / short:.1f} times that")


def steering(medium: str) -> None:
    """From a change of region to the answer with its pictures, with 1,000 samples found."""
    study = load_study("exploration", [f"task.medium={medium}", "task.batch=32", "practice=false", "seed=1"])
    with tempfile.TemporaryDirectory() as folder, closing(Host(study, Database(Path(folder)))) as host:
        browser = Browser(lambda request: host.answer(request).finish())
        for kind in "consent", "continue", "begin", "resume":
            browser.act({"type": kind})
        while browser.view["task"]["count"] < 1000:
            browser.act({"type": "advance", "running_seconds": 2})
        actions = [{"type": "steer", "ranges": {"volume": [low / 20, (low + 1) / 20]}} for low in range(20)]
        waits = [1000 * seconds(partial(browser.act, action), time.perf_counter) for action in actions]
    print(f"{medium}, a change of region: {np.median(waits):.0f} ms, at worst {max(waits):.0f} ms")


def quality(media: list[System]) -> None:
    for medium in media:
        name = type(medium).__name__
        arms = [Arm(policy, PAPER_REGION) for policy in ("r", "n", "nra", "nrab", "screened")]
        for region in map(parse, FRESH_REGIONS[name]):
            arms += [Arm("nrab", region), Arm("screened", region)]
        results = sweep(medium, arms, FRESH_SEEDS)
        print(f"{name}: {results[0].homogeneous_share.mean():.1%} of random samples are homogeneous")
        print("  policy    acceptance  global  constrained")
        previous = np.ones(3)
        for arm, runs in zip(arms, results, strict=True):
            finals = runs.acceptance, runs.global_diversity[:, -1], runs.constrained_diversity[:, -1]
            means = np.mean(finals, axis=1)
            ratios = f", {(means / previous).round(2)} times nrab" if arm.policy == "screened" else ""
            print(f"  {arm.policy:9} {means[0]:10.2%} {means[1]:7.1f} {means[2]:12.1f}  {arm.region}{ratios}")
            previous = means


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rivals", metavar="PYTHON")
    parser.add_argument("--quality", action="store_true")
    arguments = parser.parse_args()
    if arguments.quality:
        quality([GrayScott(), Lenia()])
    else:
        speed([GrayScott(), Lenia()], arguments.rivals)
        steering("gray_scott")
        steering("lenia")
