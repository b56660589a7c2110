"""Convolutions with fewer products (Lavin and Gray, 2016), on tiles of 4 by 4 input pixels.

Along one axis, outputs = OUT @ ((KERNEL @ taps) * (IN @ inputs)). A tile takes each matrix along both axes.
"""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
TILE = 4
KERNEL_POINTS = 6


def _polynomial_product(points: list[float]) -> tuple[Matrix, Matrix, Matrix]:
    """Toom-Cook at these points and infinity: evaluation of a tile, evaluation of taps, interpolation."""

    def evaluation(length: int) -> Matrix:
        return np.vstack([np.vander(points, length, increasing=True), np.eye(length)[-1]])

    others = [np.poly([other for other in points if other != point]) for point in points]
    interpolation = np.array([*([*poly[::-1], 0] for poly in others), np.poly(points)[::-1]]).T
    # The taps take the divisions, so that what is applied to pixels is exact in float32.
    divisors = np.array([*map(np.polyval, others, points), 1])
    return evaluation(TILE), evaluation(len(points) + 2 - TILE) / divisors[:, None], interpolation


# Both sets of points are chosen to round less than the usual 0, ±1, ±2.

# Same size: 6 inputs give 4 outputs by 6 products, not 12.
_tile, SAME_KERNEL, _interpolation = _polynomial_product([0, 0.625, -0.625, 1.5, -1.5])
SAME_IN, SAME_OUT = _interpolation.T, _tile.T

# Twice the size: 4 inputs give 9 outputs, the last overlapping the next tile's first, by 9 products, not 12.
# The outer taps make the even outputs. The middle tap makes the odd ones: it serves the last four products.
_tile, _outer_taps, _interpolation = _polynomial_product([0, 0.625, -1, 1.75])
DOUBLE_IN = np.vstack([_tile, np.eye(TILE)])
DOUBLE_KERNEL = np.vstack([np.insert(_outer_taps, 1, 0, axis=1), [0, 1, 0]])
DOUBLE_OUT = np.zeros((9, 9))
DOUBLE_OUT[0::2, :5] = _interpolation
DOUBLE_OUT[1::2, 5:] = np.eye(TILE)
