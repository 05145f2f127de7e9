"""Each of polisemi's own kinds of result, as a release saved it, still opens and works."""

from pathlib import Path

import pandas as pd
import pytest

import polisemi as ps
from polisemi.models.base import declared
from polisemi.r.files import serialize, unserialize
from polisemi.r.mapping import encode
from polisemi.r.mapping.kinds import KINDS

TEXTS = ps.corpus(
    ["Tax the bank. Cut the tax. End the war.", "The army is at war. Tax less. The bank fell."] * 2,
    docvars={"year": [1990, 1990, 1991, 1993], "party": list("abab")},
)
SEEDS = ps.dictionary({"economy": "tax", "defense": "war"})


def results():
    """What `format2_results.rds` was written from."""
    classification = ps.classify(TEXTS, SEEDS)
    hmm = classification.model
    book = ps.codebook({"money": "tax bank", "arms": "war army"})
    labels = ps.label_topics(hmm, book)
    sheets = [ps.coding_sheet(labels).assign(first=["money", name]) for name in ("arms", "money")]
    context = ps.formal_context(TEXTS)
    made = [
        *(classification, classification.classifier, hmm, hmm.call, book, labels, context),
        ps.expert_agreement(labels, sheets),
        ps.evaluate_topics(ps.predict(hmm), ps.predict(hmm), seed=1),
        ps.textmodel_dtm(hmm.data, 2, time="year", seed=1),
        ps.spectrum(hmm, actor="party"),
        ps.concept_lattice(context),
        ps.topic_effects(hmm, "~ party + year"),
    ]
    return {type(result).__name__: result for result in made}


@pytest.fixture(scope="module", params=["format1", "format2", "saved now"])
def saved(request, tmp_path_factory):
    path = Path(__file__).with_name("r_files") / f"{request.param}_results.rds"
    if request.param == "saved now":
        ps.write_rds(results(), path := tmp_path_factory.mktemp("saved") / "results.rds")
    return ps.read_rds(path)


def test_every_kind_opens_and_prints(saved, request):
    later = {"Effects"} if request.node.callspec.id == "format1" else set()
    assert {type(result).__name__ for result in saved.values() if repr(result)} | later == {
        *KINDS,
        *(kind.__name__ for kind in declared() if not kind.declaration.in_r),
    }


def test_a_model_that_got_an_attribute_in_r_keeps_it(saved):
    marked = encode(saved["SeededHmmModel"]).with_attributes({"comment": encode("Mine")})
    data = serialize(ps.RObject(marked))
    assert serialize(unserialize(data)) == data


def test_models_give_what_they_gave(saved):
    hmm, dtm, table = saved["SeededHmmModel"], saved["DtmModel"], saved["Classification"].topics
    pd.testing.assert_frame_equal(ps.predict(hmm, hmm.data, type="all"), hmm.probabilities)
    again = ps.predict(saved["Classifier"], TEXTS).topics
    pd.testing.assert_frame_equal(again, table, check_dtype=False)
    assert ps.predict(dtm, dtm.data).equals(ps.topics(dtm))


def test_results_give_what_they_gave(saved):
    hmm = saved["SeededHmmModel"]
    assert saved["Spectrum"].counts.to_numpy().sum() == ps.predict(hmm).count()
    assert saved["ConceptLattice"] == ps.concept_lattice(saved["FormalContext"])
    assert saved["ConceptLattice"].concepts["support"].tolist() == [4, 2, 2, 0]
    assert list(ps.coef(saved["TopicLabels"].apply(hmm))) == ["money", "arms"]
    assert ps.label_topics(hmm, saved["Codebook"]).table["label"].tolist() == ["money", "arms"]
    assert "economy" in ps.report_classification(saved["Classification"]).html
