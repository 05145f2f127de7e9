"""What verify() does with a structural topic model."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from polisemi.interface import check
from polisemi.interface.messages import arg, worded
from polisemi.models.refit import Compare, Outcome, made_by
from polisemi.models.stm.em import fitted
from polisemi.models.stm.model import R_VERSION, StmModel
from polisemi.models.stm.settings import default_settings, merged
from polisemi.models.stm.starts import first_state
from polisemi.rng.rstream import RStream


def refit(model: StmModel, compare: Compare, data: Any = None, **given: Any) -> Outcome:
    """Fit again from the model's settings, which hold its covariates and its seed."""
    check.unused("with stm()", **dict.fromkeys(given, True))
    if model.is_applied:
        raise ValueError(
            "this model was applied to other documents: verify the one that was fitted"
        )
    if data is not None:
        is_corpus = isinstance(data, Mapping) and {"documents", "vocab"} <= data.keys()
        model = model.with_documents(data["documents"] if is_corpus else data)
    elif not model.data.features:
        raise ValueError(worded(t"R does not save the documents: give them as {arg('data', ...)}"))
    x, settings = model.counts(), merged(default_settings(model.k), model.settings)
    # Rounding may put the end an iteration sooner or later, which says nothing about the model.
    until = {"max.em.its": np.size(model.convergence.get("bound", [])), "em.converge.thresh": 0}
    size = {"K": model.k, "A": len(model.logbeta)}  # which R keeps as floats
    settings = merged(settings, {"dim": size, "verbose": False, "convergence": until})
    again = fitted(x, settings, model.call, RStream(model.seed or 0))
    again = again.with_topic_names(model.categories)
    if comparison := compare(results_of(model), results_of(again)):
        return Outcome(None, (), comparison, again)

    causes = []
    if model.version != R_VERSION:
        causes.append(f"Another version: {made_by(model, 'stm')}, not {R_VERSION}.")
    if settings["ngroups"] > 1:
        causes.append("With ngroups, R mixes up the documents.")
    if settings["init"]["mode"].startswith("Spectral") and settings["init"]["recoverEG"]:
        trial = merged(settings, {"init": {"recoverEG": None}})
        first_state(x.matrix.astype(float).sorted_indices(), trial, RStream(model.seed or 0))
        is_chaotic = not trial["init"]["recoverEG"]
        causes.append(
            f"On these documents, rounding {'decides' if is_chaotic else 'may move'} R's default "
            "start, so that R may give other topics on another computer too. Fit again with "
            "control = list(recoverEG = FALSE), which solves that step exactly."
        )
    causes.append("The model was changed after the fit, or went on from one with other settings.")
    return Outcome(None, tuple(causes), comparison, again)


def results_of(model: StmModel) -> dict[str, Any]:
    """Return the estimates, without the documents' names, which R does not have."""
    return {"theta": model.theta.reset_index(drop=True), "phi": model.phi}
