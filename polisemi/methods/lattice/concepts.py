"""A set of concepts as arrays. Each kind of result is worked out when it is first needed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Floats, Positions
from polisemi.interface.messages import arg, worded
from polisemi.methods.lattice import members, order
from polisemi.methods.lattice.search import (
    Incidence,
    TooManyConcepts,
    Tree,
    check_corner,
    search,
)
from polisemi.methods.lattice.stability import OutOfReach, stabilities

MAX_CONCEPTS = 2_000_000
_STEPS_PER_CONCEPT = 1000  # of the limit, that the stability of any one concept may take
_FEWER_ATTRIBUTES = worded(
    t"keep fewer attributes in the context (a lower {arg('top', ...)} or a higher "
    t"{arg('threshold', ...)})"
)


@dataclass(frozen=True, eq=False)
class Concepts:
    """Some concepts of a search. Results have a row for each, by falling support."""

    incidence: Incidence
    tree: Tree
    chosen: Positions  # in the tree, rising
    max_concepts: int

    @classmethod
    def of(cls, matrix: sparse.csr_array, min_support: int, max_concepts: int) -> "Concepts":
        """List the concepts of a boolean matrix."""
        try:
            check_corner(matrix, min_support, max_concepts)
            incidence = Incidence.of(matrix, min_support)
            tree = search(incidence, min_support, max_concepts)
        except TooManyConcepts:
            raise ValueError(
                worded(
                    t"the lattice has more than {max_concepts:,} concepts: raise "
                    t"{arg('min_support')} (now {min_support:,} of {matrix.shape[0]:,} objects), "
                    t"{_FEWER_ATTRIBUTES}, or raise {arg('max_concepts')}"
                )
            ) from None
        return cls(incidence, tree, np.arange(len(tree.parents)), max_concepts)

    def take(self, rows: Any) -> "Concepts":
        """Return the concepts in these rows."""
        chosen = np.sort(self.chosen[self._order[rows]])
        return Concepts(self.incidence, self.tree, chosen, self.max_concepts)

    @cached_property
    def _order(self) -> Positions:
        """For each row, its position in `chosen`."""
        return np.argsort(-self.tree.supports[self.chosen], kind="stable")

    @property
    def supports(self) -> Positions:
        """The sizes of the extents."""
        return self.tree.supports[self.chosen[self._order]].astype(np.int64)

    def extents(self) -> sparse.csr_array:
        """Return a boolean matrix of concepts by objects."""
        return members.extents(self.incidence, self.tree, self.chosen)[self._order]

    @cached_property
    def intents(self) -> sparse.csr_array:
        """A boolean matrix of concepts by attributes."""
        intents = self._intents[self._order]
        intents.indices = self.incidence.original[intents.indices].astype(intents.indptr.dtype)
        intents.has_sorted_indices = False
        intents.sort_indices()
        return intents

    @cached_property
    def _intents(self) -> sparse.csr_array:
        return members.intents(self.incidence, self.tree, self.chosen)

    @cached_property
    def covers(self) -> Positions:
        """Pairs of rows, the upper first, in rising order."""
        pairs = order.covers(self.incidence, self.tree, self.chosen, self._intents)
        upper, lower = np.argsort(self._order)[pairs].T
        return np.column_stack(np.divmod(np.sort(upper << 32 | lower), 1 << 32))

    @cached_property
    def stabilities(self) -> Floats:
        """Two columns: the stability, and its logarithmic form."""
        try:
            return self._measured(_STEPS_PER_CONCEPT * max(self.max_concepts, MAX_CONCEPTS))
        except OutOfReach:
            raise ValueError(
                worded(
                    t"exact stability is out of reach, because it depends on millions of concepts "
                    t"under {arg('min_support')} too: {_FEWER_ATTRIBUTES}, or raise "
                    t"{arg('max_concepts')} to wait longer"
                )
            ) from None

    def ceilings(self) -> Floats:
        """Return upper bounds of `stabilities`, which take less time."""
        return self.stabilities if "stabilities" in vars(self) else self._measured(0)

    def _measured(self, max_steps: int) -> Floats:
        return stabilities(self.incidence, self.tree, self.chosen, max_steps)[self._order]
