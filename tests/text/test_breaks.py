"""The shortcuts around ICU find the boundaries that it finds."""

import re
from itertools import chain, pairwise
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st
from icu4py.breakers import CharacterBreaker, SentenceBreaker

import polisemi as ps
from polisemi._tokens.chunks import chunked
from polisemi.text import breaks, icu, strings
from polisemi.text.words import WordRules, split_words

PIECES = [*"aB1 -.'\n\t@#:\u00e9\u0301\u200d\u2003\u3000\u4e2d\u0e01\U0001f600", "Mr. ", "www.a.b"]
texts = st.lists(st.lists(st.sampled_from(PIECES), max_size=20).map("".join), max_size=6)
prose = st.sampled_from(
    [*'.. ..!?\n"),\u0301\u00ad\u0436\u0416\u3002\u0964\U0001f600', "Mr", "U.S", "a b c", "We 12 "]
)


@given(texts | st.lists(st.lists(prose, max_size=30).map("".join), max_size=4))
@settings(max_examples=400)
def test_sentences_of_joined_texts_equal_those_of_each_alone(texts):
    expected = []
    for text in ps.corpus(texts):
        unwrapped = re.sub(r"\n+", "\n", re.sub(r"(?<!\n)\n", " ", text))
        expected += [s.strip() for s in SentenceBreaker(unwrapped, icu.SENTENCES.locale)] or [""]
    assert list(ps.corpus_reshape(ps.corpus(texts))) == expected


@given(texts, st.integers(1, 30))
def test_the_batch_size_changes_nothing(texts, size):
    expected = ps.tokens(ps.corpus_reshape(ps.corpus(texts)))
    with mock.patch.object(strings, "_BATCH_BYTES", size):
        assert ps.tokens(ps.corpus_reshape(ps.corpus(texts))) == expected


def test_characters_that_skip_icu_stand_alone():
    alone = [chr(code) for code in range(0x10000) if not breaks.MAY_JOIN.match(chr(code))]
    text = "".join(f"a{sign}{sign}" for sign in alone)
    assert list(CharacterBreaker(text, "en")) == list(text)


@given(st.text("a \n\r\x1c\x85\u2028\u0301\u0600\u200d\U0001f600", max_size=8))
def test_characters_are_those_of_icu(text):
    assert breaks.characters(text) == list(CharacterBreaker(text, "en"))


@given(texts, st.booleans(), st.booleans())
def test_tokenizing_by_chunk_equals_tokenizing_whole_texts(texts, split_hyphens, split_tags):
    x = ps.corpus(texts)
    options = {"split_hyphens": split_hyphens, "split_tags": split_tags}
    pieces, offsets = split_words(x.texts, WordRules(**options))
    toks = list(ps.tokens(x, remove_separators=False, **options))
    assert toks == [pieces[a:b].to_pylist() for a, b in pairwise(offsets)]
    assert ["".join(document) for document in toks] == list(x)


@given(
    st.lists(st.text("ab \0", max_size=60) | st.text("a", max_size=40), max_size=30),
    st.integers(1, 400),
)
def test_chunks_are_numbered_by_first_use_while_their_table_grows(texts, size):
    rows = [re.findall("^[^ ]+| +[^ ]*", text) for text in texts]
    with mock.patch.object(strings, "_BATCH_BYTES", size):
        ids, offsets, distinct = chunked(strings.from_python(texts), ord(" "), None)
    assert distinct.to_pylist() == list(dict.fromkeys(chain.from_iterable(rows)))
    assert [distinct.take(ids[a:b]).to_pylist() for a, b in pairwise(offsets)] == rows
