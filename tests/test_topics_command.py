"""`polisemi topics`, and the plots of a dynamic model."""

import json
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
