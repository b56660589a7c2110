"""Chao and Forrest's two-visit experiment on Biomorphs, with simulated people."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evostudy.engine.media.base import Genomes
from evostudy.engine.media.biomorph import Biomorph
from evostudy.engine.methods.immune.filter import Detectors, ImmuneFilter

TASTES = ("shared", "independent")
GROUP_SIZES = (7, 3)
COVERAGE = 0.5
PER_STREAM = 50
REJECTED_SHARE = 0.6
NOISE = 0.3
"""The SD of a simulated person's whim, where their liking for random figures has an SD of 1."""

_MIDDLE = (Biomorph.lower + Biomorph.upper) / 2
_DEVIATION = np.sqrt(((Biomorph.upper - Biomorph.lower + 1.0) ** 2 - 1) / 12)


@dataclass(frozen=True)
class Taste:
    """Liking that rises steadily in one direction through the space of genes."""

    direction: NDArray[np.float64]

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Taste":
        direction = rng.standard_normal(len(_MIDDLE))
        return cls(direction / np.linalg.norm(direction))

    def rejects(self, genomes: Genomes, rng: np.random.Generator) -> NDArray[np.bool_]:
        liking = (genomes - _MIDDLE) / _DEVIATION @ self.direction + rng.normal(0, NOISE, len(genomes))
        return liking < _BAR


_BAR = NormalDist().inv_cdf(REJECTED_SHARE) * np.hypot(1, NOISE)


def first_visit(immune: ImmuneFilter, taste: Taste, rng: np.random.Generator) -> tuple[Detectors, int]:
    """A person's detectors once half the space is covered, and how many figures that took."""
    detectors, coverage, shown = immune.medium.sample(0, rng), 0.0, 0
    while coverage < COVERAGE:
        figure = immune.survivors(detectors, 1, rng).genomes
        shown += 1
        if taste.rejects(figure, rng)[0]:
            coverage += immune.coverage_gain(figure[0], detectors)
            detectors = np.concatenate([detectors, figure])
    return detectors, shown


def experiment(immune: ImmuneFilter, tastes: str, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    """Seven people build detectors and are tested as a group; then three of them are, as in the paper."""
    common = Taste.random(rng)
    people = [common if tastes == "shared" else Taste.random(rng) for _ in range(max(GROUP_SIZES))]
    visits = [first_visit(immune, taste, rng) for taste in people]
    for size in GROUP_SIZES:
        pooled = np.concatenate([detectors for detectors, _ in visits[:size]])
        for person, (own, shown) in enumerate(visits[:size]):
            for stream, detectors in {"unfiltered": own[:0], "own": own, "group": pooled}.items():
                survivors = immune.survivors(detectors, PER_STREAM, rng)
                yield {
                    "tastes": tastes,
                    "size": size,
                    "person": person,
                    "stream": stream,
                    "rejection rate": people[person].rejects(survivors.genomes, rng).mean(),
                    "extremity": immune.space.extremity(survivors.genomes).mean(),
                    "detectors": len(own),
                    "shown": shown,
                    "example": survivors.genomes[0],
                }
