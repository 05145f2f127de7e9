"""The kernels that cut CSV, against a regular expression for the standard."""

import random
import re

import numpy as np
import pytest

from polisemi.io.tables import standard_csv
from polisemi.io.tables.standard_csv import Dialect, standard_columns

BITS = ["a", "NA", "é", "some more words", " ", "\t", ",", ";", '"', "\n", "\r", "\r\n", "\r\r\r\n"]


def by_the_standard(data, dialect):
    separator, width, is_from_windows, is_from_r = dialect
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return None
    cell = re.compile(rf'(?:"((?:[^"\0]|"")*+)"|([^"\0\r\n{separator}]*))([\r\n{separator}])')
    rows, row, at = [], [], 0
    while at <= len(text):
        if not (found := cell.match(text + "\n", at)):
            return None
        (quoted, bare, end), at = found.groups(), found.end()
        if quoted and is_from_windows:
            quoted = quoted.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        if row or bare != "" or end == separator:
            value = quoted.replace('""', '"') if quoted else bare
            row.append(None if is_from_r and bare == "NA" else value or None)
        if row and end != separator:
            rows, row = [*rows, row], []
    if any(len(row) != width for row in rows):
        return None
    return [[row[i] for row in rows] for i in range(width)]


def some_file(draw, dialect):
    def cell():
        text = "".join(draw.choices(BITS, k=draw.choice([0, 1, 1, 2, 9])))
        needs_quotes = re.search(f'["\r\n{dialect.separator}]', text) or draw.random() < 0.2
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text

    rows = (dialect.separator.join(cell() for _ in range(dialect.width)) for _ in range(6))
    data = "".join(row + draw.choice(["\n", "\r\n", "\r", "\n\n"]) for row in rows).encode()
    if draw.random() < 0.5:
        at = draw.randrange(len(data))
        data = data[:at] + draw.choice([b"", b'"', b",", b"\n", b"\0", b"\xff"]) + data[at + 1 :]
    return data[: draw.choice([None, -1, draw.randrange(len(data) + 1)])]


def check_files(count):
    draw, refused = random.Random(1), 0
    for _ in range(count):
        flags = draw.choices([False, True], k=2)
        dialect = Dialect(draw.choice(",;\t "), draw.randint(1, 3), *flags)
        data = some_file(draw, dialect)
        columns = standard_columns(np.frombuffer(data, np.uint8), dialect)
        found = columns and [column.to_pylist() for column in columns]
        assert found == by_the_standard(data, dialect), (data, dialect)
        refused += columns is None
    assert count / 5 < refused < count * 4 / 5


@pytest.mark.parametrize("piece", [20, 1 << 20])
def test_files_are_read_or_refused_as_the_standard_says(piece, monkeypatch):
    monkeypatch.setattr(standard_csv, "PIECE_BYTES", piece)
    check_files(500)


@pytest.mark.usefixtures("interpreted")
def test_the_kernels_mean_the_same_as_plain_python():
    check_files(200)
