"""What every declared model can do. A new model is tested here by being declared."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from inspect import Parameter, signature

import numpy as np
import pytest

import polisemi as ps
from polisemi.interface.messages import quietly
from polisemi.models.base import declared
from polisemi.models.categorical import CategoricalModel
from polisemi.models.kinds import DecompositionModel, ScalingModel

# Some sentences are empty.
pytestmark = pytest.mark.filterwarnings(
    "ignore:.* cannot be scored", "ignore:keyATM leaves out", "ignore:dropped .* empty doc"
)

SEEDS = {"economy": ["tax*", "revenue", "commerce"], "defense": ["war", "peace"]}
KINDS = {name: kind for kind in declared() for name in kind.declaration.fitted_by}
KINDS = {name: kind for name, kind in KINDS.items() if hasattr(ps, name)}
CATEGORICAL = [name for name, kind in KINDS.items() if issubclass(kind, CategoricalModel)]


@cache
def sentences():
    return ps.corpus_reshape(ps.data_corpus_inaugural[2:8])


@cache
def prepared():
    toks = ps.tokens_remove(ps.tokens(sentences(), remove_punct=True), ps.stopwords("en"))
    hits = ps.dfm(ps.tokens_lookup(toks, ps.dictionary(SEEDS)))
    return ps.dfm_trim(ps.dfm(toks), min_termfreq=3), hits


def arguments(name):
    """A value for each argument that a fit needs, and quick ones for those that take time."""
    parameters = signature(getattr(ps, name)).parameters
    _, hits = prepared()
    stores_labels = "y" in KINDS[name].declaration.arguments
    known = {
        "y": ps.keyword_topics(ps.tokens(sentences()), ps.dictionary(SEEDS))
        if stores_labels
        else hits,
        "dictionary": ps.dictionary(SEEDS),
        "seeds": {"peace": 1, "war": -1},
        "time": "Year",
        "model": "base",
        "keywords": SEEDS | {"economy": ["revenue", "commerce"]},
        "no_keyword_topics": 1,
        "number_of_topics": 2,
    }
    if name == "textmodel_wordscores":
        known["y"] = ps.docvars(sentences(), "Year")
    needed = [p.name for p in parameters.values() if p.default is Parameter.empty][1:]
    quick = {"k": 2, "max_iter": 100, "seed": 1, "include_data": True}
    quick |= {"options": {"iterations": 100}, "K": 3, "max_em_its": 10, "verbose": False}
    if name == "textmodel_lr":  # the lasso would keep only the keywords that gave the classes
        quick |= {"alpha": 0, "lambda_": [0.2, 0.1], "nfolds": 3}
    return {n: known[n] for n in needed} | {n: v for n, v in quick.items() if n in parameters}


@cache
def fitted(name):
    with quietly():  # some sentences have no tokens left
        return getattr(ps, name)(prepared()[0], **arguments(name))


@cache
def classified(model):
    options = {"max_iter": 100, "seed": 1} if model == "seededlda" else {}
    return ps.classify(sentences(), ps.dictionary(SEEDS), model=model, **options)


def predicted(model, *newdata):
    """Where R's predict() gives a list, its first item has a row for each document."""
    found = ps.predict(model, *newdata)
    return next(iter(found.values())) if isinstance(found, Mapping) else found


@pytest.fixture(params=KINDS)
def model(request):
    return fitted(request.param)


@pytest.fixture(params=[*CATEGORICAL, "seededhmm", "newsmap", "seededlda"])
def x(request):
    """Each categorical model, and each kind of classification."""
    return (fitted if request.param in KINDS else classified)(request.param)


def test_every_fitting_function_is_declared():
    assert set(KINDS) >= {name for name in ps.__all__ if name.startswith("textmodel_")}


