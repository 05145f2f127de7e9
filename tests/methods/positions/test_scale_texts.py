"""scale_texts(), `polisemi scale`, and the files that anchor a scale."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import polisemi as ps
from polisemi.cli import main

MARKET, STATE = "Cut taxes for free trade and firms.", "Raise taxes for unions and the poor."
TEXTS = pd.DataFrame(
    {
        "doc_id": ["007", "Lab 1", "Lib 1", "Lib 2", "Con 1", "Con 2"],
        "text": [
            " ".join([MARKET] * i + ["Thank you, dear friends."] * 2 + [STATE] * (7 - i))
            for i in range(1, 7)
        ],
        "party": ["Lab", "Lab", "Lib", "Lib", "Con", "Con"],
        "year": [1990, 2000] * 3,
    }
)
POLES = {"market": ["free trade", "firm*"], "state": ["unions", "poor"]}
IN_ORDER = TEXTS.doc_id.tolist()


def scaled(*model, **options):
    return ps.scale_texts(ps.corpus(TEXTS), *model, language="en", **options)


def positions(result):
    return result.documents.set_index("doc_id").position[IN_ORDER]


@pytest.mark.parametrize("stem", [False, True])
def test_counts_are_the_mean_polarity_of_seeds(stem):
    expected = (2 * np.arange(1, 7) - 7) / 7
    assert_allclose(positions(scaled(seeds=POLES, stem=stem)), expected)
    assert_allclose(positions(scaled(seeds=POLES, poles=["Market", "state"])), -expected)
    assert_allclose(positions(scaled(seeds={"ideology": POLES})), expected)
    assert_allclose(positions(scaled(seeds={"firms": 1, "Poor": -1})), expected)


def test_wordfish_and_lss_order_the_documents():
    assert positions(scaled(poles=["007", "con_2.txt"])).is_monotonic_increasing
    assert positions(scaled(poles=["Con 2", "007"])).is_monotonic_decreasing
    with pytest.warns(ps.PolisemiWarning, match="only 3 dimensions"):
        assert positions(scaled("lss", seeds=POLES)).is_monotonic_increasing


def test_wordscores_are_the_models_own_but_for_the_references():
    result = scaled(reference={"007": -1, "Con 2": 1})
    assert positions(result).isna().tolist() == [True, False, False, False, False, True]
    assert_allclose(positions(result)[1:5], ps.predict(result.model)[IN_ORDER[1:5]])
    assert_allclose(positions(scaled(result.model)), ps.predict(result.model)[IN_ORDER])


def test_a_topic_gives_salience_and_keeps_the_places_of_units():
    units = scaled().units[["doc_id", "segment", "text"]]
    units["topic"] = np.where(units.text.str.contains("taxes"), "economy", None)
    result = ps.scale_texts(units, seeds=POLES, topic="economy", language="en")
    assert_allclose(result.documents.salience, 7 / 9)
    assert result.units.segment[:7].tolist() == [1, 4, 5, 6, 7, 8, 9]


def test_a_document_without_seeds_is_named():
    texts = ps.corpus({"a": MARKET, "b": STATE, "c": "Good night."})
    with pytest.warns(ps.PolisemiWarning, match='no position for 1 document .*"c"'):
        result = ps.scale_texts(texts, seeds=POLES, language="en")
    assert result.documents.position.isna().tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"model": "lss"}, "needs seeds"),
        ({"model": "wordfish", "seeds": POLES}, "seeds"),
        ({"seeds": {"a": ["firms"]}}, "two poles"),
        ({"seeds": {"a": ["firms"], "b": ["zebra"]}}, "no seed of the lower pole"),
        ({"seeds": {"a": ["firms"], "b": ["firms", "poor"]}}, "both poles"),
        ({"reference": {"007": 1, "Con 3": 2}}, '"Con 3", which names no document'),
        ({"reference": {"007": 1, "Con 2": 1}}, "different scores"),
        ({"reference": "year"}, "every document"),
        ({"subset": "party == 'Con'"}, "needs 3 documents"),
    ],
)
def test_bad_input_is_named(options, problem):
    with pytest.raises(ValueError, match=problem):
        scaled(**options)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("polisemi.plots.report.chart", lambda *_, **__: None)  # slow to draw


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    "typed",
    [
        "doc_id,score\n007,-1.5\nCon 2,2\nLib 1,NA\n",
        "007,-1.5\nCon 2,+2\n",
        "Experts' scores\n\nManifesto;LR\n007;−1,5\n\n Con 2 ;2\nLib 1;\n",
        "year,Score,Doc ID\n1990,-1.5,007\n2000,2,Con 2\n2000,2,Con 2\n",
    ],
)
def test_scores_are_read_as_typed(typed):
    Path("known.csv").write_text(typed, "utf-8")
    assert ps.read_reference("known.csv").to_dict() == {"007": -1.5, "Con 2": 2}


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    "typed",
    ["market,state\nfirm*,poor\n", "firm*;1\npoor;-1\n", "Word,Polarity\nfirm*,+1\npoor,–1\n"],
)
def test_seeds_are_read_as_typed(typed):
    Path("poles.csv").write_text(typed, "utf-8")
    result = scaled(seeds=ps.read_seedwords("poles.csv"))
    assert result.settings["seed_words"] == {"firm*": 1, "poor": -1}


@pytest.mark.usefixtures("folder")
def test_a_saved_model_gives_groups_a_sheet_and_a_report():
    texts = ps.corpus(TEXTS)
    ps.write_rds(ps.textmodel_wordfish(ps.dfm(ps.tokens(texts))), "model.rds")
    model = ps.read_rds("model.rds")
    expected = ps.predict(model).groupby(TEXTS.party.to_numpy()).mean()
    assert_allclose(ps.group_positions(model, "party").position, expected)
    sheet = ps.validation_sheet(model, texts=texts).sort_values("doc_id").assign(code=range(6))
    assert ps.group_positions(model, coded=sheet).position[0] == pytest.approx(2.5)
    page = ps.report_positions(model, texts=texts).html
    assert "not validated" in page
    assert MARKET in page


def run(line):
    with pytest.raises(SystemExit) as stop:
        main(line.split())
    assert not stop.value.code


@pytest.mark.usefixtures("folder")
def test_commands_give_the_figures_of_the_functions(capsys):
    ps.write_table(TEXTS, "texts.csv")
    Path("topics.yml").write_text("economy: [tax*]\n", "utf-8")
    Path("poles.yml").write_text(ps.as_yaml(ps.dictionary(POLES)), "utf-8")
    run("classify texts.csv --dictionary topics.yml --language en --out topics")
    line = "scale topics --topic economy --seeds poles.yml --language en --out o"
    run(line)
    assert "not validated" in capsys.readouterr().out
    result = ps.scale_texts(ps.read_results("topics"), seeds=POLES, topic="economy", language="en")
    figures, groups = ["position", "low", "high"], "o/groups.csv"
    assert_allclose(ps.read_table(groups)[figures], ps.group_positions(result, "party")[figures])

    run("sample o --by party,year --n 30 --seed 1 --out o")
    sheet = ps.read_sheet("o/sheet.xlsx")
    assert (
        sheet.key.tolist()
        == ps.validation_sheet(result, 30, by=["party", "year"], seed=1).key.tolist()
    )
    sheet["code"] = sheet.text.map({MARKET: "2", STATE: "-2"}).fillna("none")
    ps.write_sheet(sheet, "ann.csv")
    run(f"{line} --coded ann.csv")
    expected = ps.group_positions(result, "party", coded=sheet)
    assert_allclose(ps.read_table(groups)[figures], expected[figures], atol=1e-6)
    assert "corrected by 30 coded units" in Path("o/report.html").read_text("utf-8")

    Path("o/sheet.xlsx").unlink()
    ps.write_sheet(sheet, "o/sheet.xlsx")
    run(f"{line} --poles market,state --coded o/sheet.xlsx")
    assert Path("o/sheet.xlsx").exists()


@pytest.mark.usefixtures("folder")
def test_a_report_warns_of_a_dimension_that_follows_time():
    units = pd.DataFrame({"year": range(1990, 2000), "party": ["<b>", "B"] * 5})
    page = ps.report_positions(units.assign(position=np.arange(10.0) ** 1.1)).html
    assert "mostly follows year" in page
    assert "&lt;b&gt;" in page


def test_a_sheet_of_one_topic_shows_neighbours_of_any():
    units = scaled().units[["doc_id", "segment", "text"]]
    units["topic"] = np.where(units.text.str.contains("taxes"), "economy", None)
    result = ps.scale_texts(units, seeds=POLES, topic="economy", language="en")
    sheet = ps.validation_sheet(result, seed=1).set_index(["doc_id", "segment"])
    around = sheet.loc[[("007", 1), ("007", 4), ("007", 9)], ["before", "after"]]
    thanks = "Thank you, dear friends."
    assert around.to_numpy().tolist() == [["", thanks], [thanks, STATE], [STATE, ""]]


@pytest.mark.parametrize("stem", [False, True])
def test_a_model_finds_its_phrases_in_new_texts(stem):
    first = scaled(seeds=POLES, stem=stem)
    assert_allclose(positions(scaled(first.model, stem=stem)), positions(first))


def test_a_word_of_both_poles_goes_to_the_longer_seed():
    texts = ps.corpus(["Tax cuts, tax cuts and taxes.", "Freedom and taxes, free."])
    seeds = {"market": ["tax cut*", "freedom"], "state": ["tax*", "free*"]}
    found = ps.scale_texts(texts, seeds=seeds, language="en").documents
    assert_allclose(found.position, [1 / 3, -1 / 3])


def test_counts_show_how_little_they_rest_on():
    texts = ps.corpus([MARKET, STATE, f"{MARKET} {STATE} " * 3])
    result = ps.scale_texts(texts, seeds=POLES, language="en")
    assert result.documents.words.tolist() == [2, 2, 12]
    assert result.documents.error.isna().tolist() == [True, True, False]
    assert "fewer than 10 words to go on in 2 of 3 documents" in repr(result)
    assert ps.group_positions(result)[["low", "high"]].to_numpy().tolist() == [[-1, 1]]


def test_a_table_of_texts_is_sent_to_corpus():
    with pytest.raises(TypeError, match=r"with corpus\(\)"):
        ps.scale_texts(TEXTS)


@pytest.mark.usefixtures("folder")
def test_poles_may_have_commas_and_results_are_no_topics():
    ps.write_table(TEXTS.assign(doc_id=TEXTS.doc_id.str.replace(" ", ",")), "texts.csv")
    run("scale texts.csv --poles Con,2;Lab,1 --language en --out o")
    assert ps.read_table("o/documents.csv").position.is_monotonic_decreasing
    with pytest.raises(ValueError, match="scale again with --coded"):
        ps.read_results("o")


@pytest.mark.usefixtures("folder")
def test_a_small_share_has_a_short_bar():
    units = pd.DataFrame({"party": list("AAABBB"), "position": [0.0, 1, 2, 1.5, 2.5, 3.5]})
    assert "--size:0.322" in ps.report_positions(units).html  # 1 - (4 / 4) / (7.375 / 5)
