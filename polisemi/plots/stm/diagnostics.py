"""textplot_searchK(), textplot_selectModel(), textplot_topicCorr() and topicQuality()."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import OneOrMore
from polisemi.models.quality import exclusivity
from polisemi.models.stm.corpus import StmDocuments
from polisemi.models.stm.diagnostics import TopicCorr, semanticCoherence
from polisemi.models.stm.model import StmModel, TopicNumbers, topic_numbers
from polisemi.models.stm.search import SearchK, SelectedModels
from polisemi.plots import lettering, options, palette, style
from polisemi.plots.bars import bar_panels
from polisemi.plots.quality import against_k, labelled_points
from polisemi.plots.springs import spring_layout
from polisemi.plots.stm.parts import names_of, one_each
from polisemi.rng.rstream import Seed, open_stream

_MEASURES = {
    "heldout": ("Held-out likelihood", True),
    "residual": ("Residuals", False),
    "semcoh": ("Coherence", True),
    "lbound": ("Lower bound", True),
}


@public
def textplot_searchK(x: SearchK) -> style.Chart:
    """Return a chart of each measure against the number of topics. R: `plot()` of `searchK()`.

    Args:
        x: The result of `searchK()`.

    >>> x = ps.dfm_trim(ps.dfm(ps.tokens(ps.data_corpus_inaugural)), min_termfreq=200)
    >>> found = ps.searchK(x, K=[3, 4], max_em_its=5, verbose=False, seed=1)
    >>> ps.save_plot(ps.textplot_searchK(found), folder / "k.svg")
    """
    table = check.instance("x", x, SearchK, "call searchK() first").table
    return against_k(
        table.rename(columns={"K": "k"}), {k: v for k, v in _MEASURES.items() if k in table}
    )


@public
def topicQuality(
    model: StmModel,
    documents: StmDocuments | None = None,
    *,
    xlab: str = "Semantic coherence",
    ylab: str = "Exclusivity",
    labels: OneOrMore[str] | None = None,
    M: int = 10,
) -> style.Chart:
    """Return a chart of `exclusivity()` against `semanticCoherence()`. R: stm's `topicQuality()`.

    With a content covariate it has only the coherence.

    Args:
        model: A structural topic model.
        documents: Those that it was fitted to, if R fitted it.
        xlab: With `ylab`, the titles of the axes.
        labels: A name for each topic.
        M: How many of the most likely words count.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> ps.save_plot(ps.topicQuality(ps.stm(x, K=3, verbose=False), M=3), folder / "quality.svg")
    """
    coherence = semanticCoherence(model, documents, M)
    names = one_each(
        "labels", names_of(model, range(1, model.k + 1)) if labels is None else labels, model.k
    )
    if model.levels:
        return style.finish(bar_panels(pd.DataFrame({"label": names, "value": coherence}), xlab))
    points = pd.DataFrame({"coherence": coherence, "exclusivity": exclusivity(model, M)})
    return labelled_points(points, names, xlab, ylab)


@public
def textplot_selectModel(
    models: SelectedModels,
    *,
    xlab: str = "Semantic coherence",
    ylab: str | None = None,
    labels: OneOrMore[str] | None = None,
) -> style.Chart:
    """Return a chart of each model's topics, with its name at their mean. R: `plotModels()`.

    Models with a content covariate have only means, and sparsity in place of exclusivity.

    Args:
        models: The result of `selectModel()`.
        xlab: With `ylab`, the titles of the axes.
        labels: A name for each model. By default its place in "runout", from 0.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> found = ps.selectModel(x, K=3, runs=3, N=2, verbose=False, seed=1)
    >>> ps.save_plot(ps.textplot_selectModel(found), folder / "models.svg")
    """
    count = len(check.instance("models", models, SelectedModels, "call selectModel()")["runout"])
    names = one_each(
        "labels", [f"runout[{i}]" for i in range(count)] if labels is None else labels, count
    )
    second = "sparsity" if isinstance(models["exclusivity"][0], str) else "exclusivity"
    across, up = np.array(models["semcoh"]), np.array(models[second])
    means = pd.DataFrame(
        {"model": names, "coherence": across.mean(axis=1), "second": up.mean(axis=1)}
    )
    encodings: dict[str, Any] = style.categories("model", names, mark="point") | {
        "x": alt.X("coherence:Q", title=xlab).scale(zero=False, padding=20),
        "y": alt.Y("second:Q", title=ylab or second.capitalize()).scale(zero=False, padding=20),
        "tooltip": ["model:N", "coherence:Q", alt.Tooltip("second:Q", title=second)],
    }
    layers = [style.chart(means).mark_point(size=220, stroke=palette.INK).encode(**encodings)]
    if second == "exclusivity":
        topics = {
            "model": np.repeat(names, up.shape[1]),
            "coherence": across.ravel(),
            "second": up.ravel(),
        }
        layers.insert(0, style.chart(pd.DataFrame(topics)).mark_point(size=25).encode(**encodings))
    return style.finish(alt.layer(*layers), "Models", "Large points are the means of their topics")


@public
def textplot_topicCorr(
    x: TopicCorr,
    topics: TopicNumbers = None,
    *,
    vlabels: OneOrMore[str] | None = None,
    vertex_color: OneOrMore[str] = palette.PRIMARY,
    vertex_label_cex: float = 1,
    vertex_label_color: OneOrMore[str] = palette.INK,
    vertex_size: OneOrMore[float] = 12,
    seed: Seed = 1,
) -> style.Chart:
    """Return a network of the topics that go together. R: `plot()` of `topicCorr()`.

    Args:
        x: The result of `topicCorr()`.
        topics: The topics to draw, counted from 1. By default all.
        vlabels: A name for each of them.
        vertex_color: With `vertex_size` in pixels, one for all topics or one for each.
        vertex_label_cex: Scales the names, whose colour is `vertex_label_color`.
        seed: Another number gives another layout.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> network = ps.textplot_topicCorr(ps.topicCorr(ps.stm(x, K=3, verbose=False)))
    >>> ps.save_plot(network, folder / "network.svg")
    """
    found = check.instance("x", x, TopicCorr, "call topicCorr() first")["poscor"]
    weights = found.toarray() if hasattr(found, "toarray") else np.asarray(found)  # from huge
    count = len(numbers := topic_numbers(topics, len(weights)))
    weights = np.triu(weights[np.ix_(numbers - 1, numbers - 1)], 1)
    given: dict[str, tuple[str, list[Any]]] = {
        "fill": ("vertex_color", options.colors("vertex_color", vertex_color)),
        "color": ("vertex_label_color", options.colors("vertex_label_color", vertex_label_color)),
        "diameter": ("vertex_size", options.sizes("vertex_size", vertex_size)),
    }
    nodes = pd.DataFrame({column: options.each(*pair, count) for column, pair in given.items()})
    nodes["word"] = one_each(
        "vlabels", [f"Topic {n}" for n in numbers] if vlabels is None else vlabels, count
    )
    nodes["size"] = style.FONT_SIZE * check.number("vertex_label_cex", vertex_label_cex, 0.1, 10)
    side, pairs = round(max(300, 95 * count**0.5)), np.argwhere(weights)
    start = open_stream(seed)[0].runif(2 * count).reshape(-1, 2)
    nodes[["x", "y"]] = spring_layout(start, pairs) * [1.25 * side, side]
    links = pd.DataFrame(
        nodes[["x", "y"]].to_numpy()[pairs].reshape(-1, 4), columns=["x", "y", "x2", "y2"]
    )
    links["correlation"] = weights[weights != 0]
    plot = alt.layer(
        lettering.lines(
            links.assign(width=0.7 + 10 * links["correlation"].clip(0)), color=palette.NEUTRAL
        ).encode(
            **lettering.as_given(strokeWidth="width"),
            tooltip=alt.Tooltip("correlation:Q", format=".2f"),
        ),
        style.chart(nodes.assign(area=nodes["diameter"] ** 2))
        .mark_point()
        .encode(**lettering.as_given(x="x", y="y", size="area", color="fill"), tooltip="word:N"),
        *lettering.point_labels(nodes),
    )
    return style.finish(plot.properties(width=1.25 * side, height=side))
