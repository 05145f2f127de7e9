"""keyATM's plots, under R's names. Each chart keeps its table for `values_fig()`."""

from collections.abc import Iterable
from typing import Any, Literal

import altair as alt
import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import Categories, OneOrMore
from polisemi.models.keyatm import figures
from polisemi.models.keyatm.covariates import StrataDocTopic, share_table
from polisemi.models.keyatm.documents import Docs
from polisemi.models.keyatm.intervals import Interval, Point
from polisemi.models.keyatm.keyword_tools import keyword_table
from polisemi.models.keyatm.model import KeyatmModel, check_keyatm
from polisemi.models.keyatm.start import Keywords
from polisemi.plots import lettering, palette, style
from polisemi.plots.bars import bar_panels, in_panels

type Scales = Literal["fixed", "free", "free_x", "free_y"]

_PANEL = {"width": 200, "height": 130}
_ITERATION = alt.X("x:Q", title="Iteration").axis(tickCount=4, format=",d").scale(nice=False)
_PIXELS_IN_MM = 96 / 25.4


@public
def values_fig(x: style.Chart) -> pd.DataFrame:
    """Return the table that one of keyATM's plots shows. R: `values_fig()`.

    Args:
        x: The chart, as `visualize_keywords()` or a function such as `plot_alpha()` returned it.

    >>> x = ps.dfm(ps.tokens(["tax budget", "tax jobs", "war army", "army navy"]))
    >>> keywords = {"economy": "tax", "defense": "army"}
    >>> model = ps.keyATM(x, "base", 1, keywords, options={"iterations": 20})
    >>> ps.values_fig(ps.plot_modelfit(model)).columns.tolist()
    ['Iteration', 'Measures', 'value']
    """
    if not isinstance(table := getattr(x, "__dict__", {}).get("_values"), pd.DataFrame):
        raise TypeError(f"x must be one of keyATM's plots, unchanged, got {check.shown(x)}")
    return table.copy()


def _figure(plot: style.Chart, values: pd.DataFrame, title: str | None = None) -> style.Chart:
    finished = style.finish(plot, title)
    vars(finished)["_values"] = values
    return finished


def _panels(frame: pd.DataFrame, scales: Scales, *layers: alt.Chart, **size: int) -> style.Chart:
    """Draw the layers for each `panel`, in the order of the rows unless they have an `order`."""
    if "order" not in frame:
        frame = frame.assign(order=pd.factorize(frame["panel"])[0])
    plot = alt.layer(*layers, data=style.data(frame)).properties(**size or _PANEL)
    return in_panels(plot, frame["panel"].nunique(), shared_y=scales in ("fixed", "free_x"))


@public
def visualize_keywords(
    docs: Docs, keywords: Keywords, *, prune: bool = True, label_size: float = 3.2
) -> style.Chart:
    """Return a chart of each keyword's share of the tokens. R: keyATM's `visualize_keywords()`.

    Args:
        docs: The result of `keyATM_read()`, or a dfm.
        keywords: The words of each topic.
        prune: Only warn of a keyword that never occurs.
        label_size: The height of the words, in millimetres.

    >>> x = ps.dfm(ps.tokens("tax tax budget war"))
    >>> chart = ps.visualize_keywords(x, {"economy": ["tax", "budget"]})
    >>> ps.values_fig(chart)["Proportion(%)"].tolist()
    [50.0, 25.0]
    """
    values = keyword_table(docs, keywords, prune)
    names = {"Word": "word", "Ranking": "rank", "Proportion(%)": "share", "Topic": "topic"}
    points = values.dropna()[list(names)].rename(columns=names)
    size = (720, 420)
    places, ends = lettering.in_pixels(points[["rank", "share"]].to_numpy(float), size, 0.08, 0.01)
    height = check.number("label_size", label_size, 1, 20) * _PIXELS_IN_MM
    colors = points["topic"].astype(str).map(palette.colors(points["topic"].cat.categories))
    points = points.assign(diameter=8, size=height, color=colors, x=places[:, 0], y=places[:, 1])
    across, up = (alt.Scale(domain=pair, nice=False, zero=False) for pair in ends.tolist())
    ranks = alt.Axis(values=sorted(set(points["rank"].tolist())), format="d", labelOverlap=True)
    lines = style.chart(points).mark_line(point=True, strokeWidth=1)
    lines = lines.encode(
        x=alt.X("rank:Q", title="Ranking", scale=across, axis=ranks),
        y=alt.Y("share:Q", title="Proportion (%)", scale=up),
        tooltip=["word:N", "topic:N", "share:Q"],
        **style.categories("topic", points["topic"].cat.categories, title="Topic"),
    )
    plot = alt.layer(lines, *lettering.point_labels(points)).resolve_scale(color="independent")
    return _figure(plot.properties(width=size[0], height=size[1]), values)


