"""A quick first pass before Arrow finds the distinct strings, for many short ones that repeat.

A string of up to 24 bytes is read as three integers, and compared with the last one that had its
hash. That takes a fraction of the time of a true hash table, and misses few of the repeats.
"""

import numpy as np

from polisemi.compute.arrays import Ids, Offsets, Positions
from polisemi.compute.jit import linear_kernel
from polisemi.text import strings
from polisemi.text.strings import Strings

_BYTES = 24
_SLOTS = 1 << 16  # few enough to stay in the cache
_MASKS = (np.tri(_BYTES + 1, _BYTES, -1, dtype=np.uint8) * 255).view(np.int64)  # for each length


def without_most_repeats(items: Strings) -> tuple[Ids, Strings]:
    """Return `places` and `fewer`, such that `fewer[places]` is `items`, in order of first use."""
    data, offsets = strings.buffers(items)
    padded = np.concatenate([data, np.zeros(_BYTES, dtype=np.uint8)])
    words = np.ndarray((len(padded) - 7,), np.int64, padded, strides=(1,))  # one from each byte
    table = np.full((min(_SLOTS, 1 << len(items).bit_length()), 4), -1, dtype=np.int64)
    places, kept = np.empty(len(items), dtype=np.int32), np.empty(len(items), dtype=np.int64)
    return places, items.take(kept[: _sift(words, offsets, _MASKS, table, places, kept)])


@linear_kernel
def _sift(
    words: Positions,
    offsets: Offsets,
    masks: Positions,
    table: Positions,
    places: Ids,
    kept: Positions,
) -> int:
    """A row of `table` holds a string's three integers, and its length above its place."""
    count = 0
    for i in range(len(places)):
        start, size = offsets[i], offsets[i + 1] - offsets[i]
        length = np.uint64(min(size, _BYTES))
        a = words[np.uint64(start)] & masks[length, 0]
        b = words[np.uint64(start + 8)] & masks[length, 1]
        c = words[np.uint64(start + 16)] & masks[length, 2]
        mixed = a ^ b >> 3 ^ c >> 5
        slot = np.uint64(((mixed ^ mixed >> 29) & 0xFFFFFFFF) * 0x61C88647 >> 24 & len(table) - 1)
        differences = table[slot, 0] ^ a | table[slot, 1] ^ b | table[slot, 2] ^ c
        if differences | table[slot, 3] >> 32 ^ size:
            table[slot, 0], table[slot, 1], table[slot, 2] = a, b, c
            table[slot, 3] = (size if size <= _BYTES else -1) << 32 | count
            kept[count] = i
            count += 1
        places[i] = table[slot, 3] & 0xFFFFFFFF
    return count
