"""R's `sample.int(prob = )`, draw for draw. Positions count from 0.

Sums run from left to right throughout, because a draw can depend on how R's sums are rounded.
"""

import numpy as np

from polisemi.compute.arrays import Flags, Floats, Positions
from polisemi.compute.jit import linear_kernel
from polisemi.interface.progress import progress
from polisemi.rng.draws import WORD, draw_below
from polisemi.rng.rstream import RStream, uniform

_ALIASED_FROM = 200  # with more likely items than this, R uses Walker's alias method
_BATCH = 1 << 13


def draw_weighted(stream: RStream, weights: Floats, size: int, replace: bool) -> Positions:
    """Draw `size` positions, each with a chance in proportion to its weight."""
    count, shares = len(weights), weights / np.cumsum(weights)[-1]
    if replace and np.count_nonzero(count * shares > 0.1) > _ALIASED_FROM:
        return _draw_aliased(stream, shares * count, size)
    order = np.arange(count)
    _sort_falling(shares, order)
    if replace:
        return order[np.searchsorted(np.cumsum(shares)[:-1], stream.runif(size))]
    return order[_draw_once_each(stream, shares, size)]


def _draw_aliased(stream: RStream, heights: Floats, size: int) -> Positions:
    count, short = len(heights), np.flatnonzero(heights < 1)
    aliases = np.arange(count)
    if 0 < len(short) < count:
        _level(heights, np.append(short, np.flatnonzero(heights >= 1)[::-1]), len(short), aliases)
    slots, words = draw_below(stream, np.tile([count, WORD], size)).reshape(-1, 2).T
    spots = slots + uniform(words)
    return np.where(spots < heights[slots] + slots, slots, aliases[slots])


@linear_kernel
def _level(heights: Floats, queue: Positions, tall: int, aliases: Positions) -> None:
    """Fill each short slot up to 1 from a tall one. In `queue` those start at `tall`."""
    for short in queue[:-1]:
        donor = queue[tall]
        aliases[short] = donor
        heights[donor] += heights[short] - 1
        tall += heights[donor] < 1
        if tall == len(queue):
            return


@linear_kernel
def _sort_falling(values: Floats, order: Positions) -> None:
    """Heapsort both arrays by `values`. No other sort leaves ties in R's order."""
    size, unbuilt = len(values), len(values) // 2
    while size > 1:
        if unbuilt:
            unbuilt -= 1
            value, item = values[unbuilt], order[unbuilt]
        else:
            size -= 1
            value, item = values[size], order[size]
            values[size], order[size] = values[0], order[0]
        hole = unbuilt
        while 2 * hole + 1 < size:
            child = 2 * hole + 1
            child += child + 1 < size and values[child] > values[child + 1]
            if value <= values[child]:
                break
            values[hole], order[hole] = values[child], order[child]
            hole = child
        values[hole], order[hole] = value, item


def _draw_once_each(stream: RStream, shares: Floats, size: int) -> Positions:
    leaves = 1 << (len(shares) - 1).bit_length()
    sums = np.zeros(2 * leaves)
    sums[leaves : leaves + len(shares)] = shares
    width = leaves
    while width := width // 2:
        sums[width : 2 * width] = sums[2 * width : 4 * width].reshape(-1, 2).sum(axis=1)

    out, taken, mass = np.empty(size, dtype=np.int64), np.zeros(len(shares), dtype=np.bool_), 1.0
    with progress("Sampling", size) as advance:
        for start in range(0, size, _BATCH):
            part = out[start : start + _BATCH]
            mass = _take_by_weight(sums, taken, mass, stream.runif(len(part)), part)
            advance(len(part))
    return out


@linear_kernel
def _take_by_weight(
    sums: Floats, taken: Flags, mass: float, uniforms: Floats, out: Positions
) -> float:
    """Draw items from a tree of partial sums, and return the mass that R takes to be left.

    R adds up the remaining items for every draw. The tree finds the same item unless the draw is
    within that sum's rounding error of a boundary, and only then is R's sum needed.
    """
    leaves = len(sums) // 2
    for i in range(len(out)):
        target = mass * uniforms[i]
        node, below = 1, 0.0
        while node < leaves:
            node *= 2
            if target > below + sums[node]:
                below += sums[node]
                node += 1
        error = (len(taken) + 64) * 2.0**-52 * sums[1]
        if not below + error < target < below + sums[node] - error:
            below = 0.0
            for item in range(len(taken)):
                if not taken[item]:
                    node = leaves + item
                    below += sums[node]
                    if target <= below:
                        break
        out[i] = node - leaves
        taken[out[i]] = True
        mass -= sums[node]
        sums[node] = 0.0
        while node > 1:
            node //= 2
            sums[node] = sums[2 * node] + sums[2 * node + 1]
    return mass
