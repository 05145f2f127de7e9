"""Whether a value from R and one from Python are the same answer."""

from functools import cache
from typing import Any

from polisemi.models.base import Model, declared
from polisemi.r.compare import TOLERANCE, compare_with
from polisemi.r.mismatches import Findings

_SIDES = "R", "Python"


def first_difference(function: str, theirs: Any, ours: Any) -> str:
    """Return where R's value first differs from ours, or "". `function` made both, if known."""
    wider = ours.declaration.tolerance if isinstance(ours, Model) else _tolerances().get(function)
    found = Findings(wider or TOLERANCE, 1, of_largest=bool(wider), sides=_SIDES, needs_names=False)
    differences = compare_with(found, theirs, ours).differences
    return (
        "; ".join(line.strip() for line in str(differences[0]).splitlines()) if differences else ""
    )


@cache
def _tolerances() -> dict[str, float | None]:
    declarations = (kind.declaration for kind in declared())
    return {name: d.tolerance for d in declarations for name in d.fitted_by}
