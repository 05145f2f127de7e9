"""R's gamma numbers, draw for draw: the methods GS, GD and SA of Ahrens and Dieter.

How many uniform numbers they take is not known beforehand, so the kernel reads ahead in a copy of
the stream.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from polisemi.compute.arrays import Floats, read_only
from polisemi.compute.jit import inner_kernel, kernel
from polisemi.rng.distributions import Stream, to_normal

_MARGIN = 1000  # uniform numbers, which is far more than one gamma number takes
_AT_ONCE = 1 << 15
_LOG_TWO = math.log(2)
# The coefficients of two series, from the highest power, as published in 1982.
_IN_SHAPE = (2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191, 0.02083148, 0.04166669)
_IN_STEP = (0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333)


def rgamma(stream: Stream, shapes: ArrayLike) -> Floats:
    """Draw `rgamma(length(shapes), shapes)`, for shapes that are positive and finite.

    >>> rgamma(ps.RStream(1), [0.5, 2, 20])
    array([ 0.09881357,  1.73334744, 15.98453276])
    """
    shapes = read_only(np.ravel(shapes), np.float64)
    values, done = np.empty(len(shapes)), 0
    while done < len(shapes):
        ahead = stream.copy().runif(3 * min(len(shapes) - done, _AT_ONCE) + 2 * _MARGIN)
        normals = to_normal(ahead[:-1], ahead[1:])  # of any two in a row
        count, used = _draw(shapes[done:], ahead, normals, values[done:])
        stream.runif(used)
        done += count
    return values


@kernel
def _draw(shapes: Floats, uniforms: Floats, normals: Floats, values: Floats) -> tuple[int, int]:
    count = at = 0
    while count < len(shapes) and at + _MARGIN < len(normals):
        if shapes[count] < 1:
            values[count], at = _below_one(shapes[count], uniforms, at)
        else:
            values[count], at = _from_one(shapes[count], normals[at], uniforms, at + 2)
        count += 1
    return count, at


@inner_kernel
def _exponential(uniforms: Floats, at: int) -> tuple[float, int]:
    whole, rest, at = 0.0, 2 * uniforms[at], at + 1
    while rest <= 1:
        whole, rest = whole + _LOG_TWO, 2 * rest
    rest -= 1
    if rest <= _LOG_TWO:
        return whole + rest, at
    least, term, total, count = uniforms[at], _LOG_TWO, _LOG_TWO, 1
    while rest > total and count < 16:
        least, count = min(least, uniforms[at + count]), count + 1
        term *= _LOG_TWO / count
        total += term
    return whole + least * _LOG_TWO, at + count


@inner_kernel
def _below_one(shape: float, uniforms: Floats, at: int) -> tuple[float, int]:
    area = 1 + shape * math.exp(-1)
    while True:
        point = area * uniforms[at]
        if point >= 1:
            value = -math.log((area - point) / shape)
            needed = (1 - shape) * math.log(value)
        else:
            value = needed = math.exp(math.log(point) / shape)
        drawn, at = _exponential(uniforms, at + 1)
        if drawn >= needed:
            return value, at


@inner_kernel
def _from_one(shape: float, t: float, uniforms: Floats, at: int) -> tuple[float, int]:
    """Accept the normal number `t`, or draw another from a double exponential, and transform it."""
    square = shape - 0.5
    root = math.sqrt(square)
    if t >= 0:
        return (root + t / 2) ** 2, at
    u, at = uniforms[at], at + 1
    if (5.656854 - 12 * root) * u <= t**3 or (
        root + t / 2 > 0 and math.log(1 - u) <= _log_ratio(shape, root, t)
    ):
        return (root + t / 2) ** 2, at
    if shape <= 3.686:
        centre, width = 0.463 + root + 0.178 * square, 1.235
        height = 0.195 / root - 0.079 + 0.16 * root
    elif shape <= 13.022:
        centre, width, height = 1.654 + 0.0076 * square, 1.68 / root + 0.275, 0.062 / root + 0.024
    else:
        centre, width, height = 1.77, 0.75, 0.1515 / root
    while True:
        drawn, at = _exponential(uniforms, at)
        u, at = 2 * uniforms[at] - 1, at + 1
        t = centre + math.copysign(width * drawn, u)
        ratio = _log_ratio(shape, root, t) if t >= -0.71874483771719 else 0.0
        if ratio > 0 and height * abs(u) <= math.expm1(ratio) * math.exp(drawn - t * t / 2):
            return (root + t / 2) ** 2, at


@inner_kernel
def _log_ratio(shape: float, root: float, t: float) -> float:
    """Return the log of the density of `t` over the normal one."""
    at_zero, series, step = 0.0, 0.0, t / (2 * root)
    for coefficient in _IN_SHAPE:
        at_zero = (at_zero + coefficient) / shape
    if abs(step) > 0.25:
        return at_zero - root * t + t * t / 4 + (2 * shape - 1) * math.log(1 + step)
    for coefficient in _IN_STEP:
        series = (series + coefficient) * step
    return at_zero + t * t / 2 * series
