"""Where the models go beyond R: checks on seeds, and results that repeat."""

from dataclasses import replace

import pytest

import polisemi as ps

TOKS = ps.tokens(["minimum wage rises tax", "army war"])
DFM = ps.dfm(TOKS)


def seeded(x, words, **options):
    seeds = ps.dictionary(words, tolower=False)
    return ps.textmodel_seededlda(x, seeds, **{"max_iter": 100, "seed": 1} | options)


def test_a_topic_without_seeds_is_refused():
    words = {"eco": ["tax", ""], "env": "climat*"}
    with pytest.raises(ValueError, match=r'topic "env" has no seed.*allow_unseeded=True'):
        seeded(DFM, words)
    with pytest.warns(ps.PolisemiWarning, match='1 seed matched nothing in the dfm: "climat'):
        assert list(seeded(DFM, words, allow_unseeded=True).phi.index) == ["eco", "env"]


def test_seeds_that_never_occur_get_one_warning():
    with pytest.warns(ps.PolisemiWarning, match='2 seeds.*"bank", "navy"') as caught:
        seeded(DFM, {"eco": ["tax", "bank"], "mil": ["war", "navy"]})
    assert len(caught) == 1


def test_newsmap_leaves_out_topics_that_never_occur_with_one_warning():
    y = ps.dfm(ps.tokens_lookup(TOKS, ps.dictionary({"eco": "tax", "env": "sea", "law": "act"})))
    with pytest.warns(ps.PolisemiWarning, match='2 topics.*"env", "law"') as caught:
        assert list(ps.textmodel_newsmap(DFM, y).model.index) == ["eco"]
    assert len(caught) == 1


def test_phrases_must_be_compounded():
    words = {"eco": "minimum wage", "mil": "war"}
    with pytest.raises(ValueError, match=r'"eco".*"minimum wage" is a phrase.*tokens_compound'):
        seeded(DFM, words)
    with pytest.warns(ps.PolisemiWarning, match=r'"minimum wage".*tokens_lookup'):
        ps.dfm_lookup(DFM, ps.dictionary(words))
    compounded = ps.dfm(ps.tokens_compound(TOKS, ps.dictionary(words)))
    assert seeded(compounded, words).seeds.sum(axis=1).tolist() == [1, 1]


def test_valuetype_and_case_are_honoured():
    x = ps.dfm(ps.tokens(["tax taxes bank", "War war army"]), tolower=False)

    def sums(words, **options):
        return seeded(x, words, **options).seeds.sum(axis=1).tolist()

    assert sums({"eco": "^tax", "mil": "army"}, valuetype="regex") == [2, 1]
    assert sums({"eco": "bank", "mil": "War"}, case_insensitive=False) == [1, 1]
    with pytest.warns(ps.PolisemiWarning):
        assert sums({"eco": "tax*", "mil": "army"}, valuetype="fixed", allow_unseeded=True) == [
            0,
            1,
        ]


def test_topics_breaks_ties_the_same_way_every_time():
    x = ps.dfm(ps.tokens({"a": "tax tax tax", "b": "war war war", "c": "tax war"}))
    model = seeded(x, {"eco": "tax", "mil": "war"}, weight=1)
    assert model.theta.loc["c"].tolist() == [0.5, 0.5]
    assert len({ps.topics(model)["c"] for _ in range(20)}) == 1
    assert {ps.topics(model, seed=seed)["c"] for seed in range(20)} == {"eco", "mil"}
    assert ps.topics(replace(model, stream=None))["c"] == "eco"


def test_fractional_counts_are_refused():
    with pytest.raises(ValueError, match=r'whole counts, but "minimum" has 0\.5'):
        ps.textmodel_lda(replace(DFM, matrix=DFM.matrix / 2), 2)


def test_a_dfm_without_tokens_is_refused():
    with pytest.raises(ValueError, match="no tokens"):
        ps.textmodel_lda(ps.dfm_trim(DFM, min_termfreq=9), 2)


def test_a_drawn_seed_is_kept_and_repeats_the_fit():
    x = ps.dfm(ps.tokens(ps.data_corpus_inaugural[1]))
    model = ps.textmodel_lda(x, 3, max_iter=100)
    assert ps.textmodel_lda(x, 3, max_iter=100, seed=model.seed).phi.equals(model.phi)


def test_newsmap_names_the_documents_that_differ():
    with pytest.raises(ValueError, match='only x has "text2" and only y has "other"'):
        ps.textmodel_newsmap(DFM, DFM.with_docnames(["text1", "other"]))


def test_newsmap_takes_the_first_of_tied_classes():
    toks = ps.tokens(["tax", "war", "tax war"])
    y = ps.dfm(ps.tokens_lookup(toks, ps.dictionary({"b": "tax", "a": "war"})))
    assert ps.predict(ps.textmodel_newsmap(ps.dfm(toks), y)).tolist() == ["b", "a", "b"]


def test_r_stream():
    assert ps.RStream(1234).index(2147483647) + 1 == 488349520  # sample.int(2147483647, 1)
