"""The sticky Markov chain of topics along each document.

From one sentence to the next, the passage keeps its topic with the probability `stickiness`, and
otherwise draws one afresh. So a step costs k operations, where a full transition matrix costs k².
"""

from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from polisemi.core.arrays import Flags, Floats, Positions, batches
from polisemi.core.jit import kernel
from polisemi.core.threads import threaded_map
from polisemi.stats.units import Units

ASIDE = 0.04  # the chance that a sentence has a topic of its own, while its passage goes on

# The values that stickiness may take: 0, then from 0.06 to 0.998 in even steps of its log odds.
# Below that, even sentences in random order can seem sticky.
_GRID = np.r_[0, 1 / (1 + np.exp(-np.arange(-2.75, 6.3, 0.125)))].round(4).tolist()
_RUN, _RUNS = 250, 200  # the sample of sentences on which they are compared
_CELLS_AT_ONCE = 2**17


@dataclass(frozen=True)
class Chain:
    """Each sentence's document, the rows as they are read, and which of those open a document."""

    documents: Positions
    order: Positions
    opens: Flags

    @classmethod
    def of(cls, units: Units) -> "Chain":
        return cls(units.codes, units.order, np.diff(units.codes[units.order], prepend=-1) != 0)

    def sample(self, likelihoods: Floats, prior: Floats, start: int, total: int) -> "Sample":
        """Return these sentences' part of the sample. They begin at `start` among `total`."""
        order, opens = self.order, self.opens
        if total > _RUN * _RUNS:
            firsts = np.linspace(0, total - _RUN, _RUNS, dtype=np.int64)
            steps = np.add.outer(firsts, np.arange(_RUN)).ravel() - start
            own = np.flatnonzero((steps >= 0) & (steps < len(order)))
            order, opens = order[steps[own]], opens[steps[own]] | (own % _RUN == 0)
        return Sample(likelihoods[order], opens, prior, not self.opens.all())

    def posterior(self, likelihoods: Floats, prior: Floats, stickiness: float) -> Floats:
        """Return the probability of each topic for each sentence, given its whole document."""
        result = np.empty_like(likelihoods)
        offsets = np.append(np.flatnonzero(self.opens), len(self.opens))

        def run(documents: tuple[int, int]) -> None:
            steps = slice(offsets[documents[0]], offsets[documents[1]])
            for sweep in (_forward, _backward):
                sweep(likelihoods, self.order[steps], self.opens[steps], stickiness, prior, result)

        list(threaded_map(run, batches(offsets, _CELLS_AT_ONCE // len(prior))))
        return result

    def reached(self, telling: Flags, stickiness: float) -> Flags:
        """Mark the sentences that the evidence in the `telling` ones bears on."""
        if not stickiness:
            return telling
        return np.asarray(np.bincount(self.documents, telling) > 0)[self.documents]


class Sample(NamedTuple):
    """Runs of sentences as they are read, and whether any sentence at all has a neighbour."""

    likelihoods: Floats
    opens: Flags
    prior: Floats
    linked: bool

    def followed_by(self, later: "Sample") -> "Sample":
        likelihoods = np.concatenate([self.likelihoods, later.likelihoods])
        opens = np.append(self.opens, later.opens)
        return Sample(likelihoods, opens, self.prior, self.linked or later.linked)

    def likeliest_stickiness(self) -> float:
        """Return the stickiness that explains the sentences best, or 0 if none has a neighbour."""
        if not self.linked:
            return 0.0
        runs = self.likelihoods, np.arange(len(self.opens)), self.opens
        expected = np.empty_like(self.likelihoods)

        @cache
        def fit(i: int) -> float:
            value = _GRID[i]
            # Half a stay and half a change are added, which settles a few short texts.
            added = np.log(max(value, _GRID[1]) * (1 - value)) / 2
            return float(_forward(*runs, value, self.prior, expected) + added)

        return float(
            _GRID[bisect(range(len(_GRID) - 1), False, key=lambda i: fit(i) >= fit(i + 1))]
        )


def by_rows(work: Callable[[slice], object], table: Floats) -> None:
    """Call `work` on runs of the table's rows, on several cores."""
    step = max(1, _CELLS_AT_ONCE // table.shape[1])
    list(threaded_map(work, (slice(i, i + step) for i in range(0, len(table), step))))


def as_likelihoods(scores: Floats, shift: Floats, prior: Floats) -> Flags:
    """Add `shift` to each row of log scores and, in place, make them likelihoods.

    They are scaled to a mean of 1 under the prior. Returns which rows were not all zeros.
    """
    telling = np.zeros(len(scores), dtype=np.bool_)
    by_rows(lambda rows: _exponentiate(scores[rows], shift, prior, telling[rows]), scores)
    return telling


@kernel
def _exponentiate(scores: Floats, shift: Floats, prior: Floats, telling: Flags) -> None:
    for i in range(len(scores)):
        row, top, mean = scores[i], -np.inf, 0.0
        for j in range(len(row)):
            telling[i] |= row[j] != 0
            row[j] += shift[j]
            top = max(top, row[j])
        for j in range(len(row)):
            row[j] = np.exp(row[j] - top)
            mean += row[j] * prior[j]
        for j in range(len(row)):
            row[j] /= mean


@kernel
def _forward(
    likelihoods: Floats,
    order: Positions,
    opens: Flags,
    stickiness: float,
    prior: Floats,
    expected: Floats,
) -> float:
    """Write what the earlier sentences say of each one's passage. Return the log-likelihood."""
    belief, total, product, fit = prior.copy(), 1.0, 1.0, 0.0
    for step, i in enumerate(order):
        stay = 0.0 if opens[step] else stickiness
        kept, total = stay / total, 0.0
        for j in range(len(prior)):
            expected[i, j] = kept * belief[j] + (1 - stay) * prior[j]
            belief[j] = expected[i, j] * ((1 - ASIDE) * likelihoods[i, j] + ASIDE)
            total += belief[j]
        product *= total
        if step % 16 == 0:
            product, fit = 1.0, fit + np.log(product)
    return float(fit + np.log(product))


@kernel
def _backward(
    likelihoods: Floats,
    order: Positions,
    opens: Flags,
    stickiness: float,
    prior: Floats,
    expected: Floats,
) -> None:
    """Bring in the later sentences, and turn `expected` into the posterior of each sentence."""
    later = np.ones(len(prior))
    for step in range(len(order) - 1, -1, -1):
        row, own = expected[order[step]], likelihoods[order[step]]
        context, total, afresh = 0.0, 0.0, 0.0
        for j in range(len(prior)):
            row[j] *= later[j]
            context += row[j]
        for j in range(len(prior)):
            row[j] = ((1 - ASIDE) * row[j] + ASIDE * context * prior[j]) * own[j]
            total += row[j]
            later[j] *= (1 - ASIDE) * own[j] + ASIDE
            afresh += prior[j] * later[j]
        stay = 0.0 if opens[step] else stickiness
        for j in range(len(prior)):
            row[j] /= total
            later[j] = stay * later[j] / afresh + 1 - stay
