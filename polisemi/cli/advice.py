"""Wording the library's advice for the command line."""

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

# What a user of a command can do in place of a step in Python.
_STEPS = {
    r"is a phrase, so call .* before dfm\(\)": "never occurs: add seeds",
    r"pass another residual_name": "rename the dictionary's key",
    r"language=None": "--language none",
    r'encoding="([-\w]+)", or --encoding in a command': r"--encoding \1",
}


def flag(name: str) -> str:
    """Return the option for an argument's name."""
    return f"--{name.replace('_', '-')}"


@contextmanager
def advice_as_options(flags: Mapping[str, str]) -> Iterator[None]:
    """Reword errors and warnings, so that they name options where the library names arguments."""
    show = warnings.showwarning

    def show_reworded(message: Warning | str, *details: Any, **more: Any) -> None:
        show(_reworded(str(message), flags), *details, **more)

    warnings.showwarning = show_reworded
    try:
        yield
    except (ValueError, TypeError) as error:
        if (message := _reworded(str(error), flags)) == str(error):
            raise
        raise ValueError(message) from error
    finally:
        warnings.showwarning = show


def _reworded(message: str, flags: Mapping[str, str]) -> str:
    """Turn min_termfreq, seed=1 and flag=True into options, but not words, quotes or paths."""
    for pattern, step in _STEPS.items():
        message = re.sub(pattern, step, message)

    def option(found: re.Match[str]) -> str:
        name, equals, value = found.groups()
        is_argument = name in flags and (equals or "_" in name or name in ("dvsep", "docvarnames"))
        if not is_argument:
            return found[0]
        return flags[name] + (" " + _as_typed(value) if value and value != "True" else "")

    argument = r'(?<![-\w/\\.])([a-z_]+)(?:(=)("[^"]*"|\w+(?:\.\d+)?)?|(?![\w/\\]|\.\w))'
    return re.sub(rf'"[^"]*"|{argument}', option, message)


def _as_typed(value: str) -> str:
    return value if " " in value else value.strip('"')
