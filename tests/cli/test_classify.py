"""`polisemi classify`, from files in to files out."""

import csv
import gzip
import json
import subprocess
import sys
from unittest import mock

import pandas as pd
import pytest

import polisemi as ps
from polisemi.cli import main
from polisemi.interface import progress

SEEDS = "Economy: [tax*, free trade]\ndefense: [war, arm*]\n"
TABLE = """\
doc_id,text,iso
007,"Taxes hurt the budget. The army won, at last.",NA
8,"Free trade helps the budget.

War is ""costly"". The.",
"""


@pytest.fixture
def classify(tmp_path, monkeypatch, capsys):
    """Write an input and run the command. Return the rows of topics.csv, or the error."""
    monkeypatch.chdir(tmp_path)
    for name in ("seeds.yml", "seeds.docx"):
        (tmp_path / name).write_text(SEEDS, "utf-8")

    def classify(content=TABLE, *options, name="in.csv"):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        with pytest.raises(SystemExit) as stopped:
            main(["classify", name, "--dictionary", "seeds.yml", "--out", "out", *options])
        if stopped.value.code:
            return capsys.readouterr().err
        with (tmp_path / "out" / "topics.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    return classify


def column(rows, name):
    return [row[name] for row in rows]


@pytest.mark.parametrize("model", ["newsmap", "seededlda"])
def test_each_sentence_gets_a_row(classify, tmp_path, capsys, model):
    rows = classify(
        TABLE, "--model", model, *["--seed", "1", "--exhaustive"] * (model == "seededlda")
    )
    assert list(rows[0]) == ["doc_id", "segment", "text", "topic", "score", "iso"]
    assert column(rows, "doc_id") == ["007", "007", "8", "8", "8"]
    assert column(rows, "segment") == ["1", "2", "1", "2", "3"]
    assert column(rows, "iso") == ["NA", "NA", "", "", ""]
    assert rows[3]["text"] == 'War is "costly".'
    assert column(rows, "topic") == ["Economy", "defense", "Economy", "defense", ""]
    assert "Classified 5 sentences of 2 documents" in capsys.readouterr().out
    settings = json.loads((tmp_path / "out" / "settings.json").read_text("utf-8"))
    assert (settings["model"], settings["min_termfreq"]) == (model, 1)
    assert str(tmp_path) not in str(settings)
    assert "free_trade" in pd.read_csv(tmp_path / "out" / "terms.csv")["term"].tolist()


@pytest.mark.parametrize(("unit", "count"), [("paragraphs", 3), ("documents", 2)])
def test_units(classify, unit, count):
    assert len(classify(TABLE, "--unit", unit)) == count


@pytest.mark.filterwarnings("ignore::polisemi.PolisemiWarning")
def test_the_steps_are_the_papers():
    x, seeds = ps.data_corpus_inaugural[-8:], ps.dictionary({"a": "united states", "b": "god*"})
    toks = ps.tokens(ps.corpus_reshape(x), remove_punct=True, remove_numbers=True)
    toks = ps.tokens_remove(ps.tokens_compound(toks, seeds), ps.stopwords("en"))
    counts = ps.dfm_trim(ps.dfm(toks), min_termfreq=10)
    newsmap = ps.textmodel_newsmap(counts, ps.dfm(ps.tokens_lookup(toks, seeds)))
    lda = ps.textmodel_seededlda(counts, seeds, max_iter=100, seed=3)
    hmm = ps.textmodel_seededhmm(counts, ps.dfm(ps.tokens_lookup(toks, seeds)), exhaustive=True)
    for options, expected in [
        ({}, ps.predict(hmm)),
        ({"model": "newsmap"}, ps.predict(newsmap)),
        ({"smooth": True}, ps.smooth_topics(newsmap, 3, type="top")),
        ({"model": "seededlda", "max_iter": 100, "seed": 3}, ps.topics(lda)),
    ]:
        result = ps.classify(x, seeds, min_termfreq=10, exhaustive=True, **options)
        assert result.topics["topic"].array.equals(expected.array)


def test_the_default_cut_is_ten_unless_that_loses_too_much():
    x = ps.corpus(["tax budget deficit. War army navy."] * 10 + ["A rare climate."])
    seeds = {"a": "tax", "b": "war"}
    assert ps.classify(x, ps.dictionary(seeds)).settings["min_termfreq"] == 10
    assert ps.classify(x[:4], ps.dictionary(seeds)).settings["min_termfreq"] == 4
    rare = ps.dictionary(seeds | {"c": "climate"})
    assert ps.classify(x, rare, model="seededlda").settings["min_termfreq"] == 1


def test_language_picks_the_stopwords(classify):
    text = "text\nDie tax steigt. Der war endet. Und die.\n"
    for language, has_topic in ("German", False), ("none", True):
        rows = classify(text, "--language", language, "--model", "newsmap", "--exhaustive")
        assert bool(rows[2]["topic"]) is has_topic


def test_if_exhaustive_a_sentence_with_no_words_takes_its_topic_from_those_around_it(classify):
    rows = classify(
        'text\n"Tax it. Tax all. So it is. Tax more. War now. War on. War."\nThe.\n', "--exhaustive"
    )
    assert column(rows, "topic") == ["Economy"] * 4 + ["defense"] * 3 + [""]


def test_rows_that_share_an_id_are_one_document(classify):
    text = "doc_id,text\na,Tax it. Tax all.\nb,War.\na,So it is.\nb,War on.\nb,So it is.\n"
    rows = classify(text, "--unit", "rows", "--exhaustive")
    assert [(row["doc_id"], row["segment"], row["topic"][0]) for row in rows] == [
        ("a", "1", "E"),
        ("b", "1", "d"),
        ("a", "2", "E"),
        ("b", "2", "d"),
        ("b", "3", "d"),
    ]


@pytest.mark.parametrize(
    "options", [[], ["--smooth", "--window", "1"], ["--model", "seededlda", "--seed", "1"]]
)
def test_a_saved_model_classifies_new_texts_as_it_did_its_own(classify, tmp_path, options):
    text = "doc_id,text,secret\nprivate,Taxes and budgets. Free trade.,hidden\n2,War. An army.,b\n"
    expected = classify(text, "--exhaustive", *options)
    saved = gzip.decompress((tmp_path / "out" / "model.rds").read_bytes())
    assert [word for word in (b"private", b"secret", b"hidden") if word in saved] == []

    (tmp_path / "new.csv").write_text(text + "3,New budgets.,c\n")
    with pytest.raises(SystemExit, match="0"):
        main(["classify", "new.csv", "--apply", "out/model.rds", "--out", "again"])
    found = pd.read_csv(tmp_path / "again" / "topics.csv")
    assert found["topic"].tolist() == [*column(expected, "topic"), "Economy"]
    if "seededlda" not in options:
        assert found["score"][:4].tolist() == pytest.approx([float(r["score"]) for r in expected])


def test_a_model_is_not_applied_to_another_language():
    result = ps.classify(ps.corpus("Tax less. End war."), ps.dictionary({"a": "tax", "b": "war"}))
    with pytest.raises(ValueError, match="no word that the model knows"):
        ps.predict(result, ps.corpus("Weniger Steuern."))


def test_text_never_becomes_a_formula(classify):
    rows = classify('text,=note,topic\n"=cmd|tax",@x,1\n- war,-1.5,2\n')
    assert column(rows, "text") == ["'=cmd|tax", "'- war"]
    assert column(rows, "'=note") == ["'@x", "-1.5"]
    assert column(rows, "topic_input") == ["1", "2"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("title;speech\nOn tax;Tax less.\n", [], "--text-field"),
        (b"text\nK\xf6ln\n", [], "in.csv is not valid UTF-8 at line 2: save it as UTF-8, or"),
        ("id,kind,speech\n1,tax,War\n2,text,Tax\n3,war,Tax\n", [], 'no column named "text"'),
        ("", [], "in.csv is empty"),
        ("text\n", [], "no rows"),
        ("doc_id,text\n1,Tax, war\n", [], "line 2: 3 cells under a header of 2"),
        ('doc_id,text\n1,"Tax\n2,War\n', [], "line 2: a quoted cell does not end"),
        ("doc_id,text\n1,Tax\n1,War\n", [], 'the column "doc_id" repeats "1"'),
        ("text\nThe.\n", [], "have no words"),
        ("text\nNothing seeded.\n", [], "check that the seed words are in the texts"),
        ("text\nTax.\n", ["--model", "seededlda"], 'topic "defense" has no seed'),
        (TABLE, ["--min-termfreq", "50"], "lower --min-termfreq"),
        (TABLE, ["--language", "klingon"], 'no stopwords for the language "klingon"'),
        (TABLE, ["--dictionary", "absent.yml"], "absent.yml does not exist"),
        (TABLE, ["--dictionary", "seeds.docx"], "cannot tell the format of the dictionary"),
        (TABLE, ["--model", "seededhmm", "--smooth"], "leave out --smooth"),
        (TABLE, ["--model", "newsmap", "--embeddings", "default"], "only the HMM uses embeddings"),
        (TABLE, ["--residual", "3"], "--residual cannot be used without --model seededlda"),
        (TABLE, ["--model", "newsmap", "--seed", "1", "--rng", "gcc"], "--rng and --seed cannot"),
        (TABLE, ["--max-iter", "2000"], "--max-iter cannot"),
        (TABLE, ["--allow-unseeded"], "--allow-unseeded cannot"),
        (TABLE, ["--window", "3"], "--window cannot be used without --smooth"),
        (TABLE, ["--ignore", "defence"], 'did you mean "defense"'),
        (TABLE, ["--ignore", "defense", "--ignore", "Economy"], "every key is ignored"),
        (TABLE, ["--by", "party"], "party"),
        (TABLE, ["--apply", "out/model.rds"], "leave out --dictionary"),
        (TABLE, ["--out", "in.csv"], "in.csv is a file: give --out a folder"),
        (TABLE, ["--modle", "newsmap"], "--model"),
    ],
)
def test_bad_input_is_explained_and_loses_nothing(classify, tmp_path, content, options, message):
    classify()
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    assert message in classify(content, *options)
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


