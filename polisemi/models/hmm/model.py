"""A fitted seeded HMM, and its predictions."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.object import Dfm, check_dfm
from polisemi.core import check
from polisemi.core.arrays import Flags, Floats
from polisemi.core.messages import plural
from polisemi.core.parts import each, summed
from polisemi.core.threads import threaded_map
from polisemi.models.base import checked_names, predict
from polisemi.models.embeddings import Vectors
from polisemi.models.hmm.chain import Chain, Sample
from polisemi.models.hmm.evidence import SEED_WEIGHT, Sentences
from polisemi.models.hmm.vectors import sentence_vectors
from polisemi.models.newsmap.training import word_matrix
from polisemi.models.rows import by_rows
from polisemi.models.word_scores import WordScores, ranked_classes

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
        probabilities = each(pd.DataFrame.set_axis, self.probabilities, names, axis=1)
        return replace(self, probabilities=probabilities, **tables)

    def probabilities_of(self, x: Dfm, sentences: Sentences) -> pd.DataFrame:
        """Return the probability of each topic for each row of `x`."""
        rows: dict[str, Any] = {"data": None, "probabilities": None}  # which no worker needs
        return each(replace(self, **rows)._probabilities, x, sentences)

    def _probabilities(self, x: Dfm, sentences: Sentences) -> pd.DataFrame:
        tables = SEED_WEIGHT * self.seeds, self.model
        seeds, sums = threaded_map(lambda table: sentences.words @ table.to_numpy().T, tables)
        scores = sentences.scores(seeds, sums, self.directions, self.stickiness)
        evidence = Evidence.of(scores, np.asarray(self.shares), sentences.chain)
        result, reached = evidence.infer(self.stickiness)
        by_rows(lambda rows: _calibrate(result[rows], reached[rows]), result.shape)
        return pd.DataFrame(result, x.documents.index, self.model.index, copy=False)


class Evidence(NamedTuple):
    """The likelihood of each topic for each sentence, and the sentences that tell anything."""

    likelihoods: Floats
    telling: Flags
    prior: Floats
    chain: Chain

    @classmethod
    def of(cls, scores: Floats, shares: Floats, chain: Chain) -> "Evidence":
        """Weigh log scores, which are overwritten, by the topics' shares of the words."""
        # A few topics seldom cover the texts. The rest falls to the broadest, and inflates it.
        sizes = np.log(shares) * max(1 - 2 / len(shares), 0)
        prior = np.exp(_IN_PRIOR * sizes) / np.exp(_IN_PRIOR * sizes).sum()
        telling = np.empty(len(scores), dtype=np.bool_)

        def exponentiate(rows: slice) -> None:
            """Scale each sentence's likelihoods to a mean of 1 under the prior."""
            block = scores[rows].T.copy()
            telling[rows] = block.any(axis=0)
            block += _IN_LIKELIHOOD * sizes[:, None]
            block -= block.max(axis=0)
            np.exp(block, out=block)
            np.divide(block, sum(block * prior[:, None]), out=scores[rows].T)

        by_rows(exponentiate, scores.shape)
        return cls(scores, telling, prior, chain)

    def sample(self, start: int, total: int) -> Sample:
        """Return what the stickiness is chosen on, as `Chain.sample()` describes."""
        return self.chain.sample(self.likelihoods, self.prior, start, total)

    def infer(self, stickiness: float) -> tuple[Floats, Flags]:
        """Return the posterior, and the rows that any evidence bears on."""
        posterior = self.chain.posterior(self.likelihoods, self.prior, stickiness)
        return posterior, self.chain.reached(self.telling, stickiness)


def _calibrate(posterior: Floats, reached: Flags) -> None:
    """Allow, in place, for misleading seeds and repetitive sentences, as the posterior does not.

    Its large log odds shrink more than its small ones, and their order stays.
    """
    block = np.maximum(posterior.T, 1e-300, order="C")
    block = 1 + np.log(block.max(axis=0) / block) / 9
    block = 1 / (block * np.square(np.square(block)))
    np.divide(block, np.where(reached, sum(block), np.nan), out=posterior.T)


def check_frequencies(x: Dfm, name: str) -> Dfm:
    """Check for a dfm whose values can be read as counts."""
    summed(check_values, each(word_matrix, check_dfm(x, name)), name)
    return x


def check_values(matrix: sparse.csr_array, name: str) -> None:
    """Check for values that can be read as counts."""
    if matrix.nnz and not (matrix.data.min() >= 0 and matrix.data.max() < math.inf):
        raise ValueError(f"{name} must hold counts, but has negative, infinite or missing values")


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
        table = object.probabilities
    else:
        data = check_frequencies(newdata, "newdata")
        words = each(word_matrix, data.match_features(object.feature), object.boolean)
        vectors = _vectors(object, data, embeddings, texts)
        table = object.probabilities_of(data, Sentences.of(data, words, groups, vectors))
    if type == "all":
        return each(pd.DataFrame.copy, table, deep=False)
    return each(ranked_classes, table, rank, min_conf, confidence)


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
    return each(_of_width, sentence_vectors(x, embeddings, texts), model.directions.shape[1] - 1)


def _of_width(vectors: Vectors, width: int) -> Vectors:
    if vectors.shape[1] != width:
        raise ValueError(
            f"the model was fitted with embeddings of {width} dimensions, got {vectors.shape[1]}: "
            "use the same embedding model"
        )
    return vectors
