"""The separable Hartley transform of a square grid, unrolled for its size when numba compiles it.

It is real, is its own inverse but for a factor, and turns convolution with a kernel that is even in both axes
into a product. Grids are flat, with rows and columns padded to whole vectors. The size arrives as the length
of a tuple, `side`, because that is part of a type, so numba compiles and caches each size separately.
"""

import math
from collections import defaultdict
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

from evostudy.engine.media.lanes import FUSED, LANES, VECTOR, address, padded


def _emit_transform(builder: Any, values: list[Any]) -> list[Any]:
    """Decimation in time by the smallest prime factor of the length."""
    length = len(values)
    if length == 1:
        return values
    radix = next(factor for factor in range(2, length + 1) if length % factor == 0)
    parts = [_emit_transform(builder, values[start::radix]) for start in range(radix)]
    short = length // radix

    def twiddled(frequency: int) -> Any:
        weights: dict[tuple[int, int], float] = defaultdict(float)
        for part in range(1, radix):
            angle = 2 * math.pi * part * frequency / length
            weights[part, frequency % short] += math.cos(angle)
            weights[part, -frequency % short] += math.sin(angle)
        terms = [
            builder.fmul(parts[part][index], VECTOR([weight] * LANES), flags=FUSED)
            for (part, index), weight in weights.items()
            if abs(weight) > 1e-9
        ]
        total = terms[0] if terms else VECTOR(None)
        for term in terms[1:]:
            total = builder.fadd(total, term, flags=FUSED)
        return total

    if radix > 2:
        return [builder.fadd(parts[0][k % short], twiddled(k), flags=FUSED) for k in range(length)]
    odd = [twiddled(k) for k in range(short)]
    sums = [builder.fadd(*pair, flags=FUSED) for pair in zip(parts[0], odd, strict=True)]
    return sums + [builder.fsub(*pair, flags=FUSED) for pair in zip(parts[0], odd, strict=True)]


def _emit_transpose(builder: Any, rows: list[Any]) -> list[Any]:
    """Interleaving the upper rows with the lower ones, log2(LANES) times over, transposes a block."""
    half = LANES // 2
    mask_type = ir.VectorType(ir.IntType(32), LANES)
    masks = [
        mask_type([start + lane // 2 + lane % 2 * LANES for lane in range(LANES)]) for start in (0, half)
    ]
    for _ in range(half.bit_length()):
        rows = [
            builder.shuffle_vector(rows[row], rows[row + half], mask) for row in range(half) for mask in masks
        ]
    return rows


def _column_pass(*, is_transposed: bool) -> Any:
    @intrinsic
    def transform_strip(_typing: Any, source: Any, target: Any, column: Any, side: Any) -> Any:
        size = len(side)
        stride = padded.py_func(size)

        def emit(context: Any, builder: Any, _signature: Any, values: Any) -> None:
            first = values[2]

            def at(array: int, start: Any, offset: int) -> Any:
                index = builder.add(start, first.type(offset))
                return address(context, builder, (source, target)[array], values[array], index)

            rows = [builder.load(at(0, first, row * stride), align=4) for row in range(size)]
            rows = _emit_transform(builder, rows)
            if not is_transposed:
                for row, vector in enumerate(rows):
                    builder.store(vector, at(1, first, row * stride), align=4)
                return
            rows += [VECTOR(None)] * (stride - size)
            first_row = builder.mul(first, first.type(stride))
            for block in range(0, stride, LANES):
                for row, vector in enumerate(_emit_transpose(builder, rows[block : block + LANES])):
                    builder.store(vector, at(1, first_row, row * stride + block), align=4)

        return types.void(source, target, types.intp, side), emit

    return transform_strip


_transform_strip = _column_pass(is_transposed=False)
_transform_and_transpose_strip = _column_pass(is_transposed=True)


@njit(cache=True)
def transform(source: Any, target: Any, side: Any) -> None:
    """Writes the transposed transform, so doing it twice gives back the source times its number of cells."""
    for column in range(0, len(side), LANES):
        _transform_and_transpose_strip(source, target, column, side)
    for column in range(0, len(side), LANES):
        _transform_strip(target, target, column, side)
