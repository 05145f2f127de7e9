"""What every topic model has, static or dynamic: its terms and its topics."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.object import Dfm
from polisemi._tokens.dictionary import as_dictionary
from polisemi.compute.arrays import highest
from polisemi.interface import check
from polisemi.interface.calls import generic
from polisemi.interface.parts import is_partitioned, map_partitions
from polisemi.models.base import Model, checked_names, labelled, selected
from polisemi.models.likelihood import log_likelihood
from polisemi.models.ties import max_col
from polisemi.patterns.dictionary import Dictionary
from polisemi.rng.rstream import RStream, Seed, open_stream


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TopicModel(Model):
    """An `LdaModel` or a `DtmModel`.

    Attributes:
        k: The number of topics.
        phi: The probability of each feature (columns) in each topic (rows).
        theta: The share of each topic (columns) in each document (rows).
        seed: The number that repeats the fit, unless it drew from an `RStream`.
    """

    k: int
    phi: pd.DataFrame
    theta: pd.DataFrame
    seed: int | None

    def with_topic_names(self, names: Any) -> Self:
        """Return the model with a new name for each topic, in their order."""
        names = checked_names(names, self.k)
        theta = map_partitions(pd.DataFrame.set_axis, self.theta, names, axis="columns")
        return replace(self, phi=self.phi.set_axis(names), theta=theta)

    def topic_tokens(self) -> "pd.Series[float]":
        """Return how many tokens each topic has."""
        return pd.Series(self.data.row_sums() @ self.theta.to_numpy(), self.phi.index)

    def log_likelihood(self, counts: sparse.csr_array) -> float:
        """Return the log probability of any tokens (columns) in the model's documents (rows)."""
        return log_likelihood(counts, self.theta.to_numpy(), self.phi.to_numpy())

    def tie_breaker(self) -> RStream | None:
        """Return the stream that `topics()` draws lots from. With none, the first topic wins."""
        return None

    def __repr__(self) -> str:
        ndoc, nfeat = self.data.shape
        return f"{super().__repr__()}\n\n{self.k:,} topics; {ndoc:,} documents; {nfeat:,} features."


def check_topic_model(x: object, name: str = "x") -> TopicModel:
    """Check an argument that must be a topic model."""
    return check.instance(name, x, TopicModel, "fit one with textmodel_lda() or textmodel_dtm()")


def check_counts(x: Dfm, may_be_empty: bool = False) -> None:
    """Check that a dfm has counts to fit topics to."""
    counts = x.matrix.data
    if len(bad := np.flatnonzero((counts < 0) | (counts != np.floor(counts)) | np.isinf(counts))):
        feature = x.features[x.matrix.indices[bad[0]]]
        raise ValueError(
            f'a topic model needs whole counts, but "{feature}" has {counts[bad[0]]:g}: pass the '
            "dfm as it was before any weighting"
        )
    if not (may_be_empty or counts.any()):
        raise ValueError("the dfm has no tokens to fit topics to: keep more tokens, or trim less")


def top_terms(scores: pd.DataFrame, n: int) -> pd.DataFrame:
    """Return the names of each row's `n` highest columns, with a column for each row."""
    n = check.integer("n", n, 0)
    best = np.array([highest(row, n) for row in scores.to_numpy()])
    return pd.DataFrame(scores.columns.to_numpy()[best.T], columns=scores.index)


def ranked_terms(phi: pd.DataFrame, n: int, name: str = "topic") -> pd.DataFrame:
    """Return each row's `n` likeliest features, in the columns `name`, rank, term, probability."""
    n, values = min(check.integer("n", n, 1), phi.shape[1]), phi.to_numpy()
    rows = np.repeat(np.arange(len(phi)), n)
    columns = np.concatenate([highest(row, n) for row in values])
    return pd.DataFrame(
        {
            name: phi.index[rows],
            "rank": np.tile(np.arange(1, n + 1), len(phi)),
            "term": phi.columns[columns],
            "probability": values[rows, columns],
        }
    )


@generic
def terms(x: Any, *args: Any, **options: Any) -> pd.DataFrame:
    """Return each topic's most likely features, with a column for each topic. R: `terms()`.

    Args:
        x: A topic model.
        n: How many features to give.
        period: For a dynamic model, the period to describe. By default all of them together.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army"]))
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> ps.terms(ps.textmodel_seededlda(x, seeds, seed=1), 1)
      economy defense
    0     tax     war
    """
    raise TypeError(f"terms() takes a topic model, got {check.shown(x)}: for Newsmap, use coef()")


@generic
def topics(x: Any, **options: Any) -> "pd.Series[Any]":
    """Return each document's most likely topic, as a categorical Series. R: `topics()`.

    An empty document has none. Ties are broken as by R's first call after the fit, every time.

    Args:
        x: A topic model.
        min_prob: Give no topic where its share is not above this.
        select: Choose only among these topics.
        seed: A number or an `RStream` to break ties with instead.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army"]))
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> ps.topics(ps.textmodel_seededlda(x, seeds, seed=1)).tolist()
    ['economy', 'defense']
    """
    raise TypeError(
        f"topics() takes a topic model, got {check.shown(x)}: for Newsmap, use predict()"
    )


@terms.register(TopicModel)
def _terms(x: TopicModel, n: int = 10) -> pd.DataFrame:
    return top_terms(x.phi, n)


@topics.register(TopicModel)
def _topics(
    x: TopicModel, *, min_prob: float = 0, select: Any = None, seed: Seed = None
) -> "pd.Series[Any]":
    check.number("min_prob", min_prob, 0, 1)
    columns = slice(None) if select is None else selected(x.phi.index, select)
    stream = open_stream(seed)[0] if seed is not None else x.tie_breaker()
    return map_partitions(
        _likeliest, x.theta, x.data, columns, min_prob, stream, is_partitioned(x.data)
    )


def _likeliest(
    shares: pd.DataFrame, data: Dfm, columns: Any, min_prob: float, stream: Any, shared: bool
) -> "pd.Series[Any]":
    """A stream that partitions have `shared` is copied, since each must find it as it was."""
    table = shares.iloc[:, columns]
    theta = table.to_numpy()
    best = max_col(theta, stream.copy() if shared and stream else stream)
    best[data.row_sums() == 0] = -1
    if min_prob > 0:
        best[theta[np.arange(len(best)), best] <= min_prob] = -1
    return labelled(best, table.columns, data)


@as_dictionary.register(TopicModel)
def _as_dictionary(x: TopicModel, n: int = 10, *, separator: str | None = None) -> Dictionary:
    return x.word_dictionary({str(k): list(v) for k, v in _terms(x, n).items()}, separator)
