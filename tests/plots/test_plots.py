"""What the textplot_* functions draw. Figures from R come from quanteda.textplots' own code."""

import pickle
import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.plots import options, render

TOKS = ps.tokens({"x": "a a a b b c", "y": "a a c e", "z": "a c e f g"})
DFM = ps.dfm(TOKS).assign(party=["left", "right", "right"])
SEEDS = ps.dictionary({"economy": "tax", "<war>": "war"})


@pytest.fixture(scope="module")
def speeches():
    toks = ps.tokens(ps.data_corpus_inaugural[-4:], remove_punct=True)
    return ps.dfm(ps.tokens_remove(toks, ps.stopwords("en")))


@pytest.fixture(scope="module")
def result():
    frame = pd.DataFrame(
        {
            "text": [
                "Tax cuts. Tax hikes.",
                "War came. Tax cuts.",
                "War came. War went. Tax cuts.",
            ],
            "a.b": ["left", "right", "left"],
            "year": ["2000", "2000", "2010"],
        }
    )
    return ps.classify(ps.corpus(frame), SEEDS, model="newsmap")


def rows(plot, *columns):
    """Return the rows of the plot's last table that has these columns."""
    tables = [pd.DataFrame(values) for values in plot.to_dict()["datasets"].values()]
    return [
        table[list(columns)].dropna().to_numpy().tolist()
        for table in tables
        if {*columns} <= {*table}
    ][-1]


def marks(plot, kind):
    return re.findall(
        rf'aria-label="([^"]*)"[^>]*roledescription="{kind}"', render.Drawing(plot).svg
    )


def texts(plot):
    return [
        node.text for node in ElementTree.fromstring(render.Drawing(plot).svg).findall(".//{*}text")
    ]


def overlaps(words):
    """Count the pairs that overlap among rows of word, x, y, size and perhaps angle."""
    boxes = []
    for (_, x, y, size, *angle), width in zip(
        words, render.text_widths(w[0] for w in words), strict=True
    ):
        half = np.array([width * size, size])[:: -1 if any(angle) else 1] / 2
        boxes.append((np.array([x, y]), half))
    return sum((abs(p - q) < a + b).all() for (p, a), (q, b) in combinations(boxes, 2))


def test_frequency_has_a_panel_for_each_group():
    plot = ps.textplot_frequency(DFM, 2, "party")
    expected = [["left", "a", 3], ["left", "b", 2], ["right", "a", 3], ["right", "c", 2]]
    assert rows(plot, "panel", "label", "value") == expected
    assert len(marks(plot, "bar")) == 4
    counted = ps.textplot_frequency(ps.textstat_frequency(DFM, groups="party"), 2)
    assert counted.to_dict() == plot.to_dict()


def test_padding_is_no_word():
    x = ps.dfm(ps.tokens_remove(TOKS, "a", padding=True))
    assert rows(ps.textplot_frequency(x, 1), "label") == [["c"]]
    assert rows(ps.textplot_wordcloud(x), "word") == [["c"]]


@pytest.mark.parametrize("sort", [True, False])
def test_keyness_takes_both_ends(speeches, sort):
    table = ps.textstat_keyness(speeches[:2])
    common = table[table["n_target"] + table["n_reference"] >= 5]
    plot = ps.textplot_keyness(ps.textstat_keyness(speeches[:2], sort=sort), n=3, min_count=5)
    expected = [*common["chi2"][:3], *common["chi2"][-3:]]
    assert np.ravel(rows(plot, "keyness")) == pytest.approx(expected)
    assert np.ravel(rows(plot, "side")).tolist() == ["2013-Obama"] * 3 + ["2017-Trump"] * 3
    assert {"2013-Obama", "2017-Trump", common["feature"].iloc[0]} <= set(texts(plot))
    assert len(marks(ps.textplot_keyness(table, n=3, show_reference=False), "bar")) == 3


def test_odds_ratios_below_one_belong_to_the_reference():
    plot = ps.textplot_keyness(ps.textstat_keyness(DFM, measure="exact"))
    sides = [["b (∞)", "x"], ["a", "x"], ["c", "reference"], ["e (∞)", "reference"]]
    assert rows(plot, "label", "side") == sides
    assert len(marks(plot, "bar")) == 4


def test_xray_places_each_match():
    found = ps.kwic(TOKS[::-1], "c"), ps.kwic(TOKS, "b")
    plot = ps.textplot_xray(*found, sort=True)
    assert np.ravel(rows(plot, "position")) == pytest.approx([2 / 5, 3 / 4, 1, 4 / 6, 5 / 6])
    assert [text for text in texts(plot) if text in ("x", "y", "z")] == ["x", "y", "z"]
    assert (len(marks(plot, "tick")), len(marks(plot, "bar"))) == (5, 6)
    assert rows(ps.textplot_xray(found[1]), "position") == [[4], [5]]


