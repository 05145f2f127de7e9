"""Cutting CSV that follows the standard into columns, and telling whether it does.

Arrow's reader passes over broken quotes in silence, and takes twice as long.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from polisemi.compute.arrays import Bytes, Flags, Ids, Offsets, read_only
from polisemi.compute.jit import linear_kernel
from polisemi.compute.threads import threaded_map
from polisemi.text import strings
from polisemi.text.strings import SPARE, Eights, Strings

PIECE_BYTES = 1 << 20  # for one thread, and for its cache
_WIDE = 400  # columns. Each costs a call for each piece, so many need larger pieces
_QUOTE, _RETURN, _FEED, _N, _A = b'"\r\nNA'
_LINE_FEED, _ANY_QUOTE = re.compile(b"\n"), re.compile(b'"')
_BROKEN = -1
_BIT_OF = np.zeros(67, np.int64)  # by the remainder of its value, which differs for each
_BIT_OF[[2**bit % 67 for bit in range(64)]] = range(64)

# A byte in each place of a word. `(word & _LOW) + _LOW | word` has the top bit of each but a zero.
_LOW, _TOP, _QUOTES, _RETURNS = (
    np.uint64(byte * 0x0101010101010101) for byte in (0x7F, 0x80, _QUOTE, _RETURN)
)


class Dialect(NamedTuple):
    """How a file is to be read."""

    separator: str
    width: int  # cells in a row
    is_from_windows: bool  # so that a line break in a cell is read as a line feed
    is_from_r: bool  # so that NA without quotes is missing


class _Piece(NamedTuple):
    data: Bytes
    cells: Ids  # row by row, as `_find` notes them
    sizes: Offsets  # the bytes of each column, and then the number of rows


def standard_columns(data: Bytes, dialect: Dialect) -> list[Strings] | None:
    """Return the columns, in which empty cells are missing, or None if the rows are not standard.

    They are if they are UTF-8 without NUL, all have the same width, and quotes only open cells,
    close them, or are doubled inside them. Empty lines do not count.
    """
    pieces, parts = [], _parts(data, PIECE_BYTES * min(1 + dialect.width // _WIDE, 4))
    for piece in threaded_map(lambda part: _surveyed(part, dialect), parts, ahead=4):
        if piece is None:
            return None
        pieces.append(piece)
    reached = np.cumsum([np.zeros(dialect.width + 1, np.int64), *(p.sizes for p in pieces)], axis=0)
    *sizes, count = reached[-1].tolist()
    texts = [_empty(size + SPARE, np.uint8) for size in sizes]
    words = list(map(strings.eights, texts))
    offsets = [_empty(count + 1, np.int64) for _ in sizes]
    longest_first = sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True)

    def fill(job: tuple[int, _Piece]) -> None:
        number, (part, cells, _) = job
        (*starts, first), (*stops, last) = reached[number : number + 2].tolist()
        source = part, strings.eights(part), cells, 2 * dialect.width, dialect.is_from_windows
        for i in longest_first:  # which brings the piece into the cache in order
            ends = offsets[i][first + 1 : last + 1]
            _copy(*source, 2 * i, texts[i], words[i], starts[i], stops[i], ends)

    jobs = ((i, pieces.pop()) for i in reversed(range(len(pieces))))  # each is freed when done
    list(threaded_map(fill, jobs, ahead=4))
    return list(map(_column, texts, offsets, strict=True))


def line_end(data: Bytes, start: int) -> int:
    """Return the place that follows the next line feed, or else the end."""
    return _after(_LINE_FEED, data, start)


def _after(sign: re.Pattern[bytes], data: Bytes, start: int) -> int:
    return found.end() if (found := sign.search(data.data, start)) else len(data)


def _parts(data: Bytes, size: int) -> Iterator[Bytes]:
    """Cut the data between rows."""
    start = 0
    while start < len(data):
        end = line_end(data, start + size)
        quotes = np.count_nonzero(data[start:end] == _QUOTE) if end < len(data) else 0
        while quotes % 2 and end < len(data):
            last, end = end, line_end(data, _after(_ANY_QUOTE, data, end))
            quotes += np.count_nonzero(data[last:end] == _QUOTE)
        part = data[start:end]
        if len(part) < SPARE:
            part = np.pad(part, (0, SPARE), constant_values=_FEED)
        yield read_only(part, np.uint8)
        start = end


def _surveyed(data: Bytes, dialect: Dialect) -> _Piece | None:
    if len(data) >= 2**31:
        return None
    separator, width = ord(dialect.separator), dialect.width
    origin = dialect.is_from_windows, dialect.is_from_r
    cells, sizes = np.empty(2 * len(data) + 2, np.int32), np.zeros(width + 1, np.int64)
    # Most of `cells` stays unused, and as a memoryview it does not count as the kernel's work.
    used = _find(data, _marks(data, separator), separator, *origin, cells.data, sizes)
    if used == _BROKEN:
        return None
    try:
        strings.from_buffers(data, np.array([0, len(data)], np.int64)).validate(full=True)
    except pa.ArrowInvalid:
        return None
    return _Piece(data, cells[:used].copy(), sizes)


def _marks(data: Bytes, separator: int) -> Eights:
    """Return a bit for each byte, which is set for the end and for those that may not be text."""
    flags = np.empty(len(data) // 64 * 64 + 64, np.bool_)
    flags[len(data) :], flags[len(data)] = False, True
    _flag(data, np.uint8(separator), flags)
    return np.packbits(flags, bitorder="little").view("<u8")


def _empty[T: np.generic](size: int, dtype: type[T]) -> NDArray[T]:
    """Return an array in Arrow's memory, which is quicker to fill."""
    return np.frombuffer(pa.allocate_buffer(size * np.dtype(dtype).itemsize), dtype)


