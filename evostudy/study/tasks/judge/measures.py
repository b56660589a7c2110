import numpy as np

from evostudy.common.sections import Cell
from evostudy.engine.methods.immune.space import Space
from evostudy.study.tasks.base import Column, Data
from evostudy.study.tasks.judge import queue

EXTREMITY = "for Biomorphs the mean size of genes 1 to 8, otherwise from 0 (the centre) to 1 (a corner)"

MEASURES = (
    Column(
        "rejection_rate",
        "continuous",
        "Share of the figures that were rejected",
        "Rejection rate",
        minimum=0,
        maximum=1,
    ),
    Column(
        "median_reaction_ms",
        "continuous",
        "Median time from a figure appearing to its answer",
        "Reaction time (ms)",
    ),
    Column("gene_extremity", "continuous", f"How extreme the figures' genes were: {EXTREMITY}", role="info"),
    Column("figures", "count", "Figures judged, without answers that were taken back", role="info"),
    Column("rejections", "count", "Figures rejected", role="info"),
    Column("coverage", "continuous", "Share of the space that the filter's detectors cover", role="info"),
    Column("filter_members", "count", "People whose detectors made the filter", role="info"),
    Column(
        "survivors",
        "category",
        "found; rare (found, but from only some of the gaps between detectors); none (proved); "
        "or unknown (none found, and none ruled out). With the last two, no figure was shown",
        role="info",
    ),
)

LOGGED = (
    Column("condition", "category", "The condition that the judged figure came from"),
    Column("coverage", "continuous", "In training, the share of the space covered after this answer"),
)


def answers_to(state: Data, condition: str | None) -> list[Data]:
    """A block that has one condition holds it under the name ""."""
    if condition not in state.get("filters", ()):
        return state["answers"]
    return [answer for answer in state["answers"] if state["conditions"][answer["figure"]] == condition]


def measure(state: Data, condition: str | None, space: Space) -> dict[str, Cell]:
    answers = answers_to(state, condition)
    rejections = len(queue.rejected(answers))
    row: dict[str, Cell] = dict.fromkeys(column.name for column in MEASURES)
    row |= {"figures": len(answers), "rejections": rejections}
    if answers:
        row["rejection_rate"] = rejections / len(answers)
        row["median_reaction_ms"] = float(np.median([answer["reaction_ms"] for answer in answers]))
        shown = state["points"][[answer["figure"] for answer in answers]]
        row["gene_extremity"] = float(space.extremity(shown).mean())
    if state["mode"] == "train":
        return row | {"coverage": queue.coverage(answers), "filter_members": 1, "survivors": "found"}
    used = state["filters"].get(condition) or state["filters"][""]
    return row | {key: used[key] for key in ("coverage", "filter_members", "survivors")}
