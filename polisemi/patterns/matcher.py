"""The one matcher: from glob, regex and fixed patterns to positions in a list of types."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from fnmatch import translate
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from polisemi.compute.arrays import Flags
from polisemi.interface import check
from polisemi.interface.types import ValueType
from polisemi.patterns.icu_regex import searcher
from polisemi.patterns.literals import EDGE, Substrings, required
from polisemi.text.strings import Eights, Strings, buffers, eights, from_python, nfc

_WILDCARD = re.compile(r"[*?]")
_FIRST_BYTES = np.array([2**64 - 256 ** (8 - count) for count in range(9)], dtype=np.uint64)


class Verbatim(str):
    """A word that stands for itself whatever the `valuetype`, as the words of collocations do."""


class Cased(str):
    """A word whose case counts even where case is ignored, such as "US"."""


class _Sorted:
    """Types in the order of their keys, where all that share a beginning are neighbours.

    They are sorted by the first eight bytes, as numbers, and by the rest only where one looks.
    """

    def __init__(self, types: Sequence[str], lower: bool) -> None:
        self._types, self._lower = types, lower
        spelt = from_python(types)
        heads = _heads(pc.ascii_lower(spelt) if lower else spelt)
        if buffers(spelt)[0].max(initial=0) >= 0x80:
            rest = np.flatnonzero(~np.asarray(pc.string_is_ascii(spelt)))
            heads[rest] = _heads(from_python(_keys(map(types.__getitem__, rest.tolist()), lower)))
        order = np.argsort(heads)
        self._order, self._heads = memoryview(order), memoryview(heads[order])
        self._runs: dict[tuple[int, int], list[tuple[str, int]]] = {}

    def find(self, text: str, *, whole: bool) -> list[int]:
        """Return the positions of the keys that are `text`, or unless `whole`, that start so."""
        head, heads = text.encode(errors="surrogatepass")[:8], self._heads
        lowest = int.from_bytes(head.ljust(8, b"\0"))
        highest = lowest if whole else int.from_bytes(head.ljust(8, b"\xff"))
        low = bisect_left(heads, lowest)
        if low == len(heads) or heads[low] > highest:
            return []
        high = bisect_right(heads, highest, low)
        if (run := self._runs.get((low, high))) is None:
            places = self._order[low:high].tolist()
            keys = _keys(map(self._types.__getitem__, places), self._lower)
            run = self._runs[low, high] = sorted(zip(keys, places, strict=True))
        found = []
        for place in range(bisect_left(run, (text,)), len(run)):
            key, position = run[place]
            if not (key == text if whole else key.startswith(text)):
                break
            found.append(position)
        return sorted(found)


def _keys(types: Iterable[str], lower: bool) -> list[str]:
    """Return types as patterns are compared with them."""
    keys = [text if text.isascii() else nfc(text) for text in types]
    return list(map(str.lower, keys)) if lower else keys


def _heads(texts: Strings) -> Eights:
    data, offsets = buffers(texts)
    heads = eights(np.append(data, np.zeros(8, np.uint8)))[offsets[:-1]].view(">u8")
    return np.asarray(heads & _FIRST_BYTES[np.minimum(offsets[1:] - offsets[:-1], 8)])


class Matcher:
    """Finds the types that one-word patterns match. Indexes are built when first needed."""

    def __init__(self, types: Sequence[str], valuetype: str, case_insensitive: bool) -> None:
        check.flags(case_insensitive=case_insensitive)
        self._valuetype = check.choice("valuetype", valuetype, ValueType)
        self._case_insensitive = case_insensitive
        self._lower = case_insensitive and valuetype != "regex"
        self._types = types
        self._found: dict[str, list[int]] = {}

    def find(self, pattern: str) -> list[int]:
        """Return the positions of the types that `pattern` matches, in rising order."""
        if isinstance(pattern, Verbatim) and self._valuetype != "fixed":
            return self._fixed.find(pattern)
        if isinstance(pattern, Cased) and self._case_insensitive:
            return self._exact.find(pattern)
        if pattern not in self._found:
            self._found[pattern] = self._search(
                nfc(pattern).lower() if self._lower else nfc(pattern)
            )
        return self._found[pattern]

    def _search(self, pattern: str) -> list[int]:
        if pattern and self._valuetype == "regex":
            search = searcher(pattern, self._case_insensitive)
            texts, keys = required(pattern), self._keys
            candidates = self._substrings.with_any(texts) if texts else range(len(keys))
            return [i for i in candidates if search(keys[i])]
        # In quanteda a lone "?" is the question mark, not any one character.
        if self._valuetype != "glob" or pattern == "?" or not _WILDCARD.search(pattern):
            return self._by_start.find(pattern, whole=True)
        return self._like(pattern)

    def _like(self, glob: str) -> list[int]:
        head, *inner, tail = _WILDCARD.split(glob)
        if head and glob == f"{head}*":
            return self._by_start.find(head, whole=False)
        texts = [text for text in (EDGE + head, *inner, tail + EDGE) if text.strip(EDGE)]
        keys = self._keys
        found = self._substrings.with_all(texts) if texts else list(range(len(keys)))
        found = [i for i in found if keys[i].startswith(head) and keys[i].endswith(tail)]
        if found and glob != f"*{tail}":
            matches = re.compile(translate(glob.replace("[", "[[]"))).match
            found = [i for i in found if matches(keys[i])]
        if (inner or (head and tail)) and not all(keys[i].isprintable() for i in found):
            # R runs such a glob as a regular expression, whose wildcards stop at a line's end.
            spelt = "".join({"*": ".*", "?": "."}.get(c) or f"\\x{{{ord(c):x}}}" for c in glob)
            search = searcher(f"^{spelt}$".removesuffix(".*$"), case_insensitive=False)
            found = [i for i in found if keys[i].isprintable() or search(keys[i])]
        return found

    @cached_property
    def _fixed(self) -> "Matcher":
        return Matcher(self._types, "fixed", self._case_insensitive)

    @cached_property
    def _exact(self) -> "Matcher":
        return Matcher(self._types, self._valuetype, case_insensitive=False)

    @cached_property
    def _substrings(self) -> Substrings:
        return Substrings(self._keys)

    @cached_property
    def _keys(self) -> list[str]:
        return _keys(self._types, self._lower)

    @cached_property
    def _by_start(self) -> _Sorted:
        return _Sorted(self._types, self._lower)


def outside_lengths(types: Sequence[str], min_nchar: int | None, max_nchar: int | None) -> Flags:
    """Flag the types that are shorter or longer than the limits allow."""
    if min_nchar is None and max_nchar is None:
        return np.zeros(len(types), dtype=np.bool_)
    low = 0 if min_nchar is None else check.number("min_nchar", min_nchar, 0)
    high = np.inf if max_nchar is None else check.number("max_nchar", max_nchar, 0)
    lengths = np.fromiter(map(len, types), dtype=np.int64)
    return (lengths < low) | (lengths > high)
