"""Objects as tables in a notebook."""

import re
from html import unescape

import pytest

import polisemi as ps

WORD = "<b>&amp;"
CORPUS = ps.corpus({WORD: f"{WORD} tax", "two": "war $5 $6"}).assign(**{WORD: [WORD, None]})
TOKS = ps.tokens(CORPUS, what="fastestword")
DFM = ps.dfm(TOKS)
SEEDS = ps.dictionary({WORD: [WORD, "tax"], "defense": "war"})
LABELS = ps.dfm(ps.tokens_lookup(TOKS, SEEDS))


def cells(x):
    rows = re.findall("<tr>(.*?)</tr>", x._repr_html_())
    return [[unescape(cell) for cell in re.findall(">([^<>]*)</t[dh]>", row)] for row in rows]


@pytest.mark.parametrize(
    ("make", "first_row"),
    [
        (lambda: CORPUS, [WORD, f"{WORD} tax", WORD]),
        (lambda: TOKS, [WORD, f"{WORD} | tax", WORD]),
        (lambda: DFM / 4, [WORD, "0.25", "0.25", "0", "0", "0"]),
        (lambda: ps.fcm(TOKS), [WORD, "0", "1", "0", "0", "0"]),
        (lambda: SEEDS, [WORD, f"{WORD}, tax"]),
        (lambda: ps.kwic(TOKS, "tax"), [WORD, "2", "2", WORD, "tax", "", "tax"]),
        (lambda: ps.textmodel_newsmap(DFM, LABELS), [WORD, f"{WORD}, tax, war, $5, $6"]),
        (lambda: ps.textmodel_seededlda(DFM[:, :3], SEEDS, seed=1), [WORD, f"{WORD}, tax, war"]),
    ],
)
def test_objects_are_tables_of_plain_text(make, first_row):
    x = make()
    assert cells(x)[1] == first_row
    assert "<b>" not in x._repr_html_()


def test_a_classification_is_a_table_of_its_topics():
    result = ps.classify(ps.corpus(["tax", "war", "war"]), ps.dictionary({WORD: "tax", "b": "war"}))
    assert [row[:3] for row in cells(result)[1:]] == [[WORD, "1", "33.3%"], ["b", "2", "66.7%"]]


@pytest.mark.parametrize("x", [CORPUS, TOKS, DFM, SEEDS, ps.kwic(TOKS, "tax")], ids=type)
def test_empty_objects_have_only_headings(x):
    assert len(cells(x[:0])) == 1


def test_large_objects_are_cut():
    toks = ps.tokens(ps.data_corpus_inaugural)
    for x in (ps.data_corpus_inaugural, toks, ps.dfm(toks), ps.kwic(toks, "the")):
        assert len(x._repr_html_()) < 50_000
        assert re.search(r"<p>… and [\d,]+ more", x._repr_html_())


def test_a_changed_kwic_is_an_ordinary_table():
    assert "<th>keyword</th>" in ps.kwic(TOKS, "tax")[["keyword"]]._repr_html_()
