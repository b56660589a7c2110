"""Forward Euler for Gray-Scott, on grids with a halo of wrapped cells that fit the first-level cache.

The Laplacian (edges 0.2, corners 0.05, centre -1) equals 0.05 × [1 4 1]ᵀ[1 4 1] − 1.8 × centre, so each row's
sum is computed once and kept in a register for the three rows that need it.
"""

from typing import Any

import numpy as np
from numba import njit

from evostudy.engine.media.lanes import (
    LANES,
    aligned_zeros,
    load,
    maximum,
    minimum,
    padded,
    store,
    zero_below,
)

DIFFUSION_U = 0.5
DIFFUSION_V = 0.25
_STEPS_BETWEEN_CHECKS = 32
# Two units in the last place of a float32 just below 1.
_STILL = 1.2e-7
# Less v than this cannot come back, and its square would soon be a slow denormal.
_EXTINCT = 1e-12


@njit(inline="always")
def _row_sum(grid: Any, at: int) -> Any:
    return load(grid, at - 1) + load(grid, at + 1) + load(grid, at) * 4.0


@njit(cache=True)
def _step(old: Any, new: Any, size: int, stride: int, feed: float, kill: float) -> None:
    """Each row holds u, then v. Cell (y, x) of u is at (y + 1) × stride + LANES + x."""
    half = stride // 2
    keep_u = 1 - 1.8 * DIFFUSION_U - feed
    keep_v = 1 - 1.8 * DIFFUSION_V - feed - kill
    for column in range(LANES, LANES + size, LANES):
        u_above, u_level = _row_sum(old, column), _row_sum(old, column + stride)
        v_above, v_level = _row_sum(old, column + half), _row_sum(old, column + half + stride)
        for row in range(1, size + 1):
            at = row * stride + column
            u_below, v_below = _row_sum(old, at + stride), _row_sum(old, at + half + stride)
            u, v = load(old, at), load(old, at + half)
            reaction = u * v * v
            next_u = (
                (u_above + u_below + u_level * 4.0) * (0.05 * DIFFUSION_U) + (u * keep_u + feed) - reaction
            )
            next_v = (v_above + v_below + v_level * 4.0) * (0.05 * DIFFUSION_V) + v * keep_v + reaction
            store(new, at, minimum(maximum(next_u, 0.0), 1.0))
            store(new, at + half, minimum(zero_below(next_v, _EXTINCT), 1.0))
            u_above, u_level, v_above, v_level = u_level, u_below, v_level, v_below


@njit(cache=True)
def _wrap(grid: Any, size: int, stride: int) -> None:
    # Unsigned indices spare numba its check for negative ones.
    for line in range(2, 2 * size + 2):
        first = line * (stride // 2) + LANES
        grid[np.uintp(first - 1)] = grid[np.uintp(first + size - 1)]
        grid[np.uintp(first + size)] = grid[np.uintp(first)]
    for at in range(LANES // 2, stride + LANES // 2, LANES):
        store(grid, at, load(grid, at + size * stride))
        store(grid, at + (size + 1) * stride, load(grid, at + stride))


@njit(cache=True)
def _is_still(old: Any, new: Any, size: int, stride: int) -> bool:
    for line in range(2, 2 * size + 2):
        first = line * (stride // 2) + LANES
        for at in range(first, first + size):
            if abs(new[np.uintp(at)] - old[np.uintp(at)]) > _STILL:
                return False
    return True


@njit(cache=True, nogil=True)
def simulate(rates: Any, first_v: Any, moments: Any, early_exit: bool) -> Any:
    size = len(first_v)
    half = padded(size) + LANES
    stride = 2 * half
    frames = np.empty((len(rates), len(moments), size, size), np.float32)
    state, spare = aligned_zeros((size + 2) * stride + LANES), aligned_zeros((size + 2) * stride + LANES)
    for sample in range(len(rates)):
        for y in range(size):
            for x in range(size):
                state[(y + 1) * stride + LANES + x] = 1
                state[(y + 1) * stride + LANES + x + half] = first_v[y, x]
        step, is_still = 0, False
        for frame in range(len(moments)):
            while step < moments[frame] and not is_still:
                _wrap(state, size, stride)
                _step(state, spare, size, stride, rates[sample, 0], rates[sample, 1])
                state, spare = spare, state
                step += 1
                is_due = early_exit and step % _STEPS_BETWEEN_CHECKS == 0
                is_still = is_due and _is_still(spare, state, size, stride)
            for y in range(size):
                for x in range(size):
                    frames[sample, frame, y, x] = state[(y + 1) * stride + LANES + x]
    return frames
