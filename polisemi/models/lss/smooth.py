"""smooth_lss()."""

import datetime as dt
import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polisemi.frames.dates import dates_if_all
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, plural, suggestion, warn, worded
from polisemi.interface.types import OneOrMore
from polisemi.stats.local_regression import Engine, TooNarrowError, smoothed

type _Days = NDArray[np.datetime64]

_STEP = re.compile(r"(?:([1-9]\d{0,5}) )?(day|week|month|quarter|year)s?")
_DAYS, _MONTHS = {"day": 1, "week": 7}, {"month": 1, "quarter": 3, "year": 12}


@public
def smooth_lss(
    x: pd.DataFrame,
    lss_var: str = "fit",
    date_var: str = "date",
    *,
    span: float = 0.1,
    groups: OneOrMore[str] | None = None,
    from_: str | dt.date | None = None,
    to: str | dt.date | None = None,
    by: str | int = "day",
    engine: Engine = "loess",
    degree: int = 2,
) -> pd.DataFrame:
    """Return scores as a smooth curve over time. R: `LSX::smooth_lss()`.

    The table has each "date", its "time" in days from the first, the "fit", its standard error
    "se.fit", and the groups. That error takes the rows to be independent, so give one for each
    document and not for each sentence.

    Args:
        x: A table with a score and a date in each row. Rows that lack either are left out.
        lss_var: The column of scores.
        date_var: The column of dates.
        span: The share of the rows that each local fit uses. More is smoother.
        groups: Columns, for each of whose values a curve is made.
        from_: The curve's first date, and `to` its last. By default those of the table.
        by: The step: a number of days, or such as "day", "2 weeks", "month", "quarter" or "year".
        engine: R's smoother to follow. "loess" gives NaN beyond a group's own dates.
        degree: That of the local polynomial, 1 or 2.

    >>> days = pd.date_range("2020-01-01", "2020-12-31")
    >>> scores = pd.DataFrame({"date": days, "fit": [n / 100 + n % 2 for n in range(366)]})
    >>> ps.smooth_lss(scores, span=0.5, by="6 months").round({"fit": 1, "se.fit": 2})
            date   time  fit  se.fit
    0 2020-01-01    0.0  0.5    0.12
    1 2020-07-01  182.0  2.3    0.06
    """
    check.instance("x", x, pd.DataFrame, "pass docvars(x).assign(fit=predict(model, x))")
    keys = [] if groups is None else list(dict.fromkeys(check.texts("groups", groups)))
    for name in check.text("lss_var", lss_var), check.text("date_var", date_var), *keys:
        if name not in x:
            raise ValueError(f'x has no column "{name}": {suggestion(name, list(map(str, x)))}')
    if not pd.api.types.is_any_real_numeric_dtype(x[lss_var]):
        raise TypeError(f'the scores in "{lss_var}" must be numbers, got {x[lss_var].dtype}')
    if np.isinf(scores := x[lss_var].to_numpy(np.float64, na_value=np.nan)).any():
        raise ValueError(f'the scores in "{lss_var}" must be finite')
    if not 0 < check.number("span", span) < np.inf:
        raise ValueError(f"span must be above 0, got {span}")
    degree, days = check.integer("degree", degree, 1, 2), _days(f'"{date_var}"', x[date_var])
    if not (usable := ~np.isnan(scores) & ~np.isnat(days)).any():
        raise ValueError("no row of x has both a score and a date")
    first = np.nanmin(days) if from_ is None else _days("from_", pd.Series([from_]))[0]
    last = np.nanmax(days) if to is None else _days("to", pd.Series([to]))[0]
    grid = _sequence(first, last, by)
    times, at = (days - first).astype(np.float64), (grid - first).astype(np.float64)

    def curve(rows: Any, **labels: Any) -> pd.DataFrame:
        def too_narrow() -> str:
            group = "".join(f' where {key} is "{value[0]}"' for key, value in labels.items())
            size = f"{plural(len(rows), 'score')} on {plural(len(set(times[rows])), 'date')}"
            return worded(
                t"a span of {span} leaves too few dates for a local fit, of {size}{group}: "
                t"raise {arg('span')}, or take the mean of each date"
            )

        try:
            fit, error = smoothed(times[rows], scores[rows], at, span, degree, engine)
        except TooNarrowError:
            raise ValueError(too_narrow()) from None
        if (np.isnan(error) & ~np.isnan(fit)).any():
            warn(f"the curve has no standard errors, as {too_narrow()}")
        columns = {"date": grid.astype("datetime64[us]"), "time": at, "fit": fit, "se.fit": error}
        return pd.DataFrame(columns | labels)

    if not keys:
        return curve(np.flatnonzero(usable))
    if taken := {"date", "time", "fit", "se.fit"}.intersection(keys):
        raise ValueError(f'the result has its own column "{taken.pop()}": rename that group')
    table = x[keys].reset_index(drop=True)[usable]
    if len(lost := table) > len(table := table.dropna()):
        warn(f"{plural(len(lost) - len(table), 'row')} with no group left out")
    if table.empty:
        raise ValueError("no row of x has a score, a date and a group")
    curves = [  # as in R, the first column changes fastest
        curve(part.index, **{key: part[key].array[:1].repeat(len(grid)) for key in keys})
        for _, part in table.groupby(keys[::-1], observed=True)
    ]
    result = pd.concat(curves, ignore_index=True)
    for key in result.select_dtypes("category"):
        result[key] = result[key].cat.remove_unused_categories()
    return result


def _days(what: str, values: "pd.Series[Any]") -> _Days:
    dates = dates_if_all(values.reset_index(drop=True).dropna())
    if dates.dtype.kind != "M":
        raise TypeError(
            f"{what} must hold dates, such as 2020-12-31: convert with pd.to_datetime()"
        )
    return dates.reindex(range(len(values))).to_numpy().astype("datetime64[D]")


def _sequence(first: np.datetime64, last: np.datetime64, by: str | int) -> _Days:
    """Step through dates as R does, for which a month after 31 January is early in March."""
    if last < first:
        raise ValueError(f"the curve would end on {last}, before it starts on {first}")
    step = _STEP.fullmatch(by if isinstance(by, str) else f"{check.integer('by', by, 1)} days")
    if not step:
        raise ValueError(f'by must be a step such as "day", "2 weeks" or "year", got "{by}"')
    count, unit = int(step[1] or 1), step[2]
    start = first if unit in _DAYS else first.astype("datetime64[M]")
    stride = (
        np.timedelta64(_DAYS[unit], "D") if unit in _DAYS else np.timedelta64(_MONTHS[unit], "M")
    )
    steps = np.arange((last.astype(start.dtype) - start) // (count * stride) + 1)
    dates: _Days = start + steps * count * stride + (first - start)
    return dates[dates <= last]
