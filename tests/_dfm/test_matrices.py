"""Grouping, sampling and the matrix verbs, against brute force and on what R cannot be asked."""

import datetime
import json
import operator
from collections import Counter
from contextlib import contextmanager
from itertools import combinations, pairwise
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import sparse

import polisemi as ps
from polisemi._dfm import pairs
from polisemi._dfm.cells import (
    NOWHERE,
    added_up,
    from_dense,
    moved,
    side_by_side,
    submatrix,
    transposed,
)
from polisemi._dfm.frequencies import document_frequencies
from polisemi.rng import draws, weighted_draws

documents = st.lists(st.lists(st.sampled_from("abcdx"), max_size=9), min_size=1, max_size=5)
seeds = st.integers(0, 10**6)
GAPPED = ps.dfm(ps.tokens({"a": "tax aid tax", "b": "", "c": "war"}))


def cells(x):
    table = x.to_pandas().stack()
    return table[table != 0].to_dict()


@given(documents, st.integers(1, 4), st.booleans(), st.booleans())
def test_window_fcm_counts_every_pair(documents, window, boolean, ordered):
    expected = Counter()
    for document in documents:
        found = Counter()
        for (i, a), (j, b) in combinations(enumerate(document), 2):
            if "x" not in (a, b) and j - i <= window:
                found[(a, b) if ordered else tuple(sorted((a, b)))] += 1 / (j - i)
        for (a, b), weight in found.items():
            for cell in [(a, b)] if ordered else [(a, b), (b, a)]:
                expected[cell] += 1 if boolean else weight
    count = "boolean" if boolean else "weighted"
    with mock.patch.object(pairs, "_BATCH", 10):
        x = ps.fcm(
            ps.tokens_remove(ps.as_tokens(documents), "x", padding=True),
            "window",
            count=count,
            window=window,
            ordered=ordered,
            tri=False,
        )
    assert cells(x) == pytest.approx(expected)


@pytest.mark.parametrize("tri", [False, True])
@pytest.mark.parametrize(("nfeat", "density"), [(9000, 0.01), (200, 0.4)])
def test_document_fcm_is_the_cross_product(tri, nfeat, density):
    counts = sparse.csr_array(np.random.default_rng(1).poisson(density, (30, nfeat)), dtype=float)
    expected = (counts.T @ counts).tolil()
    expected.setdiag((expected.diagonal() - counts.sum(axis=0)) / 2)
    with mock.patch.object(pairs, "_BATCH", 5000):
        x = ps.fcm(ps.as_dfm(counts), tri=tri)
    assert x.matrix.has_canonical_format
    assert (x.matrix != (sparse.triu(expected) if tri else expected)).nnz == 0


@given(st.lists(st.sampled_from([1, 2, 5, 32768, 32769, 65537, 2**31 - 1]), max_size=30), seeds)
def test_drawing_at_once_equals_drawing_in_turn(bounds, seed):
    fast, slow = ps.RStream(seed), ps.RStream(seed)
    drawn = draws.draw_below(fast, np.array(bounds, dtype=np.int64))
    assert drawn.tolist() == [slow.index(bound) for bound in bounds]
    assert fast.runif(1) == slow.runif(1)


@given(st.lists(st.sampled_from([1e-18, 1e-9, 0.1, 1, 3, 1e9]), min_size=1, max_size=40), seeds)
def test_weighted_draws_equal_a_running_sum(weights, seed):
    shares = np.sort(np.array(weights) / sum(weights))[::-1]
    left, mass, expected = list(range(len(shares))), 1.0, []
    for uniform in ps.RStream(seed).runif(len(shares)):
        expected.append(left.pop(np.searchsorted(np.cumsum(shares[left])[:-1], mass * uniform)))
        mass -= shares[expected[-1]]
    drawn = weighted_draws._draw_once_each(ps.RStream(seed), shares, len(shares))
    assert drawn.tolist() == expected


def test_a_sample_without_a_seed_can_be_repeated():
    x = ps.corpus_sample(ps.data_corpus_inaugural, 9)
    assert x == ps.corpus_sample(
        ps.data_corpus_inaugural, 9, seed=ps.meta(x, "seed", type="system")
    )


@given(documents, st.data())
def test_grouping_commutes_with_counting(documents, data):
    groups = [data.draw(st.sampled_from("xyz")) for _ in documents]
    toks = ps.as_tokens(documents)
    expected = ps.dfm(toks).to_pandas().groupby(np.array(groups)).sum().stack()
    for x in (ps.dfm_group(ps.dfm(toks), groups), ps.dfm(ps.tokens_group(toks, groups))):
        assert cells(x) == expected[expected != 0].to_dict()


