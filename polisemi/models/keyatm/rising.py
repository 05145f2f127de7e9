"""Logs of rising factorials, log Gamma(x + n) - log Gamma(x), which make up every likelihood here.

From 0.6 on, keyATM takes the start of Stirling's series for log Gamma. That is off by up to 0.008,
so its draws need the same. The loops have no call and no branch, and so compile to vectors.
"""

import math

import numpy as np
from scipy import special

from polisemi.compute.arrays import Floats
from polisemi.compute.jit import bare_kernel, inner_kernel

_STIRLING_FROM = 0.6
_STIRLING_CONSTANT = 0.91893853320467
_HUGE = 1e10  # beyond this, rounding would swamp the difference of two log Gammas
_CENTRE = _STIRLING_FROM / 2
# Taylor's series of log Gamma(1 + x) about the centre, and of atanh(x) / x in x squared.
_GAMMA_SERIES = np.array(
    [
        *((-1) ** n * float(special.zeta(n, 1 + _CENTRE)) / n for n in range(19, 1, -1)),
        float(special.digamma(1 + _CENTRE)),
        math.lgamma(1 + _CENTRE),
    ]
)
_ATANH_SERIES = 1 / np.arange(19, 0, -2)
_ROOT_HALF = int(np.float64(0.5**0.5).view(np.int64))
_LOG_TWO = math.log(2)


def rising_sum(start: float, steps: Floats) -> float:
    """Return the sum of the logs of the rising factorials from one number."""
    _from_one(float(start), steps, out := np.empty(len(steps)))
    return float(np.add.reduce(out))


def rising(starts: Floats, steps: Floats) -> Floats:
    """Return the log of each rising factorial."""
    _from_each(starts, steps, out := np.empty(len(steps)))
    return out


@bare_kernel
def _from_one(start: float, steps: Floats, out: Floats) -> None:
    first, small = _log_gamma(start, _log(start)), 0
    for i in range(len(steps)):
        out[i] = _stirling(start + steps[i], _log(start + steps[i])) - first
        small += start + steps[i] < _STIRLING_FROM
    for i in range(len(steps) if small else 0):  # which takes weights far below the usual
        out[i] = _log_gamma(start + steps[i], _log(start + steps[i])) - first


@bare_kernel
def _from_each(starts: Floats, steps: Floats, out: Floats) -> None:
    for i in range(len(steps)):
        start, step = starts[i], steps[i]
        huge = start > _HUGE
        end = start + step * (0.5 if huge else 1.0)
        log = _log(end)
        difference = _log_gamma(end, log) - _log_gamma(start, _log(start))
        out[i] = step * log if huge else difference


@inner_kernel
def _log_gamma(x: float, log: float) -> float:
    small, large = _polynomial(_GAMMA_SERIES, x - _CENTRE) - log, _stirling(x, log)
    return small if x < _STIRLING_FROM else large


@inner_kernel
def _stirling(x: float, log: float) -> float:
    return (x - 0.5) * log - x + _STIRLING_CONSTANT + 1 / (12 * x)


@inner_kernel
def _log(x: float) -> float:
    """Return the log of a normal positive number: that of a power of two, and of the rest."""
    bits = np.float64(x).view(np.int64)
    power = np.int32((bits - _ROOT_HALF) >> 52)
    rest = float(np.int64(bits - (np.int64(power) << 52)).view(np.float64))
    ratio = (rest - 1) / (rest + 1)
    return float(power * _LOG_TWO + 2 * ratio * _polynomial(_ATANH_SERIES, ratio * ratio))


@inner_kernel
def _polynomial(coefficients: Floats, x: float) -> float:
    """Sum an even number of terms, the highest first, in two halves that do not wait."""
    odd, even = coefficients[0], coefficients[1]
    for i in range(2, len(coefficients), 2):
        odd, even = odd * (x * x) + coefficients[i], even * (x * x) + coefficients[i + 1]
    return float(odd * x + even)
