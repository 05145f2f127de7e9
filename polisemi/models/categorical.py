"""The kind of model that scores documents and words for each category, and the verbs on it."""

from abc import abstractmethod
from collections.abc import Collection
from dataclasses import replace
from typing import Any, ClassVar, Literal, Self, overload

import numpy as np
import pandas as pd

import polisemi as ps
from polisemi._dfm.object import Dfm, check_dfm
from polisemi._tokens.dictionary import as_dictionary, dictionary
from polisemi.compute.arrays import Floats, Positions, highest
from polisemi.display import notebook
from polisemi.frames.tables import word_table
from polisemi.interface import check
from polisemi.interface.calls import generic, public, register
from polisemi.interface.messages import listing, suggestion
from polisemi.interface.types import Categories, Period, TopicNames
from polisemi.models.base import Model, ModelSummary
from polisemi.models.ranking import top_categories
from polisemi.objects.documents import Documents
from polisemi.objects.generics import as_list
from polisemi.patterns.dictionary import Dictionary
from polisemi.rng.rstream import Seed, is_chosen
from polisemi.stats.confusion import Labelling

type Scale = Literal["shares", "probabilities", "scores"]


class CategoricalModel(Model, Labelling):
    """A model with a score for each document and category, and for each category and word.

    Attributes:
        scale: What a document's scores are. With "shares" it belongs to several categories.
        word_measure: What a word's score is called in a plot.
    """

    scale: ClassVar[Scale] = "scores"
    word_measure: ClassVar[str] = "coefficient"

    @abstractmethod
    def word_scores(self) -> pd.DataFrame:
        """Return how well each feature (columns) describes each category (rows)."""

    @abstractmethod
    def unit_scores(self) -> pd.DataFrame:
        """Return each document's (rows) score for each category, missing without evidence."""

    @abstractmethod
    def with_topic_names(self, names: TopicNames) -> Self:
        """Return the model with a new name for each topic, in their order."""

    def applied(self, newdata: Dfm) -> "CategoricalModel":
        """Return the same categories and words, with `newdata` as their documents."""
        return replace(self, data=check_dfm(newdata, "newdata"))

    @property
    def inputs(self) -> tuple[str, ...]:
        """The options of `applied()` that are of use to this model."""
        return ()

    @property
    def categories(self) -> "pd.Index[Any]":
        """The classes or topics, in order."""
        return self.word_scores().index

    @property
    def residual_categories(self) -> "pd.Index[Any]":
        """Those that were added to take what the seeds leave out."""
        return self.categories[:0]

    @property
    def exhaustive(self) -> bool:
        """Whether it gives a category to every document that has evidence."""
        return True

    @property
    def documents(self) -> Documents:
        """The names and docvars of the documents that are scored."""
        return self.data.documents

    def counts(self) -> Dfm:
        """Return the dfm of those documents."""
        if not all(self.data.shape):
            raise ValueError("the model was saved without its documents, whose words this needs")
        return self.data

    def unit_lengths(self) -> Floats:
        """Return how many tokens each of those documents has."""
        return self.data.row_sums()

    @property
    def periods(self) -> "pd.Index[Any] | None":
        """The periods between which the categories' words change, if they do."""
        return None

    def at(self, period: Period) -> "CategoricalModel":
        """Return the categories and documents of one of the `periods`."""
        raise ValueError("only a model from textmodel_dtm() has periods: leave out period")

    def all_scores(self) -> pd.DataFrame:
        """Return `unit_scores()`, with whatever the model assumes where it has no evidence."""
        return self.unit_scores()

    @public
    def best(self, scores: pd.DataFrame) -> "pd.Series[Any]":
        """Return the category that this model gives for each row of scores, smoothed or not."""
        return top_categories(scores)

    def unit_labels(self) -> "pd.Series[Any]":
        """Return each document's category, as a categorical Series."""
        return self.best(self.unit_scores())

    def unit_tokens(self) -> Floats:
        """Return how many of each document's (rows) tokens are in each category (columns)."""
        codes = self.unit_labels().cat.codes.to_numpy()[:, None]
        return np.asarray(
            (codes == np.arange(len(self.categories))) * self.counts().row_sums()[:, None]
        )

    def topic_tokens(self) -> "pd.Series[float]":
        """Return how many tokens each category has."""
        return pd.Series(self.unit_tokens().sum(axis=0), self.categories)

    def word_probabilities(self) -> pd.DataFrame:
        """Return each feature's (columns) share of each category's (rows) tokens."""
        features = self.word_scores().columns
        members = pd.get_dummies(self.unit_labels()).to_numpy(np.float64)
        counts = members.T @ self.counts().match_features(features.tolist()).matrix
        totals = np.maximum(counts.sum(axis=1, keepdims=True), np.finfo(np.float64).tiny)
        return pd.DataFrame(counts / totals, self.categories, features)

    def top_words(self, n: int = 10, select: Categories = None) -> "dict[str, pd.Series[float]]":
        """Return the scores of each category's `n` best features."""
        n, table = check.integer("n", n, 0), self.word_scores()
        return _best_words(
            table if select is None else table.iloc[selected(table.index, select)], n
        )

    def coef(self, n: int = 10, *, select: Categories = None) -> Any:
        """Return the scores of each category's `n` best features."""
        return self.top_words(n, select)

    def summary(self, n: int = 10) -> Any:
        """Return the call, the categories and the size of the data."""
        check.integer("n", n, 0)  # R takes it, and has no use for it
        return ModelSummary.of(self, labels=self.categories.tolist())

    @public
    def topics(
        self, *, min_prob: float = 0, select: Categories = None, seed: Seed = None
    ) -> "pd.Series[Any]":
        """Return what `topics()` gives."""
        check.unused("with a model that makes no draws", seed=is_chosen(seed))
        if not check.number("min_prob", min_prob, 0, 1) and select is None:
            return self.unit_labels()
        if min_prob and self.scale == "scores":
            raise ValueError("this model's scores are not probabilities: leave out min_prob")
        scores = self.unit_scores().iloc[:, selected(self.categories, select)]
        best = self.best(scores)
        return best.where(scores.max(axis=1) > min_prob) if min_prob else best

    def as_model(self) -> Self:
        return self

    def _repr_html_(self) -> str:
        words = {name: list(scores.index) for name, scores in self.top_words().items()}
        return notebook.word_table(repr(self), "topic", "top terms", words)


