"""textplot_stm()."""

import textwrap
from typing import Any, Literal

import altair as alt
import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats, highest
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import suggestion
from polisemi.interface.types import OneOrMore
from polisemi.models.stm.labels import LabelType, commas, top_words
from polisemi.models.stm.model import StmModel, TopicNumbers, check_stm, topic_numbers
from polisemi.plots import palette, style
from polisemi.plots.bars import in_panels
from polisemi.plots.stm.parts import Limits, finish, names_of, one_each, scale, words_of

_WORDS = {"summary": 3, "labels": 20, "perspectives": 25, "hist": 3}
_BINS = 20
_SHARE = "Expected topic proportion"


@public
def textplot_stm(
    x: StmModel,
    type: Literal["summary", "labels", "perspectives", "hist"] = "summary",
    *,
    n: int | None = None,
    topics: TopicNumbers = None,
    labeltype: LabelType = "prob",
    frexw: float = 0.5,
    main: str | None = None,
    xlim: Limits = None,
    ylim: Limits = None,
    xlab: str | None = None,
    family: str | None = None,
    width: int = 80,
    covarlevels: OneOrMore[str] | OneOrMore[int] | None = None,
    plabels: OneOrMore[str] | None = None,
    text_cex: float = 1,
    custom_labels: OneOrMore[str] | None = None,
    topic_names: OneOrMore[str] | None = None,
) -> style.Chart:
    """Return a chart of a structural topic model. R: `plot()` of an STM.

    Args:
        x: The model.
        type: "summary" for the topics' mean shares, "labels" for their words, "hist" for the
            documents' shares, or "perspectives" for the words between two topics or groups.
        n: How many words to show.
        topics: The topics, counted from 1. "perspectives" needs two, or one and two groups.
        labeltype: With `frexw`, how words are chosen, as in `labelTopics()`.
        main: The title. `xlab` is that of the x axis, and `xlim` its limits.
        ylim: For "hist", the limits of the counts.
        family: A font. `text_cex` scales the words.
        width: For "labels", the characters in a line.
        covarlevels: For "perspectives", two levels of the content covariate, or their numbers.
        plabels: For "perspectives", the names of the two sides.
        custom_labels: Texts in place of the topics' words.
        topic_names: Texts in place of "Topic 1" and so on.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> ps.save_plot(ps.textplot_stm(ps.stm(x, K=3, verbose=False)), folder / "stm.svg")
    """
    numbers = topic_numbers(topics, check_stm(x, "x").k).tolist()
    n = check.integer("n", _WORDS[type] if n is None else n, 1)
    size = style.FONT_SIZE * check.number("text_cex", text_cex, 0.1, 10)
    if type == "perspectives":
        return finish(_perspectives(x, numbers, covarlevels, plabels, n, size, xlab), main, family)
    if custom_labels is not None:
        words = one_each("custom_labels", custom_labels, len(numbers))
    elif type == "labels" and x.levels:
        overall = top_words(x, x.phi.to_numpy(), "prob", n)
        words = [commas(overall[number - 1]) for number in numbers]
    else:
        words = words_of(x, numbers, labeltype, n, frexw)
    names = one_each(
        "topic_names", names_of(x, numbers) if topic_names is None else topic_names, len(numbers)
    )
    table = pd.DataFrame({"name": names, "words": words, "order": range(len(names))})
    table["panel"] = [
        ": ".join(filter(None, (a.rstrip(": "), b))) for a, b in zip(names, words, strict=True)
    ]
    if type == "labels":
        return finish(_labels(table, check.integer("width", width, 10), size), main, family)
    if not len(x.data):
        x.counts()  # which explains that there are none
    theta = x.theta.to_numpy()[:, np.subtract(numbers, 1)]
    across = {"title": xlab or _SHARE, "scale": scale("xlim", xlim), "axis": alt.Axis(format="~%")}
    if type == "hist":
        plot = _histograms(table, theta, across, scale("ylim", ylim))
        return finish(plot, main or "Documents by their share of each topic", family)
    table = table.assign(share=theta.mean(axis=0)).sort_values("share", ascending=False)
    bars = style.chart(table, width=style.WIDTH).mark_bar(clip=True)
    plot = bars.encode(
        x=alt.X("share:Q", stack=None, **across),  # type: ignore[arg-type]
        y=style.rows("panel", table["panel"]).axis(labelFontSize=size, labelLimit=600),
        tooltip=[alt.Tooltip("panel:N", title="topic"), alt.Tooltip("share:Q", format=".1%")],
    )
    return finish(plot, main or "Top topics", family)


