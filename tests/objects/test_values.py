"""Objects never change, check what comes in, and answer operators rightly or not at all."""

import contextlib
import copy
import dataclasses
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import polisemi as ps

TOKS = ps.tokens({"a": "Mr Lee said the rye tax", "b": "war said Mr Abe", "c": "tax war"})
SEEDS = ps.dictionary({"economy": "tax", "defense": "war"})


def reversed_in_place(values):
    with contextlib.suppress(ValueError):  # which a locked array raises
        if isinstance(values, np.ndarray):
            values.flags.writeable = True
        values[:] = values[::-1].copy()


def spoil(value):
    """Change everything that can be reached from a value, in every way that is not refused."""
    if dataclasses.is_dataclass(value) and not isinstance(value, ps.Dictionary):
        for name in dir(value):
            if not name.startswith("_") and name not in ("classifier", "arrays", "T"):
                spoil(getattr(value, name))
    elif sparse.issparse(value):
        for part in (value.data, value.indices):
            reversed_in_place(part)
        value.data = np.zeros_like(value.data)
    elif isinstance(value, pd.DataFrame | pd.Series):
        for _, column in value.items() if value.ndim == 2 else [(None, value)]:
            for cell in column if column.dtype == object else ():
                spoil(cell)
            reversed_in_place(column.array)
        value.index.names = ["spoilt"] * value.index.nlevels
        value.index = value.index[::-1]
    elif isinstance(value, np.ndarray):
        reversed_in_place(value)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            spoil(item)
        value.clear()
    elif isinstance(value, ps.RStream):
        value.runif(1)


def test_nothing_that_an_object_hands_out_can_change_it():
    toks = TOKS.assign(side=pd.Categorical(list("LRR")), tags=[["x"], [], ["y"]]).with_meta(by=[1])
    x = ps.dfm(toks)
    saved = ps.read_rds(Path(__file__).parents[1] / "r" / "r_files" / "format1_results.rds")
    objects = [
        *(toks, x, ps.dfm_tfidf(x), ps.fcm(x), pickle.loads(pickle.dumps(x)), *saved.values()),
        *(ps.textstat_simil(x), ps.textstat_simil(x, min_simil=0.1)),
        ps.textmodel_seededlda(x, SEEDS, max_iter=100, seed=1),
        ps.textmodel_newsmap(x, ps.dfm_lookup(x, SEEDS), entropy="global"),
    ]
    before = copy.deepcopy(objects)
    for value in (*objects, ps.docvars(x), ps.docvars(x, "tags"), ps.docid(x), ps.as_matrix(x)):
        spoil(value)
    assert [type(a) for a, b in zip(objects, before, strict=True) if a != b] == []
    assert objects[-2].stream.runif(1) == before[-2].stream.runif(1)


def test_a_weighted_dfm_cannot_corrupt_its_source():
    y = ps.dfm_tfidf(ps.dfm(TOKS))
    with pytest.raises(ValueError, match="read-only"):
        y.matrix.data[:2] = 0
    with pytest.raises(ValueError, match="read-only"):
        y.matrix.eliminate_zeros()


def test_what_was_handed_in_can_be_changed_afterwards():
    numbers, cells, alpha = np.arange(3.0), sparse.csr_array(np.eye(3)[::-1]), np.array([0.1, 0.9])
    table = pd.DataFrame(
        {
            "text": list("abc"),
            "n": numbers,
            "tags": [["x"], [], []],
            "f": pd.Categorical([1, 2, 2]),
        },
        index=[4, 5, 6],
        copy=False,
    )
    objects = [
        *(ps.corpus(table), TOKS.assign(n=numbers), TOKS.with_docvars(table), ps.as_dfm(cells)),
        ps.textmodel_lda(ps.dfm(TOKS), 2, alpha=alpha, max_iter=100, seed=1),
    ]
    before = copy.deepcopy(objects)
    numbers[0] = cells.data[0] = alpha[0] = 7
    spoil(table)
    assert objects == before
    assert ps.docvars(objects[0])["tags"].tolist() == [["x"], [], []]
    assert ps.docvars(objects[0]).index.name is None


