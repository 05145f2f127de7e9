"""What a sentence-transformers model does before and after its network, as its files say."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polisemi.interface.extras import missing_extra

Vectors = NDArray[np.float32]
type Step = Callable[[Vectors], Vectors]

MODULE_LIST, POOLING = "modules.json", "1_Pooling/config.json"
MODULE_FILES = ("*config*.json", "*Dense*/model.safetensors")  # what that list can refer to

_MOST_TOKENS = 256  # of a text, for a model with no list of modules
# Each mode's flag in older files, and what it makes of texts by tokens by dimensions. Several modes
# are joined, by flags in this order.
_MODES: dict[str, tuple[str, Step]] = {
    "cls": ("cls_token", lambda x: x[:, 0]),
    "max": ("max_tokens", lambda x: x.max(axis=1)),
    "mean": ("mean_tokens", lambda x: x.mean(axis=1)),
    "mean_sqrt_len_tokens": ("mean_sqrt_len_tokens", lambda x: x.sum(axis=1) / x.shape[1] ** 0.5),
    "weightedmean": (
        "weightedmean_tokens",
        lambda x: np.average(x, axis=1, weights=np.arange(1, x.shape[1] + 1)),
    ),
    "lasttoken": ("lasttoken", lambda x: x[:, -1]),
}
_ACTIVATIONS: dict[str, Step] = {"Tanh": np.tanh, "Identity": np.asarray}


class UnsupportedModel(ValueError):
    """A model has a part that cannot be followed, and would give wrong vectors without it."""


@dataclass(frozen=True)
class Modules:
    """The most tokens of a text, whether it is lower-cased, and the steps from tokens to vector."""

    most_tokens: int
    lower: bool
    steps: list[Step]

    @classmethod
    def of(cls, folder: Path) -> "Modules":
        """Read a model's folder. With no configuration there, the tokens are averaged."""
        whole = _config(folder / "config_sentence_transformers.json")
        own = _config(min(folder.glob("sentence_*_config.json"), default=folder / "absent"))
        if whole.get("prompts", {}).get(whole.get("default_prompt_name")):
            raise UnsupportedModel("a default prompt")
        if (task := own.get("transformer_task", "feature-extraction")) != "feature-extraction":
            raise UnsupportedModel(f"the task {task}")
        if listed := _config(folder / MODULE_LIST):
            steps = _steps(folder, listed)
        else:
            steps = [_pooling(folder / POOLING)]
        if width := whole.get("truncate_dim"):
            steps.append(lambda x: x[:, :width])
        most = own.get("max_seq_length") or (_network_limit(folder) if listed else _MOST_TOKENS)
        return cls(most, own.get("do_lower_case", False), steps)

    @classmethod
    def plain(cls, folder: Path) -> "Modules":
        """Take the first token or the mean, whatever else the folder says, as format 1 did."""
        by_first = _config(folder / POOLING).get("pooling_mode_cls_token")
        return cls(_MOST_TOKENS, False, [_MODES["cls" if by_first else "mean"][1]])

    def apply(self, states: Vectors) -> Vectors:
        """Turn the vectors of the tokens of equally long texts into one for each text."""
        for step in self.steps:
            states = step(states)
        return states


def unit_rows(vectors: Vectors) -> Vectors:
    """Scale each row to length 1. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1)[:, None], dtype=np.float32)


def _config(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}


def _network_limit(folder: Path) -> int:
    limits = [
        _config(folder / "tokenizer_config.json").get("model_max_length"),
        _config(folder / "config.json").get("max_position_embeddings"),
    ]
    # A tokenizer with no limit gives 1e30, and a network -1.
    return int(min((n for n in limits if n and 0 < n < 2**31), default=_MOST_TOKENS))


def _steps(folder: Path, listed: list[dict[str, Any]]) -> list[Step]:
    """Follow a network, then pooling, then any dense layers and normalizing."""
    steps: list[Step] = []
    for place, module in enumerate(listed):
        package, *_, kind = module["type"].split(".")
        inside = folder / module["path"]
        match package, kind, min(place, 2):
            case "sentence_transformers", "Transformer", 0:
                pass
            case "sentence_transformers", "Pooling", 1 if (inside / "config.json").is_file():
                steps.append(_pooling(inside / "config.json"))
            case "sentence_transformers", "Dense", 2:
                steps.append(_dense(inside))
            case "sentence_transformers", "Normalize", 2:
                steps.append(unit_rows)
            case _:
                raise UnsupportedModel(f"the module {module['type']} in place {place + 1}")
    if not steps:
        raise UnsupportedModel("no pooling")
    return steps


def _pooling(path: Path) -> Step:
    config = _config(path)
    flagged = [mode for mode, (flag, _) in _MODES.items() if config.get(f"pooling_mode_{flag}")]
    modes = config.get("pooling_mode") or flagged or "mean"
    modes = [modes] if isinstance(modes, str) else modes
    if unknown := [mode for mode in modes if mode not in _MODES]:
        raise UnsupportedModel(f"the pooling mode {unknown[0]}")
    return lambda states: np.hstack([_MODES[mode][1](states) for mode in modes])


def _dense(folder: Path) -> Step:
    if not find_spec("safetensors"):
        raise missing_extra("embed", "a model with a Dense module")
    from safetensors.numpy import load_file

    config = _config(folder / "config.json")
    activation = config.get("activation_function", "Tanh").rpartition(".")[2]
    ends = {config.get(f"module_{end}_name") for end in ("input", "output")}
    if activation not in _ACTIVATIONS:
        raise UnsupportedModel(f"a Dense module with the activation {activation}")
    if config.get("use_residual") or ends - {None, "sentence_embedding"}:
        raise UnsupportedModel("a Dense module that is more than a layer after pooling")
    if not (folder / "model.safetensors").is_file():
        raise UnsupportedModel("a Dense module without model.safetensors")
    return partial(_layer, load_file(folder / "model.safetensors"), _ACTIVATIONS[activation])


def _layer(tensors: dict[str, Any], activation: Step, x: Vectors) -> Vectors:
    # A matrix product would round a text's vector by the size of its batch.
    products = np.einsum("ij,kj->ik", x, tensors["linear.weight"])
    return activation(products + tensors.get("linear.bias", 0))