@public
def plot_alpha(
    x: KeyatmModel, *, start: int = 0, show_topic: Categories = None, scales: Scales = "fixed"
) -> style.Chart:
    """Return a chart of the draws of each keyword topic's prior weight. R: `plot_alpha()`.

    Args:
        x: A base or dynamic keyATM.
        start: The first iteration to show.
        show_topic: The topics, by name or by number from 1.
        scales: With "free" or "free_y", each panel has its own vertical scale.

    >>> x = ps.dfm(ps.tokens(["tax budget", "tax jobs", "war army", "army navy"]))
    >>> keywords = {"economy": "tax", "defense": "army"}
    >>> model = ps.keyATM(x, "base", 1, keywords, options={"iterations": 20})
    >>> ps.save_plot(ps.plot_alpha(model), folder / "alpha.svg")
    """
    values = figures.alpha_values(check_keyatm(x), start, show_topic)
    frame = values.rename(columns={"Iteration": "x", "Topic": "panel"})
    line = style.chart().mark_line(strokeWidth=1.2)
    line = line.encode(_ITERATION, alt.Y("alpha:Q", title="Value").axis(tickCount=4))
    if "State" in frame:
        states = frame["State"].cat.categories
        line = line.encode(**style.categories("State", states, mark="line", title="State"))
    return _figure(_panels(frame, scales, line), values, "Estimated alpha")


@public
def plot_modelfit(x: KeyatmModel, *, start: int = 1) -> style.Chart:
    """Return a chart of the log likelihood and the perplexity. R: keyATM's `plot_modelfit()`.

    Args:
        x: A keyATM. Both lines should have levelled off.
        start: The first iteration to show.

    >>> x = ps.dfm(ps.tokens(["tax budget", "tax jobs", "war army", "army navy"]))
    >>> keywords = {"economy": "tax", "defense": "army"}
    >>> model = ps.keyATM(x, "base", 1, keywords, options={"iterations": 20})
    >>> ps.save_plot(ps.plot_modelfit(model), folder / "fit.svg")
    """
    values = figures.fit_values(check_keyatm(x), start)
    frame = values.rename(columns={"Iteration": "x", "Measures": "panel"})
    up = alt.Y("value:Q", title=None).scale(zero=False).axis(tickCount=4)
    line = style.chart().mark_line(point={"size": 8}).encode(_ITERATION, up)
    return _figure(_panels(frame, "free", line, width=260, height=180), values, "Model fit")


@public
def plot_pi(
    x: KeyatmModel,
    *,
    show_topic: Categories = None,
    start: int = 0,
    ci: float = 0.9,
    method: Interval = "hdi",
    point: Point = "mean",
) -> style.Chart:
    """Return a chart of how much of each topic its keywords make up. R: `plot_pi()`.

    Args:
        x: A keyATM. With `options={"store_pi": True}` there are intervals, or else the last draw.
        show_topic: The topics, by name or by number from 1.
        start: The first iteration that counts.
        ci: With `method` and `point`, as in `x.predict()`.

    >>> x = ps.dfm(ps.tokens(["tax budget", "tax jobs", "war army", "army navy"]))
    >>> keywords = {"economy": "tax", "defense": "army"}
    >>> model = ps.keyATM(x, "base", 1, keywords, options={"iterations": 20})
    >>> ps.save_plot(ps.plot_pi(model), folder / "pi.svg")
    """
    values = figures.pi_values(check_keyatm(x), show_topic, start, ci, method, point)
    names = {"Topic": "label", "Probability": "value", "Point": "value"}
    frame = values.set_index("Topic").reindex(x.categories).dropna().reset_index(names="Topic")
    frame = frame.rename(columns=names | {"Lower": "low", "Upper": "high"})
    plot = bar_panels(frame, "Probability", number_format="~%")
    return _figure(plot, values, "Words drawn from a topic's keyword distribution")


