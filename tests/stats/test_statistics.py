"""The textstat_* functions against brute force, and what the validation cases cannot show."""

import copy
import math
import pickle
from itertools import product
from statistics import fmean

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats
from scipy.spatial import distance

import polisemi as ps
from polisemi.stats import pairs
from polisemi.stats.fisher import fisher_tests

QUICK = settings(max_examples=40, deadline=None, derandomize=True)
TEXTS = st.lists(st.lists(st.sampled_from("aaabbc_."), max_size=25), min_size=1, max_size=4)
COUNTS = st.lists(
    st.lists(st.sampled_from([0, 0, 1, 2, 7]), min_size=5, max_size=5).filter(any),
    min_size=2,
    max_size=6,
)
DFM = ps.dfm(ps.tokens({"a": "tax tax war", "b": "", "c": "war aid aid", "d": "vote"}))


def dfm_of(counts):
    rows = [[f"w{j}" for j, n in enumerate(row) for _ in range(n)] for row in counts]
    return ps.dfm(ps.as_tokens(rows))


def windows(texts, size):
    spans = ((d, i, tuple(t[i : i + size])) for d, t in enumerate(texts) for i in range(len(t)))
    return [span for span in spans if len(span[2]) == size and "." not in span[2]]


def brute_collocations(texts, sizes, min_count):
    rows = {}
    for size in sizes:
        found = windows(texts, size)
        longer = [w for n in sizes if n > size for w in windows(texts, n) if "_" not in w[2]]
        covered = {(d, i + k) for d, i, words in longer for k in range(len(words))}
        for words in {w for _, _, w in found if "_" not in w}:
            uses = [(d, i) for d, i, w in found if w == words]
            cells = dict.fromkeys(product([False, True], repeat=size), 0.5)
            for _, _, other in found:
                cells[tuple(a == b for a, b in zip(words, other, strict=True))] += 1
            score = sum((-1) ** cell.count(False) * math.log(n) for cell, n in cells.items())
            nested = sum(any((d, i + k) in covered for k in range(size)) for d, i in uses)
            z = score / math.sqrt(sum(1 / n for n in cells.values()))
            if len(uses) >= min_count:
                rows[" ".join(words)] = pytest.approx([len(uses), nested, size, score, z])
    return rows


@QUICK
@given(TEXTS, st.sets(st.integers(2, 6), min_size=1), st.integers(1, 3))
def test_collocations_equal_brute_force(texts, sizes, min_count):
    toks = ps.tokens_remove(ps.as_tokens(texts), "_", padding=True)
    table = ps.textstat_collocations(toks, size=sizes, min_count=min_count)
    assert {row[0]: row[1:] for row in table.to_numpy().tolist()} == brute_collocations(
        texts, sizes, min_count
    )
    assert table["z"].is_monotonic_decreasing


@QUICK
@given(COUNTS)
@pytest.mark.parametrize(
    ("method", "metric"),
    [
        ("euclidean", distance.euclidean),
        ("manhattan", distance.cityblock),
        ("maximum", distance.chebyshev),
        ("canberra", distance.canberra),
        ("minkowski", lambda a, b: distance.minkowski(a, b, 3)),
    ],
)
def test_distances_equal_scipy(method, metric, counts):
    x = dfm_of(counts)
    expected = distance.cdist(counts, counts, metric)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairs, "_WORK", 40)
        patch.setattr(pairs, "_BLOCK", 40)
        whole = ps.textstat_dist(x, method=method, p=3)
        part = ps.textstat_dist(x, x[1:], method=method, p=3)
    assert np.asarray(whole) == pytest.approx(expected)
    assert np.asarray(part) == pytest.approx(expected[:, 1:])


@QUICK
@given(COUNTS, st.sampled_from([0, 0.3, 1]))
def test_min_simil_keeps_what_reaches_it(counts, least):
    expected = (1 - distance.cdist(counts, counts, "cosine")).round(12)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairs, "_WORK", 20)
        patch.setattr(pairs, "_BLOCK", 20)
        result = ps.textstat_simil(dfm_of(counts), method="cosine", min_simil=least)
    assert sparse.issparse(result.matrix)
    assert result.matrix.nnz == (expected >= least).sum()
    assert result.matrix.toarray() == pytest.approx(expected * (expected >= least))


