"""The exploration task's measures, and what it adds to a report."""

from collections.abc import Mapping, Sequence

import numpy as np

from evostudy.common.sections import Block, Cell, Paragraph, Pictures, Plot, Section, Table
from evostudy.engine.methods.imgep.diversity import constrained_curve, global_curve
from evostudy.engine.methods.imgep.explorer import score
from evostudy.engine.methods.imgep.region import Ranges, describe, inliers
from evostudy.study.tasks.base import Column, Data, Period

MEASURES = (
    Column(
        "constrained_diversity",
        "count",
        "Texture bins that hold a pattern in the scored region: the goal or else the last region set",
        "Constrained diversity",
    ),
    Column("global_diversity", "count", "Texture bins that hold any pattern", "Global diversity"),
    Column(
        "acceptance",
        "continuous",
        "The share of samples after the initial ones that fell inside the scored region",
        "Acceptance",
        minimum=0,
        maximum=1,
    ),
    Column(
        "own_acceptance",
        "continuous",
        "The share that fell inside the region that the sliders showed at the time; widening them raises it",
        "Acceptance in own region",
        minimum=0,
        maximum=1,
    ),
    Column(
        "seconds_per_inlier",
        "continuous",
        "Time that the search ran, without pauses, per sample in the scored region; empty if there was none",
        "Seconds per inlier",
    ),
    Column("region_changes", "count", "How often the region was changed", "Changes of region"),
    Column("favourites", "count", "Patterns marked as favourites at the end", "Favourites"),
    Column(
        "final_region", "text", "The ranges of the sliders at the end; empty if all were open", role="info"
    ),
)

_CURVE_POINTS = 20
_MOST_SHEETS = 12
_MOST_CHANGES = 300


def scored_region(state: Data) -> Ranges:
    return state["goal"] or state["region"]


def measure(state: Data) -> Mapping[str, Cell]:
    scores = score(state["history"], scored_region(state), state["initial"])
    return {
        "constrained_diversity": scores["constrained_diversity"],
        "global_diversity": scores["global_diversity"],
        "acceptance": scores["acceptance"],
        "own_acceptance": state["own_inliers"] / (len(state["history"]["features"]) - state["initial"]),
        "seconds_per_inlier": state["running_seconds"] / scores["inliers"] if scores["inliers"] else None,
        "region_changes": len(state["changes"]),
        "favourites": len(state["favourites"]),
        "final_region": describe(state["region"]),
    }


def sections(periods: Sequence[Period]) -> list[Section]:
    by_condition: dict[str, list[Period]] = {}
    for period in periods:
        by_condition.setdefault(period.condition or "all", []).append(period)
    curves = [row for period in periods for row in _curves(period)]
    changes = [
        {
            "Participant": period.participant,
            "Condition": period.condition,
            "After samples": at,
            "Region": text,
        }
        for period in periods
        for at, text in period.state["changes"]
    ]
    blocks: list[Block] = [
        Paragraph(
            "Diversity is the number of occupied bins in a texture space that is frozen for each system. "
            "Acceptance, constrained diversity and time per inlier are scored on the assigned goal region "
            "wherever there was one, whatever the sliders showed."
        ),
        Table("Means by condition", [_means(name, own) for name, own in by_condition.items()]),
        *(
            Plot(f"{heading} as the search went on", curves, x="Samples", y=heading, by="Condition")
            for heading in ("Constrained diversity", "Global diversity")
        ),
        *(
            Pictures(
                f"Favourites and varied inliers under {name}, for at most {_MOST_SHEETS} people",
                [
                    (period.participant, period.file(period.state["results"][".png"]))
                    for period in own[:_MOST_SHEETS]
                ],
            )
            for name, own in by_condition.items()
        ),
    ]
    if changes:
        shown = changes[:_MOST_CHANGES]
        blocks.append(Table(f"Changes of region: {len(shown)} of the {len(changes)} in events.csv", shown))
    return [Section("Exploration", blocks)] if periods else []


def _means(condition: str, periods: list[Period]) -> dict[str, Cell]:
    rows = [measure(period.state) for period in periods]
    means: dict[str, Cell] = {"Condition": condition, "Periods": len(rows)}
    for column in MEASURES:
        if column.role == "outcome":
            values = np.array([row[column.name] for row in rows if row[column.name] is not None])
            means[column.label] = float(values.mean()) if len(values) else None
    return means


def _curves(period: Period) -> list[dict[str, Cell]]:
    history = period.state["history"]
    overall = global_curve(history["textures"])
    inside = constrained_curve(history["textures"], inliers(history["features"], scored_region(period.state)))
    return [
        {
            "Condition": period.condition or "all",
            "Samples": count,
            "Constrained diversity": int(inside[count - 1]),
            "Global diversity": int(overall[count - 1]),
        }
        for count in np.unique(
            np.linspace(0, len(overall), _CURVE_POINTS + 1)[1:].clip(1).astype(int)
        ).tolist()
    ]
