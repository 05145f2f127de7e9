"""Groups and periods come out right from docvars as people type them."""

import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polisemi import PolisemiWarning
from polisemi.interface.old_pandas import IS_OLD
from polisemi.plots import docvars
from polisemi.plots.report import guesses

DAYS = ["2013-09-24", "2012-01-02"]

FIRST_DATE = datetime.date(1678 if IS_OLD else 1600, 1, 1)  # see docs/limits.md


def spelt(split):
    return [split.labels[code] if code >= 0 else None for code in split.codes]


def periods(values):
    return docvars.periods(pd.DataFrame({"when": values}), "when")


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (DAYS, DAYS),
        ([" 2013/09/24 ", "2012/1/2"], DAYS),
        (["24/09/2013", "02/01/2012"], DAYS),
        (["09/24/2013", "1/2/2012"], DAYS),
        (["04.09.2013", "2.1.2012"], ["2013-09-04", "2012-01-02"]),
        (["24 September 2013", "2 January 2012"], DAYS),
        (["Sep 24, 2013", "Jan 2, 2012"], DAYS),
        (["2013-09-24T23:10:00+02:00", "2012-01-02 08:00"], DAYS),
        ([20130924, 20120102], DAYS),
        ([datetime.date(2013, 9, 24), datetime.date(2012, 1, 2)], DAYS),
        (pd.to_datetime(DAYS).tz_localize("Asia/Tokyo"), DAYS),
        (pd.PeriodIndex(["2013Q3", "2012Q1"], freq="Q"), ["2013-07-01", "2012-01-01"]),
        (["24th September 2013", "2012-01-02"], DAYS),
        (["24/09/2013 10:30", "January 2nd, 2012"], DAYS),
        ([2013.0, 2012.0, np.nan], ["2013", "2012", None]),
        (["2013.5", "2013.25"], ["2013.5", "2013.25"]),
        (
            ["2013", "2012", "2013.0", "2013 ", "NA", ""],
            ["2013", "2012", "2013", "2013", None, None],
        ),
        (["10", "9"], ["10", "9"]),
        (["Wave 10", "Wave 9"], ["10", "9"]),
        (pd.Categorical(["after", "before"], ["before", "x", "after"], True), ["after", "before"]),
    ],
)
def test_periods_are_read_and_put_in_order(values, expected):
    split = periods(values)
    assert spelt(split) == expected
    assert split.codes[:2].tolist() == [1, 0]


@pytest.mark.parametrize(
    "values",
    [
        ["04/09/2013", "02/01/2012"],  # either could be the month
        ["24/09/2013", "01/24/2012"],
        ["3 mars 2013", "2 janvier 2012"],
        ["2013-14", "2012-13"],
        ["2013-09-24", "2012-02-31"],
    ],
)
def test_doubtful_dates_become_years_with_a_warning(values):
    with pytest.warns(PolisemiWarning, match="only the year is certain"):
        assert spelt(periods(values)) == ["2013", "2012"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["04/09/2013", "02/01/2013"], "only the year is certain: write them as year-month-day"),
        (["24/09/13", "02/01/12"], "order in time is unknown"),
        ([41541, 40910], "41541, which look like dates that lost their format"),
        (["2013-09-24", "2013-09-25", "40910"], "40910, which look like dates"),
        (["March", "April"], 'values such as "March", "April"'),
        (["", None], "is empty"),
    ],
)
def test_the_order_of_periods_is_never_guessed(values, message):
    with pytest.raises(ValueError, match=message):
        periods(values)


@pytest.mark.parametrize(
    ("values", "first", "count"),
    [
        (pd.date_range("2020-01-01", "2021-12-31"), "2020-01", 24),
        (pd.date_range("2000-01-01", "2019-12-31"), "2000", 20),
        (range(1200, 2000), "from 1200", 80),
    ],
)
def test_many_periods_are_joined(values, first, count):
    split = periods(values)
    assert (split.labels[0], len(split.labels), split.sizes().sum()) == (first, count, len(values))


@settings(max_examples=25)
@given(
    st.lists(st.dates(FIRST_DATE, datetime.date(2099, 1, 1)), max_size=8),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%Y%m%d"]),
)
def test_typed_dates_come_back(dates, layout):
    dates = [*dates, datetime.date(2001, 5, 31)]
    assert spelt(periods([date.strftime(layout) for date in dates])) == list(map(str, dates))


def test_groups_ignore_spaces_and_sort_numbers():
    frame = pd.DataFrame({"a": ["b ", "NA", "b", "", None], "n": ["10", "2", "02", "2", ""]})
    assert spelt(docvars.groups(frame, "a")) == ["b", "NA", "b", None, None]
    assert docvars.groups(frame, "n").labels == ["2", "02", "10"]
    days = pd.DataFrame({"day": ["01/02/2020", "31/01/2020"]})
    assert docvars.groups(days, "day").labels == ["31/01/2020", "01/02/2020"]


@pytest.mark.parametrize(
    ("columns", "by", "time"),
    [
        (["country", "session", "year"], "country", "year"),
        (["speaker_id", "words", "session", "chamber"], "speaker_id", "session"),
        (["id", "words", "chamber", "summary", "lists"], "chamber", None),
        (["year", "SpeechDate", "country", "Partei"], "Partei", "SpeechDate"),
        (["held", "same", "empty"], None, "held"),
    ],
)
def test_the_docvars_are_chosen_sensibly(columns, by, time):
    rows = range(12)
    frame = pd.DataFrame(
        {
            "country": [f"C{i % 6}" for i in rows],
            "Partei": [f"P{i % 7}" for i in rows],
            "chamber": ["upper", "lower"] * 6,
            "speaker_id": [f"{i % 4}" for i in rows],
            "session": [f"{60 + i // 4}" for i in rows],
            "year": [f"{2005 + i // 4}" for i in rows],
            "held": [2005 + i // 4 for i in rows],
            "SpeechDate": [f"{13 + i}/01/2005" for i in rows],
            "id": [1901 + i for i in rows],
            "words": [900 * (i % 3 + 1) for i in rows],
            "summary": ["In 1999 " + "long " * 30, "In 2000 " + "text " * 30] * 6,
            "lists": [[i] for i in rows],
            "same": "x",
            "empty": None,
        }
    )[columns]
    assert guesses.likely_time(frame) == time
    assert guesses.likely_group(frame, 12, time) == by


def test_an_unknown_docvar_is_named():
    with pytest.raises(ValueError, match=r'by="Party" names no docvar: did you mean "party"'):
        docvars.check_docvars(pd.DataFrame({"party": ["a"]}), by="Party")
