"""embed(), with a real model."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import polisemi as ps
from polisemi.models import embeddings

pytestmark = pytest.mark.usefixtures("embedding_model")

TEXTS = ["Cut the tax.", "Our troops are at war.", "Lower tax now.", "End this war.", "12."]
SEEDS = ps.dictionary({"economy": "tax", "defense": "war"})


def test_a_text_has_one_vector_whatever_is_beside_it():
    texts = ["Cut taxes.", "", "word " * 5000, "End wars.", "Cut taxes.", " "]
    together = ps.embed(texts)
    assert np.linalg.norm(together, axis=1) == pytest.approx([1, 0, 1, 1, 1, 0], abs=1e-5)
    assert together == pytest.approx(np.vstack([ps.embed(text) for text in texts]), abs=1e-5)
    assert ps.embed([]).shape == (0, 384)


def test_the_similarities_are_those_that_sentence_transformers_documents():
    texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    vectors = ps.embed(texts)
    assert (vectors @ vectors.T)[0] == pytest.approx([1, 0.6660, 0.1046], abs=1e-4)


def test_a_folder_gives_the_same_and_is_not_recorded(embedding_model, tmp_path):
    shutil.copy(embedding_model / "tokenizer.json", tmp_path)
    shutil.copy(embedding_model / "onnx" / "model.onnx", tmp_path)
    by_name, by_folder = (
        ps.classify(ps.corpus(TEXTS), SEEDS, embeddings=model) for model in (True, str(tmp_path))
    )
    assert by_name.topics.equals(by_folder.topics)
    assert by_name.topics["topic"].cat.codes.tolist() == [0, 1, 0, 1, -1]
    ps.write_rds(by_folder, tmp_path / "saved.rds", compress=False)
    assert tmp_path.name.encode() not in (tmp_path / "saved.rds").read_bytes()

    unseen = ps.corpus(["Cut the budget deficit.", "Soldiers fought a battle now."])
    assert ps.predict(by_name, unseen).topics["topic"].tolist() == ["economy", "defense"]


def test_without_texts_the_features_are_embedded():
    toks = ps.tokens(TEXTS[:4], remove_punct=True)
    x, y = ps.dfm(toks), ps.dfm(ps.tokens_lookup(toks, SEEDS))
    model = ps.textmodel_seededhmm(x, y, embeddings=embeddings.DEFAULT_MODEL)
    unseen = ps.dfm(ps.tokens(["inflation", "soldiers"]))
    assert ps.predict(model, unseen).tolist() == ["economy", "defense"]


def test_a_bad_model_is_explained(embedding_model, tmp_path):
    with pytest.raises(FileNotFoundError, match="is not a folder"):
        ps.embed("a", Path("absent/folder"))
    with pytest.raises(ValueError, match=r"lacks tokenizer\.json or model\.onnx"):
        ps.embed("a", tmp_path)
    shutil.copy(embedding_model / "tokenizer.json", tmp_path)
    (tmp_path / "model.onnx").write_text("cut short")
    with pytest.raises(ValueError, match="cannot be run"):
        ps.embed("a", tmp_path)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(embeddings, "find_spec", lambda name: None)
    with pytest.raises(ModuleNotFoundError, match=r"\.\[embed\]"):
        ps.embed("a", "some/model")
