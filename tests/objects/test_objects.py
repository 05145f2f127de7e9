"""What Python adds to the objects: its own containers, indexing, and values that stay put."""

import copy
import datetime as dt
import pickle
import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import polisemi as ps
from polisemi.text import strings

CORPUS = ps.corpus({"a": "Tax tax.", "b": "War", "c": ""}, docvars={"year": [1, 2, 3]})
TOKS = ps.tokens(CORPUS)
DFM = ps.dfm(TOKS)
KEYS = ps.dictionary({"economy": "tax*", "world": {"war": ["war", "arm*"]}})


@pytest.mark.parametrize(
    "texts",
    [
        ("x", "y"),
        iter(["x", "y"]),
        np.array(["x", "y"]),
        pd.Series(["x", "y"], index=[7, 3]),
        pd.Series(["x", "y"], dtype=object),
        pd.Series(["x", "y"], dtype="category"),
        pd.Series(["x", "y"], dtype="string[python]"),
        pd.Series(["x", "y"], dtype=pd.ArrowDtype(pa.string())),
        pd.Series(["w", "x", "y"])[1:],
        pa.chunked_array([["x"], [], ["y"]]),
        pd.DataFrame({"text": ["x", "y"]}, index=[7, 3]),
    ],
    ids=lambda texts: type(texts).__name__,
)
def test_any_container_of_strings_gives_one_corpus(texts):
    assert ps.corpus(texts) == ps.corpus(["x", "y"])


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_missing_texts_become_empty(missing):
    for texts in (["tax", missing], [missing, missing]):
        with pytest.warns(ps.PolisemiWarning, match="missing text"):
            assert list(ps.corpus(pd.DataFrame({"text": texts})))[1] == ""


@given(
    st.lists(st.text("a\r\n\ufeffe\u0301\u0436\u304b\u3099\u1100\u1161\u2000\u212b") | st.text())
)
def test_corpus_tidies_each_text_as_python_would(texts):
    tidy = [unicodedata.normalize("NFC", text.lstrip("\ufeff")) for text in texts]
    assert list(ps.corpus(texts)) == [t.replace("\r\n", "\n").replace("\r", "\n") for t in tidy]


def test_texts_that_skip_composition_need_none():
    characters = [chr(code) for code in range(0x20000) if not 0xD800 <= code < 0xE000]
    flagged = pa.compute.match_substring_regex(characters, strings._MAY_COMPOSE).to_pylist()
    second_halves = {
        chr(int(parts[1], 16))
        for parts in (unicodedata.decomposition(char).split() for char in characters)
        if len(parts) == 2 and not parts[0].startswith("<")
    }
    for char in (char for char, flag in zip(characters, flagged, strict=True) if not flag):
        assert unicodedata.is_normalized("NFC", char)
        assert not unicodedata.combining(char)
        assert char not in second_halves


@pytest.mark.parametrize("x", [CORPUS, TOKS, DFM], ids=lambda x: type(x).__name__)
def test_indexing_counts_from_zero(x):
    for key, names in [
        (0, ["a"]),
        (-1, ["c"]),
        (np.int64(1), ["b"]),
        (slice(1, None), ["b", "c"]),
        (slice(None, None, -1), ["c", "b", "a"]),
        (range(2), ["a", "b"]),
        ([], []),
        (ps.docvars(x, "year") > 1, ["b", "c"]),
    ]:
        assert ps.docnames(x[key]) == names
    with pytest.raises(IndexError, match="no position 3 in 3 documents"):
        x[3]
    with pytest.raises(KeyError, match='no document is named "z"'):
        x["z"]


def test_dfm_takes_two_indexes():
    assert DFM[:, "tax"].to_pandas()["tax"].to_dict() == {"a": 2, "b": 0, "c": 0}
    assert np.asarray(DFM[:2, -1]).tolist() == [[0], [1]]


def test_dictionary_is_a_mapping():
    assert list(KEYS) == ["economy", "world"]
    assert KEYS["world"]["war"] == ["war", "arm*"]
    assert ps.as_list(KEYS[:1]) == {"economy": ["tax*"]}
    assert "war" not in KEYS
    assert KEYS.get("war") is None


def test_results_line_up_with_docvars():
    table = ps.docvars(TOKS).assign(size=ps.ntoken(TOKS))
    assert table["size"].tolist() == [3, 1, 0]


def test_a_series_is_placed_by_its_names_or_else_by_position():
    shuffled = pd.Series({"c": 30, "a": 10, "b": 20})
    assert ps.docvars(CORPUS.assign(n=shuffled), "n").tolist() == [10, 20, 30]
    numbered = pd.Series([10, 20, 30], index=[2, 0, 1])
    assert ps.docvars(CORPUS.assign(n=numbered), "n").tolist() == [10, 20, 30]
    assert ps.docnames(CORPUS[shuffled > 25]) == ["c"]
    assert ps.docnames(ps.corpus_subset(CORPUS, shuffled > 25)) == ["c"]


