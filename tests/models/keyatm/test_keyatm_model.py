"""keyATM's models as R saved them, and what is done with them that R cannot check."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.models.keyatm.intervals import intervals

SAVED = ps.read_rds(Path(__file__).with_name("fitted.rds"))
DOCS = SAVED.pop("docs")
BASE, COV, HMM = SAVED["base"], SAVED["cov"], SAVED["hmm"]
NEW = ps.dfm(ps.tokens(["tax tax jobs zebra", "zebra", "war army peace"]))


@pytest.mark.parametrize("name", SAVED)
def test_each_model_is_saved_with_and_without_its_documents(name, tmp_path):
    model = replace(SAVED[name], foreign=None)
    expected = ps.predict(model, NEW, type="all")
    for kept in model, model.without_documents(), model.applied(NEW):
        ps.write_rds(kept, tmp_path / "model.rds")
        again = ps.read_rds(tmp_path / "model.rds")
        assert ps.compare(again, kept)
        pd.testing.assert_frame_equal(ps.predict(again, NEW, type="all"), expected)


def test_a_model_from_r_knows_its_words_only_if_they_were_kept():
    assert ps.as_matrix(BASE.data).loc["a", ["tax", "war"]].tolist() == [2, 0]
    assert ps.verify(BASE)
    assert ps.unit_table(COV)["doc_id"].tolist() == [f"text{i + 1}" for i in range(8)]
    np.testing.assert_allclose(COV.unit_tokens().sum(axis=1), COV.doc_lens)
    with pytest.raises(ValueError, match="without its documents"):
        ps.semantic_coherence(COV)


def test_a_model_that_keeps_its_words_keeps_its_docvars_and_empty_documents(tmp_path):
    with pytest.warns(ps.PolisemiWarning, match="text2"):
        model = ps.keyATM(
            ps.dfm_remove(NEW, "zebra").assign(n=[1, 2, 3]),
            "base",
            1,
            ["tax"],
            keep="W",
            options={"iterations": 5},
        )
    ps.write_rds(model, tmp_path / "model.rds")
    table = ps.unit_table(ps.read_rds(tmp_path / "model.rds"))
    assert (len(model.theta), table["n"].tolist()) == (2, [1, 2, 3])
    assert table["topic"].isna().tolist() == [False, True, False]


def test_new_documents_get_their_topics_and_one_of_unknown_words_none():
    assert ps.predict(BASE, NEW).astype(object).fillna("").tolist() == [
        "1_economy",
        "",
        "2_defense",
    ]
    with pytest.raises(ValueError, match="burn_in"):
        ps.predict(COV, NEW, burn_in=1)


def test_one_token_is_shared_by_bayes_rule():
    model = replace(BASE, options=BASE.options | {"use_weights": 0})
    chance = model.phi["school"] * model.alpha
    expected = (chance / chance.sum() + model.alpha) / (1 + model.alpha.sum())
    found = ps.predict(model, ps.dfm(ps.tokens("school")), type="all")
    np.testing.assert_allclose(found.iloc[0], expected)


@settings(max_examples=15)
@given(st.lists(st.lists(st.sampled_from(BASE.vocab), max_size=8), min_size=2, max_size=5))
def test_a_new_document_does_not_depend_on_the_others(words):
    x = ps.dfm(ps.tokens(list(map(" ".join, words))))
    shares = ps.predict(HMM, x, type="all")
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    np.testing.assert_allclose(ps.predict(HMM, x[-1:], type="all"), shares.tail(1))


@settings(max_examples=30)
@given(st.lists(st.integers(0, 50), min_size=10, max_size=30))
def test_no_interval_of_as_many_draws_is_shorter_than_the_hdi(values):
    draws = np.array(values, float)
    low, _, high = intervals(draws[:, None], 0.5, "hdi", "mean").iloc[0]
    needed = np.ceil(len(draws) / 2) + 1
    holding = [b - a for a in draws for b in draws if ((a <= draws) & (draws <= b)).sum() >= needed]
    assert high - low == min(holding)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ps.predict(COV, ps.covariates_get(COV).drop(columns="year")), 'no column "year"'),
        (lambda: ps.predict(COV, ps.covariates_get(COV).assign(year=np.nan)), 'missing .* "year"'),
        (lambda: ps.by_strata_DocTopic(COV, "party", ["a", "b"]), '"partyright"'),
        (lambda: ps.by_strata_TopicWord(BASE, NEW, list("abc")), "that the model was fitted to"),
        (lambda: ps.plot_alpha(BASE, show_topic="economy"), '"1_economy"'),
        (lambda: ps.plot_timetrend(HMM, time_index_label=[1, 2]), "each of 8 documents"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_every_plot_is_drawn_with_its_topics(tmp_path):
    strata = ps.by_strata_DocTopic(COV, "partyright", ["left", "right"])
    days = pd.to_datetime(["2001-01-01", "2002-01-01", "2003-01-01", "2005-01-01"]).repeat(2)
    charts = [
        ps.visualize_keywords(DOCS, {"defense": ["war", "army"]}),
        ps.plot_alpha(HMM),
        ps.plot_pi(BASE),
        ps.plot_topicprop(BASE),
        ps.plot_timetrend(HMM, time_index_label=days),
        ps.plot_strata_doctopic(strata),
        ps.plot_strata_doctopic(strata, by="covariate"),
    ]
    for chart in charts:
        ps.save_plot(chart, tmp_path / "plot.svg")
        assert "defense" in (tmp_path / "plot.svg").read_text("utf-8")


def test_a_classification_leaves_units_without_a_topic_and_takes_new_ones(tmp_path):
    texts = ["Taxes fund the budget.", "The army won the war.", "Thank you, dear friends."] * 20
    seeds = ps.dictionary({"economy": "tax*", "defense": "war"})
    result = ps.classify(
        ps.corpus([*texts, "It is."]), seeds, model="keyatm", residual=1, max_iter=100, seed=1
    )
    assert result.topics["topic"].tolist() == ["economy", "defense", np.nan] * 20 + [np.nan]
    assert "keyATM (Eshima" in ps.report_classification(result).html
    assert ps.verify(result)
    assert result.model.alpha == pytest.approx([1 / 3] * 3)
    ps.write_rds(result.classifier, tmp_path / "model.rds")
    with pytest.raises(ValueError, match="verify the whole model"):
        ps.verify(tmp_path / "model.rds")
    new = ps.corpus(["A tax, and more taxes.", "The army won.", "Dear friends!"])
    again = ps.predict(ps.read_rds(tmp_path / "model.rds"), new)
    assert again.topics["topic"].tolist() == ["economy", "defense", np.nan]
    with (
        pytest.raises(ValueError, match='no seed of "farming" occurs'),
        pytest.warns(match="wheat"),
    ):
        ps.classify(new, ps.dictionary({"economy": "tax*", "farming": "wheat"}), model="keyatm")


def test_a_topic_that_strays_from_its_seeds_is_named():
    texts = [" ".join(f"w{i}x{j}" for j in range(30)) for i in range(2)] * 30
    seeds = ps.dictionary({"rare": "zebra", "common": "w1x*"})
    x = ps.corpus([*texts, "zebra"])
    with pytest.warns(ps.PolisemiWarning, match='no seed of "rare" is among'):
        ps.classify(x, seeds, model="keyatm", exhaustive=True, language=None, max_iter=20, seed=1)
