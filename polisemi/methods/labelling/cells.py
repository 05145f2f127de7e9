"""Finding columns, topics and labels in tables that people have typed."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

import pandas as pd

from polisemi.display import labels
from polisemi.interface import check
from polisemi.interface.messages import listing, suggestion

_NUMBER = re.compile(r"0*(\d+)(?:[.,]0+)?")
_MISSING = ("na", "n/a", "#n/a", "nan")
_ALIKE = 0.75  # one wrong letter in four
_GAPS = re.compile(r"[\s_.:-]+")


def cell(value: Any) -> str:
    """Return a cell as trimmed text, which is empty if the cell is."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value).strip()
    if not pd.api.types.is_scalar(value):
        raise TypeError(f"a cell must hold text or a number, got {check.shown(value)}")
    if pd.isna(value):
        return ""
    whole = isinstance(value, float) and value.is_integer()
    return str(int(value)) if whole else labels.label(value)


def loose(text: str) -> str:
    """Return what is left of a name whatever its case, its spacing or a spreadsheet did to it."""
    text = unicodedata.normalize("NFKC", text)
    number = _NUMBER.fullmatch(text)
    return number[1] if number else _GAPS.sub(" ", text.casefold()).strip()


class Names:
    """Finds the name that was meant by a typed one."""

    def __init__(self, names: Iterable[str], aliases: Iterable[tuple[str, str]] = ()) -> None:
        self.exact = {name: name for name in names}
        self._near: dict[str, set[str]] = {}
        for typed, name in (*self.exact.items(), *aliases):
            self._near.setdefault(loose(typed), set()).add(name)

    def get(self, typed: str) -> str | None:
        """Return the one name that `typed` stands for, if there is one."""
        near = self._near.get(loose(typed), ())
        return self.exact.get(typed) or (next(iter(near)) if len(near) == 1 else None)

    def resembled(self, typed: str) -> str | None:
        """Return the name of which `typed` may be a misspelling."""
        key = loose(typed)
        swapped = [name for name in self._near if sorted(name) == sorted(key)]
        found = difflib.get_close_matches(key, list(self._near), n=1, cutoff=_ALIKE) or swapped
        return min(self._near[found[0]]) if found else None

    def filled(self, typed: str) -> str:
        """Return a cell, or "" for the "NA" that R leaves in an empty one, unless it is a name."""
        return "" if typed.casefold() in _MISSING and self.get(typed) is None else typed


def label_finder(names: Mapping[str, str], others: Iterable[str] = ()) -> Names:
    """Find a label by its code ("4"), its name ("Agriculture") or both ("4. Agriculture")."""
    aliases = [(typed, code) for code, name in names.items() for typed in (name, f"{code} {name}")]
    return Names([*names, *others], aliases)


def find_column(table: pd.DataFrame, *names: str) -> Any:
    """Return the table's own spelling of the first of these columns that it has, or None."""
    for name in names:
        found = [column for column in table.columns if column == name] or [
            column for column in table.columns if loose(str(column)) == loose(name)
        ]
        if len(found) > 1:
            raise ValueError(f'the table has {len(found)} columns named "{name}": keep only one')
        if found:
            return found[0]
    return None


def column_cells(table: pd.DataFrame, name: str, what: str) -> list[str]:
    """Return the cells of a column that must be there. `what` names the table in an error."""
    if (column := find_column(table, name)) is None:
        fix = suggestion(name, [str(column) for column in table.columns])
        raise ValueError(f'there is no column "{name}" in {what}: {fix}')
    return [cell(value) for value in table[column]]


def optional_cells(table: pd.DataFrame, *names: str) -> list[str]:
    """Return the cells of the first of these columns that is there, or else empty ones."""
    column = find_column(table, *names)
    return [""] * len(table) if column is None else [cell(value) for value in table[column]]


def refuse(name: str, value: object, expected: str) -> TypeError:
    """Return the error for an argument of the wrong kind, which is often a file's name."""
    fix = ": read a file with read_table() first" if isinstance(value, str | PathLike) else ""
    return TypeError(f"{name} must be {expected}, got {check.shown(value)}{fix}")


def find_topic(topics: Names, typed: str, where: str) -> str:
    """Return the topic that was meant. `where` says what named it."""
    if (topic := topics.get(typed)) is None:
        raise ValueError(
            f'{where} the unknown topic "{typed}": the topics are {listing(topics.exact, 24)}'
        )
    return topic
