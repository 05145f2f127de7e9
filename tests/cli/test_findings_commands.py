"""`sample`, `evaluate` and `shares` on a folder of results, with sheets in files."""

from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import polisemi as ps
from polisemi.cli import main

SENTENCES = ["Taxes rise.", "Wages fall.", "The war goes on.", "Thank you.", "Good night."]
CODES = dict(zip(SENTENCES, ["economy", "economy", "defense", "none", "none"], strict=True))
TEXTS = pd.DataFrame(
    {
        "doc_id": ["007", "1-2", "1e5", "2020-01-31", "NA", "=A1"],
        "text": [" ".join((SENTENCES * 4)[i : 12 + 2 * i]) for i in range(6)],
        "party": ["left", "right"] * 3,
    }
)
SEEDS = ps.dictionary({"economy": "tax*", "defense": "war"})


@pytest.fixture
def result(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("polisemi.plots.report.chart", lambda *_, **__: None)  # slow to draw
    ps.write_table(TEXTS, "texts.csv")
    Path("seeds.yml").write_text("economy: [tax*]\ndefense: [war]\n", "utf-8")
    run("classify texts.csv --dictionary seeds.yml --language en --out out")
    return ps.classify(ps.corpus(TEXTS), SEEDS, language="en")


def run(line, status=0):
    with pytest.raises(SystemExit) as stop:
        main(line.split())
    assert stop.value.code == status


def test_commands_give_the_figures_of_the_functions(result):
    run("sample out --n 40 --seed 1 --out out")
    sheet = ps.read_sheet("out/sheet.xlsx")
    assert sheet.key.tolist() == ps.validation_sheet(result, 40, seed=1).key.tolist()
    sheet["code"] = sheet.text.map(CODES)
    ps.write_sheet(sheet, "ann.xlsx")
    ps.write_sheet(sheet[:20], "bo.csv")

    run("shares out --by party --formula party --coded ann.xlsx --out out")
    figures = ["low", "high"]
    expected = ps.topic_shares(result, "party", coded=sheet)
    assert_allclose(pd.read_csv("out/shares.csv")[figures], expected[figures])
    expected = ps.topic_effects(result, "~ party", coded=sheet).coefficients
    assert_allclose(pd.read_csv("out/effects.csv")[figures], expected[figures])
    assert "coding every unit" in Path("out/shares.html").read_text("utf-8")

    run("evaluate out --coded ann.xlsx --coded bo.csv --out out")
    expected = ps.evaluate_topics(result, sheet, keywords=result.keywords).overall
    assert_allclose(pd.read_csv("out/overall.csv", index_col=0), expected)
    assert pd.read_csv("out/coders.csv").codes.iloc[-1] == 20
    assert ps.evaluate_file("out/topics.csv", "code", coded="ann.xlsx").codes == 40


def test_drawing_again_replaces_an_empty_sheet_and_keeps_a_coded_one(result):
    for seed in 1, 2:
        run(f"sample out --n 5 --seed {seed} --format csv --out out")
    ps.write_table(ps.read_sheet("out/sheet.csv").assign(code="none"), "out/sheet.csv")
    run("sample out --n 5 --format csv --out out", status=1)
    assert ps.read_sheet("out/sheet.csv").code.count() == 5


def test_shares_without_a_sheet_say_that_they_are_uncorrected(result, capsys):
    run("shares out --by party,doc_id --out shares")
    assert "uncorrected" in capsys.readouterr().out
    assert "These shares are uncorrected" in Path("shares/shares.html").read_text("utf-8")
    assert set(ps.read_table("shares/shares.csv", ["doc_id"]).doc_id) == set(TEXTS.doc_id)


def test_a_group_that_is_typed_in_several_ways_is_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("polisemi.plots.report.chart", lambda *_, **__: None)
    Path("units.csv").write_text("party,topic\nLeft,tax\nLeft,\nLEFT,tax\nRight,tax\n", "utf-8")
    run("shares units.csv --by party --out out")
    assert pd.read_csv("out/shares.csv").n.tolist() == [3, 1]
