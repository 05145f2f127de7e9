"""Texts and patterns on which a plain search would take far too long."""

import signal
import sys

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.text import words

PLAIN = regex.compile(f"{words.EMAIL}|{words._URL}|{words._TAG.pattern}")
PARTS = ["http://", "://", "www.", "ab", "x", ".", ".a", "@", "#", "/", "?", "é", "_", " ", "1"]
BACKTRACKS, WORD = r"^(a|aa)+$", "a" * 80 + "b"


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


def test_a_pattern_that_backtracks_is_given_up(monkeypatch):
    monkeypatch.setattr("polisemi.patterns.icu_regex.MAX_SECONDS", 0.02)
    with pytest.raises(ValueError, match=r"took over .* possessive"):
        ps.tokens_select(ps.tokens(WORD), BACKTRACKS, valuetype="regex")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer's signal")
@pytest.mark.parametrize("verb", [ps.char_select, ps.char_segment])
def test_a_pattern_that_backtracks_stops_on_ctrl_c(verb):
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
    try:
        with pytest.raises(KeyboardInterrupt):
            verb([WORD], BACKTRACKS, valuetype="regex")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def test_counted_repeats_have_a_limit():
    assert ps.char_select(["aa"], r"(a{2}|b{999})[{]{0,999}(c{999})?", valuetype="regex") == ["aa"]
    with pytest.raises(ValueError, match="repeats more than 100,000 times"):
        ps.char_select(["aa"], "((?:(a{99}b){99}){99}){99}", valuetype="regex")
