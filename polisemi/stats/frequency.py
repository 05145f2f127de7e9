"""textstat_frequency()."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.cells import added_up, from_rows, submatrix
from polisemi._dfm.object import Dfm
from polisemi._dfm.rows import revalued
from polisemi._dfm.totals import column_counts, counts_above
from polisemi.compute.arrays import Floats, Positions, offsets_of, row_numbers
from polisemi.interface.calls import public
from polisemi.interface.types import Groups
from polisemi.objects.base import reported
from polisemi.objects.documents import Documents
from polisemi.objects.ends import leading
from polisemi.objects.grouping import grouping
from polisemi.rng.rstream import Seed, open_stream
from polisemi.stats.tables import check_filled, check_no_tfidf, textstat
from polisemi.text import strings
from polisemi.text.collation import alphabetical
from polisemi.text.strings import Strings


@public
def textstat_frequency(
    x: Dfm,
    n: int | None = None,
    groups: Groups | None = None,
    *,
    ties_method: Literal["min", "average", "first", "random", "max", "dense"] = "min",
    seed: Seed = None,
    fill: bool = False,
    force: bool = False,
    verbose: bool = False,
) -> pd.DataFrame:
    """Return each feature's frequency, rank and number of documents. R: `textstat_frequency()`.

    Groups are in the order of their names as text, and features in that of their rank.

    Args:
        x: A dfm.
        n: The number of features to keep in each group. The default is all.
        groups: A docvar's name, or a value for each document.
        ties_method: Equal frequencies share the "min", "max" or "average" of their ranks, or a
            "dense" rank with no gaps. Or they are ranked by which is "first", or at "random".
        seed: For "random", the number that R's `set.seed()` would get, or an RStream.
        fill: As for `dfm_group()`. It changes nothing, since an empty group has no rows.
        force: Accept a dfm that is weighted by document frequency.
        verbose: Report the number of groups.

    >>> ps.textstat_frequency(ps.dfm(ps.tokens(["tax and spend", "tax tax"])), 2)
      feature  frequency  rank  docfreq group
    0     tax        3.0   1.0      2.0   all
    1     and        1.0   2.0      1.0   all
    """
    check_filled(x)
    if not force:
        check_no_tfidf(x, "pass force=True to add up the weights")
    matrix, present, names = _totals(x, groups, fill)
    if verbose:
        totals = replace(x, matrix=matrix, documents=Documents.named(names))
        reported("textstat_frequency", x, totals, verbose)
    rows = row_numbers(matrix.indptr)
    keys = [-matrix.data, rows]
    if ties_method == "random":
        keys.insert(0, open_stream(seed)[0].runif(len(rows)))
    order = np.lexsort(keys)
    places = np.arange(len(rows)) - matrix.indptr[rows]
    ranks = _ranks(matrix.data[order], places, ties_method)
    if n is not None:
        most = np.array([leading(n, size) for size in np.diff(matrix.indptr).tolist()], np.int64)
        kept = places < most[rows]
        order, rows, ranks = order[kept], rows[kept], ranks[kept]
    columns = {
        "feature": x.column_names.take(matrix.indices[order]),
        "frequency": matrix.data[order] + 0.0,
        "rank": ranks,
        "docfreq": present[order],
        "group": names.take(rows),
    }
    return textstat("frequency", columns)


def _totals(x: Dfm, groups: Groups | None, fill: bool) -> tuple[sparse.csr_array, Floats, Strings]:
    """Return the groups' totals, the number of documents for each stored total, and the groups.

    R lists a feature that a group has, even with a total of 0.
    """
    matrix = x.matrix
    if groups is None:
        present = counts_above(matrix, 0)
        is_plain = present.sum() == matrix.nnz
        listed = np.flatnonzero(present if is_plain else column_counts(matrix.indices, x.shape[1]))
        cells = x.column_sums()[listed], listed.astype(np.int32), offsets_of([len(listed)])
        documents = present[listed].astype(np.float64)
        return from_rows(*cells, x.shape[1]), documents, strings.from_python(["all"])
    found = grouping(x.documents, groups, fill=fill)
    by_name = alphabetical(found.levels.to_pylist())
    totals, having = (
        submatrix(added_up(values, found.rows, found.offsets, zeros=True), by_name)
        for values in (matrix, revalued(matrix, lambda rows: rows.values > 0))
    )
    return totals, having.data, found.levels.take(by_name)


def _ranks(totals: Floats, places: Positions, ties_method: str) -> Floats:
    """Rank sorted totals, whose `places` start again from 0 in each group. NaNs are tied."""
    if ties_method in ("first", "random"):  # which the order has settled
        return (places + 1).astype(np.float64)
    before = np.roll(totals, 1)
    opens = (places == 0) | ((totals != before) & ~(np.isnan(totals) & np.isnan(before)))
    ties = np.cumsum(opens) - 1
    if ties_method == "dense":
        return np.asarray(ties - ties[np.arange(len(places)) - places] + 1.0)
    low = places[opens] + 1.0
    high = low + np.bincount(ties) - 1
    return np.asarray({"min": low, "max": high, "average": (low + high) / 2}[ties_method][ties])
