"""What R's recorded answers cannot tell about latent semantic scaling."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import polisemi as ps

SAVED = Path(__file__).with_name("saved.rds")
TEXTS = ["good fair deal today", "fair deal fair wage", "bad cruel war today", "cruel war war army"]
TEXTS += ["good wage", "bad army", "good deal ends war"]
SEEDS = {"good": 1, "fa*": 1, "bad": -1}


def counts(texts=TEXTS):
    return ps.dfm(ps.tokens(texts))


def fitted(**options):
    return ps.textmodel_lss(counts(), SEEDS, k=3, **options)


@pytest.mark.parametrize("seed", range(4))
def test_polarity_is_the_weighted_cosine_of_the_leading_right_vectors(seed):
    random = np.random.default_rng(seed)
    cells = random.poisson(0.6, (random.integers(20, 60), 30))
    x = ps.as_dfm(cells, featnames=[f"w{i}" for i in range(30)])
    vectors = np.linalg.svd(cells)[2][:5]
    vectors /= np.linalg.norm(vectors, axis=0)
    expected = vectors.T @ vectors[:, :3] @ [0.5, 0.5, -1]
    model = ps.textmodel_lss(x, {"w0": 1, "w1": 1, "w2": -1}, k=5)
    np.testing.assert_allclose(model.beta, expected, atol=1e-9)


def test_a_word_that_meets_no_other_has_no_polarity():
    model = ps.textmodel_lss(counts(["hello", *TEXTS]), SEEDS, k=3)
    assert model.beta["hello"] == 0
    with pytest.warns(ps.PolisemiWarning, match='say nothing: "hello"'):
        ps.textmodel_lss(counts(["hello", *TEXTS]), ["hello", "good"], k=3)


def test_a_position_does_not_depend_on_the_other_new_documents():
    for model in fitted(), fitted(include_data=True):
        pd.testing.assert_frame_equal(model.positions(counts()[:1]), model.positions(counts())[:1])
    predicted = ps.predict(model, se_fit=True)
    np.testing.assert_allclose(model.positions().T, [predicted["fit"], predicted["se.fit"]])


def test_documents_with_no_term_are_named():
    with pytest.warns(ps.PolisemiWarning, match='1 document .* cannot be scored: "text2"'):
        scores = ps.predict(fitted(), counts(["good", "zebra", "war"]))
    assert scores.isna().tolist() == [False, True, False]


def test_the_cache_is_written_only_where_asked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plain = fitted()
    assert not list(tmp_path.iterdir())
    first = fitted(cache="vectors", include_data=True)
    (path,) = tmp_path.rglob("*.npy")
    assert path.parent == tmp_path / "vectors"
    assert first.beta.equals(plain.beta)
    assert "vectors" not in repr(first)
    np.save(path, np.load(path)[::-1])
    assert not fitted(cache="vectors").beta.equals(plain.beta)
    path.write_bytes(path.read_bytes()[:140])
    assert fitted(cache="vectors").beta.equals(plain.beta)
    assert ps.verify(first)
    assert list(tmp_path.iterdir()) == [path.parent]
    fitted(cache=True), fitted(cache=True, weight="boolean")
    assert len(list((tmp_path / "lss_cache").iterdir())) == 2


def test_models_that_r_saved_answer_and_go_back(tmp_path):
    saved = ps.read_rds(SAVED)
    for model in map(saved["models"].get, ["model", "older", "scores"]):
        assert ps.compare(ps.predict(model, counts()), saved["predicted"]["fit"])
        assert "Beta:" in repr(ps.summary(model))
    assert ps.verify(saved["models"]["model"])
    bare = ps.textmodel_lss(counts(), "good", ["wa*", "deal"], 3, slice=1)
    assert ps.compare(saved["models"]["bare"], bare)
    ps.write_rds(saved, tmp_path / "again.rds")
    assert ps.compare(ps.read_rds(tmp_path / "again.rds"), saved)


def test_models_of_each_origin_are_saved_whole(tmp_path):
    vectors = fitted().embedding
    for model in (
        fitted(terms={"war": 2.0}),
        ps.as_textmodel_lss(vectors, ps.dictionary({"up": "good"}), "war", slice=[1, 3]),
        ps.as_textmodel_lss({"good": 1.0}),
    ):
        ps.write_rds(model, tmp_path / "model.rds")
        again = ps.read_rds(tmp_path / "model.rds")
        assert ps.compare(again, model)
        assert ps.compare(again.embedding, model.embedding)
        assert repr(again) == repr(model)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ps.textmodel_lss(ps.fcm(counts()), SEEDS), "as_textmodel_lss"),
        (lambda: ps.textmodel_lss(ps.tokens(TEXTS), SEEDS), "word2vec"),
        (lambda: ps.textmodel_lss(counts(), SEEDS), "7 documents .* no 300 dimensions"),
        (lambda: ps.textmodel_lss(counts(), {"up": ["good"]}, k=2), "as_seedwords"),
        (lambda: ps.textmodel_lss(counts(), "Good", k=2), "case counts"),
        (lambda: fitted(terms="zebra"), "matches no feature"),
        (lambda: ps.predict(fitted()), "include_data=True"),
        (lambda: ps.as_textmodel_lss(fitted().embedding.T, SEEDS), "x.T"),
        (lambda: ps.as_textmodel_lss(fitted().embedding.T.add_prefix("V"), SEEDS), "x.T"),
        (lambda: ps.as_textmodel_lss(fitted().embedding), "seeds"),
        (lambda: ps.as_textmodel_lss({"good": np.nan}), "finite"),
        (lambda: ps.cohesion(ps.as_textmodel_lss({"good": 1})), "no word vectors"),
        (lambda: ps.bootstrap_lss(fitted(), "k"), "from_ must be between 1 and 3"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize(
    ("seeds", "message"),
    [
        ({"good": 1, "zebra": -1}, "lower pole"),
        (ps.dictionary({"a": "good", "b": "bad"}), "one pole"),
    ],
)
def test_a_scale_that_loses_an_end_says_so(seeds, message):
    with pytest.warns(ps.PolisemiWarning, match=message):
        ps.textmodel_lss(counts(), seeds, k=3)


def test_the_plots_show_the_models_numbers():
    model = fitted()
    cells = pd.DataFrame(ps.textplot_simil(model).data["values"])
    np.testing.assert_allclose(cells["similarity"], model.similarity.to_numpy().ravel(), atol=1e-12)
    keys = ps.dictionary({"arms": ["war", "army"], "pay": "wa*"})
    gray, marked = (
        pd.DataFrame(p.data["values"]) for p in ps.textplot_terms(model, keys).layer[:2]
    )
    assert dict(marked[["word", "class"]].values) == {"war": "arms", "army": "arms", "wage": "pay"}
    drawn = pd.concat([gray, marked]).set_index("word").loc[model.beta.index]
    np.testing.assert_allclose(drawn[["coefficient", "frequency"]].T, [model.beta, model.frequency])
    with pytest.raises(ValueError, match="frequencies"):
        ps.textplot_terms(ps.as_textmodel_lss(model.beta))
