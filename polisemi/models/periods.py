"""When documents are from: years or other numbers, dates, or an ordered factor."""

from typing import Any, Protocol

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats, Positions
from polisemi.display.labels import label
from polisemi.frames.dates import as_dates, read_times
from polisemi.frames.numbers import to_numbers
from polisemi.interface import check
from polisemi.interface.messages import arg, listing, plural, worded
from polisemi.objects.documents import Documents
from polisemi.objects.grouping import per_document

INTERVALS = {"year": "Y", "quarter": "Q", "month": "M", "week": "W", "day": "D"}
_COMPACT_DATES = 10_000_101  # numbers from here on may be dates, such as 20200131
Interval = str | float | None


class HasDocuments(Protocol):
    @property
    def documents(self) -> Documents: ...


def document_times(
    x: HasDocuments, time: Any, like: "pd.Series[Any] | None" = None
) -> "pd.Series[Any]":
    """Return a docvar, or a value for each document, as times of which none is missing.

    They are of the same kind as the times `like`, if those are given.
    """
    values = per_document(x.documents, "time", time)
    times = (_read(values) if like is None else times_like(values, like)).rename(None)
    if times.hasnans:
        missing = x.documents.name_index[times.isna().to_numpy()]
        raise ValueError(
            f"the time is missing for {plural(len(missing), 'document')} ({listing(missing, 3)}): "
            "fill it in, or leave those documents out"
        )
    return times.set_axis(x.documents.index)


def times_like(values: "pd.Series[Any]", like: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return values as times of a model's kind. Among dates, a year stands for its first day."""
    kind, values = kind_of(like), values.astype(object).infer_objects()
    if kind == "levels":
        levels = like.cat.categories
        codes = levels.get_indexer(pd.Index(values.map(label, na_action="ignore")))
        times = pd.Series(pd.Categorical.from_codes(codes, levels, ordered=True), values.index)
    elif kind_of(times := _read(values) if kind == "dates" else _as_numbers(values)) != kind:
        years = times.astype("str") if kind == "dates" else pd.Series(None, values.index, "str")
        times = as_dates(years, "%Y")
    if len(odd := values[values.notna() & times.isna()].unique()):
        raise ValueError(
            f"the model's times are {kind}, such as {listing(spelt(distinct(like)[1]), 4)}, and do "
            f"not include {listing(odd, 3)}"
        )
    return times


def _read(values: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return a user's times, among which numbers may be dates too, as 201911 is."""
    if values.dtype.kind in "iuf" and kind_of(dates := read_times("time", values)) == "dates":
        return dates
    return as_times(values)


def _as_numbers(values: "pd.Series[Any]") -> "pd.Series[Any]":
    """Keep numbers as they are, for a model that has them as its times."""
    numbers = to_numbers(values) if values.dtype.kind == "O" else values
    return as_times(numbers if numbers.count() == values.count() else values)


def as_times(values: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return numbers, dates without a time zone, or an ordered categorical."""
    if isinstance(values.dtype, pd.CategoricalDtype) and values.cat.ordered:
        return values.cat.rename_categories(label)
    if values.dtype.kind in "iuf" and not (values.abs() >= _COMPACT_DATES).any():
        times = values.astype(float)
    else:
        is_arrow = isinstance(values.dtype, pd.ArrowDtype)  # whose dates have no time zone to drop
        times = read_times("time", values.astype(object) if is_arrow else values)
        unread = values[times.isna() & values.notna()].astype("str")
        if len(odd := unread[unread.str.strip() != ""].unique()):
            raise ValueError(
                worded(
                    t"{arg('time')} must hold numbers, dates such as 2020-01-31, or an ordered "
                    t"factor, got {listing(odd, 3)}: correct those, number the periods, or in "
                    t"Python give their order with pd.Categorical(..., ordered=True)"
                )
            )
    return whole(times)


def whole(times: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return times as integers if they are all whole numbers, as years are."""
    are_whole = times.dtype.kind == "f" and ((times % 1 == 0) & (times.abs() < 2**53)).all()
    return times.astype(np.int64) if are_whole else times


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
        if not (unit := INTERVALS.get(str(interval))):
            choices = f"one of {listing(INTERVALS)}, got {check.shown(interval)}"
            raise ValueError(worded(t"for dates, {arg('interval')} must be {choices}"))
        return pd.Series(times.dt.to_period(unit).dt.start_time, dtype=times.dtype)
    if kind_of(times) == "levels":
        fix = "join its levels instead"
        raise ValueError(worded(t"{arg('interval')} does not apply to an ordered factor: {fix}"))
    if isinstance(interval, str):
        problem = t"{arg('interval')} must be a number, got {check.shown(interval)}"
        raise TypeError(worded(t"for numbers such as years, " + problem))
    if not 0 < (width := check.number("interval", interval)) < np.inf:
        raise ValueError(worded(t"{arg('interval')} must be above 0, got {check.shown(interval)}"))
    steps = np.floor(np.round(times / width, 9))  # 0.3 / 0.1 is just under 3
    return as_times(pd.Series(steps * width).round(9))


def distinct(times: "pd.Series[Any]") -> "tuple[Positions, pd.Index[Any]]":
    """Return the place of each time among the periods that occur, and those periods in order."""
    codes, periods = pd.factorize(times, sort=True)
    return codes.astype(np.int64), pd.Index(periods, name="period")


def members(codes: Positions, count: int) -> list[Positions]:
    """Return the rows that each of `count` periods has."""
    ends = np.cumsum(np.bincount(codes, minlength=count))
    return np.split(np.argsort(codes, kind="stable"), ends)[:-1]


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