@pytest.mark.parametrize(
    ("layout", "part", "wrong"),
    [
        *((layout, "indices", wrong) for layout in ("csr", "csc", "bsr") for wrong in (10**6, -1)),
        *((layout, "indptr", wrong) for layout in ("csr", "csc") for wrong in (10**6, -1)),
        ("coo", "row", 10**6),
    ],
)
def test_a_malformed_sparse_matrix_is_refused(layout, part, wrong):
    matrix = sparse.csr_array(np.eye(3)).asformat(layout)
    getattr(matrix, part)[1] = wrong
    x = ps.as_dfm(np.eye(3))
    for use in (ps.as_dfm, ps.as_fcm, x.__add__, lambda m: ps.cbind(x, m)):
        with pytest.raises(ValueError, match="malformed"):
            use(matrix)


@pytest.mark.parametrize("name", ["doc_id", "DocID", "Unnamed: 0"])
def test_a_column_of_ids_names_the_documents(name):
    x = ps.as_dfm(pd.DataFrame({name: [101, 102], "tax": [1, 0]}))
    assert (ps.docnames(x), ps.featnames(x)) == (["101", "102"], ["tax"])


@pytest.mark.parametrize("wrong", [np.nan, -1, np.inf])
def test_every_model_refuses_what_is_not_a_count(wrong):
    good = ps.dfm(TOKS)
    y, cells = ps.dfm_lookup(good, SEEDS), good.to_pandas()
    cells.loc["b", "rye"] = wrong
    x = ps.as_dfm(cells)
    calls = [
        *(lambda f=f: f(x, y) for f in (ps.textmodel_newsmap, ps.textmodel_wordmap, ps.afe)),
        lambda: ps.textmodel_seededhmm(x, y),
        lambda: ps.textmodel_newsmap(good, y * wrong),
        lambda: ps.predict(ps.textmodel_newsmap(good, y), x),
        lambda: ps.textmodel_lda(x, 2),
        lambda: ps.textmodel_seededlda(x, SEEDS),
        lambda: ps.textmodel_dtm(x, 2, time=[1, 2, 3]),
    ]
    for call in calls:
        with pytest.raises(ValueError, match="counts"):
            call()


@pytest.mark.parametrize("verb", ["tokens_remove", "kwic", "tokens_segment", "dfm_remove"])
def test_lists_within_a_pattern_are_refused(verb):
    x = ps.dfm(TOKS) if verb.startswith("dfm") else TOKS
    with pytest.raises(TypeError, match=r"concat\(a, b\)"):
        getattr(ps, verb)(x, [ps.stopwords("en"), ["said", "mr"]])


def test_phrases_are_marked_or_come_from_r(tmp_path):
    ps.write_rds([["said", "mr"], "the"], path := tmp_path / "list.rds")
    marked = ps.as_phrase([["said", "mr"], "the"])
    for pattern in (["the", *ps.phrase("said mr")], marked, ps.read_rds(path)):
        assert list(ps.tokens_remove(TOKS, pattern))[:2] == [
            ["Mr", "Lee", "said", "rye", "tax"],
            ["war", "Abe"],
        ]
    assert "said_Mr" in ps.tokens_compound(TOKS, [["said", "mr"]])


def test_operators_look_at_cells_and_tokens():
    x = ps.dfm(TOKS)
    cells = np.asarray(x)
    assert np.array_equal(x == 0, cells == 0)
    assert np.array_equal(x != 1, cells != 1)
    assert (x == x.matrix).min() == 1
    assert ["rye" in TOKS[0], "rye" in TOKS[1], "" in TOKS] == [True, False, False]
    assert list(reversed(TOKS)) == list(TOKS)[::-1]
    assert SEEDS.__eq__({"economy": ["tax"], "defense": ["war"]})


@pytest.mark.parametrize(
    "code",
    [
        *("0 < x < 3", "not x", "x == 'tax'", "'tax' in x", "reversed(x)"),
        *("toks == 'tax'", "toks[2] != ['tax', 'war']", "['tax'] in toks"),
        *("texts == 'tax'", "'tax' in texts", "similar == 1", "1 in similar"),
    ],
)
def test_operators_that_could_mislead_are_refused(code):
    x = ps.dfm(TOKS)
    names = {"x": x, "toks": TOKS, "texts": ps.corpus("tax"), "similar": ps.textstat_simil(x)}
    with pytest.raises(TypeError):
        eval(code, names)


def test_a_dictionarys_keys_cannot_be_changed_in_place():
    seeds = ps.dictionary({"economy": {"tax": ["vat"]}})
    for own in seeds, pickle.loads(pickle.dumps(seeds)):
        assert own == seeds
        with pytest.raises(TypeError):
            del own.root.children["economy"].children["tax"]
