"""Splines and polynomials. Each learns from some numbers, and returns a function of any others."""

from collections.abc import Callable
from typing import Any

import numpy as np

from polisemi.compute.arrays import Floats
from polisemi.interface import check

type Basis = Callable[[Floats], Floats]
_MOST = 100  # columns of one term


def bs(
    x: Floats,
    df: float | None = None,
    knots: Any = None,
    degree: float = 3,
    intercept: bool = False,
    Boundary_knots: Any = None,
) -> Basis:
    """B-splines, which go on as polynomials beyond the boundary."""
    degree = check.integer("degree", degree, 1, _MOST)
    spline, _ = _splines(x, df, degree + intercept, knots, degree, Boundary_knots)
    return lambda new: spline(new)[:, 1 - intercept :]


def s(x: Floats, df: float | None = None, **options: Any) -> Basis:
    """stm's B-splines, which by default have 10 degrees of freedom."""
    return bs(x, min(10, len(np.unique(x)) - 1) if df is None else df, **options)


def ns(
    x: Floats,
    df: float | None = None,
    knots: Any = None,
    intercept: bool = False,
    Boundary_knots: Any = None,
) -> Basis:
    """Natural cubic splines, which go on as straight lines beyond the boundary."""
    spline, ends = _splines(x, df, 1 + intercept, knots, 3, Boundary_knots)
    first = 1 - intercept
    unbent = np.linalg.qr(spline(ends, 2)[:, first:].T, mode="complete").Q[:, 2:]

    def basis(new: Floats) -> Floats:
        near = new.clip(*ends)
        values = spline(near) + (new - near)[:, None] * spline(near, 1)
        return np.asarray(values[:, first:] @ unbent)

    return basis


def _splines(
    x: Floats, df: float | None, least: int, knots: Any, degree: int, boundary: Any
) -> tuple[Any, Floats]:
    """Return all B-splines and their boundary. With no knots they take `least` of the `df`."""
    from scipy.interpolate import BSpline  # slow to load

    ends = np.array([x.min(), x.max()]) if boundary is None else np.sort(boundary)
    if ends.shape != (2,) or ends[0] == ends[1]:
        raise ValueError("a spline needs numbers that vary")
    if knots is None:
        count = 0 if df is None else max(check.integer("df", df, 0, _MOST) - least, 0)
        inside = x[(x >= ends[0]) & (x <= ends[1])]
        knots = np.quantile(inside, np.linspace(0, 1, count + 2)[1:-1])
        for end in ends:  # R moves those on the boundary an eighth of the way to the next
            if len(others := knots[knots != end]):
                knots[knots == end] += (others[abs(others - end).argmin()] - end) / 8
    knots = np.sort(np.append(np.repeat(ends, degree + 1), knots))
    if np.isin(knots[degree + 1 : -degree - 1], ends).any():
        raise ValueError("its knots fall on the smallest or largest value: lower df, or give knots")
    return BSpline(knots, np.eye(len(knots) - degree - 1), degree), ends


def poly(x: Floats, degree: float = 1, raw: bool = False) -> Basis:
    """Polynomials that are orthonormal on `x`, or plain powers."""
    if raw:
        powers = np.arange(check.integer("degree", degree, 1, _MOST)) + 1
        return lambda new: new[:, None] ** powers
    count = check.integer("degree", degree, 1, min(_MOST, len(np.unique(x)) - 1))
    centre, steps = x.mean(), list[tuple[Floats, float]]()

    def basis(new: Floats) -> Floats:
        columns = np.full((len(new), count + 1), len(x) ** -0.5)
        for j in range(count):
            product, earlier = (new - centre) * columns[:, j], columns[:, : j + 1]
            if j == len(steps):
                shared = product @ earlier
                steps.append((shared, float(np.linalg.norm(product - earlier @ shared))))
            columns[:, j + 1] = (product - earlier @ steps[j][0]) / steps[j][1]
        return columns[:, 1:]

    basis(x)  # which learns the steps
    return basis


def scale(x: Floats, center: bool | float = True, scale: bool | float = True) -> Basis:
    """Distances from the mean, in standard deviations."""
    middle = x.mean() if center is True else center
    unit = np.sqrt(((x - middle) ** 2).sum() / (len(x) - 1)) if scale is True else scale or 1
    return lambda new: ((new - middle) / unit)[:, None]


def center(x: Floats) -> Basis:
    """Distances from the mean."""
    return scale(x, scale=False)
