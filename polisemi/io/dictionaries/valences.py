"""Dictionaries with weights, from tables of words and numbers such as AFINN's and VADER's."""

import pandas as pd

from polisemi._tokens.dictionary import dictionary
from polisemi.frames.numbers import to_numbers
from polisemi.io.dictionaries.layouts import KEY, WORDS
from polisemi.io.tables import cells
from polisemi.io.tables.header import header_as_row, header_key, is_for_notes
from polisemi.io.tables.read import Table
from polisemi.patterns.dictionary import Dictionary

_SCALES = ("valence", "score", "sentiment", "polarity", "value", "weight", "rating")


def has_scale(frame: pd.DataFrame) -> bool:
    """Tell words beside signed numbers that are named as weights, or have no header."""
    if frame.shape[1] < 2 or _are_numbers(frame.iloc[:, 0]) or not _are_numbers(frame.iloc[:, 1]):
        return False
    is_named = header_key(frame.columns[1]) in _SCALES or not _has_header(frame)
    return is_named and bool((_numbers(frame.iloc[:, 1]) < 0).any())


def _has_header(frame: pd.DataFrame) -> bool:
    return frame.shape[1] < 2 or not _are_numbers(pd.Series([frame.columns[1]]))


def read_valences(table: Table) -> Dictionary:
    """Return a key for each column of numbers, or for each topic in a column of those."""
    frame = table.frame
    if not _has_header(frame):
        rows = header_as_row(frame).iloc[:, :2]
        table = Table(table.file, frame := rows.set_axis(["word", "valence"], axis=1), False)
    word = table.find(WORDS) if table.has(WORDS) else 0
    others = [i for i, name in enumerate(frame.columns) if i != word and not is_for_notes(name)]
    scales = [i for i in others if _are_numbers(frame.iloc[:, i], share=0.5)]
    if not scales:
        raise ValueError(f"{table.file} has no column of numbers beside its words")
    words = cells.trimmed(frame.iloc[:, word]).str.lower().str.normalize("NFC")
    weights = {str(frame.columns[i]): table.numbers(i) for i in scales}
    if table.has(KEY) and (key := table.find(KEY)) not in (word, *scales):
        if len(scales) > 1:
            raise ValueError(f"{table.file} has topics and several columns of numbers: keep one")
        topics = cells.spelt_alike(cells.trimmed(frame.iloc[:, key]))
        weights = {str(k): part for k, part in table.numbers(scales[0]).groupby(topics, sort=False)}
    by_word = {}
    for name, values in weights.items():
        rows = pd.DataFrame({"word": words, "weight": values}).dropna().drop_duplicates()
        # A dictionary lists a pattern once, and VADER gives a few words two weights.
        if len(rows):
            by_word[name] = rows.groupby("word", sort=False)["weight"].mean().rename(None)
    if not by_word:
        raise ValueError(f"{table.file} has no row with both a word and a number")
    found = dictionary({name: list(values.index) for name, values in by_word.items()})
    return found.with_valence({name: values.rename_axis(None) for name, values in by_word.items()})


def _numbers(column: "pd.Series[str]") -> "pd.Series[float]":
    return to_numbers(cells.trimmed(column).dropna().str.replace(",", ".").str.replace("−", "-"))


def _are_numbers(column: "pd.Series[str]", share: float = 1) -> bool:
    numbers = _numbers(column)
    return 0 < numbers.count() >= share * len(numbers)
