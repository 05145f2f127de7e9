"""How a spectrum's arrays are labelled: a row for each position, and a column for each theme."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats, Positions, offsets_of
from polisemi.methods.spectrum import scopes


@dataclass(frozen=True, eq=False)
class Layout:
    """The period, if any, and the actor of each position, and the names of the themes."""

    labels: pd.DataFrame
    themes: "pd.Index[str]"

    @property
    def periods(self) -> list[Any]:
        """The names of the periods, if there are any."""
        return self.labels["period"].unique().tolist() if "period" in self.labels else []

    @cached_property
    def offsets(self) -> Positions:
        """Where each period's positions start."""
        if "period" not in self.labels:
            return offsets_of([len(self.labels)])
        return offsets_of(np.bincount(pd.factorize(self.labels["period"])[0]))

    def by_actor(self, values: Any) -> pd.DataFrame:
        """Label an array of positions by themes."""
        if "period" not in self.labels:
            return pd.DataFrame(values, self.labels.set_index("actor").index, self.themes.copy())
        # Levels in the order given keep the codes sorted, which pandas needs for lookups.
        coded = [pd.factorize(self.labels[name], sort=name == "actor") for name in self.labels]
        codes, levels = zip(*coded, strict=True)
        index = pd.MultiIndex(levels, codes, names=list(self.labels))
        return pd.DataFrame(values, index, self.themes.copy())

    def by_theme(self, values: Floats, name: str) -> "pd.Series[float]":
        """Label an array of periods by themes, which without periods has one row."""
        if not self.periods:
            return pd.Series(values[0], self.themes.copy(), name=name)
        levels: list[Any] = [self.periods, self.themes]
        codes = np.indices(values.shape).reshape(2, -1).tolist()
        index = pd.MultiIndex(levels, codes, names=["period", "theme"])
        return pd.Series(values.ravel(), index, name=name)

    def chosen(self, period: Any) -> list[Any]:
        """Return the period that an argument names, or all. Without periods, that is [None]."""
        if period is None:
            return self.periods or [None]
        self._check_periods()
        return [self.periods[scopes.place("period", period, pd.Index(self.periods))]]

    def flags(self, actor: Any, theme: Any, period: Any) -> Any:
        """Flag the cells of these actors, themes and periods. None stands for all."""
        if period is not None:
            self._check_periods()
        wanted = np.ones((len(self.labels), len(self.themes)), dtype=bool)
        for name, given in (("actor", actor), ("period", period)):
            if given is not None:
                codes, levels = pd.factorize(self.labels[name])
                wanted[~np.isin(codes, scopes.places(name, given, levels))] = False
        if theme is not None:
            wanted &= self.themes.isin(self.themes[scopes.places("theme", theme, self.themes)])
        return wanted.ravel()

    def _check_periods(self) -> None:
        if not self.periods:
            raise ValueError("this spectrum has no periods: pass period to spectrum()")
