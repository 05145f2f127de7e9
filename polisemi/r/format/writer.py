"""From nodes to bytes."""

import struct
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from polisemi.r.format import runs
from polisemi.r.format.nodes import (
    CHAINS,
    CONSTANTS,
    HAS_ATTRIBUTES,
    HAS_CLASS,
    HAS_TAG,
    IN_ASCII,
    IN_UTF8,
    IS_S4,
    LISTS,
    MAX_DEPTH,
    MISSING_LENGTH,
    NUMBERS,
    SHARED,
    IntegerRows,
    Node,
    Type,
    Undecoded,
    pairlist,
)
from polisemi.text import strings

_NUMBERS_AT_ONCE = 1 << 16
_ASCII, _UTF8 = Type.CHARS | IN_ASCII, Type.CHARS | IN_UTF8
_ONE, _PAIR = struct.Struct(">i").pack, struct.Struct(">2i").pack
_HAS_NUL = "R cannot hold a string with a NUL character: remove it from the text"


class Serialized:
    """One value in R's big-endian form, of `size` bytes, which can be gone through once in parts.

    Long vectors are converted only as their turn comes, so they are never in memory twice.
    """

    def __init__(self, node: Node) -> None:
        self._shared: dict[str | Node, int] = {}
        self._parts: list[Iterable[Any]] = []
        self._tail, self.size = bytearray(), 0
        self._item(node, 0)
        self._later([], 0)

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(self._parts)

    def _later(self, parts: Iterable[Any], size: int) -> None:
        self._parts += [self._tail], parts
        self._tail, self.size = bytearray(), self.size + len(self._tail) + size

    def _item(self, node: Node, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise RecursionError  # the reader would refuse it
        depth += 1
        kind = node.type
        if kind in CONSTANTS:
            self._tail += _ONE(kind)
            return
        if kind is Type.SYMBOL or kind in SHARED:
            key = node.value if kind is Type.SYMBOL else node
            if number := self._shared.get(key):
                small = number < 2**23
                self._tail += (
                    _ONE(number << 8 | Type.REFERENCE) if small else _PAIR(Type.REFERENCE, number)
                )
                return
            self._shared[key] = len(self._shared) + 1
        flags = kind | IS_S4 * node.is_s4 | HAS_CLASS * ("class" in node.attributes)
        flags |= HAS_ATTRIBUTES * bool(node.attributes)
        if kind in CHAINS:
            self._chain(node, flags, depth)
            return
        self._tail += _ONE(flags)
        self._value(kind, node.value, depth)
        if node.attributes:
            self._item(pairlist(node.attributes.items()), depth)

    def _value(self, kind: Type, value: Any, depth: int) -> None:
        if kind in NUMBERS:
            self._length(len(value))
            stored = np.dtype(NUMBERS[kind]).newbyteorder(">")
            starts = range(0, len(value), _NUMBERS_AT_ONCE)
            parts = (value[i : i + _NUMBERS_AT_ONCE].astype(stored).view(np.uint8) for i in starts)
            self._later(parts, len(value) * stored.itemsize)
        elif kind is Type.SYMBOL:
            self._string(value)
        elif kind is Type.CHARACTER:
            self._length(len(value))
            self._strings(value)
        elif isinstance(value, IntegerRows):
            self._length(len(value))
            self._later(runs.row_bytes(value), runs.HEADER * len(value) + 4 * len(value.values))
        else:
            if kind in LISTS:
                self._length(len(value))
            for part in value:
                if isinstance(part, Node):
                    self._item(part, depth)
                else:
                    self._tail += part if isinstance(part, bytes) else _ONE(part)

    def _chain(self, node: Node, flags: int, depth: int) -> None:
        for cell in node.value.cells:
            self._tail += _ONE(flags | HAS_TAG * (cell.tag is not None) | cell.bits << 12)
            if flags & HAS_ATTRIBUTES:
                self._item(pairlist(node.attributes.items()), depth)
            if cell.tag is not None:
                self._item(cell.tag, depth)
            self._item(cell.value, depth)
            flags = Type.PAIRLIST
        self._item(node.value.tail, depth)

    def _strings(self, texts: strings.Strings | Undecoded) -> None:
        array = texts.data if isinstance(texts, Undecoded) else texts
        if (
            not isinstance(texts, Undecoded)
            and len(array) <= runs.FEW
            and array.get_total_buffer_size() < 2**20
        ):
            for text in array.to_pylist():
                self._string(text)
            return
        data, offsets = strings.buffers(array)
        if np.diff(offsets).max(initial=0) >= 2**31:
            raise ValueError("R cannot hold a string of 2 GB or more: split the text")
        if not data.min(initial=1):
            raise ValueError(_HAS_NUL)
        self._later(runs.string_bytes(texts), runs.HEADER * len(texts) + len(data))

    def _string(self, text: str | None) -> None:
        if text is None:
            self._tail += _PAIR(Type.CHARS, MISSING_LENGTH)
            return
        if 0 in (raw := text.encode()):
            raise ValueError(_HAS_NUL)
        self._tail += _PAIR(_ASCII if text.isascii() else _UTF8, len(raw)) + raw

    def _length(self, size: int) -> None:
        self._tail += _ONE(size) if size < 2**31 else struct.pack(">iq", -1, size)
