"""The plots of a spectrum."""

import re
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest

import polisemi as ps
from polisemi.plots import render

RNG = np.random.default_rng(1)
FRAME = pd.DataFrame(
    {
        "country": RNG.choice(["NA", "US", "=1+1", "<script>"], 400),
        "year": np.repeat(range(1982, 2002), 20),
        "topic": np.where(np.arange(400) % 5 < np.repeat([1, 4], 200), "talks", "war, civil"),
    }
)


def rows(chart, field):
    return pd.DataFrame(
        [row for layer in chart.layer for row in layer.data["values"] if field in row]
    )


def test_the_names_of_200_states_do_not_overlap():
    names = np.array([f"S{i:03}" for i in range(200)])
    frame = pd.DataFrame({"country": names.repeat(RNG.geometric(0.2, 200))})
    result = ps.spectrum(frame.assign(topic=RNG.choice(["a", "b"], len(frame))))
    (panel,) = ps.textplot_spectrum(result, labels=200).vconcat
    dots = rows(panel, "name").groupby("actor").last()
    assert dots.name.tolist() == names.tolist()
    assert dots.share.tolist() == pytest.approx(result.positions["a"].tolist())
    width = 26 / panel.width  # of a letter and three digits in Arial at 11 pixels
    starts = dots.beside - width * dots.flipped
    for (x1, y1), (x2, y2) in combinations(zip(starts, dots.height, strict=True), 2):
        assert abs(x1 - x2) >= width or abs(y1 - y2) >= 11


def test_the_heat_map_goes_by_cluster_or_by_group():
    result = ps.spectrum(pd.DataFrame({"country": list("ABCD"), "topic": list("pwpw")}))

    def order(**options):
        chart = ps.textplot_spectrum_proximity(result, **options).to_dict()
        return "".join(chart["concat"][0]["layer"][0]["encoding"]["y"]["scale"]["domain"])

    assert sum(a + b in "ACA BDB" for a, b in pairwise(order())) == 2
    assert order(groups={"x": ["D", "A"], "y": "B"}) == "DAB"
    assert order(groups="topic") == "ACBD"
    with pytest.warns(ps.PolisemiWarning, match='no position.*"Z"'):
        assert order(groups=["A", "Z"]) == "A"


def test_the_trend_marks_the_turn():
    assert ">1992</text>" in render.Drawing(ps.textplot_spectrum_trend(ps.spectrum(FRAME))).svg


def test_an_axis_of_few_years_names_each_once():
    years = FRAME[FRAME["year"] < 1985]
    model = ps.textmodel_dtm(ps.dfm(ps.tokens(["a b"] * 3)), 1, time=[1982, 1983, 1984], seed=1)
    for plot in (
        ps.textplot_spectrum_trend(ps.spectrum(years)),
        ps.textplot_word_path(model, "topic1"),
    ):
        assert re.findall(r">(198[\d.]+)</text>", render.Drawing(plot).svg) == [
            "1982",
            "1983",
            "1984",
        ]
