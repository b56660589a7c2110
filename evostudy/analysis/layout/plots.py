"""The kinds of plot that reports use. Each draws on a figure that it is given."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from evostudy.analysis.stats.estimates import Summary, one_sample
from evostudy.common.sections import Plot

INK, GREY = "#1d2433", "#9aa1ad"
# Okabe and Ito's colours, which stay apart for colour-blind readers; markers keep series apart in grey.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#4d4d4d", "#8c6d31")
_MARKERS = "osD^vP*X"
_MOST_MARKED_POINTS = 25
_LEGEND_ROW_INCHES = 0.2
MOST_DOTS = 2000


def colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def wrapped(text: object, width: int, lines: int = 2) -> str:
    return textwrap.fill(str(text), width, max_lines=lines, placeholder="…")


def panels(figure: Figure, count: int = 1, *, left: float = 0.09, legend_rows: int = 0) -> list[Axes]:
    """Fixed margins: a layout engine would draw every figure twice. A long legend makes the figure taller."""
    height = figure.get_figheight() + _LEGEND_ROW_INCHES * max(legend_rows - 1, 0)
    figure.set_figheight(height)
    margins = {"bottom": 0.55 / height, "top": 1 - (0.15 + _LEGEND_ROW_INCHES * legend_rows) / height}
    spacing = {"left": left, "right": 0.985, "wspace": 0.22, **margins}
    return list(figure.subplots(1, count, squeeze=False, gridspec_kw=spacing)[0])


def legend_rows(labels: Sequence[object]) -> int:
    return -(-len(labels) // _legend_columns(labels))


def legend(figure: Figure, handles: Sequence, labels: Sequence[object]) -> None:
    names = [wrapped(label, 60, 1) for label in labels]
    figure.legend(handles, names, loc="upper center", ncols=_legend_columns(labels), borderaxespad=0.1)


def name_positions(axes: Axes, names: Sequence[object], room: int = 44) -> None:
    """`room` is the panel's width in characters."""
    step = -(-len(names) // 16) or 1
    width = max(room * step // max(len(names), 1), 6)
    axes.set_xticks(range(0, len(names), step), [wrapped(name, width) for name in names[::step]])
    axes.set_xlim(-0.5, max(len(names), 1) - 0.5)


def means_and_errors(groups: Sequence[pd.Series]) -> tuple[list[float], list[float]]:
    """Each group's mean and the half-width of its 95% interval."""
    summaries = [Summary.of(group) for group in groups]
    intervals = [one_sample(summary)["ci95"] or (0, 0) for summary in summaries]
    return [summary.mean for summary in summaries], [(high - low) / 2 for low, high in intervals]


def mean_markers(axes: Axes, x: Sequence[float], groups: Sequence[pd.Series], index: int | None) -> object:
    """Joined in the colour of series `index`, or apart and in ink."""
    means, errors = means_and_errors(groups)
    style: dict[str, Any] = (
        {"color": INK, "fmt": "o"} if index is None else {"color": colour(index), "fmt": f"{_marker(index)}-"}
    )
    return axes.errorbar(x, means, errors, capsize=3, markersize=5, linewidth=1.4, zorder=3, **style)[0]


def jitter(count: int, width: float) -> np.ndarray:
    return np.random.default_rng(0).uniform(-width, width, count)


def dots(axes: Axes, x: object, y: object, index: int) -> object:
    style: dict[str, Any] = {"color": colour(index), "markeredgewidth": 0, "markersize": 4, "alpha": 0.55}
    return axes.plot(np.asarray(x), np.asarray(y), _marker(index), **style)[0]


def strips(axes: Axes, groups: Mapping[str, pd.Series], colours: Sequence[int]) -> None:
    for position, (values, index) in enumerate(zip(groups.values(), colours, strict=True)):
        shown = values.iloc[: MOST_DOTS // len(groups)]
        dots(axes, position - 0.08 + jitter(len(shown), 0.13), shown, index)
    mean_markers(axes, [position + 0.2 for position in range(len(groups))], list(groups.values()), None)
    name_positions(axes, list(groups))


def person_lines(axes: Axes, values: np.ndarray, colours: Sequence[int], spread: float) -> None:
    """`values` is [people, conditions]. Each line is moved up to `spread` so that equal ones show."""
    people, count = values.shape
    y = values + jitter(people, spread)[:, None]
    segments = np.stack([np.broadcast_to(np.arange(count), y.shape), y], axis=-1)
    alpha = float(np.clip(4 / np.sqrt(max(people, 1)) - 0.1, 0.15, 0.7))
    axes.add_collection(
        LineCollection(list(segments), colors=[colour(i) for i in colours], alpha=alpha, lw=0.8)
    )
    axes.autoscale_view()


def forest(figure: Figure, rows: Sequence[tuple[str, float, Sequence[float], bool]], unit: str) -> None:
    """Each row is a label, an estimate, its interval and whether to stress it."""
    (axes,) = panels(figure, left=0.36)
    axes.axvline(0, color=GREY, linewidth=0.8)
    for position, (_, estimate, (low, high), stressed) in enumerate(rows):
        ink = colour(0) if stressed else INK
        axes.plot([low, high], [position, position], color=ink, linewidth=2.2 if stressed else 1.2)
        axes.plot(estimate, position, "D" if stressed else "o", color=ink, markersize=6 if stressed else 4.5)
    axes.set_yticks(range(len(rows)), [row[0] for row in rows])
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=wrapped(unit, 70))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def stacked_counts(figure: Figure, counts: Mapping[str, Mapping[str, int]]) -> None:
    """One bar per key, split by option. The last option is drawn in grey."""
    table = pd.DataFrame(counts).T
    (axes,) = panels(figure, left=0.14, legend_rows=legend_rows(list(table.columns)))
    start = np.zeros(len(table))
    for index, option in enumerate(table.columns):
        fill = "#6b7280" if option == table.columns[-1] else colour(index)
        bars = axes.barh(range(len(table)), table[option], 0.62, left=start, color=fill, edgecolor="white")
        axes.bar_label(
            bars, [str(count or "") for count in table[option]], label_type="center", color="white"
        )
        start = start + table[option].to_numpy()
    axes.set_yticks(range(len(table)), [wrapped(name, 14) for name in table.index])
    axes.set(xlabel="Participants", ylim=(len(table) - 0.5, -0.5))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    legend(figure, axes.containers, list(table.columns))


def flow_chart(figure: Figure, top: Sequence[str], aside: str, arms: Sequence[Sequence[str]]) -> None:
    """Two boxes, with a third beside the arrow between them, then a column of boxes for each arm."""
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 1), ylim=(len(arms[0]) + 1.9, -0.4), frameon=False)
    axes.set_axis_off()
    line: dict[str, Any] = {"color": GREY, "linewidth": 0.9, "zorder": 0}

    def box(x: float, y: float, text: str, fill: str = "white", align: str = "center") -> None:
        frame = {"boxstyle": "round,pad=0.5", "facecolor": fill, "edgecolor": GREY, "linewidth": 0.8}
        axes.text(x, y, text, ha=align, va="center", bbox=frame, fontsize=8.5 if len(arms) < 4 else 7.5)

    centres = (np.arange(len(arms)) + 0.5) / len(arms)
    axes.plot([0.5, 0.5], [0, 1.7], **line)
    axes.plot(centres[[0, -1]], [1.7, 1.7], **line)
    box(0.5, 0, top[0])
    box(0.5, 1.15, top[1])
    if aside:
        axes.plot([0.5, 0.68], [0.55, 0.55], **line)
        box(0.68, 0.55, aside, "#f4f5f7", "left")
    for x, boxes in zip(centres, arms, strict=True):
        axes.plot([x, x], [1.7, len(boxes) + 1.35], **line)
        for row, text in enumerate(boxes):
            box(x, row + 2.35, text, "#e8f1f8" if row in (0, len(boxes) - 1) else "white")


