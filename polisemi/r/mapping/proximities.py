"""quanteda.textstats's similarities and distances, which extend four classes of Matrix."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from polisemi.compute.arrays import Floats
from polisemi.r.format.nodes import NULL, InvalidData, Node, Type, character, numbers
from polisemi.r.mapping.matrices import from_triplets, s4_class, shape_of, slot_names
from polisemi.r.mapping.values import decodes, unpatched
from polisemi.stats.proximities import Proximities, mirrored

_LABELS = ("method", "margin", "type")


@decodes(
    "textstat_dist",
    "textstat_dist_symm",
    "textstat_simil",
    "textstat_simil_symm",
    "textstat_simil_sparse",
    "textstat_simil_symm_sparse",
)
def _to_proximities(node: Node) -> Proximities | None:
    """Before quanteda 1.5 these classes were not S4 matrices, and those are left plain."""
    if len(shape := shape_of(node, "Dim")) != 2:
        return None
    nrow, ncol = shape
    labels = {name: next(iter(node.texts(name)), "") for name in _LABELS}
    symmetric = "_symm" in node.classes[0]
    rows, columns = slot_names(node, shape, symmetric)
    if (
        rows is None
        or columns is None
        or (len(rows), len(columns)) != shape
        or not all(labels.values())
    ):
        raise InvalidData("it is malformed (proximities without their names or method)")

    values, least = _slot(node, "x", Type.DOUBLE), None
    matrix: Floats | sparse.csc_array
    if node.classes[0].endswith("_sparse"):
        least = float(_slot(node, "min_simil", Type.DOUBLE, 1)[0])
        i, j = (_slot(node, name, Type.INTEGER, len(values)) for name in "ij")
        matrix = from_triplets(i, j, values, shape)
        matrix = mirrored(matrix) if symmetric else matrix
    elif symmetric:
        _slot(node, "x", Type.DOUBLE, nrow * (nrow + 1) // 2)
        half = np.tri(nrow, dtype=np.bool_)
        half = half.T if node.texts("uplo") == ["L"] else half
        matrix = np.empty(shape, order="F")
        matrix[half] = matrix.T[half] = values
    else:
        matrix = _slot(node, "x", Type.DOUBLE, nrow * ncol).reshape(shape, order="F")
    return Proximities(
        matrix=matrix,
        rows=rows.fill_null("NA"),
        columns=columns.fill_null("NA"),
        symmetric=symmetric,
        min_simil=least,
        **labels,
    )


def _slot(node: Node, name: str, kind: Type, length: int | None = None) -> NDArray[Any]:
    slot = node.attributes.get(name, NULL)
    # R keeps a min_simil of 0L as an integer.
    if slot.type not in (kind, Type.INTEGER) or length not in (None, len(slot.value)):
        raise InvalidData(f'it is malformed (proximities with a bad slot "{name}")')
    return np.asarray(slot.value, dtype=np.float64 if kind is Type.DOUBLE else np.int32)


@unpatched.register
def _from_proximities(x: Proximities) -> Node:
    slots = {} if x.min_simil is None else {"min_simil": numbers(Type.DOUBLE, [x.min_simil])}
    slots |= {name: character(getattr(x, name)) for name in _LABELS}
    slots["Dim"] = numbers(Type.INTEGER, x.shape)
    slots["Dimnames"] = Node(Type.LIST, [Node(Type.CHARACTER, n) for n in (x.rows, x.columns)])
    if isinstance(x.matrix, np.ndarray):
        by_column = x.matrix.T
        values = (
            by_column[np.tri(len(x.rows), dtype=np.bool_)] if x.symmetric else by_column.ravel()
        )
    else:
        rows, columns, values = x.cells()
        slots |= {"i": numbers(Type.INTEGER, rows), "j": numbers(Type.INTEGER, columns)}
    slots["x"] = numbers(Type.DOUBLE, values)
    if x.symmetric:
        slots["uplo"] = character("U")
    kind = x.type + "_symm" * x.symmetric + "_sparse" * (x.min_simil is not None)
    slots |= {"factors": Node(Type.LIST, []), "class": s4_class(kind, "quanteda.textstats")}
    return Node(Type.S4, [], slots, is_s4=True)
