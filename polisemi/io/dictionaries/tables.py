"""Dictionaries from tables: a column for each topic, topic and word columns, or a cross table."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from polisemi.frames.numbers import to_numbers
from polisemi.interface.messages import arg, if_possible, listing, warn, worded
from polisemi.io.dictionaries.layouts import (
    KEY,
    LAYOUTS,
    WORDS,
    are_marks,
    check_columns,
    is_bare_lexicon,
    is_cross_table,
    is_table,
    words_in,
)
from polisemi.io.dictionaries.valences import has_scale, read_valences
from polisemi.io.sources import one_file
from polisemi.io.tables import cells
from polisemi.io.tables.header import header_as_row, header_key, is_for_notes, places
from polisemi.io.tables.read import Table, load_table
from polisemi.patterns.dictionary import Dictionary

_SUBKEY = ("subtopic", "subcategory")
_NUMBERED_WORD = re.compile(rf"({'|'.join(WORDS)}|v)\d+")
_FOR_AMOUNTS = ("value", "weight")
_FOR_MEMBERS = (*_FOR_AMOUNTS, "association", "flag", "include", "keep", "use", "active")


def read_seed_table(
    path: Path, layout: str | None, encoding: str, sheet: str | int | None
) -> dict[str, Any] | Dictionary:
    """Return each topic's words, or a dict of its subtopics. `layout` settles any doubt."""
    # "Topics" and "Seed words" are as likely to be a title, so they do not mark the header.
    marks = [] if layout else [tuple(name for name in KEY if name != "topics")]
    table = load_table(one_file(path), marks, encoding=encoding, sheet=sheet, only_words=True)
    if table.frame.empty:
        raise ValueError(f"{path} has a header but no words: {LAYOUTS}")
    frame = table.frame
    if frame.columns[0] == "V1" and cells.as_text(frame.iloc[:, 0]).str.isdecimal().all():
        frame = frame.iloc[:, 1:]  # the row numbers of R and pandas
    if layout == "valence" or (layout is None and has_scale(frame)):
        return read_valences(Table(table.file, frame, table.is_typed, table.separator))
    frame = frame.loc[:, [layout == "cross" or not is_for_notes(name) for name in frame.columns]]
    if layout is None and is_bare_lexicon(frame):
        frame = header_as_row(frame).set_axis(["word", "topic", "value"], axis=1)
    table = Table(table.file, frame := _without_headers(frame), table.is_typed)
    if layout == "rows" and not is_table(frame.columns):
        names = ["topic", *(f"word {i}" for i in range(1, frame.shape[1]))]
        return _from_rows(Table(table.file, frame.set_axis(names, axis=1), table.is_typed))
    if layout == "cross" or (layout is None and is_cross_table(frame)):
        return _from_marks(table)
    if layout != "columns" and is_table(frame.columns):
        return _from_rows(table)
    seeds = _from_columns(table)
    if layout is None:
        check_columns(table)
    return seeds


def _without_headers(frame: pd.DataFrame) -> pd.DataFrame:
    """Leave out the header where files were joined. A first word may be its topic's own name."""
    again = frame.iloc[1:] if frame.shape[1] > 1 else frame.iloc[:0]
    for place, name in enumerate(frame.columns):
        again = again.loc[
            [header_key(cell) == header_key(name) for cell in again.iloc[:, place]], :
        ]
    return frame.drop(index=again.index)


def _weights(column: "pd.Series[Any]") -> "pd.Series[float] | None":
    """Return a column of marks or numbers as numbers, in which 0 means no. Blanks are missing."""
    texts = cells.trimmed(column).str.lower()
    marks = texts.map(dict.fromkeys(cells.YES, 1.0) | dict.fromkeys((*cells.NO, "na"), 0.0))
    numbers = to_numbers(texts[marks.isna()].str.replace(",", "."))
    weights = marks.astype(float).fillna(numbers.astype(float))
    return weights if weights.count() == texts.count() else None


