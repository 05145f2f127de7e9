"""Dynamic topics: against brute force, against known drift, and on awkward input."""

import datetime as dt
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import optimize, sparse, special

import polisemi as ps
from benchmarks import drift
from polisemi.models.dtm import chain, fit, start

TEXTS = ["tax tariff tariff", "war cavalry", "tax tariff deficit", "war drones", "tax deficit", ""]
YEARS = [1900, 1900, 1910, 1950, 1950, 1950]


@pytest.fixture(scope="module")
def x():
    return ps.dfm(ps.tokens([f"{text} " * 10 for text in TEXTS])).assign(year=YEARS)


@pytest.fixture(scope="module")
def model(x):
    return ps.textmodel_dtm(x, 2, time="year", seed=1)


def generated(step, seed):
    rng = np.random.default_rng(seed)
    truth = drift.sliding() if step is None else drift.walking(step, rng)
    return truth, drift.written(truth, 60, rng), drift.written(truth, 10, rng)


def test_one_topic_is_the_mode_of_the_chained_posterior():
    counts = np.random.default_rng(1).poisson([[30, 1, 8], [0, 0, 0], [9, 9, 0], [2, 40, 5]])
    background, steps = np.log([0.5, 0.3, 0.2]), np.array([0.1, 0.05, 0.7])

    def surprise(flat):
        walks = flat.reshape(counts.shape)
        prior = ((walks[0] - background) ** 2).sum() / chain._SPREAD
        prior += (np.diff(walks, axis=0) ** 2 / steps[:, None]).sum()
        return prior / 2 - (counts * special.log_softmax(walks, axis=1)).sum()

    mode = optimize.minimize(surprise, np.zeros(counts.size)).x.reshape(counts.shape)
    walks = chain.RandomWalks(np.zeros((*counts.shape, 1), np.float32), background)
    for _ in range(2000):
        for period, seen in enumerate(counts.astype(np.float32)):
            walks.observe(period, seen[:, None], chain.probabilities(walks.weights[period]), steps)
        factor = walks.solve_backwards(steps)
    assert walks.weights[:, :, 0] == pytest.approx(mode, abs=2e-3)

    differences = np.diff(np.eye(4), axis=0) / np.sqrt(steps)[:, None]
    prior = differences.T @ differences + np.diag([1 / chain._SPREAD, 0, 0, 0])
    rates = special.softmax(mode, axis=1) * counts.sum(axis=1, keepdims=True)
    covariances = (np.linalg.inv(prior + np.diag(rate)) for rate in rates.T)
    chance = sum(3 - np.trace(differences @ c @ differences.T) for c in covariances)
    assert factor == pytest.approx(((differences @ mode) ** 2).sum() / chance, rel=2e-3)


@pytest.mark.parametrize(("step", "seed"), [(0.3, 1), (0.6, 2), (None, 3), (None, 4)])
def test_recovers_known_drift_and_beats_static_lda(step, seed):
    truth, (counts, periods), new = generated(step, seed)
    x = ps.as_dfm(counts)
    model = ps.textmodel_dtm(x, drift.TOPICS, time=periods, seed=seed)
    lda = ps.textmodel_lda(x, drift.TOPICS, max_iter=200, seed=seed)
    static = np.broadcast_to(lda.phi, truth.shape)
    assert drift.distance(truth, model.phi_by_period) < 0.15 < drift.distance(truth, static)
    assert drift.completion(model.phi_by_period, *new) > drift.completion(static, *new)
    assert step is None or step / 2 < model.chain_variance**0.5 < step * 1.5


def test_finds_no_drift_where_there_is_none():
    _, (counts, periods), _ = generated(0, 1)
    model = ps.textmodel_dtm(ps.as_dfm(counts), drift.TOPICS, time=periods, seed=1)
    assert model.chain_variance < 0.005  # which Blei and Lafferty's program assumes


def test_starts_from_a_sample_in_fewer_periods(monkeypatch):
    for name, value in {"_TOKENS": 15_000, "_LENGTH": 50, "_PERIODS": 5}.items():
        monkeypatch.setattr(start, name, value)
    truth, (counts, periods), _ = generated(0.6, 1)
    model = ps.textmodel_dtm(ps.as_dfm(counts), drift.TOPICS, time=periods, seed=1)
    assert drift.distance(truth, model.phi_by_period) < 0.15


@pytest.mark.parametrize("k", [2, 9])
def test_shares_are_the_fixed_point_of_em(x, k):
    model = ps.textmodel_dtm(x, k, time="year", alpha=0.4, seed=1)
    for counts, theta, year in zip(x.matrix.toarray(), model.theta.to_numpy(), YEARS, strict=True):
        phi = model.at(year).phi.to_numpy()
        tokens = theta * (phi @ (counts / (theta @ phi))) + 0.4
        assert theta == pytest.approx(tokens / tokens.sum(), abs=1e-4)


