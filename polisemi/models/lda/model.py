"""A fitted LDA model."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

import polisemi
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Floats
from polisemi.interface.calls import public
from polisemi.interface.types import Prediction, Rng, TopicNames
from polisemi.models.declaration import Declaration, RClass
from polisemi.models.topic_model import TopicModel
from polisemi.patterns.dictionary import Dictionary
from polisemi.rng.rstream import RStream, Seed, is_chosen

R_VERSION = "1.4.4"  # of seededlda
_SEEDED = ("dictionary", "valuetype", "case_insensitive", "seeds", "residual", "weight")
_BEFORE_THEY_EXISTED: dict[str, Any] = {
    "max_iter": 2000,
    "last_iter": 0,
    "auto_iter": False,
    "adjust_alpha": 0.0,
    "gamma": 0.0,
    "batch_size": 1.0,
    **dict.fromkeys(("rng", "seed", "stream")),
}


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

    declaration = Declaration(
        fitted_by=("textmodel_lda", "textmodel_seededlda", "textmodel_seqlda"),
        in_r=RClass(
            package="seededlda",
            version=R_VERSION,
            classes=("textmodel_lda", "textmodel", "list"),
            fields="k max_iter last_iter auto_iter adjust_alpha alpha beta epsilon gamma phi theta "
            f"words data batch_size concatenator call version {' '.join(_SEEDED)}",
            sparse=("words", "seeds"),
            optional=_SEEDED,
            extras=("rng", "seed", "stream"),
        ),
        on_partitions=True,
        by_document=("theta",),
        refit="polisemi.models.lda.refit:refit",
    )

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

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self | None:
        if not {"data", "words"} <= fields.keys():
            return None  # stripped to save space, or too old to be used
        (topics, features), data = fields["phi"].axes, fields["data"]
        if not (k := len(topics)) or fields["theta"].shape != (len(data), k):
            raise ValueError("the size of theta")
        if len(features) != data.shape[1]:
            raise ValueError("the size of phi")
        # Older versions kept one prior for all topics, and left the names off some matrices.
        for name in ("alpha", "beta", "epsilon"):
            fields[name] = np.broadcast_to(np.asarray(fields.get(name, 0), np.float64), k).copy()
        fields["words"] = fields["words"].set_axis(features).set_axis(topics, axis="columns")
        if "seeds" in fields:
            fields["seeds"] = fields["seeds"].set_axis(topics).set_axis(features, axis="columns")
        if not isinstance(weight := fields.get("weight"), float | None):
            fields["weight"] = np.asarray(weight, np.float64)
        fields["k"] = k
        return cls(**_BEFORE_THEY_EXISTED | fields)

    @property
    def inputs(self) -> tuple[str, ...]:
        return "seed", "rng", "batch_size"

    @property
    def residual_categories(self) -> "pd.Index[Any]":
        return self.categories[self.k - (self.residual or 0) :]

    def applied(self, newdata: Dfm, **options: object) -> "LdaModel":
        """Return `textmodel_lda(newdata, model=self)`, by default sampled as this model was."""
        own = {"max_iter": max(self.max_iter, 100), "batch_size": self.batch_size}
        chosen: dict[str, Any] = own | {"rng": self.rng or "gcc"} | options
        if chosen.get("seed") is None:
            chosen["seed"] = self.seed
        return polisemi.textmodel_lda(check_dfm(newdata, "newdata"), model=self, **chosen)

    @public
    def predict(  # type: ignore[override]
        self,
        newdata: Dfm | None = None,
        *,
        type: Prediction = "top",
        max_iter: int | None = None,
        batch_size: float | None = None,
        seed: Seed = None,
        rng: Rng | None = None,
    ) -> Any:
        """Return each document's topic or shares. The options are those of `textmodel_lda()`."""
        options = {"max_iter": max_iter, "batch_size": batch_size}
        if newdata is not None or is_chosen(seed):  # R's bridge lends every call these two
            options |= {"seed": seed, "rng": rng}  # type: ignore[dict-item]
        given = {name: value for name, value in options.items() if value is not None}
        return super().predict(newdata, type=type, **given)

    def unit_tokens(self) -> Floats:
        """Return the sampler's counts, by taking the prior out of theta again."""
        lengths = self.data.row_sums()[:, None]
        return np.asarray(np.rint(self.theta * (lengths + self.alpha.sum()) - self.alpha))

    def shares_of(self, tokens: Floats) -> Floats:
        return super().shares_of(tokens + self.alpha)

    def with_topic_names(self, names: TopicNames) -> Self:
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
        return self.stream  # which is a copy, as with every field
