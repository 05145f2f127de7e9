"""Reading CSV and its relatives, as spreadsheets and people save them.

A file that does not follow the standard goes through Python's strict reader, which is slow, but
takes more and can name the line at fault.
"""

import codecs
import csv
import io
import re
from collections.abc import Buffer, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa

from polisemi.compute.arrays import Bytes
from polisemi.compute.threads import threaded_map
from polisemi.interface.messages import plural
from polisemi.io.sources import File
from polisemi.io.tables.formulas import restored
from polisemi.io.tables.header import SEARCHED_ROWS, Name, extent, find_header, places
from polisemi.io.tables.rows import Grid
from polisemi.io.tables.standard_csv import PIECE_BYTES, Dialect, line_end, standard_columns
from polisemi.storage.files import decode
from polisemi.text import strings
from polisemi.text.strings import Strings

_SEPARATORS = ",;\t|"
_QUOTED_CELL = re.compile(r'"(?:[^"]++|"")*+"')
_OUR_HEADER = re.compile(rf"{_QUOTED_CELL.pattern}(?:,{_QUOTED_CELL.pattern})*\r?\n")
_SPACED_BY_R = re.compile(rf'{_QUOTED_CELL.pattern}(?: |\r?\n"1" )"')
_NAME = re.compile(r"(?:[^\W\d][^\s.:!?]*(?:[ .][^\s.:!?]+){0,2})?")  # of a column
_HEAD_BYTES = 30_000


@dataclass(frozen=True)
class _Layout:
    separator: str
    header: list[str]
    top: str  # the file's text up to the end of the header

    @property
    def is_from_windows(self) -> bool:
        """Tell whether rows end in CRLF. A line break in a cell is then read as a line feed."""
        return self.top.endswith("\r\n")


def read_delimited(file: File, wanted: Sequence[Name], encoding: str, *, ragged: bool) -> Grid:
    """Return the cells of a file. If `ragged`, rows may stop short."""
    csv.field_size_limit(2**31 - 1)  # a cell may hold a whole speech
    for data in _spellings(_utf8(file, encoding)):
        head = _head(data, file)
        layout = _find_layout(head, wanted, file.suffix not in (".csv", ".dicx"))
        if not layout.header:
            return Grid([], [])
        data = _without_marks(data, layout)
        if (columns := _standard_columns(data, layout, _is_from_r(head))) is not None:
            break
    else:
        text = decode(bytes(data), "utf-8", file)[len(layout.top) :]
        body = _line_feeds(text.encode()).decode() if layout.is_from_windows else text
        columns = _any_columns(body, layout, ragged, file)
    ours = bool(_OUR_HEADER.fullmatch(layout.top))
    names = [name.replace("\r\n", "\n") for name in layout.header]
    if "'" in layout.top:
        names = restored(strings.from_python(names), ours).to_pylist()
    columns = [restored(column, ours) for column in columns]
    # Other programs that quote the header quote numbers too.
    is_exact = ours and _is_from_r(head) and not re.search(r',"[1-9]\d*"[,\r\n]', head)
    return Grid(names, columns, layout.separator, is_exact)


def is_tabular(text: str, is_alone: bool) -> bool:
    """Tell plain text that is a table: with tabs as Excel saves one, or as R's write.table().

    Among other texts, it takes a column named text.
    """
    first = text[:_HEAD_BYTES].partition("\n")[0]
    if "\t" not in first and not _SPACED_BY_R.match(text):
        return False
    head = text[:_HEAD_BYTES].replace('\\"', '""')
    reader = csv.reader(io.StringIO(head, newline=""), delimiter="\t" if "\t" in first else " ")
    header, *rows = (row for row in islice(reader, SEARCHED_ROWS) if row)
    rows = rows[:-1] if len(text) > _HEAD_BYTES else rows  # the last may be cut short
    are_names = sum(map(bool, header)) > 1 and all(map(_NAME.fullmatch, header))
    is_even = {len(row) for row in rows} in ({len(header)}, {len(header) + 1}, set())
    return is_even and ((is_alone and are_names and len(rows) > 1) or bool(places(header, "text")))


