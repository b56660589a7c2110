"""Checks that span several parts of a study file."""

from evostudy.study.codebook import FIXED_NAMES, measure_columns, participant_columns
from evostudy.study.file import questions
from evostudy.study.file.mistakes import mistake, suggestion
from evostudy.study.file.questions import NO_PREFERENCE
from evostudy.study.study import Study
from evostudy.study.text import page_text

NUMERIC = ("continuous", "count", "rating", "binary")


def check_consistency(study: Study) -> None:
    _check_conditions(study)
    _check_questions(study)
    _check_exits(study)
    _check_plan(study)
    if study.file.groups and len(study.file.visits) < 2:
        raise mistake(("groups",), "groups are frozen between visits; add a second entry under `visits`")
    blocks = [step.task for step in next(iter(study.flows.values())) if step.task and step.key != "practice"]
    if any(task.needs_earlier_block for task in blocks[:1] or study.tasks):
        raise mistake(
            ("task",), "this builds on an earlier block; start `visits` with one that has `periods: 0`"
        )
    if not study.file.groups and any(task.needs_group for task in study.tasks):
        raise mistake(
            ("conditions",), "a condition uses the group's data; add `groups`, as in `groups: {size: 7}`"
        )
    if study.file.visits[0].gap_hours:
        raise mistake(("visits", 0, "gap_hours"), "a gap comes before its visit; move it to the second")
    if study.file.text:
        known = page_text(study, with_own=False)
        for key in study.file.text.keys() - known.keys():
            raise mistake(("text", key), f"the page has no such text; {suggestion(key, known)}")


def _check_conditions(study: Study) -> None:
    seen: dict[str, str] = {}
    for name, task in study.conditions.items():
        what = repr((task.options, type(task.medium), task.medium and task.medium.options))
        if seen.setdefault(what, name) != name:
            advice = "give it the options that set it apart, as in `{method: deep_ie}`"
            raise mistake(("conditions", name), f"this runs just what `{seen[what]}` runs; {advice}")
    asked = study.file.questionnaires
    if NO_PREFERENCE in study.conditions and any(question.type == "preference" for question in asked.after):
        raise mistake(
            ("conditions", NO_PREFERENCE), "exports use this word for no preference; choose another"
        )
    if study.file.design == "free" and (asked.period or asked.after or study.file.recruiter.needs_codes):
        raise mistake(("design",), "free play has no end, so no `period` or `after` questions and no payment")


def _check_exits(study: Study) -> None:
    for name, questionnaire in study.file.questionnaires if study.file.recruiter.needs_codes else ():
        for index, question in enumerate(questionnaire):
            if question.check and not getattr(study.file.exits, question.check.kind).code:
                advice = f"add `exits: {{{question.check.kind}: {{code: ...}}}}`"
                raise mistake(
                    ("questionnaires", name, index), f"who fails this needs a code to submit; {advice}"
                )


def _check_questions(study: Study) -> None:
    taken = {*FIXED_NAMES, *(column.name for task in study.tasks for column in task.measures)}
    repeats: dict[str, bool] = {}
    compares_versions = study.file.design == "crossover"
    for name, questionnaire in study.file.questionnaires:
        for index, question in enumerate(questionnaire):
            keys = ("questionnaires", name, index)
            own = {question.id, *(column.name for column in question.columns())}
            for repeated in own & taken:
                raise mistake(keys, f"the name `{repeated}` exists already; choose another `id`")
            taken |= own
            scale = question.columns()[0].scale
            if scale and repeats.setdefault(scale, question.each_version) != question.each_version:
                raise mistake(keys, f"set `each_version` on all items of the scale `{scale}`, or on none")
            if (question.each_version or question.type == "preference") and name != "after":
                raise mistake(keys, "this question looks back on all versions; move it under `after`")
            if question.type == "preference" and (not compares_versions or question.each_version):
                raise mistake(keys, "a preference is asked once, and needs `design: crossover`")
            if study.file.design == "interleaved" and (question.each_version or name == "period"):
                raise mistake(
                    keys, "interleaved conditions cannot be asked about one by one; ask once, under `after`"
                )
        items = {column.name for question in questionnaire for column in question.columns()}
        for column in questions.columns(questionnaire):
            if (column.name not in items and column.name in taken) or column.scale in items:
                raise mistake(
                    ("questionnaires", name), f"`{column.name}` names both a scale and another column"
                )
            taken.add(column.name)


def _check_plan(study: Study) -> None:
    plan = study.file.analysis
    measures = measure_columns(study)
    numeric = [column.name for column in measures if column.type in NUMERIC]
    for key, names in [("primary", [plan.primary] if plan.primary else []), ("secondary", plan.secondary)]:
        for name in set(names) - set(numeric):
            raise mistake(
                ("analysis", key), f"`{name}` is not a number in measures.csv; {suggestion(name, numeric)}"
            )
    known = [column.name for column in measures + participant_columns(study) if column.type in NUMERIC]
    for index, rule in enumerate(plan.exclude):
        if rule.column not in known:
            message = f"no export has a numeric column `{rule.column}`; {suggestion(rule.column, known)}"
            raise mistake(("analysis", "exclude", index), message)
