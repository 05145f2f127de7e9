"""The files that anchor a scale: documents with known scores, and the seed words of two poles."""

import re

import pandas as pd

from polisemi.interface.calls import public
from polisemi.interface.messages import listing
from polisemi.io.dictionaries.read import dictionary
from polisemi.io.sources import one_file
from polisemi.io.tables import cells
from polisemi.io.tables.header import Name, header_as_row
from polisemi.io.tables.read import TABLE_SUFFIXES, Table, load_table
from polisemi.patterns.dictionary import Dictionary
from polisemi.stats.coded import BLANKS
from polisemi.storage.files import PathLike, as_path

_DOCUMENT = ("doc_id", "document", "docname", "doc", "file", "filename", "id", "name")
_WORD = ("word", "seed", "term", "pattern", "feature")
_SCORE = ("score", "reference", "reference_score", "refscore", "polarity", "position", "weight")
_DASH = "^[\u2010-\u2015\u2212]"  # a minus, as word processors write it
_FIGURE = re.compile(r"[-+\u2010-\u2015\u2212]?[\d.,]*\d([eE][-+]?\d+)?")


@public
def read_reference(
    path: PathLike, *, encoding: str = "utf-8", sheet: str | int | None = None
) -> "pd.Series[float]":
    """Return the known scores of some documents, by name, for `scale_texts(reference=)`.

    Args:
        path: A table with the columns doc_id and score, in which blank scores are left out. One of
            just two columns may have any header, or none.
        encoding: With `sheet`, as in `read_table()`.

    >>> _ = (folder / "known.csv").write_text("Manifesto;Experts\\nLab;-1,5\\nCon;2\\nLD;\\n")
    >>> ps.read_reference(folder / "known.csv").to_dict()
    {'Lab': -1.5, 'Con': 2.0}
    """
    table = load_table(one_file(path), [_DOCUMENT, _SCORE], encoding=encoding, sheet=sheet)
    return _scores(table, _DOCUMENT)


@public
def read_seedwords(
    path: PathLike, *, encoding: str = "utf-8", sheet: str | int | None = None
) -> "Dictionary | pd.Series[float]":
    """Return the words of two poles, for `scale_texts(seeds=)`.

    Args:
        path: Any file that `dictionary()` reads, with a key for each pole. Or a table of words and
            their scores, such as 1 and -1, which gives a Series.
        encoding: With `sheet`, as in `read_table()`.

    >>> _ = (folder / "poles.csv").write_text("word,score\\nmarket*,1\\nunion*,-1\\n")
    >>> ps.read_seedwords(folder / "poles.csv").to_dict()
    {'market*': 1.0, 'union*': -1.0}
    """
    if as_path(path).suffix.lower() in set(TABLE_SUFFIXES) - {".json", ".rds"}:
        file, wanted = one_file(path), [_WORD, _SCORE]
        table = load_table(file, wanted, encoding=encoding, sheet=sheet, only_words=True)
        texts = [[str(name), *cells.trimmed(column)] for name, column in table.frame.items()]
        figures = [x for own in texts for x in own if isinstance(x, str) and _FIGURE.fullmatch(x)]
        is_named = len(texts) == 2 and table.has(_WORD) and table.has(_SCORE)
        if any(is_named or re.match(f"-|{_DASH}", figure) for figure in figures):
            return _scores(load_table(file, wanted, encoding=encoding, sheet=sheet), _WORD)
    return dictionary(file=path, encoding=encoding, sheet=sheet)


def _scores(table: Table, key: Name) -> "pd.Series[float]":
    frame = table.frame
    if frame.shape[1] == 2 and not (table.has(key) and table.has(_SCORE)):
        is_reversed = table.find(key) == 1 if table.has(key) else frame.columns[0] in _SCORE
        frame = frame.iloc[:, ::-1] if is_reversed else frame
        if _FIGURE.fullmatch(str(frame.columns[1])) and not table.has(key):  # there is no header
            frame = header_as_row(frame)
    else:
        frame = frame.iloc[:, [table.find(key), table.find(_SCORE)]]
    names, typed = (cells.trimmed(frame.iloc[:, place]) for place in range(2))
    typed = typed.mask(typed.isin(BLANKS)).str.replace(_DASH, "-", regex=True)
    column = typed.str.removeprefix("+").to_frame("score")
    scores = Table(table.file, column, table.is_typed, table.separator).numbers(0).astype(float)
    if (names.isna() & scores.notna()).any():
        raise ValueError(f"{table.file} has a score with no name beside it: fill that in")
    pairs = (
        pd.DataFrame({"name": names.str.normalize("NFC"), "score": scores})
        .dropna()
        .drop_duplicates()
    )
    if len(twice := pairs["name"][pairs["name"].duplicated()]):
        raise ValueError(f"{table.file} gives several scores to {listing(twice)}: keep one")
    if pairs.empty:
        raise ValueError(f"{table.file} has no scores: give each row a name and a number")
    return pairs.set_index("name")["score"].rename_axis(None)
