"""The documents of a spectrum's statements. Statements of one document are not independent."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi.compute.arrays import Floats, Positions
from polisemi.interface.messages import arg, plural, worded
from polisemi.methods.findings.measures import Measure
from polisemi.methods.findings.shares import uncorrected_shares
from polisemi.methods.spectrum import scopes
from polisemi.stats.units import units_by_name

UNKNOWN = "no documents are known, so statements count as independent"
_ALONE = "no interval: one document cannot show how documents vary"


def documents_of(table: pd.DataFrame, cluster: Any, time: str, rows: Positions) -> Positions | None:
    """Number each statement's document, if the table tells it. `rows` are those that count.

    Numbers need to differ only within an actor, so the time of its statements can stand in.
    """
    if cluster is not None:
        codes, _ = scopes.groups(table, "cluster", cluster)
        if missing := int((codes[rows] < 0).sum()):
            raise ValueError(
                worded(t"{arg('cluster')} is missing for {plural(missing, 'statement')}")
            )
        return codes.astype(np.int64)
    if "doc_id" not in table and (units := units_by_name(table.index)) is not None:
        return units.codes
    for name in ("doc_id", time):
        if name in table:
            codes, levels = scopes.coded(scopes.column(table, "cluster", name))
            if len(levels):
                return codes.astype(np.int64) + 1  # those that lack it count as one document
    return None


def bounds(
    cells: Positions, documents: Positions, shape: tuple[int, int], level: float
) -> dict[str, Any]:
    """Return the columns of `intervals()` that depend on documents, as `topic_shares()` has them.

    Args:
        cells: Each statement's place in the counts, which have this `shape`.
    """
    positions, themes = np.divmod(cells, shape[1])
    ones = np.ones(len(cells))
    values = sparse.csr_array((ones, themes, np.arange(len(cells) + 1)), (len(cells), shape[1]))
    found = uncorrected_shares(Measure([], values, ones, ""), positions, shape[0], documents, level)
    counts = found["clusters"]
    note = np.where(counts == 1, _ALONE, "")
    return {"lower": found["low"], "upper": found["high"], "documents": counts, "note": note}


def effective_counts(counts: Positions, cells: Positions, documents: Positions) -> Floats:
    """Return counts of actors (or years) by themes, divided by each one's design effect.

    That follows from the sizes of its documents, and from how alike two statements of a document
    are. Most actors have too few documents to tell this, so it is one figure for all of them: the
    intraclass correlation of an analysis of variance within actors.
    """
    positions, themes = np.divmod(cells, counts.shape[1])
    own, _ = pd.factorize(documents * len(counts) + positions)
    sizes, totals = np.bincount(own), counts.sum(axis=1)
    typical = np.bincount(positions, sizes[own]) / totals  # the size of a statement's document
    between, within = len(sizes) - len(counts), len(cells) - len(sizes)  # degrees of freedom
    if not (between and within):
        return counts.astype(np.float64)
    by_theme = sparse.csr_array((np.ones(len(own)), (own, themes)))
    explained = (by_theme.power(2).sum(axis=1) / sizes).sum()
    noise = (len(cells) - explained) / within
    spread = (explained - ((counts**2).sum(axis=1) / totals).sum()) / between
    shared = (spread - noise) * between / (totals - typical).sum()
    correlation = shared / (shared + noise) if shared > 1e-9 else 0
    return np.asarray(counts / (1 + (typical - 1) * correlation)[:, None])
