"""The tables of each outcome, and of all of them together."""

from evostudy.analysis.chapters.outcome_figures import effects_figure, outcome_figure
from evostudy.analysis.chapters.wording import (
    Row,
    arm_heading,
    counted,
    difference_name,
    reasons,
    some_names,
    t_row,
    test_row,
    tests_table,
)
from evostudy.analysis.layout.blocks import Block, Caution, Chapter, Heading, Note
from evostudy.analysis.layout.numbers import bounded, bounds, number, p_equals
from evostudy.analysis.results import Analysis
from evostudy.analysis.stats.estimates import Result
from evostudy.common.sections import Paragraph, Table

_SOURCES = {
    "sequence": "Sequence (carry-over)",
    "participant_within_sequence": "Participants within sequence",
    "treatment": "Condition",
}
_CHECKS = {
    "rank_sum_on_period_differences": "Rank-sum on period differences (adjusts for period)",
    "wilcoxon_signed_rank": "Wilcoxon signed-rank",
    "rm_anova_ignoring_period": "Repeated-measures ANOVA",
    "friedman": "Friedman",
    "welch_anova": "Welch's ANOVA",
    "kruskal_wallis": "Kruskal-Wallis",
}
_PAIRWISE = {
    "pairwise_paired_t": "Paired t",
    "pairwise_signed_rank": "Wilcoxon signed-rank",
    "pairwise_welch": "Welch's t",
    "pairwise_rank_sum": "Rank-sum",
    "pairwise_fisher": "Fisher's exact",
}
COUNT_TESTS = {
    "prescott_trend_two_sided_p": "Prescott (adjusts for period, keeps ties)",
    "mainland_gart_p": "Mainland-Gart (adjusts for period, drops ties)",
}


def headline_chapter(analysis: Analysis) -> Chapter:
    if analysis.headline is None:
        return Chapter("", [])
    outcome = analysis.results["outcomes"][analysis.headline]
    title = "Primary outcome" if outcome["role"] == "primary" else "First outcome"
    return Chapter(title, _in_full(analysis, analysis.headline))


def other_outcomes_chapter(analysis: Analysis) -> Chapter:
    columns = list(analysis.results["outcomes"])[1:] if len(analysis.measures) else []
    return Chapter(
        "Other outcomes in full", [block for name in columns for block in _in_full(analysis, name)]
    )


def overview_chapter(analysis: Analysis) -> Chapter:
    outcomes = list(analysis.results["outcomes"].values())
    if len(outcomes) < 2:
        return Chapter("", [])
    if not analysis.study.compares:
        rows = [
            {"Outcome": outcome["label"], "Condition": name} | _description(summary)
            for outcome in outcomes
            for name, summary in outcome["conditions"].items()
        ]
        return Chapter("All outcomes", [Table("All outcomes", rows)])
    adjusted = ", adjusted for period" if analysis.study.design == "crossover" else ""
    caption = f"All outcomes: means, and the planned comparison{adjusted}"
    note = [
        *reasons({each["label"]: each["main"]["test"] for each in outcomes}),
        "Holm's correction runs over all outcomes but the primary.",
    ]
    if analysis.study.plan.secondary:
        note.append("For a secondary outcome, it runs over the secondary ones only.")
    if analysis.study.is_within and analysis.study.plan.missing == "mixed_model":
        note.append("Means are of complete cases; the comparison uses everyone.")
    table = Table(caption, [_overview_row(outcome) for outcome in outcomes])
    return Chapter("All outcomes", [table, Note(" ".join(note)), *effects_figure(analysis)])


def _description(summary: Result) -> Row:
    spread = {"SD": summary["sd"], "Median": summary["median"], "95% CI": bounds(summary["ci95"])}
    return {"n": summary["n"], "Mean": summary["mean"], **spread}


def _overview_row(outcome: Result) -> Row:
    main = outcome["main"]
    test = main["test"]
    row: Row = {"Outcome": outcome["label"], "Role": outcome["role"], "n": main["n"]}
    row |= {f"Mean, {name}": cell["mean"] for name, cell in outcome["conditions"].items()}
    if "t" in test:
        row |= {"Difference": test["estimate"], "95% CI": bounds(test["ci95"])}
    else:
        row |= {"F": test["F"], "df": f"{test['df']}, {test['df_error']}" if test["F"] is not None else None}
    return row | {"p": main["p"], "Holm p": main.get("p_holm", "")}


def _in_full(analysis: Analysis, column: str) -> list[Block]:
    outcome, variable = analysis.results["outcomes"][column], analysis.data.measured[column]
    label = outcome["label"]
    about = [f"{outcome['role'].capitalize()} outcome ({variable.type}; column {column})."]
    if variable.meaning and variable.meaning != label:
        about.append(variable.meaning + "." * (variable.meaning[-1] not in ".?"))
    if outcome["incomplete"] and column != analysis.headline:
        names = outcome["incomplete"]
        about.append(
            f"{counted(len(names), 'participant')} without a full set of values: {some_names(names)}."
        )
    blocks: list[Block] = [Heading(label), Paragraph(" ".join(about))]
    if not outcome["n_complete"]:
        blocks.append(
            Caution("No participant has a full set of values, so complete cases are not estimable.")
        )
        has_model = outcome.get("main", {}).get("p") is not None
        return blocks + _estimates(outcome, analysis) if has_model else blocks
    blocks += [outcome_figure(analysis, column), *_cells(outcome, analysis)]
    if "main" in outcome:
        blocks += _estimates(outcome, analysis)
        anova = {_SOURCES.get(source, source.capitalize()): row for source, row in outcome["anova"].items()}
        note = "Period and condition are adjusted for each other, so the rows need not add up to the total."
        is_unequal = "period" in outcome["anova"] and len(set(outcome["n_complete_by_sequence"].values())) > 1
        blocks += tests_table(
            f"{label}: analysis of variance", "Source", anova, _anova_row, note * is_unequal
        )
        blocks += _checks(outcome, analysis)
    return blocks


