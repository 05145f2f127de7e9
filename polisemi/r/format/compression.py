"""Packing and unpacking R's files."""

import bz2
import io
import lzma
import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import IO, Any

import pyarrow as pa
from zlib_ng import gzip_ng, zlib_ng

from polisemi.compute.threads import threaded_map
from polisemi.interface.progress import progress
from polisemi.r.format.nodes import InvalidData

_PIECE = 1 << 19  # bytes, a fixed number so that a file does not depend on the number of threads
_GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"  # with no name or time, which would vary
_BZIP2_HEADER = b"BZh9"  # for blocks of 900 kB, which any piece fits
_END, _MARK = 0x177245385090, 2**48 - 1  # bzip2's end mark, and all its bits
_ERRORS: Any = (EOFError, OSError, lzma.LZMAError, zlib_ng.error)

# By a file's first bytes: how to open it, and the highest ratio that its method can reach.
_UNPACKERS: dict[bytes, tuple[Callable[[IO[bytes]], Any], int]] = {
    b"\x1f\x8b": (gzip_ng.open, 1032),
    b"BZh": (bz2.open, 50_000_000),
    b"\xfd7zXZ\x00": (lzma.open, 100_000),
    b"\x28\xb5\x2f\xfd": (lambda file: pa.CompressedInputStream(file, "zstd"), 100_000),
    b"": (nullcontext, 1),
}


@contextmanager
def unpacked(file: IO[bytes]) -> Iterator[tuple[Callable[[int], bytes], int]]:
    """Yield a way to read a file's contents, and the most that a file of its size could hold."""
    start, size = file.read(6), file.seek(0, io.SEEK_END)
    opened, ratio = next(how for first, how in _UNPACKERS.items() if start.startswith(first))
    file.seek(0)
    with opened(file) as stream, progress("Reading", size) as advance:

        def read(count: int) -> bytes:
            before = file.tell()
            try:
                piece: bytes = stream.read(count)
            except _ERRORS as error:
                raise InvalidData(f"it is truncated or corrupt ({error})") from None
            advance(file.tell() - before)
            return piece

        yield read, size * ratio


def _gzip(parts: Iterable[Any]) -> Iterator[bytes]:
    """Pack on several threads, into the single member that R's `gzcon()` is sure to read."""

    def pack(piece: bytes) -> tuple[bytes, bytes]:
        packer = zlib_ng.compressobj(5, wbits=-zlib_ng.MAX_WBITS)
        return piece, packer.compress(piece) + packer.flush(zlib_ng.Z_SYNC_FLUSH)

    yield _GZIP_HEADER
    checksum, size = 0, 0
    for piece, packed in threaded_map(pack, _cut(parts)):
        checksum, size = zlib_ng.crc32(piece, checksum), size + len(piece)
        yield packed
    yield b"\x03\0" + struct.pack("<2I", checksum, size % 2**32)  # after an empty last block


def _bzip2(parts: Iterable[Any]) -> Iterator[bytes]:
    """Pack on several threads, into the single stream that `memDecompress()` and pyreadr read.

    A piece becomes a stream of one block, which may end at any bit. The end mark follows, and then
    a checksum made from those of the blocks.
    """
    yield _BZIP2_HEADER
    checksum, bits, count = 0, 0, 0  # the last two are what does not yet fill a byte
    for stream in threaded_map(bz2.compress, filter(None, _cut(parts))):
        body = stream.removeprefix(_BZIP2_HEADER)
        padding = next(i for i in range(8) if int.from_bytes(body[-11:]) >> i + 32 & _MARK == _END)
        size = 8 * len(body) - padding - 80
        checksum = (checksum << 1 | checksum >> 31) & 0xFFFFFFFF ^ int.from_bytes(body[6:10])
        bits = bits << size | int.from_bytes(body) >> padding + 80
        whole, count = divmod(count + size, 8)
        yield (bits >> count).to_bytes(whole)
        bits &= (1 << count) - 1
    yield (((bits << 48 | _END) << 32 | checksum) << 8 - count).to_bytes(11)[: 10 + bool(count)]


def _xz(parts: Iterable[Any]) -> Iterator[bytes]:
    """Pack on one thread. Pieces for several would make a file 4 to 7% larger."""
    packer = lzma.LZMACompressor(check=lzma.CHECK_CRC32)
    yield from map(packer.compress, _cut(parts))  # in pieces, between which Ctrl-C is heard
    yield packer.flush()


def _cut(parts: Iterable[Any]) -> Iterator[bytes]:
    """Yield the same bytes in pieces of one size, and then the rest."""
    waiting = bytearray()
    for part in parts:
        waiting.extend(memoryview(part))
        while len(waiting) >= _PIECE:
            yield bytes(waiting[:_PIECE])
            del waiting[:_PIECE]
    yield bytes(waiting)


PACKERS: dict[str, Callable[[Iterable[Any]], Iterable[Any]]] = {
    "gzip": _gzip,
    "bzip2": _bzip2,
    "xz": _xz,
    "none": lambda parts: parts,
}