@public
def plot_topicprop(
    x: KeyatmModel,
    n: int = 3,
    *,
    show_topic: Categories = None,
    show_topwords: bool = True,
    label_topic: OneOrMore[str] | None = None,
    order: Literal["proportion", "topicid"] = "proportion",
    xmax: float | None = None,
) -> style.Chart:
    """Return a chart of each topic's mean share, with its top words. R: `plot_topicprop()`.

    Args:
        x: A keyATM.
        n: How many words to give, if `show_topwords`.
        show_topic: The topics, by name or by number from 1.
        label_topic: Another name for each of those.
        order: Put the largest first, or keep the topics' order.
        xmax: The end of the axis.

    >>> x = ps.dfm(ps.tokens(["tax budget", "tax jobs", "war army", "army navy"]))
    >>> keywords = {"economy": "tax", "defense": "army"}
    >>> model = ps.keyATM(x, "base", 1, keywords, options={"iterations": 20})
    >>> ps.save_plot(ps.plot_topicprop(model), folder / "shares.svg")
    """
    labels = None if label_topic is None else check.texts("label_topic", label_topic)
    values = figures.share_values(check_keyatm(x), n, show_topic, labels, order == "proportion")
    largest = values["Topicprop"].max()
    room = min(largest * 2.5, 1) if show_topwords else largest + 0.02
    scale = alt.Scale(domain=[0, room if xmax is None else check.number("xmax", xmax, 1e-6)])
    base = style.chart(values, width=style.WIDTH).encode(y=style.rows("Topic", values["Topic"]))
    across = alt.X("Topicprop:Q", title="Expected topic proportions", scale=scale).axis(format="~%")
    layers = [base.mark_bar(clip=True).encode(across, tooltip=["Topic:N", "Topicprop:Q"])]
    if show_topwords:
        layers.append(base.mark_text(align="left").encode(x="xpos:Q", text="Topwords:N"))
    return _figure(alt.layer(*layers), values)


@public
def plot_timetrend(
    x: KeyatmModel,
    *,
    show_topic: Categories = None,
    time_index_label: Iterable[object] | None = None,
    ci: float = 0.9,
    method: Interval = "hdi",
    point: Point = "mean",
    xlab: str = "Time",
    scales: Scales = "fixed",
    show_point: bool = True,
) -> style.Chart:
    """Return a chart of each topic's mean share over time. R: keyATM's `plot_timetrend()`.

    Args:
        x: A dynamic keyATM. With `options={"store_theta": True}` there are intervals.
        show_topic: The topics, by name or by number from 1. By default those with keywords.
        time_index_label: Each document's time, such as its year, to show for its index.
        ci: With `method` and `point`, as in `x.predict()`.
        xlab: The title of the horizontal axis.
        scales: With "free" or "free_y", each panel has its own vertical scale.
        show_point: Mark each period.

    >>> x = ps.dfm(ps.tokens(["tax budget", "tax war", "war army", "army war"]))
    >>> time = {"time_index": [1, 1, 2, 2], "num_states": 2}
    >>> model = ps.weightedLDA(x, "dynamic", 2, model_settings=time, options={"iterations": 10})
    >>> ps.save_plot(ps.plot_timetrend(model), folder / "trend.svg")
    """
    values = figures.trend_values(check_keyatm(x), show_topic, time_index_label, ci, method, point)
    frame = values.rename(columns={"Topic": "panel", "Proportion": "Point"})
    frame["order"], times = x.categories.get_indexer(pd.Index(frame["panel"])), frame["time_index"]
    across = alt.X(field="time_index", title=check.text("xlab", xlab))
    if pd.api.types.is_numeric_dtype(times):
        ticks = style.whole_ticks(pd.Index(times), 4)
        across = across.type("quantitative").scale(zero=False, nice=False)
        across = across.axis(format="~f", tickCount=ticks)
    elif pd.api.types.infer_dtype(times) in ("date", "datetime", "datetime64"):
        across = across.type("temporal").scale(type="utc").axis(tickCount=4)
    else:
        frame["time_index"] = times.astype(str)
        across = across.type("ordinal").sort(None).axis(labelOverlap=True)
    up = alt.Y("Point:Q", title="Mean share").axis(format="~%", tickCount=4)
    layers = [
        style.chart().mark_line(point={"size": 14} if show_point else False).encode(across, up)
    ]
    if "Lower" in frame:
        layers.append(
            style.chart().mark_area(opacity=0.2).encode(across, y="Lower:Q", y2="Upper:Q")
        )
    return _figure(_panels(frame, scales, *layers), values)


