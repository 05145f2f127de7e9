"""Tables in a report, with bars or shades behind their numbers."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup, escape

from polisemi.compute.arrays import Floats
from polisemi.display.numbers import cell_text, speller
from polisemi.interface.messages import plural

_DARKEST = 55  # percent of the full colour, on which dark text is still easy to read
_LONG, _VERY_LONG = 24, 180  # letters in a cell, and in a row
_FEW_COLUMNS = 3


def table(
    frame: pd.DataFrame,
    *,
    percent: Collection[Hashable] = (),
    bars: Collection[Hashable] = (),
    shades: Collection[Hashable] = (),
    intervals: Mapping[Any, tuple[Any, Any]] | None = None,
    headings: Sequence[str] | None = None,
    max_rows: int = 200,
    bar_rows: int | None = None,
    bar_end: float = 0,
) -> Markup:
    """Return a table, without its index. Rows beyond `max_rows` are counted in a note.

    Columns of long text go below their row's figures on a narrow screen, and very long on any.

    Args:
        frame: Text is escaped, except for `Markup` in a column of dtype object.
        percent: The columns whose shares to show as percentages.
        bars: The columns to draw as bars, each on its own scale from zero.
        shades: The columns to shade as a heat map, all on one scale from zero.
        intervals: The low and the high ends for some columns of numbers.
        headings: What to call the columns. By default their names.
        bar_rows: Only so many rows have a bar, so that a last one for the rest dwarfs no other.
        bar_end: The least value that a full bar stands for.
    """
    shown = frame.head(max_rows)
    darkest = max((_largest(shown[name]) for name in shades), default=1.0)
    heads, columns, lengths = list[str](), [], []
    for (name, values), heading in zip(shown.items(), headings or shown.columns, strict=True):
        numeric, title = values.dtype.kind in "iuf", escape(cell_text(heading))
        spell = _percentage if name in percent else speller(values)
        texts = [escape("" if numeric and pd.isna(value) else spell(value)) for value in values]
        lengths.append(0 if numeric or not heads else max(map(_length, texts), default=0))
        ends = np.full((2, len(frame)), np.nan)
        ends = np.array((intervals or {}).get(name, ends), float)[:, :max_rows]
        figures = list(map(partial(_with_interval, name in percent), texts, *ends, strict=True))
        if name in bars:
            kind, cells = "bar", _bars(figures, _sizes(values)[:bar_rows], ends, bar_end)
        elif name in shades:
            kind, cell = "shade", '<td class="shade" style="--size:{:.0f}%">{}</td>'
            sizes = _sizes(values) / darkest * _DARKEST
            cells = list(map(cell.format, sizes, figures, strict=True))
        elif numeric:
            kind, cells = "number", [f'<td class="number">{text}</td>' for text in figures]
        elif lengths[-1] > _LONG:
            kind = "long"
            cells = [f'<td class="long" data-name="{title}" dir="auto">{x}</td>' for x in texts]
        else:
            kind, cells = "text", [f'<td dir="auto">{text}</td>' for text in texts]
        heads.append(f'<th class="{kind}" scope="col">{title}</th>')
        columns.append(cells)
    rows = "</tr>\n<tr>".join(map("".join, zip(*columns, strict=True)))
    short, look = sum(length <= _LONG for length in lengths), ""
    if short < len(lengths):
        is_crowded = sum(lengths) > _VERY_LONG and short > _FEW_COLUMNS
        look = " crowded" if is_crowded else " wordy" * (len(lengths) > 2)
    whole = Markup(
        f'<div class="table{look}" style="--columns:{short}"><table>'
        f"<thead><tr>{''.join(heads)}</tr></thead>\n<tbody><tr>{rows}</tr></tbody></table></div>"
    )
    if left := len(frame) - len(shown):
        whole += Markup('<p class="note">And {}.</p>').format(plural(left, "more row"))
    return whole


def _length(text: Markup) -> int:
    return len(text.striptags() if "<" in text else text)


def _with_interval(in_percent: bool, text: Markup, low: float, high: float) -> str:
    if np.isnan(low):
        return text
    ends = (f"{100 * end:.1f}" if in_percent else f"{end:.3f}" for end in (low, high))
    return f"{text}<small>{'–'.join(ends)}</small>"


def _bars(figures: list[str], sizes: Floats, ends: Floats, least: float) -> list[str]:
    ends = ends[:, : len(sizes)]
    scale = max(np.nanmax(ends, initial=0), sizes.max(initial=least)) or 1
    marks = [
        f'<i style="--size:{size:.3f}"></i>'
        + f'<b style="--low:{low:.3f};--size:{high - low:.3f}"></b>' * bool(high >= 0)
        for size, low, high in zip(sizes / scale, *ends / scale, strict=True)
    ]
    pairs = zip_longest(figures, marks, fillvalue="")
    return [f'<td class="bar"><span>{figure}</span>{mark}</td>' for figure, mark in pairs]


def _percentage(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def _sizes(values: "pd.Series[Any]") -> Any:
    return np.nan_to_num(values.to_numpy(float, na_value=np.nan), posinf=0, neginf=0).clip(0)


def _largest(values: "pd.Series[Any]") -> float:
    return float(_sizes(values).max(initial=0)) or 1.0
