"""From nodes to bytes."""

import struct
from collections.abc import Callable
from typing import Any

import numpy as np

from polisemi.core import strings
from polisemi.r.format import runs
from polisemi.r.format.nodes import (
    CHAINS,
    CONSTANTS,
    HAS_ATTRIBUTES,
    HAS_CLASS,
    HAS_TAG,
    IS_S4,
    LISTS,
    MAX_DEPTH,
    NUMBERS,
    SHARED,
    IntegerRows,
    Node,
    Type,
    Undecoded,
    pairlist,
)

_NUMBERS_AT_ONCE = 1 << 17


class Writer:
    """Passes one value, in R's big-endian form, to `write` piece by piece."""

    def __init__(self, write: Callable[[Any], object]) -> None:
        self._write = write
        self._shared: dict[str | Node, int] = {}

    def item(self, node: Node, depth: int = 0) -> None:
        """Write a value."""
        if depth > MAX_DEPTH:
            raise RecursionError  # the reader would refuse it
        depth += 1
        kind = node.type
        if kind in CONSTANTS:
            self._integers(kind)
            return
        if kind is Type.SYMBOL or kind in SHARED:
            key = node.value if kind is Type.SYMBOL else node
            if number := self._shared.get(key):
                small = number < 2**23
                self._integers(
                    *([number << 8 | Type.REFERENCE] if small else [Type.REFERENCE, number])
                )
                return
            self._shared[key] = len(self._shared) + 1
        flags = kind | IS_S4 * node.is_s4 | HAS_CLASS * ("class" in node.attributes)
        flags |= HAS_ATTRIBUTES * bool(node.attributes)
        if kind in CHAINS:
            self._chain(node, flags, depth)
            return
        self._integers(flags)
        self._value(kind, node.value, depth)
        if node.attributes:
            self.item(pairlist(node.attributes.items()), depth)

    def _value(self, kind: Type, value: Any, depth: int) -> None:
        if kind in NUMBERS:
            self._length(len(value))
            stored = np.dtype(NUMBERS[kind]).newbyteorder(">")
            for start in range(0, len(value), _NUMBERS_AT_ONCE):
                self._write(value[start : start + _NUMBERS_AT_ONCE].astype(stored).view(np.uint8))
        elif kind is Type.SYMBOL:
            self._strings(strings.from_python([value]))
        elif kind is Type.CHARACTER:
            self._length(len(value))
            self._strings(value)
        elif isinstance(value, IntegerRows):
            self._length(len(value))
            for part in runs.row_bytes(value):
                self._write(part)
        else:
            if kind in LISTS:
                self._length(len(value))
            for part in value:
                if isinstance(part, Node):
                    self.item(part, depth)
                else:
                    self._write(part if isinstance(part, bytes) else struct.pack(">i", part))

    def _chain(self, node: Node, flags: int, depth: int) -> None:
        for cell in node.value.cells:
            self._integers(flags | HAS_TAG * (cell.tag is not None) | cell.bits << 12)
            if flags & HAS_ATTRIBUTES:
                self.item(pairlist(node.attributes.items()), depth)
            if cell.tag is not None:
                self.item(cell.tag, depth)
            self.item(cell.value, depth)
            flags = Type.PAIRLIST
        self.item(node.value.tail, depth)

    def _strings(self, texts: strings.Strings | Undecoded) -> None:
        if not isinstance(texts, Undecoded) and not strings.buffers(texts)[0].all():
            raise ValueError("R cannot hold a string with a NUL character: remove it from the text")
        for part in runs.string_bytes(texts):
            self._write(part)

    def _length(self, size: int) -> None:
        self._write(struct.pack(">i", size) if size < 2**31 else struct.pack(">iq", -1, size))

    def _integers(self, *values: int) -> None:
        self._write(struct.pack(f">{len(values)}i", *values))
