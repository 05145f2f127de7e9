"""A fitted dynamic topic model, and the topics of new documents."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from polisemi._dfm.coerce import Matrix
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.arrays import Positions, frozen
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import plural, warn
from polisemi.interface.types import PerDocument, Period, Prediction
from polisemi.models import periods as when
from polisemi.models.declaration import Declaration
from polisemi.models.dtm.shares import settled_shares
from polisemi.models.likelihood import log_likelihood
from polisemi.models.topic_model import TopicModel, check_counts

type Singles = NDArray[np.float32]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DtmModel(TopicModel):
    """The result of `textmodel_dtm()`.

    Attributes:
        theta: The share of each topic (columns) in each document (rows).
        phi: The probability of each feature (columns) in each topic (rows), over all periods.
            Each period counts by the tokens that the topic has in it.
        phi_by_period: The same for each period, as an array of periods x topics x features.
        time: Each document's period.
        time_field: The docvar that the times came from, if any.
        chain_variance: The variance of a word's log weight over the median gap between periods.
        converged: Whether the fit stopped because the likelihood had settled.
        seed: The number that repeats the fit, unless it drew from an `RStream`.
    """

    declaration = Declaration(
        fitted_by=("textmodel_dtm",), by_document=("theta",), arguments=("k", "seed")
    )

    phi_by_period: Singles
    time: "pd.Series[Any]"
    time_field: str | None
    interval: when.Interval
    alpha: float
    chain_variance: float
    max_iter: int
    last_iter: int
    converged: bool

    def __post_init__(self) -> None:
        # R has no single precision, so a saved model comes back in doubles.
        by_period = np.ascontiguousarray(self.phi_by_period, np.float32)
        object.__setattr__(self, "phi_by_period", frozen(by_period))
        object.__setattr__(self, "time", when.as_times(self.time).set_axis(self.theta.index))
        if by_period.shape != (len(self.periods), *self.phi.shape):
            raise ValueError("phi_by_period must be periods x topics x features")

    @cached_property
    def periods(self) -> "pd.Index[Any]":
        """The periods that have documents, in order."""
        return when.distinct(self.time)[1]

    def fit_arguments(self, y: Matrix | None) -> dict[str, Any]:
        return {"time": self.time_field or self.time} | super().fit_arguments(y)

    def without_documents(self) -> Self:
        raise ValueError("a dynamic model needs its documents, whose times are its periods")

    @public
    def predict(  # type: ignore[override]
        self,
        newdata: Dfm | None = None,
        *,
        time: PerDocument | Period | None = None,
        type: Prediction = "top",
    ) -> Any:
        """Return each document's topic, or with `type="all"` its shares."""
        if newdata is None and time is not None:
            raise ValueError("time is for new documents: pass newdata too")
        return super().predict(newdata, type=type, **({} if time is None else {"time": time}))

    def place_of(self, period: Period) -> int:
        """Return the position among `periods` of the one that a time falls in."""
        time = self._as_periods(when.times_like(pd.Series([period], dtype=object), self.time))
        if (place := int(self.periods.get_indexer(pd.Index(time))[0])) < 0:
            names = when.spelt(self.periods)
            some = names if len(names) <= 12 else [*names[:6], "...", *names[-6:]]
            raise ValueError(f'the model has no period "{period}": choose from {", ".join(some)}')
        return place

    def at(self, period: Period) -> TopicModel:
        """Return one period's topics and documents, for any function that takes a topic model."""
        place = self.place_of(period)
        rows = np.flatnonzero(self.time == self.periods[place])
        return TopicModel(
            k=self.k,
            phi=pd.DataFrame(
                self.phi_by_period[place].astype(float), self.phi.index, self.phi.columns
            ),
            theta=self.theta.iloc[rows],
            data=self.data.take(rows),
            seed=self.seed,
            call=self.call,
            version=None,
        )

    def applied(self, newdata: Dfm, time: PerDocument | Period | None = None) -> "Applied":
        """Return the topics with other documents, whose times are as for `predict()`."""
        check_counts(check_dfm(newdata, "newdata"), may_be_empty=True)
        docvars = newdata.documents.variables
        if time is None and (time := self.time_field) not in docvars:
            named = f'the docvar "{time}", or ' if time else ""
            raise ValueError(f"the new documents have no times: give them {named}time=")
        if not (isinstance(time, str) and time in docvars):
            time = newdata.documents.column("time", time).array  # which repeats a single value
        times = self._as_periods(when.document_times(newdata, time, self.time))
        known = newdata.match_features(self.phi.columns.tolist())
        if newdata.matrix.nnz and not known.matrix.nnz:
            warn("the new documents have none of the model's features: prepare them alike")
        members, tables = self.topics_for(times)
        theta = settled_shares(known.matrix, members, (t.T for t in tables), self.k, self.alpha)
        return Applied(
            k=self.k,
            phi=self.phi,
            theta=pd.DataFrame(theta, known.documents.index, self.theta.columns),
            data=known,
            seed=self.seed,
            call=self.call,
            version=None,
            source=self,
            time=times,
        )

    def topics_for(self, times: "pd.Series[Any]") -> tuple[list[Positions], Iterator[Singles]]:
        """Return the rows of each distinct time, and the topics x features that go with them."""
        codes, periods = when.distinct(times)
        known = when.positions(self.periods)
        places = np.interp(when.positions(periods), known, np.arange(len(known)))
        return when.members(codes, len(periods)), map(self._topics_at, places)

    def log_likelihood(self, counts: sparse.csr_array) -> float:
        """Return the log probability of any tokens in the model's documents, by their periods."""
        return _log_likelihood(self, self, counts)

    def _topics_at(self, place: float) -> Singles:
        """Between two periods, a random walk is expected on the line that joins them."""
        before, part = int(place), np.float32(place % 1)
        if not part:
            return np.asarray(self.phi_by_period[before])
        table = self.phi_by_period[before] ** (1 - part) * self.phi_by_period[before + 1] ** part
        return np.asarray(table / table.sum(axis=1, keepdims=True))

    def _as_periods(self, times: "pd.Series[Any]") -> "pd.Series[Any]":
        return when.floored(times, self.interval)

    def __repr__(self) -> str:
        names = when.spelt(self.periods)
        span = f"{plural(len(names), 'period')} from {names[0]} to {names[-1]}"
        return f"{super().__repr__().removesuffix('.')}; {span}."


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Applied(TopicModel):
    """New documents, with their shares of a dynamic model's topics."""

    source: DtmModel
    time: "pd.Series[Any]"

    def log_likelihood(self, counts: sparse.csr_array) -> float:
        """Return the log probability of any tokens in the new documents, by their periods."""
        return _log_likelihood(self.source, self, counts)


def _log_likelihood(
    model: DtmModel, documents: DtmModel | Applied, counts: sparse.csr_array
) -> float:
    theta, parts = documents.theta.to_numpy(), zip(*model.topics_for(documents.time), strict=True)
    return sum(log_likelihood(counts[rows], theta[rows], table) for rows, table in parts)


def check_dtm(x: object) -> DtmModel:
    """Check an argument that must be a dynamic topic model."""
    return check.instance("x", x, DtmModel, "fit one with textmodel_dtm()")
