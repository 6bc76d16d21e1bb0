"""A SIMD vector type for Numba, and its operations as LLVM intrinsics.

Numba's auto-vectoriser does not keep accumulators in registers across a loop, which is where a
distance kernel gets its speed. LLVM lowers these operations for any processor.

A lane is one element of a vector. A mask is an integer whose bit i belongs to lane i.
Loads and stores check no bounds.
"""

from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, models, register_model

# What Numba compiles for. NUMBA_CPU_NAME=generic sets the empty string, on any processor.
_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
# Two registers wide on x86: four such accumulators hide the latency of a multiply-add.
VECTOR_BYTES = 128 if "+avx512f" in _FEATURES else 64
F32_LANES = VECTOR_BYTES // 4
F64_LANES = VECTOR_BYTES // 8
_BIT, _INT16, _INT32, _INT64 = map(ir.IntType, (1, 16, 32, 64))
_FLOAT32_VECTOR = ir.VectorType(ir.FloatType(), F32_LANES)


class SimdVector(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.count = VECTOR_BYTES * 8 // dtype.bitwidth
        super().__init__(name=f"SimdVector({dtype})")


@register_model(SimdVector)
class _SimdVectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: SimdVector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.count))


def _codegen(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's code generator for ``emit(builder, *arguments)``."""
    return lambda _context, builder, _signature, args: emit(builder, *args)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The address of ``array[row, column]``, from the first three arguments."""
    array_type = signature.args[0]
    array = context.make_array(array_type)(context, builder, args[0])
    return cgutils.get_item_pointer(context, builder, array_type, array, args[1:3])


def _shuffle(builder: Any, vector: Any, lanes: Iterable[int]) -> Any:
    """``vector[lanes]``."""
    lanes = list(lanes)
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT32, len(lanes))(lanes))


def _splat(builder: Any, value: Any, count: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, count)(ir.Undefined), value, _INT32(0))
    return _shuffle(builder, first, [0] * count)


def _mask(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), _INT64)


def _select_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


@intrinsic
def splat(_: Any, value: Any) -> Any:
    """``value`` in every lane."""
    vector = SimdVector(value)
    return vector(value), _codegen(lambda builder, value: _splat(builder, value, vector.count))


@intrinsic
def broadcast(_: Any, array: Any, row: Any, column: Any) -> Any:
    """``array[row, column]`` in every lane."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = builder.load(_address(context, builder, signature, args))
        return _splat(builder, value, signature.return_type.count)

    return SimdVector(array.dtype)(array, types.intp, types.intp), codegen


@intrinsic
def load(_: Any, array: Any, row: Any, column: Any) -> Any:
    """The vector that starts at ``array[row, column]``."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        address = builder.bitcast(_address(context, builder, signature, args), vector.as_pointer())
        return builder.load(address, align=1, typ=vector)

    return SimdVector(array.dtype)(array, types.intp, types.intp), codegen


@intrinsic
def store(_: Any, array: Any, row: Any, column: Any, vector: Any) -> Any:
    """Write a vector from ``array[row, column]`` onwards."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature, args)
        builder.store(args[3], builder.bitcast(address, args[3].type.as_pointer()), align=1)

    return types.void(array, types.intp, types.intp, SimdVector(array.dtype)), codegen


def _binary(emit: Callable[[Any, Any, Any], Any]) -> Any:
    return intrinsic(lambda _, a, b: (a(a, a), _codegen(emit)))


add = _binary(ir.IRBuilder.fadd)
subtract = _binary(ir.IRBuilder.fsub)
multiply = _binary(ir.IRBuilder.fmul)
divide = _binary(ir.IRBuilder.fdiv)
# If either is NaN, these two give b.
minimum = _binary(lambda builder, a, b: _select_less(builder, a, b, a, b))
maximum = _binary(lambda builder, a, b: _select_less(builder, b, a, a, b))


@intrinsic
def fma(_: Any, total: Any, a: Any, b: Any) -> Any:
    """``total + a * b``: a fused multiply-add, where the processor has one."""

    def emit(builder: Any, total: Any, a: Any, b: Any) -> Any:
        return builder.fadd(total, builder.fmul(a, b, flags=["contract"]), flags=["contract"])

    return total(total, total, total), _codegen(emit)


@intrinsic
def fma_int16_pairs(_: Any, total: Any, a: Any, b: Any) -> Any:
    """Each int32 lane of ``a`` and ``b`` holds two int16: add both products to ``total``.

    On x86 this is ``pmaddwd``, which does the work of two multiply-adds in float32.
    """
    count = 2 * total.count

    def emit(builder: Any, total: Any, *factors: Any) -> Any:
        narrow, wide = ir.VectorType(_INT16, count), ir.VectorType(_INT32, count)
        products = builder.mul(*(builder.sext(builder.bitcast(v, narrow), wide) for v in factors))
        even, odd = (_shuffle(builder, products, range(first, count, 2)) for first in (0, 1))
        return builder.add(total, builder.add(even, odd))

    return total(total, total, total), _codegen(emit)


@intrinsic
def select_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """``np.where(a < b, then, otherwise)``."""
    return a(a, a, a, a), _codegen(_select_less)


@intrinsic
def select_less_pair(_: Any, a: Any, i: Any, b: Any, j: Any, then: Any, otherwise: Any) -> Any:
    """``select_less`` by ``(a, i) < (b, j)``: the second values break a tie of the first."""

    def emit(builder: Any, a: Any, i: Any, b: Any, j: Any, then: Any, otherwise: Any) -> Any:
        compare = builder.fcmp_ordered
        first_or_second = builder.or_(compare("<", a, b), compare("<", i, j))
        return builder.select(builder.and_(compare("<=", a, b), first_or_second), then, otherwise)

    return a(a, a, a, a, a, a), _codegen(emit)


def _lanewise(name: str) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        full_name = f"llvm.{name}.v{value.type.count}{value.type.element.intrinsic_name}"
        function_type = ir.FunctionType(value.type, [value.type])
        function = cgutils.get_or_insert_function(builder.module, function_type, full_name)
        return builder.call(function, [value])

    return intrinsic(lambda _, vector: (vector(vector), _codegen(emit)))


absolute = _lanewise("fabs")
square_root = _lanewise("sqrt")


@intrinsic
def less_equal_mask(_: Any, a: Any, b: Any) -> Any:
    """The mask of the lanes where ``a <= b``."""
    codegen = _codegen(lambda builder, a, b: _mask(builder, builder.fcmp_ordered("<=", a, b)))
    return types.int64(a, a), codegen


@intrinsic
def trailing_zeros(_: Any, mask: Any) -> Any:
    """The first lane in a mask."""
    return types.int64(types.int64), _codegen(lambda builder, mask: builder.cttz(mask, _BIT(0)))


@intrinsic
def popcount(_: Any, mask: Any) -> Any:
    """The number of lanes in a mask."""
    return types.int64(types.int64), _codegen(ir.IRBuilder.ctpop)


@intrinsic
def masked_argmin(_: Any, vector: Any, mask: Any) -> Any:
    """Of the lanes in a mask, the first with the smallest value. None may be NaN."""
    count = vector.count

    def emit(builder: Any, vector: Any, mask: Any) -> Any:
        flags = builder.bitcast(builder.trunc(mask, ir.IntType(count)), ir.VectorType(_BIT, count))
        low = values = builder.select(flags, vector, vector.type([float("inf")] * count))
        step = count
        while step := step // 2:  # a butterfly, which leaves the minimum in every lane
            other = _shuffle(builder, low, (lane ^ step for lane in range(count)))
            low = _select_less(builder, low, other, low, other)
        equal = builder.and_(builder.fcmp_ordered("==", values, low), flags)
        return builder.cttz(_mask(builder, equal), _BIT(0))

    return types.int64(vector, types.int64), _codegen(emit)


def _horizontal(combine: Callable[[Any, Any, Any], Any]) -> Any:
    def emit(builder: Any, lanes: Any) -> Any:
        while half := lanes.type.count // 2:
            halves = (_shuffle(builder, lanes, range(i, i + half)) for i in (0, half))
            lanes = combine(builder, *halves)
        return builder.extract_element(lanes, _INT32(0))

    return intrinsic(lambda _, vector: (vector.dtype(vector), _codegen(emit)))


# Over all lanes.
horizontal_sum = _horizontal(ir.IRBuilder.fadd)
horizontal_minimum = _horizontal(lambda builder, a, b: _select_less(builder, a, b, a, b))


def _int32_to_float32(cast: Callable[[Any, Any, Any], Any]) -> Any:
    codegen = _codegen(lambda builder, vector: cast(builder, vector, _FLOAT32_VECTOR))
    return intrinsic(lambda _, vector: (SimdVector(types.float32)(vector), codegen))


to_float32 = _int32_to_float32(ir.IRBuilder.sitofp)  # the same values
bitcast_float32 = _int32_to_float32(ir.IRBuilder.bitcast)  # the same bits
