"""Counting runs of adjacent tokens, and how often each subset of their words occurs.

Tokens are sorted into groups by their own word, and each group again by the word at some distance
after it. The distances so far are the groups' shape. One shape serves every subset of positions
that it fits, in sequences of every size, and groups too small to matter are dropped at once.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy import special

from polisemi.compute.arrays import Bytes, Flags, Floats, Ids, Offsets, row_numbers
from polisemi.compute.jit import linear_kernel
from polisemi.interface.progress import progress

_LONGEST = 255  # room is counted in a byte


class Groups(NamedTuple):
    """Tokens that start alike: group `i` is `members[bounds[i]:bounds[i + 1]]`."""

    members: Ids
    bounds: Offsets


def room(ids: Ids, offsets: Offsets, stops: Flags) -> Bytes:
    """Count the tokens from each one on, up to the document's end or a type that `stops` flags."""
    out = np.empty(len(ids), dtype=np.uint8)
    _room(ids, offsets, stops, out)
    return out


@linear_kernel
def _room(ids: Ids, offsets: Offsets, stops: Flags, out: Bytes) -> None:
    for row in range(len(offsets) - 1):
        count = 0
        for i in range(offsets[row + 1] - 1, offsets[row] - 1, -1):
            count = 0 if stops[ids[i]] else min(count + 1, _LONGEST)
            out[i] = count


class Sequences:
    """The sequences that occur `least` times, where `room` says how far each token's may reach."""

    def __init__(self, ids: Ids, room: Bytes, ntypes: int, least: int) -> None:
        self._ids, self._room, self._least = ids, room, least
        self._tally = np.zeros((ntypes + 1, 2), dtype=np.int32)
        self._seen = np.empty(ntypes + 2, dtype=np.int32)
        everything = Groups(np.arange(len(ids), dtype=np.int32), np.array([0, len(ids)], np.int64))
        self._by_word = self._split(everything, self._ahead(0))

    def frequent(self, largest: int) -> Iterator[tuple[int, Groups]]:
        """Yield each size from 2 that has sequences, and the starts of each of them."""
        groups = self._by_word
        for distance in range(1, largest):
            groups = self._split(groups, self._ahead(distance))
            if not len(groups.members):
                return
            yield distance + 1, groups

    def margins(self, examples: Mapping[int, Ids]) -> dict[int, Ids]:
        """Count the windows that share each subset of their words with each example of a size.

        Row `s` is for the positions whose bits are set in `s`. Windows may hold padding.
        """
        counts = {n: np.empty((2**n, len(starts)), np.int32) for n, starts in examples.items()}
        for size in examples:
            counts[size][0] = np.count_nonzero(self._room >= size)
        largest, labels = max(examples), np.empty(len(self._ids), dtype=np.int32)
        with progress("Scoring collocations", 2 ** (largest - 1)) as advance:
            for shape, (members, bounds) in self._shapes(1, self._by_word, largest):
                labels[members] = row_numbers(bounds)
                for first in range(largest - shape.bit_length() + 1):
                    rooms = np.roll(self._room, first)[members]
                    for size in (n for n in examples if shape << first < 2**n):
                        windows = np.add.reduceat(rooms >= size, bounds[:-1], dtype=np.int32)
                        counts[size][shape << first] = windows[labels[examples[size] + first]]
                advance(1)
        return counts

    def _shapes(self, shape: int, groups: Groups, largest: int) -> Iterator[tuple[int, Groups]]:
        """Yield a shape, as a set of bits, and all that extend it."""
        yield shape, groups
        for distance in range(shape.bit_length(), largest):
            parts = self._split(groups, self._ahead(distance))
            yield from self._shapes(shape | 1 << distance, parts, largest)

    def _ahead(self, distance: int) -> Ids:
        """Return the word at a distance after each token, or 0 if it is out of reach."""
        words = np.roll(self._ids, -distance)
        words *= self._room > distance
        return words

    def _split(self, groups: Groups, words: Ids) -> Groups:
        members = np.empty(len(groups.members) + 1, dtype=np.int32)
        bounds = np.empty(len(members), dtype=np.int64)
        count = _split(*groups, words, self._least, self._tally, self._seen, members, bounds)
        return Groups(members[: bounds[count]], bounds[: count + 1])


@linear_kernel
def _split(
    members: Ids,
    bounds: Offsets,
    words: Ids,
    least: int,
    tally: Ids,
    seen: Ids,
    out: Ids,
    out_bounds: Offsets,
) -> int:
    """Split each group by its members' words, and keep the parts of `least` or more.

    `tally` holds each word's count, then where its next member goes and 1 if it is kept. Members
    of dropped parts all go to the spare last place of `out`, which saves a branch.
    """
    own = np.empty(len(members), dtype=np.int32)
    for i in range(len(members)):
        own[i] = words[members[i]]
    count, size, spare = 0, 0, len(out) - 1
    for group in range(len(bounds) - 1):
        distinct = 0
        for i in range(bounds[group], bounds[group + 1]):
            seen[distinct] = own[i]
            distinct += tally[own[i], 0] == 0
            tally[own[i], 0] += 1
        for i in range(distinct):
            word = seen[i]
            total = tally[word, 0]
            kept = (total >= least) & (word != 0)
            tally[word, 0], tally[word, 1] = spare + kept * (size - spare), kept
            out_bounds[count] = size
            count += kept
            size += kept * total
        for i in range(bounds[group], bounds[group + 1]):
            out[tally[own[i], 0]] = members[i]
            tally[own[i], 0] += tally[own[i], 1]
        for i in range(distinct):
            tally[seen[i], 0] = 0
    out_bounds[count] = size
    return count


def interactions(margins: Ids, smoothing: float) -> tuple[Floats, Floats]:
    """Return each sequence's lambda and its z. `margins` is used up."""
    size = len(margins).bit_length() - 1
    for bit in range(size):  # from "at least these words agree" to "exactly these"
        pairs = margins.reshape(-1, 2, 2**bit, margins.shape[1])
        pairs[:, 0] -= pairs[:, 1]
    estimates, variances = np.zeros(margins.shape[1]), np.zeros(margins.shape[1])
    with np.errstate(divide="ignore", invalid="ignore"):
        for subset, counts in enumerate(margins):
            cells, sign = counts + smoothing, (-1.0) ** (size - subset.bit_count())
            estimates += special.xlogy(sign, cells)  # the C library's log, as in R
            variances += 1 / cells
        return estimates, estimates / np.sqrt(variances)
