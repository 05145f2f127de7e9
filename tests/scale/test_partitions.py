"""A partitioned corpus gives exactly what one process gives. These tests run Dask on threads."""

import subprocess
import sys
import warnings
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.models.hmm import chain
from polisemi.objects.equality import same
from polisemi.scale import frames, parquet

dd = pytest.importorskip("dask.dataframe")
pytestmark = pytest.mark.filterwarnings("ignore:.*matched nothing")

SPEECHES = ps.data_corpus_inaugural[-12:]
SEEDS = ps.dictionary(
    {
        "economy": ["tax*", "econom*", "jobs", "free trade"],
        "war": ["war", "peace*", "enem*", "united nations"],
        "faith": ["god", "pray*", "faith"],
    }
)
CANDIDATES = {"economy": ["work*", "people"], "war": ["world", "war", "freedom"]}


def cleaned(x):
    toks = ps.tokens(ps.corpus_reshape(x), remove_punct=True)
    toks = ps.tokens_remove(ps.tokens_compound(toks, SEEDS), ps.stopwords("en"))
    return toks, ps.dfm_trim(ps.dfm(toks), min_termfreq=2), ps.dfm(ps.tokens_lookup(toks, SEEDS))


@pytest.fixture(scope="module")
def whole():
    return cleaned(SPEECHES)


@pytest.fixture(scope="module")
def parted():
    return tuple(x.persist() for x in cleaned(ps.partition(SPEECHES, 5)))


def gathered(x):
    return x.compute() if isinstance(x, ps.Partitioned) else x


def check_equal(found, expected):
    found = gathered(found)
    if isinstance(expected, dict):
        for key in expected:
            check_equal(found[key], expected[key])
    elif isinstance(expected, pd.DataFrame):
        pd.testing.assert_frame_equal(found, expected, check_exact=True)
    elif isinstance(expected, pd.Series):
        pd.testing.assert_series_equal(found, expected, check_exact=True)
    else:
        assert same(found, expected)


def check_same_model(found, expected):
    for field in fields(expected):
        check_equal(getattr(found, field.name), getattr(expected, field.name))


LOOKED_FOR = ps.dictionary({"A": ["tax*", "war tax"], "b": ["the"], "a": ["War"], "c": ["no"]})
ON_TOKENS = [
    lambda x: ps.tokens(x, remove_punct=True, padding=True),
    lambda x: ps.tokens_remove(x, "the", padding=True),
    lambda x: ps.tokens_keep(x, ["tax*", "war"], window=1),
    lambda x: ps.tokens_select(x, min_nchar=4, startpos=2),
    lambda x: ps.tokens_compound(x, ps.phrase("war tax*")),
    lambda x: ps.tokens_lookup(x, LOOKED_FOR),
    lambda x: ps.tokens_lookup(x, LOOKED_FOR, nomatch="other", capkeys=True),
    lambda x: ps.tokens_lookup(x, LOOKED_FOR, exclusive=False),
    lambda x: ps.tokens_lookup(x, LOOKED_FOR, append_key=True),
    lambda x: ps.tokens_replace(x, ["war"], ["peace"]),
    lambda x: ps.tokens_trim(x, min_termfreq=2),
    lambda x: ps.tokens_trim(x, max_docfreq=0.5, docfreq_type="prop", padding=True),
    lambda x: ps.tokens_ngrams(x, [1, 2]),
    lambda x: ps.tokens_skipgrams(x, 2, [0, 1]),
    lambda x: ps.tokens_split(x, "-"),
    ps.tokens_tolower,
    ps.tokens_toupper,
    ps.tokens_wordstem,
]
ON_DFM = [
    lambda x: ps.dfm_trim(x, min_termfreq=2),
    lambda x: ps.dfm_trim(x, min_docfreq=2, docfreq_type="rank"),
    lambda x: ps.dfm_remove(x, "tax*", padding=True),
    lambda x: ps.dfm_keep(x, ["war", "the"]),
    lambda x: ps.dfm_lookup(x, LOOKED_FOR, nomatch="other"),
    lambda x: ps.dfm_lookup(x, LOOKED_FOR, exclusive=False),
    lambda x: ps.dfm_match(x, ["war", "new", "the"]),
    lambda x: ps.dfm_replace(x, ["war"], ["tax"]),
    lambda x: ps.dfm(x, remove_padding=True),
    ps.dfm_toupper,
    ps.dfm_wordstem,
]
WORDS = ["tax", "Taxes", "war", "War", "the", "pro-war", "é", ". The", "!", "\n\n"]
TEXTS = st.lists(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join), max_size=6)


