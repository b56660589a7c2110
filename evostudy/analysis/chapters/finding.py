"""The answer to the study's question, and what a reader must know before trusting it."""

from evostudy.analysis.chapters.wording import (
    counted,
    difference_name,
    listed,
    statistic,
    test_row,
    tests_table,
)
from evostudy.analysis.layout.blocks import Block, Caution, Chapter, Finding
from evostudy.analysis.layout.numbers import alike, bounded, bounds, number, p_equals, percent
from evostudy.analysis.results import Analysis
from evostudy.analysis.stats.estimates import Result
from evostudy.common.sections import Cell


def finding(analysis: Analysis) -> Finding:
    if analysis.headline is None:
        return Finding("No outcome", "This study has no numeric outcome, so no difference can be estimated.")
    outcome = analysis.results["outcomes"][analysis.headline]
    label = "Primary outcome" if outcome["role"] == "primary" else "Exploratory: no primary outcome was named"
    if "main" not in outcome:
        return Finding("Described, not compared", _described(outcome))
    main = outcome["main"]
    if main["p"] is None:
        return Finding(label, _not_estimable(outcome))
    # An outcome that leads only by coming first is judged with the others, not alone.
    significant = main.get("p_holm", main["p"]) < analysis.study.plan.alpha
    plain = (
        _plain_pair(outcome, significant)
        if "t" in main["test"]
        else _plain_many(outcome, significant, analysis)
    )
    return Finding(label, f"{plain} {_equivalence(main, significant)}".strip(), _apa(outcome, analysis))


def finding_chapter(analysis: Analysis) -> Chapter:
    blocks: list[Block] = [finding(analysis)]
    blocks += map(Caution, cautions(analysis))
    before = analysis.results["as_planned_at_reveal"]
    if before and "main" in before and analysis.headline:
        now = analysis.results["outcomes"][analysis.headline]
        versions = {"As planned when outcomes were first seen": before, "As now planned": now}
        tests = {name: version["main"]["test"] | version for name, version in versions.items()}
        caption = "The primary result without and with the later decisions"
        blocks += tests_table(caption, "Analysis", tests, _version_row)
    return Chapter("Finding", blocks)


def cautions(analysis: Analysis) -> list[str]:
    results, study = analysis.results, analysis.study
    found = []
    if before := results["as_planned_at_reveal"]:
        settings = [f"“{name}”" for name in before["plan_changes"]]
        decisions = [f"the plan was changed ({', '.join(settings)})"] if settings else []
        if before["late_exclusions"]:
            decisions.append(f"{counted(before['late_exclusions'], 'participant')} came to be excluded")
        found.append(f"After the outcomes had been seen, {listed(decisions)}.")
        if "not_estimable" in before:
            found.append(f"The earlier plan cannot be applied: {before['not_estimable']}.")
    sequences = results["flow"]["sequences"].values()
    allocated, analysed = (sum(arm[key] for arm in sequences) for key in ("allocated", "analysed"))
    if analysed < allocated:
        excluded = len(results["exclusions"])
        parts = [(excluded, "excluded"), (allocated - analysed - excluded, "with a period or value missing")]
        why = listed(f"{count:,} {words}" for count, words in parts if count)
        found.append(f"This result rests on {analysed:,} of {counted(allocated, 'participant')}: {why}.")
    finished = sum(arm["status"].get("finished", 0) for arm in sequences)
    if study.quota and finished < study.quota:
        found.append(
            f"Only {finished:,} of the planned {study.quota:,} have finished. Stopping because of an interim "
            "result makes false findings more likely than the p value says."
        )
    attrition = results["flow"].get("attrition", {}).get("p")
    if attrition is not None and attrition < study.plan.alpha:
        found.append(
            f"People left during some conditions more often than during others ({p_equals(attrition)}), "
            "so those who remain may not be a fair sample."
        )
    return found + (_disagreeing_check(analysis) if analysis.headline else [])


def exact_check(outcome: Result) -> tuple[str, float] | None:
    """The test without distributional assumptions that answers the same question as the main one."""
    if "binary" in outcome:
        name, p = "Prescott's exact test", outcome["binary"]["prescott_trend_two_sided_p"]
    elif "rank_sum_on_period_differences" in outcome:
        name, p = "The rank-sum test on period differences", outcome["rank_sum_on_period_differences"]["p"]
    elif "wilcoxon_signed_rank" in outcome:
        name, p = "Wilcoxon's signed-rank test", outcome["wilcoxon_signed_rank"]["p"]
    elif "friedman" in outcome:
        name, p = "Friedman's test", outcome["friedman"]["p"]
    elif "kruskal_wallis" in outcome:
        name, p = "The Kruskal-Wallis test", outcome["kruskal_wallis"]["p"]
    elif "pairwise_fisher" in outcome:
        name, p = "Fisher's exact test", next(iter(outcome["pairwise_fisher"].values()))["p"]
    elif "pairwise_rank_sum" in outcome:
        name, p = "The rank-sum test", next(iter(outcome["pairwise_rank_sum"].values()))["p"]
    else:
        return None
    return None if p is None else (name, p)


def _disagreeing_check(analysis: Analysis) -> list[str]:
    outcome, alpha = analysis.results["outcomes"][analysis.headline], analysis.study.plan.alpha
    check = exact_check(outcome)
    if not check or outcome["main"]["p"] is None or (check[1] < alpha) == (outcome["main"]["p"] < alpha):
        return []
    return [
        f"{check[0]}, which assumes less, falls on the other side of α = {alpha:g} ({p_equals(check[1])})."
    ]


