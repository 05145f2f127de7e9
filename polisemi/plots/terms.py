"""textplot_terms()."""

from typing import Any, overload

import altair as alt
import numpy as np
import pandas as pd

from polisemi._dfm.select import selected as matching
from polisemi.compute.arrays import highest
from polisemi.interface import check
from polisemi.interface.calls import generic, register
from polisemi.interface.types import Categories, Period
from polisemi.models.categorical import check_categorical, selected, term_table
from polisemi.models.newsmap.wordmap import WordmapModel
from polisemi.patterns.phrase import Pattern
from polisemi.plots import lettering, palette, style
from polisemi.plots.bars import bar_panels
from polisemi.rng.rstream import Seed, open_stream
from polisemi.stats.confusion import Labelling

_SIZE = 640, 460  # of the plot of a wordmap


@overload
def textplot_terms(
    x: WordmapModel,
    highlighted: Pattern | None = None,
    *,
    max_highlighted: int = 50,
    max_words: int = 1000,
    seed: Seed = 1,
) -> style.Chart: ...
@overload
def textplot_terms(
    x: Labelling, n: int = 10, *, select: Categories = None, period: Period | None = None
) -> style.Chart: ...
@generic
def textplot_terms(x: object, *args: object, **options: object) -> style.Chart:
    """Return a chart of each topic's top terms. R: wordmap's `textplot_terms()`.

    Each topic is a panel of bars. A wordmap model is instead drawn as in R: words by their
    coefficient and frequency, of which the strongest are highlighted.

    Args:
        x: A fitted model, or the result of `classify()`.
        n: The number of terms in each panel.
        select: The topics to draw. By default all.
        period: For a dynamic model, the period to describe. By default all of them together.
        highlighted: For wordmap, a pattern or a dictionary: highlight only words that match it.
        max_highlighted: For wordmap, the most words to highlight.
        max_words: For wordmap, how many other words to draw in gray.
        seed: For wordmap, another number draws other gray words.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army"]))
    >>> ps.save_plot(ps.textplot_terms(ps.textmodel_lda(x, 2, seed=1), 2), folder / "terms.svg")
    """
    raise TypeError(
        f"textplot_terms() takes a fitted model or the result of classify(), got {check.shown(x)}: "
        "for a dfm, use textplot_frequency()"
    )


@register(textplot_terms, Labelling)
def _as_bars(x: Labelling, n: int = 10, *, select: Any = None, period: Any = None) -> style.Chart:
    model = check_categorical(x)
    top = term_table((model if period is None else model.at(period)).word_scores(), n)
    names = list(map(str, model.categories))
    frame = pd.DataFrame(
        {"panel": top["topic"].astype(str), "label": top["term"], "value": top["score"]}
    )
    frame = frame[frame["panel"].isin([names[i] for i in selected(names, select)])]
    bars = bar_panels(frame, model.word_measure.capitalize(), colors=palette.colors(names))
    return style.finish(bars)


@register(textplot_terms, WordmapModel)
def _of_wordmap(
    x: WordmapModel,
    highlighted: Pattern | None = None,
    *,
    max_highlighted: int = 50,
    max_words: int = 1000,
    seed: Seed = 1,
) -> style.Chart:
    check.integer("max_highlighted", max_highlighted, 0, 1000)
    check.integer("max_words", max_words, 1, 20_000)
    scores, classes = x.word_scores().to_numpy(), x.model.index.astype(str)
    counts = x.data.match_features(x.feature).column_sums()
    if not counts.any():
        raise ValueError("the model was saved without its dfm, so its words have no frequencies")
    wanted = matching(x.feature, x.concatenator, highlighted, "keep", "glob", True) & (counts > 0)
    strongest = np.flatnonzero(wanted)[highest(scores.max(axis=0)[wanted], max_highlighted)]
    others = np.setdiff1d(np.flatnonzero(counts > 0), strongest)
    cells = highest(open_stream(seed)[0].runif(len(others) * len(classes)), max_words)
    columns = np.append(strongest, others[cells // len(classes)])
    rows = np.append(scores[:, strongest].argmax(axis=0), cells % len(classes))
    words = pd.DataFrame(
        {
            "word": x.model.columns[columns],
            "class": classes[rows],
            "coefficient": scores[rows, columns],
            "frequency": counts[columns],
        }
    )

    values = np.column_stack([words["coefficient"], np.log(words["frequency"])])
    words[["x", "y"]], (across, up) = lettering.in_pixels(values, _SIZE, 0.08, 1)
    position = {
        "x": alt.X("coefficient:Q", title="Coefficient", axis=alt.Axis(grid=False)).scale(
            domain=across.tolist(), nice=False
        ),
        "y": alt.Y("frequency:Q", title="Frequency", axis=alt.Axis(grid=False)).scale(
            type="log", domain=np.exp(up).tolist(), nice=False
        ),
        "tooltip": ["word:N", "class:N"],
    }
    front = words.head(len(strongest)).assign(diameter=7, size=style.FONT_SIZE, color=palette.INK)
    if len(classes) <= palette.DISTINCT:
        shown, front["color"] = classes, front["class"].map(palette.colors(classes))
    else:
        shown = classes[np.unique(rows[: len(front)])]
    plot = alt.layer(
        style.chart(words.iloc[len(front) :])
        .mark_text(color=palette.NEUTRAL, fillOpacity=0.6, fontSize=10)
        .encode(text="word:N", **position),
        style.chart(front)
        .mark_point()
        .encode(**position, **style.categories("class", shown, mark="point")),
        *lettering.point_labels(front),
    )
    return style.finish(plot.properties(width=_SIZE[0], height=_SIZE[1]))
