"""Whether a value from R and one from Python are the same answer."""

from collections.abc import Mapping
from dataclasses import fields, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.coerce import as_dfm
from polisemi._dfm.matrix import FeatureMatrix
from polisemi.interface.r_lists import named_items
from polisemi.models.base import Model, declared
from polisemi.models.topic_model import TopicModel
from polisemi.objects.base import Described
from polisemi.r.compare import TOLERANCE, compare_with
from polisemi.r.mismatches import Findings
from polisemi.r.scripts import forms

_SIDES = "R", "Python"


def first_difference(function: str, theirs: Any, ours: Any) -> str:
    """Return where R's value first differs from ours, or "". `function` made both, if known."""
    wider = ours.declaration.tolerance if isinstance(ours, Model) else tolerances().get(function)
    found = Findings(wider or TOLERANCE, 1, of_largest=bool(wider), sides=_SIDES, needs_names=False)
    for difference in compare_with(found, *_alike(function, theirs, ours)).differences:
        return "; ".join(line.strip() for line in str(difference).splitlines())
    return ""


def _alike(function: str, theirs: Any, ours: Any) -> tuple[Any, Any]:
    """Give one form to what the two languages hold in different ones."""
    if isinstance(ours, FeatureMatrix) and sparse.issparse(theirs):  # as after `x > 0`
        return as_dfm(theirs), as_dfm(
            ours.matrix, docnames=ours.rows.names, featnames=ours.features
        )
    chosen = {"what": "word", "tokenizer": f"tokenize_{_settings(ours).get('what')}"}
    if chosen.items() <= _settings(theirs).items():  # R's edition was chosen by an option
        ours = replace(ours, metadata=ours.metadata.with_settings(**chosen))
    if isinstance(theirs, Model) and type(theirs) is type(ours) and not theirs.data.features:
        return _without_data(theirs), _without_data(ours)  # which stm and keyATM do not keep
    match function:
        case "meta":
            return _without_versions(theirs), _without_versions(ours)
        case "phrase" | "as.phrase" if isinstance(theirs, dict):
            return list(theirs.values()), ours
        case "convert" if isinstance(ours, dict) and "frequency" in ours:
            return theirs, {key: np.asarray(column) for key, column in ours.items()}
        case "smooth_lss" if isinstance(theirs, pd.DataFrame):  # whose dates are midnights here
            return theirs.assign(date=pd.to_datetime(theirs["date"])), ours
        case _ if function in forms.FUNCTIONS:
            return forms.in_one_form(theirs, ours)
    return theirs, ours


def _settings(x: Any) -> Mapping[str, Any]:
    return x.metadata.object if isinstance(x, Described) else {}


def _without_data(model: Model) -> dict[str, Any]:
    if isinstance(model, TopicModel):
        return {"phi": model.phi, "theta": model.theta.reset_index(drop=True)}
    model = model.comparable()
    names = (item.name for item in fields(model) if item.compare)
    return {name: getattr(model, name) for name in names if name not in ("data", "call", "version")}


def _without_versions(notes: Any) -> Any:
    if isinstance(notes, list) and (items := named_items(notes)):  # R's names may repeat
        notes = {name: dict(reversed(items))[name] for name, _ in items}
    if not isinstance(notes, dict):
        return None if isinstance(notes, list) and not notes else notes
    kept = (key for key in notes if not key.endswith("-version") and key != "summary")
    return {
        key: note for key in kept if (note := _without_versions(notes[key])) is not None
    } or None


@cache
def tolerances() -> dict[str, float | None]:
    """Return the tolerance that each fitting function declares."""
    declarations = (kind.declaration for kind in declared())
    found = {name: d.tolerance for d in declarations for name in d.fitted_by}
    # These fit an stm, or take its steps for some documents.
    searches = dict.fromkeys(("searchK", "selectModel", "manyTopics"), found["stm"])
    return (
        found
        | searches
        | dict.fromkeys(("fitNewDocuments", "optimizeDocument", "eval.heldout"), 1e-6)
    )
