"""The design matrix of a formula, equal to R's `model.matrix()`."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats, Positions
from polisemi.interface.messages import listing, plural
from polisemi.models.formula.bases import poly
from polisemi.models.formula.language import deparse
from polisemi.models.formula.terms import MOST_COLUMNS, Term, Terms
from polisemi.models.formula.values import Evaluator, factor

INTERCEPT = "(Intercept)"
_NEGLIGIBLE = 1e-7  # of a column's length, as in R's qr()


class Design:
    """A formula applied to a table, whose rows each stand for so many `repeats`.

    Attributes:
        terms: The formula, with its `variables` and its `code` for R.
        matrix: A row for each row of the table.
        names: R's names of the columns.
        assign: The term of each column, counted from 1. The intercept's is 0.
        frame: The value of each factor under its name, as in R's `model.frame()`.

    >>> Design("~ party * year", pd.DataFrame({"party": ["L", "R"], "year": [1, 2]})).names
    ['(Intercept)', 'partyR', 'year', 'partyR:year']
    """

    def __init__(
        self,
        formula: str | Terms,
        data: pd.DataFrame,
        repeats: Positions | None = None,
        most_columns: int = MOST_COLUMNS,
    ) -> None:
        known = [str(name) for name in data.columns]
        self.terms = formula if isinstance(formula, Terms) else Terms(formula, known)
        self._evaluator, self._most = Evaluator(repeats), most_columns
        self.frame = self._frame(data)
        self._are_numbers = [not _is_categorical(value) for value in self.frame.values()]
        self.names, self.assign, self.matrix = self._built(self.frame, len(data))

    def of(self, newdata: pd.DataFrame) -> Floats:
        """Return the matrix of other rows, with the knots, means and levels of the first."""
        frame = self._frame(newdata)
        for (name, value), was_number in zip(frame.items(), self._are_numbers, strict=True):
            if was_number and _is_categorical(value):
                raise ValueError(f'"{name}" must be numbers, as it was in the first data')
            if not was_number and not _is_categorical(value):
                raise ValueError(f'"{name}" must be True or False, as it was in the first data')
        return self._built(frame, len(newdata))[2]

    def check_rank(self) -> None:
        """Refuse columns that add nothing to those before them."""
        check_rank(self.matrix, self.names)

    def _frame(self, data: pd.DataFrame) -> dict[str, Any]:
        data = data.rename(columns=str)
        for name in self.terms.variables:
            if (count := list(data.columns).count(name)) != 1:
                raise ValueError(f'the formula needs one column "{name}", and the data has {count}')
            if (is_missing := data[name].isna()).any():
                raise ValueError(
                    f'"{name}" is missing for {plural(int(is_missing.sum()), "document")} '
                    f"({listing(data.index[is_missing], 3)}): fill it in, or leave those out"
                )
        with np.errstate(all="ignore"):
            frame = {deparse(f): self._evaluator.value(f, data) for f in self.terms.factors}
        for name, value in frame.items():
            if np.shape(value)[:1] != (len(data),):
                raise ValueError(f"{name} does not have a value for each document")
            if isinstance(value, pd.Categorical) and value.isna().any():
                raise ValueError(f"{name} leaves some documents without a level")
            if not _is_categorical(value) and not np.isfinite(value).all():
                raise ValueError(f'"{name}" is not finite for every document')
        return frame

    def _built(self, frame: dict[str, Any], count: int) -> tuple[list[str], list[int], Floats]:
        factors, terms = list(frame.items()), self.terms.terms
        # With no intercept, the first categories stand in for it.
        categorical = ((t, i) for t in terms for i in sorted(t) if _is_categorical(factors[i][1]))
        whole = None if self.terms.intercept else next(categorical, None)
        names, assign = [INTERCEPT] * self.terms.intercept, [0] * self.terms.intercept
        blocks = [np.ones((count, len(names)))]
        for place, term in enumerate(terms):
            parts = [
                _coded(*factors[i], (term, i) != whole and _has_margin(term - {i}, terms[:place]))
                for i in sorted(term)
            ]
            if (width := len(names) + math.prod(len(own) for own, _ in parts)) > self._most:
                raise ValueError(_too_many(f"the formula has {width:,} coefficients", self._most))
            (labels, block), *others = parts
            for more, columns in others:  # the earlier factor varies faster
                labels = [f"{a}:{b}" for b in more for a in labels]
                block = (columns[:, :, None] * block[:, None, :]).reshape(count, len(labels))
            names, assign = names + labels, assign + [place + 1] * len(labels)
            blocks.append(block)
        return names, assign, np.hstack(blocks)


def _too_many(problem: str, most: int = MOST_COLUMNS) -> str:
    return f"{problem}, and the limit is {most:,}"


def _is_categorical(value: Any) -> bool:
    return isinstance(value, pd.Categorical) or value.dtype.kind not in "iuf"


def _has_margin(rest: Term, earlier: list[Term]) -> bool:
    """Tell whether an earlier term covers the rest of this one, so that contrasts will do."""
    return not rest or any(rest <= term for term in earlier)


def _coded(name: str, value: Any, by_contrasts: bool) -> tuple[list[str], Floats]:
    """Return the names and the columns of one factor."""
    if not _is_categorical(value):
        columns = value[:, None] if value.ndim == 1 else value
        width = columns.shape[1]
        return [name] if width == 1 else [f"{name}{j + 1}" for j in range(width)], columns
    value = factor(value, ["FALSE", "TRUE"] if value.dtype == bool else None)
    levels, codes = value.categories.tolist(), value.codes
    if len(levels) < 2:
        raise ValueError(f'all documents have the same "{name}": leave it out of the formula')
    if len(levels) > MOST_COLUMNS:
        raise ValueError(_too_many(f'"{name}" has {len(levels):,} levels'))
    if by_contrasts and value.ordered:
        ranks = np.arange(len(levels), dtype=np.float64)
        degrees = [".L", ".Q", ".C", *(f"^{n}" for n in range(4, len(levels)))][: len(levels) - 1]
        return [name + degree for degree in degrees], poly(ranks, len(degrees))(ranks)[codes]
    dummies = codes[:, None] == np.arange(int(by_contrasts), len(levels))
    return [name + level for level in levels[int(by_contrasts) :]], dummies.astype(np.float64)


def collinear(matrix: Floats, names: Sequence[str]) -> list[str]:
    """Name the columns that add nothing to those before them, by the rule of R's `qr()`."""
    columns = np.linalg.qr(matrix, mode="r").T  # as long and at the same angles, but smaller
    kept, count, found = np.empty_like(columns), 0, []
    for name, column in zip(names, columns, strict=True):
        rest = column - kept[:count] @ column @ kept[:count]
        rest -= kept[:count] @ rest @ kept[:count]  # again, for what rounding left
        if (length := np.linalg.norm(rest)) <= _NEGLIGIBLE * np.linalg.norm(column):
            found.append(name)
        else:
            kept[count], count = rest / length, count + 1
    return found


def check_rank(matrix: Floats, names: Sequence[str]) -> None:
    """Refuse a design in which some columns add nothing to those before them."""
    if bad := collinear(matrix, names):
        cause = "has no documents: leave a term out, or merge some levels"
        if bad[0].startswith(("s(", "bs(", "ns(")):
            cause = "has too few distinct values for a spline: use the docvar itself, or factor()"
        raise ValueError(
            f"{listing(bad, 3)} cannot be told apart from the formula's other terms, or {cause}"
        )
