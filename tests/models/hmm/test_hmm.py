"""The exhaustive seeded HMM, against brute force and on text with known topics."""

import itertools
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import polisemi as ps
from polisemi.models.hmm.chain import ASIDE, SentenceOrder
from polisemi.models.hmm.exhaustive_words import WordCounts
from polisemi.stats.units import units_of

K = 4
fit = partial(ps.textmodel_seededhmm, exhaustive=True)
SEEDS = ps.dictionary({f"t{j}": f"t{j}w0" for j in range(K)})


def speeches(seed, stickiness=0.9, documents=40, length=50):
    """Sentences of five words, of which about one belongs to the sentence's topic."""
    rng, texts, truth = np.random.default_rng(seed), [], []
    for position in range(documents * length):
        if position % length == 0 or rng.random() > stickiness:
            topic = rng.integers(K)
        words = [
            f"t{topic}w{rng.integers(15)}" if rng.random() < 0.25 else f"w{rng.integers(60)}"
            for _ in range(5)
        ]
        texts.append(" ".join(words))
        truth.append(f"t{topic}")
    names = np.repeat([f"d{i}" for i in range(documents)], length)
    toks = ps.tokens(ps.corpus(texts, docnames=names, unique_docnames=False))
    return ps.dfm(toks), ps.dfm(ps.tokens_lookup(toks, SEEDS)), np.array(truth)


X, Y, TRUTH = speeches(1)


@pytest.fixture(scope="module")
def model():
    return fit(X, Y)


def test_plain_python_fits_what_the_kernels_do(request):
    x, y = X[:200], Y[:200]

    def fits():
        scores = ps.predict(ps.textmodel_newsmap(x, y, smooth=0), type="all")
        best = ps.predict(ps.textmodel_newsmap(x, y), seed=1)
        return scores, best, fit(x, y).probabilities

    compiled = fits()
    request.getfixturevalue("interpreted")
    assert all(a.equals(b) for a, b in zip(fits(), compiled, strict=True))


def right(topics, truth=TRUTH):
    return (topics.astype(object) == truth).mean()


@settings(max_examples=40)
@given(st.integers(0, 999), st.integers(1, 5), st.integers(1, 3), st.floats(0, 0.999))
def test_the_chain_equals_a_sum_over_all_paths(seed, n, k, stickiness):
    rng = np.random.default_rng(seed)
    prior, scores, groups = (
        rng.dirichlet([2] * k),
        rng.normal(0, 3, (n, k)),
        rng.integers(2, size=n),
    )
    own = np.exp(scores)
    # given[i, p, t]: sentence i has the topic t, in a passage about p.
    given = ((1 - ASIDE) * np.eye(k) + ASIDE * prior) * own[:, None, :]
    expected = np.zeros((n, k))
    for path in itertools.product(range(k), repeat=n):
        chance, last = given[np.arange(n), path].sum(axis=1).prod(), {}
        for group, topic in zip(groups, path, strict=True):
            stay = stickiness * (group in last)
            chance *= stay * (last.get(group) == topic) + (1 - stay) * prior[topic]
            last[group] = topic
        parts = given[np.arange(n), path]
        expected += chance * parts / parts.sum(axis=1, keepdims=True)

    chain = SentenceOrder.of(units_of(pd.RangeIndex(n), groups))
    found = chain.posterior(own / (own @ prior)[:, None], prior, stickiness)
    assert found == pytest.approx(expected / expected.sum(axis=1, keepdims=True))


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(1, 6), st.integers(1, 60))
def test_leaving_a_sentence_out_equals_counting_without_it(seed, n, features):
    rng = np.random.default_rng(seed)
    words, members = rng.poisson(0.7, (n, features)).astype(float), rng.random((n, 3))
    counts = WordCounts.of(words.T @ members, 2.0)
    found = counts.sums_without_self(sparse.csr_array(words), members)
    for i in range(n):
        others = np.delete(words, i, axis=0).T @ np.delete(members, i, axis=0)
        assert found[i] == pytest.approx(words[i] @ replace(counts, counts=others).weights())


def test_the_amount_of_context_is_learnt():
    learnt = []
    for stickiness in (0, 0.4, 0.7, 0.95):
        x, y, truth = speeches(2, stickiness)
        model, newsmap = fit(x, y), ps.textmodel_newsmap(x, y)
        rivals = ps.predict(newsmap), ps.smooth_topics(newsmap, type="top")
        assert right(ps.predict(model), truth) > max(right(topics, truth) for topics in rivals)
        learnt.append(model.stickiness)
    assert learnt[0] < 0.1 < learnt[1] < learnt[2] < 0.9 < learnt[3]


def test_words_are_learnt_from_the_seeds(model):
    assert all(word[:2] == topic for topic, top in ps.coef(model).items() for word in top.index)
    assert model.seeds.idxmax(axis=1).to_dict() == {topic: f"{topic}w0" for topic in SEEDS}
    assert list(ps.as_dictionary(model)) == list(SEEDS)


def test_new_documents_are_labelled_as_the_fitted_ones_are(model):
    pd.testing.assert_frame_equal(ps.predict(model, X, type="all"), model.probabilities)
    x, _, truth = speeches(3)
    assert right(ps.predict(model, x), truth) > 0.85


