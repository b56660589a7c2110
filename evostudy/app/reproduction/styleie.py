"""What the StyleIE paper's tables determine. It prints means, eight variances, and no t, F or p."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np

from evostudy.analysis.layout.numbers import p_equals, percent
from evostudy.analysis.stats import exact
from evostudy.analysis.stats.estimates import (
    Result,
    Summary,
    one_sample,
    one_way,
    student,
    variance_ratio,
    welch,
)
from evostudy.app.reproduction.checks import (
    ALPHA,
    Audit,
    Check,
    compared,
    prints_as,
    published,
    verdict,
    whole_number_variance,
)
from evostudy.common.sections import Cell, Table

PAPER = "styleie"

_ARMS, _SYSTEMS = ("AB", "BA"), ("DeepIE", "StyleIE")
_RATINGS, _GENERATIONS = ("success", "usefulness"), ("total_generations", "best_generation")
_SCALE = range(1, 6)
# Tables 9 and 10 repeat Table 8.
_REPEATS = ("9", "10")


def printed_tables() -> Audit:
    checks = (
        _wikiart,
        _aggregates,
        _whole_number_means,
        _variances,
        _order_effects,
        _paired_ratings,
        _preferences,
    )
    return Audit([check for make in checks for check in make()], [_differences(), _generation_tests()])


@cache
def _rows() -> list[dict[str, str]]:
    return published("tejeda2021_tables")


def _cell(experiment: str, arm: str, system: str, measure: str, statistic: str = "mean") -> dict[str, str]:
    wanted = {
        "experiment": experiment,
        "sequence": arm,
        "condition": system,
        "measure": measure,
        "statistic": statistic,
    }
    return next(row for row in _rows() if wanted.items() <= row.items())


def _mean(*key: str) -> float:
    return float(_cell(*key)["printed"])


def _total(row: dict[str, str]) -> int:
    return round(float(row["printed"]) * int(row["n_stated"]))


def _name(row: dict[str, str]) -> str:
    return f"{row['sequence']} {row['condition']}, {_words(row['measure'])}".removeprefix("all ")


def _words(measure: str) -> str:
    return measure.replace("_", " ")


def _generations(arm: str, system: str, measure: str) -> Summary:
    mean, variance = (_cell("1", arm, system, measure, statistic) for statistic in ("mean", "variance"))
    count = int(mean["n_stated"])
    return Summary(
        count, float(mean["printed"]), whole_number_variance(_total(mean), count, variance["printed"])
    )


def _wikiart() -> Iterator[Check]:
    *styles, total = published("tejeda2021_wikiart")
    images = int(total["images"])
    wrong = [row for row in styles if not prints_as(100 * int(row["images"]) / images, row["percent"])]
    for row in wrong:
        rest = images - sum(int(other["images"]) for other in styles if other is not row)
        how = f"(the total less the rest: {100 * rest / images:.2f}%, and {row['percent']}% is printed)"
        yield Check(
            "Table 1",
            f"Images of {row['style']}",
            f"{int(row['images']):,}",
            f"{rest:,} {how}",
            "differs",
            rest,
        )
    fitting = len(styles) - len(wrong)
    yield Check(
        "Table 1",
        "Shares of the other styles",
        f"{fitting} shares",
        "Each is its count over the total",
        "agrees",
    )


def _aggregates() -> Iterator[Check]:
    for row in _rows():
        if row["sequence"] == "all":
            mean = sum(_mean(row["experiment"], arm, row["condition"], row["measure"]) for arm in _ARMS) / 2
            yield compared(f"Table {row['table']}", f"{_name(row)}: mean of both arms", row["printed"], mean)


def _is_possible(printed: str, count: int) -> bool:
    """Whether `count` whole numbers can have this mean, printed to two decimals (the GRIM test)."""
    nearest = math.floor(float(printed) * count)
    return any(prints_as(total / count, f"{float(printed):.2f}") for total in (nearest, nearest + 1))


def _whole_number_means() -> Iterator[Check]:
    means = [
        row
        for row in _rows()
        if row["statistic"] == "mean"
        and row["sequence"] in _ARMS
        and row["measure"] != "ratio"
        and row["table"] not in _REPEATS
    ]
    for table, arm in dict.fromkeys((row["table"], row["sequence"]) for row in means):
        rows = [row for row in means if (row["table"], row["sequence"]) == (table, arm)]
        stated = int(rows[0]["n_stated"])
        sizes = [
            n for n in range(stated // 2, stated + 2) if all(_is_possible(row["printed"], n) for row in rows)
        ]
        found = (
            f"Possible with n = {stated}"
            if stated in sizes
            else f"Possible only with n = {' or '.join(map(str, sizes))}"
        )
        yield Check(
            f"Table {table}",
            f"{arm} means of whole numbers",
            f"{', '.join(row['printed'] for row in rows)} with n = {stated}",
            found,
            verdict(stated in sizes),
            stated if stated in sizes else max(sizes, default=None),
        )


def _variances() -> Iterator[Check]:
    for row in _rows():
        if row["statistic"] == "variance":
            variance = _generations(row["sequence"], row["condition"], row["measure"]).variance
            yield compared(
                "Table 5", f"{_name(row)}: variance", row["printed"], variance, "whole numbers, divisor n − 1"
            )


def _between_arms(system: str, measure: str) -> dict[str, Result]:
    arms = [_generations(arm, system, measure) for arm in _ARMS]
    return {"student": student(*arms), "welch": welch(*arms), "variance": variance_ratio(*arms)}


def _order_effects() -> Iterator[Check]:
    tests = {key: _between_arms(*key) for key in product(_SYSTEMS, _GENERATIONS)}
    for (system, measure), test in tests.items():
        ratio = test["variance"]
        found = f"F({ratio['df']}, {ratio['df_error']}) = {ratio['F']:.2f}, {p_equals(ratio['p'])}"
        holds = ratio["F"] > 1 and ratio["p"] < ALPHA
        yield Check(
            "§5.1.2",
            f"Variance of {_words(measure)} with {system}",
            "higher in AB",
            found,
            verdict(holds),
            ratio["F"],
        )
    for measure in _GENERATIONS:
        found = "; ".join(
            f"{system}: Student {p_equals(tests[system, measure]['student']['p'])}, "
            f"Welch {p_equals(tests[system, measure]['welch']['p'])}"
            for system in _SYSTEMS
        )
        smallest = min(tests[system, measure]["student"]["p"] for system in _SYSTEMS)
        yield Check(
            "§5.1.2",
            f"AB against BA in {_words(measure)}",
            "a slight difference",
            found,
            verdict(smallest < ALPHA),
            smallest,
        )
    significant = sum(test["student"]["p"] < ALPHA for test in tests.values())
    found = f"{significant} of the {len(tests)} Student tests of AB against BA have p < .05, unadjusted"
    yield Check("§5.1.2", "Effect of order on duration", "no evidence", found, verdict(not significant))


def most_squared_differences(count: int, first_total: int, second_total: int) -> float:
    """The largest Σ(a − b)² that `count` pairs of ratings with these totals can have."""
    best = np.full((first_total + 1, second_total + 1), -np.inf)
    best[0, 0] = 0
    for _ in range(count):
        extended = np.full_like(best, -np.inf)
        for a, b in product(_SCALE, _SCALE):
            np.maximum(extended[a:, b:], best[:-a, :-b] + (a - b) ** 2, out=extended[a:, b:])
        best = extended
    return float(best[-1, -1])


def _paired_ratings() -> Iterator[Check]:
    for measure, arms in product(_RATINGS, (("AB",), ("BA",), _ARMS)):
        count, total, squares = 0, 0, 0.0
        for arm in arms:
            deep, style = (_cell("2", arm, system, measure) for system in _SYSTEMS)
            count += int(deep["n_stated"])
            total += _total(style) - _total(deep)
            squares += most_squared_differences(int(deep["n_stated"]), _total(deep), _total(style))
        worst = one_sample(Summary(count, total / count, (squares - total**2 / count) / (count - 1)))
        yield Check(
            "§5.2.1",
            f"Paired t of {measure}, {'pooled' if len(arms) > 1 else 'in ' + arms[0]}",
            "significant",
            f"The worst ratings with these means give t = {worst['t']:.2f}, {p_equals(worst['p'])}",
            "agrees" if worst["p"] < ALPHA else "cannot be checked",
            worst["p"],
        )


def _preferences() -> Iterator[Check]:
    counts = {
        (row["experiment"], row["sequence"], row["preferred"]): int(row["count"])
        for row in published("tejeda2021_preferences")
    }
    for option in (*_SYSTEMS, "none"):
        total = sum(counts["1", arm, option] for arm in _ARMS)
        yield compared("Table 3", f"Preferred {option}: both arms", str(counts["1", "all", option]), total)
    deep, style = (counts["1", "all", system] for system in _SYSTEMS)
    p = exact.binomial(style, deep + style)["p"]
    table = [
        [counts["1", arm, option] for option in (first, "none", second)]
        for arm, (first, second) in zip(_ARMS, (_SYSTEMS, _SYSTEMS[::-1]), strict=True)
    ]
    gart = exact.crossover_counts(np.array(table))["mainland_gart_p"]
    found = f"{style} against {deep}: binomial {p_equals(p)}, Mainland-Gart {p_equals(gart)}"
    yield Check(
        "§5.1.1", "Preference in experiment 1", "neither favoured", found, verdict(min(p, gart) >= ALPHA), p
    )

    deep, style, neither = (counts["2", "all", option] for option in (*_SYSTEMS, "none"))
    people = deep + style + neither
    test = exact.binomial(style, deep + style)
    low, high = map(percent, test["ci95"])
    found = f"{style} against {deep}: binomial p = {test['p']:.1e}, 95% CI {low} to {high}"
    yield Check(
        "§6",
        "Preference in experiment 2",
        "StyleIE favoured",
        found,
        verdict(style > deep and test["p"] < ALPHA),
        test["p"],
    )
    yield compared("§6", "Preferred StyleIE (%)", "75", 100 * style / people)
    yield compared(
        "§5.2.1", "Preferred StyleIE or had no preference (%)", "75", 100 * (style + neither) / people
    )


def _differences() -> Table:
    rows: list[dict[str, Cell]] = []
    for experiment, measure in product("12", (*_RATINGS, *_GENERATIONS, "ratio")):
        ab, ba = (
            _mean(experiment, arm, "StyleIE", measure) - _mean(experiment, arm, "DeepIE", measure)
            for arm in _ARMS
        )
        effects = {"StyleIE − DeepIE": (ab + ba) / 2, "Period 2 − period 1": (ab - ba) / 2}
        rows.append({"Experiment": experiment, "Measure": _words(measure), **effects})
    return Table("Crossover estimates from the printed means, which give no intervals", rows)


def _generation_tests() -> Table:
    rows: list[dict[str, Cell]] = []
    for measure in _GENERATIONS:
        test = one_way(_generations(*cell, measure) for cell in product(_ARMS, _SYSTEMS))["treatment"]
        rows.append(
            {
                "Measure": _words(measure),
                "F": test["F"],
                "df": f"{test['df']}, {test['df_error']}",
                "p": test["p"],
            }
        )
    return Table(
        "The paper's kind of ANOVA in experiment 1: one-way over the four cells, ignoring pairing", rows
    )
