"""Tables that are made in a quick way are those that pandas makes."""

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from polisemi.frames.tables import table_of, word_table
from polisemi.interface.old_pandas import as_on_pandas_3

COLUMNS = [np.arange(2), pd.Categorical(["a", None]), pd.Series(["b", 1]), ["c", "d"]]


@given(st.dictionaries(st.sampled_from(["a", "", "é", 1, 0]), st.sampled_from(COLUMNS)))
@as_on_pandas_3
def test_a_table_has_the_types_that_pandas_infers(columns):
    pd.testing.assert_frame_equal(table_of(columns), pd.DataFrame(columns))


@given(st.integers(1, 3), st.integers(1, 3))
@as_on_pandas_3
def test_each_row_of_places_gives_a_column_of_words(count, size):
    words, names = pd.Index(list("abcd")), pd.Index(["x"] * count, name="topic")
    places = np.random.default_rng(size).integers(4, size=(count, size))
    expected = pd.DataFrame(words.to_numpy()[places.T], columns=names)
    pd.testing.assert_frame_equal(word_table(words, places, names), expected)
