"""The stability of concepts: the share of an extent's subsets that have the same intent.

A subset has a larger intent if it lies within one of the extent's *parts*, the objects in it that
share some further attribute. Taking the parts in turn, the chance of that is a sum of disjoint
cases: the subset is within this part, and within none of its overlaps with the parts before. The
second condition is the same problem again, with the part as the extent.

Every term is positive, and the sum is scaled by its largest term, so nothing overflows or cancels.
Only the context is needed, so concepts under `min_support` count without having been listed.
"""

import math
from typing import NamedTuple

import numpy as np

from polisemi.compute.arrays import Floats, Ids, Offsets, Positions
from polisemi.compute.jit import called_kernel, inner_kernel, kernel
from polisemi.interface.progress import progress
from polisemi.methods.lattice.bits import STEPS_AT_ONCE, Words, as_int, list_members, popcount
from polisemi.methods.lattice.members import Trail, visit
from polisemi.methods.lattice.search import Incidence, Tree

# A part with this many objects fewer than the largest weighs 2^-64 of it, which no float can add.
_WINDOW = 64
# The columns of a row that holds a set.
_SIZE, _LEAD, _BITS = 0, 1, 2  # _LEAD is the column of its first word that is not zero
# The columns of a frame: the rows of its parts, the last column in use, and the scale of its sums.
_START, _NEXT, _STOP, _END, _UNIT = range(5)


class OutOfReach(Exception):
    """One concept's stability takes more steps than allowed."""


class _Room(NamedTuple):
    """Working space, which is made here because each kind of array is slow to compile."""

    members: Ids
    seen: Ids
    tally: Offsets
    frames: Offsets
    sums: Floats

    @classmethod
    def within(cls, incidence: Incidence) -> "_Room":
        width, depth = len(incidence.original), _WINDOW + 3
        return cls(
            np.empty(len(incidence.offsets), np.int32),
            np.empty(width, np.int32),
            np.zeros(width, np.int64),
            np.empty((depth, 5), np.int64),
            np.empty((depth, 3)),
        )


def stabilities(incidence: Incidence, tree: Tree, concepts: Positions, max_steps: int) -> Floats:
    """Return a row of (stability, -log2(1 - stability)) for each concept.

    With `max_steps=0` return quick upper bounds instead, from each extent's largest part alone.
    """
    trail, out = Trail.through(tree, len(incidence.offsets) - 1), np.empty((len(concepts), 2))
    room, done = _Room.within(incidence), 0
    with progress("Measuring stability", len(concepts)) as advance:
        while done < len(concepts):
            count = _measure(
                incidence, tree, trail, room, concepts[done:], STEPS_AT_ONCE, max_steps, out[done:]
            )
            if count < 0:
                raise OutOfReach
            done += count
            advance(count)
    return out


@kernel
def _measure(
    incidence: Incidence,
    tree: Tree,
    trail: Trail,
    room: _Room,
    concepts: Positions,
    budget: int,
    max_steps: int,
    out: Floats,
) -> int:
    """Take some `budget` steps. Return the concepts done, or -1 if one is out of reach."""
    offsets, items, columns, _, _ = incidence
    members, seen, tally, frames, sums = room
    done, steps = 0, 0
    while done < len(concepts) and steps < budget:
        level = visit(trail, tree, columns, concepts[done])
        size = list_members(trail.sets, level, members, as_int(0))
        distinct, largest, reading = _count(offsets, items, members[:size], tally, seen)
        steps += 2 * reading + 50
        if largest < 0:
            stable, logarithm = 1.0, math.inf
        elif not max_steps:
            stable, logarithm = 1 - _half_to(size - largest), float(size - largest)
        else:
            sets, count = _parts(offsets, items, members[:size], tally, seen[:distinct], largest)
            stable, unstable, counting = _chances(sets, count, largest, frames, sums, max_steps)
            if counting > max_steps:
                return -1
            steps += counting
            logarithm = size - largest - math.log2(unstable)
            if stable < 0.5:
                logarithm = -math.log1p(-stable) / math.log(2)
        out[done, 0], out[done, 1] = stable, logarithm
        for i in range(distinct):
            tally[seen[i]] = 0
        done += 1
    return done


