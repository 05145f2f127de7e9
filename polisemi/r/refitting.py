"""Fitting one saved model again."""

from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import Any

from polisemi._dfm.object import Dfm
from polisemi.interface import check
from polisemi.interface.messages import arg, worded
from polisemi.methods.seeds.classified import Classified
from polisemi.models.base import Model
from polisemi.models.refit import refit
from polisemi.r.compare import TOLERANCE, Comparison, compare_with
from polisemi.r.mismatches import Findings
from polisemi.stats.confusion import Labelling


@dataclass(frozen=True, repr=False)
class Verification:
    """The result of `verify()`, which is true if the model was reproduced.

    Attributes:
        reproduced: Whether a new fit equals the saved one.
        rng: For LDA, the `rng=` that reproduces it. If none does, the one that the saved model
            points to, or None.
        causes: Why it was not reproduced, the likeliest first.
        comparison: The saved model (a) against `refit` (b), or None if no fit was needed.
        refit: The new fit that came closest, or None.
    """

    reproduced: bool
    rng: str | None
    causes: tuple[str, ...]
    comparison: Comparison | None
    refit: Model | None = field(compare=False)

    @property
    def status(self) -> int:
        """The command's exit status: 0 if the model is reproduced, or else 3."""
        return 0 if self else 3

    def __bool__(self) -> bool:
        return self.reproduced

    def __repr__(self) -> str:
        how = f' with rng="{self.rng}"' if self.rng else ""
        if self and self.rng:
            return f"Reproduced exactly{how}: equal counts, and estimates within {TOLERANCE:g}."
        if self.comparison and (share := self.comparison.tolerance) > TOLERANCE:
            return f"Reproduced: each estimate is within {share:g} of the largest of its kind."
        if self:
            return f"Reproduced exactly: equal scores, within {TOLERANCE:g}."
        lines = [f"Not reproduced{how}."]
        if self.comparison is not None:
            lines += ["", "The saved model (a) against the new fit (b):"]
            lines += map(str, self.comparison.differences)
        heading = f"Likely cause{'s' * (len(self.causes) > 1)}:"
        return "\n".join([*lines, "", heading, *(f"- {cause}" for cause in self.causes)])


def verify_model(model: Any, **given: Any) -> Verification:
    """Refit a model with those of `verify()`'s options that were given."""
    data, y = given.pop("data", None), given.pop("y", None)
    if isinstance(model, dict) and {"phi", "theta"} <= model.keys():
        raise ValueError("the model was saved without its data or words, so it cannot be refit")
    if isinstance(model, list | dict):
        raise TypeError("verify() takes one model, got a list: save or pass one of its items")
    if isinstance(model, Labelling) and isinstance(result := model.as_model(), Classified):
        model = result.source
        if y is None and result.settings["model"] in ("newsmap", "seededhmm") and len(model.data):
            y = result.seed_hits()
    if not (isinstance(model, Model) and model.declaration.fitted_by):
        raise TypeError(
            f"verify() takes a fitted model, got {check.shown(model)}: for other objects, use "
            "compare()"
        )
    if isinstance(data, Dfm) and not model.declaration.refit:
        model, data = replace(model, data=data), None
    if not (len(model.data) and (model.data.features or model.declaration.refit)):
        fix = worded(t"pass its dfm as {arg('data', ...)} to refit it")
        if model.declaration.refit:  # whose results for each document have gone too
            fix = worded(t"verify the whole model or classification, which write_rds() saves")
        raise ValueError(worded(t"the model was saved without its data: {fix}"))
    given |= {"data": data, "y": y}
    given = {name: value for name, value in given.items() if value is not None}
    wider = model.declaration.tolerance

    def compare(a: object, b: object) -> Comparison:
        return compare_with(Findings(wider or TOLERANCE, 3, of_largest=bool(wider)), a, b)

    method = resolve_name(model.declaration.refit) if model.declaration.refit else refit
    outcome = method(model, compare, **given)
    return Verification(bool(outcome.comparison), *outcome)
