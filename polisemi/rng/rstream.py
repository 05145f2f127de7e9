"""R's default random number stream: Mersenne Twister with rejection sampling."""

import copy
import secrets
from functools import cache
from pkgutil import resolve_name
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polisemi.compute.arrays import Floats
from polisemi.interface import check

LARGEST_INTEGER = 2**31 - 1
SMALLEST_UNIFORM = 0.5 / (2**32 - 1)  # R never returns 0


class RStream:
    """R's random stream after `set.seed(seed)`. It moves on with each call that draws from it.

    Pass one stream as `seed=` to several calls to follow an R script that seeds only once.

    >>> RStream(1234).runif(2)
    array([0.11370341, 0.6222994 ])
    """

    def __init__(self, seed: int) -> None:
        state = check.integer("seed", seed, -LARGEST_INTEGER, LARGEST_INTEGER)
        self._twister = np.random.MT19937(0)
        factors, terms = _scrambler()
        self._start(624, factors * np.uint32(state % 2**32) + terms)

    def _start(self, position: int, key: NDArray[np.uint32]) -> None:
        state: Any = {"bit_generator": "MT19937", "state": {"key": key.tolist(), "pos": position}}
        self._twister.state = state

    @classmethod
    def from_state(cls, state: ArrayLike) -> "RStream":
        """Return the stream whose `state` this is. R's `.Random.seed[-1]` will do."""
        stream = cls(0)
        stream.state = state
        return stream

    @property
    def state(self) -> NDArray[np.int64]:
        """The generator's position, then its 624 words."""
        state = self._twister.state["state"]
        return np.append(state["pos"], state["key"]).astype(np.int64)

    @state.setter
    def state(self, state: ArrayLike) -> None:
        self._start(*_checked_state(state))

    def copy(self) -> "RStream":
        """Return a stream at the same point, which moves on by itself."""
        return copy.deepcopy(self)

    def runif(self, n: int) -> Floats:
        """Draw what `runif(n)` draws."""
        return uniform(self.words(n))

    def sample(
        self,
        x: float | ArrayLike,
        size: float | None = None,
        replace: bool = False,
        prob: ArrayLike | None = None,
    ) -> Any:
        """Draw what `sample(x, size, replace, prob)` draws.

        As in R, a single number `x` stands for 1 to `x`, so take 1 off to use those as positions.
        A list of one item is that item, whatever it is.

        >>> RStream(1234).sample(10, 3)
        array([10,  6,  5])
        """
        return resolve_name("polisemi.rng.sample:sample")(self, x, size, replace, prob)

    def next_uniform(self) -> float:
        """Draw `runif(1)`, in a tenth of the time that an array takes."""
        return max(self._twister.random_raw() * 2.0**-32, SMALLEST_UNIFORM)

    def words(self, n: int) -> NDArray[np.int64]:
        """Draw `n` of the generator's own 32-bit words, of which each uniform number takes one."""
        return np.asarray(self._twister.random_raw(n)).view(np.int64)

    def index(self, n: int) -> int:
        """Draw `sample.int(n, 1) - 1`."""
        bits = (n - 1).bit_length()
        while True:
            value = 0
            for word in self._twister.random_raw(bits // 16 + 1).tolist():
                value = value << 16 | word >> 16
            if (value := value % 2**bits) < n:
                return int(value)


def uniform(words: NDArray[np.int64]) -> Floats:
    """Turn the generator's words into uniform numbers."""
    return np.asarray(np.maximum(words * 2.0**-32, SMALLEST_UNIFORM))


@cache
def _scrambler() -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """R's `x = 69069 * x + 1`, as a factor and a term for each word. It discards 51 steps."""
    factors = np.cumprod(np.append(1, np.full(51 + 624, 69069)), dtype=np.uint32)
    return factors[52:], np.cumsum(factors, dtype=np.uint32)[51:-1]


def _checked_state(state: ArrayLike) -> tuple[int, NDArray[np.uint32]]:
    words = np.asarray(state, dtype=np.float64)
    if words.shape != (625,) or not (0 <= words[0] <= 624 and (abs(words) < 2**32).all()):
        raise ValueError("a stream's state is a position up to 624, then 624 words of 32 bits")
    key = words[1:].astype(np.int64).astype(np.uint32)
    if not key[1:].any():
        raise ValueError("a stream's state must not be all zeros")
    return int(words[0]), key


Seed = int | RStream | None


def is_chosen(seed: Seed) -> bool:
    """Tell a seed for this call from a script's stream, which every call may be given."""
    return not (seed is None or isinstance(seed, RStream))


def open_stream(seed: Seed) -> tuple[RStream, int | None]:
    """Return the stream that a `seed=` argument stands for, and the number to record, if any."""
    if isinstance(seed, RStream):
        return seed, None
    if seed is None:
        seed = secrets.randbelow(LARGEST_INTEGER)
    return RStream(seed), int(seed)
