"""The streams that R's future.apply gives to each item with `future.seed = TRUE`.

They come from the generator MRG32k3a of L'Ecuyer (1999), which can jump far ahead.
"""

import copy
from collections.abc import Iterator
from functools import cache
from typing import Any, Self

import numpy as np

from polisemi.compute.arrays import Floats, Positions
from polisemi.compute.jit import kernel
from polisemi.rng.rstream import RStream

_FIRST, _SECOND = 4294967087, 4294944443  # the moduli of its two parts
_STEPS = {_FIRST: (-810728, 1403580, 0), _SECOND: (-1370589, 0, 527612)}
_STREAM, _SUBSTREAM = 127, 76  # their lengths, as powers of two


class LecuyerStream:
    """R's stream under `RNGkind("L'Ecuyer-CMRG")`, whose state is `.Random.seed[-1]`."""

    def __init__(self, state: list[int]) -> None:
        self._state = np.array(state, np.int64)

    def copy(self) -> Self:
        """Return a stream at the same point, which moves on by itself."""
        return copy.deepcopy(self)

    def runif(self, n: int) -> Floats:
        """Draw what `runif(n)` draws."""
        return _uniforms(self._state, n)

    def words(self, n: int) -> Positions:
        """Draw `n` uniform numbers as words of 32 bits, from which R makes whole numbers."""
        return (self.runif(n) * 2**32).astype(np.int64)


def future_streams(stream: RStream) -> Iterator[LecuyerStream]:
    """Return the stream of each item in turn, and move `stream` on as `future_lapply()` does."""
    word, state = int(stream.runif(2)[0] * (2**32 - 1)), list[int]()
    for step in range(1000):
        word = (69069 * word + 1) % 2**32
        if step >= 50 and word < _SECOND and len(state) < 6:
            state.append(word)
    return _streams(state)


def _streams(state: list[int]) -> Iterator[LecuyerStream]:
    while True:
        yield LecuyerStream(_jumped(state, _SUBSTREAM))
        state = _jumped(state, _STREAM)


def _jumped(state: list[int], power: int) -> list[int]:
    parts = zip(_STEPS, (state[:3], state[3:]), strict=True)
    return [word for m, part in parts for word in _jump(m, power) @ np.array(part, object) % m]


@cache
def _jump(modulus: int, power: int) -> Any:
    """Return the matrix that makes 2 ** `power` steps, in Python's unbounded integers."""
    matrix = np.array([(0, 1, 0), (0, 0, 1), _STEPS[modulus]], object)
    for _ in range(power):
        matrix = matrix @ matrix % modulus
    return matrix


@kernel
def _uniforms(state: Positions, n: int) -> Floats:
    values = np.empty(n)
    for i in range(n):
        first = (1403580 * state[1] - 810728 * state[0]) % _FIRST
        second = (527612 * state[5] - 1370589 * state[3]) % _SECOND
        state[0], state[1], state[2] = state[1], state[2], first
        state[3], state[4], state[5] = state[4], state[5], second
        values[i] = (first - second + (first <= second) * _FIRST) * (1 / (_FIRST + 1))
    return values
