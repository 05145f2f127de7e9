"""Listing concepts by In-Close (Andrews), with failed tests handed down as in FCbO.

Each concept comes from one parent, by adding one attribute, its generator. The tree of these steps
is all that is kept, so a concept takes 16 bytes however large its extent is.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Flags, Ids, Offsets
from polisemi.compute.jit import bare_kernel
from polisemi.interface.messages import arg, worded
from polisemi.interface.progress import progress
from polisemi.methods.lattice.bits import (
    STEPS_AT_ONCE,
    Levels,
    Words,
    as_int,
    fill_columns,
    first_member,
    is_within,
    narrow,
    popcount,
)

MAX_CELLS = 2**34  # of objects by attributes, which take 2 GiB as bits
_CORNER_OBJECTS, _CORNER_ATTRIBUTES = 1024, 64
_OPEN, _IN_INTENT = 2**31 - 1, -1


class Incidence(NamedTuple):
    """A context for kernels. Attributes are renumbered from the rarest to the commonest."""

    offsets: Offsets
    items: Ids  # each object's attributes, in rising order
    columns: Words  # of the attributes with enough support, and then an empty one
    first: int  # the attribute of the first column
    original: Ids  # each attribute's position in the context

    @classmethod
    def of(cls, matrix: sparse.csr_array, min_support: int) -> "Incidence":
        """Prepare a boolean matrix of objects by attributes."""
        count, width = matrix.shape
        frequencies = np.bincount(matrix.indices, minlength=width)
        original = np.argsort(frequencies, kind="stable").astype(np.int32)
        first = int((frequencies < min_support).sum())
        if count * (width - first) > MAX_CELLS:
            raise ValueError(
                worded(
                    t"{count:,} objects by {width - first:,} attributes are more than the limit of "
                    t"{MAX_CELLS:,} cells: raise {arg('min_support')}, which leaves out rare "
                    t"attributes"
                )
            )
        rows = matrix[:, original].sorted_indices()
        offsets, items = rows.indptr.astype(np.int64), rows.indices.astype(np.int32)
        columns = np.zeros((width - first + 1, -(-count // 64)), np.int64)
        fill_columns(offsets, items, np.arange(-first, width - first, dtype=np.int32), columns)
        return cls(offsets, items, columns, first, original)


class Tree(NamedTuple):
    """The concepts in lectic order, in which each comes before all that lie below it."""

    parents: Ids
    generators: Ids  # as columns
    depths: Ids
    supports: Ids


class TooManyConcepts(Exception):
    """The search passed its limit."""


def search(incidence: Incidence, min_support: int, limit: int) -> Tree:
    """Return the concepts that have at least `min_support` objects."""
    count, width = len(incidence.offsets) - 1, len(incidence.columns) - 1
    parts = [np.array([[0], [0], [0], [count]], np.int32)[:, : int(count >= min_support)]]
    found = parts[0].shape[1]
    if found and count:
        stack = _Stack.start(incidence)
        with progress("Listing concepts, up to the limit", limit) as advance:
            while stack.level[0] >= 0 and found <= limit:
                stack = stack.with_room()
                part = np.empty((4, 2**16), np.int32)
                added = _search(incidence, max(min_support, 1), stack, found, STEPS_AT_ONCE, part)
                parts.append(part[:, :added].copy())
                found += added
                advance(added)
        if not min_support and np.diff(incidence.offsets).max() < width:
            parts.append(np.array([[0], [width], [1], [0]], np.int32))  # the empty extent
            found += 1
    if found > limit:
        raise TooManyConcepts
    return Tree(*np.concatenate(parts, axis=1))


def check_corner(matrix: sparse.csr_array, min_support: int, limit: int) -> None:
    """Search a corner of a large context, which shows an explosion much sooner.

    A part of a context never has more concepts than the whole. The most are made by attributes
    that half the objects have, or by commoner ones where eight together would fail `min_support`.
    """
    count, width = matrix.shape
    objects = max(_CORNER_OBJECTS, 20 * min_support)
    if count and (count > 4 * objects or width > 4 * _CORNER_ATTRIBUTES):
        shares = np.bincount(matrix.indices, minlength=width) / count
        ideal = max(0.5, (min_support / count) ** (1 / 8))
        part = matrix[:, np.argsort(abs(shares - ideal))[:_CORNER_ATTRIBUTES]]
        part = part[np.argsort(-np.diff(part.indptr))[:objects]]
        search(Incidence.of(part, min_support), min_support, limit)


class _Stack(NamedTuple):
    """The path from the top concept to the one whose children are being tried."""

    extents: Levels
    candidates: Ids  # at each level, the attributes that can still be added
    # For each candidate _OPEN, _IN_INTENT, or an earlier attribute that it would bring with it.
    verdicts: Ids
    frames: Offsets  # at each level: concept, number of candidates, number not yet tried
    in_intent: Flags
    level: Offsets

    @classmethod
    def start(cls, incidence: Incidence) -> "_Stack":
        count, width = len(incidence.offsets) - 1, len(incidence.columns) - 1
        shared = np.bincount(incidence.items, minlength=len(incidence.original)) == count
        in_intent = shared[incidence.first :]
        return cls(
            Levels.under(count, 0),
            np.arange(width, dtype=np.int32)[None],
            np.where(in_intent, _IN_INTENT, _OPEN).astype(np.int32)[None],
            np.array([[0, width, width]]),
            in_intent,
            np.zeros(1, np.int64),
        )

    def with_room(self) -> "_Stack":
        if self.level[0] + 1 < len(self.frames):
            return self
        arrays: list[Any] = [*self.extents, self.candidates, self.verdicts, self.frames]
        *extents, candidates, verdicts, frames = (np.concatenate([array] * 4) for array in arrays)
        return _Stack(Levels(*extents), candidates, verdicts, frames, self.in_intent, self.level)


@bare_kernel
def _search(
    incidence: Incidence, min_support: int, stack: _Stack, found: int, budget: int, out: Ids
) -> int:
    """Take some `budget` steps. Write new concepts to the columns of `out`, and return how many."""
    offsets, items, columns, first, _ = incidence
    extents, candidates, verdicts, frames, in_intent, _ = stack
    words, places, lengths = extents
    level, added, steps = stack.level[0], 0, 0
    while 0 <= level < len(frames) - 1 and added < out.shape[1] and steps < budget:
        concept, count, at = frames[level, 0], frames[level, 1], frames[level, 2] - 1
        if at < 0:
            for i in range(count):
                in_intent[candidates[level, i]] = False
            level -= 1
            continue
        frames[level, 2] = at
        if verdicts[level, at] == _IN_INTENT:
            continue
        generator, below = as_int(candidates[level, at]), level + 1
        narrow(extents, below, columns, generator)
        steps += lengths[level] + 1
        if not lengths[below]:
            continue

        # The extent is new unless it also has an earlier attribute, which any one member shows.
        member, witness = first_member(extents, below), generator
        for i in range(offsets[member], offsets[member + 1]):
            earlier = items[i] - first
            if earlier >= generator:
                break
            steps += 4
            if earlier < 0 or in_intent[earlier]:
                continue
            if is_within(extents, below, columns, earlier):
                witness = earlier
                break
        if witness < generator:
            verdicts[level, at] = witness
            continue

        support, kept = 0, 0
        for i in range(at, count):
            if verdicts[level, i] < generator:  # in the intent, or bound to fail again
                continue
            attribute, shared = candidates[level, i], 0
            for w in range(lengths[below]):
                shared += popcount(words[below, w] & columns[attribute, places[below, w]])
            steps += lengths[below]
            support = max(support, shared)  # which the generator itself sets
            if shared >= min_support:
                in_intent[attribute] = shared == support
                candidates[below, kept] = attribute
                verdicts[below, kept] = _IN_INTENT if shared == support else _OPEN
                kept += 1
        frames[below, 0], frames[below, 1], frames[below, 2] = found + added, kept, kept
        out[0, added], out[1, added] = concept, generator
        out[2, added], out[3, added] = below, support
        added += 1
        level = below
    stack.level[0] = level
    return added
