"""R's distributions. The expected values are R's, after `set.seed(3)`."""

import pytest

import polisemi as ps
from polisemi.rng.distributions import rbeta, rnorm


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
