"""Running on pandas 2.3, which has the strings and the copying rules of pandas 3 as options.

The options are on only while polisemi works, so the user's own code keeps its meaning. On pandas 3,
nothing here has any effect.
"""

import inspect
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cached_property, wraps
from importlib.metadata import version
from typing import Any, cast

IS_OLD = version("pandas").startswith("2.")

OPTIONS = ("mode.copy_on_write", "future.infer_string", "future.no_silent_downcasting")
_is_inside = ContextVar("is_inside", default=False)
# pandas has one set of options for all threads, so the last call to end restores them.
_lock, _restorer, _running = threading.Lock(), ExitStack(), 0

if IS_OLD:  # these foretell how pandas 3 chooses the type of a column, which users cannot act on
    warnings.filterwarnings(
        "ignore", "Dtype inference|.*concatenation with empty", FutureWarning, r"polisemi\."
    )


def as_on_pandas_3[F: Callable[..., Any]](function: F) -> F:
    """Make a function that users call run with the options on."""

    @wraps(function)
    def switched(*args: Any, **kwargs: Any) -> Any:
        if _is_inside.get():
            return function(*args, **kwargs)
        with _is_inside.set(True), _options_on():
            return _unshared(function(*_unshared(args), **_unshared(kwargs)))

    return cast(F, switched) if IS_OLD else function


class AsOnPandas3:
    """A base for classes whose methods and properties users call."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for name, member in list(vars(cls).items()):
            if isinstance(member, cached_property):
                member.func = as_on_pandas_3(member.func)
            elif IS_OLD and isinstance(member, property) and member.fget:
                setattr(cls, name, member.getter(as_on_pandas_3(member.fget)))
            elif inspect.isfunction(member) and name != "__getattribute__":
                setattr(cls, name, as_on_pandas_3(member))


@contextmanager
def _options_on() -> Iterator[None]:
    import pandas as pd

    global _running
    with _lock:
        for option in () if _running else OPTIONS:
            _restorer.enter_context(pd.option_context(option, True))
        _running += 1
    try:
        yield
    finally:
        with _lock:
            _running -= 1
            if not _running:
                _restorer.close()


def _unshared(value: Any, depth: int = 2) -> Any:
    """Copy tables. Once the options are off, a write to one would reach all that share its data."""
    import pandas as pd

    if isinstance(value, pd.DataFrame | pd.Series):
        copy = value.copy()
        copy.index = value.index  # which may carry the documents' names
        return copy
    if depth and type(value) is dict:
        return {key: _unshared(item, depth - 1) for key, item in value.items()}
    if depth and type(value) in (tuple, list) and not set(map(type, value)) <= {str, int, float}:
        return type(value)(_unshared(item, depth - 1) for item in value)
    return value
