"""scikit-learn, SciPy, pandas, Arrow, gensim, polars and spaCy."""

import inspect
import pickle
import subprocess
import sys
from dataclasses import fields

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import polisemi as ps

TEXTS = [
    "The tax hurts our budget.",
    "War needs an army.",
    "Free trade helps the budget.",
    "The army won the war.",
] * 3
LABELS = ["economy", "defense"] * 6
SEEDS = ps.dictionary({"economy": ["tax*", "free trade"], "defense": "war"})
CLASSIFIERS = [
    ps.NewsmapClassifier(SEEDS),
    ps.SeededHmmClassifier(SEEDS),
    ps.SeededLdaClassifier(SEEDS, max_iter=100, weight=0.1, random_state=1),
]


def test_the_vectorizer_is_the_verbs():
    x, new = ps.data_corpus_inaugural[-3:], ps.data_corpus_inaugural[:2]

    def by_hand(texts):
        toks = ps.tokens_remove(ps.tokens(texts, remove_punct=True), ps.stopwords())
        return ps.dfm(ps.tokens_ngrams(ps.tokens_wordstem(ps.tokens_tolower(toks)), n=[1, 2]))

    options = {"remove": ps.stopwords(), "stem": "en", "ngrams": [1, 2], "min_docfreq": 2}
    vectorizer = clone(ps.DfmVectorizer(remove_punct=True, **options))
    expected = ps.dfm_trim(by_hand(x), min_docfreq=2)
    assert np.array_equal(vectorizer.fit_transform(list(x)).toarray(), expected)
    assert vectorizer.get_feature_names_out().tolist() == ps.featnames(expected)
    matched = ps.dfm_match(by_hand(new), ps.featnames(expected))
    assert np.array_equal(vectorizer.transform(new).toarray(), matched)


@pytest.mark.parametrize(
    "texts",
    [
        TEXTS,
        np.array(TEXTS),
        pd.Series(TEXTS, LABELS),
        pd.DataFrame({"a": TEXTS}),
        pl.Series(TEXTS),
        ps.corpus(TEXTS),
    ],
    ids=type,
)
def test_the_vectorizer_in_cross_validation(texts):
    pipeline = make_pipeline(ps.DfmVectorizer(), TfidfTransformer(), LinearSVC())
    assert cross_val_score(pipeline, texts, LABELS, cv=3, error_score="raise").tolist() == [1] * 3
    assert (
        make_pipeline(ps.DfmVectorizer(), LinearSVC()).fit(texts, LABELS).score(texts, LABELS) == 1
    )


@pytest.mark.parametrize("classifier", CLASSIFIERS, ids=type)
def test_the_classifiers_in_pipelines_and_searches(classifier):
    assert cross_val_predict(classifier, TEXTS, LABELS, cv=3).tolist() == LABELS
    vectorizer = ps.DfmVectorizer(remove_punct=True, compound=SEEDS, remove=ps.stopwords())
    grid = {"dfmvectorizer__min_termfreq": [1, 2]}
    search = GridSearchCV(make_pipeline(vectorizer, classifier), grid, cv=3, scoring="roc_auc")
    assert search.fit(TEXTS, LABELS).best_score_ == 1
    restored = pickle.loads(pickle.dumps(search))
    assert restored.predict(["tax budget", "war army"]).tolist() == ["economy", "defense"]
    assert restored.predict(["unheard of"]).tolist() == [""]
    with pytest.raises(NotFittedError):
        clone(classifier).predict(TEXTS)
    with pytest.raises(TypeError, match="put a DfmVectorizer just before"):
        make_pipeline(vectorizer, TfidfTransformer(), classifier).fit(TEXTS)


