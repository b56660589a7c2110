"""Which points lie in a detector. Coordinates are in radii, so a detector reaches to distance 1."""

import numba
import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float32]
"""[genes, count]: each gene's values lie side by side, so the processor compares many at once."""
Caps = NDArray[np.float32]
"""For the summed distance, the most that each gene can add. Empty for the largest difference."""

EDGE = 1 + 1e-5
"""A point exactly on a detector's edge is covered, however the division by the radius was rounded."""
TILE = 256
DETECTORS_PER_SWEEP = 96


@numba.njit(cache=True, nogil=True, fastmath=True)
def uncovered(points: Points, detectors: Points, caps: Caps) -> NDArray[np.int64]:
    """The indices of the points outside every detector."""
    genes, count = points.shape
    free = np.empty(count, np.int64)
    found = 0
    tile = np.zeros((genes, TILE), np.float32)
    origin = np.empty(TILE, np.int64)
    nearest = np.empty(TILE, np.float32)
    for start in range(0, count, TILE):
        left = min(TILE, count - start)
        for gene in range(genes):
            values = points[gene, start : start + left]
            for slot in range(left):
                tile[gene, slot] = values[slot]
        for slot in range(left):
            origin[slot] = start + slot
        for first in range(0, detectors.shape[1], DETECTORS_PER_SWEEP):
            # Whole vectors cost less than a ragged end, and the slots past `left` are never read.
            padded = nearest[: (left + 31) // 32 * 32]
            _sweep(tile, 0, detectors[:, first : first + DETECTORS_PER_SWEEP], caps, padded)
            left = _drop_covered(tile, left, origin, nearest)
            if not left:
                break
        for slot in range(left):
            free[found + slot] = origin[slot]
        found += left
    return free[:found]


@numba.njit(cache=True, nogil=True, fastmath=True)
def covered_by_one(points: Points, detector: Points, caps: Caps) -> NDArray[np.int64]:
    """The indices of the points inside a single detector."""
    nearest = np.empty(points.shape[1], np.float32)
    for start in range(0, len(nearest), 8 * TILE):
        _sweep(points, start, detector, caps, nearest[start : start + 8 * TILE])
    return np.flatnonzero(nearest <= EDGE)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _sweep(points: Points, start: int, detectors: Points, caps: Caps, nearest: NDArray[np.float32]) -> None:
    """Fills `nearest` with the distances from the points at `start` and on to their closest detector."""
    width = len(nearest)
    distance = np.empty(width, np.float32)
    nearest[:] = 2
    for detector in range(detectors.shape[1]):
        distance[:] = 0
        for gene in range(len(points)):
            centre, values = detectors[gene, detector], points[gene, start : start + width]
            if len(caps):
                cap = caps[gene]
                for slot in range(width):
                    distance[slot] += min(abs(values[slot] - centre), cap)
            else:
                for slot in range(width):
                    distance[slot] = max(distance[slot], abs(values[slot] - centre))
        for slot in range(width):
            nearest[slot] = min(nearest[slot], distance[slot])


@numba.njit(cache=True, nogil=True)
def _drop_covered(tile: Points, count: int, origin: NDArray[np.int64], nearest: NDArray[np.float32]) -> int:
    kept = 0
    for slot in range(count):
        if nearest[slot] > EDGE:
            if kept != slot:
                origin[kept] = origin[slot]
                for gene in range(len(tile)):
                    tile[gene, kept] = tile[gene, slot]
            kept += 1
    return kept
