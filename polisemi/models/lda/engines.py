"""The random numbers of C++'s standard library, which R's seededlda samples with.

The standard leaves `default_random_engine` and the distributions to each library, so R's result
depends on the compiler that built it. Everything that differs between them is in this module.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polisemi.compute.jit import bare_kernel, inner_kernel, kernel

MODULUS = 2**31 - 1
RANGE = MODULUS - 1  # the engine's outputs are 1, ..., RANGE
UNSEEDED = 1
_STRIDE = 2**24  # draws in one call of a kernel: Ctrl-C is noticed only between calls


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
    low_bits: bool  # a whole number comes from an output's low bits, rather than by division


def _engine(multiplier: int, *, truncates: bool = False, low_bits: bool = False) -> Engine:
    leap, inverse = pow(multiplier, 2, MODULUS), pow(multiplier, -1, MODULUS)
    if not truncates:
        return Engine(multiplier, leap, inverse, RANGE, 0, 1 / RANGE, low_bits)
    divisor = RANGE**2 >> 53
    high, low = divmod(divisor << 53, RANGE)
    # A pair's first output follows from its second, so rejection is a bound on the second alone.
    ceiling = high + 1 if (high + 1) * inverse % MODULUS - 1 < low else high
    return Engine(multiplier, leap, inverse, ceiling, divisor, RANGE / (divisor << 53), low_bits)


ENGINES = {
    "gcc": _engine(16807),
    "gcc16": _engine(16807, truncates=True),
    "clang": _engine(48271, low_bits=True),
}


def seeded_state(seed: int) -> int:
    """Return the state of an engine constructed from `seed`."""
    return seed % MODULUS or 1


@inner_kernel
def _reduced(product: int) -> int:
    """Return a product of two states modulo MODULUS."""
    # 2**31 is 1 modulo MODULUS, so adding the high bits to the low ones replaces a division.
    product = (product & MODULUS) + (product >> 31)
    return (product & MODULUS) + (product >> 31)


@bare_kernel
def next_draw(engine: Engine, state: int) -> int:
    """Return the state after one more draw of `uniform_real_distribution`."""
    while True:
        state = _reduced(state * engine.leap)
        if state <= engine.ceiling:
            return state


@bare_kernel
def uniform(engine: Engine, state: int) -> float:
    """Return the draw of `uniform_real_distribution` that ended in `state`."""
    low, high = state * engine.inverse % MODULUS - 1, state - 1
    if engine.divisor:
        return (low + high * RANGE) // engine.divisor / 2.0**53
    draw = (float(low) + float(high) * RANGE) / (float(RANGE) * RANGE)
    return draw if draw < 1.0 else 1.0 - 2.0**-53


@bare_kernel
def deal(engine: Engine, state: int, k: int, out: NDArray[np.uint16]) -> int:
    """Fill `out` as `uniform_int_distribution(0, k - 1)` does, and return the new state."""
    bucket, span = (RANGE - 1) // k, 1  # span: the first power of two that is at least k
    while span < k:
        span *= 2
    filled = 0
    while filled < len(out):
        state = state * engine.multiplier % MODULUS
        if not engine.low_bits:
            topic = (state - 1) // bucket
        else:
            topic = (state - 1) & (span - 1) if state - 1 < RANGE & -span else k
        if topic < k:
            out[filled] = topic
            filled += 1
    return state


def starting_topics(engine: Engine, random: int, k: int, count: int) -> NDArray[np.uint16]:
    """Return the topics that a fit seeded with `random` deals to its tokens."""
    topics, state = np.empty(count, np.uint16), seeded_state(int(random))
    for begin in range(0, count, _STRIDE):
        state = deal(engine, state, k, topics[begin : begin + _STRIDE])
    return topics


def skip_draws(engine: Engine, state: int, count: int) -> int:
    """Return the state after `count` more uniform draws."""
    if engine.ceiling == RANGE:
        return state * pow(engine.leap, count, MODULUS) % MODULUS
    for done in range(0, count, _STRIDE):
        state = _walk(engine, state, min(_STRIDE, count - done))
    return state


@kernel
def _walk(engine: Engine, state: int, count: int) -> int:
    """Skip draws where some are made again, which only looking at every state can tell."""
    # Each lane holds one of the next states, so that no product waits for another.
    states, stride = np.empty(64, np.uint32), 1
    for lane in range(len(states)):
        stride = stride * engine.leap % MODULUS
        states[lane] = state * stride % MODULUS
    while count > len(states):
        state = states[-1]
        for lane in range(len(states)):
            count -= states[lane] <= engine.ceiling
            states[lane] = _reduced(states[lane] * (stride & MODULUS))
    for _ in range(count):
        state = next_draw(engine, state)
    return state
