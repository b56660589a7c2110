"""The methods paragraphs and provenance, generated from the design and the plan."""

import platform
from datetime import UTC, datetime
from importlib.metadata import version

from evostudy.analysis.chapters.wording import Row, arm_name, counted, listed
from evostudy.analysis.dataset import Study
from evostudy.analysis.flow import describe_rule
from evostudy.analysis.layout.blocks import Block, Chapter
from evostudy.analysis.results import Analysis
from evostudy.analysis.stats.exact import MAX_EXACT_RANK_SUM, MAX_EXACT_SIGNED_RANK
from evostudy.common.sections import Paragraph, Table


def design_name(study: Study) -> str:
    if study.design == "crossover":
        return "AB/BA crossover" if study.is_ab_ba else f"{study.rows_each}-period crossover"
    names = {"between": "between-subjects", "interleaved": "within-subjects", "single": "single-condition"}
    return names[study.design]


def methods_chapter(analysis: Analysis) -> Chapter:
    paragraphs = (_design(analysis), _analysis(analysis))
    return Chapter("Methods", [Paragraph(" ".join(filter(None, sentences))) for sentences in paragraphs])


def provenance_chapter(analysis: Analysis) -> Chapter:
    study = analysis.study
    facts = dict(study.provenance)
    if analysis.data.is_export:
        facts["Outcomes first seen in the dashboard"] = (
            _time(study.revealed_at) if study.revealed_at else "Not before this export"
        )
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "pandas", "pingouin"))
    facts["Analysed with"] = f"Python {platform.python_version()}, {libraries}"
    facts["Report written"] = _time(datetime.now(UTC).timestamp())
    blocks: list[Block] = [
        Table("Provenance", [{"Item": name, "Value": str(value)} for name, value in facts.items()])
    ]
    amendments: list[Row] = [
        {"Time": _time(each.time), "Change": change, "After outcomes were seen": each.after_reveal}
        for each in study.amendments
        for change in each.changes
    ]
    if amendments:
        blocks.append(Table("Amendments since the first enrolment", amendments))
    text = (
        "Beside this file, results.json holds every number at full precision, tables.xlsx and tables/ the tables, "
        "and figures/ the figures."
    )
    if analysis.headline and len(study.conditions) > 1:
        text += " “Rscript recompute.R” recomputes the main result in R."
    return Chapter("Provenance", [*blocks, Paragraph(text)])


def _time(moment: str | float) -> str:
    return moment if isinstance(moment, str) else f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%d %H:%M} UTC"


def _design(analysis: Analysis) -> list[str]:
    study, flow = analysis.study, analysis.results["flow"]
    allocated = sum(arm["allocated"] for arm in flow["sequences"].values())
    people = counted(allocated, "simulated participant" if study.simulated else "participant")
    arms = (
        listed(
            f"{arm_name(label, study)} (n = {arm['allocated']:,})".replace(") (", "; ")
            for label, arm in flow["sequences"].items()
        )
        if flow["sequences"]
        else ""
    )
    name = design_name(study)
    sentences = [
        f"The study had {'an' if name[0] in 'A8' else 'a'} {name} design, with {people} and the condition{'s' * (len(study.conditions) > 1)} {listed(study.conditions)}."
    ]
    has_arms = study.design in ("crossover", "between")
    if has_arms and analysis.data.is_export:
        williams = (
            ", which form a Williams design" if study.design == "crossover" and not study.is_ab_ba else ""
        )
        sentences.append(
            f"The server allocated each person at random to one of {arms}{williams}. Allocation was concealed, "
            "and balanced over those who had finished or were taking part; participants were not told the conditions' names."
        )
    elif has_arms:
        sentences.append(f"The groups were {arms}.")
    elif study.design == "interleaved":
        sentences.append(
            "Each person met every condition within one period, so there is no period effect to fit."
        )
    return [
        *sentences,
        study.task_summary or "",
        f"The planned sample size was {study.quota:,}." if study.quota else "",
    ]


def _analysis(analysis: Analysis) -> list[str]:
    study, plan, outcomes = analysis.study, analysis.study.plan, analysis.results["outcomes"]
    rules = [describe_rule(rule) for rule in plan.exclude]
    excluded = f"Participants with {' or with '.join(rules)} in any period were excluded." if rules else ""
    if len(study.conditions) < 2:
        return ["Outcomes are described by their means with 95% t intervals; nothing is tested.", excluded]
    roles = (
        f"The primary outcome was “{outcomes[plan.primary]['label']}”"
        if plan.primary
        else "No primary outcome was named"
    )
    if plan.secondary:
        roles += "; the secondary outcomes were " + listed(
            f"“{outcomes[name]['label']}”" for name in plan.secondary
        )
    margin = plan.equivalence_margin
    return [
        f"{roles}. Everything else is exploratory.",
        _model(study),
        "Pairwise contrasts were adjusted by Holm's method." if len(study.conditions) > 2 else "",
        f"Tests were two-sided at α = {plan.alpha:g}"
        + (", with Holm's correction for outcomes other than the primary." if len(outcomes) > 1 else "."),
        f"Equivalence was tested by two one-sided tests against a margin of ±{margin:g}."
        if margin and plan.primary
        else "",
        f"Rank tests served as checks, exact given the ties for up to {MAX_EXACT_RANK_SUM} people (rank-sum) or "
        f"{MAX_EXACT_SIGNED_RANK} non-zero differences (signed-rank).",
        "Preferences were tested by exact binomial tests"
        + (" and by Prescott's and the Mainland-Gart test." if study.is_ab_ba else ".")
        if analysis.results["preferences"]
        else "",
        excluded,
        "Decisions made after the outcomes were seen are listed with the finding, which is given with and without them."
        if analysis.results["as_planned_at_reveal"]
        else "",
    ]


def _model(study: Study) -> str:
    if not study.is_within:
        return "Conditions were compared in a one-way linear model with a pooled error."
    terms = "period and condition" if study.design == "crossover" else "condition"
    model = (
        f"Conditions were compared in a linear mixed model with fixed effects of {terms} and a random intercept "
        "for each participant, fitted by REML to every completed period; it assumes that values are missing at random."
        if study.plan.missing == "mixed_model"
        else f"Conditions were compared among participants with every value, in a linear model with fixed effects of participant{',' if study.design == 'crossover' else ' and'} {terms}."
    )
    return model + (
        " Carry-over was described and did not affect the choice of analysis."
        if study.design == "crossover"
        else ""
    )
