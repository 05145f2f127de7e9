"""Data frames."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from polisemi._tokens.kwic_table import Kwic, Lengths
from polisemi.frames.alignment import as_in_r, named_by_column
from polisemi.frames.tables import classed, index_as_columns
from polisemi.r.format.nodes import NA_INTEGER, NULL, InvalidData, Node, Type, character, numbers
from polisemi.r.mapping.cells import from_cells, to_cells
from polisemi.r.mapping.columns import texts
from polisemi.r.mapping.matrices import dense_node, matrix_kind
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
from polisemi.stats.tables import Vocabulary
from polisemi.text import strings

_OWN_CLASSES = {"textstat", "kwic", "index", "summary.corpus", "textmodel_newsmap_accuracy"}
_OWN_CLASSES |= {"textmodel_wordmap_accuracy", "collocations", "spacyr_parsed"}
_TEXT_ROWS = {"frequency", "collocations", "entropy"}  # whose row numbers R keeps as text
_BY_DOCUMENT = {"lexdiv", "entropy", "summary.corpus"}
_FRAME_ATTRIBUTES = ("names", "class", "row.names")
_UNEVEN = "it is malformed (a data frame's columns differ in length)"
_MAX_BARE_ROWS = 2**28  # of a frame with no columns, whose length nothing in the file bounds


@decodes("data.frame")
def to_frame(node: Node) -> pd.DataFrame:
    """Return a data frame, with its row names as the index."""
    names, index = names_and_index(node)
    frame = table_of(names, node.value, len(index))
    if not isinstance(index, pd.RangeIndex):
        frame.index = index
    if _OWN_CLASSES.intersection(node.classes):
        return _with_class(frame, node)
    return frame


def names_and_index(node: Node) -> tuple[list[str], "pd.Index[Any]"]:
    """Return the names of a data frame's columns and of its rows."""
    names = node.texts("names")
    if names:  # a column whose name is NA has none
        names = [name or "" for name in texts(node.attributes["names"]).to_pylist()]
    if node.type is not Type.LIST or len(names) != len(node.value):
        raise InvalidData("it is malformed (a data frame without its column names)")
    index = _index(node.attributes.get("row.names", NULL))
    if len(index) > _MAX_BARE_ROWS:
        raise InvalidData(_UNEVEN)
    return names, index


def column_of(node: Node, count: int) -> Any:
    """Return a column of a data frame that has `count` rows, as the array for a Series."""
    if len(column := to_cells(node, count)) != count:
        raise InvalidData(_UNEVEN)
    return column


def table_of(names: list[str], nodes: Iterable[Node], count: int) -> pd.DataFrame:
    """Return columns from R as a table whose rows are numbered."""
    columns = {i: column_of(node, count) for i, node in enumerate(nodes)}
    frame = pd.DataFrame(columns, pd.RangeIndex(count), copy=False)
    frame.columns = strings.to_index(strings.from_python(names))
    return frame


def _with_class(frame: pd.DataFrame, node: Node) -> pd.DataFrame:
    """Mark a table as the function that makes it here would."""
    values = {k: decode(item) for k, item in node.attributes.items() if k not in _FRAME_ATTRIBUTES}
    attributes: dict[str, Any] = {k: v for k, v in values.items() if isinstance(v, int | str)}
    if isinstance(groups := values.get("groups"), list) and "keyness" in node.classes:
        attributes["groups"] = groups
    if "collocations" in node.classes and "types" in node.attributes:
        attributes["types"] = Vocabulary(node.texts("types"))
    if (
        _TEXT_ROWS.intersection(node.classes)
        and frame.index.astype(str).str.fullmatch(r"[0-9]{1,9}").all()
    ):
        frame.index = frame.index.astype(np.int64) - 1
    if _BY_DOCUMENT.intersection(node.classes):
        frame = named_by_column(frame)
    if "kwic" in node.classes:
        frame = Kwic(frame)
        if isinstance(lengths := values.get("ntoken"), pd.Series) and lengths.dtype == np.int64:
            attributes["ntoken"] = Lengths(
                zip(map(str, lengths.index), lengths.tolist(), strict=True)
            )
    return classed(frame, *node.classes[: node.classes.index("data.frame")], **attributes)


