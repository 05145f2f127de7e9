"""Regular expressions that would take too long."""

import signal
import sys

import pytest

import polisemi as ps

BACKTRACKS, WORD = r"^(a|aa)+$", "a" * 80 + "b"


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
