"""R's `max.col()`, which draws lots among values that are nearly equal."""

import numpy as np

from polisemi.compute.arrays import Floats, Positions, read_only
from polisemi.compute.jit import linear_kernel
from polisemi.rng.rstream import RStream


def max_col(table: Floats, stream: RStream | None) -> Positions:
    """Return each row's highest column, or -1 if it has a NaN. With no stream the first wins."""
    table, best = read_only(table, np.float64), np.empty(len(table), dtype=np.int64)
    ties = _max_col(table, np.empty(0), best)
    if stream and ties:
        _max_col(table, stream.runif(ties), best)
    return best


@linear_kernel
def _max_col(table: Floats, draws: Floats, best: Positions) -> int:
    """Fill `best` using as many `draws` as there are, and return how many it needs."""
    used = 0
    for row in range(len(table)):
        largest, missing = 0.0, False
        for value in table[row]:
            missing = missing or np.isnan(value)
            if np.isfinite(value):
                largest = max(largest, abs(value))
        best[row] = -1 if missing else 0
        leader, tied, tolerance = table[row, 0], 1, 1e-5 * largest
        for column in range(1, 0 if missing else table.shape[1]):
            if table[row, column] > leader + tolerance:
                best[row], leader, tied = column, table[row, column], 1
            elif table[row, column] >= leader - tolerance:
                tied += 1
                if used < len(draws) and tied * draws[used] < 1:
                    best[row] = column
                used += 1
    return used
