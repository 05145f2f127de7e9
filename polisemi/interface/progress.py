"""Progress of long work, on standard error or in a notebook's cell."""

import html
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from polisemi.interface.messages import is_quiet, note

_PATIENCE = 1.0  # seconds of work before anything is shown
_LOG_INTERVAL = 10.0  # seconds between lines where a bar cannot be redrawn
_DRAW_INTERVAL = 0.2  # seconds between updates of a notebook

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
    if is_quiet():
        return lambda done: None
    shell = sys.modules["IPython"].get_ipython() if "ipykernel" in sys.modules else None
    if hasattr(shell, "kernel"):
        return _notebook_bar(label, total, cleanup)

    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    if console.is_terminal and not console.is_dumb_terminal:
        bar = cleanup.enter_context(
            Progress(console=console, transient=True, redirect_stdout=False, redirect_stderr=False)
        )
        task = bar.add_task(label, total=total)
        return lambda done: bar.update(task, completed=done)

    if not _insist.get():
        return lambda done: None
    return _every(_LOG_INTERVAL, lambda done: note(_line(label, done, total)))


def _notebook_bar(label: str, total: int, cleanup: ExitStack) -> Callable[[int], None]:
    """Draw the browser's own bar, which needs no widgets, and take it away at the end."""
    from IPython.display import display

    blank = {"text/plain": "", "text/html": ""}
    output = display(blank, raw=True, display_id=True)
    cleanup.callback(output.update, blank, raw=True)

    def draw(done: int) -> None:
        bar = f'{html.escape(label)} <progress value="{done}" max="{total}"></progress>'
        forms = {"text/plain": _line(label, done, total), "text/html": f"{bar} {done / total:.0%}"}
        output.update(forms, raw=True)

    return _every(_DRAW_INTERVAL, draw)


def _line(label: str, done: int, total: int) -> str:
    return f"{label} [{'#' * (20 * done // total):-<20}] {done / total:.0%}"


def _every(seconds: float, show: Callable[[int], None]) -> Callable[[int], None]:
    due = 0.0

    def seldom(done: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + seconds
            show(done)

    return seldom
