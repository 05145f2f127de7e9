"""Runs of strings and of integer vectors, which are too long to read or write one by one.

In a file each is a word of flags, a length, and the contents.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polisemi.core import strings
from polisemi.core.arrays import Bytes, Ids, Offsets, batches, frozen, offsets_of
from polisemi.core.jit import kernel
from polisemi.r.format.nodes import IN_ASCII, IN_UTF8, IntegerRows, InvalidData, Type, Undecoded
from polisemi.r.format.source import Source

_HEADER = 8
_MISSING = -1  # the length of NA_character_
_BATCH_BYTES = 1 << 20
_CHARS, _INTEGER = int(Type.CHARS), int(Type.INTEGER)


def read_strings(source: Source, count: int) -> Undecoded:
    """Read `count` strings as they are stored."""
    data, flags, lengths = _read_run(source, count, _CHARS)
    if len(flags) < count:
        raise InvalidData("it is corrupt (a character vector holds something else)")
    if 0 in data:
        raise InvalidData("it is corrupt (a string has a NUL byte)")
    missing = lengths == _MISSING
    valid = pa.py_buffer(np.packbits(~missing, bitorder="little")) if missing.any() else None
    offsets = pa.py_buffer(offsets_of(lengths + missing))
    array = pa.Array.from_buffers(pa.large_binary(), count, [valid, offsets, pa.py_buffer(data)])
    return Undecoded(array, flags)


def read_rows(source: Source, count: int) -> IntegerRows:
    """Read items of a list for as long as they are plain integer vectors, up to `count`."""
    data, _, lengths = _read_run(source, count, _INTEGER)
    values = np.frombuffer(data, np.int32)
    if source.big_endian == np.little_endian:
        values.byteswap(inplace=True)
    return IntegerRows(values, offsets_of(lengths))


def _read_run(source: Source, count: int, kind: int) -> tuple[bytearray, Ids, Ids]:
    source.claim(count * 4, count * 16)
    data, headers = bytearray(), np.empty((count, 2), dtype=np.int32)
    done, needed = 0, 4
    while done < count and needed:
        window = source.window(needed)
        out = np.empty(len(window), dtype=np.uint8)
        found, used, size, needed = _unpack(window, source.big_endian, kind, headers[done:], out)
        source.claim(needed, size)
        source.skip(used)
        data += out[:size].data
        done += found
    return data, headers[:done, 0], headers[:done, 1]


@kernel
def _unpack(
    window: Bytes, big_endian: bool, kind: int, headers: Ids, out: Bytes
) -> tuple[int, int, int, int]:
    """Copy out the items that are whole in the window.

    Return their number, the bytes used and copied, and the bytes that the next item needs in the
    window, which is 0 at the end of the run.
    """
    used, size = 0, 0
    for item in range(len(headers)):
        if used + 4 > len(window):
            return item, used, size, 4
        flags = _word(window, used, big_endian)
        if (flags & 0xFFF if kind == _CHARS else flags) != kind:
            return item, used, size, 0
        if used + _HEADER > len(window):
            return item, used, size, _HEADER
        length = _word(window, used + 4, big_endian)
        if length < (_MISSING if kind == _CHARS else 0):
            return item, used, size, 0
        width = max(length, 0) * (1 if kind == _CHARS else 4)
        if used + _HEADER + width > len(window):
            return item, used, size, _HEADER + width
        headers[item, 0], headers[item, 1] = flags, length
        _copy(window[used + _HEADER :], out[size:], width)
        used, size = used + _HEADER + width, size + width
    return len(headers), used, size, 0


@kernel
def _word(data: Bytes, at: int, big_endian: bool) -> int:
    value = 0
    for i in range(4):
        value = value << 8 | int(data[at + (i if big_endian else 3 - i)])
    return value - (value >> 31 << 32)


@kernel
def _copy(source: Bytes, target: Bytes, size: int) -> None:
    for i in range(size):
        target[i] = source[i]


def string_bytes(texts: strings.Strings | Undecoded) -> Iterator[Bytes]:
    """Yield the strings as they are stored."""
    array = texts.data if isinstance(texts, Undecoded) else texts
    missing = np.asarray(array.is_null())
    data, offsets = strings.buffers(array.fill_null("") if array.null_count else array)
    if not isinstance(texts, Undecoded):
        flags = np.full(len(array), _CHARS | IN_ASCII, dtype=np.int32)
        flags[~np.asarray(pc.string_is_ascii(array).fill_null(True))] = _CHARS | IN_UTF8
        flags[missing] = _CHARS
    else:
        flags = texts.flags
    lengths = np.where(missing, _MISSING, np.diff(offsets))
    if lengths.max(initial=0) >= 2**31:
        raise ValueError("R cannot hold a string of 2 GB or more: split the text")
    return _run_bytes(data, offsets, flags, lengths)


def row_bytes(rows: IntegerRows) -> Iterator[Bytes]:
    """Yield the integer vectors as they are stored."""
    flags = np.full(len(rows), _INTEGER, dtype=np.int32)
    data = rows.values.astype(">i4").view(np.uint8)
    return _run_bytes(data, rows.offsets * 4, flags, np.diff(rows.offsets))


def _run_bytes(data: Bytes, offsets: Offsets, flags: Ids, lengths: Offsets) -> Iterator[Bytes]:
    headers = np.column_stack([flags, lengths]).astype(">i4").view(np.uint8)
    ends = offsets + _HEADER * np.arange(len(offsets))
    for first, last in batches(ends, _BATCH_BYTES):
        out = np.empty(ends[last] - ends[first], dtype=np.uint8)
        _pack(frozen(data.view()), offsets[first : last + 1], headers[first:last], out)
        yield out


@kernel
def _pack(data: Bytes, offsets: Offsets, headers: Bytes, out: Bytes) -> None:
    size = 0
    for item in range(len(headers)):
        width = offsets[item + 1] - offsets[item]
        _copy(headers[item], out[size:], _HEADER)
        _copy(data[offsets[item] :], out[size + _HEADER :], width)
        size += _HEADER + width
