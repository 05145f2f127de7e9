"""The recorded figures are from coef_test(fit, "CR2") of clubSandwich 0.6.0, on the same rows."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from polisemi.stats import clustered

ROW = np.arange(60)
CLUSTER = np.sqrt(ROW * 1.5).astype(int)
Y = ((ROW**2 + CLUSTER) % 7 < 2)[:, None] * 1.0
DESIGN = np.column_stack(
    [np.ones(60), CLUSTER % 3 == 1, CLUSTER % 3 == 2, 1990 + CLUSTER**2 % 11, ROW % 4]
)


def fitted(design, weights=None, y=Y, clusters=CLUSTER):
    rows, groups = np.unique(design, axis=0, return_inverse=True)
    cells = clustered.cells_of(y, groups, clusters, np.ones(len(y)) if weights is None else weights)
    return clustered.Regression(rows, cells).estimates(np.eye(design.shape[1]))


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        (
            None,
            [
                [58.05757138, 0.009298837559, -0.1849797341, -0.02886021108, -0.07645798489],
                [42.42876317, 0.2242490693, 0.1798866931, 0.02121473962, 0.04145725729],
                [2.609151106, 3.289892826, 2.910749701, 2.603491553, 6.577928208],
            ],
        ),
        (
            1.0 + ROW % 5,
            [
                [45.56181242, -0.04282964652, -0.1732048318, -0.02257768855, -0.08816156332],
                [48.69545371, 0.241876225, 0.2139292675, 0.02433905805, 0.03543022966],
                [2.513454543, 3.103036828, 2.914293504, 2.507126306, 6.237016192],
            ],
        ),
    ],
)
def test_errors_and_degrees_of_freedom_equal_those_of_r(weights, expected):
    assert_allclose(np.hstack(fitted(DESIGN, weights)[:3]).T, expected, rtol=1e-8)


@pytest.mark.parametrize("few_columns", [0, 32])
def test_only_what_varies_within_clusters_has_an_error_beside_their_dummies(
    few_columns, monkeypatch
):
    monkeypatch.setattr(clustered, "_FEW_COLUMNS", few_columns)
    result = fitted(np.column_stack([ROW % 4, np.eye(10)[CLUSTER]]))
    assert_allclose(np.hstack(result[:3])[0], [-0.05582047175, 0.04311980114, 6.169364127])
    assert np.isnan(result.se[1:]).all()


@pytest.mark.parametrize("seed", range(10))
def test_group_means_equal_a_regression_on_the_groups(seed):
    rng = np.random.default_rng(seed)
    y, weights, clusters = rng.random((80, 2)), rng.lognormal(size=80), rng.integers(9, size=80)
    groups = np.unique(np.append(0, clusters[1:] % 3 + 1), return_inverse=True)[1]
    clusters[0] = 9  # alone in its group
    means = clustered.group_means(clustered.cells_of(y, groups, clusters, weights), 4)
    for ours, theirs in zip(means, fitted(np.eye(4)[groups], weights, y, clusters), strict=True):
        assert_allclose(ours[1:], theirs[1:])
    assert np.isnan(clustered.share_limits(means, 0.95)).any(axis=(0, 2)).tolist() == [1, 0, 0, 0]


def test_shares_of_independent_units_have_about_the_exact_binomial_limits():
    units = np.arange(2000)
    y = (units[:, None] < [0, 300, 2000]) * 1.0
    means = clustered.group_means(clustered.cells_of(y, units * 0, units, np.ones(2000)), 1)
    exact = [stats.binomtest(count, 2000).proportion_ci() for count in (0, 300, 2000)]
    assert_allclose(np.vstack(clustered.share_limits(means, 0.95)).T, exact, atol=5e-5)


def test_a_limit_is_zero_at_the_level_of_the_p_value():
    result = fitted(DESIGN)
    for row, p in enumerate(clustered.p_values(result)[:, 0]):
        assert abs(np.hstack(clustered.limits(result, 1 - p))[row]).min() < 1e-8
