"""The one reader of times: numbers, or dates as people type them in tables."""

from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from polisemi.frames.numbers import to_numbers
from polisemi.interface.old_pandas import IS_OLD

_ZONE = r"(:[\d.]+) ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)$"
_CLOCK = r",?(?:T| at | )\d\d?:\d\d.*$"
_WEEKDAY = r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? "
_YEAR_AFTER_CLOCK = r"^(\w+ +\d+) \d\d:\d\d:\d\d(?: \S+)? (\d{4})$"  # as X and Unix write it
_ORDINAL = r"(\d)(?:st|nd|rd|th)\b"
_FAR_YEAR = r"(?:^|\D)(?:0\d|1[0-6]|2[2-9]|[3-9]\d)\d\d"
_LAYOUTS = (
    *("%Y-%m-%d", "%m-%Y", "%d-%B-%Y", "%d-%b-%Y", "%B-%d-%Y", "%b-%d-%Y", "%B-%Y", "%b-%Y"),
    *("%d%b%Y", "%Ym%m", "%YM%m", "%Y年%m月%d日", "%Y年%m月", "%Y-%b-%d", "%Y-%b", "%Y-%B"),
)
_YEAR, _MONTH = r"(?:1[6-9]|20)\d\d", r"(?:0?[1-9]|1[0-2])"
_COMPACT = r"(?:1\d|20)\d{6}"  # 20200131
_DAY_COUNTS = 10_000, 80_000  # 1927 to 2119 in Excel

# What all values of such a column match, and what at least one does: 11.2019, and 2019.11.
MONTHS_LIKE_DECIMALS = (
    (rf"{_MONTH}\.{_YEAR}", ".*"),
    (rf"{_YEAR}\.{_MONTH}", r".*\.\d\d"),
)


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
    numbers = to_numbers(plain).astype(float)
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
    if (months := _months(what, text[numbers.notna()], values.dtype.kind == "f")) is not None:
        times = as_dates(months.reindex(text.index), "%Y-%m").fillna(_dates(text[numbers.isna()]))
    elif is_compact or numbers.hasnans:
        dates = _dates(text)
        if dates[numbers.isna()].count() or 0 < numbers.count() == dates.count() * is_compact:
            times = dates
    return pd.Series(times.array.take(codes, allow_fill=True), values.index, name=values.name)


def dates_if_all(values: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return dates if all values are dates, periods or such text, and otherwise the values."""
    kind = pd.api.types.infer_dtype(values)
    is_spelt = kind == "string" and to_numbers(values).count() < values.count()
    if is_spelt or kind in ("datetime64", "datetime", "date", "period"):
        with suppress(ValueError):
            times = read_times("", values)
            if times.dtype.kind == "M" and times.count() == values.count():
                return times
    return values


def _months(what: str, text: "pd.Series[str]", are_floats: bool) -> "pd.Series[str] | None":
    """Spell numbers as year-month if all are months: 201911, 11.2019 or 2019.11.

    A spreadsheet drops the last zeros of a decimal, so 10.202 is October 2020.
    """
    if text.empty:
        return None
    if text.str.fullmatch(rf"{_YEAR}(?:0[1-9]|1[0-2])").all():
        return text.str[:4] + "-" + text.str[4:]
    if not text.str.fullmatch(r"\d+\.\d{1,4}").all():
        return None
    before, after = (part for _, part in text.str.split(".", expand=True).items())
    years = after.str.ljust(4, "0")
    if before.str.fullmatch(_MONTH).all() and years.str.fullmatch(_YEAR).all():
        return years + "-" + before if after.str.len().max() > 2 else None
    every, one = MONTHS_LIKE_DECIMALS[1]
    if not (text.str.fullmatch(every).all() and text.str.fullmatch(one).any()):
        return None
    if after.str.startswith("0").any() and after.str.fullmatch(r"\d\d|1").all():
        after = after.replace("1", "10")
    elif are_floats and (after == "1").any():
        raise ValueError(
            f"{what} has the number {text[after == '1'].iloc[0]}, which may be January or October: "
            "write the months as year-month, such as 2020-01"
        )
    return before + "-" + after


def _periods(parts: "pd.Series[str]") -> "pd.Series[Any]":
    """Return the first days of quarters, half-years and ISO weeks: 2019q4, Q4-2019, 2019-W03."""
    parts = parts.str.upper().str.replace(r"^([QH]\d)-?(\d{4})$", r"\2\1", regex=True)
    found = parts.str.extract(r"^(\d{4})-?([QHW])(\d\d?)$")
    year, unit, number = found[0], found[1], found[2]
    months = (number.astype(float) - 1) * unit.map({"Q": 3, "H": 6}).astype(float) + 1
    starts = as_dates(year + "-" + months.astype("Int64").astype("str"), "%Y-%m")
    return starts.fillna(as_dates((year + " " + number + " 1").where(unit == "W"), "%G %V %u"))


def _dates(text: "pd.Series[str]") -> "pd.Series[Any]":
    local = text.str.replace(_ZONE, r"\1", regex=True)
    dates = as_dates(local.where(local.str.fullmatch(r"\d{4}[-/.\d T:,]*")), "ISO8601")
    if not (dates.isna() & text.str.contains(r"\d{4}")).any():  # all other spellings have a year
        return dates
    typed = text.str.replace(_WEEKDAY, "", regex=True)
    typed = typed.str.replace(_YEAR_AFTER_CLOCK, r"\1 \2", regex=True)
    typed = typed.str.replace(_CLOCK, "", regex=True).str.replace(_ORDINAL, r"\1", regex=True)
    parts = typed.str.replace(r"[-/., ]+", "-", regex=True).str.replace("Sept-", "Sep-")
    dates = dates.fillna(_periods(parts))
    codes, days = pd.factorize(parts, use_na_sentinel=False)  # of which posts have far fewer
    for layout in _LAYOUTS:
        dates = dates.fillna(as_dates(pd.Series(days), layout).take(codes).set_axis(parts.index))
    day_first, month_first = as_dates(parts, "%d-%m-%Y"), as_dates(parts, "%m-%d-%Y")
    # One value such as 31/01/2020 settles the order for all. Dots go with the day first.
    only_day = (day_first.notna() & month_first.isna()).any()
    only_month = (month_first.notna() & day_first.isna()).any()
    if only_day != only_month:
        return dates.fillna(day_first if only_day else month_first)
    is_sure = typed.str.contains(".", regex=False) | (day_first == month_first)
    return dates if only_day else dates.fillna(day_first.where(is_sure))


def as_dates(text: "pd.Series[str]", layout: str) -> "pd.Series[Any]":
    """Read text in one of strptime's layouts, or in "ISO8601". What does not fit is missing."""
    text = text.mask(text.isin(("now", "today")))  # which pandas reads in any format
    dates = pd.to_datetime(text, format=layout, errors="coerce").astype("datetime64[us]")
    if IS_OLD:  # which reads only the years 1678 to 2261
        is_iso = layout == "ISO8601"
        for place in np.flatnonzero(text.str.contains(_FAR_YEAR, na=False) & dates.isna()):
            with suppress(ValueError):
                typed = text.iloc[place]
                far = datetime.fromisoformat(typed) if is_iso else datetime.strptime(typed, layout)
                dates.iloc[int(place)] = pd.Timestamp(far)
    return dates
