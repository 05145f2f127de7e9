"""The topics' words through time: a Gaussian random walk for each word in each topic.

Given the tokens that a topic is expected to have, the posterior of a word's walk has a tridiagonal
Hessian. One Newton step towards its mode is therefore a Kalman filter forwards and a smoother
backwards. The filter is in information form, which needs no care for steps of zero variance or
periods with no tokens.
"""

import numpy as np

from polisemi.compute.arrays import Floats
from polisemi.compute.jit import kernel
from polisemi.models.lda.state import Singles

_SPREAD = 3.0  # the prior variance of a first log weight around the word's log share of the corpus
_REACH = np.float32(2)  # the longest move of a log weight: from below, Newton overshoots
_ONE = np.float32(1)


def probabilities(weights: Singles) -> Singles:
    """Return the words x topics that one period's log weights stand for."""
    table = np.exp(weights)
    _scale_columns(table, (1 / _column_sums(table)).astype(np.float32))
    return table


class RandomWalks:
    """The log weights of periods x words x topics, which its methods improve in place.

    Args:
        weights: Where to start.
        background: The log share of each word in the corpus.
        trust: The weight of each word's counts in the likelihood.
    """

    def __init__(self, weights: Singles, background: Floats, trust: Floats | float = 1.0) -> None:
        self.weights = weights
        self._background = background
        self._trust = (
            np.broadcast_to(trust, len(background)).astype(np.float32).repeat(weights.shape[2])
        )
        self._precision, self._evidence = np.empty_like(weights), np.empty_like(weights)

    def observe(self, period: int, counts: Singles, table: Singles, steps: Floats) -> None:
        """Take in the next period's expected `counts`. It uses up its `table` of probabilities.

        `steps` holds the variance of the walk from each period to the next.
        """
        precision, evidence = self._precision[period], self._evidence[period]
        if period == 0:
            precision[:], evidence[:] = 1 / _SPREAD, self._background[:, None] / _SPREAD
        before = max(period - 1, 0)  # the first period builds on the prior, in its own place
        _scale_columns(table, _column_sums(counts).astype(np.float32))
        _filter(
            counts.ravel(),
            table.ravel(),
            self._trust,
            self.weights[period].ravel(),
            np.float32(steps[before] if period else 0),
            self._precision[before].ravel(),
            self._evidence[before].ravel(),
            precision.ravel(),
            evidence.ravel(),
        )

    def solve_backwards(self, steps: Floats) -> float:
        """Move the weights once every period is observed, and return a factor for `steps`.

        The factor is MacKay's: how far the walks have moved, over how far they should have by
        chance. It is 1 where the variance maximizes Laplace's approximation to the evidence.
        """
        variance = 1 / self._precision[-1].ravel()
        mean = self._evidence[-1].ravel() * variance
        moved, chance = np.zeros_like(mean), np.zeros_like(mean)
        for period in reversed(range(len(self.weights))):
            _solve_backwards(
                self._precision[period].ravel(),
                self._evidence[period].ravel(),
                np.float32(steps[period] if period < len(steps) else 0),
                mean,
                variance,
                moved,
                chance,
                self.weights[period].ravel(),
            )
        expected = float(chance.sum())
        return float(moved.sum()) / expected if expected > 0 else 1.0


@kernel
def _column_sums(table: Singles) -> Floats:
    sums = np.zeros(table.shape[1])
    for word in range(table.shape[0]):
        for topic in range(table.shape[1]):
            sums[topic] += table[word, topic]
    return sums


@kernel
def _scale_columns(table: Singles, factors: Singles) -> None:
    for word in range(table.shape[0]):
        for topic in range(table.shape[1]):
            table[word, topic] *= factors[topic]


@kernel
def _filter(
    counts: Singles,
    rates: Singles,
    trust: Singles,
    weights: Singles,
    step: np.float32,
    earlier_precision: Singles,
    earlier_evidence: Singles,
    precision: Singles,
    evidence: Singles,
) -> None:
    """Blur what the earlier periods say by one step, and add what this one says."""
    for i in range(len(counts)):
        kept = _ONE / (_ONE + step * earlier_precision[i])
        precision[i] = kept * earlier_precision[i] + trust[i] * rates[i]
        news = counts[i] + rates[i] * (weights[i] - _ONE)
        evidence[i] = kept * earlier_evidence[i] + trust[i] * news


@kernel
def _solve_backwards(
    precision: Singles,
    evidence: Singles,
    step: np.float32,
    mean: Singles,
    variance: Singles,
    moved: Singles,
    chance: Singles,
    weights: Singles,
) -> None:
    """Take `mean` and `variance` from the next period back to this one."""
    for i in range(len(mean)):
        kept = _ONE / (_ONE + step * precision[i])
        blurred = kept * precision[i]
        pull = kept * evidence[i] - blurred * mean[i]
        moved[i] += step * pull * pull
        chance[i] += step * blurred * (_ONE - blurred * variance[i])
        mean[i] += step * pull
        variance[i] = kept * (step + kept * variance[i])
    for i in range(len(mean)):
        weights[i] += min(max(mean[i] - weights[i], -_REACH), _REACH)
