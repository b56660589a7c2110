from functools import cached_property
from typing import Any

import numpy as np

from evostudy.engine.media.base import Genomes
from evostudy.engine.methods.breeder import Brood, Choice, draw_parents
from evostudy.engine.methods.guided.looks import ASPECTS, Looks, describe
from evostudy.engine.methods.guided.survey import Survey
from evostudy.engine.methods.guided.taste import Array, Taste, standardised
from evostudy.engine.methods.style_ie import StyleIE

AXES = 48
"""Steps stay within this many principal axes of W, in each band."""
MEMORY = 6
"""Screens remembered."""
FADING = 0.85
FIRST_STEP, SMALLEST_STEP, LARGEST_STEP = 0.55, 0.25, 1.0
"""In standard deviations of W. Below the smallest, a screen's pictures are hard to tell apart."""
SHRINKING = 0.88
USUAL_UNLIKENESS = -0.35
"""In SDs of a screen. Someone with a steady aim selects pictures that look more like their last ones."""
BLENDED_SHARE = 0.3
CANDIDATES_PER_CHILD = 30
SELECTION_BONUS = 0.3
PARENT_PULL = 0.3
GUESS_STEPS = (0.1, 0.4)
"""The first children lie this share of a step from the blend: the method's best guesses."""
SCOUT_SHARE = 0.1
FIND_SHARE, FINDING_SCREENS = 0.3, 3
"""Early on, the survey's pictures can beat any step; later the centre has left them behind."""


class Guided(StyleIE):
    """An evolution strategy on StyleIE's genomes, steered by a model of the person's taste.

    The model ranks the last screen, whose best pictures are blended into a centre. It then screens many
    random steps from that centre without rendering them, and at first adds its favourites from a survey of
    the generator. A few scouts go much further; when the person selects those, foreigners or a new kind of
    look, the step grows and earlier choices count for less.
    """

    @cached_property
    def _survey(self) -> Survey:
        return Survey.of(self.medium, AXES)

    def warm_up(self) -> None:
        _ = self._survey

    def children(
        self, state: Any, population: Genomes, choice: Choice, count: int, rng: np.random.Generator
    ) -> Brood:
        assert choice.pictures
        mean, axes, deviations = self.medium.spread
        axes, deviations = axes[:AXES], deviations[:AXES]
        styles, weights = population.astype(np.float64), choice.weights(len(population))
        places = (styles - mean) @ axes.T
        looks = describe(choice.pictures())
        growth = _growth(state, places, looks, weights, deviations) if state else 1
        step = float(np.clip(state["step"] * growth, SMALLEST_STEP, LARGEST_STEP)) if state else FIRST_STEP
        screen = {"places": places, "looks": looks, "weights": weights, "trust": 1.0}
        memory = _remember(state and state["memory"], screen, FADING / max(growth, 1) ** 2)
        exact = {name: values.astype(np.float64) for name, values in memory.items()}
        taste = Taste(self._survey.slopes, **exact)

        blended, shares = _best(
            standardised(taste.liking[-1]) + SELECTION_BONUS * standardised(weights), weights
        )
        centre = np.tensordot(shares, styles[blended], 1)
        length = step * (0.7 + choice.mutation)
        origins, lengths = _roles(count, length)

        drawn = draw_parents(choice, len(population), (count, CANDIDATES_PER_CHILD), rng)
        pulls = PARENT_PULL * rng.random((*drawn.shape, 1, 1))
        moves = (
            rng.standard_normal((*drawn.shape, *places.shape[1:])) * deviations * lengths[:, None, None, None]
        )
        middle = (centre - mean) @ axes.T
        candidates = middle + pulls * (places[drawn] - middle) + moves
        # Each child has rivals of its own role, or short steps would win every place.
        promise = taste.promise(candidates.reshape(drawn.size, -1)).reshape(drawn.shape)
        won = np.arange(count), promise.argmax(axis=1)
        genomes = centre + pulls[won] * (styles[drawn[won]] - centre) + moves[won] @ axes
        parents = [list(dict.fromkeys([parent, *blended])) for parent in drawn[won].tolist()]
        found = state["found"] if state else []
        finds = self._finds(taste, found, count) if len(memory["trust"]) <= FINDING_SCREENS else []
        for place, find in enumerate(finds, count - len(finds)):
            genomes[place], parents[place], origins[place] = self._survey.genomes[find], [], "find"
        kept = {"memory": memory, "step": step, "length": length, "centre": middle, "found": found + finds}
        return Brood(genomes, parents, origins, kept)

    def _finds(self, taste: Taste, found: list[int], count: int) -> list[int]:
        """The survey's most appealing pictures that were not offered before."""
        if not len(self._survey.looks):
            return []
        ranked = np.argsort(-taste.appeal(self._survey.looks), kind="stable")
        return ranked[~np.isin(ranked, found)][: int(FIND_SHARE * count)].tolist()


def _growth(state: Any, places: Array, looks: Looks, weights: Array, deviations: Array) -> float:
    """The step shrinks, unless the selected pictures lay far out in W or look unlike the last selection."""
    squares = ((places - state["centre"]) ** 2).mean(axis=(1, 2)) / (deviations**2).mean()
    reach = np.sqrt(np.average(squares, weights=weights)) / state["length"]
    last = {name: values[-1].astype(np.float64) for name, values in state["memory"].items()}
    offsets = looks - np.average(last["looks"], axis=0, weights=last["weights"])
    unlikeness = np.mean(
        [standardised(np.linalg.norm(offsets[:, aspect], axis=1)) for aspect in ASPECTS], axis=0
    )
    surprise = np.average(unlikeness, weights=weights) - USUAL_UNLIKENESS
    return float(np.clip(SHRINKING * max(reach, np.exp(surprise)) ** 0.7, SHRINKING, 2))


def _remember(memory: Any, screen: dict[str, Any], fading: float) -> dict[str, Any]:
    latest = {name: np.array([values], np.float16) for name, values in screen.items()}
    if not memory:
        return latest
    faded = memory | {"trust": (memory["trust"] * fading).clip(0.01)}
    return {name: np.concatenate([faded[name], latest[name]])[-MEMORY:] for name in latest}


def _best(merits: Array, weights: Array) -> tuple[list[int], Array]:
    """The pictures to blend, best first, and their shares, which fall with the logarithm of rank."""
    count = max(round(BLENDED_SHARE * len(merits)), 1)
    best = np.argsort(-merits, kind="stable")[:count]
    shares = np.log((count + 0.5) / np.arange(1, count + 1)) * weights[best].clip(1)
    return best.tolist(), shares / shares.sum()


def _roles(count: int, length: float) -> tuple[list[str], Array]:
    """Each child's origin and length of step. Scouts come last, since foreigners can do their work."""
    guesses, scouts = GUESS_STEPS[: count // 4], round(SCOUT_SHARE * count)
    steps = count - len(guesses) - scouts
    lengths = [length * share for share in guesses] + [length] * steps + [max(LARGEST_STEP, length)] * scouts
    return ["guess"] * len(guesses) + ["step"] * steps + ["scout"] * scouts, np.array(lengths)
