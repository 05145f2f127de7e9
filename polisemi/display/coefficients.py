"""A table of coefficients, as R's `printCoefmat()` shows it."""

import math
import sys

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats
from polisemi.display import printing

_DIGITS = 4
_STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: ".", 1: " "}
_LEGEND = "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"


def coefficient_lines(table: pd.DataFrame) -> list[str]:
    """Return the lines for the columns of estimates, errors, statistics and p-values."""
    values = table.to_numpy(np.float64)
    both, p = values[:, :2].ravel(order="F"), values[:, 3]
    smallest = min(abs(both[both != 0]), default=0.1)
    decimals = max(1, _DIGITS - 1 - math.floor(math.log10(smallest)))
    spelt = printing.format_numbers(both.round(decimals).tolist(), _DIGITS)
    tests = printing.format_numbers(values[:, 2].round(_DIGITS - 1).tolist(), _DIGITS)
    columns = [spelt[: len(p)], spelt[len(p) :], tests, _p_values(p)]
    names, rows = list(map(str, table)), list(map(str, table.index))
    if not (p < 0.1).any():
        return printing.table(None, rows, names, columns)
    stars = [next(mark for limit, mark in _STARS.items() if not one > limit) for one in p]
    stars = [mark.ljust(max(map(len, stars))) for mark in stars]
    return [*printing.table(None, rows, [*names, ""], [*columns, stars]), "---", _LEGEND]


def _p_values(p: Floats) -> list[str]:
    cells, is_nil = np.full(len(p), "", dtype=object), p < sys.float_info.epsilon
    for alike in p >= 1e-4, ~(p >= 1e-4) & ~is_nil:
        if alike.any():
            cells[alike] = printing.format_numbers(p[alike].tolist(), _DIGITS - 1)
    cells[is_nil] = "< 2e-16" if max(map(len, cells)) > 6 else "<2e-16"
    return list(cells)
