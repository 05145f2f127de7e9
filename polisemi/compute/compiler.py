"""numba's side of a kernel: compiling it, and keeping the result on disk."""

import hashlib
import inspect
import pickle
import sys
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import CodeType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl, NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

# What hatch_build.py compiled when the package was built.
PRECOMPILED = Path(__file__).with_name("precompiled")

# The system, the name of the processor, and its features as in "+avx2,-avx512f".
type Machine = tuple[str, str, str]


def compile_on_call(function: Callable[..., Any], **options: bool) -> Any:
    """Return numba's dispatcher for `function`, which looks on disk before it compiles."""
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(
        function
    )
    dispatcher._cache = _Cache(function)
    return dispatcher


class _Cache(NullCache):  # type: ignore[misc]
    """A file of machine code for each signature of a kernel, which holds wherever it is moved.

    numba's own cache goes by the source's path and date, so installing would void it. It also
    misses changes in other files, and has an index that a race or a failed write can falsify.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import its whole compiler, which loading does not need.
        rtsys.initialize(context)
        machine, stem = context.codegen().magic_tuple(), self._stem(signature)
        for path in self._candidates(stem, machine):
            if parts := self._read(path, signature, machine):
                return CompileResult._rebuild(context, *parts)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if not self._folder or result.library.has_dynamic_globals:  # addresses in this process
            return
        machine = result.codegen.magic_tuple()
        # The annotation is a long listing that only a debugger would read.
        code = dumps(result._replace(type_annotation="")._reduce())
        path = self._folder / f"{self._stem(signature)}-{_digest(machine)}.nbc"
        draft = path.with_suffix(f".{uuid.uuid4().hex[:8]}")
        with suppress(OSError):  # such as a full disk
            try:
                draft.write_bytes(dumps((self._label(signature, code), machine, code)))
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def _candidates(self, stem: str, machine: Machine) -> Iterator[Path]:
        yield from PRECOMPILED.glob(f"{stem}-*.nbc")
        if self._folder:
            yield self._folder / f"{stem}-{_digest(machine)}.nbc"

    def _read(self, path: Path, signature: Any, machine: Machine) -> Any:
        """Return the parts of a compiled kernel, unless they are damaged, stale or foreign."""
        with suppress(Exception):  # a damaged pickle can raise anything
            label, made_for, code = pickle.loads(path.read_bytes())
            if label == self._label(signature, code) and runs_on(made_for, machine):
                return pickle.loads(code)
        return None

    @cached_property
    def _folder(self) -> Path | None:
        """The first that can be written of NUMBA_CACHE_DIR, `__pycache__` and the user's cache."""
        with suppress(RuntimeError):
            return Path(CompileResultCacheImpl(self._function).locator.get_cache_path())
        return None

    def _stem(self, signature: Any) -> str:
        function = self._function
        kind = function.__module__, function.__qualname__, signature, sys.implementation.cache_tag
        return f"{function.__name__.strip('<>')}-{_digest(kind)}"

    def _label(self, signature: Any, code: bytes) -> object:
        return signature, self._origin, zlib.crc32(code)

    @cached_property
    def _origin(self) -> object:
        source = hashlib.sha256(b"".join(_ingredients(self._function, set()))).hexdigest()
        return source, numba.__version__, llvmlite.__version__


def runs_on(made_for: Machine, machine: Machine) -> bool:
    """Tell whether `machine` has every instruction that code for another may use."""
    if made_for == machine:
        return True
    needed, present = (
        {feature[1:]: feature[0] == "+" for feature in features.split(",") if feature}
        for _, _, features in (made_for, machine)
    )
    # The name of a processor implies features too, so only a full list of them can be trusted.
    # LLVM gives one on x86 alone.
    return (
        made_for[0] == machine[0]
        and machine[0].startswith("x86_64")
        and bool(needed)
        and needed.keys() == present.keys()
        and all(present[name] for name, used in needed.items() if used)
    )


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:10]


def _ingredients(function: Callable[..., Any], seen: set[Any]) -> Iterator[bytes]:
    """Yield the source of a kernel and of our code that it calls, and the constants they use."""
    seen.add(function)
    yield _source(function.__code__.co_filename)
    for value in _outer_values(function):
        if isinstance(value, np.ndarray | np.generic):
            yield value.dtype.str.encode() + value.tobytes()
        elif isinstance(value, int | float | str | tuple):
            yield repr(value).encode()
        elif callable(value) and value.__module__.startswith("polisemi."):
            yield _source(sys.modules[value.__module__].__file__)
            if inspect.isfunction(inner := inspect.unwrap(value)) and inner not in seen:
                yield from _ingredients(inner, seen)


def _outer_values(function: Callable[..., Any]) -> Iterator[Any]:
    yield from map(function.__globals__.get, _names(function.__code__))
    yield from (cell.cell_contents for cell in function.__closure__ or ())


def _names(code: CodeType) -> list[str]:
    nested = (item for item in code.co_consts if isinstance(item, CodeType))
    return [*code.co_names, *(name for item in nested for name in _names(item))]


@cache
def _source(file: str) -> bytes:
    return Path(file).read_bytes()
