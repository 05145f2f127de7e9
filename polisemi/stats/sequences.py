"""Counting runs of adjacent tokens, and how often each subset of their words occurs.

Tokens are sorted into groups by their own word, and each group again by the word at some distance
after it. The distances so far are the groups' shape. One shape serves every subset of positions
that it fits, in sequences of every size, and groups too small to matter are dropped at once.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy import special

from polisemi.compute.arrays import Bytes, Flags, Floats, Ids, Offsets, batches
from polisemi.compute.jit import linear_kernel

_LONGEST = 255  # room is counted in a byte
_BATCH = 1 << 16  # tokens whose neighbours stay in the processor's cache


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

    def margins(
        self, examples: Mapping[int, Ids], advance: Callable[[int], None]
    ) -> dict[int, Ids]:
        """Count the windows that share each subset of their words with each example of a size.

        Row `s` is for the positions whose bits are set in `s`. Windows may hold padding.
        """
        members, bounds = self._by_word
        counts = {n: np.empty((2**n, len(starts)), np.int32) for n, starts in examples.items()}
        place = np.empty(len(self._ids), dtype=np.int32)
        place[members] = np.arange(len(members), dtype=np.int32)
        queues = {}  # the examples, in the order in which their word at `first` comes up
        for size, starts in examples.items():
            counts[size][0] = np.count_nonzero(self._room >= size)
            for first in range(size):
                places = place[starts + first]
                order = np.argsort(places).astype(np.int32)
                queues[size, first] = places[order], order

        for low, high in batches(bounds, _BATCH):
            span = bounds[[low, high]].astype(np.int32)
            batch = members[slice(*span)]
            words = np.empty((max(examples), len(batch)), dtype=np.int32)
            rooms, labels = np.empty(words.shape, dtype=np.uint8), np.empty_like(batch)
            _gather(self._ids, self._room, batch, words, rooms)
            due = []
            for (size, first), (places, columns) in queues.items():
                part = slice(*np.searchsorted(places, span))
                due.append(
                    (size, first, rooms[first] >= size, places[part] - span[0], columns[part])
                )
            local = Groups(np.arange(len(batch), dtype=np.int32), bounds[low : high + 1] - span[0])
            for shape, groups in self._shapes(1, local, words):
                _label(*groups, labels)
                for size, first, fits, places, columns in due:
                    if shape << first < 2**size:
                        _count(*groups, labels, fits, places, columns, counts[size][shape << first])
            advance(len(batch))
        advance(len(self._ids) - len(members))
        return counts

    def _shapes(self, shape: int, groups: Groups, words: Ids) -> Iterator[tuple[int, Groups]]:
        """Yield a shape, as a set of bits, and all that extend it."""
        yield shape, groups
        for distance in range(shape.bit_length(), len(words)):
            parts = self._split(groups, words[distance])
            yield from self._shapes(shape | 1 << distance, parts, words)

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


@linear_kernel
def _gather(ids: Ids, room: Bytes, batch: Ids, words: Ids, rooms: Bytes) -> None:
    """Copy the words that follow each token, and the room of the tokens before it."""
    last = len(ids) - 1
    for i in range(len(batch)):
        at = batch[i]
        for distance in range(len(words)):
            words[distance, i] = ids[min(at + distance, last)] * (distance < room[at])
            rooms[distance, i] = room[max(at - distance, 0)] * (distance <= at)


@linear_kernel
def _label(members: Ids, bounds: Offsets, labels: Ids) -> None:
    group = 0
    for i in range(len(members)):
        group += i == bounds[group + 1]
        labels[members[i]] = group


@linear_kernel
def _count(
    members: Ids, bounds: Offsets, labels: Ids, fits: Flags, places: Ids, columns: Ids, out: Ids
) -> None:
    """For the token at each place, count the members of its group where a window fits."""
    running = np.empty(len(members) + 1, dtype=np.int32)
    running[0] = total = 0
    for i in range(len(members)):
        total += fits[members[i]]
        running[i + 1] = total
    for i in range(len(places)):
        group = labels[places[i]]
        out[columns[i]] = running[bounds[group + 1]] - running[bounds[group]]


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
