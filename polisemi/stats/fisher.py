"""Fisher's exact test on many 2 x 2 tables, with the odds ratio that R's fisher.test() gives."""

import numpy as np

from polisemi.compute.arrays import Floats, batches, offsets_of
from polisemi.compute.jit import kernel
from polisemi.interface.messages import warn
from polisemi.interface.progress import progress

_EPSILON = 2.0**-52
_TOLERANCE = 2.0**-13  # of uniroot(), so R's odds ratios have only about four right digits
_UNDERFLOW = -746.0  # exp() of less is 0
_BATCH = 1 << 19  # possible tables


def fisher_tests(tables: Floats) -> tuple[Floats, Floats]:
    """Return the odds ratio and the two-sided p value for each row of counts `a, b, c, d`."""
    if not (np.isfinite(tables) & (tables >= 0)).all():
        raise ValueError("Fisher's test needs counts, but some are negative or missing")
    whole = np.round(tables)
    if not np.array_equal(whole, tables):
        warn("Fisher's test needs whole counts, so they were rounded")
    distinct, places = np.unique(whole, axis=0, return_inverse=True)
    a, b, c, d = distinct.T
    work = offsets_of(np.minimum(a, d) + np.minimum(b, c) + 1)
    results = np.empty((len(distinct), 2))
    with progress("Testing features", int(work[-1])) as advance:
        for low, high in batches(work, _BATCH):
            _test_each(distinct[low:high], np.empty(work[high] - work[low]), results[low:high])
            advance(int(work[high] - work[low]))
    odds, p = results[places.ravel()].T
    return odds, p


@kernel
def _test_each(tables: Floats, space: Floats, out: Floats) -> None:
    for row in range(len(tables)):
        a, b, c, d = tables[row, 0], tables[row, 1], tables[row, 2], tables[row, 3]
        below, above = int(min(a, d)), int(min(b, c))
        # The log probability of each table with these margins, less that of the observed one.
        logs = space[: below + above + 1]
        logs[below] = 0
        for k in range(above):
            ratio = (b - k) * (c - k) / ((a + k + 1) * (d + k + 1))
            logs[below + k + 1] = logs[below + k] + np.log(ratio)
        for k in range(below):
            ratio = (a - k) * (d - k) / ((b + k + 1) * (c + k + 1))
            logs[below - k - 1] = logs[below - k] + np.log(ratio)
        out[row, 0] = 0.0 if below == 0 else np.inf if above == 0 else _odds_ratio(logs, below)
        out[row, 1] = _two_sided(logs)


@kernel
def _two_sided(logs: Floats) -> float:
    top, extreme, total = 0.0, 0.0, 0.0
    for log in logs:
        top = max(top, log)
    for log in logs:
        if log - top > _UNDERFLOW:
            weight = np.exp(log - top)
            total += weight
            extreme += weight * (log <= 1e-7)  # as likely as the observed table, up to rounding
    return extreme / total


@kernel
def _excess(logs: Floats, observed: int, log_odds: float) -> float:
    """Return the first cell's expected count under an odds ratio, less the observed count."""
    if log_odds == -np.inf:
        return -float(observed)
    top, moment, total = 0.0, 0.0, 0.0
    for k in range(len(logs)):
        top = max(top, logs[k] + log_odds * (k - observed))
    for k in range(len(logs)):
        log = logs[k] + log_odds * (k - observed) - top
        if log > -50:  # the rest cannot change the sums
            weight = np.exp(log)
            total += weight
            moment += weight * (k - observed)
    return moment / total


@kernel
def _odds_ratio(logs: Floats, observed: int) -> float:
    """Find the conditional maximum likelihood estimate, or its inverse, between 0 and 1.

    This is Brent's (1973) method. Only the same steps give R's digits, so SciPy's will not do.
    """
    best, f_best = 1.0, _excess(logs, observed, 0.0)
    power = 1.0 if f_best > 0 else -1.0
    last = 0.0 if f_best > 0 else _EPSILON
    f_last = _excess(logs, observed, power * np.log(last))
    other, f_other = last, f_last  # the root is between `best` and `other`
    while True:
        last_step = best - last
        if abs(f_other) < abs(f_best):
            last, best, other = best, other, best
            f_last, f_best, f_other = f_best, f_other, f_best
        least = 2 * _EPSILON * abs(best) + _TOLERANCE / 2
        span = other - best
        step = span / 2
        if abs(step) <= least or f_best == 0:
            return best if power > 0 else 1 / best
        if abs(last_step) >= least and abs(f_last) > abs(f_best):
            s = f_best / f_last
            if last == other:  # a secant
                p, q = span * s, 1 - s
            else:  # an inverse parabola
                t, r = f_last / f_other, f_best / f_other
                p = s * (span * t * (t - r) - (best - last) * (r - 1))
                q = (t - 1) * (r - 1) * (s - 1)
            p, q = abs(p), -q if p > 0 else q
            if p < 0.75 * span * q - abs(least * q) / 2 and p < abs(last_step * q / 2):
                step = p / q
        if abs(step) < least:
            step = least if step > 0 else -least
        last, f_last = best, f_best
        best += step
        f_best = _excess(logs, observed, power * np.log(best))
        if f_best * f_other > 0:
            other, f_other = last, f_last
