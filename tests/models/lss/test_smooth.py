"""Scores over time."""

import numpy as np
import pandas as pd
import pytest

import polisemi as ps

START = pd.Timestamp("2020-01-01")


def scores(seed=0, n=200):
    days = np.random.default_rng(seed).integers(0, 300, n)
    return pd.DataFrame({"date": START + pd.to_timedelta(days, "D"), "fit": (days / 100 - 1) ** 2})


@pytest.mark.parametrize("engine", ["loess", "locfit"])
@pytest.mark.parametrize("seed", range(3))
def test_a_parabola_is_its_own_curve(engine, seed):
    curve = ps.smooth_lss(scores(seed), span=0.2 + seed / 3, engine=engine)
    np.testing.assert_allclose(
        curve["fit"], ((curve["date"] - START).dt.days / 100 - 1) ** 2, atol=1e-9
    )
    assert curve["se.fit"].max() < 1e-9


def test_dates_may_come_in_any_form():
    x = scores()
    dates = x["date"]
    late = dates.dt.tz_localize("Asia/Tokyo") + pd.Timedelta(hours=3)
    for form in dates.dt.date, dates.dt.strftime("%Y-%m-%d"), dates.astype("date32[pyarrow]"), late:
        other = x.assign(date=form).set_axis(["same"] * len(x))
        pd.testing.assert_frame_equal(ps.smooth_lss(other), ps.smooth_lss(x))


def test_a_row_without_a_date_or_a_score_is_left_out():
    x = scores()
    gaps = x.assign(date=x["date"].mask(x.index == 5), fit=x["fit"].mask(x.index == 9))
    pd.testing.assert_frame_equal(ps.smooth_lss(gaps), ps.smooth_lss(x.drop([5, 9])))


def test_too_few_dates_are_named():
    x = scores().assign(side=["a"] * 197 + ["b"] * 3)
    with pytest.raises(ValueError, match='3 scores on 3 dates where side is "b": raise span'):
        ps.smooth_lss(x, groups="side")
    with pytest.raises(TypeError, match="must hold dates"):
        ps.smooth_lss(x.assign(date=2020))


def test_a_curve_that_would_fall_to_zero_is_refused():
    x = pd.DataFrame({"date": pd.date_range(START, periods=3).repeat(20), "fit": 5.0})
    with pytest.raises(ValueError, match="too few dates"):
        ps.smooth_lss(x, degree=1)
