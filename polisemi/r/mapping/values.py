"""decode() and encode(), and the plain values: single ones, vectors and lists."""

import datetime as dt
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from polisemi.frames.alignment import as_in_r
from polisemi.interface.r_lists import RDict, RList
from polisemi.objects.base import Described
from polisemi.r.format.nodes import (
    NA_INTEGER,
    NULL,
    InvalidData,
    Node,
    Type,
    character,
    named_list,
    numbers,
)
from polisemi.r.mapping import patch
from polisemi.r.mapping.columns import ATOMIC, from_column, texts, to_column
from polisemi.text import strings

_DECODERS: dict[str, Callable[[Node], Any]] = {}
_ATTRS_KEY = "polisemi"
_NO_STRINGS = pd.Series([], dtype=strings.PANDAS_STRING)
_SINGLES = {Type.LOGICAL, Type.INTEGER, Type.DOUBLE, Type.CHARACTER}
_EPOCH = dt.date(1970, 1, 1)


@dataclass(frozen=True, repr=False)
class RObject:
    """An R value with no Python form, such as a function. It is written back untouched."""

    node: Node

    def __repr__(self) -> str:
        return repr(self.node)


class _Carrier(str):
    """Holds a patch in pandas' `attrs`, which are copied at every step and saved as JSON."""

    foreign: patch.Patch

    def __deepcopy__(self, memo: Any) -> Self:
        return self


def decodes[D: Callable[[Node], Any]](*classes: str) -> Callable[[D], D]:
    """Register the decoder of these R classes. It returns None to leave a value plain."""

    def register(decoder: D) -> D:
        _DECODERS.update(dict.fromkeys(classes, decoder))
        return decoder

    return register


def has_decoder(name: str) -> bool:
    """Tell whether values of this R class have a Python form of their own."""
    return name in _DECODERS


def decode(node: Node) -> Any:
    """Return the Python form of an R value, which remembers whatever else the value had."""
    if node.type is Type.NULL:
        return None
    if (value := _single(node)) is not None:
        return value
    value = _by_class(node)
    if value is not None:
        return _carrying(value, patch.diff(unpatched(value), node))
    if node.type is Type.LIST:
        items = list(map(decode, node.value))
        names = node.fields() if "names" in node.attributes else None
        value = RList(items) if names is None else RDict(zip(names, items, strict=True))
        if isinstance(value, RList) and "names" in node.attributes:
            value.names = node.texts("names")
        # The items have their own patches, so there is no need to encode them again.
        kept = {} if names is None else {"names": node.attributes["names"]}
        if node.attributes.keys() == kept.keys() and not node.is_s4:
            return value
        value.r_class = node.classes
        found = patch.diff(Node(Type.LIST, node.value, kept), node)
        if isinstance(found, patch.Swap):  # whose digest must be of what would be written
            found = patch.diff(unpatched(value), node)
        return _carrying(value, found)
    if node.type not in ATOMIC:
        return RObject(node)
    if node.type is Type.CHARACTER and not (node.attributes or node.is_s4 or len(node.value)):
        return _NO_STRINGS.copy()  # tm has several in each document
    value = _bare(node)
    if value is not None and patch.diff(unpatched(value), node) is None:
        return value
    index = _index(node)
    if index is not None and len(index) != len(node.value):
        raise InvalidData("it is malformed (a vector and its names differ in length)")
    value = pd.Series(to_column(node), index, copy=False)
    return _carrying(value, patch.diff(unpatched(value), node))


def _single(node: Node) -> Any:
    """Return a plain string, number, flag or day. Metadata has dozens, and pandas is slow."""
    if node.type not in _SINGLES or node.is_s4 or len(node.value) != 1:
        return None
    if node.attributes:
        is_date = node.type is Type.DOUBLE and node.classes == ["Date"]
        is_plain = is_date and patch.diff(_date_node(node.value), node) is None
        day = node.value.item() if is_plain else math.nan
        return _EPOCH + dt.timedelta(day) if day.is_integer() and 0 < day < 1e6 else None
    if node.type is Type.CHARACTER:
        return texts(node)[0].as_py()
    value = node.value.item()
    if node.type is Type.LOGICAL:
        return {0: False, 1: True}.get(value)
    return None if value != value or value == NA_INTEGER else value


def _date_node(days: Any) -> Node:
    return Node(Type.DOUBLE, np.asarray(days, np.float64), {"class": character("Date")})


def _index(vector: Node) -> "pd.Index[Any] | None":
    names = vector.attributes.get("names")
    if names is None and (dimnames := vector.attributes.get("dimnames", NULL)).type is Type.LIST:
        names = next((n for n in dimnames.value if n.type is Type.CHARACTER), None)  # of a table
    return None if names is None else strings.to_index(texts(names))


def _by_class(node: Node) -> Any:
    implied = ["array"] if "dim" in node.attributes else []
    implied += ["list"] if node.type is Type.LIST else []
    for name in (*node.classes, *implied):
        if name in _DECODERS and (value := _DECODERS[name](node)) is not None:
            return value
    return None


def _bare(node: Node) -> Any:
    """Return a single value, list, array or bytes, if a vector might fit in one."""
    if node.type is Type.RAW:
        return node.value.tobytes()
    if node.attributes.keys() - {"class", "tzone", "units"} or "factor" in node.classes:
        return None
    if node.attributes and len(node.value) != 1:
        return None
    if pd.isna(column := to_column(node)).any():
        return None
    if len(column) == 1:
        return pd.Series(column, copy=False).tolist()[0]
    return column.tolist() if node.type is Type.CHARACTER else np.asarray(column)


