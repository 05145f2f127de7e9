"""Kernels for one document's posterior: its mode, and the normal distribution around that.

With eta the log odds of each topic against the last, the mode minimises

    (eta - mu)' precision (eta - mu) / 2 - sum(count * log(softmax(eta) @ beta))

That may have several minima, and R's `optim(method = "BFGS")` stops short of the one it heads for.
So the search takes R's steps (Nash 1990, algorithm 21), which a better optimiser would not.
"""

import math
from typing import NamedTuple

from polisemi.compute.arrays import LANES, Floats, Ids, Offsets
from polisemi.compute.jit import bare_kernel, called_kernel
from polisemi.compute.lanes import store
from polisemi.models.stm.vectors import (
    at,
    cholesky,
    clear,
    dot,
    dots,
    exp,
    invert,
    log,
    mix,
    padded,
    same,
    scale,
    total,
)

_SHORTEN, _ENOUGH = 0.2, 1e-4  # a step is cut until it gains this share of what its slope promises
_COARSE, _FINE = 1.5 * 2.0**38, 1.5 * 2.0**6  # adding one rounds to 2 ** -14, or to 2 ** -46
_ETA, _MU, _THETA, _PULL, _GRADIENT, _FORMER, _HEADING, _BEND, _TRIAL, _SPARE = range(10)
_COUNT, _CHANCE, _RATIO = range(3)


class Desk(NamedTuple):
    """The arrays in which one thread works on one document after another."""

    beta: Floats  # topics by the document's words
    by_word: Floats
    by_topic: Floats
    updates: Floats  # pairs of rows s and w. The inverse Hessian is I + sum(s w' + w s')
    weights: Floats
    squares: Floats

    @classmethod
    def of(cls, k: int, longest: int) -> "Desk":
        shapes = (k, longest), (3, longest), (10, k), (4 * k, k), (4 * k,), (2, k, k)
        return cls(*(padded(*shape) for shape in shapes))


