"""Reading dates as people type them in tables."""

from typing import Any

import pandas as pd

_CLOCK = r"[T ]\d\d?:\d\d.*$"
_HAS_YEAR = r"(?:^|\D)(?:1\d|20)\d\d(?:\D|$)|^(?:1\d|20)\d{6}$"
_FORMATS = ("%Y-%m-%d", "%Y-%m", "%Y%m%d", "%d-%B-%Y", "%d-%b-%Y", "%B-%d-%Y", "%b-%d-%Y", "%B-%Y")
_DAY_FIRST, _MONTH_FIRST = "%d-%m-%Y", "%m-%d-%Y"


def as_dates(name: str, values: "pd.Series[Any]") -> "pd.Series[Any] | None":
    """Return the values as dates, by the one format that fits the most of them, or None.

    If the day could as well be the month in all of them, return only their years.
    """
    if values.dtype.kind == "M":
        return values.dt.tz_localize(None)
    text = values.astype(object).astype(str).str.replace(_CLOCK, "", regex=True)
    text = text.str.removesuffix(".0") if values.dtype.kind == "f" else text
    if not text.str.contains(_HAS_YEAR).any():
        return None
    # A decimal year is a number, and dots between three numbers mean that the day is first.
    text = text.mask(text.str.fullmatch(r"\d+\.\d+|\d{1,7}"))
    dotted = text.str.contains(".", regex=False).any()
    text = text.str.replace(r"[-/., ]+", "-", regex=True)
    read = {
        layout: pd.to_datetime(text, format=layout, errors="coerce")
        for layout in (*_FORMATS, _DAY_FIRST, _MONTH_FIRST)
    }
    best = max(read, key=lambda layout: read[layout].count())
    dates, swapped = read[best], read[_MONTH_FIRST]
    if best == _DAY_FIRST and not dotted and swapped.count() == dates.count():
        if dates.equals(swapped):
            return dates
        if dates.dt.year.nunique() < 2:
            raise ValueError(
                f'docvar "{name}" has dates such as "{values[dates.notna()].iloc[0]}", whose day '
                "and month cannot be told apart: write them as year-month-day"
            )
        return dates.dt.year
    return dates if dates.count() else None
