"""The products and maxima from which classifiers predict, against SciPy and NumPy."""

import numpy as np
import pytest
from scipy import sparse

from polisemi.models import rows
from polisemi.models.ranking import highest_scores


@pytest.mark.parametrize("width", [1, 8, 19])
def test_runs_of_rows_are_multiplied_as_by_scipy(width):
    random = np.random.default_rng(width)
    matrix = sparse.csr_array(random.poisson(0.1, (50, 20)) * 1.0)
    table = np.asfortranarray(random.normal(size=(20, width)))
    product = rows.multiplier(matrix, table)
    for run in (slice(0, 99), slice(0, 7), slice(30, 50), slice(50, 60)):
        np.testing.assert_allclose(product(run), matrix[run] @ table, rtol=0, atol=1e-14)


def test_the_first_of_equal_scores_is_the_highest_and_a_gap_gives_none():
    scores = np.array([[1, 3, 3], [-np.inf] * 3, [2, np.nan, 5], [0, -1, np.inf]])
    best, highest = highest_scores(scores)
    assert best[[0, 1, 3]].tolist() == [1, 0, 2]
    np.testing.assert_array_equal(highest, [3, -np.inf, np.nan, np.inf])
