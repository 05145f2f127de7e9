"""polisemi's own objects, which have no class in R: named lists that carry a format version."""

import dataclasses
from abc import ABC
from collections.abc import Mapping
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from polisemi.frames.alignment import named_by_column
from polisemi.models.base import Model, declared
from polisemi.r.format.nodes import InvalidData, Node, Type
from polisemi.r.mapping.kinds import KINDS
from polisemi.r.mapping.matrices import dense_node, matrix_kind, to_array
from polisemi.r.mapping.values import RObject, decode, decodes, encode, unpatched
from polisemi.rng.rstream import RStream

FORMAT = 2
_MODULES = KINDS | {k.__name__: k.__module__ for k in declared() if not k.declaration.in_r}


class _Listed(ABC):  # noqa: B024
    """Stands for every class in `_MODULES`, without loading its module."""

    @classmethod
    def __subclasshook__(cls, kind: type) -> bool:
        return _MODULES.get(kind.__name__) == kind.__module__


def own_node(kind: str, fields: Mapping[str, Any]) -> Node:
    """Make the list for an object, or for the part of one that R does not have."""
    return encode({"polisemi_class": kind, "polisemi_format": FORMAT, **fields})


def own_fields(node: Node) -> dict[str, Any]:
    """Read what `own_node` made."""
    fields = {name: _decoded(item) for name, item in (node.fields() or {}).items()}
    fields.pop("polisemi_class", None)
    version = fields.pop("polisemi_format", None)
    if not isinstance(version, int) or version > FORMAT:
        raise InvalidData(f"it has format {version}, from a later polisemi: upgrade polisemi")
    if not isinstance(fields.get("stream"), RStream | None):
        raise InvalidData("it is malformed (a saved random stream)")
    return fields


def _decoded(item: Node) -> Any:
    """Decode a field. A matrix needs no patch, which is slow to make for a wide one."""
    return (
        to_array(item)
        if item.type is Type.DOUBLE and "dimnames" in item.attributes
        else decode(item)
    )


@decodes("list")
def _to_own(node: Node) -> Any:
    if node.texts("names")[:2] != ["polisemi_class", "polisemi_format"]:
        return None
    kind, fields = decode(next(iter(node.value))), own_fields(node)
    if isinstance(units := fields.get("topics"), pd.DataFrame) and "segment" in units:
        fields["topics"] = named_by_column(units) if units["segment"].eq(1).all() else units
    try:
        if kind == "RStream":
            return RStream.from_state(np.asarray(fields["state"], dtype=np.float64))
        return getattr(import_module(_MODULES[kind]), kind)(**fields) if kind in _MODULES else None
    except (KeyError, TypeError, ValueError) as error:
        raise InvalidData(f"it is malformed (a saved {kind}: {error})") from None


@unpatched.register
def _from_stream(stream: RStream) -> Node:
    return own_node("RStream", {"state": stream.state.astype(np.float64)})


@unpatched.register(_Listed)
def _from_dataclass(x: Any) -> Node:
    x = x.by_docname() if isinstance(x, Model) else x
    fields = {field.name: getattr(x, field.name) for field in dataclasses.fields(x)}
    if isinstance(x, Model):
        fields["foreign"] = None  # the patch, which `encode` applies
        # Its tables of scores are matrices, as those of R's models are.
        scores = [name for name, value in fields.items() if matrix_kind(value) == "f"]
        fields |= {name: RObject(dense_node(fields[name])) for name in scores if len(fields[name])}
    return own_node(type(x).__name__, fields)