def test_missing_groups_are_counted_in_a_warning():
    with pytest.warns(ps.PolisemiWarning, match='left out 1 document whose group is missing: "b"'):
        assert ps.docnames(ps.dfm_group(GAPPED, ["L", None, "L"])) == ["L"]


def test_groups_of_dates_and_docvars_of_lists():
    days = [datetime.date(2020, 1, 2), datetime.date(2019, 5, 1), datetime.date(2020, 1, 2)]
    x = GAPPED.assign(day=days, time=pd.to_datetime(days), tags=[["a"], ["b"], ["a"]])
    for name in ("day", "time"):
        grouped = ps.dfm_group(x, name)
        assert ps.docnames(grouped) == ["2019-05-01", "2020-01-02"]
        assert list(ps.docvars(grouped)) == ["day", "time"]
    with pytest.raises(KeyError, match='did you mean "day"'):
        ps.dfm_group(x, "days")


@given(
    st.sampled_from([operator.add, operator.sub, operator.mul, operator.truediv, operator.ge]),
    st.sampled_from([(1, 1), (3, 1), (1, 3), (3, 3)]),
    seeds,
)
def test_arithmetic_equals_dense_arithmetic(operation, shape, seed):
    other, dense = np.random.default_rng(seed).integers(-1, 2, shape), np.asarray(GAPPED)
    with np.errstate(all="ignore"):
        expected = operation(dense, other), operation(other, dense)
    for x, wanted in zip(
        (operation(GAPPED, other), operation(other, GAPPED)), expected, strict=True
    ):
        assert x.matrix.has_canonical_format
        np.testing.assert_array_equal(x.matrix.toarray(), wanted)


def test_dividing_by_row_sums_fills_only_the_empty_documents():
    assert (GAPPED / ps.rowSums(GAPPED)[::-1]).matrix.nnz == GAPPED.matrix.nnz + 3


def test_tables_and_arrays_come_back_as_the_same_dfm():
    table = GAPPED.to_pandas()
    for x in (table, table.astype(pd.SparseDtype(float, 0)), ps.convert(GAPPED, "tm")):
        assert ps.as_dfm(x).to_pandas().equals(table)
    assert ps.as_dfm(ps.convert(GAPPED, "data.frame")).to_pandas().equals(table)
    with pytest.raises(TypeError, match='unlike "party"'):
        ps.as_dfm(table.assign(party="a"))


def test_stm_names_what_it_drops():
    with pytest.warns(ps.PolisemiWarning, match='dropped 1 empty document: "b"'):
        assert list(ps.convert(GAPPED, "stm")["documents"]) == ["a", "c"]


@pytest.mark.parametrize("omit_empty", [False, True])
def test_formats_for_topic_models(omit_empty):
    expected = {"a": [[0, 1], [2, 1]], "b": [[], []], "c": [[2], [1]]}
    if omit_empty:
        del expected["b"]
    x = ps.convert(GAPPED, "lda", omit_empty=omit_empty)
    assert {name: pairs.tolist() for name, pairs in x["documents"].items()} == expected
    counts = ps.convert(GAPPED, "topicmodels", omit_empty=omit_empty)
    assert counts.dimnames == (list(expected), x["vocab"])
    assert (counts.dtype, counts.sum()) == (np.int64, 4)
    assert ps.convert(GAPPED, "lsa").equals(ps.convert(GAPPED, "austin").T)


def test_json_of_dates_and_lists():
    times = pd.to_datetime(["2020-01-02 03:04:05", None])
    x = ps.corpus(["a", "b"]).assign(time=times, day=times.normalize(), tags=[["x", 1], None])
    assert json.loads(ps.convert(x, "json")) == [
        {
            "doc_id": "text1",
            "text": "a",
            "time": "2020-01-02 03:04:05",
            "day": "2020-01-02",
            "tags": ["x", 1],
        },
        {"doc_id": "text2", "text": "b"},
    ]


@given(
    st.integers(0, 2**32),
    st.integers(0, 6),
    st.integers(0, 6),
    st.integers(1, 6),
    st.integers(1, 9),
)
def test_moving_columns_equals_a_product(seed, nrow, ncol, width, batch):
    random = np.random.default_rng(seed)
    dense = random.integers(0, 3, (nrow, ncol)).astype(float)
    some = np.where(random.random(ncol) < 0.7, 0, NOWHERE)
    rising = np.where(some < 0, some, np.cumsum(some + 1) - 1)
    cases = (
        (random.integers(-1, width, ncol), width),
        (random.permutation(ncol), ncol),
        (rising, ncol),
    )
    for column_of, size in cases:
        with mock.patch("polisemi._dfm.cells._CELLS", batch):
            result = moved(sparse.csr_array(dense), column_of, size)
        expected = sparse.csr_array(dense @ (column_of[:, None] == np.arange(size)))
        for name in ("data", "indices", "indptr"):
            assert getattr(result, name).tolist() == getattr(expected, name).tolist()


