"""textplot_estimateEffect()."""

import textwrap
from typing import Any, Literal

import altair as alt
import numpy as np
import pandas as pd

from polisemi.display.labels import label
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.r_lists import RList
from polisemi.interface.types import OneOrMore
from polisemi.models.stm.effects import EstimateEffect
from polisemi.models.stm.labels import LabelType
from polisemi.models.stm.margins import design_at, intervals, values_of
from polisemi.models.stm.model import StmModel, TopicNumbers, check_stm
from polisemi.plots import options, palette, style
from polisemi.plots.bars import in_panels
from polisemi.plots.stm.parts import Limits, finish, one_each, scale, words_of
from polisemi.rng.rstream import Seed, open_stream

type Value = str | float | bool
_MOST_ROWS = 1000


@public
def textplot_estimateEffect(
    x: EstimateEffect,
    covariate: str,
    model: StmModel | None = None,
    topics: TopicNumbers = None,
    *,
    method: Literal["pointestimate", "difference", "continuous"] = "pointestimate",
    cov_value1: Value | None = None,
    cov_value2: Value | None = None,
    moderator: str | None = None,
    moderator_value: OneOrMore[Value] | None = None,
    npoints: int = 100,
    nsims: int = 100,
    ci_level: float = 0.95,
    xlim: Limits = None,
    ylim: Limits = None,
    xlab: str | None = None,
    ylab: str | None = None,
    main: str | None = None,
    printlegend: bool = True,
    labeltype: Literal["numbers", "custom"] | LabelType = "numbers",
    n: int = 7,
    frexw: float = 0.5,
    linecol: OneOrMore[str] | None = None,
    width: int = 25,
    verbose_labels: bool = True,
    family: str | None = None,
    custom_labels: OneOrMore[str] | None = None,
    omit_plot: bool = False,
    seed: Seed = 1,
) -> Any:
    """Return a chart of topics' expected shares by a covariate. R: `plot()` of `estimateEffect()`.

    The other covariates are held at their medians, or at their commonest levels.

    Args:
        x: The result of `estimateEffect()`.
        covariate: One of its formula's variables.
        model: The topic model, if topics are to be labelled by words.
        topics: The topics, counted from 1. By default all that were estimated.
        method: "pointestimate" for each value of the covariate, "difference" for `cov_value1` less
            `cov_value2`, or "continuous" for a curve through `npoints` values.
        moderator: Another variable, to hold at `moderator_value`. Several values are drawn
            together, in place of R's `add = TRUE`.
        nsims: How many draws of the coefficients to take from each regression.
        ci_level: The level of the intervals.
        xlim: With `ylim`, `xlab`, `ylab` and `main`, the limits and titles. Only a curve has a
            `ylim`.
        printlegend: Say what each colour is.
        labeltype: "numbers", "custom" for the `custom_labels`, or with `n` and `frexw` the kind of
            words, as in `labelTopics()`.
        linecol: A colour for each topic, or for each of several values of the moderator.
        width: The characters in a line of a label.
        verbose_labels: Name the covariate's values in the labels that are returned.
        family: A font.
        omit_plot: Return R's dict of the "means" and their intervals instead of a chart.
        seed: A number or an `RStream`.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> effects = ps.estimateEffect("~ year", ps.stm(x.assign(year=range(9)), K=3, verbose=False))
    >>> chart = ps.textplot_estimateEffect(effects, "year", method="continuous")
    >>> ps.save_plot(chart, folder / "year.svg")
    """
    places = check.instance("x", x, EstimateEffect, "call estimateEffect() first").places(topics)
    level, nsims = check.number("ci_level", ci_level, 0, 1), check.integer("nsims", nsims, 1)
    if (moderator is None) != (moderator_value is None) or moderator == covariate:
        raise ValueError("give both a moderator, other than the covariate, and a moderator_value")
    if method == "difference" and (cov_value1 is None or cov_value2 is None):
        raise ValueError('method="difference" needs cov_value1 and cov_value2')
    values, settings = values_of(x, covariate, method, npoints), check.vector(moderator_value)
    points = [cov_value1, cov_value2] if method == "difference" else values
    stream, found = open_stream(seed)[0], []
    for setting in settings:
        rows = design_at(x, {covariate: points} | ({moderator: setting} if moderator else {}))
        every = intervals(
            x, rows[:1] - rows[1:] if method == "difference" else rows, nsims, level, stream
        )
        found.append([every[place] for place in places.values()])

    names = [f"Topic {topic}" for topic in places]
    if labeltype not in ("numbers", "custom"):
        names = words_of(check_stm(model), places, labeltype, n, frexw)
    custom = check.texts("custom_labels", custom_labels) if labeltype == "custom" else None
    versus = f"{label(cov_value1)} Compared to {label(cov_value2)}"
    if omit_plot:
        check.unused("with several values of the moderator", omit_plot=len(settings) > 1)
        if verbose_labels and method == "difference":
            names = [f"{name} (Covariate Level {versus})" for name in names]
        if verbose_labels and method == "pointestimate":
            names = [f"{name}(Covariate Level: {label(v)})" for v in values for name in names]
        labels = (custom or names) if printlegend or method != "continuous" else None
        return _as_in_r(method, values, list(places), found[0], labels)

    shown = pd.Series([""]) if method == "difference" else values
    table = pd.concat(
        pd.DataFrame({"value": shown, "mean": mean, "low": low, "high": high}).assign(
            order=i, setting=label(setting)
        )
        for setting, parts in zip(settings, found, strict=True)
        for i, (mean, (low, high)) in enumerate(parts)
    )
    if custom and method == "pointestimate" and len(custom) != len(names):  # one for each point
        own = one_each("custom_labels", custom, len(names) * len(values))
        table["value"] = np.array(own, dtype=object)[table.index * len(names) + table["order"]]
    elif custom:
        names = one_each("custom_labels", custom, len(names))
    if len(set(names)) < len(names):
        names = [f"{topic}: {name}" for topic, name in zip(places, names, strict=True)]
    table["panel"] = np.array(names, dtype=object)[table["order"]]
    field, title = ("setting", moderator) if len(settings) > 1 else ("panel", None)
    colors = _colors(
        table, field, title, linecol, printlegend and (bool(title) or method == "continuous")
    )
    share, note = "Expected topic proportion", f"With {level * 100:g}% intervals"
    if len(settings) == 1 and moderator:
        note += f", where {moderator} is {label(settings[0])}"
    if method == "continuous":
        plot = _curves(table, colors, xlab or covariate, ylab or share, xlim, ylim)
    elif method == "difference":
        about = (
            xlab or f"Difference in expected proportion: {versus.replace('Compared to', 'less')}"
        )
        plot = _ranges(table.assign(value=table["panel"]), colors, about, ylab, xlim, width, True)
    else:
        plot = _ranges(table, colors, xlab or share, ylab, xlim, width, False)
    return finish(plot, main or f"Topics by {covariate}", family, note)


