"""What R cannot tell about the functions of a fitted model."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import polisemi as ps
from polisemi.interface.r_lists import RFormula
from polisemi.r.bridge import Request, receive
from polisemi.r.files import serialize

SAVED = ps.read_rds(Path(__file__).with_name("saved.rds"))
MODEL, DOCUMENTS, META = SAVED["prevalence"], SAVED["documents"], SAVED["meta"]
WHOLE = MODEL.with_documents(DOCUMENTS, META)


@cache
def effect():
    return ps.estimateEffect("~ party * year + era", WHOLE, nsims=2, seed=1)


def test_a_model_from_r_has_topics_but_needs_its_documents_for_words():
    assert (
        ps.topics(MODEL).tolist()
        == ps.topics(WHOLE).tolist()
        == MODEL.theta.idxmax(axis=1).tolist()
    )
    assert repr(ps.summary(MODEL)).startswith(
        "A topic model with 4 topics, 48 documents and a 40 word dictionary.\nTopic 1 Top Words:"
    )
    assert_allclose(ps.topic_shares(MODEL)["share"], MODEL.theta.mean())
    with pytest.raises(ValueError, match="with_documents"):
        ps.semantic_coherence(MODEL)
    assert_allclose(ps.semantic_coherence(WHOLE), ps.semanticCoherence(MODEL, DOCUMENTS))
    with pytest.raises(ValueError, match="other counts"):
        MODEL.with_documents([cells * [[1], [2]] for cells in DOCUMENTS.values()])


def test_a_dfm_in_any_order_of_features_stands_for_the_documents():
    shuffled = WHOLE.data[:, ::-1]
    assert ps.checkResiduals(MODEL, shuffled) == ps.checkResiduals(MODEL, DOCUMENTS)
    with pytest.raises(ValueError, match="48 documents, got 9"):
        ps.checkResiduals(MODEL, shuffled[:9])


def test_texts_are_found_by_name_in_a_larger_corpus():
    found = ps.findThoughts(WHOLE, ps.data_corpus_inaugural, 1, 1, where="party == 'left'")
    name = WHOLE.theta["topic1"][(META.party == "left").to_numpy()].idxmax()
    assert found.docs == {"Topic 1": list(ps.data_corpus_inaugural[[name]])}


@pytest.mark.parametrize("name", SAVED["results"])
def test_a_result_from_r_is_ours_and_survives_a_file(name, tmp_path):
    result = SAVED["results"][name]
    assert type(result).__module__.startswith("polisemi.models.stm")
    ps.write_rds(result, tmp_path / "again.rds")
    assert repr(ps.read_rds(tmp_path / "again.rds")) == repr(result)


def test_effects_from_r_give_its_summary():
    ours = ps.estimateEffect(
        "1:2 ~ party + s(year, 4)", WHOLE, nsims=2, seed=(stream := ps.RStream(1))
    )
    assert ps.compare(ours.parameters, SAVED["results"]["effect"].parameters)
    summary = ps.summary(SAVED["results"]["effect"], seed=stream)
    assert repr(summary) == repr(SAVED["results"]["summary"])


def test_r_may_pass_a_formula_through_the_bridge():
    given = [bytearray(serialize(value)) for value in (RFormula("c(2) ~ party"), MODEL, META)]
    request = Request("estimateEffect", given, ["", "", ""])
    request.run(bytearray(ps.RStream(1).state.astype(np.uint32).tobytes()), None)
    assert request.error is None
    expected = ps.estimateEffect("2 ~ party", MODEL, META, seed=1)
    assert ps.compare(receive(request.value).parameters, expected.parameters)


def test_a_drawn_seed_is_kept():
    first = ps.estimateEffect("1 ~ year", WHOLE, nsims=1)
    assert ps.compare(first, ps.estimateEffect("1 ~ year", WHOLE, nsims=1, seed=first.seed))


def test_flags_and_dates_give_the_effects_of_their_numbers():
    days = pd.to_datetime(META.year.astype(str))
    given = pd.DataFrame({"a": META.party == "left", "b": days})
    numbers = pd.DataFrame({"a": given.a * 1, "b": (days - pd.Timestamp("1970")).dt.days})
    for variable, method in ("a", "pointestimate"), ("b", "continuous"):
        found = [
            ps.textplot_estimateEffect(
                ps.estimateEffect("1 ~ a + b", MODEL, data, uncertainty="None"),
                variable,
                method=method,
                omit_plot=True,
            )["means"]
            for data in (given, numbers)
        ]
        assert_allclose(*found, atol=1e-8)


def test_bad_covariates_are_named():
    with pytest.raises(ValueError, match='"year" is missing for 1 document'):
        ps.estimateEffect("~ year", MODEL, META.assign(year=META.year.shift()))
    with pytest.warns(ps.PolisemiWarning, match='"twice" cannot be told apart'):
        ps.estimateEffect("~ length + twice", MODEL, META.assign(twice=META.length * 2), nsims=1)
    with pytest.raises(ValueError, match="counted from 1"):
        ps.estimateEffect("0:1 ~ year", WHOLE)
    with pytest.raises(ValueError, match='did you mean "left"'):
        ps.textplot_estimateEffect(effect(), "year", moderator="party", moderator_value="Left")


@pytest.mark.parametrize("seed", range(5))
def test_what_is_held_out_and_what_is_left_add_up(seed):
    counts = np.random.default_rng(seed).poisson(2, (12, 8))
    counts[:, 0] += 1
    x = ps.as_dfm(counts, featnames=list("abcdefgh"))
    held = ps.make_heldout(x, N=4, proportion=0.1 + seed / 6, seed=seed)
    total = ps.convertCorpus(held.documents, held.vocab).toarray()
    for row, (words, amounts) in zip(held.missing["index"], held.missing["docs"], strict=True):
        total[row - 1, words - 1] += amounts
    assert total.tolist() == counts.tolist()


def test_malformed_documents_are_named():
    with pytest.raises(
        ValueError, match='document "b" has a word that is not numbered from 1 to 2'
    ):
        ps.prepDocuments({"a": [[1], [1]], "b": [[3], [1]]}, ["x", "y"])
    with pytest.raises(ValueError, match='document "1" must be a matrix'):
        ps.prepDocuments(["some text"], ["x"])


def charts():
    results, both = SAVED["results"], {"moderator": "party", "moderator_value": ["left", "Right"]}
    change = {"method": "difference", "cov_value1": "late", "cov_value2": "early"}
    return {
        "summary": lambda: ps.textplot_stm(MODEL, labeltype="frex"),
        "labels": lambda: ps.textplot_stm(SAVED["content"], "labels"),
        "hist": lambda: ps.textplot_stm(MODEL, "hist"),
        "perspectives": lambda: ps.textplot_stm(SAVED["content"], "perspectives", topics=1),
        "points": lambda: ps.textplot_estimateEffect(effect(), "era", **both),
        "difference": lambda: ps.textplot_estimateEffect(
            effect(), "era", MODEL, labeltype="prob", n=5, **change
        ),
        "curves": lambda: ps.textplot_estimateEffect(effect(), "year", method="continuous", **both),
        "curve": lambda: ps.textplot_estimateEffect(results["effect"], "year", method="continuous"),
        "network": lambda: ps.textplot_topicCorr(ps.topicCorr(MODEL, cutoff=-0.3)),
        "search": lambda: ps.textplot_searchK(results["search"]),
        "select": lambda: ps.textplot_selectModel(results["select"]),
        "quality": lambda: ps.topicQuality(WHOLE),
    }


@pytest.mark.parametrize("name", charts())
def test_each_chart_shows_what_it_is_about(name):
    expected = {"search": "Residuals", "select": "runout[0]", "difference": "late less"}.get(
        name, "Topic 1"
    )
    assert expected in charts()[name]().to_json(validate=False)


def test_thoughts_are_picked_by_a_mask_as_by_a_query():
    mask = (META.party == "left").tolist()
    by_mask, by_query = (ps.findThoughts(WHOLE, where=how) for how in (mask, "party == 'left'"))
    assert ps.compare(by_mask, by_query)
