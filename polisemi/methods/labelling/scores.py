"""How well each topic matches each label of a codebook."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi.compute.arrays import Floats
from polisemi.methods.labelling.codebook import Codebook
from polisemi.methods.labelling.stems import matched_stems, split_words
from polisemi.methods.labelling.word_lists import WordLists
from polisemi.models.embeddings import embed, unit_rows

_SHORTEST_ROOT = 4  # the letters that related stems share, so that "car" and "care" are not
_RELATED = 0.5  # what a related stem counts, beside the same stem


@dataclass(frozen=True)
class Sides:
    """The stems of topics and labels.

    Attributes:
        topics: A row for each stem of each topic, best first: row, stem, weight, and word, which
            is the topic's own spelling.
        labels: Rows of `Codebook.words`, and the label's position as row.
        shape: The numbers of topics and of labels.
    """

    topics: pd.DataFrame
    labels: pd.DataFrame
    shape: tuple[int, int]

    @classmethod
    def of(cls, lists: WordLists, book: Codebook, n_codebook: int | None) -> "Sides":
        """Stem the topics' words. Each part of a compound counts as a word."""
        rows = [(row, *item) for row, words in enumerate(lists.values()) for item in words.items()]
        topics = pd.DataFrame(rows, columns=["row", "term", "weight"])
        terms = topics["term"].unique().tolist()
        parts = dict(zip(terms, split_words(terms), strict=True))
        topics = topics.assign(word=topics["term"].map(parts))
        topics = topics.explode("word").dropna()
        topics["stem"] = matched_stems(
            topics["word"].tolist(), set(book.words["stem"]), book.language
        )
        merged = topics.groupby(["row", "stem"], sort=False).agg(
            weight=("weight", "sum"), word=("word", "first")
        )
        labels = book.words if n_codebook is None else book.top(n_codebook)
        labels = labels.assign(row=pd.Index(book.labels).get_indexer(pd.Index(labels["label"])))
        return cls(merged.reset_index(), labels, (len(lists), len(book)))

    def matrices(self, of_topics: Any, of_labels: Any) -> tuple[Any, Any]:
        """Return topics and labels by `stems`, with these values for their rows."""
        stems = self.stems

        def matrix(table: pd.DataFrame, values: Any, height: int) -> Any:
            cells = table["row"].to_numpy(), stems.get_indexer(pd.Index(table["stem"]))
            data = np.broadcast_to(np.asarray(values, dtype=np.float64), len(table)).copy()
            return sparse.csr_array((data, cells), shape=(height, len(stems)))

        return (
            matrix(self.topics, of_topics, self.shape[0]),
            matrix(self.labels, of_labels, self.shape[1]),
        )

    @cached_property
    def stems(self) -> "pd.Index[Any]":
        """The stems of both sides, in the order of their code points."""
        both: set[str] = {*self.topics["stem"].unique(), *self.labels["stem"].unique()}
        return pd.Index(sorted(both))

    def overlap(self) -> Floats:
        """Return how many stems each topic shares with each label."""
        topics, labels = self.matrices(1, 1)
        return np.asarray((topics @ labels.T).toarray())


def jaccard(sides: Sides) -> Floats:
    """Return the shared stems of each topic and label, as a share of the stems of either."""
    topics, labels = sides.matrices(1, 1)
    both = sides.overlap()
    return np.asarray(both / (topics.sum(axis=1)[:, None] + labels.sum(axis=1) - both))


def weighted(sides: Sides) -> Floats:
    """Return the products of the topics' and the labels' weights, which are at most 1."""
    topics, labels = _weights(sides)
    products = (topics @ _kinship(sides.stems.tolist()) @ labels.T).toarray()
    # A cosine would favour a label of three words, and a bare product the longest label.
    lengths = _lengths(labels)
    scores = products / _lengths(topics)[:, None] / np.sqrt(lengths * lengths.max())
    return np.where(sides.overlap() > 0, np.minimum(scores, 1), 0)


def embedding(sides: Sides, model: Any) -> Floats:
    """Return the mean of `weighted` and the cosines of the two sides' mean word vectors."""
    # A model knows "university" and not "univers", so the codebook's spelling comes first.
    spelling = dict(zip(sides.topics["stem"], sides.topics["word"], strict=True))
    spelling |= zip(sides.labels["stem"], sides.labels["forms"].str.split().str[0], strict=True)
    vectors = embed([spelling[stem] for stem in sides.stems], model)
    topics, labels = (unit_rows(side @ vectors) for side in _weights(sides))
    cosines = np.clip(topics @ labels.T, 0, 1).astype(np.float64)
    return np.asarray((cosines + weighted(sides)) / 2)


def _weights(sides: Sides) -> tuple[Any, Any]:
    """Damp the frequent words of both sides, and those that other topics have too."""
    topics, labels = sides.topics, sides.labels
    root = np.sqrt(topics["weight"] / topics.groupby("row")["weight"].transform("sum"))
    exclusivity = root / root.groupby(topics["stem"]).transform("sum")
    idf = labels["tfidf"] / labels["count"]
    return sides.matrices(root * np.sqrt(exclusivity), np.log1p(labels["count"]) * idf)


def _lengths(matrix: Any) -> Floats:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    return np.where(lengths > 0, lengths, 1)


def _kinship(stems: Sequence[str]) -> Any:
    """Return a matrix that ties each of these sorted stems to itself and to related ones."""
    pairs = np.array(list(_related(stems)), dtype=np.int64).reshape(-1, 2)
    shape = len(stems), len(stems)
    ties = sparse.csr_array((np.full(len(pairs), _RELATED), (pairs[:, 0], pairs[:, 1])), shape)
    return sparse.eye_array(len(stems)) + ties.maximum(ties.T)


def _related(stems: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Pair stems of which one starts the other, or that part only at the end.

    That ties "rail" to "railway", "defenc" to "defens", and "labor" to "labour".
    """
    for i, stem in enumerate(stems):
        root = stem[: max(_SHORTEST_ROOT, len(stem) - 1)]
        j = bisect_left(stems, root)
        while len(root) >= _SHORTEST_ROOT and j < len(stems) and stems[j].startswith(root):
            if i != j and (stems[j].startswith(stem) or 0 <= len(stems[j]) - len(stem) <= 1):
                yield i, j
            j += 1
