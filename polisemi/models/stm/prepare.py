"""prepDocuments() and alignCorpus()."""

import math
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, note, plural
from polisemi.models.stm.corpus import StmDocuments, Vocab, like, listed_counts, stm_counts
from polisemi.rng.draws import draw_from
from polisemi.rng.rstream import Seed, open_stream


@public
def prepDocuments(
    documents: StmDocuments,
    vocab: Vocab = None,
    meta: pd.DataFrame | None = None,
    *,
    lower_thresh: float = 1,
    upper_thresh: float = math.inf,
    subsample: int | None = None,
    verbose: bool = True,
    seed: Seed = None,
) -> dict[str, Any]:
    """Return a corpus without its rarest and commonest words. R: stm's `prepDocuments()`.

    The dict has the "documents", "vocab" and "meta" that are left, the "words.removed", the
    numbers of the "docs.removed", the "tokens.removed", and each word's documents in "wordcounts".

    Args:
        documents: A dfm, or the documents in stm's form: see `asSTMCorpus()`.
        vocab: The words that those number.
        meta: A table with a row for each document. By default a dfm's docvars.
        lower_thresh: Remove words that are in this many documents or fewer.
        upper_thresh: Remove words that are in this many or more.
        subsample: First draw this many documents.
        verbose: Say what was removed.
        seed: A number or an `RStream` for that draw.

    >>> x = ps.dfm(ps.tokens(["tax war", "tax budget", "army"]))
    >>> out = ps.prepDocuments(x, verbose=False)
    >>> out["vocab"], out["docs.removed"].tolist()
    (['tax'], [3])
    """
    if isinstance(documents, Dfm):
        x = stm_counts(documents, vocab, meta)
        meta = x.documents.docvars()
    else:
        x = listed_counts(documents, check.texts("vocab", vocab), origin=None)
    _check_meta(meta, x)
    rows = np.arange(len(x))
    if subsample is not None:
        size = check.integer("subsample", subsample, 1, len(x))
        rows = draw_from(open_stream(seed)[0], len(x), size)
        x = x.take(rows)
    if (is_empty := x.row_sums() == 0).any():
        raise ValueError(f"document {listing(x.documents.name_index[is_empty])} has no words")
    counts, words = (
        np.bincount(x.matrix.indices, minlength=x.shape[1]),
        np.array(x.features, object),
    )
    low, high = (
        check.number("lower_thresh", lower_thresh),
        check.number("upper_thresh", upper_thresh),
    )
    is_kept = (counts > max(low, 0)) & (counts < high)
    if not is_kept.any():
        raise ValueError(f"no word is in more than {low:g} documents and in fewer than {high:g}")
    is_cut = (counts > 0) & ~is_kept
    x = x.take_features(np.flatnonzero(is_kept))
    is_left = x.row_sums() > 0
    if verbose and is_cut.any():
        note(
            f"Removed {is_cut.sum():,} of {plural(int((counts > 0).sum()), 'term')} for their "
            f"frequency, and {plural(int((~is_left).sum()), 'document')} with no words left."
        )
    return {
        "documents": like(documents, x.take(is_left)),
        "vocab": list(x.features),
        "meta": None if meta is None else meta.iloc[rows[is_left]],
        "words.removed": [*words[counts == 0], *words[is_cut]],
        "docs.removed": None if is_left.all() else np.flatnonzero(~is_left) + 1,
        "tokens.removed": int(counts[is_cut].sum()),
        "wordcounts": counts[counts > 0],
    }


@public
def alignCorpus(
    new: Mapping[str, Any] | Dfm, old_vocab: Vocab, *, verbose: bool = True
) -> dict[str, Any]:
    """Return a new corpus with its words numbered as in an old one. R: stm's `alignCorpus()`.

    Other words are removed, and so are the documents that have none left. The dict says which, and
    in "prop.overlap" what shares of the old and of the new vocabulary both have.

    Args:
        new: A dfm, or a dict of "documents", "vocab" and perhaps "meta".
        old_vocab: The old words, such as a model's `vocab`.
        verbose: Say how much was kept.

    >>> out = ps.alignCorpus(ps.dfm(ps.tokens("tax war")), ["war", "peace"], verbose=False)
    >>> out["documents"]["text1"].tolist(), out["words.removed"]
    ([[1], [1]], ['tax'])
    """
    if isinstance(new, Dfm):
        x = stm_counts(new)
        new = {"documents": new, "vocab": None, "meta": x.documents.docvars()}
    elif isinstance(new, Mapping) and {"documents", "vocab"} <= new.keys():
        x = listed_counts(new["documents"], new["vocab"])
    else:
        raise TypeError('new must be a dfm, or a dict of "documents" and "vocab"')
    _check_meta(meta := new.get("meta"), x)
    matched = x.match_features(old := check.texts("old_vocab", old_vocab))
    is_left, counts, known = matched.row_sums() > 0, matched.column_sums(), set(old)
    if verbose:
        note(
            f"Kept {is_left.sum():,} of {plural(len(x), 'document')}, {(counts > 0).sum():,} of "
            f"{plural(x.shape[1], 'term')} and {counts.sum():,.0f} of {x.matrix.sum():,.0f} tokens."
        )
    return {
        **new,
        "documents": like(new["documents"], matched.take(is_left)),
        "vocab": old,
        **({} if meta is None else {"meta": meta.iloc[is_left]}),
        "words.removed": [word for word in x.features if word not in known],
        "docs.removed": np.flatnonzero(~is_left) + 1,
        "tokens.removed": int(x.matrix.sum() - counts.sum()),
        "wordcounts": counts,
        "prop.overlap": (counts > 0).sum() / np.array([len(old), x.shape[1]]),
    }


def _check_meta(meta: object, x: Dfm) -> None:
    if meta is not None:
        table = check.instance("meta", meta, pd.DataFrame, "make a table of it")
        if len(table) != len(x):
            raise ValueError(f"meta has {plural(len(table), 'row')} for {len(x):,} documents")


@public
def convertCorpus(
    documents: StmDocuments, vocab: Vocab, type: Literal["slam", "lda", "Matrix"] = "slam"
) -> Any:
    """Return a corpus in stm's form as a sparse matrix, or in lda's. R: stm's `convertCorpus()`.

    Args:
        documents: The documents: see `asSTMCorpus()`.
        vocab: The words that they number.
        type: "slam" and "Matrix" give a SciPy array, which `as_dfm()` takes with its names. "lda"
            gives a dict whose documents number words from 0.

    >>> ps.featnames(ps.as_dfm(ps.convertCorpus([[[1, 2], [5, 3]]], ["tax", "war"])))
    ['tax', 'war']
    """
    x = listed_counts(documents, vocab)
    if type == "lda":
        return {"documents": like(documents, x, 0), "vocab": list(x.features)}
    matrix: Any = x.matrix.copy()
    matrix.dimnames = None, list(x.features)
    return matrix
