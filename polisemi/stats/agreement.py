"""How far coders agree."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats, Positions
from polisemi.display.labels import as_factor, label
from polisemi.interface import check
from polisemi.interface.calls import public


@public
def fleiss_kappa(
    x: pd.DataFrame | np.ndarray | Sequence[Sequence[Hashable]],
    *,
    by_label: bool = False,
    counts: bool | None = None,
) -> Any:
    """Return how far coders agree beyond chance, where 1 is always and 0 is by chance alone.

    It equals statsmodels' `fleiss_kappa()`. Where items have unequal numbers of coders, which
    that refuses, it is Fleiss and Cuzick's extension, and items with fewer than two are left out.
    It is NaN if only one label was ever used.

    Args:
        x: A table with a row for each item and a column for each coder, whose cells are labels
            or missing.
        by_label: Return a Series of each label's kappa against all the others.
        counts: Whether `x` has a column for each label instead, with its number of coders. It
            must be given only if `x` could be either.

    >>> codes = pd.DataFrame({"Ann": ["tax", "war", "tax"], "Bo": ["tax", "war", "war"]})
    >>> round(ps.fleiss_kappa(codes), 3)
    0.333
    """
    check.flags(counts=False if counts is None else counts)
    if not (isinstance(x, pd.DataFrame) or (check.is_vector(x) and all(map(check.is_vector, x)))):
        raise TypeError(f"x must be a table of items by coders, got {check.shown(x)}")
    table = pd.DataFrame(x)
    if counts is None and _are_counts(table) and table.sum(axis=1).nunique() == 1:
        raise ValueError(
            "every row of x has the same sum, so it may hold counts: pass counts=True if each "
            "column is a label, or counts=False if each is a coder"
        )
    if counts and not _are_counts(table):
        raise ValueError("with counts=True, x must hold whole numbers that are at least 0")

    votes, labels = (table.to_numpy(np.float64), table.columns) if counts else _votes(table)
    votes = votes[votes.sum(axis=1) >= 2]
    if not votes.size:
        raise ValueError("kappa needs at least one item that two coders have labelled")
    kappa = agreement_measures(agreement_counts(votes).sum(axis=0))[1]
    return pd.Series(kappa[:-1], labels, name="kappa") if by_label else float(kappa[-1])


def agreement_counts(votes: Floats) -> Floats:
    """Return what each item adds to each label's (last axis) votes, dissent and room for it."""
    coders = votes.sum(axis=1, keepdims=True)
    return np.stack(np.broadcast_arrays(votes, votes * (1 - votes / coders), coders - 1), axis=1)


def agreement_measures(totals: Floats) -> tuple[Floats, Floats]:
    """Return how often two coders agree, and their kappa: for each label, and last for all."""
    votes, dissent, room = np.moveaxis(totals, -2, 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        share = votes / votes.sum(axis=-1, keepdims=True)
        observed, expected = (
            np.concatenate([2 * part, part.sum(axis=-1, keepdims=True)], axis=-1)
            for part in (dissent / room, share * (1 - share))
        )
        return 1 - observed, 1 - observed / expected


def _are_counts(table: pd.DataFrame) -> bool:
    if table.empty or any(dtype.kind not in "iuf" for dtype in table.dtypes):
        return False
    values = table.to_numpy(np.float64, na_value=np.nan)
    return bool((np.isfinite(values) & (values >= 0) & (values == values.round())).all())


def _votes(ratings: pd.DataFrame) -> tuple[Floats, list[str]]:
    """Count the coders of each item (rows) who chose each label (columns), and name the labels."""
    coders = [_spelt(column) for _, column in ratings.items()]
    names = pd.Series([name or None for _, own in coders for name in own], dtype=object)
    places, levels = as_factor(names)
    votes, first = np.zeros((len(ratings), len(levels) + 1)), 0  # the last is for no label
    for codes, own in coders:
        votes[np.arange(len(codes)), np.append(places[first : first + len(own)], -1)[codes]] += 1
        first += len(own)
    return votes[:, :-1], levels.to_pylist()


def _spelt(column: "pd.Series[Any]") -> tuple[Positions, list[str]]:
    """Return codes and labels. A column with gaps turns 4 into 4.0, and one of text has "4"."""
    if column.dtype == object:  # in which True would equal 1
        column = column.map(label, na_action="ignore")
    codes, values = pd.factorize(column)
    return codes, list(map(label, values))