def _carrying(value: Any, found: patch.Patch | None) -> Any:
    if found is None:
        return value
    if isinstance(value, Described):
        return replace(value, metadata=replace(value.metadata, foreign=found))
    if isinstance(value, pd.Series | pd.DataFrame):
        value.attrs[_ATTRS_KEY] = _Carrier("attributes from R")
        value.attrs[_ATTRS_KEY].foreign = found
    elif isinstance(value, np.ndarray):
        value = value.view(RArray)
        value.foreign = found
    else:
        object.__setattr__(value, "foreign", found)
    return value


class RArray(np.ndarray[Any, Any]):
    """A matrix or array with room for its patch. Results computed from it have none."""

    foreign: patch.Patch | None = None

    def __reduce_ex__(self, protocol: Any) -> Any:
        return _carrying, (np.asarray(self), self.foreign)

    def __deepcopy__(self, memo: Any) -> Any:
        return _carrying(np.array(self), self.foreign)


def encode(value: Any) -> Node:
    """Return the R form of a Python value."""
    holder = value
    if isinstance(value, Described):
        holder = value.metadata
    elif isinstance(value, pd.Series | pd.DataFrame):
        holder = value.attrs.get(_ATTRS_KEY)
    found = getattr(holder, "foreign", None)
    return patch.apply(found if isinstance(found, patch.Patch) else None, unpatched(value))


@contextmanager
def naming(part: str) -> Iterator[None]:
    """Add to an error which part of a value it is about."""
    try:
        yield
    except (TypeError, ValueError) as error:
        if not isinstance(error, InvalidData | UnicodeError):
            error.args = (f"{part}: {error}",)
        raise


@singledispatch
def unpatched(value: Any) -> Node:
    """Return the R form that a Python value has by itself. Each kind registers how."""
    raise TypeError(f"R has no form for a {type(value).__name__}: convert it to a table or a dict")


@unpatched.register
def _from_none(value: None) -> Node:
    return NULL


@unpatched.register
def _from_opaque(value: RObject) -> Node:
    return value.node


@unpatched.register
def _from_bytes(value: bytes | bytearray) -> Node:
    return numbers(Type.RAW, np.frombuffer(value, np.uint8))


@unpatched.register
def _from_float(value: float) -> Node:
    return numbers(Type.DOUBLE, [value])


@unpatched.register(type(pd.NA))
@unpatched.register(type(pd.NaT))
@unpatched.register
def _from_scalar(value: str | int | complex | np.generic | dt.date | dt.timedelta) -> Node:
    if isinstance(value, str):
        return character(value)
    if isinstance(value, int) and abs(value) < 2**31:
        return numbers(Type.LOGICAL if isinstance(value, bool) else Type.INTEGER, [value])
    if type(value) is dt.date:
        return _date_node([(value - _EPOCH).days])
    if (node := from_column(pd.Series([value], dtype=object).infer_objects())) is None:
        raise TypeError(f"R has no type for a {type(value).__name__}: convert it to text")
    return node


@unpatched.register(pa.Array)
@unpatched.register(pa.ChunkedArray)
def _from_arrow(value: Any) -> Node:
    return column_node(pd.Series(pd.arrays.ArrowExtensionArray(value)))


@unpatched.register(pd.Index)
@unpatched.register(pd.api.extensions.ExtensionArray)
def _from_array(value: Any) -> Node:
    return column_node(pd.Series(value))


@unpatched.register(pd.Series)
def _from_series(value: "pd.Series[Any]") -> Node:
    node = column_node(value := as_in_r(value))
    if is_numbering(value.index):
        return node
    return node.with_attributes({"names": labels(value.index)})


@unpatched.register(list)
@unpatched.register(tuple)
@unpatched.register(range)
def _from_sequence(value: Any) -> Node:
    if set(map(type, value)) == {str} and not isinstance(value, RList):
        with suppress(UnicodeError):  # which is worded below
            return character(*value)
    singles = all(map(pd.api.types.is_scalar, value)) and any(item is not None for item in value)
    if singles and not isinstance(value, RList):
        return column_node(pd.Series(value, dtype=object))
    return Node(Type.LIST, list(map(encode, value)))


@unpatched.register(Mapping)
def _from_mapping(value: Mapping[Any, Any]) -> Node:
    items = {}
    for name, item in value.items():
        with naming(f'"{name}"'):
            items[str(name)] = encode(item)
    if len(items) < len(value):
        raise ValueError("a dict's keys must be distinct as text, which R's names are")
    return named_list(items).with_attributes({"names": character(*items)})  # also if it is empty


def column_node(column: "pd.Series[Any]") -> Node:
    """Return a column as a vector, or else as a list."""
    node = from_column(column)
    return Node(Type.LIST, list(map(encode, column))) if node is None else node


def is_numbering(index: "pd.Index[Any]") -> bool:
    """Tell an index that only counts the rows from one that says something."""
    counts = index.dtype.kind in "iu" and index.equals(pd.RangeIndex(len(index)))
    return index.name is None and (counts or (index.empty and index.dtype == "O"))


def labels(index: "pd.Index[Any]") -> Node:
    """Return an index as R's names."""
    flat = index.to_flat_index() if isinstance(index, pd.MultiIndex) else index
    return Node(Type.CHARACTER, strings.from_pandas(flat.astype(strings.PANDAS_STRING, copy=False)))
