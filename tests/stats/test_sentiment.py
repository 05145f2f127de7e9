import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps

WEIGHTS = {"good": 2.0, "fair": 0.5, "bad": -3.0}
MOODS = ps.dictionary({"mood": list(WEIGHTS)}).with_valence({"mood": WEIGHTS})
POLES = ps.dictionary({"up": "good", "down": "bad"}).with_polarity({"pos": "up", "neg": "down"})


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from([*WEIGHTS, "tax"]), max_size=8), min_size=1, max_size=4))
def test_valence_is_the_sum_of_the_words_weights(texts):
    toks = ps.as_tokens(texts)
    expected = [sum(WEIGHTS.get(word, 0) for word in text) for text in texts]
    for x in (toks, ps.dfm(toks)):
        assert ps.textstat_valence(x, MOODS, "none")["sentiment"].tolist() == expected


def test_own_formula_gets_the_counts():
    table = ps.textstat_polarity("good good bad tax", POLES, lambda x, by: x[:, "other"] * by, by=7)
    assert table["sentiment"].tolist() == [7]
    with pytest.raises(ValueError, match="one number for each document"):
        ps.textstat_polarity("good", POLES, lambda x: x)


def test_an_undefined_sentiment_is_named():
    with pytest.warns(ps.PolisemiWarning, match='"b" is missing'):
        table = ps.textstat_polarity({"a": "good", "b": "tax"}, POLES, ps.sent_relpropdiff)
    np.testing.assert_equal(table["sentiment"].to_numpy(), [1, np.nan])


@pytest.mark.parametrize("dictionary", [MOODS, POLES])
def test_poles_and_weights_outlive_a_file(tmp_path, dictionary):
    ps.write_rds(dictionary, path := tmp_path / "moods.rds")
    assert ps.read_rds(path) == dictionary
    assert ps.dictionary(file=path) == dictionary


def test_the_weights_that_are_returned_are_a_copy():
    weights = ps.valence(MOODS)["mood"]
    weights["good"] = 99
    assert ps.valence(MOODS)["mood"]["good"] == 2


def test_several_scales_of_the_same_words_are_not_mixed_quietly():
    norms = ps.dictionary({"mean": ["good", "bad"], "sd": ["good", "bad"]})
    norms = norms.with_valence({"mean": [8, 2], "sd": [1, 1.5]})
    with pytest.warns(ps.PolisemiWarning, match="scales are mixed"):
        ps.textstat_valence("good", norms)
    assert ps.textstat_valence("good", norms[["mean"]]).sentiment.tolist() == [8]


def test_a_formula_may_give_a_sparse_column():
    found = ps.textstat_polarity("good good bad", POLES, lambda x: x[:, ["pos"]].matrix)
    assert found.sentiment.tolist() == [2]
