"""Laying out vectors and tables as R's console does."""

import math
import unicodedata
from collections.abc import Sequence

from polisemi.interface import check
from polisemi.interface.messages import plural

WIDTH = 80
_ESCAPES = {"\a": "a", "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t", "\v": "v", "\\": "\\"}


def limit(name: str, value: int, total: int) -> int:
    """Return how many of `total` things to show; -1 asks for all."""
    return total if check.integer(name, value, -1) < 0 else min(int(value), total)


def heading(kind: str, ndoc: int, nvar: int) -> str:
    """Return the first line of a corpus or tokens."""
    variables = f" and {plural(nvar, 'docvar')}" if nvar else ""
    return f"{kind} consisting of {plural(ndoc, 'document')}{variables}."


def omitted(*cuts: tuple[str, int, str]) -> list[str]:
    """Return the line, if any, on what was left out, from (option, count, noun) for each cut."""
    parts = [f"reached {option} ... {plural(n, f'more {noun}')}" for option, n, noun in cuts if n]
    return [f"[ {', '.join(parts)} ]"] if parts else []


def width(text: str) -> int:
    """Return the number of terminal cells that `text` takes."""
    return sum(
        0
        if unicodedata.category(char) in ("Mn", "Me", "Cf") and char != "\xad"
        else 1 + (unicodedata.east_asian_width(char) in "WF")
        for char in text
    )


def escaped(text: str) -> str:
    """Spell out backslashes and control characters, which would garble a terminal."""
    return "".join(map(_escaped_character, text))


def _escaped_character(char: str) -> str:
    if char in _ESCAPES:
        return "\\" + _ESCAPES[char]
    if unicodedata.category(char) not in ("Cc", "Zl", "Zp"):
        return char
    return f"\\{ord(char):03o}" if char.isascii() else f"\\u{ord(char):04x}"


def _padding(text: str, size: int) -> str:
    return " " * (size - width(text))


def string_vector(values: Sequence[str], quote: bool = True) -> list[str]:
    """Return the lines of a character vector, each led by the number of its first item."""
    if not values:
        return ["character(0)"]
    cells = [escaped(value) for value in values]
    if quote:
        cells = ['"' + cell.replace('"', '\\"') + '"' for cell in cells]
    size, margin = max(map(width, cells)), len(f"[{len(cells)}]")
    step = max(1, (WIDTH - margin) // (size + 1))
    return [
        f"[{start + 1}]".rjust(margin)
        + "".join(f" {cell}{_padding(cell, size)}" for cell in cells[start : start + step])
        for start in range(0, len(cells), step)
    ]


def format_numbers(values: Sequence[float], digits: int = 7, scipen: int = 0) -> list[str]:
    """Spell numbers alike, as R does: with the fewest digits, in the narrower notation."""
    finite = [f"{value:.{digits - 1}e}".split("e") for value in values if math.isfinite(value)]
    sizes = [(len(m.lstrip("-").rstrip("0")) - 2, int(exponent)) for m, exponent in finite]
    decimals = max([0, *(places - exponent for places, exponent in sizes)])
    precision = max([0, *(places for places, _ in sizes)])
    fixed = [f"{value + 0.0:.{decimals}f}" for value in values]
    scientific = [f"{value + 0.0:.{precision}e}" for value in values]
    narrow = max(map(len, fixed)) <= max(map(len, scientific)) + scipen
    special = {"nan": "NaN", "inf": "Inf", "-inf": "-Inf"}
    return [special.get(cell, cell) for cell in (fixed if narrow else scientific)]


def sparse_column(values: Sequence[float]) -> list[str]:
    """Spell a column of a sparse matrix, with a bare 0 in the units' place."""
    cells = format_numbers(values)
    return [
        "0".ljust(len(cell) + ("e" in cell and "." not in cell)) if value == 0 else cell
        for value, cell in zip(values, cells, strict=True)
    ]


def table(
    titles: tuple[str, str] | None,
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Sequence[Sequence[str]],
) -> list[str]:
    """Return the lines of a matrix, with or without titles. `cells` goes column by column."""
    names = [escaped(name) for name in rows]
    longest = max(map(width, names))
    indent = max(2, len(titles[0]) - longest) if titles else 0
    labels = [titles[0] if titles else "", *(" " * indent + name for name in names)]
    margin = longest + indent
    blocks: list[list[str]] = []
    for name, values in zip(columns, cells, strict=True):
        column = [escaped(name), *values]
        size = max(map(width, column))
        if not blocks or width(blocks[-1][0]) + size + 1 >= WIDTH:
            blocks.append([label + _padding(label, margin) for label in labels])
        blocks[-1] = [
            f"{line} {_padding(cell, size)}{cell}"
            for line, cell in zip(blocks[-1], column, strict=True)
        ]
    heading = [" " * margin + titles[1]] if titles else []
    return [line for block in blocks for line in (*heading, *block)]
