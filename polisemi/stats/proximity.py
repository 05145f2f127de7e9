"""textstat_simil() and textstat_dist()."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from scipy import sparse

from polisemi._dfm.cells import transposed
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Floats, offsets_of
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import warn
from polisemi.interface.types import Margin
from polisemi.objects.equality import same
from polisemi.objects.generics import as_data_frame
from polisemi.stats import pairs
from polisemi.stats.proximities import Proximities, mirrored
from polisemi.stats.tables import Picks, picked
from polisemi.text.strings import Strings

__all__ = ["Proximities", "as_data_frame", "textstat_dist", "textstat_simil"]

type Similarity = Literal[
    "correlation", "cosine", "jaccard", "ejaccard", "dice", "edice", "hamann", "simple matching"
]
type Distance = Literal["euclidean", "manhattan", "maximum", "canberra", "minkowski"]


@public
def textstat_simil(
    x: Dfm,
    y: Dfm | None = None,
    *,
    selection: Picks | None = None,
    margin: Margin = "documents",
    method: Similarity | Literal["hamman"] = "correlation",
    min_simil: float | None = None,
) -> Proximities:
    """Return the similarity of each pair of documents or features. R: `textstat_simil()`.

    Args:
        x: A dfm, which gives the rows of the result.
        y: A dfm that gives the columns. The default is `x`.
        selection: An older form of `y`: items of `x` by name, position from 1, or mask.
        margin: Compare "documents" or "features".
        method: "correlation", "cosine", "ejaccard" or "edice" on the values, or "jaccard", "dice",
            "hamann" or "simple matching" on which of them are not 0.
        min_simil: Keep only similarities of at least this, in a sparse matrix.

    >>> ps.textstat_simil(ps.dfm(ps.tokens(["tax and spend", "tax tax"])), method="cosine")
    textstat_simil object; method = "cosine"
          text1 text2
    text1 1.000 0.577
    text2 0.577 1.000
    """
    method = "hamann" if method == "hamman" else method  # as older versions of R spell it
    if min_simil is not None:
        min_simil = check.number("min_simil", min_simil, -1, 1)
    return _compared("textstat_simil", x, y, selection, margin, method, min_simil=min_simil)


@public
def textstat_dist(
    x: Dfm,
    y: Dfm | None = None,
    *,
    selection: Picks | None = None,
    margin: Margin = "documents",
    method: Distance = "euclidean",
    p: float = 2,
) -> Proximities:
    """Return the distance between each pair of documents or features. R: `textstat_dist()`.

    Args:
        x: A dfm, which gives the rows of the result.
        y: A dfm that gives the columns. The default is `x`.
        selection: An older form of `y`: items of `x` by name, position from 1, or mask.
        margin: Compare "documents" or "features".
        method: "euclidean", "manhattan", "maximum", "canberra" or "minkowski".
        p: The power of the Minkowski distance.

    >>> ps.textstat_dist(ps.dfm(ps.tokens(["tax and spend", "tax tax"])), method="manhattan")
    textstat_dist object; method = "manhattan"
          text1 text2
    text1     0     3
    text2     3     0
    """
    power = check.number("p", p)
    if method == "minkowski" and power <= 0:
        raise ValueError(f"p must be above 0, got {p}")
    return _compared("textstat_dist", x, y, selection, margin, method, p=power)


def _compared(
    kind: str,
    x: Dfm,
    y: Dfm | None,
    selection: Picks | None,
    margin: str,
    method: str,
    *,
    p: float = 2.0,
    min_simil: float | None = None,
) -> Proximities:
    check_dfm(x)
    if selection is not None:
        warn("selection is deprecated: pass those documents or features of x as y")
    if y is None and selection is not None:
        chosen = picked("selection", selection, _names(x, margin), margin[:-1])
        y = x.take(chosen) if margin == "documents" else x.take_features(chosen)
    y = x if y is None else check_dfm(y, "y")
    rows, columns = _names(x, margin), _names(y, margin)
    if not (len(rows) and len(columns)):
        raise ValueError(f"{'y' if len(rows) else 'x'} has no {margin} to compare")

    left, right = _aligned(x, y, margin)
    symmetric = rows.equals(columns) and (x is y or same(left, right))
    blocks = pairs.blocks(left, None if symmetric else right, method, p)
    shape = len(rows), len(columns)
    return Proximities(
        matrix=(
            _dense(blocks, shape, symmetric)
            if min_simil is None
            else _sparse(blocks, shape, symmetric, min_simil)
        ),
        rows=rows,
        columns=columns,
        type=kind,
        method=method,
        margin=margin,
        symmetric=symmetric,
        min_simil=min_simil,
        labels=tuple(m.documents.own_index if margin == "documents" else None for m in (x, y)),
    )


def _names(x: Dfm, margin: str) -> Strings:
    return x.documents.names if margin == "documents" else x.column_names


def _aligned(x: Dfm, y: Dfm, margin: str) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Return two matrices with the same columns, and a row for each item to compare."""
    if margin == "documents":
        if x.features == y.features and len(set(x.features)) == len(x.features):
            return x.matrix, y.matrix
        features = list(dict.fromkeys(x.features + y.features))
        return x.match_features(features).matrix, y.match_features(features).matrix
    if not x.documents.names.equals(y.documents.names):
        raise ValueError("to compare features, x and y must have the same documents in one order")
    left = transposed(x.matrix)
    return left, left if x is y else transposed(y.matrix)


def _dense(blocks: Iterable[tuple[int, Floats]], shape: tuple[int, int], symmetric: bool) -> Floats:
    matrix = np.empty(shape, order="F")
    for low, block in blocks:
        high = low + len(block)
        if symmetric:
            block[:, low:] += np.tril(block[:, low:], -1).T
            matrix[low:high, :low] = block[:, :low]
        matrix[: block.shape[1], low:high] = block.T
    return matrix


def _sparse(
    blocks: Iterable[tuple[int, Floats]], shape: tuple[int, int], symmetric: bool, least: float
) -> sparse.csc_array:
    values, rows, lengths = [], [], []
    for low, block in blocks:
        kept = ~(block < least)  # R keeps NaN
        if symmetric:
            kept[:, low:] = np.tril(kept[:, low:])
        columns, found = np.divmod(np.flatnonzero(kept), block.shape[1])
        values.append(block[columns, found])
        rows.append(found.astype(np.int32))
        lengths.append(np.bincount(columns, minlength=len(block)))
    parts = np.concatenate(values), np.concatenate(rows), offsets_of(np.concatenate(lengths))
    matrix = sparse.csc_array(parts, shape=shape)
    return mirrored(matrix) if symmetric else matrix
