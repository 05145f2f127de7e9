"""Which features are seeds, for a model that is only told how many seeds each sentence has."""

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Floats, Ids
from polisemi.compute.jit import linear_kernel
from polisemi.interface.parts import sum_partitions
from polisemi.models.newsmap.training import counts_by_class


def seed_features(words: sparse.csr_array, hits: sparse.csr_array, totals: Floats) -> Floats:
    """Return 1 where a feature (columns) is a seed of a topic (rows), and otherwise 0.

    A seed never occurs without a hit for its topic. A rare word may do that too, so a feature
    must also be the most frequent of such words in some sentence.
    """
    possible = np.isclose(sum_partitions(counts_by_class, words, hits), totals, rtol=1e-9) * totals
    return np.asarray(sum_partitions(_most_frequent, words, hits, possible) > 0, dtype=np.float64)


def _most_frequent(words: sparse.csr_array, hits: sparse.csr_array, possible: Floats) -> Floats:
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
