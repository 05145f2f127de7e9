"""ICU's breakers, called through the C interface of the library that icu4py loads.

icu4py's own iterators hold the GIL, and make a Python string of each piece. They also read UTF-16
where R reads UTF-8, which ICU cuts otherwise in short runs of Burmese, Lao and Khmer.
"""

import ctypes
import ctypes.util
from collections.abc import Callable
from ctypes import c_char_p, c_int32, c_int64, c_ssize_t
from functools import cache
from pathlib import PurePath
from typing import Any, NamedTuple

import icu4py.breakers
import numpy as np

from polisemi.compute.arrays import Bytes, Flags
from polisemi.compute.jit import linear_kernel

_MOST = 2**31 - 1  # ICU counts bytes in 32 bits
_STATUS = ctypes.POINTER(c_int32)
_ADDRESS = c_ssize_t
_SIGNATURES: dict[str, tuple[Any, ...]] = {  # the result, and then the arguments
    "ubrk_open": (_ADDRESS, c_int32, c_char_p, _ADDRESS, c_int32, _STATUS),
    "ubrk_clone": (_ADDRESS, _ADDRESS, _STATUS),
    "ubrk_setUText": (None, _ADDRESS, _ADDRESS, _STATUS),
    "ubrk_next": (c_int32, _ADDRESS),
    "ubrk_close": (None, _ADDRESS),
    "utext_openUTF8": (_ADDRESS, _ADDRESS, _ADDRESS, c_int64, _STATUS),
    "utext_close": (_ADDRESS, _ADDRESS),
}


class Breaker(NamedTuple):
    """A kind of boundary, as ICU numbers them, and a locale."""

    kind: int
    locale: str


WORDS = Breaker(1, "en")
LINES = Breaker(2, "en")
SENTENCES = Breaker(3, "en_US@ss=standard")  # "ss" keeps "Mr." and the like from ending one


def breaks(breaker: Breaker, utf8: Bytes) -> Flags:
    """Flag each place between bytes, and at both ends, where the breaker breaks."""
    if len(utf8) > _MOST:
        raise ValueError("a text must be under 2 GB: cut it into several documents")
    utf8, found = np.ascontiguousarray(utf8), np.zeros(len(utf8) + 1, dtype=np.bool_)
    iterator, text = _made("ubrk_clone", _original(breaker)), 0
    try:
        text = _made("utext_openUTF8", 0, utf8.ctypes.data, len(utf8))
        _made("ubrk_setUText", iterator, text)
        _flag(_function("ubrk_next"), iterator, found)
    finally:
        _function("ubrk_close")(iterator)
        _function("utext_close")(text)
    return found


@linear_kernel
def _flag(following: Callable[[int], int], iterator: int, found: Flags) -> None:
    place = 0
    while place >= 0:
        found[place] = True
        place = following(iterator)


@cache
def _original(breaker: Breaker) -> Any:
    """Return an iterator to make clones of, which is many times quicker than opening each."""
    return _made("ubrk_open", breaker.kind, breaker.locale.encode(), 0, 0)


def _made(name: str, *arguments: object) -> Any:
    """Call a function whose last argument takes an error's code."""
    status = c_int32()
    result = _function(name)(*arguments, status)
    if status.value > 0:
        raise RuntimeError(f"ICU's {name} failed with the code {status.value}")
    return result


@cache
def _function(name: str) -> Any:
    function = _library()[_versioned(name)]
    function.restype, *function.argtypes = _SIGNATURES[name]
    return function


@cache
def _library() -> ctypes.CDLL:
    """Return the copy that icu4py has loaded, where other packages may have loaded theirs."""
    paths = [path for path in ctypes.util.dllist() if "icuuc" in PurePath(path).name]
    for path in sorted(paths, key=lambda path: "icu4py" not in path):
        if hasattr(library := ctypes.CDLL(path), _versioned("ubrk_open")):
            return library
    raise ImportError("icu4py has not loaded ICU as a shared library: install it from a wheel")


def _versioned(name: str) -> str:
    return f"{name}_{icu4py.icu_version_info[0]}"