@pytest.mark.parametrize("x", [DFM, ps.fcm(TOKS), ps.fcm(TOKS, tri=False)])
@pytest.mark.parametrize(
    ("min_freq", "in_r"),
    [
        (0.5, "ab6 ac6 bc2 ae3 ce2 af1 cf1 ef1 ag1 cg1 eg1 fg1"),
        (0.7, "ab6 ac6 bc2 ae3 ce2"),
        (0.9, "ab6 ac6"),
        (2, "ab6 ac6 bc2 ae3 ce2"),
    ],
)
def test_network_has_the_edges_of_r(x, min_freq, in_r):
    edges = rows(ps.textplot_network(x, min_freq=min_freq), "pair", "count")
    assert {f"{pair[0]}{pair[-1]}{count:g}" for pair, count in edges} == set(in_r.split())


def test_network_options_go_by_feature():
    sizes = [0, 4, 5, 6, 7, 8]
    plot = ps.textplot_network(DFM, min_freq=3, vertex_labelsize=sizes)
    assert rows(plot, "word", "size") == [["b", 12], ["c", 15], ["e", 18]]
    assert len(marks(ps.textplot_network(DFM, min_freq=3, omit_isolated=False), "point")) == 6


def test_network_keeps_cliques_apart():
    x = ps.dfm(ps.tokens(["a1 a2 a3 a4 a5", "b1 b2 b3 b4 b5", "c1 c2 c3 c4 c5", "a1 b1"]))
    words, *axes = zip(*rows(ps.textplot_network(x), "word", "x", "y", "area"), strict=True)
    points, clique = np.column_stack(axes[:2]), np.array([word[0] for word in words])
    centres = np.array([points[clique == name].mean(axis=0) for name in "abc"])
    nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
    assert np.take(list("abc"), nearest).tolist() == clique.tolist()


def test_network_labels_do_not_overlap(speeches):
    plot = ps.textplot_network(ps.dfm_trim(speeches, min_termfreq=20))
    labels = rows(plot, "word", "x", "y", "size")
    assert (len(labels) > 15, overlaps(labels)) == (True, 0)


@pytest.mark.parametrize("plot", [ps.textplot_network, ps.textplot_wordcloud])
def test_layouts_repeat(speeches, plot):
    x = ps.dfm_trim(speeches, min_termfreq=25)
    assert rows(plot(x), "x", "y") == rows(plot(x), "x", "y") != rows(plot(x, seed=5), "x", "y")


@settings(max_examples=10)
@given(st.dictionaries(st.text("iWm税я", min_size=1, max_size=30), st.integers(1, 50), min_size=1))
def test_every_word_of_a_cloud_has_its_own_place(counts):
    x = ps.dfm(
        ps.as_tokens({"d": [word for word, n in counts.items() for _ in range(n)]}), tolower=False
    )
    words = rows(
        ps.textplot_wordcloud(x, min_count=1, rotation=0.3), "word", "x", "y", "size", "angle"
    )
    sizes = {word: 16 * (0.5 + 3.5 * n / max(counts.values())) for word, n in counts.items()}
    assert {word: size for word, _, _, size, _ in words} == pytest.approx(sizes)
    assert overlaps(words) == 0


def test_a_comparison_cloud_has_the_weights_of_r():
    plot = ps.textplot_wordcloud(DFM, comparison=True, min_count=2, color=["red", "tan", "blue"])
    words, colors, weights = zip(*rows(plot, "word", "color", "weight"), strict=True)
    assert (words, colors) == (("b", "e", "c", "a"), ("red", "blue", "blue", "red"))
    assert weights == pytest.approx([0.2222222222, 0.1388888889, 0.0833333333, 0.0555555556])
    assert {"x", "y", "z"} <= set(texts(plot))


def test_a_cloud_of_keyness_has_both_sides(speeches):
    table = ps.textstat_keyness(speeches[:2]).dropna()
    groups = dict(rows(ps.textplot_wordcloud(table, max_words=10), "word", "group"))
    assert (groups[table["feature"].iloc[0]], groups[table["feature"].iloc[-1]]) == (0, 1)
    assert sorted(groups.values()) == [0] * 5 + [1] * 5


