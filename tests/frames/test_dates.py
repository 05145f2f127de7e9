"""The one reader of times."""

import datetime

import pandas as pd
import pytest

import polisemi as ps
from polisemi.frames.dates import read_times
from polisemi.models.periods import document_times
from polisemi.plots.docvars import groups, periods

QUARTERS = ["2019-10-01", "2020-01-01", "2020-04-01", "2020-07-01"]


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
        (["2019q4", "2020-Q1", "Q2 2020", "2020h2", "2020q5"], [*QUARTERS, None]),
        (["2020-W02", "24sep2013", "2013年9月24日"], ["2020-01-06", "2013-09-24", "2013-09-24"]),
        (
            ["Tue Sep 24 20:19:24 +0000 2013", "Tue, 24 Sep 2013 10:00:00 GMT", "Sept. 24, 2013"],
            ["2013-09-24"] * 3,
        ),
        (["2013/09/24 10:15:30 AM GMT+1", "9/24/2013 10:15:30"], ["2013-09-24"] * 2),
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
        ([1.2, 2.2], [1.2, 2.2]),
        ([2019.25, 2019.5], [2019.25, 2019.5]),
        ([201912, 201953], [201912, 201953]),
        ([1, 41541], [1, 41541]),
        ([20130924, 20139999], [20130924, 20139999]),
        ([True, False], [None, None]),
        ([None, None], [None, None]),
    ],
)
def test_numbers_stay_numbers(values, expected):
    assert read_times("time", pd.Series(values)).equals(pd.Series(expected, dtype=float))


@pytest.mark.parametrize(
    "months",
    [
        ["11.2019", "1.2020", "10.2020"],
        [11.2019, 1.202, 10.202],
        [201911, 202001, 202010],
        ["2019.11", "2020.1", "2020.10"],
        [2019.11, 2020.01, 2020.1],
        ["11/2019", "01/2020", "10/2020"],
        ["2019m11", "2020m1", "2020M10"],
    ],
)
def test_plots_and_models_put_months_in_order(months):
    table = pd.DataFrame({"text": ["a", "b", "c"], "month": months})
    expected = pd.to_datetime(["2019-11-01", "2020-01-01", "2020-10-01"]).tolist()
    assert document_times(ps.corpus(table), "month").tolist() == expected
    assert periods(table, "month").levels.tolist() == expected
    assert groups(table, "month").codes.tolist() == [0, 1, 2]


def test_dates_of_any_century_are_read():
    typed = pd.Series(["1641-10-23", "4 July 1776", "19 April 1529", "9999-12-31"])
    assert read_times("date", typed).dt.year.tolist() == [1641, 1776, 1529, 9999]


def test_a_hash_that_looks_like_a_vast_number_is_no_time():
    assert read_times("id", pd.Series(["4e492493924924", "81e3104049863b72"])).isna().all()
