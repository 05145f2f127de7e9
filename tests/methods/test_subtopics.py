"""Passages, and the second stage of topic modelling."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps

WORDS = {"talks": "israel truce treaty", "war": "israel bomb raid", "tax": "tax bank wage"}
KINDS = np.array(list(WORDS) * 20)
TEXTS = ps.corpus([f"{WORDS[kind]} " * 3 for kind in KINDS], docvars={"kind": KINDS})
X = ps.dfm(ps.tokens(TEXTS))
SEEDS = ps.dictionary({"region": "israel", "economy": "tax"})
SUBSEEDS = ps.dictionary({"peace": "truce", "conflict": "bomb"})
FIT = {"max_iter": 100, "seed": 1}


@settings(max_examples=30)
@given(st.lists(st.lists(st.integers(1, 9)), min_size=1, max_size=4), st.integers(1, 30))
def test_passages_keep_every_sentence_whole_and_in_its_text(lengths, size):
    texts = [" ".join(f"Go{' on' * n}." for n in text) for text in lengths]
    parts = ps.corpus_passages(ps.corpus(texts, docvars={"row": range(len(texts))}), size)
    for row, text in enumerate(texts):
        own = list(parts[ps.docvars(parts, "row") == row])
        assert " ".join(own) == text
        assert all(
            part.endswith(".") and len(part.split()) <= 1.5 * size + 10 for part in own if text
        )
        assert len(own) <= max(round(len(text.split()) / size), 1)


def test_passages_count_words_without_spaces_and_pass_for_paragraphs():
    parts = ps.corpus_passages(ps.corpus({"a": "我们需要和平。" * 4}), 6)
    assert ps.as_character(parts).to_dict() == dict.fromkeys(
        ["a.1", "a.2"], "我们需要和平。 我们需要和平。"
    )
    assert ps.corpus_reshape(parts, "paragraphs") == parts
    with pytest.raises(ValueError, match="already cut into sentences"):
        ps.corpus_passages(ps.corpus_reshape(parts))


def test_passages_never_join_two_speakers_of_one_document():
    turns = ps.corpus(["Yes.", "No."], docnames=["a", "a"], unique_docnames=False)
    assert list(ps.corpus_passages(turns)) == ["Yes.", "No."]


@pytest.mark.parametrize(
    ("first", "newdata"),
    [
        (lambda: ps.textmodel_seededlda(X, SEEDS, **FIT), None),
        (lambda: ps.textmodel_seededlda(X[:30], SEEDS, **FIT), X),
        (lambda: ps.textmodel_newsmap(X, ps.dfm_lookup(X, SEEDS)), None),
        (lambda: ps.classify(TEXTS, SEEDS, unit="documents"), None),
    ],
)
def test_from_two_stages_to_a_spectrum_and_back_to_the_texts(first, newdata):
    second = ps.subtopics(first(), "region", dictionary=SUBSEEDS, newdata=newdata, **FIT)
    assert "tax" not in second.phi.columns
    result = ps.spectrum(second, actor="kind", texts=TEXTS)
    assert result.counts.T.to_dict("list") == {"talks": [20, 0], "war": [0, 20]}
    assert set(result.statements("war").text) == {"israel bomb raid " * 3}


def test_unseeded_subtopics_are_lda_on_the_topic_s_documents():
    first = ps.textmodel_seededlda(X, SEEDS, **FIT)
    expected = ps.textmodel_lda(ps.dfm_trim(X[KINDS != "tax"]), 2, **FIT)
    assert ps.subtopics(first, "region", 2, **FIT).theta.equals(expected.theta)


def test_new_documents_without_known_words_have_no_topic():
    first = ps.textmodel_seededlda(X, SEEDS, **FIT)
    new = ps.dfm(ps.tokens(["unheard of", "bomb raid israel", "wage"]))
    assert ps.docnames(ps.subtopics(first, "region", 2, newdata=new, **FIT).data) == ["text2"]
    with pytest.raises(ValueError, match='no document has the topic "economy"'):
        ps.subtopics(first, "economy", newdata=new[:2])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"topic": "regoin"}, 'no topic "regoin": did you mean "region"'),
        ({"k": 2, "dictionary": SUBSEEDS}, "k or dictionary, not both"),
        ({"residual": 2}, "residual needs a dictionary"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        ps.subtopics(ps.textmodel_seededlda(X, SEEDS, **FIT), **{"topic": "region"} | options)
