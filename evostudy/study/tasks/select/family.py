"""The family tree of a final picture: the selected pictures that it descends from."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from evostudy.common.pictures import Pixels, decode, encode
from evostudy.common.sections import Paragraph, Pictures, Section
from evostudy.study.tasks.base import Data, Period

ENDING = "_family_tree.webp"
MOST_PER_GENERATION = 4
MOST_GENERATIONS = 20
TREES_PER_CONDITION = 6
_SIDE, _COLUMN, _ROW, _MARGIN, _FOOT = 72, 104, 80, 8, 24
_LINE, _ACCENT = "#7a7a85", "#3b5bdb"


@dataclass(frozen=True)
class Birth:
    generation: int
    parents: Sequence[str]


def births(history: Sequence[tuple[Data, Data]]) -> dict[str, Birth]:
    """Where each selected or saved picture first appeared, by id, from a block's log."""
    found: dict[str, Birth] = {}
    screens: dict[int, list[list[str]]] = {}
    shown = 0
    for _, outcome in history:
        picked = dict(outcome.get("picked", ()))
        for position, id in picked.items():
            # A saved picture that is selected again lies past the population, but is known by then.
            if id not in found:
                found[id] = Birth(shown, screens[shown][position])
        shown = outcome.get("shown", shown)
        if "parents" in outcome:
            screens[shown] = [[picked[each] for each in own if each in picked] for own in outcome["parents"]]
    return found


def ancestry(final: str, born: dict[str, Birth]) -> dict[int, list[str]]:
    """By generation, the ancestors from whom most of the final picture descends, the chief one first."""
    shares: dict[str, float] = {final: 1}
    tree: dict[int, list[str]] = {}
    while shares and len(tree) < MOST_GENERATIONS:
        generation = max(born[id].generation for id in shares)
        peers = {id: shares.pop(id) for id in list(shares) if born[id].generation == generation}
        tree[generation] = sorted(peers, key=lambda id: -peers[id])[:MOST_PER_GENERATION]
        for id in tree[generation]:
            for parent in born[id].parents:
                shares[parent] = shares.get(parent, 0) + peers[id] / len(born[id].parents)
    return dict(reversed(tree.items()))


def draw(final: str, born: dict[str, Birth], files: Callable[[list[str]], list[bytes]]) -> bytes:
    """Generations run from left to right, each above its number, and the final picture is framed."""
    tree = ancestry(final, born)
    rows = max(map(len, tree.values()))
    corners = {
        id: (_MARGIN + column * _COLUMN, _MARGIN + (2 * row + rows - len(ids)) * _ROW // 2)
        for column, ids in enumerate(tree.values())
        for row, id in enumerate(ids)
    }
    width, height = (len(tree) - 1) * _COLUMN + _SIDE + 2 * _MARGIN, _MARGIN + rows * _ROW + _FOOT
    sheet = Image.new("RGB", (width, height), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for id, (left, top) in corners.items():
        for x, y in (corners[parent] for parent in born[id].parents if parent in corners):
            pen.line([(x + _SIDE, y + _SIDE // 2), (left, top + _SIDE // 2)], _LINE, 2)
    for corner, file in zip(corners.values(), files(list(corners)), strict=True):
        sheet.paste(_thumbnail(decode(file, svg_width=2 * _SIDE)), corner)
    for column, generation in enumerate(tree):
        pen.text((_MARGIN + column * _COLUMN + _SIDE // 2, height - 6), str(generation), "black", font, "ms")
    left, top = corners[final]
    pen.rectangle([left - 3, top - 3, left + _SIDE + 2, top + _SIDE + 2], outline=_ACCENT, width=3)
    return encode(np.asarray(sheet))


def _thumbnail(pixels: Pixels) -> Image.Image:
    return Image.fromarray(pixels).resize((_SIDE, _SIDE), Image.Resampling.LANCZOS)


def section(periods: Sequence[Period]) -> Section:
    counts: Counter[str | None] = Counter()
    trees = []
    for period in periods:
        counts[period.condition] += 1
        if counts[period.condition] <= TREES_PER_CONDITION:
            label = ", ".join(filter(None, [period.participant, period.condition]))
            trees.append((label, period.file(period.state["results"][ENDING])))
    how = (
        "Each tree runs from the selected pictures that a final picture descends from, on the left, to that "
        f"picture, which is framed. It shows up to {MOST_PER_GENERATION} ancestors in each of the last "
        f"{MOST_GENERATIONS} generations. The export holds everyone's trees, under pictures/."
    )
    caption = f"The first {TREES_PER_CONDITION} trees of each condition"
    return Section("Family trees of the final pictures", [Paragraph(how), Pictures(caption, trees)])
