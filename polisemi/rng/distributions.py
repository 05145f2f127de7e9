"""R's continuous distributions, draw for draw."""

import math
from typing import Protocol, Self

import numpy as np
from scipy import special

from polisemi.compute.arrays import Floats
from polisemi.rng.rstream import RStream

_FINE = 2**27
_LOG_FOUR = 1.3862944  # as R rounds it


class Stream(Protocol):
    """Any of R's generators."""

    def copy(self) -> Self: ...
    def runif(self, n: int) -> Floats: ...


def rnorm(stream: Stream, n: int) -> Floats:
    """Draw `rnorm(n)`, which inverts a uniform number that is made finer by a second one.

    >>> rnorm(RStream(3), 3)
    array([-0.96193342, -0.29252572,  0.25878822])
    """
    return to_normal(*stream.runif(2 * n).reshape(n, 2).T)


def to_normal(coarse: Floats, fine: Floats) -> Floats:
    """Return the normal number that each pair of uniform ones gives."""
    return np.asarray(special.ndtri((np.floor(_FINE * coarse) + fine) / _FINE))


def rbeta(stream: RStream, a: float, b: float) -> float:
    """Draw `rbeta(1, a, b)`, by rejection from a log-logistic distribution (Cheng 1978)."""
    low, high, total = min(a, b), max(a, b), a + b
    if low <= 1:
        own, other, scale = high, low, 1 / low
    else:
        own, other, scale = low, high, math.sqrt((total - 2) / (2 * a * b - total))
    while True:
        first, second = stream.next_uniform(), stream.next_uniform()
        logit = scale * math.log(first / (1 - first))
        odds = own * math.exp(logit)
        density = (own + 1 / scale) * logit + total * math.log(total / (other + odds))
        if density - _LOG_FOUR >= math.log(first * first * second):
            return (other if (a == low) == (low <= 1) else odds) / (other + odds)
