"""R's uniform numbers inside a kernel that cannot know beforehand how many it will draw."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polisemi.compute.arrays import Floats, Positions
from polisemi.compute.jit import bare_kernel, inner_kernel
from polisemi.rng.rstream import SMALLEST_UNIFORM, RStream

_BLOCK, _LAG = 624, 397  # the Mersenne Twister's n and m


class Twister(NamedTuple):
    """A stream's generator. A kernel keeps the position in a variable, and stores it at its end."""

    position: Positions  # one number: the next of `uniforms`
    key: NDArray[np.uint32]
    uniforms: Floats  # those that `key` stands for


@contextmanager
def lent(stream: RStream) -> Iterator[Twister]:
    """Yield the stream's generator, and then move the stream on by what was drawn from that."""
    state = stream.state
    twister = Twister(state[:1], state[1:].astype(np.uint32), np.empty(_BLOCK))
    _refill(twister.key, twister.uniforms, False)
    yield twister
    stream.state = np.append(twister.position, twister.key)


@inner_kernel
def draw(twister: Twister, position: int) -> tuple[float, int]:
    """Return the uniform number at `position`, and the position after it."""
    if position == _BLOCK:
        position = _refill(twister.key, twister.uniforms, True)
    return twister.uniforms[np.uint64(position)], position + 1


@bare_kernel
def _refill(key: NDArray[np.uint32], uniforms: Floats, move_on: bool) -> int:
    """Turn the key, or else the next one, into uniform numbers. Return the first's position."""
    if move_on:  # in stretches with no wrapping index, which compile to vectors
        for i in range(_BLOCK - _LAG):
            key[i] = _twisted(key[i], key[i + 1], key[i + _LAG])
        for i in range(_LAG - 1):
            at = i + _BLOCK - _LAG
            key[at] = _twisted(key[at], key[at + 1], key[i])
        key[_BLOCK - 1] = _twisted(key[_BLOCK - 1], key[0], key[_LAG - 1])
    for i in range(_BLOCK):
        word = np.uint32(key[i] ^ key[i] >> 11)
        word = np.uint32(word ^ word << 7 & 0x9D2C5680)
        word = np.uint32(word ^ word << 15 & 0xEFC60000)
        uniforms[i] = max(np.uint32(word ^ word >> 18) * 2.0**-32, SMALLEST_UNIFORM)
    return 0


@inner_kernel
def _twisted(first: np.uint32, second: np.uint32, far: np.uint32) -> np.uint32:
    joined = np.uint32(first & 0x80000000 | second & 0x7FFFFFFF)
    return np.uint32(far ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF)
