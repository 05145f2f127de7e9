"""The `embeddings=` and `texts=` arguments of the seeded HMM."""

import os
from typing import Any

import numpy as np

from polisemi._corpus.object import Corpus
from polisemi._dfm.object import Dfm
from polisemi.interface import check
from polisemi.interface.messages import plural
from polisemi.models.embeddings import DEFAULT_MODEL, Vectors, embedded, unit_rows
from polisemi.stats.units import check_same_documents


def sentence_vectors(x: Dfm, embeddings: Any, texts: Any, *, plain: bool = False) -> Vectors:
    """Return a vector of length 1 for each row of `x`, or zeros where it has no feature."""
    worded = x.row_sums() > 0
    if embeddings is True or isinstance(embeddings, str | os.PathLike):
        wanted = [text if keep else "" for text, keep in zip(_texts(x, texts), worded, strict=True)]
        return embedded(wanted, DEFAULT_MODEL if embeddings is True else embeddings, plain=plain)
    if len(getattr(embeddings, "shape", ())) != 2:
        raise TypeError(
            "embeddings must be True, a model's name or folder, or a matrix, "
            f"got {check.shown(embeddings)}"
        )
    vectors = np.asarray(embeddings, dtype=np.float32)
    if len(vectors) != len(x) or not np.isfinite(vectors).all():
        raise ValueError(
            f"embeddings needs a row of finite numbers for each of {plural(len(x), 'document')}, "
            f"got {plural(len(vectors), 'row')}"
        )
    return unit_rows(vectors * worded[:, None])


def _texts(x: Dfm, texts: Any) -> list[str]:
    if texts is None:
        words = np.array([name.replace(x.concatenator, " ") for name in x.features], dtype=object)
        return [" ".join(words[row]) for row in np.split(x.matrix.indices, x.matrix.indptr[1:-1])]
    if isinstance(texts, Corpus):
        check_same_documents(x.documents, texts.documents, "texts")
        return list(texts.texts.to_pylist())
    return check.texts("texts", x.documents.column("texts", texts))
