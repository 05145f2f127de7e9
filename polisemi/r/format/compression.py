"""Packing and unpacking R's files, on several threads where the format allows.

Pieces are cut at fixed sizes, so the bytes of a file do not depend on the number of threads.
"""

import bz2
import io
import lzma
import struct
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, nullcontext
from types import ModuleType
from typing import IO, Any, NamedTuple

import pyarrow as pa
from zlib_ng import gzip_ng, zlib_ng

from polisemi.compute.threads import threaded_map
from polisemi.interface.progress import progress
from polisemi.r.format import bzip2, xz
from polisemi.r.format.nodes import InvalidData

_PIECE = 1 << 19  # bytes
_GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"  # with no name or time, which would vary
_ERRORS: Any = (EOFError, OSError, lzma.LZMAError, zlib_ng.error)


class _Method(NamedTuple):
    open: Callable[[IO[bytes]], Any]
    ratio: int  # the highest that it can reach
    blocks: ModuleType | None = None


_BY_FIRST_BYTES = {
    b"\x1f\x8b": _Method(lambda file: gzip_ng.GzipFile(fileobj=file), 1032),
    b"BZh": _Method(bz2.BZ2File, 50_000_000, bzip2),
    b"\xfd7zXZ\x00": _Method(lzma.LZMAFile, 100_000, xz),
    b"\x28\xb5\x2f\xfd": _Method(lambda file: pa.CompressedInputStream(file, "zstd"), 100_000),
    b"": _Method(nullcontext, 1),
}


def unpacked(file: IO[bytes]) -> tuple[Generator[bytes], int]:
    """Return a file's contents in pieces, and the most that a file of its size could hold."""
    start, size = file.read(6), file.seek(0, io.SEEK_END)
    method = next(how for first, how in _BY_FIRST_BYTES.items() if start.startswith(first))
    return _unpacked(file, size, method), size * method.ratio


def _unpacked(file: IO[bytes], size: int, method: _Method) -> Generator[bytes]:
    try:
        file.seek(0)
        if method.blocks and len(blocks := method.blocks.split(file.read())) > 1:
            pieces: Any = threaded_map(method.blocks.unpack, blocks)
            with closing(pieces), progress("Reading", len(blocks)) as advance:
                for piece in pieces:
                    advance(1)
                    yield piece
            return
        shown = file.seek(0)
        with method.open(file) as stream, progress("Reading", size) as advance:
            while piece := stream.read(_PIECE):
                advance(file.tell() - shown)
                shown = file.tell()
                yield piece
    except _ERRORS as error:
        raise InvalidData(f"it is truncated or corrupt ({error})") from None


def _gzip(parts: Iterable[Any]) -> Iterator[bytes]:
    """Yield a single member, which is all that R's `gzcon()` is sure to read."""

    def pack(piece: bytes) -> tuple[bytes, bytes]:
        packer = zlib_ng.compressobj(5, wbits=-zlib_ng.MAX_WBITS)
        return piece, packer.compress(piece) + packer.flush(zlib_ng.Z_SYNC_FLUSH)

    yield _GZIP_HEADER
    checksum, size = 0, 0
    for piece, packed in threaded_map(pack, _cut(parts, _PIECE)):
        checksum, size = zlib_ng.crc32(piece, checksum), size + len(piece)
        yield packed
    yield b"\x03\0" + struct.pack("<2I", checksum, size % 2**32)  # after an empty last block


def _cut(parts: Iterable[Any], size: int) -> Iterator[bytes]:
    """Yield the same bytes in pieces of one size, and then the rest."""
    waiting: list[memoryview] = []
    room = size
    for part in (memoryview(part) for part in parts):
        while len(part) >= room:
            yield b"".join([*waiting, part[:room]])
            part, waiting, room = part[room:], [], size
        waiting.append(part)
        room -= len(part)
    if room < size:
        yield b"".join(waiting)


PACKERS: dict[str, Callable[[Iterable[Any]], Iterable[Any]]] = {
    "gzip": _gzip,
    "bzip2": lambda parts: bzip2.join(threaded_map(bzip2.pack, _cut(parts, bzip2.PIECE))),
    "xz": lambda parts: xz.join(threaded_map(xz.pack, _cut(parts, xz.PIECE))),
    "none": lambda parts: parts,
}
