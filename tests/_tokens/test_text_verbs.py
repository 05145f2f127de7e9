"""The text verbs equal slow, obvious versions of themselves, and take other tools' functions."""

import pickle
from fnmatch import fnmatchcase
from itertools import combinations, pairwise, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.stem import LancasterStemmer
from nltk.tokenize import TreebankWordTokenizer, TweetTokenizer

import polisemi as ps
from polisemi._tokens.splitters import splitter
from polisemi._tokens.tokenizer import tokenize
from polisemi.interface import check
from polisemi.interface.types import SplitterName
from polisemi.text import strings
from polisemi.text.words import WordRules
from polisemi.text.wrap import wrap

PIECES = [*"aB1 -.;\n@#\u0301\u0600\u3000\u4e2d\ufe0f\U0001f600", " a", "Mr. ", "http://a.bc"]
texts = st.lists(st.lists(st.sampled_from(PIECES), max_size=15).map("".join), max_size=4)
words = st.sampled_from(["a", "b", "ab", "a_b", "_"])
documents = st.lists(st.lists(words, max_size=8), min_size=1, max_size=4)
sides = st.sampled_from(["before", "after"])
TOKS = ps.tokens({"a": "We cut the sales tax twice.", "b": "Taxes hurt"})


@given(texts, st.sampled_from(check.literals(SplitterName)))
def test_every_tokenizer_gives_the_same_by_chunk_as_on_whole_texts(texts, what):
    x, whole = ps.corpus(texts), splitter(what, WordRules())
    pieces, offsets = whole.split(x.texts)
    pieces = whole.restore(pieces.to_pylist())
    ids, starts, types = tokenize(x.texts, splitter(what, WordRules()), list)
    assert [[types[i - 1] for i in ids[a:b]] for a, b in pairwise(starts)] == [
        [piece for piece in pieces[a:b] if piece] for a, b in pairwise(offsets)
    ]


@given(
    documents,
    st.lists(st.integers(1, 4), min_size=1, max_size=3),
    st.sets(st.integers(0, 2), min_size=1).map(sorted),
    st.sampled_from(["_", "", "b_"]),
)
def test_ngrams_are_all_choices_of_words_with_those_gaps(documents, sizes, skips, glue):
    expected = [
        [
            glue.join(document[i] for i in places)
            for size in sizes
            for places in combinations(range(len(document)), size)
            if all(b - a - 1 in skips for a, b in pairwise(places))
        ]
        for document in documents
    ]
    result = ps.tokens_ngrams(ps.as_tokens(documents), sizes, skips, concatenator=glue)
    assert list(result) == expected
    assert ps.types(result) == list(dict.fromkeys(gram for row in expected for gram in row))


@given(documents, st.sampled_from(["a", "a*", "*b"]), st.integers(0, 3))
def test_kwic_shows_the_words_around_each_match(documents, pattern, window):
    expected = [
        [f"text{row}", i + 1, words[max(i - window, 0) : i], word, words[i + 1 : i + 1 + window]]
        for row, words in enumerate(documents, start=1)
        for i, word in enumerate(words)
        if fnmatchcase(word, pattern)
    ]
    table = ps.kwic(ps.as_tokens(documents), pattern, window).itertuples(index=False)
    assert [[r.docname, r.to, r.pre.split(), r.keyword, r.post.split()] for r in table] == expected


@given(documents, sides, st.integers(1, 4))
def test_cutting_documents_loses_no_token(documents, side, size):
    x = ps.as_tokens(documents)
    segments = ps.tokens_segment(x, ps.phrase(["a b", "b", "b a*"]), pattern_position=side)
    for parts in (segments, ps.tokens_chunk(x, size)):
        assert ps.as_character(parts) == ps.as_character(x)
        assert ps.ntoken(parts).groupby(ps.docid(parts), observed=False).sum().tolist() == [
            len(document) for document in documents
        ]


@given(texts, sides, st.sampled_from(["[.;]", "a+", r"#\S*", "B?1"]))
def test_one_search_for_segments_equals_searching_again(texts, side, pattern):
    once, again = (
        ps.corpus_segment(ps.corpus(texts), patterns, valuetype="regex", pattern_position=side)
        for patterns in (pattern, [pattern, "zebra"])
    )
    assert once == again


@given(st.lists(st.integers(1, 6), min_size=1, max_size=7), st.integers(6, 14))
def test_no_wrapping_is_more_even(lengths, width):
    words = ["a" * length for length in lengths]

    def cost(lines):
        fits = max(map(len, lines)) <= width
        return sum((width - len(line)) ** 2 for line in lines[:-1]) if fits else np.inf

    ways = (
        "".join(gap + word for gap, word in zip(("", *gaps), words, strict=True)).split("\n")
        for gaps in product(" \n", repeat=len(words) - 1)
    )
    lines = wrap(strings.from_python([" ".join(words)]), np.array([width]))[0].to_pylist()
    assert " ".join(lines).split() == words
    assert cost(lines) == min(map(cost, ways))