def test_rows_are_read_in_segment_order(model):
    rows = np.random.default_rng(0).permutation(len(X))
    mixed = fit(X[rows], Y[rows]).probabilities
    pd.testing.assert_frame_equal(mixed.loc[ps.docnames(X)], model.probabilities)


def test_groups_stand_for_docid(model):
    names = [f"s{i}" for i in range(len(X))]
    x, y = X.assign(speech=ps.docid(X)).with_docnames(names), Y.with_docnames(names)
    assert fit(x, y).stickiness == 0
    grouped = fit(x, y, groups="speech")
    assert grouped.probabilities.to_numpy() == pytest.approx(model.probabilities.to_numpy())


def test_only_a_document_with_no_evidence_gets_no_topic(model):
    texts = ["t1w3 t1w4", "", "unknown", "", "unknown"]
    x = ps.dfm(ps.tokens(ps.corpus(texts, docnames=list("aaabb"), unique_docnames=False)))
    result = ps.predict(model, x, confidence=True)
    assert result["class"].tolist()[:3] == ["t1"] * 3
    assert result["confidence.fit"].iloc[:3].is_monotonic_decreasing
    assert result["class"].iloc[3:].isna().all()
    assert ps.predict(model, x, type="all").iloc[3:].isna().all(axis=None)


def test_a_fitted_document_that_shares_nothing_gets_no_topic():
    toks = ps.tokens(["tax budget", "war army", "budget", "good morning", ""])
    y = ps.dfm(ps.tokens_lookup(toks, ps.dictionary({"economy": "tax", "defense": "war"})))
    topics = ps.predict(fit(ps.dfm(toks), y))
    assert topics.cat.codes.tolist() == [0, 1, 0, -1, -1]


def test_probabilities_ranks_and_thresholds_agree(model):
    table = ps.predict(model, type="all")
    assert table.sum(axis=1).to_numpy() == pytest.approx(1)
    second = ps.predict(model, rank=2, confidence=True)["confidence.fit"]
    assert second.tolist() == np.sort(table)[:, -2].tolist()
    assert ps.predict(model, min_conf=0.6).isna().equals(table.max(axis=1) < 0.6)


@pytest.mark.parametrize("scale", [1e-3, 1, 1e5])
def test_any_size_of_count_and_one_topic_give_finite_probabilities(scale):
    for y in (Y, Y[:, :1]):
        model = fit(X * (scale + 0.5), y * (scale + 1))
        assert np.isfinite(model.probabilities.dropna(how="all")).all(axis=None)


def test_embeddings_add_what_the_words_lack(model):
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(K, 16))

    def vectors(truth):
        return centres[[int(topic[1]) for topic in truth]] + rng.normal(size=(len(truth), 16))

    helped = fit(X, Y, embeddings=vectors(TRUTH))
    assert 1 - right(ps.predict(helped)) < (1 - right(ps.predict(model))) / 2
    x, _, truth = speeches(3)
    assert right(ps.predict(helped, x, embeddings=vectors(truth)), truth) > 0.95
    with pytest.raises(ValueError, match="pass embeddings= again"):
        ps.predict(helped, x)
    with pytest.raises(ValueError, match="of 16 dimensions, got 3"):
        ps.predict(helped, x, embeddings=vectors(truth)[:, :3])


@pytest.mark.parametrize("embeddings", [None, np.random.default_rng(0).normal(size=(len(X), 3))])
def test_it_saves_and_loads(embeddings, tmp_path):
    model = fit(X, Y, embeddings=embeddings)
    ps.write_rds(model, tmp_path / "model.rds")
    loaded = ps.read_rds(tmp_path / "model.rds")
    assert (loaded, repr(loaded)) == (model, repr(model))
    assert ps.predict(loaded, X, embeddings=embeddings).equals(ps.predict(model))


def test_it_saves_documents_that_share_a_name(tmp_path):
    model = fit(ps.rbind(X, X), ps.rbind(Y, Y))
    ps.write_rds(model, tmp_path / "model.rds")
    assert ps.read_rds(tmp_path / "model.rds") == model


def test_topics_can_be_renamed(model):
    renamed = model.with_topic_names(list("abcd"))
    assert ps.predict(renamed, X).equals(ps.predict(model).cat.rename_categories(list("abcd")))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": Y[1:]}, 'same documents, but only x has "d0.1"'),
        ({"y": Y * 0}, "no class in y occurs"),
        ({"x": X * -1}, "x must hold counts"),
        ({"stickiness": 1}, "stickiness must be between 0 and 0.999"),
        ({"groups": "speech"}, "names no docvar: there are none"),
        ({"embeddings": np.ones((3, 2))}, "for each of 2,000 documents, got 3 rows"),
        ({"embeddings": 3}, "embeddings must be True, a model's name"),
        ({"texts": ["a"]}, "texts is only for embeddings"),
        ({"embeddings": True, "texts": ps.corpus("a")}, "x and texts must have the same documents"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises((KeyError, TypeError, ValueError), match=message):
        fit(**{"x": X, "y": Y} | arguments)


def test_two_topics_that_leave_most_of_the_text_out_do_not_turn_into_periods():
    seeds = ps.dictionary({"economy": ["tax*", "econom*"], "defense": ["war", "army"]})
    table = ps.classify(ps.data_corpus_inaugural, seeds, exhaustive=True).topics
    by_century = (table["topic"] == "defense").groupby(table["Year"] >= 1900).mean()
    assert by_century.between(0.25, 0.75).all()
