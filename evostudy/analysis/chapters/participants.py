"""Participant flow, attrition, waiting, exclusions and who took part."""

from functools import partial

import pandas as pd

from evostudy.analysis.chapters.wording import Row, arm_heading, arm_name, counted, mean_and_sd, some_names
from evostudy.analysis.dataset import NUMERIC, Study, Variable
from evostudy.analysis.layout import plots
from evostudy.analysis.layout.blocks import Block, Chapter, Drawing, Note
from evostudy.analysis.layout.numbers import ABSENT, p_equals, percent
from evostudy.analysis.results import Analysis
from evostudy.analysis.stats.estimates import Result
from evostudy.common.sections import Paragraph, Table

_STATUS = {
    "idle": "left",
    "active": "still taking part",
    "waiting": "waiting",
    "screened_out": "screened out",
    "failed_check": "failed a check",
}
_SHOWN_ELSEWHERE = ("group", "failed_check", "periods_completed")
_MOST_ARMS_DRAWN = 4
_MOST_CATEGORIES = 12


def participants_chapter(analysis: Analysis) -> Chapter:
    flow, study = analysis.results["flow"], analysis.study
    blocks: list[Block] = [Paragraph(note) for note in analysis.data.notes]
    if not flow["enrolled"]:
        blocks.append(Paragraph("No one has taken part yet."))
    elif analysis.data.is_export and len(flow["sequences"]) <= _MOST_ARMS_DRAWN:
        blocks.append(_flow_chart(flow, study))
    blocks += _flow_table(analysis)
    blocks += _left_out(analysis)
    if analysis.data.is_export and flow["enrolled"]:
        blocks += _attrition(flow["attrition"]) + _waiting(flow["waiting"]) + _characteristics(analysis)
    return Chapter("Participants", blocks)


def _losses(flow: Result) -> dict[str, int]:
    statuses = {_STATUS.get(status, status): count for status, count in flow["not_allocated"].items()}
    losses = {"declined consent": flow["declined"], "withdrew (data erased)": flow["withdrawn"], **statuses}
    return {words: count for words, count in losses.items() if count}


def _stages(study: Study) -> list[str]:
    periods = range(1, study.rows_each + 1)
    return [f"Period {k} done" for k in periods] if study.design == "crossover" else ["Task done"]


def _flow_chart(flow: Result, study: Study) -> Drawing:
    losses = _losses(flow)
    allocated = sum(arm["allocated"] for arm in flow["sequences"].values())
    width = 96 // len(flow["sequences"])
    arms = []
    for label, arm in flow["sequences"].items():
        boxes = [f"{plots.wrapped(arm_heading(label, study), width, 1)}\nn = {arm['allocated']:,}"]
        started = arm["allocated"]
        for period, (stage, done) in enumerate(zip(_stages(study), arm["completed_period"], strict=True)):
            if study.design == "crossover":
                stage = plots.wrapped(f"Period {period + 1}: {study.sequences[label][period]}", width, 1)
            lost = f", {started - done:,} did not" if done < started else ""
            boxes.append(
                f"{stage}\n{done:,} completed{lost}"
                if study.design == "crossover"
                else f"{done:,} completed the task{lost}"
            )
            started = done
        excluded = f"\n{arm['excluded']:,} excluded" if arm["excluded"] else ""
        arms.append([*boxes, f"Analysed: n = {arm['analysed']:,}{excluded}"])
    top = [
        f"Arrived: n = {allocated + sum(losses.values()):,}",
        f"Allocated{', data kept' * bool(flow['withdrawn'])}: n = {allocated:,}",
    ]
    aside = "\n".join(f"{count:,} {words}" for words, count in losses.items())
    draw = partial(plots.flow_chart, top=top, aside=aside, arms=arms)
    return Drawing("Participant flow.", draw, 0.6 * (len(arms[0]) + 2.3))


