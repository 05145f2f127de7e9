"""What shares and effects have in common: what is counted, with what weight, in which clusters."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi.compute.arrays import Floats, Positions
from polisemi.interface import check
from polisemi.interface.messages import arg, plural, suggestion, worded
from polisemi.methods.findings.chances import fitted_chances
from polisemi.methods.findings.codes import Codes, topic_names
from polisemi.methods.unit_table import UnitTopics
from polisemi.stats.clustered import Cells
from polisemi.stats.sampled import unseen

type Weight = Literal["unit", "word", "document"]
"""What counts equally in a share."""

CORRECTED = "corrected by codes"
ONE_CLUSTER = "no interval: one cluster cannot show how clusters vary"


@dataclass(frozen=True)
class Measure:
    """Each unit's (rows) `values` for each topic, and its weight.

    With `codes`, the values are chances, and the coded units show how far off they are.
    """

    topics: list[str]
    values: Any
    weights: Floats
    basis: str
    codes: Codes | None = None

    @classmethod
    def of(cls, units: UnitTopics, weight: Weight, codes: Codes | None) -> "Measure":
        topics, labels = topic_names(units), units.topic.cat.codes.to_numpy()
        counts = np.ones(len(labels))
        values: Any
        if codes is not None:
            values, basis = fitted_chances(units, codes)[:, :-1], CORRECTED
        elif units.scale == "shares" and units.scores is not None:
            values, basis = units.scores.fillna(0).to_numpy(np.float64), "mean theta, uncorrected"
            counts = units.scores.notna().all(axis=1).to_numpy().astype(np.float64)
        else:
            rows, basis = np.flatnonzero(labels >= 0), "labels, uncorrected"
            shape = len(labels), len(topics)
            values = sparse.csr_array((counts[rows], (rows, labels[rows])), shape)
        return cls(topics, values, weights_of(units, weight, counts), basis, codes)

    def errors(self, codes: Codes) -> Floats:
        """Return the codes of the coded units, less their chances."""
        return np.asarray(codes.shares[:, :-1] - self.values[codes.rows])

    def unseen(self, codes: Codes) -> tuple[Floats, Floats]:
        """Return for how many units one more false alarm, and one more miss, would stand."""
        chances = self.values[codes.rows]
        return unseen(codes.probabilities, chances), unseen(codes.probabilities, 1 - chances)


def weights_of(units: UnitTopics, weight: Weight, counts: Any = 1.0) -> Floats:
    """Return each unit's weight. `counts` is 0 for those that are left out."""
    counts, documents = counts * np.ones(len(units.topic)), units.documents.id_codes
    if weight == "document":
        return np.asarray(counts / np.bincount(documents, counts).clip(1)[documents])
    if (lengths := units.lengths if weight == "word" else 1) is None:
        raise ValueError(worded(t'{arg("weight", "word")} needs a column "text"'))
    return np.asarray(counts * lengths)


def variable(units: UnitTopics, name: str, value: Any) -> "pd.Series[Any]":
    """Check for a docvar's name, or a value for each unit."""
    if not isinstance(value, str):
        if not check.is_vector(value):
            raise TypeError(f"{name} must name a docvar, got {check.shown(value)}")
        return units.documents.column(name, value)
    if value not in (variables := units.variables):
        fix = suggestion(value, list(map(str, variables)))
        raise ValueError(worded(t"{arg(name, value)} names no docvar: {fix}"))
    return pd.Series(variables[value])


def clusters_of(units: UnitTopics, cluster: Any) -> Positions:
    """Check a `cluster` argument, and number the clusters."""
    if cluster is None:
        return units.documents.id_codes.astype(np.int64)
    codes, _ = pd.factorize(variable(units, "cluster", cluster))
    if missing := int((codes < 0).sum()):
        raise ValueError(worded(t"{arg('cluster')} is missing for {plural(missing, 'unit')}"))
    return codes


def groups_of(units: UnitTopics, by: Any, taken: Iterable[str]) -> tuple[Positions, pd.DataFrame]:
    """Check a `by` argument. Return each unit's group, and the groups, with no `taken` name."""
    if by is None or isinstance(by, str):
        by = [] if by is None else [by]
    elif isinstance(by, pd.DataFrame):
        by = [column for _, column in by.items()]
    are_several = isinstance(by, list | tuple | pd.Index) and all(
        isinstance(one, pd.Series | np.ndarray | list)
        or (isinstance(one, str) and (len(by) != len(units.topic) or one in units.variables))
        for one in by
    )
    columns: dict[str, pd.Series[Any]] = {}
    for one in by if are_several else [by]:
        name = one if isinstance(one, str) else str(getattr(one, "name", None) or "group")
        while name in columns and not isinstance(one, str):
            name += "_"
        columns[name] = variable(units, "by", one)
    table = pd.DataFrame(columns, index=units.topic.index)
    return distinct_rows(table.rename(columns={name: f"{name}_input" for name in taken}))


def distinct_rows(table: pd.DataFrame) -> tuple[Positions, pd.DataFrame]:
    """Return each row's place among the distinct rows, and those, sorted."""
    if table.columns.empty:
        return np.zeros(len(table), dtype=np.int64), pd.DataFrame(index=range(1))
    groups = table.groupby(list(table), dropna=False, observed=True).ngroup().to_numpy()
    first = np.empty(groups.max() + 1, dtype=np.int64)
    first[groups] = np.arange(len(groups))
    return groups.astype(np.int64), table.iloc[first].reset_index(drop=True)


def concentration(cells: Cells) -> Floats:
    """Return how much of its cluster each topic takes, on average over its units, or else 1."""
    totals = cells.weights @ cells.means
    squares = cells.weights @ cells.means.clip(0, 1) ** 2
    return np.asarray(np.divide(squares, totals, out=np.ones_like(totals), where=totals > 0))


def by_topic(rows: pd.DataFrame, topics: list[str], **figures: Any) -> pd.DataFrame:
    """Return a long table of figures that come as rows by topics, or that broadcast to that."""
    shape = len(rows), len(topics)
    table = rows.iloc[np.repeat(range(len(rows)), len(topics))].reset_index(drop=True)
    table["topic"] = pd.Categorical(topics * len(rows), topics)
    return table.assign(**{k: np.broadcast_to(v, shape).ravel() for k, v in figures.items()})
