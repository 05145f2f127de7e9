"""read_stopwords()."""

import re
from unicodedata import normalize

from polisemi.interface.calls import public
from polisemi.io.sources import one_file
from polisemi.io.tables.read import TABLE_SUFFIXES, read_table
from polisemi.storage.files import PathLike, decode

_HEADERS = ("word", "words", "stopword", "stopwords", "term", "x")  # R's write.csv() heads with x
_TITLE_ROWS = 10
_DELIMITED = (".csv", ".tsv")
_COMMENT = re.compile(r"(?:^|\s)(?:\||#(?:\s|$)).*")  # as in Snowball's lists, but not a hashtag
_QUOTED = re.compile(r"""^\s*(["'])(.*)\1\s*$""")


@public
def read_stopwords(path: PathLike, *, encoding: str = "utf-8") -> list[str]:
    """Return the words in a list of stopwords, in lower case.

    Args:
        path: A text file in which new lines, commas, semicolons or tabs part the words, or on a
            single line spaces. Comments after "# " or "|" are left out. Or a table, with the words
            in a column "word" or else in the first.
        encoding: That of a text file.

    >>> _ = (folder / "own.txt").write_text("# Forms of address\\nMr, Mrs\\nhon\\n")
    >>> ps.read_stopwords(folder / "own.txt")
    ['mr', 'mrs', 'hon']
    """
    file = one_file(path)
    if file.suffix in TABLE_SUFFIXES and file.suffix not in _DELIMITED:
        cells = _column(path, encoding)
    else:
        lines = decode(file.read(), encoding, file).splitlines()
        lines = [line for raw in lines if (line := _COMMENT.sub("", raw).strip())]
        rows = [re.split(r"[,;\t]" if lines[1:] else r"[,;\s]", line) for line in lines]
        rows = [[_QUOTED.sub(r"\2", cell).strip() for cell in row] for row in rows]
        is_table = file.suffix in _DELIMITED and _has_header(rows)
        cells = _column(path, encoding) if is_table else [cell for row in rows for cell in row]
    if not (words := list(dict.fromkeys(normalize("NFC", c.lower()) for c in cells if c))):
        raise ValueError(f"{file} has no words: write one stopword on each line")
    return words


def _has_header(rows: list[list[str]]) -> bool:
    """Below a title, only "word" and its like make a header, since "x" may be a stopword."""
    return any(
        cell.lower() in (_HEADERS if place == 0 else _HEADERS[:4] * (len(row) > 1))
        for place, row in enumerate(rows[:-1][:_TITLE_ROWS])
        for cell in row
    )


def _column(path: PathLike, encoding: str) -> list[str]:
    table = read_table(path, optional=[_HEADERS], encoding=encoding)
    if "word" in table:
        return table["word"].dropna().tolist()
    return [str(table.columns[0]), *table.iloc[:, 0].dropna().astype(str)]  # it has no header
