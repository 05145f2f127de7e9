"""compare(): what it finds, and what it lets pass."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import polisemi as ps

CORPUS = ps.corpus({"a": "Tax the rich.", "b": "", "c": "War on war."}).assign(year=[1, None, 3])
TOKS = ps.tokens(CORPUS)
DFM = ps.dfm(TOKS)


def found(a, b, **options):
    result = ps.compare(a, b, **options)
    assert bool(result) == (not result.differences) == bool(ps.compare(b, a, **options))
    return {d.part: list(d.examples) or d.summary for d in result.differences}


@pytest.mark.parametrize(
    "x", [CORPUS, TOKS, DFM, DFM[:0], TOKS[:0], ps.dictionary({"a": {"b": "c"}}), [DFM, None]]
)
def test_an_object_equals_its_saved_copy(x, tmp_path):
    ps.write_rds(x, tmp_path / "x.rds")
    assert found(x, ps.read_rds(tmp_path / "x.rds")) == {}


@pytest.mark.parametrize("name", ["values", "models"])
def test_whatever_r_saved_equals_itself(name):
    path = Path(__file__).with_name("r_files") / f"{name}.rds"
    assert found(ps.read_rds(path), ps.read_rds(path)) == {}


def test_texts_docvars_and_notes():
    long = "word " * 50
    assert found(ps.corpus(f"{long}tax"), ps.corpus(f"{long}war")) == {
        "texts": ['"text1": "...word word word word tax" vs "...word word word word war"']
    }
    assert found(DFM, DFM.assign(year=[1, 2, 3], party="L").with_meta(title="T")) == {
        "docvars columns": ['only in b: "party"'],
        "docvars.year": ['"b": missing vs 2'],
        "meta.title": "a is None and b is a vector",
    }


def test_names_are_paired():
    assert found(DFM, DFM[[2, 0]][:, ::-1]).keys() == {"documents", "features"}
    assert found(DFM, DFM.with_docnames(["a", "b", "z"])) == {
        "documents": ['only in a: "c"', 'only in b: "z"']
    }
    assert found({"x": 1, "y": 2}, {"y": 2, "x": 1}) == {
        "keys": ['at 0: "x" vs "y"', 'at 1: "y" vs "x"']
    }


def test_tokens():
    assert found(TOKS, ps.tokens_remove(TOKS, ["the", "."]))["tokens"] == [
        '"a", token 2: "the" vs "rich"',
        '"c", token 4: "." vs the end',
    ]


def test_dictionaries_and_fcms():
    a, b = (ps.dictionary({"world": {"un": ["un", word]}}) for word in ("council", "assembly"))
    assert found(a, b) == {"world.un": ['1: "council" vs "assembly"']}
    fcm = ps.fcm(TOKS)
    assert found(fcm, replace(fcm, matrix=fcm.matrix * 2), n=1) == {
        "counts": ['"Tax", "the": 1 vs 2']
    }


def test_a_models_provenance_does_not_count():
    model = ps.textmodel_lda(DFM, 2, seed=1)
    assert found(model, ps.textmodel_lda(DFM, 2, seed=ps.RStream(1))) == {}
    assert found(model, replace(model, gamma=0.5)) == {"gamma": "0 vs 0.5"}


@pytest.mark.parametrize(
    ("a", "b", "equal"),
    [
        ([1, 2], np.array([1.0, 2.0]), True),
        ([1, None], pd.Series([1, pd.NA], dtype="Int32"), True),
        ([], np.empty(0), True),
        (1.0, 1 + 1e-10, True),
        (1.0, 1 + 1e-8, False),
        (np.inf, np.inf, True),
        (np.inf, 1e308, False),
        (2**53, 2**53 + 1, False),
        (0.0, np.nan, False),
        (["NA"], [None], False),
        ([True], [1], False),
        (["1"], [1], False),
        ([1, "a"], [1, "b"], False),
        (["a"], pd.Categorical(["a"]), False),
        (pd.Categorical(["a"], ["a", "b"]), pd.Categorical(["a"], ["b", "a"]), False),
        (pd.Timestamp(0, tz="UTC"), pd.Timestamp(0, tz="Asia/Tokyo"), False),
        (np.zeros((2, 2, 2)), np.zeros((2, 2, 1)), False),
        ([[1, 2], [3]], [[1, 2], [4]], False),
        (DFM, TOKS, False),
    ],
)
def test_values(a, b, equal):
    assert (not found(a, b)) == equal


def test_a_huge_sparse_matrix_stays_sparse():
    a, b = (sparse.csr_array(([v], ([999_999], [999_998])), (10**6, 10**6)) for v in (1.0, 2.0))
    assert found(a, b) == {"": ["999999, 999998: 1 vs 2"]}


CELLS = st.lists(st.sampled_from([0, 0, 1, 1.05, 2, np.nan, np.inf]), min_size=6, max_size=6)


@given(CELLS, CELLS, st.sampled_from([np.asarray, sparse.csr_array]))
def test_cells_equal_brute_force(a, b, form):
    def equal(x, y):
        return str(x) == str(y) or {x, y} == {1, 1.05}

    wrong = [f"{i // 3}, {i % 3}" for i in range(6) if not equal(a[i], b[i])]
    a, b = (form(np.reshape(x, (2, 3)).astype(float)) for x in (a, b))
    assert [e.split(":")[0] for e in found(a, b, tolerance=0.1, n=6).get("", [])] == wrong


DOCUMENTS = st.lists(st.lists(st.sampled_from("ab"), max_size=2), min_size=4, max_size=4)


@given(DOCUMENTS, DOCUMENTS)
def test_documents_equal_brute_force(a, b):
    wrong = [f'"text{i + 1}"' for i in range(4) if a[i] != b[i]]
    examples = found(ps.as_tokens(a), ps.as_tokens(b)).get("tokens", [])
    assert [example.split(",")[0] for example in examples] == wrong


def test_row_numbers_are_not_names():
    table = pd.DataFrame({"year": [1990, 2001, 2024]})
    assert ps.compare(table.set_axis(["lee", "cruz", "abe"]), table)  # docvars here, and in R
    assert ps.compare(table.iloc[[0, 2]], table.iloc[[0, 2]].set_axis([1, 3]))  # R counts from 1
    assert ps.compare(table["year"].iloc[1:], [2001, 2024])
    assert not ps.compare(table.set_axis(["a", "b", "c"]), table.set_axis(["a", "b", "d"]))
    assert not ps.compare(table.set_axis([10, 20, 30]), table.set_axis([10, 20, 40]))
    assert not ps.compare(table["year"].set_axis(["a", "b", "c"]), table["year"])
    assert not ps.compare(table.set_axis(["a", "b", "c"]), table + 1)