def test_cloud_colours_go_by_frequency_or_by_feature():
    plot = ps.textplot_wordcloud(DFM, color=["tan", "red"])
    assert rows(plot, "word", "color") == [["a", "red"], ["c", "tan"]]
    plot = ps.textplot_wordcloud(DFM, color=["tan", "red", "blue"] * 2, ordered_color=True)
    assert rows(plot, "word", "color") == [["a", "tan"], ["c", "blue"]]


def test_r_grays():
    grays = options.colors("color", ["gray30", "grey90", "gray50", "gray100"])
    assert grays == ["#4d4d4d", "#e5e5e5", "#7f7f7f", "#ffffff"]


def test_r_palette_and_missing_colours():
    assert options.colors("color", [2, None, 9.0]) == ["#df536b", "transparent", "black"]


def test_terms_are_those_of_the_model(result):
    lda = ps.textmodel_lda(DFM, 3, max_iter=100, seed=1)
    plot = ps.textplot_terms(lda, 2, select=["topic1", "topic3"])
    expected = [[k, w] for k in ("topic1", "topic3") for w in ps.terms(lda, 2)[k]]
    assert rows(plot, "panel", "label") == expected
    assert len(marks(plot, "bar")) == 4
    best = [[k, scores.index[0]] for k, scores in ps.coef(result.model, 1).items()]
    assert rows(ps.textplot_terms(result.model, 1), "panel", "label") == best
    assert rows(ps.textplot_terms(result, 1), "label") == [["tax"], ["war"]]


def test_terms_of_a_wordmap():
    model = ps.textmodel_wordmap(DFM, ps.dfm_select(DFM, ["b", "e"]))
    plot = ps.textplot_terms(model, ps.dictionary({"key": ["b", "f*"]}), max_words=3)
    assert sorted(rows(plot, "word", "class", "diameter")) == [["b", "b", 7], ["f", "e", 7]]
    assert len(marks(plot, "point")) == 2
    assert marks(ps.textplot_terms(model, "absent"), "point") == []


@pytest.mark.parametrize(
    ("split", "columns", "expected"),
    [
        ({}, ["label"], {("economy",): 4 / 7}),
        ({"by": "a.b"}, ["label"], {("left",): 3 / 5, ("right",): 1 / 2}),
        ({"time": "year"}, ["time"], {(2000,): 3 / 4, (2010,): 1 / 3}),
        (
            {"by": "a.b", "time": "year"},
            ["label", "time"],
            {("left", 2000): 1, ("left", 2010): 1 / 3, ("right", 2000): 1 / 2},
        ),
    ],
)
def test_prevalence_is_the_share_of_sentences(result, split, columns, expected):
    for x in (result, result.model):
        plot = ps.textplot_prevalence(x, select="economy", **split)
        found = {tuple(key): value for *key, value in rows(plot, *columns, "value")}
        assert found == pytest.approx(expected)
    assert len(marks(plot, "point" if "time" in split else "bar")) == len(expected)


