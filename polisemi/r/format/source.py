"""Bytes from a stream, with every length checked before it is trusted."""

import struct
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polisemi.r.format.nodes import InvalidData

MAX_BYTES = 8 * 2**30
_CHUNK = 1 << 19
_INTEGERS = {True: struct.Struct(">i"), False: struct.Struct("<i")}
_PAIRS = {True: struct.Struct(">2i"), False: struct.Struct("<2i")}


class Source:
    """Reads ahead a chunk at a time, so a bad file is refused before it is all unpacked.

    Args:
        read: Returns as many bytes as it is asked for, already decompressed, or fewer at the end.
        most: The most that there could be, judging by the size of the file.
        max_bytes: The limit on the memory that what is read may take.
    """

    def __init__(self, read: Callable[[int], bytes], most: int, max_bytes: int) -> None:
        self._read, self._most = read, most
        self._max_bytes, self._claimed = max_bytes, 0
        self._buffer, self._position = memoryview(b""), 0
        self.big_endian = True

    def claim(self, stored: int, in_memory: int) -> None:
        """Check that the file could hold `stored` more bytes, and count against the limit."""
        if stored > self._most:
            raise InvalidData("it is truncated or corrupt (a length is larger than the file)")
        self._claimed += in_memory
        if self._claimed > self._max_bytes:
            raise InvalidData(
                f"it unpacks to more than the limit of {self._max_bytes:,} bytes. "
                "If you trust it, raise max_bytes"
            )

    def peek(self, size: int) -> bytes:
        """Return the next bytes, or fewer at the end, without moving on."""
        if len(self._buffer) - self._position < size:
            self._fill(size)
        return bytes(self._buffer[self._position : self._position + size])

    def _fill(self, size: int) -> None:
        rest = bytes(self._buffer[self._position :])
        self._buffer, self._position = memoryview(rest + self._read(max(size, _CHUNK))), 0

    def window(self, size: int) -> memoryview:
        """Return all that has been read ahead, which is at least `size` bytes."""
        if len(self._buffer) - self._position < size:
            self._fill(size)
            if len(self._buffer) < size:
                raise InvalidData("it ends early, so it is truncated or corrupt")
        return self._buffer[self._position :]

    def skip(self, size: int) -> None:
        """Move on by the bytes of the window that have been used."""
        self._position += size

    def take(self, size: int) -> bytes:
        """Return the next `size` bytes."""
        if len(self._buffer) - self._position < size:
            self.window(size)
        self._position += size
        return self._buffer[self._position - size : self._position].tobytes()

    def integer(self) -> int:
        """Read a 32-bit integer."""
        if len(self._buffer) - self._position < 4:
            self.window(4)
        value: int = _INTEGERS[self.big_endian].unpack_from(self._buffer, self._position)[0]
        self._position += 4
        return value

    def pair(self) -> tuple[int, int]:
        """Read two 32-bit integers."""
        if len(self._buffer) - self._position < 8:
            self.window(8)
        self._position += 8
        return _PAIRS[self.big_endian].unpack_from(self._buffer, self._position - 8)

    def length(self) -> int:
        """Read a vector's length, which takes three integers if it is long."""
        size = self.integer()
        if size == -1:
            size = self.integer() << 32 | self.integer() & 0xFFFFFFFF
        if size < 0:
            raise InvalidData("it is corrupt (a negative length)")
        return size

    def array(self, dtype: type[np.generic], count: int) -> NDArray[Any]:
        """Read `count` numbers."""
        stored = np.dtype(dtype).newbyteorder(">" if self.big_endian else "<")
        self.claim(count * stored.itemsize, count * stored.itemsize)
        out, done = np.empty(count, dtype), 0
        while done < count:
            window = self.window(stored.itemsize)
            part = np.frombuffer(window, stored, min(count - done, len(window) // stored.itemsize))
            out[done : done + len(part)] = part
            done += len(part)
            self.skip(part.nbytes)
        return out