@settings(max_examples=100)
@given(
    TEXTS,
    st.integers(1, 5),
    st.sampled_from(["documents", "sentences", "paragraphs"]),
    st.lists(st.sampled_from(ON_TOKENS), max_size=2),
    st.booleans(),
    st.lists(st.sampled_from(ON_DFM), max_size=2),
)
@pytest.mark.filterwarnings("ignore:a dfm of single words")
def test_any_chain_of_verbs_gives_the_same_objects(texts, count, unit, on_tokens, lower, on_dfm):
    x = ps.corpus([*texts, "war"]).assign(number=np.arange(len(texts) + 1))
    both = x, ps.partition(x, count)
    first = [lambda x: ps.corpus_reshape(x, unit), ps.tokens]
    for verb in [*first, *on_tokens, lambda x: ps.dfm(x, tolower=lower), *on_dfm]:
        both = tuple(map(verb, both))
        assert both[1].compute() == both[0]
    for verb in (ps.featnames, ps.featfreq, ps.docfreq, ps.ndoc, ps.ntoken, ps.docvars):
        check_equal(verb(both[1]), verb(both[0]))


def test_sentences_join_up_again_and_features_are_listed(whole, parted):
    x = ps.corpus_reshape(ps.corpus_reshape(ps.partition(SPEECHES, 3)), "documents")
    assert x.compute() == ps.corpus_reshape(ps.corpus_reshape(SPEECHES), "documents")
    assert ps.types(parted[0]) == ps.types(whole[0])
    check_equal(ps.topfeatures(parted[1], 5), ps.topfeatures(whole[1], 5))
    check_equal(ps.docfreq(parted[1], threshold=1), ps.docfreq(whole[1], threshold=1))
    check_equal(ps.docid(parted[1]), ps.docid(whole[1]))


@pytest.mark.parametrize(
    ("fit", "options"),
    [
        (ps.textmodel_newsmap, {}),
        (ps.textmodel_newsmap, {"label": "max", "boolean": True, "entropy": "global"}),
        (ps.textmodel_newsmap, {"entropy": "average"}),
        (ps.textmodel_wordmap, {"residual": True, "entropy": "local"}),
        (ps.textmodel_seededhmm, {}),
        (ps.textmodel_seededhmm, {"stickiness": 0, "boolean": True, "label": "max"}),
    ],
)
def test_models_are_the_same_to_the_last_bit(whole, parted, fit, options):
    found, expected = fit(*parted[1:], **options), fit(*whole[1:], **options)
    check_same_model(found, expected)
    check_equal(ps.predict(found, type="all"), ps.predict(expected, type="all"))
    ranked = {"rank": 2, "confidence": True}
    check_equal(
        ps.predict(expected, ps.dfm(parted[0]), **ranked),
        ps.predict(found, ps.dfm(whole[0]), **ranked),
    )
    check_equal(ps.smooth_topics(found, 2), ps.smooth_topics(expected, 2))


@pytest.mark.parametrize("fit", [ps.textmodel_newsmap, ps.textmodel_seededhmm])
def test_a_model_is_saved_without_its_documents(whole, parted, fit, tmp_path):
    ps.write_rds(fit(*parted[1:]).without_documents(), tmp_path / "model.rds")
    saved = ps.read_rds(tmp_path / "model.rds")
    seeds = {"y": whole[2]} if fit is ps.textmodel_seededhmm else {}  # of which some are too rare
    check_equal(ps.predict(saved, whole[1], **seeds), ps.predict(fit(*whole[1:])))


