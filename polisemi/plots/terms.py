"""textplot_terms()."""

from collections.abc import Mapping
from typing import Any, Literal, overload

import altair as alt
import numpy as np
import pandas as pd

from polisemi._dfm.select import selected as matching
from polisemi.compute.arrays import Floats, highest
from polisemi.interface import check
from polisemi.interface.calls import generic, register
from polisemi.interface.types import Categories, Period
from polisemi.models.categorical import check_categorical, selected, term_table
from polisemi.models.kinds import CountsWords, ScalingModel
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.phrase import Pattern
from polisemi.plots import lettering, palette, style
from polisemi.plots.bars import bar_panels
from polisemi.rng.rstream import Seed, open_stream
from polisemi.stats.confusion import Labelling

type _Sampling = Literal["absolute", "relative"]

_SIZE = 640, 460  # of a plot of words by their frequency


@overload
def textplot_terms(
    x: ScalingModel,
    highlighted: Pattern | None = None,
    *,
    max_highlighted: int = 50,
    max_words: int = 1000,
    sampling: _Sampling = "absolute",
    seed: Seed = 1,
) -> style.Chart: ...
@overload
def textplot_terms(
    x: CountsWords,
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
    """Return a chart of a model's terms. R: `textplot_terms()` of wordmap and LSX.

    Each topic is a panel of bars. A wordmap or a scaling model is instead drawn as in R: words by
    their coefficient and frequency, of which some strong ones are highlighted.

    Args:
        x: A fitted model, or the result of `classify()`.
        n: The number of terms in each panel.
        select: The topics to draw. By default all.
        period: For a dynamic model, the period to describe. By default all of them together.
        highlighted: A pattern or a dictionary: highlight only words that match it. On a scale,
            each key has a color.
        max_highlighted: The most words to highlight.
        max_words: How many other words to draw in gray.
        sampling: On a scale, highlight frequent words that are far from 0 ("absolute") or from
            the mean ("relative").
        seed: Another number draws other words.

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


@register(textplot_terms, CountsWords)
def _by_class(
    x: CountsWords,
    highlighted: Pattern | None = None,
    *,
    max_highlighted: int = 50,
    max_words: int = 1000,
    seed: Seed = 1,
) -> style.Chart:
    _check_sizes(max_highlighted, max_words)
    model = check_categorical(x)
    table, counts = model.word_scores(), _frequencies(x)
    scores, classes, features = table.to_numpy(), table.index.astype(str), table.columns.tolist()
    wanted = matching(features, model.concatenator, highlighted, "keep", "glob", True)
    wanted &= counts > 0
    strongest = np.flatnonzero(wanted)[highest(scores.max(axis=0)[wanted], max_highlighted)]
    others = np.setdiff1d(np.flatnonzero(counts > 0), strongest)
    cells = highest(open_stream(seed)[0].runif(len(others) * len(classes)), max_words)
    columns = np.append(strongest, others[cells // len(classes)])
    rows = np.append(scores[:, strongest].argmax(axis=0), cells % len(classes))
    words = pd.DataFrame(
        {
            "word": table.columns[columns],
            "class": classes[rows],
            "coefficient": scores[rows, columns],
            "frequency": counts[columns],
        }
    )
    if len(classes) > palette.DISTINCT:
        classes = classes[np.unique(rows[: len(strongest)])]
    return _scatter(words, len(strongest), classes.tolist(), "Coefficient", len(table))


@register(textplot_terms, ScalingModel)
def _by_polarity(
    x: ScalingModel,
    highlighted: Pattern | None = None,
    *,
    max_highlighted: int = 50,
    max_words: int = 1000,
    sampling: _Sampling = "absolute",
    seed: Seed = 1,
) -> style.Chart:
    _check_sizes(max_highlighted, max_words)
    weights = x.word_weights()
    words = pd.DataFrame({"word": weights.index, "coefficient": weights.to_numpy()})
    words["frequency"] = _frequencies(x)
    words = words[(words["frequency"] > 0) & np.isfinite(words["coefficient"])]
    patterns: Mapping[str, Pattern | None] = {"highlighted": highlighted}
    if isinstance(highlighted, Dictionary):
        patterns = {key: highlighted[[key]] for key in highlighted}
    features, classes = words["word"].tolist(), np.full(len(words), "", dtype=object)
    for key in reversed(list(patterns)):  # a word goes to the first key that matches it
        classes[matching(features, x.concatenator, patterns[key], "keep", "glob", True)] = key
    words["class"] = classes

    center = words["coefficient"].mean() if sampling == "relative" else 0
    odds = ((words["coefficient"] - center) ** 2 * np.log(words["frequency"])).to_numpy()
    lots = open_stream(seed)[0].runif(2 * len(words)).reshape(2, -1)
    wanted = np.flatnonzero((classes != "") & (odds > 0))
    # The highest of these are a sample in proportion to the odds, without replacement.
    front = wanted[highest(odds[wanted] / -np.log(lots[0, wanted]), max_highlighted)]
    others = np.setdiff1d(np.arange(len(words)), front)
    drawn = words.iloc[np.append(front, others[highest(lots[1, others], max_words)])]
    return _scatter(drawn, len(front), list(patterns), "Polarity", len(patterns))


def _check_sizes(max_highlighted: int, max_words: int) -> None:
    check.integer("max_highlighted", max_highlighted, 0, 1000)
    check.integer("max_words", max_words, 1, 20_000)


def _frequencies(x: CountsWords | ScalingModel) -> Floats:
    if not (counts := x.word_frequencies()).any():
        raise ValueError("the model has neither its dfm nor its words' frequencies to draw them by")
    return counts


def _scatter(
    words: pd.DataFrame, marked: int, shown: list[str], title: str, classes: int
) -> style.Chart:
    """Draw words by coefficient and frequency, and the first `marked` of them by their class."""
    values = np.column_stack([words["coefficient"], np.log(words["frequency"])])
    least = min(1, np.abs(values[:, 0]).max()) or 1
    places, (across, up) = lettering.in_pixels(values, _SIZE, 0.08, np.array([least, 1]))
    words = words.assign(x=places[:, 0], y=places[:, 1])
    position = {
        "x": alt.X("coefficient:Q", title=title, axis=alt.Axis(grid=False)).scale(
            domain=across.tolist(), nice=False
        ),
        "y": alt.Y("frequency:Q", title="Frequency", axis=alt.Axis(grid=False)).scale(
            type="log", domain=np.exp(up).tolist(), nice=False
        ),
        "tooltip": ["word:N", "class:N"],
    }
    front = words.head(marked).assign(diameter=7, size=style.FONT_SIZE, color=palette.INK)
    if 1 < classes <= palette.DISTINCT:
        front["color"] = front["class"].map(palette.colors(shown))
    plot = alt.layer(
        style.chart(words.iloc[marked:])
        .mark_text(color=palette.NEUTRAL, fillOpacity=0.6, fontSize=10)
        .encode(text="word:N", **position),
        style.chart(front)
        .mark_point()
        .encode(**position, **style.categories("class", shown, mark="point", legend=classes > 1)),
        *lettering.point_labels(front),
    )
    return style.finish(plot.properties(width=_SIZE[0], height=_SIZE[1]))
