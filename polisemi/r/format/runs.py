"""Runs of strings and of integer vectors, which are too long to read or write one by one.

In a file each is a word of flags, a length, and the contents.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from polisemi.compute.arrays import Bytes, Ids, Offsets, batches, read_only
from polisemi.compute.jit import linear_kernel
from polisemi.compute.threads import threaded_map
from polisemi.r.format.nodes import (
    HOLDS_NO_STRING,
    IN_ASCII,
    IN_UTF8,
    MISSING_LENGTH,
    IntegerRows,
    InvalidData,
    Type,
    Undecoded,
)
from polisemi.r.format.source import Source
from polisemi.text import strings
from polisemi.text.strings import SPARE, Eights

FEW = 32  # items that are quicker to take one by one
HEADER = 8  # bytes
_BATCH_BYTES = 1 << 20
_GUESS = 1 << 28  # bytes, the most that is set aside for a run on the strength of its first items
_TOP_BITS = np.uint64(0x8080808080808080)
_CHARS, _INTEGER = int(Type.CHARS), int(Type.INTEGER)


def read_strings(source: Source, count: int) -> Undecoded:
    """Read `count` strings as they are stored."""
    data, offsets, flags, lengths = _read_run(source, count, _CHARS)
    if len(flags) < count or not data.min(initial=1):
        raise InvalidData(HOLDS_NO_STRING)
    known = lengths != MISSING_LENGTH
    valid = None if known.all() else pa.py_buffer(np.packbits(known, bitorder="little"))
    buffers = [valid, pa.py_buffer(offsets), pa.py_buffer(data)]
    return Undecoded(pa.Array.from_buffers(pa.large_binary(), count, buffers), flags)


def read_rows(source: Source, count: int) -> IntegerRows:
    """Read items of a list for as long as they are plain integer vectors, up to `count`."""
    data, offsets, _, _ = _read_run(source, count, _INTEGER)
    values = data.view(np.int32)
    if source.big_endian == np.little_endian:
        values.byteswap(inplace=True)
    return IntegerRows(values, np.right_shift(offsets, 2, out=offsets))


def _read_run(source: Source, count: int, kind: int) -> tuple[Bytes, Offsets, Ids, Ids]:
    """Return the items' contents, where each starts in them, and the two words of its header."""
    source.claim(count * 4, count * 16)
    flags, lengths = np.empty(count, np.int32), np.empty(count, np.int32)
    data, offsets, done, needed = np.empty(SPARE, np.uint8), np.zeros(count + 1, np.int64), 0, 4
    while done < count and needed:
        window = source.window(needed).cast("b")
        last = min(count, done + len(window) // HEADER + 1)
        notes = flags[done:last], lengths[done:last], offsets[done : last + 1]
        found, needed = _scan(window, source.big_endian, kind, *notes)
        cuts, done = offsets[done : done + found + 1], done + found
        start, stop = int(cuts[0]), int(cuts[-1])
        source.claim(needed, stop - start)
        if stop and not start:  # memory that is never filled costs nothing
            likely = min(stop * count // done * 9 // 8, _GUESS)
            data = np.empty(max(stop, likely) + SPARE, np.uint8)
        elif stop + SPARE > len(data):
            data.resize(stop * 9 // 8 + SPARE, refcheck=False)
        items = np.frombuffer(window, np.uint8, stop - start + HEADER * found)
        _move(
            *_views(items, data[start : stop + SPARE], cuts), np.empty(0, np.uint64), np.uint64(0)
        )
        source.skip(len(items))
    data.resize(offsets[done], refcheck=False)
    return data, offsets[: done + 1], flags[:done], lengths[:done]


@linear_kernel
def _scan(
    window: memoryview, big_endian: bool, kind: int, flags: Ids, lengths: Ids, cuts: Offsets
) -> tuple[int, int]:
    """Note the headers and sizes of the items that are whole in a window of signed bytes.

    Return their number, and the bytes that the next item needs, which is 0 at the end of the run.
    """
    a, b, c, d = (0, 1, 2, 3) if big_endian else (3, 2, 1, 0)
    mask, width, least = (0xFFF, 1, MISSING_LENGTH) if kind == _CHARS else (-1, 4, 0)

    def byte(i: int) -> int:
        return window[np.uint64(i)]

    def word(i: int) -> int:
        low = (byte(i + c) & 255) << 8 | byte(i + d) & 255
        return byte(i + a) << 24 | (byte(i + b) & 255) << 16 | low

    at = 0
    for item in range(len(lengths)):
        if at + 4 > len(window):
            return item, 4
        flag = word(at)
        if flag & mask != kind:
            return item, 0
        if at + HEADER > len(window):
            return item, HEADER
        length = word(at + 4)
        if length < least:
            return item, 0
        size = HEADER + max(length, 0) * width
        at += size
        if at > len(window):
            return item, size
        flags[item], lengths[item], cuts[item + 1] = flag, length, cuts[item] + size - HEADER
    return len(lengths), 4


def string_bytes(texts: strings.Strings | Undecoded) -> Iterator[Bytes]:
    """Yield the strings as they are stored."""
    array = texts.data if isinstance(texts, Undecoded) else texts
    data, offsets = strings.buffers(array.fill_null("") if array.null_count else array)

    def stored(first: int, last: int) -> Bytes:
        part, cuts = array[first:last], offsets[first : last + 1]
        flags: Any = _CHARS | IN_ASCII
        mark = IN_ASCII | IN_UTF8
        if isinstance(texts, Undecoded):
            flags, mark = texts.flags[first:last], 0
        lengths = np.diff(cuts)
        if part.null_count:
            missing = np.asarray(part.is_null())
            flags, lengths[missing] = np.where(missing, _CHARS, flags), MISSING_LENGTH
        return _with_headers(data[cuts[0] : cuts[-1]], cuts, flags, lengths, mark)

    yield from _in_batches(stored, offsets)


def row_bytes(rows: IntegerRows) -> Iterator[Bytes]:
    """Yield the integer vectors as they are stored."""

    def stored(first: int, last: int) -> Bytes:
        cuts = rows.offsets[first : last + 1]
        data = rows.values[cuts[0] : cuts[-1]].astype(">i4").view(np.uint8)
        return _with_headers(data, cuts * 4, _INTEGER, np.diff(cuts))

    yield from _in_batches(stored, rows.offsets * 4)


def _in_batches(stored: Callable[[int, int], Bytes], offsets: Offsets) -> Iterator[Bytes]:
    spans = batches(offsets + np.arange(0, HEADER * len(offsets), HEADER), _BATCH_BYTES)
    return threaded_map(lambda span: stored(*span), spans)


def _with_headers(data: Bytes, cuts: Offsets, flags: Any, lengths: Any, mark: int = 0) -> Bytes:
    """Put a header before each item. The bits of `mark` flip in the flags of one beyond ASCII."""
    headers = np.empty((len(lengths), 2), ">i4")
    headers[:, 0], headers[:, 1] = flags, lengths
    out, flip = np.empty(len(data) + headers.nbytes + SPARE, np.uint8), np.array([mark, 0], ">i4")
    _move(*_views(data, out, cuts), headers.view(np.uint64).ravel(), flip.view(np.uint64)[0])
    return out[:-SPARE]


def _views(
    old: Bytes, new: Bytes, cuts: Offsets
) -> tuple[memoryview, Eights, memoryview, Eights, Offsets]:
    old = read_only(old if len(old) >= SPARE else np.pad(old, (0, SPARE)), np.uint8)
    return old.data, strings.eights(old), new.data, strings.eights(new), read_only(cuts, np.int64)


@linear_kernel
def _move(
    old: memoryview,
    old_words: Eights,
    new: memoryview,
    new_words: Eights,
    cuts: Offsets,
    headers: Eights,
    flip: np.uint64,
) -> None:
    """Copy items and give them `headers`, or if there are none, take theirs away.

    A word may reach beyond its item, until the next is written, so `new` has bytes to spare.
    """
    at, to, gap = 0, 0, HEADER if len(headers) else 0
    for item in range(len(cuts) - 1):
        size, seen, word = cuts[item + 1] - cuts[item], np.uint64(0), np.uint64(0)
        at, to = at + HEADER - gap, to + gap
        if at + size < len(old_words):
            for i in range(0, size, 8):
                seen, word = seen | word, old_words[np.uint64(at + i)]
                new_words[np.uint64(to + i)] = word
            seen |= word << np.uint64(-size & 7) * np.uint64(8)
        else:
            for i in range(size):
                new[to + i] = old[at + i]
                seen |= np.uint64(old[at + i])
        if gap:
            new_words[to - gap] = headers[item] ^ flip if seen & _TOP_BITS else headers[item]
        at, to = at + size, to + size