def test_the_classifiers_are_the_functions():
    sentences = ps.corpus_reshape(ps.data_corpus_inaugural[-3:])
    seeds = ps.dictionary({"nation": "america*", "defense": "war*", "faith": "god*"})
    x = ps.dfm(ps.tokens(sentences))
    y = ps.dfm_lookup(x, seeds)
    expected = {
        ps.NewsmapClassifier(seeds): ps.predict(ps.textmodel_newsmap(x, y)),
        ps.SeededHmmClassifier(seeds): ps.predict(ps.textmodel_seededhmm(x, y)),
        ps.SeededHmmClassifier(seeds, ignore="faith"): ps.predict(
            ps.textmodel_seededhmm(x, y, ignore="faith")
        ),
    }
    for classifier, topics in expected.items():
        pipeline = make_pipeline(ps.DfmVectorizer(), classifier)
        names = topics.astype(object).fillna("").tolist()
        assert pipeline.fit(sentences).predict(sentences).tolist() == names
        assert pipeline.predict([sentences[i] for i in range(len(x))]).tolist() == names
    lda = ps.SeededLdaClassifier(seeds, max_iter=100, random_state=2).fit(x)
    theta = ps.textmodel_seededlda(x, seeds, max_iter=100, seed=2).theta
    assert np.array_equal(lda.predict_proba(x), theta[lda.classes_])


@pytest.mark.parametrize(
    ("wrapper", "function"),
    [
        (ps.NewsmapClassifier, ps.textmodel_newsmap),
        (ps.SeededHmmClassifier, ps.textmodel_seededhmm),
        (ps.SeededLdaClassifier, ps.textmodel_seededlda),
        (ps.DfmVectorizer, ps.tokens),
    ],
)
def test_the_defaults_are_the_functions(wrapper, function):
    theirs = inspect.signature(function).parameters
    own = {
        f.name: f.default for f in fields(wrapper) if f.name in theirs and f.name != "dictionary"
    }
    assert own == {name: theirs[name].default for name in own}


