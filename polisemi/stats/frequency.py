"""textstat_frequency()."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from polisemi._dfm.arithmetic import with_values
from polisemi._dfm.group import summed
from polisemi._dfm.object import Dfm
from polisemi._dfm.weight import dfm_weight
from polisemi.compute.arrays import row_numbers
from polisemi.interface.calls import public
from polisemi.interface.types import Groups
from polisemi.objects.base import reported
from polisemi.objects.ends import leading
from polisemi.objects.grouping import grouping
from polisemi.rng.rstream import Seed, open_stream
from polisemi.stats.tables import check_filled, check_no_tfidf, textstat
from polisemi.text.collation import alphabetical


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
    if groups is None:
        groups = pd.Categorical.from_codes(np.zeros(len(x), dtype=np.int8), pd.Index(["all"]))
    found, x = grouping(x.documents, groups, fill=fill), x.with_docvars(None)
    totals = reported("textstat_frequency", x, summed(x, found), verbose)
    docfreq = summed(dfm_weight(x, "boolean", force=True), found).matrix

    by_name = alphabetical(totals.documents.names.to_pylist())
    matrix = totals.matrix[by_name]
    if not (x.matrix.data > 0).all():  # R lists a feature that a group has, even with a total of 0
        stored = replace(x, matrix=with_values(x.matrix, np.ones(x.matrix.nnz)))
        cells = summed(stored, found).matrix[by_name]
        sums = matrix[row_numbers(cells.indptr), cells.indices] if cells.nnz else np.empty(0)
        matrix = with_values(cells, sums)
    rows = row_numbers(matrix.indptr)
    keys = [-matrix.data, rows]
    if ties_method == "random":
        keys.insert(0, open_stream(seed)[0].runif(len(rows)))
    order = np.lexsort(keys)
    ranked = pd.Series(matrix.data[order]).groupby(rows)
    method = "first" if ties_method == "random" else ties_method  # which the order has settled
    ranks = ranked.rank(method, ascending=False, na_option="bottom")

    sizes = np.diff(matrix.indptr).tolist()
    most = np.array([size if n is None else leading(n, size) for size in sizes], dtype=np.int64)
    kept = np.arange(len(rows)) - matrix.indptr[rows] < most[rows]
    order, rows = order[kept], by_name[rows[kept]]
    features = matrix.indices[order]
    columns = {
        "feature": x.column_names.take(features),
        "frequency": matrix.data[order],
        "rank": ranks.to_numpy()[kept],
        "docfreq": docfreq[rows, features] if len(rows) else np.empty(0),
        "group": totals.documents.names.take(rows),
    }
    return textstat("frequency", columns)
