"""Times of statements, and the periods that hold them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from polisemi.core import check
from polisemi.core.arrays import Flags, Positions
from polisemi.core.labels import label
from polisemi.core.messages import listing
from polisemi.methods.spectrum.scopes import coded, column, groups, known, matching


def times(table: pd.DataFrame, time: str) -> "tuple[Positions, pd.Index[Any]]":
    """Code a column of numbers or local dates, either of which may be spelt as text."""
    codes, levels = coded(column(table, "time", time))
    if levels.dtype.kind in "iuf":
        return codes, levels
    if isinstance(levels, pd.DatetimeIndex):
        return codes, levels.tz_localize(None)
    spelt = levels.astype(str)
    if not (values := pd.Index(pd.to_numeric(pd.Series(spelt), errors="coerce"))).hasnans:
        return codes, values
    local = spelt.str.replace(r"(:[\d.]+) ?(?:Z|[+-]\d\d:?\d\d)$", r"\1", regex=True)
    if (dates := pd.to_datetime(local, format="ISO8601", errors="coerce")).hasnans:
        raise ValueError(
            f'column "{time}" must hold numbers, or dates such as 1990-12-31, '
            f'but has "{spelt[dates.isna()][0]}": correct it, or give another column as time'
        )
    return codes, dates


def years(table: pd.DataFrame, time: str) -> "tuple[Positions, pd.Index[Any]]":
    """Code a column of times in rising order, with dates taken by the year."""
    codes, levels = times(table, time)
    merged, levels = pd.factorize(
        levels.year if isinstance(levels, pd.DatetimeIndex) else levels, sort=True
    )
    return np.append(merged, -1)[codes], levels.rename(time)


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
        found = codes[rows].astype(np.int64)
        picked = np.arange(len(names)) if scope is None else codes[scope & (codes >= 0)]
        expected = np.bincount(picked, minlength=len(names)) > 0
    if len(empty := names[expected & (np.bincount(found, minlength=len(names)) == 0)]):
        raise ValueError(
            f"no statement on these themes is in the period {listing(empty)}: "
            "widen it, or leave it out of period or subset"
        )
    return rows, found, names


def _named(
    table: pd.DataFrame, periods: Mapping[Any, Any], time: str, rows: Positions
) -> list[Positions]:
    if not periods:
        raise ValueError("period must name at least one period, or be None")
    parts, dated = [], None
    for name, rule in periods.items():
        argument = f'period "{name}"'
        if isinstance(rule, str | pd.Series | np.ndarray):
            parts.append(rows[matching(table, argument, rule)[rows]])
            continue
        if dated is None:
            codes, levels = times(table, time)
            dated = known(rows, codes, time)
        parts.append(dated[_within(levels, argument, rule)[codes[dated]]])
    return parts


def _within(levels: "pd.Index[Any]", argument: str, span: Any) -> Flags:
    is_dated = isinstance(levels, pd.DatetimeIndex)
    if isinstance(span, range | set | frozenset):
        return np.asarray((pd.DatetimeIndex(levels).year if is_dated else levels).isin(span))
    if not isinstance(span, tuple | list) or len(span) != 2:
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
        unit = pd.Period(label(bound))
        return unit.start_time, unit.end_time
    except (TypeError, ValueError):
        kind = "years or dates" if is_dated else "numbers, as its time column is"
        raise ValueError(f"the ends of {argument} must be {kind}, got {bound!r}") from None
