"""A fitted LDA model."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import pandas as pd

from polisemi.compute.arrays import Floats
from polisemi.models.topic_model import TopicModel
from polisemi.patterns.dictionary import Dictionary
from polisemi.rng.rstream import RStream


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LdaModel(TopicModel):
    """The result of `textmodel_lda()`, `textmodel_seededlda()` or `textmodel_seqlda()`.

    Attributes:
        theta: The share of each topic (columns) in each document (rows).
        phi: The probability of each feature (columns) in each topic (rows).
        words: The tokens of each feature (rows) in each topic (columns), with the seeds' weights.
        seeds: In a seeded model, the weight of each feature (columns) for each topic (rows).
        seed: The number that repeats the fit, unless it drew from an `RStream`.
        stream: R's random stream as the fit left it, from which `topics()` breaks ties.
    """

    max_iter: int
    last_iter: int
    auto_iter: bool
    adjust_alpha: float
    alpha: Floats
    beta: Floats
    epsilon: Floats
    gamma: float
    words: pd.DataFrame
    batch_size: float
    rng: str | None
    stream: RStream | None = field(compare=False)
    dictionary: Dictionary | None = None
    valuetype: str | None = None
    case_insensitive: bool | None = None
    seeds: pd.DataFrame | None = None
    residual: int | None = None
    weight: Any = None

    def with_topic_names(self, names: Any) -> Self:
        """Return the model with a new name for each topic, in their order."""
        renamed = super().with_topic_names(names)
        labels = renamed.phi.index
        return replace(
            renamed,
            words=self.words.set_axis(labels, axis="columns"),
            seeds=None if self.seeds is None else self.seeds.set_axis(labels),
        )

    def topic_tokens(self) -> "pd.Series[float]":
        """Return how many tokens each topic has, with the seeds' weights."""
        return pd.Series(self.words.to_numpy().sum(axis=0), self.phi.index)

    def tie_breaker(self) -> RStream | None:
        """Return R's random stream as the fit left it."""
        return self.stream and self.stream.copy()
