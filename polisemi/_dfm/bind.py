"""rbind() and cbind()."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from polisemi._dfm.cells import moved, side_by_side, submatrix
from polisemi._dfm.coerce import as_dfm
from polisemi._dfm.create import distinct
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Positions
from polisemi.frames.alignment import places, reordering
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, warn
from polisemi.objects.stacking import stacked


@public
def rbind(x: Dfm, /, *others: Dfm) -> Dfm:
    """Return one dfm with the documents of all, and the features of any. R: `rbind()`.

    Args:
        x: The first dfm, whose metadata is kept.
        *others: More dfms. Documents of the same name stay apart: see `dfm_compress()`.

    >>> ps.rbind(ps.dfm(ps.tokens({"a": "tax"})), ps.dfm(ps.tokens({"b": "war"}))).to_pandas()
       tax  war
    a  1.0  0.0
    b  0.0  1.0
    """
    if isinstance(x, list | tuple):
        raise TypeError("rbind() takes each dfm as an argument: for a list, call rbind(*dfms)")
    parts = [check_dfm(part, "each argument") for part in (x, *others)]
    if not others:
        return x
    columns, features = distinct(list(chain.from_iterable(part.features for part in parts)))
    targets = np.split(columns, np.cumsum([part.shape[1] for part in parts[:-1]]))
    blocks = map(partial(_widened, ncol=len(features)), parts, targets, strict=True)
    matrix = sparse.vstack(list(blocks), format="csr")
    matrix.has_canonical_format = True
    documents = stacked([part.documents for part in parts])
    return replace(x, matrix=matrix, features=tuple(features), documents=documents)


def _widened(x: Dfm, columns: Positions, ncol: int) -> sparse.csr_array:
    matrix = x.matrix
    if np.array_equal(columns, np.arange(len(columns))):
        return sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), (len(x), ncol))
    return moved(matrix, columns, ncol, zeros=np.bincount(columns).max() == 1)


@public
def cbind(*parts: Dfm | ArrayLike, **columns: ArrayLike) -> Dfm:
    """Return one dfm with the columns of all the arguments. R: `cbind()`.

    The first argument gives the names, docvars and metadata. Rows go by position, unless they are
    the same documents in another order.

    Args:
        *parts: Dfms, tables or 2-D arrays of numbers, numbers for each document, or one number for
            all. At least one must be a dfm. Features of the same name stay apart.
        **columns: More numbers, each under its feature's name.

    >>> ps.cbind(ps.dfm(ps.tokens(["tax", "tax tax"])), year=[1990, 2001]).to_pandas()
           tax    year
    text1  1.0  1990.0
    text2  2.0  2001.0
    """
    given = [*((None, part) for part in parts), *columns.items()]
    model = next((part for _, part in given if isinstance(part, Dfm)), None)
    if model is None:
        raise TypeError("cbind() needs at least one dfm: make one with dfm() or as_dfm()")
    dfms = [_as_columns(part, name, model) for name, part in given]
    first, *rest = dfms = [x for x in dfms if x.shape != (0, 0)] or dfms
    if len(sizes := dict.fromkeys(map(len, dfms))) > 1:
        raise ValueError(
            f"cbind() needs equal numbers of rows, got {' and '.join(map(str, sizes))}"
        )
    orders = [reordering(first.documents.index, x.documents.index, "a later part") for x in rest]
    paired = list(zip(rest, orders, strict=True))
    if not all(o is not None or x.documents.names.equals(first.documents.names) for x, o in paired):
        warn("the documents' names differ: rows are paired by position, and keep the first names")
    if shared := _shared([x.features for x in dfms]):
        warn(f"the features {listing(shared)} now repeat: dfm_compress() adds them up")
    later = (x.matrix if order is None else submatrix(x.matrix, order) for x, order in paired)
    matrix = side_by_side([first.matrix, *later])
    return replace(first, matrix=matrix, features=tuple(chain(*(x.features for x in dfms))))


def _shared(lists: list[tuple[str, ...]]) -> list[str]:
    """Return the names that are in several lists, in order of first use."""
    *others, longest = sorted(lists, key=len)
    owners = Counter(chain.from_iterable(map(set, others)))
    owners.update(owners.keys() & longest)
    shared = {name for name, count in owners.items() if count > 1}
    return list(dict.fromkeys(filter(shared.__contains__, chain(*lists)))) if shared else []


def _as_columns(part: Any, name: str | None, model: Dfm) -> Dfm:
    if len(getattr(part, "shape", ())) == 2:
        x = as_dfm(part)
        if isinstance(part, Dfm) or len(x) != len(model):
            return x
        if isinstance(part, pd.DataFrame):
            if x.documents.own_index is None:  # it has names
                return x
            if (order := places(model.documents.index, part.index, "the table")) is not None:
                x = x.take(order)
    else:
        column = model.documents.column(name or "a vector", part)
        x = as_dfm(column.to_frame(name or getattr(part, "name", None) or "feat1"))
    return replace(x, documents=model.documents.with_variables(None))