def _index(row_names: Node) -> "pd.Index[Any]":
    if row_names.type is Type.CHARACTER:
        return strings.to_index(texts(row_names))
    rows = row_names.value if row_names.type is Type.INTEGER else np.empty(0, dtype=np.int32)
    if len(rows) == 2 and rows[0] == NA_INTEGER:  # R's short form for 1 to n
        return pd.RangeIndex(abs(int(rows[1])))
    counts = np.array_equal(rows, np.arange(1, len(rows) + 1))
    return pd.RangeIndex(len(rows)) if counts else pd.Index(rows.astype(np.int64))


@unpatched.register
def _from_frame(frame: pd.DataFrame) -> Node:
    frame = as_in_r(frame)
    if matrix_kind(frame) and (frame.index.has_duplicates or frame.index.hasnans):
        return dense_node(frame)  # a matrix, unlike a data frame, may have such row names
    attributes = {name: encode(v) for name, v in frame.attrs.get("r_attributes", {}).items()}
    classes = [name for name in frame.attrs.get("r_class", ()) if name != "matrix"]
    attributes["class"] = character(*classes, "data.frame")
    if (
        _TEXT_ROWS.intersection(attributes["class"].value.to_pylist())
        and frame.index.dtype.kind == "i"
    ):
        attributes["row.names"] = labels(
            frame.index + 1 if frame.index.is_unique else pd.RangeIndex(1, len(frame) + 1)
        )
    return _plain_frame(frame).with_attributes(attributes)


@unpatched.register
def _from_vocabulary(types: Vocabulary) -> Node:
    return character(*types)


@unpatched.register
def _from_lengths(lengths: Lengths) -> Node:
    return numbers(Type.INTEGER, list(lengths.values())).with_attributes(
        {"names": character(*lengths)}
    )


def _plain_frame(frame: pd.DataFrame) -> Node:
    index = frame.index
    if index.name is None and index.inferred_type == "string":
        if not index.is_unique or index.hasnans:
            raise ValueError("R's row names must be unique: call reset_index() first")
        return frame_node(columns_of(frame), labels(index))
    if is_numbering(index):
        return frame_node(columns_of(frame), len(frame))
    if index.name is None and index.dtype.kind in "iu":  # the rows that a filter left, or years
        fits = len(index) and index.is_unique and index.min() >= 0 and index.max() < 2**31
        return frame_node(columns_of(frame), numbers(Type.INTEGER, index) if fits else len(frame))
    return _plain_frame(index_as_columns(frame))  # the index holds data, which R keeps in columns


@unpatched.register(pa.Table)
def _from_table(table: Any) -> Node:
    return _from_frame(table.to_pandas(types_mapper=pd.ArrowDtype))


def columns_of(frame: "pd.DataFrame | Mapping[Any, pd.Series[Any]]") -> list[tuple[str, Node]]:
    """Return each column's name and R form."""
    columns = []
    for name, column in frame.items():
        with naming(f'column "{name}"'):
            columns.append((str(name), from_cells(column) or column_node(column)))
    return columns


def frame_node(columns: Iterable[tuple[str, Node]], rows: Node | int) -> Node:
    """Make a data frame from its columns, and its row names or number of rows."""
    pairs = list(columns)
    if isinstance(rows, int):
        rows = numbers(Type.INTEGER, [NA_INTEGER, -rows] if rows else [])
    names = character(*(name for name, _ in pairs))
    attributes = {"names": names, "class": character("data.frame"), "row.names": rows}
    return Node(Type.LIST, [column for _, column in pairs], attributes)
