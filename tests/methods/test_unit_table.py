"""The table of units says the same after pandas has read, filtered or shuffled it."""

from functools import cache
from io import StringIO

import numpy as np
import pandas as pd
import pytest

import polisemi as ps

SEEDS = ps.dictionary({"economy": "tax*", "defense": "war", "rights": "liberty"})
SHARES = pd.DataFrame(
    {
        "doc_id": ["a", "a", "b", "b"],
        "segment": [1, 2, 1, 2],
        "topic": ["tax", "war", "tax", None],
        "tax": [0.7, 0.2, 0.6, np.nan],
        "war": [0.2, 0.7, 0.3, np.nan],
        "rare": [0.1, 0.1, 0.1, np.nan],
        "year": [1, 1, 2, 2],
    }
)
MEANS = [[0.45, 0.45, 0.1], [0.6, 0.3, 0.1]]


def through_csv(table):
    return pd.read_csv(StringIO(table.to_csv(index=False)))


@cache
def classified(**options):
    return ps.classify(ps.data_corpus_inaugural[2:8], SEEDS, **options)


@pytest.mark.parametrize("name", ["gdp", "score", "text"])
@pytest.mark.parametrize("values", [[2.5, 2.5, 3.5, 3.5], [0.001] * 4, [0.0] * 4, [np.nan] * 4])
def test_a_docvar_right_after_the_shares_is_no_topic(name, values):
    table = SHARES.copy()
    table.insert(6, name, values)
    found = ps.prevalence(table, "year")
    assert found.columns.tolist() == ["tax", "war", "rare"]
    np.testing.assert_allclose(found, MEANS)


def test_shares_are_found_where_they_were_moved():
    moved = SHARES.assign(topic=["tax", "war", "rare", None]).iloc[:, ::-1]
    np.testing.assert_allclose(ps.prevalence(moved, "year").iloc[:, ::-1], MEANS)


@pytest.mark.parametrize("index", [["doc_id"], ["doc_id", "segment"]])
def test_documents_may_be_in_the_index(index):
    found = ps.smooth_topics(SHARES.set_index(index), 1)
    np.testing.assert_allclose(found, np.repeat(MEANS, 2, axis=0))


def test_a_table_with_no_rows_is_refused():
    with pytest.raises(ValueError, match="has no rows"):
        ps.formal_context(SHARES[:0])


def test_a_docvar_that_is_called_as_the_topic_is_no_score():
    table = pd.DataFrame({"topic": ["tax", None], "score": [0.9, None], "gdp": 2.5, "tax": 0.3})
    assert ps.prevalence(table, "tax").to_dict() == {"tax": {0.3: 0.5}}


def test_shares_are_found_after_labels():
    labels = ps.label_topics({"tax": "tax", "war": "war"}, ps.codebook({"A": "tax", "B": "war"}))
    table = ps.label_tables(labels, SHARES)["topics"]
    np.testing.assert_allclose(ps.prevalence(table, "year"), MEANS)


def test_a_docvar_called_score_can_split_the_units():
    np.testing.assert_allclose(ps.prevalence(SHARES.assign(score=SHARES.year), "score"), MEANS)


@pytest.mark.parametrize("names", [["1", "2"], ["text", "score"]])
def test_topics_may_be_called_by_numbers_or_as_columns(names):
    x = ps.dfm(ps.tokens(["tax tax war", "war war", "tax", ""])).assign(year=[1, 1, 2, 2])
    model = ps.textmodel_lda(x, 2, max_iter=100, seed=1).with_topic_names(names)
    found = ps.prevalence(through_csv(ps.unit_table(model)), "year")
    pd.testing.assert_frame_equal(found, ps.prevalence(model, "year"))


def test_numbered_topics_with_gaps_stay_whole_numbers():
    table = pd.DataFrame({"topic": [2, 10, None, 2], "year": 1})
    assert ps.prevalence(table, "year").to_dict("list") == {"2": [0.5], "10": [0.25]}


def test_results_for_a_shuffled_table_go_back_into_it():
    table = through_csv(ps.unit_table(classified(), scores=True))
    shuffled = table.sample(frac=1, random_state=1)
    pd.testing.assert_frame_equal(
        ps.smooth_topics(shuffled).sort_index(), ps.smooth_topics(table), check_index_type=False
    )
    assert ps.prevalence(shuffled, shuffled["Year"]).equals(ps.prevalence(table, "Year"))
    with pytest.raises(ValueError, match="index in another order"):
        ps.prevalence(shuffled, table["Year"])


def test_a_table_is_evaluated_as_its_classification():
    result = classified()
    table = through_csv(result.topics).assign(coded=result.keywords.array)
    found = ps.evaluate_topics(table, table["coded"], seed=1)
    expected = ps.evaluate_topics(result, table["coded"], seed=1)
    pd.testing.assert_frame_equal(found.overall, expected.overall)


@pytest.mark.parametrize(
    "options", [{"model": "newsmap"}, {"model": "newsmap", "exhaustive": True, "ignore": "rights"}]
)
def test_a_unit_that_was_left_without_a_topic_gets_none_later(options):
    result = classified(**options)
    own, table = ps.topics(result).array, ps.unit_table(result, scores=True)
    assert ps.topics(result, select=list(own.categories)).array.equals(own)
    for source in result, table:
        assert ps.smooth_topics(source, 0, type="top").array.equals(own)


def test_labels_are_given_to_the_units_of_new_texts():
    result = ps.predict(classified(), ps.data_corpus_inaugural[:2])
    labels = ps.label_topics(result, ps.codebook({"Money": "tax revenue", "Arms": "war army"}))
    assert len(ps.label_tables(labels, result)["topics"]) == len(result.topics)
    assert "topics" not in ps.label_tables(labels, result.classifier)


@pytest.mark.parametrize("measure", [ps.sizes, ps.frex_terms, ps.semantic_coherence])
def test_what_needs_the_documents_says_so_without_them(measure):
    with pytest.raises(ValueError, match="without its documents"):
        measure(classified().model.without_documents())
