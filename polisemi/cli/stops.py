"""What Ctrl-C, SIGTERM and a closed terminal do while files are being written."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # the last is Windows' Ctrl-Break
_STOPS = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]


def raising_stops() -> AbstractContextManager[None]:
    """Make each of them an exception, so that `finally` blocks run."""

    def leave(stop: int, _: Any) -> None:
        raise KeyboardInterrupt if stop == signal.SIGINT else SystemExit(128 + stop)

    return _handled_by(leave)


@contextmanager
def postponing_stops() -> Iterator[None]:
    """Let them take effect only after the block."""
    came: list[int] = []
    with _handled_by(lambda stop, _: came.append(stop)):
        yield
    for stop in came:
        signal.raise_signal(stop)


@contextmanager
def _handled_by(handler: Callable[[int, Any], None]) -> Iterator[None]:
    ours = _STOPS if threading.current_thread() is threading.main_thread() else []
    heeded = [stop for stop in ours if signal.getsignal(stop) not in (signal.SIG_IGN, None)]
    before = {stop: signal.signal(stop, handler) for stop in heeded}
    try:
        yield
    finally:
        for stop, earlier in before.items():
            signal.signal(stop, earlier)
