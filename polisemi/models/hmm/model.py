"""A fitted seeded HMM, and its predictions."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.checks import check_amounts
from polisemi._dfm.coerce import Matrix
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, plural, worded
from polisemi.interface.types import Embeddings, Groups, Prediction, Texts, TopicNames
from polisemi.models.categorical import CategoricalModel, Scale, checked_names
from polisemi.models.declaration import Declaration
from polisemi.models.embeddings import Vectors
from polisemi.models.hmm import exhaustive
from polisemi.models.hmm.presence import CUT, competing, odds_of, seed_doses
from polisemi.models.hmm.sentences import Parameters, Sentences
from polisemi.models.hmm.vectors import sentence_vectors
from polisemi.models.newsmap.training import as_classes, highest_counts, word_matrix
from polisemi.models.ranking import ranked_classes
from polisemi.models.rows import by_rows


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SeededHmmModel(CategoricalModel):
    """The result of `textmodel_seededhmm()`.

    `seeds`, `shares`, `boosts` and `directions` have the ignored keys after the topics.

    Attributes:
        model: How strongly each feature (columns) points to each topic (rows).
        ignored: The same for the ignored keys, if there are any.
        seeds: How surely each feature (columns) is a seed of each topic (rows), from 0 to 1.
        shares: The share of sentences with each topic's seeds. In an exhaustive model, each
            topic's share of the words.
        boosts: What each topic's odds are multiplied by when they compete. An exhaustive model
            has none.
        frequencies: How often each feature occurred.
        stickiness: The probability that a sentence carries on the passage before it.
        probabilities: The probability of each topic (columns) for each sentence (rows). What a
            row lacks of 1 is the probability of none.
        embeddings: The name of the embedding model, if there is one and it is not a folder.
        directions: With embeddings, each topic's slopes in their space, and then its intercept.
        plain_vectors: The model was saved in format 1, and so goes on ignoring how its embedding
            model asks to be pooled.
    """

    declaration = Declaration(
        fitted_by=("textmodel_seededhmm",), on_partitions=True, by_document=("probabilities",)
    )
    scale: ClassVar[Scale] = "probabilities"

    model: pd.DataFrame
    ignored: pd.DataFrame | None = None
    seeds: pd.DataFrame
    shares: "pd.Series[float]"
    boosts: "pd.Series[float] | None" = None
    frequencies: "pd.Series[float]"
    stickiness: float
    boolean: bool
    probabilities: pd.DataFrame
    embeddings: str | None
    directions: Floats | None
    plain_vectors: bool = field(default=True, compare=False)

    def __repr__(self) -> str:
        (n, features), k = self.data.shape, len(self.model)
        sizes = "; ".join([plural(k, "topic"), plural(n, "document"), plural(features, "feature")])
        return f"{super().__repr__()}\n\n{sizes}; stickiness {self.stickiness:.2f}."

    @property
    def exhaustive(self) -> bool:
        """Whether every sentence is taken to have one of the topics."""
        return self.boosts is None

    @property
    def feature(self) -> list[str]:
        """The features that the model knows."""
        return self.model.columns.tolist()

    @property
    def inputs(self) -> tuple[str, ...]:
        vectors = () if self.directions is None else ("embeddings", "texts")
        return vectors if self.exhaustive else ("y", *vectors)

    def fit_arguments(self, y: Matrix | None) -> dict[str, Any]:
        ignored = self.shares.index[len(self.model) :].tolist()
        return super().fit_arguments(y) | {"ignore": ignored, "exhaustive": self.exhaustive}

    def word_scores(self) -> pd.DataFrame:
        """Return `model` times the log of each frequency, lest rare words fill the top ranks."""
        return self.model * np.log1p(self.frequencies.to_numpy())

    def unit_scores(self) -> pd.DataFrame:
        return self.probabilities

    @public
    def unit_labels(self) -> "pd.Series[Any]":
        return self._chosen(self.probabilities)  # type: ignore[no-any-return]

    @public
    def best(self, scores: pd.DataFrame) -> "pd.Series[Any]":
        return super().best(scores) if self.exhaustive else self._chosen(scores)

    @public
    def applied(
        self,
        newdata: Dfm,
        *,
        y: Matrix | None = None,
        groups: Groups | None = None,
        embeddings: Embeddings = None,
        texts: Texts | None = None,
    ) -> Self:
        check_amounts(check_dfm(newdata, "newdata"), "newdata")
        hits = None if y is None else _hits(self, as_classes(newdata, y))
        words = word_matrix(newdata.match_features(self.feature), self.boolean)
        sentences = Sentences.of(newdata, words, groups, _vectors(self, newdata, embeddings, texts))
        table = self.probabilities_of(newdata, sentences, hits)
        return replace(self, data=newdata, probabilities=table)

    @public
    def predict(
        self,
        newdata: Dfm | None = None,
        *,
        confidence: bool = False,
        rank: int = 1,
        type: Prediction = "top",
        min_conf: float | None = None,
        y: Matrix | None = None,
        groups: Groups | None = None,
        embeddings: Embeddings = None,
        texts: Texts | None = None,
    ) -> Any:
        """Return each sentence's topic, or with `type="all"` its probabilities."""
        described: dict[str, Any] = {
            "y": y,
            "groups": groups,
            "embeddings": embeddings,
            "texts": texts,
        }
        if newdata is None and any(value is not None for value in described.values()):
            raise ValueError("y, groups, embeddings and texts describe newdata: pass that too")
        table = (self if newdata is None else self.applied(newdata, **described)).probabilities
        return table if type == "all" else self._chosen(table, rank, min_conf, confidence)

    def with_topic_names(self, names: TopicNames) -> Self:
        names = checked_names(names, len(self.model))
        keys = names.append(self.shares.index[len(names) :])
        return replace(
            self,
            model=self.model.set_axis(names),
            seeds=self.seeds.set_axis(keys),
            shares=self.shares.set_axis(keys),
            boosts=None if self.boosts is None else self.boosts.set_axis(keys),
            probabilities=self.probabilities.set_axis(names, axis="columns"),
        )

    def probabilities_of(
        self, x: Dfm, sentences: Sentences, hits: sparse.csr_array | None = None
    ) -> pd.DataFrame:
        """Return the probability of each topic for each row of `x`.

        `hits` counts the seeds of each key. By default those are the features in `seeds`.
        """
        tables = self.model if self.ignored is None else pd.concat([self.model, self.ignored])
        weights, seeds = (np.ascontiguousarray(table.T) for table in (tables, self.seeds))
        model = Parameters(
            weights, seeds, np.asarray(self.shares), self.stickiness, self.directions
        )
        if self.exhaustive:
            return self._table(x, exhaustive.probabilities(model, sentences))
        hits = sentences.words @ sparse.csr_array(seeds) if hits is None else hits
        hits = highest_counts(hits) if self.call.arguments.get("label") == "max" else hits
        doses = seed_doses(hits, sentences.words, len(tables) - len(self.model))
        return self.from_odds(x, odds_of(model, sentences, doses), doses)

    def from_odds(self, x: Dfm, odds: Floats, doses: sparse.csr_array) -> pd.DataFrame:
        """Return the probabilities, given each key's odds against its absence and its seeds."""
        chances, boosts, k = np.empty_like(odds), np.asarray(self.boosts), len(self.model)
        by_rows(lambda rows: np.copyto(chances[rows], competing(odds[rows], boosts)), odds.shape)
        if k < len(boosts):  # an ignored seed outweighs any context
            chances[(doses[:, k:].sum(axis=1) > 0) & (doses[:, :k].sum(axis=1) == 0), :k] = 0
        return self._table(x, chances)

    def _table(self, x: Dfm, chances: Floats) -> pd.DataFrame:
        """Label the topics' columns, with zeros where one of the ignored keys after them wins."""
        if (k := len(self.model)) < chances.shape[1]:
            chances = chances[:, :k] * (chances.argmax(axis=1) < k)[:, None]
        return pd.DataFrame(chances, x.documents.index, self.model.index, copy=False)

    def _chosen(
        self,
        table: pd.DataFrame,
        rank: int = 1,
        min_conf: float | None = None,
        confidence: bool = False,
    ) -> Any:
        """Return what `predict()` makes of a table of probabilities."""
        check.flags(confidence=confidence)
        found = ranked_classes(table, rank, -math.inf if min_conf is None else min_conf, True)
        chance = found["confidence.fit"].to_numpy()
        fits = chance > 0
        if min_conf is None and not self.exhaustive:
            fits &= chance >= CUT * (chance + 1 - np.einsum("ij->i", table.to_numpy()))
        found["class"] = found["class"].where(fits)
        return found if confidence else found["class"]


