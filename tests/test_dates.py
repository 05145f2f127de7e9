"""The one reader of times."""

import datetime

import pandas as pd
import pytest

from polisemi.core.dates import read_times


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (
            ["2013-09-24T23:10:00+02:00", "2013-09-24 08:00Z"],
            ["2013-09-24 23:10", "2013-09-24 08:00"],
        ),
        (["2013", "2013-09", "20130924"], ["2013-01-01", "2013-09-01", "2013-09-24"]),
        (pd.array([datetime.date(2013, 9, 24), None], "date32[pyarrow]"), ["2013-09-24", None]),
        ([20130924.0, None], ["2013-09-24", None]),
        (["1/2/2020", "13/2/2020", "3 May 2020"], ["2020-02-01", "2020-02-13", "2020-05-03"]),
        (["1/2/2020", "2/13/2020"], ["2020-01-02", "2020-02-13"]),
        (["1/2/2020", "2/2/2020", "2020-02-30"], [None, "2020-02-02", None]),
        (["1/2/2020", "13/2/2020", "2/13/2020", "2020-01-01"], [None, None, None, "2020-01-01"]),
        (["now", "today", "2020-01-01"], [None, None, "2020-01-01"]),
    ],
)
def test_dates_are_sure_or_missing(values, expected):
    wanted = pd.Series(expected, dtype="datetime64[us]")
    pd.testing.assert_series_equal(read_times("time", pd.Series(values)), wanted)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1990", " 1991.5", "NA"], [1990, 1991.5, None]),
        ([0.1 + 0.2, float("inf")], [0.1 + 0.2, None]),
        ([1, 41541], [1, 41541]),
        ([20130924, 20139999], [20130924, 20139999]),
        ([True, False], [None, None]),
        ([None, None], [None, None]),
    ],
)
def test_numbers_stay_numbers(values, expected):
    assert read_times("time", pd.Series(values)).equals(pd.Series(expected, dtype=float))
