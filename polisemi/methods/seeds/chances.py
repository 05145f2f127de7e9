"""How likely a topic is, by the seeded HMM, in the units that a new seed would add to it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Flags, Floats
from polisemi.interface.messages import quietly
from polisemi.interface.parts import map_partitions, persisted, sum_partitions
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


def chances(x: Dfm, y: Dfm) -> Chances:
    """Fit the model to features and seed hits."""
    if not y.column_sums().any():
        raise ValueError(
            "no seed occurs in the texts, so nothing tells the topics: check that the seed "
            "words are in the texts, and in their language"
        )
    with quietly():  # the caller names the seeds that never occur
        table = textmodel_seededhmm(x, y).probabilities
    probabilities, weights = (
        persisted(map_partitions(_by_key, table, y.features)),
        persisted(map_partitions(_weights, y)),
    )
    squares, sums = sum_partitions(_unseeded_sums, probabilities, weights)
    return Chances(probabilities, weights, squares / np.where(sums > 0, sums, 1))


def candidate_chances(hits: SeedHits, known: Chances) -> Floats:
    """Return each candidate's mean probability, which is missing if it never occurs."""
    totals, counted = sum_partitions(_candidate_sums, hits, known.probabilities, known.weights)
    return np.asarray(totals / np.where(counted > 0, counted, np.nan))


def plausible_features(x: Dfm, known: Chances) -> Flags:
    """Mark the features (rows) whose units are as likely to have each topic as a typical find."""
    return np.asarray(x.matrix.T @ ((known.probabilities - known.typical) * known.weights) >= 0)


def _by_key(table: pd.DataFrame, keys: tuple[str, ...]) -> Floats:
    return table.reindex(columns=keys, fill_value=0).to_numpy(np.float64)


def _weights(y: Dfm) -> Floats:
    return np.where(y.matrix.toarray() > 0, _SEEDED, 1.0)


def _unseeded_sums(probabilities: Floats, weights: Floats) -> tuple[Floats, Floats]:
    unseeded = probabilities * (weights == 1)
    return on_grid(unseeded**2).sum(axis=0), on_grid(unseeded).sum(axis=0)


def _candidate_sums(hits: SeedHits, probabilities: Floats, weights: Floats) -> Floats:
    sums = np.zeros((2, len(hits.candidates)))
    for place, seed in enumerate(hits.candidates.tolist()):
        rows, topic = hits.rows(seed), hits.topic_of[seed]
        counted = weights[rows, topic]
        sums[:, place] = on_grid(counted * probabilities[rows, topic]).sum(), counted.sum()
    return sums
