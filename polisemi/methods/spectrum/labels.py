"""The topic that a fitted model gives each document."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats, Ids, Offsets, Positions, batches
from polisemi.compute.jit import kernel
from polisemi.compute.threads import threaded_map
from polisemi.interface.progress import progress
from polisemi.models.base import Model, labelled, predict
from polisemi.models.lda.model import LdaModel
from polisemi.models.topic_model import topics

_ROUNDS = 12
_WORK = 2**22  # cells times topics between two chances for Ctrl-C


def labels_of(model: Model, newdata: Dfm | None = None) -> "pd.Series[Any]":
    """Return the topic of each document that the model was fitted on, or of each in `newdata`."""
    if newdata is not None and isinstance(model, LdaModel):
        return _largest_topics(model, newdata)
    predicts = predict.method_for(model) is not predict.method_for(None)
    if newdata is not None and not predicts:
        raise TypeError(f"a {type(model).__name__} cannot label newdata: fit it on those documents")
    found: pd.Series[Any] = predict(model, newdata) if predicts else topics(model)
    return found


def _largest_topics(model: LdaModel, x: Dfm) -> "pd.Series[Any]":
    """Label by a few rounds of EM, where `textmodel_lda(model=)` would take 110 sweeps or more."""
    counts = x.match_features(model.phi.columns.tolist()).matrix
    by_word = np.ascontiguousarray(model.phi.to_numpy().T)
    offsets, words = counts.indptr.astype(np.int64), counts.indices.astype(np.int32, copy=False)

    def label(span: tuple[int, int]) -> Positions:
        starts = offsets[span[0] : span[1] + 1]
        shares, longest = np.ones((len(starts) - 1, model.k)), np.diff(starts).max()
        room = np.empty((longest, model.k)), np.empty((model.k, longest)), np.empty(longest)
        _fold_in(starts, words, counts.data, by_word, model.alpha, *room, shares)
        return np.where(np.diff(starts) > 0, shares.argmax(axis=1), -1)

    codes = [np.empty(0, dtype=np.int64)]
    with progress("Labelling documents", len(x)) as advance:
        for found in threaded_map(label, batches(offsets, _WORK // model.k)):
            codes.append(found)
            advance(len(found))
    return labelled(np.concatenate(codes), model.phi.index, x)


@kernel
def _fold_in(
    offsets: Offsets,
    words: Ids,
    counts: Floats,
    by_word: Floats,
    alpha: Floats,
    by_cell: Floats,
    by_topic: Floats,
    weights: Floats,
    theta: Floats,
) -> None:
    """Improve each document's row of `theta`, under fixed word probabilities.

    Its words are laid out `by_cell` and `by_topic`, so that each inner loop runs in vector lanes.
    """
    k = len(alpha)
    gains = np.empty(k)
    for row in range(len(theta)):
        start, size, shares = offsets[row], offsets[row + 1] - offsets[row], theta[row]
        for cell in range(size):
            for topic in range(k):
                by_cell[cell, topic] = by_topic[topic, cell] = by_word[words[start + cell], topic]
        own = counts[start : start + size]
        for _ in range(_ROUNDS):
            for cell in range(size):
                weights[cell] = 1e-300
            for topic in range(k):
                share, gains[topic] = shares[topic], 0
                for cell in range(size):
                    weights[cell] += share * by_topic[topic, cell]
            for cell in range(size):
                weight = own[cell] / weights[cell]
                for topic in range(k):
                    gains[topic] += weight * by_cell[cell, topic]
            for topic in range(k):
                shares[topic] = shares[topic] * gains[topic] + alpha[topic]
