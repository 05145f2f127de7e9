"""The result of spectrum(), and all that follows from its counts."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from polisemi.core import check
from polisemi.core.arrays import Floats, Positions, frozen, offsets_of
from polisemi.core.calls import public
from polisemi.core.equality import same
from polisemi.core.messages import listing, plural
from polisemi.core.objects import Pipeable
from polisemi.core.progress import progress
from polisemi.methods.spectrum import periods, scopes, turns
from polisemi.methods.spectrum.shrinkage import Shrinkage, shrink

REFERENCES = ("average_actor", "overall")
MAX_PAIRS = 10_000**2


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Spectrum(Pipeable):
    """The result of `spectrum()`. With periods, each table and Series starts with a period level.

    Attributes:
        data: The table of statements.
        themes: Each theme's subtopics.
        time: The column of `data` that `trend()` goes by.
        labels: The actor of each position, after its period if there are periods.
        rows: The rows of `data` that count, once for each period that holds them.
        cells: For each of `rows`, its cell in `counts`, numbered row by row.
    """

    data: pd.DataFrame
    themes: dict[str, list[str]]
    time: str
    labels: pd.DataFrame
    rows: Positions
    cells: Positions

    def __post_init__(self) -> None:
        # R's files do not tell a vector of one from a single value.
        themes = {theme: check.vector(members) for theme, members in self.themes.items()}
        rows, cells = np.atleast_1d(self.rows, self.cells)
        vars(self).update(themes=themes, rows=rows, cells=cells)

    @property
    def periods(self) -> list[Any]:
        """The names of the periods, if there are any."""
        return self.labels["period"].unique().tolist() if "period" in self.labels else []

    @property
    def counts(self) -> pd.DataFrame:
        """Each actor's statements on each theme."""
        return self._by_actor(self._counts)

    @property
    def positions(self) -> pd.DataFrame:
        """The share of each actor's statements that is on each theme."""
        return self._by_actor(_shares(self._counts))

    @property
    def average_actor(self) -> "pd.Series[float]":
        """The mean of the positions, in which every actor counts alike."""
        return self._by_theme(self._reference("average_actor"), "average_actor")

    @property
    def overall(self) -> "pd.Series[float]":
        """The share of all statements that is on each theme."""
        return self._by_theme(self._reference("overall"), "overall")

    @property
    def prior(self) -> "pd.Series[float]":
        """The fitted Dirichlet prior: the statements that `shrunken` adds to each theme."""
        return self._by_theme(np.array([fit.prior for fit in self._fits]), "prior")

    @property
    def shrunken(self) -> pd.DataFrame:
        """The positions, drawn towards the other actors' as far as their statements are few."""
        return self._by_actor(self._points(shrunken=True))

    @public
    def during(self, period: Any) -> "Spectrum":
        """Return the spectrum of one period, whose tables have no period level.

        Args:
            period: Its name. None will do where there is at most one.
        """
        if period is None and len(self.periods) > 1:
            raise ValueError(f"choose a period from {listing(self.periods)}")
        if (name := self._chosen(period)[0]) is None:
            return self
        first, last = self._offsets[self.periods.index(name) :][:2]
        cells = self.cells - first * len(self.themes)
        inside = (cells >= 0) & (cells < (last - first) * len(self.themes))
        labels = self.labels.iloc[first:last][["actor"]].reset_index(drop=True)
        return replace(self, labels=labels, rows=self.rows[inside], cells=cells[inside])

    @public
    def intervals(self, level: float = 0.95) -> pd.DataFrame:
        """Return a row for each actor and theme: count, position, shrunken, lower and upper.

        Args:
            level: The probability that the actor's true share is between lower and upper.
        """
        if not 0 < check.number("level", level) < 1:
            raise ValueError(f"level must be above 0 and below 1, such as 0.95, got {level}")
        lower, upper = np.concatenate([fit.bounds(level) for fit in self._fits], axis=1)
        tables = {"count": self.counts, "position": self.positions, "shrunken": self.shrunken}
        tables |= {"lower": self._by_actor(lower), "upper": self._by_actor(upper)}
        values = {name: table.to_numpy().ravel() for name, table in tables.items()}
        return pd.DataFrame(values, self.counts.stack().index)

    @public
    def distances(self, *, method: str = "euclidean", shrunken: bool = False) -> pd.DataFrame:
        """Return each actor's distance from the two reference points of its period.

        Args:
            method: "euclidean", or "cosine" for 1 less the cosine.
            shrunken: Measure from the shrunken positions.
        """
        check.choice("method", method, ["euclidean", "cosine"])
        points, columns = self._points(shrunken), {}
        for name in REFERENCES:
            centres = np.repeat(self._reference(name), np.diff(self._offsets), axis=0)
            if method == "cosine":
                columns[name] = np.maximum(1 - (_unit(points) * _unit(centres)).sum(axis=1), 0)
            else:
                columns[name] = np.linalg.norm(points - centres, axis=1)
        return pd.DataFrame(columns, self._index)

    @public
    def proximity(
        self, period: Any = None, *, actors: Any = None, shrunken: bool = False
    ) -> pd.DataFrame:
        """Return the cosine of each pair of positions, which is 1 where two actors agree.

        Args:
            period: One period. By default the tables of all are stacked, and an actor's column
                is missing in the periods where it has no position.
            actors: The actors to compare, in this order. By default all.
            shrunken: Compare the shrunken positions.
        """
        points = self._by_actor(_unit(self._points(shrunken)))
        names = pd.Index(self.labels["actor"].unique(), name="actor").sort_values()
        if actors is not None:
            names = names[pd.unique(scopes.places("actor", actors, names))]
        parts = {key: points if key is None else points.loc[key] for key in self._chosen(period)}
        if actors is not None:
            parts = {key: part.loc[names[names.isin(part.index)]] for key, part in parts.items()}
        size = sum(map(len, parts.values()))
        if size * (len(names) if len(parts) > 1 else size) > MAX_PAIRS:
            raise ValueError(
                f"{size:,} positions make over {MAX_PAIRS:,} pairs: choose a period or some actors"
            )
        tables: dict[Any, pd.DataFrame] = {
            key: (part @ part.T).clip(upper=1) for key, part in parts.items()
        }
        if period is not None or not self.periods:
            return next(iter(tables.values()))
        stacked: pd.DataFrame = pd.concat(tables, names=["period"])
        return stacked.reindex(columns=names)

    @public
    def shifts(self, start: Any = None, end: Any = None, *, shrunken: bool = False) -> pd.DataFrame:
        """Return how far each actor moves on each theme, for those with a position both times.

        The columns under "absolute" are the change of position. Those under "average_actor" and
        "overall" are that change less the reference point's own, so an actor that stands still
        while the others move has a relative shift.

        Args:
            start: The period to measure from. By default each is compared with the next, and the
                rows start with the levels "start" and "end".
            end: The period to measure to.
            shrunken: Use the shrunken positions.
        """
        if len(self.periods) < 2:
            raise ValueError("shifts need at least two periods: pass period to spectrum()")
        if (start is None) != (end is None):
            raise ValueError("give both start and end, or neither")
        points = self._by_actor(self._points(shrunken))
        references = {name: getattr(self, name) for name in REFERENCES}

        def between(first: Any, last: Any) -> pd.DataFrame:
            before, after = points.xs(first).align(points.xs(last), join="inner", axis=0)
            moved = {"absolute": after - before}
            for name, reference in references.items():
                moved[name] = after - before - (reference.xs(last) - reference.xs(first))
            return pd.concat(moved, axis=1, names=["shift"])

        if start is not None:
            return between(*self._chosen(start), *self._chosen(end))
        pairs = {pair: between(*pair) for pair in pairwise(self.periods)}
        return pd.concat(pairs, names=["start", "end"])

    @public
    def statements(self, actor: Any = None, theme: Any = None, period: Any = None) -> pd.DataFrame:
        """Return the rows of the table that are behind a position, with their theme.

        Args:
            actor: One actor or several. By default all.
            theme: One theme or several. By default all.
            period: One period or several. By default all.
        """
        if period is not None:
            self._check_periods()
        wanted = np.ones(self._counts.shape, dtype=bool)
        for name, given in (("actor", actor), ("period", period)):
            if given is not None:
                codes, levels = pd.factorize(self.labels[name])
                wanted[~np.isin(codes, scopes.places(name, given, levels))] = False
        if theme is not None:
            wanted &= self._themes.isin(self._themes[scopes.places("theme", theme, self._themes)])
        rows, codes = self._once(wanted.ravel()[self.cells])
        name = "theme"
        while name in self.data.columns:
            name += "_"
        return self.data.take(rows).assign(**{name: pd.Categorical.from_codes(codes, self._themes)})

    def trend(self) -> pd.DataFrame:
        """Return the overall position in each year that has statements."""
        return self._yearly.div(self._yearly.sum(axis=1), axis=0)

    @public
    def turning_points(self, *, min_length: int = 3) -> pd.DataFrame:
        """Return the years from which the overall position is different, and each theme's change.

        The years are divided into the stretches that fit best. A turn must stand out from the
        usual change between one year and the next, so a steady discourse has none.

        Args:
            min_length: The fewest years with statements that a stretch can have.
        """
        min_length = check.integer("min_length", min_length, 1)
        if len(self._yearly) > turns.MAX_TIMES:
            raise ValueError(
                f'column "{self.time}" has {len(self._yearly):,} values, and turning points take '
                f"up to {turns.MAX_TIMES:,}: give a coarser column as time"
            )
        counts = self._yearly.to_numpy()
        starts = turns.turning_points(counts, min_length)
        stretches = _shares(np.add.reduceat(counts, [0, *starts]))
        return pd.DataFrame(np.diff(stretches, axis=0), self._yearly.index[starts], self._themes)

    def __repr__(self) -> str:
        sizes = [plural(self.labels["actor"].nunique(), "actor"), plural(len(self.themes), "theme")]
        sizes += [plural(len(self.periods), "period")] * bool(self.periods)
        statements = plural(len(self._once(slice(None))[0]), "statement")
        return f"Spectrum of {statements}: {', '.join(sizes)}.\n{self.positions.round(3)!r}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spectrum) and all(
            same(getattr(self, item.name), getattr(other, item.name)) for item in fields(self)
        )

    @cached_property
    def _counts(self) -> Positions:
        shape = len(self.labels), len(self.themes)
        return frozen(np.bincount(self.cells, minlength=shape[0] * shape[1]).reshape(shape))

    @cached_property
    def _offsets(self) -> Positions:
        """Where each period's positions start."""
        if "period" not in self.labels:
            return offsets_of([len(self.labels)])
        return offsets_of(np.bincount(pd.factorize(self.labels["period"])[0]))

    @cached_property
    def _fits(self) -> list[Shrinkage]:
        fits = []
        with progress("Fitting priors", len(self._offsets) - 1) as advance:
            for counts in np.split(self._counts, self._offsets[1:-1]):
                fits.append(shrink(counts))
                advance(1)
        return fits

    @cached_property
    def _yearly(self) -> pd.DataFrame:
        codes, years = periods.years(self.data, self.time)
        rows, themes = self._once(slice(None))
        dated = np.isin(rows, scopes.known(rows, codes, self.time), kind="table")
        cells = (codes[rows] * len(self.themes) + themes)[dated]
        counts = np.bincount(cells, minlength=len(years) * len(self.themes))
        table = pd.DataFrame(counts.reshape(-1, len(self.themes)), years, self._themes)
        if not len(cells):
            raise ValueError(f'no statement has a "{self.time}": give another column as time')
        return table[table.any(axis=1)]

    @property
    def _index(self) -> "pd.Index[Any]":
        if "period" not in self.labels:
            return self.labels.set_index("actor").index
        # Levels in the order given keep the codes sorted, which pandas needs for lookups.
        coded = [pd.factorize(self.labels[name], sort=name == "actor") for name in self.labels]
        codes, levels = zip(*coded, strict=True)
        return pd.MultiIndex(levels, codes, names=list(self.labels))

    @property
    def _themes(self) -> "pd.Index[str]":
        return pd.Index(list(self.themes), name="theme")

    def _by_actor(self, values: Any) -> pd.DataFrame:
        return pd.DataFrame(values, self._index, self._themes)

    def _by_theme(self, values: Floats, name: str) -> "pd.Series[float]":
        if not self.periods:
            return pd.Series(values[0], self._themes, name=name)
        levels: list[Any] = [self.periods, self._themes]
        codes = np.indices(values.shape).reshape(2, -1).tolist()
        index = pd.MultiIndex(levels, codes, names=["period", "theme"])
        return pd.Series(values.ravel(), index, name=name)

    def _points(self, shrunken: bool) -> Floats:
        check.flags(shrunken=shrunken)
        if shrunken:
            return np.concatenate([fit.shares for fit in self._fits])
        return _shares(self._counts)

    def _reference(self, name: str) -> Floats:
        values = self._counts if name == "overall" else _shares(self._counts)
        return _shares(np.add.reduceat(values, self._offsets[:-1]))

    def _check_periods(self) -> None:
        if not self.periods:
            raise ValueError("this spectrum has no periods: pass period to spectrum()")

    def _chosen(self, period: Any) -> list[Any]:
        """Return the period that an argument names, or all. Without periods, that is [None]."""
        if period is None:
            return self.periods or [None]
        self._check_periods()
        return [self.periods[scopes.place("period", period, pd.Index(self.periods))]]

    def _once(self, picked: Any) -> tuple[Positions, Positions]:
        """Return the distinct rows among some of `rows`, in order, and their themes."""
        themes = np.full(len(self.data), -1)
        themes[self.rows[picked]] = self.cells[picked] % len(self.themes)
        rows = np.flatnonzero(themes >= 0)
        return rows, themes[rows]


def check_spectrum(x: object) -> Spectrum:
    """Check the first argument of a function that takes a spectrum."""
    return check.instance("x", x, Spectrum, "make one with spectrum()")


def _shares(values: Any) -> Floats:
    return np.asarray(values / values.sum(axis=1, keepdims=True))


def _unit(points: Floats) -> Floats:
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True))
