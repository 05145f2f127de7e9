"""Settings for all tests, including the examples in docstrings."""

from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

import polisemi as ps

# No deadline, because a kernel may compile during the first example.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _example_names(request, doctest_namespace):
    if isinstance(request.node, pytest.DoctestItem):
        doctest_namespace.update(ps=ps, pd=pd, folder=request.getfixturevalue("tmp_path"))


def pytest_addoption(parser):
    parser.addoption("--data", help="a folder of real data to validate on: see docs/validation.md")


@pytest.fixture
def data(request):
    if (folder := request.config.getoption("--data")) is None:
        pytest.skip("needs --data")
    return Path(folder)
