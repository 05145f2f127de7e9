"""polisemi's own objects, which have no class in R: named lists that carry a format version."""

import dataclasses
from abc import ABC
from collections.abc import Mapping
from importlib import import_module
from typing import Any

import numpy as np

from polisemi.core.rstream import RStream
from polisemi.r.format.nodes import InvalidData, Node
from polisemi.r.mapping.kinds import KINDS
from polisemi.r.mapping.values import decode, decodes, encode, unpatched

FORMAT = 1


class _Listed(ABC):  # noqa: B024
    """Stands for every class in `KINDS`, without loading its module."""

    @classmethod
    def __subclasshook__(cls, kind: type) -> bool:
        return KINDS.get(kind.__name__) == kind.__module__


def own_node(kind: str, fields: Mapping[str, Any]) -> Node:
    """Make the list for an object, or for the part of one that R does not have."""
    return encode({"polisemi_class": kind, "polisemi_format": FORMAT, **fields})


def own_fields(node: Node) -> dict[str, Any]:
    """Read what `own_node` made."""
    fields = {name: decode(item) for name, item in (node.fields() or {}).items()}
    fields.pop("polisemi_class", None)
    version = fields.pop("polisemi_format", None)
    if not isinstance(version, int) or version > FORMAT:
        raise InvalidData(f"it has format {version}, from a later polisemi: upgrade polisemi")
    if not isinstance(fields.get("stream"), RStream | None):
        raise InvalidData("it is malformed (a saved random stream)")
    return fields


@decodes("list")
def _to_own(node: Node) -> Any:
    if node.texts("names")[:2] != ["polisemi_class", "polisemi_format"]:
        return None
    kind, fields = decode(next(iter(node.value))), own_fields(node)
    try:
        if kind == "RStream":
            return RStream.from_state(np.asarray(fields["state"], dtype=np.float64))
        return getattr(import_module(KINDS[kind]), kind)(**fields) if kind in KINDS else None
    except (KeyError, TypeError, ValueError) as error:
        raise InvalidData(f"it is malformed (a saved {kind}: {error})") from None


@unpatched.register
def _from_stream(stream: RStream) -> Node:
    return own_node("RStream", {"state": stream.state.astype(np.float64)})


@unpatched.register(_Listed)
def _from_dataclass(x: Any) -> Node:
    fields = {field.name: getattr(x, field.name) for field in dataclasses.fields(x)}
    return own_node(type(x).__name__, fields)
