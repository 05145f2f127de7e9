"""Seed words from a table, with a column for each topic or with topic and word columns."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from polisemi.core.messages import listing
from polisemi.io import cells
from polisemi.io.header import header_key, is_for_notes, places
from polisemi.io.sources import one_file
from polisemi.io.tables import Table, load_table

_SURE_KEY = ("topic", "topics", "category")
_KEY = (*_SURE_KEY, "key", "label", "class", "theme", "sentiment")
_SUBKEY = ("subtopic", "subcategory")
_WORD = ("word", "seed", "seedword", "keyword", "pattern", "term")
_WORDS = (*_WORD, *(f"{name}s" for name in _WORD))
_NUMBERED_WORD = re.compile(rf"({'|'.join(_WORDS)}|v)\d+")
_BETWEEN_WORDS = re.compile(r"[;|\r\n、，]|(?<!\d),|,(?!\d)")
_LAYOUTS = 'give it a column for each topic, or columns named "topic" and "word"'


def read_seed_table(path: Path, encoding: str, sheet: str | int | None) -> dict[str, Any]:
    """Return each topic's words, or a dict of its subtopics."""
    # "Topics" and "Seed words" are as likely to be a title, so they do not mark the header.
    marks = tuple(name for name in _KEY if name != "topics")
    table = load_table(one_file(path), [marks], encoding=encoding, sheet=sheet, ragged=True)
    if table.frame.empty:
        raise ValueError(f"{path} has a header but no words: {_LAYOUTS}")
    return _from_rows(table) if is_table(table.frame.columns) else _from_columns(table)


def is_table(keys: Iterable[str]) -> bool:
    """Tell the names of topic and word columns from the names of topics."""
    header = list(keys)
    return bool(places(header, _SURE_KEY) or (places(header, _KEY) and places(header, _WORDS)))


def _words(cell: Any) -> list[str]:
    if pd.api.types.is_list_like(cell):
        return [word for item in cell for word in _words(item)]
    parts = [] if pd.isna(cell) else _BETWEEN_WORDS.split(cells.cell_text(cell))
    return [word for part in parts if (word := " ".join(part.split()))]


def _from_rows(table: Table) -> dict[str, Any]:
    frame = table.frame
    header = list(frame.columns)
    # Words in a row of their own may run on under no name, which reads as V3, V4 ...
    numbered = [i for i, name in enumerate(header) if _NUMBERED_WORD.fullmatch(header_key(name))]
    key = table.find(_KEY)
    named = places(header, _WORDS)
    unnamed = [i for i in numbered if i > key and (named != [i - 1] or len(numbered) > 1)]
    if not (columns := [*named, *unnamed]):
        table.find(_WORDS)
    # A topic may be written only beside its first word.
    keys = _spelt_alike(cells.trimmed(frame.iloc[:, key])).ffill()
    if keys.hasnans:
        raise ValueError(f'{table.file}: the first row has no "{header[key]}": fill it in')
    subkeys = [""] * len(keys)
    if table.has(_SUBKEY):
        below = _spelt_alike(cells.trimmed(frame.iloc[:, table.find(_SUBKEY)]))
        subkeys = below.groupby(frame.iloc[:, key].notna().cumsum()).ffill().fillna("").tolist()
    seeds: dict[str, dict[str, list[str]]] = {}
    rows = frame.iloc[:, columns].itertuples(index=False)
    for topic, subtopic, row in zip(keys, subkeys, rows, strict=True):
        seeds.setdefault(topic, {}).setdefault(subtopic, []).extend(_words(row))
    return seeds


def _spelt_alike(topics: "pd.Series[str]") -> "pd.Series[str]":
    """Give "Economy", "economy" and "economy." the spelling that comes first."""
    return (
        topics.str.normalize("NFC").groupby(cells.folded(topics), dropna=False).transform("first")
    )


def _from_columns(table: Table) -> dict[str, Any]:
    seeds: dict[str, list[str]] = {}
    for place, (name, column) in enumerate(table.frame.items()):
        if is_for_notes(name):
            continue
        words = _words(column)
        if name == f"V{place + 1}":
            if place == 0 and all(map(str.isdecimal, words)):  # the row numbers of R and pandas
                continue
            raise ValueError(f"{table.file}: {listing(words, 3)} have no topic above them")
        while words[-1:] == ["NA"]:  # R fills short columns so
            words.pop()
        if 0 < len({name, *words}) <= 2 * (len(words) + 1) / 3 and len(words) == len(column) > 2:
            raise ValueError(
                f'{table.file}: the column "{name}" repeats its words, as if they were topics: '
                + _LAYOUTS
            )
        seeds.setdefault(str(name), []).extend(words)
    return seeds
