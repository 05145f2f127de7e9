"""Results line up with each other in pandas, and with the table that the texts came from."""

import inspect
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.r.files import serialize, unserialize

TEXTS = ["Tax cut now. Tax less.", "War", "The army is at war.", "Tax the bank", "War tax. Army."]
SEEDS = ps.dictionary({"economy": "tax", "defense": "war"})
INDEXES = {
    "default": pd.RangeIndex(5),
    "filtered": pd.Index([0, 2, 3, 7, 9]),
    "shuffled": pd.Index([3, 0, 4, 1, 2]),
    "dates": pd.date_range("2020-01-01", periods=5, name="day"),
    "levels": pd.MultiIndex.from_arrays([list("aabbc"), [1, 2, 1, 2, 1]], names=["who", "turn"]),
    "repeated": pd.Index([0, 1, 2, 0, 1]),
    "names": pd.Index(list("edcba")),
}
OBJECT_PACKAGES = ("_corpus", "_tokens", "_dfm", "objects", "stats", "io.convert")


def table(kind):
    return pd.DataFrame({"text": TEXTS, "year": [1990, 1990, 1991, 1992, 1993]}, INDEXES[kind])


def results_of_objects(*subjects):
    """Call every public function of the objects that needs no second argument."""
    for name in ps.__all__:
        function = getattr(ps, name)
        module = getattr(function, "__module__", "").removeprefix("polisemi.")
        if inspect.isclass(function) or not module.startswith(OBJECT_PACKAGES):
            continue
        if name.endswith(("_sample", "_sort")):  # which reorder the rows
            continue
        for subject in subjects:
            try:
                yield f"{name}({type(subject).__name__})", function(subject)
            except TypeError, ValueError:
                continue


def results_of_models(texts, toks, x):
    y = ps.dfm(ps.tokens_lookup(toks, SEEDS))
    quick = {"max_iter": 100, "seed": 1}
    lda = ps.textmodel_seededlda(x, SEEDS, **quick)
    dtm = ps.textmodel_dtm(x, 2, time="year", max_iter=2, seed=1)
    yield from {"dtm time": dtm.time, "dtm predict": ps.predict(dtm, x)}.items()
    for name, model in {"lda": lda, "refit": ps.textmodel_lda(x, model=lda), "dtm": dtm}.items():
        yield from {f"{name} theta": model.theta, f"{name} topics": ps.topics(model)}.items()
    for fit in (ps.textmodel_newsmap, ps.textmodel_wordmap, ps.textmodel_seededhmm):
        model = fit(x, y)
        yield fit.__name__, ps.predict(model)
        yield f"{fit.__name__} scores", ps.predict(model, x, type="all")
        yield f"{fit.__name__} confidence", ps.predict(model, confidence=True)["confidence.fit"]
    yield "smooth_topics", ps.smooth_topics(lda)
    yield "classify", ps.classify(texts, SEEDS, unit="documents", language="en").topics
    yield "similarities", ps.as_matrix(ps.textstat_simil(x))
    yield "stm", ps.convert(x, "stm")["meta"]
    for to in ("data.frame", "matrix", "pandas"):
        yield to, ps.convert(x, to)


@pytest.mark.parametrize("kind", ["shuffled", "levels", "names"])
def test_every_result_with_a_row_for_each_document_has_the_inputs_index(kind):
    df = table(kind)
    texts = ps.corpus(df)
    toks = ps.tokens(texts)
    x = ps.dfm(toks)
    with warnings.catch_warnings(action="ignore"):
        found = dict([*results_of_objects(texts, toks, x), *results_of_models(texts, toks, x)])
    indexes = {
        name: (result if hasattr(result, "index") else ps.docvars(result)).index
        for name, result in found.items()
        if isinstance(result, pd.Series | pd.DataFrame | ps.Corpus | ps.Tokens | ps.Dfm)
        and len(result) == len(df)
    }
    assert {"ntoken(Dfm)", "summary(Corpus)", "textstat_lexdiv(Tokens)"} < indexes.keys()
    assert [name for name, index in indexes.items() if not index.equals(df.index)] == []


@pytest.mark.parametrize("kind", INDEXES)
def test_a_result_becomes_a_column(kind):
    df = table(kind)
    for source in (df["text"], ps.corpus(df), df["text"].str.split(), ps.corpus(ps.corpus(df))):
        counts = ps.ntoken(ps.tokens(source, remove_punct=True))
        assert df.assign(n=counts)["n"].tolist() == [5, 1, 5, 3, 3]
        pd.testing.assert_index_equal(counts.index, df.index)


@settings(max_examples=15)
@given(st.sampled_from(sorted(INDEXES)), st.lists(st.integers(0, 4), unique=True, min_size=1))
def test_labels_follow_documents_that_are_picked_cut_joined_and_bound(kind, rows):
    df = table(kind)
    texts = pickle.loads(pickle.dumps(ps.corpus(df)))[rows]
    sentences = ps.corpus_reshape(texts)
    x = ps.dfm(ps.tokens(texts))
    for result in (texts, ps.corpus_reshape(sentences, "documents"), ps.rbind(x[:1], x[1:])):
        assert ps.docvars(result).index.equals(df.index[rows])
    grouped = ps.dfm_group(ps.dfm(ps.tokens(sentences)))
    assert ps.docvars(grouped).index.equals(df.index[sorted(rows)])


def test_parts_groups_and_named_documents_go_by_name():
    texts = ps.corpus(table("filtered"))
    named = ps.corpus(table("filtered").assign(doc_id=list("abcde")))
    renamed = texts.with_docnames(ps.docnames(texts))
    for x in (ps.corpus_reshape(texts), ps.corpus_group(texts, "year"), named, renamed):
        assert ps.docvars(x).index.tolist() == ps.docnames(x)


