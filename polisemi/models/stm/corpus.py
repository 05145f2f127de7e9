"""stm's form of a corpus: for each document, a matrix of words' numbers from 1 over counts."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from polisemi._dfm.coerce import as_dfm, bare_dfm
from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import offsets_of
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, plural, warn
from polisemi.interface.r_lists import RList
from polisemi.models.topic_model import check_counts
from polisemi.text.collation import alphabetical

type StmDocuments = Dfm | Mapping[str, ArrayLike] | Sequence[ArrayLike] | sparse.sparray
type Vocab = Collection[str] | None


def by_document(x: Dfm, origin: int = 1) -> dict[str, Any]:
    """Return each document's matrix under its name."""
    cells = np.array([x.matrix.indices + origin, x.matrix.data], dtype=np.int32)
    parts = (cells[:, start:stop] for start, stop in pairwise(x.matrix.indptr.tolist()))
    documents = dict(zip(x.documents.names.to_pylist(), parts, strict=True))
    if len(documents) < len(x):
        raise ValueError("documents share a name: merge them with dfm_compress(), or rename them")
    return documents


def like(documents: StmDocuments, x: Dfm, origin: int = 1) -> Any:
    """Return the matrices of `x`, under names only if these documents had any."""
    named = by_document(x, origin)
    return named if isinstance(documents, Dfm | Mapping) else RList(named.values())


def as_stm_has_it(x: Dfm) -> Dfm:
    """Return a dfm in alphabetical order, without empty documents and unused features."""
    order, used, filled = alphabetical(x.features), x.column_sums() > 0, x.row_sums() > 0
    if not filled.all():
        empty = x.documents.names.filter(~filled).to_pylist()
        warn(f"dropped {plural(len(empty), 'empty document')}: {listing(empty)}")
    if unused := [x.features[i] for i in np.flatnonzero(~used)]:
        warn(f"dropped {plural(len(unused), 'unused feature')}: {listing(unused)}")
    return x.take(filled).take_features(order[used[order]])


def kept(value: Any, whole: object) -> Any:
    """Drop a covariate's rows for a dfm's empty documents, unless they are gone already."""
    if not isinstance(whole, Dfm) or whole.row_sums().all():
        return value
    if isinstance(value, str | None) or np.shape(value)[:1] != (len(whole),):
        return value
    rows = np.flatnonzero(whole.row_sums() > 0)
    if isinstance(value, pd.Series):
        return whole.documents.column("a covariate", value).array.take(rows)
    return (
        value.take(rows)
        if isinstance(value, pd.DataFrame | pd.Categorical)
        else np.asarray(value)[rows]
    )


def cells_of(documents: Any, width: int | None, origin: int | None = 1) -> sparse.csr_array:
    """Return the matrices as rows, with words in their given order. `origin` None is 0 or 1."""
    if isinstance(documents, Mapping) and {"documents", "vocab"} <= documents.keys():
        raise TypeError('documents is a whole corpus: pass its "documents", and its "vocab" apart')
    if not isinstance(documents, Mapping | list | tuple) or not len(documents):
        raise TypeError(
            f"documents must be a dfm, or a list or dict of matrices, got {check.shown(documents)}"
        )
    names = list(documents) if isinstance(documents, Mapping) else range(1, len(documents) + 1)
    given = documents.values() if isinstance(documents, Mapping) else documents
    parts = [np.asarray(part) for part in given]
    for name, part in zip(names, parts, strict=True):
        if part.ndim != 2 or len(part) != 2 or part.dtype.kind not in "iuf":
            raise ValueError(f'document "{name}" must be a matrix of words\' numbers over counts')
    words, counts = np.concatenate(parts, axis=1, dtype=np.float64)
    words -= int(words.all()) if origin is None else origin
    width = int(words.max(initial=-1)) + 1 if width is None else width
    offsets = offsets_of([part.shape[1] for part in parts])
    if (bad := ~((words >= 0) & (words < width) & (words == np.floor(words)))).any():
        name = names[np.searchsorted(offsets, bad.argmax(), "right") - 1]
        raise ValueError(f'document "{name}" has a word that is not numbered from 1 to {width}')
    return sparse.csr_array((counts, words.astype(np.int32), offsets), (len(parts), width))


def listed_counts(documents: Any, vocab: Vocab, origin: int | None = 1) -> Dfm:
    """Return a list of matrices as a dfm."""
    words = None if vocab is None else check.texts("vocab", vocab)
    matrix = cells_of(documents, None if words is None else len(words), origin)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    x = bare_dfm(
        matrix, list(map(str, documents)) if isinstance(documents, Mapping) else None, words
    )
    check_counts(x)
    return x


def stm_counts(documents: StmDocuments, vocab: Vocab = None, data: Any = None) -> Dfm:
    """Return any form of a corpus as the dfm that stm works on, with `data` as its docvars."""
    is_matrix = isinstance(documents, Dfm) or sparse.issparse(documents)
    if is_matrix and vocab is not None:
        hint = f": did you mean K={vocab}?" if np.isscalar(vocab) else ", so leave out vocab"
        raise ValueError(f"a dfm has its own features{hint}")
    x = as_dfm(documents) if is_matrix else listed_counts(documents, vocab)  # type: ignore[arg-type]
    check_counts(x)
    x = x if data is None else x.with_docvars(data)
    if isinstance(documents, Dfm):
        return as_stm_has_it(x)
    if is_matrix and not (used := x.column_sums() > 0).all():
        warn(f"dropped {plural(int((~used).sum()), 'unused feature')}")
        return x.take_features(np.flatnonzero(used))
    return x


def aligned_counts(documents: StmDocuments, vocab: Sequence[str], count: int) -> Dfm:
    """Return the `count` documents that a model was fitted to, with its features."""
    if isinstance(documents, Dfm):
        x = documents.match_features(vocab)
        x = x if len(x) == count else x.take(x.row_sums() > 0)
    else:
        x = stm_counts(documents) if sparse.issparse(documents) else listed_counts(documents, vocab)
    if len(x) != count:
        raise ValueError(
            f"the model has {plural(count, 'document')}, got {len(x):,}: pass those that it was "
            "fitted to"
        )
    return x


@public
def asSTMCorpus(
    documents: StmDocuments, vocab: Vocab = None, data: pd.DataFrame | None = None
) -> dict[str, Any]:
    """Return a corpus as a dict of stm's "documents", "vocab" and "data". R: `asSTMCorpus()`.

    Args:
        documents: A dfm, a sparse matrix, or a list or dict with a matrix for each document. Its
            first row numbers words from 1, and its second counts them.
        vocab: The words that such matrices number.
        data: A table with a row for each document. By default a dfm's docvars.

    >>> ps.asSTMCorpus(ps.dfm(ps.tokens("war tax war")))["documents"]["text1"].tolist()
    [[1, 2], [1, 2]]
    """
    x = stm_counts(documents, vocab, data)
    if isinstance(documents, Dfm):
        data = x.documents.docvars()
    elif not sparse.issparse(documents):
        return {"documents": documents, "vocab": vocab, "data": data}
    return {"documents": by_document(x), "vocab": list(x.features), "data": data}
