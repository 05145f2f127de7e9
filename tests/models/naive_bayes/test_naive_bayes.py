"""Naive Bayes against scikit-learn, and as R saved it. validation/ has R's other answers."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

import polisemi as ps
from polisemi.r.format import container
from polisemi.r.mapping import decode, encode, patch

FILE = Path(__file__).with_name("saved.rds")
SAVED = ps.read_rds(FILE)


@pytest.mark.parametrize("name", ["model", "older", "stripped"])
def test_a_model_that_r_saved_gives_the_answers_of_r(name):
    found = ps.predict(SAVED[name], SAVED["model"].data, type="probability")
    np.testing.assert_allclose(found, SAVED["probability"], rtol=1e-9)


def test_a_prior_that_r_had_in_a_variable_is_found():
    verified = ps.verify(SAVED["model"])
    assert verified
    assert verified.refit.call.arguments["prior"] == "docfreq"


def test_r_gets_back_what_it_saved():
    with FILE.open("rb") as file:
        original = container.load(file, workspace=False)
    assert patch.diff(encode(decode(original)), original) is None


@settings(max_examples=25)
@given(st.integers(0, 2**32 - 1), st.floats(0.01, 5), st.booleans())
def test_probabilities_are_those_of_scikit_learn(seed, smooth, is_bernoulli):
    counts = np.random.default_rng(seed).poisson(0.8, (12, 7)) + np.eye(12, 7)
    classes = list("aabbbccccccc")
    distribution = "Bernoulli" if is_bernoulli else "multinomial"
    model = ps.textmodel_nb(
        ps.as_dfm(counts), classes, smooth=smooth, prior="docfreq", distribution=distribution
    )
    peer = (BernoulliNB if is_bernoulli else MultinomialNB)(alpha=smooth).fit(counts, classes)
    np.testing.assert_allclose(ps.predict(model, type="probability"), peer.predict_proba(counts))


def test_terms_are_distinctive_and_not_only_frequent():
    x = ps.dfm(ps.tokens(["the the the tax tax", "the the the war war"]))
    model = ps.textmodel_nb(x.assign(side=["economy", "defense"]), "side")
    assert ps.terms(model, 1).to_dict("list") == {"defense": ["war"], "economy": ["tax"]}


def test_a_search_varies_its_options_and_keeps_the_type_of_the_labels():
    texts, labels = ["tax budget", "army war", "tax cut", "war won"] * 3, [7, 3] * 6
    search = GridSearchCV(ps.ModelClassifier(ps.textmodel_nb), {"options__smooth": [0.5, 2]}, cv=3)
    assert search.fit(texts, labels).predict(["budget", "army"]).tolist() == [7, 3]
    assert search.best_estimator_.model_.smooth == 0.5


def test_ordered_classes_are_kept_for_verify():
    y = pd.Categorical(["economy", "defense", None, "defense"], ordered=True)
    model = ps.textmodel_nb(SAVED["model"].data, y)
    assert model.y.cat.ordered
    assert ps.verify(model)


def test_a_class_with_no_document_is_warned_of():
    y = pd.Categorical(["economy", "defense", None, "defense"], ["defense", "economy", "health"])
    with pytest.warns(UserWarning, match='no document has the class "health"'):
        ps.textmodel_nb(SAVED["model"].data, y)


def test_as_an_estimator_it_learns_from_seeds():
    seeds = {"economy": "tax", "defense": "war"}
    estimator = ps.ModelClassifier(ps.textmodel_nb, dictionary=seeds)
    found = estimator.fit(["tax budget", "army war", "good day"]).predict(["army", "budget"])
    assert found.tolist() == ["defense", "economy"]
