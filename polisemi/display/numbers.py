"""Values as a reader expects them in a printed table."""

import math
import numbers
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from polisemi.interface import check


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


def speller(values: "pd.Series[Any]") -> Callable[[Any], str]:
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
    kind = "d" if values.dtype.kind in "iu" else f".{places}f"
    return f"{{:{'' if kind == 'd' else 'z'}{'' if years else ','}{kind}}}".format
