"""The weighted words of topics, from a model, a dict or a table."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from polisemi.frames.numbers import to_numbers
from polisemi.interface import check
from polisemi.interface.messages import listing
from polisemi.methods.labelling.cells import cell, find_column, optional_cells, refuse
from polisemi.models.categorical import CategoricalModel, check_categorical
from polisemi.patterns.dictionary import Dictionary
from polisemi.stats.confusion import Labelling

WordLists = dict[str, dict[str, float]]  # each topic's words, best first, and their weights

WORD_COLUMNS = ("term", "terms", "word", "words", "stem", "stems", "feature", "top words")
_WEIGHT_COLUMNS = ("probability", "weight", "phi", "beta")
_LIST_MARKS = re.compile(r"[,;|\n]")
_NUMBER = re.compile(r"-?[0-9][0-9.,eE+-]*")
_NOT_WORDS = "the table holds numbers, not words: pass the model, or its terms()"
_FLATNESS = 5  # the weight of the rth word of a list, from 0, is 1 / (r + 5), as by Zipf's law


def word_lists(topics: Any, n: int) -> WordLists:
    """Return the `n` best words of each topic, in the topics' order."""
    pairs: list[tuple[Any, Any]] = []
    if isinstance(topics, Labelling):
        pairs = _from_model(check_categorical(topics), n)
    elif isinstance(topics, pd.DataFrame):
        pairs = _from_table(topics)
    elif isinstance(topics, Mapping | pd.Series):
        pairs = list((topics.flat(1) if isinstance(topics, Dictionary) else topics).items())
    else:
        raise refuse("topics", topics, "a fitted model, or a dict or table of word lists")

    lists: WordLists = {}
    for key, words in pairs:
        if not (topic := cell(key)) or topic in lists:
            raise ValueError(
                f'each topic needs a name of its own, got "{topic}"' + " twice" * bool(topic)
            )
        lists[topic] = dict(list(_weighted(topic, words).items())[:n])
    if not any(lists.values()):
        raise ValueError("the topics have no words: check that the right table was read")
    return lists


def _from_model(model: CategoricalModel, n: int) -> list[tuple[Any, Any]]:
    """Probabilities are weights. Other scores only give an order."""
    best = model.top_words(n)
    if model.word_measure != "probability":
        return [(topic, scores.index[scores > 0]) for topic, scores in best.items()]
    # Words that a topic never drew tie at its lowest value, and say nothing about it.
    lowest = model.word_scores().min(axis=1)
    return [
        (topic, scores[scores > lowest[topic]] if scores.max() > lowest[topic] else scores)
        for topic, scores in best.items()
    ]


def _weighted(topic: str, words: Any) -> dict[str, float]:
    if isinstance(words, str):
        words = _LIST_MARKS.split(words) if _LIST_MARKS.search(words) else words.split()
    elif not isinstance(words, Iterable):
        raise TypeError(f'topic "{topic}" must be a list of words, got {check.shown(words)}')
    items = list(words.items()) if isinstance(words, Mapping) else check.vector(words)
    if isinstance(words, pd.Series) and words.dtype.kind in "iuf" and words.notna().any():
        items = list(words.items())
    if not all(isinstance(item, tuple | list) and len(item) == 2 for item in items):
        ranked = dict.fromkeys(filter(None, map(cell, items)))
        return {word: 1 / (rank + _FLATNESS) for rank, word in enumerate(ranked)}

    weights: dict[str, float] = {}
    for key, weight in items:
        word = cell(key)
        value = check.number(f'the weight of "{word}" in topic "{topic}"', weight, 0, 1e300)
        if word and value:
            weights[word] = weights.get(word, 0) + value
    return dict(sorted(weights.items(), key=lambda item: -item[1]))


def _from_table(table: pd.DataFrame) -> list[tuple[Any, Any]]:
    """Read a row for each word, a row for each topic, or a column for each topic."""
    if table.index.name is not None and table.index.name not in table:
        table = table.reset_index()
    table = table.reset_index(drop=True)
    if not table.empty and all(kind.kind == "f" for kind in table.dtypes):
        raise ValueError(_NOT_WORDS)
    column = find_column(table, *WORD_COLUMNS)
    if find_column(table, "topic") is None and column is None:
        return _from_columns(table)
    if column is None or find_column(table, "topic") is None:
        raise ValueError(
            'a table of topics needs a column "topic" and a column "term" or "words", or else '
            f"only a column for each topic, got {listing(table.columns)}"
        )

    rows = pd.DataFrame(
        {"topic": optional_cells(table, "topic"), "word": table[column].map(_joined)}
    )
    rows = rows[(rows["topic"] != "") | (rows["word"] != "")]
    if (nameless := rows["word"][rows["topic"] == ""]).size:
        raise ValueError(f"{check.shown(nameless.iloc[0])} has no topic: give every row its topic")
    weight = find_column(table, *_WEIGHT_COLUMNS)
    if rows["topic"].is_unique:
        return list(zip(rows["topic"], rows["word"], strict=True))
    if weight is not None:
        rows["weight"] = _numbers(table, weight, rows.index)
        return [
            (topic, part.set_index("word")["weight"])
            for topic, part in rows.groupby("topic", sort=False)
        ]
    rank = find_column(table, "rank")
    rows["rank"] = 0 if rank is None else _numbers(table, rank, rows.index)
    return [
        (topic, part.sort_values("rank", kind="stable")["word"].tolist())
        for topic, part in rows.groupby("topic", sort=False)
    ]


def _from_columns(table: pd.DataFrame) -> list[tuple[Any, Any]]:
    """Read a column for each topic. One of numbers, such as R's row names, is not a topic."""
    columns = [(name, [cell(word) for word in words]) for name, words in table.items()]
    pairs = [(name, words) for name, words in columns if not all(map(_NUMBER.fullmatch, words))]
    if not table.empty and len(pairs) < max(1, len(columns) - 1):
        raise ValueError(_NOT_WORDS)
    return pairs


def _joined(words: Any) -> str:
    """Spell a cell, which in Parquet or JSON may hold a list."""
    return ", ".join(map(cell, check.vector(words)))


def _numbers(table: pd.DataFrame, column: str, rows: "pd.Index[Any]") -> "pd.Series[float]":
    """Read a column of numbers. Only their proportions matter, and none has thousands marked."""
    values = table[column][rows]
    typed = values if values.dtype.kind in "iuf" else values.map(cell).str.replace(",", ".")
    numbers = to_numbers(typed).astype(np.float64)
    if numbers.hasnans:
        bad = check.shown(cell(values[numbers.isna()].iloc[0]))
        raise ValueError(f'the column "{column}" must hold a number in every row, got {bad}')
    return numbers
