"""What fitted models share, and the verbs that several of them answer."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from inspect import signature
from typing import Any, Self

import numpy as np
import pandas as pd

import polisemi
from polisemi._dfm.object import Dfm
from polisemi._tokens.dictionary import dictionary
from polisemi.compute.arrays import Positions
from polisemi.display import notebook
from polisemi.interface import check
from polisemi.interface.calls import generic
from polisemi.interface.messages import listing, suggestion
from polisemi.interface.parts import is_partitioned, map_partitions, reduce_partitions, template_of
from polisemi.objects.base import Pipeable
from polisemi.objects.equality import EqualByFields
from polisemi.objects.immutable import Immutable
from polisemi.patterns.dictionary import Dictionary

_BY_DOCUMENT = ("theta", "probabilities")  # the tables that have a row for each document


@dataclass(frozen=True)
class Call(Immutable):
    """The function that fitted a model, and the single values that it was given."""

    function: str
    arguments: dict[str, Any]

    @classmethod
    def of(cls, function: Callable[..., Any], values: dict[str, Any]) -> "Call":
        """Record those of a function's local `values` that are scalars other than the default."""
        given = {
            name: values[name]
            for name, parameter in signature(function).parameters.items()
            if np.isscalar(values.get(name)) and values[name] != parameter.default
        }
        return cls(function.__name__, {k: np.asarray(v).item() for k, v in given.items()})

    def __str__(self) -> str:
        arguments = (f", {name}={value!r}" for name, value in self.arguments.items())
        return f"{self.function}(x{''.join(arguments)})"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model(EqualByFields, Pipeable):
    """A fitted model, whose attributes are the fields of R's list."""

    data: Dfm
    call: Call
    version: str | None  # of the R package that fitted it, or whose result it equals
    foreign: Any = field(default=None, compare=False)  # whatever else it had in R

    @property
    def concatenator(self) -> str:
        """What joins the words of a compound feature."""
        return self.data.concatenator

    def with_topic_names(self, names: Any) -> Self:
        """Return the model with a new name for each topic, in their order."""
        raise NotImplementedError

    def without_documents(self) -> Self:
        """Return the model with no row for any document, to share it or to save it from Dask."""
        tables = [name for name in _BY_DOCUMENT if hasattr(self, name)]
        empty = {name: _no_rows(getattr(self, name)) for name in tables}
        return replace(self, data=template_of(self.data)[:0].with_docvars(None), **empty)

    def by_docname(self) -> Self:
        """Return the model as R has it, in which rows go by name and not by the user's labels."""
        if is_partitioned(self.data) or self.data.documents.own_index is None:
            return self
        documents = replace(self.data.documents, labels=None)
        tables = [name for name in _BY_DOCUMENT if hasattr(self, name)]
        named = {name: getattr(self, name).set_axis(documents.index) for name in tables}
        return replace(self, data=replace(self.data, documents=documents), **named)

    def word_dictionary(self, words: dict[str, list[str]], separator: str | None) -> Dictionary:
        """Return features by topic as a dictionary, in which compounds are phrases again."""
        return dictionary(words, separator=self.concatenator if separator is None else separator)

    def __repr__(self) -> str:
        return f"Call:\n{self.call}"

    def _repr_html_(self) -> str:
        if hasattr(self, "phi"):
            words = polisemi.terms(self).to_dict("list")
        else:
            words = {name: list(scores.index) for name, scores in coef(self).items()}
        return notebook.word_table(repr(self), "topic", "top terms", words)


def _no_rows(table: pd.DataFrame) -> Any:
    return reduce_partitions(map_partitions(pd.DataFrame.take, table, []), lambda first, _: first)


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


def labelled(codes: Any, labels: "pd.Index[Any]", x: Dfm) -> "pd.Series[Any]":
    """Return one topic for each document of `x`; a code of -1 is missing."""
    return x.documents.series(pd.Categorical.from_codes(codes, labels))


@generic
def predict(object: Any, *args: Any, **options: Any) -> Any:
    """Return each document's class, as a categorical Series. R: `predict()`.

    A document with no known feature gets no class. Of equal scores the first wins, unless there
    is a `seed`.

    Args:
        object: A model from `textmodel_newsmap()`, `textmodel_wordmap()`,
            `textmodel_seededhmm()` or `textmodel_dtm()`. Or the result of `classify()`, which
            takes a corpus as `newdata` and returns another such result.
        newdata: A dfm to classify. By default the one that the model was fitted on.
        confidence: Return a dict of the "class" and its score, "confidence.fit".
        rank: 2 gives the second-best class, and so on.
        type: "top" for classes, or "all" for a DataFrame of every class's score.
        rescale: Standardize each class's scores across the documents first.
        min_conf: Give no class where the score is lower than this. It replaces the seeded HMM's
            own rule for leaving a sentence without a topic.
        min_n: Divide by at least this many tokens, which lowers the scores of short documents.
        seed: A number or an `RStream`, to draw lots as R does among scores that are within 1e-5
            of each other, relative to the largest.
        groups: With `y`, `embeddings` and `texts`, describes `newdata` as in
            `textmodel_seededhmm()`. Without `y`, only the seeds that the model has met count. Its
            scores are probabilities, and it has no `rescale`, `min_n` or `seed`.
        time: For a dynamic topic model, the times of `newdata`: a docvar's name, one value for
            all, or one for each. By default the docvar that it was fitted with.

    >>> toks = ps.tokens(["tax budget", "army war"])
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> model = ps.textmodel_newsmap(ps.dfm(toks), ps.dfm(ps.tokens_lookup(toks, seeds)))
    >>> ps.predict(model, ps.dfm(ps.tokens("a budget"))).tolist()
    ['economy']
    """
    raise TypeError(
        f"predict() takes a Newsmap, wordmap or HMM model, got {check.shown(object)}: for LDA, use "
        "topics(model), or topics(textmodel_lda(newdata, model=model)) for new documents"
    )


@generic
def coef(object: Any, *args: Any, **options: Any) -> "dict[str, pd.Series[float]]":
    """Return a model's highest-scoring features for each class. R: `coef()`.

    Args:
        object: A model from `textmodel_newsmap()`, `textmodel_wordmap()` or
            `textmodel_seededhmm()`.
        n: How many features to give.
        select: The classes to give. By default all.

    >>> toks = ps.tokens(["tax budget", "army war"])
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> model = ps.textmodel_newsmap(ps.dfm(toks), ps.dfm(ps.tokens_lookup(toks, seeds)))
    >>> ps.coef(model, 2)["defense"].round(2).to_dict()
    {'army': 0.69, 'war': 0.69}
    """
    raise TypeError(
        f"coef() takes a Newsmap, wordmap or HMM model, got {check.shown(object)}: "
        "for LDA, use terms()"
    )
