"""The product of a sparse matrix's Gram matrix with a few columns, in vector registers."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from polisemi.compute.arrays import BLOCK, Floats, Ids, Offsets
from polisemi.compute.jit import kernel


def _typed(_: Any, target: Any, row: Any, factor: Any, source: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = ir.VectorType(ir.DoubleType(), BLOCK)

        def address(array: int) -> Any:
            kind, index = signature.args[array], signature.args[array + 1]
            data = context.make_array(kind)(context, builder, values[array]).data
            place = context.cast(builder, values[array + 1], index, types.intp)
            return builder.gep(builder.bitcast(data, vector.as_pointer()), [place])

        first = builder.insert_element(vector(None), values[2], ir.IntType(32)(0))
        factors = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), BLOCK)(None))
        term = builder.fmul(factors, builder.load(address(3), align=8), flags=("contract",))
        total = builder.fadd(builder.load(address(0), align=8), term, flags=("contract",))
        builder.store(total, address(0), align=8)

    return types.void(target, row, factor, source, other), generate


# `_add(target, i, factor, source, j)` is `target[i] += factor * source[j]`, for rows of BLOCK.
_add = intrinsic(_typed)


@kernel
def add_gram_product(
    starts: Offsets, columns: Ids, values: Floats, block: Floats, product: Floats
) -> None:
    """Add `rows.T @ (rows @ block)` to `product`, reading each row once."""
    sums = np.empty(BLOCK)
    for row in range(len(starts) - 1):
        first, last = np.uint64(starts[row]), np.uint64(starts[row + 1])
        for lane in range(BLOCK):
            sums[lane] = 0.0
        for cell in range(first, last):
            _add(sums, 0, values[cell], block, columns[cell])
        for cell in range(first, last):
            _add(product, columns[cell], values[cell], sums, 0)
