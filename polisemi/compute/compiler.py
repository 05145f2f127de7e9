"""numba's side of a kernel: compiling it, and keeping the result on disk."""

import hashlib
import inspect
import pickle
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps


def compile_on_call(function: Callable[..., Any], **options: bool) -> Any:
    """Return numba's dispatcher for `function`, with a cache if any folder can be written.

    numba tries NUMBA_CACHE_DIR, the package's `__pycache__`, and the user's cache folder.
    """
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(
        function
    )
    with suppress(RuntimeError):
        dispatcher._cache = _Cache(function)
    return dispatcher


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's cache, made quick to open, and aware of what a kernel takes from other files."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file: Any = _Checked(self._cache_file, self._impl.locator.get_source_stamp())

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import its whole compiler, which loading does not need.
        rtsys.initialize(context)
        with suppress(OSError):
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):  # such as a full disk
            self._save_overload(signature, result)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        digest = hashlib.sha256(b"".join(_ingredients(self._py_func, set()))).hexdigest()
        return *super()._index_key(signature, codegen), digest


class _Checked:
    """numba's files, of which any that is damaged or holds other code counts as missing.

    numba lists a file in its index before it writes it, and uses the same names again. So after a
    failed write, or a race, the index can lead to an older kernel or to another signature.
    """

    def __init__(self, files: Any, stamp: object) -> None:
        self._files, self._origin = files, (stamp, numba.__version__)
        self.flush = files.flush

    def load(self, key: object) -> Any:
        with suppress(Exception):  # a damaged pickle can raise anything
            label, code = self._files.load(key)
            if label == self._label(key, code):
                return pickle.loads(code)
        return None

    def save(self, key: object, data: object) -> None:
        code = dumps(data)
        entry = self._label(key, code), code
        try:
            self._files.save(key, entry)
        except Exception:  # the index may be damaged
            self.flush()
            self._files.save(key, entry)

    def _label(self, key: object, code: bytes) -> object:
        return key, self._origin, zlib.crc32(code)


def _ingredients(function: Callable[..., Any], seen: set[Any]) -> Iterator[bytes]:
    """Yield the constants that a kernel uses, and the source of our code that it calls."""
    seen.add(function)
    for name in _names(function.__code__):
        value = function.__globals__.get(name)
        if isinstance(value, np.ndarray | np.generic):
            yield value.dtype.str.encode() + value.tobytes()
        elif isinstance(value, int | float | tuple):
            yield repr(value).encode()
        elif callable(value) and value.__module__.startswith("polisemi."):
            yield _source(inspect.getmodule(value))
            if inspect.isfunction(inner := inspect.unwrap(value)) and inner not in seen:
                yield from _ingredients(inner, seen)


def _names(code: CodeType) -> list[str]:
    nested = (item for item in code.co_consts if isinstance(item, CodeType))
    return [*code.co_names, *(name for item in nested for name in _names(item))]


@cache
def _source(module: Any) -> bytes:
    return Path(module.__file__).read_bytes()
