"""The leading singular values and vectors of a sparse matrix, which is never dense as a whole.

They come from the eigenvectors of the Gram matrix of the shorter side, by Lanczos' method on eight
vectors at once. One pass over the cells then serves all eight, and LAPACK does the rest. SciPy's
solvers read the cells once for each vector.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator

from polisemi.compute.arrays import LANES, Floats, arrays_of
from polisemi.compute.threads import in_spans, threaded_map

type Operator = sparse.csr_array | sparse.csc_array | LinearOperator[Any]

_RESIDUAL = 1e-11  # as a share of each eigenvalue. RSpectra stops at 1e-10.
_LARGE_BASIS = 1 << 19  # numbers, from which BLAS is slow for so few rows
_ROUNDING = 1e-14  # as a share of the largest eigenvalue
_SPAN = 1 << 20


@dataclass(frozen=True)
class Svd:
    """The matrix is about `left * values @ right.T`.

    Dimensions beyond the rank of the matrix have the value 0, and vectors of zeros.
    """

    values: Floats
    right: Floats
    _find_left: Callable[[], Floats]

    @cached_property
    def left(self) -> Floats:
        """Computed on first use, as a matrix of many rows makes it large."""
        return self._find_left()


def signs(right: Floats) -> Floats:
    """Return the factor, 1 or -1, that makes each column's entry of greatest size positive.

    Of entries whose sizes differ only by rounding, the first counts.
    """
    sizes = np.abs(right)
    first = (sizes >= sizes.max(axis=0) * (1 - 1e-7)).argmax(axis=0)
    return np.where(right[first, np.arange(right.shape[1])] < 0, -1.0, 1.0)


def truncated_svd(
    matrix: Operator, k: int, advance: Callable[[int], None] = lambda done: None
) -> Svd:
    """Return the `k` leading dimensions, whose right vectors follow the rule of `signs`.

    `k` is at most the length of the shorter side. `advance` is told how many more are found.
    """
    wide = matrix.shape[0] < matrix.shape[1]
    tall = matrix.T if wide else matrix
    size = tall.shape[1]
    if size <= _room(k) // 2 or (size <= min(12 * k, 640) and _is_filled(tall)):
        # SciPy's eigh() has its own threads, which would compete with those of NumPy's products.
        squares, vectors = _leading(*np.linalg.eigh(_gram(tall)), k)
    else:
        squares, vectors = _lanczos(_gram_product(tall), size, k, advance)
    real = squares > squares[0] * _ROUNDING * 10
    values = np.sqrt(squares * real)
    right = _other_side(tall, vectors, values) if wide else vectors * real
    turns = signs(right) * real
    right *= turns
    if wide:
        return Svd(values, right, lambda: vectors * turns)
    return Svd(values, right, lambda: _other_side(tall, right, values))


def _other_side(matrix: Any, vectors: Floats, values: Floats) -> Floats:
    return np.asarray(matrix @ np.ascontiguousarray(vectors / np.where(values, values, np.inf)))


def _room(k: int) -> int:
    """Return how many vectors the basis may hold. On texts, that seldom forces a restart."""
    return (5 * k + 240) // LANES * LANES


def _leading(values: Floats, vectors: Floats, k: int) -> tuple[Floats, Floats]:
    return values[::-1][:k], np.ascontiguousarray(vectors[:, ::-1][:, :k])


def _is_filled(tall: Any) -> bool:
    """Tell a sparse matrix that BLAS multiplies sooner, in dense blocks, than SciPy does."""
    return bool(sparse.issparse(tall) and tall.nnz > 0.05 * tall.shape[0] * tall.shape[1])


def _gram(tall: Any) -> Floats:
    if _is_filled(tall):
        rows, step = tall.tocsr(), _SPAN // tall.shape[1]
        blocks = (rows[top : top + step].toarray() for top in range(0, tall.shape[0], step))
        return np.asarray(sum(block.T @ block for block in blocks), np.float64)
    if sparse.issparse(tall):
        return np.asarray((tall.T @ tall).toarray(), np.float64)
    units = np.array_split(np.eye(tall.shape[1]), -(-tall.shape[1] // LANES), axis=1)
    return np.hstack([tall.T @ (tall @ block) for block in units])


def _gram_product(tall: Any) -> Callable[[Floats], Floats]:
    """Return the function that multiplies a block of columns by the Gram matrix."""
    if not sparse.issparse(tall):
        turned = tall.T
        return lambda block: turned @ (tall @ block)
    from polisemi.compute.blocks import add_gram_product

    starts, columns, values = arrays_of(tall.tocsr())

    def part(block: Floats, span: slice) -> Floats:
        product = np.zeros_like(block)
        add_gram_product(starts[span], columns, values, block, product)
        return product

    return lambda block: np.add.reduce(in_spans(partial(part, block), starts, _SPAN))


def _lanczos(
    multiply: Callable[[Floats], Floats], size: int, k: int, advance: Callable[[int], None]
) -> tuple[Floats, Floats]:
    """Return the `k` leading eigenvalues and vectors. A full basis is cut to its best part."""
    random = np.random.default_rng(0)  # the start changes the answer only by rounding
    room = min(_room(k), size // LANES * LANES - LANES)
    basis, projected = np.empty((room + LANES, size)), np.zeros((room + LANES, room + LANES))
    basis[:LANES] = _orthonormal(random.standard_normal((LANES, size)), basis[:0], 0, random)
    used = near = found = 0
    due = min(3 * k + 56, room)
    while True:
        new = slice(used, used + LANES)
        image = multiply(np.ascontiguousarray(basis[new].T)).T
        used, scale = new.stop, float(np.linalg.norm(image))
        # In exact arithmetic only the last two blocks have a part in the image.
        projected[new, near:used] = image @ basis[near:used].T
        rest = image - projected[new, near:used] @ basis[near:used]
        basis[used : used + LANES] = _orthonormal(rest, basis[:used], scale, random)
        near = new.start
        if used < due:
            continue
        pairs = linalg.eigh(projected[:used, :used], driver="evd", check_finite=False)
        values, weights = _leading(*pairs, used)
        misses = np.linalg.norm(basis[used : used + LANES] @ rest.T @ weights[new, :k], axis=0)
        done = int((misses <= _RESIDUAL * values[:k] + _ROUNDING * values[0]).sum())
        advance(max(done - found, 0))
        found = max(done, found)
        if done == k:
            return values[:k], basis[:used].T @ weights[:, :k]
        if used == room:
            kept = (k + (room - k) // 3) // LANES * LANES + LANES
            basis[:kept] = weights[:, :kept].T @ basis[:used]
            basis[kept : kept + LANES] = basis[used:]
            projected[:] = 0
            projected[:kept, :kept] = np.diag(values[:kept])
            used, near = kept, 0
        due = min(used + 3 * (k - done) + 2 * LANES, room)


def _orthonormal(rows: Floats, basis: Floats, scale: float, random: np.random.Generator) -> Floats:
    """Return orthonormal rows that span what `rows` add to the basis, filled up at random."""
    while True:
        rows = _without(rows, basis)
        squares, turn = np.linalg.eigh(rows @ rows.T)
        if squares[0] > 1e-3 * squares[-1] and squares[0] > 1e-12 * scale**2:
            return np.asarray((turn / np.sqrt(squares)).T @ rows)
        # Rows that nearly depend on each other magnify rounding, so they are cleaned once more.
        _, sizes, rows = linalg.svd(rows, full_matrices=False, check_finite=False)
        spent = sizes <= _ROUNDING * scale
        rows[spent] = random.standard_normal((spent.sum(), rows.shape[1])) / rows.shape[1] ** 0.5
        scale = 1.0


def _without(rows: Floats, basis: Floats) -> Floats:
    """Return what is left of `rows` at right angles to the basis."""
    if basis.size < _LARGE_BASIS:
        return rows - (rows @ basis.T) @ basis
    from polisemi.compute.blocks import subtract_projection

    def left_by(half: Floats) -> Floats:
        subtract_projection(half, block := rows.T.copy())
        return block.T

    first, second = threaded_map(left_by, np.split(basis, 2))  # each a multiple of four rows
    return first + (second - rows)
