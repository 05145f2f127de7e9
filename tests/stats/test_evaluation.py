"""evaluate_topics(), against counting by hand and against the binomial distribution."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

import polisemi as ps

pairs = st.lists(st.tuples(st.sampled_from([*"abcd", None]), st.sampled_from([*"abc", None])))


@settings(max_examples=40)
@given(pairs)
def test_measures(pairs):
    predicted, labels = zip(*pairs, ("a", "a"), strict=True)
    result = ps.evaluate_topics(predicted, labels, dictionary=list("abcd"), resamples=0)
    coded = [(p, t) for p, t in zip(predicted, labels, strict=True) if t]

    def measures(topics):
        right = sum(p == t and t in topics for p, t in coded)
        precision = right / (sum(p in topics for p, _ in coded) or 1)
        recall = right / sum(t in topics for _, t in coded)
        return [precision, recall, 2 * precision * recall / (precision + recall or 1)]

    each = {topic: measures([topic]) for _, topic in coded}
    micro = measures(list("abcd"))
    expected = [micro[1], *micro, *np.mean(list(each.values()), axis=0)]
    assert result.overall.estimate.tolist() == pytest.approx(expected)
    for topic, figures in each.items():
        found = result.topics.loc[topic, ["precision", "recall", "f1"]].fillna(0)
        assert found.tolist() == pytest.approx(figures)
    for (topic, guess), count in result.confusion.stack().items():
        assert count == coded.count((None if guess == "(none)" else guess, topic))


def test_intervals_resample_whole_documents():
    """Each document is wholly right or wrong, so the number right is binomial over documents."""
    right = np.repeat(np.arange(40) < 24, 25)
    names = [f"speech{i // 25}.{i % 25 + 1}" for i in range(1000)]
    predicted, labels = pd.Series(np.where(right, "a", "b"), names), ["a"] * 1000
    options = {"resamples": 20_000, "level": 0.9, "seed": 1}

    by_name = ps.evaluate_topics(predicted, labels, **options)
    assert by_name.overall.loc["accuracy"].tolist() == [0.6, *binom.ppf([0.05, 0.95], 40, 0.6) / 40]
    groups = np.arange(1000) // 25
    assert ps.evaluate_topics(predicted.tolist(), labels, groups=groups, **options) == by_name

    by_row = ps.evaluate_topics(predicted.tolist(), labels, **options).topics.loc["a"]
    expected = binom.ppf([0.05, 0.95], 1000, 0.6) / 1000
    assert [by_row.recall_low, by_row.recall_high] == pytest.approx(expected, abs=0.0011)


def test_one_document_gives_no_interval():
    result = ps.evaluate_topics(list("aab"), list("abb"), groups=["x"] * 3)
    assert result.overall[["low", "high"]].isna().all(axis=None)


def test_it_repeats_from_its_seed_and_is_saved(tmp_path):
    result = ps.evaluate_topics(list("aabbc") * 9, list("abbbb") * 9)
    assert result == ps.evaluate_topics(list("aabbc") * 9, list("abbbb") * 9, seed=result.seed)
    ps.write_rds(result, tmp_path / "x.rds")
    assert ps.read_rds(tmp_path / "x.rds") == result


def test_a_sample_is_paired_by_name():
    predicted = pd.Series({"x.1": "1", "x.2": "2", "y.1": "", "y.2": "1"})
    result = ps.evaluate_topics(predicted, pd.Series({"y.1": 2.0, "x.2": 2.0, "x.1": 1.0}))
    assert result.confusion.to_numpy().tolist() == [[1, 0, 0], [0, 1, 1]]


def test_labels_that_are_no_topic():
    predicted, labels = ["a", "a", "a", "rest"], ["a", "b", "other", "a"]
    with pytest.warns(ps.PolisemiWarning, match='"b", "other" are never predicted'):
        assert ps.evaluate_topics(predicted, labels).overall.estimate["accuracy"] == 1 / 4
    nested = ps.dictionary({"a": {"a1": "x"}, "b": {"b1": "y"}})
    with pytest.warns(ps.PolisemiWarning, match='"other" are not topics, so they count as none'):
        result = ps.evaluate_topics(predicted, labels, dictionary=nested)
    assert result.overall.estimate["accuracy"] == 1 / 4
    assert result.topics.index.tolist() == ["a", "b", "rest"]


@pytest.mark.filterwarnings("ignore::polisemi.PolisemiWarning")
@given(st.lists(st.tuples(*[st.sampled_from(["a", "b", "c", None])] * 3), max_size=12))
def test_every_coded_row_counts(rows):
    predicted, labels, keywords = map(list, zip(("a", "a", "a"), *rows, strict=True))
    predicted, keywords = (
        [None if v == "c" else v for v in side] for side in (predicted, keywords)
    )
    result = ps.evaluate_topics(predicted, labels, dictionary=["a", "b"], keywords=keywords, seed=1)
    for column, f1, guesses in ("estimate", "f1", predicted), ("keywords", "keywords_f1", keywords):
        pairs = [(g or "c", label) for g, label in zip(guesses, labels, strict=True) if label]
        assert result.overall[column]["accuracy"] == np.mean([g == label for g, label in pairs])
        mentions = sum(pair.count("a") for pair in pairs)
        assert result.topics[f1]["a"] == pytest.approx(2 * pairs.count(("a", "a")) / mentions)
    assert result.confusion.to_numpy().sum() == len(pairs)


@pytest.mark.parametrize("dictionary", [None, ["tax", "war"]])
def test_a_row_coded_none_is_right_only_without_a_topic(dictionary):
    labels = ["tax", "None", "none of these", " "]
    result = ps.evaluate_topics(["tax", "tax", None, "tax"], labels, dictionary=dictionary)
    assert result.topics.precision["tax"] == 1 / 2
    assert result.confusion.loc["(none)", ["tax", "(none)"]].tolist() == [1, 1]


def test_a_label_in_another_case_is_not_taken_for_none():
    with pytest.raises(ValueError, match='"Tax" is not spelt as the topic "tax"'):
        ps.evaluate_topics(["tax", "war"], ["Tax", "war"], dictionary=["tax", "war"])


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (["t6", "t7"], [6, 7], r'none of the coded labels \("6", "7"\) is a topic \("t6", "t7"\)'),
        (pd.Series({"a": "x"}), pd.Series({"b": "x"}), 'only y has "b"'),
        (pd.Series({"a": "x"}), pd.Series(["x", "y"], ["a", "a"]), 'several labels for "a"'),
        (["x", "x"], ["x"], "equally long, got 2 and 1"),
        (["x"], [None], "every coded label is missing"),
        ([], [], "every coded label is missing"),
        (pd.DataFrame({"x": [1]}), ["x"], "must list classes"),
        (np.arange(3000), np.arange(3000), "the limit is 2,000"),
    ],
)
def test_bad_input(x, y, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ps.evaluate_topics(x, y)


def test_either_side_may_name_the_documents():
    named = pd.Series(list("aabb"), ["x.1", "x.2", "y.1", "y.2"])
    results = [
        ps.evaluate_topics(x, y, seed=1)
        for x, y in ((list("aaba"), named), (pd.Series(list("aaba"), named.index), list(named)))
    ]
    assert results[0].documents == 2
    assert results[0] == results[1]


def test_the_summary_of_rs_accuracy_skips_a_class_that_was_never_predicted():
    table = ps.accuracy(["a", "a"], ["a", "b"])
    undefined = pd.arrays.FloatingArray(table["precision"].to_numpy(), np.zeros(2, bool))
    assert ps.summary(table.assign(precision=undefined))["P"] == 0.25
