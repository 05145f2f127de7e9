"""Running vl-convert's JavaScript engine, V8, which is slow to start and needs much room."""

import mmap
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

_TRIAL = """
import resource, vl_convert
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_AS, ({0}, {0}))
vl_convert.vega_to_svg(dict())
"""
# Any error ends it, as does the end of its input.
_HELPER = """
import os, pickle, sys, vl_convert
answers = open(os.dup(1), "wb")
os.dup2(2, 1)  # JavaScript may print
vl_convert.vegalite_to_svg(dict(mark="text", data=dict(values=[])))
while True:
    function, args, options = pickle.load(sys.stdin.buffer)
    pickle.dump(getattr(vl_convert, function)(*args, **options), answers)
    answers.flush()
"""
_helper: ContextVar[Any] = ContextVar("helper", default=None)


class CannotDraw(OSError):
    """The renderer cannot run in this process."""


def in_javascript(function: str, *args: Any, **options: Any) -> Any:
    """Call one of vl-convert's functions that start V8, which ends the process if it cannot."""
    if helper := _helper.get():
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump((function, args, options), helper.stdin)
            helper.stdin.flush()
            return pickle.load(helper.stdout)
        _helper.set(None)  # it has ended, and the same call here will say why
    if not has_room():
        raise CannotDraw(
            "charts need 70 GB of address space (though little memory), which is more than this "
            "job may reserve: run it without ulimit -v"
        )
    import vl_convert

    return getattr(vl_convert, function)(*args, **options)


@contextmanager
def started_early() -> Iterator[None]:
    """Start V8 beside the work that leads up to a chart. A thread would hold the GIL meanwhile."""
    if _limit() is not None:
        yield
        return
    command, pipe = [sys.executable, "-P", "-c", _HELPER], subprocess.PIPE
    helper = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    try:
        with _helper.set(helper):
            yield
    finally:
        helper.kill()
        helper.communicate()


@cache
def has_room() -> bool:
    """Under a limit on addresses, let another process try V8 in the space that is left to us."""
    if (limit := _limit()) is None:
        return True
    used = int(Path("/proc/self/statm").read_bytes().split()[0]) * mmap.PAGESIZE
    trial = [sys.executable, "-P", "-c", _TRIAL.format(limit - used)]
    return subprocess.run(trial, capture_output=True, check=False).returncode == 0


def _limit() -> int | None:
    if sys.platform != "linux":  # no other system enforces one
        return None
    import resource

    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    return None if limit == resource.RLIM_INFINITY else limit
