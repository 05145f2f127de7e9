"""What is around a serialized value: compression, and the headers of .rds and .RData."""

import bz2
import codecs
import io
import lzma
import struct
from collections.abc import Callable
from contextlib import nullcontext
from typing import IO, Any

import pyarrow as pa
from zlib_ng import gzip_ng, zlib_ng

from polisemi.core.progress import progress
from polisemi.r.format.nodes import InvalidData, Node
from polisemi.r.format.reader import Reader
from polisemi.r.format.source import MAX_BYTES, Source
from polisemi.r.format.writer import Writer

_Opener = Callable[[IO[bytes]], Any]

# By first bytes: how to unpack, and the highest ratio that the method can reach.
_UNPACKERS: dict[bytes, tuple[_Opener, int]] = {
    b"\x1f\x8b": (lambda file: gzip_ng.GzipFile(fileobj=file), 1032),
    b"BZh": (bz2.BZ2File, 50_000_000),
    b"\xfd7zXZ\x00": (lzma.LZMAFile, 100_000),
    b"\x28\xb5\x2f\xfd": (lambda file: pa.CompressedInputStream(file, "zstd"), 100_000),
}
PACKERS: dict[str, _Opener] = {
    # With no name or time in the header, one object always gives the same bytes.
    "gzip": lambda file: gzip_ng.GzipFile("", "wb", 6, file, mtime=0),
    "bzip2": lambda file: bz2.BZ2File(file, "wb"),
    "xz": lambda file: lzma.LZMAFile(file, "wb"),  # noqa: SIM115
    "none": nullcontext,
}
_UNPACKING_ERRORS: Any = (EOFError, OSError, lzma.LZMAError, zlib_ng.error)
_OLDEST_READER = {2: 0x020300, 3: 0x030500}
_WRITTEN_AS = 0x040400


def load(
    file: IO[bytes], *, workspace: bool, encoding: str | None = None, max_bytes: int = MAX_BYTES
) -> Node:
    """Read an .rds file or the result of `serialize()`; or, if `workspace`, an .RData file."""
    start, size = file.read(6), file.seek(0, io.SEEK_END)
    file.seek(0)
    unpackers = (how for magic, how in _UNPACKERS.items() if start.startswith(magic))
    unpack, ratio = next(unpackers, (nullcontext, 1))
    shown = 0

    def on_chunk() -> None:
        nonlocal shown
        advance(file.tell() - shown)
        shown = file.tell()

    try:
        with unpack(file) as stream, progress("Reading", size) as advance:
            source = Source(stream, size * ratio, max_bytes, on_chunk)
            native = _read_header(source, workspace)
            node = Reader(source, _codec(encoding or native)).item()
            source.peek(1)  # reaching the end makes the decompressor test its checksum
            return node
    except _UNPACKING_ERRORS as error:
        raise InvalidData(f"it is truncated or corrupt ({error})") from None


def _read_header(source: Source, workspace: bool) -> str:
    """Check the header, and return the name of the writer's encoding."""
    is_workspace = source.peek(5) in [b"RD%c%c\n" % (f, v) for f in b"XBA" for v in b"23"]
    if is_workspace:
        source.take(5)
    form = source.peek(2)
    if form in (b"A\n", b"A\r"):
        raise InvalidData("it is in R's ASCII form: in R, save it again with ascii = FALSE")
    if form not in (b"X\n", b"B\n"):
        raise InvalidData("it was not written by R's saveRDS() or save()")
    if is_workspace != workspace:
        raise InvalidData(
            "it was written by save(): use read_rdata()"
            if is_workspace
            else "it was written by saveRDS(): use read_rds()"
        )
    source.big_endian = source.take(2) == b"X\n"
    version, _, _ = source.integer(), source.integer(), source.integer()
    if version not in _OLDEST_READER:
        raise InvalidData(f"it is corrupt, or from a later R (format version {version})")
    if version == 2:
        return "utf-8"  # not recorded
    if not 0 <= (length := source.integer()) <= 63:
        raise InvalidData("it is corrupt (the name of its encoding is too long)")
    name = source.take(length).decode("ascii", "replace")
    # The C locale says nothing of bytes above 127, and R reads Latin-1 as Windows-1252.
    return {"ANSI_X3.4-1968": "utf-8", "US-ASCII": "utf-8", "ISO-8859-1": "cp1252"}.get(name, name)


def _codec(name: str) -> str:
    try:
        "".encode(name)  # refuses codecs that are not for text, such as zlib
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise InvalidData(f'the encoding "{name}" is unknown: pass another as encoding') from None


def dump(node: Node, file: IO[bytes], *, workspace: bool, compress: str, version: int) -> None:
    """Write what `load` reads."""
    header = b"RDX%d\n" % version * workspace
    header += b"X\n" + struct.pack(">3i", version, _WRITTEN_AS, _OLDEST_READER[version])
    header += (struct.pack(">i", 5) + b"UTF-8") * (version == 3)
    parts: list[Any] = [header]
    Writer(parts.append).item(node)
    with PACKERS[compress](file) as stream, progress("Writing", sum(map(len, parts))) as advance:
        for part in parts:
            stream.write(part)
            advance(len(part))
