"""as_dfm(), as_fcm() and as_matrix()."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol, cast, runtime_checkable

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._corpus.object import Corpus
from polisemi._dfm import fcm_object
from polisemi._dfm.cells import from_dense
from polisemi._dfm.checks import checked_sparse
from polisemi._dfm.fcm_object import Fcm
from polisemi._dfm.matrix import FeatureMatrix
from polisemi._dfm.object import SETTINGS, Dfm
from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import offsets_of
from polisemi.display.labels import label
from polisemi.frames.alignment import names_of
from polisemi.frames.foreign import from_foreign
from polisemi.frames.tables import has_class
from polisemi.interface import check
from polisemi.interface.calls import public, register
from polisemi.interface.messages import listing, plural
from polisemi.interface.types import ArrowTable
from polisemi.objects.documents import Documents
from polisemi.objects.generics import as_matrix as as_matrix
from polisemi.objects.metadata import Metadata

Names = Sequence[str] | None
type Matrix = FeatureMatrix | pd.DataFrame | np.ndarray | sparse.sparray | sparse.spmatrix
type Bag = Iterable[tuple[int, float]]  # a document in gensim, as ids and counts

_TRIPLETS = ["document", "feature", "frequency"]
_ID_COLUMN = re.compile(r"doc[_. ]?id|Unnamed: 0", re.IGNORECASE)  # read_csv() calls an index that


@runtime_checkable
class _HasDfm(Protocol):
    def as_dfm(self) -> Dfm: ...


@public
def as_dfm(
    x: Matrix | ArrowTable | Iterable[Bag] | _HasDfm,
    *,
    docnames: Iterable[Hashable] | None = None,
    featnames: Collection[Hashable] | None = None,
) -> Dfm:
    """Return a table or matrix of numbers as a dfm. R: `as.dfm()`.

    Args:
        x: A 2-D NumPy or SciPy array. Or a table of pandas, polars or Arrow, with a row for each
            document (named by its index or by `doc_id`), or with the columns `document`,
            `feature` and `frequency`. Or a gensim corpus, whose documents are (id, count) pairs.
            Or, from `read_rds()`, any of Matrix's classes, or tm's document-term or term-document
            matrix. Or an LSA, for its `matrix_low_rank`.
        docnames: Names for the rows. By default an array's are `text1`, `text2` ...
        featnames: Names for the columns, as a list, or a gensim Dictionary or other mapping from
            ids. By default an array's are `feat1`, `feat2` ...

    >>> ps.featnames(ps.as_dfm(pd.DataFrame({"tax": [2, 0], "war": [1, 1]}, index=["a", "b"])))
    ['tax', 'war']
    """
    x = x.as_dfm() if isinstance(x, _HasDfm) else x
    if isinstance(x, Dfm) and docnames is None and featnames is None:
        return x
    index = x.index if isinstance(x, pd.DataFrame) else None
    x = from_foreign(x)
    if isinstance(featnames, Mapping):
        featnames = [
            featnames.get(i, f"feat{i + 1}") for i in range(max(featnames, default=-1) + 1)
        ]
    if isinstance(x, pd.DataFrame) and x.shape[1] == 3 and set(x.columns) == set(_TRIPLETS):
        x, index = _from_triplets(x), None
    elif isinstance(x, pd.DataFrame) and (field := _id_column(x)) is not None:
        ids = Documents.create(len(x), x[field]).name_index
        x, index = x.drop(columns=field).set_axis(ids), None
    elif check.is_vector(x) and not (hasattr(x, "shape") or isinstance(x, Corpus | Tokens)):
        x = _from_bags(x, 0 if featnames is None else len(featnames))
    matrix, rows, columns = _parts(x, "as_dfm")
    if has_class(x, "TermDocumentMatrix"):
        matrix, rows, columns = sparse.csr_array(matrix.T), columns, rows
    if rows is None and isinstance(x, pd.DataFrame) and not has_class(x, "matrix"):
        rows = [str(i + 1) for i in range(len(x))]  # R's automatic row names
    rows = rows if docnames is None else _given("docnames", docnames, matrix.shape[0])
    columns = columns if featnames is None else _given("featnames", featnames, matrix.shape[1])
    result = bare_dfm(matrix, rows, columns)
    if index is None or docnames is not None:
        return result
    return replace(result, documents=Documents.of_rows(index, result.documents.names))


def _id_column(table: pd.DataFrame) -> Any:
    """Return the name of the column that identifies the documents, if one does."""
    found = [name for name in table.columns.tolist() if _ID_COLUMN.fullmatch(str(name))]
    if names_of(table.index) is not None:  # as from to_pandas(), where such a column is a word
        found = [name for name in found if table.dtypes[[name]].iloc[0].kind != "f"]
    if len(found) > 1:
        raise ValueError(f"the columns {listing(found)} all identify the documents: keep one")
    return next(iter(found), None)


def _given(argument: str, names: Any, count: int) -> list[str]:
    items = check.vector(names)
    if len(labels := items if set(map(type, items)) == {str} else list(map(label, items))) != count:
        raise ValueError(f"{argument} must hold {plural(count, 'name')}, got {len(labels):,}")
    return labels


def _from_triplets(table: pd.DataFrame) -> Any:
    """Add up the cells of a long table. Categories that never occur are empty rows or columns."""
    if table[_TRIPLETS[:2]].isna().any(axis=None):
        raise ValueError("a document or a feature has no name: drop those rows with dropna()")
    (rows, documents), (columns, features) = (
        (column.cat.codes, column.cat.categories)
        if column.dtype == "category"
        else column.factorize()
        for column in (table["document"], table["feature"])
    )
    values = _numbers(table[["frequency"]])[:, 0]
    matrix: Any = sparse.coo_array((values, (rows, columns)), (len(documents), len(features)))
    matrix.dimnames = list(map(label, documents)), list(map(label, features))
    return matrix


def _from_bags(bags: Iterable[Any], width: int) -> sparse.csr_array:
    try:
        rows = [np.array(list(bag) or np.empty((0, 2)), dtype=np.float64) for bag in bags]
        ids, counts = np.concatenate([np.empty((0, 2)), *rows]).T
    except TypeError, ValueError:
        raise TypeError(
            f"as_dfm() cannot convert {check.shown(bags)}: pass a DataFrame or an array, or a "
            "gensim corpus"
        ) from None
    if not ((ids >= 0) & (ids == np.trunc(ids)) & (ids < 2**31 - 1)).all():
        raise ValueError("the ids in a gensim corpus must be whole numbers from 0, below 2**31")
    shape = len(rows), max(width, int(ids.max(initial=-1)) + 1)
    return sparse.csr_array((counts, ids.astype(np.int64), offsets_of(list(map(len, rows)))), shape)


def bare_dfm(matrix: sparse.csr_array, rows: Names, columns: Names) -> Dfm:
    """Return a dfm with no docvars and default settings."""
    if rows is not None and len(set(rows)) < len(rows):
        repeated = [name for name, count in Counter(rows).items() if count > 1]
        raise ValueError(f"the rows of a new dfm need unique names, but {listing(repeated)} repeat")
    return Dfm(
        matrix=matrix,
        features=_features(columns, matrix.shape[1]),
        documents=Documents.create(matrix.shape[0], rows),
        metadata=Metadata(object=dict(SETTINGS)),
    )


@public
def as_fcm(x: Matrix) -> Fcm:
    """Return a table or matrix of numbers as an fcm. R: `as.fcm()`.

    Args:
        x: A DataFrame with the same names on both axes, or a 2-D NumPy or SciPy array.

    >>> ps.featnames(ps.as_fcm(pd.DataFrame([[0, 2], [2, 0]], ["tax", "war"], ["tax", "war"])))
    ['tax', 'war']
    """
    if isinstance(x, Fcm):
        return x
    matrix, rows, columns = _parts(x, "as_fcm")
    if rows != columns:
        raise ValueError("an fcm must have the same names, in order, for its rows and its columns")
    return Fcm(
        matrix=matrix,
        row_features=_features(rows, matrix.shape[0]),
        features=_features(columns, matrix.shape[1]),
        metadata=Metadata(object=dict(fcm_object.SETTINGS)),
    )


def _features(names: Names, count: int) -> tuple[str, ...]:
    return tuple(f"feat{i + 1}" for i in range(count)) if names is None else tuple(names)


def _parts(x: Any, verb: str) -> tuple[sparse.csr_array, Names, Names]:
    """Return the numbers in a matrix that nothing else can change, and the names, if any."""
    if isinstance(x, FeatureMatrix):
        return x.matrix, x.rows.names.to_pylist(), list(x.features)
    rows = columns = None
    if isinstance(x, pd.DataFrame):
        unnamed = x.index.has_duplicates and names_of(x.index) is None  # as from pd.concat()
        rows, columns, x = None if unnamed else _names(x.index), _names(x.columns), _numbers(x)
    elif np.ma.is_masked(x):
        raise ValueError(f"{verb}() cannot tell what masked cells count: call .filled(0) first")
    is_sparse = sparse.issparse(x)
    if not (is_sparse or isinstance(x, np.ndarray)):
        hint = "use dfm()" if isinstance(x, Tokens) else "pass a DataFrame or an array"
        raise TypeError(f"{verb}() cannot convert {check.shown(x)}: {hint}")
    if x.ndim != 2 or x.dtype.kind not in "biuf":
        raise TypeError(f"{verb}() needs two dimensions of numbers, got {x.ndim} of {x.dtype}")
    matrix = checked_sparse(x) if is_sparse else from_dense(np.asarray(x, dtype=np.float64))
    if hasattr(x, "dimnames"):  # as read_rds() and convert() leave them
        rows, columns = (
            None if names is None else _given(f"dimnames[{axis}]", names, x.shape[axis])
            for axis, names in enumerate(x.dimnames)
        )
    return matrix, rows, columns


def _names(index: "pd.Index[Any]") -> Names:
    index = index if (names := names_of(index)) is None else names
    if index.dtype == "str" and not index.hasnans:
        return index.tolist()
    return None if index.equals(pd.RangeIndex(len(index))) else list(map(label, index.tolist()))


def _numbers(table: pd.DataFrame) -> Any:
    kinds = table.dtypes
    if not all(map(pd.api.types.is_numeric_dtype, set(kinds.to_numpy()))):
        other = [name for name, kind in kinds.items() if not pd.api.types.is_numeric_dtype(kind)]
        raise TypeError(
            f"every column must hold numbers, unlike {listing(other)}: "
            "move names to the index with set_index(), and drop the rest"
        )
    if len(kinds) and all(isinstance(k, pd.SparseDtype) and k.fill_value == 0 for k in kinds):
        return cast("Any", table).sparse.to_coo()
    return table.to_numpy(np.float64, na_value=np.nan)


@register(as_matrix, sparse.sparray)
def _as_dense(x: Any) -> pd.DataFrame:
    rows, columns = getattr(x, "dimnames", (None, None))
    return pd.DataFrame(x.toarray(), rows, columns, copy=False)
