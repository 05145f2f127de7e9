"""`polisemi spectrum`."""

import json

import numpy as np
import pandas as pd
import pytest

import polisemi as ps
from polisemi.cli import main
from polisemi.cli.outputs import Output

RNG = np.random.default_rng(1)
FRAME = pd.DataFrame(
    {
        "country": RNG.choice(["NA", "US", "=1+1", "<script>"], 400),
        "year": np.repeat(range(1982, 2002), 20),
        "topic": np.where(np.arange(400) % 5 < np.repeat([1, 4], 200), "talks", "war, civil"),
    }
)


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
    assert json.loads((tmp_path / "settings.json").read_text("utf-8"))["themes"] == expected.themes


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