def section_plot(figure: Figure, plot: Plot) -> None:
    rows = pd.DataFrame(list(plot.rows)).dropna(subset=[plot.x, plot.y])
    series = dict(list(rows.groupby(plot.by, sort=False))) if plot.by else {"": rows}
    (axes,) = panels(figure, legend_rows=legend_rows(list(series)) if plot.by else 0)
    axes.set(xlabel=wrapped(plot.x, 90, 1), ylabel=wrapped(plot.y, 36))
    x = rows[plot.x]
    if plot.kind == "bar" or not pd.api.types.is_numeric_dtype(x):
        names = list(x.unique())
        name_positions(axes, names, room=96)
        x = x.map({name: position for position, name in enumerate(names)})
    elif (x % 1 == 0).all():
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    handles = [
        _series(axes, x[part.index], part[plot.y].astype(float), plot.kind, index, len(series))
        for index, part in enumerate(series.values())
    ]
    if plot.by and handles:
        legend(figure, handles, list(series))


def _series(axes: Axes, x: pd.Series, y: pd.Series, kind: str, index: int, count: int) -> object:
    if kind == "scatter":
        step = -(-len(x) // MOST_DOTS) or 1
        return dots(axes, x.iloc[::step], y.iloc[::step], index)
    groups = dict(list(y.groupby(x)))
    at = np.array(list(groups), dtype=float)
    means, errors = map(np.array, means_and_errors(list(groups.values())))
    if kind == "bar":
        width = 0.76 / count
        style: dict[str, Any] = {
            "color": colour(index),
            "error_kw": {"ecolor": INK, "linewidth": 1, "capsize": 2.5},
        }
        return axes.bar(
            at + (index - (count - 1) / 2) * width,
            means,
            width * 0.92,
            yerr=errors if errors.any() else None,
            **style,
        )
    axes.fill_between(at, means - errors, means + errors, color=colour(index), alpha=0.15, linewidth=0)
    marker = _marker(index) if len(at) <= _MOST_MARKED_POINTS else ""
    return axes.plot(at, means, f"{marker}-", color=colour(index), markersize=3.5, linewidth=1.4)[0]


def _marker(index: int) -> str:
    return _MARKERS[index % len(_MARKERS)]


def _legend_columns(labels: Sequence[object]) -> int:
    longest = max((min(len(str(label)), 60) for label in labels), default=1)
    return max(100 // (longest + 8), 1)
