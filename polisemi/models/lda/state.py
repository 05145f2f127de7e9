"""The arrays that a sweep reads and writes, and how topics are laid out in them.

An axis of *slots* is the topic axis, padded to B vectors of eight lanes and transposed: topic t is
lane t // B of vector t % B. A running sum over the vectors then gives the cumulative weights within
each lane, and only the eight lane totals remain to be summed across. Padding has no weight.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polisemi.models.lda.lanes import WIDTH

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Counts = NDArray[np.int32]

UNLINKED = -1
LOOKAHEAD = 4  # how many tokens ahead a word's counts are fetched into the cache


class Text(NamedTuple):
    """The tokens of the non-empty documents, in the order that R visits them."""

    words: NDArray[np.uint32]  # per token, and LOOKAHEAD more
    starts: NDArray[np.int64]  # per document, and the end of the last
    links: NDArray[np.int64]  # the length of the document that gamma ties each to, or UNLINKED


class Chain(NamedTuple):
    """The state of the Markov chain."""

    slots: NDArray[np.uint16]  # per topic: where it lies on an axis of slots
    assigned: NDArray[np.uint16]  # per token: the slot of its topic
    by_word: Counts  # words x slots
    totals: Counts  # slots; leaves out the current document while that is being sampled
    current: Counts  # slots: the counts of the current document
    previous: Counts  # slots: the counts of the document before it


class Priors(NamedTuple):
    """The terms of R's formula other than the counts, by topic and in float64.

    Only seeded or fitted words have a row of their own. All others share row 0, which is zeros.
    """

    rows: NDArray[np.uint32]  # per word
    seeded: Floats  # rows x topics: seeds plus `settled`, with R's rounding errors
    settled: Counts  # rows x topics: the counts when the current round of sweeps began
    fitted: Floats  # rows x topics
    fitted_totals: Floats
    alpha: Floats
    beta: Floats
    alpha_sum: float
    beta_sum: float
    gamma: float


class Rounded(NamedTuple):
    """The same terms, combined, by slot and in float32."""

    word: Singles  # rows x slots: what is added to a word's counts
    total: Singles  # slots: what is added to the topics' totals
    alpha: Singles  # slots
    count_powers: Floats  # n x topics: (n + alpha) ** gamma
    length_powers: Floats  # n x topics: (n + k * alpha) ** -gamma
    margin: float  # the share of the total weight by which float32 may misplace a draw


def slot_count(k: int) -> int:
    """Return the length of an axis of slots."""
    return -(-k // WIDTH) * WIDTH


def topic_slots(k: int) -> NDArray[np.uint16]:
    """Return the slot of each topic."""
    lane, vector = np.divmod(np.arange(k), slot_count(k) // WIDTH)
    return (vector * WIDTH + lane).astype(np.uint16)


def aligned_zeros(dtype: type[np.generic], *shape: int) -> NDArray[Any]:
    """Return 32-bit zeros that start on a cache line, so that no vector straddles two."""
    size = int(np.prod(shape))
    spare = np.zeros(size + 16, dtype)
    skip = -spare.ctypes.data % 64 // 4
    return spare[skip : skip + size].reshape(shape)
