"""Fitting a saved keyATM again, for `verify()`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import offsets_of
from polisemi.interface import check
from polisemi.interface.messages import arg, quietly, worded
from polisemi.models.keyatm.design import beyond_r
from polisemi.models.keyatm.documents import Docs, Spelt, from_numbers, spelt
from polisemi.models.keyatm.model import R_VERSION, KeyatmModel
from polisemi.models.keyatm.output import output
from polisemi.models.keyatm.run import FIELDS, Run
from polisemi.models.keyatm.settings import checked_settings
from polisemi.models.refit import Compare, Outcome, made_by

_COMPARED = "theta", "phi", "topic_counts", "model_fit", "pi"


def refit(model: KeyatmModel, compare: Compare, data: Docs | None = None, **given: Any) -> Outcome:
    """Repeat a fit from the seed and the settings that it stores."""
    check.unused("with a keyATM, which stores its own settings", **dict.fromkeys(given, True))
    if "used_iter" not in model.values_iter:
        raise ValueError("the model was saved without its data, so it cannot be refit")
    text = _text(model) if data is None else spelt(data, "data")
    if text.vocab != model.vocab or not np.array_equal(np.diff(text.starts), model.doc_lens):
        return Outcome(None, ("Other documents: their words or lengths are not the model's.",))
    settings = dict(model.kept_values.get("model_settings") or checked_settings({}, "base", text))
    if settings.get("covariates_model") == "PG":
        raise ValueError("the Pólya-Gamma model is not ported, so it cannot be refit")
    if "time_index" in settings:
        settings["time_index"] = np.array(settings["time_index"], np.int64, ndmin=1)
    run = Run(
        text=text,
        model=model.model,
        keywords=model.keywords_raw,
        no_keyword_topics=model.k - len(model.keywords_raw),
        settings=settings,
        priors=model.priors,
        options=model.options | {"seed": model.seed, "verbose": 0},
    )
    run.start()
    # A fit that was resumed counted anew at each stop, and stored that iteration too.
    used = np.atleast_1d(model.values_iter["used_iter"])
    measured = used if model.model_fit is None else model.model_fit["Iteration"].to_numpy(np.int64)
    odd = [
        *used[used % run.options["thinning"] > 0],
        *measured[measured % run.options["llk_per"] > 0],
    ]
    for count in np.diff(sorted({*odd, used[-1]} - {1} or {1}), prepend=0).tolist():
        run.iterate(count)
    with quietly():
        again = output(run, [name for name in model.kept_values if name in FIELDS])
    again = again.with_topic_names(model.categories)
    if comparison := compare(results_of(model), results_of(again)):
        return Outcome(None, (), comparison, replace(again, options=model.options))
    causes = [f"Rounding in R: {beyond_r(settings)}."] if run.is_beyond_r else []
    if len(np.unique(model.values_iter.get("R_iter_last", ()))) < settings.get("num_states", 0):
        causes.append("Underflow in R: its chain skips some states, which the model rules out.")
    if "model_settings" not in model.kept_values:
        causes.append(
            'Another "slice_min" or "slice_max", which R stores only if asked to keep them.'
        )
    if model.version != R_VERSION:
        causes.append(f"Another version: {made_by(model, 'keyATM')}, not {R_VERSION}.")
    causes.append("The model or its documents were changed after the fit, or their tokens' order.")
    return Outcome(None, tuple(causes), comparison, again)


def _text(model: KeyatmModel) -> Spelt:
    if "W" in model.kept_values and not model.own_data:
        words = np.hstack(list(model.kept_values["W"]))
        return from_numbers(words, offsets_of(model.doc_lens), model.vocab, None)
    if not model.data.features:
        fix = t'pass the dfm or the keyATM_docs as {arg("data", ...)}, or fit with keep = "W"'
        raise ValueError(worded(t"R's keyATM does not store its documents: {worded(fix)}"))
    return spelt(model.data)


def results_of(model: KeyatmModel) -> dict[str, Any]:
    """Return what the sampler decided, without the documents' names, which R may not have."""
    results = {name: getattr(model, name) for name in _COMPARED}
    results["theta"] = model.theta.reset_index(drop=True)
    results["topic_counts"] = model.topic_counts[model.topic_counts > 0].astype(np.float64)
    for name in {"alpha_iter", "Lambda_iter", "R_iter_last"} & model.values_iter.keys():
        value = model.values_iter[name]
        results[name] = value if isinstance(value, pd.DataFrame) else np.ravel(value).astype(float)
    return dict(sorted(results.items()))
