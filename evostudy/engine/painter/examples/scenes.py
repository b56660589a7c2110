"""Random landscapes, as shapes from back to front on a unit square."""

import colorsys
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from evostudy.common.pictures import Pixels

Points = NDArray[np.float64]
Colour = tuple[int, ...]


@dataclass(frozen=True)
class Shape:
    kind: Literal["sky", "sun", "cloud", "mountain", "field", "trunk", "crown", "wall", "roof"]
    outline: Points
    colour: Colour


def landscape(rng: np.random.Generator) -> list[Shape]:
    def colour(hue: float, saturation: float, value: float) -> Colour:
        rgb = colorsys.hsv_to_rgb((hue + rng.normal(0, 0.02)) % 1, saturation, value)
        return tuple(round(255 * channel) for channel in rgb)

    def ridge(height: float, relief: float, waves: int) -> Points:
        x = np.linspace(-0.05, 1.05, 160)
        y = sum(np.sin(x * 6 * 1.9**n + rng.uniform(0, 7)) / 2**n for n in range(waves))
        return np.vstack([np.c_[x, height + relief * y], [[1.05, 1.05], [-0.05, 1.05]]])

    def blob(x: float, y: float, width: float, height: float, bumps: int) -> Points:
        turn = np.linspace(0, 2 * np.pi, 90)
        radius = 1 + 0.18 * np.abs(np.sin(bumps / 2 * turn))
        return np.c_[x + width * radius * np.cos(turn), y + height * radius * np.sin(turn)]

    def polygon(x: float, y: float, size: float, *corners: tuple[float, float]) -> Points:
        return np.array(corners) * size + (x, y)

    sky, leaves = rng.choice([0.55, 0.6, 0.09]), rng.choice([0.3, 0.36, 0.05])
    shapes = [
        Shape("sky", polygon(-1, -1, 3, (0, 0), (1, 0), (1, 1), (0, 1)), colour(sky, 0.45, 0.93)),
        Shape("sun", blob(rng.uniform(0.15, 0.85), 0.16, 0.07, 0.07, 0), colour(0.12, 0.8, 1)),
    ]
    for x in rng.uniform([0, 0.55], [0.45, 1]):
        shapes.append(Shape("cloud", blob(x, rng.uniform(0.08, 0.28), 0.11, 0.035, 7), colour(0.1, 0.05, 1)))
    shapes += [
        Shape("mountain", ridge(0.41, 0.08, 5), colour(0.7, 0.35, 0.72)),
        Shape("mountain", ridge(0.54, 0.06, 4), colour(0.56, 0.55, 0.52)),
        Shape("field", ridge(0.68, 0.025, 2), colour(0.26, 0.6, 0.68)),
        Shape("field", ridge(0.84, 0.03, 2), colour(rng.choice([0.13, 0.2]), 0.72, 0.88)),
    ]
    house, *trees = rng.permutation([0.13, 0.38, 0.63, 0.87]) + rng.normal(0, 0.03, 4)
    shapes += [
        Shape("wall", polygon(house, 0.8, 0.08, (-1, 0), (-1, -1), (1, -1), (1, 0)), colour(0.11, 0.2, 0.98)),
        Shape(
            "roof",
            polygon(house, 0.72, 0.1, (-1, 0), (-0.5, -0.7), (0.5, -0.7), (1, 0)),
            colour(0, 0.75, 0.8),
        ),
        Shape(
            "trunk", polygon(house, 0.8, 0.016, (-1, 0), (-1, -3), (1, -3), (1, 0)), colour(0.07, 0.6, 0.4)
        ),
    ]
    for x, y in zip(trees, np.sort(rng.uniform(0.74, 0.96, 3)), strict=True):
        size = (y - 0.5) * 0.24
        trunk = polygon(x, y, size, (-0.18, 0), (-0.1, -1.6), (0.1, -1.6), (0.18, 0))
        crown = blob(x, y - 2 * size, 0.8 * size, size, 9)
        shapes += [
            Shape("trunk", trunk, colour(0.07, 0.6, 0.35)),
            Shape("crown", crown, colour(leaves, 0.75, rng.uniform(0.4, 0.65))),
        ]
    return shapes


def flat(shapes: list[Shape], side: int, *, line: int = 0, coloured: bool = True) -> Pixels:
    """Plain fills, with outlines `line` half-pixels wide."""
    picture = Image.new("RGB", (2 * side, 2 * side))
    pen = ImageDraw.Draw(picture)
    for shape in shapes:
        points = (np.vstack([shape.outline, shape.outline[:2]]) * 2 * side).ravel().tolist()
        pen.polygon(points, shape.colour if coloured else "white")
        if line:
            pen.line(points, (30, 24, 36), line, "curve")
    return np.asarray(picture.reduce(2))
