"""The default seeded HMM, which leaves a sentence without a topic where none fits."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.models.hmm.context import ASIDE, DECAY, around, chance_from_context

SEEDS = {f"t{j}": [f"t{j}w0", f"t{j}w1", f"t{j}w2"] for j in range(12)}
LDA = {"model": "seededlda", "seed": 1, "max_iter": 100}


def speeches(seed, stickiness=0.9, documents=40, length=100):
    """Sentences of eight words, on twelve topics that each have 15 words of their own."""
    rng, n = np.random.default_rng(seed), documents * length
    opens = (np.arange(n) % length == 0) | (rng.random(n) > stickiness)
    topics = rng.integers(12, size=n)[np.cumsum(opens) - 1]
    own, numbers = rng.random((n, 8)) < 0.35, rng.integers(60, size=(n, 8))
    texts = [
        " ".join(f"t{t}w{i % 15}" if mine else f"w{i}" for mine, i in zip(*words, strict=True))
        for t, *words in zip(topics, own, numbers, strict=True)
    ]
    names = np.repeat([f"d{i}" for i in range(documents)], length)
    return ps.corpus(texts, docnames=names, unique_docnames=False), np.char.add(
        "t", topics.astype(str)
    )


TEXTS, TRUTH = speeches(1)


def first(k):
    return ps.dictionary(dict(itertools.islice(SEEDS.items(), k)))


def matrices(texts, k):
    toks = ps.tokens(texts)
    return ps.dfm(toks), ps.dfm(ps.tokens_lookup(toks, first(k)))


def classify(texts, seeds, **options):
    return ps.classify(texts, seeds, unit="rows", language=None, **options)


def f1(topics, truth, topic="t0"):
    given, coded = topics.astype(object).to_numpy() == topic, truth == topic
    return 2 * (given & coded).sum() / (given.sum() + coded.sum())


@settings(max_examples=40)
@given(st.integers(0, 999), st.integers(1, 5), st.floats(0, 0.999))
def test_the_context_equals_a_sum_over_all_paths(seed, n, stickiness):
    rng = np.random.default_rng(seed)
    ratios, share = np.exp(rng.normal(0, 2, n)), rng.uniform(0.01, 0.9)
    opens, prior = np.r_[True, rng.random(n - 1) < 0.3], np.array([1 - share, share])
    states = (1 - ASIDE) * np.eye(2) + ASIDE * prior  # of a sentence, given its passage
    expected = np.zeros((n, 2))
    for path in itertools.product(range(2), repeat=n):
        steps = [
            prior[state]
            if opens[i]
            else stickiness * (state == path[i - 1]) + (1 - stickiness) * prior[state]
            for i, state in enumerate(path)
        ]
        seen = states[path, 0] + states[path, 1] * ratios
        expected += (np.prod(steps) * seen.prod() / seen)[:, None] * states[list(path)]
    found = chance_from_context(ratios[:, None], opens, prior[1:], stickiness)
    assert found[:, 0] == pytest.approx(expected[:, 1] / expected.sum(axis=1))


@given(st.lists(st.tuples(st.booleans(), st.floats(-9, 9)), min_size=1, max_size=8))
def test_neighbours_weigh_less_with_distance_and_nothing_beyond_the_document(rows):
    opens, values = map(np.array, zip(*rows, strict=True))
    opens[0], places, documents = (
        True,
        np.arange(len(rows)),
        np.cumsum(opens | (np.arange(len(rows)) == 0)),
    )
    distance = abs(places - places[:, None])
    weights = DECAY ** (distance - 1.0) * (distance > 0) * (documents == documents[:, None])
    assert around(values[:, None], opens)[:, 0] == pytest.approx(weights @ values * (1 - DECAY) / 2)


@pytest.mark.parametrize("stickiness", [0, 0.9])
@pytest.mark.parametrize("k", [1, 3, 12])
def test_it_beats_keywords_and_gets_the_share(k, stickiness):
    texts, truth = speeches(2, stickiness)
    result = classify(texts, first(k))
    assert f1(result.topics["topic"], truth) > f1(result.keywords, truth) + 0.1
    assert result.counts["t0"] == pytest.approx((truth == "t0").sum(), rel=0.35)
    assert result.settings["stickiness"] == pytest.approx(stickiness, abs=0.1)


def test_a_topic_that_is_left_out_does_not_hand_over_its_sentences():
    few, many = (classify(TEXTS, first(k)).topics["topic"] for k in (2, 12))
    left_out = ~np.isin(TRUTH, ["t0", "t1"])
    assert few[left_out].notna().mean() < 0.06
    assert many[left_out].notna().mean() > 0.9


def test_a_seed_that_means_nothing_gains_few_sentences():
    result = classify(TEXTS, ps.dictionary({"noise": "w7"}))
    assert result.counts["noise"] < 1.1 * result.keywords.count()


def test_probabilities_leave_room_for_none_and_add_up_to_the_shares():
    x, y = matrices(TEXTS, 3)
    model = ps.textmodel_seededhmm(x, y)
    table = ps.predict(model, type="all")
    assert table.sum(axis=1).between(0, 1).all()
    assert table.mean().tolist() == pytest.approx([(t == TRUTH).mean() for t in table], rel=0.35)
    best, none = table.max(axis=1), 1 - table.sum(axis=1)
    assert ps.predict(model).notna().equals(best / (best + none) >= 0.3)
    assert ps.predict(model, min_conf=0.1).notna().equals(best >= 0.1)
    assert ps.smooth_topics(model, 0, type="top").equals(ps.predict(model))


def test_new_documents_are_labelled_as_the_fitted_ones_are(tmp_path, interpreted):
    x, y = (table[:600] for table in matrices(TEXTS, 3))
    fitted = ps.textmodel_seededhmm(x, y, ignore="t1")
    ps.write_rds(fitted, tmp_path / "model.rds")
    model = ps.read_rds(tmp_path / "model.rds")
    assert model == fitted
    assert {
        key: row[row > 0].index.sort_values().tolist() for key, row in model.seeds.iterrows()
    } == ps.as_list(first(3))
    for hits in (None, y):
        pd.testing.assert_frame_equal(ps.predict(model, x, y=hits, type="all"), model.probabilities)
    renamed = model.with_topic_names(["a", "b"])
    assert ps.predict(renamed, x).equals(ps.predict(model).cat.rename_categories(["a", "b"]))


def test_a_saved_classifier_finds_a_form_of_a_seed_that_it_never_met():
    result = classify(ps.corpus(["tax cuts", "war zone", "good day"]), ps.dictionary({"a": "tax*"}))
    found = ps.predict(result.classifier, ps.corpus(["taxing day", "good day"])).topics["topic"]
    assert found.isna().tolist() == [False, True]


def test_embeddings_add_what_the_words_lack():
    rng = np.random.default_rng(0)
    texts, truth = speeches(2, 0)
    x, y = matrices(texts, 1)
    vectors = rng.normal(size=(12, 64))[[int(t[1:]) for t in truth]] + rng.normal(size=(len(x), 64))
    plain, helped = (ps.textmodel_seededhmm(x, y, embeddings=e) for e in (None, vectors))
    assert 1 - f1(ps.predict(helped), truth) < (1 - f1(ps.predict(plain), truth)) / 2
    assert ps.predict(helped, x, embeddings=vectors).equals(ps.predict(helped))


@pytest.mark.parametrize("scale", [1e-3, 1, 1e5])
@pytest.mark.parametrize("everywhere", [False, True])
def test_any_counts_give_probabilities(scale, everywhere):
    x, y = (table[:300] for table in matrices(TEXTS, 2))
    model = ps.textmodel_seededhmm(x * (scale + 0.5), (np.asarray(y) + everywhere) * (scale + 1))
    assert model.probabilities.sum(axis=1, skipna=False).between(0, 1).all()


@pytest.mark.parametrize("options", [{"model": "newsmap"}, {"smooth": True}, LDA])
def test_the_other_models_keep_only_their_best_units(options):
    result = classify(TEXTS, first(3), ignore="t2", **options)
    assert result.counts.index.tolist() == result.scores.columns.tolist() == ["t0", "t1"]
    assert result.counts["t0"] == pytest.approx((TRUTH == "t0").sum(), rel=0.35)
    assert f1(result.topics["topic"], TRUTH) > 0.6
    texts, truth = speeches(3, documents=10)
    assert f1(ps.predict(result.classifier, texts).topics["topic"], truth) > 0.6


@pytest.mark.parametrize("options", [{}, {"exhaustive": True}, {"model": "newsmap"}])
def test_an_ignored_key_takes_its_units_from_the_topics(options):
    text = "The climate warms. Climate harms coasts. The business climate is good. Climate burns."
    seeds = ps.dictionary({"climate": "*climate*", "junk": "business climate"})
    result = ps.classify(ps.corpus(text.split(". ")), seeds, ignore="junk", **options)
    assert result.topics["topic"].cat.codes.tolist() == [0, 0, -1, 0]
    assert set(result.terms["topic"]) == {"climate"}


@pytest.mark.parametrize("options", [{}, {"model": "newsmap"}, {**LDA, "exhaustive": True}, LDA])
def test_one_ignored_key_survives_saving(options, tmp_path):
    result = classify(TEXTS[:600], first(3), ignore="t2", **options)
    ps.write_rds(result.classifier, tmp_path / "model.rds")
    saved = ps.read_rds(tmp_path / "model.rds")
    assert saved.settings["ignore"] == ["t2"]
    assert ps.predict(saved, TEXTS[:600]).topics.equals(ps.predict(result, TEXTS[:600]).topics)


@pytest.mark.filterwarnings("ignore::polisemi.PolisemiWarning")
@pytest.mark.parametrize("options", [{}, {"model": "newsmap"}, {**LDA, "exhaustive": True}, LDA])
def test_an_ignored_key_that_never_occurs_changes_nothing(options):
    seeds = ps.dictionary({"t0": SEEDS["t0"], "junk": "absent", "t1": SEEDS["t1"]})
    found = classify(TEXTS[:600], seeds, ignore="junk", **options)
    assert found.topics.equals(classify(TEXTS[:600], first(2), **options).topics)


def test_seeded_lda_leaves_units_without_a_topic_even_with_no_residual_one():
    result = classify(TEXTS[:600], first(2), residual=0, **LDA)
    assert (len(result.model.phi), result.topics["topic"].isna().mean() > 0.5) == (2, True)


def test_subtopics_never_forces_a_topic_on_new_documents():
    x = matrices(TEXTS[:600], 2)[0]
    found = ps.subtopics(classify(TEXTS[:600], first(2)), "t0", 2, newdata=x, max_iter=100, seed=1)
    assert len(found.data) == pytest.approx((TRUTH[:600] == "t0").sum(), rel=0.35)
    with pytest.raises(ValueError, match="newsmap would give a topic to every document"):
        ps.subtopics(classify(TEXTS[:600], first(2), model="newsmap"), "t0", newdata=x)


def test_an_ignored_key_does_not_hide_that_the_topics_are_wrapped():
    seeds = ps.dictionary({"politics": {"economy": "tax", "defense": "war"}, "junk": "day"})
    with pytest.warns(ps.PolisemiWarning, match='one topic: to tell "economy", "defense" apart'):
        ps.classify(ps.corpus(["tax cuts", "war zone", "good day"]), seeds, ignore="junk")


def test_a_key_that_wraps_all_the_others_is_passed_over():
    texts = ps.corpus(["tax cuts", "war zone", "good day"])
    seeds = ps.dictionary({"politics": {"economy": "tax", "defense": "war"}})
    with pytest.warns(ps.PolisemiWarning, match='topics are those at level=2, "economy"'):
        assert ps.classify(texts, seeds).counts.to_dict() == {"economy": 1, "defense": 1}
    assert ps.classify(texts, seeds, level=1).counts.to_dict() == {"politics": 2}
    with pytest.warns(ps.PolisemiWarning, match="gives it every unit"):
        ps.classify(texts, seeds, level=1, exhaustive=True)


def test_the_rest_is_shown_as_none_of_these():
    result = classify(TEXTS[:400], first(2))
    rest = result.topics["topic"].isna().mean()
    assert f"In all, none of these: {rest:.1%}" in ps.textplot_prevalence(result).title.subtitle
    assert "none of these" in result._repr_html_()