def test_a_query_sees_the_callers_variables():
    x = CORPUS.assign(party=["L", None, "R"])
    cut, left = 1, "L"  # noqa: F841
    assert ps.docnames(x.pipe(ps.corpus_subset, "year > @cut")) == ["b", "c"]
    assert ps.docnames(ps.corpus_subset(x, "party != @left")) == ["c"]


def test_objects_do_not_change_with_what_went_in_or_came_out():
    frame, notes = pd.DataFrame({"text": ["a"], "year": [1]}), {"tags": ["x"]}
    values = np.array([5])
    x = ps.corpus(frame, meta=notes).assign(n=values)
    frame.loc[0, ["text", "year"]] = ["b", 2]
    values[0] = 6
    notes["tags"].append("y")
    ps.meta(x)["tags"].append("z")
    table = ps.docvars(x)
    table.iloc[0, 0] = 3
    assert list(x) == ["a"]
    assert ps.docvars(x).to_dict("list") == {"year": [1], "n": [5]}
    assert ps.meta(x) == {"tags": ["x"]}


def test_metadata_holds_versions_and_nothing_personal():
    assert set(ps.meta(DFM, type="system")) == {"polisemi-version", "icu-version"}
    assert ps.meta(DFM, "tokenizer", type="object") == "tokenize_word4"


@pytest.mark.parametrize(
    "x",
    [CORPUS, TOKS, DFM, KEYS, ps.textmodel_lda(DFM, 2, max_iter=100, seed=1)],
    ids=lambda x: type(x).__name__,
)
def test_pickle_and_copy(x):
    assert pickle.loads(pickle.dumps(x)) == x
    assert copy.deepcopy(x) == x


@pytest.mark.parametrize("dtype", [object, "date32[pyarrow]", "datetime64[s]"])
def test_a_query_compares_dates_with_text(dtype):
    day = dt.date(2020, 1, 1)
    x = CORPUS.assign(d=pd.Series([day, None, dt.date(2021, 1, 1)]).astype(dtype))
    for query, names in [
        ("d == '2020-01-01'", ["a"]),
        ("d != '2020-01-01'", ["c"]),
        ("d > '2020-06-01'", ["c"]),
        ("d == @day", ["a"]),
        ("d in ['2020-01-01']", ["a"]),
        ("d.dt.year == 2021", ["c"]),
    ]:
        assert ps.docnames(ps.corpus_subset(x, query)) == names, query


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("size != 'lo'", ["c"]),
        ("'lo' != size", ["c"]),
        ("~(size > 'lo')", ["a"]),
        ("size != 'lo' | year == 2", ["b", "c"]),
        ("1 < year <= 3 & `the party` == 'L & R'", ["b"]),
        ("`the party`.str.startswith('L') and abs(year - 3) > 1", ["a"]),
        ("year == [1, 3]", ["a", "c"]),
    ],
)
def test_a_query_has_pandas_syntax_and_leaves_out_what_is_missing(query, names):
    size = pd.Categorical(["lo", None, "hi"], ["lo", "hi"], ordered=True)
    x = CORPUS.assign(size=size, **{"the party": ["L", "L & R", "R"]})
    assert ps.docnames(ps.corpus_subset(x, query)) == names


def test_a_series_with_a_wrong_name_is_refused():
    with pytest.raises(ValueError, match='labelled by document, but not by "a"'):
        CORPUS.assign(n=pd.Series({"c": 3, "b": 2, "A": 1}))
    by_category = pd.Series([3, 2, 1], pd.CategoricalIndex(["c", "b", "a"]))
    assert ps.docvars(CORPUS.assign(n=by_category), "n").tolist() == [1, 2, 3]


def test_an_index_that_holds_data_is_kept():
    frame = pd.DataFrame({"party": ["L", "R"], "year": [1, 2], "text": ["x", "y"]})
    grouped = frame.groupby(["party", "year"])
    for source in (
        grouped[["text"]].first(),
        grouped["text"].first(),
        frame.set_index("year", drop=False),
    ):
        assert ps.corpus(source) == ps.corpus(frame)
    assert ps.docnames(ps.corpus(frame.set_axis(pd.Index([7, 8], name="doc_id")))) == ["7", "8"]


def test_python_and_numpy_functions_on_a_dfm():
    for builtin in (sum, max, any):
        with pytest.raises(TypeError, match="not iterable"):
            builtin(DFM)
    assert (np.sum(DFM), np.max(DFM), np.sum(DFM, axis=1).tolist()) == (4, 2, [3, 1, 0])
    for result in (np.sqrt(DFM), round(DFM / 3, 1), abs(-DFM), np.array([[1], [2], [3]]) * DFM):
        assert (result.features, result.matrix.nnz) == (DFM.features, DFM.matrix.nnz)
    with pytest.raises(AttributeError, match=r'docvars\(x, "year"\)'):
        DFM.year  # noqa: B018


def test_a_large_matrix_keeps_its_cells_in_order():
    counts = np.random.default_rng(1).poisson(1, (2_000, 600))
    x = ps.as_dfm(counts)[:, ::-1]
    expected = sparse.csr_array(counts[:, ::-1])
    assert np.array_equal(x.matrix.indices, expected.indices)
    assert np.array_equal(x.matrix.data, expected.data)
