"""Leaving units without a topic, for the models that would give one to each.

A unit keeps its topic if it has one of that topic's seeds, or scores above the topic's cutoff.
Every `table` has a topic and a score for each unit, whose seeds `hits` counts.
"""

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats

REACH = 1.6  # the units of a typical topic, for each one that has its seeds
_ANY_SCORE = -1e9  # as JSON has no infinity


def fitted_cutoffs(
    won: pd.DataFrame, seeded: "pd.Series[int]", smoothed: bool, least: float = 0
) -> dict[str, float]:
    """Return the cutoffs that leave each topic `REACH` units for each of those `seeded`.

    A cutoff is at least `least`, the score of words that point nowhere, unless the scores are
    `smoothed` with those of other units.
    """
    scores = dict(iter(won.groupby("topic", observed=True)["score"]))
    floor = _ANY_SCORE if smoothed else float(least)
    return {
        str(topic): max(_best_left_out(np.asarray(scores.get(topic, [])), round(REACH * n)), floor)
        for topic, n in seeded.items()
    }


def cut_off(table: pd.DataFrame, hits: Dfm, cutoffs: dict[str, float]) -> pd.DataFrame:
    """Keep only the topics that have a cutoff, in the units that pass it."""
    topic = table["topic"].cat.set_categories(list(cutoffs))
    kept = _ranking(table, hits) > np.array([*cutoffs.values(), np.inf])[topic.cat.codes]
    return table.assign(topic=topic.where(kept), score=table["score"].where(kept))


def _ranking(table: pd.DataFrame, hits: Dfm) -> Floats:
    """Return the scores, which are infinite where a unit has a seed of its topic."""
    codes = table["topic"].cat.set_categories(hits.features).cat.codes.to_numpy()
    rows, keys = hits.matrix.nonzero()
    scores = table["score"].to_numpy(np.float64, copy=True)
    scores[rows[codes[rows] == keys]] = np.inf
    return scores


def won_units(table: pd.DataFrame, hits: Dfm) -> pd.DataFrame:
    """Return the topic and the ranking score of each unit that has a topic."""
    return table[["topic"]].assign(score=_ranking(table, hits)).dropna()


def _best_left_out(scores: Floats, most: int) -> float:
    return float(np.sort(scores)[-most - 1]) if len(scores) > most else _ANY_SCORE
