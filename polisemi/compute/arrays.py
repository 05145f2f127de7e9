"""Array types, and helpers for rows of unequal length kept as values and offsets."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]
Positions = NDArray[np.int64]

LANES = 8  # the numbers in one vector. So many Floats fill a line of the processor's cache.


def offsets_of(lengths: ArrayLike) -> Offsets:
    """Return where rows of these lengths start, followed by where the last one ends."""
    lengths = np.asarray(lengths, dtype=np.int64)
    offsets = np.zeros(len(lengths) + 1, dtype=np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def row_numbers(offsets: NDArray[np.integer[Any]]) -> Positions:
    """Return, for each value, the number of its row."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def batches(offsets: Offsets, size: int) -> Iterator[tuple[int, int]]:
    """Yield (first row, row after the last) for runs of rows that hold about `size` values."""
    start, count = 0, len(offsets) - 1
    while start < count:
        stop = int(offsets.searchsorted(offsets[start] + size, "right")) - 1
        stop = max(stop, start + 1)
        yield start, stop
        start = stop


def highest(values: Floats, n: int | None = None) -> Positions:
    """Return the positions of the `n` highest values, or of all. Ties stay, and NaN goes last."""
    keys = -values
    if n is None or not 0 < n < len(keys):
        return np.argsort(keys, kind="stable")[:n]
    contenders = np.flatnonzero(~(keys > np.partition(keys, n - 1)[n - 1]))  # with any NaN
    return contenders[np.argsort(keys[contenders], kind="stable")[:n]]


def write_at(array: NDArray[Any], start: int, part: NDArray[Any]) -> None:
    """Write `part` into an array of which there is no view, and lengthen that if need be.

    It grows in large steps, as the system then gives large pages, which are far quicker to fill.
    """
    if start + len(part) > len(array):
        array.resize(max(start + len(part), len(array) * 9 // 8), refcheck=False)
    array[start : start + len(part)] = part


def items_at[T](items: Sequence[T], places: Positions) -> tuple[T, ...]:
    """Return the items at these places."""
    if len(places) < 2:  # for which `itemgetter` gives no tuple
        return tuple(items[place] for place in places)
    return tuple(itemgetter(*places.tolist())(items))


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """Lock an array that objects share against changes in place."""
    array.setflags(write=False)
    return array


def read_only(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    """Return a locked view, so that a kernel is not compiled again for another kind of array."""
    return frozen(np.ascontiguousarray(array, dtype).view())


def aligned_zeros(dtype: type[np.generic], *shape: int) -> NDArray[Any]:
    """Return zeros that start on a cache line, so that no vector straddles two."""
    size = int(np.prod(shape))
    spare = np.zeros(size + 16, dtype)
    skip = -spare.ctypes.data % 64 // spare.itemsize
    return spare[skip : skip + size].reshape(shape)


def arrays_of(matrix: Any) -> tuple[Offsets, Ids, Floats]:
    """Return the arrays of a CSR or CSC matrix, in the form for which kernels are compiled."""
    offsets, places = read_only(matrix.indptr, np.int64), read_only(matrix.indices, np.int32)
    return offsets, places, read_only(matrix.data, np.float64)
