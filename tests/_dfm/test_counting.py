"""A dfm holds what counting by hand gives."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import polisemi as ps

words = st.sampled_from(["a", "A", "ab", "b", "c"])
documents = st.lists(st.lists(words, max_size=9), min_size=1, max_size=4)


@given(documents)
def test_dfm_counts_words_in_order_of_first_use(documents):
    x = ps.dfm(ps.as_tokens(documents))
    counts = [Counter(map(str.lower, document)) for document in documents]
    assert ps.featnames(x) == list(dict.fromkeys(word for row in counts for word in row))
    assert np.asarray(x).tolist() == [[row[word] for word in x.features] for row in counts]
