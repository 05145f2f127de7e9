"""Progress of long work, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from polisemi.core.messages import note

_PATIENCE = 1.0  # seconds of work before anything is shown
_LOG_INTERVAL = 10.0  # seconds between lines where a bar cannot be redrawn

_insist = ContextVar("insist", default=False)


@contextmanager
def insist_on_progress(insist: bool = True) -> Iterator[None]:
    """Report progress even when standard error is a file or a pipe."""
    token = _insist.set(insist or _insist.get())
    try:
        yield
    finally:
        _insist.reset(token)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with each amount done. Work that ends quickly shows nothing."""
    started = time.monotonic()
    done = 0
    show: Callable[[int], None] | None = None
    with ExitStack() as cleanup:

        def advance(amount: int) -> None:
            nonlocal done, show
            done += amount
            if show is None and done < total and time.monotonic() - started > _PATIENCE:
                show = _display(label, total, cleanup)
            if show is not None:
                show(done)

        yield advance


def _display(label: str, total: int, cleanup: ExitStack) -> Callable[[int], None]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    if console.is_terminal and not console.is_dumb_terminal:
        bar = cleanup.enter_context(
            Progress(console=console, transient=True, redirect_stdout=False, redirect_stderr=False)
        )
        task = bar.add_task(label, total=total)
        return lambda done: bar.update(task, completed=done)

    in_notebook = "ipykernel" in sys.modules
    due = 0.0 if _insist.get() or in_notebook else float("inf")

    def log(done: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _LOG_INTERVAL
            note(f"{label} [{'#' * (20 * done // total):-<20}] {done / total:.0%}")

    return log