def test_a_missing_or_broken_input_is_named(classify):
    assert "absent.csv does not exist" in classify(None, name="absent.csv")
    assert "in.parquet is not a valid Parquet file" in classify("text", name="in.parquet")


def test_the_input_is_never_overwritten(classify):
    classify()
    assert "would overwrite" in classify(None, name="out/topics.csv")


@pytest.mark.parametrize("failure", [OSError("No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_earlier_results(classify, tmp_path, failure):
    classify()
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    writes = iter([lambda table, path: path.write_text("half"), mock.Mock(side_effect=failure)])
    with mock.patch.object(ps, "write_table", lambda *args: next(writes)(*args)):
        assert isinstance(classify(TABLE, "--unit", "documents"), str)
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


@pytest.mark.parametrize(("terminal", "shown"), [("0", "Sampling topics [-"), ("1", "\u2501")])
def test_long_work_shows_progress(classify, monkeypatch, capsys, terminal, shown):
    monkeypatch.setattr(progress, "_PATIENCE", -1)
    monkeypatch.setenv("TTY_COMPATIBLE", terminal)
    monkeypatch.setenv("TERM", "xterm")
    classify(TABLE, "--model", "seededlda")
    assert shown in capsys.readouterr().err


def test_the_example_runs_and_then_compiles_nothing(tmp_path):
    command = [sys.executable, "-m", "polisemi", "classify", "--example"]
    # Saving a kernel fails in the second run.
    script = "from polisemi.compute import compiler; compiler._Cache.save_overload = None"
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    command[1:3] = "-c", f"{script}; import polisemi.cli; polisemi.cli.main()"
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "Warning" in done.stderr) == (0, False)
    table = pd.read_csv(tmp_path / "polisemi-example" / "topics.csv")
    assert (table["doc_id"].nunique(), table["topic"].nunique()) == (60, 6)


@pytest.mark.parametrize("words", [[], ["classify"], ["doctor"]])
def test_help_shows_no_value_after_a_flag(words, capsys):
    with pytest.raises(SystemExit):
        main([*words, "--help"])
    shown = capsys.readouterr().out
    assert "Show this message" in shown
    assert "<bool>" not in shown
