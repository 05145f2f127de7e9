"""Docvars as the groups and periods of a plot or report, however they were typed."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Positions
from polisemi.display.labels import as_factor
from polisemi.frames.dates import read_times
from polisemi.frames.numbers import to_numbers
from polisemi.interface import check
from polisemi.interface.messages import arg, listing, suggestion, warn, worded
from polisemi.text import strings

_MOST_DATES, _MOST_NUMBERS = 120, 250  # periods, beyond which they are made longer
_USABLE = 0.5  # the share of a docvar's filled cells that must be times
_LONGEST_DATE = 40
_YEAR = r"(?:^|\D)((?:1[0-9]|20)[0-9]{2})(?:\D|$)"
_NUMBERED = r"^\D*([0-9]+)\D*$"  # "68th" or "Wave 2"


@dataclass(frozen=True)
class Split:
    """A docvar's `levels` in order, and each row's place among them, or -1.

    Periods that are dates or numbers keep that type. `labels` spells the levels.
    """

    name: str
    codes: Positions
    levels: "pd.Index[Any]"
    labels: list[str]

    @classmethod
    def of(cls, name: str, values: "pd.Series[Any]") -> "Split":
        """Split by values as they are, in the order in which they first occur."""
        codes, levels = pd.factorize(values)
        return cls(name, codes, pd.Index(levels), list(map(str, levels)))

    def sizes(self) -> Positions:
        """Return the number of rows in each level."""
        return np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]


def check_docvars(docvars: pd.DataFrame, *, by: str | None = None, time: str | None = None) -> None:
    """Raise the error, if any, that a report with these docvars would raise."""
    if by is not None:
        groups(docvars, by)
    if time is not None:
        with warnings.catch_warnings(action="ignore"):  # the report gives them
            periods(docvars, time)


def groups(docvars: pd.DataFrame, name: str) -> Split:
    """Split the rows by the values of a docvar. Spaces around a value do not count."""
    codes, values = distinct(docvars, "by", name)
    if values.dtype == "str" or values.dtype.kind == "f":
        values = _in_order(values)
    places, names = as_factor(values)
    used, places = np.unique(np.append(places, -1), return_inverse=True)
    levels = strings.to_index(names.take(used[1:]))
    return Split(name, (places - 1)[codes], levels, levels.tolist())


def own_periods(times: Any, name: str | None) -> Split:
    """Split the times of a dynamic model, which came from the docvar `name` if there is one."""
    return periods(pd.DataFrame({name or "period": times}), name or "period")


def periods(docvars: pd.DataFrame, name: str) -> Split:
    """Split the rows by dates, numbers or the levels of an ordered categorical."""
    codes, values = distinct(docvars, "time", name)
    if isinstance(values.dtype, pd.CategoricalDtype) and values.cat.ordered:
        return groups(docvars, name)
    times, doubt = as_times(name, values, codes, _USABLE)
    if doubt:
        warn(doubt)
    if times.dtype.kind == "M":
        for unit in "DMY":
            starts = times.dt.to_period(unit)
            if starts.nunique() <= _MOST_DATES:
                break
        if unit != "Y":
            places, found = pd.factorize(starts, sort=True)
            dates = pd.PeriodIndex(found).to_timestamp()
            return Split(name, np.append(places, -1)[codes], dates, list(map(str, found)))
        times = times.dt.year
    width = 0.0
    if times.nunique() > _MOST_NUMBERS:
        width = 10.0 ** np.ceil(np.log10((times.max() - times.min()) / _MOST_NUMBERS))
        times = times // width * width
    places, levels = pd.factorize(times.astype(float), sort=True)
    labels = [f"{'from ' if width else ''}{level:.12g}" for level in levels]
    return Split(name, np.append(places, -1)[codes], levels, labels)


def distinct(docvars: pd.DataFrame, option: str, name: str) -> tuple[Positions, "pd.Series[Any]"]:
    """Return each row's place among a docvar's distinct values, and those, with blanks missing."""
    if check.text(option, name) not in docvars:
        fix = suggestion(name, docvars.columns)
        raise ValueError(worded(t"{arg(option, name)} names no docvar: {fix}"))
    try:
        codes, found = pd.factorize(docvars[name])
    except TypeError, NotImplementedError:
        raise TypeError(
            f'docvar "{name}" holds lists: give {option} one of single values'
        ) from None
    values = pd.Series(found)
    if pd.api.types.infer_dtype(values) in ("string", "mixed", "mixed-integer"):
        values = values.astype(str).str.strip().replace("", None)
    if values.isna().all():
        raise ValueError(f'docvar "{name}" is empty: give {option} another')
    return codes, values


def _in_order(values: "pd.Series[Any]") -> "pd.Series[Any]":
    """Put "2" before "10", "31/01/2020" before "01/02/2020", and 11.2019 before 1.2020."""
    try:
        keys = read_times("", values)
    except ValueError:  # numbers that are no sure dates still have their order
        keys = to_numbers(values)
    if keys.count() < values.count() or keys.dtype.kind == values.dtype.kind:
        return values
    return pd.Series(pd.Categorical(values, values[keys.sort_values().index].dropna().unique()))


def as_numbers(values: "pd.Series[Any]") -> "pd.Series[float] | None":
    if values.dtype.kind in "bMm":
        return None
    numbers = to_numbers(values.astype(object)).astype(float)
    return numbers.where(np.isfinite(numbers)) if numbers.notna().any() else None


def as_times(
    name: str, values: "pd.Series[Any]", codes: Positions, share: float
) -> tuple["pd.Series[Any]", str | None]:
    """Return dates or numbers, where over a `share` of rows hold them. The rest are missing.

    If only the years of some dates are certain, return years, and a warning that says so.
    """
    times, doubt = read_times(f'docvar "{name}"', values), None
    text = values.astype(object).astype("str")
    text = text.where(text.str.len() <= _LONGEST_DATE)
    years = text.str.extract(_YEAR, expand=False).astype(float)
    if len(unread := values[times.isna() & years.notna()]):
        times = years.fillna(times.dt.year if times.dtype.kind == "M" else times)
        doubt = (
            f'docvar "{name}" has dates such as "{unread.iloc[0]}", of which only the year is '
            "certain: write them as year-month-day"
        )
        if times.nunique() < 2 <= len(unread):
            raise ValueError(doubt)
    rows = np.bincount(codes + 1, minlength=len(values) + 1)[1:]
    for found in (times, text.str.extract(_NUMBERED, expand=False).astype(float)):
        if rows @ found.notna() > share * (rows @ values.notna()):
            return found, doubt
    raise ValueError(
        f'docvar "{name}" has values such as {listing(values.dropna(), 3)}, whose order in time is '
        "unknown: write them as years, as numbers, or as dates such as 2020-01-31"
    )