def test_a_burst_in_one_document_moves_a_topic_less_than_common_use():
    counts = np.tile([50, 1, 1], (20, 1))
    counts[10:, 1], counts[10, 2] = 7, 61  # each word gains 60 tokens
    model = ps.textmodel_dtm(ps.as_dfm(counts), 1, time=np.arange(20) // 10, seed=1)
    _, common, burst = model.phi_by_period[1, 0] / model.phi_by_period[0, 0]
    assert common > 1.5 * burst


def test_a_longer_gap_allows_more_drift():
    x = ps.as_dfm(np.array([[20, 5], [12, 12], [5, 20]]))

    def middle(time):
        model = ps.textmodel_dtm(x, 1, time=time, chain_variance=0.02, seed=1)
        return model.phi_by_period[1, 0, 0]

    assert middle([0, 1, 20]) > middle([0, 10, 20]) > middle([0, 19, 20])
    assert middle([0, 1, 3]) == middle(pd.Categorical([*"zyw"], [*"zyxw"], ordered=True))


def test_repeats_from_a_seed_on_any_number_of_threads(x, monkeypatch):
    monkeypatch.setenv("POLISEMI_THREADS", "1")
    first = ps.textmodel_dtm(x, 2, time="year")
    monkeypatch.setenv("POLISEMI_THREADS", "3")
    for seed in (first.seed, ps.RStream(first.seed)):
        again = ps.textmodel_dtm(x, 2, time="year", seed=seed)
        assert np.array_equal(again.phi_by_period, first.phi_by_period)
        assert again.theta.equals(first.theta)


DATES = [dt.date(year, 3, 1) for year in YEARS]


@pytest.mark.parametrize(
    ("time", "interval", "first"),
    [
        (YEARS, None, 1900),
        ([f" {year}" for year in YEARS], None, 1900),
        (pd.Categorical(map(str, YEARS)), None, "1900"),
        (np.array(YEARS) + 0.5, None, 1900.5),
        (np.array(YEARS) + np.arange(6), 10, 1903),
        ([year * 10_000 + 301 for year in YEARS], None, "1 March 1900"),
        (pd.Series(DATES, dtype="date32[pyarrow]"), None, "1900-03-01"),
        (DATES, None, dt.date(1900, 3, 1)),
        (list(map(str, DATES)), "year", 1900),
        (pd.to_datetime(DATES).tz_localize("UTC"), "month", "1900-03"),
        (pd.PeriodIndex(map(str, YEARS), freq="Y"), None, "1900"),
        (pd.Categorical(YEARS, range(1900, 1960, 10), ordered=True), None, 1900),
    ],
)
def test_kinds_of_time_fit_alike_and_are_saved(x, model, time, interval, first, tmp_path):
    other = ps.textmodel_dtm(x, 2, time=time, interval=interval, seed=1)
    assert other.phi_by_period == pytest.approx(model.phi_by_period, abs=1e-3)
    ps.write_rds(other, tmp_path / "model.rds")
    for loaded in (ps.read_rds(tmp_path / "model.rds"), pickle.loads(pickle.dumps(other))):
        assert loaded == other
        assert ps.terms(loaded, 2, period=first).equals(ps.terms(model, 2, period=1900))
        assert ps.predict(loaded, x, time=time, type="all").equals(other.theta)


def test_terms_paths_and_prevalence(model):
    assert ps.topics(model).tolist()[:5] == ["topic1", "topic2", "topic1", "topic2", "topic1"]
    assert pd.isna(ps.topics(model).iloc[5])
    assert ps.terms(model, 1, period=1900)["topic1"].tolist() == ["tariff"]
    assert set(ps.terms(model, 2, period=1950)["topic1"]) == {"tax", "deficit"}
    paths = ps.word_path(model, "topic1", ["tariff", "deficit"])
    assert paths["tariff"].is_monotonic_decreasing
    assert paths["deficit"].is_monotonic_increasing
    assert set(ps.word_path(model, "topic1").columns[:2]) == {"tariff", "deficit"}
    table = ps.period_terms(model, 6).set_index(["topic", "period", "term"])["probability"]
    assert table["topic1", 1910, "tariff"] == paths.loc[1910, "tariff"]
    assert ps.prevalence(model).loc[1950].equals(model.theta.iloc[3:5].mean())
    assert ps.prevalence(model, interval=50).index.tolist() == [1900, 1950]
    renamed = model.with_topic_names(["money", "war"])
    assert ps.terms(renamed, period=1900).columns.tolist() == ["money", "war"]


def test_new_documents_take_the_topics_of_their_time(x, model):
    new = ps.dfm(ps.tokens(["drones and war", "a tariff", "unknown"])).assign(year=[2020, 1930, 1])
    assert ps.predict(model, new).tolist()[:2] == ["topic2", "topic1"]
    assert pd.isna(ps.predict(model, new).iloc[2])
    assert ps.predict(model, new, time=3000, type="all").equals(
        ps.predict(model, new, time=1950, type="all")
    )
    assert ps.predict(model, new[:0]).empty
    tariff = ps.dfm(ps.tokens("tariff"))
    surprises = [ps.perplexity(model, tariff.assign(year=year)) for year in (1910, 1930, 1950)]
    assert surprises[0] < surprises[1] < surprises[2]
    chances = np.einsum("dk,dkw->dw", model.theta, model.phi_by_period[[0, 0, 1, 2, 2, 2]])
    expected = np.exp(-(x.matrix * np.log(chances)).sum() / x.sum())
    assert ps.perplexity(model) == pytest.approx(expected) == ps.perplexity(model, x)
    with pytest.warns(ps.PolisemiWarning, match="none of the model's features"):
        ps.predict(model, new[2])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time": [1, None, 2, np.nan, 3, 3]}, r'missing for 2 documents \("text2", "text4"\)'),
        ({"time": ["2020-01-01", " "] * 3}, "missing for 3 documents"),
        ({"time": [1, np.inf] * 3}, 'got "inf"'),
        ({"time": [None] * 6}, "missing for 6 documents"),
        ({"time": [1990] * 6}, 'a single period, "1990"'),
        ({"time": "year", "interval": 100}, 'a single period, "1900"'),
        ({"time": "yaer"}, 'did you mean "year"'),
        ({"time": [1, 2]}, "one value for each of 6 documents"),
        ({"time": ["early", "late"] * 3}, 'got "early", "late".*ordered=True'),
        ({"time": ["1990", "199O"] * 3}, 'got "199O"'),
        ({"time": ["01/02/2020", "03/02/2020"] * 3}, "dates such as 2020-01-31"),
        ({"time": [True, False] * 3}, "must hold numbers"),
        ({"time": "year", "interval": "month"}, "for numbers such as years, interval must be"),
        ({"time": DATES, "interval": 10}, 'for dates, interval must be one of "year"'),
        ({"time": "year", "interval": 0}, "above 0"),
        ({"time": "year", "chain_variance": -1}, "chain_variance must be"),
    ],
)
def test_bad_times_and_options(x, options, message):
    with pytest.raises((ValueError, TypeError, KeyError), match=message):
        ps.textmodel_dtm(x, 2, **options)


