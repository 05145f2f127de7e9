"""Newton's steps for many Poisson regressions on one covariate, without visiting their cells.

With the documents held fixed, each word is a line `a + b * t` in the log of its rate, and so is
each document with the words held fixed. The counts enter only through two sums. The rest is

    F(b) = sum(exp(offset + b * t))

and its first two derivatives. F is the same for all lines, so its Taylor series is worked out once
around each multiple of a step in `b` that some line comes near. That is exact to rounding, and a
line then costs one polynomial, however many cells it has.
"""

import math
from typing import NamedTuple

import numpy as np

from polisemi.compute.arrays import Floats, Positions
from polisemi.compute.jit import bare_kernel, inner_kernel

_REACH = 2.0  # the most that b * t differs from its value at the centre of a series
_TERMS = 28  # what is left out of the second derivative is then under 2**26 / 26!, or 2e-19
_INVERSES = 1 / np.arange(1, _TERMS)
_SLOTS = 128  # the series that are kept at a time
_CENTRE, _SHIFT = _TERMS, _TERMS + 1  # where a slot says which series it has, and its scale


class Steps(NamedTuple):
    """How to iterate. `longest` bounds what one step may change in the log of any rate."""

    most: int
    tolerance: float
    first: float = 1.0  # the share of the first step that is taken
    longest: float = math.inf


class Lines:
    """The regressions on the covariate `t`, whose rates are multiplied by `exp(offset)`."""

    def __init__(self, t: Floats, offset: Floats) -> None:
        sizes = np.abs(t)
        self._radius = float(sizes.max())
        # A wide covariate needs many series, so a few far values get their own, which are cheap.
        far = sizes > self._radius / 6
        parts = [far, ~far] if 0 < np.count_nonzero(far) < len(t) / 4 else [slice(None)]
        self._parts = []
        for part in parts:
            radius, slots = float(sizes[part].max()) or 1.0, np.full((_SLOTS, _TERMS + 2), np.nan)
            self._parts.append((t[part] / radius, np.array(offset[part]), radius, slots))

    def sums(self, a: Floats, b: Floats) -> Floats:
        """Return the sums of each line's rates times 1, `t` and `t**2`, as three rows."""
        lines, sums = np.array([a, b]), np.zeros((3, len(a)))
        for part in self._parts:
            _add_sums(*part, lines, sums)
        return sums

    def fitted(
        self, start: Floats, sums: Floats, observed: Floats, precisions: Floats, steps: Steps
    ) -> tuple[Floats, Floats]:
        """Return `a` and `b` of each line. The arrays have a row for each of the two.

        Args:
            start: Where the steps begin.
            sums: What `sums()` gives there.
            observed: The sums of each line's counts times 1 and `t`.
            precisions: Those of each line's normal priors around 0.
            steps: How to iterate.
        """
        lines, moving = np.array(start), np.arange(start.shape[1])
        for step in range(steps.most):
            limits = steps.first if step == 0 else 1.0, steps.longest, steps.tolerance
            count = _step(lines, moving, sums, observed, precisions, self._radius, *limits)
            if not len(moving := moving[:count]):
                break
            sums = self.sums(*lines.take(moving, axis=1))
        return lines[0], lines[1]


@inner_kernel
def _expand(t: Floats, offset: Floats, centre: float, series: Floats) -> None:
    """Fill a slot with the derivatives of F at `centre`."""
    shift = -math.inf  # keeps the terms from overflowing
    for i in range(len(t)):
        shift = max(shift, offset[i] + centre * t[i])
    for power in range(_TERMS):
        series[power] = 0.0
    for i in range(len(t)):
        value = t[i]
        term, square = math.exp(offset[i] + centre * value - shift), value * value
        for power in range(0, _TERMS, 4):
            series[power] += term
            series[power + 1] += term * value
            series[power + 2] += term * square
            series[power + 3] += term * (square * value)
            term *= square * square
    series[_CENTRE], series[_SHIFT] = centre, shift


@bare_kernel
def _add_sums(
    t: Floats, offset: Floats, radius: float, slots: Floats, lines: Floats, sums: Floats
) -> None:
    """`t` has been divided by `radius`, to lie between -1 and 1."""
    for line in range(lines.shape[1]):
        slope = lines[1, line] * radius
        if not abs(slope) < 1e15:
            sums[0, line] = sums[1, line] = sums[2, line] = math.nan
            continue
        place = math.floor(slope / (2 * _REACH) + 0.5)
        series, centre = slots[place % _SLOTS], place * 2 * _REACH
        if series[_CENTRE] != centre:
            _expand(t, offset, centre, series)
        term, value, first, second = math.exp(lines[0, line] + series[_SHIFT]), 0.0, 0.0, 0.0
        for power in range(_TERMS - 2):
            value += term * series[power]
            first += term * series[power + 1]
            second += term * series[power + 2]
            term *= (slope - centre) * _INVERSES[power]
        sums[0, line] += value
        sums[1, line] += first * radius
        sums[2, line] += second * radius * radius


@bare_kernel
def _step(
    lines: Floats,
    moving: Positions,
    sums: Floats,
    observed: Floats,
    precisions: Floats,
    radius: float,
    share: float,
    longest: float,
    tolerance: float,
) -> int:
    """Move these lines, put those that have not settled first in `moving`, and count them."""
    count = 0
    for i in range(len(moving)):
        line = moving[i]
        pull_a = observed[0, line] - sums[0, i] - lines[0, line] * precisions[0, line]
        pull_b = observed[1, line] - sums[1, i] - lines[1, line] * precisions[1, line]
        aa, ab, bb = sums[0, i] + precisions[0, line], sums[1, i], sums[2, i] + precisions[1, line]
        scale = np.divide(share, aa * bb - ab * ab)
        a, b = scale * (bb * pull_a - ab * pull_b), scale * (aa * pull_b - ab * pull_a)
        cut = max(1.0, (abs(a) + abs(b) * radius) / longest)
        lines[0, line] += a / cut
        lines[1, line] += b / cut
        moving[count] = line
        count += max(abs(a), abs(b)) > tolerance
    return count
