"""The truncated SVD, against LAPACK's full one."""

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator

from polisemi.compute import svd
from polisemi.compute.svd import signs, truncated_svd


def counts(rows, columns, seed=1):
    rates = 3 / np.arange(1, columns + 1) ** 0.7
    return np.random.default_rng(seed).poisson(rates, (rows, columns)).astype(float)


def assert_leading(dense, found):
    k = len(found.values)
    left, values, right = np.linalg.svd(dense, full_matrices=False)
    turns = signs(right[:k].T)
    np.testing.assert_allclose(found.values, values[:k], rtol=1e-11)
    np.testing.assert_allclose(found.right, right[:k].T * turns, atol=1e-9)
    np.testing.assert_allclose(found.left, left[:, :k] * turns, atol=1e-9)


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csc_array, aslinearoperator])
@pytest.mark.parametrize(
    ("rows", "columns", "k"), [(1, 5, 1), (9, 4, 4), (6, 40, 3), (300, 200, 12), (180, 400, 2)]
)
def test_it_gives_the_leading_dimensions(rows, columns, k, form):
    dense = counts(rows, columns)
    assert_leading(dense, truncated_svd(form(dense), k))


def test_a_full_basis_is_restarted(monkeypatch):
    monkeypatch.setattr(svd, "_room", lambda k: 48)
    dense, found = counts(300, 200), []
    assert_leading(dense, truncated_svd(sparse.csr_array(dense), 10, found.append))
    assert sum(found) == 10


def test_the_compiled_product_does_not_depend_on_threads(monkeypatch):
    monkeypatch.setattr(svd, "_LARGE_BASIS", 1)
    monkeypatch.setattr(svd, "_SPAN", 1000)
    dense, results = counts(300, 200), []
    for threads in "13":
        monkeypatch.setenv("POLISEMI_THREADS", threads)
        results.append(truncated_svd(sparse.csr_array(dense), 5))
    assert_leading(dense, results[0])
    np.testing.assert_array_equal(results[0].right, results[1].right)


@pytest.mark.parametrize("copies", [2, 70])
def test_dimensions_beyond_the_rank_are_zero(copies):
    dense = np.tile(counts(3, 250), (copies, 1))
    found = truncated_svd(sparse.csr_array(dense), 5)
    assert (found.values > 0).tolist() == [True] * 3 + [False] * 2
    assert not found.right[:, 3:].any()
    np.testing.assert_allclose(found.left * found.values @ found.right.T, dense, atol=1e-10)


def test_equal_values_are_all_found():
    found = truncated_svd(sparse.eye_array(300, format="csr") * 2, 20)
    np.testing.assert_allclose(found.values, 2)
    np.testing.assert_allclose(found.right.T @ found.right, np.eye(20), atol=1e-12)


def test_the_first_of_the_largest_entries_is_positive():
    right = np.array([[0.1, -0.5, 0.0], [-0.9, 0.5 + 1e-12, 0.0]])
    assert signs(right).tolist() == [-1, -1, 1]
