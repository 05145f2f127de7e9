"""The engines against what validation/draws.cpp printed with each C++ library."""

import json
from pathlib import Path

import numpy as np
import pytest

from polisemi.models.lda import engines
from polisemi.models.lda.sampler import RNGS

PRINTED = [*range(8), *range(124_999, 1_000_000, 125_000)]


def recorded(rng):
    folder = Path(__file__).parents[3] / "validation" / "answers"
    return json.loads((folder / f"draws-{rng}.json").read_text("utf-8"))


@pytest.mark.parametrize("rng", RNGS)
def test_uniform_draws(rng):
    engine = engines.ENGINES[rng]
    states = [engines.skip_draws(engine, engines.UNSEEDED, i) for i in PRINTED]
    draws = [engines.uniform(engine, engines.next_draw(engine, state)) for state in states]
    assert draws == recorded(rng)["uniform"]


@pytest.mark.parametrize("rng", RNGS)
def test_starting_topics(rng):
    topics = np.empty(PRINTED[-1] + 1, np.uint16)
    for seed, k, expected in recorded(rng)["topics"]:
        engines.deal(engines.ENGINES[rng], engines.seeded_state(seed), k, topics)
        assert topics[PRINTED].tolist() == expected, (seed, k)


@pytest.mark.parametrize("rng", RNGS)
def test_skipping_draws_equals_making_them(rng):
    engine, state = engines.ENGINES[rng], engines.UNSEEDED
    for count in range(3000):
        assert engines.skip_draws(engine, engines.UNSEEDED, count) == state
        state = engines.next_draw(engine, state)
