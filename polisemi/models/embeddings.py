"""embed(): sentence embeddings from a pretrained model in ONNX format."""

from collections.abc import Iterator
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi.compute.threads import thread_count
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.extras import missing_extra
from polisemi.interface.progress import progress
from polisemi.interface.types import Texts
from polisemi.models.embedding_modules import (
    MODULE_FILES,
    MODULE_LIST,
    POOLING,
    Modules,
    UnsupportedModel,
)
from polisemi.models.embedding_modules import Vectors as Vectors
from polisemi.models.embedding_modules import unit_rows as unit_rows
from polisemi.storage.files import PathLike, as_path

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

_WEIGHTS = ("onnx/model.onnx", "model.onnx")
_INPUTS = {"input_ids", "attention_mask", "token_type_ids", "position_ids"}
_BATCH_TOKENS = 2048
_TEXTS_AT_ONCE = 20_000


@public
def embed(texts: Texts, model: PathLike = DEFAULT_MODEL) -> Vectors:
    """Return a vector of length 1 for each text. It needs the extra `embed`.

    As in sentence-transformers, the model's own files set how its tokens are pooled, any Dense
    layers, and how many word pieces of a text count. A model that needs anything else, such as a
    default prompt, is refused. One without those files, such as the default, gives the mean of the
    first 256 word pieces. A text with none gets zeros.

    Args:
        texts: A corpus, or strings.
        model: The name of a sentence-transformers model on Hugging Face, which is downloaded
            once, or a folder. It must have tokenizer.json, and model.onnx or onnx/model.onnx.

    >>> ps.embed(["Cut taxes.", "Balance the budget."]).shape  # doctest: +SKIP
    (2, 384)
    """
    items = texts.texts.to_pylist() if isinstance(texts, Corpus) else check.texts("texts", texts)
    return embedded(items, model, plain=False)


def embedded(items: list[str], model: PathLike, *, plain: bool) -> Vectors:
    """Return what `embed()` does, or with `plain` what `Modules.plain()` makes of the network."""
    encoder = _encoder(model if isinstance(model, str) else as_path(model), plain)
    codes, distinct = pd.factorize(np.array(items, dtype=object))
    vectors = np.zeros((len(distinct), encoder.width), dtype=np.float32)
    with progress("Embedding texts", len(distinct)) as advance:
        for start in range(0, len(distinct), _TEXTS_AT_ONCE):
            for rows, ids in encoder.batches(distinct[start : start + _TEXTS_AT_ONCE].tolist()):
                if ids.shape[1] > encoder.markers:
                    vectors[start + rows] = encoder.run(ids)
                advance(len(rows))
    return unit_rows(vectors)[codes]


def model_name(embeddings: Any) -> str | None:
    """Return what a model may record of its embeddings, which is never the user's folder."""
    if embeddings is True:
        return DEFAULT_MODEL
    return embeddings if isinstance(embeddings, str) and not as_path(embeddings).is_dir() else None


class _Encoder:
    def __init__(self, folder: Path, weights: Path, plain: bool) -> None:
        import onnxruntime
        import tokenizers

        self._modules = Modules.plain(folder) if plain else Modules.of(folder)
        tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding = None
        tokenizer.truncation = tokenizers.Truncation(max_length=self._modules.most_tokens)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = thread_count()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        output = self._session.get_outputs()[0].name
        inputs = {i.name for i in self._session.get_inputs()}
        if output == "logits" or not inputs <= _INPUTS:
            raise UnsupportedModel("a network that predicts words or classes")
        self.markers = len(self._tokenizer.encode("").ids)
        self.width = self.run(np.array([self._tokenizer.encode("a").ids])).shape[1]

    def batches(self, texts: list[str]) -> Iterator[tuple[Any, Any]]:
        """Yield positions and token ids of equally long texts, so that none needs padding."""
        texts = [text.lower() for text in texts] if self._modules.lower else texts
        ids = [encoding.ids for encoding in self._tokenizer.encode_batch(texts)]
        lengths = np.array([len(row) for row in ids])
        for length in np.unique(lengths):
            rows, step = np.flatnonzero(lengths == length), max(_BATCH_TOKENS // max(length, 1), 1)
            for part in np.split(rows, range(step, len(rows), step)):
                yield part, np.array([ids[row] for row in part])

    def run(self, ids: Any) -> Any:
        ids = ids.astype(np.int64)
        offered = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        offered["position_ids"] = np.tile(np.arange(ids.shape[1]), (len(ids), 1))
        inputs = {
            i.name: offered.get(i.name, np.zeros_like(ids)) for i in self._session.get_inputs()
        }
        states = self._session.run(None, inputs)[0]
        return states if states.ndim == 2 else self._modules.apply(states)  # some pool themselves


def model_folder(model: str | Path) -> Path:
    """Return the folder that `model` is, or that it has been downloaded to."""
    if not all(map(find_spec, ("huggingface_hub", "onnxruntime", "tokenizers"))):
        raise missing_extra("embed", "embedding texts")
    return as_path(model) if as_path(model).is_dir() else _download(model)


@lru_cache(maxsize=1)
def _encoder(model: str | Path, plain: bool) -> _Encoder:
    folder = model_folder(model)
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
    if weights is None or not (folder / "tokenizer.json").is_file():
        raise ValueError(
            f'the model "{model}" lacks tokenizer.json or model.onnx: choose one that is '
            f'exported to ONNX, such as "{DEFAULT_MODEL}"'
        )
    try:
        return _Encoder(folder, weights, plain)
    except ModuleNotFoundError:
        raise
    except UnsupportedModel as error:
        raise ValueError(
            f'the model "{model}" has {error}, which embed() cannot follow: choose another, or '
            "compute its vectors with sentence-transformers and pass those"
        ) from None
    except Exception as error:  # ONNX Runtime's errors have no base class of their own
        raise ValueError(f'the model "{model}" cannot be run ({error}): get it again') from None


def _download(model: str | Path) -> Path:
    from huggingface_hub import snapshot_download

    problem = f'"{model}" is not a folder'
    # A mistyped path is not sent to the hub.
    if isinstance(model, Path) or model.count("/") != 1 or model[0] in "./~":
        raise FileNotFoundError(f'{problem}, nor a name such as "{DEFAULT_MODEL}"')
    try:
        wanted = [*_WEIGHTS, *(f"{name}_data" for name in _WEIGHTS), "tokenizer.json"]
        folder = Path(snapshot_download(model, allow_patterns=[*wanted, POOLING, MODULE_LIST]))
        if (folder / MODULE_LIST).is_file():
            snapshot_download(model, allow_patterns=list(MODULE_FILES))
        return folder
    except (OSError, ValueError) as error:
        raise OSError(
            f"{problem}, and could not be downloaded from Hugging Face ({type(error).__name__}): "
            "check the name and the connection"
        ) from None
