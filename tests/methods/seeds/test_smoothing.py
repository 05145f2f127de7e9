"""smooth_topics(), where R's kernapply() has no answer too."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps

SPEECHES = ps.corpus({"a.b": "Tax budget. The. War army. Budget.", "c": "Army.", "d": "The. The."})
TOKS = ps.tokens_remove(ps.tokens(ps.corpus_reshape(SPEECHES), remove_punct=True), "the")
SEEDS = ps.dictionary({"economy": "tax", "defense": "war"})
X, Y = ps.dfm(TOKS), ps.dfm(ps.tokens_lookup(TOKS, SEEDS))

score = st.one_of(st.none(), st.floats(-9, 9))
rows = st.lists(st.tuples(st.sampled_from("abc"), score, score), min_size=1, max_size=25)


@pytest.mark.filterwarnings("ignore:no document has more than one row")
@settings(max_examples=40)
@given(rows, st.integers(0, 30), st.randoms())
def test_equals_a_rolling_mean_in_any_row_order(rows, m, random):
    table = pd.DataFrame(rows, columns=["document", "x", "y"])
    scores = table[["x", "y"]].astype(float)
    expected = scores.groupby(table.document).transform(
        lambda column: column.rolling(2 * m + 1, center=True, min_periods=1).mean()
    )
    found = ps.smooth_topics(scores, m, groups=table.document)
    np.testing.assert_allclose(found, expected, atol=1e-9)
    scores.index = table.document + "." + (table.groupby("document").cumcount() + 1).astype(str)
    order = random.sample(range(len(rows)), len(rows))
    np.testing.assert_array_equal(ps.smooth_topics(scores.iloc[order], m), found.iloc[order])


@pytest.mark.parametrize(
    "fit",
    [
        lambda: ps.textmodel_newsmap(X, Y),
        lambda: ps.textmodel_wordmap(X, Y),
        lambda: ps.textmodel_seededhmm(X, Y),
        lambda: ps.textmodel_seededlda(X, SEEDS, max_iter=100, seed=1),
    ],
    ids=["newsmap", "wordmap", "hmm", "lda"],
)
def test_any_model(fit):
    model = fit()
    scores = model.theta if isinstance(model, ps.LdaModel) else ps.predict(model, type="all")
    pd.testing.assert_frame_equal(ps.smooth_topics(model), ps.smooth_topics(scores))
    pd.testing.assert_frame_equal(ps.smooth_topics(model, 0), scores)
    assert ps.smooth_topics(model, type="top")[["d.1", "d.2"]].isna().all()


def test_an_array_of_scores_is_smoothed_by_groups():
    smoothed = ps.smooth_topics(np.array([[3.0], [0.0], [5.0]]), 1, groups=["a", "a", "b"])
    assert smoothed[0].tolist() == [1.5, 1.5, 5.0]


def test_an_empty_sentence_takes_the_topic_around_it():
    found = ps.smooth_topics(Y[[1, 0, 4]], 1, type="top")
    assert found.astype(object).fillna("").to_dict() == {
        "a.b.2": "economy",
        "a.b.1": "economy",
        "c.1": "",
    }


def test_groups_by_docvar_or_by_name():
    y = Y.assign(part=list("xxxyyyy"))
    expected = ps.smooth_topics(y, groups="part")
    assert expected.economy.tolist() == [1 / 3] * 3 + [0] * 4
    assert ps.smooth_topics(ps.as_matrix(y), groups=ps.docvars(y, "part")[::-1]).equals(expected)
    shared = ps.smooth_topics(ps.as_matrix(y).set_axis(list("xxxyyyy")))
    np.testing.assert_array_equal(shared, expected)


def test_whole_documents_get_a_warning():
    with pytest.warns(ps.PolisemiWarning, match="nothing was smoothed"):
        ps.smooth_topics(ps.dfm(ps.tokens(SPEECHES)))


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (pd.DataFrame({"a": [1, 2]}), {}, "pass groups="),
        (pd.DataFrame({"a": [1, 2]}), {"groups": [1]}, "each of 2 documents"),
        (pd.DataFrame({"a": [1, 2]}), {"groups": [1, None]}, "missing for 1 row"),
        (pd.DataFrame({"a": [1], "text": ["x"]}), {}, '"text" are not numbers'),
        (pd.Series(["a"]), {}, 'type="all"'),
        (Y, {"m": -1}, "m must be at least 0"),
    ],
)
def test_bad_input(x, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ps.smooth_topics(x, **options)


def test_experiment_smoothing():
    model = ps.textmodel_newsmap(X, Y)
    labels = pd.Series({"a.b.2": "economy", "a.b.3": "defense", "c.1": "defense", "d.1": "economy"})
    result = ps.experiment_smoothing(model, labels, m=[0, 2])
    topics = {m: ps.smooth_topics(model, m, type="top") for m in (0, 2)}

    def f1(m, names):
        scores = ps.evaluate_topics(topics[m], labels[names], dictionary=SEEDS, resamples=0)
        return scores.overall.estimate["micro_f1"]

    assert result["overall"].smoothed.tolist() == [f1(m, labels.index) for m in topics]
    documents = result["documents"].query("m == 2").set_index("document")
    assert documents.sentences.to_dict() == {"a.b": 4, "c": 1, "d": 2}
    for name, row in documents.iterrows():
        names = labels.index.str.startswith(name)
        assert (row.raw, row.smoothed) == (f1(0, names), f1(2, names))
