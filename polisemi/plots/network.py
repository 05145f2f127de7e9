"""textplot_network()."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.fcm import fcm
from polisemi._dfm.fcm_object import Fcm
from polisemi._dfm.object import Dfm
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import OneOrMore
from polisemi.plots import lettering, options, palette, style
from polisemi.plots.springs import spring_layout
from polisemi.rng.rstream import Seed, open_stream

_MOST_FEATURES, _MOST_EDGES = 1000, 20_000


@public
def textplot_network(
    x: Fcm | Dfm,
    *,
    min_freq: float = 0.5,
    omit_isolated: bool = True,
    edge_color: str = palette.PRIMARY,
    edge_alpha: float = 0.3,
    edge_size: float = 2,
    vertex_color: OneOrMore[str] = palette.INK,
    vertex_size: OneOrMore[float] = 2,
    vertex_labelcolor: OneOrMore[str] | None = None,
    vertex_labelfont: str | None = None,
    vertex_labelsize: OneOrMore[float] = 5,
    seed: Seed = 1,
) -> style.Chart:
    """Return a network of the features that occur together. R: `textplot_network()`.

    Sizes are in millimetres, as in R. The colours and sizes of vertices and their labels can be
    one value, or one for each feature of `x`.

    Args:
        x: An fcm or a dfm, with up to 1,000 features.
        min_freq: Draw only edges of at least this count or, if it is below 1, of this quantile.
        omit_isolated: Leave out the features that then have no edge.
        edge_color: The colour of the edges.
        edge_alpha: Their opacity, from 0 to 1.
        edge_size: The width of an edge at the 99th percentile of the counts.
        vertex_color: The colour of the vertices.
        vertex_size: Their size.
        vertex_labelcolor: The colour of the labels. By default that of the vertices.
        vertex_labelfont: Their font.
        vertex_labelsize: Their size. 0 hides a label.
        seed: Another number gives another layout.

    >>> x = ps.fcm(ps.tokens(["tax and spend", "tax and war"]))
    >>> ps.save_plot(ps.textplot_network(x, min_freq=1), folder / "network.svg")
    """
    font = options.font("vertex_labelfont", vertex_labelfont)
    edges = strong_edges(x, check.number("min_freq", min_freq, 0))
    labelcolor = vertex_color if vertex_labelcolor is None else vertex_labelcolor
    given: dict[str, list[Any]] = {
        "vertex_color": options.colors("vertex_color", vertex_color),
        "vertex_size": options.sizes("vertex_size", vertex_size),
        "vertex_labelcolor": options.colors("vertex_labelcolor", labelcolor),
        "vertex_labelsize": options.sizes("vertex_labelsize", vertex_labelsize),
    }
    nodes = pd.DataFrame({k: options.each(k, v, len(x.features)) for k, v in given.items()})
    nodes.columns = pd.Index(["fill", "diameter", "color", "size"])
    nodes[["diameter", "size"]] *= options.MILLIMETRE
    nodes["word"] = x.features
    if omit_isolated:
        nodes = nodes.loc[np.union1d(edges["source"], edges["target"])]

    side = round(max(440, 85 * len(nodes) ** 0.5))
    pairs = nodes.index.to_numpy().searchsorted(edges[["source", "target"]].to_numpy())
    start = open_stream(seed)[0].runif(2 * len(nodes)).reshape(-1, 2)
    nodes[["x", "y"]] = spring_layout(start, pairs) * [1.25 * side, side]
    starts, ends = (nodes.loc[edges[end]].reset_index(drop=True) for end in ("source", "target"))
    strength = edges["count"] / edges["count"].quantile(0.99)
    links = starts[["x", "y"]].assign(
        x2=ends["x"],
        y2=ends["y"],
        pair=starts["word"] + " – " + ends["word"],
        count=edges["count"],
        width=strength * check.number("edge_size", edge_size, 0, 100) * options.MILLIMETRE,
    )
    look = {
        "color": options.color("edge_color", edge_color),
        # With "opacity", a PNG would be drawn on a new layer for each edge.
        "strokeOpacity": check.number("edge_alpha", edge_alpha, 0, 1),
    }
    plot = alt.layer(
        lettering.lines(links, strokeCap="round", **look).encode(
            **lettering.as_given(strokeWidth="width"), tooltip=["pair:N", "count:Q"]
        ),
        style.chart(nodes.assign(area=nodes["diameter"] ** 2))
        .mark_point()
        .encode(**lettering.as_given(x="x", y="y", size="area", color="fill"), tooltip="word:N"),
        *lettering.point_labels(nodes[nodes["size"] > 0], font),
    )
    return style.finish(plot.properties(width=1.25 * side, height=side))


def strong_edges(x: Fcm | Dfm, min_freq: float) -> pd.DataFrame:
    """Return the pairs of features to join: the positions `source` and `target`, and `count`."""
    if not isinstance(x, Fcm | Dfm):
        raise TypeError(f"x must be an fcm or a dfm, got {check.shown(x)}: make one with fcm()")
    if len(x.features) > _MOST_FEATURES:
        raise ValueError(
            f"x has {len(x.features):,} features, and a network can have {_MOST_FEATURES:,}: keep "
            "the most frequent with fcm_select() or dfm_trim()"
        )
    pairs = fcm(x) if isinstance(x, Dfm) else x
    if pairs.row_features != pairs.features:
        raise ValueError("x must have the same features in rows and columns: use fcm_select()")
    counts = pairs.matrix.toarray()
    np.fill_diagonal(counts, 0)
    if not counts.any():
        raise ValueError("no two features of x occur together: check what earlier steps removed")
    if 0 < min_freq < 1:
        min_freq = float(np.quantile(counts[counts != 0], min_freq))
    # An ordered fcm counts each direction by itself, and the larger count stands for the pair.
    kept = sparse.coo_array(np.triu(np.maximum(counts, counts.T)))
    edges = pd.DataFrame({"source": kept.row, "target": kept.col, "count": kept.data})
    edges = edges[edges["count"] >= min_freq].reset_index(drop=True)
    if edges.empty:
        raise ValueError(f"no two features occur together {min_freq:g} times: lower min_freq")
    if len(edges) > _MOST_EDGES:
        raise ValueError(
            f"the network would have {len(edges):,} edges, and can have {_MOST_EDGES:,}: "
            "raise min_freq, or keep fewer features"
        )
    return edges
