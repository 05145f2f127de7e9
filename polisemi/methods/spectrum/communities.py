"""Communities in a weighted network, by the Louvain method (Blondel and others, 2008)."""

from random import Random

import numpy as np

from polisemi.compute.arrays import Floats, Positions

_ROUNDING = 1e-14  # of a gain in modularity


def communities(weights: Floats, seed: int) -> Positions:
    """Number the community of each row of a symmetric matrix, from 1 for the largest."""
    found, random = np.arange(len(weights)), Random(seed)
    while weights.any():
        joined = _after_moves(weights / weights.sum(), random)
        if joined.max() + 1 == len(joined):
            break
        # Each community is one node in the next round.
        members = np.eye(joined.max() + 1)[joined]
        found, weights = joined[found], members.T @ weights @ members
    _, firsts, sizes = np.unique(found, return_index=True, return_counts=True)
    return np.lexsort((firsts, -sizes)).argsort()[found] + 1


def _after_moves(shares: Floats, random: Random) -> Positions:
    """Move each node to the linked community where modularity gains most, until none can."""
    gains = shares - np.outer(shares.sum(axis=1), shares.sum(axis=1))
    np.fill_diagonal(gains, 0)
    order = list(range(len(shares)))
    own, moved = np.array(order), True
    random.shuffle(order)
    while moved:
        moved = False
        for node in order:
            pulls, linked = np.bincount(own, gains[node]), own[shares[node] > 0]
            if pulls[linked].max(initial=-np.inf) > pulls[own[node]] + _ROUNDING:
                own[node], moved = linked[pulls[linked].argmax()], True
    return np.unique(own, return_inverse=True)[1]
