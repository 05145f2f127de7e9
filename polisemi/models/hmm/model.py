"""A fitted seeded HMM, and its predictions."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm, check_dfm
from polisemi.core import check
from polisemi.core.arrays import Flags, Floats
from polisemi.core.jit import kernel
from polisemi.core.messages import plural
from polisemi.core.threads import threaded_map
from polisemi.models.base import checked_names, predict
from polisemi.models.embeddings import Vectors
from polisemi.models.hmm.chain import Chain, as_likelihoods, by_rows
from polisemi.models.hmm.evidence import SEED_WEIGHT, Sentences
from polisemi.models.hmm.vectors import sentence_vectors
from polisemi.models.word_scores import WordScores, ranked_classes
from polisemi.stats.units import units_of

# Powers of the topics' shares, in the chain's prior and in each sentence's likelihood.
_IN_PRIOR, _IN_LIKELIHOOD = 0.7, 0.38
_BY_TOPIC = ("model", "seeds", "shares")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SeededHmmModel(WordScores):
    """The result of `textmodel_seededhmm()`.

    Attributes:
        model: The log of each feature's (columns) rate in each topic (rows) over its rate in all.
        seeds: How surely each feature (columns) is a seed of each topic (rows), from 0 to 1.
        shares: Each topic's share of the words.
        frequencies: How often each feature occurred.
        stickiness: The probability that a sentence carries on the passage before it.
        probabilities: The probability of each topic (columns) for each sentence (rows).
        embeddings: The name of the embedding model, if there is one and it is not a folder.
        directions: With embeddings, each topic's slopes in their space, and then its intercept.
    """

    seeds: pd.DataFrame
    shares: "pd.Series[float]"
    frequencies: "pd.Series[float]"
    stickiness: float
    boolean: bool
    probabilities: pd.DataFrame
    embeddings: str | None
    directions: Floats | None

    def __repr__(self) -> str:
        (n, features), k = self.data.shape, len(self.model)
        sizes = "; ".join([plural(k, "topic"), plural(n, "document"), plural(features, "feature")])
        return f"{super().__repr__()}\n\n{sizes}; stickiness {self.stickiness:.2f}."

    def weighted(self) -> Floats:
        """Return `model` times the log of each frequency, lest rare words fill the top ranks."""
        return np.asarray(self.model.to_numpy() * np.log1p(self.frequencies.to_numpy()))

    def with_topic_names(self, names: Any) -> Self:
        names = checked_names(names, len(self.model))
        tables = {field: getattr(self, field).set_axis(names) for field in _BY_TOPIC}
        return replace(self, probabilities=self.probabilities.set_axis(names, axis=1), **tables)

    def probabilities_of(self, x: Dfm, sentences: Sentences) -> pd.DataFrame:
        """Return the probability of each topic for each row of `x`."""
        tables = SEED_WEIGHT * self.seeds, self.model
        seeds, sums = threaded_map(lambda table: sentences.words @ table.to_numpy().T, tables)
        scores = sentences.scores(seeds, sums, self.directions, self.stickiness)
        result, reached, _ = infer(scores, self.shares.to_numpy(), sentences.chain, self.stickiness)
        by_rows(lambda rows: _calibrate(result[rows], reached[rows]), result)
        return pd.DataFrame(result, x.documents.index, self.model.index, copy=False)


def infer(
    scores: Floats, shares: Floats, chain: Chain, stickiness: float | None
) -> tuple[Floats, Flags, float]:
    """Return the posterior, the rows that any evidence bears on, and the stickiness.

    `scores` is overwritten. A stickiness of None is learnt.
    """
    # A few topics seldom cover the texts. The rest falls to the broadest, and inflates its share.
    sizes = np.log(shares) * max(1 - 2 / len(shares), 0)
    prior = np.exp(_IN_PRIOR * sizes) / np.exp(_IN_PRIOR * sizes).sum()
    telling = as_likelihoods(scores, _IN_LIKELIHOOD * sizes, prior)
    if stickiness is None:
        stickiness = chain.likeliest_stickiness(scores, prior)
    posterior = chain.posterior(scores, prior, stickiness)
    return posterior, chain.reached(telling, stickiness), stickiness


@kernel
def _calibrate(posterior: Floats, reached: Flags) -> None:
    """Allow, in place, for misleading seeds and repetitive sentences, as the posterior does not.

    Its large log odds shrink more than its small ones, and their order stays.
    """
    for i in range(len(posterior)):
        row, top, total = posterior[i], 0.0, 0.0
        for value in row:
            top = max(top, value)
        for j in range(len(row)):
            row[j] = 1 / (1 + np.log(top / max(row[j], 1e-300)) / 9) ** 5
            total += row[j]
        for j in range(len(row)):
            row[j] = row[j] / total if reached[i] else np.nan


def check_counts(x: Dfm, name: str) -> Dfm:
    """Check for a dfm whose values can be read as counts."""
    values = check_dfm(x, name).matrix.data
    if len(values) and not (values.min() >= 0 and values.max() < math.inf):
        raise ValueError(f"{name} must hold counts, but has negative, infinite or missing values")
    return x


@predict.register(SeededHmmModel)
def _predict(
    object: SeededHmmModel,
    newdata: Dfm | None = None,
    *,
    confidence: bool = False,
    rank: int = 1,
    type: str = "top",
    min_conf: float = -math.inf,
    groups: Any = None,
    embeddings: Any = None,
    texts: Any = None,
) -> Any:
    check.choice("type", type, ["top", "all"])
    if newdata is None:
        if not (groups is None and embeddings is None and texts is None):
            raise ValueError("groups, embeddings and texts describe newdata: pass that too")
        data, table = object.data, object.probabilities
    else:
        data = check_counts(newdata, "newdata")
        chain = Chain.of(units_of(data.documents, groups))
        words = data.match_features(object.feature).matrix
        vectors = _vectors(object, data, embeddings, texts)
        sentences = Sentences(words.sign() if object.boolean else words, chain, vectors)
        table = object.probabilities_of(data, sentences)
    if type == "all":
        return table.copy(deep=False)
    return ranked_classes(table.to_numpy(), table.columns, data, rank, min_conf, confidence)


def _vectors(model: SeededHmmModel, x: Dfm, embeddings: Any, texts: Any) -> Vectors | None:
    if model.directions is None:
        if embeddings is not None or texts is not None:
            raise ValueError("the model was fitted without embeddings: leave out embeddings, texts")
        return None
    if embeddings is None and (embeddings := model.embeddings) is None:
        raise ValueError(
            "the model was fitted with embeddings from a folder or a matrix, which it does not "
            "record: pass embeddings= again"
        )
    vectors = sentence_vectors(x, embeddings, texts)
    if (width := model.directions.shape[1] - 1) != vectors.shape[1]:
        raise ValueError(
            f"the model was fitted with embeddings of {width} dimensions, got {vectors.shape[1]}: "
            "use the same embedding model"
        )
    return vectors
