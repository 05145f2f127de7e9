"""Dictionaries from tables: a column for each topic, topic and word columns, or a cross table."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from polisemi.core.messages import listing, warn
from polisemi.io import cells
from polisemi.io.header import header_key, is_for_notes, places
from polisemi.io.sources import one_file
from polisemi.io.tables import Table, load_table

_SURE_KEY = ("topic", "topics", "category")
_KEY = (*_SURE_KEY, "key", "label", "class", "theme", "sentiment", "emotion", "issue", "frame")
_SUBKEY = ("subtopic", "subcategory")
_WORD = ("word", "seed", "seedword", "keyword", "pattern", "term")
_WORDS = (*_WORD, *(f"{name}s" for name in _WORD))
_NUMBERED_WORD = re.compile(rf"({'|'.join(_WORDS)}|v)\d+")
_LIKE_WORDS = re.compile(
    r"(key|seed|search|dic|english)?(word|term|pattern)s?|entry|tokens?|lemma|cues?|wort|wörter|begriffe?"
    r"|mots?(clés?)?|palabras?(clave)?|parol[ae]|palavras?|woord(en)?"
)
_FOR_MEMBERS = ("value", "association", "flag", "include", "keep", "use", "active", "weight")
# Such names show where the topics are, in a table whose shape does not.
_USUAL_TOPIC = re.compile(
    r"(econom|defen[cs]e|securit|health|educat|environment|energy|(im)?migration|welfare|crime"
    r"|agricultur|sport|politic|positiv|negativ|populis|liberal|conservativ)\w{0,5}"
    r"|left|right|pos|neg"
)
_LIKE_TOPICS = re.compile(
    rf"({'|'.join(_KEY)}|(policy)?area|policy|domain|dimension|concept|code|name|group|field)s?"
    r"|foundation|thema|kategorie|thème|catégorie|tema|categor[ií]a"
)
_BETWEEN_WORDS = re.compile(r"[;|\r\n、，]|(?<!\d),|,(?!\d)")
_LAYOUTS = 'give it a column for each topic, or columns named "topic" and "word"'


def read_seed_table(
    path: Path, layout: str | None, encoding: str, sheet: str | int | None
) -> dict[str, Any]:
    """Return each topic's words, or a dict of its subtopics. `layout` settles any doubt."""
    # "Topics" and "Seed words" are as likely to be a title, so they do not mark the header.
    marks = [] if layout else [tuple(name for name in _KEY if name != "topics")]
    table = load_table(one_file(path), marks, encoding=encoding, sheet=sheet, only_words=True)
    if table.frame.empty:
        raise ValueError(f"{path} has a header but no words: {_LAYOUTS}")
    frame = table.frame
    if frame.columns[0] == "V1" and cells.as_text(frame.iloc[:, 0]).str.isdecimal().all():
        frame = frame.iloc[:, 1:]  # the row numbers of R and pandas
    frame = frame.loc[:, [layout == "cross" or not is_for_notes(name) for name in frame.columns]]
    if layout is None and _is_bare_lexicon(frame):
        top = frame.columns.to_frame().T
        frame = pd.concat([top, frame], ignore_index=True).set_axis(
            ["word", "topic", "value"], axis=1
        )
    table = Table(table.file, frame, table.is_typed)
    if layout == "rows" and not is_table(frame.columns):
        names = ["topic", *(f"word {i}" for i in range(1, frame.shape[1]))]
        return _from_rows(Table(table.file, frame.set_axis(names, axis=1), table.is_typed))
    if layout == "cross" or (layout is None and _is_cross_table(frame)):
        return _from_marks(table)
    if layout != "columns" and is_table(frame.columns):
        return _from_rows(table)
    seeds = _from_columns(table)
    if layout is None:
        _check_columns(table)
    return seeds


def is_table(keys: Iterable[str]) -> bool:
    """Tell the names of topic and word columns from the names of topics."""
    header = list(keys)
    return bool(places(header, _SURE_KEY) or (places(header, _KEY) and places(header, _WORDS)))


def _words(cell: Any) -> list[str]:
    if pd.api.types.is_list_like(cell):
        return [word for item in cell for word in _words(item)]
    parts = [] if pd.isna(cell) else _BETWEEN_WORDS.split(cells.cell_text(cell))
    return [word for part in parts if (word := " ".join(part.split()))]


def _weights(column: "pd.Series[Any]") -> "pd.Series[float] | None":
    """Return a column of marks or numbers as numbers, in which 0 means no. Blanks are missing."""
    texts = cells.trimmed(column).str.lower()
    marks = texts.map(dict.fromkeys(cells.YES, 1.0) | dict.fromkeys((*cells.NO, "na"), 0.0))
    numbers = pd.to_numeric(texts[marks.isna()].str.replace(",", "."), errors="coerce")
    weights = marks.astype(float).fillna(numbers.astype(float))
    return weights if weights.count() == texts.count() else None


def _are_marks(column: "pd.Series[Any]") -> bool:
    texts = cells.trimmed(column).dropna().str.lower()
    # As words, "yes" and "no" are as likely to be a topic's seeds.
    are_words = texts.isin(("yes", "no", "true", "false")).all() and texts.is_unique
    return not are_words and bool(texts.isin((*cells.YES, *cells.NO, "na")).all())


def _is_bare_lexicon(frame: pd.DataFrame) -> bool:
    """Spot the NRC lexicon as it is published: a word, a topic and 0 or 1, under no header."""
    return frame.shape[1] == 3 and frame.columns[2] in ("0", "1") and _are_marks(frame.iloc[:, 2])


