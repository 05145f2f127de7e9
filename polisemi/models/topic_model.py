"""The categorical models in which a document has a share of each topic."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import Categories, Prediction, TopicNames
from polisemi.models.base import Model
from polisemi.models.categorical import CategoricalModel, Scale, checked_names, selected
from polisemi.models.declaration import Declaration
from polisemi.models.likelihood import log_likelihood
from polisemi.models.ranking import labelled
from polisemi.models.ties import max_col
from polisemi.rng.rstream import RStream, Seed, open_stream
from polisemi.stats.confusion import Labelling


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TopicModel(CategoricalModel):
    """A model of mixed membership.

    Attributes:
        k: The number of topics.
        phi: The probability of each feature (columns) in each topic (rows).
        theta: The share of each topic (columns) in each document (rows).
        seed: The number that repeats the fit, unless it drew from an `RStream`.
    """

    declaration = Declaration(by_document=("theta",))
    scale: ClassVar[Scale] = "shares"
    word_measure = "probability"

    k: int
    phi: pd.DataFrame
    theta: pd.DataFrame
    seed: int | None

    def word_scores(self) -> pd.DataFrame:
        return self.phi

    def word_probabilities(self) -> pd.DataFrame:
        return self.phi

    @public
    def unit_scores(self) -> pd.DataFrame:
        has_words = self.unit_lengths()[:, None] > 0
        scores = self.all_scores()
        return scores.where(np.broadcast_to(has_words, scores.shape))

    def all_scores(self) -> pd.DataFrame:
        return self.theta

    def unit_labels(self) -> "pd.Series[Any]":
        return self.topics()

    def unit_tokens(self) -> Floats:
        return np.asarray(self.all_scores().to_numpy() * self.unit_lengths()[:, None])

    def shares_of(self, tokens: Floats) -> Floats:
        """Return the shares of documents that have these `unit_tokens()`."""
        return np.asarray(tokens / tokens.sum(axis=1, keepdims=True))

    def applied(self, newdata: Dfm) -> "TopicModel":
        raise TypeError("only the whole model takes new documents, and not one of its periods")

    @public
    def topics(
        self, *, min_prob: float = 0, select: Categories = None, seed: Seed = None
    ) -> "pd.Series[Any]":
        check.number("min_prob", min_prob, 0, 1)
        table = self.all_scores()
        if select is not None:
            table = table.iloc[:, selected(self.categories, select)]
        stream = open_stream(seed)[0] if seed is not None else self.tie_breaker()
        theta = table.to_numpy()
        best = max_col(theta, stream)
        best[self.unit_lengths() == 0] = -1
        if min_prob > 0:
            best[theta[np.arange(len(best)), best] <= min_prob] = -1
        return labelled(best, table.columns, self.data)

    @public
    def predict(
        self, newdata: Dfm | None = None, *, type: Prediction = "top", **options: object
    ) -> Any:
        """Return each document's topic, or with `type="all"` its shares."""
        check.unused("without newdata", **dict.fromkeys(options, newdata is None))
        model = self if newdata is None else self.applied(newdata, **options)
        return model.topics() if type == "top" else model.all_scores()

    def with_topic_names(self, names: TopicNames) -> Self:
        names = checked_names(names, self.k)
        theta = self.theta.set_axis(names, axis="columns")
        return replace(self, phi=self.phi.set_axis(names), theta=theta)

    def log_likelihood(self, counts: sparse.csr_array) -> float:
        """Return the log probability of any tokens (columns) in the model's documents (rows)."""
        return log_likelihood(counts, self.all_scores().to_numpy(), self.phi.to_numpy())

    def tie_breaker(self) -> RStream | None:
        """Return the stream that `topics()` draws lots from. With none, the first topic wins."""
        return None

    def __repr__(self) -> str:
        ndoc, nfeat = self.data.shape
        return f"{super().__repr__()}\n\n{self.k:,} topics; {ndoc:,} documents; {nfeat:,} features."


def check_topic_model(x: object, name: str = "x") -> TopicModel:
    """Check for a topic model, or for a classification that was made with one."""
    model = getattr(x, "model", None) if isinstance(x, Labelling) else None
    fix = "fit one with textmodel_lda() or textmodel_dtm()"
    return check.instance(name, model if isinstance(model, Model) else x, TopicModel, fix)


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
