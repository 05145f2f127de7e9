"""What the commands share: the options for INPUT, and the folder of results."""

import json
import warnings
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import polisemi as ps
from polisemi.cli.advice import advice_as_options
from polisemi.cli.command import command
from polisemi.cli.inputs import Reading
from polisemi.cli.options import Input
from polisemi.interface.messages import arg, warn, worded


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(*arguments):
    app, found = typer.Typer(), []

    @app.command()
    @command
    def _(source: Input, *, reading: Reading):
        found.extend([reading.corpus(source), reading.settings(source)])

    CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return found


def test_the_options_reach_readtext(tmp_path):
    Path("NA-1990.txt").write_text("Free.")
    Path("v.csv").write_text("ISO Code,year,seats\nNA,1990,3\nNA,1991,4\n")
    names = ["--docvarnames", "country, year", "--dvsep", "-"]
    join = ["--docvars", tmp_path / "v.csv", "--docvars-key", "year,country=ISO Code"]
    texts, settings = read(tmp_path / "*.txt", *names, *join)
    assert ps.docvars(texts).to_numpy().tolist() == [["NA", 1990, 3]]
    assert tmp_path.name not in json.dumps(settings)


def test_rows_without_ids_are_named_alike_in_every_file():
    Path("A.CSV").write_text("text\nTax.\nWar.\n")
    assert read("A.CSV")[0] == ps.corpus(["Tax.", "War."])


def test_errors_name_options():
    Path("text_field.csv").write_text("a,text_field\nb c,d e\n")
    with pytest.raises(ValueError, match=r'^text_field\.csv .* "text_field" with --text-field$'):
        read("text_field.csv")


def test_warnings_name_options():
    shown = []
    with warnings.catch_warnings(action="always"):
        warnings.showwarning = lambda text, *_: shown.append(text)
        with advice_as_options({"seed": "--seed"}):
            warn(worded(t"no seed is known: pass {arg('seed', 1)}"))
    assert shown == ["no seed is known: pass --seed 1"]
