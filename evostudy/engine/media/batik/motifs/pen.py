"""Marks in two inks: wax, which stays white, and dye. A point is a complex number; y runs down."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

WAX = "#f6f3e8"
DYE = "#14295a"

Points = NDArray[np.complex128]
Course = str | Points | list[complex]
"""Points, or their coordinates as "x,y x,y"."""


def points(course: Course) -> Points:
    if isinstance(course, str):
        return np.array([complex(*map(float, pair.split(","))) for pair in course.split()])
    return np.asarray(course, complex)


def polar(radius: float, degrees: float) -> complex:
    return complex(radius * np.exp(1j * np.radians(degrees)))


def _pair(point: complex) -> str:
    return f"{point.real:.1f} {point.imag:.1f}"


def _beziers(course: Course, closed: bool) -> Points:
    """[segment, 4] control points of the Catmull-Rom spline."""
    knots = points(course)
    before, after = (knots[-1:], knots[:2]) if closed else (knots[:1], knots[-1:])
    knots = np.concatenate([before, knots, after])
    tangents, knots = (knots[2:] - knots[:-2]) / 6, knots[1:-1]
    doubled = knots[1:] == knots[:-1]
    tangents[1:][doubled] = tangents[:-1][doubled] = 0
    return np.stack([knots[:-1], knots[:-1] + tangents[:-1], knots[1:] - tangents[1:], knots[1:]], 1)


def curve(course: Course, *, closed: bool = False) -> str:
    """Path data of a smooth curve through the points. A point given twice makes a corner."""
    segments = _beziers(course, closed).tolist()
    steps = "".join("C" + " ".join(map(_pair, segment[1:])) for segment in segments)
    return f"M{_pair(segments[0][0])}{steps}{'Z' * closed}"


def loop(course: Course) -> str:
    return curve(course, closed=True)


def straight(course: Course, *, closed: bool = False) -> str:
    return "M" + "L".join(map(_pair, points(course).tolist())) + "Z" * closed


def polygon(course: Course) -> str:
    return straight(course, closed=True)


def trace(course: Course, count: int) -> Points:
    """Evenly spaced points along the smooth curve."""
    t = np.linspace(0, 1, 16)
    dense = _beziers(course, False) @ np.stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    travelled = np.concatenate([[0], np.abs(np.diff(dense.ravel())).cumsum()])
    return np.interp(np.linspace(0, travelled[-1], count), travelled, dense.ravel())


def circle(centre: complex, radius: float) -> str:
    half = f"a{radius:.1f} {radius:.1f} 0 1 0"
    return f"M{_pair(centre - radius)}{half} {2 * radius:.1f} 0{half} {-2 * radius:.1f} 0Z"


def around(radius: float, count: int, centre: complex = 0) -> Points:
    """Points on a circle, the first at the top."""
    return centre - 1j * radius * np.exp(2j * np.pi * np.arange(count) / count)


def star(count: int, outer: float, inner: float) -> str:
    return polygon(around(1, 2 * count) * np.tile([outer, inner], count))


def spiral(centre: complex, start: complex, turns: float) -> Points:
    """From `start` inwards; clockwise for positive turns."""
    t = np.linspace(0, 1, round(abs(turns) * 12) + 2)
    return centre + (start - centre) * (1 - 0.93 * t) * np.exp(2j * np.pi * turns * t)


def tendril(course: Course, radius: float, turns: float = 1.6) -> str:
    """A curve that ends in a curl; clockwise for positive turns."""
    stem = trace(course, 9)
    heading = (stem[-1] - stem[-2]) / abs(stem[-1] - stem[-2])
    curl = spiral(stem[-1] + 1j * np.sign(turns) * heading * radius, stem[-1], turns)
    return curve(stem) + curve(curl)


def fill(path: str, ink: str = WAX) -> str:
    return f'<path d="{path}" fill="{ink}"/>'


def line(path: str, width: float = 2.6, ink: str = WAX) -> str:
    return f'<path d="{path}" fill="none" stroke="{ink}" stroke-width="{width:.1f}"/>'


def cut(path: str, width: float = 1.8) -> str:
    """A line of dye through wax."""
    return line(path, width, DYE)


def shape(path: str) -> str:
    """Wax, set off from whatever lies under it by a line of dye."""
    return cut(path, 4) + fill(path)


def dots(course: Course, radius: float, ink: str = WAX) -> str:
    return fill("".join(circle(centre, radius) for centre in points(course).tolist()), ink)


def eye(centre: complex, *radii: float, ink: str = WAX) -> str:
    """Discs within discs in alternating inks, starting with `ink`."""
    inks = (ink, DYE if ink == WAX else WAX)
    return "".join(fill(circle(centre, radius), inks[index % 2]) for index, radius in enumerate(radii))


def nested(course: Course, centre: complex, *scales: float) -> str:
    """A shape of wax with smaller copies inside it, in alternating inks."""
    outline = points(course)
    copies = (loop(centre + (outline - centre) * scale) for scale in scales)
    return shape(loop(outline)) + "".join(fill(copy, (DYE, WAX)[i % 2]) for i, copy in enumerate(copies))


def scalloped(course: Course, bulge: float = 0.6) -> str:
    """Path data of arcs from each point to the next, bulging to the left of travel."""
    knots = points(course).tolist()
    arcs = (
        f"A{abs(b - a) * bulge:.1f} {abs(b - a) * bulge:.1f} 0 0 1 {_pair(b)}" for a, b in pairwise(knots)
    )
    return f"M{_pair(knots[0])}{''.join(arcs)}"


def place(marks: str, at: complex = 0, turn: float = 0, scale: float = 1, *, flip: bool = False) -> str:
    """Flipped left to right, scaled, turned clockwise by degrees, then moved."""
    across = -scale if flip else scale
    return f'<g transform="translate({_pair(at)})rotate({turn:g})scale({across:g} {scale:g})">{marks}</g>'


def mirrored(marks: str) -> str:
    return marks + place(marks, flip=True)


def ring(marks: str, count: int, offset: float = 0) -> str:
    """Copies turned about the origin; `offset` is in steps."""
    return "".join(place(marks, turn=360 * (index + offset) / count) for index in range(count))


def row(marks: str, positions: Iterable[float]) -> str:
    return "".join(place(marks, position) for position in positions)
