"""Linear algebra for kernels that work on many small matrices, eight float64 at a time.

Every row of an array is padded to a multiple of eight, and a `width` is rounded up to one.
BLAS would spend longer on each call than on its work.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from polisemi.compute.arrays import LANES, Floats, aligned_zeros
from polisemi.compute.jit import called_kernel
from polisemi.compute.lanes import Row, full, load, operation, store

_FLOATS, _BITS = ir.VectorType(ir.DoubleType(), LANES), ir.VectorType(ir.IntType(64), LANES)
_VECTOR = Row(types.float64, 1)
_ONE = ir.ArrayType(ir.IntType(1), 1)(None)  # the shape of one vector, as the compiler has it
_FUSE = ("contract",)
_ROUNDER = 1.5 * 2.0**52  # adding it rounds to an integer, which then stands in the lowest bits
_LN2_HIGH, _LN2_LOW = 6.93147180369123816490e-01, 1.90821492927058770002e-10


def padded(*shape: int) -> Floats:
    """Return zeros whose rows are long enough for whole vectors, and start on a cache line."""
    return aligned_zeros(np.float64, *shape[:-1], -(-shape[-1] // LANES) * LANES)


def padded_copy(values: Floats) -> Floats:
    """Return the values in rows that are `padded()`."""
    out = padded(*values.shape)
    out[..., : values.shape[-1]] = values
    return out


def _all(value: float) -> Any:
    return (_BITS if isinstance(value, int) else _FLOATS)([value] * LANES)


def _bits(value: float) -> int:
    return int(np.float64(value).view(np.int64))


def _polynomial(builder: Any, x: Any, coefficients: list[float]) -> Any:
    value = _all(coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        value = builder.fadd(builder.fmul(value, x, flags=_FUSE), _all(coefficient), flags=_FUSE)
    return value


@operation(lambda row: row.dtype)
def total(builder: Any, row: Any) -> Any:
    """Return the sum of a vector's lanes."""
    (vector,) = row
    for size in (4, 2, 1):
        picks = ir.VectorType(ir.IntType(32), size)
        halves = (picks(list(range(start, start + size))) for start in (0, size))
        vector = builder.fadd(*(builder.shuffle_vector(vector, vector, half) for half in halves))
    return builder.extract_element(vector, ir.IntType(32)(0))


@operation(lambda row: row)
def exp(builder: Any, row: Any) -> Any:
    """Return e to the power of each lane, as 2 ** n times a short series."""
    (x,) = row
    for sign, limit in (("<", -750.0), (">", 710.0)):  # beyond which it is 0 or infinite
        x = builder.select(builder.fcmp_ordered(sign, x, _all(limit)), _all(limit), x)

    def rounded(value: Any, factor: float) -> Any:
        shifted = builder.fadd(builder.fmul(value, _all(factor)), _all(_ROUNDER))
        return builder.fsub(shifted, _all(_ROUNDER))

    n = rounded(x, 1 / math.log(2))
    for part in (_LN2_HIGH, _LN2_LOW):
        x = builder.fsub(x, builder.fmul(n, _all(part), flags=_FUSE), flags=_FUSE)
    value = _polynomial(builder, x, [1 / math.factorial(i) for i in range(14)])
    half = rounded(n, 0.5)
    for power in (half, builder.fsub(n, half)):  # 2 ** n itself may be out of range
        exponent = builder.bitcast(builder.fadd(power, _all(_ROUNDER + 1023)), _BITS)
        value = builder.fmul(value, builder.bitcast(builder.shl(exponent, _all(52)), _FLOATS))
    return [value]


@operation(lambda row: row)
def log(builder: Any, row: Any) -> Any:
    """Return the logarithm of each lane, or NaN for one that is not a positive, normal number."""
    (x,) = row
    low = _bits(math.sqrt(0.5))  # x is 2 ** n times a number from here to twice as much
    bits = builder.add(builder.bitcast(x, _BITS), _all(_bits(1.0) - low))
    n = builder.bitcast(builder.or_(builder.lshr(bits, _all(52)), _all(_bits(_ROUNDER))), _FLOATS)
    n = builder.fsub(n, _all(_ROUNDER + 1023))
    rest = builder.bitcast(builder.add(builder.and_(bits, _all(2**52 - 1)), _all(low)), _FLOATS)
    s = builder.fdiv(builder.fsub(rest, _all(1.0)), builder.fadd(rest, _all(1.0)))
    series = _polynomial(builder, builder.fmul(s, s), [2 / i for i in range(1, 21, 2)])
    whole = builder.fmul(n, _all(math.log(2)), flags=_FUSE)
    value = builder.fadd(whole, builder.fmul(s, series), flags=_FUSE)
    above = builder.fcmp_ordered(">=", x, _all(float(np.finfo(float).tiny)))
    is_normal = builder.and_(above, builder.fcmp_ordered("<", x, _all(math.inf)))
    return [builder.select(is_normal, value, _all(math.nan))]


