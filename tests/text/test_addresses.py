"""Web and mail addresses, in texts that could make the search for them slow."""

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.text import words

PLAIN = regex.compile(f"{words.EMAIL}|{words._URL}|{words._TAG.pattern}")
PARTS = ["http://", "://", "www.", "ab", "x", ".", ".a", "@", "#", "/", "?", "é", "_", " ", "1"]


@settings(max_examples=250, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=14).map("".join))
def test_addresses_are_those_of_a_plain_search(text):
    expected = [found.span() for found in PLAIN.finditer(text)]
    assert list(words._protected_in(text, 0, len(text))) == expected


@pytest.mark.parametrize(
    ("part", "tokens"),
    [("http://", ["http", ":", "/", "/"]), ("ab://#c/", ["ab", ":", "/", "/", "#c", "/"])],
)
def test_a_long_run_of_schemes_is_no_url(part, tokens):
    assert ps.as_list(ps.tokens(part * 15_000))["text1"] == tokens * 15_000


def test_a_long_word_beside_a_tag_is_no_address():
    assert ps.types(ps.tokens("#tag/" + "a" * 300_000)) == ["#tag", "/", "a" * 300_000]
