"""find_topics() with covariates, on texts whose shares are known."""

import numpy as np
import pandas as pd
import pytest

import polisemi as ps

WORDS = np.array([["tax", "budget", "bank", "wage"], ["war", "army", "navy", "tank"]])
OPTIONS = {"covariates": "~ party", "max_docfreq": 1, "seed": 1}


@pytest.fixture(scope="module")
def frame():
    chance, party = np.random.default_rng(1), np.resize(["left", "right"], 60)
    wars = chance.normal(np.where(party == "left", 0.2, 0.7), 0.15).clip(0, 1)
    words = WORDS[
        (chance.random((60, 60)) < wars[:, None]).astype(int), chance.integers(4, size=(60, 60))
    ]
    return pd.DataFrame({"text": list(map(" ".join, words)), "party": party, "war": wars})


def test_effects_are_those_of_estimate_effect_and_the_report_shows_them(frame):
    texts = pd.concat([frame, frame[:1].assign(text="It is.")], ignore_index=True)
    with pytest.warns(ps.PolisemiWarning, match='no word left: "text61"'):
        found = ps.find_topics(ps.corpus(texts), 2, **OPTIONS)
    shares = found.effects.predicted.set_index("topic").loc[found.model.phi["war"].idxmax()]
    np.testing.assert_allclose(shares["share"], frame.groupby("party")["war"].mean(), atol=0.1)
    assert shares["high"].iloc[0] < shares["low"].iloc[1]

    drawn = ps.summary(ps.estimateEffect("~ party", found.model, seed=1), seed=1)["tables"][0]
    own = found.effects.coefficients.query("topic == 'topic1'")
    np.testing.assert_allclose(own["estimate"], drawn["Estimate"], atol=0.002)
    np.testing.assert_allclose(own["se"], drawn["Std. Error"], rtol=0.03)
    assert "Predicted shares by party" in ps.report_topics(found).html


def test_parts_of_one_document_are_clustered(frame):
    parts = ps.corpus(frame.assign(doc_id=frame.index % 10), unique_docnames=False)
    effects = ps.find_topics(parts, 2, unit="rows", **OPTIONS).effects
    assert (effects.units, effects.clusters) == (60, 10)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"covariates": "~ pary"}, 'did you mean "party"'),
        ({"covariates": "~ gap"}, '"gap" is missing for 1 document .*text1'),
        ({"covariates": "~ war + I(2 * war)"}, "cannot be told apart"),
        ({"covariates": "~ party", "model": "lda"}, "covariates"),
        ({"model": "stm", "time": "war"}, "time"),
    ],
)
def test_a_fault_is_named_before_the_fit(frame, options, message):
    with pytest.raises(ValueError, match=message):
        ps.find_topics(ps.corpus(frame.assign(gap=frame["war"].shift())), 2, **options)