@pytest.mark.parametrize("fit", [ps.textmodel_newsmap, ps.textmodel_seededhmm])
def test_a_models_methods_answer_as_in_one_process(whole, parted, fit):
    found, expected = (fit(*x[1:]).with_topic_names(list("abc")) for x in (parted, whole))
    check_equal(found.predict(), expected.predict())
    check_equal(ps.topics(found, select=["a", "c"]), ps.topics(expected, select=["a", "c"]))
    check_equal(expected.applied(parted[1]).unit_scores(), found.applied(whole[1]).unit_scores())
    check_equal(ps.smooth_topics(found, type="top"), ps.smooth_topics(expected, type="top"))
    assert ps.terms(found).equals(ps.terms(expected))
    with pytest.raises(ValueError, match='no topic "d"'):
        ps.topics(found, select="d")


def test_lda_breaks_ties_alike_each_time_and_takes_new_partitions(whole, parted):
    model, stream = ps.textmodel_lda(parted[1], 4, max_iter=100, seed=1), ps.RStream(3)
    check_equal(ps.topics(model, seed=stream), ps.topics(model, seed=3).compute())
    assert ps.predict(model, parted[1]).compute().index.equals(whole[1].documents.index)


def test_the_sample_for_stickiness_runs_across_partitions(whole, parted, monkeypatch):
    monkeypatch.setattr(chain, "_RUN", 70)
    monkeypatch.setattr(chain, "_RUNS", 9)
    assert len(whole[1]) > 70 * 9
    check_same_model(*(ps.textmodel_seededhmm(*x[1:], exhaustive=True) for x in (parted, whole)))


@pytest.mark.parametrize("k", [1, 3])
def test_embeddings_give_the_same_to_the_last_bit(embedding_model, k):
    seeds = ps.dictionary(dict(list(ps.as_list(SEEDS).items())[:k]))
    whole, parted = (
        ps.classify(x, seeds, embeddings=embedding_model).model
        for x in (SPEECHES[-3:], ps.partition(SPEECHES[-3:], 3))
    )
    assert np.array_equal(parted.directions, whole.directions)
    check_equal(parted.probabilities.compute(), whole.probabilities)


@pytest.mark.parametrize("candidates", [None, CANDIDATES])
@pytest.mark.parametrize("scope", ["key", "dictionary"])
def test_screening_is_the_same(whole, parted, candidates, scope):
    seeds = ps.dictionary({"economy": ["tax*", "new"], "war": ["war", "new world"], "faith": "god"})
    seeds = type(seeds)(root=seeds.root, metadata=seeds.metadata.with_settings(nested_scope=scope))
    found, expected = (ps.screen_seeds(x, t, seeds, candidates) for t, x, _ in (parted, whole))
    check_equal(found, expected)
    assert expected.afe_change.any()
    assert ps.afe(*parted[1:]) == ps.afe(*whole[1:])


def test_a_warning_comes_once_and_only_if_it_holds_for_the_whole():
    x = ps.partition(ps.corpus(["The tax rose. A tax hurts.", "The army won the war."]), 2)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ps.classify(x, ps.dictionary({"economy": "tax", "war": ["war", "navy"]}))
    assert [str(w.message)[:47] for w in caught] == [
        '1 seed matched nothing in the texts: "navy". Ch'
    ]


def test_smoothing_warns_only_if_no_partition_has_anything_to_smooth():
    x = ps.partition(ps.corpus(["A tax.", "A war, by God.", "Tax it. War came."]), 2)
    ps.classify(x, SEEDS, smooth=True).topics.compute()
    with pytest.warns(ps.PolisemiWarning, match="nothing was smoothed"):
        ps.classify(x, SEEDS, smooth=True, unit="documents")


