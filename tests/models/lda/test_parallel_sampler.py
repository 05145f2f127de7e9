"""The parallel sampler against a plain float64 one, the true posterior, and itself."""

import itertools
import pickle
import threading
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, special

import polisemi as ps
from polisemi.models.lda import parallel, partition
from polisemi.models.lda.parallel import run_round
from polisemi.models.lda.partition import block_numbers, make_partition
from polisemi.models.lda.priors import gather_priors
from polisemi.models.lda.sampler import sample, shares, train

SEEDS = ps.dictionary({"economy": ["tax*", "econom*"], "defense": ["war", "army", "navy"]})
QUICK = {"max_iter": 100, "seed": 1, "batch_size": 0.1}


@pytest.fixture(scope="module")
def sentences():
    toks = ps.tokens(ps.corpus_reshape(ps.data_corpus_inaugural), remove_punct=True)
    return ps.dfm_trim(ps.dfm(ps.tokens_remove(toks, ps.stopwords("en"))), min_termfreq=3)


def force_side(patch, side):
    patch.setattr(partition, "_side", lambda work: side)


def corpus(n_docs, n_words, mean):
    return sparse.csr_array(np.random.default_rng(1).poisson(mean, (n_docs, n_words)) * 1.0)


def priors_of(counts, alpha, beta, gamma=0.0, seeds=None, fitted=None):
    extra = [np.zeros(counts.shape) if cells is None else cells for cells in (seeds, fitted)]
    return gather_priors(counts, np.array(alpha), np.array(beta), float(gamma), *extra)


def draw(number):
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
        number = (number % 2**32 ^ number % 2**32 >> shift) * factor % 2**32
    return (number >> 8 | 1) / 2**24


