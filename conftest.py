"""Settings for all tests, including the examples in docstrings."""

import math
import os
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

import polisemi as ps
from polisemi.compute import jit
from polisemi.interface import old_pandas

# The tests make and print tables as pandas 3 does. tests/interface/test_old_pandas.py does not.
if old_pandas.IS_OLD:
    for option in old_pandas.OPTIONS:
        pd.set_option(option, True)

# No deadline, because a kernel may compile during the first example.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


# Small inputs would otherwise test the compiled kernels only once others had used the allowance.
jit.ALLOWANCE = -1


@pytest.fixture
def interpreted(monkeypatch):
    """Run every linear kernel as plain Python."""
    monkeypatch.setattr(jit, "ALLOWANCE", math.inf)


@pytest.fixture(autouse=True)
def _example_names(request, doctest_namespace):
    if isinstance(request.node, pytest.DoctestItem):
        doctest_namespace.update(ps=ps, pd=pd, folder=request.getfixturevalue("tmp_path"))
        # An example is a user's code, so the filters for the package's warnings are not for it.
        doctest_namespace["__name__"] = "__main__"


@pytest.fixture(autouse=True, scope="session")
def _subprocesses_say_nothing_of_other_libraries_encodings():
    os.environ.pop("PYTHONWARNDEFAULTENCODING", None)


def pytest_make_parametrize_id(val, argname):
    """A test's name goes into the environment, where Windows allows 32,767 characters."""
    return argname if isinstance(val, str | bytes) and len(val) > 1000 else None


def pytest_addoption(parser):
    parser.addoption("--data", help="a folder of real data to validate on: see docs/validation.md")


@pytest.fixture
def data(request):
    if (folder := request.config.getoption("--data")) is None:
        pytest.skip("needs --data")
    return Path(folder)


@pytest.fixture(scope="session")
def embedding_model():
    """The folder of the default embedding model, which the first run downloads."""
    from polisemi.models.embeddings import DEFAULT_MODEL, model_folder

    try:
        return model_folder(DEFAULT_MODEL)
    except (ModuleNotFoundError, OSError) as error:
        (pytest.fail if os.environ.get("POLISEMI_REQUIRE_EMBED") else pytest.skip)(str(error))
