"""The lists of settings that keyATM takes, checked and completed in R's order."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, TypedDict

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from polisemi.compute.arrays import Floats, Positions
from polisemi.frames.alignment import places
from polisemi.interface import check
from polisemi.interface.messages import suggestion
from polisemi.models.keyatm.design import Standardize, covariate_settings
from polisemi.models.keyatm.documents import Spelt
from polisemi.rng.rstream import LARGEST_INTEGER
from polisemi.storage.files import PathLike, as_path

type Weights = Literal[
    "information-theory", "information-theory-normalized", "inv-freq", "inv-freq-normalized"
]


class ModelSettings(TypedDict, total=False):
    """What `model_settings` may hold."""

    slice_min: float
    slice_max: float
    covariates_data: pd.DataFrame | Mapping[str, ArrayLike] | ArrayLike
    covariates_formula: str | None
    standardize: Standardize
    mh_use: bool
    covariates_model: Literal["DirMulti"]
    time_index: ArrayLike
    num_states: int


class Priors(TypedDict, total=False):
    """What `priors` may hold."""

    gamma: ArrayLike
    beta: float
    beta_s: float
    alpha: ArrayLike
    eta_1: float
    eta_2: float
    eta_1_regular: float
    eta_2_regular: float


class Options(TypedDict, total=False):
    """What `options` may hold."""

    seed: int
    iterations: int
    llk_per: int
    thinning: int
    verbose: bool
    store_theta: bool
    store_pi: bool
    store_transition_matrix: bool
    estimate_alpha: bool
    slice_shape: float
    use_weights: bool
    weights_type: Weights
    prune: bool
    parallel_init: bool
    resume: PathLike


# For each name, what checks a value and returns its plain form, and the default if it has one.
type _Rules = dict[str, tuple[Callable[[str, Any], Any], Any]]


def _completed(list_name: str, given: object, rules: _Rules, whose: str) -> dict[str, Any]:
    values = {name: value for name, value in as_dict(list_name, given).items() if value is not None}
    for name in values.keys() - rules.keys():
        raise ValueError(f'{list_name} has no "{name}" in {whose}: {suggestion(str(name), rules)}')
    values = {name: rules[name][0](f'{list_name}["{name}"]', v) for name, v in values.items()}
    return values | {n: d for n, (_, d) in rules.items() if n not in values and d is not None}


def as_dict(name: str, given: object) -> dict[str, Any]:
    """Check for a dict, of which R's empty list and None are the empty one."""
    if given is None or (isinstance(given, list) and not given):
        return {}
    if not isinstance(given, Mapping):
        raise TypeError(f"{name} must be a dict, got {check.shown(given)}")
    return dict(given)


def _flag(name: str, value: Any) -> int:
    if not (np.isscalar(value) and value in (0, 1)):
        raise TypeError(f"{name} must be True or False, got {check.shown(value)}")
    return int(value == 1)


def _positive(name: str, value: object) -> float:
    if not 0 < (number := check.number(name, value)) < np.inf:
        raise ValueError(f"{name} must be a positive number, got {check.shown(value)}")
    return number


_count = partial(check.integer, low=1, high=LARGEST_INTEGER)


def checked_options(given: object, model: str, keyed: bool) -> dict[str, Any]:
    """Return all the options of a model, which is `keyed` if it has keywords."""
    rules: _Rules = {
        "seed": (partial(check.integer, low=-LARGEST_INTEGER, high=LARGEST_INTEGER), None),
        "llk_per": (_count, 10),
        "verbose": (_flag, 0),
        "thinning": (_count, 5),
        "iterations": (_count, 1500),
        "iter_new": (_count, 0),
        "store_theta": (_flag, 0),
        "store_pi": (_flag, 0),
        "estimate_alpha": (_flag, 1),
        "slice_shape": (_positive, 1.2),
        "use_weights": (_flag, 1),
        "weights_type": (partial(check.choice, choices=Weights), "information-theory"),
        "prune": (_flag, 1),
        "store_transition_matrix": (_flag, 0),
        "parallel_init": (lambda name, value: bool(_flag(name, value)), False),
        "resume": (lambda name, value: value and str(as_path(value)), ""),
    }
    applies = {
        "store_pi": keyed,
        "estimate_alpha": model == "base",
        "store_transition_matrix": model == "dynamic",
    }
    rules = {name: rule for name, rule in rules.items() if applies.get(name, True)}
    options = _completed("options", given, rules, _whose(model, keyed))
    return options | ({"estimate_alpha": 1} if model == "dynamic" else {})


