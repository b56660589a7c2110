"""What the exploration screen is told."""

import base64

import numpy as np
from numpy.typing import NDArray

from evostudy.common.pictures import Pixels
from evostudy.engine.media.base import BoundedMedium, Genomes, Medium
from evostudy.engine.media.system import System
from evostudy.engine.methods.imgep.explorer import score
from evostudy.engine.methods.imgep.region import FEATURES, LIMITS, inliers
from evostudy.study.pictures import drawn
from evostudy.study.tasks.base import Data
from evostudy.study.tasks.explore.report import scored_region

PAGE = 20
_END_SHARE = 0.06
_SLIDER_STEPS = {"coarseness": 0.25, "contrast": 0.005}


class Filmstrip(Medium):
    """A pattern's growth as frames side by side, so that it is queued and cached like any picture."""

    def __init__(self, system: System) -> None:
        super().__init__((type(system), system.options))
        self._system = system

    def sample(self, count: int, rng: np.random.Generator) -> Genomes:
        return self._system.sample(count, rng)

    def render(self, genomes: Genomes) -> Pixels:
        return np.array([np.concatenate(self._system.growth(genome), axis=1) for genome in genomes])


def show(medium: BoundedMedium, filmstrip: Filmstrip | None, state: Data) -> Data:
    history = state["history"]

    def tiles(samples: NDArray[np.intp] | list[int]) -> list[Data]:
        pictures = drawn(medium, history["genomes"][samples])
        return [
            {"sample": int(one), "picture": picture} for one, picture in zip(samples, pictures, strict=True)
        ]

    on_page, paging = _page(np.flatnonzero(inliers(history["features"], state["region"])), state["browsed"])
    return {
        **{key: state[key] for key in ("region", "goal", "is_running")},
        "count": len(history["genomes"]),
        "has_run": len(history["genomes"]) > state["initial"],
        "score": score(history, scored_region(state), state["initial"])["constrained_diversity"],
        "sliders": [
            {
                "feature": feature,
                "limits": LIMITS[feature],
                "step": _SLIDER_STEPS.get(feature, 0.01),
                "examples": tiles(_examples(state, feature)),
            }
            for feature in FEATURES
        ],
        # With every pattern's features at hand, the page can follow a slider while it is still being dragged.
        "features": _packed(history["features"]),
        "map": _packed(history["textures"][:, :2]),
        "gallery": tiles(on_page),
        "paging": paging,
        "favourites": tiles(state["favourites"]),
        "detail": None if state["inspected"] is None else _detail(medium, filmstrip, state),
    }


def _packed(rows: NDArray[np.float32]) -> str:
    return base64.b64encode(rows.astype("<f4").tobytes()).decode()


def _examples(state: Data, feature: str) -> NDArray[np.intp]:
    """A pattern from near each end. They come from the initial samples, so they never change."""
    history, initial = state["history"], state["initial"]
    patterned = np.flatnonzero(~history["homogeneous"][:initial])
    candidates = patterned if len(patterned) > 1 else np.arange(initial)
    ranked = candidates[history["features"][candidates, FEATURES.index(feature)].argsort(kind="stable")]
    count = int(len(ranked) * _END_SHARE) + 1
    ends = ranked[:count], ranked[-count:]
    # Of those at an end, the one with most contrast is the easiest to make out.
    contrast = history["features"][:, FEATURES.index("contrast")]
    return np.array([end[contrast[end].argmax()] for end in ends])


def _page(found: NDArray[np.intp], newest: int | None) -> tuple[NDArray[np.intp], Data]:
    end = len(found) if newest is None else int(np.searchsorted(found, newest, side="right"))
    ranks = np.arange(max(0, end - PAGE), end)
    paging = {
        "is_live": newest is None,
        "older": int(found[end - PAGE - 1]) if end > PAGE else None,
        "newer": int(found[end + PAGE - 1]) if end + PAGE < len(found) else None,
    }
    # A new pattern takes the oldest one's place, so nothing moves from under a finger.
    return found[ranks[(ranks % PAGE).argsort()]], paging


def _detail(medium: BoundedMedium, filmstrip: Filmstrip | None, state: Data) -> Data:
    sample = state["inspected"]
    genome = state["history"]["genomes"][[sample]]
    return {
        "sample": sample,
        "picture": drawn(medium, genome)[0],
        "growth": filmstrip and drawn(filmstrip, genome)[0],
        "parameters": [
            [name, value] for name, value in zip(medium.gene_names, genome[0].tolist(), strict=True)
        ],
    }