def test_without_scikit_learn_only_its_wrappers_refuse():
    code = (
        "import sys; sys.modules['sklearn'] = None; import polisemi as ps;"
        "ps.NewsmapClassifier.__doc__; print('loaded'); ps.DfmVectorizer()"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.strip() == "loaded"
    assert (
        'DfmVectorizer needs an extra: in a clone of polisemi, pip install ".[sklearn]"'
        in done.stderr
    )


@settings(max_examples=20)
@given(st.lists(st.lists(st.sampled_from(["tax", "war", "doc_id", "NA"])), min_size=1).filter(any))
@example([["NA"]])  # no cell is above zero
def test_a_dfm_comes_back_from_each_library(documents):
    x = ps.dfm_match(ps.dfm(ps.as_tokens(documents)), ["war", "unused", "tax", "doc_id"])
    for to in ("scipy", "pandas", "arrow"):
        assert ps.as_dfm(ps.convert(x, to)).to_pandas().equals(x.to_pandas())
    assert np.array_equal(ps.convert(x, "pandas").sparse.to_dense(), x)


def test_a_sparse_table_tells_a_missing_cell_from_an_empty_one():
    x = ps.as_dfm(np.array([[np.nan, 0], [0, 2]]))
    dense = ps.convert(x, "pandas").sparse.to_dense()
    assert np.array_equal(dense, [[np.nan, 0], [0, 2]], equal_nan=True)


def test_a_dfm_from_names_and_wide_tables():
    expected = ps.as_dfm(pd.DataFrame({"tax": [2, 0], "war": [1, 1]}, ["a", "b"]))
    wide = {"doc_id": ["a", "b"], "tax": [2, 0], "war": [1, 1]}
    long = {"document": list("aaab"), "feature": ["tax", "tax", "war", "war"], "frequency": [1] * 4}
    for table in (pa.table(wide), pl.DataFrame(wide), pd.DataFrame(wide), pl.DataFrame(long)):
        assert ps.as_dfm(table) == expected
    assert ps.as_dfm(expected.matrix, docnames=["a", "b"], featnames=["tax", "war"]) == expected
    with pytest.raises(ValueError, match="featnames must hold 2 names, got 1"):
        ps.as_dfm(expected.matrix, featnames=["tax"])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_gensim():
    gensim = pytest.importorskip("gensim")
    words = [["tax", "tax", "war"], [], ["war", "aid"]]
    x, theirs = ps.dfm(ps.as_tokens(words)), gensim.corpora.Dictionary(words)
    ours = ps.convert(x, "gensim")
    assert [ours["id2word"].doc2bow(document) for document in words] == list(ours["corpus"])
    assert gensim.models.LdaModel(**ours, num_topics=2, random_state=1).num_terms == 3
    for bags, names in (ours["corpus"], ours["id2word"]), (map(theirs.doc2bow, words), theirs):
        assert ps.as_dfm(bags, featnames=names).to_pandas().equals(x.to_pandas())


def test_a_corpus_from_polars_and_arrow():
    columns = {"doc_id": ["007", "8"], "text": ["Tax.", "War."], "n": [1, None], "p": ["L", None]}
    expected = ps.corpus(pd.DataFrame(columns).astype({"n": "Int64", "p": "category"}))
    table = pl.DataFrame(columns, schema_overrides={"p": pl.Categorical})
    assert ps.corpus(table) == ps.corpus(table.to_arrow()) == expected
    assert ps.corpus(table["text"], docnames=table["doc_id"], docvars=table[["n", "p"]]) == expected


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_tokens_from_spacy():
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    plain = nlp("Don't  tax.")
    assert ps.as_list(ps.as_tokens({"a": plain})) == {"a": ["Do", "n't", "tax", "."]}
    for documents in plain, [plain], nlp.pipe([plain.text]), [plain[:]]:
        assert ps.as_character(ps.tokens(documents, remove_punct=True)) == ["Do", "n't", "tax"]
    tagged = spacy.tokens.Doc(nlp.vocab, ["Taxes"], lemmas=["tax"], pos=["NOUN"])
    assert ps.types(ps.as_tokens(tagged, use_lemma=True, include_pos="pos")) == ["tax/NOUN"]
    with pytest.raises(ValueError, match="spaCy has given no lemma"):
        ps.as_tokens(plain, use_lemma=True)


def test_a_pipeline_names_the_shares_of_seeded_lda():
    lda = ps.SeededLdaClassifier({"war": "war", "tax": "tax"}, max_iter=100, random_state=1)
    steps = make_pipeline(ps.DfmVectorizer(), lda).fit(["tax tax budget", "war war army"])
    assert steps.get_feature_names_out()[steps.transform(["war war"]).argmax()] == "war"


def test_stems_do_not_depend_on_case():
    vectorizer = ps.DfmVectorizer(stem="english").fit(["Education TAXES", "education taxes"])
    assert list(vectorizer.get_feature_names_out()) == ["educ", "tax"]


def test_new_texts_need_not_have_the_dictionarys_phrases():
    hmm = ps.SeededHmmClassifier({"economy": "income tax", "defense": "war"})
    hmm.fit(["income tax rises", "army war", "good day"])
    assert hmm.predict(["War!"]).tolist() == ["defense"]  # a warning would be an error


def test_a_classifier_warns_if_every_document_must_get_its_one_topic():
    seeds, texts = {"politics": {"economy": "tax", "defense": "war"}}, ["tax", "war", "good day"]
    for model in ps.NewsmapClassifier(seeds), ps.SeededHmmClassifier(seeds, exhaustive=True):
        with pytest.warns(ps.PolisemiWarning, match="every document gets it"):
            model.fit(texts)
    assert ps.SeededHmmClassifier(seeds).fit(texts).predict(texts)[-1] == ""


def test_numbered_classes_get_the_likeliest_where_no_topic_is_likely():
    texts = ps.as_character(ps.corpus_reshape(ps.data_corpus_inaugural[:4])).tolist()
    y = np.arange(len(texts)) % 3
    hmm = ps.ModelClassifier(ps.textmodel_seededhmm).fit(texts, y)
    assert hmm.predict(texts[::-1]).tolist() == hmm.predict_proba(texts[::-1]).argmax(1).tolist()


def test_a_residual_class_goes_after_numbered_ones():
    wordmap = ps.ModelClassifier(ps.textmodel_wordmap, {"residual": True})
    assert wordmap.fit(["tax", "war", "day"], [7, 3, np.nan]).classes_.tolist() == [3, 7, "other"]


def test_a_model_is_given_as_its_function():
    with pytest.raises(TypeError, match="such as textmodel_nb, got 'nb'"):
        ps.ModelClassifier("nb").fit(["tax", "war"], [1, 2])
