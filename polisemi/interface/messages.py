"""Warnings, notes, and the wording that they share with errors.

A message marks each argument that it mentions, so that a command can name its option instead:

    raise ValueError(worded(t"no word is left: pass {arg('min_termfreq', 5)}"))

reads `min_termfreq=5` in Python and `--min-termfreq 5` in a command.
"""

import difflib
import os
import sys
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from pathlib import Path
from string.templatelib import Template, convert
from types import FrameType
from typing import NamedTuple, Self

_PACKAGE_FOLDER = f"{Path(__file__).parents[1]}{os.sep}"

NONE_OF_THESE = "none of these"  # what a unit without a topic is shown as

_quiet = ContextVar("quiet", default=False)


class PolisemiWarning(UserWarning):
    """A result was returned, but the input may not be what was meant."""


class Argument(NamedTuple):
    """An argument that a message mentions, with the value that it gives it, if any."""

    name: str
    value: tuple[object, ...]

    def __str__(self) -> str:
        match self.value:
            case [str(text)]:
                return f'{self.name}="{text}"'
            case [value]:
                return f"{self.name}={'' if value is ... else value}"
        return self.name

    def for_command(self, options: Mapping[str, str]) -> str:
        """Return the option as it is typed."""
        if str(self) in options or self.name not in options:
            return options.get(str(self), str(self))
        option = options[self.name]
        match self.value:
            case [None]:
                return f"{option} none"
            case [str(text)] if " " in text:
                return f'{option} "{text}"'
            case [value] if value is not True and value is not ...:
                return f"{option} {value}"
        return option


class _Advice(NamedTuple):
    message: "Message"
    otherwise: str

    def __str__(self) -> str:
        return self.message

    def for_command(self, options: Mapping[str, str]) -> str:
        can_follow = any(argument.name in options for argument in self.message.arguments)
        return self.message.for_command(options) if can_follow else self.otherwise


class Message(str):
    """A string in Python's terms that knows which of its parts are arguments.

    It is the first of an error's `args`. `+` and f-strings lose the parts: join with `worded()`.
    """

    parts: tuple[str | Argument | _Advice, ...]

    def __new__(cls, *parts: str | Argument | _Advice) -> Self:
        self = super().__new__(cls, "".join(map(str, parts)))
        self.parts = tuple(p for part in parts for p in getattr(part, "parts", [part]))
        return self

    @property
    def arguments(self) -> list[Argument]:
        """The arguments that it mentions."""
        return [part for part in self.parts if isinstance(part, Argument)]

    def for_command(self, options: Mapping[str, str]) -> str:
        """Word it with `options`, whose keys are arguments' names or settings such as "x=1"."""
        return "".join(p if isinstance(p, str) else p.for_command(options) for p in self.parts)


def arg(name: str, *value: object) -> Message:
    """Mark `name` in a message: or with a value `name=value`, and with `...` just `name=`."""
    return Message(Argument(name, value))


def worded(template: Template) -> Message:
    """Fill in a template as if it were an f-string, but keep the arguments marked."""
    parts = []
    for part in template:
        if isinstance(part, str):
            parts.append(part)
        elif isinstance(part.value, Message | Exception):
            parts.append(message_of(part.value))
        else:
            parts.append(format(convert(part.value, part.conversion), part.format_spec))
    return Message(*parts)


def if_possible(advice: Template | str, otherwise: str = "") -> Message:
    """Give advice that a command replaces, unless it has an option for an argument in it."""
    message = Message(advice) if isinstance(advice, str) else worded(advice)
    return Message(_Advice(message, otherwise))


def message_of(problem: Exception | str) -> Message:
    """Return what an error or a warning says."""
    match problem:
        case Message() as message:
            return message
        case Exception(args=[Message() as message]):
            return message
    return Message(str(problem))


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
