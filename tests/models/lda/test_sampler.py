"""The Gibbs sampler against C++'s random numbers and a plain float64 sampler."""

import itertools
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from polisemi.models.lda import engines, ordered, sampler
from polisemi.models.lda.sampler import RNGS, planned_sweeps, sample

MODULUS = 2147483647
RANGE = MODULUS - 1
SEED = 488349520  # R's sample.int(2147483647, 1) after set.seed(1234)
FIELDS = ("theta", "phi", "words", "alpha", "epsilon", "last_iter")
BOTH_SWEEPS = (6, 40)


def outputs(rng, state):
    while True:
        state = state * (48271 if rng == "clang" else 16807) % MODULUS
        yield state - 1


def uniforms(rng, state=1):
    stream = outputs(rng, state)
    for low, high in zip(stream, stream, strict=True):
        if rng != "gcc16":
            yield (low + float(high) * RANGE) / float(RANGE**2)
        elif low + high * RANGE < 511 * 2**53:
            yield (low + high * RANGE) // 511 / 2**53


def starting_topics(rng, random, k):
    stream, span = outputs(rng, random % MODULUS or 1), 2 ** (k - 1).bit_length()
    if rng == "clang":
        return (n % span for n in stream if n < RANGE // span * span and n % span < k)
    bucket = (RANGE - 1) // k
    return (n // bucket for n in stream if n < bucket * k)


def in_order(values):
    return np.cumsum([0.0, *values])[-1]


def armadillo_sums(matrix):
    columns = [column[column != 0] for column in matrix.T]
    return np.array([in_order(column[::2]) + in_order(column[1::2]) for column in columns])


@np.errstate(all="ignore")
def brute_force(counts, *, alpha, beta, random, rng, max_iter, **options):
    """Sample one token at a time in float64, with a dense table for every count."""
    (n_docs, n_words), k = counts.shape, len(alpha)
    gamma, adjust = options.get("gamma", 0), options.get("adjust_alpha", 0)
    nothing = sparse.csr_array((n_words, k))
    seeds, fitted = (options.get(name, nothing).toarray() for name in ("seeds", "fitted"))
    first = options.get("first", np.zeros(n_docs, bool))
    texts = [np.repeat(np.arange(n_words), row) for row in counts.toarray().astype(int)]
    lengths = np.array([len(text) for text in texts])

    dealt = starting_topics(rng, random, k)
    topics = [[next(dealt) for _ in text] for text in texts]
    words, by_doc = np.zeros((n_words, k)), np.zeros((n_docs, k))
    for doc, text in enumerate(texts):
        for word, topic in zip(text, topics[doc], strict=True):
            words[word, topic] += 1
            by_doc[doc, topic] += 1
    sizes = by_doc.sum(axis=0)
    words += seeds
    epsilon = alpha / sizes * adjust if adjust else np.zeros(k)
    alpha_sum, beta_sum = in_order(alpha), in_order(n_words * beta / k)
    fitted_sizes = armadillo_sums(fitted)

    draws, history = uniforms(rng), []
    for last_iter in itertools.count(0, 10):
        delta, earlier_sizes, changes = np.zeros((n_words, k)), sizes.copy(), 0
        for _, doc in itertools.product(range(10), range(n_docs)):
            carried = 1 / k
            if gamma and doc and not first[doc]:
                carried = ((by_doc[doc - 1] + alpha) / (lengths[doc - 1] + k * alpha)) ** gamma
            for i, word in enumerate(texts[doc]):
                old = topics[doc][i]
                for table in (delta[word], by_doc[doc], sizes):
                    table[old] -= 1
                weights = words[word] + delta[word] + fitted[word] + beta
                weights /= sizes + fitted_sizes + beta_sum
                weights *= (by_doc[doc] + alpha) / (lengths[doc] + alpha_sum)
                sums = np.cumsum(weights * carried)
                above = sums > next(draws) * sums[-1]
                new = topics[doc][i] = above.argmax() if above.any() else k - 1
                for table in (delta[word], by_doc[doc], sizes):
                    table[new] += 1
                changes += new != old
        words += delta
        if adjust:
            alpha = np.fmax(0, alpha + epsilon * (sizes - earlier_sizes))
        history.append(changes)
        checked = options.get("auto_iter") and last_iter and last_iter % 100 == 0
        if last_iter >= max_iter or (checked and history[-1] > history[-2]):
            break
    theta = (by_doc + alpha) / (lengths + in_order(alpha))[:, None]
    phi = (words + fitted + beta) / (sizes + armadillo_sums(seeds) + fitted_sizes + beta_sum)
    return sampler.Fit(theta, phi.T, words, alpha, epsilon, last_iter)


def assert_same(got, expected):
    for field in FIELDS:
        np.testing.assert_array_equal(getattr(got, field), getattr(expected, field), field)


def corpus(n_docs, n_words, mean):
    return sparse.csr_array(np.random.default_rng(1).poisson(mean, (n_docs, n_words)) * 1.0)


def plain(k, **options):
    usual = {"alpha": np.full(k, 0.5), "beta": np.full(k, 0.1), "random": SEED, "rng": "gcc"}
    return usual | {"max_iter": 10} | options


@pytest.fixture
def rechecks(monkeypatch):
    """Record how many draws each call of a sweep leaves to float64."""
    counts = []

    def watch(sweep):
        def watched(*arguments):
            outcome = sweep(*arguments)
            counts.append(outcome[2])
            return outcome

        return watched

    for name in ("sweep_few", "sweep_many"):
        monkeypatch.setattr(ordered, name, watch(getattr(ordered, name)))
    return counts


def force_margin(monkeypatch, margin):
    monkeypatch.setattr("polisemi.models.lda.priors._margin", lambda *_: margin)


def draws_from(rng, state, n):
    engine = engines.ENGINES[rng]
    return [engines.uniform(engine, state := engines.next_draw(engine, state)) for _ in range(n)]


def test_a_starting_topic_beyond_the_last_bucket_is_dealt_again():
    engine, topics = engines.ENGINES["gcc"], np.empty(1, np.uint16)
    state = engines.deal(engine, RANGE * engine.inverse % MODULUS, 6, topics)
    assert state == RANGE * 16807 % MODULUS


def test_the_largest_seed_wraps_to_one():
    assert engines.seeded_state(MODULUS) == 1


@pytest.mark.parametrize("rng", RNGS)
def test_uniform_draws(rng):
    got = draws_from(rng, engines.UNSEEDED, 5000)
    assert got == list(itertools.islice(uniforms(rng), 5000))


def test_gcc16_redraws_exactly_the_pairs_above_its_limit():
    engine = engines.ENGINES["gcc16"]
    for end in range(engine.ceiling - 2, engine.ceiling + 3):
        state = end * engine.inverse**2 % MODULUS
        assert (engines.next_draw(engine, state) == end) == (end <= engine.ceiling)
        assert draws_from("gcc16", state, 1) == [next(uniforms("gcc16", state))]


@pytest.mark.parametrize("rng", RNGS)
def test_the_state_alone_approximates_a_draw(rng):
    engine = engines.ENGINES[rng]
    for state in np.linspace(1, engine.ceiling, 1000).astype(int).tolist():
        assert abs(state * engine.scale - engines.uniform(engine, state)) < 2**-29


@st.composite
def problems(draw, k):
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    n_docs, n_words = draw(st.integers(1, 6)), draw(st.integers(1, 8))
    counts = generator.poisson(draw(st.sampled_from([1.0, 0.2])), (n_docs, n_words))
    varied = generator.random(k)
    priors = [np.full(k, 0.5), varied, varied * 30, varied * (varied > 0.5), np.zeros(k)]
    priors += [varied * 1e-42, varied * 1e39]  # beyond float32 at either end
    options = {
        "alpha": draw(st.sampled_from(priors)),
        "beta": draw(st.sampled_from(priors))[::-1],
        "random": draw(st.integers(1, MODULUS)),
        "rng": draw(st.sampled_from(RNGS)),
        "max_iter": draw(st.sampled_from([10, 15])),
        "gamma": draw(st.sampled_from([0, 0.3, 1])),
        "first": generator.random(n_docs) < 0.3,
        "adjust_alpha": draw(st.sampled_from([0, 0.5, 1])),
    }
    for name in ("seeds", "fitted"):
        if draw(st.booleans()):
            cells = generator.random((n_words, k)) * 7 * (generator.random((n_words, k)) < 0.4)
            cells[generator.random(n_words) < 0.3] = 0
            options[name] = sparse.csc_array(cells)
    return sparse.csr_array(counts * 1.0), options


@pytest.mark.parametrize("k", [1, 7, 8, 9, 32, 33, 40, 100])
@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(data=st.data())
def test_equals_brute_force(k, data):
    counts, options = data.draw(problems(k))
    assert_same(sample(counts, **options), brute_force(counts, **options))


@pytest.mark.parametrize("k", BOTH_SWEEPS)
def test_long_documents_cut_into_many_calls(k, monkeypatch):
    monkeypatch.setattr(ordered, "_WORK", 1000)
    counts, options = corpus(3, 50, 3), plain(k, gamma=0.5, rng="gcc16")
    assert_same(sample(counts, **options), brute_force(counts, **options))


def test_auto_iter_stops_where_brute_force_does():
    counts, options = corpus(4, 6, 1), plain(3, max_iter=1000, auto_iter=True)
    fit = sample(counts, **options)
    assert fit.last_iter < 1000
    assert_same(fit, brute_force(counts, **options))


@pytest.mark.parametrize("k", BOTH_SWEEPS)
def test_frequent_rechecks_change_nothing(k, rechecks, monkeypatch):
    force_margin(monkeypatch, 0.2 / k)
    counts, options = corpus(8, 20, 0.8), plain(k)
    assert_same(sample(counts, **options), brute_force(counts, **options))
    assert 0.1 < sum(rechecks) / (20 * counts.sum()) < 0.9


@pytest.mark.parametrize("k", [32, 100])
def test_rechecks_are_rare_and_enough(k, rechecks, monkeypatch):
    counts, options = corpus(1000, 200, 0.1), plain(k, max_iter=40)
    fit = sample(counts, **options)
    assert 0 < sum(rechecks) < 0.002 * 50 * counts.sum()
    force_margin(monkeypatch, np.inf)
    assert_same(fit, sample(counts, **options))


@pytest.mark.parametrize("k", BOTH_SWEEPS)
@pytest.mark.parametrize(("nudge", "topic"), [(1e-12, 0), (-1e-12, 1)])
def test_a_draw_closer_to_a_boundary_than_float32_can_see(k, nudge, topic, rechecks):
    # With a single token the weights are alpha, and the result shows the last draw.
    share = draws_from("gcc", engines.UNSEEDED, 20)[-1] + nudge
    alpha = np.array([share] + [(1 - share) / (k - 1)] * (k - 1))
    fit = sample(sparse.csr_array([[1.0]]), **plain(k, alpha=alpha))
    assert fit.words.argmax() == topic
    assert rechecks == [0] * 19 + [1]


@pytest.mark.parametrize(("max_iter", "sweeps"), [(100, 110), (101, 120), (109, 120)])
def test_progress_is_reported_once_per_sweep(max_iter, sweeps):
    steps = []
    fit = sample(corpus(3, 4, 1), **plain(2, max_iter=max_iter), advance=steps.append)
    assert steps == [1] * sweeps == [1] * planned_sweeps(max_iter)
    assert fit.last_iter == sweeps - 10


def test_the_arguments_are_left_alone():
    options = plain(3, adjust_alpha=0.5)
    assert (sample(corpus(9, 9, 1), **options).alpha != 0.5).any()
    assert (options["alpha"] == 0.5).all()


def test_more_tokens_than_the_counters_hold():
    with pytest.raises(ValueError, match="at most 2,147,483,647 tokens, got 2,147,483,648"):
        sample(sparse.csr_array([[2.0**31]]), **plain(2))


def test_numba_is_not_imported_until_a_sampler_runs():
    code = "import sys, polisemi.models.lda.seeded; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
