"""The design of a regression on units, and its margins."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats
from polisemi.frames.dates import dates_if_all
from polisemi.models.formula import design
from polisemi.models.formula.language import Apply, Expression, names_in
from polisemi.models.formula.terms import Terms
from polisemi.models.formula.values import SPLITTING
from polisemi.stats.confusion import classes_of, codes_of

_MOST_COLUMNS = 1000
_GRID = 40  # values of a number for which shares are predicted


def _split(part: Expression) -> list[str]:
    """Return the docvars of which a factor makes categories."""
    if not isinstance(part, Apply):
        return []
    if part.function in SPLITTING:
        return names_in(part)
    return [name for inner in part.arguments for name in _split(inner)]


def _as_covariate(column: "pd.Series[Any]", is_split: bool) -> "pd.Series[Any]":
    """Return numbers as they are, dates as years, and anything else as categories in R's order."""
    if (times := dates_if_all(column)).dtype.kind == "M":
        if is_split:
            names = column.astype("str")
            return pd.Series(pd.Categorical(names, names[times.sort_values().index].unique()))
        days = times.dt
        return pd.Series(days.year + (days.day_of_year - 1) / (365 + days.is_leap_year))
    if column.dtype.kind in "iuf":
        return column.astype(np.float64 if column.dtype.kind == "f" else np.int64)
    levels = classes_of(column)
    values = pd.Categorical.from_codes(codes_of(column, levels), pd.Index(levels))
    return pd.Series(values, column.index)


class Design(design.Design):
    """The design of the distinct `rows` of the docvars, each of which has so many `units`."""

    def __init__(self, terms: Terms, rows: pd.DataFrame, units: Any) -> None:
        split = _split(Apply("c", tuple(terms.factors)))
        rows = rows.assign(**{n: _as_covariate(rows[n], n in split) for n in terms.variables})
        self.rows = rows
        # These may take values between those that they have.
        self._numbers = [
            n for n in terms.variables if rows[n].dtype.kind in "if" and n not in split
        ]
        for name, column in rows.items():
            if (count := column.nunique()) == 1:
                raise ValueError(f'all units have the same "{name}": leave it out of the formula')
            if count > _MOST_COLUMNS and name not in self._numbers:
                raise ValueError(
                    f'"{name}" has {count:,} levels, and the limit is {_MOST_COLUMNS:,}'
                )
        super().__init__(terms, rows, units, _MOST_COLUMNS)
        self.check_rank()

    def margins(self, name: str, weights: Floats) -> tuple[Any, Floats]:
        """Return values of a docvar, and the mean row of the design if all units had each."""
        values = self.rows[name].drop_duplicates().sort_values().array
        if len(values) > _GRID and name in self._numbers:
            values = pd.Series(np.linspace(values[0], values[-1], _GRID)).array
        # Only the terms that have this docvar change, and only their other docvars matter.
        factors = self.terms.factors
        used = [{n for i in term for n in names_in(factors[i])} for term in self.terms.terms]
        own = [place for place, names in enumerate(used) if name in names]
        others = sorted(set().union(*(used[place] for place in own)) - {name})
        kinds = self.rows.groupby(others or np.zeros(len(weights)), observed=True).ngroup()
        first = np.unique(kinds, return_index=True)[1]
        parts = np.bincount(kinds, weights) / weights.sum()
        means = np.tile(weights @ self.matrix / weights.sum(), (len(values), 1))
        columns = np.isin(self.assign, np.add(own, 1))
        step = max(1, 2**22 // (len(first) * len(self.names)))  # values at a time
        for start in range(0, len(values), step):
            some = values[start : start + step]
            grid = self.rows.iloc[np.tile(first, len(some))].reset_index(drop=True)
            grid[name] = some.repeat(len(first))
            built = self.of(grid)[:, columns].reshape(len(some), len(first), columns.sum())
            means[start : start + step, columns] = parts @ built
        return values, means
