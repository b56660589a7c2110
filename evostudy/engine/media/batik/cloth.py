"""Where the twelve modules sit. One tile, the cloth's upper left quarter, is mirrored about both axes."""

import io
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
import resvg_py
from PIL import Image

from evostudy.engine.media.batik.motifs import pen
from evostudy.engine.media.batik.motifs.pen import DYE, polar

TILE = 600
"""The tile's side in SVG units. The cloth's centre is the origin."""
FIELD = 501
"""From the centre to the border."""


@dataclass(frozen=True)
class Spot:
    at: complex
    turn: float = 0
    scale: float = 1
    flip: bool = False


@dataclass(frozen=True, eq=False)
class Module:
    letter: str
    name: str
    box: tuple[int, int]
    """The width and height that its motifs are drawn in."""
    spots: tuple[Spot, ...]


def _with_diagonal(spots: Iterable[Spot]) -> tuple[Spot, ...]:
    """Spots along the top of the tile, and their reflections down its left side."""
    top = tuple(spots)
    return top + tuple(Spot(1j * s.at.conjugate(), -90 - s.turn, s.scale, not s.flip) for s in top)


MODULES = (
    Module("A", "corner", (100, 100), (Spot(-546 - 546j, 0, 0.8),)),
    Module("B", "butterfly", (200, 200), (Spot(-389 - 389j, -45, 0.92),)),
    Module("C", "dragon", (300, 200), (Spot(-166 - 396j, 0, 0.92, flip=True),)),
    Module("D", "bird", (300, 200), (Spot(-396 - 166j, -90, 0.92),)),
    Module("E", "drum", (200, 200), (Spot(0, 0, 1.2),)),
    Module("F", "collar", (80, 60), tuple(Spot(polar(144, -90 - a), -a, 0.7) for a in np.arange(5) * 22.5)),
    Module("G", "flower", (100, 100), _with_diagonal([Spot(-216j, 0, 0.88)])),
    Module("H", "sprig", (100, 100), (Spot(-227 - 227j, -45, 0.78),)),
    Module("I", "fish", (260, 130), (Spot(polar(214, -135), -45, 0.93, flip=True),)),
    Module("J", "charm", (100, 100), _with_diagonal(Spot(y * 1j, 0, 0.5) for y in (-459, -334))),
    Module("K", "frame", (80, 40), _with_diagonal(Spot(-27 - 54 * i - 285j, 0, 0.675) for i in range(5))),
    Module(
        "L", "border", (200, 100), _with_diagonal(Spot(-83.5 - 167 * i - 546j, 0, 0.835) for i in range(3))
    ),
)


def document(marks: str, view: str, definitions: str = "") -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'viewBox="{view}" stroke-linecap="round" stroke-linejoin="round">'
        f"<defs>{definitions}</defs>{marks}</svg>"
    )


def rasterise(svg: str, width: int) -> Image.Image:
    """RGBA."""
    return Image.open(io.BytesIO(resvg_py.svg_to_bytes(svg_string=svg, width=width, skip_system_fonts=True)))


def rasterise_apart(svg: str, width: int) -> Image.Image:
    """In a process of its own, for large pictures: resvg stalls every other thread as it works."""
    program = (
        "import sys, resvg_py; sys.stdout.buffer.write(resvg_py.svg_to_bytes("
        "svg_string=sys.stdin.buffer.read().decode(), width=int(sys.argv[1]), skip_system_fonts=True))"
    )
    command = [sys.executable, "-P", "-c", program, str(width)]
    drawn = subprocess.run(command, input=svg.encode(), capture_output=True, check=True)
    return Image.open(io.BytesIO(drawn.stdout))


def use(name: str) -> str:
    return f'<use xlink:href="#{name}"/>'


FOUR_TILES = pen.ring(pen.mirrored(use("tile")), 2)


def placed(module: Module, motif: str) -> str:
    """The motif at each of its module's spots in the tile."""
    copies = (pen.place(use(module.name), s.at, s.turn, s.scale, flip=s.flip) for s in module.spots)
    return f'<defs><g id="{module.name}">{motif}</g></defs>{"".join(copies)}'


@cache
def rules() -> str:
    """The lines that every cloth has."""

    def corner(half: float, width: float) -> str:
        return pen.line(pen.straight(f"{-half},2 {-half},{-half} 2,{-half}"), width)

    blocks = pen.straight("-501,-591 -501,-501 -591,-501")
    lines = corner(591, 4) + corner(FIELD, 4) + corner(301, 2.6) + corner(269, 2.6) + pen.line(blocks, 4)
    studs = pen.dots(pen.trace("0,-493 -492,-493", 42), 2) + pen.dots(pen.trace("-493,0 -493,-492", 42), 2)
    return lines + studs + pen.eye(-285 - 285j, 10, 5)


@cache
def crackle() -> str:
    """The hairlines where dye seeps through cracked wax."""
    rng = np.random.default_rng(0)
    starts = -TILE * (rng.random((70, 1)) + 1j * rng.random((70, 1)))
    headings = rng.uniform(0, 2 * np.pi, (70, 1)) + rng.normal(0, 0.35, (70, 12)).cumsum(1)
    cracks = starts + (14 * np.exp(1j * headings)).cumsum(1)
    return f'<g stroke-opacity=".55">{"".join(pen.cut(pen.straight(crack), 0.8) for crack in cracks)}</g>'


def ground(ink: str = DYE) -> str:
    return pen.fill(pen.polygon(pen.around(TILE, 4) * (1 + 1j)), ink)


def whole(tile: str) -> str:
    """The cloth as an SVG file."""
    # No seam shows if tiles overlap a little, and the opacity has each one clipped as a single layer.
    clip = f'<clipPath id="edge"><path d="M1 1H-{TILE}V-{TILE}H1Z"/></clipPath>'
    definitions = f'{clip}<g id="tile" clip-path="url(#edge)"><g opacity=".999">{tile}</g></g>'
    view = f"{-TILE} {-TILE} {2 * TILE} {2 * TILE}"
    return document(ground() + FOUR_TILES, view, definitions)
