"""The times that a model takes for its documents."""

import pandas as pd
import pytest

import polisemi as ps
from polisemi.models.periods import document_times, times_like


@pytest.mark.parametrize(
    ("times", "message"), [([43861, 43862], "lost their format"), ([2019.11, 2020.1], "or October")]
)
def test_a_model_refuses_numbers_that_are_unclear_dates(times, message):
    with pytest.raises(ValueError, match=message):
        document_times(ps.corpus(["a", "b"]), times)


@pytest.mark.parametrize("numbers", [[43861, 43862], [201911, 202001]])
def test_a_model_that_was_saved_with_numbers_takes_them(numbers):
    for given in pd.Series(numbers), pd.Series(numbers, dtype=str):
        assert times_like(given, pd.Series(numbers)).tolist() == numbers
