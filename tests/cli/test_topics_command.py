"""`polisemi topics`, and the plots of a dynamic model."""

import json
import random
from pathlib import Path

import pandas as pd
import pytest

import polisemi as ps
from polisemi.cli import main

TABLE = pd.DataFrame(
    {
        "text": [
            f"{t} said " * 9 for t in ["taxes tariff", "war horses", "tax debt", "war drones"]
        ],
        "year": [1900, 1900, 2000, 2000],
        "date": ["31/01/1900", "01/02/1900", "15/03/2000", "16/03/2000"],
        "topic": "<script>",
    }
)


@pytest.fixture
def topics(tmp_path, monkeypatch, capsys):
    """Run the command on a table, and return what it printed."""
    monkeypatch.chdir(tmp_path)

    def topics(*options, table=TABLE):
        table.to_csv("in.csv", index=False)
        with pytest.raises(SystemExit) as stopped:
            main(["topics", "in.csv", "--out", "out", "--k", "2", "--seed", "1", *options])
        printed = capsys.readouterr()
        return printed.err if stopped.value.code else printed.out

    return topics


def test_static_topics_are_the_librarys(topics):
    table = pd.concat([TABLE, TABLE[:1].assign(text="The.")])
    options = "--max-iter 100 --stem --max-docfreq 0.6 --compare 2,3 --unit sentences"
    options += " --language English"
    assert "Fitted 2 topics to 5 sentences" in topics(*options.split(), table=table)
    model = ps.read_rds("out/model.rds")
    assert model.data.features == ("tax", "tariff", "war", "hors", "debt", "drone")
    assert model.phi.equals(ps.textmodel_lda(model.data, 2, max_iter=100, seed=1).phi)
    terms, rows = pd.read_csv("out/terms.csv"), pd.read_csv("out/topics.csv")
    assert terms.pivot(index="rank", columns="topic", values="term").to_numpy().tolist() == (
        ps.terms(model).to_numpy().tolist()
    )
    assert rows["topic"][:4].tolist() == ps.topics(model)[:4].tolist()
    assert rows.loc[4, ["topic", "topic1"]].isna().all()
    assert set(rows["topic_input"]) == {"<script>"}
    assert pd.read_csv("out/choose_k.csv")["k"].tolist() == [2, 3]


def test_a_word_has_one_stem_in_any_case(topics):
    topics("--stem", "--max-iter", "100", table=TABLE.assign(text="Education, education, TAXES"))
    assert ps.read_rds("out/model.rds").data.features == ("educ", "tax")


def test_dynamic_topics_from_dates_as_people_type_them(topics):
    assert "over 2 periods" in topics("--time", "date", "--interval", "year")
    model = ps.read_rds("out/model.rds")
    assert model.periods.year.tolist() == [1900, 2000]
    shares = pd.read_csv("out/prevalence.csv", index_col="period")
    assert shares.to_numpy() == pytest.approx(ps.prevalence(model).to_numpy())
    assert pd.read_csv("out/period_terms.csv")["term"].equals(ps.period_terms(model)["term"])
    settings = json.loads(Path("out/settings.json").read_text("utf-8"))
    assert settings["fit"]["chain_variance"] == model.chain_variance
    assert "Changing words" in Path("out/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "year", "message"),
    [
        ("--time yaer", 1, '--time yaer names no column: did you mean "year"?'),
        ("--time year", [1, 2, None, 2], "the time is missing for 1 document"),
        ("--time year", 1990, 'a single period, "1990"'),
        ("--time year", [*"abab"], "number the periods"),
        ("--time year", [41541, 41542] * 2, "dates that lost their format"),
        ("--interval 10", 1, "--time"),
        ("--compare 5,x", 1, "5,10,20"),
    ],
)
def test_bad_input_writes_nothing(topics, options, year, message):
    assert message in topics(*options.split(), table=TABLE.assign(year=year))
    assert not Path("out").exists()


