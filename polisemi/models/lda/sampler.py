"""Collapsed Gibbs sampling for LDA on plain arrays: what the exact and parallel samplers share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from polisemi.compute.arrays import Floats, Positions
from polisemi.interface import check
from polisemi.interface.types import Rng
from polisemi.models.lda.partition import make_partition
from polisemi.models.lda.priors import column_sums, dense, gather_priors, ordered_sum, settle
from polisemi.models.lda.state import Counts, Priors

RNGS: tuple[Rng, ...] = tuple(check.literals(Rng))

_ROUND = 10  # R adjusts alpha, and may stop, only between rounds of this many sweeps
_CHECK = 100  # and looks for convergence at multiples of this


class Sampler(Protocol):
    """Tokens that each have a topic, wherever they are kept."""

    def sizes(self) -> NDArray[np.integer]:
        """Return the tokens in each topic."""

    def word_counts(self, words: Positions | slice) -> Counts:
        """Return the tokens of some words (rows) in each topic (columns)."""

    def run(self, priors: Priors, sweeps: int, advance: Callable[[int], None]) -> int:
        """Sweep, tell `advance` of the sweeps done, and return how often a token changed topic."""


class Topics(NamedTuple):
    """The estimates that do not grow with the documents, under R's names."""

    phi: Floats  # topics x words
    words: Floats  # words x topics: the final counts, seeds included
    alpha: Floats  # after adjustment
    epsilon: Floats  # the change in a topic's alpha for each token that it gains
    last_iter: int


@dataclass(frozen=True)
class Fit:
    """Those of `Topics`, and the share of each topic (columns) in each document (rows)."""

    theta: Floats
    phi: Floats
    words: Floats
    alpha: Floats
    epsilon: Floats
    last_iter: int


def planned_sweeps(max_iter: int) -> int:
    """Return how many sweeps run unless `auto_iter` stops them: R does not count its first ten.

    >>> planned_sweeps(2000), planned_sweeps(101)
    (2010, 120)
    """
    return (-(-max_iter // _ROUND) + 1) * _ROUND


def sample(
    counts: sparse.csr_array,
    *,
    alpha: Floats,
    random: int,
    rng: str,
    first: NDArray[np.bool_] | None = None,
    parallel: bool = False,
    **options: Any,
) -> Fit:
    """Return the estimates for one matrix of counts.

    Args:
        counts: Documents x words, whole numbers, with sorted indices.
        alpha: The prior of each topic in a document.
        random: The number that R draws to seed the starting topics.
        rng: The C++ library to reproduce, one of `RNGS`. The parallel sampler ignores it.
        first: Which documents follow no other. By default only the first.
        parallel: Use every core, rather than give what R's seededlda gives with `batch_size = 1`.
        **options: The others of `train()`.
    """
    # Importing a sampler starts numba, which most users of this module never need.
    from polisemi.models.lda.ordered import OrderedSampler
    from polisemi.models.lda.parallel import parallel_sampler

    if not parallel:
        ordered = OrderedSampler(counts, len(alpha), random=random, rng=rng, first=first)
        topics = train(ordered, alpha=alpha, **options)
        return Fit(shares(ordered.document_counts(), ordered.lengths, topics.alpha), *topics)
    partition = make_partition(counts, len(alpha), random=random, first=first)
    with parallel_sampler(partition) as sampler:
        topics = train(sampler, alpha=alpha, **options)
    partition = sampler.partition
    del sampler  # its tables need not lie beside theta
    return Fit(shares(partition.document_counts(), partition.lengths, topics.alpha), *topics)


# Priors of zero and empty topics give R infinities and NaNs, which are part of its result.
@np.errstate(all="ignore")
def train(
    sampler: Sampler,
    *,
    alpha: Floats,
    beta: Floats,
    max_iter: int,
    auto_iter: bool = False,
    gamma: float = 0.0,
    adjust_alpha: float = 0.0,
    seeds: sparse.sparray | None = None,
    fitted: sparse.sparray | None = None,
    advance: Callable[[int], None] = lambda sweeps: None,
) -> Topics:
    """Run a sampler in rounds, as R's seededlda does, and return the topics that it ends with.

    Args:
        sampler: Tokens with their starting topics.
        alpha: The prior of each topic in a document.
        beta: The prior of a word in each topic.
        max_iter: See `planned_sweeps`.
        auto_iter: Whether to stop once the number of tokens that change topic rises.
        gamma: How strongly a document follows the topics of the one before it.
        adjust_alpha: How far `alpha` follows the sizes of the topics.
        seeds: Words x topics, pseudo-counts.
        fitted: Words x topics, the `words` of an earlier model.
        advance: Called with the number of sweeps just done.
    """
    alpha, beta = np.array(alpha, np.float64), np.array(beta, np.float64)
    counts, sizes = sampler.word_counts(slice(None)), sampler.sizes()
    seed_counts, fitted_counts = dense(seeds, counts.shape), dense(fitted, counts.shape)
    priors = gather_priors(counts, alpha, beta, float(gamma), seed_counts, fitted_counts)
    del counts
    epsilon = alpha / sizes * adjust_alpha if adjust_alpha > 0 else np.zeros(len(alpha))
    earlier_changes = 0
    for last_iter in range(0, planned_sweeps(max_iter), _ROUND):
        changes = sampler.run(priors, _ROUND, advance)
        settle(priors, sampler.word_counts(priors.owners))
        earlier_sizes, sizes = sizes, sampler.sizes()
        if adjust_alpha > 0:
            # fmax, like C++'s max(0, x), turns NaN into 0. R leaves alpha_sum as it began.
            priors.alpha[:] = np.fmax(0.0, priors.alpha + epsilon * (sizes - earlier_sizes))
        if auto_iter and last_iter and last_iter % _CHECK == 0 and changes > earlier_changes:
            break
        earlier_changes = changes

    words = sampler.word_counts(slice(None)) + seed_counts
    words[priors.owners] = priors.seeded[1:]
    # Seeds join the topics' totals only now, after sampling.
    totals = sizes + column_sums(seed_counts) + priors.fitted_totals
    phi = (words + fitted_counts + beta) / (totals + priors.beta_sum)
    return Topics(np.ascontiguousarray(phi.T), words, priors.alpha, epsilon, last_iter)


@np.errstate(all="ignore")
def shares(counts: Floats, lengths: Positions, alpha: Floats) -> Floats:
    """Turn the counts of documents x topics into theta, in place."""
    counts += alpha
    counts /= (lengths + ordered_sum(alpha))[:, None]
    return counts
