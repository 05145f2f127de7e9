import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.data.words import familiar
from polisemi.interface.check import literals
from polisemi.stats.readability import Readability
from polisemi.stats.readability_formulas import FORMULAS


def test_every_choice_of_measure_has_a_formula():
    assert set(literals(Readability)) == {*FORMULAS, "Bormuth", "Coleman.Liau", "all"}


def test_regular_forms_of_familiar_words_are_familiar():
    forms = {"babies", "boxes", "hoping", "stopped", "cried", "seeing", "happily", "bigger", "mr"}
    assert forms <= familiar("dalechall")
    assert not {"as's's", "hopeing", "babys", "sovereign"} & familiar("dalechall")
    assert "bigger" not in familiar("spache")


def test_own_lists_replace_the_bundled_ones():
    table = ps.textstat_readability(
        "Tax the rich now.",
        ["Dale.Chall", "Spache"],
        intermediate=True,
        syllable_dictionary={"tax": 5},
        wordlists={"dalechall": ["TAX"], "spache": {"the", "now"}},
    )
    assert table[["Sy", "W_wl.Dale.Chall", "W_wl.Spache"]].to_numpy().tolist() == [[8, 3, 2]]


def test_a_text_without_words_is_named():
    with pytest.warns(ps.PolisemiWarning, match='no words to count in "b"'):
        table = ps.textstat_readability({"a": "We agree.", "b": "..."})
    assert table["Flesch"].isna().tolist() == [False, True]


def test_a_corpus_of_sentences_keeps_its_rows():
    sentences = ps.corpus_reshape(ps.corpus({"a": "We agree. Then we all left."}))
    lengths = ps.textstat_readability(sentences, "meanSentenceLength")["meanSentenceLength"]
    assert lengths.to_dict() == {"a.1": 2, "a.2": 4}


WORDS = st.sampled_from(["tax", "sovereignty", "nation", "1990", "Zürich", "of"])
SENTENCES = st.lists(WORDS, min_size=1, max_size=6).map(lambda words: f"We {' '.join(words)}.")


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.lists(SENTENCES, min_size=1, max_size=4).map(" ".join))
def test_saying_a_text_twice_changes_no_rate(text):
    measures = ["Flesch", "FOG", "SMOG", "Dale.Chall", "ARI", "Scrabble"]
    once, twice = ps.textstat_readability([text, f"{text} {text}"], measures)[measures].to_numpy()
    np.testing.assert_allclose(once, twice, atol=1e-10)


def test_a_syllable_count_needs_its_word():
    with pytest.raises(ValueError, match="no word"):
        ps.nsyllable("tax", syllable_dictionary={"tax": 1, "": 0})