def _labels(table: pd.DataFrame, width: int, size: float) -> Any:
    rows = []
    for name, words in zip(table["name"], table["words"], strict=True):
        rows += [
            (name, "bold"),
            *((line, "normal") for line in textwrap.wrap(words, width)),
            ("", ""),
        ]
    lines = pd.DataFrame(rows[:-1], columns=["text", "weight"])
    lines["y"] = (np.arange(len(lines)) + 0.5) * size * 1.4
    layers = [
        style.chart(part)
        .mark_text(align="left", fontSize=size, fontWeight=weight, x=0)  # type: ignore[arg-type]
        .encode(y=alt.Y("y:Q", scale=None), text="text:N")
        for weight, part in lines[lines["text"] != ""].groupby("weight")
    ]
    return alt.layer(*layers).properties(width=width * size * 0.5, height=len(lines) * size * 1.4)


def _histograms(table: pd.DataFrame, theta: Floats, across: dict[str, Any], up: alt.Scale) -> Any:
    edges = np.linspace(0, np.ceil(theta.max() * 10) / 10, _BINS + 1)
    bins = table.loc[table.index.repeat(_BINS), ["panel", "order"]].assign(
        low=np.tile(edges[:-1], len(table)),
        high=np.tile(edges[1:], len(table)),
        documents=np.concatenate([np.histogram(column, edges)[0] for column in theta.T]),
        median=np.median(theta, axis=0).repeat(_BINS),
    )
    across = across | {"axis": alt.Axis(format="~%", tickCount=4)}
    bars = (
        style.chart()
        .mark_rect(clip=True, color=palette.PRIMARY)
        .encode(
            x=alt.X("low:Q", **across),
            x2="high:Q",
            y=alt.Y("documents:Q", title="Documents", scale=up).axis(tickCount=4),
            y2=alt.datum(0),
            tooltip=["documents:Q", alt.Tooltip("median:Q", format=".1%")],
        )
    )
    median = style.chart().mark_rule(color=palette.ALERT, strokeDash=[4, 3], clip=True)
    plot = alt.layer(
        bars, median.encode(x=alt.X("mean(median):Q", **across)), data=style.data(bins)
    )
    return in_panels(plot.properties(width=220, height=110), len(table))


def _perspectives(
    x: StmModel, numbers: list[int], levels: Any, titles: Any, n: int, size: float, xlab: str | None
) -> Any:
    groups = (
        [_group(x, level) for level in check.vector([1, 2] if levels is None else levels)]
        if x.levels
        else [0]
    )
    if max(len(numbers), len(groups)) > 2 or max(len({*numbers}), len({*groups})) < 2:
        raise ValueError(
            '"perspectives" compares two sides: give two topics, or one topic and two covarlevels'
        )
    sides = list(zip((numbers * 2)[:2], (groups * 2)[:2], strict=True))
    if titles is None:
        titles = [names_of(x, [t])[0] + (f", {x.levels[g]}" if x.levels else "") for t, g in sides]
    titles = one_each("plabels", titles, 2)
    left, right = (np.exp(x.logbeta[group, topic - 1]) for topic, group in sides)
    best = pd.unique(np.concatenate([highest(side, max(n // 2, 1)) for side in (left, right)]))
    both, lean = (left + right)[best], (right - left)[best]
    table = pd.DataFrame({"word": np.array(x.vocab, dtype=object)[best]}).assign(
        lean=lean / (abs(lean).max() or 1),
        size=size * (0.7 + 0.6 * np.arcsinh(4 * both / both.max())),
    )
    table = table.sort_values("lean", kind="stable")
    table["y"] = (table["size"] * 1.15).cumsum() - table["size"] * 0.575
    colors = [palette.COLORS[1], palette.MUTED, palette.COLORS[0]]
    words = (
        style.chart(table)
        .mark_text()
        .encode(
            x=alt.X("lean:Q", title=xlab or f"← {titles[0]}     |     {titles[1]} →")
            .scale(domain=[-1.3, 1.3], nice=False)
            .axis(values=[0], labels=False),
            y=alt.Y("y:Q", scale=None),
            size=alt.Size("size:Q", scale=None),
            color=alt.Color("lean:Q", legend=None).scale(
                domain=[-0.4, 0, 0.4], range=colors, clamp=True, interpolate="rgb"
            ),
            text="word:N",
            tooltip=["word:N", alt.Tooltip("lean:Q", format=".2f")],
        )
    )
    return words.properties(width=style.WIDTH, height=table["y"].max() + 2 * size)


def _group(x: StmModel, level: object) -> int:
    if not isinstance(level, str):
        return check.integer("covarlevels", level, 1, len(x.levels)) - 1
    if level not in x.levels:
        raise ValueError(
            f'the content covariate has no level "{level}": {suggestion(level, x.levels)}'
        )
    return x.levels.index(level)