@st.composite
def matrices(draw, values=(0.0, 0.0, 1.0, 2.0, -1.0, 0.1, 2.0**60)):
    shape = draw(st.integers(0, 7)), draw(st.integers(0, 7))
    return np.random.default_rng(draw(seeds)).choice(values, shape)


@contextmanager
def in_tiny_batches(long):
    with (
        mock.patch.multiple("polisemi._dfm.cells", _CELLS=1, _LONG=long, _DIGIT=2),
        mock.patch("polisemi._dfm.rows._CELLS", 3),
        mock.patch("polisemi.compute.threads._SPAN", 1),
    ):
        yield


def assert_stores(matrix, dense):
    expected = sparse.csr_array(dense)
    assert matrix.shape == dense.shape
    for name in ("data", "indices", "indptr"):
        assert getattr(matrix, name).tolist() == getattr(expected, name).tolist()


@given(matrices(), seeds, st.sampled_from([0, 100]))
def test_rearranged_cells_equal_those_of_a_dense_matrix(dense, seed, long):
    random, matrix = np.random.default_rng(seed), sparse.csr_array(dense)
    nrow, ncol = dense.shape
    rows = random.integers(nrow or 1, size=2 * nrow)
    bounds = np.sort([0, len(rows), *random.integers(len(rows) + 1, size=3)])
    totals = np.array([sum(dense[rows[a:b]], np.zeros(ncol)) for a, b in pairwise(bounds)])
    columns = random.permutation(ncol)[: random.integers(ncol + 1)]
    with in_tiny_batches(long):
        assert_stores(added_up(matrix, rows, bounds), totals)
        for picks in (columns, np.sort(columns)):
            assert_stores(submatrix(matrix, rows, picks), dense[rows][:, picks])
        assert_stores(transposed(matrix), dense.T)
        assert_stores(side_by_side([matrix, matrix[:, :2]]), np.hstack([dense, dense[:, :2]]))
        assert_stores(from_dense(dense), dense)
        assert_stores(from_dense(np.asfortranarray(dense)), dense)


@given(matrices() | matrices(values=(0.0, 1.0, 3.0)))
def test_totals_are_added_in_order_on_any_threads(dense):
    x = ps.as_dfm(dense)
    with in_tiny_batches(0):
        assert x.column_sums().tolist() == sum(dense, np.zeros(dense.shape[1])).tolist()
        assert x.row_sums().tolist() == sum(dense.T, np.zeros(len(dense))).tolist()
        assert document_frequencies(x, 1).tolist() == (dense > 1).sum(axis=0).tolist()
        assert ps.ntype(x).tolist() == (dense > 0).sum(axis=1).tolist()


@given(matrices(values=(0.0, 1.0, 2.0)), st.sampled_from(["min", "max", "average", "dense"]))
def test_frequencies_are_ranked_as_pandas_ranks_them(dense, ties):
    assume(dense.any())
    groups = np.arange(len(dense)) % 3
    table = ps.textstat_frequency(ps.as_dfm(dense), groups=groups, ties_method=ties)
    ranks = table.groupby("group")["frequency"].rank(ties, ascending=False)
    assert table["rank"].tolist() == ranks.tolist()


def test_similarities_in_many_blocks_equal_a_product(monkeypatch):
    monkeypatch.setattr("polisemi.stats.pairs._WORK", 1 << 18)
    dense = np.random.default_rng(1).poisson(np.geomspace(3, 0.01, 30), (120, 30)) + np.eye(120, 30)
    x, lengths = ps.as_dfm(dense), np.linalg.norm(dense, axis=1)
    cosines = dense @ dense.T / np.outer(lengths, lengths)
    assert np.allclose(ps.textstat_simil(x, method="cosine").matrix, cosines)
    assert np.allclose(ps.textstat_simil(x[:7], x, method="cosine").matrix, cosines[:7])


def test_few_columns_of_many_are_moved_in_another_order():
    dense, column_of = np.arange(60.0).reshape(2, 30), np.full(30, NOWHERE)
    column_of[[3, 9, 20]] = 1, 0, 1
    assert_stores(moved(sparse.csr_array(dense), column_of, 2), np.array([[9, 23], [39, 83]]))
