"""The seed word workbench, against refitting. R's answers are in validation/cases/seeds.py."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from benchmarks import cap
from benchmarks.screening import in_table_7

TOKS = ps.tokens(["tax budget", "budget deficit", "war army", "army people", "people war", ""])
X = ps.dfm(TOKS)
SEEDS = ps.dictionary({"economy": "tax", "defense": "war"})

texts = st.lists(st.lists(st.sampled_from(["a", "ab", "b", "c", "d"]), max_size=6), min_size=1)
patterns = st.sampled_from(["a", "a*", "b", "*b", "c", "a b", "a* c", "b c d", "c d", "z"])
keyed = st.fixed_dictionaries({k: st.lists(patterns, min_size=1, max_size=3) for k in "xyz"})


def afe_of(x, toks, seeds, **options):
    return ps.afe(x, ps.dfm(ps.tokens_lookup(toks, seeds)), **options)


def hiding(seeds):
    """A dictionary in which a longer match hides those within it, as in geo_dictionary()."""
    plain = ps.dictionary(seeds)
    metadata = plain.metadata.with_settings(nested_scope="dictionary")
    return type(plain)(root=plain.root, metadata=metadata)


@pytest.mark.filterwarnings("ignore::polisemi.PolisemiWarning")
@settings(max_examples=40)
@given(texts, keyed, keyed, st.sampled_from([ps.dictionary, hiding]), st.sampled_from([0, 1]))
def test_changes_equal_refitting(words, seeds, candidates, make, smooth):
    toks = ps.tokens([" ".join(text) for text in [*words, ["a", "d"]]])
    x = ps.dfm(toks)

    def afe(**changed):
        return afe_of(x, toks, make(seeds | changed), smooth=smooth)

    table = ps.screen_seeds(x, toks, make(seeds), candidates, exhaustive=True, smooth=smooth)
    expected = [afe(**{t: [*seeds[t], s]}) - afe() for t, s in table[["topic", "seed"]].values]
    assert table.afe_change.tolist() == pytest.approx(expected, abs=1e-12)
    assert table.risky.tolist() == [change > 1e-12 for change in expected]

    own = ps.screen_seeds(x, toks, make(seeds), smooth=smooth)
    rests = [{t: [w for w in seeds[t] if w != s]} for t, s in own[["topic", "seed"]].values]
    assert own.afe_change.tolist() == pytest.approx([afe() - afe(**r) for r in rests], abs=1e-12)


def test_an_own_seed_is_risky_only_if_its_documents_are_unlike_its_topic():
    texts = ["war army soldiers", "army battle soldiers", "war battle soldiers"] * 30
    texts += ["thank president chair", "greet president chair", "march soldiers battle"] * 3
    toks = ps.tokens(texts)
    seeds = ps.dictionary({"war": ["war", "army"], "greeting": ["thank", "greet", "march"]})
    assert ps.screen_seeds(ps.dfm(toks), toks, seeds).query("risky").seed.tolist() == ["march"]


@pytest.mark.filterwarnings("ignore::polisemi.PolisemiWarning")
@settings(max_examples=40)
@given(texts, keyed)
def test_risky_own_seeds_by_brute_force(words, seeds):
    toks = ps.tokens([" ".join(text) for text in [*words, ["a", "d"]]])
    counts = np.asarray(x := ps.dfm(toks))

    def has(patterns):
        found = ps.tokens_lookup(toks, ps.dictionary({"key": ["zebra", *patterns]}))
        return ps.ntoken(found).to_numpy() > 0

    for row in ps.screen_seeds(x, toks, ps.dictionary(seeds)).itertuples():
        others = has([seed for seed in seeds[row.topic] if seed != row.seed])
        own, rest = counts[has([row.seed]) & ~others].sum(axis=0), counts[others].sum(axis=0)
        elsewhere = counts.sum(axis=0) - own
        likeness = sum(
            times * (inside / total - rest.sum() / elsewhere.sum())
            for times, inside, total in zip(own, rest, elsewhere, strict=True)
            if total
        )
        assert row.risky == (likeness < -1e-9)


def test_candidates_in_any_form():
    table = ps.screen_seeds(X, TOKS, SEEDS, {"economy": ["budget", "budget"], "defense": "army"})
    assert table.columns.tolist() == [
        "topic",
        "seed",
        "coverage",
        "probability",
        "afe_change",
        "risky",
    ]
    assert table.coverage.tolist() == [2 / 6, 2 / 6]
    for form in (table, ps.dictionary({"economy": "budget", "defense": "army"})):
        pd.testing.assert_frame_equal(ps.screen_seeds(X, TOKS, SEEDS, form), table)
    pd.testing.assert_frame_equal(ps.screen_seeds(X, TOKS, SEEDS, {}), table[:0])


@pytest.mark.parametrize(
    ("levels", "topic"), [(1, "home"), (2, "money"), ([1, 2], "home.money")], ids=str
)
def test_nested_dictionaries(levels, topic):
    nested = ps.dictionary({"home": {"money": "tax", "folk": "people"}, "away": {"arms": "war"}})
    grown = ps.add_seeds(nested, {topic: "deficit"}, levels=levels)
    assert grown.flat(levels)[topic][-1] == "deficit"
    assert grown.flat(2)["folk"] == ["people"]
    after, before = (ps.dictionary(d.flat(levels)) for d in (grown, nested))
    table = ps.screen_seeds(X, TOKS, nested, {topic: "deficit"}, levels=levels)
    assert table.afe_change[0] == pytest.approx(afe_of(X, TOKS, after) - afe_of(X, TOKS, before))


def test_coverage_counts_a_document_once():
    toks = ps.tokens(["Tax and taxes", "a free trade tax", "war tax", "peace"])
    seeds = ps.dictionary({"economy": ["tax*", "free trade"], "defense": ["war", "zebra"]})
    assert ps.seed_coverage(toks, seeds) == 0.75
    assert ps.seed_coverage(toks, seeds, by="topic").documents.tolist() == [3, 1]
    table = ps.seed_coverage(toks, seeds, by="seed")
    assert table.documents.tolist() == [3, 1, 1, 0]
    assert table.matches.tolist() == ["tax, taxes", "free trade", "war", ""]


@pytest.mark.parametrize(
    "call",
    [
        lambda seeds: ps.seed_coverage(TOKS, seeds),
        lambda seeds: ps.keyword_topics(TOKS, seeds),
        lambda seeds: ps.suggest_seeds(X, TOKS, seeds),
        lambda seeds: ps.screen_seeds(X, TOKS, seeds),
        lambda _: ps.screen_seeds(X, TOKS, SEEDS, {"economy": "war"}),
        lambda _: ps.add_seeds(SEEDS, {"economy": "war"}),
    ],
)
def test_a_seed_under_two_topics_is_named(call):
    with pytest.warns(ps.PolisemiWarning, match=r'"war" \((economy, defense|defense, economy)\)'):
        call(ps.dictionary({"economy": ["tax", "war"], "defense": "war"}))


def test_a_candidate_that_never_occurs_is_named():
    with pytest.warns(ps.PolisemiWarning, match='1 candidate matched nothing.*"zebra"'):
        table = ps.screen_seeds(X, TOKS, SEEDS, {"economy": "zebra"})
    assert table.dropna(axis=1).values.tolist() == [["economy", "zebra", 0, 0, False]]


@pytest.mark.parametrize(
    ("toks", "candidates", "message"),
    [
        (TOKS[:5], {"economy": "budget"}, 'x and toks .* only x has "text6"'),
        (TOKS[::-1], {"economy": "budget"}, "the order differs"),
        (TOKS, {"econmy": "budget"}, '"econmy": did you mean "economy"'),
        (TOKS, ["budget"], "a dict of topics and words"),
        (TOKS, pd.DataFrame({"word": ["a"]}), "needs the columns topic and seed"),
        (TOKS, pd.DataFrame({"topic": [None], "seed": ["a"]}), "row 1 of the candidates"),
        (X, {"economy": "budget"}, "toks must be a Tokens"),
    ],
)
def test_bad_input(toks, candidates, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ps.screen_seeds(X, toks, SEEDS, candidates)


def test_suggestions():
    texts = ["The tax on a farm", "A tax on farms", "No farm here", "The war of arms"]
    texts += ["A war to arm us", "Armenia has a tax", "The cold war", "a war tax budget 1990"]
    corpus = ps.corpus(texts * 30)
    toks = ps.tokens_remove(ps.tokens(corpus), ps.stopwords("en"))
    x = ps.dfm(toks)
    table = ps.suggest_seeds(x, toks, SEEDS, corpus=corpus, lines=2).set_index("seed")
    # "arm*" would find Armenia, and "budget" is as near to one topic as to the other.
    assert table.topic.to_dict() == {
        **dict.fromkeys(["farm*", "armenia"], "economy"),
        **dict.fromkeys(["arms", "arm", "us", "cold"], "defense"),
    }
    farm = table.loc["farm*"]
    assert (farm["rank"], farm.matches, farm.lean) == (2, "farm, farms", 2 / 3)
    assert (farm.coverage, farm.coverage_change) == (3 / 8, 1 / 8)
    assert farm.context == "No [farm] here\nNo [farm] here"
    grown = ps.add_seeds(SEEDS, {"economy": "farm*"})
    assert farm.afe_change == pytest.approx(afe_of(x, toks, grown) - afe_of(x, toks, SEEDS))
    assert ps.suggest_seeds(x, toks, grown, 1, language=None).seed.tolist() == ["armenia", "arms"]


@pytest.mark.parametrize("others", [{}, {"defense": "war"}])
def test_a_word_that_is_everywhere_is_no_seed_however_few_the_topics(others):
    texts = ["tax budget nation", "budget deficit", "war army nation"] * 30
    toks = ps.tokens(texts + [f"nation w{i % 20}" for i in range(400)])
    given = ps.dfm(toks), toks, ps.dictionary({"economy": "tax"} | others)
    assert ps.screen_seeds(*given, {"economy": ["budget", "nation"]}).risky.tolist() == [
        False,
        True,
    ]
    assert ps.suggest_seeds(*given).query("topic == 'economy'").seed.tolist() == ["budget"]


def test_suggestions_use_the_neighbouring_sentences():
    speeches = ["A tax. Hello. Free trade.", "A war. Hello. Big guns."] * 30
    toks = ps.tokens(ps.corpus_reshape(ps.corpus(speeches)), remove_punct=True)
    toks = ps.tokens_compound(toks, ps.phrase(["free trade", "big guns"]))
    assert ps.suggest_seeds(ps.dfm(toks), toks, SEEDS).seed.tolist() == ["free trade", "big guns"]
    assert ps.suggest_seeds(ps.dfm(toks), toks, SEEDS, m=0).empty
    with pytest.raises(ValueError, match="no seed occurs"):
        ps.suggest_seeds(ps.dfm(toks), toks, ps.dictionary({"a": "zebra"}))


@pytest.fixture(scope="module")
def coded():
    """Sentences whose words lean to their topics, a third of them not coded."""
    rng = np.random.default_rng(1)
    topics = rng.integers(3, size=300)
    words = [
        np.where(rng.random(n) < 0.6, t, rng.integers(3, size=n))
        for t, n in zip(topics, rng.integers(6, size=300), strict=True)
    ]
    toks = ps.tokens([" ".join(f"{'abc'[t]}{rng.integers(9)}" for t in text) for text in words])
    labels = pd.Series(np.array(list("abc"))[topics], ps.docnames(toks))
    seeds = ps.dictionary({"a": ["a0", "a1"], "b": ["b0", "b1"], "c": "zebra"})
    return ps.dfm(toks), toks, seeds, labels.sample(200, random_state=1)


MORE = {"a": ["a2", "b2", "a0"], "b": ["b3"], "c": ["c0", "c*"]}


def refitted(x, toks, seeds, labels):
    y = ps.dfm(ps.tokens_lookup(toks, seeds))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ps.PolisemiWarning)  # of topics that never occur
        topics = ps.predict(ps.textmodel_newsmap(x, y))
    scores = ps.evaluate_topics(topics, labels, dictionary=seeds, resamples=0)
    return [(y.row_sums() > 0).mean(), ps.afe(x, y), scores.overall.estimate["micro_f1"]]


def test_experiment_coverage(coded):
    x, toks, seeds, labels = coded
    runs = ps.experiment_coverage(*coded, sizes=[1, 5], runs=8, seed=1)
    figures = runs.set_index("size")[["coverage", "afe", "f1"]]
    assert figures.loc[5].to_numpy() == pytest.approx(np.tile(refitted(*coded), (8, 1)))
    pairs = [ps.dictionary({"a": a, "b": b, "c": "zebra"}) for a in seeds["a"] for b in seeds["b"]]
    possible = [pytest.approx(refitted(x, toks, pair, labels)) for pair in pairs]
    assert all(row in possible for row in figures.loc[1].to_numpy().tolist())
    assert figures.loc[1].f1.nunique() > 1

    drawn = ps.experiment_coverage(*coded, runs=2)
    assert drawn.equals(ps.experiment_coverage(*coded, runs=2, seed=drawn.attrs["seed"]))


def test_experiment_afe(coded):
    x, toks, seeds, labels = coded
    steps = ps.experiment_afe(x, toks, seeds, MORE, labels, runs=2, seed=1)
    assert steps.groupby("run").seed.agg(tuple).nunique() == 2
    for _, run in steps.groupby("run"):
        expected = np.array(
            [refitted(x, toks, ps.add_seeds(seeds, run[:n]), labels) for n in range(7)]
        )
        assert run[["coverage", "afe", "f1"]].to_numpy() == pytest.approx(expected[1:])
        assert run.filter(like="_change").to_numpy() == pytest.approx(np.diff(expected, axis=0))


def test_experiment_selection(coded):
    x, toks, seeds, labels = coded
    result = ps.experiment_selection(x, toks, seeds, MORE, labels)
    table = result["candidates"]
    assert 0 < table.risky.sum() < len(table)
    added = [table[:0], table, table[~table.risky], table[table.risky]]
    sets = [ps.add_seeds(seeds, rows) for rows in added]
    sets.insert(1, ps.dictionary(MORE))
    expected = np.array([refitted(x, toks, each, labels) for each in sets])
    assert result["sets"][["coverage", "afe", "f1"]].to_numpy() == pytest.approx(expected)
    alone = [refitted(x, toks, ps.add_seeds(seeds, table[i : i + 1]), labels)[2] for i in range(6)]
    assert table.f1_change.to_numpy() == pytest.approx(alone - expected[0, 2])
    assert result["topics"].dictionary["c"] == 0


def test_labels_outside_the_dictionary_are_named(coded):
    x, toks, seeds, labels = coded
    labelled = x.assign(coded=labels.reindex(ps.docnames(x)).fillna("other"))
    with pytest.warns(ps.PolisemiWarning, match='"other" are not topics, so they count as none'):
        runs = ps.experiment_coverage(labelled, toks, seeds, "coded", runs=1, seed=1)
    assert (runs.f1 < ps.experiment_coverage(*coded, runs=1, seed=1).f1).all()


def test_real_table_7(data):
    speeches = pd.read_parquet(data / "ungdc" / "ungdc.parquet").query("1991 <= year <= 2017")
    seeds, more = (
        ps.dictionary(file=data / "dictionaries" / f"un_{name}.yml")
        for name in ("knowledge", "candidates")
    )
    toks = ps.tokens(ps.corpus_reshape(ps.corpus(speeches)), remove_punct=True, remove_numbers=True)
    toks = ps.tokens_remove(ps.tokens_compound(toks, ps.add_seeds(seeds, more)), ps.stopwords("en"))
    table = ps.screen_seeds(
        ps.dfm_trim(ps.dfm(toks), min_termfreq=10), toks, seeds, more, exhaustive=True
    )
    assert (table.risky == list(map(in_table_7, table.topic, table.seed, strict=True))).sum() >= 64


def test_real_accuracy_equals_r(data):
    found = []
    for each in cap.load(data).values():
        smoothed = ps.smooth_topics(ps.textmodel_newsmap(each.dfm, each.y), type="top")
        for topics in (ps.keyword_topics(each.tokens, each.dictionary), smoothed):
            found.append(ps.evaluate_topics(topics, each.labels).overall.estimate["micro_recall"])
    assert np.round(found, 3).tolist() == [0.354, 0.622, 0.327, 0.551]


def test_no_suggested_glob_takes_another_topics_seed():
    toks = ps.tokens(["tax budget", "tax budgets", "war army", "war"] * 100 + ["war budgeted"])
    seeds = ps.dictionary({"economy": "tax", "defense": ["war", "budgeted"]})
    assert set(ps.suggest_seeds(ps.dfm(toks), toks, seeds).seed) == {"budget", "budgets", "army"}


def test_seeds_in_a_script_without_spaces_are_cut_as_the_texts_are():
    texts = ps.corpus(
        ["コンゴ民主共和国で選挙があった。", "印度尼西亚政府发表声明。", "US-led aid."]
    )
    seeds = ps.dictionary({"a": "コンゴ民主共和国", "b": "印度尼西亚*", "c": "us-led"})
    result = ps.classify(texts, seeds, language=None)
    assert result.coverage.coverage.tolist() == [1 / 3] * 3
    assert result.topics.topic.tolist() == ["a", "b", "c"]
    assert result.dictionary["c"] == ["us-led"]
    assert ps.classify(texts, result.dictionary, language=None).dictionary == result.dictionary


def test_a_seed_that_is_part_of_one_word_stays_whole():
    texts = ps.corpus(["民主主義を守る。", "巴勒斯坦人民。"])
    seeds = ps.dictionary({"a": "民主主*", "b": "巴勒斯*"})
    result = ps.classify(texts, seeds, language=None)
    assert result.topics.topic.tolist() == ["a", "b"]
    assert result.dictionary == seeds
