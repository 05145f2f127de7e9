"""Ruling out most types before a pattern is tried on them, by the plain text that it needs."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from polisemi.compute.arrays import Ids, Offsets, offsets_of
from polisemi.patterns.icu_regex import atoms

EDGE = "\0"  # stands for the start or the end of a string
_GRAM = 3
_BUCKETS = 2**16
# Flags, comments, and escapes that take the characters after them as their own.
_UNCLEAR = re.compile(r"\(\?[a-zA-Z#-]|\\[xuUNg\d]|\\[pP][^{]")


class Substrings:
    """An index from each run of up to three characters to the strings that have it."""

    def __init__(self, items: Sequence[str]) -> None:
        folded = [EDGE + item.casefold() for item in items]
        self._codes = _codes("".join(folded) + EDGE)
        self._owners = np.repeat(np.arange(len(items), dtype=np.int32), list(map(len, folded)))
        self._tables: dict[int, tuple[Offsets, Ids]] = {}

    def with_any(self, texts: Sequence[str]) -> list[int]:
        """Return positions, in rising order, among which is every string with one of `texts`."""
        return sorted({i for text in texts for i in self._rarest(text).tolist()})

    def with_all(self, texts: Sequence[str]) -> list[int]:
        """Return positions, in rising order, among which is every string with all of `texts`."""
        return list(dict.fromkeys(min(map(self._rarest, texts), key=len).tolist()))

    def _rarest(self, text: str) -> Ids:
        codes = _codes(text.casefold())
        size = min(len(codes), _GRAM)
        if size not in self._tables:
            buckets = _buckets(self._codes, size)[: len(self._owners)]
            offsets = offsets_of(np.bincount(buckets, minlength=_BUCKETS))
            self._tables[size] = offsets, self._owners[np.argsort(buckets, kind="stable")]
        offsets, owners = self._tables[size]
        rows = (owners[offsets[b] : offsets[b + 1]] for b in _buckets(codes, size).tolist())
        return min(rows, key=len)


def _codes(text: str) -> Any:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")


def _buckets(codes: Any, size: int) -> Any:
    """Hash each run of `size` characters to 16 bits, which numpy sorts in linear time."""
    count = max(len(codes) - size + 1, 0)
    mixed = np.zeros(count, dtype=np.uint32)
    for shift in range(size):
        mixed = (mixed + codes[shift : shift + count]) * np.uint32(0x9E3779B1)
    return (mixed >> 16).astype(np.uint16)


def required(pattern: str) -> list[str]:
    """Return texts of which every match of a valid regex has one, or none if that is unclear."""
    texts = [] if _UNCLEAR.search(pattern) else _in_group(atoms(pattern))
    texts = [re.sub(f"{EDGE}+", EDGE, text) for text in texts]  # "^^" is one start
    return [] if EDGE in texts else texts


def _in_group(pieces: Iterator[str]) -> list[str]:
    """Read up to the group's closing parenthesis."""
    branches: list[list[str | list[str]]] = [[]]  # characters, and what other pieces require
    looks_around = False
    for piece in pieces:
        items = branches[-1]
        if piece == ")":
            break
        if piece == "|":
            branches.append([])
        elif piece in ("(", "(?:") or re.fullmatch(r"\(\?<\w+>", piece):
            items.append(_in_group(pieces))
        elif piece in ("?", "*", "{"):
            looks_around |= not items
            items[-1:] = [[]]
            while piece == "{" and next(pieces, "}") != "}":
                pass
        elif re.fullmatch(r"[^.^$+\\]|\\\W", piece):
            items.append(piece[-1])
        else:
            items.append(EDGE if piece == "^" else [])
    needs = list(map(_most_telling, branches))
    return [] if looks_around or not all(needs) else [text for need in needs for text in need]


def _most_telling(items: list[str | list[str]]) -> list[str]:
    options, run = [], ""
    for item in [*items, []]:
        if isinstance(item, str):
            run += item
        else:
            options += [[run] if run else [], item]
            run = ""
    return max(options, key=lambda texts: min(map(len, texts), default=0))
