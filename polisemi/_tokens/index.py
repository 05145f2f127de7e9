"""index()."""

import numpy as np
import pandas as pd

from polisemi._tokens.lookup import keyed_words, outermost
from polisemi._tokens.matches import TypePatterns, find_matches
from polisemi._tokens.object import Tokens, check_tokens
from polisemi.compute.arrays import Positions
from polisemi.frames.tables import classed, has_class, table_of
from polisemi.interface.calls import public
from polisemi.interface.types import ValueType
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.phrase import Pattern, Words, sequences
from polisemi.text import strings


@public
def index(
    x: Tokens, pattern: Pattern, *, valuetype: ValueType = "glob", case_insensitive: bool = True
) -> pd.DataFrame:
    """Return a table of where patterns occur, counting tokens from 1. R: `index()`.

    A match whose tokens all belong to other matches, of which one is longer, is left out.

    Args:
        x: Tokens.
        pattern: Words, `phrase()`s or a dictionary, whose matches are listed by top key.
        valuetype: "glob", "regex" or "fixed".
        case_insensitive: Ignore case when matching.

    >>> ps.index(ps.tokens("We cut the sales tax"), ps.phrase("sales tax*"))
      docname  from  to     pattern
    0   text1     4   5  sales tax*
    """
    return classed(locate(check_tokens(x), pattern, valuetype, case_insensitive)[1], "index")


@public
def is_index(x: object) -> bool:
    """Return whether `x` is a table that `index()` made. R: `is.index()`.

    >>> ps.is_index(ps.index(ps.tokens("Tax less"), "tax"))
    True
    """
    return has_class(x, "index")


def locate(
    x: Tokens, pattern: Pattern, valuetype: ValueType, case_insensitive: bool
) -> tuple[Positions, pd.DataFrame]:
    """Return the number of each match's document, and the table of matches."""
    named = _named(x, pattern)
    wanted = TypePatterns.of(x, [words for _, words in named], valuetype, case_insensitive)
    levels: dict[str, int] = {}  # as in R, the patterns whose words all occur somewhere
    codes = [
        levels.setdefault(name, len(levels)) if all(wanted.words[w] for w in words) else -1
        for (name, _), words in zip(named, wanted.patterns, strict=True)
    ]
    found = find_matches(x, wanted)
    if len(set(map(len, wanted.patterns))) > 1:
        apart = np.arange(len(found.starts), dtype=np.int32)  # no two count as one key
        found = found.where(outermost(x, found, apart, "dictionary")[0])
    found = found._replace(patterns=np.array(codes, dtype=np.int32)[found.patterns])
    found = found.sorted_by(found.stops)
    first = x.offsets[found.rows]
    columns = {
        "docname": x.documents.names.take(found.rows),
        "from": found.starts - first + 1,
        "to": found.stops - first,
        "pattern": pd.Categorical.from_codes(
            found.patterns, strings.to_index(strings.from_python(levels))
        ),
    }
    return found.rows, table_of(columns)


def _named(x: Tokens, pattern: Pattern) -> list[tuple[str, Words]]:
    if not isinstance(pattern, Dictionary):
        return [(" ".join(words), words) for words in sequences(pattern, x.concatenator)]
    flat = pattern.flat([1])
    keys = list(flat)
    return [(keys[key], words) for key, words in keyed_words(x, flat.values(), pattern.rules)]
