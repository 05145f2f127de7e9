"""The directions in which topics lie among sentence embeddings."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from polisemi.compute.arrays import Floats, Positions
from polisemi.models.embeddings import Vectors

_UNIT = 2.0**16  # sums over embeddings count in its inverse, so that they are exact in any order
_ROWS_AT_ONCE = 2**12


@dataclass(frozen=True)
class Space:
    """The mean of the sentences' embeddings, and their covariance, shrunk towards a sphere."""

    mean: Floats
    covariance: Floats

    @classmethod
    def of(cls, count: int, sums: Positions, products: Positions, sphere: float) -> "Space":
        """Describe the embeddings that have these `moments()`."""
        mean = sums[0] / _UNIT**2 / max(count, 1)
        covariance = products / _UNIT**2 / max(count, 1) - np.outer(mean, mean)
        spread = max(covariance.trace() / len(mean), 1e-6)
        return cls(mean, covariance + spread * sphere * np.eye(len(mean)))

    def directions(self, sums: Positions, sizes: Floats) -> tuple[Floats, Floats]:
        """Return a linear discriminant for each topic (rows), with its intercept last.

        The arguments are `topic_sums()`. The second value is how far along it each topic's
        members lie, on average.
        """
        centres = sums / _UNIT**2 - np.outer(sizes, self.mean)
        slopes = np.linalg.solve(self.covariance, centres.T).T
        slopes /= np.sqrt(np.maximum((slopes * centres).sum(axis=1), 1e-6))[:, None]
        distances = (slopes * centres).sum(axis=1) / np.maximum(sizes, 1)
        return np.column_stack([slopes, -slopes @ self.mean]), distances


def along(vectors: Vectors, directions: Floats) -> Floats:
    """Return how far each sentence lies in each direction, or 0 if it has no words."""
    # Unlike BLAS, einsum rounds a row alike wherever it lies in the matrix.
    slopes = directions[:, :-1].astype(np.float32, order="C")
    distances = np.einsum("ij,kj->ik", vectors, slopes) + directions[:, -1]
    return np.asarray(distances * vectors.any(axis=1, keepdims=True))


def moments(vectors: Vectors) -> tuple[int, Positions, Positions]:
    """Return the number of embeddings, their sum, and the sum of their outer products."""
    worded = vectors.any(axis=1, keepdims=True)  # a sentence with no words has zeros
    return int(worded.sum()), _products(worded, vectors), _products(vectors, vectors)


def topic_sums(vectors: Vectors, members: Floats) -> tuple[Positions, Floats]:
    """Return the sum of the embeddings in each topic, and their number."""
    members = members * vectors.any(axis=1, keepdims=True)
    return _products(members, vectors), members.sum(axis=0)


def _products(left: Any, right: Any) -> Positions:
    """Return `left.T @ right` times `_UNIT` squared, for values from -1 to 1."""
    total = np.zeros((left.shape[1], right.shape[1]), np.int64)
    for start in range(0, len(left), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        a, b = (np.rint(side[rows] * np.float64(_UNIT)) for side in (left, right))
        total += (a.T @ b).astype(np.int64)
    return total
