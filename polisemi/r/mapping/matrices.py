"""Dense and sparse matrices."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi.frames.tables import classed
from polisemi.objects.documents import has_names
from polisemi.r.format.nodes import NULL, InvalidData, Node, Type, character, numbers
from polisemi.r.mapping.columns import ATOMIC, is_integer64, texts, to_column
from polisemi.r.mapping.layout import by_column
from polisemi.r.mapping.values import column_node, decodes, labels, unpatched
from polisemi.text import strings

Names = tuple[strings.Strings | None, strings.Strings | None]


def shape_of(node: Node, attribute: str = "dim") -> tuple[int, ...]:
    """Return a value's dimensions, of which a plain vector has none."""
    dim = node.attributes.get(attribute)
    if dim is None:
        return ()
    if dim.type is not Type.INTEGER or (dim.value < 0).any() or len(dim.value) > 32:
        raise InvalidData("it is malformed (invalid dimensions)")
    return tuple(dim.value.tolist())


def names_of(node: Node, shape: tuple[int, ...], attribute: str = "dimnames") -> Names:
    """Return a matrix's row and column names."""
    given = node.attributes.get(attribute, Node(Type.LIST, [NULL, NULL]))
    if given.type is not Type.LIST or len(given.value) != 2:
        raise InvalidData("it is malformed (a matrix's names are not a pair)")
    rows, columns = (None if part.type is Type.NULL else texts(part) for part in given.value)
    if any(
        n is not None and len(n) != size for n, size in zip((rows, columns), shape, strict=True)
    ):
        raise InvalidData("it is malformed (a matrix and its names differ in length)")
    return rows, columns


def slot_names(node: Node, shape: tuple[int, ...], symmetric: bool = False) -> Names:
    """Return the row and column names of one of Matrix's classes."""
    rows, columns = names_of(node, shape, "Dimnames")
    if symmetric:  # which may have names on one side only
        rows = columns = rows if columns is None else columns
    return rows, columns


def labelled(values: Any, names: Names) -> pd.DataFrame:
    """Return a matrix with its names."""
    rows, columns = (None if part is None else strings.to_index(part) for part in names)
    return pd.DataFrame(values, rows, columns, copy=False)


@decodes("array")
def to_array(node: Node) -> Any:
    """Return a matrix with names as a DataFrame, and any other array as a NumPy array."""
    shape = shape_of(node)
    if node.type not in ATOMIC or len(shape) < 2:
        return None
    if math.prod(shape) != len(node.value):
        raise InvalidData("it is malformed (a matrix does not fill its dimensions)")
    if is_integer64(node):
        column = to_column(node)
        values = (
            column.to_numpy(object, na_value=None) if column.isna().any() else column.to_numpy()
        )
    elif node.type is Type.DOUBLE:
        values = node.value.copy()  # which keeps the bits that tell NA from NaN
    else:
        column = to_column(replace(node, attributes={}))
        values = (
            column if isinstance(column, np.ndarray) else column.to_numpy(object, na_value=None)
        )
    values = values.reshape(shape, order="F")
    if len(shape) > 2 or "dimnames" not in node.attributes:
        return values
    table = labelled(values, names := names_of(node, shape))
    # R names a matrix's documents text1, text2 ..., and a data frame's 1, 2 ...
    return classed(table, "matrix") if names[0] is None else table


@unpatched.register(np.ndarray)
def _from_array(values: Any) -> Node:
    flat = np.asarray(values).ravel(order="F")
    if flat.dtype.names:
        raise TypeError("R has no form for a structured array: make it a DataFrame")
    if np.ma.is_masked(values):
        raise TypeError("R has no form for a masked array: make it a Series")
    if flat.dtype == np.float64:
        node = numbers(Type.DOUBLE, flat)
    else:
        is_date = flat.dtype == np.dtype("datetime64[D]")
        node = column_node(pd.Series(flat.astype(object) if is_date else flat, copy=False))
    return (
        node
        if values.ndim < 2
        else node.with_attributes({"dim": numbers(Type.INTEGER, values.shape)})
    )


