"""A port's variables are compared with R's, and the last line says why one differs.

ported/study.record is what the recorder wrote for study.R beside it.
"""

import datetime as dt
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import polisemi as ps
from polisemi.interface.r_lists import RFormula
from polisemi.r.scripts import checking, host, port, replay
from polisemi.r.scripts.likeness import difference
from polisemi.r.scripts.symptoms import is_shifted, other_setting, small_difference

RECORD = Path(__file__).with_name("ported") / "study.record"
PORT = """import time
import pandas as pd
import polisemi as ps
start = time.time()
speeches = pd.read_csv("speeches.csv")
corp = ps.corpus(speeches, docid_field="id")
n_docs = 6.0
first = corp[0:2]
toks = ps.tokens(corp, remove_punct=True, remove_numbers=True)
toks = ps.tokens_tolower(toks)
toks = ps.tokens_remove(toks, ["the", "and"])
my_dfm = ps.dfm_trim(ps.dfm(toks), min_termfreq=2)
weighted = ps.dfm_weight(my_dfm, "prop")
words = list(ps.topfeatures(my_dfm, 4).index)
longest = ps.ntoken(toks).argmax() + 1
for i in range(3):
    total = (i + 1) * 2
stream = ps.RStream(7)
train = ps.dfm_sample(my_dfm, 4, seed=stream)
test = ps.dfm_sample(my_dfm, 4, seed=stream)
folds = stream.sample(6)
took = time.time() - start
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copy(RECORD.with_name("speeches.csv"), tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def written(folder, monkeypatch, interpreted):
    """Write a port, which then runs in this process, as a new one takes seconds."""

    def run_here(path, cells, names, scratch):
        space = {"__name__": "__main__"}
        outcome = host.run_cells(cells, space)
        host.save_variables(space, names, scratch, outcome)
        return outcome

    def write(code):
        (folder / "port.py").write_text(code, "utf-8")
        return folder / "port.py"

    monkeypatch.setattr(port, "run_port", run_here)
    return write


def failure(path, **options):
    with pytest.raises(AssertionError) as caught:
        ps.assert_port_equals(path, RECORD, **options)
    return str(caught.value)


def test_a_true_port_is_equal_and_what_only_r_has_is_named(written):
    result = ps.verify(RECORD, against=written(PORT))
    verdicts = {row.name: row.verdict for row in result.port.variables}
    assert list(verdicts)[:5] == ["start", "speeches", "corp", "n.docs", "first"]
    assert {name: verdict for name, verdict in verdicts.items() if verdict != "equal"} == {
        "start": "ignored",
        "i": "ignored",
        "unseeded": "only in R",
        "took": "ignored",
    }
    assert result.status == 0
    assert "Only in R, and not compared: unseeded." in str(result)


@pytest.mark.parametrize(
    ("right", "wrong", "name", "cause"),
    [
        ('.csv")', '.csv", nrows=5)', "speeches", "what read.csv() read at line 3 already differs"),
        ("[0:2]", "[1:2]", "first", "R counts from 1 and Python from 0. R's code in Python: first"),
        (", remove_numbers=True", "", "toks", "line 9) has remove_numbers=False where R has"),
        ('"and"])', '"and"], padding=True)', "toks", "padding=True where R has the default"),
        ("toks = ps.tokens_tolower(toks)", "", "toks", "only upper and lower case differ"),
        ("ps.dfm_trim(ps.dfm(toks), min_termfreq=2)", "ps.dfm(toks)", "my.dfm", "never does"),
        ("min_termfreq", "min_docfreq", "my.dfm", "min_termfreq=None where R has min_termfreq=2"),
        ("weight(my_dfm,", "weight(my_dfm + 1,", "weighted", "equals R on that call, so the port"),
        (".index)", ".index)[::-1]", "words", "only the order differs"),
        ("argmax() + 1", "argmax()", "longest", "shifted by one position"),
        ("(i + 1) * 2", "i * 2", "total", "no ported function made it"),
        ("stream = ", "unseeded = corp[:3]\nstream = ", "unseeded", "script has no set.seed()"),
        ("4, seed=stream)\ntest", "4, seed=1)\ntest", "train", "line 19) has seed=1"),
        ("4, seed=stream)\nfolds", "4, seed=7)\nfolds", "test", "R's stream had moved on"),
        ("4, seed=stream)\nfolds", "4) * 2\nfolds", "test", "line 20) has no seed"),
        ("stream.sample(6)", "[1, 1, 2, 2, 3, 3]", "folds", "only ps.RStream(7) has the same"),
    ],
)
def test_the_last_line_names_the_first_variable_and_the_cause(written, right, wrong, name, cause):
    assert PORT.count(right) == 1
    last = failure(written(PORT.replace(right, wrong))).splitlines()[-1]
    assert last.startswith(f"First to differ: {name} (study.R, line ")
    assert cause in last


def test_a_call_that_differs_in_the_replay_too_is_the_cause(written, monkeypatch):
    def faulty(record):
        for row in replay.replay(record):
            yield replace(row, verdict="different", detail="6 vs 5") if row.line == 5 else row

    monkeypatch.setattr(checking, "replay", faulty)
    result = ps.verify(RECORD, against=written("n_docs = 5"))
    assert result.status == result.port.status == 3
    assert str(result).endswith("on ndoc() at line 5, even with R's own arguments: 6 vs 5")


def test_the_helper_replays_nothing_when_all_is_equal(written, monkeypatch):
    monkeypatch.setattr(checking, "replay", None)
    ps.assert_port_equals(written("n_docs = 6\ntotal = 0"), RECORD, ignore="total")
    ps.assert_port_equals(written("n_docs = 6\nraise SystemExit(0)"), RECORD)


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("other = 6\ni = 3", "Nothing was compared"),
        ("n_docs = 6\nwords = iter([])\ntotal = (n for n in [6])", "total cannot pickle"),
        ("n_docs = 6\ntotal = 0\n1 / 0\ntotal += 6", "(port.py, line 3): ZeroDivisionError"),
        ("n_docs = 6\nraise SystemExit\ntotal = 6", "line 2): it called sys.exit()"),
        ("n_docs = 6\ntotal = = 6", "line 2): SyntaxError"),
    ],
)
def test_what_was_not_compared_fails_and_is_no_difference(written, code, told):
    report = failure(written(code), ignore=["words"])
    assert told in " ".join(report.split())
    assert "First to differ" not in report


def test_a_port_runs_as_the_main_program_and_leaves_the_caller_alone(folder, capfd):
    (inner := folder / "my port").mkdir()
    (inner / "own_module.py").write_text("six = 6\nclass Own: pass", "utf-8")
    code = """import os, sys, own_module
