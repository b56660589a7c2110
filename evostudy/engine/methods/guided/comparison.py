"""Guided evolution against DeepIE and StyleIE, on simulated choosers with common random numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from scipy import stats

from evostudy.common.pictures import Pixels
from evostudy.common.sections import Cell
from evostudy.engine.media.stylegan.medium import StyleGan
from evostudy.engine.methods.breeder import BREEDERS, Breeder
from evostudy.engine.methods.guided.trial import Chooser, Controls, run

Curves = NDArray[np.float64]
"""[chooser, generation]: the distance of the closest picture selected so far."""

NAMES = {"deep_ie": "DeepIE", "style_ie": "StyleIE", "guided": "Guided"}
BEST_CONTROLS = {
    "deep_ie": Controls(mutation=0.15, foreigners=0),
    "style_ie": Controls(mutation=0.15, foreigners=0),
    "guided": Controls(mutation=0.3, foreigners=0),
}
GENERATIONS = 20
NOISE = 0.3
FIRST_FRESH_TARGET = 2000
"""Targets with lower numbers are for tuning."""


@dataclass(frozen=True)
class Ratio:
    """Of two mean distances, with the 95% paired t interval of their difference on the same scale."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, first: NDArray[np.float64], second: NDArray[np.float64]) -> "Ratio":
        low, high = 1 + np.array(stats.ttest_rel(first, second).confidence_interval()) / second.mean()
        return cls(first.mean() / second.mean(), low, high)

    def __str__(self) -> str:
        return f"{self.value:.3f} [{self.low:.3f}, {self.high:.3f}]"


@cache
def _medium() -> StyleGan:
    return StyleGan()


@cache
def _breeder(method: str) -> Breeder:
    return BREEDERS[method](_medium())


def weights_name() -> str:
    return _medium().fingerprint()[:12]


def generated_target(number: int) -> Pixels:
    """Drawn from Z, so that every method can reach it."""
    return _medium().render(_medium().sample(1, np.random.default_rng([1, number])))[0]


def curves(method: str, choosers: Sequence[Chooser], controls: Controls | None = None) -> Curves:
    controls = controls or BEST_CONTROLS[method]
    return np.array(Parallel(n_jobs=-1)(delayed(play)(method, controls, chooser) for chooser in choosers))


def play(method: str, controls: Controls, chooser: Chooser) -> NDArray[np.float64]:
    return run(_breeder(method), controls, chooser)


def verdict(results: Mapping[str, Curves]) -> dict[str, Cell]:
    """Guided against whichever baseline ends closer on these very targets. A ratio below 1 favours guided."""
    guided = results["guided"]
    ends = {method: found[:, -1] for method, found in results.items() if method != "guided"}
    rival = ends[min(ends, key=lambda method: ends[method].mean())]
    level = np.flatnonzero(guided.mean(axis=0) <= rival.mean())
    return {
        "Targets": len(guided),
        **{f"{NAMES[method]} at {GENERATIONS}": end.mean() for method, end in ends.items()},
        "Guided at 10": guided[:, 9].mean(),
        "Ratio at 10": str(Ratio.of(guided[:, 9], rival)),
        "Ratio at 7": str(Ratio.of(guided[:, 6], rival)),
        "Draws level at": int(level[0]) + 1 if len(level) else f"after {guided.shape[1]}",
    }
