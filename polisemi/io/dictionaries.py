"""Seed words from a table."""

from typing import Any

import pandas as pd

from polisemi.core.files import PathLike
from polisemi.io import cells
from polisemi.io.sources import one_file
from polisemi.io.tables import Table, load_table

_KEY = ("topic", "topics", "key", "category", "label", "class", "theme", "sentiment")
_PATTERN = tuple(
    f"{name}{plural}"
    for name in ("word", "seed", "seed word", "keyword", "pattern", "term")
    for plural in ("", "s")
)


def read_seed_table(path: PathLike, encoding: str, sheet: Any) -> dict[str, list[str]]:
    """Return each topic's words, from a column for each topic or from topic and word columns."""
    table = load_table(
        one_file(path), [_KEY, _PATTERN], encoding=encoding, sheet=sheet, ragged=True
    )
    if table.has(_KEY) and table.has(_PATTERN):
        return _from_rows(table)
    seeds: dict[str, list[str]] = {}
    for name, column in table.frame.items():
        seeds.setdefault(str(name), []).extend(cells.trimmed(column).dropna())
    return seeds


def _from_rows(table: Table) -> dict[str, list[str]]:
    keys, words = (cells.trimmed(table.frame.iloc[:, table.find(n)]) for n in (_KEY, _PATTERN))
    seeds: dict[str, list[str]] = {}
    for key, word in zip(keys.ffill(), words, strict=True):
        seeds.setdefault(key, []).extend([] if pd.isna(word) else [word])
    return seeds
