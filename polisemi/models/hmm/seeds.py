"""Which features are seeds, for a model that is only told how many seeds each sentence has."""

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Floats, Ids
from polisemi.compute.jit import linear_kernel


def times_first(words: sparse.csr_array, hits: sparse.csr_array, possible: Floats) -> Floats:
    """Count the sentences with a topic's hit in which each feature is its most `possible` seed."""
    times, (rows, topics) = np.zeros_like(possible), hits.nonzero()
    _count_best(words.indptr, words.indices, rows, topics, possible, times)
    return times


@linear_kernel
def _count_best(
    starts: Ids, features: Ids, rows: Ids, topics: Ids, possible: Floats, times: Floats
) -> None:
    for hit in range(len(rows)):
        topic, best, most = topics[hit], 0, 0.0
        for cell in range(starts[rows[hit]], starts[rows[hit] + 1]):
            if possible[topic, features[cell]] > most:
                best, most = features[cell], possible[topic, features[cell]]
        if most:
            times[topic, best] += 1
