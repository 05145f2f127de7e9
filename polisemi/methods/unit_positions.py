"""The table of units for a scale: a row for each unit, with its position."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi.compute.arrays import Floats
from polisemi.frames.foreign import from_foreign
from polisemi.interface import check
from polisemi.methods.unit_table import UnitTopics, read_units, texts_of
from polisemi.models.kinds import ScalingModel
from polisemi.objects.immutable import Immutable

CONTEXT = {-1: "text_before", 1: "text_after"}  # columns, for units whose neighbours are left out

_BANDS = 5
_ENDLESS = (-np.inf, np.inf)


@dataclass(frozen=True, eq=False, repr=False)
class ScaledUnits(Immutable):
    """A result that holds a table of units with their positions."""

    units: pd.DataFrame

    def _ends(self) -> tuple[float, float]:
        return _ENDLESS


type HasPositions = ScalingModel | ScaledUnits | pd.DataFrame
"""A scaling model, the result of `scale_texts()`, or a table of units with a "position"."""


@dataclass(frozen=True)
class UnitPositions:
    """What a table of positions says. Rows are numbered from 0.

    Attributes:
        units: Their documents and texts. The topic is the band of the scale that a unit leans to,
            by which sheets are drawn and tested for fairness.
        position: That of the unit, or of its whole document. It may be missing.
        lean: How far its own words point to the upper end, or else its position.
        tokens: Its length in the dfm, if it came from a model.
        ends: The lowest and the highest position that the scale has.
    """

    units: UnitTopics
    position: Floats
    lean: Floats
    tokens: Floats | None = None
    ends: tuple[float, float] = _ENDLESS


def has_positions(x: object) -> bool:
    """Tell positions from topics, though either's table may have a docvar of the other's name."""
    if isinstance(x := from_foreign(x), pd.DataFrame):
        return "position" in x and ("topic" not in x or _beside_position(x) is not None)
    return isinstance(x, ScalingModel | ScaledUnits)


def unit_positions(x: Any, texts: Corpus | None = None) -> UnitPositions:
    """Check an argument that must give units with positions."""
    if isinstance(x := from_foreign(x), ScalingModel):
        if not len(documents := x.data.documents):
            raise ValueError(
                "the model was saved without its documents: apply it to some, with "
                "scale_texts(texts, model)"
            )
        position = lean = x.positions()["position"].to_numpy(np.float64)
        units, tokens = UnitTopics(documents, _bands(lean)), x.data.row_sums()
    else:
        units, position, lean = _taken_apart(x.units if isinstance(x, ScaledUnits) else x)
        tokens = None
    if texts is not None:
        units = replace(units, texts=texts_of(units.documents, texts))
    position, lean = (np.where(np.isfinite(own), own, np.nan) for own in (position, lean))
    if np.isnan(position).all():
        raise ValueError("no unit has a position, so there is nothing to estimate")
    ends = x._ends() if isinstance(x, ScaledUnits) else _ENDLESS
    return UnitPositions(units, position, lean, tokens, ends)


def _taken_apart(table: Any) -> tuple[UnitTopics, Floats, Floats]:
    if not isinstance(table, pd.DataFrame) or "position" not in table:
        raise TypeError(
            "x must be a scaling model, the result of scale_texts() or a table of units with a "
            f'column "position", got {check.shown(table)}'
        )
    beside = _beside_position(table)
    if table.select_dtypes("number").columns.tolist().count("position") != 1:
        raise ValueError('x needs one column "position", which holds only numbers')
    position, lean = (
        table[name].to_numpy(np.float64, na_value=np.nan)
        for name in ("position", "lean" if beside == "lean" else "position")
    )
    rest = table.drop(columns=["position", *filter(None, [beside])])
    rest = rest.rename(columns={"topic": "topic_input"}).assign(topic=_bands(lean).array)
    units = read_units(rest)
    if "topic" in table:
        variables = units.documents.variables.drop(columns="topic_input")
        units = replace(units, documents=replace(units.documents, variables=variables))
    return units, position, lean


def _beside_position(table: pd.DataFrame) -> str | None:
    """Return the column that `scale_texts()` or `unit_table()` put after the position."""
    after = table.iloc[:, list(table).index("position") + 1 :]
    first = after.iloc[:, :1].select_dtypes("number")
    return next((name for name in ("lean", "error") if name in first), None)


def _bands(values: Floats) -> "pd.Series[Any]":
    ranks = pd.Series(values).rank(pct=True).fillna(0.5)
    return pd.Series(np.ceil(ranks.to_numpy() * _BANDS).astype(int), dtype="category")
