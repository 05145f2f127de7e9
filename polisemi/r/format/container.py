"""What is around a serialized value: the headers of .rds and .RData."""

import codecs
import struct
from collections.abc import Iterator
from typing import IO, Any

from polisemi.interface.progress import progress
from polisemi.r.format.compression import PACKERS, unpacked
from polisemi.r.format.nodes import InvalidData, Node
from polisemi.r.format.reader import Reader
from polisemi.r.format.source import MAX_BYTES, Source
from polisemi.r.format.writer import Serialized

_OLDEST_READER = {2: 0x020300, 3: 0x030500}
_WRITTEN_AS = 0x040400


def load(
    file: IO[bytes], *, workspace: bool, encoding: str | None = None, max_bytes: int = MAX_BYTES
) -> Node:
    """Read an .rds file or the result of `serialize()`; or, if `workspace`, an .RData file."""
    with unpacked(file) as (read, most):
        source = Source(read, most, max_bytes)
        native = _read_header(source, workspace)
        node = Reader(source, _codec(encoding or native)).item()
        source.peek(1)  # reaching the end makes the decompressor test its checksum
        return node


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
    except LookupError, ValueError:
        raise InvalidData(f'the encoding "{name}" is unknown: pass another as encoding') from None


def dump(node: Node, file: IO[bytes], *, workspace: bool, compress: str, version: int) -> None:
    """Write what `load` reads."""
    header = b"RDX%d\n" % version * workspace
    header += b"X\n" + struct.pack(">3i", version, _WRITTEN_AS, _OLDEST_READER[version])
    header += (struct.pack(">i", 5) + b"UTF-8") * (version == 3)
    serialized = Serialized(node)
    with progress("Writing", serialized.size) as advance:

        def parts() -> Iterator[Any]:
            yield header
            for part in serialized:
                yield part
                advance(len(part))

        file.writelines(PACKERS[compress](parts()))
