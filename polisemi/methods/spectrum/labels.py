"""The topic that a fitted model gives each document."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.core.arrays import Floats, Ids, Offsets, Positions, batches
from polisemi.core.jit import kernel
from polisemi.core.progress import progress
from polisemi.core.threads import threaded_map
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
        return _fold_in(offsets[span[0] : span[1] + 1], words, counts.data, by_word, model.alpha)

    codes = [np.empty(0, dtype=np.int64)]
    with progress("Labelling documents", len(x)) as advance:
        for found in threaded_map(label, batches(offsets, _WORK // model.k)):
            codes.append(found)
            advance(len(found))
    return labelled(np.concatenate(codes), model.phi.index, x)


@kernel
def _fold_in(
    offsets: Offsets, words: Ids, counts: Floats, by_word: Floats, alpha: Floats
) -> Positions:
    """Return each document's largest topic under fixed word probabilities, or -1 if it is empty."""
    k = len(alpha)
    best = np.full(len(offsets) - 1, -1)
    longest = np.diff(offsets).max()
    # A document's words are laid out both ways, so that each inner loop runs in vector lanes.
    by_cell, by_topic = np.empty((longest, k)), np.empty((k, longest))
    shares, gains, weights = np.empty(k), np.empty(k), np.empty(longest)
    for row in range(len(best)):
        start, size = offsets[row], offsets[row + 1] - offsets[row]
        if not size:
            continue
        for cell in range(size):
            for topic in range(k):
                by_cell[cell, topic] = by_topic[topic, cell] = by_word[words[start + cell], topic]
        own = counts[start : start + size]
        shares[:] = 1
        for _ in range(_ROUNDS):
            weights[:size] = 1e-300
            for topic in range(k):
                share = shares[topic]
                for cell in range(size):
                    weights[cell] += share * by_topic[topic, cell]
            for cell in range(size):
                weights[cell] = own[cell] / weights[cell]
            gains[:] = 0
            for cell in range(size):
                weight = weights[cell]
                for topic in range(k):
                    gains[topic] += weight * by_cell[cell, topic]
            for topic in range(k):
                shares[topic] = shares[topic] * gains[topic] + alpha[topic]
        best[row] = shares.argmax()
    return best
