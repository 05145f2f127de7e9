"""Similarities and distances between the rows of sparse matrices, a block at a time.

Most measures follow from each row's own total and one sum over the features that two rows share,
so the work grows with the shared features and not with all of them.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from polisemi._dfm.arithmetic import with_values
from polisemi._dfm.cells import transposed
from polisemi.compute.arrays import Floats, Offsets, batches, offsets_of
from polisemi.compute.jit import bare_kernel, kernel
from polisemi.compute.threads import threaded_map
from polisemi.interface.progress import progress

_CORRELATION, _COSINE, _JACCARD, _DICE, _HAMANN, _MATCHING, _EUCLIDEAN, _MANHATTAN, _CANBERRA = (
    range(9)
)
_FORMULAS = {
    "correlation": _CORRELATION,
    "cosine": _COSINE,
    "jaccard": _JACCARD,
    "ejaccard": _JACCARD,
    "dice": _DICE,
    "edice": _DICE,
    "hamann": _HAMANN,
    "simple matching": _MATCHING,
    "euclidean": _EUCLIDEAN,
    "manhattan": _MANHATTAN,
    "canberra": _CANBERRA,
}
_ON_PRESENCE = ("jaccard", "dice", "hamann", "simple matching")
_BLOCK = 1 << 18  # pairs
_WORK = 1 << 27  # steps between returns to Python
_TABULATED = 4096  # whole differences whose powers are looked up

Indices = NDArray[np.uint32]
Parts = tuple[Offsets, Indices, Floats]


def blocks(
    x: sparse.csr_array, y: sparse.csr_array | None, method: str, p: float
) -> Iterator[tuple[int, Floats]]:
    """Yield a row number of `y`, and the values of some rows from there with each row of `x`.

    Without `y`, rows of `x` are compared only with themselves and earlier ones, and the rest of
    a block is 0.
    """
    half = y is None
    x = _prepared(x, method)
    y = x if y is None else _prepared(y, method)
    rows = _parts(y)
    if method in _FORMULAS:
        formula, others = _FORMULAS[method], _parts(transposed(x))
        own_x = _own(x, formula)
        own_y = own_x if half else _own(y, formula)
        work = with_values(y, np.ones(y.nnz)) @ np.diff(others[0])
    else:
        others, power = _parts(x), np.inf if method == "maximum" else p
        with np.errstate(over="ignore"):
            powers = np.arange(float(_TABULATED)) ** power
        work = x.nnz + np.diff(rows[0]) * x.shape[0]

    def computed(batch: tuple[int, int]) -> tuple[int, Floats]:
        low, high = batch
        block = np.zeros((high - low, high if half else x.shape[0]))
        if method in _FORMULAS:
            _add_shared(*rows, *others, formula, half, low, block)
            _finish(own_x, own_y, x.shape[1], formula, half, low, block)
        else:
            _minkowski(*rows, *others, np.zeros(x.shape[1]), power, powers, half, low, block)
        return low, block

    steps = offsets_of(work + x.shape[0] * (_WORK // _BLOCK))
    tasks = batches(steps, min(_WORK, max(_WORK // 32, int(steps[-1]) // 16)))  # for all threads
    with progress("Comparing", y.shape[0]) as advance:
        for low, block in threaded_map(computed, tasks):
            yield low, block
            advance(len(block))


def _prepared(matrix: sparse.csr_array, method: str) -> sparse.csr_array:
    if not matrix.data.all():
        matrix = matrix.copy()
        matrix.eliminate_zeros()
    return with_values(matrix, np.ones(matrix.nnz)) if method in _ON_PRESENCE else matrix


def _parts(matrix: sparse.csr_array) -> Parts:
    """Unsigned indices spare the kernels a test for negative ones."""
    values = np.require(matrix.data, requirements="W")
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), values


def _own(matrix: sparse.csr_array, formula: int) -> Floats:
    """Return each row's size in the terms of a formula, and its mean."""
    count, lengths = matrix.shape[1], np.diff(matrix.indptr)

    def totals(values: Floats) -> Floats:
        return np.asarray(with_values(matrix, values) @ np.ones(count))

    means = totals(matrix.data) / max(count, 1)
    if formula == _CORRELATION:
        squares = totals((matrix.data - np.repeat(means, lengths)) ** 2)
        sizes = np.sqrt((squares + (count - lengths) * means**2) / max(count, 1))
        sizes[sizes <= abs(means) * count * np.finfo(float).eps] = np.nan  # a constant row
    elif formula == _CANBERRA:
        sizes = lengths.astype(np.float64)
    else:
        sizes = totals(abs(matrix.data) if formula == _MANHATTAN else matrix.data**2)
    return np.stack([np.sqrt(sizes) if formula == _COSINE else sizes, means])


