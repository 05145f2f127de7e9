"""position_correlates()."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from polisemi.frames.dates import dates_if_all
from polisemi.interface.calls import public
from polisemi.methods.unit_positions import HasPositions, UnitPositions, unit_positions

LENGTH = "length (log)"
_FEWEST = 4  # documents
_PER_LEVEL = 3  # documents for each value of a number, for it to count as a category too
_PER_CATEGORY = 1.5  # with fewer, two namesakes that lie together make first names explain it all


@public
def position_correlates(x: HasPositions) -> pd.DataFrame:
    """Return how closely the documents' positions follow their length and each docvar.

    The columns are variable, `explained`, `correlation` and n, the number of documents, with the
    closest variable first. `explained` is an adjusted R squared, which chance leaves near 0.
    Numbers and dates have a correlation. They are fitted by a line or, where they have few values
    and that explains more, as categories. Categories are left out if they vary within a document,
    or if nearly every document has its own.

    Args:
        x: A scaling model, the result of `scale_texts()`, or a table of units with a "position".

    >>> units = pd.DataFrame({"party": list("ABAB"), "year": [1990, 1990, 2010, 2010]})
    >>> ps.position_correlates(units.assign(position=[-1.1, -0.9, 0.9, 1.1])).round(2)
      variable  explained  correlation  n
    0     year       0.99          1.0  4
    1    party       0.00          NaN  4
    """
    return correlates(unit_positions(x))


def correlates(x: UnitPositions) -> pd.DataFrame:
    """Return what `position_correlates()` does."""
    positions = pd.Series(x.position).groupby(x.units.documents.id_codes).mean()
    rows = []
    for name, values in _by_document(x):
        own = pd.DataFrame({"y": positions, "x": values}).dropna()
        y, n, levels = own["y"], len(own), own["x"].nunique()
        if n < _FEWEST or levels < 2 or y.nunique() < 2:
            continue
        is_number = own["x"].dtype.kind == "f"
        correlation = y.corr(own["x"]) if is_number else np.nan
        unexplained = [(1 - correlation**2) / (n - 2)] if is_number else []
        if levels <= n / (_PER_LEVEL if is_number else _PER_CATEGORY):
            gaps = y - y.groupby(own["x"]).transform("mean")
            unexplained.append(gaps.var() / y.var() / (n - levels))
        if unexplained:
            rows.append((name, max(1 - min(unexplained) * (n - 1), 0.0), correlation, n))
    table = pd.DataFrame(rows, columns=["variable", "explained", "correlation", "n"])
    return table.sort_values("explained", ascending=False, kind="stable", ignore_index=True)


def _by_document(x: UnitPositions) -> Iterator[tuple[str, "pd.Series[Any]"]]:
    """Yield each variable as floats if it is a number or a date, and else as its values' codes."""
    documents = x.units.documents
    codes = documents.id_codes
    if (lengths := x.tokens if x.units.texts is None else x.units.lengths) is not None:
        yield LENGTH, pd.Series(lengths).groupby(codes).sum().transform(np.log1p)
    for name, values in documents.variables.items():
        with suppress(TypeError, NotImplementedError):  # lists are no values to compare
            places, distinct = pd.factorize(values)
            found = pd.Series(distinct)
            with suppress(ValueError):  # nor must dates that are unclear be read
                found = dates_if_all(found)
            if found.dtype.kind == "M":
                found = (found - found.min()).dt.total_seconds()
            if found.dtype.kind in "iuf":
                numbers = np.append(found.to_numpy(np.float64, na_value=np.nan), np.nan)[places]
                own = pd.Series(numbers).where(np.isfinite(numbers)).groupby(codes)
                yield str(name), own.first() if own.nunique().max() == 1 else own.mean()
            elif (grouped := pd.Series(places).groupby(codes)).nunique().max() == 1:
                yield str(name), grouped.first().astype("Int64").mask(grouped.first() < 0)