def _column(text: Bytes, offsets: Offsets) -> Strings:
    offsets[0] = 0
    filled = offsets[1:] > offsets[:-1]
    valid = None if filled.all() else pa.py_buffer(np.packbits(filled, bitorder="little"))
    buffers = pa.py_buffer(offsets), pa.py_buffer(text[:-SPARE]), valid
    return pa.LargeStringArray.from_buffers(len(filled), *buffers)


@linear_kernel
def _flag(data: Bytes, separator: np.uint8, flags: Flags) -> None:
    for i in range(len(data)):
        flags[i] = (data[i] <= _RETURN) | (data[i] == _QUOTE) | (data[i] == separator)


@linear_kernel
def _find(
    data: Bytes,
    marks: Eights,
    separator: int,
    is_from_windows: bool,
    is_from_r: bool,
    cells: memoryview,
    sizes: Offsets,
) -> int:
    """Note each cell's start, and its size as it will be, which is negative if it must be mended.

    Add up the `sizes` of a piece. Return how many numbers were noted, or `_BROKEN`.
    """
    end, width = len(data), len(sizes) - 1
    start = used = column = dropped = 0
    closed, is_inside, is_plain = -1, False, True
    for block in range(len(marks)):
        bits = marks[block]
        while bits:
            rest = bits & bits - np.uint64(1)
            at, bits = 64 * block + _BIT_OF[(bits ^ rest) % np.uint64(67)], rest
            byte = data[np.uint64(at)] if at < end else 0 if is_inside else _FEED
            if byte == _QUOTE:
                if is_inside:
                    closed = at
                elif at > start:
                    if at > closed + 1:
                        return _BROKEN
                    dropped, is_plain = dropped + 1, False
                is_inside = not is_inside
            elif not byte:
                return _BROKEN
            elif is_inside:
                if byte == _RETURN and is_from_windows:
                    dropped, is_plain = dropped + _ends_line(data, at), False
            elif (byte == separator) | (byte == _FEED) | (byte == _RETURN):
                first, size, start = start, at - start, at + 1
                if not size and not column and byte != separator:  # an empty line
                    continue
                if closed > first:
                    if at > closed + 1:
                        return _BROKEN
                    first, size = first + 1, size - 2 - dropped
                elif is_from_r and size == 2 and data[first] == _N and data[first + 1] == _A:
                    size = 0
                cells[used], cells[used + 1] = first, size if is_plain else -size
                sizes[np.uint64(column)] += size
                used, column, dropped, is_plain = used + 2, column + 1, 0, True
                if (column == width) == (byte == separator):
                    return _BROKEN
                column = column if column < width else 0
    sizes[width] = used // (2 * width)
    return used


@linear_kernel
def _ends_line(data: Bytes, at: int) -> int:
    """Tell a carriage return that is one of the last three before a line feed."""
    after = at + 1
    while after < min(at + 3, len(data)) and data[after] == _RETURN:
        after += 1
    return 1 if after < len(data) and data[after] == _FEED else 0


@linear_kernel
def _copy(
    data: Bytes,
    words: Eights,
    cells: Ids,
    step: int,
    is_from_windows: bool,
    first: int,
    text: Bytes,
    text_words: Eights,
    stop: int,
    limit: int,
    ends: Offsets,
) -> None:
    """Copy one column's cells into its `text`, from `stop` on.

    A word may reach beyond its cell until the next is written, but not beyond the `limit`.
    """
    for row in range(len(ends)):
        cell = first + row * step
        at, size = int(cells[np.uint64(cell)]), int(cells[np.uint64(cell + 1)])
        to, stop = stop, stop + abs(size)
        ends[row] = stop
        if size >= 0 and stop + 7 < limit and at + size < len(words):
            for i in range(0, size, 8):
                text_words[np.uint64(to + i)] = words[np.uint64(at + i)]
            continue
        while to < stop:  # near the end, or where a quote is doubled or a line ends
            if to + 7 < limit and at < len(words):
                word = words[np.uint64(at)]
                a, b = word ^ _QUOTES, word ^ _RETURNS
                if ((a & _LOW) + _LOW | a) & ((b & _LOW) + _LOW | b) & _TOP == _TOP:  # has neither
                    text_words[np.uint64(to)] = word
                    at, to = at + 8, to + 8
                    continue
            byte = data[np.uint64(at)]
            is_break = byte == _RETURN and is_from_windows
            text[np.uint64(to)] = _FEED if is_break else byte
            to += 1 - _ends_line(data, at) if is_break else 1
            at += 2 if byte == _QUOTE else 1