def _head(data: Bytes, file: File) -> str:
    return decode(bytes(data[: line_end(data, _HEAD_BYTES)]), "utf-8", file)


def _spellings(buffer: Bytes) -> Iterator[Bytes]:
    """Yield the file, and then as it is meant if backslashes escape its quotes.

    The last is the one to find fault with.
    """
    yield buffer
    if b'\\"' not in (data := bytes(buffer)):
        return
    doubled = data.replace(b'\\"', b'""')
    if _is_from_r(doubled[:_HEAD_BYTES].decode(errors="ignore")):  # which escapes no backslash
        yield _view(doubled)
    else:
        yield _view(re.sub(rb'\\(["\\])', lambda s: b'""' if s[1] == b'"' else s[1], data))
        yield buffer


def _without_marks(view: Bytes, layout: _Layout) -> Bytes:
    """Take out the top of each further file that starts with a byte order mark."""
    mark = codecs.BOM_UTF8

    def marks(start: int) -> list[int]:  # several times as fast as the search of `bytes`
        if (piece := view[:-2][start : start + PIECE_BYTES]).max(initial=0) < mark[0]:
            return []
        at = np.flatnonzero(piece == mark[0]) + start
        return list(at[(view[at + 1] == mark[1]) & (view[at + 2] == mark[2])])

    top, cell = mark + layout.top.encode(), b'\n%b"' % mark
    found = chain.from_iterable(threaded_map(marks, range(0, len(view), PIECE_BYTES)))
    if not any(
        bytes(view[i : i + len(top)]) == top or bytes(view[i - 1 : i + 4]) == cell for i in found
    ):
        return view
    return _view(bytes(view).replace(top, b"\n").replace(cell, b'\n"'))


def _utf8(file: File, encoding: str) -> Bytes:
    """Return the file as UTF-8, not yet checked, whose rows end in a line feed."""
    if encoding.lower() in ("utf-8", "utf8"):
        data = _view(file.for_arrow())
    else:
        data = _view(decode(file.read(), encoding, file).encode())
    data = _past_mark(data)
    if re.match(b"```", data.data):  # pasted from Markdown. The opening fence passes for a title.
        data = _view(bytes(data).rstrip().removesuffix(b"```"))
    has_returns = re.match(rb"[^\r\n]*+\r(?!\n)", data.data)
    return _view(_line_feeds(bytes(data))) if has_returns else data


def _view(buffer: Buffer) -> Bytes:
    return np.frombuffer(buffer, np.uint8)


def _past_mark(data: Bytes) -> Bytes:
    return data[len(codecs.BOM_UTF8) :] if re.match(codecs.BOM_UTF8, data.data) else data


def _line_feeds(data: bytes) -> bytes:
    return data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _find_layout(head: str, wanted: Sequence[Name], prefer_tabs: bool) -> _Layout:
    """Choose the separator that shows the wanted names, and rows as wide as the header."""
    lines = io.StringIO(head, newline="").readlines()

    def tried(separator: str) -> tuple[Any, _Layout]:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        found = [(row, reader.line_num) for row in islice(reader, SEARCHED_ROWS)] or [([], 0)]
        rows = [row for row, _ in found]
        if len(head) >= _HEAD_BYTES and len(rows) > 1:
            rows.pop()  # which may be cut short
        if _has_row_names(rows, head, separator):
            rows[0].insert(0, "")
        above, named = find_header(rows, wanted)
        if not named and f"{separator} " in head[:200].partition("\n")[0]:
            titled = find_header([rows[0][:1], *rows[1:2]], wanted)  # such as "Speeches, 2020"
            above, named = titled if titled[1] else (above, named)
        header, end = found[above]
        width = extent(header)
        fitting = [width <= len(row) <= len(header) for row in rows[above + 1 :] if extent(row)]
        is_first = named > 0 or sum(extent(row) > 0 for row in rows[:above]) <= len(fitting)
        merit = named, width > 1 and is_first, all(fitting), -above, width
        return merit, _Layout(separator, header if width else [], "".join(lines[:end]))

    usual = "\t" if prefer_tabs else ","
    others = [other for other in _SEPARATORS if other != usual and other in head]
    others += [" "] * bool(_SPACED_BY_R.match(head))
    (named, *fits, above, _), layout = first = tried(usual)
    if (named or not wanted) and all(fits) and not above:  # only a wider header could do better
        others = [other for other in others if other in layout.top]
    return max([first, *map(tried, others)], key=lambda trial: trial[0])[1]