def check_categorical(x: object, name: str = "x") -> CategoricalModel:
    """Return a categorical model as it is, and the result of `classify()` as one."""
    if not isinstance(x, Labelling):
        raise TypeError(
            f"{name} must be a fitted model of topics or classes, or the result of classify(), "
            f"got {check.shown(x)}"
        )
    model: CategoricalModel = x.as_model()
    return model


def checked_names(names: Any, k: int) -> "pd.Index[Any]":
    """Check for a distinct name for each of `k` topics."""
    index = pd.Index(check.texts("names", names))
    if len(index) != k:
        raise ValueError(f"names must have one for each of {k} topics, got {len(index)}")
    if index.has_duplicates:
        repeated = index[index.duplicated()].unique()
        raise ValueError(f"topics must have distinct names, but {listing(repeated)} repeats")
    return index


def selected(labels: Collection[str], select: Any) -> Positions:
    """Return the positions of the topics that a `select` argument names, in the model's order."""
    if select is None:
        return np.arange(len(labels))
    if not (names := check.texts("select", select)):
        raise ValueError("select must name at least one topic, or be None")
    for name in names:
        if name not in labels:
            raise ValueError(f'the model has no topic "{name}": {suggestion(name, labels)}')
    return np.flatnonzero([label in names for label in labels])


def top_terms(scores: pd.DataFrame, n: int) -> pd.DataFrame:
    """Return the names of each row's `n` highest columns, with a column for each row."""
    n = check.integer("n", n, 0)
    values = scores.to_numpy()
    best = np.array([highest(row, n) for row in values])
    table = word_table(scores.columns, best, scores.index)
    missing = np.isnan(np.take_along_axis(values, best, axis=1)).T
    return table.mask(missing) if missing.any() else table


def term_table(scores: pd.DataFrame, n: int, value: str = "score") -> pd.DataFrame:
    """Return each row's `n` best features, in the columns topic, rank, term and `value`."""
    rows = [
        (topic, rank, term, score)
        for topic, best in _best_words(scores, check.integer("n", n, 1)).items()
        for rank, (term, score) in enumerate(best.items(), start=1)
    ]
    return pd.DataFrame(rows, columns=["topic", "rank", "term", value])


def _best_words(table: pd.DataFrame, n: int) -> "dict[str, pd.Series[float]]":
    result, (categories, features) = {}, table.axes
    for category, scores in zip(categories, table.to_numpy(), strict=True):
        columns = np.flatnonzero(abs(scores) > 0)  # R lists neither zeros nor NaN
        columns = columns[highest(scores[columns], n)]
        result[category] = pd.Series(scores[columns], features.take(columns))
    return result


@overload
def terms(x: Labelling, n: int = 10, *, period: Period | None = None) -> pd.DataFrame: ...
@overload
def terms(x: ps.Codebook, n: int = 10) -> pd.DataFrame: ...
@generic
def terms(x: object, *args: object, **options: object) -> pd.DataFrame:
    """Return each topic's or class's best features, with a column for each. R: `terms()`.

    Args:
        x: A fitted model, or the result of `classify()`.
        n: How many features to give.
        period: For a dynamic model, the period to describe. By default all of them together.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army"]))
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> ps.terms(ps.textmodel_seededlda(x, seeds, seed=1), 1)
      economy defense
    0     tax     war
    """
    raise TypeError(f"terms() takes a model of topics or classes, got {check.shown(x)}")


@register(terms, Labelling)
def _terms(x: Labelling, n: int = 10, *, period: Any = None) -> pd.DataFrame:
    model = check_categorical(x)
    return top_terms((model if period is None else model.at(period)).word_scores(), n)


@public
def topics(
    x: Labelling, *, min_prob: float = 0, select: Categories = None, seed: Seed = None
) -> "pd.Series[Any]":
    """Return each document's most likely topic or class, as a categorical Series. R: `topics()`.

    An empty document has none. LDA's ties are always broken as by R's first call after the fit.

    Args:
        x: A fitted model, or the result of `classify()`.
        min_prob: Give no topic where its share or probability is not above this.
        select: Choose only among these topics.
        seed: For a topic model, a number or an `RStream` to break ties with instead.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army"]))
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> ps.topics(ps.textmodel_seededlda(x, seeds, seed=1)).tolist()
    ['economy', 'defense']
    """
    return check_categorical(x).topics(min_prob=min_prob, select=select, seed=seed)


@register(as_list, Labelling)
def _as_list(x: Labelling, n: int = 10, *, select: Any = None) -> dict[str, list[str]]:
    best = check_categorical(x).top_words(n, select)
    return {str(name): scores.index.tolist() for name, scores in best.items()}


@register(as_dictionary, Labelling)
def _as_dictionary(
    x: Labelling, n: int = 10, *, select: Any = None, separator: str | None = None
) -> Dictionary:
    """Compounds become phrases again."""
    separator = check_categorical(x).concatenator if separator is None else separator
    return dictionary(_as_list(x, n, select=select), separator=separator)