def test_a_dynamic_model_is_drawn_over_its_periods():
    model = ps.textmodel_dtm(DFM.assign(year=[2000, 2001, 2005]), 2, time="year", seed=1)
    drawn = pd.DataFrame(rows(ps.textplot_prevalence(model), "time", "panel", "value"))
    drawn = drawn.pivot(index=0, columns=1, values=2)
    assert drawn.index.tolist() == [2000, 2001, 2005]
    assert drawn.to_numpy() == pytest.approx(ps.prevalence(model).to_numpy())
    first = ps.terms(model, 1, period=2005).to_numpy().T.tolist()
    assert rows(ps.textplot_terms(model, 1, period=2005), "label") == first


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ps.textplot_frequency(TOKS), "must be a dfm or the result of"),
        (lambda: ps.textplot_keyness(DFM), r"result of textstat_keyness\(\), got Dfm"),
        (lambda: ps.textplot_keyness(ps.textstat_keyness(DFM), min_count=99), "lower min_count"),
        (lambda: ps.textplot_xray(TOKS), r"results of kwic\(\), got Tokens"),
        (lambda: ps.textplot_xray(ps.kwic(TOKS, "zz")), "no matches"),
        (lambda: ps.textplot_xray(ps.kwic(ps.tokens(["a"] * 501), "a")), "has 501 documents"),
        (lambda: ps.textplot_network(DFM, min_freq=7), "together 7 times: lower min_freq"),
        (lambda: ps.textplot_network(DFM, vertex_size=[1, 2]), "one for each of 6 features"),
        (lambda: ps.textplot_network(ps.as_dfm(np.ones((1, 1001)))), "keep the most frequent"),
        (lambda: ps.textplot_wordcloud(DFM, color="steelblue4"), 'a colour such as "darkblue"'),
        (lambda: ps.textplot_wordcloud(DFM, min_count=99), "min_count=99: lower it"),
        (lambda: ps.textplot_wordcloud(DFM[0], comparison=True), "takes 2 to 8 documents"),
        (lambda: ps.textplot_terms(DFM), r"use textplot_frequency\(\)"),
        (lambda: ps.textplot_prevalence(DFM), "must be a fitted model"),
        (lambda: ps.save_plot("plot.png", DFM), r"call save_plot\(chart, path\)"),
    ],
)
def test_error_names_the_cause_and_the_fix(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_plots_join_with_their_look_and_their_own_legends():
    keyness = ps.textplot_keyness(ps.textstat_keyness(DFM, "x"))
    bars = ps.textplot_frequency(DFM, groups="party").properties(title="Counts")
    before = keyness.to_dict()
    joined = pickle.loads(pickle.dumps((keyness | bars) & keyness))
    spec = joined.to_dict()
    assert [len(spec["vconcat"]), len(spec["vconcat"][0]["hconcat"])] == [2, 2]
    assert spec["config"] == before["config"]
    assert keyness.to_dict() == before
    assert render.Drawing(joined).svg.count("role-legend-label") == 4


def test_a_long_document_is_drawn_in_stretches():
    scores = pd.DataFrame({"up": np.arange(2501.0), "flat": 1000.0})
    plot = ps.textplot_speech(scores, "a", m=0, groups=["a"] * 2501)
    points = {(at, k): score for at, k, score in rows(plot, "sentence", "topic", "score")}
    assert (len(points), points[4, "up"], points[2500, "up"]) == (2 * 834, 4, 2499.5)
    strip = rows(plot, "start", "stop", "topic")
    assert (strip[0], strip[-1]) == ([0.5, 3.5, "flat"], [2499.5, 2501.5, "up"])
    assert "Means of 3 sentences" in texts(plot)


def test_too_many_ordered_periods_are_refused():
    x = ps.as_dfm(np.tile(np.eye(2), (12_501, 1)))
    x = x.assign(wave=pd.Categorical(range(len(x)), ordered=True))
    with pytest.raises(ValueError, match=r'50,004 points.* join the 25,002 periods of "wave"'):
        ps.textplot_prevalence(ps.textmodel_newsmap(x, x), time="wave")


def test_a_seed_is_risky_only_if_its_table_says_so():
    seeds = pd.DataFrame({"topic": "war", "seed": ["army", "us"], "afe_change": [0.02, 0.01]})
    assert rows(ps.textplot_afe(seeds), "verdict") == [["risky"], ["risky"]]
    assert rows(ps.textplot_afe(seeds.assign(risky=[False, True])), "verdict")[0] == ["safe"]


@pytest.mark.parametrize("split", [{}, {"by": "a.b"}, {"time": "year"}])
def test_prevalence_has_the_intervals_of_topic_shares(result, split):
    plot = ps.textplot_prevalence(result, **split)
    expected = ps.topic_shares(result, *split.values())[["share", "low", "high"]].dropna()
    drawn = np.array(sorted(rows(plot, "value", "low", "high")))
    assert drawn == pytest.approx(np.array(sorted(expected.to_numpy().tolist())))
    assert "Not corrected for the model's errors; 95% intervals" in plot.title.subtitle[0]
    assert ("one document" in " ".join(plot.title.subtitle)) == bool(split)


def test_numbered_topics_show_their_words():
    model = ps.textmodel_lda(DFM, 2, seed=1)
    svg = render.Drawing(ps.textplot_prevalence(model, by="party")).svg
    for topic, words in ps.terms(model, 3).items():
        assert re.search(f">{topic}</tspan><tspan[^>]*>{', '.join(words)}<", svg)


def test_a_size_applies_to_each_panel(result):
    spectrum = ps.spectrum(result, "a.b")
    for plot in (
        ps.textplot_terms(result),
        ps.textplot_prevalence(result, by="a.b"),
        ps.textplot_spectrum(spectrum),
        ps.textplot_spectrum_proximity(spectrum, groups=["left", "right"]),
    ):
        before = plot.to_dict()
        narrow, wide = (
            render.size(render.Drawing(plot.properties(width=width, title="x"), validate=True).svg)
            for width in (400, 500)
        )
        assert wide[0] - narrow[0] in (pytest.approx(100, abs=2), pytest.approx(200, abs=2))
        assert plot.to_dict() == before
