import numpy as np
import pandas as pd
import pytest

import polisemi as ps

ROW = np.arange(200)
UNITS = pd.DataFrame(
    {
        "doc_id": ROW // 2,
        "topic": np.array(["tax", "war", None])[ROW**2 % 7 % 3],
        "party.name": np.array(["left", "right"])[ROW // 2 % 2],
        "year": 1990 + ROW // 20,
    }
)


def rows_of(plot):
    spec = plot.to_dict()
    return pd.DataFrame(spec["data"].get("values") or spec["datasets"][spec["data"]["name"]])


@pytest.mark.parametrize("by", [None, "party.name", ["party.name", "year"]])
def test_every_share_is_drawn_with_its_interval(by):
    shares = ps.topic_shares(UNITS, by)
    plot = ps.textplot_shares(shares)
    assert np.allclose(rows_of(plot)[["value", "low", "high"]], shares[["share", "low", "high"]])
    assert "uncorrected" in plot.title.subtitle


def test_of_many_groups_the_largest_are_drawn():
    plot = ps.textplot_shares(ps.topic_shares(UNITS, "doc_id"))
    assert rows_of(plot).label.nunique() == 40
    assert "40 of 100 groups" in plot.title.subtitle


def test_dates_run_along_a_line_even_as_text():
    units = UNITS.assign(day=UNITS.year.astype(str) + "-05-01")
    assert rows_of(ps.textplot_shares(ps.topic_shares(units, "day"))).time.nunique() == 10


def test_effects_are_drawn_as_shares_or_in_points():
    effects = ps.topic_effects(UNITS, "~ party.name + year")
    assert rows_of(ps.textplot_effects(effects, "year")).time.tolist() == [*range(1990, 2000)] * 2
    slopes = effects.coefficients.query("term != '(Intercept)'").estimate
    assert np.allclose(rows_of(ps.textplot_effects(effects, coefficients=True)).value, slopes * 100)
