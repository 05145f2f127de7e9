"""Fleiss' kappa."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats import inter_rater as peer

import polisemi as ps


@settings(max_examples=30)
@given(st.integers(2, 12), st.integers(2, 6), st.integers(0, 2**16))
def test_kappa_equals_statsmodels(items, coders, seed):
    ratings = np.random.default_rng(seed).choice(list("abcd"), (items, coders))
    ratings[0, :2] = "a", "b"
    counts, names = peer.aggregate_raters(ratings)
    expected = peer.fleiss_kappa(counts)
    assert ps.fleiss_kappa(ratings) == pytest.approx(expected, abs=1e-12)
    assert ps.fleiss_kappa(counts, counts=True) == pytest.approx(expected, abs=1e-12)
    each = [peer.fleiss_kappa(np.column_stack([own, coders - own])) for own in counts.T]
    found = ps.fleiss_kappa(ratings, by_label=True)
    assert found.to_dict() == pytest.approx(dict(zip(names, each, strict=True)), abs=1e-12)


def test_kappa_with_gaps():
    ratings = pd.DataFrame({"a": [1, 1, 2, 2], "b": [1, 2, 2, None], "c": ["1", None, "2", ""]})
    # The last item has one coder. Of the other 8 codes, half are 1, and only the pair disagrees.
    assert ps.fleiss_kappa(ratings) == pytest.approx(1 - (1 * 1 / 2) / ((8 - 3) * 0.5 * 0.5))
    assert np.isnan(ps.fleiss_kappa([["a", "a"], ["a", "a"]]))


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        ([[3, 0], [1, 2]], {}, "counts=True"),
        ([["a", "b"]], {"counts": True}, "whole numbers"),
        ([["a"], ["b"]], {}, "two coders"),
        (["a", "b"], {}, "items by coders"),
    ],
)
def test_bad_ratings(x, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ps.fleiss_kappa(x, **options)
