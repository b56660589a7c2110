"""The batik paper's Table 4 and Figures 6 to 8, from a study's own data."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import mean, variance
from typing import Any

from evostudy.common.sections import Block, PairedTests, Paragraph, Plot, Section, Table
from evostudy.study.tasks.base import Period
from evostudy.study.tasks.rate import record

Rows = list[dict[str, Any]]

_EFFORT = {"generations": "Generations", "patterns_rated": "Rated", "patterns_searched": "Searched"}
_FEWEST_IN_A_MEAN = 4


def sections(periods: Sequence[Period]) -> list[Section]:
    runs = sorted(
        (period for period in periods if period.condition), key=lambda period: str(period.condition)
    )
    if not runs:
        return []
    totals = [
        {"participant": run.participant, "condition": run.condition, **record.measure(run.state)}
        for run in runs
    ]
    by_condition: dict[str, Rows] = {}
    for row in totals:
        by_condition.setdefault(str(row["condition"]), []).append(row)
    return [
        Section("Effort and search", [*_tables(by_condition), *_tests(totals)]),
        Section("Generation by generation", _curves(runs)),
    ]


def _tables(by_condition: Mapping[str, Rows]) -> list[Block]:
    effort: Rows = []
    surrogates: Rows = []
    for condition, rows in by_condition.items():
        effort.append({"Condition": condition, "Runs": len(rows)})
        for key, heading in _EFFORT.items():
            values = [float(row[key]) for row in rows]
            spread = variance(values) if len(values) > 1 else None
            effort[-1] |= {f"{heading}, mean": mean(values), f"{heading}, variance": spread}
        if assisted := [row for row in rows if row["assisted_generations"]]:
            correlations = [
                row["surrogate_correlation"] for row in assisted if row["surrogate_correlation"] is not None
            ]
            surrogates.append(
                {
                    "Condition": condition,
                    "Runs that used it": len(assisted),
                    "Mean squared error": mean(row["surrogate_error"] for row in assisted),
                    "Correlation": mean(correlations) if correlations else None,
                }
            )
    blocks: list[Block] = [
        Table("Generations, and patterns rated and searched (the paper's Table 4)", effort)
    ]
    if surrogates:
        caution = (
            "A surrogate can have a small error merely by predicting the average rating. Its correlation on "
            "held-out ratings shows whether it told patterns apart."
        )
        blocks += [Table("The surrogate at its last cross-validation", surrogates), Paragraph(caution)]
    return blocks


def _tests(totals: Rows) -> list[Block]:
    """Only where each person met several conditions, once each."""
    pairs = {(row["participant"], row["condition"]) for row in totals}
    if len(pairs) < len(totals) or len({participant for participant, _ in pairs}) == len(pairs):
        return []
    captions = {
        "generations": "Generations",
        "patterns_rated": "Patterns rated",
        "patterns_searched": "Patterns searched",
        "final_rating": "Rating of the final design",
    }
    return [
        PairedTests(f"{caption}, compared within people", totals, key) for key, caption in captions.items()
    ]


def _curves(runs: Sequence[Period]) -> list[Block]:
    longest: dict[str | None, int] = {}
    for run in runs:
        longest[run.condition] = max(longest.get(run.condition, 0), len(run.state["generations"]))
    means: Rows = []
    counts: Rows = []
    for run in runs:
        generations = run.state["generations"]
        totals = list(record.progress(generations, run.state["satisfactory"]))
        for index in range(longest[run.condition]):
            place = {"condition": run.condition, "generation": index + 1}
            counts.append(place | totals[min(index, len(totals) - 1)])
            if index < len(generations):
                means.append(place | record.averages(generations[index]))

    sizes = Counter(run.condition for run in runs)

    def plot(caption: str, rows: Rows, key: str) -> Plot:
        known = [row for row in rows if row[key] is not None]
        people = Counter((row["condition"], row["generation"]) for row in known)
        label = key.replace("_", " ")
        points = [
            {"condition": row["condition"], "generation": row["generation"], label: row[key]}
            for row in known
            if people[row["condition"], row["generation"]]
            >= min(_FEWEST_IN_A_MEAN, sizes[row["condition"]] // 2)
        ]
        return Plot(caption, points, "generation", label, "condition")

    plots = [
        plot("The person's own ratings", means, "mean_rating"),
        plot("Mean fitness (the paper's Figure 6a)", means, "mean_fitness"),
        plot("Mean width of the fitness interval (Figure 6b)", means, "interval_width"),
        plot("Different patterns searched so far (Figure 7)", counts, "distinct_patterns"),
        plot("Different patterns rated satisfactory so far (Figure 8)", counts, "satisfactory_patterns"),
    ]
    caution = (
        "Fitness can include predictions and a layout score, so its meaning differs between methods; "
        "compare methods on the person's own ratings. Means cover those still rating at that point, "
        "and end when few are left. Running totals keep a person's last value after they stop."
    )
    return [Paragraph(caution), *(each for each in plots if each.rows)]
