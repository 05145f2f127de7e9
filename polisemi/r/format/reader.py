"""From bytes to nodes. Nothing that is read is ever run."""

from typing import Any

import numpy as np
import pyarrow as pa

from polisemi.r.format import altrep, runs
from polisemi.r.format.encodings import decoded, text_of
from polisemi.r.format.nodes import (
    CHAINS,
    CONSTANTS,
    HAS_ATTRIBUTES,
    HAS_TAG,
    HOLDS_NO_STRING,
    IS_S4,
    LISTS,
    MAX_DEPTH,
    MISSING_LENGTH,
    NAMED_PLACES,
    NULL,
    NUMBERS,
    Cell,
    InvalidData,
    LinkedCells,
    Node,
    Type,
    Undecoded,
    tagged,
)
from polisemi.r.format.source import Source
from polisemi.text import strings

_NODE_BYTES = 400  # about what a node takes in memory, before its contents
_TYPES = {int(kind): kind for kind in Type}
_IN_CODE = {Type.CALL, Type.PAIRLIST, Type.CALL_WITH_ATTRIBUTES, Type.PAIRLIST_WITH_ATTRIBUTES}


class Reader:
    """Reads one serialized value. `native` is the encoding of strings that name none."""

    def __init__(self, source: Source, native: str) -> None:
        self._source, self._native = source, native
        self._shared: list[Node] = []

    def item(self, depth: int = 0, flags: int | None = None) -> Node:
        """Read the next value, whose first word may have been read already."""
        source = self._source
        flags = source.integer() if flags is None else flags
        kind = _TYPES.get(flags & 0xFF)
        source.claim(0, _NODE_BYTES)
        _check_depth(depth)
        depth += 1
        if kind in CONSTANTS:
            return NULL if kind is Type.NULL else Node(kind)
        if kind is Type.REFERENCE:
            return self._reference(flags >> 8 or source.integer())
        if kind in CHAINS:
            return self._chain(flags, depth)
        if kind is Type.ALTREP:
            node = altrep.expand(self.item(depth), self.item(depth), source.claim)
            node.attributes, node.is_s4 = tagged(self.item(depth)), bool(flags & IS_S4)
            return node
        if kind is None:
            raise InvalidData(f"it is corrupt, or from a later R (unknown type {flags & 0xFF})")
        node = Node(kind, is_s4=bool(flags & IS_S4))
        node.value = self._value(node, depth)
        if flags & HAS_ATTRIBUTES:
            node.attributes = tagged(self.item(depth))
        return node

    def _value(self, node: Node, depth: int) -> Any:
        source, kind = self._source, node.type
        if kind in NUMBERS:
            return source.array(NUMBERS[kind], source.length())
        if kind is Type.CHARACTER:
            return self._strings(source.length())
        if kind in LISTS:
            count = source.length()
            rows: Any = runs.read_rows(source, count) if count > runs.FEW else []
            if len(rows) == count > 0:
                return rows
            source.claim((count - len(rows)) * 4, count * _NODE_BYTES)
            items = list(rows)
            while len(items) < count:
                items.append(self.item(depth))
            return items
        if kind is Type.SYMBOL:
            self._shared.append(node)
            return self._name()
        if kind in NAMED_PLACES:
            self._shared.append(node)
            zero, count = source.integer(), source.length()
            return [zero, count, *map(bytes, runs.string_bytes(runs.read_strings(source, count)))]
        if kind in (Type.ENVIRONMENT, Type.POINTER, Type.WEAK_REFERENCE):
            self._shared.append(node)  # before its contents, which may refer to it
            parts: list[Any] = [source.integer()] if kind is Type.ENVIRONMENT else []
            for _ in range({Type.ENVIRONMENT: 4, Type.POINTER: 2}.get(kind, 0)):
                parts.append(self.item(depth))
            return parts
        if kind in (Type.SPECIAL, Type.BUILTIN):
            name = source.array(NUMBERS[Type.RAW], source.length())
            return [len(name), name.tobytes()]
        if kind is Type.BYTECODE:
            parts = [source.integer()]
            self._bytecode(parts, depth)
            return parts
        if kind is Type.S4:
            return []
        raise InvalidData(f"it is corrupt (type {kind} is out of place)")

    def _strings(self, count: int) -> strings.Strings | Undecoded:
        if count > runs.FEW:
            return decoded(runs.read_strings(self._source, count), self._native)
        stored = [self._string() for _ in range(count)]
        try:
            texts = [raw and text_of(raw, flags, self._native) for raw, flags in stored]
            return pa.array(texts, strings.STRING)
        except UnicodeError:
            data, flags = zip(*stored, strict=True)
            return Undecoded(pa.array(data, pa.large_binary()), np.array(flags, np.int32))

    def _string(self) -> tuple[bytes | None, int]:
        """Read one string's bytes and flags."""
        source = self._source
        flags, length = source.pair()
        if flags & 0xFFF != Type.CHARS or length < MISSING_LENGTH:
            raise InvalidData(HOLDS_NO_STRING)
        if length == MISSING_LENGTH:
            return None, flags
        source.claim(length, length)
        if 0 in (raw := source.take(length)):
            raise InvalidData(HOLDS_NO_STRING)
        return raw, flags

    def _name(self) -> str:
        raw, flags = self._string()
        try:
            return text_of(raw or b"", flags, self._native)
        except UnicodeError:
            fix = "pass the encoding of its writer"
            raise InvalidData(f"a name in it is not valid text: {fix}") from None

    def _reference(self, number: int) -> Node:
        if not 1 <= number <= len(self._shared):
            raise InvalidData("it is corrupt (a reference to nothing)")
        return self._shared[number - 1]

    def _chain(self, flags: int, depth: int) -> Node:
        node = Node(Type(flags & 0xFF), is_s4=bool(flags & IS_S4))
        if flags & HAS_ATTRIBUTES:
            node.attributes = tagged(self.item(depth))
        cells: list[Cell] = []
        # A loop and not recursion, because a pairlist may be far longer than the stack is deep.
        while not cells or flags & (0xFF | HAS_ATTRIBUTES) == Type.PAIRLIST:
            tag = self.item(depth) if flags & HAS_TAG else None
            cells.append(Cell(tag, self.item(depth), flags >> 12 & 0xFFFF))
            flags = self._source.integer()
        node.value = LinkedCells(cells, self.item(depth, flags))
        return node

    def _bytecode(self, parts: list[Any], depth: int) -> None:
        """Read compiled R code and its constants, only so that they can be written back."""
        _check_depth(depth)
        source = self._source
        parts += [self.item(depth), count := source.length()]
        for _ in range(count):
            parts.append(kind := source.integer())
            if kind == Type.BYTECODE:
                self._bytecode(parts, depth + 1)
                continue
            # A call is a tree of cells, each with two branches. Count those still to come.
            branches = 1
            while branches:
                branches -= 1
                source.claim(0, _NODE_BYTES)
                if kind == Type.REPEATED:
                    parts += [source.integer(), kind := source.integer()]
                if kind == Type.REPEAT:
                    parts.append(source.integer())
                elif kind in _IN_CODE:
                    if kind not in (Type.CALL, Type.PAIRLIST):
                        parts.append(self.item(depth))
                    parts.append(self.item(depth))  # the tag
                    branches += 2
                else:
                    parts.append(self.item(depth))
                if branches:
                    parts.append(kind := source.integer())


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InvalidData(f"it nests deeper than the limit of {MAX_DEPTH} levels")
