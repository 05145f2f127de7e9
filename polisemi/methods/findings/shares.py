"""topic_shares()."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats, Positions
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import Groups, PerDocument
from polisemi.methods.findings.codes import Codes, Sheets, read_codes
from polisemi.methods.findings.measures import (
    ONE_CLUSTER,
    Measure,
    Weight,
    by_topic,
    clusters_of,
    concentration,
    groups_of,
)
from polisemi.methods.unit_table import HasTopics, unit_topics
from polisemi.stats import clustered, sampled

COLUMNS = ("topic", "share", "low", "high", "n", "clusters", "coded", "basis", "note")


@public
def topic_shares(
    x: HasTopics,
    by: Groups | None = None,
    *,
    coded: Sheets | None = None,
    weight: Weight = "unit",
    cluster: PerDocument | None = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """Return each topic's share of the units of each group, with an interval.

    The columns are those of `by`, then topic, share, low, high, and n, the number of units. Then
    come the number of `clusters` or of `coded` units, the `basis` of the shares, and a `note` on
    any missing interval. Units with no topic count in the total.

    Without `coded`, shares are uncorrected: they count the model's labels, or average the theta of
    a topic model. The interval is for that figure in all such documents, of which these are taken
    as a sample. It says nothing of the model's errors.

    With `coded`, shares are corrected for those errors by a difference estimator. The interval is
    then for the share that coding every unit of these very documents would give. For one that
    allows for both the errors and the choice of documents, see `topic_effects()`.

    Args:
        x: A classification, a categorical model or a table of units.
        by: One or more groupings to cross. Each is a docvar, or a value for each unit.
        coded: The sheet from `validation_sheet()`, or a list of the coders' copies.
        weight: What counts equally: each "unit", each "word" or each "document".
        cluster: The docvar whose units are not independent. By default the document.
        level: The confidence level.

    >>> units = pd.DataFrame({"doc_id": list("aabbcc"), "topic": ["tax", "war", "tax"] * 2})
    >>> ps.topic_shares(units)[["topic", "share", "n", "clusters", "basis"]].round(2)
      topic  share  n  clusters                basis
    0   tax   0.67  6         3  labels, uncorrected
    1   war   0.33  6         3  labels, uncorrected
    """
    level = check.number("level", level, 0.5, 0.9999)
    if coded is not None:
        reason = "with codes, as the interval is then for these very documents"
        check.unused(reason, cluster=cluster is not None)
    units = unit_topics(x)
    measure = Measure.of(units, weight, None if coded is None else read_codes(units, coded))
    groups, rows = groups_of(units, by, COLUMNS)
    if measure.codes is None:
        figures = uncorrected_shares(measure, groups, len(rows), clusters_of(units, cluster), level)
    else:
        figures = corrected_shares(measure, measure.codes, groups, len(rows), level)
    figures |= {"n": np.bincount(groups[measure.weights > 0], minlength=len(rows))[:, None]}
    figures |= {"basis": measure.basis}
    figures["note"] = np.where(figures["n"], figures["note"], "no unit with words")
    table = by_topic(rows, measure.topics, **{k: figures[k] for k in COLUMNS if k in figures})
    table.attrs = {"level": level, "weight": weight}
    return table


def grouping_of(x: Any) -> list[str]:
    """Check for a table of shares, and return the columns of its groups."""
    check.instance("x", x, pd.DataFrame, "call topic_shares() first")
    if x.empty or not {"topic", "share", "low", "high", "n", "basis"} <= set(x.columns):
        raise ValueError("x must have the columns of topic_shares(), and some of its rows")
    return list(x.columns[: list(x.columns).index("topic")])


def uncorrected_shares(
    measure: Measure, groups: Positions, size: int, clusters: Positions, level: float
) -> dict[str, Any]:
    """Return the figures of `size` groups, by column."""
    cells = clustered.cells_of(measure.values, groups, clusters, measure.weights)
    means = clustered.group_means(cells, size)
    low, high = clustered.share_limits(means, level, concentration(cells))
    counts = np.bincount(cells.groups, minlength=size)[:, None]
    note = np.where(counts == 1, ONE_CLUSTER, "")
    return {"share": means.estimate, "low": low, "high": high, "clusters": counts, "note": note}


def corrected_shares(
    measure: Measure, codes: Codes, groups: Positions, size: int, level: float
) -> dict[str, Any]:
    """Add to each group's mean chance the weighted mean error of its coded units."""
    weights, own = measure.weights, groups[codes.rows]

    def total(values: Any, rows: Any = slice(None)) -> Floats:
        return np.asarray(clustered.summing(groups[rows], size, weights[rows]) @ values)

    with np.errstate(divide="ignore", invalid="ignore"):
        whole = total(np.ones((len(groups), 1)))
        bias, variance, stood_for = sampled.means(
            measure.errors(codes), weights[codes.rows], codes.probabilities, own, size
        )

        # The coded units themselves are known, whatever the others are.
        least = total(codes.shares[:, :-1], codes.rows) / whole
        most = 1 - total(1 - codes.shares[:, :-1], codes.rows) / whole
        share = np.clip(total(measure.values) / whole + bias, least, most)
        typical = total(weights[:, None]) / whole
        alarm, miss = (typical * count for count in measure.unseen(codes))
        fall, rise = alarm / (stood_for + alarm), miss / (stood_for + miss) * (1 - share)
        low, high = sampled.share_limits(share, variance, fall, rise, level)
    counts = np.bincount(own[weights[codes.rows] > 0], minlength=size)[:, None]
    low = np.where((counts > 1) & (least > 0), np.maximum(low, least), least)
    high = np.where((counts > 1) & (most < 1), np.minimum(high, most), most)
    note = np.where(counts, "", "no coded unit, so the share is the model's guess")
    return {"share": share, "low": low, "high": high, "coded": counts, "note": note}