@called_kernel
def _lay_out(words: Ids, counts: Floats, beta: Floats, desk: Desk) -> float:
    """Copy a document's words to the desk, and return how many tokens it has."""
    own, count, tokens = desk.beta, desk.by_word[_COUNT], 0.0
    for j in range(len(words)):
        count[j], column = counts[j], beta[words[j]]
        tokens += counts[j]
        for topic in range(len(own)):
            own[topic, j] = column[topic]
    for j in range(len(words), -(-len(words) // LANES) * LANES):
        count[j] = 0.0
        for topic in range(len(own)):
            own[topic, j] = 1.0
    return tokens


@called_kernel
def _log_likelihood(eta: Floats, size: int, beta: Floats, by_word: Floats, theta: Floats) -> float:
    """Return that of `eta`, and leave its shares in `theta` and each word's chance on the desk."""
    k, chance = len(beta), by_word[_CHANCE]
    for j in range(0, k, LANES):
        store(theta, j, exp(at(eta, j)))
    odds = 0.0
    for topic in range(k):
        odds += theta[topic]
    scale(1 / odds, theta, k, theta)
    clear(chance, size)
    mix(beta, size, theta, chance)
    sums = same(0.0)
    for j in range(0, size, LANES):
        sums = sums + at(by_word[_COUNT], j) * log(at(chance, j))
    return float(total(sums))


@called_kernel
def _gradient(size: int, tokens: float, desk: Desk) -> None:
    """Find the gradient where the likelihood was last found."""
    by_word, rows, n = desk.by_word, desk.by_topic, len(desk.beta) - 1
    for j in range(0, size, LANES):
        store(by_word[_RATIO], j, at(by_word[_COUNT], j) / at(by_word[_CHANCE], j))
    gradient, theta, pull = rows[_GRADIENT], rows[_THETA], rows[_PULL]
    dots(desk.beta[:n], size, by_word[_RATIO], gradient)
    for i in range(n):
        gradient[i] = pull[i] - theta[i] * (gradient[i] - tokens)


@called_kernel
def _penalty(precision: Floats, rows: Floats) -> float:
    """Return the prior's part of the objective, and leave its gradient on the desk."""
    n, apart = len(precision), rows[_SPARE]
    for j in range(0, n, LANES):
        store(apart, j, at(rows[_ETA], j) - at(rows[_MU], j))
    clear(rows[_PULL], n)
    mix(precision, n, apart, rows[_PULL])
    return float(dot(apart, rows[_PULL], n) / 2)


@called_kernel
def _learn(step: float, known: int, desk: Desk) -> bool:
    """Add the last step to the inverse Hessian and set the next heading, if it curved upwards."""
    rows, updates, weights, n = desk.by_topic, desk.updates, desk.weights, len(desk.beta) - 1
    gradient, change, heading, scaled = rows[_GRADIENT], rows[_FORMER], rows[_HEADING], rows[_SPARE]
    s, w = updates[known], updates[known + 1]
    for j in range(0, n, LANES):
        store(change, j, at(gradient, j) - at(change, j))
        store(s, j, same(step) * at(heading, j))
        store(scaled, j, at(gradient, j))
    curve = dot(s, change, n)
    if not curve > 0:
        return False
    dots(updates[:known], n, gradient, weights)
    for i in range(0, known, 2):
        weights[i], weights[i + 1] = weights[i + 1], weights[i]
    mix(updates[:known], n, weights, scaled)
    for j in range(0, n, LANES):  # the inverse Hessian times the change in the gradient
        store(w, j, at(scaled, j) + at(heading, j))
    half = same((1 + dot(w, change, n) / curve) / 2)
    for j in range(0, n, LANES):
        store(w, j, (half * at(s, j) - at(w, j)) * same(1 / curve))
    along_s, along_w = same(-dot(w, gradient, n)), same(-dot(s, gradient, n))
    for j in range(0, n, LANES):
        store(heading, j, along_s * at(s, j) + along_w * at(w, j) - at(scaled, j))
    return True


@called_kernel
def _descend(
    size: int, tokens: float, precision: Floats, maxit: int, reltol: float, desk: Desk
) -> None:
    """Move the desk's eta towards the mode."""
    rows, n = desk.by_topic, len(precision)
    eta, trial, heading, theta = rows[_ETA], rows[_TRIAL], rows[_HEADING], rows[_THETA]
    gradient, pull, bend = rows[_GRADIENT], rows[_PULL], rows[_BEND]
    penalty = _penalty(precision, rows)
    best = penalty - _log_likelihood(eta, size, desk.beta, desk.by_word, theta)
    _gradient(size, tokens, desk)
    iteration, known = 1, n - n  # rows of updates. With a plain 0, _learn would be compiled twice
    while maxit > 0:
        if not known:
            scale(-1.0, gradient, n, heading)
        slope, step, has_gained = dot(heading, gradient, n), 1.0, False
        if -math.inf < slope < 0:
            clear(bend, n)
            mix(precision, n, heading, bend)
            linear, square = dot(heading, pull, n), dot(heading, bend, n) / 2
            while True:
                is_moved = False
                for i in range(n):
                    trial[i] = eta[i] + step * heading[i]
                    is_moved |= 10 + trial[i] != 10 + eta[i]
                if not is_moved:
                    break
                prior = penalty + step * (linear + step * square)
                most = best + slope * step * _ENOUGH
                if prior <= most:  # or else no likelihood could make up for it
                    value = prior - _log_likelihood(trial, size, desk.beta, desk.by_word, theta)
                    if value <= most:
                        has_gained = abs(value - best) > reltol * (abs(best) + reltol)
                        best, penalty = value, prior
                        for j in range(0, n, LANES):
                            store(eta, j, at(trial, j))
                            store(pull, j, at(pull, j) + same(step) * at(bend, j))
                        break
                step *= _SHORTEN
        if has_gained:
            scale(1.0, gradient, n, rows[_FORMER])
            _gradient(size, tokens, desk)
            iteration += 1
            known = known + 2 if known < 4 * n and _learn(step, known, desk) else 0
        elif not known:
            return
        else:
            known = 0
        if iteration >= maxit:
            return


@called_kernel
def _spread(size: int, tokens: float, precision: Floats, desk: Desk) -> float:
    """Leave the mode's covariance in the second square, and return half its log determinant."""
    beta, by_word, n = desk.beta, desk.by_word, len(precision)
    theta, spare, expected = desk.by_topic[_THETA], desk.by_topic[_SPARE], desk.by_topic[_FORMER]
    hessian, lower, ratio = desk.squares[0], desk.squares[1], by_word[_RATIO]
    for j in range(0, size, LANES):
        store(ratio, j, at(by_word[_COUNT], j) / at(by_word[_CHANCE], j))
    dots(beta[:n], size, ratio, expected)
    for j in range(0, size, LANES):
        store(ratio, j, at(ratio, j) / at(by_word[_CHANCE], j))
    for i in range(n):
        for j in range(0, size, LANES):
            store(by_word[_CHANCE], j, at(ratio, j) * at(beta[i], j))
        dots(beta[: i + 1], size, by_word[_CHANCE], spare)
        for j in range(i + 1):
            cell = theta[i] * theta[j] * (spare[j] - tokens) + precision[i, j]
            hessian[i, j] = hessian[j, i] = cell
        hessian[i, i] -= theta[i] * (expected[i] - tokens)
    for attempt in range(3):
        if cholesky(hessian, n, lower, spare):
            break
        for i in range(n):  # R's remedy: let the diagonal dominate
            others = -abs(hessian[i, i])
            for j in range(n):
                others += abs(hessian[i, j])
            # That can leave it singular, where R fails. Then the prior is counted once more.
            hessian[i, i] = max(hessian[i, i], others) + attempt * precision[i, i]
    half = 0.0
    for i in range(n):
        half -= math.log(lower[i, i])
    invert(lower, n, hessian, spare)
    return half


@bare_kernel
def infer(
    offsets: Offsets,
    words: Ids,
    counts: Floats,
    beta: Floats,
    mu: Floats,
    precision: Floats,
    maxit: int,
    reltol: float,
    desk: Desk,
    eta: Floats,
    bounds: Floats,
    sums: Floats,
) -> None:
    """Move each document's `eta` to its mode, set its bound, and add its covariance to `sums`.

    `beta` has a row for each word. The two `sums` are lower triangles, of the coarse and the fine
    digits. Each is exact, so their total does not depend on how the documents are divided.
    """
    rows, n = desk.by_topic, len(precision)
    for document in range(len(eta)):
        start, stop = offsets[document], offsets[document + 1]
        size, tokens = stop - start, _lay_out(words[start:stop], counts[start:stop], beta, desk)
        for row in range(len(rows)):
            clear(rows[row], n + 1)
        for i in range(n):
            rows[_ETA, i], rows[_MU, i] = eta[document, i], mu[document, i]
        _descend(size, tokens, precision, maxit, reltol, desk)
        for i in range(n):
            eta[document, i] = rows[_ETA, i]
        fit = _log_likelihood(rows[_ETA], size, desk.beta, desk.by_word, rows[_THETA])
        bounds[document] = fit - _penalty(precision, rows)
        if not len(sums):
            continue
        bounds[document] += _spread(size, tokens, precision, desk)
        for i in range(n):
            for j in range(0, i + 1, LANES):
                cells = at(desk.squares[1, i], j)
                coarse = cells + same(_COARSE) - same(_COARSE)
                fine = cells - coarse + same(_FINE) - same(_FINE)
                store(sums[0, i], j, at(sums[0, i], j) + coarse)
                store(sums[1, i], j, at(sums[1, i], j) + fine)


@bare_kernel
def assign(
    offsets: Offsets, documents: Ids, counts: Floats, theta: Floats, beta: Floats, out: Floats
) -> None:
    """Share out each word's tokens among the topics. Rows are words, except those of `theta`."""
    k = theta.shape[1]
    for word in range(len(out)):
        sums, chances = out[word], beta[word]
        for cell in range(offsets[word], offsets[word + 1]):
            shares = theta[documents[cell]]
            weight = same(counts[cell] / dot(shares, chances, k))
            for j in range(0, k, LANES):
                store(sums, j, at(sums, j) + weight * (at(shares, j) * at(chances, j)))
