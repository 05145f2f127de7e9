"""Placing boxes in layers, so that every edge runs downwards and passes between the boxes."""

from dataclasses import dataclass
from itertools import pairwise

import fast_sugiyama
import numpy as np
from scipy import optimize, sparse

from polisemi.compute.arrays import Floats, Positions

_BOX_GAP, _EDGE_GAP = 14, 12
_LAYER_GAP = 40
_STEEPNESS = 0.12  # the least drop of an edge for each unit that it moves sideways
_PAGE = 1000  # the width of boxes in a layer, past which some move down
_ROUNDS = 60
_EFFORT = 1_000_000  # gives some 100 attempts at the order of 30 concepts, and a few for 200


@dataclass(frozen=True)
class Placed:
    """The centre of each box, and for each edge the points that it passes. y counts downwards."""

    x: Floats
    y: Floats
    routes: list[list[tuple[float, float]]]


def place(widths: Floats, heights: Floats, edges: Positions) -> Placed:
    """Place boxes of these sizes. An edge is a pair of boxes, the upper with the lower number."""
    layers = _layers(widths, edges)
    # An edge gets a point in each layer that it crosses. Those that end in the last box share their
    # points, and so do the others that start in the same box.
    count, chains = len(widths), []
    points: dict[tuple[int, int], int] = {}
    for upper, lower in edges.tolist():
        owner = lower if lower == count - 1 else upper
        crossed = range(layers[upper] + 1, layers[lower])
        passed = [points.setdefault((owner, at), count + len(points)) for at in crossed]
        chains.append([upper, *passed, lower])
    distinct = dict.fromkeys(step for chain in chains for step in pairwise(chain))
    steps = np.array(list(distinct), int).reshape(-1, 2)
    layer = np.array([*layers, *(at for _, at in points)])
    spans = np.append(widths + _BOX_GAP, np.full(len(layer) - count, _EDGE_GAP))
    x = _spread(_ordered(layer, steps), spans, steps)
    x *= np.clip(0.8 * _PAGE / x.max(), 1, 1.5) if count > 10 else 1  # air for a narrow diagram

    halves, sideways = np.zeros((2, layer.max() + 1))
    np.maximum.at(halves, layer[:count], heights / 2)
    np.maximum.at(sideways, layer[steps[:, 1]], abs(x[steps[:, 0]] - x[steps[:, 1]]))
    gaps = np.maximum(_LAYER_GAP, _STEEPNESS * sideways)
    y = np.cumsum(2 * halves + gaps) - halves - gaps[0]

    def route(chain: list[int]) -> list[tuple[float, float]]:
        """Run straight down through each layer, and sideways only between layers."""
        bends = [(x[i], y[layer[i]] + side * halves[layer[i]]) for i in chain for side in (-1, 1)]
        first, last = ((x[i], y[layer[i]]) for i in (chain[0], chain[-1]))
        return [first, *bends[1:-1], last]

    return Placed(x[:count], y[layer[:count]], [route(chain) for chain in chains])


def _layers(widths: Floats, edges: Positions) -> list[int]:
    """Put each box in the first layer under all its upper neighbours that has room for it."""
    room = max(_PAGE, 20 * np.sqrt(widths.sum()))
    layers, filled = np.zeros(len(widths), int), np.zeros(len(widths))
    for box, width in enumerate(widths + _BOX_GAP):
        layer = layers[edges[edges[:, 1] == box, 0]].max(initial=-1) + 1
        while filled[layer] and filled[layer] + width > room:
            layer += 1
        layers[box] = layer
        filled[layer] += width
    return list(layers)


def _ordered(layer: Positions, steps: Positions) -> list[Positions]:
    """Return each layer's members from left to right, in an order with few crossings."""
    # A root over the first layer joins the parts of a pruned lattice into one graph.
    rooted = [(len(layer), box) for box in np.flatnonzero(layer == 0)]
    graph, random = np.concatenate([rooted, steps]), np.random.default_rng(0)

    def attempt() -> Floats:
        names = random.permutation(len(layer) + 1)  # the result depends on the numbering
        pairs = [(upper, lower) for upper, lower in names[random.permutation(graph)].tolist()]
        found = dict(fast_sugiyama.from_edges(pairs)[0][0])  # the places in the only component
        return np.array([found[name][0] for name in names[:-1]])

    def crossings(x: Floats) -> int:
        upper, lower = steps.T
        apart = np.subtract.outer(x[upper], x[upper]) * np.subtract.outer(x[lower], x[lower])
        return int(((apart < 0) & np.equal.outer(layer[upper], layer[upper])).sum())

    count = _EFFORT // (len(graph) + 30) ** 2
    x = min((attempt() for _ in range(count)), key=crossings) if count > 1 else attempt()
    return np.split(np.lexsort((x, layer)), np.cumsum(np.bincount(layer))[:-1])


def _spread(rows: list[Positions], spans: Floats, steps: Positions) -> Floats:
    """Move everything towards its neighbours, as far as the order and the spans of a row allow."""
    links = sparse.csr_array((np.ones(len(steps)), tuple(steps.T)), (len(spans), len(spans)))
    links = links + links.T + 0.01 * sparse.eye_array(len(spans))
    weights, x = links.sum(axis=1), np.zeros(len(spans))
    packed = [np.cumsum(spans[row]) - spans[row] / 2 - spans[row].sum() / 2 for row in rows]
    for row, tight in zip(rows, packed, strict=True):
        x[row] = tight
    page = 1.1 * max(spans[row].sum() for row in rows)
    for _ in range(_ROUNDS):
        for row, tight in zip(rows, packed, strict=True):
            wanted = (links @ x / weights)[row]
            shifts = optimize.isotonic_regression(wanted - tight, weights=weights[row]).x
            slack = (page - spans[row].sum()) / 2
            x[row] = tight + shifts.clip(-slack, slack)
    return np.asarray(x - (x - spans / 2).min())
