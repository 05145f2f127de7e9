"""The fast paths equal slow, obvious versions of themselves."""

import re
from collections import Counter
from fnmatch import fnmatchcase
from itertools import pairwise
from unittest import mock

import numpy as np
import regex
from hypothesis import given, settings
from hypothesis import strategies as st
from icu4py.breakers import CharacterBreaker, SentenceBreaker

import polisemi as ps
from polisemi.compute import threads
from polisemi.patterns.matcher import Matcher
from polisemi.text import breaks, sentences, strings
from polisemi.text.words import WordRules, split_words

PIECES = [*"aB1 -.'\n\t@#:\u00e9\u0301\u200d\u2003\u3000\u4e2d\u0e01\U0001f600", "Mr. ", "www.a.b"]
texts = st.lists(st.lists(st.sampled_from(PIECES), max_size=20).map("".join), max_size=6)
words = st.sampled_from(["a", "A", "ab", "b", "c"])
documents = st.lists(st.lists(words, max_size=9), min_size=1, max_size=4)
pattern_words = st.lists(st.sampled_from(["a", "a*", "b", "c", "*"]), min_size=1, max_size=3)
phrases = st.lists(pattern_words).map(ps.as_phrase)


def runs(document, patterns):
    """Every (start, stop) at which one of the patterns matches."""
    return {
        (start, start + len(pattern))
        for pattern in patterns
        for start in range(len(document) - len(pattern) + 1)
        if all(fnmatchcase(w.lower(), p) for w, p in zip(document[start:], pattern, strict=False))
    }


@given(texts, st.booleans(), st.booleans())
def test_tokenizing_by_chunk_equals_tokenizing_whole_texts(texts, split_hyphens, split_tags):
    x = ps.corpus(texts)
    options = {"split_hyphens": split_hyphens, "split_tags": split_tags}
    pieces, offsets = split_words(x.texts, WordRules(**options))
    toks = list(ps.tokens(x, remove_separators=False, **options))
    assert toks == [pieces[a:b].to_pylist() for a, b in pairwise(offsets)]
    assert ["".join(document) for document in toks] == list(x)


prose = st.sampled_from(
    [*'.. ..!?\n"),\u0301\u00ad\u0436\u0416\u3002\u0964\U0001f600', "Mr", "U.S", "a b c", "We 12 "]
)


@given(texts | st.lists(st.lists(prose, max_size=30).map("".join), max_size=4))
@settings(max_examples=400)
def test_sentences_of_joined_texts_equal_those_of_each_alone(texts):
    expected = []
    for text in ps.corpus(texts):
        unwrapped = re.sub(r"\n+", "\n", re.sub(r"(?<!\n)\n", " ", text))
        expected += [s.strip() for s in SentenceBreaker(unwrapped, sentences.LOCALE)] or [""]
    assert list(ps.corpus_reshape(ps.corpus(texts))) == expected


@given(texts, st.integers(1, 30))
def test_the_batch_size_changes_nothing(texts, size):
    expected = ps.tokens(ps.corpus_reshape(ps.corpus(texts)))
    with mock.patch.object(strings, "_BATCH_BYTES", size):
        assert ps.tokens(ps.corpus_reshape(ps.corpus(texts))) == expected


@given(documents, phrases, st.integers(1, 9))
def test_the_size_of_spans_changes_nothing(documents, patterns, size):
    def results():
        x = ps.tokens(list(map(" ".join, documents)))
        return x, x[::-1], ps.tokens_keep(x, patterns, window=1), ps.tokens_compound(x, patterns)

    expected = results()
    with mock.patch.object(threads, "_SPAN", size):
        assert results() == expected


def test_characters_that_skip_icu_stand_alone():
    alone = [chr(code) for code in range(0x10000) if not breaks.MAY_JOIN.match(chr(code))]
    text = "".join(f"a{sign}{sign}" for sign in alone)
    assert list(CharacterBreaker(text, "en")) == list(text)


@given(st.text("a \n\r\x1c\x85\u2028\u0301\u0600\u200d\U0001f600", max_size=8))
def test_characters_are_those_of_icu(text):
    assert breaks.characters(text) == list(CharacterBreaker(text, "en"))


@given(st.text("a \n\t\r\xa0\xad\x1c\u0378\u0436\u3000", max_size=8))
def test_fasterword_cuts_at_each_run_of_gaps(text):
    assert ps.tokenize_fasterword(text) == [regex.split(r"[\p{Z}\p{C}]+", text)]


@given(
    st.lists(st.text("abA*?", max_size=4)), st.text("ab*?", min_size=2, max_size=4), st.booleans()
)
def test_globs_equal_fnmatch(types, pattern, long):
    if long:
        types, pattern = [*types, *(f"Tax{word}" for word in types)], f"tax{pattern}"
    expected = [i for i, word in enumerate(types) if fnmatchcase(word.lower(), pattern)]
    assert Matcher(types, "glob", case_insensitive=True).find(pattern) == expected


@given(documents, phrases, st.integers(0, 2), st.integers(0, 2))
def test_selection_takes_the_windows_around_matches(documents, patterns, left, right):
    x, window = ps.as_tokens(documents), (left, right)
    kept = ps.tokens_keep(x, patterns, window=window, padding=True)
    removed = ps.tokens_remove(x, patterns, window=window)
    for document, padded, rest in zip(documents, kept, removed, strict=True):
        near = {i for a, b in runs(document, patterns) for i in range(a - left, b + right)}
        assert padded == [word if i in near else "" for i, word in enumerate(document)]
        assert rest == [word for i, word in enumerate(document) if i not in near]


@given(documents, phrases)
def test_compounding_joins_exactly_the_matched_neighbours(documents, patterns):
    compounded = ps.tokens_compound(ps.as_tokens(documents), patterns)
    for document, result in zip(documents, compounded, strict=True):
        linked = {i for a, b in runs(document, patterns) for i in range(a, b - 1)}
        spelt = "".join(word + ("_" if i in linked else " ") for i, word in enumerate(document))
        assert result == spelt.split()


@given(documents, st.dictionaries(st.sampled_from("xyz"), phrases, min_size=1))
def test_lookup_takes_each_keys_longest_matches_first(documents, keyed):
    keys = ps.dictionary({key: [" ".join(p) for p in patterns] for key, patterns in keyed.items()})
    found = ps.tokens_lookup(ps.as_tokens(documents), keys)
    for document, result in zip(documents, found, strict=True):
        hits = []
        for number, (key, patterns) in enumerate(keyed.items()):
            used = set()
            for a, b in sorted(runs(document, patterns), key=lambda run: (run[0] - run[1], run)):
                if used.isdisjoint(range(a, b)):
                    used.update(range(a, b))
                    hits.append((a, number, key))
        assert result == [key for _, _, key in sorted(hits)]


@given(documents)
def test_dfm_counts_words_in_order_of_first_use(documents):
    x = ps.dfm(ps.as_tokens(documents))
    counts = [Counter(map(str.lower, document)) for document in documents]
    assert ps.featnames(x) == list(dict.fromkeys(word for row in counts for word in row))
    assert np.asarray(x).tolist() == [[row[word] for word in x.features] for row in counts]


def test_a_phrase_of_wildcards_is_never_spelt_out():
    x = ps.as_tokens([[str(i) for i in range(20_000)]])  # 20,000 ** 4 possible phrases
    assert ps.ntoken(ps.tokens_compound(x, ps.phrase("* * * *"), join=False)).item() < 20_000
