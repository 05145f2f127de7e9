"""Fitting keyATM: what R's recorded answers cannot tell."""

import math
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import polisemi as ps
from polisemi.models.keyatm import chain, documents, rising, start
from polisemi.rng.twister import lent

TEXTS = ["tax jobs tax wages war", "war army tax navy", "jobs wages budget", "army navy war peace"]
X = ps.dfm(ps.tokens(TEXTS * 2)).assign(year=range(2001, 2009), side=list("lrrl") * 2)
KEYWORDS = {"economy": ["tax", "wages"], "defense": ["war", "army"]}
SETTINGS = {
    "base": {"slice_max": 3},
    "covariates": {"covariates_formula": "~ side + year", "standardize": "all"},
    "dynamic": {"time_index": [1, 1, 2, 2, 3, 4, 4, 5], "num_states": 2},
}


def fit(model="base", x=X, keywords=KEYWORDS, settings=None, priors=None, **options):
    settings = SETTINGS[model] | (settings or {})
    options = {"seed": 7, "iterations": 6} | options
    return ps.keyATM(x, model, 1, keywords, model_settings=settings, priors=priors, options=options)


def plain_sweep(text, weights, keywords, k, topics, switched, alpha, stream):
    """The paper's conditionals, with everything counted anew for each token."""
    rows = np.repeat(np.arange(len(text.starts) - 1), np.diff(text.starts))
    sizes = np.array([len(own) for own in keywords] + [1] * (k - len(keywords)))
    gamma = (np.arange(k) < len(keywords)) * 1.0

    def shuffled(items):
        for i in range(len(items) - 1):
            j = i + int(stream.next_uniform() * (len(items) - i))
            items[i], items[j] = items[j], items[i]
        return items

    for document in shuffled(list(range(rows[-1] + 1))):
        for token in shuffled(np.flatnonzero(rows == document).tolist()):
            word, rest = text.words[token], weights[text.words] * (np.arange(len(rows)) != token)
            same, is_key = text.words == word, [word in own for own in keywords] + [False] * k
            n0, n1, w0, w1, own = (
                np.bincount(topics, rest * mask, k)
                for mask in (
                    1 - switched,
                    switched,
                    same > switched,
                    same * switched,
                    rows == document,
                )
            )
            share = (n1 + gamma) / (n0 + n1 + gamma + 1)
            plain = (w0 + 0.01) / (n0 + 0.01 * len(weights)) * (1 - share)
            keyed = (w1 + 0.1) / (n1 + 0.1 * sizes) * share * is_key[:k]
            sums = list(accumulate((keyed if switched[token] else plain) * (own + alpha)))
            new = topics[token] = np.searchsorted(sums, stream.next_uniform() * sums[-1], "right")
            if is_key[new]:
                switched[token] = stream.next_uniform() <= keyed[new] / (keyed + plain)[new]


@pytest.mark.parametrize("k", [2, 8, 9, 23, 70])
def test_the_sweep_in_vector_lanes_makes_the_draws_of_a_plain_one(k):
    chance = np.random.default_rng(k)
    counts = chance.poisson(chance.uniform(0.1, 2, (12, 1)), (12, 9)) + np.eye(12, 9, dtype=int)
    text = documents.spelt(ps.as_dfm(counts))
    keywords, weights = [np.array([0, 1]), np.array([1, 2, 3])], chance.uniform(0.5, 9, 9)
    state = start.first_assignments(text, keywords, k, ps.RStream(k), False)
    priors = {"beta": 0.01, "beta_s": 0.1, "gamma": np.ones((k, 2))}
    fast, alpha = chain.Chain(text, weights, keywords, priors, k, *state), chance.uniform(0, 9, k)
    streams = ps.RStream(1), ps.RStream(1)
    for _ in range(4):
        fast.sweep(alpha[None], np.zeros(len(text.starts) - 1, np.int64), streams[0])
        plain_sweep(text, weights, keywords, k, *state, alpha, streams[1])
    np.testing.assert_array_equal(fast.assignments(), state)
    assert streams[0].next_uniform() == streams[1].next_uniform()


