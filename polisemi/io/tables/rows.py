"""Telling a sheet's data from the rest: further headers, totals, notes, blanks and errors."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from polisemi.interface.messages import listing, plural, warn
from polisemi.io.sources import File
from polisemi.io.tables import cells
from polisemi.io.tables.header import Name, header_key, places
from polisemi.text import strings
from polisemi.text.strings import Strings

_NO_MATCH = ("#N/A", "#NV", "#N/D", "#N/B", "#Н/Д")  # from a lookup, and so a usual missing value
_ERRORS = (
    *_NO_MATCH,
    *("#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"),
    *("#WERT!", "#BEZUG!", "#ZAHL!", "#NOM?", "#VALEUR!", "#NOMBRE!", "#NAAM?", "#WAARDE!"),
    *("#¿NOMBRE?", "#¡VALOR!", "#¡REF!", "#¡DIV/0!", "#NOME?", "#VALOR!", "#VALORE!", "#RIF!"),
    *("#ИМЯ?", "#ЗНАЧ!", "#ССЫЛКА!", "#ДЕЛ/0!"),
)
_TOTAL = re.compile(
    r"((grand )?totals?|sum|(gesamt)?(summe|ergebnis)|(ins)?gesamt|total général|total general"
    r"|totale|totaal|suma?|итого|всего|[合総總]計|[合总]计)( result| \(.{1,20}\))?:?",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"((data )?sources?|notes?|quellen?|anmerkung(en)?|fuentes?|notas?|font[ei]s?|bron|källa|kilde"
    r"|источник|примечание|出典|出所|(资料|数据)?来源|注)\s*[:：]",
    re.IGNORECASE,
)
_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']""")
_ONLY_ANSWER = ("", "Response", "Open-Ended Response")  # of a question in SurveyMonkey
_FIGURE = re.compile(r"[-+]?\d[-+\d.,:/ TZ]*")  # a number or a date
_AMOUNT = re.compile(r"[-+]?\d[\W\d]*+(\w+\W*)?")  # which may have a unit
_SAMPLE = 20  # rows


@dataclass(frozen=True)
class Grid:
    """The cells of a sheet or a CSV file, as text. Empty ones are missing."""

    header: list[str]
    columns: list[Strings]
    separator: str = ""  # which a sheet does not have
    is_exact: bool = False  # written by write_table() or R, and so free of a spreadsheet's extras

    def row(self, i: int) -> list[str]:
        """Return the cells of one row, without the spaces around them."""
        return [strings.strip(column[i].as_py() or "") for column in self.columns]

    def frame(self) -> pd.DataFrame:
        """Return the cells as a table."""
        table = pd.DataFrame(dict(enumerate(map(strings.to_column, self.columns))))
        return table.set_axis(self.header, axis=1)


def only_data(grid: Grid, file: File, wanted: Sequence[Name], only_words: bool) -> Grid:
    """Return the rows that hold data, less empty columns with no name.

    In a table of `only_words`, no row is a total or a header, since any word may be listed.
    """
    if not grid.columns:
        return grid
    names = [strings.strip(name) for name in grid.header]
    rows = np.delete(np.arange(len(grid.columns[0])), _blank_rows(grid))
    if len(rows) and not only_words:
        names, labels = _survey_header(names, [grid.row(i) for i in rows[:2]])
        rows = rows[len(labels) :]
        for header in (grid.header, *labels):
            again = _repeats(grid, header, file)
            rows = rows[~np.isin(rows, again)] if again else rows
        if not grid.is_exact and len(rows) > 1:
            texts = places(names, wanted[0]) if wanted else []
            rows = _without_total(grid, _without_notes(grid, rows, texts, file), file)
            _check_first_row(grid, rows, file)
    asked = {i for name in wanted for i in places(names, name)}
    columns = {}
    for i, column in enumerate(grid.columns):
        if names[i] or not _is_blank(column).all():
            names[i] = names[i] or f"V{i + 1}"
            kept = column if len(rows) == len(column) else column.take(rows)
            if not grid.is_exact:
                kept = _without_errors(kept, names[i], i in asked, file)
            columns[i] = kept
    return replace(grid, header=[names[i] for i in columns], columns=list(columns.values()))


