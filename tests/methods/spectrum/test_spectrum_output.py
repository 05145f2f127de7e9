"""Plots of spectra, and `polisemi spectrum`."""

import json
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest

import polisemi as ps
from polisemi.cli import main
from polisemi.cli.outputs import Output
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


def command(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(["spectrum", *map(str, arguments)])
    return stopped.value.code


def test_the_command(tmp_path, capsys):
    FRAME.to_csv(source := tmp_path / "topics.csv", index=False)
    themes = ["--theme", "peace=talks", "--theme", "conflict=war, civil"]
    periods = ["--period", "early=1970-1991", "--period", "1992-"]
    assert not command(source, "--out", tmp_path, *themes, *periods, "--group", "West=US")
    assert "Turning points: 1992" in capsys.readouterr().out

    expected = ps.spectrum(
        FRAME,
        themes={"peace": "talks", "conflict": "war, civil"},
        period={"early": (1970, 1991), "1992-": (1992, None)},
    )
    positions = pd.read_csv(tmp_path / "positions.csv", keep_default_na=False)
    assert positions.position.tolist() == pytest.approx(expected.positions.stack().tolist())
    assert set(positions.actor) == {"NA", "US", "'=1+1", "<script>"}
    assert len(pd.read_csv(tmp_path / "proximity.csv")) == 2 * 6
    assert len(pd.read_csv(tmp_path / "shifts.csv")) == 4 * 2
    assert "<script>" not in (tmp_path / "report.html").read_text("utf-8")
    assert json.loads((tmp_path / "settings.json").read_text())["themes"] == expected.themes


@pytest.mark.filterwarnings("default::polisemi.PolisemiWarning")
def test_the_command_needs_no_years_and_takes_spellings_alike(tmp_path, capsys):
    source = tmp_path / "topics.csv"
    source.write_text("country,topic,year\nCHAD,a,1990/91\nChad,a,\nChad,b,\nChad.,A,\n")
    assert not command(source, "--out", tmp_path)
    positions = pd.read_csv(tmp_path / "positions.csv")
    assert positions[["actor", "count"]].values.tolist() == [["Chad", 3], ["Chad", 1]]
    assert pd.read_csv(tmp_path / "trend.csv").empty
    assert '"1990/91"' in capsys.readouterr().err
    assert command(source, "--out", tmp_path, "--period", "1990-1991") == 1


def test_the_command_takes_a_model_and_leaves_no_stale_table(tmp_path):
    x = ps.dfm(ps.tokens(["tax tax", "war war"])).assign(party="L")
    ps.write_rds(ps.textmodel_newsmap(x, x), source := tmp_path / "model.rds")
    Output(tmp_path, "spectrum", [], []).write({"shifts.csv": "a\n1\n"})
    assert not command(source, "--out", tmp_path, "--actor", "party")
    assert pd.read_csv(tmp_path / "positions.csv").position.tolist() == [0.5, 0.5]
    assert pd.read_csv(tmp_path / "shifts.csv").empty


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--actor", "state"], '"state"'),
        (["--theme", "a=talk", "--theme", "b=war, civil"], 'no subtopic "talk"'),
        (["--period", "old=1900-1910"], 'period "old"'),
        (["--period", "old=long ago"], 'cannot read the period "old=long ago"'),
        (["--period", "a=1990", "--period", "a=1991"], 'two periods are named "a"'),
    ],
)
def test_the_command_names_bad_input_and_writes_nothing(arguments, message, tmp_path, capsys):
    FRAME.to_csv(source := tmp_path / "topics.csv", index=False)
    assert command(source, "--out", tmp_path / "out", *arguments) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
