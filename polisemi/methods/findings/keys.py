"""The column "key" of a validation sheet, in which each row carries its part of the design.

A key is one word that no spreadsheet takes for a number or a date, and it moves with its row. It
is scrambled because a unit's probability would hint at its label. That is no encryption.
Sheets are stored data: a later layout must be told apart by its length.
"""

import base64
import hashlib
import re
import struct
import zlib
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from polisemi.compute.arrays import Positions
from polisemi.objects.documents import Documents

_LAYOUT = struct.Struct("<IIIfIHI")
_CHECK = 4  # bytes


class Key(NamedTuple):
    """Row `number` of a sheet of `size` rows, whose unit had this `probability` of being in it.

    Attributes:
        place: The unit's place in `reading_order()`.
        units: The `fingerprint()` of all the units that could be drawn.
        draw: The same number in all rows of one sheet.
        text: The `text_mark()` of the unit.
    """

    place: int
    number: int
    size: int
    probability: float
    units: int
    draw: int
    text: int

    def spelt(self) -> str:
        """Return the key as it stands in a sheet."""
        plain = _LAYOUT.pack(*self)
        check = _check(plain)
        return base64.b32encode(check + _masked(plain, check)).decode().lower()

    @classmethod
    def read(cls, word: str) -> "Key | None":
        """Return the key that a cell holds, unless it is damaged."""
        try:
            data = base64.b32decode(word.strip(), casefold=True)
        except ValueError:
            return None
        plain = _masked(data[_CHECK:], data[:_CHECK])
        is_whole = len(plain) == _LAYOUT.size and _check(plain) == data[:_CHECK]
        return cls(*_LAYOUT.unpack(plain)) if is_whole else None


def _check(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=_CHECK).digest()


def _masked(data: bytes, salt: bytes) -> bytes:
    mask = hashlib.shake_128(salt).digest(len(data))
    return bytes(a ^ b for a, b in zip(data, mask, strict=True))


def reading_order(documents: Documents) -> Positions:
    """Return the units by the name of their document and by segment, however they were sorted."""
    ranks = pc.rank(documents.id_levels).to_numpy().astype(np.int64)
    return np.argsort(ranks[documents.id_codes] << 32 | documents.segments, kind="stable")


def fingerprint(documents: Documents, order: Positions) -> int:
    """Return a number that changes with any unit's document or segment."""
    codes = documents.id_codes[order]
    starts = np.flatnonzero(np.diff(codes, prepend=-1))
    names = "\n".join(documents.id_levels.take(codes[starts]).to_pylist())
    numbers = np.append(starts, documents.segments[order]).astype("<i8")
    return zlib.crc32(numbers.tobytes(), zlib.crc32(names.encode()))


def text_mark(text: str) -> int:
    """Return a number for a text's letters and digits, which a spreadsheet leaves as they are."""
    return zlib.crc32(re.sub(r"\W+", "", text).encode())
