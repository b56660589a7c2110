"""What the batik paper's Tables 3 and 4 determine."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from evostudy.analysis.layout.numbers import number, p_equals
from evostudy.analysis.stats.estimates import Summary, one_sample, one_way, welch
from evostudy.app.reproduction.checks import (
    ALPHA,
    Audit,
    Check,
    compared,
    published,
    verdict,
    whole_number_variance,
)
from evostudy.common.sections import Cell, Table

PAPER = "batik"

_POPULATION, _RATED_GENERATIONS = 9, 5
_PROPOSED, _OTHERS = "IGA-BPFIF", ("IGA-T", "IGA-IIF", "IGA-NNISF")
_MEASURES = ("generations", "evaluated", "searched")
_FIRST_RATINGS = _POPULATION * _RATED_GENERATIONS
# Section 5's counts after T generations, as slope × T + intercept.
_RULES = {
    ("IGA-T", "evaluated"): (_POPULATION, 0),
    ("IGA-T", "searched"): (_POPULATION, 0),
    ("IGA-IIF", "evaluated"): (_POPULATION, 0),
    ("IGA-IIF", "searched"): (_POPULATION, 0),
    ("IGA-NNISF", "evaluated"): (1, _FIRST_RATINGS - _RATED_GENERATIONS),
    ("IGA-NNISF", "searched"): (_POPULATION, 0),
    (_PROPOSED, "searched"): (_POPULATION**2, _FIRST_RATINGS - _RATED_GENERATIONS * _POPULATION**2),
}


def printed_tables() -> Audit:
    checks = (_percentages, _participants, _summaries, _comparisons)
    return Audit([check for make in checks for check in make()], [_anova()])


@cache
def _table4() -> dict[tuple[str, str], dict[str, str]]:
    return {(row["algorithm"], row["measure"]): row for row in published("batik_table4")}


def _summary(algorithm: str, measure: str) -> Summary:
    row = _table4()[algorithm, measure]
    return Summary(int(row["n_stated"]), float(row["mean"]), float(row["variance"]))


def _formula(slope: int, intercept: float) -> str:
    term = f"{slope} × generations" if slope != 1 else "generations"
    return f"{term} {'+' if intercept > 0 else '−'} {abs(intercept):g}" if intercept else term


def _percentages() -> Iterator[Check]:
    for row in published("batik_percentages"):
        share = (
            _summary(row["numerator"], row["measure"]).mean
            / _summary(row["denominator"], row["measure"]).mean
        )
        quantity = f"{row['numerator']} as % of {row['denominator']}: {row['measure']}"
        yield compared("§4.3", quantity, row["printed_percent"], 100 * share)


def _participants() -> Iterator[Check]:
    table = published("batik_table3")
    for algorithm in (*_OTHERS, _PROPOSED):
        rows = [row for row in table if row["algorithm"] == algorithm]
        rules = {measure: rule for (name, measure), rule in _RULES.items() if name == algorithm}
        expected = [
            {measure: a * int(row["generations"]) + b for measure, (a, b) in rules.items()} for row in rows
        ]
        offsets = [
            [int(row[measure]) - count for measure, count in counts.items()]
            for row, counts in zip(rows, expected, strict=True)
        ]
        stated = "; ".join(f"{measure} = {_formula(*rule)}" for measure, rule in rules.items())
        if any(offsets[0]) and all(offset == offsets[0] for offset in offsets):
            fitted = "; ".join(
                _formula(a, b + offset) for (a, b), offset in zip(rules.values(), offsets[0], strict=True)
            )
            yield Check(
                "Table 3, §5",
                f"{algorithm}, all {len(rows)} rows",
                stated,
                f"Every row is {fitted}",
                "differs",
                offsets[0][0],
            )
            continue
        for row, counts, offset in zip(rows, expected, offsets, strict=True):
            if any(offset):
                quantity = f"{algorithm}, participant {row['participant']}: {' and '.join(rules)}"
                found = f"{' and '.join(map(str, counts.values()))}, from {row['generations']} generations"
                yield Check(
                    "Table 3", quantity, " and ".join(row[measure] for measure in rules), found, "differs"
                )
        if fitting := sum(not any(offset) for offset in offsets):
            yield Check(
                "Table 3, §5",
                f"{algorithm}, {fitting} of {len(rows)} rows",
                stated,
                "The rows follow it",
                "agrees",
            )


def _summaries() -> Iterator[Check]:
    for (algorithm, measure), row in _table4().items():
        generations, count = _summary(algorithm, "generations"), int(row["n_stated"])
        if (algorithm, measure) in _RULES:
            slope, intercept = _RULES[algorithm, measure]
            mean = slope * generations.mean + intercept
            yield compared(
                "Table 4", f"{algorithm}, {measure}: mean", row["mean"], mean, _formula(slope, intercept)
            )
        variance = whole_number_variance(round(float(row["mean"]) * count), count, row["variance"])
        yield compared(
            "Table 4",
            f"{algorithm}, {measure}: variance",
            row["variance"],
            variance,
            "whole numbers, divisor n − 1",
        )


def _comparisons() -> Iterator[Check]:
    for measure, other in product(_MEASURES, _OTHERS):
        ours, theirs = _summary(_PROPOSED, measure), _summary(other, measure)
        # Differences spread most when the two algorithms correlate at −1.
        worst = one_sample(Summary(ours.n, ours.mean - theirs.mean, (ours.sd + theirs.sd) ** 2))
        claim, sign = ("more", 1) if measure == "searched" else ("fewer", -1)
        test = welch(ours, theirs)
        found = f"Welch t = {number(test['t'])}; paired {p_equals(worst['p'])} at the worst correlation"
        holds = sign * worst["t"] > 0 and worst["p"] < ALPHA
        yield Check(
            "§4.3", f"{_PROPOSED} against {other}: {measure}", claim, found, verdict(holds), test["t"]
        )


def _anova() -> Table:
    rows: list[dict[str, Cell]] = []
    for measure in _MEASURES:
        test = one_way(_summary(algorithm, measure) for algorithm in (*_OTHERS, _PROPOSED))["treatment"]
        rows.append(
            {"Measure": measure, "F": test["F"], "df": f"{test['df']}, {test['df_error']}", "p": test["p"]}
        )
    return Table("One-way ANOVA of the four algorithms from Table 4, ignoring pairing", rows)
