"""LSA and correspondence analysis by brute force, and as R saved them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import polisemi as ps
from polisemi.models.ca.residuals import Residuals
from polisemi.models.lsa import model as lsa_module
from polisemi.r.format import container
from polisemi.r.mapping import decode, encode, patch

FILE = Path(__file__).with_name("saved.rds")
SAVED = ps.read_rds(FILE)
X = ps.as_dfm(SAVED["x"])


def test_r_gets_back_what_it_saved():
    with FILE.open("rb") as file:
        original = container.load(file, workspace=False)
    assert patch.diff(encode(decode(original)), original) is None


@pytest.mark.parametrize("name", ["lsa", "documents", "features"])
def test_an_lsa_from_r_is_verified(name):
    assert ps.verify(SAVED[name])


@pytest.mark.parametrize("name", ["ca", "one"])
def test_a_correspondence_analysis_from_r_is_verified_with_its_dfm(name):
    assert ps.verify(SAVED[name], data=X)
    assert not ps.verify(SAVED[name], data=ps.dfm_weight(X, scheme="boolean"))
    with pytest.raises(ValueError, match="pass its dfm as data="):
        ps.verify(SAVED[name])


def test_a_model_from_r_keeps_its_signs():
    found = ps.predict(SAVED["lsa"], X[1:3] * 2).docs_newspace
    np.testing.assert_allclose(found, SAVED["predicted"], rtol=1e-9)
    np.testing.assert_allclose(ps.predict(SAVED["ca"], X), SAVED["ca"].rowcoord, rtol=1e-9)


def test_signs_count_only_where_the_two_sides_disagree():
    lsa, ca = ps.textmodel_lsa(X, 3), ps.textmodel_ca(X, nd=3)
    turns = [-1, 1, -1]
    assert ps.compare(lsa, replace(lsa, docs=lsa.docs * turns, features=lsa.features * turns))
    assert not ps.compare(lsa, replace(lsa, docs=lsa.docs * turns))
    assert ps.compare(ca, replace(ca, rowcoord=ca.rowcoord * turns, colcoord=ca.colcoord * turns))
    assert not ps.compare(ca, replace(ca, colcoord=ca.colcoord * turns))


@pytest.mark.parametrize("margin", ["documents", "features"])
def test_the_side_that_a_margin_drops_is_worked_out(margin):
    both, one = ps.textmodel_lsa(X, 3), ps.textmodel_lsa(X, 3, margin=margin)
    pd.testing.assert_frame_equal(one.coordinates(), both.coordinates())
    pd.testing.assert_frame_equal(one.word_coordinates(), both.word_coordinates())


@settings(max_examples=40)
@given(st.integers(0, 2**32 - 1), st.sampled_from([0, 0.3]), st.sampled_from([0, 0.137, 0.931]))
def test_the_residuals_are_those_of_the_dense_table(seed, smooth, floor):
    random = np.random.default_rng(seed)
    counts = random.poisson(np.outer(random.gamma(1, 1, 9), random.gamma(1, 1, 9))) + np.eye(9)
    table = counts + smooth
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    pearson = (table - expected) / np.sqrt(expected)
    dense = np.where(abs(pearson) > floor, pearson, 0) / np.sqrt(table.sum())
    residuals = Residuals(sparse.csr_array(counts), smooth, floor)
    np.testing.assert_allclose(residuals.operator() @ np.eye(9), dense, atol=1e-12)
    np.testing.assert_allclose(residuals.operator().T @ np.eye(9), dense.T, atol=1e-12)
    for axis in 0, 1:
        np.testing.assert_allclose(residuals.inertia(axis), (dense**2).sum(axis), atol=1e-12)


def test_a_dfm_too_large_to_be_dense_is_decomposed():
    random, size = np.random.default_rng(1), 40_000
    rows = np.repeat(np.arange(size), 3)
    common = np.where(random.random(size) < 0.8, np.arange(size) % 2, 2)
    columns = np.column_stack([np.arange(size) + 4, common, np.full(size, 3)]).ravel()
    x = ps.as_dfm(sparse.coo_array((np.tile([0.01, 1, 1], size), (rows, columns))))
    assert ps.textmodel_ca(x, nd=1, smooth=1e-7).rowcoord.shape == (size, 1)
    assert ps.predict(ps.textmodel_lsa(x, 2)).docs_newspace.shape == (size, 2)


def test_a_large_approximation_is_left_out_of_the_file(monkeypatch, tmp_path):
    monkeypatch.setattr(lsa_module, "_LARGEST_SAVED", 10)
    model = ps.textmodel_lsa(X, 2)
    ps.write_rds(model, tmp_path / "lsa.rds")
    assert encode(model).fields()["matrix_low_rank"].value is None
    assert ps.compare(ps.as_dfm(ps.read_rds(tmp_path / "lsa.rds")), ps.as_dfm(model))


def test_empty_rows_and_columns_are_named_and_change_nothing():
    texts = ["tax tax budget", "", "tax war", "army war war"]
    x = ps.dfm_match(ps.dfm(ps.tokens(texts)), ["zebra", "tax", "budget", "war", "army"])
    with pytest.warns(UserWarning, match='document: "text2"|feature: "zebra"') as caught:
        model = ps.textmodel_ca(x)
    assert len(caught) == 2
    clean = ps.textmodel_ca(x[[0, 2, 3], 1:])
    pd.testing.assert_frame_equal(model.rowcoord.dropna(), clean.rowcoord)
    with pytest.warns(UserWarning, match='1 document cannot be scored.*"text2"'):
        pd.testing.assert_frame_equal(ps.predict(model, x), model.rowcoord)


def test_what_cannot_be_decomposed_is_explained():
    with pytest.warns(UserWarning, match="share no feature with the rest"):
        ps.textmodel_ca(ps.dfm(ps.tokens(["tax budget", "tax", "war army"])))
    with pytest.warns(UserWarning, match="only 1 dimension"):
        ps.textmodel_lsa(ps.dfm(ps.tokens(["tax war", "tax war"])))
    with pytest.raises(ValueError, match="same proportions"):
        ps.textmodel_ca(ps.dfm(ps.tokens(["tax war", "tax war tax war"])))
    with pytest.raises(ValueError, match="two documents"):
        ps.textmodel_ca(X[:1])
