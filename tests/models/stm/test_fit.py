"""stm() against R's single steps, which make_steps.R saved, and against brute force."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, sparse, special

import polisemi as ps
from polisemi.interface.messages import PolisemiWarning
from polisemi.models.stm import em, estep, spectral


@cache
def saved():
    return ps.read_rds(Path(__file__).with_name("steps.rds"))


def fit(**options):
    given = {"K": 3, "data": saved()["meta"], "max_em_its": 3, "verbose": False} | options
    return ps.stm(saved()["documents"], saved()["vocab"], **given)


def test_the_starts_are_rs():
    stream, models = ps.RStream(4), saved()["models"]
    for name, options in {
        "random": {"init_type": "Random", "seed": stream},
        "start": {},
        "lda": {"init_type": "LDA", "seed": 1},
    }.items():
        ours = fit(max_em_its=0, **options)
        for field in "logbeta", "eta", "sigma":
            assert_allclose(getattr(ours, field), getattr(models[name], field), 1e-9, 1e-12)
    assert stream.runif(1)[0] == saved()["after"]


def test_one_iteration_is_rs():
    ours = fit(prevalence="~ year + party", content="~ party", max_em_its=1)
    theirs = saved()["models"]["step"]
    assert_allclose(ours.convergence["bound"], theirs.convergence["bound"], 1e-9)
    assert_allclose(ours.mu["gamma"], theirs.mu["gamma"], 1e-5)
    for field in "logbeta", "eta", "sigma":
        assert_allclose(getattr(ours, field), getattr(theirs, field), 0, 1e-5)


@pytest.mark.parametrize("name", ["step", "whole"])
def test_rs_model_is_verified(name):
    assert ps.verify(saved()["models"][name].with_documents(saved()["documents"]))


def test_rs_model_goes_on_as_if_it_had_not_stopped():
    options = {"prevalence": "~ year + party", "content": "~ party"}
    resumed = fit(model=saved()["models"]["step"], **options)
    assert_allclose(resumed.convergence["bound"], fit(**options).convergence["bound"], 1e-6)


@pytest.mark.parametrize(("k", "words"), [(2, 1), (8, 8), (9, 17), (21, 40)])
def test_a_posterior_is_at_the_mode_and_has_its_curvature(k, words):
    random = np.random.default_rng(k)
    beta, counts = random.dirichlet(np.ones(words + 1), k), random.integers(1, 5, words)
    mu, sigma = random.normal(size=k - 1), np.cov(random.normal(size=(k - 1, 9 * k))) / 4
    sigma = np.atleast_2d(sigma)

    def objective(eta):
        fit = counts @ np.log(special.softmax([*eta, 0]) @ beta[:, :words])
        return (eta - mu) @ np.linalg.solve(sigma, eta - mu) / 2 - fit

    document, tight = [np.arange(words) + 1, counts], {"reltol": 1e-15, "maxit": 500}
    found = ps.optimizeDocument(document, 0 * mu, mu, beta, sigma, control=tight)
    mode, steps = found["lambda"][:, 0], np.eye(k - 1) * 1e-3
    assert_allclose(optimize.approx_fprime(mode, objective), 0, atol=1e-4)
    signs = [(a, b) for a in (1, -1) for b in (1, -1)]
    hessian = [
        [sum(a * b * objective(mode + a * i + b * j) for a, b in signs) / 4e-6 for j in steps]
        for i in steps
    ]
    assert_allclose(found["nu"], np.linalg.inv(hessian), atol=1e-5)
    spread = np.linalg.slogdet(found["nu"])[1] - np.linalg.slogdet(sigma)[1]
    assert found["bound"] == pytest.approx(spread / 2 - objective(mode), 1e-10)
    assert_allclose(found["phi"].sum(axis=0), counts)


@pytest.mark.parametrize("seed", range(3))
def test_anchors_are_those_of_the_whole_table(seed):
    counts = np.random.default_rng(seed).poisson(0.8, (30, 19)).astype(float)
    weighted = counts / (counts.sum(axis=1) * (counts.sum(axis=1) - 1))[:, None]
    table = weighted.T @ counts - np.diag(weighted.sum(axis=0))
    table, expected = table / table.sum(axis=1, keepdims=True), []
    for _ in range(6):
        expected.append((table**2).sum(axis=1).argmax())
        row = table[expected[-1]]
        table = table - np.outer(table @ row, row) / (row @ row)
    assert spectral.anchors(spectral._profiles(sparse.csr_array(counts)), 6)[0].tolist() == expected


@pytest.mark.filterwarnings("ignore:dropped 1 empty")
@pytest.mark.parametrize("ngroups", [1, 3])
def test_threads_and_partitions_change_nothing(monkeypatch, ngroups):
    texts = ps.corpus_reshape(ps.data_corpus_inaugural[3:6])
    options = {"K": 4, "prevalence": "~ Year", "max_em_its": 2, "seed": 1, "verbose": False}
    monkeypatch.setenv("POLISEMI_THREADS", "1")
    alone = ps.stm(ps.dfm(ps.tokens(texts)), ngroups=ngroups, **options)
    monkeypatch.setenv("POLISEMI_THREADS", "3")
    monkeypatch.setattr(estep, "_BATCH", 500)
    for source in texts, ps.partition(texts, 3):
        again = ps.stm(ps.dfm(ps.tokens(source)), ngroups=ngroups, **options)
        assert_array_equal(again.eta, alone.eta)
        assert_array_equal(again.sigma, alone.sigma)


def test_new_documents_get_the_same_shares_from_a_model_without_its_own(tmp_path):
    model = fit(prevalence="~ year", content="party")
    new = ps.dfm(ps.tokens(["freedom and the world", "zebra"]))
    expected = ps.predict(model, new, type="all")
    for other in model.without_documents(), model.applied(new):
        ps.write_rds(other, tmp_path / "model.rds")
        assert_allclose(ps.predict(ps.read_rds(tmp_path / "model.rds"), new, type="all"), expected)
    assert ps.predict(model, new).isna().tolist() == [False, True]


def test_covariates_stay_with_their_documents_when_an_empty_one_is_dropped():
    x = ps.dfm(ps.tokens(["a a b c", "", "b c c d", "a d d e", "e e b"]))
    with pytest.warns(PolisemiWarning, match='empty document: "text2"'):
        model = ps.stm(x, K=2, prevalence=[1, 9, 2, 3, 5], content=list("uvwuw"), max_em_its=0)
    assert model.settings["covariates"]["X"].iloc[:, 1].tolist() == [1, 2, 3, 5]
    assert (model.levels, model.groups.tolist()) == (["u", "w"], [0, 1, 0, 1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"K": 0}, "searchK"),
        ({"prevalence": "~ yaer"}, "yaer"),
        ({"prevalence": [np.nan] * 16}, "a number in every row"),
        ({"content": [None, *"ab" * 7, "a"]}, 'missing for 1 document .*"1961-Kennedy"'),
        ({"init_type": "Custom"}, "3 topics by"),
        ({"control": {"max_V": 3}}, 'did you mean "maxV"'),
        ({"control": {"maxV": 2}}, "only 2"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises((ValueError, KeyError), match=message):
        fit(**options)


def test_collinear_columns_and_no_convergence_are_reported(monkeypatch):
    with pytest.warns(PolisemiWarning, match=r"I\(2 \* year\)"):
        fit(prevalence="~ year + I(2 * year)")
    monkeypatch.setattr(em, "MOST_ITERATIONS", 3)
    with pytest.warns(PolisemiWarning, match="did not converge in 3"):
        fit()


@cache
def sentences():
    toks = ps.tokens(ps.corpus_reshape(ps.data_corpus_inaugural[-8:]), remove_punct=True)
    x = ps.dfm_trim(ps.dfm(ps.tokens_remove(toks, ps.stopwords("en"))), min_termfreq=4)
    return ps.dfm_subset(x, min_ntoken=1)


def test_a_chaotic_start_is_solved_exactly_unless_rs_steps_are_asked_for(capsys):
    def start(x, **control):
        return ps.stm(x, K=3, max_em_its=0, control=control)

    ours, stepped = start(sentences()), start(sentences(), recoverEG=True)
    assert capsys.readouterr().err.count("recoverEG = FALSE") == 1
    assert_array_equal(ours.logbeta, start(sentences(), recoverEG=False).logbeta)
    assert (ours.settings["init"]["recoverEG"], stepped.settings["init"]["recoverEG"]) == (0, 1)
    assert ps.verify(ours)
    (cause, *_) = ps.verify(replace(stepped, phi=ours.phi)).causes
    assert "rounding decides" in cause
    assert fit(max_em_its=0).settings["init"]["recoverEG"] is True


@pytest.mark.parametrize(("must_rise", "iterations"), [(True, 5), (False, 2)])
def test_an_early_dip_ends_only_a_fit_that_follows_r(must_rise, iterations):
    state = SimpleNamespace(bounds=(), must_rise=must_rise)
    settings = fit(max_em_its=9).settings
    assert em._converge(state, iter([-90, -92, -93, -80, -81, -70]).__next__, settings)
    assert len(state.bounds) == iterations


def test_verify_takes_the_documents_that_r_does_not_save():
    model, corpus = saved()["models"]["whole"], {n: saved()[n] for n in ("documents", "vocab")}
    for data in corpus, corpus["documents"], fit(max_em_its=0).data:
        assert ps.verify(model, data=data)
    with pytest.raises(ValueError, match="give them as data="):
        ps.verify(model)
    with pytest.raises(ValueError, match="applied to other documents"):
        ps.verify(model.applied(fit(max_em_its=0).data))


def test_new_documents_are_drawn_from_their_own_posteriors():
    model = fit(prevalence="~ year + party", content="~ party")
    new = model.data[:2]
    nu = ps.fitNewDocuments(model, new, returnPosterior=True, verbose=False)["nu"]
    draws = ps.thetaPosterior(model.applied(new), 40_000, seed=1)
    for own, expected in zip(draws, nu, strict=True):
        found = np.cov(np.log(own[:, :-1] / own[:, -1:]).T)
        assert_allclose(found, expected, 0, 0.03 * expected.max())


def test_searchk_drops_the_covariates_of_empty_documents_and_prints_every_column():
    x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3 + [""]))
    with pytest.warns(PolisemiWarning, match="1 empty document"):
        found = ps.searchK(x, K=2, prevalence=np.arange(10), max_em_its=2, verbose=False, seed=1)
    assert repr(found).split()[:8] == list(found.results)


def test_effects_name_what_their_covariates_lack():
    x = sentences()[:100].pipe(ps.dfm_trim)
    model = ps.stm(x.assign(a=[1, 2] * 50, b=range(100)), K=2, max_em_its=1, verbose=False)
    table = ps.docvars(model.data)
    with pytest.raises(ValueError, match=ps.docnames(x)[0]):
        ps.estimateEffect("~ b", model, table.assign(b=[None, *range(99)]))
    with pytest.raises(ValueError, match="100 documents, and metadata has 99"):
        ps.estimateEffect("~ b", model, table[1:])
    with pytest.raises(ValueError, match="as metadata"):
        ps.estimateEffect("~ b", saved()["models"]["whole"])
    # The median of "a" is no level of it.
    effects = ps.estimateEffect("~ factor(a) + b", model, uncertainty="None")
    means = ps.textplot_estimateEffect(effects, "b", omit_plot=True, nsims=20_000)["means"]
    assert means[0][0] == pytest.approx(effects.parameters[0][0]["est"].iloc[0], abs=0.003)


@pytest.mark.parametrize("pull", np.linspace(0.01, 0.2, 8))
def test_a_document_at_a_saddle_has_a_moderate_covariance(pull):
    beta = [[0.1, 0.9], [0.1, 0.9], [0.5, 0.5]]
    prior = {"sigmainv": np.eye(2) * pull, "sigmaentropy": 0, "control": {"maxit": 0}}
    found = ps.optimizeDocument([[2], [30]], [2, 2], [0, 0], beta, **prior)
    assert np.isfinite(found["bound"])
    assert 0 < np.linalg.eigvalsh(found["nu"]).min() <= found["nu"].max() <= 1.01 / pull