def matrix_kind(value: Any) -> str | None:
    """If a value is a table with row names that could be a matrix, return NumPy's kind for it."""
    if not (isinstance(value, pd.DataFrame) and has_names(value.index)) or value.index.name:
        return None
    kinds = {t.kind if isinstance(t, np.dtype | pd.StringDtype) else "" for t in set(value.dtypes)}
    kind = kinds.pop() if kinds else "b"
    if kinds or kind not in tuple("biufcO"):
        return None
    if kind == "O":
        cells = pd.api.types.infer_dtype(value.to_numpy().ravel())
        return kind if cells in ("string", "boolean", "integer", "empty") else None
    return kind


def dense_node(table: pd.DataFrame) -> Node:
    """Make a matrix with names."""
    dimnames = Node(Type.LIST, [labels(table.index), labels(table.columns)])
    return _from_array(table.to_numpy()).with_attributes({"dimnames": dimnames})


def to_sparse(node: Node) -> tuple[sparse.csc_array, Names]:
    """Return a dgCMatrix, or an object that extends one, once its indices have been checked."""
    shape = shape_of(node, "Dim")
    rows, starts, values = (node.attributes.get(slot, NULL) for slot in "ipx")
    valid = (
        len(shape) == 2 and rows.type is starts.type is Type.INTEGER and values.type is Type.DOUBLE
    )
    if not (
        valid
        and len(starts.value) == shape[1] + 1
        and starts.value[0] == 0
        and starts.value[-1] == len(rows.value) == len(values.value)
        and (starts.value[1:] >= starts.value[:-1]).all()
        and 0
        <= rows.value.min(initial=0)
        <= rows.value.max(initial=0)
        < max(shape[0], not len(rows.value))
    ):
        raise InvalidData("it is malformed (a sparse matrix's indices are out of range)")
    matrix = sparse.csc_array((values.value, rows.value, starts.value), (shape[0], shape[1]))
    if not matrix.has_canonical_format:
        raise InvalidData("it is malformed (a sparse matrix's indices are out of order)")
    return matrix, slot_names(node, shape)


def from_triplets(rows: Any, columns: Any, values: Any, shape: tuple[int, ...]) -> Any:
    """Return a matrix by column, in which the values of each cell are added up."""
    try:
        return sparse.coo_array((values, (rows, columns)), (shape[0], shape[1])).tocsc()
    except ValueError:
        raise InvalidData("it is malformed (a sparse matrix's indices are out of range)") from None


@unpatched.register(sparse.sparray)
@unpatched.register(sparse.spmatrix)
def _from_scipy(matrix: Any) -> Node:
    if matrix.dtype.kind not in "biuf" or matrix.ndim != 2:
        raise TypeError(f"R's sparse matrices have two dimensions of reals, got {matrix.dtype}")
    names = getattr(matrix, "dimnames", (None, None))
    return sparse_node(matrix, [NULL if part is None else character(*part) for part in names])


def sparse_node(matrix: Any, names: list[Node] | Node, kind: str = "dgCMatrix") -> Node:
    """Make a dgCMatrix, or one of quanteda's classes that extend it."""
    matrix = by_column(matrix)
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    if max(matrix.nnz, *matrix.shape) >= 2**31:
        raise ValueError("R's sparse matrices hold fewer than 2,147,483,648 values: split it")
    slots = {
        "i": numbers(Type.INTEGER, matrix.indices),
        "p": numbers(Type.INTEGER, matrix.indptr),
        "Dim": numbers(Type.INTEGER, matrix.shape),
        "Dimnames": names if isinstance(names, Node) else Node(Type.LIST, names),
        "x": numbers(Type.DOUBLE, matrix.data),
        "factors": Node(Type.LIST, []),
        "class": s4_class(kind, "Matrix" if kind == "dgCMatrix" else "quanteda"),
    }
    return Node(Type.S4, [], slots, is_s4=True)


def s4_class(name: str, package: str) -> Node:
    """Make the class attribute of an S4 object."""
    return character(name).with_attributes({"package": character(package)})
