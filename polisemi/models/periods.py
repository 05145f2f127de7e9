"""When documents are from: years or other numbers, dates, or an ordered factor."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.core import check
from polisemi.core.arrays import Floats, Positions
from polisemi.core.grouping import per_document
from polisemi.core.labels import label
from polisemi.core.messages import listing, plural

INTERVALS = {"year": "Y", "quarter": "Q", "month": "M", "week": "W", "day": "D"}
Interval = str | float | None


def document_times(x: Dfm, time: Any, like: "pd.Series[Any] | None" = None) -> "pd.Series[Any]":
    """Return a docvar, or a value for each document, as times of which none is missing.

    They are of the same kind as the times `like`, if those are given.
    """
    values = per_document(x.documents, "time", time)
    times = (as_times(values) if like is None else times_like(values, like)).rename(None)
    if times.hasnans:
        missing = x.documents.index[times.isna().to_numpy()]
        raise ValueError(
            f"the time is missing for {plural(len(missing), 'document')} ({listing(missing, 3)}): "
            "fill it in, or leave those documents out"
        )
    return times.set_axis(x.documents.index)


def times_like(values: "pd.Series[Any]", like: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return values as times of a model's kind. Among dates, a year stands for its first day."""
    kind, values = kind_of(like), values.astype(object)
    if kind == "levels":
        codes = like.cat.categories.get_indexer(values.map(label, na_action="ignore"))
        times = pd.Series(pd.Categorical.from_codes(codes, dtype=like.dtype), values.index)
    elif kind_of(times := as_times(values)) != kind:
        times = _as_dates(times.astype("str")) if kind == "dates" else times.where(values.isna())
    if len(odd := values[values.notna() & times.isna()].unique()):
        raise ValueError(
            f"the model's times are {kind}, such as {listing(spelt(distinct(like)[1]), 4)}, and do "
            f"not include {listing(odd, 3)}"
        )
    return times


def as_times(values: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return numbers, dates without a time zone, or an ordered categorical."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        if values.cat.ordered:
            return values.cat.rename_categories(label)
        values = values.astype(object)
    kind = pd.api.types.infer_dtype(values.dropna())
    if kind == "period":
        return pd.Series(pd.PeriodIndex(values).to_timestamp())
    if kind in ("date", "datetime", "datetime64"):
        return _as_dates(values)
    if kind in ("string", "mixed", "mixed-integer"):
        values = values.astype("str").str.strip().replace("", None)
    numbers = pd.to_numeric(values.astype(object), errors="coerce").astype(float)
    if kind != "boolean" and not kind.startswith("timedelta") and numbers.count() == values.count():
        numbers = numbers.where(np.isfinite(numbers))
        return numbers.astype(np.int64) if (numbers % 1 == 0).all() else numbers
    dates = _as_dates(values.astype("str"))
    if dates.count() == values.count():
        return dates
    odd = values[values.notna() & dates.isna() & numbers.isna()]
    raise ValueError(
        "time must hold numbers, dates such as 2020-01-31, or an ordered factor, got "
        f"{listing((odd if len(odd) else values).dropna().unique(), 3)}: correct those, number "
        "the periods, or in Python give their order with pd.Categorical(..., ordered=True)"
    )


def _as_dates(values: "pd.Series[Any]") -> "pd.Series[Any]":
    try:
        dates = pd.to_datetime(values, format="ISO8601", errors="coerce")
    except ValueError:  # several time zones
        dates = pd.to_datetime(values, format="ISO8601", errors="coerce", utc=True)
    return dates.dt.tz_localize(None).astype("datetime64[us]")


def kind_of(times: "pd.Series[Any] | pd.Index[Any]") -> str:
    """Name what `as_times` returned."""
    if isinstance(times.dtype, pd.CategoricalDtype):
        return "levels"
    return "dates" if times.dtype.kind == "M" else "numbers"


def floored(times: "pd.Series[Any]", interval: Interval) -> "pd.Series[Any]":
    """Move each time back to the start of its interval."""
    if interval is None:
        return times
    if kind_of(times) == "dates":
        unit = INTERVALS[check.choice("for dates, interval", interval, list(INTERVALS))]
        return times.dt.to_period(unit).dt.start_time.astype(times.dtype)
    if kind_of(times) == "levels":
        raise ValueError("interval does not apply to an ordered factor: join its levels instead")
    if not 0 < (width := check.number("for numbers such as years, interval", interval)) < np.inf:
        raise ValueError(f"interval must be above 0, got {check.shown(interval)}")
    steps = np.floor(np.round(times / width, 9))  # 0.3 / 0.1 is just under 3
    return as_times(pd.Series(steps * width).round(9))


def distinct(times: "pd.Series[Any]") -> "tuple[Positions, pd.Index[Any]]":
    """Return the place of each time among the periods that occur, and those periods in order."""
    codes, periods = pd.factorize(times, sort=True)
    return codes.astype(np.int64), pd.Index(periods, name="period")


def members(codes: Positions, count: int) -> list[Positions]:
    """Return the rows that each of `count` periods has."""
    ends = np.cumsum(np.bincount(codes, minlength=count))
    return np.split(np.argsort(codes, kind="stable"), ends[:-1])


def positions(periods: "pd.Index[Any]") -> Floats:
    """Place periods on a line. A factor's unused levels leave gaps, as missing years do."""
    if isinstance(periods, pd.CategoricalIndex):
        return periods.codes.astype(float)
    values = periods.to_numpy()
    return (values.astype("datetime64[us]") if kind_of(periods) == "dates" else values).astype(
        float
    )


def spelt(periods: "pd.Index[Any]") -> list[str]:
    """Return periods as text. Dates go without their day or month where all are the first."""
    names = [label(period) for period in periods]
    for _ in range(2 * (kind_of(periods) == "dates")):
        if all(name.endswith("-01") for name in names):
            names = [name.removesuffix("-01") for name in names]
    return names
