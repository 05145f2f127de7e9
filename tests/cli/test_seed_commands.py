"""`polisemi seeds` and `polisemi evaluate`, and the plots of seed words."""

from pathlib import Path

import pandas as pd
import pytest

import polisemi as ps
from polisemi.cli import main

TOPICS = """\
doc_id,segment,text,topic,human
007,1,Cut the tax.,t1,1
007,2,Thank you.,t1,2
007,3,Thank you.,t2,2
NA,1,End the war.,,2
NA,2,Good night.,t1,
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Write files and run a command. Return its exit status and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(line, **files):
        for name, text in files.items():
            Path(name.replace("_", ".")).write_text(text, "utf-8")
        with pytest.raises(SystemExit) as stopped:
            main(line.split())
        return stopped.value.code, "".join(capsys.readouterr())

    return run


def test_seeds_from_suggestions_to_a_dictionary(run):
    texts = [
        "tax farm",
        "tax farms",
        "farm",
        "war <b> guns",
        "war guns",
        "guns",
        "tax war",
        "good day to our many friends",
    ] * 30
    files = {"in_csv": "text\n" + "\n".join(texts), "d_yml": "Money: [tax]\narms: [war]"}
    status, said = run("seeds in.csv --dictionary d.yml --out a", **files)
    assert (status, "suggested: farm*" in said) == (0, True)
    assert ps.as_list(ps.dictionary(file="a/dictionary.yml")) == {"Money": ["tax"], "arms": ["war"]}
    assert "<b>" not in Path("a/report.html").read_text("utf-8").partition("<body")[2]

    improved = {"Money": ["tax", "farm*"], "arms": ["war", "guns"]}
    for options in ("--candidates a/suggestions.csv", "--accept"):
        status, said = run(f"seeds in.csv --dictionary d.yml --out b {options}")
        assert (status, "suggested:" in said) == (0, False)
        assert ps.as_list(ps.dictionary(file="b/dictionary.yml")) == improved

    more = "Money: [tax, farm, guns, zebra, war]"
    _, said = run("seeds in.csv --dictionary d.yml --candidates c.yml --out b", c_yml=more)
    assert '"zebra"' in said
    assert '"war" (arms, Money)' in said
    assert pd.read_csv("b/candidates.csv").query("added").seed.tolist() == ["farm"]
    status, said = run("seeds in.csv --dictionary b/dictionary.yml --out b")
    assert (status, "would overwrite" in said) == (1, True)


def test_evaluate_writes_its_tables(run):
    status, _ = run("evaluate t.csv --labels Human --prefix t --out . --seed 1", t_csv=TOPICS)
    assert status == 0
    assert pd.read_csv("confusion.csv").values.tolist() == [["t1", 1, 0, 0], ["t2", 1, 1, 1]]
    assert pd.read_csv("overall.csv", index_col=0).estimate["accuracy"] == 0.5
    assert "50.0%" in Path("evaluation.html").read_text("utf-8")


@pytest.mark.parametrize(
    "coded",
    [
        "Doc ID;Segment;topic\nNA;1;t2\n007;3;t2\n007;2;t2\n007;1;t1\n",
        "doc_id,topic\n007.1,t1\n007.2,t2\nNA.1,t2\n007.3,t2\n",
        "doc_id,text,topic\n007,Thank you.,t2\n007,Cut  the tax.,t1\nNA,End the war.,t2\n"
        "007,Thank you.,t2\n",
        "text,topic\nThank you.,t2\nCut the tax.,t1\nEnd the war.,t2\nThank you.,t2\n",
        "doc_id,segment,text,topic\n007,1.0,,T1\n007,2.0,,\uff542\n007,3.0,,t2.\nNA,1.0,,t2\n",
    ],
    ids=["segments", "names", "ids and texts", "texts", "typed loosely"],
)
def test_labels_in_another_table(run, coded):
    expected = run("evaluate t.csv --labels human --prefix t --seed 1", t_csv=TOPICS)
    assert run("evaluate t.csv --labels topic --coded c.csv --seed 1", c_csv=coded) == expected


@pytest.mark.parametrize(
    ("coded", "status", "message"),
    [
        ("doc_id,code\n007,t1\n", 0, "one label for each document"),
        ("doc_id,text,code\n007,Cut the tax. Thank you.,t1\n", 0, "3 coded rows"),
        ("doc_id,segment,code\n007,1,t1\n8,1,t2\n", 0, 'left out 1 row of c.csv .* "8 1"'),
        ("doc_id,segment,text,code\n007,1,Thank you.,t1\n", 1, '"007 1 Thank you."'),
        ("doc_id,code\n007,t1\n007,t2\n", 1, 'several labels for "007"'),
        ("code,coder\nt1,x\n", 1, "share no column"),
        ("doc_id,segment,code\n007,1,1\n", 1, "none of the coded labels .* --prefix"),
    ],
)
def test_labels_that_do_not_line_up(run, coded, status, message):
    found, said = run("evaluate t.csv --labels code --coded c.csv", t_csv=TOPICS, c_csv=coded)
    assert found == status
    assert pd.Series([said]).str.contains(message).item()


def test_predictions_are_not_scored_against_themselves(run):
    status, said = run("evaluate t.csv --labels Topic", t_csv=TOPICS)
    assert (status, "column of predicted topics" in said) == (1, True)


def test_mosaic_tiles():
    rows = [("a", "X", 1999)] * 3 + [("b", "X", 2001), ("a", "Y", 2000), (None, "Y", 2000)]
    table = pd.DataFrame([*rows, ("b", "X", 2002), ("b", "Z", 2002)], columns=["topic", "iso", "y"])
    plot = ps.textplot_mosaic(table, "iso", "y", breaks=2002, select=["X", "Y"])
    assert [panel.title.text for panel in plot.vconcat] == ["1999 to 2001", "2002"]
    tiles = pd.DataFrame(plot.vconcat[0].layer[0].data["values"])
    assert (tiles.top - tiles.bottom).tolist() == [0.75, 0.25, 0.5, 0.5]
    assert tiles.topic.tolist() == ["a", "b", "a", "none of these"]
    widths = tiles.right - tiles.left
    assert widths[0] / widths[2] == pytest.approx(2)

    dated = table.assign(y=pd.to_datetime(table.y.astype(str)))
    assert len(ps.textplot_mosaic(dated, "iso", "y", breaks="2001-09-11").vconcat) == 2
    with pytest.raises(ValueError, match="both be numbers, or both dates"):
        ps.textplot_mosaic(table, "y", "iso", breaks=2002)
    with pytest.raises(ValueError, match='did you mean "X"'):
        ps.textplot_mosaic(table, "iso", select="x")


def test_speech_follows_the_segments():
    scores = pd.DataFrame({"a": [2, 9, 0, 4], "b": 1}, index=["x.2", "y.1", "x.1", "x.3"])
    lines = pd.DataFrame(ps.textplot_speech(scores, "x", m=1, select="a").vconcat[1].data["values"])
    assert lines.values.tolist() == [[1, "a", 1], [2, "a", 2], [3, "a", 3]]
    with pytest.raises(ValueError, match='no document "z"'):
        ps.textplot_speech(scores, "z")


def test_plots_of_the_experiments(tmp_path):
    toks = ps.tokens(["tax rise", "budget rise", "war zone", "army zone"])
    given = ps.dfm(toks), toks, ps.dictionary({"economy": "tax", "defense": "war"})
    more = {"economy": ["budget", "zone"], "defense": "army"}
    steps = ps.experiment_afe(*given, more, ["economy"] * 2 + ["defense"] * 2, runs=2, seed=1)
    for plot, text in [
        (ps.textplot_afe(steps), "6 added"),
        (ps.textplot_afe(steps, run=2), "army"),
    ]:
        ps.save_plot(plot, tmp_path / "plot.svg")
        assert text in (tmp_path / "plot.svg").read_text("utf-8")
    with pytest.raises(TypeError, match="experiment_coverage"):
        ps.textplot_coverage(steps)


def test_candidates_are_not_suggested_again(run):
    texts = ["tax farm", "farm crop", "tax farm crop", "war guns", "guns"] * 40
    files = {"in_csv": "text\n" + "\n".join(texts), "d_yml": "money: [tax]\narms: [war]"}
    line = "seeds in.csv --dictionary d.yml --candidates c.yml --out a"
    assert run(line, c_yml="money: [Farm, guns, War]", **files)[0] == 0
    assert pd.read_csv("a/candidates.csv").added.tolist() == [True, False, False]
    assert pd.read_csv("a/suggestions.csv")[["seed", "rank"]].values.tolist() == [["crop", 1]]


def test_a_topic_that_is_never_predicted_counts_however_it_is_typed(run):
    table = "topic,code\ntax,Tax\ntax,CIVIL  RIGHTS.\ntax,other\n"
    line = "evaluate t.csv --labels code --dictionary d.yml --out ."
    assert run(line, t_csv=table, d_yml="tax: [tax]\ncivil rights: [vote]")[0] == 0
    assert pd.read_csv("overall.csv", index_col=0).estimate["accuracy"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("uncoded", ["", " ", "NA", "?"])
def test_false_positives_count_and_uncoded_units_do_not(run, uncoded):
    table = "topic,code\n" + "".join(
        f"economy,{code}\n" for code in ["economy", "health", "sport", "health", uncoded]
    )
    line = "evaluate t.csv --labels code --dictionary d.yml --out ."
    assert run(line, t_csv=table, d_yml="economy: [tax]")[0] == 0
    assert pd.read_csv("by_topic.csv").precision.tolist() == [0.25]


def test_evaluate_scores_keywords_by_the_seeds_that_classify_recorded(run):
    texts = "text,code\nTax it.,1\nThe budget.,1\nWar came.,2\nA tax war.,7\nHello.,none\n"
    files = {"in_csv": texts, "d_yml": "t1: [tax]\nt2: [war]"}
    assert run("classify in.csv --dictionary d.yml --out r --scores", **files)[0] == 0
    assert pd.read_csv("r/scores.csv").columns.tolist() == ["doc_id", "segment", "t1", "t2"]
    status, said = run("evaluate r/topics.csv --labels code --prefix t --out r")
    assert (status, '"t7" are not topics' in said) == (0, True)
    assert pd.read_csv("r/by_topic.csv").keywords_f1.tolist() == [0.5, 1]
    assert "keyword matching" in Path("r/evaluation.html").read_text("utf-8")


@pytest.mark.parametrize("given", ["", "--dictionary d.yml"])
def test_evaluate_takes_an_ignored_key_for_no_topic(run, given):
    texts = "text,code\nTax it.,tax\nWar came.,war\nHello.,none\nHello hello tax.,junk\n"
    files = {"in_csv": texts, "d_yml": "tax: [tax]\nwar: [war]\njunk: [hello]"}
    assert run("classify in.csv --dictionary d.yml --ignore junk --out r", **files)[0] == 0
    assert run(f"evaluate r/topics.csv --labels code --out r {given}")[0] == 0
    assert pd.read_csv("r/by_topic.csv").topic.tolist() == ["tax", "war"]
    assert (pd.read_csv("r/overall.csv")[["estimate", "keywords"]] == 1).all(axis=None)