@bare_kernel
def _add_shared(
    row_starts: Offsets,
    features: Indices,
    values: Floats,
    feature_starts: Offsets,
    others: Indices,
    other_values: Floats,
    formula: int,
    half: bool,
    low: int,
    block: Floats,
) -> None:
    """Sum over shared features. For a distance, that is the overlap which `_finish` takes off."""
    for row in range(low, low + len(block)):
        sums, last = block[row - low], row if half else block.shape[1] - 1
        for cell in range(row_starts[row], row_starts[row + 1]):
            feature, b = features[cell], values[cell]
            start, stop = np.uint64(feature_starts[feature]), np.uint64(feature_starts[feature + 1])
            for i in range(start, stop):
                other, a = others[i], other_values[i]
                if other > last:
                    break
                if formula == _MANHATTAN:
                    sums[other] += abs(a) + abs(b) - abs(a - b)
                elif formula == _CANBERRA:
                    sums[other] += 2 - abs(a - b) / (abs(a) + abs(b))
                else:
                    sums[other] += a * b


@kernel
def _finish(
    own_x: Floats, own_y: Floats, count: int, formula: int, half: bool, low: int, block: Floats
) -> None:
    for row in range(low, low + len(block)):
        sums, b = block[row - low], own_y[0, row]
        for i in range(row + 1 if half else len(sums)):
            shared, a = sums[i], own_x[0, i]
            if formula == _CORRELATION:
                value = (shared - own_x[1, i] * own_y[1, row] * count) / count / (a * b)
            elif formula == _COSINE:
                value = shared / (a * b)
            elif formula == _JACCARD:
                value = shared / (a + b - shared) if a + b else 0.0
            elif formula == _DICE:
                value = 2 * shared / (a + b) if a + b else 0.0
            elif formula == _HAMANN:
                value = (count - 2 * (a + b - 2 * shared)) / count
            elif formula == _MATCHING:
                value = (count - (a + b - 2 * shared)) / count
            elif formula == _EUCLIDEAN:
                value = np.sqrt(max(a - 2 * shared + b, 0.0))
            else:
                value = max(a + b - shared, 0.0)
            sums[i] = _rounded(value)


@kernel
def _minkowski(
    row_starts: Offsets,
    features: Indices,
    values: Floats,
    other_starts: Offsets,
    other_features: Indices,
    other_values: Floats,
    spread: Floats,
    power: float,
    powers: Floats,
    half: bool,
    low: int,
    block: Floats,
) -> None:
    """Visit every feature of either row: a high power leaves too few digits to take off overlap.

    `spread` holds one row by feature. The other is taken from it, which leaves the differences.
    """
    for row in range(low, low + len(block)):
        own = features[row_starts[row] : row_starts[row + 1]]
        own_values = values[row_starts[row] : row_starts[row + 1]]
        for i in range(len(own)):
            spread[own[i]] = own_values[i]
        for other in range(row + 1 if half else block.shape[1]):
            total = 0.0
            for i in range(other_starts[other], other_starts[other + 1]):
                total = _joined(total, spread[other_features[i]] - other_values[i], power, powers)
                spread[other_features[i]] = 0
            for i in range(len(own)):
                total = _joined(total, spread[own[i]], power, powers)
                spread[own[i]] = own_values[i]
            block[row - low, other] = _rounded(total if power == np.inf else total ** (1 / power))
        for i in range(len(own)):
            spread[own[i]] = 0


@kernel
def _joined(total: float, difference: float, power: float, powers: Floats) -> float:
    size = abs(difference)
    if power == np.inf:
        return max(total, size)
    term: float = powers[int(size)] if size < len(powers) and size == int(size) else size**power
    return total + term


@kernel
def _rounded(value: float) -> float:
    """Keep 14 decimals as R does, so that equal rows reach a `min_simil` of 1."""
    if not abs(value) < 64:  # larger numbers have no more than that
        return value
    return float(np.copysign(np.floor(abs(value) * 1e14 + 0.5), value)) / 1e14 + 0.0
