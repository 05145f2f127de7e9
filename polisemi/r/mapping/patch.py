"""What an R value has that its Python form lacks, so that R gets back exactly what it sent.

On reading, the Python form is encoded again and compared with the original. The difference is a
patch, which travels with the Python object and is applied on writing. So no mapping has to know
every attribute, field or old layout that a file might hold.
"""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from polisemi.r.format.nodes import (
    LISTS,
    NUMBERS,
    IntegerRows,
    Node,
    Type,
    Undecoded,
    character,
    is_na,
)
from polisemi.r.format.writer import Serialized
from polisemi.r.mapping.columns import is_integer64, stored_like

# Attributes that depend on the order of the values, and so are wrong after any change.
_ORDERED = {"row.names", "levels", "tsp", "groups", "sorted", "index"}
# Attributes that describe a variable whatever its values are.
_NOTES = {"label", "comment"}


@dataclass(frozen=True)
class Swap:
    """The original, to write in place of a value that is still the one with this digest."""

    digest: bytes
    original: Node


@dataclass(frozen=True)
class Edit:
    """Attributes and fields to add (a node) or to patch, even if the value has since changed.

    Attributes:
        basis: The vector or array on which added attributes, such as value labels, rest.
    """

    type: Type
    attributes: dict[str, "Patch | Node"]
    fields: dict[str, "Patch | Node"]
    basis: Node | None


Patch = Swap | Edit


def diff(ours: Node, original: Node) -> Patch | None:
    """Return the patch that turns `ours` into `original`, or None if they are the same."""
    if ours is original:
        return None
    mine, theirs = _fields(ours), _fields(original)
    if mine and theirs and list(mine) == list(theirs)[: len(mine)]:
        fields = _edits(mine, theirs)
        attributes = _edits(
            ours.attributes, original.attributes | {"names": ours.attributes["names"]}
        )
    else:
        alike = ours.type is original.type and is_integer64(ours) == is_integer64(original)
        same = alike and _same_value(ours.type, ours.value, original.value)
        fields = {} if same else None
        attributes = _edits(ours.attributes, original.attributes) if same else None
    # Another class gives the same slots another meaning.
    other_layout = ours.type is Type.S4 and ours.classes != original.classes
    if fields is None or attributes is None or ours.is_s4 != original.is_s4 or other_layout:
        return Swap(digest(ours), original)
    added = {name for name, edit in attributes.items() if isinstance(edit, Node)}
    adds_column = "row.names" in ours.attributes and any(
        isinstance(f, Node) for f in fields.values()
    )
    if adds_column or added & _ORDERED:
        return Swap(digest(ours), original)
    is_vector = ours.type in (*NUMBERS, Type.CHARACTER) and "docvars" not in ours.attributes
    basis = original if (added and is_vector) or added & {"dim", "names"} else None
    return Edit(ours.type, attributes, fields, basis) if attributes or fields else None


def apply(patch: Patch | None, ours: Node, *, is_column: bool = False) -> Node:
    """Return `ours` with as much of the original restored as is still true."""
    if patch is None:
        return ours
    if isinstance(patch, Swap):
        unchanged = digest(ours) == patch.digest
        return patch.original if unchanged else stored_like(patch.original, ours)
    edits, add = patch.attributes, ours.type is patch.type
    if add and patch.basis and not _rests_on(patch.basis, ours, is_column):
        edits = {name: edit for name, edit in edits.items() if name in _NOTES}
    node = replace(ours, attributes=_applied(edits, ours.attributes, add))
    if add and patch.fields and (fields := _fields(ours)):
        fields = _applied(patch.fields, fields, add, "row.names" in ours.attributes)
        node.value, node.attributes["names"] = list(fields.values()), character(*fields)
    return node


def _rests_on(basis: Node, ours: Node, is_column: bool) -> bool:
    """Tell whether what described `basis` also describes `ours`, which has the same type."""
    if "dim" in basis.attributes or basis.type in LISTS:  # these can only be edited in place
        shape = ours.attributes.get("dim")
        same_shape = shape is None or diff(shape, basis.attributes.get("dim", shape)) is None
        return same_shape and len(ours.value) == len(basis.value)
    if not is_column and len(ours.value) != len(basis.value):
        return False
    return bool(pd.Series(np.asarray(ours.value)).isin(np.asarray(basis.value)).all())


def _fields(node: Node) -> dict[str, Node] | None:
    """Return a list's items by name. Tokens are compared whole, not document by document."""
    return None if "types" in node.attributes else node.fields()


def _edits(ours: dict[str, Node], theirs: dict[str, Node]) -> dict[str, Patch | Node] | None:
    """Return what to add or patch, or None if something would have to be taken away."""
    if ours.keys() - theirs.keys():
        return None
    edits = {k: diff(ours[k], node) if k in ours else node for k, node in theirs.items()}
    return {name: edit for name, edit in edits.items() if edit is not None}


def _applied(
    edits: dict[str, Patch | Node], parts: dict[str, Node], add: bool, are_columns: bool = False
) -> dict[str, Node]:
    parts = dict(parts)
    for name, edit in edits.items():
        if not isinstance(edit, Node):
            if name in parts:
                parts[name] = apply(edit, parts[name], is_column=are_columns)
        elif add:
            parts.setdefault(name, edit)
    return parts


def _same_value(kind: Type, a: Any, b: Any) -> bool:
    if a is b or (kind in NUMBERS and a.__array_interface__ == b.__array_interface__):
        return True
    if kind is Type.DOUBLE:
        return np.array_equal(a.view(np.int64), b.view(np.int64)) or (
            np.array_equal(a, b, equal_nan=True) and np.array_equal(is_na(a), is_na(b))
        )
    if kind in NUMBERS:
        return np.array_equal(a.view(np.uint8), b.view(np.uint8))
    if kind is Type.CHARACTER:
        return not (isinstance(a, Undecoded) or isinstance(b, Undecoded)) and a.equals(b)
    if isinstance(a, IntegerRows) and isinstance(b, IntegerRows):
        return np.array_equal(a.offsets, b.offsets) and np.array_equal(a.values, b.values)
    if kind in LISTS:
        return len(a) == len(b) and not any(map(diff, a, b, strict=True))
    return kind in (Type.S4, Type.SYMBOL) and bool(a == b)


def digest(node: Node) -> bytes:
    """Return a hash of all that would be written of a value."""
    hashed = hashlib.sha256()
    for part in Serialized(node):
        hashed.update(part)
    return hashed.digest()
