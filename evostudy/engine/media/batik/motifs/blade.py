"""The one form that makes leaves, petals, feathers, fins and bodies: a width carried along a spine."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from evostudy.engine.media.batik.motifs import pen
from evostudy.engine.media.batik.motifs.pen import DYE, WAX, Course, Points, curve, cut, dots, fill, polar

Profile = Sequence[float]
"""Widths at even steps from root to tip, as shares of the greatest."""

LEAF = (0, 0.62, 0.95, 1, 0.82, 0.45, 0)
DROP = tuple(np.sin(np.pi * np.linspace(0, 1, 41) ** 2.3).clip(0) ** 0.48)
PLUME = (0.12, 0.2, 0.3, 0.45, 0.7, 0.98, 1, 0.6, 0)
HORN = (1, 0.92, 0.72, 0.42, 0)
SERPENT = (0.75, 0.92, 1, 1, 0.95, 0.82, 0.6, 0.25)

_STATIONS = (1 - np.cos(np.linspace(0, np.pi, 25))) / 2


@cache
def _edge(profile: tuple[float, ...]) -> Points:
    return pen.trace(np.linspace(0, 3, len(profile)) + 1j * np.array(profile), 160)


class Blade:
    def __init__(self, spine: Course, width: float, profile: Profile = LEAF) -> None:
        self._spine = pen.trace(spine, 80)
        self._headings = np.gradient(self._spine) / np.abs(np.gradient(self._spine))
        self.length = float(np.abs(np.diff(self._spine)).sum())
        self.width = width
        self._edge = _edge(tuple(profile))

    def reach(self, along: Any) -> Any:
        """Half the width."""
        return np.interp(along, self._edge.real / 3, self._edge.imag) * self.width / 2

    def heading(self, along: Any) -> Any:
        return np.interp(along, np.linspace(0, 1, 80), self._headings)

    def at(self, along: Any, across: Any = 0) -> Any:
        """`along` runs from root (0) to tip (1); `across` from the left edge (-1) to the right (1)."""
        centre = np.interp(along, np.linspace(0, 1, 80), self._spine)
        return centre + 1j * self.heading(along) * self.reach(along) * np.asarray(across)

    def steps(self, spacing: float, start: float = 0.1, end: float = 0.92) -> Any:
        return np.linspace(start, end, max(2, round(self.length * (end - start) / spacing)))

    def outline(self, inset: float = 0) -> str:
        along = (
            _STATIONS if self.length < 150 else np.union1d(_STATIONS[[1, 2, -3, -2]], np.linspace(0, 1, 41))
        )
        margin = min(0.3, 1.6 * inset / self.length)
        centres = margin + along * (1 - 2 * margin)
        side = 1j * self.heading(centres) * self.reach(along) * (1 - 2 * inset / self.width)
        middle: Points = self.at(centres)
        return curve(middle + side) + "L" + curve((middle - side)[::-1])[1:] + "Z"

    def draw(self, *textures: "Texture") -> str:
        return pen.shape(self.outline()) + "".join(texture(self) for texture in textures)

    def fringe(self, spacing: float, length: float, width: float, sides: Iterable[int] = (-1, 1)) -> str:
        """Small leaves leaning towards the tip, to be drawn before the blade itself."""
        marks = ""
        for side in sides:
            for along in self.steps(spacing, 0.12, 0.92)[::-1]:
                angle = np.degrees(np.angle(self.heading(along))) + side * 68
                marks += leaf(self.at(along, side * 0.7), angle, length, width, bend=-side * 0.14).draw()
        return marks


Texture = Callable[[Blade], str]


def leaf(
    root: complex, angle: float, length: float, width: float, profile: Profile = LEAF, *, bend: float = 0
) -> Blade:
    """A blade from `root` towards `angle`, in degrees clockwise from east, curving clockwise by `bend`."""
    t = np.linspace(0, 1, 7)
    return Blade(root + polar(length, angle) * (t + 2j * bend * t**2), width, profile)


def fan(
    root: complex,
    angles: Iterable[float],
    length: float,
    width: float,
    *textures: Texture,
    profile: Profile = LEAF,
    bend: float = 0,
) -> str:
    return "".join(leaf(root, angle, length, width, profile, bend=bend).draw(*textures) for angle in angles)


def petals(
    count: int,
    inner: float,
    outer: float,
    width: float,
    *textures: Texture,
    profile: Profile = LEAF,
    offset: float = 0,
) -> str:
    """A ring of petals about the origin, turned by `offset` steps."""
    petal = leaf(-1j * inner, -90, outer - inner, width, profile)
    return pen.ring(petal.draw(*textures), count, offset)


def rib(blade: Blade) -> str:
    return cut(curve(blade.at(np.linspace(0.12, 0.84, 14))))


def veins(blade: Blade) -> str:
    lean = blade.width * 0.3 / blade.length
    pairs = (blade.at([t + lean, t, t + lean], [-0.7, 0, 0.7]) for t in blade.steps(8, 0.16, 0.8 - lean))
    return rib(blade) + cut("".join(map(pen.straight, pairs)), 1.5)


def grain(blade: Blade) -> str:
    return cut("".join(curve(blade.at(np.linspace(0.14, 0.9, 24), s)) for s in (-0.52, 0, 0.52)), 1.6)


def hollow(blade: Blade) -> str:
    return fill(blade.outline(min(3.6, blade.width / 5)), DYE)


def core(blade: Blade) -> str:
    """An island of wax inside a hollow blade."""
    return hollow(blade) + fill(blade.outline(min(7, blade.width / 3)))


def _beads(blade: Blade, ink: str, size: float) -> str:
    stations = blade.steps(blade.width * size * 1.35, 0.14, 0.86)
    return "".join(dots([blade.at(t)], max(0.9, blade.reach(t) * size), ink) for t in stations)


def seeds(blade: Blade) -> str:
    return _beads(blade, DYE, 0.36)


def pearls(blade: Blade) -> str:
    return hollow(blade) + _beads(blade, WAX, 0.42)


def _across(blade: Blade, stations: Iterable[float], sag: float) -> Iterable[Points]:
    return (blade.at([t, t + sag * blade.reach(t) / blade.length, t], [-1, 0, 1]) for t in stations)


def bars(blade: Blade) -> str:
    return cut("".join(map(curve, _across(blade, blade.steps(8), 0.35))), 2.6)


def chevrons(blade: Blade) -> str:
    return cut("".join(map(pen.straight, _across(blade, blade.steps(12, 0.1, 0.86), 0.9))), 4) + _rim(blade)


def _rim(blade: Blade) -> str:
    return pen.line(blade.outline(0.8), 2)


def _scale_rows(blade: Blade) -> str:
    count = max(2, round(blade.width / 13))
    edges = (np.linspace(-1, 1, count + 1), np.linspace(-1 + 1 / count, 1 - 1 / count, count))
    stations = blade.steps(8.5, 0.08, 0.9)
    return "".join(pen.scalloped(blade.at(t, edges[i % 2] * 0.88), 0.53) for i, t in enumerate(stations))


def scales(blade: Blade) -> str:
    return cut(_scale_rows(blade), 1.9)


def dark_scales(blade: Blade) -> str:
    return hollow(blade) + pen.line(_scale_rows(blade), 2)


def lattice(blade: Blade) -> str:
    lean, across = blade.width * 0.8 / blade.length, np.linspace(-0.92, 0.92, 5)
    stations = blade.steps(11, 0.04, 0.96 - lean)
    strands = (blade.at(np.linspace(t, t + lean, 5), across * way) for t in stations for way in (-1, 1))
    return hollow(blade) + pen.line("".join(map(curve, strands)), 1.9)


def sawtooth(blade: Blade) -> str:
    stations = blade.steps(blade.width * 0.62, 0.06, 0.94)
    teeth = (blade.at([a, (a + b) / 2, b], [0.74, -0.7, 0.74]) for a, b in pairwise(stations))
    return fill("".join(map(pen.polygon, teeth)), DYE)


def coils(blade: Blade) -> str:
    stations = blade.steps(blade.width * 0.62, 0.16, 0.84)
    curls = (pen.spiral(blade.at(t), blade.at(t, 0.85 * (-1) ** i), 1.9) for i, t in enumerate(stations))
    return cut("".join(map(curve, curls)), 2.2)


def ocellus(blade: Blade) -> str:
    """The eye of a peacock's feather, near the tip."""
    radius = blade.reach(0.72)
    quill = cut(curve(blade.at(np.linspace(0.2, 0.7, 10))), 1.5)
    return quill + pen.eye(blade.at(0.72), radius * 0.72, radius * 0.46, radius * 0.22, ink=DYE)
