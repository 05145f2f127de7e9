"""The scaling models against brute force, and as R saved them. validation/ has R's answers."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize

import polisemi as ps
from polisemi.models.wordfish.lines import Lines
from polisemi.r.format import container
from polisemi.r.mapping import decode, encode, patch

FILE = Path(__file__).with_name("saved.rds")
SAVED = ps.read_rds(FILE)
X = SAVED["wordfish"].data
NAMES = ["wordscores", "wordfish", "affinity"]
SEEDS = st.integers(0, 2**32 - 1)


def simulated(seed=1, documents=30, features=60):
    chance = np.random.default_rng(seed)
    theta, beta = np.linspace(-1.7, 1.7, documents), chance.normal(0, 0.6, features)
    return theta, chance.poisson(np.exp(chance.normal(1.5, 0.5, features) + np.outer(theta, beta)))


@pytest.mark.parametrize("name", NAMES)
def test_a_model_that_r_saved_gives_the_positions_of_r(name):
    np.testing.assert_allclose(SAVED[name].positions()["position"], SAVED["positions"][name])
    assert ps.verify(SAVED[name])


def test_logits_that_r_saved_get_their_names_back():
    assert ps.coef(SAVED["logit"]).index.tolist() == ["tax", "cuts", "now", "public", "services"]
    assert ps.verify(SAVED["logit"])


def test_a_prediction_that_r_saved_has_its_influences():
    np.testing.assert_allclose(ps.influence(SAVED["predicted"])["rate"], SAVED["influence"])


def test_r_gets_back_what_it_saved():
    with FILE.open("rb") as file:
        original = container.load(file, workspace=False)
    assert patch.diff(encode(decode(original)), original) is None


@pytest.mark.parametrize("name", NAMES)
def test_new_documents_are_placed_alike_without_the_old_ones(name, tmp_path):
    ps.write_rds(SAVED[name].without_documents(), tmp_path / "model.rds")
    shuffled = X[:, ::-1]
    found = ps.read_rds(tmp_path / "model.rds").positions(shuffled)
    pd.testing.assert_frame_equal(found, SAVED[name].positions(), atol=1e-7)


@pytest.mark.parametrize("name", NAMES)
def test_a_document_with_no_known_word_is_named(name):
    with pytest.warns(ps.PolisemiWarning, match='1 document cannot be scored.*"odd"'):
        found = SAVED[name].positions(ps.dfm(ps.tokens({"odd": "zebra", "plain": "tax"})))
    assert found.isna().to_numpy().tolist() == [[True, True], [False, False]]


@pytest.mark.parametrize("name", NAMES)
def test_no_documents_have_no_positions(name):
    assert SAVED[name].positions(X[:0]).shape == (0, 2)


@settings(max_examples=30)
@given(SEEDS, st.floats(0, 30), st.floats(0, 8))
def test_the_series_give_the_sums_over_all_cells(seed, spread, slopes):
    chance = np.random.default_rng(seed)
    t, offset = spread * chance.uniform(-1, 1, 40) ** 15, chance.normal(0, 3, 40)
    a, b = chance.normal(0, 3, 25), slopes * chance.uniform(-1, 1, 25)
    rates = np.exp(a[:, None] + offset + np.outer(b, t))
    for power, found in enumerate(Lines(t, offset).sums(a, b)):
        assert (abs(found - rates @ t**power) <= 1e-12 * rates @ abs(t) ** power + 1e-300).all()


def test_wordfish_recovers_positions_and_places_new_documents():
    theta, counts = simulated()
    x = ps.as_dfm(counts)
    model = ps.textmodel_wordfish(x[::2], dir=(ps.docnames(x)[0], 15))
    found = model.positions(x[1::2])
    truth = (theta[1::2] - theta[::2].mean()) / theta[::2].std(ddof=1)
    assert (abs(found["position"] - truth) < 4 * found["error"]).all()
    assert found["error"].max() < 0.15


def test_wordfish_takes_shorter_steps_where_those_of_r_overshoot():
    toks = ps.tokens(ps.corpus_reshape(ps.data_corpus_inaugural[2:8]), remove_punct=True)
    x = ps.dfm_trim(ps.dfm(ps.tokens_remove(toks, ps.stopwords("en"))), min_termfreq=3)
    with pytest.warns(ps.PolisemiWarning, match="shorter ones"):
        model = ps.textmodel_wordfish(x[ps.ntoken(x) > 0])
    logs = np.add.outer(*(part.to_numpy() for part in (model.alpha, model.psi)))
    expected = np.exp(logs + np.outer(model.theta, model.beta))
    assert expected.sum() == pytest.approx(x.matrix.sum(), rel=0.1)


def test_wordfish_tells_when_it_stops_unsettled():
    x = ps.dfm(ps.tokens(ps.data_corpus_inaugural[50:58]))
    with pytest.warns(ps.PolisemiWarning, match="stopped after .* abs_err=True"):
        ps.textmodel_wordfish(x, dispersion="quasipoisson")


def test_wordfish_keeps_its_tolerance_for_verify(tmp_path):
    model = ps.textmodel_wordfish(ps.as_dfm(simulated()[1]), tol=(5, 0.1))
    ps.write_rds(model, tmp_path / "model.rds")
    assert ps.verify(tmp_path / "model.rds")


@pytest.mark.parametrize(
    ("counts", "options", "message"),
    [
        ([[1, 2], [2, 4], [3, 6]], {}, "same rates"),
        ([[1, 2], [0, 0]], {}, "at least two documents"),
        ([[1, 2], [2, 1]], {"dispersion": "quasipoisson"}, "too few"),
        ([[1, 2], [2, 1]], {"dir": (1, 1)}, "two different"),
        ([[1, 2], [2, 1]], {"dir": (0, 1)}, "dir must be"),
        ([[1, 2], [2, 1]], {"priors": (1, 1, 0, 1)}, "above 0"),
    ],
)
def test_wordfish_names_what_it_cannot_fit(counts, options, message):
    with pytest.raises(ValueError, match=message):
        ps.textmodel_wordfish(ps.as_dfm(np.array(counts)), **options)


def test_anchors_that_share_a_score_have_it_on_average():
    with pytest.warns(ps.PolisemiWarning, match="more than two"):
        found = ps.predict(ps.textmodel_wordscores(X, [5, 2, None, 5]), rescaling="mv")
    assert [found["b"], found[["a", "d"]].mean()] == pytest.approx([2, 5])


@pytest.mark.parametrize(
    "y", [pd.array([1, -1, None, None], "Int64"), pd.Categorical([1, -1, None, None])]
)
def test_scores_may_be_of_any_kind_of_number(y):
    assert ps.compare(ps.textmodel_wordscores(X, y, smooth=0.5), SAVED["wordscores"])


def test_one_document_cannot_be_spread():
    with pytest.raises(ValueError, match="at least two documents"):
        ps.predict(SAVED["wordscores"], X[:1], rescaling="lbg")


@settings(max_examples=15)
@given(SEEDS, st.sampled_from([1, 1e3, 1e9]))
def test_affinities_are_the_optimum_at_any_length(seed, length):
    chance = np.random.default_rng(seed)
    p, counts = chance.dirichlet(np.ones(8), 2).T, chance.poisson(2, 8) * length

    def slope(share):
        data = counts @ ((p[:, 0] - p[:, 1]) / (p @ [share, 1 - share]))
        return data + 0.5 / share - 0.5 / (1 - share)

    best = optimize.brentq(slope, 1e-15, 1 - 1e-15)
    assert ps.affinity(p, counts)["coefficients"].iloc[0, 0] == pytest.approx(best, abs=1e-7)


def test_a_class_with_no_tokens_is_named():
    with pytest.raises(ValueError, match='no tokens to learn from in the class "left"'):
        ps.textmodel_affinity(
            X, ["right", "left", None, None], exclude=["public", "services", "now"]
        )


def rows_of(plot):
    return pd.DataFrame(plot.data["values"])


def test_documents_are_plotted_in_order_with_their_intervals():
    model = SAVED["wordfish"]
    plot = ps.textplot_scale1d(model, groups=["x", "y", None, "x"], doclabels=list("ABCD"))
    rows = rows_of(plot)
    theta = model.theta.sort_values(ascending=False)
    assert rows["label"].tolist() == theta.index.str.upper().tolist()
    np.testing.assert_allclose(rows["upper"], theta + 1.96 * model.se_theta[theta.index])
    medians = pd.Series({"x": theta[["a", "d"]].mean(), "y": theta["b"], "NA": theta["c"]})
    assert plot.to_dict()["facet"]["row"]["sort"] == medians.nlargest().index.tolist()


def test_a_prediction_is_plotted_with_its_own_interval():
    found = ps.predict(SAVED["wordscores"], interval="confidence", level=0.5)
    labels = pd.Series(list("DCBA"), list("dcba"))
    rows = rows_of(ps.textplot_scale1d(found, sort=False, doclabels=labels))
    np.testing.assert_allclose(rows["lower"], found["fit"]["lwr"])
    assert rows["label"].tolist() == list("ABCD")
    with pytest.raises(ValueError, match="fitted scaling model"):
        ps.textplot_scale1d(found, margin="features")


def test_chosen_and_influential_words_are_spelt_out():
    chosen = ps.textplot_scale1d(SAVED["wordscores"], highlighted="tax").layer[1]
    assert chosen.data["values"] == [
        pytest.approx({"x": ps.coef(SAVED["wordscores"])["tax"], "y": np.log(4), "feature": "tax"})
    ]
    found = ps.influence(ps.predict(SAVED["affinity"]))
    (word,) = ps.textplot_influence(found, n=1).layer[1].data["values"]
    assert word["feature"] == ps.summary(found).to_pandas()["median"].idxmax()


def test_unknown_highlighted_words_are_named():
    with pytest.warns(ps.PolisemiWarning, match='highlighted "taks"$'):
        ps.textplot_scale1d(SAVED["wordscores"], highlighted=["tax", "taks"])


def test_a_table_of_positions_is_plotted_as_its_model_is():
    model = SAVED["wordfish"]
    assert ps.textplot_scale1d(model.positions()).data == ps.textplot_scale1d(model).data


def test_influential_words_at_one_point_are_set_apart():
    x = ps.dfm(ps.tokens(["tax cuts now", "public services", "tax cuts now services"]))
    plot = ps.textplot_influence(ps.influence(ps.predict(ps.textmodel_affinity(x, [1, 2, None]))))
    assert len(rows_of(plot.layer[1])[["x", "y"]].drop_duplicates()) == 2
    assert len(rows_of(plot.layer[-1])[["x", "y"]].drop_duplicates()) == 4


@pytest.mark.parametrize("name", NAMES)
def test_a_model_tells_its_documents_and_features(name):
    for verb in ps.ndoc, ps.nfeat, ps.docnames, ps.featnames:
        assert verb(SAVED[name]) == verb(X)


def test_a_prediction_that_r_saved_keeps_its_classes():
    found = SAVED["predicted"]
    assert ps.influence(found)["levels"] == ps.coef(found).columns.tolist() == ["left", "right"]


def test_results_keep_their_kind_in_a_file():
    found = ps.predict(SAVED["affinity"])
    influences = ps.influence(found)
    interval = ps.predict(SAVED["wordscores"], interval="confidence")
    for result in found, influences, ps.summary(influences), interval:
        again = decode(node := encode(result))
        assert (type(again), repr(again)) == (type(result), repr(result))
        assert "data.frame" not in [c for item in node.value for c in item.classes]


def test_verify_finds_a_floor_that_the_call_does_not_give():
    x = ps.as_dfm(simulated()[1])
    model = ps.textmodel_wordfish(x, dispersion="quasipoisson", dispersion_floor=0.9)
    assert ps.verify(replace(model, call=replace(model.call, arguments={})))


def test_verify_goes_on_after_a_guess_that_cannot_be_fitted():
    model = ps.textmodel_wordfish(ps.as_dfm(np.array([[1, 2], [2, 1]])))
    found = ps.verify(replace(model, dispersion="quasi", theta=model.theta * 2))
    assert "changed after the fit" in found.causes[0]


@pytest.mark.parametrize("form", [dict, pd.Series])
def test_scores_by_name_may_leave_documents_out(form):
    model = ps.textmodel_wordscores(X, form({"b": -1, "a": 1}), smooth=0.5)
    assert ps.compare(model, SAVED["wordscores"])
    with pytest.raises(KeyError, match='y names no document: "zebra"'):
        ps.textmodel_wordscores(X, form({"a": 1, "zebra": -1}))


@pytest.mark.parametrize("fit", [ps.textmodel_affinity, ps.textmodel_svmlin, ps.textmodel_nb])
def test_classes_by_label_may_leave_documents_out(fit):
    frame = pd.DataFrame({"text": ["tax", "now", "war"], "y": ["a", None, "b"]}, [2, 1, 0])
    x = ps.dfm(ps.tokens(ps.corpus(frame)))
    assert fit(x, frame["y"].dropna().sort_index()).y.equals(fit(x, "y").y)
    with pytest.raises(ValueError, match="each of 3 documents, got 2"):
        fit(x, pd.Series(["a", "b"]))
    with pytest.warns(ps.PolisemiWarning, match='"nan", which is learnt as a class'):
        fit(x, np.array(["a", np.nan, "a"]))
