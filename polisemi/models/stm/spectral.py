"""The spectral start: anchor words (Arora et al. 2013), and every other word as a mixture of them.

R holds the table of how often each word occurs with each other. Here it is never formed: the search
needs only the length of each row, and the table's products with a few vectors.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import nnls
from scipy.spatial.distance import pdist

from polisemi.compute.arrays import (
    LANES,
    Floats,
    Ids,
    Offsets,
    Positions,
    arrays_of,
    batches,
    offsets_of,
)
from polisemi.compute.jit import bare_kernel
from polisemi.compute.lanes import store
from polisemi.compute.threads import threaded_map
from polisemi.interface.progress import progress
from polisemi.models.stm.vectors import at, clear, dot, exp, mix, padded, padded_copy, same, scale
from polisemi.rng.draws import draw_from
from polisemi.rng.rstream import RStream

_TIE = 1e-12  # rows whose lengths differ by less are equal but for rounding, and the first wins
_STEP = 100.0  # R's, in the search for a word's mixture
_CHAOS = 0.001  # the share of all words' mixtures that rounding may move


class Profiles(NamedTuple):
    """A table with a row for each word: the shares of the other words in its documents."""

    lengths: Floats  # the squared length of each row
    row: Callable[[int], Floats]
    times: Callable[[Floats], Floats]  # the table times a vector


def spectral_topics(
    counts: sparse.csr_array, k: int, most: int | None, is_gradient: bool | None
) -> tuple[Floats, bool]:
    """Return topics by words from the `most` frequent words, and whether R's steps mixed them.

    With `is_gradient` None they do, unless they are chaotic.
    """
    totals = np.asarray(counts.sum(axis=0))
    kept = np.argsort(-totals, kind="stable")[:most] if most else np.arange(len(totals))
    table = counts[:, kept]
    table = table[table.sum(axis=1) >= 2]
    has_company = table.sum(axis=0) > 0
    table, kept = table[:, has_company], kept[has_company]
    topics, is_gradient = _recovered(_profiles(table), k, totals[kept], is_gradient)
    if not most and has_company.all():
        return topics, is_gradient
    beta = np.full((k, len(totals)), 0.001 / len(totals))
    beta[:, kept] += topics
    return beta / beta.sum(axis=1, keepdims=True), is_gradient


def projected_topics(
    counts: sparse.csr_array,
    k: int,
    share: float,
    size: int,
    is_gradient: bool | None,
    stream: RStream,
) -> tuple[Floats, bool]:
    """Return the same from a random projection of the table on `size` sparse columns."""
    projection, each = np.zeros((counts.shape[1], size)), math.ceil(share * size)
    for row in projection:
        places = draw_from(stream, size, each)
        row[places] = 2 * draw_from(stream, 2, each, replace=True) - 1
    totals, lengths = np.asarray(counts.sum(axis=0)), counts.sum(axis=1)
    if (lengths < 2).any():
        raise ValueError("SpectralRP needs two tokens or more in every document: leave it out")
    weighted = sparse.diags_array(1 / (lengths * (lengths - 1))) @ counts
    table = -weighted.sum(axis=0)[:, None] * projection
    for start in range(0, len(lengths), 2000):
        table += weighted[start : start + 2000].T @ (counts[start : start + 2000] @ projection)
    table /= (weighted.T @ (lengths - 1) - weighted.power(2).sum(axis=0))[:, None]
    profiles = Profiles((table**2).sum(axis=1), table.__getitem__, table.__matmul__)
    return _recovered(profiles, k, totals, is_gradient)


def _profiles(counts: sparse.csr_array) -> Profiles:
    tokens = counts.sum(axis=1)
    by_word = (sparse.diags_array(1 / (tokens * (tokens - 1))) @ counts).T.tocsr()
    own, sums = by_word.sum(axis=1), by_word @ (tokens - 1)  # a token does not occur with itself
    columns, rows = arrays_of(by_word), arrays_of(counts)

    def squares(span: tuple[int, int]) -> Floats:
        out = np.empty(span[1] - span[0])
        _squares(span[0], *columns, *rows, own, padded(len(own)), out)
        return out

    def row(word: int) -> Floats:
        weights = by_word[[word]]
        cells = weights.data @ counts[weights.indices]
        cells[word] -= own[word]
        return np.asarray(cells / sums[word])

    work = offsets_of((by_word > 0) @ np.diff(rows[0]) + len(own) // 4)
    parts = []
    with progress("Comparing words", len(own)) as advance:
        for part in threaded_map(squares, batches(work, 1 << 24)):
            parts.append(part)
            advance(len(part))
    lengths = np.concatenate([own[:0], *parts]) / sums**2
    return Profiles(
        lengths, row, lambda vector: (by_word @ (counts @ vector) - own * vector) / sums
    )


@bare_kernel
def _squares(
    first: int,
    starts: Offsets,
    documents: Ids,
    weights: Floats,
    offsets: Offsets,
    words: Ids,
    counts: Floats,
    own: Floats,
    row: Floats,
    out: Floats,
) -> None:
    for word in range(first, first + len(out)):
        clear(row, len(row))
        for cell in range(starts[word], starts[word + 1]):
            document, weight = documents[cell], weights[cell]
            for other in range(np.uint64(offsets[document]), np.uint64(offsets[document + 1])):
                row[np.uint32(words[other])] += weight * counts[other]
        row[word] -= own[word]
        out[word - first] = dot(row, row, len(row))


def anchors(profiles: Profiles, k: int) -> tuple[Positions, Floats, Floats]:
    """Return the words of which each lies furthest from the span of those before.

    With them come their rows, and then all rows, in an orthonormal basis of their span.
    """
    left, found = profiles.lengths.copy(), list[int]()
    if len(left) < k:
        raise _too_few(k, len(left))
    basis, coordinates = np.zeros((k, len(profiles.row(0)))), np.zeros((k, len(left)))
    for i in range(k):
        word = int(np.argmax(left >= left.max() - _TIE * abs(left.max())))
        rest = profiles.row(word)
        for _ in range(2):  # once more, for what rounding left
            rest = rest - (basis[:i] @ rest) @ basis[:i]
        if not rest @ rest > _TIE * profiles.lengths[word]:
            raise _too_few(k, i)
        basis[i] = rest / math.sqrt(rest @ rest)
        coordinates[i] = profiles.times(basis[i])
        left -= coordinates[i] ** 2
        left[word] = -np.inf
        found.append(word)
    return np.array(found), coordinates[:, found].T, coordinates.T


def _too_few(k: int, found: int) -> ValueError:
    return ValueError(
        f"the spectral start needs an anchor word for each of {k} topics, but the documents have "
        f'only {found}: lower K, or use init_type="LDA"'
    )


def _recovered(
    profiles: Profiles, k: int, totals: Floats, is_gradient: bool | None
) -> tuple[Floats, bool]:
    found, corners, points = anchors(profiles, k)
    weights = None if is_gradient is False else _stepped(corners, points, is_gradient is None)
    is_gradient = weights is not None
    if weights is None:
        weights = _nearest_mixtures(corners, points)
    weights[weights <= 0] = np.finfo(float).eps
    weights[found] = np.eye(k)
    topics = weights.T * totals
    return topics / topics.sum(axis=1, keepdims=True), is_gradient


def _stepped(corners: Floats, points: Floats, is_wary: bool) -> Floats | None:
    """Return the mixtures at which R's steps end. If wary, give None where rounding decides that.

    The steps can overshoot only if they are too long for the distance between some two corners.
    """
    products, targets = padded_copy(-corners @ corners.T), padded_copy(points @ corners.T)
    weights, moved = padded(len(points), k := len(corners)), 0.0
    is_wary &= _STEP * float(pdist(corners, "sqeuclidean").max()) > 8

    def solve(start: int) -> tuple[int, float]:
        own, aims = weights[start : start + 128], targets[start : start + 128]
        _exponentiated_gradient(products, aims, padded(k), own)
        if not is_wary:
            return len(own), 0.0
        _exponentiated_gradient(
            products * (1 + 1e-14), aims, padded(k), other := padded(*own.shape)
        )
        return len(own), np.abs(own - other).sum() / 2

    with progress("Mixing anchor words", len(points)) as advance:
        for done, move in threaded_map(solve, range(0, len(points), 128)):
            if (moved := moved + move) > _CHAOS * len(points):
                return None
            advance(done)
    return weights[:, :k]


def _nearest_mixtures(corners: Floats, points: Floats) -> Floats:
    """Return the weights of the corners' mixture nearest to each point (Lawson and Hanson 1974)."""
    k, weights = len(corners), np.empty_like(points)
    system, target = np.ones((k + 1, k)), np.eye(k + 1)[k]
    for word, point in enumerate(points):
        system[:k] = (corners - point).T
        weights[word] = nnls(system, target, maxiter=30 * k)[0]
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


@bare_kernel
def _exponentiated_gradient(products: Floats, targets: Floats, slope: Floats, out: Floats) -> None:
    """Take R's steps towards each word's nearest mixture. They end long before they reach it."""
    k = len(products)
    for word in range(len(out)):
        weights, former = out[word], math.inf
        for i in range(k):
            weights[i] = 1 / k
        for _ in range(500):
            scale(1.0, targets[word], k, slope)
            mix(products, k, weights, slope)
            length, steepest, mass = math.sqrt(dot(slope, slope, k)), slope[0], 0.0
            for i in range(k):
                steepest = max(steepest, slope[i])
            for j in range(0, k, LANES):
                factor = exp(same(_STEP) * (at(slope, j) - same(steepest)))
                store(weights, j, at(weights, j) * factor)
            for i in range(k):
                mass += weights[i]
            scale(1 / mass, weights, k, weights)
            if abs(former - length) < 1e-7:
                break
            former = length