def _flow_table(analysis: Analysis) -> list[Block]:
    flow, study = analysis.results["flow"], analysis.study
    first = "Sequence" if study.design == "crossover" else "Group"
    counts = {
        arm_name(label, study): {"Allocated" if analysis.data.is_export else "In the file": arm["allocated"]}
        | dict(zip(_stages(study), arm["completed_period"], strict=True))
        | ({"Finished": arm["status"].get("finished", 0)} if analysis.data.is_export else {})
        | {"Excluded": arm["excluded"], "Analysed": arm["analysed"]}
        for label, arm in flow["sequences"].items()
    }
    if len(counts) > 1:
        counts["All"] = {key: sum(row[key] for row in counts.values()) for key in next(iter(counts.values()))}
    blocks: list[Block] = [Table("Participant flow", [{first: name, **row} for name, row in counts.items()])]
    if losses := _losses(flow):
        blocks.append(
            Note(f"Not counted: {', '.join(f'{count:,} {words}' for words, count in losses.items())}.")
        )
    return blocks


def _left_out(analysis: Analysis) -> list[Block]:
    groups: dict[tuple[str, str], list[str]] = {}
    for entry in analysis.results["exclusions"]:
        when = "After outcomes were seen" if entry["after_reveal"] else "Before outcomes were seen"
        groups.setdefault((entry["reason"], when), []).append(entry["participant"])
    missing = analysis.people.index.difference(analysis.analysed)
    for status, names in analysis.people.loc[missing].groupby("status").groups.items():
        reason = (
            f"Incomplete: {_STATUS[str(status)]}" if status in _STATUS else "A period or its value is missing"
        )
        groups[reason, ""] = list(names)
    if not groups:
        return []
    rows: list[Row] = [
        {
            "Reason": reason,
            "n": len(names),
            "Participants": some_names(names),
            **({"Decided": when} if when and analysis.data.is_export else {}),
        }
        for (reason, when), names in groups.items()
    ]
    return [Table("Everyone who is left out of the main result", rows)]


def _attrition(attrition: Result) -> list[Block]:
    rows: list[Row] = [
        {
            "Condition": name,
            "Started": counts["started"],
            "Completed": counts["completed"],
            "Still in progress": counts["in_progress"],
            "Left": counts["left"],
            "Share who left": percent(counts["share_left"]),
        }
        for name, counts in attrition["conditions"].items()
    ]
    note = "Places are refilled, so equal arms do not show that dropout was equal."
    if attrition["p"] is not None:
        note += f" {attrition['test']} of left against completed: {p_equals(attrition['p'])}."
    return [Table("Attrition, by the condition in progress", rows), Note(note)]


def _waiting(waiting: Result) -> list[Block]:
    rows: list[Row] = [
        {
            "Condition": name,
            "Screens": waits["screens"],
            "Median (ms)": round(waits["median_ms"]),
            "95th percentile (ms)": round(waits["p95_ms"]),
            "Longest (ms)": round(waits["longest_ms"]),
            "Total per person (s)": waits["seconds_per_person"],
        }
        for name, waits in waiting.items()
    ]
    note = Note("A slower condition can make people stop sooner, whatever its pictures are like.")
    return (
        [Table("Waiting for a screen, by condition", rows), note]
        if rows
        else [Paragraph("No waits were logged.")]
    )


def _characteristics(analysis: Analysis) -> list[Block]:
    people, study = analysis.people, analysis.study
    arms = {arm_heading(label, study): people[people["sequence"] == label] for label in study.sequences}
    groups = (arms if 1 < len(arms) <= 6 else {}) | {"All": people}
    rows = [row for variable in analysis.data.asked.values() for row in _characteristic(variable, groups)]
    caption = f"Characteristics and answers of the {counted(len(people), 'participant')} not excluded"
    return [Table(caption, rows), Note("Mean (SD), or count (share of those who answered).")] if rows else []


def _characteristic(variable: Variable, groups: dict[str, pd.DataFrame]) -> list[Row]:
    answers = {name: rows[variable.column].replace("", None).dropna() for name, rows in groups.items()}
    if answers["All"].empty or variable.column in _SHOWN_ELSEWHERE:
        return []
    if variable.type in ("binary", "category"):
        options = [1] if variable.type == "binary" else answers["All"].value_counts().index[:_MOST_CATEGORIES]
        return [
            {
                "Characteristic": variable.label
                if variable.type == "binary"
                else f"{variable.label}: {option}",
                **{name: _share(values == option) for name, values in answers.items()},
            }
            for option in options
        ]
    if variable.type not in NUMERIC:
        return []
    return [
        {"Characteristic": variable.label, **{name: mean_and_sd(values) for name, values in answers.items()}}
    ]


def _share(matches: pd.Series) -> str:
    return f"{matches.sum():,} ({matches.mean():.0%})" if len(matches) else ABSENT
