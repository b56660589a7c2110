"""Tamura's coarseness, contrast and directionality, on 256 grey levels with the edges wrapped round."""

from typing import Any

import numpy as np
from numba import njit

_LARGEST_WINDOW = 32
_ANGLES = 16
_LEAST_EDGE = 12
_BIN_EDGE_SLOPES = tuple(np.tan((np.arange(_ANGLES // 2) + 0.5) * np.pi / _ANGLES).astype(np.float32))


@njit(cache=True, nogil=True)
def tamura_features(fields: Any) -> Any:
    """[count, 3]. Coarseness is in cells, contrast in the field's units, and directionality from 0 to 1."""
    count, height, width = fields.shape
    margin = 2
    while margin < _LARGEST_WINDOW and 4 * margin <= min(height, width):
        margin *= 2
    features = np.empty((count, 3))
    wrapped = np.empty((height + 2 * margin, width + 2 * margin), np.int32)
    for index in range(count):
        for y in range(len(wrapped)):
            row, source = wrapped[y], fields[index, (y - margin) % height]
            for x in range(width):
                row[np.uintp(margin + x)] = np.int32(source[x] * 255 + 0.5)
            for x in range(margin):
                row[x] = row[np.uintp(x + width)]
                row[np.uintp(margin + width + x)] = row[np.uintp(margin + x)]
        features[index, 1] = _contrast(wrapped, height, width)
        features[index, 2] = _directionality(wrapped, height, width)
        features[index, 0] = _coarseness(wrapped, height, width, margin)
    return features


@njit(cache=True, fastmath=True)
def _contrast(levels: Any, height: int, width: int) -> float:
    """The standard deviation over the fourth root of the kurtosis."""
    total, second, fourth = 0, 0.0, 0.0
    for y in range(height):
        for x in range(width):
            total += levels[y, x]
    if total == 0:
        return 0.0
    cells = height * width
    for y in range(height):
        for x in range(width):
            square = np.float64(levels[y, x] * cells - total) ** 2
            second += square
            fourth += square * square
    return (second / cells) / (fourth / cells) ** 0.25 / (255 * cells) if second > 0 else 0.0


@njit(cache=True)
def _directionality(levels: Any, height: int, width: int) -> float:
    """One minus the spread of edge directions round the commonest, relative to that of evenly spread ones."""
    # The last entry counts the cells that are not on an edge.
    histogram = np.zeros(_ANGLES + 1, np.int32)
    bins = np.empty(width, np.uint32)
    for y in range(height):
        top, middle, bottom = levels[y], levels[y + 1], levels[y + 2]
        for x in range(width):
            across = top[x + 2] + middle[x + 2] + bottom[x + 2] - top[x] - middle[x] - bottom[x]
            down = bottom[x] + bottom[x + 1] + bottom[x + 2] - top[x] - top[x + 1] - top[x + 2]
            run, rise = np.float32(abs(across)), np.float32(abs(down))
            angle = 0
            for edge in range(_ANGLES // 2):
                angle += rise > run * _BIN_EDGE_SLOPES[edge]
            mirrored = angle if (across < 0) == (down < 0) else -angle & (_ANGLES - 1)
            bins[x] = mirrored if run + rise >= 2 * _LEAST_EDGE else _ANGLES
        for x in range(width):
            histogram[bins[x]] += 1
    edges = height * width - histogram[_ANGLES]
    if edges == 0:
        return 0.0
    peak = 0
    for angle in range(_ANGLES):
        peak = angle if histogram[angle] > histogram[peak] else peak
    spread, even_spread = 0.0, 0.0
    for angle in range(_ANGLES):
        gap = min(abs(angle - peak), _ANGLES - abs(angle - peak))
        spread += gap * gap * histogram[angle] / edges
        even_spread += gap * gap / _ANGLES
    return max(0.0, 1 - spread / even_spread)


@njit(cache=True)
def _coarseness(sums: Any, height: int, width: int, margin: int) -> float:
    """The mean size of the window whose two sides of a cell differ most; the larger where two tie.

    Overwrites `sums`: each round turns sums over a window into sums over one twice as wide.
    """
    strongest, best = np.zeros((height, width), np.int32), np.zeros((height, width), np.int32)
    joined = np.empty(sums.shape[1], np.int32)
    half = 1
    while half < margin:
        window = 2 * half
        for y in range(len(sums) - window + 1):
            row, lower, shifted = sums[y], sums[y + half], joined[half:]
            for x in range(len(row)):
                joined[x] = row[x] + lower[x]
            for x in range(len(row) - window + 1):
                row[x] = joined[x] + shifted[x]
        # Means, scaled by the largest window's area so that they stay whole numbers.
        scale = (margin // window) ** 2
        for y in range(height):
            left, right = sums[y + margin - half, margin - window :], sums[y + margin - half, margin:]
            above, below = sums[y + margin - window, margin - half :], sums[y + margin, margin - half :]
            for x in range(width):
                difference = np.int32(max(abs(right[x] - left[x]), abs(below[x] - above[x])) * scale)
                best[y, x] = window if difference >= strongest[y, x] else best[y, x]
                strongest[y, x] = max(strongest[y, x], difference)
        half = window
    total = 0
    for y in range(height):
        for x in range(width):
            total += best[y, x]
    return total / (height * width)
