"""Decoding each string by the encoding that it carries."""

import codecs

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polisemi.core import strings
from polisemi.r.format.nodes import IN_ASCII, IN_BYTES, IN_LATIN1, IN_UTF8, Undecoded

# R reads "latin1" as Windows-1252, whose five gaps keep their Latin-1 meaning.
_LATIN1 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))


def decoded(stored: Undecoded, native: str) -> strings.Strings | Undecoded:
    """Return the strings as text, or as they are if any is not text in its encoding."""
    data, flags = stored.data, stored.flags
    if (flags & IN_BYTES).any():
        return stored
    foreign = flags & IN_LATIN1 != 0
    if native != "utf-8":
        foreign |= (flags & (IN_ASCII | IN_UTF8) == 0) & np.asarray(data.is_valid())
    try:
        if foreign.any():
            texts = [
                codecs.charmap_decode(raw, "strict", _LATIN1)[0]
                if flag & IN_LATIN1
                else raw.decode(native)
                for raw, flag in zip(data.filter(foreign).to_pylist(), flags[foreign], strict=True)
            ]
            recoded = pa.array([text.encode() for text in texts], pa.large_binary())
            data = pc.replace_with_mask(data, foreign, recoded)
        return data.cast(strings.STRING)
    except (UnicodeError, pa.ArrowInvalid):
        return stored