def _from_marks(table: Table) -> dict[str, Any]:
    words = cells.trimmed(table.frame.iloc[:, 0])
    seeds: dict[str, list[str]] = {}
    weighted = []
    for name, column in table.frame.iloc[:, 1:].items():
        if (weights := _weights(column)) is None or (weights < 0).any():
            raise ValueError(
                f'{table.file}: "{name}" must mark the words of its topic with X or a number above '
                "0, and be empty or 0 for the others"
            )
        seeds.setdefault(str(name), []).extend(words[weights > 0].dropna())
        weighted += [name] * (not weights.dropna().isin((0, 1)).all())
    if weighted:
        keep = if_possible(t". To keep them for sentiment, pass {arg('format', 'valence')}")
        unused = f"the weights of {listing(weighted)} are not used: each word counts once"
        warn(worded(t"{table.file}: {unused}{keep}"))
    return seeds


def _from_rows(table: Table) -> dict[str, Any]:
    frame = table.frame
    header = list(frame.columns)
    # Words in a row of their own may run on under no name, which reads as V3, V4 ...
    numbered = [i for i, name in enumerate(header) if _NUMBERED_WORD.fullmatch(header_key(name))]
    key = table.find(KEY)
    named = places(header, WORDS)
    unnamed = [i for i in numbered if i > key and (named != [i - 1] or len(numbered) > 1)]
    if not (columns := [*named, *unnamed] or numbered):
        table.find(WORDS)
    # A topic may be written only beside its first word.
    keys = cells.spelt_alike(cells.trimmed(frame.iloc[:, key])).ffill()
    if keys.hasnans:
        raise ValueError(f'{table.file}: the first row has no "{header[key]}": fill it in')
    subkeys = [""] * len(keys)
    if table.has(_SUBKEY):
        below = cells.spelt_alike(cells.trimmed(frame.iloc[:, table.find(_SUBKEY)]))
        subkeys = below.groupby(frame.iloc[:, key].notna().cumsum()).ffill().fillna("").tolist()
    seeds: dict[str, dict[str, list[str]]] = {}
    rows = frame.iloc[:, columns].itertuples(index=False)
    members = _members(frame, keys, key, columns)
    for topic, subtopic, row, is_member in zip(keys, subkeys, rows, members, strict=True):
        seeds.setdefault(topic, {}).setdefault(subtopic, []).extend(words_in(row) * is_member)
    return seeds


def _members(
    frame: pd.DataFrame, topics: "pd.Series[str]", key: int, words: list[int]
) -> list[bool]:
    """Tell which rows put their word in their topic, where a column of marks says so."""
    kept = pd.Series(True, frame.index)
    listed = cells.as_text(frame.iloc[:, words[0]])
    has_all_pairs = listed.duplicated(keep=False).mean() > 0.5
    for place, (name, column) in enumerate(frame.items()):
        counts = header_key(name) in _FOR_MEMBERS or (has_all_pairs and are_marks(column))
        weights = _weights(column) if counts and place not in (key, *words) else None
        if weights is None or not weights.min() >= 0:  # on a scale, 0 is only the middle
            continue
        is_amount = header_key(name) in _FOR_AMOUNTS and not has_all_pairs
        # One value for each topic, as 0 for negative and 1 for positive, only repeats the topic.
        if (
            is_amount
            and not weights.hasnans
            and weights.groupby(topics.to_numpy()).nunique().max() == 1
        ):
            continue
        # Beside X, a blank means no. Beside 0 or among weights, it is only not filled in.
        kept &= weights.notna() if not is_amount and (weights.dropna() == 1).all() else weights != 0
    return kept.tolist()


def _from_columns(table: Table) -> dict[str, Any]:
    seeds: dict[str, list[str]] = {}
    for place, (name, column) in enumerate(table.frame.items()):
        words = words_in(column)
        if name in (f"V{place + 1}", f"V{place + 2}"):
            raise ValueError(f"{table.file}: {listing(words, 3)} have no topic above them")
        while words[-1:] == ["NA"]:  # R fills short columns so
            words.pop()
        seeds.setdefault(str(name), []).extend(words)
    return seeds
