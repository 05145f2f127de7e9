"""Wording the library's errors and warnings for the command line."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from polisemi.interface.messages import message_of


def flag(name: str) -> str:
    """Return the option for an argument's name."""
    return f"--{name.replace('_', '-')}"


@contextmanager
def advice_as_options(options: Mapping[str, str]) -> Iterator[None]:
    """Make errors and warnings name these options, where the library names arguments."""
    show = warnings.showwarning

    def show_options(message: Warning | str, *details: Any, **more: Any) -> None:
        show(message_of(message).for_command(options), *details, **more)

    warnings.showwarning = show_options
    try:
        yield
    except (ValueError, TypeError) as error:
        error.args = (message_of(error).for_command(options),)
        raise
    finally:
        warnings.showwarning = show
