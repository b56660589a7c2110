"""A register's worth of float32 values, which numba kernels treat as one number.

The compiler does not vectorise a stencil or a transform well by itself. After editing this file, delete the
cached kernels that use it: numba watches only a kernel's own file.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import config, njit, types
from numba.extending import intrinsic, models, overload, register_model

_FEATURES = config.CPU_FEATURES or binding.get_host_cpu_features().flatten()  # type: ignore[attr-defined]
LANES = 16 if "+avx512f" in _FEATURES else 8
VECTOR = ir.VectorType(ir.FloatType(), LANES)
# Multiplications may fuse with additions, but nothing is reordered.
FUSED = ("contract",)

_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


class _LanesType(types.Type):
    pass


_lanes = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, VECTOR)


def address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    """Emits a pointer to the vector that starts at a flat index."""
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), VECTOR.as_pointer())


def _widen(context: Any, builder: Any, numba_type: Any, value: Any) -> Any:
    if numba_type == _lanes:
        return value
    number = context.cast(builder, value, numba_type, types.float32)
    first = builder.insert_element(VECTOR(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _load(_typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load(address(context, builder, array, *values), align=4)

    return _lanes(array, types.intp), emit


def _store(_typing: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        builder.store(values[2], address(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.intp, _lanes), emit


load: Any = intrinsic(_load)
store: Any = intrinsic(_store)


def _lanewise(instruction: Callable[[Any, Any, Any], Any]) -> Any:
    """A function of two vectors, either of which may be a plain number."""

    @intrinsic
    def function(_typing: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            first, second = (
                _widen(context, builder, left, values[0]),
                _widen(context, builder, right, values[1]),
            )
            return instruction(builder, first, second)

        return _lanes(left, right), emit

    return function


def _define(symbol: Any, instruction: str) -> None:
    function = _lanewise(lambda builder, left, right: getattr(builder, instruction)(left, right, flags=FUSED))

    def implementation(left: Any, right: Any) -> Any:
        return function(left, right)

    @overload(symbol)
    def choose(left: Any, right: Any) -> Any:
        return implementation if _lanes in (left, right) else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")

minimum = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
maximum = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
zero_below = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, VECTOR(None)))


def _add_to_exponent(builder: Any, value: Any, shifted: Any) -> Any:
    exponent = builder.shl(builder.bitcast(shifted, _INTEGERS), _INTEGERS([23] * LANES))
    return builder.bitcast(builder.add(builder.bitcast(value, _INTEGERS), exponent), VECTOR)


_scale = _lanewise(_add_to_exponent)
# Adding this leaves a number's nearest integer in its lowest bits.
_ROUNDER = 1.5 * 2**23
_C1, _C2, _C3, _C4, _C5, _C6 = np.cumprod(np.log(2) / np.arange(1, 7))


@njit(inline="always")
def exp2(power: Any) -> Any:
    """2 ** power for power <= 0, to float32's precision, and never so small as to be a slow denormal."""
    bounded = maximum(power, -60.0)
    shifted = bounded + _ROUNDER
    x = bounded - (shifted - _ROUNDER)
    return _scale((((((x * _C6 + _C5) * x + _C4) * x + _C3) * x + _C2) * x + _C1) * x + 1.0, shifted)


@njit(cache=True)
def aligned_zeros(count: int) -> Any:
    """Starts on a cache line, so that no whole vector straddles two."""
    buffer = np.zeros(count + LANES, np.float32)
    skip = (LANES - np.intp(buffer.ctypes.data) // 4 % LANES) % LANES
    return buffer[skip : skip + count]


@njit(cache=True, inline="always")
def padded(count: int) -> int:
    """Rounded up to whole vectors."""
    return (count + LANES - 1) // LANES * LANES
