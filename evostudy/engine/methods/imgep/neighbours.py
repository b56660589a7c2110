from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

_BLOCK = 128


def nearest(
    queries: NDArray[Any], points: NDArray[Any], count: int, *, weights: NDArray[Any]
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """Each query's `count` nearest points, nearest first, and their squared distances: [queries, count].

    `weights` multiplies the squared difference along each axis, for all queries or for each.
    A scan beats a tree here, since the points, their scale and the axes change with every batch.
    """
    return _scan(
        np.array(queries, np.float32, order="C"),
        np.array(points.T, np.float32, order="C"),
        np.array(np.broadcast_to(weights, queries.shape), np.float32, order="C"),
        min(count, len(points)),
    )


@njit(cache=True, nogil=True, fastmath={"contract"})
def _scan(queries: Any, columns: Any, weights: Any, count: int) -> Any:
    axes, points = columns.shape
    found = np.zeros((len(queries), count), np.intp)
    least = np.full((len(queries), count), np.inf, np.float32)
    squares = np.empty(points, np.float32)
    for query in range(len(queries)):
        for point in range(points):
            squares[point] = 0
        for axis in range(axes):
            value, weight = queries[query, axis], weights[query, axis]
            if weight > 0:
                for point in range(points):
                    gap = columns[axis, point] - value
                    squares[point] += gap * gap * weight
        for start in range(0, points, _BLOCK):
            # Counting vectorises, and nearly every later block has nothing to offer.
            block, worst, nearer = squares[start : start + _BLOCK], least[query, count - 1], 0
            for point in range(len(block)):
                nearer += block[point] < worst
            for point in range(len(block) if nearer else 0):
                if block[point] < least[query, count - 1]:
                    rank = count - 1
                    while rank > 0 and block[point] < least[query, rank - 1]:
                        least[query, rank], found[query, rank] = (
                            least[query, rank - 1],
                            found[query, rank - 1],
                        )
                        rank -= 1
                    least[query, rank], found[query, rank] = block[point], start + point
    return found, least
