"""Statements of one document are not independent: intervals, shrinkage and turning points."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import polisemi as ps


def statements(counts, name="country"):
    """Take counts of actors x documents x themes."""
    owner, document, topic = (np.repeat(i, counts.ravel()) for i in np.indices(counts.shape))
    return pd.DataFrame({"country": 0, name: owner, "doc_id": document, "topic": topic})


def documents(rng, truth, size):
    shares = np.array([rng.dirichlet(4 * own, size) for own in truth])
    return rng.multinomial(rng.geometric(1 / 15, shares.shape[:2]), shares)


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(1)
    return statements(documents(rng, rng.dirichlet([3, 2, 2], 6), 5))


@pytest.mark.parametrize("size", [10, 20])
def test_intervals_cover_the_truth_with_few_documents(size):
    rng = np.random.default_rng(size)
    truth = rng.dirichlet([3, 2, 1], 400)
    result, truth = ps.spectrum(statements(documents(rng, truth, size))), truth.ravel()
    table, naive = result.intervals(), replace(result, documents=None).intervals()
    assert 0.94 < ((table.lower <= truth) & (truth <= table.upper)).mean() < 0.985
    assert ((naive.lower <= truth) & (truth <= naive.upper)).mean() < 0.7
    assert (table.shrunken - truth).pow(2).mean() < (naive.shrunken - truth).pow(2).mean()


def test_intervals_are_those_of_topic_shares(frame):
    table, shares = ps.spectrum(frame).intervals(0.9), ps.topic_shares(frame, "country", level=0.9)
    expected = shares[["share", "low", "high", "clusters"]].to_numpy()
    assert table[["position", "lower", "upper", "documents"]].to_numpy() == pytest.approx(expected)


def test_the_trend_has_the_intervals_of_topic_shares(frame):
    dated = frame.assign(year=frame.doc_id % 2, doc_id=frame.doc_id + 10 * frame.country)
    shares = ps.topic_shares(dated, "year")[["share", "low", "high"]].to_numpy()
    assert ps.spectrum(dated).trend_intervals().iloc[:, :3].to_numpy() == pytest.approx(shares)


def test_saying_everything_twice_adds_no_certainty(frame):
    once, twice = (ps.spectrum(pd.concat([frame] * n, ignore_index=True)) for n in (1, 2))
    bounds = [x.intervals()[["lower", "upper"]].to_numpy() for x in (once, twice)]
    assert bounds[1] == pytest.approx(bounds[0])


def test_documents_on_one_theme_each_count_as_one_statement():
    topics = np.random.default_rng(2).integers(0, 2, 40)
    single = pd.DataFrame({"country": np.arange(40) % 8, "doc_id": range(40), "topic": topics})
    repeated = ps.spectrum(single.loc[single.index.repeat(7)].reset_index(drop=True))
    assert repeated.shrunken.to_numpy() == pytest.approx(ps.spectrum(single).shrunken, abs=0.005)


def test_one_document_gets_no_interval_and_the_reason(frame):
    table = ps.spectrum(frame, subset="country > 0 or doc_id == 0").intervals()
    assert table.loc[0, ["lower", "upper"]].isna().all(axis=None)
    assert table.loc[0, "note"].str.contains("one document").all()
    assert table.drop(0).lower.notna().all()
    assert set(table.drop(0).note) == {""}


def test_every_way_to_tell_documents_gives_the_same(frame):
    expected = ps.spectrum(frame).intervals()
    names = [f"s{document}.{i}" for i, document in enumerate(frame.doc_id)]
    for result in (
        ps.spectrum(frame.rename(columns={"doc_id": "speech"}), cluster="speech"),
        ps.spectrum(frame.rename(columns={"doc_id": "year"})),
        ps.spectrum(frame.drop(columns="doc_id").set_axis(names)),
    ):
        pd.testing.assert_frame_equal(result.intervals(), expected)
    with pytest.raises(ValueError, match=r"cluster is missing for \d+ statements"):
        ps.spectrum(frame.assign(speech=frame.doc_id.where(frame.doc_id > 0)), cluster="speech")


def test_a_period_has_the_answers_that_it_has_alone(frame):
    both = ps.spectrum(frame, period={"early": "doc_id < 3", "all": "doc_id >= 0"})
    alone = ps.spectrum(frame, subset="doc_id < 3").intervals()
    pd.testing.assert_frame_equal(both.during("early").intervals(), alone)
    pd.testing.assert_frame_equal(both.intervals().loc["early"], alone)


def test_a_model_brings_its_documents():
    texts = ps.corpus(["Tax it. Tax us. End war.", "End war. Tax it.", "Tax it. End war."])
    x = ps.dfm(ps.tokens(ps.corpus_reshape(texts.assign(party=list("aab")))))
    model = ps.textmodel_newsmap(x, ps.dfm_lookup(x, ps.dictionary({"tax": "tax", "war": "war"})))
    assert ps.spectrum(model, "party").intervals().documents.tolist() == [2, 2, 1, 1]


def test_a_spectrum_saved_without_documents_keeps_its_intervals():
    saved = ps.read_rds(Path(__file__).parents[2] / "r/r_files/format1_results.rds")["Spectrum"]
    table = saved.intervals()
    assert table.lower.tolist() == pytest.approx([0.312802, 0.092504, 0.312802, 0.092504], abs=1e-6)
    assert table.note.str.contains("count as independent").all()


def test_years_with_few_documents_make_no_turning_point():
    rng, found = np.random.default_rng(3), 0
    for _ in range(30):
        counts = documents(rng, np.tile([0.4, 0.6], (30, 1)), 40)
        counts[:10, 2:] = 0
        found += len(ps.spectrum(statements(counts, "year")).turning_points())
    assert found == 0
