"""spectrum_network()."""

from collections.abc import Mapping
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.methods.spectrum import scopes
from polisemi.methods.spectrum.result import Spectrum, check_spectrum
from polisemi.rng.rstream import LARGEST_INTEGER, Seed, open_stream

MAX_ACTORS = 1000
_ROUNDING = 1e-12


@public
def spectrum_network(
    x: Any,
    period: Any = None,
    *,
    actors: Any = None,
    min_proximity: float | None = None,
    min_statements: int = 1,
    shrunken: bool = False,
    seed: Seed = 1,
) -> "nx.Graph[Any]":
    """Return a networkx graph that links the actors whose positions are close.

    An edge's "weight" is the cosine of two positions, averaged over the topics on which both
    actors have one. Nodes come in falling order of "centrality", an actor's mean proximity to all
    the others, linked or not. They also have "statements", and a "community" by the Louvain
    method, numbered from 1 for the largest. Miller, Zhitomirsky-Geffet and Mitrani propose such
    a network as future work.

    Args:
        x: The result of `spectrum()`, or a list or dict with one for each topic.
        period: The period to use, if there are several.
        actors: The actors to include, up to 1,000. By default all.
        min_proximity: Link the pairs that are at least this close. By default, the mean of all.
        min_statements: Leave out the actors that have fewer statements on all topics together.
        shrunken: Compare the shrunken positions, which makes quiet actors central.
        seed: A number or an `RStream`, for the order in which the Louvain method tries actors.

    >>> frame = pd.DataFrame({"country": list("AABBCC"), "topic": list("pppwww")})
    >>> dict(ps.spectrum_network(ps.spectrum(frame)).nodes(data="centrality"))["B"]
    0.707...
    """
    spectra = check.vector(x.values() if isinstance(x, Mapping) else x)
    if not spectra:
        raise ValueError("x must hold at least one spectrum")
    if min_proximity is not None:
        check.number("min_proximity", min_proximity, 0, 1)
    stream, _ = open_stream(seed)
    spectra = [check_spectrum(item).during(period) for item in spectra]
    sizes = pd.concat([item.counts.sum(axis=1) for item in spectra]).groupby(level=0).sum()
    if actors is not None:
        sizes = sizes.iloc[np.unique(scopes.places("actor", actors, sizes.index))]
    sizes = sizes[sizes >= check.integer("min_statements", min_statements, 1)]
    if not 1 <= len(sizes) <= MAX_ACTORS:
        raise ValueError(
            f"a network takes from 1 to {MAX_ACTORS:,} actors, got {len(sizes):,}: "
            "change actors or min_statements"
        )

    close = mean_proximity(spectra, sizes.index, shrunken)
    centrality = close.mean().fillna(0).sort_values(ascending=False, kind="stable")
    floor = float(centrality.mean()) if min_proximity is None else min_proximity
    graph: nx.Graph[Any] = nx.Graph(min_proximity=floor)
    for actor, value in centrality.items():
        graph.add_node(actor, statements=int(sizes.loc[actor]), centrality=value)
    weights, names = close.to_numpy(), close.index.tolist()
    pairs = np.argwhere(np.triu(weights >= floor - _ROUNDING)).tolist()
    graph.add_weighted_edges_from((names[i], names[j], float(weights[i, j])) for i, j in pairs)

    # Cosines of shares are all high, so communities go by how far each exceeds the floor. Nodes
    # are numbers there, because the order of a set of strings differs from run to run.
    excess: nx.Graph[int] = nx.empty_graph(len(names))
    excess.add_weighted_edges_from((i, j, weights[i, j] - floor + 2 * _ROUNDING) for i, j in pairs)
    found = nx.community.louvain_communities(excess, seed=stream.index(LARGEST_INTEGER))
    for number, community in enumerate(sorted(found, key=lambda c: (-len(c), min(c))), start=1):
        for member in community:
            graph.nodes[names[member]]["community"] = number
    return graph


def mean_proximity(
    spectra: list[Spectrum], actors: "pd.Index[Any]", shrunken: bool
) -> pd.DataFrame:
    """Return the mean over spectra. It is missing on the diagonal, and with none in common."""
    total, shared = np.zeros((2, len(actors), len(actors)))
    for item in spectra:
        present = actors.isin(item.counts.index)
        block = np.ix_(present, present)
        total[block] += item.proximity(actors=actors[present], shrunken=shrunken).to_numpy()
        shared[block] += 1
    np.fill_diagonal(shared, 0)
    return pd.DataFrame(total / np.where(shared > 0, shared, np.nan), actors, actors)