def is_qualtrics(header: Sequence[str]) -> bool:
    """Tell an export of Qualtrics by the columns that it adds to the answers."""
    return "ResponseId" in header or "ResponseID" in header or {"StartDate", "EndDate"} <= {*header}


def _is_blank(column: Strings) -> Any:
    return np.asarray(pc.or_kleene(pc.utf8_is_space(column), column.is_null()))


def _blank_rows(grid: Grid) -> Any:
    blank = np.flatnonzero(_is_blank(grid.columns[0]))
    for column in grid.columns[1:]:  # few rows are left after the first column, and mostly none
        if len(blank):
            blank = blank[_is_blank(column.take(blank))]
    return blank


def _survey_header(names: list[str], top: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """Return the names of the columns, and the rows that a survey tool put below its header."""
    for count, row in enumerate(top, 1):
        if any(row) and all(_IMPORT_ID.match(cell) for cell in row if cell):
            return names, top[:count]
    below = top[0]
    # Qualtrics has only the row of questions in Excel, and in its old layout, V1 for ResponseID.
    if is_qualtrics(names) and {"responseid", "startdate"} & {*map(header_key, below)}:
        return names, [below]
    if (names[0], below[0]) == ("V1", "ResponseID"):
        pairs = zip(names, below, strict=True)
        return [own if re.fullmatch(r"V\d+", name) else name for name, own in pairs], [below]
    # SurveyMonkey puts a question over the first of its columns, and their own names below.
    if [*map(header_key, names[:2])] == ["respondentid", "collectorid"] and not any(below[:2]):
        questions = pd.Series(names).replace("", None).ffill()
        pairs = zip(questions, below, strict=True)
        return [q if part in _ONLY_ANSWER else f"{q} - {part}" for q, part in pairs], [below]
    return names, []


def _repeats(grid: Grid, header: list[str], file: File) -> list[int]:
    """Return the rows that repeat a header, as they do where files were joined."""
    keys = [header_key(name) for name in header]
    if not (named := {key for key in keys if key}) or len(keys) < 2:
        return []
    spelt = [form(name.strip()) for name in header if name for form in (str, str.lower, str.title)]
    likely = strings.from_python(start + name for name in spelt for start in ("", " ", "\ufeff"))
    first = grid.columns[next(i for i, key in enumerate(keys) if key)]
    longest = pc.max(pc.binary_length(likely))
    found = pc.indices_nonzero(pc.less_equal(pc.binary_length(first), longest))
    found = found.filter(pc.is_in(first if len(found) == len(first) else first.take(found), likely))
    if not len(found):
        return []
    hits = sum(np.asarray(pc.is_in(column.take(found), likely), int) for column in grid.columns)
    is_marked = np.asarray(pc.starts_with(first.take(found), "\ufeff"))
    repeats = []
    for i in found.to_numpy()[(hits + is_marked) >= min(2, len(named))].tolist():
        own = [header_key(cell) for cell in grid.row(i)]
        is_header = first[i].as_py()[0] == "\ufeff" or len(named & {*own}) > max(1, len(named) / 2)
        if own == keys:
            repeats.append(i)
        elif is_header and header is grid.header:
            raise ValueError(
                f"{file}: row {i + 1} below the header is another header, {listing(grid.row(i))}: "
                "keep tables whose columns differ in files of their own, and read those together"
            )
    return repeats


def _without_notes(grid: Grid, rows: Any, texts: list[int], file: File) -> Any:
    """Leave out the notes below a table, which fill only a first cell and begin as "Source:"."""
    start = end = len(rows)
    while end > max(0, len(rows) - _SAMPLE) and not any((row := grid.row(rows[end - 1]))[1:]):
        end -= 1
        start = end if _NOTE.match(row[0]) else start
    # Where such rows go on and on, the table has only one column to speak of.
    if start == len(rows) or not end or not any(grid.row(rows[end - 1])[1:]):
        return rows
    is_set_off = rows[start] > rows[start - 1] + 1
    if not (is_set_off or (texts and 0 not in texts)):
        raise ValueError(
            f'{file}: "{grid.row(rows[start])[0]:.60}" looks like a note below the table: delete '
            "it, or if it is data, move it up"
        )
    return rows[:start]


def _without_total(grid: Grid, rows: Any, file: File) -> Any:
    """Leave out a last or first row that only adds up the others."""
    for row, others in ((rows[-1], rows[:-1]), (rows[0], rows[1:])):
        own = grid.row(row)
        place, *filled = [i for i, cell in enumerate(own) if cell] or [0]
        label = own[place]
        if not (_TOTAL.fullmatch(label) and all(_AMOUNT.fullmatch(own[i]) for i in filled)):
            continue
        is_named = not label.islower()  # as a word in a list would be
        among_numbers = is_named and _numbers(grid, place, others) is not None
        if among_numbers or any(_adds_up(grid, i, row, others) for i in filled):
            return others
        if is_named and filled and row == rows[-1]:
            raise ValueError(
                f'{file}: the last row, "{label}", looks like a summary of the others: delete it, '
                "or if it is data, move it up"
            )
    return rows


def _numbers(grid: Grid, place: int, rows: Any) -> "pd.Series[Any] | None":
    values = cells.typed(cells.as_series(grid.columns[place].take(rows)), keep_codes=False)
    return values if values.dtype.kind in "if" else None


def _adds_up(grid: Grid, place: int, row: int, others: Any) -> bool:
    values = _numbers(grid, place, np.append(others, row))
    if values is None or values.isna().iloc[-1] or np.count_nonzero(values.iloc[:-1].dropna()) < 2:
        return False
    return math.isclose(values.iloc[:-1].sum(), values.iloc[-1], rel_tol=1e-4)


def _check_first_row(grid: Grid, rows: Any, file: File) -> None:
    """Refuse a row of units or labels, which has words where all other rows have figures."""
    first = grid.row(rows[0])
    if len(rows) < 4 or any(map(_FIGURE.fullmatch, first)):
        return
    odd = []
    for i, cell in enumerate(first):
        if cell and not cells.MAY_BE_VALUE.fullmatch(cell):
            below = grid.columns[i].take(rows[1:_SAMPLE]).drop_null().to_pylist()
            if len(below) > 2 and all(map(_FIGURE.fullmatch, below)):
                odd += [i] * (pc.sum(pc.equal(grid.columns[i], cell)).as_py() < 2)
    filled = sum(map(bool, first))
    # Labels differ from each other. One word throughout is a code, such as H for a heading.
    is_code = len({first[i] for i in odd}) == 1 and filled > len(odd)
    if len(odd) >= min(2, filled) > 0 and not is_code:
        raise ValueError(
            f'{file}: the first row has "{first[odd[0]]:.60}" under "{grid.header[odd[0]]:.60}", '
            "where the others have numbers, so it looks like a second header: delete it, or if it "
            "is data, move it down"
        )


def _without_errors(column: Strings, name: str, is_asked: bool, file: File) -> Strings:
    """Make missing the cells that hold a spreadsheet's error, and tell where words were lost."""
    if ord("#") not in cells.edge_bytes(column):
        return column
    failed = pc.is_in(column, pa.array(_ERRORS, strings.STRING))
    rest = pc.if_else(failed, None, column)
    lost = [e for e in column.filter(failed).to_pylist() if is_asked or e not in _NO_MATCH]
    if lost and cells.typed(cells.as_series(rest), keep_codes=False).dtype.kind not in "ifb":
        warn(
            f'{file}: "{name}" is missing in {plural(len(lost), "row")} where a spreadsheet left '
            f"an error such as {lost[0]}, first in row {pc.index(column, lost[0]).as_py() + 1} "
            "below the header. It takes text that starts with =, +, - or @ for a formula"
        )
    return rest
