"""R's values as a tree, close to how they are stored."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from polisemi.compute.arrays import Flags, Floats, Ids, Offsets
from polisemi.text import strings

NA_INTEGER = -(2**31)
NA_REAL = np.array(0x7FF80000000007A2, np.uint64).view(np.float64)  # a NaN that holds 1954
MAX_DEPTH = 250
MISSING_LENGTH = -1  # of NA_character_
HOLDS_NO_STRING = "it is corrupt (a character vector holds a NUL byte, or what is not a string)"

# Bits of the word that starts each item. The type is its low byte.
HAS_CLASS, HAS_ATTRIBUTES, HAS_TAG, IS_S4 = 1 << 8, 1 << 9, 1 << 10, 1 << 16
# For a single string: its encoding. With none of these it is in the writer's own.
IN_BYTES, IN_LATIN1, IN_UTF8, IN_ASCII = 1 << 13, 1 << 14, 1 << 15, 1 << 18


class Type(IntEnum):
    """R's SEXPTYPE, and the codes that exist only in files."""

    SYMBOL = 1
    PAIRLIST = 2
    CLOSURE = 3
    ENVIRONMENT = 4
    PROMISE = 5
    CALL = 6
    SPECIAL = 7
    BUILTIN = 8
    CHARS = 9
    LOGICAL = 10
    INTEGER = 13
    DOUBLE = 14
    COMPLEX = 15
    CHARACTER = 16
    DOTS = 17
    LIST = 19
    EXPRESSION = 20
    BYTECODE = 21
    POINTER = 22
    WEAK_REFERENCE = 23
    RAW = 24
    S4 = 25
    ALTREP = 238
    PAIRLIST_WITH_ATTRIBUTES = 239
    CALL_WITH_ATTRIBUTES = 240
    BASE_ENVIRONMENT = 241
    EMPTY_ENVIRONMENT = 242
    REPEAT = 243
    REPEATED = 244
    PERSISTENT = 247
    PACKAGE = 248
    NAMESPACE = 249
    BASE_NAMESPACE = 250
    MISSING_ARGUMENT = 251
    UNBOUND = 252
    GLOBAL_ENVIRONMENT = 253
    NULL = 254
    REFERENCE = 255


NUMBERS: dict[Type, type[np.generic]] = {
    Type.LOGICAL: np.int32,
    Type.INTEGER: np.int32,
    Type.DOUBLE: np.float64,
    Type.COMPLEX: np.complex128,
    Type.RAW: np.uint8,
}
LISTS = {Type.LIST, Type.EXPRESSION}
CHAINS = {Type.PAIRLIST, Type.CALL, Type.DOTS, Type.CLOSURE, Type.PROMISE}
NAMED_PLACES = {Type.PERSISTENT, Type.PACKAGE, Type.NAMESPACE}
SHARED = {Type.ENVIRONMENT, Type.POINTER, Type.WEAK_REFERENCE, *NAMED_PLACES}
CONSTANTS = {
    Type.NULL,
    Type.GLOBAL_ENVIRONMENT,
    Type.BASE_ENVIRONMENT,
    Type.EMPTY_ENVIRONMENT,
    Type.BASE_NAMESPACE,
    Type.MISSING_ARGUMENT,
    Type.UNBOUND,
}


class InvalidData(ValueError):
    """What was read is not what R writes, or is past a limit."""


