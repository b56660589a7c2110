"""Applies the plan to a data set and gathers what results.json holds."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from evostudy.analysis import flow, questions
from evostudy.analysis.dataset import NUMERIC, Dataset, Study, Variable
from evostudy.analysis.outcomes import analyse_outcome
from evostudy.analysis.stats.estimates import Result, holm
from evostudy.common.errors import UserError
from evostudy.common.plan import Plan


@dataclass(frozen=True)
class Analysis:
    data: Dataset
    measures: pd.DataFrame
    people: pd.DataFrame
    """Both without the people who are excluded."""
    analysed: pd.Index
    """The people behind the result that the report leads with."""
    results: Result

    @property
    def study(self) -> Study:
        return self.data.study

    @property
    def headline(self) -> str | None:
        """The outcome that the report leads with: the primary one, or else the first."""
        return next(iter(self.results["outcomes"]), None)


def run_analysis(data: Dataset, codes: Path | None = None) -> Analysis:
    study, plan = data.study, data.study.plan
    excluded = flow.exclusions(data, plan)
    measures, people = _without(data, excluded)
    outcomes = {
        variable.column: {"role": _role(variable.column, plan)}
        | analyse_outcome(measures, variable, study, plan)
        for variable in _outcome_variables(data, plan)
    }
    _adjust_for_multiplicity(outcomes)
    analysed = _analysed(measures, outcomes)
    asked = [variable for variable in data.asked.values() if variable.type == "preference"]
    results = {
        **study.model_dump(mode="json"),
        "notes": list(data.notes),
        "flow": flow.participant_flow(data, excluded, analysed),
        "exclusions": excluded,
        "outcomes": outcomes,
        "as_planned_at_reveal": _as_planned_at_reveal(data, excluded),
        "preferences": {variable.column: questions.preference(people, variable, study) for variable in asked},
        "reliability": questions.reliability(data, measures, people),
        "correlations": questions.correlations(measures, list(outcomes), study),
        "codes": questions.coded_comments(codes, data, people) if codes else {},
    }
    return Analysis(data, measures, people, analysed, results)


def _without(data: Dataset, excluded: list[Result]) -> tuple[pd.DataFrame, pd.DataFrame]:
    people = data.participants[data.participants["sequence"] != ""]
    people = people.drop([entry["participant"] for entry in excluded])
    return data.measures[data.measures["participant"].isin(people.index)], people


def _outcome_variables(data: Dataset, plan: Plan) -> list[Variable]:
    """The primary outcome first, then the secondary ones, then the rest."""
    numeric = {column: variable for column, variable in data.measured.items() if variable.type in NUMERIC}
    planned = [column for column in (plan.primary, *plan.secondary) if column]
    for column in planned:
        if column not in numeric:
            raise UserError(f"the plan names the outcome {column!r}; use one of: {', '.join(numeric)}")
    others = [column for column, variable in numeric.items() if variable.is_outcome]
    return [numeric[column] for column in dict.fromkeys([*planned, *others])]


def _role(column: str, plan: Plan) -> str:
    return "primary" if column == plan.primary else "secondary" if column in plan.secondary else "exploratory"


def _adjust_for_multiplicity(outcomes: Result) -> None:
    """Planned secondary outcomes form their own family, so that exploring costs them nothing."""
    for role, family in (("exploratory", ("secondary", "exploratory")), ("secondary", ("secondary",))):
        members = [
            outcome for outcome in outcomes.values() if outcome["role"] in family and "main" in outcome
        ]
        for outcome, p in zip(members, holm([outcome["main"]["p"] for outcome in members]), strict=True):
            if outcome["role"] == role:
                outcome["main"]["p_holm"] = p


def _analysed(measures: pd.DataFrame, outcomes: Result) -> pd.Index:
    if not outcomes:
        return pd.Index(measures["participant"].unique())
    column, outcome = next(iter(outcomes.items()))
    people = pd.Index(measures.loc[measures[column].notna(), "participant"].unique())
    is_mixed = outcome.get("main", {}).get("method") == "mixed_model"
    return people if is_mixed else people.difference(outcome["incomplete"])


def _as_planned_at_reveal(data: Dataset, excluded: list[Result]) -> Result | None:
    """The primary result without anything decided after the outcomes were seen, if anything was."""
    study = data.study
    plan = study.plan_at_reveal or study.plan
    if plan == study.plan and not any(entry["after_reveal"] for entry in excluded):
        return None
    changed = [name for name in Plan.model_fields if getattr(plan, name) != getattr(study.plan, name)]
    result: Result = {
        "plan_changes": changed,
        "late_exclusions": sum(entry["after_reveal"] for entry in excluded),
    }
    try:
        variables = _outcome_variables(data, plan if plan.primary else study.plan)
        measures, _ = _without(data, flow.exclusions(data, plan, as_at_reveal=True))
    except UserError as error:
        # The earlier plan can no longer be corrected, so a fault in it must not block the report.
        return result | {"not_estimable": str(error)}
    if variables and study.compares:
        outcome = analyse_outcome(measures, variables[0], study, plan)
        result |= {"outcome": variables[0].column, "label": outcome["label"], "main": outcome["main"]}
    return result
