"""Rows of numbers as values in numba kernels, held in vector registers.

A row is one or more vectors of eight lanes. Its length is part of its type, and comes from a
`shape`: any tuple with one item per vector. The operations emit generic vector IR, which LLVM maps
to whatever the processor has. They exist only inside kernels, check no bounds and assume no
alignment. `+ - * / ^ |` work lane by lane, and a product may be fused with the sum that it feeds.
A *mask* is an int32 row of -1 (set) and 0. Rows of float64 have the operators, `load`, `store`,
`prefetch`, `full`, `plus`, `scan` and `count_below`.
"""

import itertools
import operator
from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from polisemi.compute.arrays import LANES

VECTOR = (True,)  # the shape of a row of one vector

_INT, _LONG, _FLOAT = ir.IntType(32), ir.IntType(64), ir.FloatType()
_INTS, _FLOATS = ir.VectorType(_INT, LANES), ir.VectorType(_FLOAT, LANES)
_FUSE = ("contract",)


class Row(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(name=f"Row({dtype} x {count})")


@register_model(Row)
class _RowModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, row: Row) -> None:
        vector = ir.VectorType(manager.lookup(row.dtype).get_value_type(), LANES)
        super().__init__(manager, row, ir.ArrayType(vector, row.count))


def operation(returns: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `emit(builder, *values)` callable in kernels; `returns` maps types to the result's.

    For `emit` a row is a list of vectors, and an array is a pointer to its first element.
    """

    def register(emit: Callable[..., Any]) -> Callable[..., Any]:
        type_callable(emit)(lambda context: returns)
        lower_builtin(emit, types.VarArg(types.Any))(_lowering(emit))
        return emit

    return register


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def unpack(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, value).data
            return cgutils.unpack_tuple(builder, value) if isinstance(kind, Row) else value

        result = emit(builder, *map(unpack, signature.args, arguments, strict=True))
        if isinstance(result, list):
            return cgutils.pack_array(builder, result)
        return context.get_dummy_value() if result is None else result

    return lower


def _define_operator(symbol: Any, on_ints: str, on_floats: str = "") -> None:
    def returns(left: Any, right: Any) -> Any:
        return left if isinstance(left, Row) and left == right else None

    def emit(builder: Any, left: Any, right: Any) -> Any:
        if left[0].type == _INTS:
            return list(map(getattr(builder, on_ints), left, right, strict=True))
        return list(
            map(partial(getattr(builder, on_floats), flags=_FUSE), left, right, strict=True)
        )

    type_callable(symbol)(lambda context: returns)
    lower_builtin(symbol, Row, Row)(_lowering(emit))


_define_operator(operator.add, "add", "fadd")
_define_operator(operator.sub, "sub", "fsub")
_define_operator(operator.mul, "mul", "fmul")
_define_operator(operator.truediv, "sdiv", "fdiv")
_define_operator(operator.xor, "xor")
_define_operator(operator.or_, "or_")


def _addresses(builder: Any, array: Any, index: Any, count: int) -> list[Any]:
    vector = ir.VectorType(array.type.pointee, LANES)
    start = builder.bitcast(builder.gep(array, [index]), vector.as_pointer())
    return [builder.gep(start, [_INT(i)]) for i in range(count)]


def _shuffle(builder: Any, vector: Any, sources: Iterable[int]) -> Any:
    """Rearrange the lanes; the source LANES stands for zero."""
    return builder.shuffle_vector(vector, vector.type(None), _INTS(list(sources)))


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


@operation(lambda like, shape, rows: types.CPointer(like))
def scratch(builder: Any, like: Any, shape: Any, rows: Any) -> Any:
    """Return a flat array of zeros, of the type of `like`, with a row for each item of `rows`.

    It is on the stack, so the compiler knows that no store to another array changes it.
    """
    size = shape.type.count * LANES * rows.type.count
    with builder.goto_entry_block():
        array = builder.alloca(like.type, size)
        array.align = 64
    cgutils.memset(builder, array, _LONG(4 * size), 0)
    return array


@operation(lambda array, index, shape: Row(array.dtype, shape.count))
def load(builder: Any, array: Any, index: Any, shape: Any) -> Any:
    """Return the row that starts at the flat `index` of a contiguous array."""
    return [builder.load(at, align=4) for at in _addresses(builder, array, index, shape.type.count)]


@operation(lambda array, index, row: types.none)
def store(builder: Any, array: Any, index: Any, row: Any) -> None:
    """Write `row` to a contiguous array from the flat `index` on."""
    for vector, at in zip(row, _addresses(builder, array, index, len(row)), strict=True):
        builder.store(vector, at, align=4)


@operation(lambda array, index, value: types.none)
def add_to(builder: Any, array: Any, index: Any, value: Any) -> None:
    """Add a float32 to one cell. A flat `index` needs no stride, and no test for a minus sign."""
    at = builder.gep(array, [index])
    builder.store(builder.fadd(builder.load(at), value), at)


@operation(lambda array, index, shape: types.none)
def prefetch(builder: Any, array: Any, index: Any, shape: Any) -> None:
    """Ask for the cache lines of a row that will soon be loaded."""
    addresses = _addresses(builder, array, index, shape.type.count)
    halves = array.type.pointee != ir.DoubleType()  # two such vectors share a line
    for at in addresses[: -1 : 1 + halves] + addresses[-1:]:
        line = builder.bitcast(at, cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), line, _INT(0), _INT(3), _INT(1))


@operation(lambda value, shape: Row(value, shape.count))
def full(builder: Any, value: Any, shape: Any) -> Any:
    """Return a row with the same number in every lane."""
    vector = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, _INT(0))
    return [_shuffle(builder, vector, [0] * LANES)] * shape.type.count


@operation(lambda row: Row(types.float32, row.count))
def floats(builder: Any, row: Any) -> Any:
    """Return an int32 row as float32."""
    return [builder.sitofp(vector, _FLOATS) for vector in row]


@operation(lambda vector, row: vector)
def plus(builder: Any, vector: Any, row: Any) -> Any:
    """Add a row's vectors to one, in turn. Nothing is fused, so all processors round alike."""
    return [reduce(builder.fadd, row, *vector)]


@operation(lambda mask, chosen, other: chosen)
def where(builder: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """Return `chosen` in the lanes where `mask` is set, and `other` elsewhere."""
    conditions = [builder.icmp_signed("<", vector, _INTS(None)) for vector in mask]
    return list(map(builder.select, conditions, chosen, other, strict=True))


@operation(lambda row: row.dtype)
def first(builder: Any, row: Any) -> Any:
    """Return the number in the first lane."""
    return builder.extract_element(row[0], _INT(0))


@operation(lambda vector, low, high: vector)
def clip(builder: Any, vector: Any, low: Any, high: Any) -> Any:
    """Return one float32 vector, held between two others."""
    raised = builder.select(builder.fcmp_ordered(">", *vector, *low), *vector, *low)
    return [builder.select(builder.fcmp_ordered("<", raised, *high), raised, *high)]


@operation(lambda row: row)
def accumulate(builder: Any, row: Any) -> Any:
    """Return the cumulative sums of a float32 row within each lane, from vector to vector."""
    return list(itertools.accumulate(row, partial(builder.fadd, flags=_FUSE)))


@operation(lambda sums: types.UniTuple(Row(sums.dtype, 1), 2))
def scan(builder: Any, sums: Any) -> Any:
    """Sum across the last vector: return, per lane, the sum of the lanes before it and of all."""
    group, before = sums[-1], None
    for step in (1, 2, 4):
        # Each lane holds the sum of its group of `step` lanes, and now meets the next group's.
        other = _shuffle(builder, group, (i ^ step for i in range(LANES)))
        earlier = _shuffle(builder, other, (i if i & step else LANES for i in range(LANES)))
        before = earlier if before is None else builder.fadd(before, earlier)
        group = builder.fadd(group, other)
    return [cgutils.pack_array(builder, [vector]) for vector in (before, group)]


@operation(lambda sums, marks: types.int64)
def count_below(builder: Any, sums: Any, marks: Any) -> Any:
    """Return how many of `sums` are less than their lane's mark; `marks` is one vector."""
    below = (builder.fcmp_ordered("<", vector, *marks) for vector in sums)
    bits = (builder.zext(builder.bitcast(lanes, ir.IntType(LANES)), _LONG) for lanes in below)
    return reduce(builder.add, map(builder.ctpop, bits))


@operation(lambda sums, marks: Row(types.int32, sums.count))
def crossing(builder: Any, sums: Any, marks: Any) -> Any:
    """Return a mask of where cumulative `sums`, which start from 0, pass their lane's mark."""
    below = [
        builder.sext(builder.fcmp_ordered("<", vector, *marks), _INTS)
        for vector in [_FLOATS(None), *sums]
    ]
    return list(map(builder.xor, below[:-1], below[1:], strict=True))


@operation(lambda sums, marks, doubt: types.boolean)
def apart(builder: Any, sums: Any, marks: Any, doubt: Any) -> Any:
    """Tell whether 0 and all `sums` are further from their lane's mark than its `doubt`."""
    gaps = [*marks, *(builder.fsub(vector, *marks) for vector in sums)]
    sizes = (_call(builder, "llvm.fabs.v8f32", _FLOATS, gap) for gap in gaps)
    far = reduce(builder.and_, (builder.fcmp_ordered(">", size, *doubt) for size in sizes))
    bits = builder.bitcast(far, ir.IntType(LANES))
    return builder.icmp_unsigned("==", bits, bits.type(2**LANES - 1))


@operation(lambda weights, draws: types.Tuple([Row(types.int32, 1), draws]))
def pick(builder: Any, weights: Any, draws: Any) -> Any:
    """Pick a lane from each of eight vectors of weights, by one vector of draws from 0 to 1.

    Return the lanes, and how far into the lane's weight each draw fell.
    """
    for step in (1, 2, 4):  # transposes, so that the eight sums are made at once
        low = [i + LANES - step if i & step else i for i in range(LANES)]
        sources = _INTS(low), _INTS([i + step for i in low])
        weights = [
            builder.shuffle_vector(weights[i & ~step], weights[i | step], sources[bool(i & step)])
            for i in range(LANES)
        ]
    *bounds, total = itertools.accumulate(weights, builder.fadd)
    marks, picked, before = builder.fmul(*draws, total), _INTS(None), _FLOATS(None)
    for bound in bounds:
        passed = builder.fcmp_ordered("<", bound, marks)
        picked = builder.sub(picked, builder.sext(passed, _INTS))
        before = builder.select(passed, bound, before)
    rows = (cgutils.pack_array(builder, [row]) for row in (picked, builder.fsub(marks, before)))
    return cgutils.pack_struct(builder, list(rows))


@operation(lambda counters: Row(types.float32, 1))
def uniform(builder: Any, counters: Any) -> Any:
    """Hash one int32 vector to numbers between 0 and 1, with the last steps of MurmurHash3."""
    (bits,) = counters
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
        bits = builder.mul(builder.xor(bits, builder.lshr(bits, _INTS(shift))), _INTS(factor))
    odd = builder.or_(builder.lshr(bits, _INTS(8)), _INTS(1))
    return [builder.fmul(builder.sitofp(odd, _FLOATS), _FLOATS(2.0**-24))]


@operation(lambda condition: types.boolean)
def likely(builder: Any, condition: Any) -> Any:
    """Return `condition`, and have the compiler allot registers for the case that it holds."""
    return _call(builder, "llvm.expect.i1", condition.type, condition, condition.type(1))