def test_plots_show_the_models_values():
    x = ps.dfm(ps.tokens(["a a a b b c", "a a a b c c", "a a a b b c"])) * 50
    eras = pd.Categorical(["old", "mid", "new"], ["old", "mid", "new"], ordered=True)
    model = ps.textmodel_dtm(x, 1, time=eras, chain_variance=1, seed=1)

    spec = ps.textplot_word_path(model, "topic1", "c").to_dict()
    (rows,) = spec["datasets"].values()
    assert spec["encoding"]["x"]["scale"]["domain"] == ["old", "mid", "new"]
    assert [row["probability"] for row in rows] == pytest.approx(model.phi_by_period[:, 0, 2])

    def new_terms(**options):
        spec = ps.textplot_period_terms(model, "topic1", 2, **options).to_dict()
        rows = spec["datasets"][spec["layer"][1]["data"]["name"]]
        return [(row["period"], row["term"]) for row in rows]

    assert new_terms() == [("mid", "c"), ("new", "b")]
    assert new_terms(periods=["new", "old"]) == []


SUBJECTS = ["tax", "war", "sea", "law", "oil", "art"]


def speech(draw, subjects):
    """A passage on each subject in turn. A third of the words are the same in all of them."""

    def word(subject):
        own = subject + draw.choice("abcdef")
        return draw.choice(["nations", "world"]) if draw.random() < 1 / 3 else own

    sentences = (" ".join(word(s) for _ in range(20)) for s in subjects for _ in range(15))
    return " ".join(f"{sentence.capitalize()}." for sentence in sentences)


@pytest.mark.parametrize("seed", range(3))
def test_common_words_are_those_that_no_subject_owns(seed):
    draw = random.Random(seed)
    for count in 2, 6:
        texts = [speech(draw, draw.sample(SUBJECTS[:count], 2)) for _ in range(12)]
        found = ps.common_words(ps.tokens(texts, remove_punct=True))
        assert set(found) <= {"nations", "world"}
    assert len(found) == 2


@pytest.mark.parametrize("texts", [[], [""], ["tax cut"] * 500, ["tax " * 90, "war " * 10]])
def test_short_or_few_texts_have_no_common_words(texts):
    assert ps.common_words(ps.tokens(texts)) == []


def test_long_texts_are_fitted_by_passage_and_reported_whole(topics):
    draw = random.Random(1)
    texts = [speech(draw, [subject, subject, *SUBJECTS]) for subject in SUBJECTS]
    table = pd.DataFrame({"text": [*texts, "The."], "year": range(7)})
    printed = topics("--k", "6", "--max-iter", "100", table=table)
    assert "passages of 7 documents" in printed
    model, rows = ps.read_rds("out/model.rds"), pd.read_csv("out/topics.csv")
    assert {"nations", "world"}.isdisjoint(model.data.features)
    assert rows["year"].tolist() == list(range(7))
    assert [ps.terms(model)[topic][0][:3] for topic in rows["topic"][:6]] == SUBJECTS
    shares = rows.filter(regex=r"topic\d")
    assert shares[:6].sum(axis=1).tolist() == pytest.approx([1] * 6)
    assert shares[:6].max(axis=1).tolist() == pytest.approx([3 / 8] * 6, abs=0.04)
    assert rows.loc[6, ["topic", "topic1"]].isna().all()

    Path("book.csv").write_text("label,text\n" + "".join(f"{s},{s}a {s}b\n" for s in SUBJECTS))
    with pytest.raises(SystemExit, match="0"):
        main(["label", "out/model.rds", "--codebook", "book.csv", "--out", "labels"])
    assert pd.read_csv("labels/topics.csv")["label"][:-1].tolist() == SUBJECTS

    assert "to 7 documents" in topics("--max-iter", "100", "--max-docfreq", "1", table=table)
    assert "nations" in ps.read_rds("out/model.rds").data.features


def test_an_interval_without_a_time_is_an_error_of_usage():
    with pytest.raises(SystemExit, match="2"):
        main(["topics", "in.csv", "--out", "out", "--interval", "10"])