def test_other_bad_input(x, model, monkeypatch):
    levels = ps.textmodel_dtm(x, 2, time=pd.Categorical([*"aabbcc"], ordered=True), seed=1)
    for call, message in [
        (lambda: ps.textmodel_dtm(ps.dfm_tfidf(x), 2, time="year"), "whole counts"),
        (lambda: ps.terms(model, period=1901), 'no period "1901": choose from 1900, 1910, 1950'),
        (lambda: ps.word_path(model, "topic1", "tarif"), 'did you mean "tariff"'),
        (lambda: ps.word_path(model, "topic3"), 'no topic "topic3"'),
        (lambda: ps.predict(model, x.assign(year=None)), 'the docvar "year", or time='),
        (lambda: ps.predict(model, x, time=DATES), "times are numbers.*not include"),
        (lambda: ps.predict(levels, x, time="d"), 'times are levels.*not include "d"'),
        (lambda: ps.prevalence(model.at(1900)), "no periods"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    monkeypatch.setattr(fit, "MAX_WEIGHTS", 35)
    with pytest.raises(ValueError, match=r"3 periods x 2 topics x 6 features.*interval=10"):
        ps.textmodel_dtm(x, 2, time="year")


@settings(max_examples=40)
@given(
    arrays(int, (5, 4), elements=st.sampled_from([0, 0, 0, 1, 3, 500])).filter(np.any),
    st.lists(st.sampled_from([-3, 0, 1e-6, 1, 1e6]), min_size=5, max_size=5).filter(
        lambda times: len(set(times)) > 1
    ),
    st.integers(1, 6),
    st.sampled_from([None, None, 0, 100]),
)
def test_any_counts_give_distributions(counts, time, k, variance):
    x = ps.as_dfm(sparse.csr_array(counts))
    model = ps.textmodel_dtm(x, k, time=time, chain_variance=variance, seed=1)
    for table in (model.theta.to_numpy(), model.phi.to_numpy(), *model.phi_by_period):
        assert table.min() > 0
        assert table.sum(axis=1) == pytest.approx(1, abs=1e-5)