assert sys.argv == [__file__] and os.path.exists("speeches.csv")
if __name__ == "__main__":
    n_docs, total = own_module.six, own_module.Own()
    print("déjà vu")
os.chdir("my port")
os.environ["SET_BY_A_PORT"] = "1"
sys.exit(2)
words = []"""
    (inner / "port.py").write_text(code, "utf-8")
    report = failure(inner / "port.py")
    assert "1 equal, 1 not checkable" in report
    assert "Python's Own has no counterpart in R" in report
    assert "(port.py, line 8): it called sys.exit(2)" in report
    assert capfd.readouterr() == ("", "déjà vu\n")
    assert Path.cwd() == folder
    assert "SET_BY_A_PORT" not in os.environ
    assert "own_module" not in sys.modules


def test_a_record_that_is_cut_short_fails(written, folder):
    (folder / "cut.record").write_bytes(RECORD.read_bytes()[:-10])
    with pytest.raises(AssertionError, match=r"so far, but R's script did not finish\.$"):
        ps.assert_port_equals(written("n_docs = 6"), "cut.record")


def test_swapped_arguments_are_refused(written):
    with pytest.raises(ValueError, match="name the port first"):
        ps.assert_port_equals(RECORD, written(""))


NAMED = pd.Series([3, 1], ["tax", "war"])
TABLE = pd.DataFrame({"party.name": ["left", "right"], "n": [2.0, 1.0]})


@pytest.mark.parametrize(
    ("theirs", "same", "other"),
    [
        (10.0, np.int64(10), "10"),
        (True, np.True_, 1),
        (np.array([1, 2]), (1.0, 2.0), [2, 1]),
        (["a", "b"], {"b", "a"}, {"a"}),
        (["a", "a"], np.array(["a", "a"]), {"a"}),
        ("data/x.csv", Path("data/x.csv"), Path("x.csv")),
        (NAMED, {"tax": 3, "war": 1}, {"tax": 3, "aid": 1}),
        (NAMED, [3, 1], NAMED[::-1]),
        (pd.Series([np.nan]), None, 0),
        (NAMED.set_axis(["1990", "1991"]), NAMED.set_axis([1990, 1991]), NAMED.set_axis([5, 6])),
        ({"a.b": 1, "c": ["x", "y"]}, {"c": ("x", "y"), "a_b": 1}, {"a_b": 1}),
        (pd.Series(pd.Categorical(["b", "a"])), ["b", "a"], pd.Categorical([*"ba"], [*"ba"])),
        (dt.date(2020, 1, 2), pd.Timestamp("2020-01-02"), pd.Timestamp("2020-01-02 10:00")),
        (TABLE, TABLE.set_axis([1, 0]), TABLE[::-1]),
        (
            TABLE,
            TABLE.groupby("party.name").n.sum().rename_axis("party_name"),
            TABLE.n,
        ),
        (pd.DataFrame([[1.0, 0]], ["d"], ["x", "y"]), np.array([[1, 0]]), np.array([[1], [0]])),
        (RFormula("~a + b"), "~ a+b", "~ a * b"),
        (NAMED.set_axis(["TRUE", "FALSE"]), {True: 3, False: 1}, {False: 3, True: 1}),
        (sparse.csr_array(np.eye(2)), np.eye(2), np.ones((2, 2))),
    ],
)
def test_the_form_does_not_count_and_the_values_do(theirs, same, other):
    assert difference(theirs, same) == ""
    assert difference(theirs, other) != ""


@settings(max_examples=25)
@given(*[st.lists(st.integers(0, 2), min_size=2, max_size=3)] * 2)
def test_vectors_are_equal_in_any_form_only_if_their_items_are(theirs, ours):
    for form in (list, np.array, lambda x: pd.Series(x, range(len(x), 0, -1))):
        assert (difference(np.array(theirs, float), form(ours)) == "") == (theirs == ours)


def test_only_the_bundled_corpus_may_be_described_in_other_words():
    ours = ps.data_corpus_inaugural[:1]
    theirs = ours.with_meta(description="Transcripts", author="(various)")
    assert difference(theirs, ours) == ""
    assert "meta.coder" in difference(theirs.with_meta(coder="a"), ours)
    assert "meta.description" in difference(theirs, ours.with_meta(description="Mine"))


def test_one_more_item_is_no_shift():
    assert is_shifted([2, 3, 4], [3, 4, 5], [])
    assert not is_shifted([2, 3, 4], [1, 2, 3, 4], [])


def test_a_stored_setting_and_padding_are_named(interpreted):
    toks = ps.tokens("the tax")
    told = other_setting(ps.tokens_ngrams(toks, 2), toks)
    assert told == "R made it with n=2, and the port with n=1"
    padded = ps.tokens_remove(toks, "the", padding=True)
    assert "padding" in small_difference(padded, ps.tokens_remove(toks, "the"))
