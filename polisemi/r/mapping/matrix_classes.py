"""The matrices of the packages Matrix and slam, of which tm's are one kind."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Ids
from polisemi.r.format.nodes import NA_INTEGER, NULL, InvalidData, Node, Type, numbers
from polisemi.r.mapping.matrices import (
    Names,
    from_triplets,
    shape_of,
    slot_names,
    to_array,
    to_sparse,
)
from polisemi.r.mapping.values import decodes

# A class's letters give its values (double, logical, or no more than a pattern), its structure
# (general, symmetric, triangular) and its storage (by column, by row, as triplets).
_SPARSE = [f"{''.join(letters)}Matrix" for letters in product("dln", "gst", "CRT")]
_DIAGONAL = ["ddiMatrix", "ldiMatrix", "ndiMatrix"]
_DENSE = [f"{a}{b}Matrix" for a, b in product("dln", ["ge", "sy", "sp", "tr", "tp"])]
_DENSE += ["dpoMatrix", "dppMatrix", "corMatrix", "copMatrix", "pcorMatrix"]
_MAX_BARE_SIZE = 2**26  # of a dimension that no array in the file bounds


@decodes("dgCMatrix")
def _to_scipy(node: Node) -> Any:
    matrix, names = to_sparse(node)
    return _named(matrix.copy(), names)


@decodes(*(name for name in _SPARSE if name != "dgCMatrix"))
def _from_sparse(node: Node) -> Any:
    kind, structure, storage = _letters(node)
    shape = _shape(node)
    rows = _expanded(node, shape[0]) if storage == "R" else _integers(node.attributes.get("i"))
    columns = _expanded(node, shape[1]) if storage == "C" else _integers(node.attributes.get("j"))
    values = np.ones(len(rows)) if kind == "n" else _values(node.attributes.get("x"))
    matrix = from_triplets(rows, columns, values, shape)
    if structure == "s":
        matrix += sparse.triu(matrix, 1).T + sparse.tril(matrix, -1).T
    elif node.texts("diag") == ["U"]:
        matrix += sparse.eye_array(shape[0], format="csc")
    return _named(_typed(matrix, kind), slot_names(node, shape, symmetric=structure == "s"))


@decodes(*_DIAGONAL)
def _from_diagonal(node: Node) -> Any:
    shape = _shape(node)
    is_unit, places = node.texts("diag") == ["U"], np.arange(shape[0])
    values = np.ones(shape[0]) if is_unit else _values(node.attributes.get("x"))
    matrix = from_triplets(places, places, values, shape)
    return _named(_typed(matrix, _letters(node)[0]), slot_names(node, shape))


@decodes("indMatrix", "pMatrix")
def _from_indices(node: Node) -> Any:
    shape, picked = _shape(node), _integers(node.attributes.get("perm")) - 1
    places = [np.arange(len(picked)), picked]
    by_column = "margin" in node.attributes and list(_integers(node.attributes["margin"])) == [2]
    rows, columns = reversed(places) if by_column else places
    matrix = from_triplets(rows, columns, np.ones(len(picked)), shape)
    return _named(matrix.astype(bool), slot_names(node, shape))


@decodes(*_DENSE)
def _from_dense(node: Node) -> Any:
    shape, cells = _shape(node), node.attributes.get("x", NULL)
    if cells.type not in (Type.DOUBLE, Type.LOGICAL):
        raise InvalidData("it is malformed (a matrix has no values)")
    symmetric = "uplo" in node.attributes and "diag" not in node.attributes
    if "uplo" in node.attributes:
        cells = numbers(cells.type, _from_triangle(node, cells.value, shape[0], symmetric))
    attributes = {"dim": node.attributes["Dim"]}
    names = [
        NULL if n is None else Node(Type.CHARACTER, n) for n in slot_names(node, shape, symmetric)
    ]
    if names != [NULL, NULL]:
        attributes["dimnames"] = Node(Type.LIST, names)
    return to_array(replace(cells, attributes=attributes))


def _from_triangle(node: Node, stored: Any, size: int, symmetric: bool) -> Any:
    """Fill a square from its one valid triangle, which is stored in a square or by itself."""
    if len(stored) not in (size * size, size * (size + 1) // 2):
        raise InvalidData("it is malformed (a matrix does not fill its dimensions)")
    # R stores by column, so these are transposed until the last line.
    valid = np.tri(size, dtype=bool)
    valid = valid if node.texts("uplo") == ["U"] else valid.T
    square = np.zeros((size, size), stored.dtype)
    square[valid] = stored[valid.ravel()] if len(stored) == size * size else stored
    if node.texts("diag") == ["U"]:
        np.fill_diagonal(square, 1)
    return (np.where(valid, square, square.T) if symmetric else square).T


@decodes("simple_triplet_matrix")
def _from_slam(node: Node) -> Any:
    fields = node.fields() or {}
    if fields.get("v", NULL).type not in (Type.DOUBLE, Type.INTEGER, Type.LOGICAL):
        return None
    size = np.concatenate([_values(fields.get(name)) for name in ("nrow", "ncol")])
    slots = {"Dim": numbers(Type.INTEGER, np.nan_to_num(size, nan=-1).clip(-1, 2**31 - 1))}
    if fields.get("dimnames", NULL).type is not Type.NULL:
        slots["Dimnames"] = fields["dimnames"]
    layout = Node(Type.S4, [], slots)
    rows, columns = (_integers(fields.get(name)) - 1 for name in "ij")
    matrix = from_triplets(rows, columns, _values(fields["v"]), shape := _shape(layout))
    matrix = _named(matrix, slot_names(layout, shape))
    matrix.r_class = node.classes
    return matrix


def _letters(node: Node) -> list[str]:
    return list(next(name for name in node.classes if name in _SPARSE or name in _DIAGONAL)[:3])


def _shape(node: Node) -> tuple[int, int]:
    shape = shape_of(node, "Dim")
    is_square = {"uplo", "diag"} & node.attributes.keys()
    if len(shape) != 2 or (is_square and shape[0] != shape[1]):
        raise InvalidData("it is malformed (invalid dimensions)")
    if max(shape) > _MAX_BARE_SIZE:
        raise InvalidData(
            f"it holds a matrix with more than {_MAX_BARE_SIZE:,} rows or columns: "
            "in R, save it as a dgCMatrix"
        )
    return shape


def _integers(node: Node | None) -> Ids:
    if node is None or node.type is not Type.INTEGER:
        raise InvalidData("it is malformed (a sparse matrix has no indices)")
    return np.asarray(node.value)


def _values(node: Node | None) -> Any:
    if node is None or node.type not in (Type.DOUBLE, Type.INTEGER, Type.LOGICAL):
        raise InvalidData("it is malformed (a matrix has no values)")
    if node.type is Type.DOUBLE:
        return node.value
    return np.where(node.value == NA_INTEGER, np.nan, node.value)


def _expanded(node: Node, size: int) -> Any:
    """Return the row or column of each value, given where each row or column starts."""
    starts = _integers(node.attributes.get("p")).astype(np.int64)
    count = len(_integers(node.attributes.get("i") or node.attributes.get("j")))
    if len(starts) != size + 1 or starts[0] or starts[-1] != count or (np.diff(starts) < 0).any():
        raise InvalidData("it is malformed (a sparse matrix's indices are out of range)")
    return np.repeat(np.arange(size), np.diff(starts))


def _typed(matrix: Any, kind: str) -> Any:
    """Make a logical matrix boolean, unless it holds NA, which only floats can."""
    if kind == "d":
        return matrix
    matrix.data = np.sign(matrix.data)
    return matrix if np.isnan(matrix.data).any() else matrix.astype(bool)


def _named(matrix: Any, names: Names) -> Any:
    matrix.dimnames = tuple(None if part is None else part.to_pylist() for part in names)
    return matrix
