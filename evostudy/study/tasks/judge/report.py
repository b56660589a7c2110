"""What the judge task adds to a report."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean, median, stdev
from typing import Any

import numpy as np

from evostudy.common.pictures import encode
from evostudy.common.sections import Block, PairedTests, Paragraph, Pictures, Plot, Section, Table
from evostudy.engine.methods.immune.filter import ImmuneFilter
from evostudy.study.tasks.base import Period
from evostudy.study.tasks.judge import measures, queue

Row = dict[str, Any]

FIGURES_PER_GROUP = 16
GROUPS_PICTURED = 12


def sections(periods: Sequence[Period], immune: ImmuneFilter) -> list[Section]:
    trainings = [period for period in periods if period.state["mode"] == "train"]
    tests = [period for period in periods if period.state["mode"] == "test"]
    found = [_training(trainings, immune)] if trainings else []
    rows = [row for period in tests for row in _rows(period, immune)]
    if any(row["figures"] for row in rows):
        found += [_rates([row for row in rows if row["figures"]]), _extremity(rows, tests, immune)]
    if any(row["stream"] == "group" for row in rows):
        found.append(_consensus(rows, immune))
    return found


def _rows(period: Period, immune: ImmuneFilter) -> list[Row]:
    state = period.state
    group_sizes = [used["filter_members"] for used in state["filters"].values() if used["stream"] == "group"]
    return [
        {
            "participant": period.participant,
            "group": period.group,
            "size": max(group_sizes, default=None),
            "condition": name or period.condition,
            "stream": used["stream"],
            "genomes": state["genomes"][[answer["figure"] for answer in measures.answers_to(state, name)]],
            **measures.measure(state, name, immune.space),
        }
        for name, used in state["filters"].items()
    ]


def _by(rows: Iterable[Row], *keys: str) -> dict[tuple[Any, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[key] for key in keys)].append(row)
    return groups


def _only(rows: Iterable[Row], *keys: str) -> list[Row]:
    return [{key: row[key] for key in keys} for row in rows]


def _describe(values: Sequence[float]) -> Row:
    spread = stdev(values) if len(values) > 1 else None
    return {"People": len(values), "Mean": fmean(values), "SD": spread, "Median": median(values)}


def _training(periods: Sequence[Period], immune: ImmuneFilter) -> Section:
    rows: list[Row] = [measures.measure(period.state, None, immune.space) for period in periods]
    labels = {
        "figures": "Figures judged",
        "rejections": "Detectors made",
        "coverage": "Share of the space covered",
        "median_reaction_ms": "Median reaction time (ms)",
    }
    table = [
        {"Measure": label, **_describe(values), "Least": min(values), "Most": max(values)}
        for key, label in labels.items()
        for values in [[row[key] for row in rows]]
    ]
    return Section("Training the filters", [Table("Per person", table)])


def _rates(rows: list[Row]) -> Section:
    by_size = sorted(_by(rows, "size").items(), key=lambda item: item[0][0] or 0)
    table = [
        {"Group size": size, "Stream": condition, **_describe([row["rejection_rate"] for row in people])}
        for (size,), same_size in by_size
        for (condition,), people in _by(same_size, "condition").items()
    ]
    rates = ("participant", "condition", "rejection_rate")
    points = [{"Stream": row["condition"], "Rejection rate": row["rejection_rate"]} for row in rows]
    blocks: list[Block] = [
        Table("Rejection rate by stream and group size", table),
        Plot("Rejection rate by stream", points, "Stream", "Rejection rate", kind="bar"),
    ]
    if len(_by(rows, "participant")) < len(rows):
        blocks.append(PairedTests("Everyone, paired by person", _only(rows, *rates), "rejection_rate"))
        blocks += [
            PairedTests(f"People in groups of {size}", _only(people, *rates), "rejection_rate")
            for (size,), people in by_size
            if len(by_size) > 1 and size and len(_by(people, "participant")) > 1
        ]
    if any(row["stream"] == "group" for row in rows):
        blocks += _by_group(rows)
    return Section("Rejection rates", blocks)


def _by_group(rows: list[Row]) -> list[Block]:
    caution = (
        "Members of a group share one filter, so their results on the group stream are not independent, and "
        "every test in this report that is paired by person overstates the evidence about that stream. Group "
        "size is the number of people whose detectors were in the filter."
    )
    if len(_by(rows, "group")) < 2:
        return [Paragraph(f"{caution} With a single group, such a test describes this one filter only.")]
    means = [
        {
            "group": group,
            "condition": condition,
            "rejection_rate": fmean(row["rejection_rate"] for row in people),
        }
        for (group, condition), people in _by(rows, "group", "condition").items()
    ]
    return [
        Paragraph(f"{caution} The next tests count each group once; they need six groups to reach p < .05."),
        PairedTests("Group means, paired by group", means, "rejection_rate", unit="group"),
    ]


def _extremity(rows: list[Row], tests: Sequence[Period], immune: ImmuneFilter) -> Section:
    table = [
        {"Stream": condition, **_describe([row["gene_extremity"] for row in people])}
        for (condition,), people in _by((row for row in rows if row["figures"]), "condition").items()
    ]
    halves = [row for period in tests for row in _halves(period, immune)]
    blocks: list[Block] = [
        Paragraph(
            "Detectors reach the corners of the space least often, so survivors have more extreme genes "
            "whatever people's taste. If extreme genes are liked or disliked for their own sake, that is "
            f"confounded with the filter. Extremity is {measures.EXTREMITY}."
        ),
        Table("Gene extremity by stream", table),
    ]
    if halves:
        caption = "Rejection of each person's milder and more extreme halves of the unfiltered figures"
        blocks.append(PairedTests(caption, halves, "rejection_rate"))
    return Section("Gene extremity", blocks)


def _halves(period: Period, immune: ImmuneFilter) -> list[Row]:
    state = period.state
    name = next((name for name, used in state["filters"].items() if used["stream"] == "unfiltered"), None)
    answers = [] if name is None else measures.answers_to(state, name)
    if len(answers) < 2:
        return []
    extremity = immune.space.extremity(state["points"][[answer["figure"] for answer in answers]])
    halves = np.array_split(np.argsort(extremity, kind="stable"), 2)
    return [
        {
            "participant": period.participant,
            "condition": label,
            "rejection_rate": len(queue.rejected([answers[index] for index in half])) / len(half),
        }
        for label, half in zip(("milder", "more extreme"), halves, strict=True)
    ]


def _consensus(rows: list[Row], immune: ImmuneFilter) -> Section:
    verdicts = {
        "found": "exists",
        "rare": "exists, but is so rare that the figures come from only part of it",
        "none": "none: the detectors cover every figure",
        "unknown": "unknown: no figure was found, and none was ruled out",
    }
    # A withdrawal changes the filter for members who come later, so a group can have several.
    filters = _by((row for row in rows if row["stream"] == "group"), "group", "filter_members", "coverage")
    ordered = sorted(filters.items(), key=lambda item: (item[0][0] or 0, -item[0][1]))
    table = [
        {
            "Group": group,
            "Members in the filter": members,
            "People tested": len(people),
            "Share of the space left": 1 - coverage,
            "Consensus": verdicts[people[0]["survivors"]],
        }
        for (group, members, coverage), people in ordered
    ]
    sheets = [
        Pictures(
            f"Figures that passed the filter of group {group} (size {members})",
            [
                (str(number), encode(picture))
                for number, picture in enumerate(
                    immune.medium.render(people[0]["genomes"][:FIGURES_PER_GROUP]), 1
                )
            ],
        )
        for (group, members, _), people in ordered[:GROUPS_PICTURED]
        if people[0]["figures"]
    ]
    return Section("Consensus", [Table("Each group's filter", table), *sheets])
