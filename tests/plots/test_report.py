"""The parts of reports, and what the report of a classification says."""

import re
import subprocess
import sys
from dataclasses import replace
from html import unescape

import numpy as np
import pandas as pd
import pytest

import polisemi as ps
from polisemi.plots import report

SEEDS = ps.dictionary({"economy": "tax", "defense": "war"})
FRAME = pd.DataFrame(
    {
        "text": [
            "Tax cuts. Tax hikes.",
            "War came. Tax cuts.",
            "War came. War went. Tax cuts. The.",
        ],
        "party": ["left", "right", "left"],
        "year": ["2000", "2000", "2010"],
    }
)


@pytest.fixture(scope="module")
def result():
    return ps.classify(ps.corpus(FRAME), SEEDS, model="newsmap")


def plain(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def cells(html):
    rows = re.findall("<tr>(.*?)</tr>", re.sub("<small>.*?</small>", "", html), re.DOTALL)
    return [[plain(cell) for cell in re.findall("<t[dh].*?</t[dh]>", row)] for row in rows]


def sections(page):
    return dict(re.findall("<h2>(.*?)</h2>(.*?)</section>", page.html, re.DOTALL))


def test_tables_spell_their_values():
    frame = pd.DataFrame(
        {
            "<i>": ["<b>", None, "x"],
            "year": [1999, 2000, 2001],
            "n": pd.array([1200, None, 3], "Int64"),
            "score": [0.5, np.inf, 1],
            "share": [0.25, 1e-5, 0],
            "ok": [True, False, True],
        }
    )
    html = report.table(frame, percent=["share"], bars=["n"], shades=["score"], max_rows=2)
    assert cells(html)[0][0] == "<i>"
    assert cells(html)[1:] == [
        ["<b>", "1999", "1200", "0.500", "25.0%", "yes"],
        ["", "2000", "", "inf", "<0.1%", "no"],
    ]
    assert plain(html).endswith("And 1 more row.")


def test_shares_are_of_all_sentences(result):
    parts = sections(ps.report_classification(result))
    assert [row[:3] for row in cells(parts["Topics"])[1:]] == [
        ["economy", "50.0%", "4"],
        ["defense", "37.5%", "3"],
        ["none of these", "12.5%", "1"],
    ]
    assert cells(parts["By party"]) == [
        ["party", "sentences", "economy", "defense", "none of these"],
        ["left", "6", "50.0%", "33.3%", "16.7%"],
        ["right", "2", "50.0%", "50.0%", "0.0%"],
    ]
    assert cells(parts["Over time"])[1:] == [
        ["2000", "4", "75.0%", "25.0%", "0.0%"],
        ["2010", "4", "25.0%", "50.0%", "25.0%"],
    ]
    assert "defense War came. War went. economy Tax cuts. none of these The." in plain(
        parts["One document"]
    )


def test_risky_and_unmatched_seeds_are_named(result):
    coverage = pd.DataFrame(
        [
            ("economy", "tax", 0.5, -0.1, False),
            ("economy", "cut*", 0.1, 0.2, True),
            ("defense", "wra", 0, 0, False),
        ],
        columns=result.coverage.columns,
    )
    text = plain(sections(ps.report_classification(replace(result, coverage=coverage)))["Seeds"])
    assert 'Unmatched (1 of 3 seeds): "wra".' in text
    assert 'Risky (1 of 3 seeds, the worst first): "cut*".' in text


def test_docvars_and_the_document_can_be_named(result):
    parts = sections(ps.report_classification(result, by="year", document="text1"))
    assert "By year" in parts
    assert "economy Tax cuts. Tax hikes." in plain(parts["One document"])
    with pytest.raises(ValueError, match='no document "text9": did you mean'):
        ps.report_classification(result, document="text9")


def test_a_docvar_may_be_called_topic():
    result = ps.classify(ps.corpus(FRAME.rename(columns={"party": "topic"})), SEEDS)
    table = cells(sections(ps.report_classification(result, by="topic"))["By topic"])
    assert [row[0] for row in table] == ["topic", "left", "right"]


def test_sentences_without_a_docvar_are_counted():
    texts = ps.corpus(FRAME.assign(party=["left", "", "right"]))
    parts = sections(ps.report_classification(ps.classify(texts, SEEDS)))
    assert 'usable "party": 2 sentences' in plain(parts["By party"])


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({}, "the 8 sentences of 3 documents into 2 topics.*hidden Markov"),
        (
            {"smooth": True, "window": 2},
            r"Newsmap \(Watanabe 2018\).*\(m = 2\).*Digital Journalism",
        ),
        ({"model": "seededlda", "seed": 7, "max_iter": 100}, "100 sweeps.* seed 7 .*Baturo, A"),
        ({"unit": "documents", "language": None}, "the 3 documents into.*punctuation and numbers"),
    ],
)
def test_the_methods_paragraph_follows_the_settings(options, says):
    page = ps.report_classification(ps.classify(ps.corpus(FRAME), SEEDS, **options))
    text = plain(sections(page)["Methods"])
    assert re.search(says, text)
    assert f"polisemi {ps.__version__}" in text


