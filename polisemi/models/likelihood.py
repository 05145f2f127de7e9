"""How likely a topic model finds tokens, and setting some aside to ask it about."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from polisemi.compute.arrays import Floats, Ids, read_only
from polisemi.compute.jit import kernel
from polisemi.interface.progress import progress

_WORK = 2**24  # products between two chances for Ctrl-C


def log_likelihood(
    counts: sparse.csr_array, theta: NDArray[np.floating], phi: NDArray[np.floating]
) -> float:
    """Return the log probability of all tokens, given documents x topics and topics x words."""
    shares, by_word = read_only(theta, float), read_only(phi.T, float)
    rows = np.repeat(np.arange(len(theta), dtype=np.int32), np.diff(counts.indptr))
    total, step = 0.0, _WORK // len(phi)
    with np.errstate(all="ignore"), progress("Scoring tokens", counts.nnz) as advance:
        for begin in range(0, counts.nnz, step):
            cells = slice(begin, begin + step)
            chances = np.empty(len(rows[cells]))
            _chances(shares, by_word, rows[cells], counts.indices[cells], chances)
            total += float((np.log(chances) * counts.data[cells]).sum())
            advance(len(chances))
    return total


def thinned(counts: sparse.csr_array, share: float, rng: np.random.Generator) -> sparse.csr_array:
    """Return the counts of a sample that has each token with the probability `share`."""
    sample = counts.copy()
    sample.data[:] = rng.binomial(counts.data.astype(np.int64), share)
    sample.eliminate_zeros()
    return sample


@kernel
def _chances(theta: Floats, by_word: Floats, rows: Ids, words: Ids, chances: Floats) -> None:
    """Write the probability of each of `words` in the document beside it in `rows`."""
    for i in range(len(rows)):
        shares, likelihoods, chance = theta[rows[i]], by_word[words[i]], 0.0
        for topic in range(len(shares)):
            chance += shares[topic] * likelihoods[topic]
        chances[i] = chance
