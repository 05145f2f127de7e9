"""A fitted LDA model, its terms and its topics."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from polisemi._tokens.dictionary import as_dictionary
from polisemi.core import check
from polisemi.core.arrays import Floats
from polisemi.core.calls import generic
from polisemi.core.rstream import RStream, Seed, open_stream
from polisemi.models.base import Model, highest, labelled, selected
from polisemi.models.ties import max_col
from polisemi.patterns.dictionary import Dictionary


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LdaModel(Model):
    """The result of `textmodel_lda()`, `textmodel_seededlda()` or `textmodel_seqlda()`.

    Attributes:
        theta: The share of each topic (columns) in each document (rows).
        phi: The probability of each feature (columns) in each topic (rows).
        words: The tokens of each feature (rows) in each topic (columns), with the seeds' weights.
        seeds: In a seeded model, the weight of each feature (columns) for each topic (rows).
        seed: The number that repeats the fit, unless it drew from an `RStream`.
        stream: R's random stream as the fit left it, from which `topics()` breaks ties.
    """

    k: int
    max_iter: int
    last_iter: int
    auto_iter: bool
    adjust_alpha: float
    alpha: Floats
    beta: Floats
    epsilon: Floats
    gamma: float
    phi: pd.DataFrame
    theta: pd.DataFrame
    words: pd.DataFrame
    batch_size: float
    rng: str | None
    seed: int | None
    stream: RStream | None = field(compare=False)
    dictionary: Dictionary | None = None
    valuetype: str | None = None
    case_insensitive: bool | None = None
    seeds: pd.DataFrame | None = None
    residual: int | None = None
    weight: Any = None

    def __repr__(self) -> str:
        ndoc, nfeat = self.data.shape
        return f"{super().__repr__()}\n\n{self.k:,} topics; {ndoc:,} documents; {nfeat:,} features."


@generic
def terms(x: Any, *args: Any, **options: Any) -> pd.DataFrame:
    """Return each topic's most likely features, with a column for each topic. R: `terms()`.

    Args:
        x: A topic model.
        n: How many features to give.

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


@terms.register(LdaModel)
def _terms(x: LdaModel, n: int = 10) -> pd.DataFrame:
    n = check.integer("n", n, 0)
    best = np.array([highest(row, n) for row in x.phi.to_numpy()])
    return pd.DataFrame(x.phi.columns.to_numpy()[best.T], columns=x.phi.index)


@topics.register(LdaModel)
def _topics(
    x: LdaModel, *, min_prob: float = 0, select: Any = None, seed: Seed = None
) -> "pd.Series[Any]":
    check.number("min_prob", min_prob, 0, 1)
    table = x.theta if select is None else x.theta.iloc[:, selected(x.theta.columns, select)]
    theta = np.ascontiguousarray(table.to_numpy())
    stream = open_stream(seed)[0] if seed is not None else x.stream and x.stream.copy()

    best = max_col(theta, stream)
    best[x.data.row_sums() == 0] = -1
    if min_prob > 0:
        best[theta[np.arange(len(best)), best] <= min_prob] = -1
    return labelled(best, table.columns, x.data)


@as_dictionary.register(LdaModel)
def _as_dictionary(x: LdaModel, n: int = 10, *, separator: str | None = None) -> Dictionary:
    return x.word_dictionary({str(k): list(v) for k, v in _terms(x, n).items()}, separator)