def brute_force(part, others, alpha, beta, gamma, seeds, fitted, sweeps):
    """Take the blocks step by step, and work out each token's weights from the formula."""
    k, side, tokens = part.k, part.side, part.tokens
    words, documents, topics = part.features[tokens.words], tokens.documents, tokens.topics.copy()
    by_word, by_document = part.word_counts() + others, part.document_counts()
    order = sorted(range(k), key=lambda topic: topic % 8)
    blocks, beta_sum = block_numbers(side), len(by_word) * beta.mean()
    for sweep, step in itertools.product(range(sweeps), range(side)):
        key = int(np.random.SeedSequence([part.random, sweep]).generate_state(1)[0])
        if step % max(1, side // parallel._STAGES) == 0:
            seen, earlier = np.tile(by_word.sum(axis=0), (side, 1)), by_document.copy()
        for group in range(side):
            block = blocks[group, group ^ step]
            inside, size = range(*tokens.starts[block : block + 2]), tokens.bundles[block]
            for bundle in (inside[i : i + size] for i in range(0, len(inside), size)):
                before = by_document.copy()
                before[: part.cuts[group]] = earlier[: part.cuts[group]]
                for t in bundle:
                    for table in (by_word[words[t]], by_document[documents[t]], seen[group]):
                        table[topics[t]] -= 1
                for t in bundle:
                    w, d = words[t], documents[t]
                    weights = (by_word[w] + seeds[w] + fitted[w] + beta) * (by_document[d] + alpha)
                    weights /= seen[group] + fitted.sum(axis=0) + beta_sum
                    if part.links[d] >= 0:
                        share = (before[d - 1] + alpha) / (part.lengths[d - 1] + k * alpha)
                        weights *= share**gamma
                    sums = weights[order].cumsum()
                    topics[t] = order[np.searchsorted(sums, draw(key + t) * sums[-1])]
                for t in bundle:
                    for table in (by_word[words[t]], by_document[documents[t]], seen[group]):
                        table[topics[t]] += 1
    return topics


@pytest.mark.parametrize("k", [1, 7, 20, 50])
@settings(max_examples=20)
@given(
    random=st.integers(1, 2**31 - 1),
    side=st.sampled_from([1, 2, 8]),
    threads=st.integers(1, 5),
    gamma=st.sampled_from([0, 0.4, 1]),
    mean=st.sampled_from([0.05, 1, 15]),
    work=st.sampled_from([500, 2**27]),
)
def test_equals_brute_force(k, random, side, threads, gamma, mean, work):
    rng = np.random.default_rng(random)
    shape = rng.integers(1, 4 if mean > 1 else 30), rng.integers(1, 15)
    counts = sparse.csr_array(rng.poisson(mean, shape) * 1.0)
    alpha, beta = rng.random((2, k)) + 0.01
    seeds, fitted, others = rng.random((3, shape[1], k)) * 5 * (rng.random((3, shape[1], k)) < 0.2)
    with pytest.MonkeyPatch.context() as patch:
        force_side(patch, side)
        patch.setattr(partition, "_LEAST_BUNDLES", 4)
        patch.setattr(parallel, "_WORK", work)
        part = make_partition(counts, k, random=random, first=rng.random(shape[0]) < 0.3)
        whole = part.word_counts() + others.astype(int)
        priors = priors_of(whole, alpha, beta, gamma, seeds, fitted)
        after, change, _ = run_round(part, whole, priors, 2, threads)
    expected = brute_force(part, others.astype(int), alpha, beta, gamma, seeds, fitted, 2)
    np.testing.assert_array_equal(after.tokens.topics, expected)
    np.testing.assert_array_equal(change, after.word_counts() - part.word_counts())
    np.testing.assert_array_equal(after.word_counts().sum(axis=1), counts.sum(axis=0))
    np.testing.assert_array_equal(after.document_counts().sum(axis=1), counts.sum(axis=1))


def test_states_are_visited_as_often_as_the_posterior_says():
    part = make_partition(sparse.csr_array([[2.0, 1], [0, 1]]), 2, random=1)
    alpha, beta = np.array([0.3, 1.0]), np.full(2, 0.4)
    expected = {}
    for topics in itertools.product(range(2), repeat=4):
        state = replace(part, tokens=part.tokens._replace(topics=np.array(topics, np.uint16)))
        words = state.word_counts() + beta
        log = special.gammaln(words).sum() - special.gammaln(words.sum(axis=0)).sum()
        expected[topics] = np.exp(log + special.gammaln(state.document_counts() + alpha).sum())
    visits, n = dict.fromkeys(expected, 0), 20_000
    with parallel.parallel_sampler(part) as sampler:

        def note(sweeps):
            visits[tuple(sampler.partition.tokens.topics.tolist())] += 1

        sampler.run(priors_of(part.word_counts(), alpha, beta), n, note)
    for topics, weight in expected.items():
        assert visits[topics] / n == pytest.approx(weight / sum(expected.values()), abs=0.015)


@pytest.mark.parametrize(
    "fit",
    [
        lambda x: ps.textmodel_lda(x, 20, auto_iter=True, adjust_alpha=0.5, **QUICK),
        lambda x: ps.textmodel_seqlda(x, 5, **QUICK),
        lambda x: ps.textmodel_seededlda(x, SEEDS, residual=1, weight=[0.013, 0.05], **QUICK),
        lambda x: ps.textmodel_lda(x[200:], model=ps.textmodel_lda(x[:200], 3, **QUICK), **QUICK),
    ],
)
def test_one_result_on_any_number_of_threads_which_verify_repeats(fit, sentences, monkeypatch):
    force_side(monkeypatch, 8)
    models = []
    for threads in ("1", "2", "3", "64"):
        monkeypatch.setenv("POLISEMI_THREADS", threads)
        models.append(fit(sentences[:600]))
    assert all(ps.compare(models[0], model, tolerance=0) for model in models[1:])
    assert models[0].batch_size == 0.1
    assert ps.verify(models[0])
    assert ps.verify(models[0], seed=2).causes[0].startswith("Another seed")


def test_keeping_fewer_sums_for_many_topics_changes_no_draw(sentences, monkeypatch):
    force_side(monkeypatch, 4)
    every_sum = ps.textmodel_lda(sentences[:400], 50, gamma=0.5, **QUICK)
    monkeypatch.setattr(parallel, "_FEW", 0)
    assert ps.textmodel_lda(sentences[:400], 50, gamma=0.5, **QUICK) == every_sum


def test_only_the_seed_matters(sentences, tmp_path):
    def fit(**options):
        return ps.textmodel_lda(sentences[:100], 3, **QUICK | options)

    assert fit().theta.equals(fit(batch_size=0.99, rng="clang").theta)
    assert not fit().theta.equals(fit(seed=2).theta)
    ps.write_rds(fit(rng="clang"), tmp_path / "model.rds")
    assert ps.verify(tmp_path / "model.rds")


@pytest.mark.parametrize("gamma", [0, 0.5])
def test_held_out_perplexity_is_the_exact_samplers(gamma, sentences, monkeypatch):
    force_side(monkeypatch, 4)
    held = np.arange(len(sentences)) // 20 % 5 == 0

    def perplexity(seed, batch_size):
        options = {"max_iter": 100, "seed": seed}
        model = ps.textmodel_lda(sentences[~held], 6, gamma=gamma, batch_size=batch_size, **options)
        return ps.perplexity(model, sentences[held], **options)

    ours, exact = (np.mean([perplexity(seed, size) for seed in range(5)]) for size in (0.1, 1))
    assert ours == pytest.approx(exact, rel=0.01)


@pytest.mark.parametrize("prior", [0, 1e-42, 1e39])
def test_priors_beyond_float32_favour_no_topic(prior):
    alone = sparse.csr_array(sparse.eye_array(3000))
    options = {"random": 1, "rng": "gcc", "max_iter": 10, "gamma": 0.5, "first": np.ones(3000)}
    fit = sample(alone, alpha=np.full(3, prior), beta=np.full(3, prior), parallel=True, **options)
    assert fit.words.sum(axis=0) == pytest.approx([1000] * 3, abs=100)


def test_new_documents_without_a_known_word(sentences):
    model = ps.textmodel_lda(sentences[:50], 4, **QUICK)
    applied = ps.textmodel_lda(ps.dfm(ps.tokens(["zebra", ""])), model=model, **QUICK)
    assert (applied.theta == 0.25).all(axis=None)


def test_a_batch_size_of_zero(sentences):
    with pytest.raises(ValueError, match="batch_size must be above 0"):
        ps.textmodel_lda(sentences, batch_size=0)


def test_groups_of_words_are_even_and_large_corpora_have_more(sentences):
    part = make_partition(sentences.matrix * 50, 6, random=1)
    in_groups = np.diff(part.tokens.starts)[block_numbers(part.side)].sum(axis=0)
    assert part.side == 16
    assert in_groups.max() < 1.01 * in_groups.min()


def test_progress_and_ctrl_c(monkeypatch):
    force_side(monkeypatch, 4)
    monkeypatch.setenv("POLISEMI_THREADS", "4")
    steps, threads = [], threading.active_count()

    def advance(sweeps):
        steps.append(sweeps)
        if len(steps) == 15:
            raise KeyboardInterrupt

    options = {"alpha": np.ones(3), "beta": np.ones(3), "random": 1, "rng": "gcc", "max_iter": 100}
    with pytest.raises(KeyboardInterrupt):
        sample(corpus(30, 30, 1), parallel=True, advance=advance, **options)
    assert (steps, threading.active_count()) == ([1] * 15, threads)


class Elsewhere:
    """A sampler that holds only the counts, and whose partitions travel as bytes."""

    def __init__(self, parts, merge_every):
        self.counts, self.merge_every = sum(part.word_counts() for part in parts), merge_every
        self.parts = list(map(pickle.dumps, parts))

    def sizes(self):
        return self.counts.sum(axis=0)

    def word_counts(self, words):
        return self.counts[words]

    def run(self, priors, sweeps, advance):
        moved = 0
        for _ in range(sweeps // self.merge_every):
            task = pickle.loads(pickle.dumps((self.counts, priors, self.merge_every)))
            for i, part in enumerate(self.parts):
                after, change, count = run_round(pickle.loads(part), *task)
                self.parts[i] = pickle.dumps(after)
                self.counts += change
                moved += count
            advance(self.merge_every)
        return moved


def test_one_partition_elsewhere_gives_the_same_fit(monkeypatch):
    force_side(monkeypatch, 2)
    counts = corpus(40, 30, 0.4)
    options = {"alpha": np.full(3, 0.5), "beta": np.full(3, 0.1), "max_iter": 900, "gamma": 0.3}
    options |= {"auto_iter": True, "adjust_alpha": 0.5, "seeds": corpus(30, 3, 0.2) * 1.3}
    fit = sample(counts, random=5, rng="gcc", parallel=True, **options)
    sampler = Elsewhere([make_partition(counts, 3, random=5)], 10)
    topics, part = train(sampler, **options), pickle.loads(sampler.parts[0])
    assert topics.last_iter == fit.last_iter < 900
    np.testing.assert_array_equal(topics.phi, fit.phi)
    theta = shares(part.document_counts(), part.lengths, topics.alpha)
    np.testing.assert_array_equal(theta, fit.theta)


def test_several_partitions_learn_the_same_topics():
    counts = sparse.csr_array(np.kron(np.tile(np.eye(2), (30, 1)), np.ones(10)))
    pieces = [counts[:20], counts[:0], counts[20:21] * 0, counts[20:]]
    sampler = Elsewhere([make_partition(x, 2, random=n + 1) for n, x in enumerate(pieces)], 1)
    words = train(sampler, alpha=np.full(2, 0.1), beta=np.full(2, 0.1), max_iter=50).words
    assert words.max(axis=1).mean() > 29
    assert sorted(words.reshape(2, 10, 2).sum(axis=1).argmax(axis=1)) == [0, 1]
