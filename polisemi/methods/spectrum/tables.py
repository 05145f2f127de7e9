"""All of a spectrum's results as flat tables, for files and reports."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import warn
from polisemi.methods.spectrum.network import mean_proximity, network_of
from polisemi.methods.spectrum.result import REFERENCES, Spectrum

NAMES = (
    *("positions", "references", "actors", "proximity"),
    *("shifts", "trend", "turning_points", "statements"),
)
COMPARED = 500  # the most active actors of each period, among whom pairs are listed


@public
def spectrum_tables(x: Spectrum, *, shrunken: bool = False) -> dict[str, pd.DataFrame]:
    """Return the tables of `polisemi spectrum` by name.

    One that needs periods or times that `x` lacks has no rows.

    Args:
        x: The result of `spectrum()`.
        shrunken: Compare actors by their shrunken positions.

    >>> frame = pd.DataFrame({"country": list("AABB"), "topic": ["talks", "war", "war", "war"]})
    >>> list(ps.spectrum_tables(ps.spectrum(frame)))[:4]
    ['positions', 'references', 'actors', 'proximity']
    """
    check.instance("x", x, Spectrum, "call spectrum() first")
    parts = {name: _relations(x.during(name), shrunken) for name in x.periods or [None]}
    actors, pairs = (_stacked({name: both[i] for name, both in parts.items()}) for i in (0, 1))
    tables = {
        "positions": x.intervals().reset_index(),
        "references": pd.concat([x.average_actor, x.overall, x.prior], axis=1).reset_index(),
        "actors": actors,
        "proximity": pairs,
        "shifts": pd.DataFrame(columns=["start", "end", "actor", "theme", "absolute", *REFERENCES]),
        "trend": pd.DataFrame(columns=["time", "theme", "share"]),
        "turning_points": pd.DataFrame(columns=["time", "theme", "change"]),
        "statements": x.statements(),
    }
    if len(x.periods) > 1:
        tables["shifts"] = (
            x.shifts(shrunken=shrunken).stack("theme", future_stack=True).reset_index()
        )
    if x.time in x.data.columns:
        for name, method in (("trend", x.trend), ("turning_points", x.turning_points)):
            try:
                table = method()
            except ValueError as error:  # the positions do not depend on it
                warn(f"the table {name} stays empty, because {error}")
                break
            tables[name] = (
                table.stack(future_stack=True).reset_index().set_axis(tables[name].columns, axis=1)
            )
    return tables


def _relations(x: Spectrum, shrunken: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a row for each actor of one period, and one for each pair."""
    sizes = x.counts.sum(axis=1)
    compared = sizes.index[sizes.index.isin(sizes.nlargest(COMPARED).index)]
    nodes = network_of(mean_proximity([x], compared, shrunken))[0].reindex(sizes.index)
    actors = x.distances(shrunken=shrunken).add_prefix("distance_from_")
    actors.insert(0, "statements", sizes)
    actors = actors.assign(community=nodes["community"].astype("Int64"))

    left, right = np.triu_indices(len(compared), 1)
    pairs = pd.DataFrame({"actor": compared[left], "other": compared[right]})
    pairs["cosine"] = x.proximity(actors=compared, shrunken=shrunken).to_numpy()[left, right]
    return actors.assign(centrality=nodes["centrality"]).reset_index(), pairs


def _stacked(parts: dict[Any, pd.DataFrame]) -> pd.DataFrame:
    if None in parts:
        return parts[None]
    stacked: pd.DataFrame = pd.concat(parts, names=["period"])
    return stacked.reset_index("period").reset_index(drop=True)