def _is_cross_table(frame: pd.DataFrame) -> bool:
    first, *others = frame.columns
    filled = [column for _, column in frame.iloc[:, 1:].items() if column.count()]
    has_words = first == "V1" or _LIKE_WORDS.fullmatch(header_key(first))
    return bool(has_words and filled and not is_table([first, *others])) and all(
        map(_are_marks, filled)
    )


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
        warn(
            f"{table.file}: the weights of {listing(weighted)} are not used: each word counts once"
        )
    return seeds


def _from_rows(table: Table) -> dict[str, Any]:
    frame = table.frame
    header = list(frame.columns)
    # Words in a row of their own may run on under no name, which reads as V3, V4 ...
    numbered = [i for i, name in enumerate(header) if _NUMBERED_WORD.fullmatch(header_key(name))]
    key = table.find(_KEY)
    named = places(header, _WORDS)
    unnamed = [i for i in numbered if i > key and (named != [i - 1] or len(numbered) > 1)]
    if not (columns := [*named, *unnamed] or numbered):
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
    members = _members(frame, key, columns)
    again = [header_key(header[i]) for i in (key, columns[0])]  # where files were joined
    for topic, subtopic, row, is_member in zip(keys, subkeys, rows, members, strict=True):
        if header_key(topic) != again[0] or header_key(row[0]) != again[1]:
            seeds.setdefault(topic, {}).setdefault(subtopic, []).extend(_words(row) * is_member)
    return seeds


def _members(frame: pd.DataFrame, key: int, words: list[int]) -> list[bool]:
    """Tell which rows put their word in their topic, where a column of marks says so."""
    kept = pd.Series(True, frame.index)
    listed = cells.as_text(frame.iloc[:, words[0]])
    has_all_pairs = listed.duplicated(keep=False).mean() > 0.5
    for place, (name, column) in enumerate(frame.items()):
        counts = header_key(name) in _FOR_MEMBERS or (has_all_pairs and _are_marks(column))
        weights = _weights(column) if counts and place not in (key, *words) else None
        if weights is not None and weights.min() >= 0:  # on a scale, 0 is only the middle
            # Beside X, a blank means no. Beside 0 or other weights, it is only not filled in.
            kept &= weights.notna() if (weights.dropna() == 1).all() else weights != 0
    return kept.tolist()


def _spelt_alike(topics: "pd.Series[str]") -> "pd.Series[str]":
    """Give "Economy", "economy" and "economy." the spelling that comes first."""
    return (
        topics.str.normalize("NFC").groupby(cells.folded(topics), dropna=False).transform("first")
    )


def _from_columns(table: Table) -> dict[str, Any]:
    seeds: dict[str, list[str]] = {}
    for place, (name, column) in enumerate(table.frame.items()):
        words = _words(column)
        if name in (f"V{place + 1}", f"V{place + 2}"):
            raise ValueError(f"{table.file}: {listing(words, 3)} have no topic above them")
        while words[-1:] == ["NA"]:  # R fills short columns so
            words.pop()
        seeds.setdefault(str(name), []).extend(words)
    return seeds


def _check_columns(table: Table) -> None:
    """Refuse a table that may as well have its topics down a column as across the header."""
    names = list(table.frame.columns)
    columns = [cells.trimmed(column).replace("NA", None) for _, column in table.frame.items()]
    if len(columns) == 1 and table.file.suffix == ".txt":
        raise ValueError(f"{table.file} lists words but no topics: {_LAYOUTS}")
    doubts = [
        f'the column "{name}" {doubt}'
        for name, column in zip(names, columns, strict=True)
        if (doubt := _unlike_words(name, column))
    ]
    if len(columns) > 1 and _may_be_rows(list(map(header_key, names)), columns):
        doubts.append(
            f"the topics may be {listing(names, 3)}, or {listing(columns[0].dropna(), 3)}"
        )
    if doubts:
        raise ValueError(
            f'{table.file}: {doubts[0]}. Give it columns named "topic" and "word", or pass '
            'format="columns" if the header has the topics, "rows" if the first column has, or '
            '"cross" if that has the words'
        )


def _unlike_words(name: str, column: "pd.Series[str]") -> str | None:
    numbers = pd.to_numeric(column.dropna().str.replace(",", "."), errors="coerce")
    is_ticked = column.dropna().str.lower().isin(("x", "×", "✓")).all()
    if column.count() and (is_ticked or numbers.between(-10, 10).all()):
        return "holds marks or weights, and no words"
    words = _words(column)
    if len({name, *words}) <= 2 * (len(words) + 1) / 3 and len(words) == len(column) > 2:
        return "repeats its words, as if they were topics"
    return None


def _may_be_rows(header: list[str], columns: list["pd.Series[str]"]) -> bool:
    """Tell whether each row may be a topic with its words."""
    first = columns[0].dropna().map(header_key).astype("str")
    stems = [name.rstrip("0123456789") for name in header]
    is_numbered = len(stems) > 2 and stems[0] != stems[1] == stems[2]  # area, cue 1, cue 2
    if is_numbered or any(map(_LIKE_WORDS.fullmatch, stems[:3])):
        return True
    if first.str.contains("*", regex=False).any():
        return False
    across, down = (sum(map(bool, map(_USUAL_TOPIC.fullmatch, names))) for names in (header, first))
    # Down the first column, which may start in a header that is none.
    if down >= across and down + bool(_USUAL_TOPIC.fullmatch(header[0])) > 1:
        return True
    has_lists = [column.str.contains(r"[,;]").any() for column in columns]
    if not across and (_LIKE_TOPICS.fullmatch(header[0]) or has_lists[:2] == [False, True]):
        return True
    if len(header) > 2:
        return False
    # Lists of words end early, and have no gaps.
    is_list = any(c.hasnans for c in columns) and all(
        c.notna().is_monotonic_decreasing for c in columns
    )
    return not (is_list or across)
