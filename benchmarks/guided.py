"""Guided evolution against DeepIE and StyleIE with simulated choosers, and the time to propose a population.

python -m benchmarks.guided                    the time to propose
python -m benchmarks.guided PAINTINGS          the comparison; PAINTINGS is a folder or zip file of pictures
python -m benchmarks.guided PAINTINGS --tune   each baseline's settings, on targets that the comparison skips
"""

import argparse
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

from evostudy.common.pictures import Pixels, decode
from evostudy.engine.media.stylegan.medium import StyleGan
from evostudy.engine.methods.breeder import Choice
from evostudy.engine.methods.guided.comparison import (
    FIRST_FRESH_TARGET,
    GENERATIONS,
    NOISE,
    Curves,
    Ratio,
    curves,
    generated_target,
    verdict,
    weights_name,
)
from evostudy.engine.methods.guided.method import Guided
from evostudy.engine.methods.guided.trial import MEASURES, POPULATION, Chooser, Controls

Kinds = dict[str, Callable[[int], Pixels]]
HALF = GENERATIONS // 2
HEAVY_NOISE = 1.0
TUNING_TARGETS = 16
TUNING_MEASURES = ("colour", "edges")
"""`network` is held out."""


def time_proposals() -> None:
    medium, rng = StyleGan(), np.random.default_rng(0)
    breeder, seconds = Guided(medium), []
    breeder.warm_up()
    brood = breeder.first(POPULATION, rng)
    for _ in range(40):
        files = medium.render_files(brood.genomes)
        choice = Choice(
            selected=[0, 5, 9],
            mutation=0.3,
            pictures=lambda files=files: np.stack([decode(f) for f in files]),
        )
        start = time.perf_counter()
        brood = breeder.next(brood.state, brood.genomes, choice, rng, size=POPULATION)
        seconds.append(time.perf_counter() - start)
    print(
        f"Proposing {POPULATION} pictures, with decoding the last screen: "
        f"median {np.median(seconds) * 1000:.1f} ms, slowest {max(seconds) * 1000:.1f} ms"
    )


def painting_targets(source: Path, count: int) -> Callable[[int], Pixels]:
    from evostudy.engine.media.stylegan.training.dataset import read_dataset

    pictures = read_dataset(source, 128, ignore=Path(__file__)).pictures
    if len(pictures) < count + TUNING_TARGETS:
        raise SystemExit(f"{source} has {len(pictures)} pictures, and {count + TUNING_TARGETS} are needed")
    order = np.random.default_rng(0).permutation(len(pictures))

    def target(number: int) -> Pixels:
        place = number if number < FIRST_FRESH_TARGET else number - FIRST_FRESH_TARGET + TUNING_TARGETS
        return np.asarray(
            Image.fromarray(pictures[order[place]]).resize((128, 128), Image.Resampling.LANCZOS)
        )

    return target


def steady(kinds: Kinds, numbers: range, measures: Iterable[str] = MEASURES) -> dict[str, list[Chooser]]:
    return {
        f"{kind}, {measure}": [
            Chooser(targets=[target(number)] * GENERATIONS, measure=measure, noise=NOISE, seed=number)
            for number in numbers
        ]
        for (kind, target), measure in product(kinds.items(), measures)
    }


def race(choosers: list[Chooser], *baselines: str) -> dict[str, Curves]:
    short = [replace(chooser, targets=chooser.targets[:HALF]) for chooser in choosers]
    return {method: curves(method, choosers) for method in baselines} | {"guided": curves("guided", short)}


def show(title: str, row: dict) -> None:
    cells = (
        f"{name}: {value:.4f}" if isinstance(value, float) else f"{name}: {value}"
        for name, value in row.items()
    )
    print(title, *cells, sep="\n  ", flush=True)


def compare(kinds: Kinds, count: int) -> None:
    cases = steady(kinds, range(FIRST_FRESH_TARGET, FIRST_FRESH_TARGET + count))
    for name, choosers in cases.items():
        show(name, verdict(race(choosers, "deep_ie", "style_ie")))

    # The other two trials take the cases in turn, so distances count in units of the first generation's.
    groups = list(cases.values())
    mixed = [groups[index % len(groups)][index] for index in range(count)]
    noisy = race([replace(chooser, noise=HEAVY_NOISE) for chooser in mixed], "style_ie")
    show("heavy noise", verdict({method: found / found[:, :1] for method, found in noisy.items()}))

    others = [groups[index % len(groups)][index - 1] for index in range(count)]
    fickle = [
        replace(chooser, targets=[*chooser.targets[:HALF], *other.targets[HALF:]])
        for chooser, other in zip(mixed, others, strict=True)
    ]
    style, guided = curves("style_ie", fickle), curves("guided", fickle)
    unit = (style[:, HALF] + guided[:, HALF]) / 2
    show(
        f"a new target from generation {HALF + 1}: guided over StyleIE",
        {f"At {at}": Ratio.of(guided[:, at - 1] / unit, style[:, at - 1] / unit) for at in (11, 15, 20)}
        | {"Guided at 15 over StyleIE at 20": Ratio.of(guided[:, 14] / unit, style[:, -1] / unit)},
    )


def tune(kinds: Kinds) -> None:
    cases = steady(kinds, range(TUNING_TARGETS), TUNING_MEASURES)
    choosers = [chooser for case in cases.values() for chooser in case]
    for method, mutation, foreigners, keep in product(
        ("deep_ie", "style_ie"), (0.08, 0.15, 0.3, 0.5), (0, 2), (False, True)
    ):
        controls = Controls(mutation=mutation, foreigners=foreigners, keep_parents=keep)
        found = curves(method, choosers, controls)
        print(
            f"{method} {controls}: {(found[:, -1] / found[:, 0]).mean():.3f} of the first distance",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paintings", type=Path, nargs="?")
    parser.add_argument("--targets", type=int, default=60, help="of each kind")
    parser.add_argument("--tune", action="store_true")
    arguments = parser.parse_args()
    print(f"Built-in weights {weights_name()}")
    if arguments.paintings is None:
        return time_proposals()
    print("Simulated choosers. Ratios are of mean distances, with 95% intervals; below 1 favours guided.")
    kinds = {
        "generated": generated_target,
        "paintings": painting_targets(arguments.paintings, arguments.targets),
    }
    return tune(kinds) if arguments.tune else compare(kinds, arguments.targets)


if __name__ == "__main__":
    main()
