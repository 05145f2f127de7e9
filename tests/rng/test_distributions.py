"""R's distributions. The expected values are R's, after `set.seed(3)`."""

from itertools import islice

import numpy as np
import pytest

import polisemi as ps
from polisemi.rng.distributions import rbeta, rnorm
from polisemi.rng.gamma import rgamma
from polisemi.rng.lecuyer import future_streams


def test_normal_draws_are_those_of_r():
    expected = [-0.961933415919883, -0.292525722878467, 0.258788216241251]
    assert rnorm(ps.RStream(3), 3) == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize(
    ("a", "b", "total", "following"),
    [
        (1, 1, 99.6133126192726, 0.0913722147233784),
        (1, 2, 68.2538720272005, 0.158276429399848),
        (7, 2, 155.238077155694, 0.11333941295743),
        (2, 2, 96.8839304260001, 0.267855025129393),
        (2, 9, 37.2800533000032, 0.11333941295743),
        (3, 0.5, 170.198360537507, 0.796697691315785),
    ],
)
def test_beta_draws_are_those_of_r_and_move_the_stream_as_far(a, b, total, following):
    stream = ps.RStream(3)
    assert sum(rbeta(stream, a, b) for _ in range(200)) == pytest.approx(total, rel=1e-13)
    assert stream.next_uniform() == pytest.approx(following, rel=1e-14)


def test_gamma_numbers_are_those_of_r_in_every_range_of_shapes():
    stream = ps.RStream(2)
    drawn = rgamma(stream, np.tile([0.01, 0.5, 1, 2, 5, 20, 300, 3.686], 25_000))
    found = drawn.sum(), np.sqrt(drawn).sum(), drawn[-1], stream.next_uniform()
    in_r = 8306849.709219174, 714763.6825153437, 1.148108804131791, 0.4059846741147339
    np.testing.assert_allclose(found, in_r, rtol=1e-12)


def test_each_item_has_the_stream_that_future_apply_gives_it():
    stream = ps.RStream(3)
    first, _, third = islice(future_streams(stream), 3)
    found = [first.runif(1), third.runif(1), rnorm(third, 1), rgamma(third, 2), stream.runif(1)]
    in_r = [0.98523551014461, 0.78281072709352, 2.1162105716654, 1.0192749566338, 0.38494235137478]
    np.testing.assert_allclose(np.concatenate(found), in_r, rtol=1e-12)
