"""A printed value set against one recomputed from the same paper."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from evostudy.common.sections import Table

Verdict = Literal["agrees", "differs", "cannot be checked"]
ALPHA = 0.05


@dataclass(frozen=True)
class Check:
    where: str
    quantity: str
    printed: str
    recomputed: str
    verdict: Verdict
    value: float | None = None
    """The number behind `recomputed`, unrounded, where there is one."""


@dataclass(frozen=True)
class Audit:
    checks: Sequence[Check]
    derived: Sequence[Table] = ()
    """What the printed tables determine and the paper does not print."""


def published(name: str) -> list[dict[str, str]]:
    """Cells stay text, since the number of printed digits says how closely a value can be checked."""
    with (Path(__file__).parent / "published" / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def uncheckable(paper: str) -> list[Check]:
    return [
        Check(row["where"], row["quantity"], row["printed"], f"Needs the {row['lacks']}", "cannot be checked")
        for row in published("uncheckable")
        if row["paper"] == paper
    ]


def verdict(holds: bool) -> Verdict:
    return "agrees" if holds else "differs"


def last_digit(printed: str) -> float:
    return 10.0 ** -len(printed.partition(".")[2])


def prints_as(value: float, printed: str) -> bool:
    """Whether rounding or cutting off this positive value gives the printed one; the papers do both."""
    return -0.5 - 1e-6 <= (value - float(printed)) / last_digit(printed) < 1 - 1e-6


def compared(where: str, quantity: str, printed: str, value: float, how: str = "") -> Check:
    shown = f"{round(value, len(printed.partition('.')[2]) + 2):.10g}"
    agrees = prints_as(value, printed)
    is_cut_off = agrees and value - float(printed) > last_digit(printed) / 2
    notes = "; ".join(filter(None, [how, "printed cut off, not rounded" * is_cut_off]))
    return Check(where, quantity, printed, f"{shown} ({notes})" if notes else shown, verdict(agrees), value)


def whole_number_variance(total: int, count: int, printed: str) -> float:
    """The variance (divisor n − 1) of whole numbers with this sum that is nearest to the printed one."""
    offset = total**2 / count
    # A sum of squares of whole numbers is odd just when their sum is.
    squares = 2 * round((float(printed) * (count - 1) + offset - total) / 2) + total
    return (squares - offset) / (count - 1)
