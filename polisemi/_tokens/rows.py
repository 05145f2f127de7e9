"""Passes over plain arrays of type ids, which the tokens verbs are built from.

The kernels index with unsigned integers, which spares numba's test for counting from the end.
Renumbering and relabelling use up ids that are not locked, as an object's own always are.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polisemi.compute.arrays import (
    Flags,
    Ids,
    Offsets,
    Positions,
    batches,
    items_at,
    offsets_of,
    read_only,
)
from polisemi.compute.jit import linear_kernel
from polisemi.compute.threads import in_spans
from polisemi.text import strings
from polisemi.text.strings import Strings

DROPPED = -1  # in place of an id: a token that the next `renumber` or `relabel` leaves out
_UNSEEN = -2


def renumber(
    ids: Ids, offsets: Offsets, types: Sequence[str | None], places: Ids | None = None
) -> tuple[Ids, Offsets, tuple[str, ...]]:
    """Number types by first use, as quanteda does after every verb.

    Unused types go and equal ones merge. A type of "" becomes padding, and one of None is dropped.
    `places` saves looking for those: it is `first_places(types)`, perhaps with changes.
    """
    places = first_places(types) if places is None else places
    number = np.full(len(places), _UNSEEN, dtype=np.int32)
    number[:2] = DROPPED, 0
    ids, offsets = _run_relabel(ids, offsets, places, number)
    return ids, offsets, cast("tuple[str, ...]", items_at(types, _in_order(number) - 2))


def first_places(types: Sequence[str | None]) -> Ids:
    """Return where each of `[None, "", *types]` first stands in that list."""
    firsts: dict[str | None, int] = {}
    words = [None, "", *types]
    return np.fromiter(map(firsts.setdefault, words, count()), np.int32, len(words))


def renumber_groups(ids: Ids, offsets: Offsets, group: Ids) -> tuple[Ids, Offsets, Positions]:
    """Number `group[id]` by first use, from 1. Also return the groups in that order."""
    number = np.full(len(group), _UNSEEN, dtype=np.int32)
    return *_run_relabel(ids, offsets, np.append(np.int32(0), group), number), _in_order(number)


def _in_order(number: Ids) -> Positions:
    used = np.flatnonzero(number > 0)
    order = np.empty_like(used)
    order[number[used] - 1] = used
    return order


def relabel(ids: Ids, offsets: Offsets, new_ids: Ids) -> tuple[Ids, Offsets]:
    """Replace each id by `new_ids[id]`, and leave out those that are or become `DROPPED`."""
    number = np.append(DROPPED, new_ids).astype(np.int32)
    return _run_relabel(ids, offsets, np.arange(len(number), dtype=np.int32), number)


def _run_relabel(ids: Ids, offsets: Offsets, group: Ids, number: Ids) -> tuple[Ids, Offsets]:
    """`group` starts with that of `DROPPED`, which is followed by that of padding."""
    is_spare = ids.flags.writeable and ids.flags.owndata and ids.dtype == np.int32
    out = ids if is_spare else np.empty(len(ids), dtype=np.int32)
    out_offsets = np.zeros(len(offsets), dtype=np.int64)
    source = read_only(ids, np.int32), read_only(offsets, np.int64)
    _relabel(*source, group, number, number[group], out, out_offsets)
    out.resize(out_offsets[-1], refcheck=False)
    return out, out_offsets


@linear_kernel
def _relabel(
    ids: Ids, offsets: Offsets, group: Ids, number: Ids, known: Ids, out: Ids, out_offsets: Offsets
) -> None:
    """`known` is what has been found of `number[group]`, which spares each token a look-up."""
    size, used = 0, 0
    for row in range(1, len(offsets)):
        for i in range(np.uint64(offsets[row - 1]), np.uint64(offsets[row])):
            old = np.uint32(ids[i] + 1)
            new = known[old]
            if new == _UNSEEN:
                slot = np.uint32(group[old])
                if number[slot] == _UNSEEN:
                    used += 1
                    number[slot] = used
                new = known[old] = number[slot]
            out[np.uint64(size)] = new
            size += new != DROPPED
        out_offsets[row] = size


def gather(ids: Ids, starts: Positions, stops: Positions) -> tuple[Ids, Offsets]:
    """Return the runs `ids[start:stop]` as rows."""
    offsets = offsets_of(stops - starts)
    out = np.empty(offsets[-1], dtype=np.int32)
    ids, starts = read_only(ids, np.int32), read_only(starts, np.int64)
    in_spans(lambda rows: _gather(ids, starts[rows], offsets[rows], out), offsets)
    return out, offsets


@linear_kernel
def _gather(ids: Ids, starts: Positions, offsets: Offsets, out: Ids) -> None:
    for row in range(len(offsets) - 1):
        shift = starts[row] - offsets[row]
        for i in range(offsets[row], offsets[row + 1]):
            out[np.uint64(i)] = ids[np.uint64(i + shift)]


def expand(ids: Ids, offsets: Offsets, parts: Ids, part_offsets: Offsets) -> tuple[Ids, Offsets]:
    """Replace each id by the run `parts[part_offsets[id]:part_offsets[id + 1]]`."""
    offsets, ends = read_only(offsets, np.int64), np.zeros(len(offsets), dtype=np.int64)
    in_spans(lambda rows: _expanded_sizes(ids, offsets[rows], part_offsets, ends[rows]), offsets)
    out = np.empty(np.cumsum(ends, out=ends)[-1], dtype=np.int32)
    parts = np.append(parts, np.zeros(2, np.int32))

    def fill(rows: slice) -> None:
        first, last = offsets[rows][[0, -1]]
        _expand(ids[first:last], parts, part_offsets, out[ends[rows.start] : ends[rows][-1]])

    in_spans(fill, offsets)
    return out, ends


@linear_kernel
def _expanded_sizes(ids: Ids, offsets: Offsets, part_offsets: Offsets, sizes: Offsets) -> None:
    for row in range(1, len(offsets)):
        size = 0
        for i in range(np.uint64(offsets[row - 1]), np.uint64(offsets[row])):
            size += part_offsets[np.uint32(ids[i] + 1)] - part_offsets[np.uint32(ids[i])]
        sizes[row] = size


@linear_kernel
def _expand(ids: Ids, parts: Ids, part_offsets: Offsets, out: Ids) -> None:
    """Most runs have up to two parts, which are copied in any case, to spare a branch."""
    size = 0
    for run in ids:
        part, stop = part_offsets[np.uint32(run)], part_offsets[np.uint32(run + 1)]
        if (stop - part <= 2) & (size + 2 <= len(out)):
            out[np.uint64(size)] = parts[np.uint64(part)]
            out[np.uint64(size + 1)] = parts[np.uint64(part + 1)]
        else:
            for i in range(stop - part):
                out[size + i] = parts[part + i]
        size += stop - part


def dropping(ids: Ids | np.int32, flags: Flags) -> Ids:
    """Return a copy of the ids in which the flagged ones are `DROPPED`."""
    return ids | -flags.view(np.int8)  # which sets all bits


def insert(ids: Ids, offsets: Offsets, after: Positions, new_ids: Ids) -> tuple[Ids, Offsets]:
    """Put each new id behind the token at its position in `after`, which is sorted."""
    return np.insert(ids, after + 1, new_ids), offsets + np.searchsorted(after, offsets)


def covered(size: int, starts: Positions, stops: Positions) -> Flags:
    """Flag the positions inside any of the runs, which are sorted by start."""
    flags = np.zeros(size, dtype=np.bool_)
    _cover(flags, starts, stops)
    return flags


@linear_kernel
def _cover(flags: Flags, starts: Positions, stops: Positions) -> None:
    done = 0
    for run in range(len(starts)):
        for i in range(max(done, starts[run]), stops[run]):
            flags[np.uint64(i)] = True
        done = max(done, stops[run])


def as_lists(ids: Ids, offsets: Offsets, words: Sequence[str]) -> Iterator[list[str]]:
    """Yield the `words[id]` of each row."""
    table = np.array(words, dtype=object)
    for first, last in batches(offsets, 1 << 16):
        flat = table[ids[offsets[first] : offsets[last]]].tolist()
        ends = (offsets[first : last + 1] - offsets[first]).tolist()
        yield from map(flat.__getitem__, map(slice, ends, ends[1:], strict=False))


def spell(
    ids: Ids, types: Sequence[str], starts: Positions, stops: Positions, separator: str
) -> tuple[Ids, Strings]:
    """Join the words of each run. Return each run's place among the distinct strings, and those."""
    runs, offsets = gather(ids, starts, stops)
    as_bytes = strings.from_buffers(runs.view(np.uint8), offsets * 4).view(pa.large_binary())
    encoded = pc.dictionary_encode(as_bytes)
    distinct, distinct_offsets = strings.buffers(encoded.dictionary)
    words = strings.from_python(["", *types]).take(distinct.view(np.int32))
    return encoded.indices.to_numpy(), strings.join_runs(words, distinct_offsets // 4, separator)


def as_text(
    ids: Ids, words: Strings, starts: Positions, stops: Positions, separator: str
) -> Strings:
    """Join the `words[id]` of each run. As in R, padding takes up a place only at the start."""
    runs, offsets = gather(ids, starts, stops)
    if not runs.all():
        kept = runs != 0
        kept[offsets[:-1][stops > starts]] = True
        runs, offsets = runs[kept], offsets_of(kept)[offsets]
    return strings.join_runs(words.take(runs), offsets, separator)
