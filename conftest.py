"""Settings for all tests, including the examples in docstrings."""

import pandas as pd
import pytest
from hypothesis import settings

import polisemi as ps

# No deadline, because a kernel may compile during the first example.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _example_names(doctest_namespace):
    doctest_namespace.update(ps=ps, pd=pd)
