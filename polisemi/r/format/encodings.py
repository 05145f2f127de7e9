"""Decoding each string by the encoding that it carries."""

import codecs

import pyarrow as pa
import pyarrow.compute as pc

from polisemi.r.format.nodes import IN_ASCII, IN_BYTES, IN_LATIN1, IN_UTF8, Undecoded
from polisemi.text import strings

# R reads "latin1" as Windows-1252, whose five gaps keep their Latin-1 meaning.
_LATIN1 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))


def text_of(raw: bytes, flags: int, native: str) -> str:
    """Decode one string, or raise `UnicodeError`."""
    if flags & IN_BYTES:
        raise UnicodeError
    if flags & IN_LATIN1:
        return codecs.charmap_decode(raw, "strict", _LATIN1)[0]
    return raw.decode("utf-8" if flags & (IN_ASCII | IN_UTF8) else native)


def decoded(stored: Undecoded, native: str) -> strings.Strings | Undecoded:
    """Return the strings as text, or as they are if any is not text in its encoding."""
    data, flags = stored.data, stored.flags
    foreign = flags & (IN_LATIN1 | IN_BYTES) != 0
    if native != "utf-8":
        foreign |= flags & (IN_ASCII | IN_UTF8) == 0
    try:
        if foreign.any():
            pairs = zip(data.filter(foreign).to_pylist(), flags[foreign].tolist(), strict=True)
            texts = [raw and text_of(raw, flag, native).encode() for raw, flag in pairs]
            data = pc.replace_with_mask(data, foreign, pa.array(texts, pa.large_binary()))
        return data.cast(strings.STRING)
    except UnicodeError, pa.ArrowInvalid:
        return stored
