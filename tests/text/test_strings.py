"""Numbering, ordering and joining strings, against plain Python."""

from hypothesis import given
from hypothesis import strategies as st

from polisemi.text import strings
from polisemi.text.collation import alphabetical, sort_key
from polisemi.text.numbering import factorize

# Few letters and long words, so that many differ only beyond the bytes that are compared at once.
ALIKE = st.lists(
    st.builds(str.__add__, st.sampled_from(["", "a" * 15]), st.text("a\0é", max_size=4))
)


@given(ALIKE, st.integers(0, 2))
def test_strings_are_numbered_by_first_use(words, skipped):
    places, distinct = factorize(strings.from_python(words)[skipped:])
    expected = list(dict.fromkeys(words[skipped:]))
    assert distinct.to_pylist() == expected
    assert places.tolist() == list(map(expected.index, words[skipped:]))


@given(st.lists(st.text("aAáÁb-\t\u00ad", max_size=3)))
def test_accents_and_case_decide_only_between_the_same_letters(words):
    expected = sorted(range(len(words)), key=lambda i: sort_key(words[i]))
    assert alphabetical(words).tolist() == expected


@given(st.lists(ALIKE, max_size=5), st.integers(0, 50))
def test_arrays_are_joined_whatever_the_room(parts, room):
    joined = strings.concatenate(map(strings.from_python, parts), room)
    assert joined.to_pylist() == [word for part in parts for word in part]


@given(st.lists(st.text("\ufeff\uff01a", max_size=3)))
def test_only_leading_byte_order_marks_go(words):
    stripped = strings.without_bom(strings.from_python(words))
    assert stripped.to_pylist() == [word.lstrip("\ufeff") for word in words]
