"""Objects as tables in a notebook. `Markup` is HTML, and every other value is escaped."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import pandas as pd
from markupsafe import Markup

from polisemi.display.labels import label
from polisemi.interface.messages import NONE_OF_THESE, plural

ROWS, COLUMNS, WORDS = 10, 10, 12
_KEYS = 30  # rows for topics or keys
_LONGEST = 160  # characters in a cell

# The classes keep a notebook from setting the text between two dollar signs as mathematics.
_TABLE = Markup(
    '<div class="tex2jax_ignore mathjax_ignore"><p>{}</p><table class="dataframe">'
    "<thead><tr>{}</tr></thead><tbody>{}</tbody></table>{}</div>"
)
_CELL = Markup('<{0} dir="auto" style="text-align:{1}">{2}</{0}>')

Column = tuple[str, Iterable[Any], str]  # its heading, its values, and their alignment in CSS


def table(heading: str, columns: Sequence[Column], **left_out: int) -> str:
    """Return a table under a line of text, with a count of each noun that is left out."""
    head = Markup().join(_CELL.format("th", side, _spelt(name)) for name, _, side in columns)
    cells = (
        [_CELL.format("td", side, _spelt(value)) for value in values] for _, values, side in columns
    )
    rows = (Markup("<tr>{}</tr>").format(Markup().join(row)) for row in zip(*cells, strict=True))
    rest = [plural(count, f"more {noun}") for noun, count in left_out.items() if count > 0]
    foot = Markup("<p>… and {}</p>").format(" and ".join(rest)) if rest else ""
    return str(_TABLE.format(heading, head, Markup().join(rows), foot))


def word_table(heading: str, noun: str, title: str, words: Mapping[Any, Sequence[str]]) -> str:
    """Return a row for each of the first keys or topics, with its first words."""
    shown = dict(islice(words.items(), _KEYS))
    lists = (first_words(values, len(values), ", ") for values in shown.values())
    columns: list[Column] = [(noun, shown, "start"), (title, lists, "start")]
    return table(heading, columns, **{noun: len(words) - len(shown)})


def topic_table(heading: str, sizes: "pd.Series[int]", total: int, terms: pd.DataFrame) -> str:
    """Return each topic's count, share of the `total`, and terms, from rows of topic and term."""
    counts = sizes.head(_KEYS)
    more = len(sizes) - len(counts)
    words = [terms.loc[terms["topic"] == name, "term"].head(WORDS) for name in counts.index]
    if none := total - sizes.sum():
        counts = pd.Series([*counts, none], [*counts.index, NONE_OF_THESE])
        words.append(words[0][:0])
    columns: list[Column] = [
        ("topic", counts.index, "start"),
        ("count", map("{:,}".format, counts), "end"),
        ("share", map("{:.1%}".format, counts / total), "end"),
        ("top terms", map(", ".join, words), "start"),
    ]
    return table(heading, columns, topic=more)


def first_words(words: Sequence[str], total: int, separator: str) -> Markup:
    """Return the first of `total` words, and a count of the others."""
    more = f" … and {total - WORDS:,} more" if total > WORDS else ""
    return Markup(separator).join(map(_spelt, words[:WORDS])) + more


def ending(text: str) -> str:
    """Shorten a text from its start, where a table would shorten it from its end."""
    return text if len(text) <= _LONGEST else f"…{text[1 - _LONGEST :]}"


def _spelt(value: Any) -> str:
    if isinstance(value, Markup):
        return value
    text = "" if pd.api.types.is_scalar(value) and pd.isna(value) else label(value)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
