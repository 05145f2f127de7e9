"""Vectors of eight 32-bit numbers as values in numba kernels.

LLVM does not vectorise running sums by itself. These operations emit generic vector IR, which
it maps to whatever the processor has. They exist only inside kernels, check no bounds and assume
no alignment. `+ - * /`, `&`, `~` and the comparisons work lane by lane; a comparison gives int32
lanes of -1 where it holds and 0 elsewhere.

numba's disk cache watches only the kernel's own file: touch sweep.py after editing this one.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

WIDTH = 8

_INT, _FLOAT = ir.IntType(32), ir.FloatType()
_INTS, _FLOATS = ir.VectorType(_INT, WIDTH), ir.VectorType(_FLOAT, WIDTH)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(name=f"Lanes({dtype})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, {types.int32: _INTS, types.float32: _FLOATS}[lanes.dtype])


def _operation(returns: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `emit(builder, *values)` callable in kernels; `returns` maps types to the result's.

    An array argument reaches `emit` as a pointer to its first element.
    """

    def register(emit: Callable[..., Any]) -> Callable[..., Any]:
        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(signature.args, arguments, strict=True)
            ]
            result = emit(builder, *values)
            return context.get_dummy_value() if result is None else result

        type_callable(emit)(lambda context: returns)
        lower_builtin(emit, types.VarArg(types.Any))(lower)
        return emit

    return register


def _define_operator(symbol: Any, on_ints: str, on_floats: str) -> None:
    compares = not on_ints.isalpha()

    def returns(left: Any, right: Any) -> Any:
        if isinstance(left, _Lanes) and left == right:
            return _Lanes(types.int32) if compares else left
        return None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        floats = values[0].type == _FLOATS
        if compares:
            compare = builder.fcmp_ordered if floats else builder.icmp_signed
            return builder.sext(compare(on_ints, *values), _INTS)
        return getattr(builder, on_floats if floats else on_ints)(*values)

    type_callable(symbol)(lambda context: returns)
    lower_builtin(symbol, _Lanes, _Lanes)(lower)


_define_operator(operator.add, "add", "fadd")
_define_operator(operator.sub, "sub", "fsub")
_define_operator(operator.mul, "mul", "fmul")
_define_operator(operator.truediv, "sdiv", "fdiv")
_define_operator(operator.xor, "xor", "xor")
_define_operator(operator.eq, "==", "==")
_define_operator(operator.gt, ">", ">")


def _address(builder: Any, data: Any, index: Any) -> Any:
    lanes = ir.VectorType(data.type.pointee, WIDTH)
    return builder.bitcast(builder.gep(data, [index]), lanes.as_pointer())


def _shuffle(builder: Any, lanes: Any, sources: list[int]) -> Any:
    """Rearrange `lanes`; the source WIDTH stands for zero."""
    return builder.shuffle_vector(lanes, lanes.type(None), _INTS(sources))


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


@_operation(lambda array, index: _Lanes(array.dtype))
def load(builder: Any, array: Any, index: Any) -> Any:
    """Return the eight elements of a contiguous array from the flat `index` on."""
    return builder.load(_address(builder, array, index), align=4)


@_operation(lambda array, index, lanes: types.none)
def store(builder: Any, array: Any, index: Any, lanes: Any) -> None:
    """Write `lanes` to a contiguous array from the flat `index` on."""
    builder.store(lanes, _address(builder, array, index), align=4)


@_operation(lambda array, index: types.none)
def prefetch(builder: Any, array: Any, index: Any) -> None:
    """Ask for the cache line at the flat `index`, which is about to be read."""
    address = builder.bitcast(builder.gep(array, [index]), cgutils.voidptr_t)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))


@_operation(lambda value: _Lanes(value))
def spread(builder: Any, value: Any) -> Any:
    """Return an int32 or a float32 in every lane."""
    empty = ir.VectorType(value.type, WIDTH)(None)
    return _shuffle(builder, builder.insert_element(empty, value, _INT(0)), [0] * WIDTH)


@_operation(lambda lanes: _Lanes(types.float32))
def floats(builder: Any, lanes: Any) -> Any:
    """Return int32 lanes as float32."""
    return builder.sitofp(lanes, _FLOATS)


@_operation(lambda lanes: lanes.dtype)
def first(builder: Any, lanes: Any) -> Any:
    """Return the number in the first lane."""
    return builder.extract_element(lanes, _INT(0))


@_operation(lambda a, b, c: a)
def multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """Return `a * b + c`, in one instruction where the processor has one."""
    return _call(builder, f"llvm.fmuladd.v{WIDTH}f32", _FLOATS, a, b, c)


@_operation(lambda lanes: types.int32)
def add_up(builder: Any, lanes: Any) -> Any:
    """Return the sum of int32 lanes."""
    return _call(builder, f"llvm.vector.reduce.add.v{WIDTH}i32", _INT, lanes)


@_operation(lambda lanes: types.UniTuple(lanes, 2))
def scan(builder: Any, lanes: Any) -> Any:
    """Return, for each float32 lane, the sum of the lanes before it and the sum of all lanes."""
    before = None
    for step in (1, 2, 4):
        # Each lane holds the sum of its group of `step` lanes, and now meets the next group.
        other = _shuffle(builder, lanes, [lane ^ step for lane in range(WIDTH)])
        earlier = _shuffle(builder, other, [i if i & step else WIDTH for i in range(WIDTH)])
        before = earlier if before is None else builder.fadd(before, earlier)
        lanes = builder.fadd(lanes, other)
    return cgutils.pack_array(builder, [before, lanes])
