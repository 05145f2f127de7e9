"""The verbs on tokens equal slow, obvious versions of themselves."""

from fnmatch import fnmatchcase
from unittest import mock

import regex
from hypothesis import given
from hypothesis import strategies as st

import polisemi as ps
from polisemi.compute import threads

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


@given(st.text("a \n\t\r\xa0\xad\x1c\u0378\u0436\u3000", max_size=8))
def test_fasterword_cuts_at_each_run_of_gaps(text):
    assert ps.tokenize_fasterword(text) == [regex.split(r"[\p{Z}\p{C}]+", text)]


@given(documents, phrases, st.integers(1, 9))
def test_the_size_of_spans_changes_nothing(documents, patterns, size):
    def results():
        x = ps.tokens(list(map(" ".join, documents)))
        return x, x[::-1], ps.tokens_keep(x, patterns, window=1), ps.tokens_compound(x, patterns)

    expected = results()
    with mock.patch.object(threads, "_SPAN", size):
        assert results() == expected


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


def test_a_phrase_of_wildcards_is_never_spelt_out():
    x = ps.as_tokens([[str(i) for i in range(20_000)]])  # 20,000 ** 4 possible phrases
    assert ps.ntoken(ps.tokens_compound(x, ps.phrase("* * * *"), join=False)).item() < 20_000