def test_nltk_tokenizers_plug_in():
    x = ps.corpus({"a": "We can't cut top_rate taxes :-)", "b": ""}, docvars={"year": [1, 2]})
    for tokenizer in (TreebankWordTokenizer(), TweetTokenizer()):
        result = ps.tokens(x, what=tokenizer.tokenize, concatenator="+")
        assert list(result) == [tokenizer.tokenize(text) for text in x]
        assert ps.docvars(result, "year").to_dict() == {"a": 1, "b": 2}
    cleaned = ps.tokens(x, what=TreebankWordTokenizer().tokenize, remove_punct=True)
    assert ps.as_character(cleaned) == ["We", "ca", "n't", "cut", "top_rate", "taxes"]


def test_nltk_stemmers_plug_in():
    stem = LancasterStemmer().stem
    stems = [stem(word) for word in ps.as_character(TOKS)]
    assert ps.as_character(ps.tokens_wordstem(TOKS, stem)) == stems
    assert ps.char_wordstem(ps.as_character(TOKS), language=stem) == stems
    assert ps.featnames(ps.dfm_wordstem(ps.dfm(TOKS), stem)) == list(dict.fromkeys(stems))
    assert ps.types(ps.tokens_wordstem(ps.tokens_ngrams(TOKS["b"]), stem)) == ["tax_hurt"]


def test_a_kwic_is_a_data_frame():
    table = ps.kwic(TOKS, "tax*", window=1)
    assert table.attrs["r_attributes"]["ntoken"] == {"a": 7, "b": 2}
    assert repr(pickle.loads(pickle.dumps(table))) == repr(table)
    assert repr(table[table["docname"] == "b"]).startswith("Keyword-in-context with 1 match.")
    for changed in (table[["pre", "post"]], table.assign(size=1), table.isna()):
        assert repr(changed) == repr(pd.DataFrame(changed))
    assert type(ps.as_data_frame(table)) is pd.DataFrame
    assert ps.is_kwic(table)


def test_strings_come_back_in_the_form_they_had():
    column = pd.Series(["tax", None], index=[7, 9], name="word")
    pd.testing.assert_series_equal(ps.char_toupper(column), column.str.upper())
    assert ps.char_toupper("tax") == "TAX"
    assert ps.char_toupper({"a": "tax"}).to_dict() == {"a": "TAX"}
    assert ps.char_toupper(ps.corpus({"a": "tax"})).to_dict() == {"a": "TAX"}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ps.tokens("a", what=str.lower), "what must return a list of strings, got 'a'"),
        (lambda: ps.tokens_wordstem(TOKS, "English"), 'did you mean "english"'),
        (lambda: ps.tokens_wordstem(TOKS, len), "results of language must hold only strings"),
        (lambda: ps.tokens_replace(TOKS, ["a", "b"], "c"), "each of 2 patterns, got 1"),
        (lambda: ps.tokens_chunk(TOKS, 2, overlap=2), "overlap must be between 0 and 1"),
        (lambda: ps.kwic(ps.corpus("a"), "a"), r"call tokens\(\) first"),
        (lambda: ps.kwic(ps.tokens({"a": "We"}), index=ps.index(TOKS, "tax")), "tokens 5 to 5"),
        (lambda: ps.corpus("a", split_context=False), "need a kwic"),
        (lambda: ps.corpus_segment(ps.corpus("a"), ""), "pattern must not be empty"),
        (lambda: ps.summary(ps.corpus("a"), to_lower=True), 'did you mean "tolower"'),
        (lambda: ps.char_tolower(TOKS), "x must hold only strings"),
    ],
)
def test_error_names_the_cause_and_the_fix(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ps.nsentence("one. two."), "no capitals"),
        (lambda: ps.char_ngrams("a fair tax"), r"call tokens\(\) first"),
        (lambda: ps.tokens("a", "fasterword", remove_separators=False), "despite remove_sep"),
    ],
)
def test_doubtful_input_warns(call, message):
    with pytest.warns(ps.PolisemiWarning, match=message):
        call()


@pytest.mark.parametrize(
    "rest", "\u2019\u00c9\u03a3\u0130\u00df\u0141\u0161\ud800\U00010400\U0001f600"
)
def test_long_texts_change_case_like_short_ones(rest):
    text = "".join(map(chr, range(128))) * 20 + f"A{rest} b"
    assert ps.char_tolower(text) == text.lower()
    assert ps.char_toupper(text) == text.upper()


def test_renumbering_in_place_leaves_the_given_tokens_alone():
    x = pickle.loads(pickle.dumps(ps.tokens("we cut the Tax , the tax")))
    before = list(x)
    ps.tokens_tolower(x)
    ps.tokens_remove(x, "we")
    ps.tokens_compound(x, ps.phrase("the tax"), keep_unigrams=True)
    ps.tokens_trim(x, min_termfreq=2)
    assert list(x) == before