def _as_in_r(method: str, values: Any, topics: list[int], found: list[Any], labels: Any) -> Any:
    result = {"x" if method == "continuous" else "uvals": values} if method != "difference" else {}
    result["topics"] = np.array(topics)
    result["means"] = RList(mean.item() if method == "difference" else mean for mean, _ in found)
    limits = RList(ends.ravel() if method == "difference" else ends for _, ends in found)
    result["ci" if method == "continuous" else "cis"] = limits
    return result if labels is None else result | {"labels": labels}


def _colors(table: pd.DataFrame, field: str, title: str | None, given: Any, legend: bool) -> Any:
    levels = table[field].unique().tolist()
    chosen = list(palette.colors(levels).values()) if legend or title else [palette.PRIMARY]
    if given is not None:
        chosen = options.colors("linecol", given)
    return alt.Color(
        f"{field}:N",
        title=title,
        scale=alt.Scale(domain=levels, range=chosen),
        legend=alt.Legend() if legend else None,
    )


def _tooltip() -> list[alt.Tooltip]:
    figures = [alt.Tooltip(f"{name}:Q", format=".1%") for name in ("mean", "low", "high")]
    return [alt.Tooltip("panel:N", title="topic"), *figures]


def _curves(
    table: pd.DataFrame, colors: Any, xlab: str, ylab: str, xlim: Limits, ylim: Limits
) -> Any:
    """Draw a line and a band for each topic, in panels if they would hide each other."""
    count, is_date = table["order"].nunique(), table["value"].dtype.kind == "M"
    in_parts = count > 4 or (count > 1 and table["setting"].nunique() > 1)
    if in_parts and table["setting"].nunique() == 1:
        colors = colors.legend(None)
    across = alt.X(
        f"value:{'T' if is_date else 'Q'}",
        title=xlab,
        scale=scale(
            "xlim", xlim, **({"type": "utc"} if is_date else {"zero": False, "nice": False})
        ),
        axis=alt.Axis(tickCount=4 if in_parts else 6, **({} if is_date else {"format": "~f"})),  # type: ignore[arg-type]
    )
    up: dict[str, Any] = {
        "title": ylab,
        "scale": scale("ylim", ylim),
        "axis": alt.Axis(format="~%"),
    }
    base = style.chart().encode(x=across, color=colors)
    plot = alt.layer(
        base.mark_area(opacity=0.2, clip=True).encode(y=alt.Y("low:Q", **up), y2="high:Q"),
        base.mark_line(clip=True).encode(y=alt.Y("mean:Q", **up), tooltip=_tooltip()),
        data=style.data(table),
    )
    return in_panels(plot.properties(width=220, height=140), count) if in_parts else plot