@operation(lambda array, index: _VECTOR)
def at(builder: Any, array: Any, index: Any) -> Any:
    """Return the vector that starts at a flat index."""
    return load(builder, array, index, _ONE)


@operation(lambda value: _VECTOR)
def same(builder: Any, value: Any) -> Any:
    """Return a vector of one float."""
    return full(builder, value, _ONE)


@called_kernel
def dot(left: Floats, right: Floats, width: int) -> Any:
    """Return the inner product of two rows."""
    sums = same(0.0)
    for j in range(0, width, LANES):
        sums = sums + at(left, j) * at(right, j)
    return total(sums)


@called_kernel
def scale(factor: float, row: Floats, width: int, out: Floats) -> None:
    """Set `out` to a multiple of a row."""
    for j in range(0, width, LANES):
        store(out, j, same(factor) * at(row, j))


@called_kernel
def clear(row: Floats, width: int) -> None:
    """Set a row to zero."""
    for j in range(0, width, LANES):
        store(row, j, same(0.0))


@called_kernel
def dots(matrix: Floats, width: int, row: Floats, out: Floats) -> None:
    """Set `out[i]` to the inner product of `row` and `matrix[i]`."""
    step, rest = matrix.shape[1], len(matrix) & -4
    for i in range(0, rest, 4):
        a = b = c = d = same(0.0)
        for j in range(0, width, LANES):
            x, cell = at(row, j), i * step + j
            a = a + x * at(matrix, cell)
            b = b + x * at(matrix, cell + step)
            c = c + x * at(matrix, cell + 2 * step)
            d = d + x * at(matrix, cell + 3 * step)
        out[i], out[i + 1], out[i + 2], out[i + 3] = total(a), total(b), total(c), total(d)
    for i in range(rest, len(matrix)):
        out[i] = dot(matrix[i], row, width)


@called_kernel
def mix(matrix: Floats, width: int, weights: Floats, out: Floats) -> None:
    """Add each `weights[i]` times `matrix[i]` to `out`."""
    step, rest = matrix.shape[1], len(matrix) & -4
    for i in range(0, rest, 4):
        a, b = same(weights[i]), same(weights[i + 1])
        c, d = same(weights[i + 2]), same(weights[i + 3])
        for j in range(0, width, LANES):
            cell = i * step + j
            x = at(out, j) + a * at(matrix, cell) + b * at(matrix, cell + step)
            x = x + c * at(matrix, cell + 2 * step) + d * at(matrix, cell + 3 * step)
            store(out, j, x)
    for i in range(rest, len(matrix)):
        for j in range(0, width, LANES):
            store(out, j, at(out, j) + same(weights[i]) * at(matrix, i * step + j))


@called_kernel
def cholesky(matrix: Floats, n: int, lower: Floats, spare: Floats) -> bool:
    """Factor a symmetric matrix into `lower`, and tell whether it is positive definite."""
    for i in range(n):
        clear(lower[i], n)
    for j in range(n):
        dots(lower[j:], j, lower[j], spare[j:])
        pivot = matrix[j, j] - spare[j]
        if not pivot > 1e-12 * abs(matrix[j, j]):  # less is 0 but for rounding
            return False
        lower[j, j] = root = math.sqrt(pivot)
        inverse = 1 / root
        for i in range(j + 1, n):
            lower[i, j] = (matrix[j, i] - spare[i]) * inverse
    return True


@called_kernel
def invert(lower: Floats, n: int, other: Floats, spare: Floats) -> None:
    """Turn a Cholesky factor into the lower triangle of its matrix's inverse."""
    for i in range(n):  # `other` becomes the factor's inverse
        clear(other[i], n)
        for start in range(0, i, LANES):
            stop = min(start + LANES, i)
            mix(other[start:stop], stop, lower[i][start:], other[i])
        other[i, i] = -1.0
        scale(-1 / lower[i, i], other[i], i + 1, other[i])
    for i in range(n):
        for j in range(i, n):
            spare[j] = other[j, i]
        clear(lower[i], n)
        mix(other[i:], i + 1, spare[i:], lower[i])
