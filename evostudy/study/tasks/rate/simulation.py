"""Simulated raters at work: as participants in a pilot, and alone against a method."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from evostudy.engine.media.base import BoundedMedium
from evostudy.engine.methods.rating import Floats, Rated, RatingMethod
from evostudy.study.tasks.base import Data, SimulatedPerson
from evostudy.study.tasks.rate.raters import RATERS, Opinion, Rater

_WORTH_CORRECTING = 10
"""Points by which a prediction must miss."""
_MOST_SCREENS = 300


def _answer(opinion: Opinion, scale: str, required: Any, optional: Any, predicted: Floats) -> Floats:
    """Bounds for what must be rated and for predictions worth correcting; NaN for the rest."""
    bounds = opinion.intervals if scale == "interval" else np.column_stack([opinion.scores] * 2)
    is_wrong = np.abs(predicted.mean(1) - opinion.scores) > _WORTH_CORRECTING
    return np.where((required | optional & is_wrong)[:, None], bounds, np.nan)


def act(person: SimulatedPerson, view: Data, medium: BoundedMedium) -> Data:
    """Accepts any help, and stops on meeting a pattern that is good enough or on running out of patience."""
    if "rater" not in person.memory:
        rng = np.random.default_rng(person.seed)
        kind = list(RATERS.values())[rng.integers(len(RATERS))]
        person.memory |= {
            "rater": kind(medium, rng),
            "aim": rng.uniform(70, 85),
            "patience": rng.integers(20, 45),
        }
    memory, patterns = person.memory, view["patterns"]
    memory["screen"] = view.get("generation", memory.get("screen", 1))
    genomes = np.array([pattern["genes"] for pattern in patterns])
    opinion = memory["rater"].rate(genomes, memory["screen"] - 1, person.rng)
    if view["phase"] == "choosing":
        # A second look, since the first one's luck is part of why this pattern won.
        place = int(opinion.scores.argmax())
        [score] = memory["rater"].rate(genomes[[place]], memory["screen"] - 1, person.rng).scores
        return {"type": "choose", "place": place, "rating": int(score)}

    needs = np.array([pattern["need"] for pattern in patterns])
    predicted = np.array([pattern.get("predicted", [0, 0]) for pattern in patterns])
    given = _answer(opinion, view["scale"], needs == "required", needs == "optional", predicted)
    ratings = [
        {"place": place, "low": int(low), "high": int(high), "hesitation_ms": round(seconds * 1000)}
        for place, ((low, high), seconds) in enumerate(zip(given, opinion.seconds, strict=True))
        if not np.isnan(low)
    ][: view["limit"] - view["rated"]]
    if opinion.scores.max() >= memory["aim"] or view["generation"] >= memory["patience"]:
        return {"type": "stop", "ratings": ratings}
    return {"type": "rate", "ratings": ratings, "assist": view["can_assist"]}


def checkpoints(
    method: RatingMethod, rater: Rater, budgets: list[int], rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    """At each rising number of ratings, the true quality of the best-rated design so far."""
    history: list[Rated] = []
    rated: list[tuple[float, Any]] = []
    for budget in budgets:
        while len(rated) < budget and len(history) < _MOST_SCREENS:
            assisted = method.can_assist(len(history))
            shown = method.next(history, rng, assisted=assisted) if history else method.first(rng)
            opinion = rater.rate(shown["genomes"], len(history), rng)
            places = np.arange(method.population)
            required, optional = (
                np.isin(places, shown["required"]),
                np.isin(places, shown.get("optional", [])),
            )
            given = _answer(
                opinion, method.scale, required, optional, shown.get("predicted", opinion.intervals)
            )
            history.append(
                {**shown, "given": given, "fitness": method.fitness(shown, given, opinion.seconds)}
            )
            rated += [
                each for each in zip(given.mean(1), shown["genomes"], strict=True) if not np.isnan(each[0])
            ]
        _, best = max(rated[:budget], key=lambda each: each[0])
        yield {
            "ratings": budget,
            "quality": float(rater.quality(best[None], len(history) - 1)[0]),
            "patterns shown": len(history) * method.population,
            "surrogate correlation": history[-1].get("surrogate", {}).get("correlation"),
        }


def comparison(
    methods: dict[str, tuple[RatingMethod, list[int]]], kind: str, seed: int
) -> list[dict[str, Any]]:
    """One rater's checkpoints under each method and its budgets, all from the same first screen."""
    medium = next(iter(methods.values()))[0].medium
    keys = [list(RATERS).index(kind), seed]
    rater = RATERS[kind](medium, np.random.default_rng([*keys, 1]))
    return [
        {"kind": kind, "rater": f"{kind} {seed}", "method": name, **row}
        for name, (method, budgets) in methods.items()
        for row in checkpoints(method, rater, budgets, np.random.default_rng([*keys, 2]))
    ]
