"""Counts of attributes in objects, from each kind of input, and their cut into a context."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._corpus.create import corpus
from polisemi._corpus.object import Corpus
from polisemi._dfm.object import Dfm
from polisemi._dfm.select import dfm_remove, dfm_select
from polisemi._dfm.wordstem import dfm_wordstem
from polisemi._tokens.wordstem import char_wordstem
from polisemi.compute.arrays import Flags, row_numbers
from polisemi.interface.messages import arg, listing, worded
from polisemi.methods.language import stemmer_for
from polisemi.methods.lattice.context import FormalContext
from polisemi.methods.lattice.units import plain_apostrophes
from polisemi.methods.prepare import Words, prepare_texts
from polisemi.methods.themes import evenly_used
from polisemi.methods.unit_table import UnitTopics
from polisemi.objects.generics import as_list

_TOPIC_WORDS = 6  # as in the paper's Figure 2


@dataclass(frozen=True)
class Counts:
    """How much of each attribute each object has."""

    matrix: sparse.csr_array
    objects: list[str]
    attributes: list[str]
    words: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of_dfm(cls, x: Dfm) -> "Counts":
        """Take a dfm's cells, without its padding."""
        if np.isnan(x.matrix.data).any():
            raise ValueError("the dfm has missing values: pass it as it was before any weighting")
        counts = cls(x.matrix, x.documents.names.to_pylist(), list(x.features))
        return counts.only(np.array([name != "" for name in x.features], np.bool_))

    @classmethod
    def of_table(cls, x: pd.DataFrame, *, boolean: bool) -> "Counts":
        """Take a table's cells, which must be True and False or 1 and 0 if it is to be boolean."""
        table = x.infer_objects()
        if lacking := table.columns[table.isna().any()].tolist():
            raise ValueError(
                f"values are missing in {listing(lacking)}: if those objects lack the attribute, "
                "call fillna(False) first"
            )
        kinds = [dtype.kind for dtype in table.dtypes]
        if len(table) and (text := table.columns[[kind not in "biuf" for kind in kinds]].tolist()):
            raise TypeError(
                f"the table must hold True and False, but has other values in {listing(text)}: "
                "move names to the index with set_index(), turn categories into columns with "
                "pd.get_dummies(), or call corpus() if these are texts"
            )
        cells = table.to_numpy(np.bool_ if set(kinds) <= {"b"} else np.float64)
        if boolean and (other := table.columns[((cells != 0) & (cells != 1)).any(axis=0)].tolist()):
            raise ValueError(
                worded(
                    t"the table has numbers other than 0 and 1 in {listing(other)}: if they are "
                    t"counts, pass a threshold that they must exceed, such as {arg('threshold', 0)}"
                )
            )
        return cls(sparse.csr_array(cells), list(map(str, x.index)), list(map(str, x.columns)))

    @classmethod
    def of_topics(cls, units: UnitTopics, *, by_document: bool = False) -> "Counts":
        """Count each unit's tokens in each topic. Where those are unknown, a unit counts as one."""
        model, documents = units.model, units.documents
        if model is not None and len(model.data):
            counts = model.unit_tokens()
        else:
            counts = np.nan_to_num(units.mean_shares(np.arange(len(documents)), len(documents)))
        names = list(map(str, units.topic.cat.categories))
        best = {} if model is None else as_list(model, _TOPIC_WORDS)
        words = {topic: ", ".join(top) for topic, top in best.items()}
        found = cls(sparse.csr_array(counts), documents.names.to_pylist(), names, words)
        if not by_document:
            return found
        codes, present = pd.factorize(documents.docid)
        members = sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)))
        return found.pooled(cls(members, found.objects, list(present)))

    def stemmed(self, language: str | None, remove: list[str], **cleaning: Any) -> "Counts":
        """Take the attributes for words, and add them up as `stems()` would in a text."""
        each = Counts.of_dfm(stems(corpus(self.attributes), language, remove, **cleaning))
        return Counts((self.matrix @ each.matrix).tocsr(), self.objects, each.attributes)

    def pooled(self, groups: "Counts") -> "Counts":
        """Add up the rows for each attribute of `groups`, over the objects that have it."""
        matrix = ((groups.matrix > 0).T @ self.matrix).tocsr()
        return replace(self, matrix=matrix, objects=groups.attributes)

    def only(self, kept: Flags) -> "Counts":
        """Keep these attributes."""
        columns = np.flatnonzero(kept)
        names = [self.attributes[column] for column in columns]
        return replace(self, matrix=self.matrix[:, columns], attributes=names)

    def in_at_least(self, count: int) -> "Counts":
        """Keep the attributes that so many objects have."""
        return self.only((self.matrix > 0).sum(axis=0) >= count)

    def above(self, threshold: float, *, share: bool = False) -> "Counts":
        """Keep the cells that exceed a count, or a share of their row."""
        values = self.matrix.data
        if share:
            values = values / self.matrix.sum(axis=1)[row_numbers(self.matrix.indptr)]
        return self._with_cells(values > threshold)

    def highest(self, top: int) -> "Counts":
        """Keep each row's highest cells. Among equals, those first in the alphabet win."""
        matrix, rows = self.matrix, row_numbers(self.matrix.indptr)
        alphabet = np.argsort(sorted(range(matrix.shape[1]), key=self.attributes.__getitem__))
        order = np.lexsort((alphabet[matrix.indices], -matrix.data.astype(np.float64), rows))
        kept = np.zeros(len(order), np.bool_)
        kept[order] = np.arange(len(order)) - matrix.indptr[rows] < top
        return self._with_cells(kept).in_at_least(1)

    def _with_cells(self, kept: Flags) -> "Counts":
        matrix = self.matrix.copy()
        matrix.data[~kept] = 0
        matrix.eliminate_zeros()
        return replace(self, matrix=matrix)

    def context(self, settings: dict[str, Any]) -> FormalContext:
        """Return the context in which an object has each attribute that is left in its row."""
        names = tuple(self.objects), tuple(self.attributes)
        chosen = {name: value for name, value in settings.items() if value is not None}
        words = {name: self.words[name] for name in self.attributes if name in self.words}
        return FormalContext(self.matrix, *names, words, chosen)


def stems(
    units: Corpus,
    language: str | None,
    remove: list[str],
    *,
    stopwords: Words | None = None,
    stem: bool | None = None,
) -> Dfm:
    """Count the words that are not stopwords, as stems if the language has a stemmer."""
    plain = plain_apostrophes(units)
    words = prepare_texts(
        plain, unit="rows", language=language, stopwords=stopwords, remove=remove, min_termfreq=1
    ).dfm
    words = dfm_select(words, r"\p{L}", valuetype="regex")
    if stem is not False and (code := stemmer_for(language)):
        words = dfm_wordstem(words, code)
    return dfm_remove(words, remove)  # which may name a word or its stem


def keywords(
    units: Corpus,
    language: str | None,
    remove: list[str],
    *,
    stopwords: Words | None = None,
    stem: bool | None = None,
) -> Counts:
    """Count those of `stems()` that mark a subject. The word of each is its commonest form."""
    words, forms = stems(units, language, remove, stopwords=stopwords, stem=False), {}
    if stem is not False and (code := stemmer_for(language)):
        rising = [words.features[i] for i in np.argsort(words.column_sums(), kind="stable")]
        stem_of = dict(zip(rising, char_wordstem(rising, code), strict=True))
        forms = {root: word for word, root in stem_of.items()}
        words = dfm_remove(dfm_wordstem(words, stem_of.__getitem__), remove)
    return replace(Counts.of_dfm(words[:, ~evenly_used(words)]), words=forms)
