"""textplot_shares(), textplot_effects() and textplot_positions()."""

from typing import Any

import altair as alt
import pandas as pd

from polisemi.display.numbers import cell_text
from polisemi.frames.dates import dates_if_all
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import suggestion
from polisemi.methods.findings.effects import Effects
from polisemi.methods.findings.shares import grouping_of
from polisemi.plots import palette, style
from polisemi.plots.bars import in_panels
from polisemi.plots.docvars import Split
from polisemi.plots.lines import share_lines

_PERCENT: dict[str, Any] = {"title": "Share", "axis": alt.Axis(format="~%", tickCount=4)}
_POSITION: dict[str, Any] = {"title": "Position", "scale": alt.Scale(zero=False)}
_PANEL_WIDTH = 250
_MOST_ROWS, _MOST_TOPICS = 40, 30
_FEW = 4  # numbers that are shown as rows, since a line would suggest values between them


@public
def textplot_shares(x: pd.DataFrame) -> style.Chart:
    """Return a plot of shares with their intervals, in a panel for each topic if they have groups.

    Dates and numbers run along a line, and other groups are rows. Of many groups, the largest are
    shown.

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
        terms = x.coefficients[(x.coefficients["term"] != "(Intercept)") | (known == [""])]
        terms = terms.assign(share=terms["estimate"] * 100, n=1)
        terms[["low", "high"]] *= 100
        axis = {"title": "Percentage points", "axis": alt.Axis(tickCount=4)}
        return _shares(terms, ["term"], "Effects on shares", notes, axis)
    if (variable := known[0] if variable is None else variable) not in known:
        raise ValueError(f'the formula has no "{variable}": {suggestion(str(variable), known)}')
    rows = x.predicted[x.predicted["variable"] == variable].infer_objects().assign(n=1)
    title = f"Predicted shares by {variable}" if variable else "Predicted shares"
    # A docvar may be called as one of the table's own columns.
    name = f"{variable} " if variable in rows else variable
    by = [name] if variable else []
    return _shares(rows.rename(columns={"value": name}), by, title, notes, fitted=True)


@public
def textplot_positions(x: pd.DataFrame) -> style.Chart:
    """Return a plot of groups' positions with their intervals, laid out as `textplot_shares()` is.

    Args:
        x: The result of `group_positions()`, or some of its rows.

    >>> units = pd.DataFrame({"party": list("AABB"), "position": [-1.0, -0.8, 0.4, 0.8]})
    >>> ps.save_plot(ps.textplot_positions(ps.group_positions(units, "party")), folder / "p.svg")
    """
    check.instance("x", x, pd.DataFrame, "call group_positions() first")
    if not {"position", "low", "high", "n", "basis"} <= set(x) or x["position"].isna().all():
        raise ValueError("x must have the columns of group_positions(), and some of its rows")
    by = list(x.columns[: list(x.columns).index("position")])
    title = "Positions" + f" by {' and '.join(by)}" * bool(by)
    notes = _about(x["basis"].iloc[0], x.attrs.get("level"))[: 1 + x["low"].notna().any()]
    # A docvar may be called as a column of shares.
    names = {name: f"{name} " if name in ("share", "topic") else name for name in by}
    rows = x.dropna(subset="position").rename(columns=names)
    rows = rows.sort_values("position") if len(by) == 1 else rows
    rows = rows.assign(share=rows["position"], topic="all")
    return _shares(rows, list(names.values()), title, notes, _POSITION)


def _about(basis: str, level: float | None) -> list[str]:
    return [basis.capitalize(), f"With {f'{level * 100:g}% ' if level else ''}intervals"]


def _shares(
    x: pd.DataFrame,
    by: list[str],
    title: str,
    notes: list[str],
    axis: dict[str, Any] = _PERCENT,
    *,
    fitted: bool = False,
) -> style.Chart:
    """Draw the columns share, low and high. A `fitted` curve has no points of its own."""
    x = x.reset_index(drop=True)
    times = {name: dates_if_all(x[name]) for name in by}
    along = next((n for n, t in times.items() if t.dtype.kind in "iufM" and t.nunique() > _FEW), "")
    table = x[["low", "high", "n"]].assign(value=x["share"], panel=x["topic"].astype(str), label="")
    table["order"] = pd.factorize(table["panel"])[0]
    if others := [name for name in by if name != along]:
        spelt = x[others].astype(object).map(lambda value: cell_text(value) or "(missing)")
        table["label"] = spelt.agg(", ".join, axis=1)
    if along:
        table = table.assign(time=times[along], period=x[along].map(cell_text), top=x["high"])
        notes = notes + [f"Without units that lack {along}"] * table["time"].hasnans
        table = table.dropna(subset="time")
    most = palette.DISTINCT if along else _MOST_ROWS
    limits = ("label", "n", most, "groups"), ("panel", "value", _MOST_TOPICS, "topics")
    for column, size, limit, what in limits:
        if len(sizes := table.groupby(column, sort=False)[size].sum()) > limit:
            table = table[table[column].isin(sizes.nlargest(limit).index)]
            notes = [*notes, f"{limit} of {len(sizes):,} {what}"]
    is_position = axis is _POSITION
    if table["low"].hasnans and (table["low"].notna().any() or not is_position):
        lacking = "too few scores" if is_position and "coded" in x else "one cluster"
        lacking += " or tied ones" * (is_position and "clusters" in x and _has_ties(x))
        notes = [*notes, f"None for {lacking}" + " (hollow)" * (not along)]

    if along:
        periods = Split.of(along, table["time"].sort_values())
        groups = Split.of(", ".join(others), table["label"]) if others else None
        colors = dict.fromkeys(table["panel"], palette.PRIMARY)
        y = alt.Y("value:Q", **axis) if is_position else None
        plot = share_lines(
            table, periods, groups, colors, together=is_position, dotted=not fitted, y=y
        )
    else:
        plot = _ranges(table, "label" if by else "panel", axis)
    return style.finish(plot, title, ". ".join(notes))


def _has_ties(x: pd.DataFrame) -> bool:
    return bool((x["low"].isna() & (x["clusters"] > 1)).any())


def _ranges(table: pd.DataFrame, rows: str, axis: dict[str, Any]) -> style.Chart:
    """Draw a point and its interval for each of the `rows`, in panels unless those are topics."""
    form = ".1%" if axis is _PERCENT else ".2f"
    figures = [alt.Tooltip(f"{name}:Q", format=form) for name in ("value", "low", "high")]
    base = style.chart().encode(
        y=style.rows(rows, table[rows]), tooltip=[alt.Tooltip(f"{rows}:N", title="name"), *figures]
    )
    ranges = base.mark_rule().encode(x=alt.X("low:Q", **axis), x2="high:Q")
    hollow = alt.condition("isValid(datum.low)", alt.value(palette.PRIMARY), alt.value("white"))
    points = base.mark_point(stroke=palette.PRIMARY, strokeWidth=1)
    layers = [ranges, points.encode(x=alt.X("value:Q", **axis), fill=hollow)]
    if axis is not _PERCENT and axis is not _POSITION:
        layers.append(style.chart().mark_rule(color=palette.NEUTRAL).encode(x=alt.datum(0)))
    plot = alt.layer(*layers, data=style.data(table))
    if rows == "panel" or axis is _POSITION:
        return plot
    return in_panels(plot.properties(width=_PANEL_WIDTH), table["panel"].nunique())