def _has_row_names(rows: list[list[str]], head: str, separator: str) -> bool:
    """Spot R's write.table(), whose header has no cell above the names of the rows."""
    header, *below = rows
    if {len(row) for row in below} != {len(header) + 1} or not any(row[-1] for row in below):
        return False
    names = [row[0] for row in below]
    if _is_from_r(head):
        return names[0].isdecimal() or len(header) > 1
    return separator == "\t" and names == [str(i + 1) for i in range(max(len(names), 2))]


def _is_from_r(head: str) -> bool:
    """Spot a file in which all words have quotes, so that NA without them is a missing value."""
    if not head.startswith('"'):
        return False
    bare = _QUOTED_CELL.sub("", head).partition('"')[0]
    return not re.sub(r"NaN|NA|TRUE|FALSE|Inf|e[-+]|[\W\d]", "", bare)


def _standard_columns(data: Bytes, layout: _Layout, from_r: bool) -> list[Strings] | None:
    separator = layout.separator
    if f"{separator} " in layout.top.splitlines()[-1]:
        return None
    body = _past_mark(data[len(layout.top.encode()) :])
    dialect = Dialect(separator, len(layout.header), layout.is_from_windows, from_r)
    return standard_columns(body, dialect)


def _any_columns(body: str, layout: _Layout, ragged: bool, file: File) -> list[Strings]:
    named, size = extent(layout.header), len(layout.header)
    columns: list[list[str | None]] = [[] for _ in range(size)]
    for number, row in _rows(body, layout, file):
        if (len(row) < named and not ragged) or (len(row) > size and extent(row) > named):
            raise ValueError(
                f"{file}, line {number}: {plural(len(row), 'cell')} under a header of {named}. "
                f"Put quotes around text that holds {layout.separator!r} or a line break, "
                "and remove any notes below the table"
            )
        for column, cell in zip(columns, row + [""] * (size - len(row)), strict=False):
            column.append(cell or None)
    return [pa.array(column, strings.STRING) for column in columns]


def _has_plain_tabs(body: str) -> bool:
    """Spot tab-separated text in which each line is a row, and a quote is only a quote."""
    lines = [line for line in re.split(r"\r\n?|\n", body) if line.strip()]
    if len({line.count("\t") for line in lines}) != 1 or "\t" not in lines[0]:
        return False
    quoted = (cell for line in lines for cell in line.split("\t") if cell.startswith('"'))
    return not all(_QUOTED_CELL.fullmatch(cell) for cell in quoted)


def _rows(body: str, layout: _Layout, file: File) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not blank, with the line on which it starts."""
    above = layout.top.count("\n")
    plain = layout.separator == "\t" and not layout.top.startswith('"') and _has_plain_tabs(body)
    reader: Any = csv.reader(
        io.StringIO(body, newline=""),
        delimiter=layout.separator,
        quotechar=None if plain else '"',
        skipinitialspace=True,
        strict=True,
    )
    start = above + 1
    try:
        for row in reader:
            if extent(row):
                yield start, row
            start = above + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"{file}, line {start}: a quoted cell does not end properly ({error}). "
            'Put quotes around the whole cell, and write each quote inside it as ""'
        ) from None
