"""Optional libraries, and the advice for when one is missing."""

import importlib
from typing import Any


def how_to_install(extra: str) -> str:
    """Say how to install one of the extras in pyproject.toml."""
    return f'in a clone of polisemi, pip install ".[{extra}]"'


def missing_extra(extra: str, purpose: str, then: str = "") -> ModuleNotFoundError:
    """Return the error for a `purpose` that needs `extra`. `then` is a command to run after."""
    afterwards = f", and then {then}" if then else ""
    return ModuleNotFoundError(f"{purpose} needs an extra: {how_to_install(extra)}{afterwards}")


def import_extra(module: str, extra: str, purpose: str, then: str = "") -> Any:
    """Return a module that comes with `extra`, or raise `missing_extra()`."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError:
        raise missing_extra(extra, purpose, then) from None
