import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import polisemi as ps

MEASURES = ["precision", "recall", "f1"]


def test_measures_equal_scikit_learns_with_the_weights_of_the_design(units, coded):
    from sklearn.metrics import precision_recall_fscore_support

    rows = ps.coded_units(units, coded())
    expected = precision_recall_fscore_support(
        rows.code,
        rows.topic.astype(object).fillna("none"),
        labels=["tax", "war", "faith"],
        average=None,
        sample_weight=1 / rows.probability,
    )
    found = ps.evaluate_topics(units, coded(), keywords=units.topic)
    assert_allclose(found.topics[MEASURES].T, expected[:3])
    assert_allclose(found.overall.keywords, found.overall.estimate)
    assert found.confusion.to_numpy().sum() == pytest.approx(len(units), abs=8)
    assert (found.codes, found.agreement) == (200, None)


def test_intervals_hold_the_figures_of_all_units(units, coded):
    truth = ps.evaluate_topics(units, units.truth.tolist(), resamples=0).topics
    tables = [ps.evaluate_topics(units, coded(seed=seed)).topics for seed in range(10)]
    held = [truth[m].between(t[f"{m}_low"], t[f"{m}_high"]) for t in tables for m in MEASURES]
    assert np.mean(held) >= 0.93
    census = ps.evaluate_topics(units, coded(1500)).topics
    assert_allclose(census[[f"{m}_low" for m in MEASURES]], truth[MEASURES])


def test_the_coders_kappa_is_for_all_units(units, coded):
    def copies(ann):
        return [ann, ann.assign(code=ann.code.mask(ann.text.str.contains("1 on"), "war"))]

    every = copies(coded(1500))
    table = pd.DataFrame({"ann": every[0].code, "bo": every[1].code})
    found = ps.evaluate_topics(units, every).agreement
    assert found.kappa["(all)"] == pytest.approx(ps.fleiss_kappa(table))
    assert found.kappa["war"] == pytest.approx(ps.fleiss_kappa(table, by_label=True)["war"])
    assert found.agreement["(all)"] == pytest.approx((table.ann == table.bo).mean())
    ann, bo = copies(coded(300))
    sample = ps.evaluate_topics(units, [ann, bo[:150]]).agreement.loc["(all)"]
    assert sample.codes == 150
    assert 0.6 < sample.low < found.kappa["(all)"] < sample.high < 1
