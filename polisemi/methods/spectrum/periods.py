"""Times of statements, and the periods that hold them."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Flags, Positions
from polisemi.display.labels import label
from polisemi.frames.dates import read_times
from polisemi.interface import check
from polisemi.interface.messages import arg, listing, worded
from polisemi.methods.spectrum.scopes import check_names, coded, column, groups, known, matching
from polisemi.models.periods import whole

_SPAN = re.compile(r"(\d*)\s*[-–]\s*(\d*)|([-\d.]*)\s*:\s*([-\d.]*)")


def times(table: pd.DataFrame, time: str) -> "tuple[Positions, pd.Index[Any]]":
    """Code a column of numbers or local dates, either of which may be spelt as text."""
    codes, levels = coded(column(table, "time", time))
    if (values := read_times(f'column "{time}"', pd.Series(levels))).hasnans:
        raise ValueError(
            f'column "{time}" must hold numbers, or dates such as 1990-12-31, '
            f'but has "{levels[values.isna()][0]}": correct it, or give another column as time'
        )
    return codes, pd.Index(whole(values))


def years(table: pd.DataFrame, time: str, rows: Positions) -> "tuple[Positions, pd.Index[Any]]":
    """Code these rows by their time, with dates taken by the year."""
    codes, levels = times(table, time)
    merged, names = pd.factorize(
        levels.year if isinstance(levels, pd.DatetimeIndex) else levels, sort=True
    )
    if (codes[rows] < 0).all():
        raise ValueError(f'no statement has a "{time}": give another column as time')
    used = np.bincount(merged[codes[known(rows, codes, time)]], minlength=len(names)) > 0
    return np.append((np.cumsum(used) - 1)[merged], -1)[codes[rows]], names.rename(time)[used]


def span_in(text: str) -> tuple[str | None, ...] | None:
    """Return the ends of "1970-1991", "1992-", "1990" or "2020-03:2020-06", or else None."""
    text = text.strip()
    found = _SPAN.fullmatch(f"{text}-{text}" if text.isdecimal() else text)
    return tuple(end or None for end in found.groups() if end is not None) if found else None


def members(
    table: pd.DataFrame, period: Any, time: str, rows: Positions, scope: Flags | None
) -> "tuple[Positions, Positions, pd.Index[Any]]":
    """Return each pair of a row and a period that holds it, and the periods' names.

    Args:
        table: All statements.
        period: What the user passed.
        time: The column to which spans refer.
        rows: The statements that count.
        scope: The statements that the user picked, if not all. A value of a column that only
            the others have is not a period.
    """
    if isinstance(period, list | tuple) and all(map(_is_pair, period)):
        period = {"-".join("" if end is None else label(end) for end in p): p for p in period}
    if isinstance(period, Mapping):
        parts = _named(table, period, time, rows)
        names = pd.Index([label(name) for name in period])
        rows, found = np.concatenate(parts), np.repeat(range(len(parts)), [len(p) for p in parts])
        expected = np.ones(len(names), dtype=bool)
    else:
        if not all(isinstance(name, str) for name in check.vector(period)):
            raise TypeError(
                'period must be the name of a column, or a dict such as {"early": (1970, 1991)}, '
                f"got {check.shown(period)}"
            )
        codes, names = groups(table, "period", period)
        rows = known(rows, codes, period)
        if _is_worded(table, period):
            order = _in_time(table, time, codes, len(names))
            codes, names = np.append(np.argsort(order), -1)[codes], names[order]
        found = codes[rows].astype(np.int64)
        picked = np.arange(len(names)) if scope is None else codes[scope & (codes >= 0)]
        expected = np.bincount(picked, minlength=len(names)) > 0
    if len(empty := names[expected & (np.bincount(found, minlength=len(names)) == 0)]):
        raise ValueError(
            worded(
                t"no statement on these themes is in the period {listing(empty)}: "
                t"widen it, or leave it out of {arg('period')} or {arg('subset')}"
            )
        )
    return rows, found, names


def _is_pair(span: Any) -> bool:
    return isinstance(span, tuple | list) and len(span) == 2


def _is_worded(table: pd.DataFrame, period: Any) -> bool:
    """Tell whether a column of periods is plain text, which has no order of its own."""
    kinds = table.dtypes[check.vector(period)]
    return any(kind.kind in "OU" and not isinstance(kind, pd.CategoricalDtype) for kind in kinds)


def _in_time(table: pd.DataFrame, time: str, periods: Positions, count: int) -> Positions:
    """Return the order of periods that follow each other in time, as "pre" and "post" do."""
    try:
        codes, levels = times(table, time)
    except TypeError, ValueError:
        return np.arange(count)
    dated = (codes >= 0) & (periods >= 0)
    ranks = pd.Series(pd.factorize(levels, sort=True)[0][codes[dated]])
    ends = ranks.groupby(periods[dated]).agg(["min", "max"]).sort_values(["min", "max"])
    follow = (ends["min"].to_numpy()[1:] >= ends["max"].to_numpy()[:-1]).all()
    return ends.index.to_numpy(np.int64) if follow and len(ends) == count else np.arange(count)


def _named(
    table: pd.DataFrame, periods: Mapping[Any, Any], time: str, rows: Positions
) -> list[Positions]:
    if not periods:
        raise ValueError("period must name at least one period, or be None")
    check_names("period", periods)
    parts, dated = [], None
    for name, given in periods.items():
        argument, rule = f'period "{name}"', _as_rule(given)
        if isinstance(rule, str | pd.Series | np.ndarray):
            parts.append(rows[matching(table, argument, rule)[rows]])
            continue
        if dated is None:
            codes, levels = times(table, time)
            dated = known(rows, codes, time)
        parts.append(dated[_within(levels, argument, rule)[codes[dated]]])
    return parts


def _as_rule(rule: Any) -> Any:
    """Return the other ways to write a span as `(first, last)`, and anything else as it is."""
    if isinstance(rule, str):
        return span_in(rule) or rule
    if isinstance(rule, Real):
        return rule, rule
    if isinstance(rule, list | np.ndarray) and pd.api.types.infer_dtype(rule) == "integer":
        # Only for a run of years do all readings agree: two others would be the ends of a span.
        return (rule[0], rule[-1]) if (np.diff(rule) == 1).all() else list(rule)
    return rule


def _within(levels: "pd.Index[Any]", argument: str, span: Any) -> Flags:
    is_dated = isinstance(levels, pd.DatetimeIndex)
    if isinstance(span, range | set | frozenset):
        return np.asarray((pd.DatetimeIndex(levels).year if is_dated else levels).isin(span))
    if not _is_pair(span):
        raise TypeError(
            f"{argument} must be (first, last), a range or set of years, or a query, "
            f"got {check.shown(span)}"
        )
    first, last = (_ends(argument, bound, is_dated) for bound in span)
    if first and last and first[0] > last[1]:
        raise ValueError(f"{argument} ends before it starts: give (first, last)")
    inside = np.ones(len(levels), dtype=bool)
    if first:
        inside &= levels >= first[0]
    if last:
        inside &= levels <= last[1]
    return inside


def _ends(argument: str, bound: Any, is_dated: bool) -> tuple[Any, Any] | None:
    """Return the first and last moment of a bound, so that 1991 takes in all of that year."""
    if bound is None:
        return None
    try:
        if not is_dated:
            return float(bound), float(bound)
        unit = pd.Period(re.sub(r"^(\d{4})(\d\d)$", r"\1-\2", label(bound)))  # 201911 is a month
        return unit.start_time, unit.end_time
    except TypeError, ValueError:
        kind = "years or dates" if is_dated else "numbers, as its time column is"
        raise ValueError(f"the ends of {argument} must be {kind}, got {bound!r}") from None
