"""verify(), which fits a saved model again."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import Any

from polisemi._dfm.object import Dfm
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, worded
from polisemi.interface.progress import insist_on_progress
from polisemi.interface.types import Rng
from polisemi.methods.seeds.classified import Classified
from polisemi.models.base import Model
from polisemi.models.refit import refit
from polisemi.r.compare import TOLERANCE, Comparison, compare_with
from polisemi.r.files import read_rds
from polisemi.r.mismatches import Findings
from polisemi.rng.rstream import Seed
from polisemi.stats.confusion import Labelling
from polisemi.storage.files import PathLike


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


@public
def verify(
    model: Model | Labelling | PathLike,
    *,
    data: Dfm | Mapping[str, Any] | None = None,
    seed: Seed = None,
    rng: Rng | None = None,
    y: Dfm | None = None,
    smooth: float | None = None,
    verbose: bool = False,
) -> Verification:
    """Return whether a model's own data and settings give that model again, and if not, why.

    Args:
        model: A fitted model, the result of `classify()`, or an .rds file that holds either.
        data: For a keyATM from R, which stores no documents, their dfm or `keyATM_read()`.
            Likewise the documents of an STM, or the dfm of a correspondence analysis.
        seed: For LDA, the number given to `set.seed()` just before the fit, or an `RStream` at
            that point. R does not store it; a model fitted here does. So too for `textmodel_lr()`.
        rng: For LDA, the only build of R to try. By default the likely ones are tried.
        y: For Newsmap, wordmap and the HMM, the dfm of classes, which they do not store. A
            classification finds it in its own texts.
        smooth: For those too, if R's call named a variable instead of a number.
        verbose: Report progress even where there is no terminal.

    >>> x = ps.dfm(ps.tokens(ps.data_corpus_inaugural[:2]))
    >>> ps.verify(ps.textmodel_lda(x, 3, max_iter=100, seed=7, rng="clang"), seed=7)
    Reproduced exactly with rng="clang": equal counts, and estimates within 1e-09.
    """
    if isinstance(model, str | os.PathLike):
        model = read_rds(model)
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
    given = {"data": data, "seed": seed, "rng": rng, "y": y, "smooth": smooth}
    given = {name: value for name, value in given.items() if value is not None}
    wider = model.declaration.tolerance

    def compare(a: object, b: object) -> Comparison:
        return compare_with(Findings(wider or TOLERANCE, 3, of_largest=bool(wider)), a, b)

    with insist_on_progress(verbose):
        method = resolve_name(model.declaration.refit) if model.declaration.refit else refit
        outcome = method(model, compare, **given)
    return Verification(bool(outcome.comparison), *outcome)