@dataclass(eq=False, repr=False)
class Node:
    """One R value.

    | type | value |
    |---|---|
    | `NUMBERS` | a NumPy array, with R's own bits for NA |
    | CHARACTER | an Arrow string array, or `Undecoded` |
    | `LISTS` | a list of nodes, or `IntegerRows` |
    | SYMBOL | its name |
    | `CHAINS` | a `LinkedCells` |
    | code, environments, pointers | the integers, bytes and nodes as read, to write back |
    """

    type: Type
    value: Any = None
    attributes: dict[str, "Node"] = field(default_factory=dict)
    is_s4: bool = False

    def __repr__(self) -> str:
        return f"<R {'/'.join(self.classes) or self.type.name.lower().replace('_', ' ')}>"

    def texts(self, attribute: str) -> list[str]:
        """Return an attribute's strings, or none if it is not a character vector."""
        node = self.attributes.get(attribute)
        if node is None or node.type is not Type.CHARACTER or isinstance(node.value, Undecoded):
            return []
        return ["NA" if text is None else text for text in node.value.to_pylist()]

    @property
    def classes(self) -> list[str]:
        """The class attribute."""
        return self.texts("class")

    def fields(self) -> dict[str, "Node"] | None:
        """Return a list's items by name, if each has a name of its own."""
        if self.type is not Type.LIST:
            return None
        names = self.texts("names")
        named = dict(zip(names, self.value, strict=False))
        return named if len(named) == len(names) == len(self.value) and "" not in named else None

    def with_attributes(self, attributes: Mapping[str, "Node"]) -> "Node":
        """Return a copy with more attributes."""
        return Node(self.type, self.value, {**self.attributes, **attributes}, self.is_s4)


NULL = Node(Type.NULL)


class Cell(NamedTuple):
    """One link of a pairlist or call. Of a function: its environment and its arguments."""

    tag: Node | None
    value: Node
    bits: int = 0  # R's general-purpose bits, which mark a locked variable, for one


class LinkedCells(NamedTuple):
    """Linked cells, and what the last one points to. Of a function, that is its body."""

    cells: list[Cell]
    tail: Node = NULL


@dataclass(frozen=True)
class IntegerRows:
    """A list of plain integer vectors, such as tokens, with no node for each."""

    values: Ids
    offsets: Offsets

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[Node]:
        return (Node(Type.INTEGER, self.values[a:b]) for a, b in pairwise(self.offsets.tolist()))


@dataclass(frozen=True)
class Undecoded:
    """Strings of which some are not text in their encoding: their bytes, and each one's flags."""

    data: Any
    flags: Ids

    def __len__(self) -> int:
        return len(self.flags)


def numbers(kind: Type, values: Any) -> Node:
    """Make a vector of one of the `NUMBERS` types."""
    return Node(kind, np.asarray(values, dtype=NUMBERS[kind]).ravel(order="F"))


def character(*values: str | None) -> Node:
    """Make a character vector."""
    return Node(Type.CHARACTER, strings.from_python(values))  # type: ignore[arg-type]


def named_list(items: Mapping[str, Node], *classes: str) -> Node:
    """Make a list with names, and perhaps a class."""
    attributes = {"names": character(*items)} if items else {}
    if classes:
        attributes["class"] = character(*classes)
    return Node(Type.LIST, list(items.values()), attributes)


def pairlist(items: Iterable[tuple[str | None, Node]], kind: Type = Type.PAIRLIST) -> Node:
    """Make a pairlist or a call."""
    cells = [Cell(None if tag is None else Node(Type.SYMBOL, tag), value) for tag, value in items]
    return Node(kind, LinkedCells(cells)) if cells else NULL


def tagged(node: Node) -> dict[str, Node]:
    """Return the items of a pairlist in which each has a name, as attributes do."""
    if node.type is Type.NULL:
        return {}
    cells = node.value.cells if node.type is Type.PAIRLIST else [Cell(None, node)]
    found = {c.tag.value: c.value for c in cells if c.tag and c.tag.type is Type.SYMBOL}
    if len(found) != len(cells):
        raise InvalidData("it is corrupt (attributes or variables without names)")
    return found


def is_na(doubles: Floats) -> Flags:
    """Tell R's NA from the other NaNs."""
    low_words = np.ascontiguousarray(doubles).view(np.uint64).astype(np.uint32)
    return np.asarray(np.isnan(doubles) & (low_words == 1954))
