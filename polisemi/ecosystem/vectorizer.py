"""DfmVectorizer."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from polisemi._corpus.create import corpus
from polisemi._corpus.object import Corpus
from polisemi._dfm.coerce import Matrix
from polisemi._dfm.create import dfm
from polisemi._dfm.object import Dfm
from polisemi._dfm.trim import dfm_trim
from polisemi._tokens.case import tokens_tolower
from polisemi._tokens.coerce import WordLists
from polisemi._tokens.compound import tokens_compound
from polisemi._tokens.create import tokens
from polisemi._tokens.dictionary import as_dictionary
from polisemi._tokens.ngrams import tokens_ngrams
from polisemi._tokens.object import Tokens
from polisemi._tokens.select import tokens_remove
from polisemi._tokens.wordstem import Language, tokens_wordstem
from polisemi.ecosystem.base import BaseEstimator, TransformerMixin, check_is_fitted
from polisemi.frames.foreign import from_foreign
from polisemi.interface import check
from polisemi.interface.old_pandas import AsOnPandas3
from polisemi.interface.types import OneOrMore, Texts, Tokenizer
from polisemi.io.convert import convert
from polisemi.methods.language import required_stopwords
from polisemi.methods.recognition import is_auto, language_of
from polisemi.objects.limits import FrequencyType
from polisemi.patterns.phrase import Pattern

_FOR_TOKENS = (
    "remove_punct",
    "remove_symbols",
    "remove_numbers",
    "remove_url",
    "split_hyphens",
    "split_elisions",
)
_FOR_TRIM = ("min_termfreq", "max_termfreq", "min_docfreq", "max_docfreq", "docfreq_type")


type Documents = Texts | WordLists | Matrix


@dataclass(eq=False, repr=False, kw_only=True)
class DfmVectorizer(TransformerMixin, BaseEstimator, AsOnPandas3):  # type: ignore[misc]
    """A scikit-learn vectorizer that counts quanteda's tokens. It needs the extra `sklearn`.

    It takes strings or a corpus, and returns a SciPy sparse array. The steps run in the order of
    the arguments.

    Args:
        what: With the `remove_*` and `split_*` flags, as in `tokens()`.
        compound: Phrases or a dictionary, for `tokens_compound()`.
        remove: Patterns such as `stopwords("en")`, for `tokens_remove()`.
        stem: A language, for `tokens_wordstem()`.
        ngrams: One length or several, for `tokens_ngrams()`.
        tolower: As in `dfm()`.
        min_termfreq: With the other frequencies and `docfreq_type`, as in `dfm_trim()`.

    Attributes:
        vocabulary_: The column of each feature.

    >>> vectorizer = ps.DfmVectorizer(remove_punct=True)
    >>> vectorizer.fit_transform(["Pro-EU, pro-EU!", "#vote"]).toarray()
    array([[2., 0.],
           [0., 1.]])
    >>> vectorizer.get_feature_names_out().tolist()
    ['pro-eu', '#vote']
    """

    what: Tokenizer = "word"
    remove_punct: bool = False
    remove_symbols: bool = False
    remove_numbers: bool = False
    remove_url: bool = False
    split_hyphens: bool = False
    split_elisions: bool = False
    compound: Pattern | None = None
    remove: Pattern | None = None
    stem: Language | None = None
    ngrams: OneOrMore[int] = 1
    tolower: bool = True
    min_termfreq: float | None = None
    max_termfreq: float | None = None
    min_docfreq: float | None = None
    max_docfreq: float | None = None
    docfreq_type: FrequencyType = "count"

    def fit(self, X: Documents, y: Iterable[Hashable] | None = None) -> Self:
        """Learn the features."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Documents, y: object = None) -> Any:
        """Learn the features, and return their counts."""
        counts = dfm(self.tokenize(X), tolower=self.tolower)
        counts = dfm_trim(counts, **{name: getattr(self, name) for name in _FOR_TRIM})
        if not counts.features:
            raise ValueError("no feature is left: remove less, or lower min_termfreq")
        self.vocabulary_ = {feature: i for i, feature in enumerate(counts.features)}
        return _matrix(counts)

    def transform(self, X: Documents) -> Any:
        """Return the counts of the features that were learnt."""
        features = self.get_feature_names_out().tolist()
        return _matrix(dfm(self.tokenize(X), tolower=self.tolower).match_features(features))

    def get_feature_names_out(self, input_features: Iterable[str] | None = None) -> Any:
        """Return the features, in the order of the columns."""
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), dtype=object)

    def tokenize(self, X: Documents) -> Tokens:
        """Return the tokens that are counted."""
        toks = tokens(_texts(X), self.what, **{name: getattr(self, name) for name in _FOR_TOKENS})
        if (phrases := self.compound) is not None:
            toks = tokens_compound(
                toks, as_dictionary(phrases) if isinstance(phrases, Mapping) else phrases
            )
        if self.remove is not None:
            toks = tokens_remove(toks, self.remove)
        if self.stem is not None:
            toks = tokens_wordstem(
                tokens_tolower(toks) if self.tolower else toks, language=self.stem
            )
        return toks if check.vector(self.ngrams) == [1] else tokens_ngrams(toks, n=self.ngrams)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def own_stopwords(X: Any, language: str | None) -> tuple[str | None, list[str]]:
    """Return the language, which for "auto" is that of these texts, and its stopwords."""
    if is_auto(language):
        texts = _texts(X)
        language = language_of(dfm(texts) if isinstance(texts, Tokens) else corpus(texts), language)
    return language, required_stopwords(language)[1]


def _texts(X: Any) -> Any:
    X = from_foreign(X)
    if isinstance(X, str):
        raise TypeError("X must hold a text for each document, got one string: put it in a list")
    if getattr(X, "ndim", 1) == 2:
        if X.shape[1] != 1:
            raise ValueError(f"X must be one column of texts, got {X.shape[1]} columns: pick one")
        X = pd.DataFrame(X).iloc[:, 0]
    if isinstance(X, pd.Series):
        return X.reset_index(drop=True)  # whose labels may repeat
    if isinstance(X, list) and X and isinstance(X[0], Corpus):  # as scikit-learn splits a corpus
        names = [part.documents.id_levels[0].as_py() for part in X]
        return corpus([text for part in X for text in part], docnames=names, unique_docnames=False)
    return X


def _matrix(counts: Dfm) -> Any:
    """Return the counts with their names and documents, for a seeded model in the next step."""
    matrix: Any = convert(counts, "scipy")
    if matrix.nnz < 2**31:  # most of scikit-learn takes only these
        matrix.indices, matrix.indptr = (
            a.astype(np.int32, copy=False) for a in (matrix.indices, matrix.indptr)
        )
    matrix.documents = counts.documents
    return matrix
