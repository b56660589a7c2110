"""The methods paragraphs and provenance, generated from the design and the plan."""

import platform
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version

from evostudy.analysis.chapters.wording import Row, counted, listed
from evostudy.analysis.dataset import Study
from evostudy.analysis.flow import describe_rule
from evostudy.analysis.layout.blocks import Block, Chapter
from evostudy.analysis.results import Analysis
from evostudy.analysis.stats.exact import MAX_EXACT_RANK_SUM, MAX_EXACT_SIGNED_RANK
from evostudy.common.sections import Paragraph, Table

_DESIGNS = {"between": "Between-subjects", "interleaved": "Within-subjects", "single": "Descriptive"}
_LIBRARIES = ("numpy", "scipy", "pandas", "pingouin")


def design_name(study: Study) -> str:
    if study.design != "crossover":
        return _DESIGNS[study.design]
    return "AB/BA crossover" if study.is_ab_ba else f"{study.rows_each}-period crossover"


def methods_chapter(analysis: Analysis) -> Chapter:
    paragraphs = (_design(analysis), _exclusions(analysis), _statistics(analysis))
    return Chapter("Methods", [Paragraph(text) for sentences in paragraphs if (text := " ".join(sentences))])


def provenance_chapter(analysis: Analysis) -> Chapter:
    study = analysis.study
    facts = dict(study.provenance)
    if study.revealed_at:
        facts["Outcomes first seen"] = _time(study.revealed_at)
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    facts["Analysed with"] = f"Python {platform.python_version()}, {libraries}"
    facts["Report written"] = _time(datetime.now(UTC))
    rows: list[Row] = [{"Item": name, "Value": str(value)} for name, value in facts.items()]
    blocks: list[Block] = [Table("Provenance", rows)]
    amendments: list[Row] = [
        {"Time": _time(each.time), "Change": change, "After outcomes were seen": each.after_reveal}
        for each in study.amendments
        for change in each.changes
    ]
    if amendments:
        blocks.append(Table("Amendments since the first enrolment", amendments))
    text = (
        "Beside this file, results.json holds every number at full precision, tables.xlsx and tables/ hold "
        "the tables, and figures/ the figures."
    )
    if analysis.headline and study.compares:
        text += " “Rscript recompute.R” recomputes the main result in R."
    return Chapter("Provenance", [*blocks, Paragraph(text)])


def _time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M %Z}".strip()


def _design(analysis: Analysis) -> Iterator[str]:
    study, arms = analysis.study, analysis.results["flow"]["sequences"]
    noun = "simulated participant" if study.simulated else "participant"
    people = counted(sum(arm["allocated"] for arm in arms.values()), noun)
    name = design_name(study) if study.is_ab_ba else design_name(study).lower()
    verb = "compared" if study.compares else "tried"
    yield f"This {name} study {verb} {listed(study.conditions)} with {people}."
    if study.quota:
        yield f"The planned sample size was {study.quota:,}."
    if study.design == "interleaved":
        yield "Each person met every condition, and no effect of order was fitted."
    elif study.design != "single":
        groups = listed(
            f"{' then '.join(order)} (n = {arms[label]['allocated']:,})"
            for label, order in study.sequences.items()
        )
        if analysis.data.is_export:
            is_williams = study.design == "crossover" and not study.is_ab_ba
            yield f"The arms were {groups}{', which form a Williams design' * is_williams}."
            yield (
                "The server allocated people at random, concealed the allocation, and balanced it over those "
                "who had finished or were taking part. Participants were not told the conditions' names."
            )
        else:
            yield f"The arms were {groups}."
    if study.task_summary:
        yield study.task_summary


def _exclusions(analysis: Analysis) -> Iterator[str]:
    if rules := analysis.study.plan.exclude:
        yield f"The plan excluded anyone with {', or with '.join(map(describe_rule, rules))}."
    if excluded := analysis.results["exclusions"]:
        yield f"Exclusions removed {counted(len(excluded), 'participant')}, for the reasons listed above."
    if analysis.results["as_planned_at_reveal"]:
        yield "Some decisions followed sight of the outcomes; the result is given with and without them."


def _statistics(analysis: Analysis) -> Iterator[str]:
    study, plan, outcomes = analysis.study, analysis.study.plan, analysis.results["outcomes"]
    if not study.compares:
        yield "Outcomes are described by their means with 95% t intervals; nothing is tested."
        return
    labels = {column: f"“{outcome['label']}”" for column, outcome in outcomes.items()}
    yield f"The primary outcome was {labels[plan.primary]}." if plan.primary else "No outcome was primary."
    if plan.secondary:
        yield f"Secondary: {listed(labels[column] for column in plan.secondary)}."
    yield (
        "All other analyses are exploratory."
        if plan.primary or plan.secondary
        else "All analyses are exploratory."
    )
    yield from _model(study)
    yield f"Tests were two-sided at α = {plan.alpha:g}."
    if len(outcomes) > 1:
        yield "Holm's method adjusted for the number of outcomes that were not primary."
    if len(study.conditions) > 2:
        yield "Holm's method adjusted each outcome's pairwise contrasts."
    if plan.equivalence_margin and plan.primary:
        yield f"Equivalence was tested by two one-sided tests against ±{plan.equivalence_margin:g}."
    yield (
        f"Rank tests served as checks; they are exact given the ties for up to {MAX_EXACT_RANK_SUM} people "
        f"(rank-sum) or {MAX_EXACT_SIGNED_RANK} non-zero differences (signed-rank)."
    )
    if analysis.results["preferences"]:
        adjusted = ", and adjusted for period by Prescott's and the Mainland-Gart test" * study.is_ab_ba
        yield f"Preferences were tested by exact binomial tests{adjusted}."


def _model(study: Study) -> Iterator[str]:
    effects = ["period", "condition"] if study.design == "crossover" else ["condition"]
    if not study.is_within:
        yield "Conditions were compared in a one-way linear model with a pooled error."
    elif study.plan.missing == "mixed_model":
        yield (
            f"Conditions were compared in a linear mixed model with fixed effects of {listed(effects)} and a "
            "random intercept for each participant. It was fitted by REML to every completed period, and "
            "assumes that values are missing at random."
        )
    else:
        yield (
            "Conditions were compared among participants with every value, in a linear model with fixed "
            f"effects of {listed(['participant', *effects])}."
        )
    if study.design == "crossover":
        yield "Carry-over was described, and did not affect the choice of analysis."