def test_lda_on_one_partition_is_the_parallel_sampler(whole):
    options = {"max_iter": 100, "gamma": 0.5, "batch_size": 0.01, "seed": 1}
    found = ps.textmodel_seededlda(cleaned(ps.partition(SPEECHES, 1))[1], SEEDS, **options)
    expected = ps.textmodel_seededlda(whole[1], SEEDS, **options)
    check_equal(found.phi, expected.phi)
    check_equal(found.theta, expected.theta)
    check_equal(ps.topics(found), ps.topics(expected))


def test_lda_repeats_and_keeps_every_token(whole, parted):
    first, again, other = (ps.textmodel_lda(parted[1], 4, max_iter=100, seed=s) for s in (1, 1, 2))
    check_equal(first.theta, again.theta.compute())
    check_equal(ps.topics(first), ps.topics(again).compute())
    assert first.phi.equals(again.phi)
    assert not first.phi.equals(other.phi)
    assert first.words.sum(axis=1).tolist() == whole[1].column_sums().tolist()
    tokens = first.theta.compute().to_numpy() * (whole[1].row_sums() + 2)[:, None] - 0.5
    assert tokens.sum(axis=0) == pytest.approx(first.words.sum().to_numpy())


TABLE = pd.DataFrame(
    {
        "doc_id": list("aaabccccde"),
        "text": [f"Tax {i}. War!" for i in range(10)],
        "seats": pd.array([1, 2, 3, 4, 5, 6, 7, 8, 9, None], "Int64"),
        "party": pd.Categorical(list("xxxxxyyyyy")),
        "day": pd.to_datetime(["2020-01-01 00:00"] * 9 + ["2020-01-01 12:30"]),
    }
)


@pytest.mark.parametrize("count", [1, 2, 4, 10])
@pytest.mark.parametrize("ids", [True, False])
def test_tables_give_the_same_corpus_and_keep_documents_whole(tmp_path, count, ids):
    table = TABLE if ids else TABLE.drop(columns="doc_id")
    table.to_parquet(tmp_path / "texts.parquet", row_group_size=3)
    options = {"unique_docnames": not ids}
    for x in (
        ps.partition(tmp_path / "texts.parquet", count, **options),
        ps.corpus(dd.from_pandas(table, npartitions=count), **options),
    ):
        assert x.compute() == ps.corpus(table, **options)
        assert sum(part.compute().documents.docid.categories.size for part in x.parts) == (
            5 if ids else 10
        )


def test_several_files_are_read_as_by_readtext(tmp_path):
    table = TABLE[["text", "seats"]].rename(columns={"text": "Speech"})
    table[:4].to_parquet(tmp_path / "a.parquet")
    table[4:].to_parquet(tmp_path / "b.parquet")
    assert ps.partition(tmp_path, 3).compute() == ps.corpus(ps.readtext(tmp_path))
    TABLE[["text", "party"]].to_parquet(folder := tmp_path / "c.parquet", partition_cols=["party"])
    expected = ps.corpus(ps.readtext(folder).drop(columns="doc_id"))
    assert ps.partition(folder, 3).compute() == expected


PLAIN = TABLE.drop(columns="party").assign(doc_id=list("abcdefghij"), year=1990)
NAMELESS = PLAIN.drop(columns="doc_id")


