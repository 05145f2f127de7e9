"""Bytes from a stream, with every length checked before it is trusted."""

import struct
from collections.abc import Callable
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from polisemi.core.arrays import Bytes
from polisemi.r.format.nodes import InvalidData

MAX_BYTES = 8 * 2**30
_CHUNK = 1 << 20
_ENDS_EARLY = "it ends early, so it is truncated or corrupt"


class Source:
    """Reads ahead a chunk at a time, so a bad file is refused before it is all unpacked.

    Args:
        stream: The bytes, already decompressed.
        most: The most that the stream could hold, judging by the size of its file.
        max_bytes: The limit on the memory that what is read may take.
        on_chunk: Called for each chunk, to show progress.
    """

    def __init__(
        self, stream: IO[bytes], most: int, max_bytes: int, on_chunk: Callable[[], None]
    ) -> None:
        self._stream, self._most, self._on_chunk = stream, most, on_chunk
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
        # Setting the room aside first makes an impossible size fail before any unpacking.
        buffer = np.empty(size + _CHUNK, dtype=np.uint8).data
        filled = len(self._buffer) - self._position
        buffer[:filled] = self._buffer[self._position :]
        while filled < size and (part := self._stream.read(_CHUNK)):
            buffer[filled : filled + len(part)] = part
            filled += len(part)
            self._on_chunk()
        self._buffer, self._position = buffer[:filled].toreadonly(), 0

    def take(self, size: int) -> bytes:
        """Return the next `size` bytes."""
        if len(data := self.peek(size)) < size:
            raise InvalidData(_ENDS_EARLY)
        self._position += size
        return data

    def integer(self) -> int:
        """Read a 32-bit integer."""
        value: int = struct.unpack(">i" if self.big_endian else "<i", self.take(4))[0]
        return value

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
        out, step = np.empty(count, dtype), _CHUNK // stored.itemsize
        for start in range(0, count, step):
            part = out[start : start + step]
            part[:] = self.window(part.nbytes)[: part.nbytes].view(stored)
            self.skip(part.nbytes)
        return out

    def window(self, size: int) -> Bytes:
        """Return all that has been read ahead, which is at least `size` bytes, for a kernel."""
        if len(self._buffer) - self._position < size:
            self._fill(size)
        if len(self._buffer) - self._position < size:
            raise InvalidData(_ENDS_EARLY)
        return np.frombuffer(self._buffer, np.uint8, offset=self._position)

    def skip(self, size: int) -> None:
        """Move on by the bytes of the window that a kernel has used."""
        self._position += size
