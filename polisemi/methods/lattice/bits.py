"""Sets as bits in 64-bit words."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from polisemi.compute.arrays import Ids, Offsets
from polisemi.compute.jit import bare_kernel, inner_kernel

Words = NDArray[np.int64]

STEPS_AT_ONCE = 20_000_000  # operations on words between returns to Python

# Numba compiles a kernel again for each type of integer that it is passed, and for each constant.
as_int = cast("Callable[[Any], int]", np.int64)


@intrinsic  # type: ignore[untyped-decorator]
def popcount(typing_context: Any, word: Any) -> Any:
    """Count the bits of a word, in a kernel."""
    return types.int64(types.int64), lambda context, builder, _, words: builder.ctpop(words[0])


@inner_kernel
def lowest(word: int) -> int:
    """Return the position of a word's lowest bit."""
    return popcount(~word & (word - 1))  # type: ignore[no-any-return]


class Levels(NamedTuple):
    """A set at each level of a search. Only its words that are not zero are kept."""

    words: Words
    places: Ids  # where each word belongs in the whole set
    lengths: Offsets

    @classmethod
    def under(cls, size: int, depth: int) -> "Levels":
        """Make room for `depth` levels under the set of all numbers below `size`."""
        width = -(-size // 64)
        words = np.empty((depth + 1, width), np.int64)
        places = np.empty((depth + 1, width), np.int32)
        words[0], places[0] = -1, np.arange(width)
        if size % 64:
            words[0, -1] = (1 << size % 64) - 1
        return cls(words, places, np.full(depth + 1, width))


@inner_kernel
def narrow(levels: Levels, level: int, columns: Words, column: int) -> None:
    """Make the set at `level` the intersection of the one above it with a column."""
    words, places, lengths = levels
    length = 0
    for i in range(lengths[level - 1]):
        place = places[level - 1, i]
        word = words[level - 1, i] & columns[column, place]
        words[level, length], places[level, length] = word, place
        length += word != 0
    lengths[level] = length


@inner_kernel
def is_within(levels: Levels, level: int, columns: Words, column: int) -> bool:
    """Tell whether the set at `level` is a subset of a column."""
    words, places, lengths = levels
    i, length = 0, lengths[level]
    while i < length and not words[level, i] & ~columns[column, places[level, i]]:
        i += 1
    return bool(i == length)


@inner_kernel
def first_member(levels: Levels, level: int) -> int:
    """Return the lowest number in the set at `level`, which must not be empty."""
    return as_int(64 * levels.places[level, 0] + lowest(levels.words[level, 0]))


@inner_kernel
def list_members(levels: Levels, level: int, out: Ids, at: int) -> int:
    """Write the numbers in the set at `level` to `out` from `at`, and return where they end."""
    words, places, lengths = levels
    for i in range(lengths[level]):
        word = words[level, i]
        while word:
            out[at] = 64 * places[level, i] + lowest(word)
            at += 1
            word &= word - 1
    return at


@bare_kernel
def fill_columns(offsets: Offsets, items: Ids, column_of: Ids, columns: Words) -> None:
    """Set each row's bit in the columns of its items. An item's column of -1 is none."""
    for row in range(len(offsets) - 1):
        for i in range(offsets[row], offsets[row + 1]):
            if column_of[items[i]] >= 0:
                columns[column_of[items[i]], row >> 6] |= 1 << (row & 63)
