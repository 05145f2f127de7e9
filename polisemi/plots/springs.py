"""Fruchterman and Reingold's layout of a network. networkx's is too slow for 1,000 vertices."""

import numpy as np

from polisemi.compute.arrays import Floats, Positions

_STEPS = np.geomspace(0.2, 0.002, 200)  # the farthest that a vertex moves in each round
_GRAVITY = 2  # keeps parts that no edge joins from drifting apart


def spring_layout(start: Floats, edges: Positions) -> Floats:
    """Return positions in the unit square, from those at the `start`, for pairs of their rows."""
    points, count = (start - 0.5).T.copy(), len(start)
    source, target = edges.T
    for step in _STEPS:
        apart = np.array([np.subtract.outer(axis, axis) for axis in points.astype(np.float32)])
        nearness = 1 / (np.einsum("aij,aij->ij", apart, apart) + 1e-9)
        forces = np.einsum("aij,ij->ai", apart, nearness) / count - _GRAVITY * points
        along = points[:, target] - points[:, source]
        for force, pull in zip(forces, along * np.hypot(*along) * count**0.5, strict=True):
            force += np.bincount(source, pull, count) - np.bincount(target, pull, count)
        points += forces * step / np.hypot(*forces).clip(step)
    return _evened(points.T)


def _evened(points: Floats) -> Floats:
    """The forces crowd the middle and leave the rim empty, so even out the distances from it."""
    points = points - np.median(points, axis=0)
    radii = np.hypot(*points.T).clip(1e-9)
    even = np.sqrt(radii.argsort().argsort() / len(radii))
    points *= (0.5 / radii.max() + 0.5 * even / radii)[:, None]
    return np.asarray((points - points.min(axis=0)) / np.ptp(points, axis=0).clip(1e-9))