@public
def plot_strata_doctopic(
    x: StrataDocTopic,
    *,
    show_topic: Categories = None,
    var_name: str | None = None,
    by: Literal["topic", "covariate"] = "topic",
    ci: float | None = None,
    method: Interval | None = None,
    point: Point | None = None,
    width: float = 0.1,
    show_point: bool = True,
) -> style.Chart:
    """Return a chart of each topic's share in each stratum, with intervals. R: `plot()`.

    Args:
        x: The result of `by_strata_DocTopic()`.
        show_topic: The topics, by name or by number from 1.
        var_name: What to call the covariate.
        by: Give each topic a panel, or each value of the covariate a group of lines.
        ci: With `method` and `point`, as in `by_strata_DocTopic()`, whose intervals are shown
            unless one of these is given.
        width: The height of an interval's ends, as a share of a stratum's.
        show_point: Mark the estimates.

    >>> x = ps.dfm(ps.tokens(["tax budget", "tax jobs", "war army", "army navy"]))
    >>> how = {"covariates_formula": "~ party", "standardize": "none"}
    >>> x, few = x.assign(party=list("LLRR")), {"iterations": 40}
    >>> model = ps.keyATM(x, "covariates", 1, ["tax"], model_settings=how, options=few)
    >>> strata = ps.by_strata_DocTopic(model, "partyR", ["left", "right"])
    >>> ps.save_plot(ps.plot_strata_doctopic(strata), folder / "strata.svg")
    """
    check.instance("x", x, StrataDocTopic, "make one with by_strata_DocTopic()")
    draws, tables = list(x.theta.values()), list(x.tables.values())
    if (ci, method, point) != (None, None, None):
        how = 0.9 if ci is None else ci, method or "hdi", point or "mean"
        tables = [share_table(d, *how, name) for d, name in zip(draws, x.labels, strict=True)]
    topics, values = draws[0].columns[:-1], pd.concat(tables)
    places = sorted(figures.shown_topics(topics, show_topic))
    values = values[values["Topic"].isin(topics[places])].reset_index(drop=True)
    values["Topic"] = pd.Categorical(values["Topic"], topics)

    step = 26 if by == "topic" else 14 * len(places) + 12
    encodings: dict[str, Any] = {"y": style.rows("label", x.labels, var_name or x.by_var)}
    if by == "covariate":
        encodings |= style.categories("Topic", topics[places], title="Topic")
        encodings["y"] = encodings["y"].scale(domain=x.labels, paddingInner=0.3)
        encodings["yOffset"] = alt.YOffset("TopicID:O")
    base = style.chart().encode(**encodings, tooltip=["Topic:N", "Lower:Q", "Point:Q", "Upper:Q"])
    across = alt.X("Lower:Q", title="Share").axis(format="~%", tickCount=4)
    ends = base.mark_tick(size=max(2 * step * check.number("width", width, 0, 1), 0.1), opacity=1)
    layers = [base.mark_rule(strokeWidth=1.5).encode(across, x2="Upper:Q")]
    layers += [ends.encode(x=f"{end}:Q") for end in ("Lower", "Upper")]
    layers += [base.mark_point(size=30).encode(x="Point:Q")] * show_point
    height = step * len(x.labels)
    if by == "covariate":
        plot = alt.layer(*layers, data=style.data(values))
        return _figure(plot.properties(width=style.WIDTH, height=height), values)
    frame = values.assign(panel=values["Topic"], order=values["TopicID"])
    return _figure(_panels(frame, "fixed", *layers, width=180, height=height), values)
