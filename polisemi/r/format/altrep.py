"""Spelling out the vectors that R stores in a compact form (ALTREP)."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from polisemi.display import printing
from polisemi.r.format.nodes import NA_INTEGER, NUMBERS, InvalidData, Node, Type, is_na
from polisemi.text import strings

_SEQUENCES = {"compact_intseq": Type.INTEGER, "compact_realseq": Type.DOUBLE}
_CORRUPT = "it is corrupt (a malformed compact vector)"


def expand(info: Node, state: Node, claim: Callable[[int, int], None]) -> Node:
    """Return the plain vector that an ALTREP class and its state stand for."""
    name, package = (part.value for part in _first_two(info))
    if not (isinstance(name, str) and isinstance(package, str)):
        raise InvalidData(_CORRUPT)
    if name in _SEQUENCES:
        return _sequence(_SEQUENCES[name], state, claim)
    if name.startswith("wrap_"):
        wrapped = _first_two(state)[0]
        if wrapped.type not in (*NUMBERS, Type.CHARACTER, Type.LIST):
            raise InvalidData(_CORRUPT)
        return Node(wrapped.type, wrapped.value)
    if name == "deferred_string":
        numbers, scipen = _first_two(state)
        return _as_character(numbers, scipen, claim)
    raise InvalidData(
        f"it holds a vector that only the R package {package} can unpack ({name}): "
        "in R, save it again with version = 2"
    )


def _first_two(node: Node) -> list[Node]:
    parts: list[Node] = []
    if node.type is Type.PAIRLIST:
        parts = [*(cell.value for cell in node.value.cells), node.value.tail]
    elif node.type is Type.LIST:
        parts = list(node.value)
    if len(parts) < 2:
        raise InvalidData(_CORRUPT)
    return parts[:2]


def _sequence(kind: Type, state: Node, claim: Callable[[int, int], None]) -> Node:
    if state.type not in (Type.DOUBLE, Type.INTEGER) or len(state.value) != 3:
        raise InvalidData(_CORRUPT)
    count, first, step = state.value.tolist()
    largest = 2**31 - 1 if kind is Type.INTEGER else 2**53
    if not (
        count >= 0 and abs(step) == 1 and abs(first) <= largest >= abs(first + step * (count - 1))
    ):
        raise InvalidData(_CORRUPT)
    claim(0, int(count) * 8)
    return Node(kind, np.arange(first, first + step * count, step, dtype=NUMBERS[kind]))


def _as_character(numbers: Node, scipen: Node, claim: Callable[[int, int], None]) -> Node:
    """R's `as.character()`, which it puts off until the strings are needed."""
    if numbers.type not in (Type.INTEGER, Type.DOUBLE) or scipen.type is not Type.INTEGER:
        raise InvalidData(_CORRUPT)
    values = numbers.value
    claim(0, len(values) * 80)
    if numbers.type is Type.INTEGER:
        return Node(
            Type.CHARACTER, pa.array(values, mask=values == NA_INTEGER).cast(strings.STRING)
        )
    penalty = int(scipen.value[:1].sum())
    spelt = (printing.format_numbers([value], 15, penalty)[0] for value in values.tolist())
    return Node(Type.CHARACTER, pa.array(list(spelt), strings.STRING, mask=is_na(values)))
