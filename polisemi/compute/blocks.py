"""The products in which a large SVD or prediction spends its time, on LANES columns at once.

A row of such a block is one value here, held in vector registers. Nothing checks bounds.
"""

import numpy as np

from polisemi.compute.arrays import LANES, Floats, Ids, Offsets
from polisemi.compute.jit import bare_kernel
from polisemi.compute.lanes import VECTOR, full, load, plus, prefetch, store

_AHEAD = np.uint64(24)  # cells


@bare_kernel
def multiply(starts: Offsets, columns: Ids, values: Floats, table: Floats, out: Floats) -> None:
    """Write `rows @ table` to `out`. The table may be any number of blocks wide."""
    width, end = table.shape[1], np.uint64(len(columns) - 1)
    for row in range(len(out)):
        for at in range(0, width, LANES):
            sums = full(0.0, VECTOR)
            for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                prefetch(table, columns[min(cell + _AHEAD, end)] * width + at, VECTOR)
                item = load(table, columns[cell] * width + at, VECTOR)
                sums = plus(sums, full(values[cell], VECTOR) * item)
            store(out, row * width + at, sums)


@bare_kernel
def add_gram_product(
    starts: Offsets, columns: Ids, values: Floats, block: Floats, product: Floats
) -> None:
    """Add `rows.T @ (rows @ block)` to `product`, reading each row once."""
    for row in range(len(starts) - 1):
        first, last, sums = np.uint64(starts[row]), np.uint64(starts[row + 1]), full(0.0, VECTOR)
        for cell in range(first, last):
            sums = sums + full(values[cell], VECTOR) * load(block, columns[cell] * LANES, VECTOR)
        for cell in range(first, last):
            at = columns[cell] * LANES
            store(product, at, load(product, at, VECTOR) + full(values[cell], VECTOR) * sums)


@bare_kernel
def subtract_projection(basis: Floats, block: Floats) -> None:
    """Take from the columns of `block` their parts along the rows of `basis`, four at a time.

    Those rows are still in the cache for the second step, where BLAS would read the basis twice.
    """
    for row in range(0, len(basis), 4):
        p, q, r, s = basis[row], basis[row + 1], basis[row + 2], basis[row + 3]
        a = b = c = d = full(0.0, VECTOR)
        for i in range(len(block)):
            item = load(block, i * LANES, VECTOR)
            a, b = a + full(p[i], VECTOR) * item, b + full(q[i], VECTOR) * item
            c, d = c + full(r[i], VECTOR) * item, d + full(s[i], VECTOR) * item
        for i in range(len(block)):
            item = load(block, i * LANES, VECTOR) - full(p[i], VECTOR) * a - full(q[i], VECTOR) * b
            store(block, i * LANES, item - full(r[i], VECTOR) * c - full(s[i], VECTOR) * d)
