"""Extents and intents, worked out again from the tree of the search."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Ids, Offsets, Positions, batches, offsets_of
from polisemi.compute.jit import bare_kernel, called_kernel
from polisemi.interface.progress import progress
from polisemi.methods.lattice.bits import (
    Levels,
    Words,
    as_int,
    first_member,
    is_within,
    list_members,
    narrow,
)
from polisemi.methods.lattice.search import Incidence, Tree

_ITEMS_AT_ONCE = 1_000_000


class Trail(NamedTuple):
    """The sets on the way to the last concept visited. Neighbours share most of the way."""

    sets: Levels
    concepts: Positions

    @classmethod
    def through(cls, tree: Tree, size: int) -> "Trail":
        """Start at the top concept, with the set of all numbers below `size`."""
        depth = int(tree.depths.max(initial=0))
        return cls(Levels.under(size, depth), np.zeros(depth + 1, np.int64))


@called_kernel
def visit(trail: Trail, tree: Tree, columns: Words, concept: int) -> int:
    """Intersect the columns of a concept's generators. Return the level that holds the result."""
    sets, concepts = trail
    depth = level = as_int(tree.depths[concept])
    while concepts[level] != concept:
        concepts[level] = concept
        concept = tree.parents[concept]
        level -= 1
    for below in range(level + 1, depth + 1):
        narrow(sets, below, columns, as_int(tree.generators[concepts[below]]))
    return depth


def extents(incidence: Incidence, tree: Tree, concepts: Positions) -> sparse.csr_array:
    """Return a boolean matrix of these concepts by objects."""
    count = len(incidence.offsets) - 1
    return _collect(_extents, incidence, tree, concepts, tree.supports[concepts], count)


def intents(incidence: Incidence, tree: Tree, concepts: Positions) -> sparse.csr_array:
    """Return a boolean matrix of these concepts by attributes, as `incidence` numbers them."""
    width = len(incidence.original)
    most = np.where(tree.supports[concepts], np.diff(incidence.offsets).max(initial=0), width)
    return _collect(_intents, incidence, tree, concepts, most, width)


def _collect(
    write: Callable[[Incidence, Tree, Trail, Positions, Ids, Offsets], None],
    incidence: Incidence,
    tree: Tree,
    concepts: Positions,
    most: Ids,
    width: int,
) -> sparse.csr_array:
    """Gather the rows that `write` gives, each of which has at `most` so many items."""
    trail, room = Trail.through(tree, len(incidence.offsets) - 1), offsets_of(most)
    parts, lengths = [np.empty(0, np.int32)], np.empty(len(concepts), np.int64)
    with progress("Naming the concepts", len(concepts)) as advance:
        for start, stop in batches(room, _ITEMS_AT_ONCE):
            out = np.empty(room[stop] - room[start], np.int32)
            write(incidence, tree, trail, concepts[start:stop], out, lengths[start:stop])
            parts.append(out[: lengths[start:stop].sum()].copy())
            advance(stop - start)
    items = np.concatenate(parts)
    offsets = offsets_of(lengths).astype(sparse.get_index_dtype(maxval=len(items)))
    return sparse.csr_array((np.ones(len(items), bool), items, offsets), (len(concepts), width))


@bare_kernel
def _extents(
    incidence: Incidence, tree: Tree, trail: Trail, concepts: Positions, out: Ids, lengths: Offsets
) -> None:
    at = as_int(0)
    for i in range(len(concepts)):
        level = visit(trail, tree, incidence.columns, concepts[i])
        lengths[i] = list_members(trail.sets, level, out, at) - at
        at += lengths[i]


@bare_kernel
def _intents(
    incidence: Incidence, tree: Tree, trail: Trail, concepts: Positions, out: Ids, lengths: Offsets
) -> None:
    offsets, items, columns, first, original = incidence
    sets, at = trail.sets, 0
    for i in range(len(concepts)):
        level, start = visit(trail, tree, columns, concepts[i]), at
        if sets.lengths[level]:
            member = first_member(sets, level)
            for j in range(offsets[member], offsets[member + 1]):
                if items[j] >= first and is_within(sets, level, columns, items[j] - first):
                    out[at] = items[j]
                    at += 1
        else:
            for attribute in range(len(original)):
                out[at] = attribute
                at += 1
        lengths[i] = at - start
