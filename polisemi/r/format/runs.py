"""Runs of strings and of integer vectors, which are too long to read or write one by one.

In a file each is a word of flags, a length, and the contents.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polisemi.compute.arrays import Bytes, Ids, Offsets, batches, offsets_of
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

FEW = 32  # items that are quicker to take one by one
HEADER = 8  # bytes
_BATCH_BYTES = 1 << 20
_CHARS, _INTEGER = int(Type.CHARS), int(Type.INTEGER)


def read_strings(source: Source, count: int) -> Undecoded:
    """Read `count` strings as they are stored."""
    data, flags, lengths = _read_run(source, count, _CHARS)
    if len(flags) < count or 0 in data:
        raise InvalidData(HOLDS_NO_STRING)
    missing = lengths == MISSING_LENGTH
    valid = pa.py_buffer(np.packbits(~missing, bitorder="little")) if missing.any() else None
    return Undecoded(_binary(data, offsets_of(lengths + missing), valid), flags)


def read_rows(source: Source, count: int) -> IntegerRows:
    """Read items of a list for as long as they are plain integer vectors, up to `count`."""
    data, _, lengths = _read_run(source, count, _INTEGER)
    values = np.frombuffer(data, np.int32)
    if source.big_endian == np.little_endian:
        values.byteswap(inplace=True)
    return IntegerRows(values, offsets_of(lengths))


def _read_run(source: Source, count: int, kind: int) -> tuple[bytearray, Ids, Ids]:
    source.claim(count * 4, count * 16)
    data, flags, lengths = bytearray(), np.empty(count, np.int32), np.empty(count, np.int32)
    done, needed = 0, 4
    while done < count and needed:
        window = source.window(needed).cast("b")
        last = min(count, done + len(window) // HEADER + 1)
        found, needed = _scan(window, source.big_endian, kind, flags[done:last], lengths[done:last])
        # Cut the window into headers and contents, and have Arrow copy out the latter.
        sizes = np.full(2 * found, HEADER)
        sizes[1::2] = np.maximum(lengths[done : done + found], 0)
        sizes[1::2] *= 1 if kind == _CHARS else 4
        cuts = offsets_of(sizes)
        source.claim(needed, int(cuts[-1]) - HEADER * found)
        data += strings.buffers(_binary(window, cuts).take(np.arange(1, 2 * found, 2)))[0].data
        source.skip(int(cuts[-1]))
        done += found
    return data, flags[:done], lengths[:done]


@linear_kernel
def _scan(
    window: memoryview, big_endian: bool, kind: int, flags: Ids, lengths: Ids
) -> tuple[int, int]:
    """Note the headers of the items that are whole in a window of signed bytes.

    Return their number, and the bytes that the next item needs, which is 0 at the end of the run.
    """
    a, b, c, d = (0, 1, 2, 3) if big_endian else (3, 2, 1, 0)
    mask, width, least = (0xFFF, 1, MISSING_LENGTH) if kind == _CHARS else (-1, 4, 0)

    def word(i: int) -> int:
        low = (window[i + c] & 255) << 8 | window[i + d] & 255
        return window[i + a] << 24 | (window[i + b] & 255) << 16 | low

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
        flags[item], lengths[item] = flag, length
    return len(lengths), 4


def string_bytes(texts: strings.Strings | Undecoded) -> Iterator[Bytes]:
    """Yield the strings as they are stored."""
    array = texts.data if isinstance(texts, Undecoded) else texts
    data, offsets = strings.buffers(array.fill_null("") if array.null_count else array)

    def stored(first: int, last: int) -> Bytes:
        part, cuts = array[first:last], offsets[first : last + 1]
        flags: Any = _CHARS | IN_ASCII
        if isinstance(texts, Undecoded):
            flags = texts.flags[first:last]
        elif data[cuts[0] : cuts[-1]].max(initial=0) >= 0x80:
            flags = np.where(pc.string_is_ascii(part).fill_null(True), flags, _CHARS | IN_UTF8)
        lengths = np.diff(cuts)
        if part.null_count:
            missing = np.asarray(part.is_null())
            flags, lengths[missing] = np.where(missing, _CHARS, flags), MISSING_LENGTH
        return _with_headers(data, cuts, flags, lengths)

    yield from _in_batches(stored, offsets)


def row_bytes(rows: IntegerRows) -> Iterator[Bytes]:
    """Yield the integer vectors as they are stored."""

    def stored(first: int, last: int) -> Bytes:
        cuts = rows.offsets[first : last + 1]
        data = rows.values[cuts[0] : cuts[-1]].astype(">i4")
        return _with_headers(data, (cuts - cuts[0]) * 4, _INTEGER, np.diff(cuts))

    yield from _in_batches(stored, rows.offsets * 4)


def _in_batches(stored: Callable[[int, int], Bytes], offsets: Offsets) -> Iterator[Bytes]:
    spans = batches(offsets + HEADER * np.arange(len(offsets)), _BATCH_BYTES)
    return threaded_map(lambda span: stored(*span), spans)


def _with_headers(data: Any, offsets: Offsets, flags: Any, lengths: Any) -> Bytes:
    headers = np.empty((len(lengths), 2), ">i4")
    headers[:, 0], headers[:, 1] = flags, lengths
    parts = _binary(headers, np.arange(len(offsets)) * HEADER), _binary(data, offsets)
    joined = pc.binary_join_element_wise(*parts, pa.scalar(b"", pa.large_binary()))
    return strings.buffers(joined)[0]


def _binary(data: Any, offsets: Offsets, valid: Any = None) -> Any:
    buffers = [valid, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, buffers)
