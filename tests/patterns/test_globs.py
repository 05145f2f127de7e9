"""Wildcards match what the standard library says they do."""

from fnmatch import fnmatchcase

from hypothesis import given
from hypothesis import strategies as st

from polisemi.patterns.matcher import Matcher


@given(
    st.lists(st.text("abA*?", max_size=4)), st.text("ab*?", min_size=2, max_size=4), st.booleans()
)
def test_globs_equal_fnmatch(types, pattern, long):
    if long:
        types, pattern = [*types, *(f"Tax{word}" for word in types)], f"tax{pattern}"
    expected = [i for i, word in enumerate(types) if fnmatchcase(word.lower(), pattern)]
    assert Matcher(types, "glob", case_insensitive=True).find(pattern) == expected