def _hits(model: SeededHmmModel, y: Dfm) -> sparse.csr_array:
    if model.exhaustive:
        raise ValueError("an exhaustive model finds its seeds among the features: leave out y")
    keys = model.shares.index.tolist()
    if lacking := [key for key in keys if key not in y.features]:
        raise ValueError(
            f"y needs a column for each of the model's keys, but lacks {listing(lacking)}"
        )
    return y.match_features(keys).matrix


def _vectors(model: SeededHmmModel, x: Dfm, embeddings: Any, texts: Any) -> Vectors | None:
    if model.directions is None:
        if embeddings is not None or texts is not None:
            raise ValueError("the model was fitted without embeddings: leave out embeddings, texts")
        return None
    if embeddings is None and (embeddings := model.embeddings) is None:
        raise ValueError(
            worded(
                t"the model was fitted with embeddings from a folder or a matrix, which it does "
                t"not record: pass {arg('embeddings', ...)} again"
            )
        )
    vectors = sentence_vectors(x, embeddings, texts, plain=model.plain_vectors)
    if vectors.shape[1] != (width := model.directions.shape[1] - 1):
        raise ValueError(
            f"the model was fitted with embeddings of {width} dimensions, got {vectors.shape[1]}: "
            "use the same embedding model"
        )
    return vectors
