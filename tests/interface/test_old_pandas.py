"""With pandas 2.3's own settings, as its users have them. `.ci/run oldest` runs these."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pandas as pd
import pytest

import polisemi as ps
from polisemi.interface.old_pandas import IS_OLD, OPTIONS, as_on_pandas_3

pytestmark = pytest.mark.skipif(not IS_OLD, reason="needs pandas 2")


@pytest.fixture(autouse=True)
def _options_off():
    with ExitStack() as stack:
        for option in OPTIONS:
            stack.enter_context(pd.option_context(option, False))
        yield


def options():
    return {pd.get_option(option) for option in OPTIONS}


def test_the_users_options_stay_as_they_were_after_a_result_or_an_error():
    x = ps.corpus(["Tax less."])
    with pytest.raises(ValueError, match="to must be"):
        ps.corpus_reshape(x, to="lines")
    assert options() == x.pipe(lambda _: options()) == {False}


def test_a_call_keeps_the_options_when_an_earlier_one_ends_in_another_thread():
    started, overlaps = threading.Event(), threading.Event()

    @as_on_pandas_3
    def earlier():
        started.set()
        overlaps.wait()

    @as_on_pandas_3
    def later(other):
        overlaps.set()
        other.result()
        return options()

    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(earlier)
        started.wait()
        assert later(other) == {True}
    assert options() == {False}


@pytest.mark.parametrize("rows", [3, 60_000])
def test_writing_to_a_table_that_went_in_or_came_out_changes_no_object(rows):
    table = pd.DataFrame({"text": "tax war", "year": range(rows)})
    x = ps.corpus(table)
    model = ps.textmodel_lda(ps.dfm(ps.tokens(x)), 2, max_iter=100, seed=1)
    share = model.theta.iloc[0, 0]
    table.iloc[0, 1] = -1
    for handed_out in ps.docvars(x), x.documents.variables, model.theta:
        handed_out.iloc[0, 0] = -1
    ps.docvars(x, "year").iloc[0] = -1
    assert (ps.docvars(x, "year").iloc[0], model.theta.iloc[0, 0]) == (0, share)


def test_a_missing_name_does_not_become_the_word_nan():
    table = pd.DataFrame({"country": ["A", "B", None], "topic": ["tax", "war", "tax"]})
    with pytest.warns(ps.PolisemiWarning):
        assert list(ps.spectrum(table).counts.index) == ["A", "B"]
