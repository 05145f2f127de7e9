"""Penalized logistic regression at one penalty, by coordinate descent on Newton's approximation.

The method is that of Friedman, Hastie and Tibshirani (2010). Tables have a row for each class, or
only one for the second of two classes. `columns` is a matrix by column, as its three arrays.
"""

import numpy as np

from polisemi.compute.arrays import Flags, Floats, Ids, Offsets, Positions
from polisemi.compute.jit import bare_kernel, inner_kernel, kernel

_FLATTEST = 1e-9  # the least variance of an outcome
_LARGEST_LINK = 250.0


@kernel
def descend(
    columns: tuple[Offsets, Ids, Floats],
    outcomes: Floats,
    weights: Floats,
    penalties: Floats,
    working: Flags,
    state: tuple[Floats, Floats, Floats, Floats],
    has_intercept: bool,
    threshold: float,
    passes: int,
) -> int:
    """Improve the `working` coefficients until no step gains `threshold`. Return the passes left.

    `penalties` has a row for the sizes of the coefficients, and one for their squares. `state` is
    the intercepts, the coefficients, the linear predictors and their exponentials.
    """
    starts, rows, values = columns
    intercepts, coefficients, links, odds = state
    classes, count = links.shape
    variances, residuals, totals = np.empty(count), np.empty(count), np.empty(count)
    features = np.empty(working.shape[1], np.int64)
    known = np.empty((3, working.shape[1]))  # each one's mean, curvature and value before
    while passes > 0:
        gain = 0.0
        for k in range(classes):
            beta, size = coefficients[k], 0
            for i in range(count):
                totals[i] = 1.0 if classes == 1 else 0.0
            for other in range(classes):
                for i in range(count):
                    totals[i] += odds[other, i]
            variance = residual = 0.0
            for i in range(count):
                chance = odds[k, i] / totals[i]
                variances[i] = weights[i] * max(chance * (1 - chance), _FLATTEST)
                residuals[i] = weights[i] * (outcomes[k, i] - chance)
                variance += variances[i]
                residual += residuals[i]
            for j in range(len(beta)):
                if working[k, j]:
                    first = second = 0.0
                    for cell in range(np.uint64(starts[j]), np.uint64(starts[j + 1])):
                        term = variances[np.uint32(rows[cell])] * values[cell]
                        first += term
                        second += term * values[cell]
                    # Centring takes the intercept along with each step, and keeps columns sparse.
                    mean = first / variance if has_intercept else 0.0
                    known[0, j], known[1, j], known[2, j] = mean, second - mean * first, beta[j]
                    features[size] = j
                    size += 1

            sums, every = (variance, residual), True
            while passes > 0:
                passes -= 1
                largest, sums = _sweep(
                    columns,
                    features[:size],
                    every,
                    known,
                    penalties,
                    beta,
                    variances,
                    residuals,
                    sums,
                )
                if largest < threshold and every:
                    break
                every = largest < threshold

            shift = sums[1] / variance if has_intercept else 0.0
            intercepts[k] += shift
            gain = max(gain, residual**2 / variance if has_intercept else 0.0)
            for j in features[:size]:
                step = beta[j] - known[2, j]
                if step != 0:
                    gain = max(gain, known[1, j] * step**2)
                    for cell in range(np.uint64(starts[j]), np.uint64(starts[j + 1])):
                        links[k, np.uint32(rows[cell])] += step * values[cell]
            for i in range(count):
                links[k, i] += shift
                odds[k, i] = np.exp(min(max(links[k, i], -_LARGEST_LINK), _LARGEST_LINK))
        if gain < threshold:
            break
    return passes


@inner_kernel
def _sweep(
    columns: tuple[Offsets, Ids, Floats],
    features: Positions,
    every: bool,
    known: Floats,
    penalties: Floats,
    beta: Floats,
    variances: Floats,
    residuals: Floats,
    sums: tuple[float, float],
) -> tuple[float, tuple[float, float]]:
    """Step along `every` feature, or those not 0. Return the largest gain, and the new `sums`."""
    starts, rows, values = columns
    (variance, residual), largest = sums, 0.0
    for j in features:
        if not (every or beta[j] != 0):
            continue
        mean, curvature = known[0, j], known[1, j]
        first, last = np.uint64(starts[j]), np.uint64(starts[j + 1])
        pull = curvature * beta[j] - mean * residual + _dot(rows, values, first, last, residuals)
        excess = abs(pull) - penalties[0, j]
        new = np.copysign(excess, pull) / (curvature + penalties[1, j]) if excess > 0 else 0.0
        step = new - beta[j]
        if step != 0:
            beta[j] = new
            largest = max(largest, curvature * step**2)
            residual -= step * mean * variance
            for cell in range(first, last):
                row = np.uint32(rows[cell])
                residuals[row] -= step * values[cell] * variances[row]
    return largest, (variance, residual)


@bare_kernel
def steepness(
    columns: tuple[Offsets, Ids, Floats], residuals: Floats, scales: Floats, slopes: Floats
) -> None:
    """Fill `slopes` with the size of the gradient along each scaled feature, for each class."""
    starts, rows, values = columns
    for k in range(len(residuals)):
        own = residuals[k]
        for j in range(len(scales)):
            total = _dot(rows, values, np.uint64(starts[j]), np.uint64(starts[j + 1]), own)
            slopes[k, j] = abs(total) / scales[j]


@inner_kernel
def _dot(rows: Ids, values: Floats, cell: np.uint64, last: np.uint64, vector: Floats) -> float:
    a = b = c = d = 0.0  # four sums, which need not wait for each other
    one, two, three, four = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(4)
    while cell + three < last:
        a += vector[np.uint32(rows[cell])] * values[cell]
        b += vector[np.uint32(rows[cell + one])] * values[cell + one]
        c += vector[np.uint32(rows[cell + two])] * values[cell + two]
        d += vector[np.uint32(rows[cell + three])] * values[cell + three]
        cell += four
    for rest in range(cell, last):
        a += vector[np.uint32(rows[rest])] * values[rest]
    return (a + b) + (c + d)
