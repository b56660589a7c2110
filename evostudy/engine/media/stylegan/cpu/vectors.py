"""Vectors of 16 floats for numba, which by itself neither keeps them in registers nor fixes their rounding.

LLVM splits them to fit a processor with narrower registers.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, models, register_model

from evostudy.engine.media.stylegan.cpu.winograd import Matrix

LANES = 16
_TARGET_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2]
_HAS_WIDE_REGISTERS = "+avx512f" in _TARGET_FEATURES
PRODUCT_ROWS, MAX_PRODUCT_VECTORS = (8, 2) if _HAS_WIDE_REGISTERS else (4, 1)
"""The block of a matrix product that stays in registers."""

_FLOAT, _INT32 = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("Floats16")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector_type: Any) -> None:
        super().__init__(manager, vector_type, _VECTOR)


_vector, _floats, _index = _VectorType(), types.CPointer(types.float32), types.int64


def _operation(result: Any, *arguments: Any) -> Callable[[Callable[..., Any]], Any]:
    """Makes a function that emits LLVM instructions callable from numba, with these types."""

    def decorate(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            given = zip(cgutils.unpack_tuple(builder, values[0]), signature.args[0], arguments, strict=True)
            return emit(builder, *(context.cast(builder, *one) for one in given))

        def typed(typing_context: Any, *given: Any) -> Any:
            return result(types.StarArgTuple.from_types(given)), generate

        return intrinsic(typed)

    return decorate


def _call(builder: Any, name: str, result: Any, *values: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values, **options)


def _at(builder: Any, start: Any, *steps: tuple[int, Any]) -> Any:
    """The pointer `start` moved by each (count, stride)."""
    for count, stride in steps:
        start = builder.gep(start, [builder.mul(stride, stride.type(count))])
    return start


def _load(builder: Any, pointer: Any) -> Any:
    return builder.load(builder.bitcast(pointer, _VECTOR.as_pointer()), align=4)


def _store(builder: Any, pointer: Any, vector: Any) -> None:
    builder.store(vector, builder.bitcast(pointer, _VECTOR.as_pointer()), align=4)


def _splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), value, _INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT32, LANES)(None))


def _multiply_add(builder: Any, first: Any, second: Any, addend: Any) -> Any:
    return _call(builder, "llvm.fmuladd.v16f32", _VECTOR, first, second, addend)


floats_at = _operation(_floats, _index)(
    lambda builder, address: builder.inttoptr(address, _FLOAT.as_pointer())
)
advance = _operation(_floats, _floats, _index)(lambda builder, start, index: builder.gep(start, [index]))
load = _operation(_vector, _floats, _index)(lambda builder, start, i: _load(builder, builder.gep(start, [i])))
splat = _operation(_vector, types.float32)(_splat)
multiply_add = _operation(_vector, _vector, _vector, _vector)(_multiply_add)
add = _operation(_vector, _vector, _vector)(lambda builder, first, second: builder.fadd(first, second))


@_operation(types.void, _floats, _index, _vector)
def store(builder: Any, start: Any, index: Any, vector: Any) -> None:
    _store(builder, builder.gep(start, [index]), vector)


@_operation(types.float32, _vector)
def total(builder: Any, vector: Any) -> Any:
    return _call(
        builder, "llvm.vector.reduce.fadd.v16f32", _FLOAT, _FLOAT(-0.0), vector, fastmath=["reassoc"]
    )


@_operation(_vector, _vector, types.float32)
def clamped_leaky_relu(builder: Any, x: Any, bound: Any) -> Any:
    leak, bound = builder.fmul(x, _splat(builder, _FLOAT(0.2))), _splat(builder, bound)
    for comparison, other in ((">", leak), ("<", bound), (">", builder.fneg(bound))):
        x = builder.select(builder.fcmp_ordered(comparison, x, other), x, other)
    return x


def tile_transform(matrix: Matrix) -> Any:
    """An operation that writes matrix @ (tile * scale) @ matrix.T, for a tile whose entries are vectors."""

    def apply(builder: Any, vectors: list[Any]) -> list[Any]:
        sums = []
        for factors in matrix:
            result = _splat(builder, _FLOAT(-0.0))
            for factor, vector in zip(factors, vectors, strict=True):
                if factor:
                    result = _multiply_add(builder, _splat(builder, _FLOAT(float(factor))), vector, result)
            sums.append(result)
        return sums

    @_operation(types.void, _vector, _floats, _index, _index, _floats, _index, _index)
    def transform(builder: Any, scale: Any, *places: Any) -> None:
        source, source_down, source_across, target, target_down, target_across = places
        indices = range(matrix.shape[1])
        rows = []
        for row in indices:
            pointers = [_at(builder, source, (row, source_down), (i, source_across)) for i in indices]
            rows.append(
                apply(builder, [builder.fmul(_load(builder, pointer), scale) for pointer in pointers])
            )
        for column, vectors in enumerate(zip(*rows, strict=True)):
            for row, vector in enumerate(apply(builder, list(vectors))):
                _store(builder, _at(builder, target, (row, target_down), (column, target_across)), vector)

    return transform


def block_product(vectors: int) -> Any:
    """An operation that multiplies PRODUCT_ROWS rows by a packed panel [depth, vectors * LANES].

    Meanwhile it fetches `depth` cache lines from `upcoming`, since large kernels come from main memory.
    """

    @_operation(types.void, _floats, _floats, _index, _floats, _index, _floats)
    def product(
        builder: Any, left: Any, panel: Any, depth: Any, target: Any, stride: Any, upcoming: Any
    ) -> None:
        lanes = depth.type(LANES)
        sums = {
            (row, column): cgutils.alloca_once_value(builder, _VECTOR(None))
            for row in range(PRODUCT_ROWS)
            for column in range(vectors)
        }
        with cgutils.for_range(builder, depth) as loop:
            line = builder.bitcast(_at(builder, upcoming, (LANES, loop.index)), cgutils.voidptr_t)
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), line, _INT32(0), _INT32(2), _INT32(1))
            panel_row = _at(builder, panel, (vectors * LANES, loop.index))
            right = [_load(builder, _at(builder, panel_row, (column, lanes))) for column in range(vectors)]
            for (row, column), place in sums.items():
                factor = _splat(builder, builder.load(_at(builder, left, (row, depth), (1, loop.index))))
                builder.store(_multiply_add(builder, factor, right[column], builder.load(place)), place)
        for (row, column), place in sums.items():
            _store(builder, _at(builder, target, (row, stride), (column, lanes)), builder.load(place))

    return product