def _ranges(
    table: pd.DataFrame,
    colors: Any,
    xlab: str,
    ylab: str | None,
    xlim: Limits,
    width: int,
    is_change: bool,
) -> Any:
    """Draw a point and its interval for each value, in panels unless the values are topics."""
    if len(table) > _MOST_ROWS:
        raise ValueError(
            f"the plot would have {len(table):,} points, and can have {_MOST_ROWS:,}: select fewer "
            'topics, or choose method="continuous"'
        )
    if table["value"].dtype.kind in "iufM" or table["value"].dtype == "category":
        table = table.sort_values("value", kind="stable")
    lines = [
        textwrap.wrap(label(value), check.integer("width", width, 5)) for value in table["value"]
    ]
    table = table.assign(value=["\n".join(own) for own in lines])
    count, apart = 1 if is_change else table["order"].nunique(), table["setting"].nunique()
    axis = alt.Axis(format="+~%" if is_change else "~%", tickCount=6 if count == 1 else 4)
    across: dict[str, Any] = {"title": xlab, "scale": scale("xlim", xlim), "axis": axis}
    tallest = max(map(len, lines))
    rows = style.rows("value", table["value"], ylab).axis(
        labelExpr=r"split(datum.label, '\n')",
        labelOffset=alt.expr(r"-6 * (length(split(datum.label, '\n')) - 1)"),
    )
    base = style.chart().encode(y=rows, color=colors, tooltip=_tooltip())
    if apart > 1:
        base = base.encode(yOffset=alt.YOffset("setting:N", sort=None))
    layers = [
        base.mark_rule(clip=True).encode(x=alt.X("low:Q", **across), x2="high:Q"),
        base.mark_point(clip=True).encode(x=alt.X("mean:Q", **across)),
    ]
    if is_change:
        layers.insert(0, style.chart().mark_rule(color=palette.NEUTRAL).encode(x=alt.datum(0)))
    height = table["value"].nunique() * (10 + 14 * max(tallest, apart))
    plot = alt.layer(*layers, data=style.data(table)).properties(height=height)
    return (
        plot.properties(width=style.WIDTH)
        if count == 1
        else in_panels(plot.properties(width=220), count)
    )