def test_an_index_that_is_also_a_docvar_can_be_grouped_by():
    assert ps.docvars(ps.corpus(table("levels"))).groupby("who").size().tolist() == [2, 2, 1]


def test_arguments_are_placed_by_label():
    df = table("filtered")
    x = ps.dfm(ps.tokens(ps.corpus(df)))
    backwards = df["year"].iloc[::-1]
    assert ps.docvars(x.assign(again=backwards), "again").equals(df["year"])
    assert ps.docnames(x[backwards > 1992]) == ps.docnames(x[df.index[-1:]]) == ["text5"]
    assert ps.cbind(x, backwards.to_frame()).to_pandas()["year"].tolist() == df["year"].tolist()
    assert ps.docvars(x.assign(new=pd.Series(range(5))), "new").tolist() == [0, 1, 2, 3, 4]
    by_name = pd.Series(range(5), ps.docnames(x)[::-1])
    assert ps.docvars(x.assign(new=by_name), "new").tolist() == [4, 3, 2, 1, 0]
    coded = ps.docvars(x, "year")
    assert ps.evaluate_topics(coded, backwards, resamples=0).overall.estimate["accuracy"] == 1
    assert ps.evaluate_topics(coded, backwards[:3], resamples=0).topics["right"].sum() == 3


def test_a_default_index_beside_shuffled_documents_is_refused():
    toks = ps.tokens(table("default")["text"])
    shuffled = toks[[4, 3, 2, 1, 0]]
    assert ps.docvars(shuffled.assign(n=ps.ntoken(toks)), "n").equals(ps.ntoken(shuffled))
    with pytest.raises(ValueError, match="unclear which value is whose"):
        shuffled.assign(n=pd.Series(range(5)))


def test_r_sees_names_whatever_the_index(tmp_path):
    def sent(texts):
        toks = ps.tokens(texts)
        x = ps.dfm(toks)
        lda = ps.textmodel_lda(x, 2, max_iter=100, seed=1)
        hmm = ps.textmodel_seededhmm(x, ps.dfm(ps.tokens_lookup(toks, SEEDS)))
        tables = ps.textstat_lexdiv(toks), ps.textstat_entropy(x), ps.convert(texts), lda.theta
        return texts, x, pickle.loads(pickle.dumps(lda)), hmm, ps.ntoken(x), *tables

    texts = ps.corpus(table("shuffled"))
    with warnings.catch_warnings(action="ignore", category=ps.PolisemiWarning):
        pairs = list(zip(sent(texts), sent(texts.with_docnames(ps.docnames(texts))), strict=True))
    for ours, named in pairs:
        assert serialize(ours) == serialize(named)
        assert ps.compare(ours, named)
    assert unserialize(serialize(pairs[3][0])) == pairs[3][0]
    ps.write_table(ps.textstat_lexdiv(ps.tokens({"a": "tax"})), path := tmp_path / "table.csv")
    assert path.read_text(encoding="utf-8-sig").splitlines()[0] == '"document","TTR"'


def test_saved_results_line_up_by_name():
    texts = ps.corpus(table("shuffled"))
    found = ps.classify(texts, SEEDS, unit="documents", language="en")
    tables = ps.summary(texts), ps.textstat_lexdiv(ps.tokens(texts)), ps.ntoken(texts)
    texts, found, *tables = unserialize(serialize([texts, found, *tables]))
    for result in (ps.docvars(texts), found.topics, *tables):
        assert result.index.tolist() == ps.docnames(texts)


@pytest.mark.parametrize("kind", ["default", "filtered"])
def test_partitions_keep_the_index(kind):
    dd = pytest.importorskip("dask.dataframe")
    df = table(kind)
    for texts in (ps.partition(ps.corpus(df), 2), ps.corpus(dd.from_pandas(df, 2))):
        assert ps.ntoken(ps.tokens(texts)).compute().equals(ps.ntoken(ps.tokens(df["text"])))
        assert ps.docvars(texts).compute().index.equals(df.index)
        assert ps.docvars(texts.compute()).index.equals(df.index)


def test_to_dask_keeps_what_columns_hold():
    pytest.importorskip("dask.dataframe")
    days = pd.date_range("2020-01-01", periods=5).date
    columns = {"tags": [["a"], [], ["b"], [], []], "day": days, "ok": [True, None] * 2 + [False]}
    texts = ps.corpus(pd.DataFrame({"text": TEXTS, "any": [1, "a", 2.5, 4, 5], **columns}))
    found = ps.docvars(ps.partition(texts, 2)).to_dask()
    pd.testing.assert_frame_equal(found.compute(), ps.docvars(texts))
    assert found["tags"].compute().tolist() == columns["tags"]


def test_matrices_are_paired_by_name():
    x = ps.dfm(ps.tokens({"a": "tax tax war", "b": "aid war"}))
    turned = x[[1, 0], [2, 0, 1]]
    assert not (x - turned).matrix.count_nonzero()
    assert not (x - turned.to_pandas()).matrix.count_nonzero()
    assert ps.featnames(x[:, ps.featfreq(turned) > 1]) == ["tax", "war"]
    assert np.asarray(x[:, "tax"] - x[:, "war"]).tolist() == [[1], [-1]]
    with pytest.raises(ValueError, match='"war" in different columns'):
        x[:, ["tax", "war"]] + x[:, ["war", "aid"]]
    with pytest.raises(ValueError, match="labelled by feature"):
        x[:, :2] * ps.docfreq(x[:, :2])
