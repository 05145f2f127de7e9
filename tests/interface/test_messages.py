"""Messages know the arguments that they mention."""

import pickle

import pytest

import polisemi as ps
from polisemi.interface.messages import arg, if_possible, message_of, worded

OPTIONS = {"top_n": "--top-n", "raw": "--raw", 'source="nexis"': "--nexis"}


@pytest.mark.parametrize(
    ("message", "in_python", "in_command"),
    [
        (arg("top_n"), "top_n", "--top-n"),
        (arg("top_n", ...), "top_n=", "--top-n"),
        (arg("top_n", 1), "top_n=1", "--top-n 1"),
        (arg("top_n", None), "top_n=None", "--top-n none"),
        (arg("top_n", "all"), 'top_n="all"', "--top-n all"),
        (arg("top_n", "a few"), 'top_n="a few"', '--top-n "a few"'),
        (arg("raw", True), "raw=True", "--raw"),
        (arg("source", "nexis"), 'source="nexis"', "--nexis"),
        (arg("other", 2), "other=2", "other=2"),
        (if_possible(t"pass {arg('raw', True)}", "stop"), "pass raw=True", "pass --raw"),
        (if_possible(t"pass {arg('other')}", "stop"), "pass other", "stop"),
        (if_possible("call dfm()"), "call dfm()", ""),
    ],
)
def test_a_pickled_error_is_worded_for_python_and_for_commands(message, in_python, in_command):
    cause = ValueError(message)
    error = pickle.loads(pickle.dumps(TypeError(worded(t"{1200:,} in {'top_n'!r}: {cause}"))))
    assert str(error) == f"1,200 in 'top_n': {in_python}"
    assert message_of(error).for_command(OPTIONS) == f"1,200 in 'top_n': {in_command}"


def test_a_failed_check_names_its_argument():
    with pytest.raises(TypeError) as caught:
        ps.tokens("a", remove_punct="yes")
    assert [argument.name for argument in message_of(caught.value).arguments] == ["remove_punct"]
