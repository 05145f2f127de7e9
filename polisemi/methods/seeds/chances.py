"""How likely a topic is, by the seeded HMM, in the units that a new seed would add to it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Flags, Floats
from polisemi.interface.messages import quietly
from polisemi.methods.seeds.hits import SeedHits
from polisemi.models.hmm.fit import textmodel_seededhmm
from polisemi.models.hmm.sentences import on_grid

_SEEDED = 1 / 32  # what a unit counts for if it has a seed of the topic already


class Chances(NamedTuple):
    """Each topic's probability (columns) in each unit, and what that unit counts for.

    `typical` is the probability of a typical unit that the model finds without a seed. It is low
    where the texts are too few for the model to find much.
    """

    probabilities: Floats
    weights: Floats
    typical: Floats


def fitted_table(x: Dfm, y: Dfm) -> pd.DataFrame:
    """Return the probabilities of the model that is fitted to features and seed hits."""
    if not y.column_sums().any():
        raise ValueError(
            "no seed occurs in the texts, so nothing tells the topics: check that the seed "
            "words are in the texts, and in their language"
        )
    with quietly():  # the caller names the seeds that never occur
        return textmodel_seededhmm(x, y).probabilities


def plausible_features(x: Dfm, known: Chances) -> Flags:
    """Mark the features (rows) whose units are as likely to have each topic as a typical find."""
    return np.asarray(x.matrix.T @ ((known.probabilities - known.typical) * known.weights) >= 0)


def by_key(table: pd.DataFrame, keys: tuple[str, ...]) -> Floats:
    """Return the probabilities, with zeros for the keys that the model left out."""
    return table.reindex(columns=keys, fill_value=0).to_numpy(np.float64)


def unit_weights(y: Dfm) -> Floats:
    """Return what each unit counts for in each topic."""
    return np.where(y.matrix.toarray() > 0, _SEEDED, 1.0)


def unseeded_sums(probabilities: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Add up the squared and the plain probabilities of the units that lack a topic's seeds."""
    unseeded = probabilities * (weights == 1)
    return on_grid(unseeded**2).sum(axis=0), on_grid(unseeded).sum(axis=0)


def candidate_sums(hits: SeedHits, probabilities: Floats, weights: Floats) -> Floats:
    """Add up the weighted probabilities, and the weights, of the units with each candidate."""
    sums = np.zeros((2, len(hits.candidates)))
    for place, seed in enumerate(hits.candidates.tolist()):
        rows, topic = hits.rows(seed), hits.topic_of[seed]
        counted = weights[rows, topic]
        sums[:, place] = on_grid(counted * probabilities[rows, topic]).sum(), counted.sum()
    return sums
