import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import polisemi as ps


def weights(units, weight):
    sizes = units.groupby("doc_id").text.transform("size")
    return {"unit": sizes * 0 + 1, "word": units.text.str.split().str.len(), "document": 1 / sizes}[
        weight
    ]


def by_hand(units, column, by, weight):
    flags = pd.get_dummies(units[column])[["tax", "war", "faith"]].mul(
        weights(units, weight), axis=0
    )
    groups = [units[name] for name in by]
    totals = weights(units, weight).groupby(groups).sum()
    return flags.groupby(groups).sum().div(totals, axis=0).to_numpy().ravel()


@pytest.mark.parametrize("weight", ["unit", "word", "document"])
def test_shares_are_weighted_means_of_labels_or_of_all_codes(units, coded, weight):
    found = ps.topic_shares(units, ["party", "year"], weight=weight)
    assert list(found)[:7] == ["party", "year", "topic", "share", "low", "high", "n"]
    assert_allclose(found.share, by_hand(units, "topic", ["party", "year"], weight))
    assert set(found.basis) == {"labels, uncorrected"}
    census = ps.topic_shares(units, "party", coded=coded(1500), weight=weight)
    for column in "share", "low", "high":
        assert_allclose(census[column], by_hand(units, "truth", ["party"], weight), atol=1e-9)


def test_repeating_each_sentence_does_not_narrow_an_interval(units):
    once, often = (ps.topic_shares(t[["doc_id", "topic"]]) for t in (units, pd.concat([units] * 5)))
    assert_allclose(often[["low", "high"]], once[["low", "high"]])


def test_one_cluster_gets_no_interval_but_the_reason(units):
    found = ps.topic_shares(units, "party", cluster="party")
    assert found[["low", "high"]].isna().all(axis=None)
    assert found.note.str.contains("one cluster").all()


def test_a_topic_that_a_group_lacks_may_still_occur(units):
    units.loc[units.party == "left", "topic"] = np.nan
    left = ps.topic_shares(units, "party").query("party == 'left'")
    assert (left.share == 0).all()
    assert left.high.between(0.001, 0.2).all()


def test_a_topic_model_gives_its_mean_theta_without_empty_documents():
    x = ps.dfm(ps.tokens(["tax tax war", "war war", "", "tax"]))
    model = ps.textmodel_lda(x, 2, max_iter=100, seed=1)
    found = ps.topic_shares(model)
    assert_allclose(found.share, model.theta.iloc[[0, 1, 3]].mean())
    assert (found.n[0], found.basis[0]) == (3, "mean theta, uncorrected")


def test_groups_may_be_crossed_as_in_groupby(units):
    expected = ps.topic_shares(units, ["party", "year"])
    table = units[["party", "year"]]
    for by in ["party", units.year], [units.party, units.year], table, table.columns:
        assert ps.topic_shares(units, by).equals(expected)


def test_groups_may_be_missing_given_as_values_or_called_as_a_column(units):
    units["n"] = units.party.where(units.party != "left")
    for by in "n", units.n:
        found = ps.topic_shares(units, by)
        assert found.n_input.isna().sum() == 3
        assert found.n.sum() == 3 * len(units)
    with pytest.raises(ValueError, match='did you mean "party"'):
        ps.topic_shares(units, ["year", "partie"])


def test_corrected_intervals_hold_the_truth_where_labels_miss_it(units, coded):
    truth = by_hand(units, "truth", ["party"], "unit")
    tables = [ps.topic_shares(units, "party", coded=coded(seed=s)) for s in range(20)]
    assert np.mean([(t.low <= truth) & (truth <= t.high) for t in tables]) >= 0.93
    assert_allclose(np.mean([t.share for t in tables], axis=0), truth, atol=0.02)
    assert abs(ps.topic_shares(units, "party").share - truth).max() > 0.07


def test_a_group_with_few_codes_gets_a_wide_interval(units, coded):
    found = ps.topic_shares(units, "doc_id", coded=coded(40))
    assert found.coded.sum() == 3 * 40
    assert (found.query("coded == 0")[["low", "high"]] == [0, 1]).all(axis=None)
    assert found.query("coded == 0").note.str.contains("no coded unit").all()
    assert found.query("coded <= 3").eval("high - low").min() > 0.3
    assert found.eval("low <= share <= high").all()


def test_refitting_learns_from_codes_but_never_from_a_units_own(units, coded):
    sheet = coded()
    better = ps.refit_topics(units, sheet)
    right = [(t.topic.astype(object).fillna("none") == units.truth).mean() for t in (units, better)]
    assert right[1] > right[0] + 0.05
    sheet.loc[0, "code"] = "faith" if sheet.code[0] != "faith" else "tax"
    moved = (ps.refit_topics(units, sheet).faith - better.faith).abs() > 0
    assert moved.mean() > 0.8
    assert not moved[units.text == sheet.text[0]].item()