def test_a_lent_generator_leaves_its_stream_alone_if_nothing_is_drawn():
    with lent(stream := ps.RStream(5)):
        pass
    assert stream.runif(3).tolist() == ps.RStream(5).runif(3).tolist()


def test_rising_factorials_are_those_of_keyatms_log_gamma():
    def log_gamma(x):
        stirling = (x - 0.5) * math.log(x) - x + 0.91893853320467 + 1 / (12 * x)
        return math.lgamma(x) if x < 0.6 else stirling

    starts, steps = 10 ** np.random.default_rng(1).uniform([[-12], [-2]], 3, (2, 500))
    expected = [log_gamma(x + n) - log_gamma(x) for x, n in zip(starts, steps, strict=True)]
    np.testing.assert_allclose(rising.rising(starts, steps), expected, rtol=1e-10, atol=1e-11)
    total = sum(log_gamma(0.2 + n) - log_gamma(0.2) for n in steps)
    assert rising.rising_sum(0.2, steps) == pytest.approx(total, rel=1e-13)
    huge = rising.rising(np.array([1e40]), np.array([3.0]))
    assert huge == pytest.approx(3 * math.log(1e40))


@pytest.mark.parametrize("model", SETTINGS)
def test_a_resumed_fit_is_the_unbroken_one_and_is_verified(model, tmp_path):
    path = tmp_path / "fit.rds"
    fit(model, resume=path, iterations=1)
    fit(model, resume=path, iterations=3)
    resumed = fit(model, resume=path, iterations=2)
    assert ps.compare(resumed.theta, fit(model).theta)
    assert resumed.values_iter["used_iter"].tolist() == [1, 4, 5, 6]
    ps.write_rds(resumed, tmp_path / "model.rds")
    assert ps.verify(tmp_path / "model.rds")


def test_another_call_does_not_resume_a_fit_or_replace_its_file(tmp_path):
    fit(resume=(path := tmp_path / "fit.rds"))
    saved = path.read_bytes()
    for cause, change in {
        "documents": {"x": X[1:]},
        "keywords": {"keywords": {"a": "tax", "b": "war"}},
        '"beta"': {"priors": {"beta": 1}},
        '"use_weights"': {"use_weights": False},
    }.items():
        with pytest.raises(ValueError, match=f"holds a fit with other {cause}"):
            fit(resume=path, **change)
    assert path.read_bytes() == saved
    damaged = ps.read_rds(path)
    damaged["model"]["Z"][0] += 50
    for content, message in (damaged, "it is damaged"), (X, "is not a fit to resume"):
        ps.write_rds(content, path)
        with pytest.raises(ValueError, match=message):
            fit(resume=path)
    with pytest.raises(FileNotFoundError, match="folder"):
        fit(resume=tmp_path / "absent" / "fit.rds")


@pytest.mark.parametrize("name", ["base", "cov", "hmm", "lda", "ldacov", "ldahmm"])
def test_a_model_that_r_saved_is_refit_from_its_documents(name):
    saved = ps.read_rds(Path(__file__).with_name("fitted.rds"))
    assert ps.verify(saved[name], data=saved["docs"])
    assert "Other documents" in ps.verify(saved[name], data=X).causes[0]


def test_a_model_of_texts_keeps_the_order_of_their_words():
    assert ps.verify(fit(x=ps.keyATM_read(pd.DataFrame({"text": TEXTS}))))


def test_read_documents_give_the_fit_and_the_docvars_of_their_dfm(tmp_path):
    docs = ps.keyATM_read(X)
    assert ps.compare(fit("covariates", docs), fit("covariates"))
    ps.write_rds(docs, tmp_path / "docs.rds")
    assert ps.compare(fit(x=ps.read_rds(tmp_path / "docs.rds")).theta, fit().theta)


