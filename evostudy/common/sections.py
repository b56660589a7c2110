"""What a task or a reproduction adds to a report, as plain data. `evostudy.analysis` lays it out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

Cell = str | int | float | bool | None


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Table:
    caption: str
    rows: Sequence[Mapping[str, Cell]]
    """Keys are the column headings."""


@dataclass(frozen=True)
class Plot:
    """The mean of `y` at each `x`, one series per `by`, with a 95% interval wherever rows repeat an x."""

    caption: str
    rows: Sequence[Mapping[str, Cell]]
    x: str
    y: str
    by: str | None = None
    kind: Literal["line", "bar", "scatter"] = "line"


@dataclass(frozen=True)
class Pictures:
    caption: str
    pictures: Sequence[tuple[str, bytes]]
    """A label, and a PNG, WebP or JPEG file."""


@dataclass(frozen=True)
class PairedTests:
    """Asks for a test of `value` between every two conditions, paired by `unit`; one row per both."""

    caption: str
    rows: Sequence[Mapping[str, Cell]]
    value: str
    unit: str = "participant"
    condition: str = "condition"
    test: Literal["wilcoxon", "t"] = "wilcoxon"


Block = Paragraph | Table | Plot | Pictures | PairedTests


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
