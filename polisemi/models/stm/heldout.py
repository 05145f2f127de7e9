"""make_heldout() and eval_heldout(): completing documents of which part was set aside."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Positions, offsets_of, row_numbers
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import plural
from polisemi.interface.r_lists import RList, RResult
from polisemi.models.stm.corpus import StmDocuments, Vocab, by_document, cells_of, like, stm_counts
from polisemi.models.stm.model import StmModel, check_stm
from polisemi.rng.draws import draw_from, draw_in_runs
from polisemi.rng.rstream import RStream, Seed, open_stream


class Heldout(RResult):
    """The result of `make_heldout()`: the "documents" and "vocab" left, and what is "missing"."""

    r_class = ("heldout",)

    def __repr__(self) -> str:
        count = len(self["missing"]["docs"])
        return f"{plural(len(self['documents']), 'document')}, with words of {count:,} held out."


def split(x: Dfm, N: int | None, proportion: float, stream: RStream) -> tuple[Dfm, dict[str, Any]]:
    """Return the counts that are left, without the features that have none, and the others."""
    size = check.integer("N", max(len(x) // 10, 1) if N is None else N, 1, len(x))
    if not 0 < check.number("proportion", proportion) < 1:
        raise ValueError(f"proportion must be above 0 and below 1, got {proportion}")
    rows: Positions = np.sort(draw_from(stream, len(x), size))
    rows = rows[np.diff(x.matrix.indptr)[rows] > 1]  # a document of one word keeps it
    picked = x.matrix[rows]
    lengths = picked.sum(axis=1).astype(np.int64)
    sizes = np.maximum(np.floor(proportion * lengths), 1).astype(np.int64)
    drawn = draw_in_runs(stream, offsets_of(lengths), sizes, False)
    words = np.repeat(picked.indices, picked.data.astype(np.int64))[drawn]
    aside = sparse.csr_array((np.ones(len(words)), (np.repeat(rows, sizes), words)), x.shape)
    left = replace(x, matrix=sparse.csr_array(x.matrix - aside))
    used = np.flatnonzero(left.column_sums())
    missing = replace(x, matrix=aside).take_features(used)
    rows = np.flatnonzero(missing.row_sums())
    docs = RList(by_document(missing.take(rows)).values())
    return left.take_features(used), {"index": rows + 1, "docs": docs}


@public
def make_heldout(
    documents: StmDocuments,
    vocab: Vocab = None,
    *,
    N: int | None = None,
    proportion: float = 0.5,
    seed: Seed = None,
) -> Heldout:
    """Return a corpus in which some documents lack some of their words. R: `make.heldout()`.

    Fit a model to its "documents" and "vocab", and pass its "missing" to `eval_heldout()`.

    Args:
        documents: A dfm, or the documents in stm's form: see `asSTMCorpus()`.
        vocab: The words that those number.
        N: How many documents lose words. By default a tenth.
        proportion: The share of its tokens that each loses.
        seed: A number or an `RStream`.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> ps.make_heldout(x, N=2, seed=1)
    9 documents, with words of 2 held out.
    """
    left, missing = split(stm_counts(documents, vocab), N, proportion, open_stream(seed)[0])
    return Heldout(documents=like(documents, left), vocab=list(left.features), missing=missing)


@public
def eval_heldout(model: StmModel, missing: Mapping[str, Any]) -> dict[str, Any]:
    """Return how likely a model finds the words that were held out. R: `eval.heldout()`.

    "doc.heldout" is each document's mean log probability of a token, and "expected.heldout" the
    mean of those. Higher is better.

    Args:
        model: A structural topic model of the documents that `make_heldout()` left.
        missing: The "missing" of that result.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> held = ps.make_heldout(x, N=2, seed=1)
    >>> model = ps.stm(held.documents, held.vocab, K=3, verbose=False)
    >>> ps.eval_heldout(model, held.missing)["ntokens"].tolist()
    [1, 1]
    """
    check_stm(model)
    if not (isinstance(missing, Mapping) and {"index", "docs"} <= missing.keys()):
        raise TypeError('missing must be the "missing" of what make_heldout() returns')
    counts = cells_of(missing["docs"], len(model.vocab))
    index = np.array(check.integers("index", missing["index"], 1))
    if index.max() > len(model.data) or len(index) != counts.shape[0]:
        raise ValueError("these words were not held out from this model's documents")
    cells = row_numbers(counts.indptr)
    rows, theta = index[cells] - 1, model.theta.to_numpy()
    beta = np.exp(model.logbeta)[model.groups[rows], :, counts.indices]
    with np.errstate(divide="ignore"):
        logs = np.log(np.einsum("ik,ik->i", theta[rows], beta))
    tokens = counts.sum(axis=1)
    means = np.bincount(cells, logs * counts.data, len(index)) / tokens
    return {
        "expected.heldout": float(np.nanmean(means)),
        "doc.heldout": means,
        "index": index,
        "ntokens": tokens.astype(np.int64),
    }
