"""The actors, groups and periods that a plot of a spectrum shows."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from polisemi.display.labels import label
from polisemi.interface import check
from polisemi.interface.messages import listing, warn
from polisemi.interface.types import OneOrMore, Period
from polisemi.methods.spectrum import scopes
from polisemi.methods.spectrum.result import Spectrum

_MOST_PERIODS = 12

type Actors = OneOrMore[str | int]
type ActorGroups = Actors | Mapping[str, Actors]
"""A column of the statements, one list of actors, or a dict of such lists."""


def panels(x: Spectrum, period: OneOrMore[Period] | None) -> dict[str, Spectrum]:
    """Return the spectrum of each period to draw, by its name, which is "" if there are none."""
    names = x.periods if period is None else check.vector(period)
    if len(names) > _MOST_PERIODS:
        raise ValueError(
            f"a plot takes up to {_MOST_PERIODS} periods, got {len(names):,}: name some in period"
        )
    return {label(name): x.during(name) for name in names} or {"": x.during(None)}


def activity(parts: dict[str, Spectrum]) -> "pd.Series[int]":
    """Return each actor's statements in these panels, from the most active down."""
    sizes: pd.Series[int] = pd.concat([part.counts.sum(axis=1) for part in parts.values()])
    return sizes.groupby(level=0).sum().sort_values(ascending=False, kind="stable")


def memberships(x: Spectrum, groups: ActorGroups | None) -> dict[Any, str]:
    """Return the group of each actor that has one, group by group. The first group counts."""
    if groups is None:
        return {}
    if isinstance(groups, str):
        codes, names = scopes.coded(scopes.column(x.data, "groups", groups))
        speakers = x.labels["actor"].array[x.cells // len(x.themes)]
        pairs = pd.DataFrame({"actor": speakers, "group": codes[x.rows]}).query("group >= 0")
        usual = pairs.value_counts().reset_index().drop_duplicates("actor")
        usual = usual.sort_values("group", kind="stable")
        return dict(zip(usual["actor"], map(label, names[usual["group"]]), strict=True))
    if not isinstance(groups, Mapping):
        groups = {"highlighted": groups}
    actors = x.labels["actor"].unique()
    known = dict(zip(scopes.keys(actors).to_pylist(), actors, strict=True))
    found: dict[str, str] = {}
    for name, members in groups.items():
        for member in scopes.keys(check.vector(members)).to_pylist():
            found.setdefault(member, label(name))
    if absent := [member for member in found if member not in known]:
        warn(f"some actors in the groups have no position, and are not shown: {listing(absent)}")
    return {known[member]: name for member, name in found.items() if member in known}


def subtitle(shown: int, actors: int, shrunken: bool) -> str:
    """Say which positions a plot shows, unless it is all of them as they are."""
    notes = ["Shrunken positions"] * shrunken + [f"{shown:,} of {actors:,} actors"] * (
        shown < actors
    )
    return "; ".join(notes)
