"""R's default random number stream: Mersenne Twister with rejection sampling."""

import copy
import secrets

import numpy as np

from polisemi.core import check
from polisemi.core.arrays import Floats

LARGEST_INTEGER = 2**31 - 1


class RStream:
    """R's random stream after `set.seed(seed)`. It moves on with each call that draws from it.

    Pass one stream as `seed=` to several calls to follow an R script that seeds only once.

    >>> RStream(1234).runif(2)
    array([0.11370341, 0.6222994 ])
    """

    def __init__(self, seed: int) -> None:
        state = check.integer("seed", seed, -LARGEST_INTEGER, LARGEST_INTEGER)
        words = []
        for _ in range(51 + 624):  # R discards the first 51 steps of this scrambler
            state = (69069 * state + 1) % 2**32
            words.append(state)
        self._twister = np.random.MT19937(0)
        self._twister.state = {
            "bit_generator": "MT19937",
            "state": {"key": np.array(words[51:], dtype=np.uint32), "pos": 624},
        }

    def copy(self) -> "RStream":
        """Return a stream at the same point, which moves on by itself."""
        return copy.deepcopy(self)

    def runif(self, n: int) -> Floats:
        """Draw what `runif(n)` draws."""
        draws = self._twister.random_raw(n) * 2.0**-32
        return np.asarray(np.maximum(draws, 0.5 / (2**32 - 1)))  # R never returns 0

    def index(self, n: int) -> int:
        """Draw `sample.int(n, 1) - 1`."""
        bits = (n - 1).bit_length()
        while True:
            value = 0
            for word in self._twister.random_raw(bits // 16 + 1).tolist():
                value = value << 16 | word >> 16
            if (value := value % 2**bits) < n:
                return int(value)


Seed = int | RStream | None


def open_stream(seed: Seed) -> tuple[RStream, int | None]:
    """Return the stream that a `seed=` argument stands for, and the number to record, if any."""
    if isinstance(seed, RStream):
        return seed, None
    if seed is None:
        seed = secrets.randbelow(LARGEST_INTEGER)
    return RStream(seed), int(seed)
