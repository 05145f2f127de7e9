"""Reading dates as people type them in tables."""

from typing import Any

import pandas as pd

_CLOCK = r"[T ]\d\d?:\d\d.*$"
_YEAR = r"(?<!\d)((?:1[0-9]|20)[0-9]{2})(?:\d{4})?(?!\d)"
_FORMATS = ("%Y-%m-%d", "%Y-%m", "%Y%m%d", "%d-%B-%Y", "%d-%b-%Y", "%B-%d-%Y", "%b-%d-%Y", "%B-%Y")
_DAY_FIRST, _MONTH_FIRST = "%d-%m-%Y", "%m-%d-%Y"
_LONGEST = 30  # characters of a date
_FITTING = 0.95  # the share of the values with a year that a format must fit


def as_dates(name: str, values: "pd.Series[Any]") -> "pd.Series[Any] | None":
    """Return the values as dates, by the one format that fits them, or None if they are no dates.

    If no format fits, or the day could as well be the month, return only their years.
    """
    if isinstance(values.dtype, pd.PeriodDtype):
        return pd.Series(values.dt.to_timestamp())
    if values.dtype.kind == "M":
        return pd.Series(values.dt.tz_localize(None))
    text = _as_text(values).str.removesuffix(".0")
    years = text.str.extract(_YEAR, expand=False).astype(float)
    # Numbers stay numbers, unless they have the eight digits of a date.
    if text[years.notna()].str.fullmatch(r"-?\d*\.\d+|-?\d{4}").all():
        return None
    dotted = text.str.contains(".", regex=False).any()  # which goes with the day first
    text = text.str.replace(r"[-/., ]+", "-", regex=True).mask(text.str.fullmatch(r"\d{1,7}"))
    read = {
        layout: pd.to_datetime(text, format=layout, errors="coerce")
        for layout in (*_FORMATS, _DAY_FIRST, _MONTH_FIRST)
    }
    best = max(read, key=lambda layout: read[layout].count())
    dates, swapped = read[best], read[_MONTH_FIRST]
    unsure = best == _DAY_FIRST and not dotted and swapped.count() == dates.count()
    if dates.count() >= _FITTING * years.count() and (not unsure or dates.equals(swapped)):
        return dates
    if years.nunique() < 2 and text[years.notna()].nunique() > 1:
        raise ValueError(
            f'docvar "{name}" has dates such as "{values[years.notna()].iloc[0]}", of which only '
            "the year is certain: write them as year-month-day"
        )
    return years


def numbered(values: "pd.Series[Any]") -> "pd.Series[float]":
    """Return the one number in each value such as "68th" or "Wave 2"."""
    return _as_text(values).str.extract(r"^\D*([0-9]+)\D*$", expand=False).astype(float)


def _as_text(values: "pd.Series[Any]") -> "pd.Series[str]":
    text = values.astype(object).astype(str).str.replace(_CLOCK, "", regex=True)
    return text.where(text.str.len() <= _LONGEST)
