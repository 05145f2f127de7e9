"""Warnings, notes, and the wording that they share with errors."""

import difflib
import os
import sys
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from pathlib import Path
from types import FrameType

_PACKAGE_FOLDER = f"{Path(__file__).parents[1]}{os.sep}"

NONE_OF_THESE = "none of these"  # what a unit without a topic is shown as

_quiet = ContextVar("quiet", default=False)


class PolisemiWarning(UserWarning):
    """A result was returned, but the input may not be what was meant."""


def caller() -> tuple[FrameType, int]:
    """Return the nearest frame outside this package, and how many calls up it is."""
    frame, depth = sys._getframe(1), 1
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE_FOLDER):
        frame, depth = frame.f_back, depth + 1
    return frame, depth


@contextmanager
def quietly() -> Iterator[None]:
    """Drop this thread's warnings and progress. `warnings.catch_warnings()` is not thread-safe."""
    token = _quiet.set(True)
    try:
        yield
    finally:
        _quiet.reset(token)


def is_quiet() -> bool:
    """Tell whether this thread is within `quietly()`."""
    return _quiet.get()


def warn(message: str) -> None:
    """Warn at the user's own line."""
    if not is_quiet():
        warnings.warn(message, PolisemiWarning, stacklevel=caller()[1])


def note(message: str) -> None:
    """Tell a user who passed `verbose=True` what happened."""
    print(message, file=sys.stderr)


def plural(count: int, noun: str) -> str:
    """Return "1 document" or "1,200 documents"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(names: Collection[object], most: int = 8) -> str:
    """Quote the first few names, and count the rest."""
    shown = ", ".join(f'"{name}"' for name in islice(names, most))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def closest(name: str, choices: Iterable[str]) -> str | None:
    """Return the choice that `name` most likely shortens, lengthens or misspells."""
    typed = name.lower().replace(".", "_")
    spelt = {choice.lower(): choice for choice in choices}
    related = [c for c in spelt if c.startswith(typed) or (len(c) > 2 and typed.startswith(c))]
    found = difflib.get_close_matches(typed, related or spelt, n=1, cutoff=0 if related else 0.7)
    return spelt[found[0]] if found else None


def suggestion(name: str, choices: Collection[str]) -> str:
    """Finish a message about an unknown name: the likely one, or else all of them."""
    if match := closest(name, choices):
        return f'did you mean "{match}"?'
    return f"choose from {listing(choices, 24)}" if len(choices) else "there are none"
