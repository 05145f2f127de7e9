"""The two products in which a large SVD spends its time, on BLOCK columns at once.

A row of such a block is one value here, held in vector registers. Nothing checks bounds.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from polisemi.compute.arrays import BLOCK, Floats, Ids, Offsets
from polisemi.compute.jit import bare_kernel

_VECTOR = ir.VectorType(ir.DoubleType(), BLOCK)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        super().__init__(manager, kind, _VECTOR)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [values[1]])


@intrinsic  # type: ignore[untyped-decorator]
def _zeros(_: Any) -> Any:
    return _Lanes()(), lambda *_: _VECTOR(None)


@intrinsic  # type: ignore[untyped-decorator]
def _load(_: Any, array: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=8)

    return _Lanes()(array, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def _store(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=8)

    return types.void(array, types.intp, lanes), generate


@intrinsic  # type: ignore[untyped-decorator]
def _plus_times(_: Any, total: Any, factor: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), values[1], ir.IntType(32)(0))
        factors = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), BLOCK)(None))
        product = builder.fmul(factors, values[2], flags=("contract",))
        return builder.fadd(values[0], product, flags=("contract",))

    return _Lanes()(total, types.float64, lanes), generate


@bare_kernel
def add_gram_product(
    starts: Offsets, columns: Ids, values: Floats, block: Floats, product: Floats
) -> None:
    """Add `rows.T @ (rows @ block)` to `product`, reading each row once."""
    for row in range(len(starts) - 1):
        first, last, sums = np.uint64(starts[row]), np.uint64(starts[row + 1]), _zeros()
        for cell in range(first, last):
            sums = _plus_times(sums, values[cell], _load(block, columns[cell]))
        for cell in range(first, last):
            at = columns[cell]
            _store(product, at, _plus_times(_load(product, at), values[cell], sums))


@bare_kernel
def subtract_projection(basis: Floats, block: Floats) -> None:
    """Take from the columns of `block` their parts along the rows of `basis`, four at a time.

    Those rows are still in the cache for the second step, where BLAS would read the basis twice.
    """
    for row in range(0, len(basis), 4):
        p, q, r, s = basis[row], basis[row + 1], basis[row + 2], basis[row + 3]
        a = b = c = d = _zeros()
        for i in range(len(block)):
            item = _load(block, i)
            a, b = _plus_times(a, p[i], item), _plus_times(b, q[i], item)
            c, d = _plus_times(c, r[i], item), _plus_times(d, s[i], item)
        for i in range(len(block)):
            item = _plus_times(_plus_times(_load(block, i), -p[i], a), -q[i], b)
            _store(block, i, _plus_times(_plus_times(item, -r[i], c), -s[i], d))
