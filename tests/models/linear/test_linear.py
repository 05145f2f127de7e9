"""Logistic regression and the SVM at their optimum, and as R saved them."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import LinearSVC

import polisemi as ps
from polisemi.models.lr import path
from polisemi.r.bridge import Request, receive
from polisemi.r.format import container
from polisemi.r.mapping import decode, encode, patch

FILE = Path(__file__).with_name("saved.rds")
SAVED = ps.read_rds(FILE)
MODELS = SAVED["models"]
X, Y = MODELS["multinomial"].data, MODELS["multinomial"].y
QUICK = {"nfolds": 3, "nlambda": 8, "seed": 1}


def test_r_gets_back_what_it_saved():
    with FILE.open("rb") as file:
        original = container.load(file, workspace=False)
    assert patch.diff(encode(decode(original)), original) is None


@pytest.mark.parametrize("name", ["binomial", "multinomial"])
def test_a_regression_that_r_saved_gives_the_answers_of_r(name):
    model = MODELS[name]
    assert ps.compare(ps.predict(model, type="probability", s=0.03), SAVED["probability"][name])
    assert ps.compare(ps.coef(model), SAVED["coef"][name])
    assert ps.predict(model).tolist() == SAVED["classes"][name]
    assert ps.verify(model, seed=2)


def test_other_folds_are_named_as_a_cause():
    assert "pass the seed" in ps.verify(MODELS["binomial"], seed=5).causes[0]


def test_an_svm_that_r_saved_gives_the_answers_of_r():
    assert ps.predict(MODELS["svm"]).tolist() == SAVED["classes"]["svm"]
    assert ps.verify(MODELS["svm"])
    with pytest.warns(UserWarning, match="under the feature before its own"):
        assert ps.predict(MODELS["shifted"]).tolist() == SAVED["classes"]["shifted"]
    assert "fit it again" in ps.verify(MODELS["shifted"]).causes[0]


@pytest.mark.filterwarnings("ignore:no feature clearly")
@settings(max_examples=8)
@given(st.integers(0, 2**32 - 1), st.sampled_from([2, 3]), st.sampled_from([0, 0.5, 1]))
def test_no_coefficient_can_improve_the_penalized_likelihood(seed, classes, alpha):
    y, penalty = np.arange(30) % classes, 0.02
    counts = np.random.default_rng(seed).poisson(0.5 + np.eye(5)[y]) - 0.25
    options = {"alpha": alpha, "lambda_": [0.5, penalty], "thresh": 1e-16}
    model = ps.textmodel_lr(ps.as_dfm(counts), y, **options, **QUICK)
    slopes = ps.coef(model, s=penalty).to_numpy()[1:] * counts.std(axis=0)[:, None]
    errors = np.eye(classes)[y] - ps.predict(model, type="all", s=penalty).to_numpy()
    pulls = (counts / counts.std(axis=0)).T @ errors[:, -slopes.shape[1] :] / 30 / penalty
    pulls -= (1 - alpha) * slopes
    np.testing.assert_allclose(errors.sum(axis=0), 0, atol=1e-5)
    np.testing.assert_allclose(pulls[slopes != 0], alpha * np.sign(slopes[slopes != 0]), atol=1e-5)
    assert (abs(pulls) <= alpha + 1e-5).all()


@settings(max_examples=15)
@given(st.integers(0, 2**32 - 1), st.floats(0.1, 5), st.floats(0.1, 5), st.booleans())
def test_weights_are_those_of_scikit_learn(seed, cp, cn, intercept):
    sums = np.random.default_rng(seed).normal(size=(2, 2)) * [[1], [5]]
    model = ps.textmodel_svmlin(ps.as_dfm(sums), [0, 1], cp=cp, cn=cn, intercept=intercept)
    peer = LinearSVC(C=0.5, fit_intercept=intercept, tol=1e-12, dual=False)
    peer.fit(sums, [0, 1], sample_weight=[cn, cp])
    expected = np.append(peer.intercept_ if intercept else [], peer.coef_)
    np.testing.assert_allclose(model.weights, expected, atol=1e-6)


def test_a_feature_that_both_classes_use_alike_has_no_scaled_weight():
    x = ps.dfm(ps.tokens(["tax now", "war now"]))
    assert ps.textmodel_svmlin(x, ["a", "b"], scale=True).weights["now"] == 0


def test_threads_do_not_change_a_regression(monkeypatch):
    losses = []
    for threads in "13":
        monkeypatch.setenv("POLISEMI_THREADS", threads)
        losses.append(ps.textmodel_lr(X, Y, **QUICK).lrfitted["cvm"])
    np.testing.assert_array_equal(*losses)


def test_a_glmnet_fit_on_its_own_keeps_its_matrices():
    node = encode(ps.textmodel_lr(X, Y, **QUICK).lrfitted)
    fit = node.fields()["glmnet.fit"]
    assert (node.classes, fit.classes) == (["cv.glmnet"], ["multnet", "glmnet"])
    for matrix in node.fields()["index"], fit.fields()["a0"], fit.fields()["dfmat"]:
        assert set(matrix.attributes) == {"dim", "dimnames"}


def test_terms_are_only_words_that_speak_for_a_class():
    model = MODELS["multinomial"]
    for name, words in ps.terms(model, 8).items():
        assert set(words.dropna()) == set(ps.coef(model)[1:].query(f"{name} > 0").index)


def test_renamed_classes_survive_a_file(tmp_path):
    model = ps.textmodel_lr(X, Y, weights=np.arange(60) % 4, **QUICK)
    ps.write_rds(model.with_topic_names(["c", "b", "a"]), tmp_path / "lr.rds")
    saved = ps.read_rds(tmp_path / "lr.rds")
    assert ps.predict(saved).cat.codes.equals(ps.predict(model).cat.codes)
    assert ps.coef(saved).columns.tolist() == ["c", "b", "a"]
    assert ps.verify(saved)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"y": ["rare"] * 2 + ["a", "b"] * 29}, 'too few documents have the class "rare"'),
        ({"foldid": [1, 2, 3]}, "cover the 60 documents"),
        ({"weights": [-1] * 60}, "weights must be numbers from 0 up"),
        ({"weights": [0] * 60}, "weights must not all be 0"),
        ({"type_measure": "auc"}, "needs two classes"),
        ({"x": ps.dfm(ps.tokens(["same"] * 60))}, "no feature tells the classes apart"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        ps.textmodel_lr(**{"x": X, "y": Y} | QUICK | options)


def test_a_path_that_does_not_converge_is_cut_short(monkeypatch):
    monkeypatch.setattr(path, "_PASSES", 400)
    with pytest.warns(UserWarning, match="did not converge"):
        model = ps.textmodel_lr(X, Y, **QUICK)
    assert np.isfinite(ps.predict(model, type="all").to_numpy()).all()


def test_a_regression_that_keeps_no_feature_says_so():
    x = ps.as_dfm(np.random.default_rng(1).poisson(1, (60, 5)))
    with pytest.warns(UserWarning, match="all documents get the same"):
        model = ps.textmodel_lr(x, ["a", "b"] * 30, **QUICK)
    assert ps.predict(model).nunique() == 1


def test_r_passes_lambda_by_its_own_name():
    request = Request("textmodel_svmlin", [X, Y.iloc[0] == Y, 2], ["", "", "lambda"])
    request.run(None, None)
    assert receive(request.value).call.arguments == {"lambda_": 2}
