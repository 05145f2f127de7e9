"""convert()."""

from typing import Any, Literal, overload

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from polisemi._corpus.object import Corpus
from polisemi._dfm.cells import transposed
from polisemi._dfm.matrix import FeatureMatrix
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import warn
from polisemi.io.json_records import json_records
from polisemi.models.stm.corpus import as_stm_has_it, by_document
from polisemi.objects.immutable import detached
from polisemi.text import strings

type _Table = Literal["data.frame", "matrix", "austin", "lsa", "pandas"]
type _Parts = Literal["tripletlist", "lda", "stm", "gensim"]
type _Sparse = Literal["topicmodels", "tm", "scipy"]
type _ForMatrix = _Table | _Parts | _Sparse | Literal["arrow"]

_FOR_TOPIC_MODELS = ("lda", "stm", "topicmodels")


@overload
def convert(x: Corpus, to: Literal["data.frame"] | None = None) -> pd.DataFrame: ...
@overload
def convert(x: Corpus, to: Literal["json"], *, pretty: bool = False) -> str: ...
@overload
def convert(x: FeatureMatrix, to: _Table, *, docid_field: str = "doc_id") -> pd.DataFrame: ...
@overload
def convert(
    x: FeatureMatrix,
    to: _Parts | None = None,
    *,
    docvars: pd.DataFrame | None = None,
    omit_empty: bool = True,
) -> dict[str, Any]: ...
@overload
def convert(x: FeatureMatrix, to: _Sparse, *, omit_empty: bool = True) -> sparse.csr_array: ...
@overload
def convert(x: FeatureMatrix, to: Literal["arrow"]) -> pa.Table: ...
@public
def convert(
    x: Corpus | FeatureMatrix,
    to: _ForMatrix | Literal["json"] | None = None,
    *,
    docvars: pd.DataFrame | None = None,
    omit_empty: bool = True,
    docid_field: str = "doc_id",
    pretty: bool = False,
) -> Any:
    """Return a corpus, dfm or fcm in a form that other software takes. R: `convert()`.

    Args:
        x: A corpus, a dfm or an fcm.
        to: For a corpus, "data.frame" (the default) has `doc_id`, `text` and the docvars, and
            "json" is a string of its rows, with numbers rounded to four decimals as in R.
            For a matrix:
            "data.frame" is dense, with the names in its first column.
            "matrix" and "austin" are `as_matrix(x)`, and "lsa" is its transpose.
            "tripletlist" is a dict of `document`, `feature` and `frequency` for the stored cells.
            The names are pandas Categoricals.
            "tm" is a SciPy array with the names in `.dimnames`, and "topicmodels" one of counts.
            "lda" (the default) is a dict of `documents` and `vocab`. Each document is an array of
            two rows: places in `vocab` from 0, and counts.
            "stm" is like "lda" with places from 1, a sorted `vocab`, and the docvars as `meta`.
            It drops empty documents and features, with a warning.
            "scipy" is the same as "tm", "pandas" is a sparse DataFrame, and "arrow" is the
            "tripletlist" as an Arrow table. `as_dfm()` takes each of these back.
            "gensim" is a dict of the `corpus` and the `id2word` that gensim's models take.
        docvars: For "stm", a DataFrame to use in place of the docvars.
        omit_empty: For "lda" and "topicmodels", leave out empty documents.
        docid_field: For a matrix as a "data.frame", the name of the first column.
        pretty: For "json", indent the text.

    >>> ps.convert(ps.dfm(ps.tokens({"a": "tax war tax"})), "data.frame")
      doc_id  tax  war
    a      a  2.0  1.0
    """
    if not isinstance(x, Corpus | FeatureMatrix):
        raise TypeError(f"convert() takes a Corpus, a Dfm or an Fcm, got {check.shown(x)}")
    is_corpus = isinstance(x, Corpus)
    if to is None:
        to = "data.frame" if is_corpus else "lda"
    check.choice("to", to, ["data.frame", "json"] if is_corpus else _ForMatrix)
    check.text("docid_field", docid_field)
    idle = {
        "docvars": docvars is not None and to != "stm",
        "omit_empty": not omit_empty and to not in ("lda", "topicmodels"),
        "docid_field": docid_field != "doc_id" and (is_corpus or to != "data.frame"),
        "pretty": pretty and to != "json",
    }
    for name in filter(idle.get, idle):
        warn(f'{name} has no effect on a {type(x).__name__} with to="{to}"')

    if isinstance(x, Corpus):
        table = _corpus_table(x)
        return json_records(table, pretty) if to == "json" else table
    if to in _FOR_TOPIC_MODELS:
        return _for_topic_model(check_dfm(x), to, docvars, omit_empty)
    if to == "tripletlist":
        return _triplets(x)
    if to == "arrow":
        return pa.table(_triplets(x))
    if to == "pandas":
        return _sparse_table(x)
    if to == "gensim":
        return _for_gensim(x)
    if to in ("tm", "scipy"):
        return _with_dimnames(x, np.float64)
    if to == "data.frame":
        return _matrix_table(x, docid_field)
    return x.to_pandas().T if to == "lsa" else x.to_pandas()