@pytest.mark.parametrize("name", KINDS)
def test_a_model_is_of_its_class_and_of_one_kind(name):
    kinds = CategoricalModel, ScalingModel, DecompositionModel
    assert type(fitted(name)) is KINDS[name]
    assert sum(isinstance(fitted(name), kind) for kind in kinds) == 1
    assert re.search(f"{name}|^A topic model with", repr(fitted(name)))


def test_every_model_answers_the_three_verbs(model):
    assert predicted(model).index.equals(model.data.documents.index)
    assert predicted(model, model.data[:20]).index.tolist() == ps.docnames(model.data)[:20]
    assert len(ps.coef(model))
    heading = f"{model.call.function}|keyATM_output|^A topic model with"
    assert re.search(heading, repr(ps.summary(model)))
    with pytest.raises(TypeError, match='no argument "newdat": did you mean "newdata"'):
        ps.predict(model, newdat=model.data)


def test_a_saved_model_gives_its_answers(model, tmp_path):
    ps.write_rds(model, tmp_path / "model.rds")
    saved = ps.read_rds(tmp_path / "model.rds")
    assert type(saved) is type(model)
    assert ps.compare(saved, model)
    assert predicted(saved, model.data[:20]).equals(predicted(model, model.data[:20]))


@pytest.mark.parametrize("name", KINDS)
def test_a_model_is_verified_unless_its_data_changed(name):
    model, given = fitted(name), arguments(name)
    y = {"y": given["y"]} if "y" in given.keys() - set(model.declaration.arguments) else {}
    assert ps.verify(model, **y)
    changed = model.data.matrix[::-1].power(2)  # some models take no notice of the order
    other = ps.verify(replace(model, data=replace(model.data, matrix=changed)), **y)
    assert not other
    assert other.causes


@pytest.mark.parametrize("name", KINDS)
def test_a_model_runs_on_partitions_if_it_says_so(name):
    parts = ps.dfm(ps.tokens(ps.partition(sentences(), 2)))
    given = arguments(name)
    if not KINDS[name].declaration.on_partitions:
        with pytest.raises(TypeError, match="does not run on partitions"):
            getattr(ps, name)(parts, **given)
        return
    if "y" in given:
        given["y"] = ps.dfm_lookup(parts, ps.dictionary(SEEDS))
    topic = ps.topics(getattr(ps, name)(parts, **given))
    if name == "stm":  # which gives an ordinary model
        assert topic.equals(ps.topics(ps.stm(parts.compute(), **given)))
    else:
        assert len(topic.compute()) == len(sentences())


def test_the_table_of_units_stands_for_its_model(x):
    table, topic = ps.unit_table(x, scores=True), ps.topics(x)
    assert table["topic"].array.equals(topic.array)
    units = sentences()[topic.index.tolist()]  # stm drops the empty ones
    assert table["doc_id"].tolist() == ps.docid(units).tolist()
    assert table["Year"].tolist() == ps.docvars(units, "Year").tolist()
    # As it comes back from a file, with no categories.
    plain = table.astype({"topic": "str", "doc_id": "str"})
    expected = ps.prevalence(x, "Year")
    for source in table, plain:
        found = ps.prevalence(source, "Year")[expected.columns]
        np.testing.assert_allclose(found, expected)
        scores = ps.smooth_topics(source, 0)[expected.columns].dropna()
        np.testing.assert_allclose(scores, ps.smooth_topics(x, 0).iloc[scores.index])
        assert (
            ps.spectrum(source, "President").overall.to_dict()
            == ps.spectrum(x, "President").overall.to_dict()
        )
    assert len(ps.formal_context(plain).to_pandas())


def test_words_are_described_for_each_category(x):
    names = ps.topics(x).cat.categories.tolist()
    words = ps.terms(x, 3)
    assert words.shape == (3, len(names))
    assert words.to_dict("list") == ps.as_list(x, 3)
    assert list(ps.as_dictionary(x)) == names
    for table in words, ps.frex_terms(x):
        assert table.columns.tolist() == names
    for values in ps.sizes(x), ps.exclusivity(x), ps.semantic_coherence(x):
        assert values.index.tolist() == names
        assert np.isfinite(values).all()


