"""textplot_choose_k() and textplot_quality()."""

import altair as alt
import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing
from polisemi.models.categorical import check_categorical
from polisemi.models.choose_k import MEASURES
from polisemi.models.quality import exclusivity, semantic_coherence
from polisemi.plots import lettering, palette, style
from polisemi.plots.bars import in_panels
from polisemi.plots.shares import with_words
from polisemi.stats.confusion import Labelling

_MOST_WORDED = 20  # topics, beyond which their words would cover each other
_SIZE, _WORDED_SIZE = (style.WIDTH, style.HEIGHT), (760, 440)


@public
def textplot_choose_k(x: pd.DataFrame) -> style.Chart:
    """Return a chart of each measure against k, with its best value ringed. R: stm's `searchK()`.

    Args:
        x: The result of `choose_k()`, or some of its measures with the column k.

    >>> x = ps.dfm(ps.tokens(["tax budget " * 20, "war army " * 20, "wheat farm " * 20]))
    >>> table = ps.choose_k(x, [2, 3, 4], max_iter=100, seed=1)
    >>> ps.save_plot(ps.textplot_choose_k(table), folder / "k.svg")
    """
    check.instance("x", x, pd.DataFrame, "make one with choose_k()")
    names = [name for name in MEASURES if name in x]
    _require(x, names or list(MEASURES))
    return against_k(x, {name: (name.capitalize(), MEASURES[name]) for name in names})


def against_k(x: pd.DataFrame, measures: dict[str, tuple[str, bool]]) -> style.Chart:
    """Draw a panel for each of some columns, from its title and whether higher is better."""
    parts = []
    for order, (name, (title, higher)) in enumerate(measures.items()):
        values = x[name]
        panel = f"{title} ({'higher' if higher else 'lower'} is better)"
        best = values == (values.max() if higher else values.min())
        parts.append(x[["k"]].assign(panel=panel, order=order, value=values, best=best))
    sizes = sorted(set(x["k"].tolist()))
    base = style.chart().encode(
        x=alt.X("k:Q", title="Number of topics")
        .scale(zero=False, nice=False, padding=10)
        .axis(values=sizes, format="d", grid=False, labelOverlap=True),
        y=alt.Y("value:Q", title=None).scale(zero=False, padding=10).axis(tickCount=4),
        tooltip=["k:Q", alt.Tooltip("value:Q", format=",.4~r")],
    )
    rings = base.mark_point(filled=False, size=180, color=palette.ALERT)
    plot = alt.layer(
        base.mark_line(point={"size": 24}),
        rings.transform_filter("datum.best"),
        data=style.data(pd.concat(parts)),
    ).properties(width=200, height=130)
    panels: style.Chart = in_panels(plot, len(measures)).resolve_scale(y="independent")
    return style.finish(panels)


@public
def textplot_quality(x: Labelling | pd.DataFrame) -> style.Chart:
    """Return a chart of exclusivity against semantic coherence. R: stm's `topicQuality()`.

    The best points are at the top right.

    Args:
        x: A fitted model or the result of `classify()`, for a point for each topic. Or the result
            of `choose_k()`, for a point for each k.

    >>> x = ps.dfm(ps.tokens(["tax budget " * 20, "war army " * 20, "wheat farm " * 20]))
    >>> ps.save_plot(ps.textplot_quality(ps.textmodel_lda(x, 3, seed=1)), folder / "quality.svg")
    """
    if isinstance(x, Labelling):
        points = pd.DataFrame({"coherence": semantic_coherence(x), "exclusivity": exclusivity(x)})
        labels = list(map(str, points.index))
        if len(labels) <= _MOST_WORDED:
            labels = with_words(check_categorical(x), labels, 2)
    else:
        check.instance("x", x, pd.DataFrame, "pass a topic model, or the result of choose_k()")
        points, labels = x[_require(x, ["coherence", "exclusivity"])], [f"k = {k}" for k in x["k"]]
    return labelled_points(points, labels, "Semantic coherence", "Exclusivity")


def labelled_points(points: pd.DataFrame, labels: list[str], xlab: str, ylab: str) -> style.Chart:
    """Draw the columns coherence and exclusivity, with a label at each point."""
    size, margin = (_WORDED_SIZE, 0.2) if max(map(len, labels)) > 16 else (_SIZE, 0.12)
    places, ends = lettering.in_pixels(points.to_numpy(float), size, margin, 0.01)
    points = points.assign(word=labels, diameter=8, size=style.FONT_SIZE, color=palette.INK)
    points[["x", "y"]] = places
    across, up = (alt.Scale(domain=pair, nice=False, zero=False) for pair in ends.tolist())
    dots = style.chart(points).mark_point()
    dots = dots.encode(
        x=alt.X("coherence:Q", title=xlab, scale=across),
        y=alt.Y("exclusivity:Q", title=ylab, scale=up),
        tooltip=[alt.Tooltip("word:N", title="name"), "coherence:Q", "exclusivity:Q"],
    )
    plot = alt.layer(dots, *lettering.point_labels(points))
    return style.finish(plot.properties(width=size[0], height=size[1]))


def _require(table: pd.DataFrame, measures: list[str]) -> list[str]:
    if missing := [name for name in ("k", *measures) if name not in table]:
        raise ValueError(f"the table has no column {listing(missing)}: make it with choose_k()")
    if table.empty:
        raise ValueError("the table has no rows: make it with choose_k()")
    return measures
