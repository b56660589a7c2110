"""What is recorded of a run. A run is its generations in order; the last one is on the screen."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from evostudy.common.sections import Cell
from evostudy.study.tasks.base import Column, Data

_SCORE: Data = {"minimum": 0, "maximum": 100}

MEASURES = (
    Column("generations", "count", "Screens shown; a round run by the surrogate is one.", "Generations"),
    Column("patterns_rated", "count", "Scores, intervals and corrections given.", "Patterns rated"),
    Column("patterns_shown", "count", "Patterns put on the screen, repeats included.", "Patterns shown"),
    Column(
        "patterns_searched", "count", "Patterns produced, shown or not, with repeats.", "Patterns searched"
    ),
    Column("distinct_patterns", "count", "Different patterns among those searched.", "Distinct patterns"),
    Column(
        "satisfactory_patterns",
        "count",
        "Different patterns that the person rated above `satisfactory`.",
        "Satisfactory patterns",
    ),
    Column(
        "final_rating", "continuous", "The person's score for their final design.", "Final rating", **_SCORE
    ),
    Column("best_rating", "continuous", "The highest score or interval midpoint.", "Best rating", **_SCORE),
    Column("hesitation_seconds", "continuous", "Median visible time per rating.", "Hesitation (s)"),
    Column("stopped_early", "binary", "1 if the person stopped before a limit.", "Stopped early"),
    Column("assisted_generations", "count", "Screens with predicted ratings.", "Assisted screens", "info"),
    Column(
        "surrogate_error",
        "continuous",
        "Last cross-validated mean squared error, on a scale from 0 to 1.",
        "Surrogate's error",
        "info",
    ),
    Column(
        "surrogate_correlation",
        "continuous",
        "Last cross-validated correlation of predicted and given fitness.",
        "Surrogate's correlation",
        "info",
    ),
    Column("final_design", "text", "The final design's genes.", "Final design", "info"),
)

LOGGED = (
    Column("generation", "count", "The screen that was rated, from 1."),
    Column("genes", "text", "Each pattern's genes, by place on the screen; patterns are separated by `;`."),
    Column(
        "mean_rating", "continuous", "Mean of the person's own scores or interval midpoints on the screen."
    ),
    Column(
        "mean_fitness",
        "continuous",
        "Mean midpoint of the fitness that selection used, predictions included.",
    ),
    Column("interval_width", "continuous", "Mean width of the fitness intervals."),
)


def _mean(values: Any) -> float | None:
    known = values[~np.isnan(values)]
    return float(known.mean()) if known.size else None


def is_rated(generation: Data) -> Any:
    return ~np.isnan(generation["given"][:, 0])


def ratings_given(generations: Sequence[Data]) -> int:
    return sum(int(is_rated(generation).sum()) for generation in generations)


def genes_on_screen(generation: Data) -> str:
    return "; ".join(" ".join(map(str, genome)) for genome in generation["genomes"][generation["order"]])


def averages(generation: Data) -> dict[str, Cell]:
    return {
        "mean_rating": _mean(generation["given"]),
        "mean_fitness": _mean(generation["fitness"]),
        "interval_width": _mean(np.diff(generation["fitness"])),
    }


def progress(generations: Sequence[Data], satisfactory: float) -> Iterator[dict[str, int]]:
    """Running totals after each generation."""
    rated = shown = searched = 0
    distinct: set[bytes] = set()
    liked: set[bytes] = set()
    for number, generation in enumerate(generations, 1):
        genomes = generation["genomes"]
        produced = generation["searched" if "searched" in generation else "genomes"]
        rated, shown, searched = (
            rated + ratings_given([generation]),
            shown + len(genomes),
            searched + len(produced),
        )
        distinct.update(genome.tobytes() for genome in produced)
        liked.update(genome.tobytes() for genome in genomes[generation["given"].mean(1) > satisfactory])
        yield {
            "generations": number,
            "patterns_rated": rated,
            "patterns_shown": shown,
            "patterns_searched": searched,
            "distinct_patterns": len(distinct),
            "satisfactory_patterns": len(liked),
        }


def measure(state: Data) -> dict[str, Cell]:
    generations = state["generations"]
    *_, totals = progress(generations, state["satisfactory"])
    ratings = np.concatenate([each["given"][is_rated(each)].mean(1) for each in generations])
    seconds = np.concatenate([each["seconds"][is_rated(each)] for each in generations])
    surrogates = [each["surrogate"] for each in generations if "surrogate" in each]
    return {
        **totals,
        "final_rating": state["final"]["rating"],
        "best_rating": float(ratings.max()) if ratings.size else None,
        "hesitation_seconds": float(np.median(seconds)) if seconds.size else None,
        "stopped_early": int(not state["at_limit"]),
        "assisted_generations": len(surrogates),
        "surrogate_error": surrogates[-1]["error"] if surrogates else None,
        "surrogate_correlation": surrogates[-1]["correlation"] if surrogates else None,
        "final_design": state["final"]["design"],
    }
