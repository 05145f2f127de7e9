"""The Louvain method, beside networkx's."""

import networkx as nx
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from polisemi.methods.spectrum.communities import communities


@settings(max_examples=40)
@given(st.integers(0, 10_000), st.integers(1, 40), st.floats(0, 1))
def test_a_seed_gives_the_communities_of_networkx_from_the_largest_down(seed, n, density):
    random = np.random.default_rng(seed)
    weights = np.triu(random.random((n, n)) * (random.random((n, n)) < density), 1)
    weights += weights.T
    found = communities(weights, seed)
    expected = nx.community.louvain_communities(nx.from_numpy_array(weights), seed=seed)
    assert [set(np.flatnonzero(found == number)) for number in range(1, found.max() + 1)] == sorted(
        expected, key=lambda members: (-len(members), min(members))
    )
