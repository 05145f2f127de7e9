"""What verify() does with a structural topic model."""

from typing import Any

import numpy as np

from polisemi.interface import check
from polisemi.models.refit import Compare, Outcome, made_by
from polisemi.models.stm.em import fitted
from polisemi.models.stm.model import R_VERSION, StmModel
from polisemi.models.stm.settings import default_settings, merged
from polisemi.rng.rstream import RStream


def refit(model: StmModel, compare: Compare, **given: Any) -> Outcome:
    """Fit again from the model's settings, which hold its covariates and its seed."""
    check.unused("with stm()", **dict.fromkeys(given, True))
    x, settings = model.counts(), merged(default_settings(model.k), model.settings)
    # Rounding may put the end an iteration sooner or later, which says nothing about the model.
    until = {"max.em.its": np.size(model.convergence.get("bound", [])), "em.converge.thresh": 0}
    size = {"K": model.k, "A": len(model.logbeta)}  # which R keeps as floats
    settings = merged(settings, {"dim": size, "verbose": False, "convergence": until})
    again = fitted(x, settings, model.call, RStream(model.seed or 0))
    again = again.with_topic_names(model.categories)
    if comparison := compare(_estimates(model), _estimates(again)):
        return Outcome(None, (), comparison, again)

    causes = []
    if model.version != R_VERSION:
        causes.append(f"Another version: {made_by(model, 'stm')}, not {R_VERSION}.")
    if settings["ngroups"] > 1:
        causes.append("With ngroups, R mixes up the documents.")
    if settings["init"]["mode"].startswith("Spectral") and settings["init"]["recoverEG"]:
        causes.append(
            "On short documents the spectral start is chaotic, and so depends on the computer. "
            'With control={"recoverEG": False} it is not.'
        )
    causes.append("The model was changed after the fit, or went on from one with other settings.")
    return Outcome(None, tuple(causes), comparison, again)


def _estimates(model: StmModel) -> dict[str, Any]:
    model = model.by_docname()
    return {"theta": model.theta, "phi": model.phi}