@pytest.mark.parametrize(
    "files",
    [
        [PLAIN, PLAIN],
        [NAMELESS],
        [NAMELESS[:1], NAMELESS[1:]],
        [PLAIN[:5], PLAIN[5:].drop(columns="year")],
        [PLAIN[:5], PLAIN[5:].rename(columns=str.upper)],
        [PLAIN[:5], PLAIN[5:].iloc[:, ::-1]],
        [PLAIN[:5], PLAIN[5:].astype({"year": "str"})],
        [PLAIN[:5], PLAIN[5:].astype({"year": float})],
        [PLAIN.assign(day=PLAIN.day.dt.tz_localize("UTC") + pd.to_timedelta(range(10), "ms") // 9)],
    ],
)
@pytest.mark.parametrize("count", [1, 4])
def test_files_that_differ_are_read_and_written_as_in_one_process(tmp_path, files, count):
    (folder := tmp_path / "texts").mkdir()
    for i, table in enumerate(files):
        table.to_parquet(folder / f"{i}.parquet", index=False, row_group_size=4)
    whole, parted = ps.corpus(ps.readtext(folder)), ps.partition(folder, count)
    assert parted.compute() == whole
    for suffix, read in (".csv", pd.read_csv), (".parquet", pd.read_parquet):
        paths = tmp_path / f"whole{suffix}", tmp_path / f"parted{suffix}"
        ps.write_table(ps.docvars(whole), paths[0])
        ps.write_table(ps.docvars(parted), paths[1])
        check_equal(*map(read, paths))


def test_folders_that_name_values_give_factors_across_partitions(tmp_path):
    table = PLAIN[["doc_id", "text"]].assign(year=[1990] * 3 + [1991] * 7, party=list("xy") * 5)
    table.to_parquet(folder := tmp_path / "texts.parquet", partition_cols=["year", "party"])
    assert ps.partition(folder, 3).compute() == ps.corpus(ps.readtext(folder))


def test_a_row_group_is_decoded_once_for_several_partitions(tmp_path, monkeypatch):
    PLAIN.to_parquet(path := tmp_path / "texts.parquet")
    monkeypatch.setenv("POLISEMI_THREADS", "1")
    monkeypatch.setattr(parquet, "_BATCH_BYTES", 300)
    rows, passes = parquet._rows, []
    monkeypatch.setattr(parquet, "_rows", lambda *args: passes.append(args) or rows(*args))
    assert ps.partition(path, 5).compute() == ps.corpus(PLAIN)
    assert len(passes) == 2  # of which one finds the column of texts


@pytest.mark.parametrize("at_once", [2, 100])
def test_repeated_names_are_found_even_if_they_look_like_the_default(monkeypatch, at_once):
    monkeypatch.setattr(frames, "_IDS_AT_ONCE", at_once)
    with pytest.raises(ValueError, match='"text1", "text2" repeat'):
        ps.corpus(frame_of(["text1", "text2"] * 2))


def test_the_text_column_and_the_index_are_those_of_the_whole_file(tmp_path):
    table = pd.DataFrame({"speech": ["Tax it.", "", "", ""]}, pd.RangeIndex(10, 18, 2, name="day"))
    table.to_parquet(path := tmp_path / "texts.parquet")
    assert ps.partition(path, 4).compute() == ps.corpus(ps.readtext(path).drop(columns="doc_id"))


def test_a_corpus_is_never_cut_within_a_document():
    x = ps.corpus(list("abcdef"), docnames=list("xyxzww"), unique_docnames=False)
    assert ps.partition(x, 6).sizes == [3, 1, 2]


def test_empty_partitions_and_missing_texts():
    table = pd.DataFrame({"text": ["Tax.", None, "War.", None], "keep": [False, True, True, True]})
    frame = dd.from_pandas(table, npartitions=4)
    with pytest.warns(ps.PolisemiWarning, match="replaced 2 missing texts"):
        x = ps.corpus(frame[frame.keep])
    assert (x.sizes, list(x.compute())) == ([1, 1, 1], ["", "War.", ""])


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx"])
def test_tables_are_written_as_in_one_process(tmp_path, suffix):
    x = ps.corpus(TABLE.drop(columns="doc_id").assign(note="=1+1"))
    files = tmp_path / f"whole{suffix}", tmp_path / f"parted{suffix}"
    ps.write_table(ps.docvars(x), files[0])
    ps.write_table(ps.docvars(ps.partition(x, 4)), files[1])
    check_equal(ps.read_table(files[1]), ps.read_table(files[0]))
    assert suffix != ".csv" or files[0].read_bytes() == files[1].read_bytes()


def test_results_become_dask_tables(tmp_path):
    result = ps.classify(ps.partition(SPEECHES, 3), SEEDS, model="newsmap")
    result.topics.to_dask().to_parquet(tmp_path)
    expected = ps.classify(SPEECHES, SEEDS, model="newsmap")
    assert len(list(tmp_path.iterdir())) == 3
    assert pd.read_parquet(tmp_path).topic.tolist() == expected.topics.topic.tolist()
    assert repr(result) == repr(expected)
    assert result._repr_html_() == expected._repr_html_()


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "table.csv").write_text("old")
    with pytest.raises(TypeError, match="table must be a DataFrame"):
        ps.write_table(ps.partition(SPEECHES, 2), path)
    assert [file.read_text("utf-8") for file in tmp_path.iterdir()] == ["old"]


def frame_of(ids):
    return dd.from_pandas(pd.DataFrame({"doc_id": list(ids), "text": "Tax."}), npartitions=2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t, x, y: ps.corpus(frame_of("abca")), '"a" repeat'),
        (lambda t, x, y: ps.corpus(frame_of("abba"), unique_docnames=False), "sort the table"),
        (lambda t, x, y: ps.corpus(frame_of("ab"), text_field="txt"), 'no column "txt"'),
        (lambda t, x, y: ps.tokens(frame_of("ab")), r"call corpus\(\) first"),
        (lambda t, x, y: ps.partition(__file__), "is not Parquet"),
        (lambda t, x, y: ps.partition("absent.parquet"), "does not exist"),
        (lambda t, x, y: ps.partition(["Tax."]), r"call corpus\(\) first"),
        (lambda t, x, y: ps.partition(SPEECHES[:0]), "no texts"),
        (lambda t, x, y: ps.fcm(t), r"fcm\(\) does not run on partitions: call compute"),
        (lambda t, x, y: ps.tokens_remove(t, "a", valuetype="reg"), "valuetype must be one of"),
        (lambda t, x, y: ps.tokens_remove(t, "a", apply_if=[True]), "apply_if cannot be used"),
        (lambda t, x, y: ps.dfm_trim(t), "x must be a Dfm"),
        (lambda t, x, y: ps.textmodel_newsmap(x, y.compute()), "only x is partitioned"),
        (lambda t, x, y: ps.textmodel_newsmap(x.compute(), y), "only y is partitioned"),
        (lambda t, x, y: ps.textmodel_dtm(x, time="Year"), "does not run on partitions"),
        (lambda t, x, y: ps.predict(ps.textmodel_newsmap(x, y), t), "newdata must be a Dfm"),
        (lambda t, x, y: ps.afe(x, cleaned(ps.partition(SPEECHES, 2))[2]), "different partitions"),
        (lambda t, x, y: ps.textmodel_seededhmm(x, y, groups="Party"), "groups cannot be used"),
        (lambda t, x, y: ps.predict(ps.textmodel_newsmap(x, y), rescale=True), "rescale cannot"),
    ],
)
def test_error_names_the_cause_and_the_fix(parted, call, message):
    with pytest.raises((TypeError, ValueError, FileNotFoundError), match=message):
        call(*parted)


def test_without_dask_everything_imports_and_the_error_names_the_extra():
    code = (
        "import sys; sys.modules['dask'] = sys.modules['distributed'] = None\n"
        "import polisemi as ps, polisemi.cli.summaries; ps.Partitioned; ps.partition('a')"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stderr.endswith('in a clone of polisemi, pip install ".[dask]"\n')


def test_stm_takes_new_partitions_in_a_process_that_has_fitted_none():
    code = (
        "import polisemi as ps; texts = ps.corpus(['a b b c', 'c d d e', 'a e f', 'b f f d'])\n"
        "x, parted = (ps.dfm(ps.tokens(t)) for t in (texts, ps.partition(texts, 2)))\n"
        "model = ps.stm(x, K=2, init_type='Random', seed=1, max_em_its=2, verbose=False)\n"
        "found = [ps.fitNewDocuments(model, new, verbose=False)['theta'] for new in (parted, x)]\n"
        "assert (found[0] == found[1]).all()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