@QUICK
@given(st.lists(st.integers(1, 400), min_size=4, max_size=4))
def test_fisher_equals_scipy(cells):
    table = np.reshape(cells, (2, 2))
    odds, p = fisher_tests(np.array([cells], dtype=float))
    assert p[0] == pytest.approx(stats.fisher_exact(table).pvalue, rel=1e-9)
    exact = stats.contingency.odds_ratio(table).statistic
    # R stops within 2 ** -13 of the ratio or its inverse, whichever is below 1.
    assert min(odds[0], 1 / odds[0]) == pytest.approx(min(exact, 1 / exact), abs=2**-13)


@QUICK
@given(COUNTS, st.sampled_from(["min", "max", "average", "first", "dense"]))
def test_ranks_equal_pandas(counts, ties):
    groups = [i % 2 for i in range(len(counts))]
    table = ps.textstat_frequency(dfm_of(counts), groups=groups, ties_method=ties)
    expected = table.groupby("group")["frequency"].rank(method=ties, ascending=False)
    assert table["rank"].tolist() == expected.tolist()
    assert table["frequency"].sum() == np.sum(counts)


@QUICK
@given(st.lists(st.lists(st.sampled_from("abcd"), min_size=4), min_size=1), st.integers(1, 4))
def test_mean_ttr_equals_brute_force(texts, width):
    table = ps.textstat_lexdiv(
        ps.as_tokens(texts), ["MATTR", "MSTTR"], MATTR_window=width, MSTTR_segment=width
    )
    for name, step in ("MATTR", 1), ("MSTTR", width):
        expected = [
            fmean(len(set(t[i : i + width])) / width for i in range(0, len(t) - width + 1, step))
            for t in texts
        ]
        assert table[name].tolist() == pytest.approx(expected)


@pytest.mark.parametrize("y", [None, DFM[[2, 0]]])
@pytest.mark.parametrize(
    ("function", "options"),
    [(ps.textstat_dist, {}), (ps.textstat_simil, {}), (ps.textstat_simil, {"min_simil": 0})],
)
def test_proximities_survive_files(tmp_path, function, options, y):
    result = function(DFM, y, **options)
    ps.write_rds(result, tmp_path / "x.rds")
    assert ps.read_rds(tmp_path / "x.rds") == result == pickle.loads(pickle.dumps(result))
    assert result != function(DFM[::-1], y, **options)


def test_proximities_are_indexed_and_cut_short():
    result = ps.textstat_dist(DFM, method="manhattan")
    assert result["a", ["c", "d"]].to_dict("list") == {"c": [4], "d": [4]}
    assert result.format(max_print=8).endswith("[ reached max_print ... 2 more rows ]")


def test_collocations_stay_a_pattern(tmp_path):
    toks = ps.tokens("free trade and free trade")
    table = ps.textstat_collocations(toks)
    table.to_parquet(tmp_path / "x.parquet")
    ps.write_rds(table, tmp_path / "x.rds")
    saved = pd.read_parquet(tmp_path / "x.parquet"), ps.read_rds(tmp_path / "x.rds")
    for kept in (table[table["z"] > 0], copy.deepcopy(table), *saved):
        assert ps.types(ps.tokens_compound(toks, kept)) == ["free_trade", "and"]


def test_nscrabble_takes_a_function():
    assert ps.nscrabble({"a": "quiz", "b": "?"}, len).fillna(0).to_dict() == {"a": 4, "b": 0}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ps.textstat_keyness(DFM, 0), "target must be between 1 and 4, got 0"),
        (lambda: ps.textstat_keyness(DFM, "z"), 'no document is named "z"'),
        (lambda: ps.textstat_keyness(ps.dfm_tfidf(DFM)), r"before dfm_tfidf\(\)"),
        (lambda: ps.textstat_frequency(ps.dfm_tfidf(DFM)), "pass force=True"),
        (lambda: ps.textstat_collocations("a b", size=1), "size must be between 2 and 16"),
        (lambda: ps.textstat_entropy(DFM, base=1), "not 1"),
        (lambda: ps.textstat_lexdiv(DFM, "MATTR"), "pass tokens"),
        (lambda: ps.textstat_lexdiv(ps.tokens(["a", "!"]), "MSTTR"), 'no words in "text2"'),
        (lambda: ps.textstat_simil(DFM, DFM[:0]), "y has no documents"),
    ],
)
def test_error_names_the_cause(call, message):
    with pytest.raises((ValueError, KeyError), match=message):
        call()
