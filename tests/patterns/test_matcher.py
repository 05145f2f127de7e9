"""The matcher's indexes must never lose a type that trying every one would find."""

from fnmatch import fnmatchcase
from unicodedata import normalize

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.patterns.icu_regex import searcher
from polisemi.patterns.matcher import Matcher

quick = settings(max_examples=400, derandomize=True, deadline=None)
TYPES = st.lists(st.text("abAsßİıi.\n", max_size=5), max_size=25)
LETTERS = ["a", "b", "A", "ss", "ß", "i", "İ", "ab", r"\.", ".", "[ab]", r"\x61", r"\w", "^", "$"]
WRAPPERS = ["({})", "(?:{})?", "({})*", "({})+", "({}){{0,2}}", "(?!{})", "(?<={})", "(?i:{})"]
REGEXES = st.recursive(
    st.sampled_from([*LETTERS, "a?", "b*", "a+", "b{2}", "a{0}", "a*?", r"\Qa.\E?", r"\b"]),
    lambda part: (
        st.builds("".join, st.lists(part, min_size=2, max_size=4))
        | st.builds("{}|{}".format, part, part)
        | st.builds(str.format, st.sampled_from(WRAPPERS), part)
    ),
    max_leaves=6,
)


@quick
@given(TYPES, REGEXES, st.booleans())
@example(["a"], "^^a$$", False)
@example(["a"], "^^", False)
def test_a_regex_finds_what_brute_force_finds(types, pattern, ignore_case):
    search = searcher(pattern, ignore_case)
    expected = [i for i, text in enumerate(types) if search(text)]
    assert Matcher(types, "regex", ignore_case).find(pattern) == expected


@quick
@given(TYPES, st.text("abAß.**??", max_size=5).filter(lambda glob: glob != "?"), st.booleans())
def test_a_glob_finds_what_brute_force_finds(types, glob, ignore_case):
    types = [text for text in types if text.isprintable()]  # R's wildcards stop at a line's end
    fold = str.lower if ignore_case else str
    expected = [i for i, text in enumerate(types) if fnmatchcase(fold(text), fold(glob))]
    assert Matcher(types, "glob", ignore_case).find(glob) == expected


@quick
@given(
    st.data(), st.sampled_from(["", "a" * 7, "A" * 9]), st.sampled_from(["", "*"]), st.booleans()
)
def test_words_that_differ_late_or_in_composition_are_told_apart(data, start, star, ignore_case):
    words = st.text("eE\u0301éÉ\u212ak\0", min_size=1, max_size=3).map(start.__add__)
    types, word = data.draw(st.lists(words, max_size=25)), data.draw(words)
    fold = str.lower if ignore_case else str
    wanted, *keys = (fold(normalize("NFC", text)) for text in (word, *types))
    expected = [i for i, key in enumerate(keys) if fnmatchcase(key, wanted + star)]
    assert Matcher(types, "glob", ignore_case).find(word + star) == expected


def test_a_plain_table_is_not_a_pattern():
    with pytest.raises(TypeError, match="textstat_collocations"):
        ps.tokens_keep(ps.tokens("a b"), pd.DataFrame({"collocation": ["a b"]}))