def _corpus_table(x: Corpus) -> pd.DataFrame:
    own = pd.DataFrame({"doc_id": x.documents.name_index, "text": strings.to_index(x.texts)})
    return x.documents.table(pd.concat([own, detached(x.documents.variables)], axis=1))


def _matrix_table(x: FeatureMatrix, docid_field: str) -> pd.DataFrame:
    if docid_field in x.features:
        raise ValueError(f'"{docid_field}" is also a feature: pass another docid_field')
    table = pd.DataFrame(np.asarray(x), columns=list(x.features), copy=False)
    table.insert(0, docid_field, x.rows.name_index)
    return x.documents.table(table) if isinstance(x, Dfm) else table


def _sparse_table(x: FeatureMatrix) -> pd.DataFrame:
    pandas: Any = pd
    columns = x.matrix.tocsc()
    labels = x.rows.index, list(x.features)
    table: pd.DataFrame = pandas.DataFrame.sparse.from_spmatrix(columns, *labels).fillna(0.0)
    # pandas fills the empty cells with NaN, so columns with a NaN of their own are made apart.
    for i in np.unique(x.matrix.indices[np.isnan(x.matrix.data)]).tolist():
        table.isetitem(i, pandas.arrays.SparseArray.from_spmatrix(columns[:, [i]]))
    return table


def _for_gensim(x: FeatureMatrix) -> dict[str, Any]:
    from gensim.corpora import Dictionary
    from gensim.matutils import Sparse2Corpus

    if len(set(x.features)) < len(x.features):
        raise ValueError("features share a name: merge them with dfm_compress()")
    words = Dictionary()
    words.token2id = {feature: i for i, feature in enumerate(x.features)}
    words.dfs = dict(enumerate(x.matrix.astype(bool).sum(axis=0).tolist()))
    words.cfs = dict(enumerate(x.column_sums().tolist()))
    words.num_docs, words.num_pos, words.num_nnz = len(x), int(x.matrix.sum()), x.matrix.nnz
    return {"corpus": Sparse2Corpus(x.matrix.copy(), documents_columns=False), "id2word": words}


def _triplets(x: FeatureMatrix) -> dict[str, Any]:
    columns = transposed(x.matrix)  # R lists the cells feature by feature
    features = np.repeat(np.arange(x.shape[1], dtype=np.int32), np.diff(columns.indptr))
    return {
        "document": strings.categorical(x.rows.names, columns.indices),
        "feature": strings.categorical(x.column_names, features),
        "frequency": columns.data,
    }


def _with_dimnames(x: FeatureMatrix, kind: Any) -> Any:
    matrix: Any = x.matrix.astype(kind, copy=True)
    matrix.dimnames = x.rows.names.to_pylist(), list(x.features)
    return matrix


def _for_topic_model(x: Dfm, to: str, docvars: Any, omit_empty: bool) -> Any:
    counts = x.matrix.data
    if x.is_weighted or not ((counts >= 0) & (counts == np.trunc(counts))).all():
        raise ValueError(f'to="{to}" needs whole counts: convert the dfm before it is weighted')
    if to == "stm":
        x = as_stm_has_it(x if docvars is None else x.with_docvars(docvars))
        return {
            "documents": by_document(x),
            "vocab": list(x.features),
            "meta": x.documents.docvars(),
        }
    filled = x.row_sums() > 0
    x = x.take(filled) if omit_empty and not filled.all() else x
    if to == "topicmodels":
        return _with_dimnames(x, np.int64)
    return {"documents": by_document(x, 0), "vocab": list(x.features)}
