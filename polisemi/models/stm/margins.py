"""The shares that the regressions of `estimateEffect()` expect at values of a covariate."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats
from polisemi.display.labels import label
from polisemi.interface import check
from polisemi.interface.messages import suggestion
from polisemi.models.formula.design import Design
from polisemi.models.formula.language import names_in
from polisemi.models.formula.values import covariate as as_covariate
from polisemi.models.stm.effects import EstimateEffect
from polisemi.rng.rstream import RStream


def values_of(x: EstimateEffect, covariate: str, method: str, npoints: int) -> "pd.Series[Any]":
    """Return a covariate's own values in order of appearance, or `npoints` across its range."""
    column = _column(x, "covariate", covariate)
    if method != "continuous":
        return column.drop_duplicates().reset_index(drop=True)
    if not _is_number(numbers := as_covariate(column)):
        raise ValueError(f'"{covariate}" is not a number: choose another method than "continuous"')
    grid = np.linspace(numbers.min(), numbers.max(), check.integer("npoints", npoints, 2))
    return pd.Series(grid if column.dtype.kind in "iuf" else pd.to_datetime(grid, unit="D"))


def design_at(x: EstimateEffect, fixed: dict[str, Any]) -> Floats:
    """Return rows with some covariates `fixed`, and the others at their median or their mode."""
    data, rows = x["data"], {}
    for name, value in fixed.items():
        column, given = _column(x, "moderator", name), pd.Series(check.vector(value))
        if column.dtype.kind == "M" or pd.api.types.infer_dtype(column) == "date":
            given = pd.to_datetime(given)
        elif _is_number(as_covariate(column)) and given.dtype.kind not in "iuf":
            raise ValueError(f'"{name}" is a number, got "{label(given[0])}"')
        rows[name] = given if len(given) > 1 else given[0]
    design = Design(x["formula"], data)
    parts = zip(design.terms.factors, design.frame.values(), strict=True)
    levelled = {n for part, v in parts if isinstance(v, pd.Categorical) for n in names_in(part)}
    typical = {n: _typical(as_covariate(column), n in levelled) for n, column in data.items()}
    count = max(np.size(value) for value in rows.values())
    return design.of(pd.DataFrame(typical | rows, range(count)))


def intervals(
    x: EstimateEffect, rows: Floats, nsims: int, level: float, stream: RStream
) -> list[tuple[Floats, Floats]]:
    """Return for each topic the mean of each row's expected share, and its two limits."""
    found, tail = [], (1 - level) / 2
    for place in range(len(x["parameters"])):
        draws = rows @ x.coefficients(place, nsims, stream).T
        found.append((draws.mean(axis=1), np.quantile(draws, [tail, 1 - tail], axis=1)))
    return found


def _column(x: EstimateEffect, argument: str, name: str) -> "pd.Series[Any]":
    if check.text(argument, name) not in (data := x["data"]):
        raise ValueError(f'the formula has no "{name}": {suggestion(name, data.columns)}')
    column: pd.Series[Any] = data[name]
    return column


def _is_number(values: Any) -> bool:
    return isinstance(values, np.ndarray) and values.dtype.kind == "f"


def _typical(values: Any, is_level: bool) -> Any:
    """A number within factor() must be one that occurs."""
    if _is_number(values):
        return np.quantile(values, 0.5, method="lower") if is_level else np.median(values)
    return pd.Series(values).mode()[0]