def test_new_texts_get_a_report(result):
    page = ps.report_classification(ps.predict(result, ps.corpus("The war.")))
    assert list(sections(page)) == ["Topics", "Seeds", "Examples", "Methods"]
    assert "fitted on other texts" in page.html


def test_the_page_is_small_whatever_the_corpus(result):
    rows, names = np.arange(40_000), [f"topic {i}" for i in range(400)]
    topics = pd.DataFrame(
        {
            "doc_id": pd.Categorical((rows // 1000).astype(str)),
            "segment": rows % 1000,
            "text": pd.Series([f"{i} " + "税" * 2000 for i in range(7)]).take(rows % 7).to_numpy(),
            "topic": pd.Categorical.from_codes(rows % 400, names),
            "score": 1.0,
            "speaker": (rows % 5003).astype(str),
            "year": 1775 + rows % 249,
        }
    )
    seeds = result.coverage.iloc[rows[:5000] % 2]
    page = ps.report_classification(replace(result, topics=topics, coverage=seeds))
    assert len(page.html.encode()) < 5_000_000
    assert "These are the 30 largest of 400 topics." in page.html


def test_the_whole_un_corpus(data):
    texts = ps.corpus(pd.read_parquet(data / "ungdc" / "ungdc.parquet"))
    seeds = ps.dictionary(file=data / "dictionaries" / "un_topics_watanabe_zhou.yml")
    page = ps.report_classification(ps.classify(texts, seeds))
    assert len(page.html.encode()) < 5_000_000
    assert len(cells(sections(page)["Over time"])) == 1 + 79


def test_the_report_loads_no_plotting_library():
    code = "import sys, polisemi; polisemi.report_classification; print('altair' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_shares_have_their_intervals_and_are_called_uncorrected(result):
    parts = sections(ps.report_classification(result))
    for title, by in (("Topics", None), ("By party", "party"), ("Over time", "year")):
        shares = ps.topic_shares(result, by).dropna(subset="low")
        expected = [f"{100 * row.low:.1f}–{100 * row.high:.1f}" for row in shares.itertuples()]
        assert sorted(re.findall("<small>(.*?)</small>", parts[title])) == sorted(expected)
        assert "not corrected for" in plain(parts[title]).lower()
        assert ("one document has no interval" in parts[title]) == (by is not None)
    assert parts["Over time"].count("<polygon") == 2


def test_the_topics_report_quotes_where_a_long_text_is_on_the_topic():
    opening = "I greet you all. " * 60
    texts = [opening + end * 20 for end in ("Tax the rich banks. ", "Send army troops. ")] * 3
    found = ps.find_topics(ps.corpus(texts), 2, remove="greet", max_docfreq=1, seed=1)
    examples = sections(ps.report_topics(found))["Examples"]
    for title, quote in re.findall(
        "<summary>(.*?)</summary>.*?<blockquote[^>]*>(.*?)<", examples, re.S
    ):
        assert ("Tax the rich" in quote) == ("tax" in title or "banks" in title)
        assert "greet" not in quote
    assert examples.count("<summary>") == 2
