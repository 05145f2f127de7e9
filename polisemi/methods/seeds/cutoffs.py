"""Leaving units without a topic, for the models that would give one to each."""

import numpy as np
import pandas as pd

from polisemi.core.arrays import Floats
from polisemi.core.parts import combined, each

REACH = 1.6  # the units of a typical topic, for each one that has its seeds
_ANY_SCORE = -1e9  # as JSON has no infinity


def fitted_cutoffs(
    table: pd.DataFrame, seeded: "pd.Series[int]", smoothed: bool
) -> dict[str, float]:
    """Return the scores that keep each topic's best units, `REACH` for each of those `seeded`.

    `table` has a topic and a score for each unit. A score must also be above 0, which for Newsmap
    is that of words that point nowhere, unless it is `smoothed` with those of other units.
    """
    won = combined(each(_won, table), lambda *both: pd.concat(both))
    scores = dict(iter(won.groupby("topic", observed=True)["score"]))
    floor = _ANY_SCORE if smoothed else 0.0
    return {
        str(topic): max(_best_left_out(np.asarray(scores.get(topic, [])), round(REACH * n)), floor)
        for topic, n in seeded.items()
    }


def _won(table: pd.DataFrame) -> pd.DataFrame:
    return table[["topic", "score"]].dropna()


def _best_left_out(scores: Floats, most: int) -> float:
    return float(np.sort(scores)[-most - 1]) if len(scores) > most else _ANY_SCORE


def cut_off(table: pd.DataFrame, cutoffs: dict[str, float]) -> pd.DataFrame:
    """Keep the topics that have a cutoff, in the units that score above it."""
    topic = table["topic"].cat.set_categories(list(cutoffs))
    kept = table["score"].to_numpy() > np.array([*cutoffs.values(), np.inf])[topic.cat.codes]
    return table.assign(topic=topic.where(kept), score=table["score"].where(kept))
