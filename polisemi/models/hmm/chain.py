"""The sticky Markov chain of topics along each document.

From one sentence to the next, the passage keeps its topic with the probability `stickiness`, and
otherwise draws one afresh. So a step costs k operations, where a full transition matrix costs k².
"""

import math
from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from polisemi.compute.arrays import Flags, Floats, Positions, batches
from polisemi.compute.jit import linear_kernel
from polisemi.compute.threads import threaded_map
from polisemi.models.rows import CELLS_AT_ONCE
from polisemi.stats.units import Units

ASIDE = 0.04  # the chance that a sentence has a topic of its own, while its passage goes on

# The values that stickiness may take: 0, then from 0.06 to 0.998 in even steps of its log odds.
# Below that, even sentences in random order can seem sticky.
_GRID = np.r_[0, 1 / (1 + np.exp(-np.arange(-2.75, 6.3, 0.125)))].round(4).tolist()
_RUN, _RUNS = 250, 200  # the sample of sentences on which they are compared


@dataclass(frozen=True)
class SentenceOrder:
    """Each sentence's document, the rows as they are read, and which of those open a document."""

    documents: Positions
    order: Positions
    opens: Flags

    @classmethod
    def of(cls, units: Units) -> "SentenceOrder":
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

        def run(rows: Positions, opens: Flags) -> None:
            chain = likelihoods, rows, opens, stickiness, prior
            _forward(*chain, prior.copy(), result)
            _backward(*chain, np.ones(len(prior)), result)

        self.by_documents(run, len(prior))
        return result

    def by_documents[R](self, work: Callable[[Positions, Flags], R], width: int) -> list[R]:
        """Call `work` on several cores, with the rows of a few whole documents and which open one.

        `width` is the number of values that each row has.
        """
        offsets = np.append(np.flatnonzero(self.opens), len(self.opens))
        runs = (slice(offsets[a], offsets[b]) for a, b in batches(offsets, CELLS_AT_ONCE // width))
        return list(threaded_map(lambda steps: work(self.order[steps], self.opens[steps]), runs))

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
            return float(_forward(*runs, value, self.prior, self.prior.copy(), expected) + added)

        return float(
            _GRID[bisect(range(len(_GRID) - 1), False, key=lambda i: fit(i) >= fit(i + 1))]
        )


@linear_kernel
def _forward(
    likelihoods: Floats,
    order: Positions,
    opens: Flags,
    stickiness: float,
    prior: Floats,
    belief: Floats,
    expected: Floats,
) -> float:
    """Write what the earlier sentences say of each one's passage. Return the log-likelihood.

    `belief` starts as a copy of `prior`.
    """
    total, product, fit = 1.0, 1.0, 0.0
    for step in range(len(order)):
        i, stay = order[step], 0.0 if opens[step] else stickiness
        kept, total = stay / total, 0.0
        for j in range(len(prior)):
            expected[i, j] = kept * belief[j] + (1 - stay) * prior[j]
            belief[j] = expected[i, j] * ((1 - ASIDE) * likelihoods[i, j] + ASIDE)
            total += belief[j]
        product *= total
        if step % 16 == 0:
            product, fit = 1.0, fit + math.log(product)
    return fit + math.log(product)


@linear_kernel
def _backward(
    likelihoods: Floats,
    order: Positions,
    opens: Flags,
    stickiness: float,
    prior: Floats,
    later: Floats,
    expected: Floats,
) -> None:
    """Bring in the later sentences, and turn `expected` into the posterior of each sentence.

    `later` starts as ones.
    """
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
