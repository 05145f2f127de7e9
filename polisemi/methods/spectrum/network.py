"""spectrum_network()."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.extras import import_extra
from polisemi.interface.types import OneOrMore, Period
from polisemi.methods.spectrum import scopes
from polisemi.methods.spectrum.communities import communities
from polisemi.methods.spectrum.result import Names, Spectrum, check_spectrum
from polisemi.rng.rstream import LARGEST_INTEGER, Seed, open_stream

if TYPE_CHECKING:
    import networkx as nx

MAX_ACTORS = 1000
_ROUNDING = 1e-12


@public
def spectrum_network(
    x: OneOrMore[Spectrum] | Mapping[str, Spectrum],
    period: Period | None = None,
    *,
    actors: Names = None,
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
    a network as future work. It needs the extra `networks`.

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
    networkx = import_extra("networkx", "networks", "spectrum_network()")
    spectra = check.vector(x.values() if isinstance(x, Mapping) else x)
    if not spectra:
        raise ValueError("x must hold at least one spectrum")
    if min_proximity is not None:
        check.number("min_proximity", min_proximity, 0, 1)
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
    nodes, links, floor = network_of(close, min_proximity, seed)
    graph: nx.Graph[Any] = networkx.Graph(min_proximity=floor)
    nodes.insert(0, "statements", sizes.astype(int))
    graph.add_nodes_from(nodes.to_dict("index").items())
    weights, names = close.to_numpy(), close.index.tolist()
    graph.add_weighted_edges_from((names[i], names[j], float(weights[i, j])) for i, j in links)
    return graph


def network_of(
    close: pd.DataFrame, floor: float | None = None, seed: Seed = 1
) -> tuple[pd.DataFrame, list[list[int]], float]:
    """Return each actor's centrality and community, the places of linked pairs, and the floor."""
    centrality = close.mean().fillna(0)
    floor = float(centrality.mean()) if floor is None else floor
    weights = close.to_numpy()
    linked = np.triu(weights >= floor - _ROUNDING)
    # Cosines of shares are all high, so communities go by how far each exceeds the floor.
    excess = np.where(linked, weights - floor + 2 * _ROUNDING, 0)
    found = communities(excess + excess.T, open_stream(seed)[0].index(LARGEST_INTEGER))
    nodes = pd.DataFrame({"centrality": centrality, "community": found})
    nodes = nodes.sort_values("centrality", ascending=False, kind="stable")
    return nodes, np.argwhere(linked).tolist(), floor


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
