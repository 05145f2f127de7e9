"""textplot_simil() and textplot_components(), which show the vectors of an LSS model's seeds."""

from typing import Literal

import altair as alt
import numpy as np
import pandas as pd

from polisemi.interface.calls import public
from polisemi.models.lss.diagnostics import Linkage, dimension_clusters
from polisemi.models.lss.model import LssModel, with_vectors
from polisemi.plots import style

_CELL = 22  # pixels


@public
def textplot_simil(x: LssModel) -> style.Chart:
    """Return a chart of how similar each two seed words are. R: `LSX::textplot_simil()`.

    The words of one pole should be like each other, and unlike those of the other.

    >>> vectors = pd.DataFrame({"good": [1, 0], "bad": [-1, 0], "fine": [3, 4]})
    >>> model = ps.as_textmodel_lss(vectors, {"good": 1, "fine": 1, "bad": -1})
    >>> ps.save_plot(ps.textplot_simil(model), folder / "seeds.svg")
    """
    with_vectors(x)
    if (table := x.similarity) is None:
        raise ValueError("the model has no similarities: call as_textmodel_lss() on it first")
    first = ~table.index.duplicated()
    words, values = table.index[first], table.to_numpy()[first][:, first].ravel()
    cells = {"row": words.repeat(len(words)), "column": np.tile(words, len(words))}
    signs = np.where(values > 0, "positive", "negative")
    frame = pd.DataFrame(cells | {"similarity": values, "size": np.abs(values), "sign": signs})
    sizes = alt.Scale(domain=[0, 1], range=[0, (_CELL - 3) ** 2])
    points = style.chart(frame).mark_point()
    plot: alt.Chart = points.encode(
        x=alt.X("column:N", title=None, scale=alt.Scale(domain=words.tolist())),
        y=style.rows("row", words),
        size=alt.Size("size:Q", title="Similarity", scale=sizes),
        tooltip=["row:N", "column:N", alt.Tooltip("similarity:Q", format=".2f")],
        **style.categories("sign", ["positive", "negative"]),
    )
    return style.finish(plot.properties(width=alt.Step(_CELL), height=alt.Step(_CELL)))


@public
def textplot_components(
    x: LssModel,
    n: int = 5,
    *,
    method: Linkage = "ward.D2",
    scale: Literal["absolute", "relative"] = "absolute",
) -> style.Chart:
    """Return a chart of where clusters of similar dimensions lie. R: `textplot_components()`.

    Each line counts a cluster's dimensions up to each rank. Dimensions are similar if they tell the
    seed words apart in the same way.

    Args:
        x: A model that has word vectors.
        n: The number of clusters.
        method: That of R's `hclust()`.
        scale: Draw counts ("absolute"), or shares of each cluster ("relative").

    >>> vectors = pd.DataFrame({"good": [1, 2, 0, 1], "bad": [-1, -2, 1, 1]})
    >>> model = ps.as_textmodel_lss(vectors, ["good", "bad"])
    >>> ps.save_plot(ps.textplot_components(model, 2), folder / "components.svg")
    """
    clusters = dimension_clusters(x, n, method)
    frame = pd.DataFrame({"rank": np.arange(len(clusters)) + 1, "cluster": clusters.astype(str)})
    groups = frame.groupby("cluster")
    frame["sum"] = groups.cumcount() + 1
    if scale == "relative":
        frame["sum"] /= groups["rank"].transform("size")
    title = "Dimensions so far" if scale == "absolute" else "Share of the cluster so far"
    lines = style.chart(frame).mark_line(interpolate="step-after")
    plot: alt.Chart = lines.encode(
        x=alt.X("rank:Q", title="Rank of the dimension"),
        y=alt.Y("sum:Q", title=title),
        **style.categories("cluster", np.unique(clusters), mark="line", title="Cluster"),
    )
    return style.finish(plot)
