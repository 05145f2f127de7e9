"""The priors of the sampler: exactly as R holds them, and rounded for the vector lanes."""

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import LANES, Floats, aligned_zeros
from polisemi.models.lda.state import Assignments, Counts, Powers, Priors, Rounded

# Powers are tabulated for documents shorter than this. Longer ones repay their own calls of pow.
_TABULATED = 128


def ordered_sum(values: Floats) -> float:
    """Return the sum from left to right; `np.sum` and `sum` both round differently."""
    return float(np.cumsum(values)[-1]) if len(values) else 0.0


def column_sums(matrix: Floats) -> Floats:
    """Sum as Armadillo sums a sparse matrix: alternate non-zero cells go to two accumulators."""
    cells = (column[column != 0] for column in matrix[matrix.any(axis=1)].T)
    return np.array([ordered_sum(cell[::2]) + ordered_sum(cell[1::2]) for cell in cells])


def gather_priors(
    counts: Counts, alpha: Floats, beta: Floats, gamma: float, seeds: Floats, fitted: Floats
) -> Priors:
    """Return the priors of a sampler that starts from these `counts` of words x topics."""
    n_words, k = seeds.shape
    owners = np.flatnonzero((seeds.any(axis=1) | fitted.any(axis=1)) & counts.any(axis=1))
    rows = np.zeros(n_words, np.uint32)
    rows[owners] = np.arange(1, len(owners) + 1)
    shared = np.zeros((1, k), np.int32)
    settled = np.vstack([shared, counts[owners]])
    return Priors(
        rows=rows,
        owners=owners,
        seeded=settled + np.vstack([shared, seeds[owners]]),
        settled=settled,
        fitted=np.vstack([shared, fitted[owners]]),
        fitted_totals=column_sums(fitted),
        alpha=alpha,
        beta=beta,
        alpha_sum=ordered_sum(alpha),
        beta_sum=ordered_sum(n_words * beta / k),
        gamma=gamma,
    )


def settle(priors: Priors, counts: Counts) -> None:
    """Add a round's changes to the owners' counts in one step, as R does: fractions round by it."""
    priors.seeded[1:] += counts - priors.settled[1:]
    priors.settled[1:] = counts


def combine(priors: Priors) -> tuple[Floats, Floats]:
    """Return what is added to the counts of each row's word, and to the topics' totals."""
    word = priors.seeded - priors.settled + priors.fitted + priors.beta
    return word, priors.fitted_totals + priors.beta_sum


def tabulate_powers(alpha: Floats, gamma: float) -> Powers:
    """Return gamma's terms."""
    n = np.arange(_TABULATED if gamma else 0)[:, None]
    return Powers((n + alpha) ** gamma, (n + len(alpha) * alpha) ** -gamma, alpha.copy(), gamma)


def round_priors(priors: Priors, chain: Assignments) -> Rounded:
    """Return the priors in float32, with a bound on the error of a draw made from them."""
    slots, width = chain.slots, len(chain.totals)
    word, total = combine(priors)
    rounded = Rounded(
        word=aligned_zeros(np.float32, len(word), width),
        total=aligned_zeros(np.float32, width),
        alpha=aligned_zeros(np.float32, width),
        powers=tabulate_powers(priors.alpha, priors.gamma),
        margin=np.float32(_margin(width // LANES, word, total, priors.alpha)),
    )
    rounded.word[:, slots] = word
    rounded.total[:] = 1  # padding must weigh 0 / 1, not 0 / 0
    rounded.total[slots] = total
    rounded.alpha[slots] = priors.alpha
    return rounded


def _margin(vectors: int, word: Floats, total: Floats, alpha: Floats) -> float:
    """Bound the error of `cumulative weight - draw * total weight`, as a share of the total.

    Count in roundings of 2**-24. No term is negative, so relative errors only add: a weight has at
    most 11 (2 in the word's term, 3 in the total's, 2 in the document's, 1 in gamma's, 3 to combine
    them), and a sum of weights `vectors` + 3 more. Both sides of the difference have these. The
    correction for a pending token is a difference of two weights and adds 28, the draw and the
    arithmetic on it 12, and the two lanes that share a boundary round it up to 10 apart. Another 4
    cover second-order terms and R's own float64.

    Underflow is an absolute error of 2**-149 instead. With priors in the range tested here, it is
    scaled by at most 2**76 in each of 2**10 topics, which stays below UNDERFLOW. Outside that range
    the bound is infinite, and float32 decides nothing.
    """
    largest = max(word.max(), total.max(), alpha.max())
    if largest > 2.0**31 or total.min(where=total > 0, initial=1) < 2.0**-10:
        return np.inf
    return (2 * (11 + vectors + 3) + 54) * 2.0**-24


def dense(matrix: sparse.sparray | None, shape: tuple[int, int]) -> Floats:
    """Return optional pseudo-counts as a float64 array."""
    if matrix is None:
        return np.broadcast_to(0.0, shape)
    return np.asarray(sparse.csr_array(matrix).toarray(), np.float64)  # type: ignore[call-overload]
