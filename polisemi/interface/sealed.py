"""Calls whose arguments come from a file: they may neither run a query nor reach other files."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_folder: ContextVar[Path | None] = ContextVar("folder", default=None)


class Sealed(PermissionError):
    """A call within `sealed()` asked for what it may not have."""


@contextmanager
def sealed(folder: Path) -> Iterator[None]:
    """Refuse every query, and every path outside `folder`."""
    token = _folder.set(folder.resolve())
    try:
        yield
    finally:
        _folder.reset(token)


def allow_query() -> None:
    """Raise if no query may be evaluated now."""
    if _folder.get():
        raise Sealed("it would run text as code")


def allow_path(path: Path) -> Path:
    """Return a path, unless it may not be used now."""
    if (folder := _folder.get()) and not path.resolve().is_relative_to(folder):
        raise Sealed("it would use a file that is not in the record")
    return path
