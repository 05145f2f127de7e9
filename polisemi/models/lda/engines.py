"""The random numbers of C++'s standard library, which R's seededlda samples with.

The standard leaves `default_random_engine` and the distributions to each library, so R's result
depends on the compiler that built it. Everything that differs between them is in this module.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polisemi.core.jit import kernel

MODULUS = 2**31 - 1
RANGE = MODULUS - 1  # the engine's outputs are 1, ..., RANGE
UNSEEDED = 1


class Engine(NamedTuple):
    """A Lehmer engine, and how a uniform draw is made from two of its outputs.

    The engine's state is its latest output, so one state identifies one draw.
    """

    multiplier: int
    leap: int  # multiplies the state two outputs ahead
    inverse: int  # multiplies the state one output back
    ceiling: int  # a draw that ends in a higher state is made again
    divisor: int  # if not 0, a draw is the pair's value // divisor / 2**53
    scale: float  # a draw is within 2**-29 of state * scale


def _engine(multiplier: int, *, truncates: bool) -> Engine:
    leap, inverse = pow(multiplier, 2, MODULUS), pow(multiplier, -1, MODULUS)
    if not truncates:
        return Engine(multiplier, leap, inverse, RANGE, 0, 1 / RANGE)
    divisor = RANGE**2 >> 53
    high, low = divmod(divisor << 53, RANGE)
    # A pair's first output follows from its second, so rejection is a bound on the second alone.
    ceiling = high + 1 if (high + 1) * inverse % MODULUS - 1 < low else high
    return Engine(multiplier, leap, inverse, ceiling, divisor, RANGE / (divisor << 53))


ENGINES = {
    "gcc": _engine(16807, truncates=False),
    "gcc16": _engine(16807, truncates=True),
}


def seeded_state(seed: int) -> int:
    """Return the state of an engine constructed from `seed`."""
    return seed % MODULUS or 1


@kernel
def next_draw(engine: Engine, state: int) -> int:
    """Return the state after one more draw of `uniform_real_distribution`."""
    while True:
        # 2**31 is 1 modulo MODULUS, so adding the high bits to the low ones replaces a division.
        state *= engine.leap
        state = (state & MODULUS) + (state >> 31)
        state = (state & MODULUS) + (state >> 31)
        if state <= engine.ceiling:
            return state


@kernel
def uniform(engine: Engine, state: int) -> float:
    """Return the draw of `uniform_real_distribution` that ended in `state`."""
    low, high = state * engine.inverse % MODULUS - 1, state - 1
    if engine.divisor:
        return (low + high * RANGE) // engine.divisor / 2.0**53
    draw = (float(low) + float(high) * RANGE) / (float(RANGE) * RANGE)
    return draw if draw < 1.0 else 1.0 - 2.0**-53


@kernel
def deal(engine: Engine, state: int, k: int, out: NDArray[np.uint16]) -> int:
    """Fill `out` as `uniform_int_distribution(0, k - 1)` does, and return the new state."""
    bucket = (RANGE - 1) // k
    filled = 0
    while filled < len(out):
        state = state * engine.multiplier % MODULUS
        if state - 1 < bucket * k:
            out[filled] = (state - 1) // bucket
            filled += 1
    return state
