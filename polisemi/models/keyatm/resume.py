"""The file from which a fit is resumed. It is R's own, so either side can continue the other's."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

import polisemi
from polisemi.frames.tables import classed, has_class
from polisemi.interface import check
from polisemi.interface.r_lists import ClassedDict, RFormula
from polisemi.models.keyatm.run import FIELDS, Run
from polisemi.models.keyatm.settings import checked_options, checked_priors
from polisemi.models.keyatm.start import keyword_numbers
from polisemi.rng.rstream import RStream

_DEFAULT_GENERATORS = 10403  # the first number of R's .Random.seed


def save(run: Run, path: Path) -> None:
    """Write a run, replacing an earlier file only once the new one is whole."""
    parts = {name: run.part(name) for name in FIELDS}
    model = ClassedDict.of(parts, "keyATM_fitted", "keyATM_model", run.variant, "list")
    settings = model["model_settings"] = dict(run.settings)
    if "covariates_data_use" in settings:
        settings["covariates_data_use"] = classed(settings["covariates_data_use"].copy(), "matrix")
    if "covariates_formula" in settings:
        settings["covariates_formula"] = RFormula(settings["covariates_formula"])
    state = np.append(_DEFAULT_GENERATORS, run.stream.state).astype(np.int32)
    saved = {
        "model": model,
        "model_name": run.variant,
        "used_iter": np.array(run.used_iter),
        "rand_state": state,
    }
    polisemi.write_rds(ClassedDict.of(saved, "keyATM_resume", "list"), path)


def restore(run: Run, path: Path, given: Mapping[str, Any]) -> None:
    """Put a run where the saved one stopped, with its priors and options unless `given`."""
    saved: Any = polisemi.read_rds(path)
    if not has_class(saved, "keyATM_resume"):
        raise ValueError(f'{path} is not a fit to resume: name another file as options["resume"]')
    try:
        differences = _restore(run, saved, given)
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise ValueError(f"{path} cannot be resumed, as it is damaged: {error}") from error
    if differences:
        raise ValueError(
            f"{path} holds a fit with other {' and '.join(differences)}: repeat its call to resume "
            "it, or name another file to start anew"
        )


def _restore(run: Run, saved: Any, given: Mapping[str, Any]) -> list[str]:
    """Return what the call has otherwise than the saved fit, or else take over its state."""
    model, text = saved["model"], run.text
    keywords = [check.vector(words) for words in dict(model["keywords_raw"]).values()]
    is_same = {
        "settings": saved["model_name"] == run.variant,
        "documents": check.vector(model["vocab"]) == text.vocab
        and list(map(np.size, model["W"])) == np.diff(text.starts).tolist()
        and np.array_equal(np.hstack(model["W"]), text.words),
        "keywords": keywords == list(run.keywords.values()),
        "topics": model["no_keyword_topics"] == run.no_keyword_topics,
    }
    if all(is_same.values()):
        priors = checked_priors(model["priors"], run.model, len(keywords), run.k)
        options = dict(model["options"])
        if run.model == "dynamic":  # where R adds this option itself
            options.pop("estimate_alpha")
        options = checked_options(options, run.model, bool(keywords))
        options |= {name: run.options[name] for name in ("verbose", "resume")}
        numbers = run.settings.keys() - {"covariates_data", "covariates_formula"}
        for ours, theirs, names in (
            (run.settings, model["model_settings"], numbers),
            (run.priors, priors, given.keys() & priors.keys()),
            (run.options, options, given.keys() & options.keys() - {"seed", "iterations"}),
        ):
            is_same |= {f'"{n}"': _is_close(ours[n], theirs[n]) for n in sorted(names)}
    if differences := [name for name, same in is_same.items() if not same]:
        return differences

    run.priors, run.options, run.stored = priors, options, dict(model["stored_values"])
    run.model_fit = model["model_fit"]
    run.used_iter = check.integers("used_iter", saved["used_iter"], 1)
    # R's missing integer is a word of the generator like any other.
    kind, *state = np.nan_to_num(np.asarray(saved["rand_state"], np.float64), nan=-(2**31))
    if kind % 100 != _DEFAULT_GENERATORS % 100:
        raise ValueError("its random numbers are not those of R's default generator")
    run.stream = RStream.from_state(state)
    run.topics = np.hstack(model["Z"]).astype(np.int64)
    run.switched = (np.hstack(model["S"]) if keywords else 0 * run.topics).astype(np.uint8)
    is_key = np.zeros((run.k, len(text.vocab)), np.bool_)
    for topic, own in enumerate(keyword_numbers(run.keywords, text.vocab)):
        is_key[topic, own] = True
    if run.topics.min() < 0 or (run.switched > is_key[run.topics, text.words]).any():
        raise ValueError("its assignments do not fit its topics")
    if run.model == "dynamic":
        states = np.unique(run.stored["R_iter"][-1])
        if not np.array_equal(states, np.arange(run.settings["num_states"])):
            raise ValueError("its periods do not pass through all states")
    return []


def _is_close(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, str):
        return bool(ours == theirs)
    a, b = (np.asarray(value, np.float64).ravel() for value in (ours, theirs))
    return a.shape == b.shape and bool(np.allclose(a, b, rtol=1e-9, atol=1e-12))