def _cells(outcome: Result, analysis: Analysis) -> list[Block]:
    rows = [{"Condition": name} | _description(summary) for name, summary in outcome["conditions"].items()]
    blocks: list[Block] = [Table(f"{outcome['label']}: by condition", rows)]
    if sizes := outcome.get("effect_size"):
        blocks.append(
            Note(
                f"Within-person correlation r = {bounded(sizes['correlation'])}. The mean difference is "
                f"dz = {number(sizes['d_z'])} in SDs of the differences, and d = {number(sizes['d_av_rms'])} "
                "in the root mean square of the two conditions' SDs."
            )
        )
    if analysis.study.design == "crossover":
        arms: dict[str, Row] = {}
        for cell in sorted(outcome["cells"], key=lambda cell: (cell["sequence"], cell["period"])):
            row = arms.setdefault(
                cell["sequence"], {"Sequence": arm_heading(cell["sequence"], analysis.study), "n": cell["n"]}
            )
            row[f"Period {cell['period']}"] = (
                f"{cell['condition']}: {number(cell['mean'])} ({number(cell['sd'])})"
            )
        blocks.append(Table(f"{outcome['label']}: mean (SD) by sequence and period", list(arms.values())))
    return blocks


def _estimates(outcome: Result, analysis: Analysis) -> list[Block]:
    study, main = analysis.study, outcome["main"]
    models = {"complete_cases": outcome, "mixed_model": outcome.get("mixed_model_all_rows")}
    adjusted = ", adjusted for period" if study.design == "crossover" else ""
    tests = {}
    for method, model in sorted(models.items(), key=lambda item: item[0] != main["method"]):
        for test in model["contrasts"].values() if model else ():
            how = f", mixed model (n = {model['n']:,})" if model and method == "mixed_model" else adjusted
            tests[difference_name(test) + how] = test
    note = "The planned analysis comes first."
    if study.is_ab_ba:
        tests |= {
            "Adjusted for period, unequal variances (Welch)": outcome["treatment_welch"],
            "Paired t, ignoring period": outcome["paired_t"],
            "First period only": outcome["first_period_only"],
            "Period 2 − period 1": outcome["period"],
            "Carry-over: difference in totals between arms": outcome["carryover_totals"],
        }
        note += (
            " Carry-over is described only: choosing the analysis by its test would inflate the error rate."
        )
    row = _contrast_row if len(main["contrasts"]) > 1 else t_row
    return tests_table(
        f"{outcome['label']}: differences",
        "Contrast",
        tests,
        row,
        note * (len(tests) > len(main["contrasts"])),
    )


def _contrast_row(test: Result) -> Row:
    return t_row(test) | {"Holm p": test["p_holm"]}


def _anova_row(row: Result) -> Row:
    return {
        "SS": row["ss"],
        "df": row["df"],
        "MS": row.get("ms", ""),
        "F": row.get("F", ""),
        "p": row.get("p", ""),
    }


def _check_row(test: Result) -> Row:
    method = (
        ""
        if "p_exact" not in test or test["p"] is None
        else "exact"
        if test["p_exact"]
        else "normal approximation"
    )
    details = [
        test.get("details", method),
        counted(test["n_zero"], "tie") + " dropped" if test.get("n_zero") else "",
    ]
    if test.get("mauchly_p") is not None:
        details = [f"Mauchly's W = {bounded(test['mauchly_w'])}, {p_equals(test['mauchly_p'])}"]
    row = {"Details": "; ".join(filter(None, details)), **test_row(test)}
    return row | ({"Holm p": test["p_holm"]} if test.get("is_one_of_many") else {})


def _checks(outcome: Result, analysis: Analysis) -> list[Block]:
    tests = {}
    for key, name in _CHECKS.items():
        if key in outcome:
            tests[name] = test = outcome[key]
            if "epsilon" in test:
                epsilon = test["epsilon"]
                tests["The same, Greenhouse-Geisser corrected"] = {
                    "F": test["F"],
                    "df": epsilon * test["df"],
                    "df_error": epsilon * test["df_error"],
                    "p": test["p_greenhouse_geisser"],
                    "details": f"ε = {bounded(epsilon)}",
                }
    for key, name in _PAIRWISE.items():
        for test in outcome.get(key, {}).values():
            tests[f"{name}, {difference_name(test)}"] = test | {"is_one_of_many": len(outcome[key]) > 1}
    note = "These ignore period unless they say otherwise." if analysis.study.design == "crossover" else ""
    if binary := outcome.get("binary"):
        for key, name in (COUNT_TESTS | {"mcnemar_exact_p": "McNemar"}).items():
            reason = {"not_estimable": binary["not_estimable"]} if binary[key] is None else {}
            tests[name] = {"p": binary[key], "details": "exact", **reason}
        for name, (first, tied, second) in zip(
            analysis.study.conditions, binary["table_rows_AB_BA_columns_first_tie_second"], strict=True
        ):
            note += f" {name} first: period 1 higher for {first}, period 2 for {second}, tied for {tied}."
    return (
        tests_table(f"{outcome['label']}: checks under other assumptions", "Test", tests, _check_row, note)
        if tests
        else []
    )
