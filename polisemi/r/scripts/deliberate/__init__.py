"""Recognising the differences from R that docs/differences.md lists, in a file for each section.

A fault that passes for one of them would go unseen. So a condition shows that this very difference
is at work, at best by making the call again in the way that gives R's result.
"""

import contextlib
import io

from polisemi.r.scripts.deliberate import (
    arguments,
    matrices,
    models,
    patterns,
    statistics,
    texts,
    topics,
)
from polisemi.r.scripts.deliberate.case import Case, Rule

__all__ = ["RULES", "Case", "deliberate"]

RULES: list[Rule] = [
    rule
    for section in (arguments, texts, patterns, matrices, statistics, models, topics)
    for rule in section.RULES
]


def deliberate(case: Case) -> str | None:
    """Return the subject under which the manual lists a difference, if it does."""
    for subject, functions, condition in RULES:
        if case.calls(functions):
            # A condition that fails has met values of another kind than it is about.
            with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
                if condition(case):
                    return subject
    return None
