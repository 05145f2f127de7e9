"""The one reader of times: numbers, or dates as people type them in tables."""

from typing import Any

import numpy as np
import pandas as pd

_ZONE = r"(:[\d.]+) ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)$"
_CLOCK = r",?[T ]\d\d?:\d\d.*$"
_ORDINAL = r"(?<=\d)(?:st|nd|rd|th)\b"
_IN_WORDS = ("%d-%B-%Y", "%d-%b-%Y", "%B-%d-%Y", "%b-%d-%Y", "%B-%Y", "%b-%Y")
_COMPACT = r"(?:1\d|20)\d{6}"  # 20200131
_DAY_COUNTS = 10_000, 80_000  # 1927 to 2119 in Excel


def read_times(what: str, values: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return floats, or dates on the local clock. A value that is not surely one is missing.

    `what` names the values in an error.
    """
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.to_timestamp()
    if isinstance(values.dtype, pd.ArrowDtype):  # whose dates have no tz_localize()
        values = values.astype(object)
    if values.dtype.kind == "M":
        return pd.Series(values.dt.tz_localize(None).astype("datetime64[us]"))
    codes, distinct = pd.factorize(values)
    text = pd.Series(distinct.astype(object).astype("str")).str.strip()
    plain = pd.Series(distinct) if values.dtype.kind in "iuf" else text.astype(object)
    numbers = pd.to_numeric(plain, errors="coerce").astype(float)
    numbers = numbers.where(np.isfinite(numbers))
    # Excel counts days from 1900 or 1904, Stata from 1960 and R from 1970.
    if numbers.count() and numbers.dropna().between(*_DAY_COUNTS).all():
        raise ValueError(
            f"{what} has numbers such as {numbers.dropna().iloc[0]:.10g}, which look like dates "
            "that lost their format: show them as dates in the spreadsheet and save it again, or "
            "write them as year-month-day. If they are not dates, number the periods from 1"
        )
    text = text.str.removesuffix(".0")
    is_compact = text[numbers.notna()].str.fullmatch(_COMPACT).all()
    times = numbers
    if is_compact or numbers.hasnans:
        dates = _dates(text)
        if dates[numbers.isna()].count() or 0 < numbers.count() == dates.count() * is_compact:
            times = dates
    return pd.Series(times.array.take(codes, allow_fill=True), values.index, name=values.name)


def _dates(text: "pd.Series[str]") -> "pd.Series[Any]":
    local = text.str.replace(_ZONE, r"\1", regex=True)
    dates = _read(local.where(local.str.fullmatch(r"\d{4}[-/.\d T:,]*")), "ISO8601")
    if not dates.hasnans:
        return dates
    typed = text.str.replace(_CLOCK, "", regex=True).str.replace(_ORDINAL, "", regex=True)
    parts = typed.str.replace(r"[-/., ]+", "-", regex=True)
    for layout in ("%Y-%m-%d", *_IN_WORDS):
        dates = dates.fillna(_read(parts, layout))
    day_first, month_first = _read(parts, "%d-%m-%Y"), _read(parts, "%m-%d-%Y")
    # One value such as 31/01/2020 settles the order for all. Dots go with the day first.
    only_day = (day_first.notna() & month_first.isna()).any()
    only_month = (month_first.notna() & day_first.isna()).any()
    if only_day != only_month:
        return dates.fillna(day_first if only_day else month_first)
    is_sure = typed.str.contains(".", regex=False) | (day_first == month_first)
    return dates if only_day else dates.fillna(day_first.where(is_sure))


def _read(text: "pd.Series[str]", layout: str) -> "pd.Series[Any]":
    text = text.mask(text.isin(("now", "today")))  # which pandas reads in any format
    return pd.to_datetime(text, format=layout, errors="coerce").astype("datetime64[us]")
