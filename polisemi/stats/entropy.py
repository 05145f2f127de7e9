"""textstat_entropy()."""

import math

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm, check_dfm
from polisemi._dfm.rows import Rows, per_row, revalued
from polisemi._dfm.totals import column_sums
from polisemi.compute.arrays import Floats
from polisemi.frames.tables import classed
from polisemi.interface.calls import public
from polisemi.interface.types import Margin
from polisemi.stats.tables import by_document, check_base, textstat


@public
def textstat_entropy(x: Dfm, *, margin: Margin = "documents", base: float = 2) -> pd.DataFrame:
    """Return the Shannon entropy of each document or feature. R: `textstat_entropy()`.

    Args:
        x: A dfm.
        margin: "documents", each over its features, or "features", each over the documents.
        base: The base of the logarithm: 2 gives bits.

    >>> ps.textstat_entropy(ps.dfm(ps.tokens(["tax and spend more", "tax tax"])))
          document  entropy
    text1    text1      2.0
    text2    text2      0.0
    """
    matrix = check_dfm(x).matrix
    base = check_base("base", base)
    if of_documents := margin == "documents":
        sums = per_row(matrix, lambda rows: rows.sums(_terms(rows, rows.spread(rows.sums()))))
    else:
        totals = x.column_sums()
        sums = column_sums(revalued(matrix, lambda rows: _terms(rows, totals.take(rows.columns))))
    column = {"entropy": 0.0 - sums / math.log(base)}
    if of_documents:
        return classed(by_document(x.documents, column), "entropy", "textstat")
    return textstat("entropy", {"feature": x.column_names} | column)


def _terms(rows: Rows, totals: Floats) -> Floats:
    shares = rows.values / totals
    terms: Floats = np.log(shares) * shares
    terms[rows.values == 0] = 0
    return terms
