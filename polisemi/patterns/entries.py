"""The tree of keys and patterns inside a dictionary."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd

from polisemi.interface import check
from polisemi.interface.r_lists import RList, named_items
from polisemi.text.strings import strip

MAX_DEPTH = 100


@dataclass(frozen=True)
class Entry:
    """One key's own patterns, and the keys below it."""

    patterns: tuple[str, ...] = ()
    children: Mapping[str, "Entry"] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "children", MappingProxyType(dict(self.children)))

    def __reduce__(self) -> tuple[Any, ...]:  # as a read-only mapping cannot be pickled
        return Entry, (self.patterns, dict(self.children))

    def all_patterns(self) -> Iterator[str]:
        """Yield the patterns of the keys below, then its own, which is R's order."""
        for child in self.children.values():
            yield from child.all_patterns()
        yield from self.patterns

    def depth(self) -> int:
        """Return the number of levels of keys below."""
        return max((child.depth() + 1 for child in self.children.values()), default=0)

    def map(self, change: Callable[[str], str]) -> "Entry":
        """Apply `change` to every pattern."""
        children = {key: child.map(change) for key, child in self.children.items()}
        return Entry(tuple(map(change, self.patterns)), children)

    def plain(self) -> Any:
        """Return a list of patterns, or a dict in which its own patterns are under ""."""
        if not self.children:
            return list(self.patterns)
        own = {"": list(self.patterns)} if self.patterns else {}
        return {key: child.plain() for key, child in self.children.items()} | own

    def flat(self, levels: Container[int] | None = None) -> dict[str, list[str]]:
        """Gather patterns under their keys at `levels`, joined with dots."""
        gathered: dict[str, list[str]] = {}

        def visit(entry: Entry, path: tuple[str, ...], level: int) -> None:
            for key, child in entry.children.items():
                visit(child, (*path, key) if levels is None or level in levels else path, level + 1)
            if path and (entry.patterns or not entry.children):
                gathered.setdefault(".".join(path), []).extend(entry.patterns)

        visit(self, (), 1)
        return gathered

    def at_levels(self, levels: Container[int], level: int = 1) -> "Entry":
        """Drop the keys, and their own patterns, that are not at `levels`; lift those below."""
        below = [(key, c, c.at_levels(levels, level + 1)) for key, c in self.children.items()]
        if level in levels:
            return merged((key, Entry(c.patterns, kept.children)) for key, c, kept in below)
        return merged(item for _, _, kept in below for item in kept.children.items())


def merged(items: Iterable[tuple[str, Entry]]) -> Entry:
    """Return the parent of these entries. Those with equal keys become one."""
    children: dict[str, Entry] = {}
    for key, entry in items:
        if earlier := children.get(key):
            below = merged([*earlier.children.items(), *entry.children.items()])
            entry = Entry(earlier.patterns + entry.patterns, below.children)
        children[key] = entry
    return Entry((), children)


def parse(value: Any, path: tuple[str, ...] = (), depth: int = 0) -> Entry:
    """Read nested dicts and lists of strings. Keys that repeat in a list from R become one."""
    where = f'dictionary key "{".".join(path)}"'
    if depth > MAX_DEPTH:
        raise ValueError(f"a dictionary can nest at most {MAX_DEPTH} levels")
    if isinstance(value, str):
        return Entry((strip(value),))
    if isinstance(root := getattr(value, "root", None), Entry):  # a Dictionary
        return root
    if (
        named := value.items() if isinstance(value, pd.DataFrame) else named_items(value)
    ) is not None:
        entries = []
        for key, item in named:
            if not isinstance(key, str):
                raise TypeError(f"dictionary keys must be strings, got {check.shown(key)}")
            entries.append((key, Entry() if item is None else parse(item, (*path, key), depth + 1)))
        own = (pattern for key, entry in entries if not key for pattern in entry.all_patterns())
        return Entry(tuple(own), merged(item for item in entries if item[0]).children)
    if check.is_vector(value):
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        items = list(items.ravel("F") if isinstance(items, np.ndarray) else items)
        if isinstance(value, RList):
            items = [item for item in items if item is not None]
        elif check.are_strings(items):  # R drops what repeats within a vector, and only there
            return Entry(tuple(dict.fromkeys(map(strip, items))))
        return Entry(
            tuple(p for item in items for p in parse(item, path, depth + 1).all_patterns())
        )
    raise TypeError(f"{where} must hold strings, got {check.shown(value)}: put it in quotes")
