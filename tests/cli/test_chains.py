"""Each command takes the folder of an earlier one, and all clean texts by the same options."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import polisemi as ps
from polisemi.cli import main
from polisemi.methods.unit_table import unit_topics

EARLIER = Path(__file__).with_name("results_of_0_1")
TEXTS = pd.DataFrame(
    {
        "text": ["Mr Speaker, taxes hit the banks. The armies won the war. Thank you."] * 3
        + ["The hon member taxes trade. Banks pay a tax. Wars need tanks."] * 3,
        "country": ["NA", "US", "GB"] * 2,
        "year": [1990, 1991] * 3,
    }
)
SEEDS = ps.dictionary({"economy": "tax*", "defense": "war*"})


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for page in ("classification", "topics", "labels", "spectrum", "seeds"):  # slow to draw
        monkeypatch.setattr(ps, f"report_{page}", lambda *_, **__: ps.Report("", ""))
    ps.write_table(TEXTS, "texts.csv")
    Path("seeds.yml").write_text(ps.as_yaml(SEEDS), "utf-8")
    Path("book.csv").write_text("label,text\nMoney,tax bank trade\nArms,army war tank\n", "utf-8")


@pytest.fixture
def run(capsys):
    def run(line):
        """Return the error, if there is one."""
        with pytest.raises(SystemExit) as ended:
            main(shlex.split(line))
        return capsys.readouterr().err if ended.value.code else None

    return run


CLASSIFY = "classify texts.csv --dictionary seeds.yml"


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet"])
def test_a_folder_gives_what_the_function_gave(run, format):
    assert not run(f"{CLASSIFY} --scores --format {format} --out out")
    expected, found = ps.classify(ps.corpus(TEXTS), SEEDS), unit_topics(ps.read_results("out"))
    assert found.topic.cat.categories.tolist() == ["economy", "defense"]
    assert found.topic.cat.codes.tolist() == expected.topics["topic"].cat.codes.tolist()
    np.testing.assert_allclose(found.scores, expected.scores)
    assert found.variables["country"].tolist() == expected.topics["country"].tolist()


def test_labels_carry_the_texts_and_add_up_the_shares_of_their_topics(run):
    Path("own.csv").write_text("topic,label\ntopic1,Money\ntopic2,Arms\ntopic3,Money\n", "utf-8")
    assert not run("topics texts.csv --k 3 --max-iter 100 --seed 1 --out topics")
    assert not run("label topics --codebook book.csv --overrides own.csv --out labels")
    before, after = ps.read_results("topics"), ps.read_results("labels")
    assert after["text"].tolist() == TEXTS["text"].tolist()
    np.testing.assert_allclose(after["Money"], before["topic1"] + before["topic3"])
    assert unit_topics(after).scale == "shares"
    assert not run("spectrum labels --out spectrum")
    assert set(pd.read_csv("spectrum/positions.csv")["theme"]) == {"Money", "Arms"}


def test_a_later_command_may_write_to_the_same_folder(run):
    assert not run(f"{CLASSIFY} --out out")
    assert not run("spectrum out --by year --out out")
    assert not run("classify texts.csv --apply out --out again")
    assert ps.read_results("again").equals(ps.read_results("out"))


def test_a_topic_gives_its_texts_to_the_next_command(run):
    assert not run(f"{CLASSIFY} --out out")
    picked = ps.read_results("out", topic="defense", subset="year == 1990")
    assert not run("topics out --topic defense --subset 'year == 1990' --k 2 --out below")
    assert ps.read_results("below")["text"].tolist() == picked["text"].tolist()
    assert 'did you mean "defense"' in run("topics out --topic defence --out below")


def test_a_lattice_has_the_topics_of_a_folder(run, monkeypatch):
    monkeypatch.setattr("polisemi.plots.save.write_drawing", lambda *args: args[-1].touch())
    assert not run(f"{CLASSIFY} --out out")
    assert not run("lattice out --out lattice")
    assert ps.read_cxt("lattice/context.cxt").attributes == ("economy", "defense")


def test_texts_beside_their_results_are_still_read(run):
    Path("speeches").mkdir()
    Path("speeches/a.txt").write_text(TEXTS["text"][0], "utf-8")
    assert not run("classify 'speeches/*.txt' --dictionary seeds.yml --out speeches")
    Path("speeches/b.txt").write_text(TEXTS["text"][3], "utf-8")
    assert not run("classify speeches --dictionary seeds.yml --out out")
    assert ps.read_results("out")["doc_id"].unique().tolist() == ["a.txt", "b.txt"]


@pytest.mark.parametrize("command", ["classify", "topics", "label"])
def test_the_folders_of_the_first_release_open(command):
    stored = pd.read_csv(EARLIER / command / "topics.csv")
    found = ps.read_results(EARLIER / command)
    assert found["topic"].tolist() == stored["name" if command == "label" else "topic"].tolist()
    assert found["party"].tolist() == ["left", "left", "right"]


@pytest.mark.parametrize(
    ("options", "advice"),
    [("--topic year", "write --topic-field year"), ("--group year", "write --by year")],
)
def test_an_option_that_named_a_column_says_what_does_now(run, options, advice):
    ps.write_table(TEXTS.assign(topic=list("ababab")), "coded.csv")
    assert advice in run(f"spectrum coded.csv {options} --out out")


@pytest.mark.parametrize("line", [CLASSIFY, "topics texts.csv --k 2 --max-iter 100"])
def test_commands_clean_as_they_are_told(run, line):
    Path("own.txt").write_text("the\na\nyou\n", "utf-8")
    cleaning = "--subset 'year == 1990' --stopwords own.txt --remove 'mr speaker,hon*' --stem"
    assert not run(f"{line} {cleaning} --out out")
    model = ps.read_rds("out/model.rds")
    words = "tax hit bank armi won war thank member trade pay need tank"
    assert ps.featnames(getattr(model, "model", model).data) == words.split()
    assert set(ps.read_results("out")["year"]) == {1990}
    assert json.loads(Path("out/settings.json").read_bytes())["subset"] == "year == 1990"


@pytest.mark.parametrize("model", ["seededhmm", "newsmap", "seededlda"])
def test_a_saved_classifier_repeats_the_cleaning(model):
    texts, seeds = ps.corpus(TEXTS), ps.dictionary({"economy": "banks", "defense": "armies"})
    options = {"stopwords": "the", "remove": "thank", "stem": True, "subset": "year == 1990"}
    result = ps.classify(texts, seeds, model=model, exhaustive=True, **options)
    assert ps.terms(result, 8)["defense"].eq("armi").any()
    ps.write_rds(result.classifier, "model.rds")
    again = ps.predict(ps.read_rds("model.rds"), ps.corpus(["Armies.", "Bank.", "Thank the."]))
    assert again.topics["topic"].tolist()[:2] == ["defense", "economy"]
    assert "subset" not in again.settings


def test_a_lattice_takes_the_same_options():
    options = {"subset": "year == 1990", "stopwords": ["the", "banks"], "remove": "mr speaker"}
    context = ps.formal_context(ps.corpus(TEXTS), stem=False, **options)
    assert len(context.objects) == 3
    assert {"armies", "you"} <= set(context.attributes)
    assert not {"banks", "speaker"} & set(context.attributes)


def test_a_review_of_stems_suggests_words():
    texts = ps.corpus(["The tax hit the banks.", "The armies won the war."] * 20)
    review = ps.review_seeds(texts, SEEDS, stem=True, remove="hit")
    assert set(review.suggestions["seed"]) == {"banks", "armies", "won"}


def test_a_spectrum_counts_the_passages_of_long_texts(run):
    texts = ["Taxes hit banks. " * 300 + "Armies win wars. " * n for n in (100, 150, 200, 250)]
    ps.write_table(pd.DataFrame({"text": texts, "country": list("AABB")}), "long.csv")
    Path("own.csv").write_text("topic,label\ntopic1,Money\ntopic2,Arms\ntopic3,Money\n", "utf-8")
    assert not run("topics long.csv --k 3 --max-iter 100 --seed 1 --language none --out out")
    topics = ps.topics(ps.read_rds("out/model.rds")).astype(str)
    assert len(topics) > len(texts)
    assert not run("spectrum out --out out")
    assert pd.read_csv("out/statements.csv")["topic"].tolist() == topics.tolist()
    assert "another folder" in run("label out --codebook book.csv --format xlsx --out out")
    for source in "out", "out/model.rds":
        assert not run(f"label {source} --codebook book.csv --overrides own.csv --out labels")
        assert not run("spectrum labels --out spectrum")
        labels = topics.map({"topic1": "Money", "topic2": "Arms", "topic3": "Money"})
        assert pd.read_csv("spectrum/statements.csv")["topic"].tolist() == labels.tolist()


def test_a_spectrum_in_excel_leaves_out_whole_texts(run):
    texts = ["Taxes hit banks. " * 2000, "Armies win wars. " * 2000]
    ps.write_table(pd.DataFrame({"text": texts, "country": ["A", "B"]}), "long.csv")
    options = "--k 2 --max-iter 100 --seed 1 --language none --max-docfreq 1"
    assert not run(f"topics long.csv {options} --out out")
    assert not run("spectrum out --format xlsx --out out")


def test_a_speech_too_long_for_a_cell_runs_on_in_the_sheet(run):
    texts = ["Tax the banks. " * 5000, "End the war."]
    ps.write_table(
        pd.DataFrame({"doc_id": ["a", "b"], "text": texts, "topic": ["x", "y"]}), "t.csv"
    )
    assert not run("sample t.csv --out out")
    sheet = ps.read_sheet("out/sheet.xlsx").sort_values("doc_id")
    whole = sheet[["text", "text, part 2", "text, part 3"]].fillna("").agg(" ".join, axis=1)
    assert [text.split() for text in whole] == [text.split() for text in texts]
    shares = ps.topic_shares(ps.read_results("t.csv"), coded=sheet.assign(code="x"))
    assert shares["share"].tolist() == [1, 0]


def test_symbols_are_no_topic_words_unless_they_are_seeds():
    texts = ps.corpus(["The tax is $ 5 or £ 4 🙂.", "The war is at 2 ° north."] * 5)
    assert set(ps.find_topics(texts, 2, seed=1).terms["term"]) == {"tax", "🙂", "war", "north"}
    assert "$" in ps.find_topics(texts, 2, seed=1, max_docfreq=1).model.data.features
    seeds = ps.dictionary({"economy": "£", "defense": "war"})
    result = ps.classify(texts, seeds)
    assert result.topics["topic"].tolist() == ["economy", "defense"] * 5
    for terms in result.terms["term"], ps.terms(result).stack():
        assert {"$", "£", "°"} & set(terms) == {"£"}
    assert "$" in set(ps.classify(texts, seeds, exhaustive=True).terms["term"])


@pytest.mark.parametrize("option", ["--stem", "--remove tax", "--unit sentences"])
def test_a_lattice_of_topics_refuses_the_options_for_texts(run, option):
    assert not run(f"{CLASSIFY} --out out")
    assert "add --kind keywords" in run(f"lattice out {option} --out lattice")
