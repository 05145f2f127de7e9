"""Finding a table's header among its first rows, and a column in the header."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import pandas as pd

from polisemi.display.labels import made_unique
from polisemi.text.strings import nfc

# A column that is looked for: its name, or that and other names that it may have.
type Name = str | tuple[str, ...]

SEARCHED_ROWS = 50

_GAPS = re.compile(r"[\s_.\-\ufeff\u200b]+")


def header_key(name: object) -> str:
    """Reduce a column's name to what counts when it is looked for: "Doc ID " is doc_id."""
    return _key(str(name))


@lru_cache(maxsize=1024)  # a header is gone through for each column that is looked for
def _key(name: str) -> str:
    return _GAPS.sub("", nfc(name).casefold())


def is_for_notes(name: object) -> bool:
    """Tell the name of a column of remarks, which is no part of the data."""
    return header_key(name).removesuffix("s") in ("note", "remark", "comment")


def spellings(name: Name) -> tuple[str, ...]:
    """Return the names that a column may have, the best first."""
    return (name,) if isinstance(name, str) else name


def places(header: Sequence[object], name: Name) -> list[int]:
    """Return the columns that have a name. One spelt exactly wins over others."""
    keys = [header_key(cell) for cell in header]
    for spelling in spellings(name):
        wanted = header_key(spelling)
        if found := [i for i, key in enumerate(keys) if key == wanted]:
            return [i for i in found if header[i] == spelling] or found
    return []


def distinct_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Give each name that is taken or comes again a number, as R does: name.1, name.2 ..."""
    first = list(dict.fromkeys(taken))
    return made_unique([*first, *names])[len(first) :]


def extent(row: Sequence[str]) -> int:
    """Return the number of cells up to the last that is filled."""
    size = len(row)
    while size and (not row[size - 1] or row[size - 1].isspace()):
        size -= 1
    return size


def find_header(rows: Sequence[Sequence[str]], wanted: Sequence[Name]) -> tuple[int, int]:
    """Return the number of rows above the header, and how many wanted columns it names."""
    widths = [extent(row) for row in rows]
    if not any(widths):
        return 0, 0
    plain = _first_below_titles(rows, widths)
    named = {
        i: sum(bool(places([cell for cell in row if len(cell) < 200], name)) for name in wanted)
        for i, row in enumerate(rows)
        # Titles have fewer cells than the header, or else an empty row below them.
        if widths[i] and (i <= plain or not widths[i - 1] or max(widths[:i]) < widths[i])
    }
    if not (most := max(named.values())):
        return plain, 0
    # A title that is just "Text" is not the header of a table with more columns.
    best = [i for i in named if named[i] == most]
    return next((i for i in best if widths[i] > 1), best[0]), most


def _first_below_titles(rows: Sequence[Sequence[str]], widths: list[int]) -> int:
    widest = widths.index(max(widths))
    for i in range(widest):
        filled = sum(bool(cell.strip()) for cell in rows[i])
        if filled > 1 and all(widths[i:widest]) and not re.match(r"#.", rows[i][0]):
            return i
    return widest


def header_as_row(frame: pd.DataFrame) -> pd.DataFrame:
    """Put back among the rows a first one that was mistaken for a header."""
    return pd.concat([frame.columns.to_frame().T, frame], ignore_index=True)
