"""Recognising the differences from R that docs/differences.md lists."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from polisemi.r.scripts.record import Call
from polisemi.r.scripts.translation import Translation


@dataclass(frozen=True)
class Case:
    """A call on which R and polisemi disagree."""

    call: Call
    translation: Translation
    settings: Mapping[str, str]
    theirs: Any
    ours: Any
    error: Exception | None  # ours. R's is the call's.
    difference: str


def deliberate(case: Case) -> str | None:
    """Return the subject under which the manual lists a difference, if it does."""
    if case.error and "has no argument" in str(case.error):
        return "Argument names"
    return None