def _version_row(version: Result) -> dict[str, Cell]:
    estimate = {"Estimate": version["estimate"], "95% CI": bounds(version["ci95"])} if "t" in version else {}
    return {"Outcome": version["label"], "n": version["main"]["n"], **estimate, **test_row(version)}


def _described(outcome: Result) -> str:
    means = []
    for name, cell in outcome["conditions"].items():
        if cell["n"]:
            spread = f" (95% CI {' to '.join(alike(cell['ci95']))})" if cell["ci95"] else ""
            where = f" with {name}" if len(outcome["conditions"]) > 1 else ""
            means.append(f"{number(cell['mean'])}{spread} over {counted(cell['n'], 'participant')}{where}")
    if not means:
        return f"No one has a value for “{outcome['label']}” yet, so its mean cannot be estimated."
    return f"“{outcome['label']}” averaged {listed(means)}."


def _not_estimable(outcome: Result) -> str:
    main = outcome["main"]
    test = main["test"]
    if not main["n"]:
        return f"The difference in “{outcome['label']}” is not estimable: no one has the values it needs."
    text = f"The difference in “{outcome['label']}” is not estimable: {test['not_estimable']}."
    if test.get("estimate") is not None:
        text += (
            f" Among {counted(main['n'], 'participant')}, {difference_name(test)} came to "
            f"{number(test['estimate'])}, but no interval or p value can be given."
        )
    return text


def _plain_pair(outcome: Result, significant: bool) -> str:
    test = outcome["main"]["test"]
    sign = 1 if test["estimate"] >= 0 else -1
    higher, lower = test["conditions"][::sign]
    amounts = [abs(test["estimate"]), *sorted(sign * limit for limit in test["ci95"])]
    mean, low, high = alike(amounts)
    if outcome["type"] == "binary":
        mean, low, high = (f"{100 * amount:.1f}".replace("-", "−") for amount in amounts)
        mean += " percentage points"
    size = f"{mean} higher with {higher} than with {lower} (95% CI {low} to {high})"
    if significant:
        return f"“{outcome['label']}” was on average {size}."
    adjusted = (
        ", allowing for the number of outcomes tested"
        if amounts[1] > 0 and "p_holm" in outcome["main"]
        else ""
    )
    return f"The data do not show a difference in “{outcome['label']}”{adjusted}. Here it was {size}."


def _plain_many(outcome: Result, significant: bool, analysis: Analysis) -> str:
    if not significant:
        return f"The data do not show a difference in “{outcome['label']}” among the conditions."
    clear = [
        " than with ".join(test["conditions"][:: 1 if test["estimate"] > 0 else -1])
        + f" (by {number(abs(test['estimate']))})"
        for test in outcome["main"]["contrasts"].values()
        if test["p_holm"] is not None and test["p_holm"] < analysis.study.plan.alpha
    ]
    pairs = (
        "It was higher " + listed(f"with {pair}" for pair in clear) if clear else "No single pair stands out"
    )
    return f"“{outcome['label']}” differed among the conditions. {pairs}."


def _equivalence(main: Result, significant: bool) -> str:
    tests = list(main.get("equivalence", {}).values())
    if not tests:
        return "" if significant else "That does not show that the conditions are equivalent."
    margin = f"the margin of ±{tests[0]['margin']:g} in the plan"
    if all(test["equivalent"] for test in tests):
        return f"The conditions are equivalent within {margin}."
    return f"Equivalence within {margin} was not shown."


def _apa(outcome: Result, analysis: Analysis) -> str:
    main = outcome["main"]
    test, is_mixed = main["test"], main["method"] == "mixed_model"
    groups = listed(
        name
        if is_mixed or cell["sd"] is None
        else f"{name} (M = {number(cell['mean'])}, SD = {number(cell['sd'])})"
        for name, cell in outcome["conditions"].items()
    )
    opening = f"In a {'linear mixed model' if is_mixed else 'sample'} of {counted(main['n'], 'participant')}"
    adjusted = "period-adjusted " if analysis.study.design == "crossover" else ""
    verdict = f"{statistic(test)}, {p_equals(test['p'])}"
    if "t" in test:
        text = (
            f"{opening}, the {adjusted}mean difference in “{outcome['label']}” between {groups} was "
            f"{number(test['estimate'])}, 95% CI {bounds(test['ci95'])}, {verdict}"
        )
    else:
        text = f"{opening}, the {adjusted}comparison of “{outcome['label']}” among {groups} gave {verdict}"
    sizes = {"dz": None if is_mixed else outcome.get("effect_size", {}).get("d_z"), "d": test.get("cohens_d")}
    text += "".join(f", {name} = {number(size)}" for name, size in sizes.items() if size is not None)
    if "partial_eta_squared" in test:
        text += f", partial η² = {bounded(test['partial_eta_squared'])}"
    if main.get("p_holm", main["p"]) != main["p"]:
        text += f" (Holm-adjusted {p_equals(main['p_holm'])})"
    for name, each in main.get("equivalence", {}).items():
        level = percent(1 - 2 * analysis.study.plan.alpha)
        text += (
            f". Two one-sided tests of {difference_name(main['contrasts'][name])} against "
            f"±{each['margin']:g} gave {p_equals(each['p'])}, {level} CI {bounds(each['interval'])}"
        )
    if outcome["type"] in ("rating", "binary") and (check := exact_check(outcome)):
        text += f". {check[0]} gave {p_equals(check[1])}"
    return text + "."
