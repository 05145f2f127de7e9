"""textplot_shares() and textplot_effects()."""

from typing import Any

import altair as alt
import pandas as pd

from polisemi.display.numbers import cell_text
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import suggestion
from polisemi.methods.findings.effects import Effects
from polisemi.methods.findings.shares import grouping_of
from polisemi.plots import palette, style

_PERCENT: dict[str, Any] = {"title": "Share", "axis": alt.Axis(format="~%", tickCount=4)}
_PANEL = 250, 150
_MOST_ROWS, _MOST_TOPICS = 40, 30
_FEW = 4  # numbers that are shown as rows, since a line would suggest values between them


@public
def textplot_shares(x: pd.DataFrame) -> style.Chart:
    """Return a plot of shares with their intervals, in a panel for each topic if they have groups.

    Years and other numbers run along a line, and other groups are rows. Of many groups, the largest
    are shown.

    Args:
        x: The result of `topic_shares()`, or some of its rows.

    >>> units = pd.DataFrame({"doc_id": list("aabbcc"), "topic": ["tax", "war", "tax"] * 2})
    >>> ps.save_plot(ps.textplot_shares(ps.topic_shares(units)), folder / "shares.svg")
    """
    by = grouping_of(x)
    return _shares(x, by, "Shares of topics", _about(x["basis"].iloc[0], x.attrs.get("level")))


@public
def textplot_effects(
    x: Effects, variable: str | None = None, *, coefficients: bool = False
) -> style.Chart:
    """Return a plot of each topic's predicted share at each value of a variable, with intervals.

    Args:
        x: The result of `topic_effects()`.
        variable: One of the formula's docvars. By default the first.
        coefficients: Plot the coefficients instead, without the intercept.

    >>> units = pd.DataFrame({"doc_id": range(8), "party": list("LLLLRRRR")})
    >>> effects = ps.topic_effects(units.assign(topic=["tax", "war", "tax", "tax"] * 2), "~ party")
    >>> ps.save_plot(ps.textplot_effects(effects), folder / "effects.svg")
    """
    check.instance("x", x, Effects, "call topic_effects() first")
    check.flags(coefficients=coefficients)
    notes, known = _about(x.basis, x.level), x.predicted["variable"].unique().tolist()
    if coefficients:
        check.unused("with coefficients=True", variable=variable is not None)
        terms = x.coefficients[(x.coefficients["term"] != "Intercept") | (known == [""])]
        terms = terms.assign(share=terms["estimate"] * 100, n=1)
        terms[["low", "high"]] *= 100
        axis = {"title": "Percentage points", "axis": alt.Axis(tickCount=4)}
        return _shares(terms, ["term"], "Effects on shares", notes, axis)
    if (variable := known[0] if variable is None else variable) not in known:
        raise ValueError(f'the formula has no "{variable}": {suggestion(str(variable), known)}')
    rows = x.predicted[x.predicted["variable"] == variable].infer_objects().assign(n=1)
    title = f"Predicted shares by {variable}" if variable else "Predicted shares"
    return _shares(rows, ["value"] if variable else [], title, notes, names={"value": variable})


def _about(basis: str, level: float | None) -> list[str]:
    return [basis.capitalize(), f"With {f'{level * 100:g}% ' if level else ''}intervals"]


def _shares(
    x: pd.DataFrame,
    by: list[str],
    title: str,
    notes: list[str],
    axis: dict[str, Any] | None = None,
    names: dict[str, str] | None = None,
) -> style.Chart:
    """Draw the columns share, low and high. `names` has titles for the columns in `by`."""
    axis = axis or _PERCENT
    along = next((n for n in by if x[n].dtype.kind in "iufM" and x[n].nunique() > _FEW), None)
    table = x[["share", "low", "high", "n"]].assign(topic=x["topic"].astype(str), group="")
    if others := [name for name in by if name != along]:
        spelt = x[others].astype(object).map(lambda value: cell_text(value) or "(missing)")
        table["group"] = spelt.agg(", ".join, axis=1)
    if along is not None:
        table["along"] = x[along]
    most = _MOST_ROWS if along is None else palette.DISTINCT
    for column, size, limit in ("group", "n", most), ("topic", "share", _MOST_TOPICS):
        if len(sizes := table.groupby(column, sort=False)[size].sum()) > limit:
            table = table[table[column].isin(sizes.nlargest(limit).index)]
            notes = [*notes, f"{limit} of {len(sizes):,} {column}s"]

    if table["low"].hasnans:
        notes = [*notes, "None for one cluster" + " (hollow)" * (along is None)]

    base = style.chart().encode(tooltip=["group:N"] * bool(others) + _figures(axis))
    plot: Any
    if along is None:
        rows = "group" if by else "topic"
        base = base.encode(y=style.rows(rows, table[rows]))
        ranges = base.mark_rule().encode(x=alt.X("low:Q", **axis), x2="high:Q")
        hollow = alt.condition("isValid(datum.low)", alt.value(palette.PRIMARY), alt.value("white"))
        points = base.mark_point(stroke=palette.PRIMARY, strokeWidth=1)
        plot = ranges + points.encode(x=alt.X("share:Q", **axis), fill=hollow)
        if axis is not _PERCENT:
            plot += style.chart().mark_rule(color=palette.NEUTRAL).encode(x=alt.datum(0))
    else:
        plot = _lines(base, table, (names or {}).get(along, along), axis)
    plot = plot.properties(data=style.data(table))
    if by:
        topics = alt.Facet("topic:N", sort=table["topic"].unique().tolist(), title=None)
        plot = plot.properties(width=_PANEL[0]).facet(topics, columns=3)
        plot = plot.resolve_axis(x="independent")
    finished: style.Chart = style.finish(plot, title, ". ".join(notes))
    return finished


def _figures(axis: dict[str, Any]) -> list[Any]:
    form = ".1%" if axis is _PERCENT else ".2f"
    return [alt.Tooltip(f"{name}:Q", format=form) for name in ("share", "low", "high")]


def _lines(base: alt.Chart, table: pd.DataFrame, title: str, axis: dict[str, Any]) -> Any:
    along = alt.X("along:T", title=title, scale=alt.Scale(type="utc"))
    if table["along"].dtype.kind != "M":
        scale, ticks = alt.Scale(zero=False, nice=False), alt.Axis(format="~f", tickCount=4)
        along = alt.X("along:Q", title=title, scale=scale, axis=ticks)
    base = base.encode(x=along)
    if (groups := table["group"].unique()).any():
        base = base.encode(**style.categories("group", groups, mark="line"))
    band = base.mark_area(opacity=0.18).encode(y=alt.Y("low:Q", **axis), y2="high:Q")
    line = base.mark_line().encode(y=alt.Y("share:Q", **axis))
    return (band + line).properties(height=_PANEL[1])
