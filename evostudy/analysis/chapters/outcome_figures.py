"""The plots of outcomes."""

import math
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from evostudy.analysis.chapters.wording import arm_name, difference_name
from evostudy.analysis.dataset import Study, Variable
from evostudy.analysis.layout import plots
from evostudy.analysis.layout.blocks import Block, Drawing
from evostudy.analysis.outcomes import complete_cases, observed
from evostudy.analysis.results import Analysis

_MOST_LINES = 300
_MOST_INTERVALS = 24


def outcome_figure(analysis: Analysis, column: str) -> Drawing:
    study, variable = analysis.study, analysis.data.measured[column]
    rows = complete_cases(observed(analysis.measures, column), study)
    if not study.is_within:
        caption = f"{variable.label}: one dot per person, and each condition's mean with its 95% interval."
        return Drawing(
            caption + _thinned(len(rows)), partial(_groups, rows=rows, variable=variable, study=study)
        )
    people = rows["participant"].drop_duplicates()
    sampled = f" for a random {_MOST_LINES} of {len(people):,}" if len(people) > _MOST_LINES else ""
    moved = ", moved slightly so that equal values show" if _spread(variable) else ""
    means = "each sequence's mean by period" if study.design == "crossover" else "each condition's mean"
    caption = (
        f"{variable.label}. Left: one line per person{sampled}{moved}. Right: {means}, with 95% intervals."
    )
    shown = people.sample(min(len(people), _MOST_LINES), random_state=0)
    return Drawing(caption, partial(_people, rows=rows, shown=shown, variable=variable, study=study), 3)


def effects_figure(analysis: Analysis) -> list[Block]:
    rows = []
    for outcome in analysis.results["outcomes"].values():
        variances = [cell["sd"] ** 2 for cell in outcome["conditions"].values() if cell["sd"] is not None]
        contrasts = outcome["main"]["contrasts"].values()
        for test in (test for test in contrasts if test["ci95"] and any(variances)):
            sd = math.sqrt(sum(variances) / len(variances))
            label = plots.wrapped(outcome["label"], 40)
            if len(contrasts) > 1:
                label = (
                    f"{plots.wrapped(outcome['label'], 38, 1)}\n{plots.wrapped(difference_name(test), 38, 1)}"
                )
            limits = [limit / sd for limit in test["ci95"]]
            rows.append((label, test["estimate"] / sd, limits, outcome["role"] == "primary"))
    if not rows:
        return []
    unit = " − ".join(analysis.study.conditions) if len(analysis.study.conditions) == 2 else "Difference"
    caption = (
        "Differences with 95% intervals. Each is divided by the root mean square of its conditions' SDs, "
        "and the intervals are not adjusted for the number of outcomes."
    )
    if len(rows) > _MOST_INTERVALS:
        rows, caption = rows[:_MOST_INTERVALS], f"{caption} The first {_MOST_INTERVALS} are shown."
    return [
        Drawing(caption, partial(plots.forest, rows=rows, unit=f"{unit}, in SDs"), 0.8 + 0.34 * len(rows))
    ]


def generations_figure(analysis: Analysis, rows: pd.DataFrame) -> Drawing:
    caption = (
        "Generation ratios. Left: one dot per person and period, with means and 95% intervals. Right: the "
        "chosen picture's generation against the total, moved slightly; dots on the line have a ratio of 1."
    )
    return Drawing(caption + _thinned(len(rows)), partial(_generations, rows=rows, study=analysis.study), 3)


def _thinned(count: int) -> str:
    return f" At most {plots.MOST_DOTS:,} dots are drawn." if count > plots.MOST_DOTS else ""


def _spread(variable: Variable) -> float:
    return {"rating": 0.12, "count": 0.12, "binary": 0.05}.get(variable.type, 0)


def _label_values(axes: Axes, variable: Variable) -> None:
    axes.set_ylabel(plots.wrapped(variable.label, 38))
    if _spread(variable):
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))


def _by_condition(rows: pd.DataFrame, study: Study, column: str = "value") -> dict[str, pd.Series]:
    return {name: rows.loc[rows["condition"] == name, column] for name in study.conditions}


def _groups(figure: Figure, rows: pd.DataFrame, variable: Variable, study: Study) -> None:
    (axes,) = plots.panels(figure, left=0.11)
    plots.strips(axes, _by_condition(rows, study), range(len(study.conditions)))
    _label_values(axes, variable)


def _people(figure: Figure, rows: pd.DataFrame, shown: pd.Series, variable: Variable, study: Study) -> None:
    is_crossover = study.design == "crossover"
    arms = dict(list(rows.groupby("sequence")))
    names = [arm_name(str(label), study) if len(arms) < 3 else label for label in arms]
    left, right = plots.panels(figure, 2, left=0.11, legend_rows=plots.legend_rows(names) * is_crossover)
    drawn = rows[rows["participant"].isin(shown)]
    wide = drawn.groupby(["sequence", "participant", "condition"])["value"].mean().unstack()
    colours = [list(arms).index(label) for label in wide.index.get_level_values("sequence")]
    plots.person_lines(left, wide.reindex(columns=study.conditions).to_numpy(), colours, _spread(variable))
    plots.name_positions(left, study.conditions)
    _label_values(left, variable)
    right.sharey(left)
    # The interval of a cell of two or three people would flatten everything else, so it may run off the plot.
    low, high = rows["value"].min() - _spread(variable), rows["value"].max() + _spread(variable)
    if high > low:
        left.set_ylim(low - 0.12 * (high - low), high + 0.12 * (high - low))
    if not is_crossover:
        plots.mean_markers(
            right, range(len(study.conditions)), list(_by_condition(rows, study).values()), None
        )
        plots.name_positions(right, study.conditions)
        return
    handles = []
    for index, arm in enumerate(arms.values()):
        periods = [values for _, values in arm.groupby("period")["value"]]
        shift = 0.07 * (index - (len(arms) - 1) / 2)
        handles.append(plots.mean_markers(right, [k + shift for k in range(len(periods))], periods, index))
    plots.name_positions(right, [f"Period {k + 1}" for k in range(study.rows_each)])
    plots.legend(figure, handles, names)


def _generations(figure: Figure, rows: pd.DataFrame, study: Study) -> None:
    left, right = plots.panels(figure, 2, legend_rows=plots.legend_rows(study.conditions))
    groups, colours = _by_condition(rows, study, "generation_ratio"), list(range(len(study.conditions)))
    if study.is_ab_ba:
        cells = [(label, name) for label in study.sequences for name in study.conditions]
        groups = {f"{label} {name}": groups[name][rows["sequence"] == label] for label, name in cells}
        colours *= len(study.sequences)
    plots.strips(left, groups, colours)
    left.set(ylabel="Generation ratio", ylim=(-0.03, 1.08))
    longest = rows["total_generations"].max()
    right.plot([0, longest], [0, longest], color=plots.GREY, linewidth=0.8)
    handles = []
    for index, name in enumerate(study.conditions):
        part = rows[rows["condition"] == name].head(plots.MOST_DOTS // len(study.conditions))
        dx, dy = plots.jitter(2 * len(rows), 0.22).reshape(2, -1)[:, rows.index.get_indexer(part.index)]
        handles.append(plots.dots(right, part["total_generations"] + dx, part["best_generation"] + dy, index))
    right.set(xlabel="Total generations", ylabel="Generation of the chosen picture")
    for axis in (right.xaxis, right.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True))
    plots.legend(figure, handles, study.conditions)
