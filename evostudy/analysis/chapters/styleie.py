"""The analyses of the StyleIE paper, for setting a study beside it."""

from evostudy.analysis.chapters.outcome_figures import generations_figure
from evostudy.analysis.chapters.wording import (
    Row,
    mean_and_sd,
    test_row,
    tests_table,
)
from evostudy.analysis.layout.blocks import Block, Chapter
from evostudy.analysis.results import Analysis
from evostudy.analysis.stats.estimates import Result
from evostudy.common.sections import Paragraph, Table


def generations_chapter(analysis: Analysis) -> Chapter:
    columns = {"total_generations": "Total", "best_generation": "Chosen", "generation_ratio": "Ratio"}
    rows = (
        analysis.measures.dropna(subset=list(columns))
        if set(columns) <= set(analysis.data.measured)
        else None
    )
    if rows is None or rows.empty:
        return Chapter("", [])
    table: list[Row] = []
    keys = ["sequence", "condition"] if analysis.study.is_ab_ba else ["condition"]
    for _, cell in rows.groupby(keys):
        row: Row = {**{key.capitalize(): cell[key].iloc[0] for key in keys}, "n": len(cell)}
        table.append(row | {heading: mean_and_sd(cell[column]) for column, heading in columns.items()})
    text = (
        "The generation ratio is the generation of the picture a person chose, divided by the number of "
        "generations they saw. Near 1, pictures kept improving until they stopped. Every completed "
        "period is shown."
    )
    blocks: list[Block] = [
        Paragraph(text),
        generations_figure(analysis, rows),
        Table("Generations: mean (SD)", table),
    ]
    return Chapter("Generation ratios", blocks)


def battery_chapter(analysis: Analysis) -> Chapter:
    study = analysis.study
    outcomes = [
        each
        for each in analysis.results["outcomes"].values()
        if "styleie_battery" in each and each["n_complete"]
    ]
    blocks: list[Block] = []
    for outcome in outcomes:
        battery = outcome["styleie_battery"]
        tests = {
            "One-way ANOVA over the four cells": battery["one_way_four_cells"],
            "Paired t, pooled": outcome["paired_t"],
        }
        for name, arm in zip(study.conditions, battery["paired_t_by_arm"].values(), strict=True):
            tests[f"Paired t, {name} first"] = arm
        for name, arms in zip(study.conditions, battery["between_arms"].values(), strict=True):
            tests[f"{name} between arms, Student's t"] = arms["student"]
            tests[f"{name} between arms, Welch's t"] = arms["welch"]
            tests[f"{name} between arms, variance ratio"] = arms["variance_ratio"]
        blocks += tests_table(f"{outcome['label']}: the StyleIE paper's tests", "Test", tests, _battery_row)
    if not blocks:
        return Chapter("", [])
    first, second = study.conditions
    text = (
        "These are the tests of the StyleIE study, for comparison with that paper. They are exploratory and "
        "not adjusted for their number. The one-way ANOVA treats each person's two values as independent, "
        "and the "
        f"paired tests mix any period effect into the difference. Paired differences are {first} − {second}; "
        f"arms are compared as {first} first minus {second} first."
    )
    return Chapter("The StyleIE paper's tests", [Paragraph(text), *blocks])


def _battery_row(test: Result) -> Row:
    return {"Difference": test.get("estimate", ""), **test_row(test)}