@called_kernel
def _count(
    offsets: Offsets, items: Ids, members: Ids, tally: Offsets, seen: Ids
) -> tuple[int, int, int]:
    """Count the members' attributes in `tally`, and list those that occur in `seen`.

    Return how many occur, the size of the largest part or -1 if there is none, and the steps taken.
    """
    distinct, steps = 0, 0
    for member in members:
        steps += offsets[member + 1] - offsets[member]
        for i in range(offsets[member], offsets[member + 1]):
            if not tally[items[i]]:
                seen[distinct] = items[i]
                distinct += 1
            tally[items[i]] += 1
    largest = 0 if len(members) and distinct < len(tally) else -1
    for i in range(distinct):
        if tally[seen[i]] < len(members):
            largest = max(largest, tally[seen[i]])
    return distinct, largest, steps


@kernel
def _parts(
    offsets: Offsets, items: Ids, members: Ids, tally: Offsets, seen: Ids, largest: int
) -> tuple[Words, int]:
    """Return an extent and then its parts as sets of positions in `members`, with spare rows.

    Also return the number of parts. `tally` ends up with each attribute's row.
    """
    size = len(members)
    count = 0 if largest else 1  # the empty part counts only where there is no other
    for attribute in seen:
        count += largest - _WINDOW <= tally[attribute] < size
    sets = np.zeros((2 * count + 2, _BITS + (size + 63) // 64), np.int64)
    sets[0, _SIZE], row = size, 0
    for attribute in seen:
        shared, tally[attribute] = tally[attribute], 0
        if largest - _WINDOW <= shared < size:
            row += 1
            sets[row, _SIZE], tally[attribute] = shared, row
    for position in range(size):
        member, column, bit = members[position], _BITS + (position >> 6), 1 << (position & 63)
        for i in range(offsets[member], offsets[member + 1]):
            sets[tally[items[i]], column] |= bit
        sets[0, column] |= bit
    return sets, count


@kernel
def _chances(
    sets: Words, count: int, largest: int, frames: Offsets, sums: Floats, max_steps: int
) -> tuple[float, float, int]:
    """Return the chances that a random subset of row 0 is within none, and within any, of the
    next `count` rows, and the steps taken. The second is in units of the largest part's chance.
    """
    level, whole, stop, end, steps = 0, as_int(0), count + 1, sets.shape[1], 0
    while True:
        # A new problem: the extent is in row `whole`, and its parts in the rows up to `stop`.
        stop, sorting = _keep_maximal(sets, whole + 1, stop, end)
        steps += sorting
        start = _set_apart(sets, whole, stop, end)
        unit = sets[whole, _SIZE] if level else largest
        escape, caught = 1.0, 0.0  # the chances for the independent parts
        for row in range(whole + 1, start):
            caught += escape * _half_to(unit - sets[row, _SIZE])
            escape *= 1 - _half_to(sets[whole, _SIZE] - sets[row, _SIZE])
        frames[level, _START], frames[level, _NEXT], frames[level, _STOP] = start, start, stop
        frames[level, _END], frames[level, _UNIT] = end, unit
        sums[level, 0], sums[level, 1], sums[level, 2] = escape, caught, 0.0

        # Hand the result of each problem that is finished to the one above.
        while frames[level, _NEXT] == frames[level, _STOP]:
            escape, caught, rest = sums[level, 0], sums[level, 1], sums[level, 2]
            if not level:
                stable = escape * (1 - rest * _half_to(sets[0, _SIZE] - largest))
                return stable, caught + escape * rest, steps
            level -= 1
            share = _half_to(frames[level, _UNIT] - sets[frames[level, _NEXT], _SIZE])
            sums[level, 2] += share * escape * (1 - rest)
            frames[level, _NEXT] += 1
        if steps > max_steps:
            return 0.0, 0.0, steps

        start, whole = frames[level, _START], frames[level, _STOP]
        end, part = frames[level, _END], frames[level, _NEXT]
        if whole + part - start + 1 > len(sets):
            full, sets = sets, np.zeros((2 * len(sets), sets.shape[1]), np.int64)
            for row in range(len(full)):  # np.concatenate() takes seconds to compile
                for column in range(full.shape[1]):
                    sets[row, column] = full[row, column]
        stop, end = _overlaps(sets, start, part, end, whole, largest - _WINDOW)
        steps += (part - start) * end + 20
        level += 1


@inner_kernel
def _half_to(power: int) -> float:
    return 1 / (1 << power) if power < 63 else math.ldexp(1.0, -power)


@inner_kernel
def _swap(sets: Words, a: int, b: int, end: int) -> None:
    for column in range(end):
        sets[a, column], sets[b, column] = sets[b, column], sets[a, column]


@called_kernel
def _keep_maximal(sets: Words, start: int, stop: int, end: int) -> tuple[int, int]:
    """Sort these rows by falling size, without any that is within another.

    Return where they stop now, and the steps taken. Only the columns up to `end` are in use.
    """
    best, steps = start, 0
    for row in range(start, stop):
        lead = _BITS
        while lead < end - 1 and not sets[row, lead]:
            lead += 1
        sets[row, _LEAD] = lead
        if sets[row, _SIZE] > sets[best, _SIZE]:
            best = row
    while start < stop:
        _swap(sets, start, best, end)
        steps += stop - start + end
        row = best = start + 1
        while row < stop:
            column = sets[row, _LEAD]
            while column < end and not sets[row, column] & ~sets[start, column]:
                column += 1
            if column == end:
                stop -= 1
                _swap(sets, row, stop, end)
                continue
            if sets[row, _SIZE] > sets[best, _SIZE]:
                best = row
            row += 1
        start += 1
    return stop, steps


@called_kernel
def _set_apart(sets: Words, whole: int, stop: int, end: int) -> int:
    """Put first the parts that lack only objects which all other parts have.

    Their chances are independent, and simply multiply. Return the row of the first other part.
    """
    for row in range(whole + 1, stop):
        sets[row, _LEAD] = 0  # borrowed, for what it lacks together with another
    for column in range(_BITS, end):
        once, twice = 0, 0
        for row in range(whole + 1, stop):
            lacking = sets[whole, column] & ~sets[row, column]
            twice |= once & lacking
            once |= lacking
        for row in range(whole + 1, stop):
            sets[row, _LEAD] |= twice & ~sets[row, column]
    start = whole + 1
    for row in range(whole + 1, stop):
        if not sets[row, _LEAD]:
            for above in range(row, start, -1):  # which keeps the others in their order
                _swap(sets, above, above - 1, end)
            start += 1
    return start


@called_kernel
def _overlaps(
    sets: Words, start: int, part: int, end: int, whole: int, least: int
) -> tuple[int, int]:
    """Copy `part` to the row `whole`, and under it its overlaps with the rows from `start`.

    Words that are zero in the part are left out, as are overlaps of fewer than `least` objects.
    Return the row and the column at which the new sets stop.
    """
    count, narrower = part - start, as_int(_BITS)
    for i in range(count + 1):
        sets[whole + i, _SIZE] = 0
    for column in range(_BITS, end):
        if sets[part, column]:
            for i in range(count + 1):
                word = sets[part, column] & sets[part - i, column]
                sets[whole + i, narrower] = word
                sets[whole + i, _SIZE] += popcount(word)
            narrower += 1
    stop = whole + count + 1
    for row in range(stop - 1, whole, -1):
        if sets[row, _SIZE] < least:
            stop -= 1
            _swap(sets, row, stop, narrower)
    return stop, narrower
