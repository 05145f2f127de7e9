"""Telling the layout of a dictionary's table, and when it is in doubt."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from polisemi.frames.numbers import to_numbers
from polisemi.interface.messages import arg, if_possible, listing, worded
from polisemi.io.tables import cells
from polisemi.io.tables.header import header_key, places
from polisemi.io.tables.read import Table

_SURE_KEY = ("topic", "topics", "category")
KEY = (*_SURE_KEY, "key", "label", "class", "theme", "sentiment", "emotion", "issue", "frame")
_WORD = ("word", "seed", "seedword", "keyword", "pattern", "term")
WORDS = (*_WORD, *(f"{name}s" for name in _WORD))
_LIKE_WORDS = re.compile(
    r"(key|seed|search|dic|english)?(word|term|pattern)s?|entry|tokens?|lemma|cues?|termes?"
    r"|(stich|such|schlag|schlüssel)?(worte?|wörter|begriffe?)|mots?(clés?)?|palabras?(clave)?"
    r"|términos?|parol[ae](chiave)?|palavras?(chave)?|(tref|zoek)?woord(en)?"
)
# Such names show where the topics are, in a table whose shape does not.
_USUAL_TOPIC = re.compile(
    r"(econom|defen[cs]e|securit|health|educat|environment|energy|(im)?migration|welfare|crime"
    r"|agricultur|sport|politic|positiv|negativ|populis|liberal|conservativ)\w{0,5}"
    r"|left|right|pos|neg"
)
_LIKE_TOPICS = re.compile(
    rf"({'|'.join(KEY)}|(policy)?area|policy|domain|dimension|concept|code|name|group|field)s?"
    r"|foundation|subject|thema|kategorie|bereich|politikfeld|thème|catégorie|tema|categor[ií]a"
)
_BETWEEN_WORDS = re.compile(r"[;|\r\n、，]|(?<!\d),|,(?!\d)")
_WIDEST_ROWS = 4  # columns: a topic, a word, and what is noted about it
LAYOUTS = 'give it a column for each topic, or columns named "topic" and "word"'


def is_table(keys: Iterable[str]) -> bool:
    """Tell the names of topic and word columns from the names of topics."""
    header = list(keys)
    return bool(places(header, _SURE_KEY) or (places(header, KEY) and places(header, WORDS)))


def words_in(cell: Any) -> list[str]:
    """Return the words that a cell or a column lists."""
    if pd.api.types.is_list_like(cell):
        return [word for item in cell for word in words_in(item)]
    parts = [] if pd.isna(cell) else _BETWEEN_WORDS.split(cells.cell_text(cell))
    return [word for part in parts if (word := " ".join(part.split()))]


def are_marks(column: "pd.Series[Any]") -> bool:
    """Tell a column that only says yes or no."""
    texts = cells.trimmed(column).dropna().str.lower()
    # As words, "yes" and "no" are as likely to be a topic's seeds.
    are_words = texts.isin(("yes", "no", "true", "false")).all() and texts.is_unique
    return not are_words and bool(texts.isin((*cells.YES, *cells.NO, "na")).all())


def is_bare_lexicon(frame: pd.DataFrame) -> bool:
    """Spot the NRC lexicon as it is published: a word, a topic and 0 or 1, under no header."""
    return frame.shape[1] == 3 and frame.columns[2] in ("0", "1") and are_marks(frame.iloc[:, 2])


def is_cross_table(frame: pd.DataFrame) -> bool:
    """Tell a column of words beside columns of marks."""
    first, *others = frame.columns
    filled = [column for _, column in frame.iloc[:, 1:].items() if column.count()]
    has_words = first == "V1" or _LIKE_WORDS.fullmatch(header_key(first))
    return bool(has_words and filled and not is_table([first, *others])) and all(
        map(are_marks, filled)
    )


def check_columns(table: Table) -> None:
    """Refuse a table that may as well have its topics down a column as across the header."""
    names = list(table.frame.columns)
    columns = [cells.trimmed(column).replace("NA", None) for _, column in table.frame.items()]
    if len(columns) == 1 and table.file.suffix == ".txt":
        raise ValueError(f"{table.file} lists words but no topics: {LAYOUTS}")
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
        formats = if_possible(
            t', or pass {arg("format", "columns")} if the header has the topics, "rows" if the '
            t'first column has, or "cross" if that has the words'
        )
        raise ValueError(
            worded(
                t"{table.file}: {doubts[0]}. Give it a row for each word, under columns named "
                t'"topic" and "word"{formats}'
            )
        )


def _unlike_words(name: str, column: "pd.Series[str]") -> str | None:
    numbers = to_numbers(column.dropna().str.replace(",", "."))
    is_ticked = column.dropna().str.lower().isin(("x", "×", "✓")).all()
    if column.count() and (is_ticked or numbers.between(-10, 10).all()):
        return "holds marks or weights, and no words"
    words = words_in(column)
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
    has_wildcards = [column.str.contains("*", regex=False).any() for column in columns]
    # Of more than two columns, the first may as well have the words, and the second their topics.
    if has_wildcards[0] and (len(header) == 2 or sum(has_wildcards) > 1):
        return False
    across, down = (sum(map(bool, map(_USUAL_TOPIC.fullmatch, names))) for names in (header, first))
    # Down the first column, which may start in a header that is none.
    if down >= across and down + bool(_USUAL_TOPIC.fullmatch(header[0])) > 1:
        return True
    has_lists = [column.str.contains(r"[,;]").any() for column in columns]
    if not across and (_LIKE_TOPICS.fullmatch(header[0]) or has_lists[:2] == [False, True]):
        return True
    if len(header) > _WIDEST_ROWS:
        return False
    # Lists of words end unevenly, and have no gaps. Further columns may be notes, which do too.
    left, right = (column.notna() for column in columns[:2])
    is_list = left.is_monotonic_decreasing and right.is_monotonic_decreasing
    return not (across or (is_list and left.sum() != right.sum()))
