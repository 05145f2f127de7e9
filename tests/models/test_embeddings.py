"""embed(), with a real model."""

import json
import shutil
from dataclasses import replace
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
    forced = ps.classify(ps.corpus(TEXTS), SEEDS, embeddings=True, exhaustive=True)
    assert ps.predict(forced, unseen).topics["topic"].tolist() == ["economy", "defense"]


def test_without_texts_the_features_are_embedded():
    toks = ps.tokens(TEXTS[:4], remove_punct=True)
    x, y = ps.dfm(toks), ps.dfm(ps.tokens_lookup(toks, SEEDS))
    model = ps.textmodel_seededhmm(x, y, embeddings=embeddings.DEFAULT_MODEL)
    unseen = ps.dfm(ps.tokens(["inflation", "soldiers"]))
    assert ps.predict(model, unseen, min_conf=0).tolist() == ["economy", "defense"]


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


SHORT = ["Cut the tax.", "End this war.", "Our troops are at war, and it is time to end it."]


@pytest.fixture
def configured(embedding_model, tmp_path):
    """Make a folder with the default network, and these modules and files around it."""

    def configured(*modules, **files):
        for name in ("tokenizer.json", "onnx/model.onnx"):
            (tmp_path / Path(name).name).symlink_to((embedding_model / name).resolve())
        listed = [{"path": "", "type": "sentence_transformers.models.Transformer"}]
        for place, (kind, config) in enumerate(modules, start=1):
            (inside := tmp_path / f"{place}_{kind}").mkdir()
            (inside / "config.json").write_text(json.dumps(config))
            listed.append({"path": inside.name, "type": f"sentence_transformers.models.{kind}"})
        for name, content in (files | {"modules": listed}).items():
            (tmp_path / f"{name}.json").write_text(json.dumps(content))
        return tmp_path

    return configured


@pytest.fixture(scope="module")
def states(embedding_model):
    """The network's vector for each token of each text."""
    import onnxruntime
    import tokenizers

    tokenizer = tokenizers.Tokenizer.from_file(str(embedding_model / "tokenizer.json"))
    tokenizer.padding = None
    session = onnxruntime.InferenceSession(embedding_model / "onnx" / "model.onnx")
    rows = [np.array([row.ids], np.int64) for row in tokenizer.compile().encode_batch(SHORT)]
    feeds = ({"input_ids": i, "attention_mask": 0 * i + 1, "token_type_ids": 0 * i} for i in rows)
    return [session.run(None, feed)[0][0] for feed in feeds]


def unit(rows):
    return np.array([row / np.linalg.norm(row) for row in rows])


@pytest.mark.parametrize(
    ("config", "pool"),
    [
        ({"pooling_mode": "cls", "pooling_mode_mean_tokens": True}, lambda x: x[0]),
        (
            {"pooling_mode_lasttoken": True, "pooling_mode_max_tokens": True},
            lambda x: np.r_[x.max(axis=0), x[-1]],
        ),
        (
            {"pooling_mode": ["weightedmean", "mean_sqrt_len_tokens"]},
            lambda x: np.r_[
                sum(i * row for i, row in enumerate(x, start=1)) / sum(range(len(x) + 1)),
                sum(x) / np.sqrt(len(x)),
            ],
        ),
    ],
)
def test_pooling_is_the_models_own(configured, states, config, pool):
    found = ps.embed(SHORT, configured(("Pooling", config)))
    assert found == pytest.approx(unit(map(pool, states)), abs=1e-5)


def test_a_model_of_format_1_keeps_the_vectors_that_it_was_fitted_on(configured):
    x = ps.dfm(ps.tokens(SHORT))
    y = ps.dfm_lookup(x, ps.dictionary({"economy": "tax", "defense": "war"}))
    by_mean = ps.textmodel_seededhmm(x, y, embeddings=True, exhaustive=True)
    by_max = configured(("Pooling", {"pooling_mode": "max"}))
    for plain in (True, False):
        model = replace(by_mean, plain_vectors=plain)
        assert (
            ps.predict(model, x, embeddings=by_max, type="all").equals(model.probabilities) is plain
        )


def test_dense_modules_follow_in_order(configured, states):
    from safetensors.numpy import save_file

    folder = configured(("Pooling", {}), ("Normalize", {}), ("Dense", {}))
    weight = np.random.default_rng(1).normal(size=(8, 384)).astype(np.float32)
    tensors = {"linear.weight": weight, "linear.bias": np.ones(8, np.float32)}
    save_file(tensors, folder / "3_Dense" / "model.safetensors")
    expected = np.tanh(unit(x.mean(axis=0) for x in states) @ weight.T + 1)
    assert ps.embed(SHORT, folder) == pytest.approx(unit(expected), abs=1e-5)


@pytest.mark.parametrize(
    "files",
    [
        {"sentence_bert_config": {"max_seq_length": 5}},
        {"tokenizer_config": {"model_max_length": 1e30}, "config": {"max_position_embeddings": 5}},
    ],
)
def test_texts_are_cut_at_the_models_length(configured, files):
    expected = ps.embed("Our troops are")
    assert ps.embed(SHORT[2], configured(("Pooling", {}), **files)) == pytest.approx(
        expected, abs=1e-5
    )


@pytest.mark.parametrize(
    ("modules", "whole", "message"),
    [
        ([("Pooling", {"pooling_mode": "median"})], {}, "pooling mode median"),
        ([("Pooling", {}), ("LayerNorm", {})], {}, "LayerNorm"),
        ([("Dense", {}), ("Pooling", {})], {}, "Dense in place 2"),
        ([("Pooling", {}), ("Dense", {})], {}, "without model.safetensors"),
        ([("Pooling", {})], {"prompts": {"q": "query: "}, "default_prompt_name": "q"}, "prompt"),
    ],
)
def test_a_model_that_cannot_be_followed_is_refused(configured, modules, whole, message):
    with pytest.raises(ValueError, match=f"{message}.*cannot follow"):
        ps.embed("a", configured(*modules, config_sentence_transformers=whole))