def test_every_plot_of_a_model_is_drawn(x):
    plots = [
        ps.textplot_terms(x),
        ps.textplot_prevalence(x, time="Year"),
        ps.textplot_quality(x),
        ps.textplot_mosaic(x, "President"),
        ps.textplot_speech(x, "1797-Adams"),
    ]
    first = ps.topics(x).value_counts().index[0]
    assert all(re.search(f'"{first}[":]', plot.to_json(validate=False)) for plot in plots)


def test_every_method_takes_it(x):
    topic = ps.topics(x)
    right = ps.evaluate_topics(x, topic, resamples=0)
    assert right.overall.estimate["accuracy"] == 1
    first = topic.value_counts().index[0]
    assert len(ps.subtopics(x, first, 2, max_iter=100, seed=1).data) == (topic == first).sum()
    assert set(ps.formal_context(x).to_pandas()) <= set(topic.cat.categories)

    book = ps.codebook({"Money": "tax revenue commerce", "Arms": "war army peace"})
    labels = ps.label_topics(x, book, overrides={first: "Arms"})
    renamed = ps.topics(labels.apply(x))
    assert isinstance(x, ps.NewsmapModel | ps.SeededHmmModel) or ps.verify(labels.apply(x))
    assert renamed.cat.codes.equals(topic.cat.codes)
    assert renamed[topic == first].str.startswith("Arms").all()


@pytest.mark.parametrize("name", ["seededhmm", "newsmap", "seededlda"])
def test_a_classification_of_new_texts_has_their_words(name):
    result = classified(name)
    assert ps.predict(result) is result
    again = ps.predict(result, sentences())
    assert ps.semantic_coherence(again).equals(ps.semantic_coherence(result))
    for unfitted in again, result.classifier:
        with pytest.raises(ValueError, match="without its data"):
            ps.verify(unfitted)


def test_a_classification_that_draws_nothing_takes_the_stream_that_r_lends():
    result = ps.classify(sentences(), ps.dictionary(SEEDS), seed=ps.RStream(1), rng="gcc")
    assert result.topics.equals(classified("seededhmm").topics)
    assert ps.topics(result, seed=ps.RStream(1)).equals(ps.topics(result))
    assert len(ps.predict(result, sentences()[:5], seed=ps.RStream(1)).topics) == 5


@pytest.mark.parametrize("name", CATEGORICAL)
def test_scikit_learn_takes_it(name):
    from sklearn.base import clone

    counts, given = prepared()[0], arguments(name)
    seeded = {"y", "dictionary"} & given.keys() and "y" not in KINDS[name].declaration.arguments
    y = given.pop("y", None)
    given.pop("dictionary", None)
    rows = np.arange(len(counts)) if seeded or y is None else np.flatnonzero(y.notna())
    estimator = ps.ModelClassifier(getattr(ps, name), given, dictionary=SEEDS if seeded else None)
    estimator = clone(estimator).fit(counts[rows], None if seeded or y is None else y.iloc[rows])
    scores = getattr(estimator, "predict_proba", None) or estimator.decision_function
    assert len(scores(counts[:20])) == 20
    found, own = estimator.predict(estimator.model_.data), ps.topics(estimator.model_)
    assert np.mean(found == own.to_numpy(object, na_value="")) > 0.9


@pytest.mark.parametrize("name", [name for name in KINDS if name not in CATEGORICAL])
def test_the_table_of_units_has_places_and_docvars(name):
    model = fitted(name)
    places = model.positions() if isinstance(model, ScalingModel) else model.coordinates()
    table = ps.unit_table(model)
    np.testing.assert_array_equal(table[places.columns], places)
    assert table["Year"].tolist() == ps.docvars(model.data, "Year").tolist()
