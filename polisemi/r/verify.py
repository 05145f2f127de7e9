"""verify(), which fits a saved model again."""

import os
from dataclasses import dataclass, field
from typing import Any

from polisemi._dfm.object import Dfm
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.progress import insist_on_progress
from polisemi.models.base import Model
from polisemi.models.lda.model import LdaModel
from polisemi.models.lda.sampler import RNGS
from polisemi.models.newsmap.model import NewsmapModel
from polisemi.r.compare import TOLERANCE, Comparison
from polisemi.r.files import read_rds
from polisemi.r.refit import refit_lda, refit_newsmap
from polisemi.rng.rstream import Seed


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
    model: Any,
    *,
    seed: Seed = None,
    rng: str | None = None,
    y: Dfm | None = None,
    smooth: float | None = None,
    verbose: bool = False,
) -> Verification:
    """Return whether a model's own data and settings give that model again, and if not, why.

    Args:
        model: An LDA, Newsmap or wordmap model, or the path of an .rds file that holds one.
        seed: For LDA, the number given to `set.seed()` just before the fit, or an `RStream` at
            that point. R does not store it; a model fitted here does.
        rng: For LDA, the only build of R to try. By default the likely ones are tried.
        y: For Newsmap and wordmap, the dfm of classes, which a model does not store.
        smooth: For those too, if R's call named a variable instead of a number.
        verbose: Report progress even where there is no terminal.

    >>> x = ps.dfm(ps.tokens(ps.data_corpus_inaugural[:2]))
    >>> ps.verify(ps.textmodel_lda(x, 3, max_iter=100, seed=7, rng="clang"), seed=7)
    Reproduced exactly with rng="clang": equal counts, and estimates within 1e-09.
    """
    check.flags(verbose=verbose)
    rngs = RNGS if rng is None else (check.choice("rng", rng, RNGS),)
    if isinstance(model, str | os.PathLike):
        model = read_rds(model)
    with insist_on_progress(verbose):
        if isinstance(model, LdaModel):
            if y is not None or smooth is not None:
                raise ValueError("y and smooth are for Newsmap and wordmap: leave them out for LDA")
            outcome = refit_lda(model, seed, rngs)
        elif isinstance(model, NewsmapModel):
            check.unused("with a model that makes no draws", seed=seed is not None, rng=rng)
            outcome = refit_newsmap(model, y, smooth)
        elif isinstance(model, dict) and {"phi", "theta"} <= model.keys():
            raise ValueError("the model was saved without its data or words, so it cannot be refit")
        elif isinstance(model, list | dict):
            raise TypeError("verify() takes one model, got a list: save or pass one of its items")
        else:
            raise TypeError(
                f"verify() takes an LDA, Newsmap or wordmap model, got {check.shown(model)}: "
                "for other objects, use compare()"
            )
    return Verification(bool(outcome.comparison), *outcome)