def checked_priors(given: object, model: str, keyword_k: int, k: int) -> dict[str, Any]:
    """Return all the priors of `k` topics, of which the first `keyword_k` have keywords."""

    def numbers(name: str, value: Any, *shape: int) -> Floats:
        try:
            array = np.array(value, np.float64, ndmin=1)
        except TypeError, ValueError:
            array = np.empty(0)
        if array.shape != shape:
            each = "a row of two numbers" if shape[1:] else "a number"
            raise ValueError(f"{name} must have {each} for each of the {k} topics")
        for number in array[: keyword_k if shape[1:] else k].flat:
            _positive(name, number)
        return array

    rules: _Rules = {
        "gamma": (lambda name, value: numbers(name, value, k, 2), np.ones((k, 2))),
        "beta": (_positive, 0.01),
        "beta_s": (_positive, 0.1),
        "alpha": (lambda name, value: numbers(name, value, k), np.full(k, 1 / k)),
        "eta_1": (_positive, 1.0),
        "eta_2": (_positive, 1.0),
        "eta_1_regular": (_positive, 2.0),
        "eta_2_regular": (_positive, 1.0),
    }
    applies = {"gamma": keyword_k, "beta_s": keyword_k, "alpha": model == "base"}
    rules = {name: rule for name, rule in rules.items() if applies.get(name, True)}
    priors = _completed("priors", given, rules, _whose(model, bool(keyword_k)))
    if keyword_k:
        priors["gamma"][keyword_k:] = 0
    return priors


def checked_settings(given: object, model: str, text: Spelt) -> dict[str, Any]:
    """Return all the settings of a model, for the documents that are not empty."""
    rules: _Rules = {"slice_min": (_positive, 1e-9), "slice_max": (_positive, 100.0)}
    if model == "covariates":
        bound = partial(check.number, low=-1e6, high=1e6)
        rules = {
            "covariates_data": (lambda name, value: _by_document(name, value, text), None),
            "covariates_formula": (check.text, None),
            "standardize": (partial(check.choice, choices=Standardize), "non-factor"),
            "slice_min": (bound, -5.0),
            "slice_max": (bound, 5.0),
            "mh_use": (_flag, 0),
            "covariates_model": (_covariates_model, "DirMulti"),
        }
    if model == "dynamic":
        rules["time_index"] = (lambda name, value: _time_index(name, value, text), None)
        rules["num_states"] = (_count, None)
    settings = _completed("model_settings", given, rules, f"the {model} model")
    if settings["slice_min"] >= settings["slice_max"]:
        raise ValueError('model_settings["slice_min"] must be less than its "slice_max"')
    if model == "dynamic":
        for name in sorted({"time_index", "num_states"} - settings.keys()):
            raise ValueError(f'the dynamic model needs model_settings["{name}"]')
        if (states := settings["num_states"]) > (periods := settings["time_index"][-1]):
            raise ValueError(
                f'model_settings["num_states"] is {states}, but can be at most the number of '
                f"periods, {periods}"
            )
    return covariate_settings(settings, text) if model == "covariates" else settings


def _whose(model: str, keyed: bool) -> str:
    return f"the {model} model of {'keyATM' if keyed else 'weightedLDA'}()"


def _covariates_model(name: str, value: object) -> str:
    if isinstance(value, str) and value == "PG":
        raise ValueError(f'the Pólya-Gamma model is not ported: set {name} to "DirMulti"')
    return check.choice(name, value, ["DirMulti"])


def _by_document(name: str, value: Any, text: Spelt) -> pd.DataFrame:
    """Return the rows of a table or a vector for the documents that are not empty."""
    if not (check.is_vector(value) or isinstance(value, Mapping)):
        raise TypeError(f"{name} must have values for the documents, got {check.shown(value)}")
    table, rows = pd.DataFrame(value), text.data.documents.index
    if len(table) != len(rows):
        raise ValueError(f"{name} has {len(table):,} rows, but there are {len(rows):,} documents")
    found = places(rows, table.index, name)
    table = table if found is None else table.take(found)
    return table.set_axis(text.data.documents.name_index).take(text.used)


def _time_index(name: str, value: Sequence[int], text: Spelt) -> Positions:
    table = _by_document(name, value, text)
    if table.shape[1] != 1 or not pd.api.types.is_numeric_dtype(column := table.iloc[:, 0]):
        raise TypeError(f"{name} must be a whole number for each document, from 1 up")
    periods = column.to_numpy(np.float64, na_value=np.nan)
    steps = np.diff(periods, prepend=0)
    is_bad = (steps != 1) & ((steps != 0) | (periods == 0))
    if is_bad.any():
        at = int(is_bad.argmax())
        found = "is missing" if np.isnan(periods[at]) else f"is {periods[at]:g}"
        found += f" after {periods[at - 1]:g}" if at else ""
        empty = " that are not empty" if len(table) < len(text.data) else ""
        raise ValueError(
            f'{name} must start at 1 and rise by 0 or 1, but {found} for "{table.index[at]}": sort '
            f'the documents{empty} by time, and number their periods with .rank(method="dense")'
        )
    return periods.astype(np.int64)
