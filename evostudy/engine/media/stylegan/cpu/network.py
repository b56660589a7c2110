"""Lays a StyleGAN2 out as steps for the compiled kernels, and shares the steps among threads."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from evostudy.engine.media.stylegan import stylegan2
from evostudy.engine.media.stylegan.cpu import kernels, winograd
from evostudy.engine.media.stylegan.cpu.kernels import CONVOLVE, DOUBLE, DOUBLED_TILE, SMOOTH, STEP, TO_RGB
from evostudy.engine.media.stylegan.cpu.vectors import LANES, MAX_PRODUCT_VECTORS

Floats = NDArray[np.float32]
_SMALL_WORKSPACE = 2**21
"""In floats. Up to here, each thread takes whole pictures; beyond it, threads share every step of one."""
_SMALL_BATCH = 4


def _whole_vectors(count: int) -> int:
    return -(-count // LANES) * LANES


def _padded(tensor: Tensor, *axes: int) -> Tensor:
    """With zeros up to whole vectors along these axes."""
    extra = [_whole_vectors(size) - size if axis in axes else 0 for axis, size in enumerate(tensor.shape)]
    return functional.pad(tensor, [amount for after in reversed(extra) for amount in (0, after)])


def _aligned_zeros(count: int) -> Floats:
    """Starts on a cache line. From NumPy, which unlike torch asks the system for huge pages."""
    room = np.zeros(count + LANES, np.float32)
    return room[-room.ctypes.data // 4 % LANES :][:count]


class _Memory(NamedTuple):
    workspace: Floats
    """Two areas for features and two for pictures: each step reads one and writes the other."""
    scratches: list[Floats]


class CompiledSynthesis:
    """Gives the pictures of a `stylegan2.Synthesis`."""

    def __init__(self, network: stylegan2.Synthesis) -> None:
        self._shape = (network.colours, network.pixels, network.pixels)
        self._constant = _padded(network.constant, 0).permute(1, 2, 0).numpy().ravel()
        self._parameters: list[Floats] = []
        self._idle_memory: list[_Memory] = []
        features = max(
            _whole_vectors(len(layer.kernel)) * (len(layer.noise) * DOUBLED_TILE // 8 + 1) ** 2
            for layer in network.convolutions
        )
        features, picture = max(features, len(self._constant)), math.prod(self._shape)
        self._feature_areas, self._picture_areas = [0, features], [2 * features, 2 * features + picture]
        self._workspace_size = 2 * (features + picture)
        self._batch = _SMALL_BATCH if self._workspace_size <= _SMALL_WORKSPACE else 1

        self._plan: list[dict[str, Any]] = []
        convolutions = [partial(self._plan_convolution, layer) for layer in network.convolutions]
        to_rgbs = [partial(self._plan_colours, layer) for layer in network.to_rgbs]
        self._result = stylegan2.run_layers(4, range(network.rows), convolutions, to_rgbs)
        self._steps = np.array(
            [tuple(step.get(name, 0) for name in STEP.names or ()) for step in self._plan], STEP
        )
        self._scratch_size = max(map(self._scratch_needed, self._plan))
        # Compiles now, so that no participant waits for it.
        nothing = _aligned_zeros(0)
        kernels.run(self._steps[:0], nothing.reshape(0, 0, 0), nothing, nothing, 0, 1)

    def __call__(self, w: Tensor) -> Tensor:
        rows = np.ascontiguousarray(_padded(w, 2).numpy())
        pictures = np.empty((len(w), *self._shape), np.float32)
        threads = torch.get_num_threads()
        # A pool for each call costs little, and leaves no threads for a fork to lose.
        with ThreadPoolExecutor(threads) as pool:
            if self._batch == 1:
                self._paint(rows, pictures, pool, threads)
            else:
                threads = max(1, min(threads, len(w)))
                shares = zip(np.array_split(rows, threads), np.array_split(pictures, threads), strict=True)
                _together(pool, [partial(self._paint, *share, pool, 1) for share in shares])
        return torch.from_numpy(pictures)

    def _paint(self, w: Floats, pictures: Floats, pool: ThreadPoolExecutor, parts: int) -> None:
        # Unshared steps go in one call, so that a busy interpreter is not waited for between them.
        stages = np.split(self._steps, len(self._steps)) if parts > 1 else [self._steps]
        with self._memory(parts) as (workspace, scratches):
            for start in range(0, len(w), self._batch):
                batch, target = w[start : start + self._batch], pictures[start : start + self._batch]
                workspace[: len(batch) * len(self._constant)] = np.tile(self._constant, len(batch))
                for steps in stages:
                    work = partial(kernels.run, steps, batch, workspace)
                    _together(pool, [partial(work, scratches[part], part, parts) for part in range(parts)])
                target[:] = workspace[self._result * len(batch) :][: target.size].reshape(target.shape)

    @contextmanager
    def _memory(self, parts: int) -> Iterator[_Memory]:
        """Kept between calls, because fresh pages cost about as much as the narrow layers that fill them."""
        try:
            memory = self._idle_memory.pop()
        except IndexError:
            memory = _Memory(_aligned_zeros(self._workspace_size * self._batch), [])
        memory.scratches.extend(
            _aligned_zeros(self._scratch_size) for _ in range(len(memory.scratches), parts)
        )
        yield memory
        self._idle_memory.append(memory)

    def _scratch_needed(self, step: dict[str, Any]) -> int:
        channels = step["inputs"] + step["outputs"] + 2 * LANES
        if step["kind"] in (CONVOLVE, DOUBLE):
            return channels * (self._batch + DOUBLED_TILE**2 * (kernels.TILES_AT_ONCE + 1))
        return channels * (self._batch + step["size"] + 3)

    def _keep(self, tensor: Tensor) -> int:
        """The address of a copy that lives as long as this network."""
        self._parameters.append(_aligned_zeros(tensor.numel()))
        torch.from_numpy(self._parameters[-1]).view(tensor.shape).copy_(tensor)
        return self._parameters[-1].ctypes.data

    def _styled(self, layer: stylegan2.Convolution | stylegan2.ToRgb, row: int) -> dict[str, Any]:
        weight, bias = layer.affine
        return {
            "row": row,
            "inputs": _whole_vectors(len(bias)),
            "affine": self._keep(_padded(weight, 0, 1)),
            "style_bias": self._keep(_padded(bias, 0)),
            "clamp": layer.clamp,
        }

    def _plan_convolution(self, layer: stylegan2.Convolution, size: int, row: int) -> int:
        step = self._styled(layer, row)
        inputs, outputs = step["inputs"], _whole_vectors(len(layer.kernel))
        panel = math.gcd(outputs, MAX_PRODUCT_VECTORS * LANES)
        along_axis = winograd.DOUBLE_KERNEL if layer.upsamples else winograd.SAME_KERNEL
        taps = _padded(layer.kernel, 0, 1).reshape(-1, panel, inputs, 9).permute(3, 0, 2, 1).reshape(9, -1)
        step |= {
            "outputs": outputs,
            "panel": panel,
            "kernel": self._keep(torch.from_numpy(np.kron(along_axis, along_axis)).float() @ taps),
            "energy": self._keep(_padded(layer.energy, 0, 1)),
            "bias": self._keep(_padded(layer.bias, 0) * math.sqrt(2)),
            "noise": self._keep(layer.noise * math.sqrt(2)),
        }
        doubled = size // winograd.TILE * DOUBLED_TILE
        for kind, size_in in [(DOUBLE, size), (SMOOTH, doubled)] if layer.upsamples else [(CONVOLVE, size)]:
            source, target = self._feature_areas
            self._plan.append(step | {"kind": kind, "size": size_in, "source": source, "target": target})
            self._feature_areas.reverse()
        return len(layer.noise)

    def _plan_colours(self, layer: stylegan2.ToRgb, size: int, row: int, earlier: int | None) -> int:
        self._picture_areas.reverse()
        step = {
            "kind": TO_RGB,
            "size": size,
            "outputs": len(layer.kernel),
            "kernel": self._keep(_padded(layer.kernel, 1)),
            "bias": self._keep(layer.bias),
            "source": self._feature_areas[0],
            "target": self._picture_areas[0],
            "earlier": -1 if earlier is None else earlier,
        }
        self._plan.append(self._styled(layer, row) | step)
        return self._picture_areas[0]


def _together(pool: ThreadPoolExecutor, jobs: list[partial[None]]) -> None:
    """Runs the first job on this thread, and the others beside it."""
    others = [pool.submit(job) for job in jobs[1:]]
    jobs[0]()
    for other in others:
        other.result()
