"""keyATM_read(), and documents as the sampler takes them: every token spelt out."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.coerce import bare_dfm
from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Offsets, Positions, offsets_of, row_numbers
from polisemi.interface import check as checks
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, plural, warn
from polisemi.interface.r_lists import ClassedDict, RList
from polisemi.models.topic_model import check_counts
from polisemi.rng.rstream import Seed, open_stream
from polisemi.storage.files import PathLike, existing, read_text


class KeyatmDocs(ClassedDict):
    """R's keyATM_docs, a dict with the words of each document as "W_raw".

    It also has the "W_split" that `split` set aside, the "doc_index" of the documents that are not
    empty (counted from 1), the distinct words as "wd_names", and any "docnames".
    """

    r_class = ("keyATM_docs", "list")
    dfm: Dfm | None = None  # which the words came from, with its docvars

    def __repr__(self) -> str:
        return f"keyATM_docs object of {len(self['W_raw'])} documents."


type Docs = Dfm | KeyatmDocs | Mapping[str, Any]


class Spelt(NamedTuple):
    """The tokens of the documents that are not empty."""

    words: Positions  # per token: its place in `vocab`
    starts: Offsets
    vocab: list[str]  # in the order of first occurrence
    data: Dfm  # of all documents
    in_order: bool = True  # whether the tokens follow from `data`

    @property
    def used(self) -> Positions:
        """The rows of `data` that have tokens."""
        return np.flatnonzero(self.data.row_sums())

    def by_document(self, values: Any) -> RList:
        """Cut values for the tokens into a vector for each document."""
        return RList(np.split(values, self.starts[1:-1]))


@public
def keyATM_read(
    texts: Dfm | pd.DataFrame | PathLike | Sequence[PathLike],
    *,
    encoding: str = "UTF-8",
    check: bool = True,
    keep_docnames: bool = False,
    split: float = 0,
    seed: Seed = None,
) -> KeyatmDocs:
    """Return documents for `keyATM()`, which also takes a dfm as it is. R: `keyATM_read()`.

    Args:
        texts: A dfm; or prepared texts with white space between their words, as the column "text"
            of a table or as the paths of files.
        encoding: That of the files.
        check: Warn of empty documents, and list the others and the words in the result.
        keep_docnames: Keep a dfm's names for R. A model that is fitted here always has them.
        split: The chance that a token of a dfm is set aside, in the result's "W_split".
        seed: For `split`, the number for R's `set.seed()`, or an `RStream`.

    >>> ps.keyATM_read(ps.dfm(ps.tokens(["tax and spend", "war and peace"])))
    keyATM_docs object of 2 documents.
    """
    if checks.number("split", split, 0, 1) == 1:
        raise ValueError("split must be less than 1, or no token is left")
    aside, source, names = KeyatmDocs(W_raw=RList()), None, None
    if isinstance(texts, Dfm):
        check_counts(source := texts, may_be_empty=True)
        if split:
            source, aside.dfm = _split(texts, split, seed)
            aside["W_raw"] = _word_lists(aside.dfm)
        lists = _word_lists(source)
        names = texts.documents.name_index.tolist() if keep_docnames else None
    else:
        checks.unused("without a dfm", split=split)
        lists = RList(text.split() for text in _texts(texts, encoding))
    docs = KeyatmDocs(W_raw=lists, W_split=aside, doc_index=None, wd_names=None, docnames=names)
    docs.dfm = source
    if check:
        found = spelt(docs if source is None else source)
        warn_of_empty(found)
        docs.update(doc_index=found.used + 1, wd_names=found.vocab)
    return docs


def spelt(docs: Docs, name: str = "docs") -> Spelt:
    """Return the tokens of a dfm, or of what `keyATM_read()` gave here or in R."""
    if isinstance(docs, Dfm):
        check_counts(docs, may_be_empty=True)
        columns, starts = _columns(docs)
        words, first = pd.factorize(columns)
        vocab = np.array(docs.features, object)[first].tolist()
        if len(set(vocab)) < len(vocab):
            raise ValueError("some features have the same name: merge them with dfm_compress()")
        return Spelt(words.astype(np.int64), np.unique(starts), vocab, docs)
    if not (isinstance(docs, Mapping) and "W_raw" in docs):
        raise TypeError(
            f"{name} must be a dfm or the result of keyATM_read(), got {checks.shown(docs)}"
        )
    lists = [words if type(words) is list else checks.vector(words) for words in docs["W_raw"]]
    tokens, starts = list(chain(*lists)), offsets_of(list(map(len, lists)))
    if (source := getattr(docs, "dfm", None)) is not None:  # the words may have been changed since
        columns, own = _columns(source)
        if np.array_equal(starts, own) and tokens == _words(source, columns):
            return spelt(source)
    words, first = pd.factorize(np.array(checks.texts("W_raw", tokens), object))
    names = None if docs.get("docnames") is None else checks.vector(docs["docnames"])
    return from_numbers(words, starts, list(map(str, first)), names)


def vocabulary(docs: Docs) -> list[str]:
    """Return the distinct words. As in R, those that `keyATM_read()` has listed are trusted."""
    listed = docs.get("wd_names") if isinstance(docs, Mapping) else None
    return spelt(docs).vocab if listed is None else checks.texts("wd_names", listed)


def from_numbers(words: Any, starts: Offsets, vocab: list[str], names: list[str] | None) -> Spelt:
    """Return tokens that are given by their places in `vocab`, for documents that may be empty."""
    cells, shape = (row_numbers(starts), words), (len(starts) - 1, len(vocab))
    data = bare_dfm(sparse.csr_array((np.ones(len(words)), cells), shape), names, vocab)
    return Spelt(np.asarray(words, np.int64), np.unique(starts), vocab, data, in_order=False)


def warn_of_empty(text: Spelt) -> None:
    """Name the documents that a fit leaves out."""
    if len(empty := text.data.documents.name_index.delete(text.used)):
        warn(
            f"keyATM leaves out {plural(len(empty), 'empty document')} ({listing(empty, 3)}), "
            "which theta has no row for"
        )


def _columns(x: Dfm) -> tuple[Positions, Offsets]:
    """Return the column of each token, and where each document starts."""
    counts = x.matrix if x.matrix.has_sorted_indices else x.matrix.sorted_indices()
    repeats = counts.data.astype(np.int64)
    return np.repeat(counts.indices.astype(np.int64), repeats), offsets_of(repeats)[counts.indptr]


def _words(x: Dfm, columns: Positions) -> list[str]:
    words: list[str] = np.array(x.features, object)[columns].tolist()
    return words


def _word_lists(x: Dfm) -> RList:
    columns, starts = _columns(x)
    words = _words(x, columns)
    return RList(words[a:b] for a, b in pairwise(starts.tolist()))


def _split(x: Dfm, chance: float, seed: Seed) -> tuple[Dfm, Dfm]:
    """Return the tokens that stay, and those that are set aside."""
    columns, starts = _columns(x)
    rows, goes = row_numbers(starts), open_stream(seed)[0].runif(len(columns)) < chance
    stay, aside = (
        replace(x, matrix=sparse.csr_array((np.ones(at.sum()), (rows[at], columns[at])), x.shape))
        for at in (~goes, goes)
    )
    return stay, aside


def _texts(texts: object, encoding: str) -> list[str]:
    if isinstance(texts, pd.DataFrame):
        if "text" not in texts:
            raise ValueError(f'texts needs a column "text", and has {listing(texts.columns)}')
        return checks.texts('the column "text"', texts["text"].fillna(""))
    paths = checks.vector(texts)
    if hasattr(texts, "documents") or not all(isinstance(p, str | os.PathLike) for p in paths):
        raise TypeError(
            f"texts must be a dfm, a table or the paths of files, got {checks.shown(texts)}"
        )
    return [read_text(existing(path), encoding) for path in paths]
