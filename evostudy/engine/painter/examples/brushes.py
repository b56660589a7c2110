"""Draws a landscape in each of the four styles."""

from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw

from evostudy.common.pictures import Pixels
from evostudy.engine.painter.examples.scenes import Shape, flat
from evostudy.engine.painter.patches import Planes
from evostudy.engine.painter.styles import Style
from evostudy.engine.painter.underpainting import blur

SIDE = 512


def oil(shapes: list[Shape], rng: np.random.Generator) -> Pixels:
    colours = flat(shapes, SIDE) + 9 * np.dstack([_noise(rng, 14) for _ in range(3)])
    colours += 10 * _noise(rng, 9)[..., None]
    down, across = np.gradient(blur(flat(shapes, SIDE).mean(axis=-1), 4) + 5 * _noise(rng, 26))
    headings = np.arctan2(across, -down - 0.12)
    edges = np.hypot(down, across)
    picture = Image.fromarray(_pixels(colours)).resize((2 * SIDE, 2 * SIDE))
    pen = ImageDraw.Draw(picture)
    for count, bristles, step, where in ((4200, 5, 6, edges * 0 + 1), (2200, 3, 3, edges**2)):
        for place in rng.choice(SIDE**2, count, p=where.ravel() / where.sum()):
            y, x = divmod(place, SIDE)
            paint = colours[y, x] + rng.normal(0, 13) + rng.normal(0, 7, 3)
            path = [np.array([x, y], float)]
            for _ in range(3):
                heading = headings[tuple(np.clip(path[-1][::-1], 0, SIDE - 1).astype(int))]
                path.append(path[-1] + step * np.array([np.cos(heading), np.sin(heading)]))
            for bristle in np.arange(bristles) - bristles / 2:
                points = 2 * np.array(path) + 2.6 * bristle * np.array([-np.sin(heading), np.cos(heading)])
                pen.line(points.ravel().tolist(), tuple(_pixels(paint + rng.normal(4 * bristle, 6))), 4)
    return np.asarray(picture.reduce(2))


def chinese(shapes: list[Shape], rng: np.random.Generator) -> Pixels:
    ink, red = np.zeros((SIDE, SIDE)), np.zeros((SIDE, SIDE))
    for depth, shape in enumerate(shapes):
        inside = _mask(shape)
        wet = np.clip(1 + 0.25 * _noise(rng, 7) + 0.14 * _noise(rng, 1.5), 0, 2)
        rim = np.clip(1 - np.abs(blur(inside, 1.8) - 0.5) * 2.6, 0, 1) * np.clip(
            0.7 + 0.4 * _noise(rng, 5), 0, 1
        )
        if shape.kind in ("mountain", "field"):
            below = inside.cumsum(axis=0)
            folds = np.abs(_noise(rng, 5) + np.roll(_noise(rng, 5), 9, axis=0)) < 0.13
            mist = np.exp(-below / (48 if shape.kind == "mountain" else 14))
            wash = mist * (0.11 * (depth - 1) * wet + 0.35 * blur(folds * 1.0, 0.7)) + 0.5 * rim
        elif shape.kind == "crown":
            leaves = blur((_noise(rng, 2) * blur(inside, 5) > 0.15) * 1.0, 0.7)
            ink = np.maximum(ink, 0.3 * blur(inside, 3) * wet + 0.6 * leaves * blur(inside, 3))
            continue
        elif shape.kind == "sun":
            red = 0.75 * inside * wet
            continue
        else:
            tone = {"trunk": 0.75, "roof": 0.5, "wall": 0.02}.get(shape.kind)
            if tone is None:
                continue
            wash = tone * wet + 0.8 * rim
        ink, red = np.maximum(ink * (1 - inside), wash * np.maximum(inside, rim)), red * (1 - inside)
    paper = np.array([238, 229, 208]) + (2.2 * _noise(rng, 0.7) + 2 * _noise(rng, 20))[..., None]
    paper += np.clip(red, 0, 1)[..., None] * (np.array([200, 62, 44]) - paper)
    return _pixels(paper + np.clip(ink, 0, 1)[..., None] * (np.array([20, 26, 30]) - paper))


def sketch(shapes: list[Shape], rng: np.random.Generator) -> Pixels:
    graphite = np.zeros((SIDE, SIDE))
    for shape in shapes[1:]:
        inside = _mask(shape)
        darkness = (1 - np.mean(shape.colour) / 255) ** 1.5 * (0.35 + np.exp(-inside.cumsum(axis=0) / 50))
        hatching, outline = (Image.new("L", (2 * SIDE, 2 * SIDE)) for _ in range(2))
        pen, slant = ImageDraw.Draw(hatching), rng.uniform(-1.2, -0.5)
        for x, y in rng.integers(0, SIDE, (14000, 2)):
            if rng.random() < darkness[y, x] * inside[y, x]:
                heading = slant + rng.normal(0, 0.07) + 1.3 * (rng.random() < darkness[y, x] - 0.25)
                reach = rng.uniform(12, 34) * np.array([np.cos(heading), np.sin(heading)])
                pen.line(
                    [*(2 * np.r_[x, y] - reach), *(2 * np.r_[x, y] + reach)], int(rng.uniform(70, 190)), 2
                )
        for _ in range(3):
            points = np.vstack([shape.outline, shape.outline[:1]]) * 2 * SIDE + rng.normal(0, 2.2, 2)
            ImageDraw.Draw(outline).line(points.ravel().tolist(), int(rng.uniform(130, 230)), 2)
        shading = (np.asarray(hatching.reduce(2)) / 255 + 0.15 * darkness) * inside
        graphite = np.maximum(graphite * (1 - inside) + shading, np.asarray(outline.reduce(2)) / 255)
    graphite = graphite * (1 + 0.2 * _noise(rng, 0.5)) + 0.008 * _noise(rng, 0.6)
    return _pixels(np.array([245, 242, 234]) - 215 * graphite[..., None])


def cartoon(shapes: list[Shape], rng: np.random.Generator) -> Pixels:
    shade = np.zeros((SIDE, SIDE))
    for shape in shapes[1:]:
        inside = _mask(shape)
        shade = shade * (1 - inside) + inside * (1 - _mask(shape, shift=rng.uniform(0.015, 0.025)))
    return _pixels(flat(shapes, SIDE, line=7) * (1.06 - 0.2 * shade[..., None]))


def _mask(shape: Shape, shift: float = 0) -> Planes:
    picture = Image.new("L", (2 * SIDE, 2 * SIDE))
    ImageDraw.Draw(picture).polygon(((shape.outline - (shift, shift / 2)) * 2 * SIDE).ravel().tolist(), 255)
    return np.asarray(picture.reduce(2), np.float32) / 255


def _noise(rng: np.random.Generator, grain: float) -> Planes:
    noise = blur(rng.standard_normal((SIDE, SIDE), np.float32), grain)
    return noise / noise.std()


def _pixels(colours: Planes) -> Pixels:
    return np.clip(colours, 0, 255).astype(np.uint8)


BRUSHES: dict[Style, Callable[[list[Shape], np.random.Generator], Pixels]] = {
    "oil": oil,
    "chinese": chinese,
    "sketch": sketch,
    "cartoon": cartoon,
}
