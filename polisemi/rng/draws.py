"""R's `sample.int()` with equal probabilities, draw for draw. Positions count from 0."""

import numpy as np

from polisemi.compute.arrays import Offsets, Positions, offsets_of, row_numbers
from polisemi.compute.jit import linear_kernel
from polisemi.rng.lecuyer import LecuyerStream
from polisemi.rng.rstream import RStream

WORD = 0
_HASHED_FROM = 10**7  # above this many items, R draws up to half of them by rejecting repeats


def draw_below(stream: RStream | LecuyerStream, bounds: Positions) -> Positions:
    """Draw `stream.index(bound)` for each bound in turn, or for `WORD` one whole word."""
    out = np.empty(len(bounds), dtype=np.int64)
    done, spare = 0, out[:0]
    while done < len(out):
        # Each draw needs at least one more word, so the stream never runs ahead of R's.
        words = np.append(spare, stream.words(len(out) - done))
        done, used = _draw_below(words, bounds, out, done)
        spare = words[used:]
    return out


@linear_kernel
def _draw_below(words: Positions, bounds: Positions, out: Positions, done: int) -> tuple[int, int]:
    used, bits = 0, 0
    while done < len(out) and used < len(words):
        if bounds[done] == WORD:
            out[done] = words[used]
            done, used = done + 1, used + 1
            continue
        while 1 << bits < bounds[done]:
            bits += 1
        while bits and 1 << (bits - 1) >= bounds[done]:
            bits -= 1
        if used + bits // 16 >= len(words):
            break
        value = 0
        for _ in range(bits // 16 + 1):
            value = value << 16 | words[used] >> 16
            used += 1
        out[done] = value & ((1 << bits) - 1)
        done += out[done] < bounds[done]
    return done, used


def draw_from(stream: RStream, count: int, size: int, replace: bool = False) -> Positions:
    """Draw `size` of `count` positions."""
    return draw_in_runs(stream, np.array([0, count]), np.array([size]), replace)


def draw_in_runs(stream: RStream, offsets: Offsets, sizes: Positions, replace: bool) -> Positions:
    """Draw `sizes[i]` of the positions from `offsets[i]` up to `offsets[i + 1]`, for each `i`."""
    counts = np.diff(offsets)
    if not replace and (hashed := (counts > _HASHED_FROM) & (sizes <= counts / 2)).any():
        i = int(hashed.argmax())
        before = draw_in_runs(stream, offsets[: i + 1], sizes[:i], False)
        own = offsets[i] + _first_distinct(stream, counts[i], sizes[i])
        after = draw_in_runs(stream, offsets[i + 1 :], sizes[i + 1 :], False)
        return np.concatenate([before, own, after])

    drawn_offsets = offsets_of(sizes)
    runs = row_numbers(drawn_offsets)
    starts, left = offsets[runs], counts[runs]
    if replace:
        return starts + draw_below(stream, left)
    left -= np.arange(len(runs)) - drawn_offsets[runs]
    drawn = starts + draw_below(stream, left)
    _take_out(np.arange(offsets[-1]), drawn, starts + left - 1)
    return drawn


@linear_kernel
def _take_out(urn: Positions, drawn: Positions, lasts: Positions) -> None:
    """Turn each place drawn into the item there, which the last item then replaces."""
    for i in range(len(drawn)):
        place = drawn[i]
        drawn[i] = urn[place]
        urn[place] = urn[lasts[i]]


def _first_distinct(stream: RStream, count: int, size: int) -> Positions:
    seen, parts = np.zeros(count, dtype=np.bool_), [np.empty(0, dtype=np.int64)]
    while size:
        drawn = draw_below(stream, np.full(size, count))
        drawn = drawn[np.sort(np.unique(drawn, return_index=True)[1])]
        parts.append(drawn[~seen[drawn]])
        seen[drawn] = True
        size -= len(parts[-1])
    return np.concatenate(parts)
