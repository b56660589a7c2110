"""PatchMatch (Barnes et al., 2009) between a canvas and several views of a work.

Pictures here are padded to four channels, so that a row of a patch fills vector registers.
"""

import numba
import numpy as np
from numpy.typing import NDArray

Planes = NDArray[np.floating]
Field = NDArray[np.int32]
"""[rows, columns, 3]: for each patch of the canvas, the view, top and left of its match in the work."""

PATCH = 8
STRIDE = 2
COHERENCE = 0.04
"""The reward for continuing a neighbour's piece of the work, which keeps strokes whole."""
CROWDING = 0.05
"""The cost of each further use of one place in the work."""
LIVELINESS = 0.48
"""The share of a patch's own variation that is forgiven. At 0, the blandest patches win everywhere."""


def random_field(canvas: Planes, views: Planes, rng: np.random.Generator) -> Field:
    places = views.shape[1] - PATCH + 1
    return rng.integers(0, [len(views), places, places], (*_grid(canvas), 3), np.int32)


def enlarge_field(field: Field, canvas: Planes, views: Planes) -> Field:
    """The same matches, for a canvas and views of twice the size."""
    places = np.moveaxis(np.indices(_grid(canvas)), 0, -1)
    parents = np.clip((places - 1) // 2, 0, np.array(field.shape[:2]) - 1)
    enlarged = field[parents[..., 0], parents[..., 1]]
    moved = 2 * enlarged[..., 1:] + (places - 2 * parents) * STRIDE
    enlarged[..., 1:] = np.clip(moved, 0, views.shape[1] - PATCH)
    return enlarged


def _grid(canvas: Planes) -> list[int]:
    return [(size - PATCH) // STRIDE + 1 for size in canvas.shape[:2]]


@numba.njit(cache=True, nogil=True, fastmath=True)
def search(
    field: Field,
    canvas: Planes,
    views: Planes,
    canvas_guide: Planes,
    view_guides: Planes,
    variation: Planes,
    step: int,
    seed: int,
) -> None:
    """One sweep that improves `field` in place, forwards for a `step` of 1 and backwards for -1.

    The canvas is [height, width, 4] and the views [views, side, side, 4]. The guides are network features on
    grids of any size. `variation` is the squared deviation within the patch at every second pixel.
    """
    rows, columns, _ = field.shape
    count, side = views.shape[:2]
    last = side - PATCH
    flat_canvas, flat_views = canvas.ravel(), views.ravel()
    canvas_row, view_row = np.uint64(canvas.shape[1] * 4), np.uint64(side * 4)
    to_guide = view_guides.shape[1] / side
    # A single copy of the work puts four patches into each cell, so the first four uses are free.
    overuse = np.full((count, last // 4 + 1, last // 4 + 1), -4, np.float32)
    for view, top, left in field.reshape(-1, 3):
        overuse[view, top >> 2, left >> 2] += 1
    price = np.float32(CROWDING * overuse.size / (rows * columns))
    state = np.uint64(seed * 2 + 1)
    for row in np.arange(rows)[::step]:
        for column in np.arange(columns)[::step]:
            origin = np.uint64(row * STRIDE) * canvas_row + np.uint64(column * STRIDE * 4)
            wanted = canvas_guide[
                (row * STRIDE + PATCH // 2) * canvas_guide.shape[0] // canvas.shape[0],
                (column * STRIDE + PATCH // 2) * canvas_guide.shape[1] // canvas.shape[1],
            ]
            best_view, best_top, best_left = field[row, column]
            overuse[best_view, best_top >> 2, best_left >> 2] -= 1
            best = np.float32(1e30)
            # The present match, two neighbours' matches, three places anywhere and three ever nearer.
            for attempt in range(9):
                view, top, left = best_view, best_top, best_left
                if attempt == 1 and 0 <= row - step < rows:
                    view, top, left = field[row - step, column]
                    top += step * STRIDE
                elif attempt == 2 and 0 <= column - step < columns:
                    view, top, left = field[row, column - step]
                    left += step * STRIDE
                elif attempt > 0:
                    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                    if attempt < 6:
                        view = _below(state, 16, count)
                        top, left = _below(state, 48, last + 1), _below(state, 32, last + 1)
                    else:
                        reach = 4 ** (8 - attempt)
                        top += _below(state, 48, 2 * reach + 1) - reach
                        left += _below(state, 32, 2 * reach + 1) - reach
                if not (0 <= top <= last and 0 <= left <= last):
                    continue
                cost = price * max(overuse[view, top >> 2, left >> 2], np.float32(0))
                cost -= np.float32(LIVELINESS) * variation[view, top >> 1, left >> 1]
                cost -= np.float32(COHERENCE * _continued(field, row, column, view, top, left))
                y, x = int((top + PATCH // 2) * to_guide), int((left + PATCH // 2) * to_guide)
                for channel in range(len(wanted)):
                    cost += (wanted[channel] - view_guides[view, y, x, channel]) ** 2
                here, there = origin, np.uint64(((view * side + top) * side + left) * 4)
                for _ in range(PATCH):
                    if cost >= best:
                        break
                    for at in range(np.uint64(PATCH * 4)):
                        cost += (flat_canvas[here + at] - flat_views[there + at]) ** 2
                    here, there = here + canvas_row, there + view_row
                if cost < best:
                    best, best_view, best_top, best_left = cost, view, top, left
            field[row, column] = best_view, best_top, best_left
            overuse[best_view, best_top >> 2, best_left >> 2] += 1


@numba.njit(inline="always")
def _below(state: np.uint64, shift: int, limit: int) -> int:
    """A random number under `limit`, from sixteen bits of the generator's state."""
    return (int(np.int64(state >> np.uint64(shift))) & 0xFFFF) * limit >> 16


@numba.njit(inline="always")
def _continued(field: Field, row: int, column: int, view: int, top: int, left: int) -> int:
    """How many of a patch's four neighbours come from the adjoining places of the work."""
    count = 0
    for down, across in ((-1, 0), (1, 0), (0, -1), (0, 1)):
        y, x = row + down, column + across
        if 0 <= y < field.shape[0] and 0 <= x < field.shape[1]:
            count += (
                (field[y, x, 0] == view)
                & (field[y, x, 1] == top + down * STRIDE)
                & (field[y, x, 2] == left + across * STRIDE)
            )
    return count


@numba.njit(cache=True, nogil=True, fastmath=True)
def blend(field: Field, views: Planes, softness: float) -> Planes:
    """The canvas that the matched patches make, each fading from its centre over `softness` pixels."""
    bell = np.exp(-0.5 * ((np.arange(PATCH) - (PATCH - 1) / 2) / softness) ** 2).astype(np.float32)
    rows, columns, _ = field.shape
    height, width = (rows - 1) * STRIDE + PATCH, (columns - 1) * STRIDE + PATCH
    canvas = np.zeros((height, width, 4), np.float32)
    flat_canvas, flat_views, across = canvas.ravel(), views.ravel(), bell.repeat(4)
    side = views.shape[1]
    for row in range(rows):
        for column in range(columns):
            view, top, left = field[row, column]
            for y in range(PATCH):
                here = np.uint64(((row * STRIDE + y) * width + column * STRIDE) * 4)
                there = np.uint64(((view * side + top + y) * side + left) * 4)
                for at in range(np.uint64(PATCH * 4)):
                    flat_canvas[here + at] += bell[y] * across[at] * flat_views[there + at]
    # The padding channel is 1 throughout, so it has summed the weights.
    return canvas / canvas[:, :, 3:]
