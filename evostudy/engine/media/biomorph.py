from functools import cache

import numpy as np
from numpy.typing import NDArray

from evostudy.common.pictures import Pixels
from evostudy.engine.media.base import BoundedMedium, Genomes

SIZE = 256
MARGIN = 16
STROKE = 1.5
"""In pixels of a rendered picture. A vector drawing keeps the same proportions at any size."""

# Per direction, the gene (counted from 1, signed; 0 for none) that gives the step in x and in y.
STEP_GENES = np.array([[-2, -1, 0, 1, 2, 3, 0, -3], [6, 5, 4, 5, 6, 7, 8, 7]]).T


class Biomorph(BoundedMedium):
    """Dawkins' branching figures: eight genes set the steps, and the ninth how often the figure forks."""

    lower = np.array([-9] * 8 + [2], np.int16)
    upper = np.array([9] * 9, np.int16)
    gene_names = (*(f"g{number}" for number in range(1, 9)), "depth")

    def distance(self, first: Genomes, second: Genomes) -> NDArray[np.float64]:
        """The largest difference on any gene, as Chao and Forrest measure it."""
        from scipy.spatial.distance import cdist

        return cdist(first, second, "chebyshev")

    def render(self, genomes: Genomes) -> Pixels:
        from evostudy.engine.media.strokes import draw_strokes

        pictures = np.full((len(genomes), SIZE, SIZE, 3), 255, np.uint8)
        for picture, genome in zip(pictures, genomes, strict=True):
            lines = segments(genome)
            corner, side = _frame(lines)
            draw_strokes(picture, (lines - corner) * (SIZE / side), _stroke(lines))
        return pictures

    def render_files(self, genomes: Genomes) -> list[bytes]:
        return [_svg(segments(genome)) for genome in genomes]


def segments(genome: Genomes) -> NDArray[np.int64]:
    """[2**depth - 1, start and end, x and y], with y pointing down: the trunk, one half, then its mirror."""
    return _step_counts(int(genome[8])) @ np.asarray(genome[:8], np.int64)


@cache
def _step_counts(depth: int) -> NDArray[np.int64]:
    """Every coordinate is a sum of the first eight genes, with weights that depend on the depth alone."""
    steps = np.sign(STEP_GENES)[..., None] * (np.abs(STEP_GENES)[..., None] == np.arange(1, 9))

    def grow(start: NDArray[np.int64], length: int, direction: int) -> list[NDArray[np.int64]]:
        end = start + length * steps[direction % 8]
        branches = [np.stack([start, end])]
        if length > 1:
            branches += grow(end, length - 1, direction + 1) + grow(end, length - 1, direction - 1)
        return branches

    return np.stack(grow(np.zeros((2, 8), np.int64), depth, 2))


def _frame(lines: NDArray[np.int64]) -> tuple[NDArray[np.float64], float]:
    """The top left corner and the side of the square that holds a figure, even one that is a point."""
    x, y = lines.reshape(-1, 2).T
    half_width, top, bottom = x.max(), y.min(), y.max()
    side = max(2 * half_width, bottom - top, 1) * SIZE / (SIZE - 2 * MARGIN)
    return np.array([-side / 2, (top + bottom - side) / 2]), float(side)


def _stroke(lines: NDArray[np.int64]) -> float:
    """A figure that is a single point gets a bold dot, so that its picture does not look empty."""
    return STROKE if lines.any() else 6 * STROKE


def _svg(lines: NDArray[np.int64]) -> bytes:
    (left, top), side = _frame(lines)
    half = lines[: (len(lines) + 1) // 2]
    path = "M%d %d %d %d" * len(half) % tuple(half.ravel().tolist())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{SIZE}" height="{SIZE}" '
        f'viewBox="{left:g} {top:g} {side:g} {side:g}" fill="none" stroke="#000" stroke-linecap="round" '
        f'stroke-width="{_stroke(lines) * side / SIZE:g}">'
        f'<rect x="{left:g}" y="{top:g}" width="100%" height="100%" fill="#fff" stroke="none"/>'
        f'<path id="half" d="{path}"/><use href="#half" transform="scale(-1 1)"/></svg>'
    ).encode()
