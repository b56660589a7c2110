from typing import Any

import numpy as np
from numba import njit

from evostudy.engine.media.lanes import LANES, aligned_zeros, exp2, load, maximum, minimum, padded, store
from evostudy.engine.media.lenia.hartley import transform


@njit(cache=True)
def _grow(state: Any, potential: Any, cells: int, mu: float, sigma: float, rate: float) -> None:
    sharpness = -np.log2(np.e) / (2 * sigma * sigma)
    for at in range(0, cells, LANES):
        offset = load(potential, at) - mu
        store(state, at, exp2(offset * offset * sharpness) * (2 * rate) + (load(state, at) - rate))


@njit(cache=True)
def _is_same(first: Any, second: Any, size: int, stride: int) -> bool:
    for y in range(size):
        for at in range(y * stride, y * stride + size):
            if first[at] != second[at]:
                return False
    return True


@njit(cache=True, nogil=True)
def simulate(
    profiles: Any, ring_of_cell: Any, growth: Any, start: Any, moments: Any, early_exit: bool, side: Any
) -> Any:
    """`growth` is [count, kernels, 3]: each kernel's mu, sigma and weight times the time step."""
    size = len(side)
    stride = padded(size)
    area, cells = stride * stride, size * stride
    count, kernels, _ = profiles.shape
    frames = np.empty((count, len(moments), size, size), np.float32)
    state, previous, spectrum = aligned_zeros(area), aligned_zeros(area), aligned_zeros(area)
    product, potential, responses = aligned_zeros(area), aligned_zeros(area), aligned_zeros(kernels * area)
    for sample in range(count):
        for kernel in range(kernels):
            for y in range(size):
                for x in range(size):
                    product[y * stride + x] = profiles[sample, kernel, ring_of_cell[y, x]] / (size * size)
            transform(product, responses[kernel * area :], side)
        for y in range(size):
            for x in range(size):
                state[y * stride + x] = start[y, x]
        step, is_still = 0, False
        for frame in range(len(moments)):
            while step < moments[frame] and not is_still:
                step += 1
                is_due = early_exit and step % 8 == 0
                if is_due:
                    for at in range(0, cells, LANES):
                        store(previous, at, load(state, at))
                transform(state, spectrum, side)
                for kernel in range(kernels):
                    for at in range(0, cells, LANES):
                        store(product, at, load(spectrum, at) * load(responses, kernel * area + at))
                    transform(product, potential, side)
                    rule = growth[sample, kernel]
                    _grow(state, potential, cells, rule[0], rule[1], rule[2])
                for at in range(0, cells, LANES):
                    store(state, at, minimum(maximum(load(state, at), 0.0), 1.0))
                is_still = is_due and _is_same(state, previous, size, stride)
            for y in range(size):
                for x in range(size):
                    frames[sample, frame, y, x] = state[y * stride + x]
    return frames
