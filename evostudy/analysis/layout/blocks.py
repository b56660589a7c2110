"""The blocks that a report has beside those of `evostudy.common.sections`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure

from evostudy.common import sections


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Note:
    """Small print under a table."""

    text: str


@dataclass(frozen=True)
class Caution:
    text: str


@dataclass(frozen=True)
class Finding:
    label: str
    plain: str
    apa: str | None = None


@dataclass(frozen=True)
class Drawing:
    caption: str
    draw: Callable[[Figure], None]
    inches_high: float = 2.8


@dataclass(frozen=True)
class Quotes:
    caption: str
    quotes: Sequence[tuple[str, str]]
    """Who said it, and what."""


Block = sections.Block | Heading | Note | Caution | Finding | Drawing | Quotes


@dataclass(frozen=True)
class Chapter:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    chapters: Sequence[Chapter | sections.Section]
    appendices: Sequence[Chapter] = ()
    simulated: bool = False
