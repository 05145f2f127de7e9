"""Numbering distinct strings.

Arrow's `dictionary_encode` takes about three times as long as comparing eight bytes at a time.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from polisemi.compute.arrays import Bytes, Ids, Offsets
from polisemi.compute.jit import linear_kernel
from polisemi.text import strings
from polisemi.text.strings import Eights, Strings, eights

KEY = 16  # bytes of a string in its key. So many are read, whatever its length.
_MASKS = (255 * np.tri(KEY + 1, KEY, -1, dtype=np.uint8)).view(np.uint64)  # of the first n bytes
_MIXER, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)
_BLOCK = 512


def factorize(texts: Strings) -> tuple[Ids, Strings]:
    """Return each string's place among the distinct ones, and those, in order of first use."""
    data, offsets = strings.buffers(texts)
    table, places = Table(), np.empty(len(texts), dtype=np.int32)
    table.number(np.append(data, np.zeros(KEY, np.uint8)), offsets, places)
    return places, table.distinct()


class Table:
    """A hash table of strings, which are numbered from 1.

    A slot holds 0 or a number. All else is in order of first use, so what is common stays together
    in the cache. A string's key is its first bytes and its size.
    """

    def __init__(self) -> None:
        self._count = 0
        self._slots = np.zeros(0, dtype=np.int32)
        self._keys = np.zeros((1, 3), dtype=np.uint64)
        self._offsets = np.zeros(1, dtype=np.int64)
        self._data = np.zeros(KEY, dtype=np.uint8)

    def number(self, data: Bytes, cuts: Offsets, out: Ids) -> None:
        """Put the number less 1 of each string in the padded `data` into `out`. Add new ones."""
        count = self._count
        self._data = _at_least(self._data, self._offsets[count] + len(data))
        self._offsets = _at_least(self._offsets, count + len(cuts))
        self._keys = _at_least(self._keys, count + len(cuts))
        if len(self._slots) < (needed := 2 * count + 3 * len(cuts) // 2):
            self._slots, self._count = np.zeros(1 << needed.bit_length(), np.int32), 0
            if count:  # each is written over itself
                self._add(self._data, self._offsets, np.empty(count, np.int32))
        self._add(data, cuts, out)

    def distinct(self) -> Strings:
        return strings.from_buffers(self._data, self._offsets[: self._count + 1])

    def _add(self, data: Bytes, cuts: Offsets, out: Ids) -> None:
        table = self._slots, self._keys, eights(self._data), self._offsets
        with np.errstate(over="ignore"):  # as hashing is meant to
            self._count = _number(eights(data), cuts, out, *table, self._count)


def _at_least(array: NDArray[Any], size: int) -> NDArray[Any]:
    if len(array) >= size:
        return array
    longer = np.empty((max(size, 2 * len(array)), *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


@linear_kernel
def _number(
    text: Eights,
    cuts: Offsets,
    out: Ids,
    slots: Ids,
    keys: Eights,
    kept: Eights,
    offsets: Offsets,
    count: int,
) -> int:
    """Number the strings, and return how many distinct ones there now are.

    Short passes over a block find most of it with no branch, so their waits for memory overlap.
    """
    last_slot = np.uint64(len(slots) - 1)
    heads, necks = np.empty(_BLOCK, np.uint64), np.empty(_BLOCK, np.uint64)
    sizes, homes = np.empty(_BLOCK, np.uint64), np.empty(_BLOCK, np.uint64)
    for first in range(0, len(out), _BLOCK):
        starts, block = cuts[first:], out[first : first + _BLOCK]
        for i in range(len(block)):
            start, size = starts[i], starts[i + 1] - starts[i]
            head = text[np.uint64(start)] & _MASKS[np.uint64(min(size, KEY)), 0]
            neck = text[np.uint64(start + 8)] & _MASKS[np.uint64(min(size, KEY)), 1]
            mixed = (head + np.uint64(size)) * _MIXER
            mixed = mixed ^ mixed >> _HALF ^ neck
            for k in range(KEY, size, 8):  # the last eight may overlap those before
                mixed *= _MIXER
                mixed = mixed ^ mixed >> _HALF ^ text[start + min(k, size - 8)]
            heads[i], necks[i], sizes[i] = head, neck, size
            homes[i] = (mixed ^ mixed >> _HALF) * _MIXER >> _HALF & last_slot
        for i in range(len(block)):
            block[i] = slots[homes[i]]
        for i in range(len(block)):
            n = np.uint32(block[i])
            same = (keys[n, 0] == heads[i]) & (keys[n, 1] == necks[i]) & (keys[n, 2] == sizes[i])
            block[i] = block[i] * (same & (sizes[i] <= KEY)) - 1
        for i in range(len(block)):
            if block[i] >= 0:
                continue
            start, size, slot = starts[i], starts[i + 1] - starts[i], homes[i]
            while slots[slot]:
                m = slots[slot]
                same = keys[m, 0] == heads[i] and keys[m, 1] == necks[i] and keys[m, 2] == sizes[i]
                for k in range(KEY, size if same else 0, 8):
                    shift = min(k, size - 8)
                    same &= kept[offsets[m - 1] + shift] == text[start + shift]
                if same:
                    break
                slot = slot + np.uint64(1) & last_slot
            if not slots[slot]:
                for k in range(0, size, 8):
                    kept[offsets[count] + k] = text[start + k]
                count += 1
                slots[slot], offsets[count] = count, offsets[count - 1] + size
                keys[count, 0], keys[count, 1], keys[count, 2] = heads[i], necks[i], sizes[i]
            block[i] = slots[slot] - 1
    return count
