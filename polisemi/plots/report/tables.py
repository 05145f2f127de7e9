"""Tables in a report, with bars or shades behind their numbers."""

import math
import numbers
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup, escape

from polisemi.interface import check
from polisemi.interface.messages import plural

_DARKEST = 55  # percent of the full colour, on which dark text is still easy to read


def cell_text(value: Any, *, grouped: bool = False) -> str:
    """Spell a value for a reader. Whole numbers of four digits may be years, and get no comma."""
    if isinstance(value, str):
        return value
    if check.is_vector(value):
        return ", ".join(map(cell_text, value))
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, numbers.Real):
        size = abs(float(value))
        if size.is_integer() or size >= 1000:
            return f"{value:,.0f}" if grouped or size >= 10_000 else f"{value:.0f}"
        return f"{value:.3g}"
    return str(value).removesuffix(" 00:00:00")


def table(
    frame: pd.DataFrame,
    *,
    percent: Collection[Hashable] = (),
    bars: Collection[Hashable] = (),
    shades: Collection[Hashable] = (),
    headings: Sequence[str] | None = None,
    max_rows: int = 200,
) -> Markup:
    """Return a table, without its index. Rows beyond `max_rows` are counted in a note.

    Args:
        frame: Text is escaped, except for `Markup` in a column of dtype object.
        percent: The columns whose shares to show as percentages.
        bars: The columns to draw as bars, each on its own scale from zero.
        shades: The columns to shade as a heat map, all on one scale from zero.
        headings: What to call the columns. By default their names.
    """
    shown = frame.head(max_rows)
    darkest = max((_largest(shown[name]) for name in shades), default=1.0)
    heads, columns = [], []
    for (name, values), heading in zip(shown.items(), headings or shown.columns, strict=True):
        numeric = values.dtype.kind in "iuf"
        spell = _percentage if name in percent else _speller(values)
        texts = ["" if numeric and pd.isna(value) else spell(value) for value in values]
        kind = "bar" if name in bars else "number" if numeric else "text"
        heads.append(Markup('<th class="{}" scope="col">{}</th>').format(kind, cell_text(heading)))
        if name in bars:
            cell = '<td class="bar"><span>{}</span><i style="--size:{:.3f}"></i></td>'
            sizes = _sizes(values) / _largest(values)
        elif name in shades:
            cell = '<td class="shade" style="--size:{1:.0f}%">{0}</td>'
            sizes = _sizes(values) / darkest * _DARKEST
        else:
            cell = '<td class="number">{}</td>' if numeric else '<td dir="auto">{}</td>'
            sizes = np.zeros(len(values))
        columns.append(list(map(cell.format, map(escape, texts), sizes.tolist(), strict=True)))
    rows = Markup("</tr>\n<tr>".join(map("".join, zip(*columns, strict=True))))
    whole = Markup(
        '<div class="table"><table><thead><tr>{}</tr></thead>\n<tbody><tr>{}</tr></tbody>'
    )
    whole = whole.format(Markup().join(heads), rows) + Markup("</table></div>")
    if left := len(frame) - len(shown):
        whole += Markup('<p class="note">And {}.</p>').format(plural(left, "more row"))
    return whole


def _percentage(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def _speller(values: "pd.Series[Any]") -> Callable[[Any], str]:
    """Return how to spell a column, so that its numbers line up."""
    if values.dtype.kind not in "iuf":
        return cell_text
    finite = np.abs(values.to_numpy(float, na_value=np.nan))
    finite = finite[np.isfinite(finite)]
    top = finite.max(initial=0)
    whole = (finite % 1 == 0).all()
    if not whole and top < 1e-4:
        return "{:.2e}".format
    places = 0 if whole else max(1, 2 - math.floor(math.log10(top)))
    years = whole and top < 2200 and finite.min(initial=top) >= 1000
    return f"{{:{'' if years else ','}.{places}f}}".format


def _sizes(values: "pd.Series[Any]") -> Any:
    return np.nan_to_num(values.to_numpy(float, na_value=np.nan), posinf=0, neginf=0).clip(0)


def _largest(values: "pd.Series[Any]") -> float:
    return float(_sizes(values).max(initial=0)) or 1.0
