"""The result of spectrum(), and all that follows from its counts."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi.compute.arrays import Floats, Positions, frozen
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, plural
from polisemi.interface.progress import progress
from polisemi.interface.types import OneOrMore, Period
from polisemi.methods.spectrum import geometry, periods, turns
from polisemi.methods.spectrum.documents import UNKNOWN, bounds, effective_counts
from polisemi.methods.spectrum.geometry import shares
from polisemi.methods.spectrum.layout import Layout
from polisemi.methods.spectrum.shrinkage import Shrinkage, shrink
from polisemi.objects.base import Pipeable
from polisemi.objects.equality import EqualByFields

type Names = OneOrMore[str | int] | None
"""One actor or theme, or several. `None` stands for all."""

REFERENCES = ("average_actor", "overall")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Spectrum(EqualByFields, Pipeable):
    """The result of `spectrum()`. With periods, each table and Series starts with a period level.

    Attributes:
        data: The table of statements.
        themes: Each theme's subtopics.
        time: The column of `data` that `trend()` goes by.
        labels: The actor of each position, after its period if there are periods.
        rows: The rows of `data` that count, once for each period that holds them.
        cells: For each of `rows`, its cell in `counts`, numbered row by row.
        documents: For each of `rows`, the number of its document, if that is known.
    """

    data: pd.DataFrame
    themes: dict[str, list[str]]
    time: str
    labels: pd.DataFrame
    rows: Positions
    cells: Positions
    documents: Positions | None = None

    def __post_init__(self) -> None:
        # R's files do not tell a vector of one from a single value.
        themes = {theme: check.vector(members) for theme, members in self.themes.items()}
        rows, cells = np.atleast_1d(self.rows, self.cells)
        documents = None if self.documents is None else np.array(self.documents, np.int64, ndmin=1)
        vars(self).update(themes=themes, rows=rows, cells=cells, documents=documents)

    @property
    def periods(self) -> list[Any]:
        """The names of the periods, if there are any."""
        return self._layout.periods

    @property
    def counts(self) -> pd.DataFrame:
        """Each actor's statements on each theme."""
        return self._layout.by_actor(self._counts)

    @property
    def positions(self) -> pd.DataFrame:
        """The share of each actor's statements that is on each theme."""
        return self._layout.by_actor(shares(self._counts))

    @property
    def average_actor(self) -> "pd.Series[float]":
        """The mean of the positions, in which every actor counts alike."""
        return self._layout.by_theme(self._reference("average_actor"), "average_actor")

    @property
    def overall(self) -> "pd.Series[Any]":
        """The share of all statements that is on each theme."""
        return self._layout.by_theme(self._reference("overall"), "overall")

    @property
    def prior(self) -> "pd.Series[float]":
        """The fitted Dirichlet prior: the independent statements that `shrunken` adds."""
        return self._layout.by_theme(np.array([fit.prior for fit in self._fits]), "prior")

    @property
    def shrunken(self) -> pd.DataFrame:
        """The positions, drawn towards the other actors' as far as their evidence is thin."""
        return self._layout.by_actor(self._points(shrunken=True))

    @public
    def during(self, period: Period | None) -> "Spectrum":
        """Return the spectrum of one period, whose tables have no period level.

        Args:
            period: Its name. None will do where there is at most one.
        """
        if period is None and len(self.periods) > 1:
            raise ValueError(f"choose a period from {listing(self.periods)}")
        if (name := self._layout.chosen(period)[0]) is None:
            return self
        first, last = self._layout.offsets[self.periods.index(name) :][:2]
        cells = self.cells - first * len(self.themes)
        inside = (cells >= 0) & (cells < (last - first) * len(self.themes))
        labels = self.labels.iloc[first:last][["actor"]].reset_index(drop=True)
        documents = None if self.documents is None else self.documents[inside]
        return replace(
            self, labels=labels, rows=self.rows[inside], cells=cells[inside], documents=documents
        )

    @public
    def intervals(self, level: float = 0.95) -> pd.DataFrame:
        """Return a row for each actor and theme: count, position, shrunken, lower and upper.

        The interval is for the position in all such documents, of which the actor's are taken as
        a sample. It says nothing of wrong labels. Two more columns give the number of `documents`,
        and a `note`: an actor with one document has no interval. Where no documents are known,
        statements count as independent, and the interval is that of the shrunken position.

        Args:
            level: The probability that the actor's true share is between lower and upper.
        """
        level, counts = _checked(level), self._counts
        columns: dict[str, Any] = {
            "count": counts,
            "position": shares(counts),
            "shrunken": self._points(True),
        }
        if self.documents is None:
            lower, upper = np.concatenate([fit.bounds(level) for fit in self._fits], axis=1)
            columns |= {"lower": lower, "upper": upper, "documents": np.nan, "note": UNKNOWN}
        else:
            columns |= bounds(self.cells, self.documents, counts.shape, level)
        return _long(self.counts, columns)

    @public
    def distances(
        self, *, method: Literal["euclidean", "cosine"] = "euclidean", shrunken: bool = False
    ) -> pd.DataFrame:
        """Return each actor's distance from the two reference points of its period.

        Args:
            method: "euclidean", or "cosine" for 1 less the cosine.
            shrunken: Measure from the shrunken positions.
        """
        points, sizes = self._points(shrunken), np.diff(self._layout.offsets)
        columns = {
            name: geometry.distances(points, self._reference(name).repeat(sizes, axis=0), method)
            for name in REFERENCES
        }
        return pd.DataFrame(columns, self.counts.index)

    @public
    def proximity(
        self, period: Period | None = None, *, actors: Names = None, shrunken: bool = False
    ) -> pd.DataFrame:
        """Return the cosine of each pair of positions, which is 1 where two actors agree.

        Args:
            period: One period. By default the tables of all are stacked, and an actor's column
                is missing in the periods where it has no position.
            actors: The actors to compare, in this order. By default all.
            shrunken: Compare the shrunken positions.
        """
        units = self._layout.by_actor(geometry.unit(self._points(shrunken)))
        stack = period is None and bool(self.periods)
        return geometry.cosines(units, self._layout.chosen(period), actors, stack=stack)

    @public
    def shifts(
        self, start: Period | None = None, end: Period | None = None, *, shrunken: bool = False
    ) -> pd.DataFrame:
        """Return how far each actor moves on each theme, for those with a position both times.

        The columns under "absolute" are the change of position. Those under "average_actor" and
        "overall" are that change less the reference point's own, so an actor that stands still
        while the others move has a relative shift.

        Args:
            start: The period to measure from. By default each is compared with the next, and the
                rows start with the levels "start" and "end". That leaves out a period which holds
                all of another, as 1970-2018 holds 1970-1991.
            end: The period to measure to.
            shrunken: Use the shrunken positions.
        """
        if len(self.periods) < 2:
            raise ValueError("shifts need at least two periods: pass period to spectrum()")
        if (start is None) != (end is None):
            raise ValueError("give both start and end, or neither")
        points = self._layout.by_actor(self._points(shrunken))
        references = {name: getattr(self, name) for name in REFERENCES}
        if start is not None:
            return geometry.shift(
                points, references, *self._layout.chosen(start), *self._layout.chosen(end)
            )
        pairs = {
            pair: geometry.shift(points, references, *pair) for pair in pairwise(self._steps())
        }
        return pd.concat(pairs, names=["start", "end"])

    @public
    def statements(
        self, actor: Names = None, theme: Names = None, period: OneOrMore[Period] | None = None
    ) -> pd.DataFrame:
        """Return the rows of the table that are behind a position, with their theme.

        Args:
            actor: One actor or several. By default all.
            theme: One theme or several. By default all.
            period: One period or several. By default all.
        """
        rows, codes = self._once(self._layout.flags(actor, theme, period)[self.cells])
        name = "theme"
        while name in self.data.columns:
            name += "_"
        return self.data.take(rows).assign(
            **{name: pd.Categorical.from_codes(codes, self._layout.themes)}
        )

    def trend(self) -> pd.DataFrame:
        """Return the overall position in each year that has statements."""
        yearly = self._dated[0]
        return yearly.div(yearly.sum(axis=1), axis=0)

    @public
    def trend_intervals(self, level: float = 0.95) -> pd.DataFrame:
        """Return a row for each year and theme: share, lower, upper, documents and note.

        Args:
            level: As for `intervals()`. Where no documents are known, each statement is one.
        """
        yearly, cells, documents = self._dated
        documents = np.arange(len(cells)) if documents is None else documents
        found = bounds(cells, documents, yearly.shape, _checked(level))
        return _long(yearly, {"share": self.trend(), **found})

    @public
    def turning_points(self, *, min_length: int = 3) -> pd.DataFrame:
        """Return the years from which the overall position is different, and each theme's change.

        The years are divided into the stretches that fit best. A turn must stand out from the
        usual change between one year and the next, so a steady discourse has none. A year
        counts for less if its statements come from few documents.

        Args:
            min_length: The fewest years with statements that a stretch can have.
        """
        min_length = check.integer("min_length", min_length, 1)
        yearly, cells, documents = self._dated
        counts = yearly.to_numpy()
        evidence = counts if documents is None else effective_counts(counts, cells, documents)
        return turns.changes(yearly, evidence, min_length)

    def __repr__(self) -> str:
        sizes = [plural(self.labels["actor"].nunique(), "actor"), plural(len(self.themes), "theme")]
        sizes += [plural(len(self.periods), "period")] * bool(self.periods)
        statements = plural(len(self._once(slice(None))[0]), "statement")
        return f"Spectrum of {statements}: {', '.join(sizes)}.\n{self.positions.round(3)!r}"

    @cached_property
    def _counts(self) -> Positions:
        shape = len(self.labels), len(self.themes)
        return frozen(np.bincount(self.cells, minlength=shape[0] * shape[1]).reshape(shape))

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self.labels, pd.Index(list(self.themes), name="theme"))

    @cached_property
    def _fits(self) -> list[Shrinkage]:
        fits = []
        with progress("Fitting priors", len(self._layout.offsets) - 1) as advance:
            for first, last in pairwise(self._layout.offsets):
                counts: Any = self._counts[first:last]
                if self.documents is not None:
                    cells = self.cells - first * len(self.themes)
                    inside = (cells >= 0) & (cells < counts.size)
                    counts = effective_counts(counts, cells[inside], self.documents[inside])
                fits.append(shrink(counts))
                advance(1)
        return fits

    @cached_property
    def _dated(self) -> tuple[pd.DataFrame, Positions, Positions | None]:
        """The counts by year and theme, and each dated statement's cell in them and document."""
        rows, themes = self._once(slice(None))
        codes, years = periods.years(self.data, self.time, rows)
        cells, documents = (codes * len(self.themes) + themes)[codes >= 0], None
        counts = np.bincount(cells, minlength=len(years) * len(self.themes)).reshape(len(years), -1)
        if self.documents is not None:
            actors = pd.factorize(self.labels["actor"])[0][self.cells // len(self.themes)]
            documents = np.empty(len(self.data), np.int64)
            documents[self.rows] = pd.factorize(self.documents * len(self.labels) + actors)[0]
            documents = documents[rows[codes >= 0]]
        return pd.DataFrame(counts, years, self._layout.themes), cells, documents

    def _points(self, shrunken: bool) -> Floats:
        check.flags(shrunken=shrunken)
        if shrunken:
            return np.concatenate([fit.shares for fit in self._fits])
        return shares(self._counts)

    def _reference(self, name: str) -> Floats:
        values = self._counts if name == "overall" else shares(self._counts)
        return shares(np.add.reduceat(values, self._layout.offsets[:-1]))

    def _steps(self) -> list[Any]:
        """Return the periods that do not hold all of another, unless under two would be left."""
        names, offsets = self.periods, self._layout.offsets
        if len(self._once(slice(None))[0]) == len(self.rows):
            return names
        owners = np.arange(len(names)).repeat(np.diff(offsets))[self.cells // len(self.themes)]
        held = sparse.csr_array((np.ones(len(owners), np.int32), (owners, self.rows)))
        shared = (held @ held.T).toarray()
        sizes = shared.diagonal()
        is_wider = ((shared == sizes) & (sizes[:, None] > sizes)).any(axis=1)
        narrow = [name for name, wider in zip(names, is_wider, strict=True) if not wider]
        return narrow if len(narrow) > 1 else names

    def _once(self, picked: Any) -> tuple[Positions, Positions]:
        """Return the distinct rows among some of `rows`, in order, and their themes."""
        themes = np.full(len(self.data), -1)
        themes[self.rows[picked]] = self.cells[picked] % len(self.themes)
        rows = np.flatnonzero(themes >= 0)
        return rows, themes[rows]


def _checked(level: float) -> float:
    if not 0 < check.number("level", level) < 1:
        raise ValueError(f"level must be above 0 and below 1, such as 0.95, got {level}")
    return level


def _long(wide: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    """Return a row for each cell of `wide`, from figures that broadcast to its shape."""
    values = {name: np.broadcast_to(x, wide.shape).ravel() for name, x in columns.items()}
    return pd.DataFrame(values, wide.stack(future_stack=True).index)


def check_spectrum(x: object) -> Spectrum:
    """Check the first argument of a function that takes a spectrum."""
    return check.instance("x", x, Spectrum, "make one with spectrum()")
