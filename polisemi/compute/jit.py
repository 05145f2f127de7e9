"""How hot loops become machine code. numba is imported only when one first has to run."""

import functools
from collections.abc import Callable
from typing import Any, cast

# The items of arrays that a linear kernel may work through in plain Python, in all its calls.
# That takes a small part of the time that starting numba and compiling the kernel would.
ALLOWANCE: float = 50_000
_CALL = 100  # what a call counts for by itself


class _Kernel:
    """A function, and its compiled form once that is needed."""

    def __init__(
        self, function: Callable[..., Any], *, linear: bool = False, **options: bool
    ) -> None:
        functools.update_wrapper(self, function)
        self._function, self._linear, self._spent = function, linear, 0
        self._options = options

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._linear and self._spent <= ALLOWANCE:
            self._spent += _CALL + sum(getattr(argument, "size", 0) for argument in args)
            if self._spent <= ALLOWANCE:
                return self._function(*args, **kwargs)
        return self.compiled(*args, **kwargs)

    @functools.cached_property
    def compiled(self) -> Any:
        from polisemi.compute.compiler import compile_on_call

        return compile_on_call(self._function, **self._options)

    @property
    def _numba_type_(self) -> Any:
        """What numba sees where another kernel calls this one."""
        return self.compiled._numba_type_

    def __reduce__(self) -> str:
        return self._function.__qualname__


def kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` on first use, keep the result on disk, and run it without the GIL."""
    return cast("Callable[P, R]", _Kernel(function))


def linear_kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Like `kernel`, but a little work runs as plain Python, so that no one waits for a compiler.

    The function's time must be about in proportion to the size of its array arguments. It must also
    mean the same to NumPy, which does not widen small integers, and adds two flags to a flag.
    """
    return cast("Callable[P, R]", _Kernel(function, linear=True))


def bare_kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Like `kernel`, for one that makes and returns no array, and so need not count references."""
    return cast("Callable[P, R]", _Kernel(function, _nrt=False))


def inner_kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """A `bare_kernel` that only other kernels call, and that so needs no wrapper for Python."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "forceinline": True}
    return cast("Callable[P, R]", _Kernel(function, **options))


def called_kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """An `inner_kernel` that is too long to copy into each caller, which would compile slowly."""
    return cast("Callable[P, R]", _Kernel(function, _nrt=False, no_cpython_wrapper=True))
