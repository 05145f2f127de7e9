"""Distances, cosines and shifts between positions."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats
from polisemi.methods.spectrum import scopes

MAX_PAIRS = 10_000**2


def shares(values: Any) -> Floats:
    """Divide each row by its sum."""
    return np.asarray(values / values.sum(axis=1, keepdims=True))


def unit(points: Floats) -> Floats:
    """Give each row a length of 1."""
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True))


def distances(points: Floats, centres: Floats, method: str) -> Floats:
    """Return the "euclidean" or "cosine" distance of each point from its centre."""
    if method == "cosine":
        return np.asarray(np.maximum(1 - (unit(points) * unit(centres)).sum(axis=1), 0))
    return np.asarray(np.linalg.norm(points - centres, axis=1))


def cosines(units: pd.DataFrame, periods: list[Any], actors: Any, *, stack: bool) -> pd.DataFrame:
    """Return the cosines among rows of length 1 in one period, or in each if they `stack`."""
    names = units.index.unique("actor").sort_values()
    parts = {key: units if key is None else units.loc[key] for key in periods}
    if actors is not None:
        names = names[pd.unique(scopes.places("actor", actors, names))]
        parts = {key: part.loc[names[names.isin(part.index)]] for key, part in parts.items()}
    size = sum(map(len, parts.values()))
    if size * (len(names) if len(parts) > 1 else size) > MAX_PAIRS:
        raise ValueError(
            f"{size:,} positions make over {MAX_PAIRS:,} pairs: choose a period or some actors"
        )
    tables: dict[Any, pd.DataFrame] = {
        key: (part @ part.T).clip(upper=1) for key, part in parts.items()
    }
    if not stack:
        return tables[periods[0]]
    stacked: pd.DataFrame = pd.concat(tables, names=["period"])
    return stacked.reindex(columns=names)


def shift(
    points: pd.DataFrame, references: "dict[str, pd.Series[float]]", start: Any, end: Any
) -> pd.DataFrame:
    """Return the change of each position that both periods have, and that less each reference's."""
    before, after = points.xs(start).align(points.xs(end), join="inner", axis=0)
    moved = {"absolute": after - before}
    for name, reference in references.items():
        moved[name] = after - before - (reference.xs(end) - reference.xs(start))
    return pd.concat(moved, axis=1, names=["shift"])
