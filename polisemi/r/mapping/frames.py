"""Data frames."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from polisemi.core import strings
from polisemi.core.tables import classed
from polisemi.r.format.nodes import NA_INTEGER, NULL, InvalidData, Node, Type, character, numbers
from polisemi.r.mapping.columns import ATOMIC, texts, to_column
from polisemi.r.mapping.matrices import shape_of
from polisemi.r.mapping.values import (
    column_node,
    decode,
    decodes,
    encode,
    is_numbering,
    labels,
    naming,
    unpatched,
)

_OWN_CLASSES = {"textstat", "kwic", "index", "summary.corpus", "textmodel_newsmap_accuracy"}
_MAX_BARE_ROWS = 2**28  # of a frame with no columns, whose length nothing in the file bounds


@decodes("data.frame")
def to_frame(node: Node) -> pd.DataFrame:
    """Return a data frame, with its row names as the index."""
    names = node.texts("names")
    if node.type is not Type.LIST or len(names) != len(node.value):
        raise InvalidData("it is malformed (a data frame without its column names)")
    index = _index(node.attributes.get("row.names", NULL))
    columns = [_column(column) for column in node.value]
    if any(len(column) != len(index) for column in columns) or len(index) > _MAX_BARE_ROWS:
        raise InvalidData("it is malformed (a data frame's columns differ in length)")
    frame = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(len(index)), copy=False)
    frame.index, frame.columns = index, pd.Index(names)
    if _OWN_CLASSES.intersection(node.classes):
        classed(frame, *node.classes[: node.classes.index("data.frame")])
    return frame


def _index(row_names: Node) -> "pd.Index[Any]":
    if row_names.type is Type.CHARACTER:
        return strings.to_index(texts(row_names))
    rows = row_names.value if row_names.type is Type.INTEGER else np.empty(0, dtype=np.int32)
    if len(rows) == 2 and rows[0] == NA_INTEGER:  # R's short form for 1 to n
        return pd.RangeIndex(abs(int(rows[1])))
    return pd.Index(rows.astype(np.int64) - 1) if len(rows) else pd.RangeIndex(0)


def _column(node: Node) -> Any:
    if node.type in ATOMIC and len(shape_of(node)) < 2:
        return to_column(node)
    if "POSIXlt" in node.classes:
        raise InvalidData("a data frame in it has a POSIXlt column: in R, apply as.POSIXct()")
    value = decode(node)
    if isinstance(value, pd.DataFrame):  # a matrix or table as one column: a dict for each row
        rows: Any = value.to_dict("records")
    elif isinstance(value, dict | list | np.ndarray):
        rows = value.values() if isinstance(value, dict) else value
    else:
        raise InvalidData(f"it is malformed (a data frame has {node} as a column)")
    return pd.Series(np.fromiter(rows, dtype=object), dtype=object)


@unpatched.register
def _from_frame(frame: pd.DataFrame) -> Node:
    attributes = {name: encode(v) for name, v in frame.attrs.get("r_attributes", {}).items()}
    attributes["class"] = character(*frame.attrs.get("r_class", ()), "data.frame")
    return _plain_frame(frame).with_attributes(attributes)


def _plain_frame(frame: pd.DataFrame) -> Node:
    index = frame.index
    if index.name is None and index.inferred_type == "string":
        if not index.is_unique or index.hasnans:
            raise ValueError("R's row names must be unique: call reset_index() first")
        return frame_node(columns_of(frame), labels(index))
    if not is_numbering(index):  # the index holds data, which R keeps in columns
        return _plain_frame(frame.reset_index())
    counts = index.is_unique and len(index) and 0 <= index.min() <= index.max() < 2**31 - 1
    if counts and not index.equals(pd.RangeIndex(len(index))):
        return frame_node(columns_of(frame), numbers(Type.INTEGER, index + 1))
    return frame_node(columns_of(frame), len(frame))


@unpatched.register(pa.Table)
def _from_table(table: Any) -> Node:
    return _from_frame(table.to_pandas(types_mapper=pd.ArrowDtype))


def columns_of(frame: pd.DataFrame) -> list[tuple[str, Node]]:
    """Return each column's name and R form."""
    columns = []
    for name, column in frame.items():
        with naming(f'column "{name}"'):
            columns.append((str(name), column_node(column)))
    return columns


def frame_node(columns: Iterable[tuple[str, Node]], rows: Node | int) -> Node:
    """Make a data frame from its columns, and its row names or number of rows."""
    pairs = list(columns)
    if isinstance(rows, int):
        rows = numbers(Type.INTEGER, [NA_INTEGER, -rows] if rows else [])
    names = character(*(name for name, _ in pairs))
    attributes = {"names": names, "class": character("data.frame"), "row.names": rows}
    return Node(Type.LIST, [column for _, column in pairs], attributes)
