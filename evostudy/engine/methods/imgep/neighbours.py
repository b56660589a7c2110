from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from evostudy.engine.media.lanes import LANES, aligned_zeros, load, minimum, store

_BLOCK = 4 * LANES


def nearest(
    queries: NDArray[Any], points: NDArray[Any], count: int, *, weights: NDArray[Any]
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """Each query's `count` nearest points, nearest first, and their squared distances: [queries, count].

    `weights` multiplies the squared difference along each axis, for all queries or for each.
    A scan beats a tree here, since the points, their scale and the axes change with every batch.
    """
    scales = np.sqrt(np.broadcast_to(weights, queries.shape))
    queries, scales, points = (
        np.ascontiguousarray(one, np.float32) for one in (queries * scales, scales, points)
    )
    return _scan(queries, scales, points, min(count, len(points)))


@njit(cache=True, nogil=True)
def _scan(scaled_queries: Any, scales: Any, points: Any, count: int) -> Any:
    queries, axes = scaled_queries.shape
    found = np.zeros((queries, count), np.intp)
    least = np.full((queries, count), np.inf, np.float32)
    block, squares, zeros = aligned_zeros(axes * _BLOCK), aligned_zeros(_BLOCK + LANES), aligned_zeros(LANES)
    # Every query meets one block of points while it is in the first-level cache.
    for start in range(0, len(points), _BLOCK):
        size = min(_BLOCK, len(points) - start)
        for point in range(size):
            for axis in range(axes):
                block[axis * _BLOCK + point] = points[start + point, axis]
        for query in range(queries):
            a = b = c = d = load(zeros, 0)
            for axis in range(axes):
                scale, value, at = scales[query, axis], scaled_queries[query, axis], axis * _BLOCK
                gap_a = load(block, at) * scale - value
                gap_b = load(block, at + LANES) * scale - value
                gap_c = load(block, at + 2 * LANES) * scale - value
                gap_d = load(block, at + 3 * LANES) * scale - value
                a, b, c, d = a + gap_a * gap_a, b + gap_b * gap_b, c + gap_c * gap_c, d + gap_d * gap_d
            store(squares, _BLOCK, minimum(minimum(a, b), minimum(c, d)))
            is_nearer = False
            for lane in range(_BLOCK, _BLOCK + LANES):
                is_nearer |= squares[lane] < least[query, count - 1]
            if not is_nearer:
                continue
            for part, vector in enumerate((a, b, c, d)):
                store(squares, part * LANES, vector)
            for point in range(size):
                if squares[point] < least[query, count - 1]:
                    rank = count - 1
                    while rank > 0 and squares[point] < least[query, rank - 1]:
                        least[query, rank], found[query, rank] = (
                            least[query, rank - 1],
                            found[query, rank - 1],
                        )
                        rank -= 1
                    least[query, rank], found[query, rank] = squares[point], start + point
    return found, least