def test_a_dictionary_is_matched_against_the_documents():
    patterns = ps.dictionary({"economy": ["TAX", "wag*"], "defense": ["war", "arm?"]})
    assert ps.compare(fit(keywords=patterns), fit())


def test_what_is_left_out_is_named():
    with pytest.warns(ps.PolisemiWarning, match=r'1 empty document \("text2"\)'):
        model = fit(x=ps.dfm(ps.tokens([TEXTS[0], "", *TEXTS[1:]])))
    assert model.theta.index.tolist() == ["text1", "text3", "text4", "text5"]
    with pytest.warns(ps.PolisemiWarning, match='left out: "zebra"'):
        fit(keywords={"economy": ["tax", "zebra"]})


def test_covariates_that_ruin_rs_fit_are_named():
    def design(values, **settings):
        settings |= {"covariates_formula": "~ n", "standardize": "non-factor"}
        return ps.covariates_get(fit("covariates", X.assign(n=values), settings=settings))["n"]

    counts = list(range(9, 17))
    with pytest.warns(ps.PolisemiWarning, match='"n" are too large .* standardized'):
        assert design(counts).std() == pytest.approx(1)
    assert design(counts, mh_use=True).tolist() == counts
    assert design(counts, slice_min=-1, slice_max=1).tolist() == counts
    with pytest.warns(ps.PolisemiWarning, match='"n" has values as large as 28'):
        assert design([0] * 7 + [28]).max() == 28
    x = X.assign(side=pd.Categorical(list("lrrl") * 2))
    how = {"covariates_formula": "~ side * year", "standardize": "non-factor"}
    with pytest.warns(ps.PolisemiWarning, match='"sider:year" are too large'):
        fit("covariates", x, settings=how)


def test_a_saved_covariate_model_equals_the_fit(tmp_path):
    ps.write_rds(model := fit("covariates"), tmp_path / "model.rds")
    assert ps.compare(ps.read_rds(tmp_path / "model.rds"), model)


def test_a_topic_that_r_left_without_words_takes_no_new_tokens():
    phi = (model := fit()).phi.copy()
    phi.iloc[-1] = np.nan
    assert ps.predict(replace(model, phi=phi), X, type="all").notna().all(axis=None)


@pytest.mark.parametrize(
    ("model", "change", "message"),
    [
        ("base", {"keywords": {"zoo": ["zebra"]}}, 'no keyword of "1_zoo" occurs'),
        ("base", {"iteration": 3}, 'did you mean "iterations"'),
        ("base", {"priors": {"beta": 0}}, "must be a positive number"),
        ("base", {"x": ps.dfm_weight(X, "prop")}, "needs whole counts"),
        ("covariates", {"settings": {"covariates_formula": "~ sied"}}, "sied"),
        ("covariates", {"x": X.assign(year=[None, *range(7)])}, '"year" is missing.*"text1"'),
        ("covariates", {"x": X.assign(year=[0, 1, 1, 0] * 2)}, '"year" cannot be told apart'),
        ("covariates", {"settings": {"covariates_formula": "side, year"}}, "joined by"),
        (
            "covariates",
            {"x": X.assign(n=[1, 2, 3, 3] * 2), "settings": {"covariates_formula": "~ s(n)"}},
            "too few distinct values for a spline",
        ),
        ("covariates", {"settings": {"standardize": "none"}}, '"year" are too large'),
        ("covariates", {"settings": {"covariates_data": {"a": [1]}}}, "there are 8 documents"),
        ("covariates", {"settings": {"covariates_model": "PG"}}, "Gamma model is not ported"),
        ("dynamic", {"settings": {"time_index": [1, 2, 4] + [5] * 5}}, 'is 4 after 2 for "text3"'),
        ("dynamic", {"settings": {"time_index": [1, None] + [2] * 6}}, "is missing after 1"),
        ("dynamic", {"settings": {"time_index": range(8)}}, 'is 0 for "text1"'),
    ],
)
def test_bad_input_is_named(model, change, message):
    with pytest.raises(ValueError, match=message):
        fit(model, **change)
