"""textstat_entropy()."""

import math

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm, check_dfm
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
    of_documents = margin == "documents"
    base = check_base("base", base)
    if of_documents:
        totals = np.repeat(x.row_sums(), np.diff(matrix.indptr))
    else:
        totals = x.column_sums()[matrix.indices]
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = np.divide(matrix.data, totals, out=totals)
        terms = np.log(shares, out=np.zeros(len(shares)), where=matrix.data != 0)
        np.multiply(terms, shares, out=terms, where=matrix.data != 0)
    weighted = type(matrix)((terms, matrix.indices, matrix.indptr), shape=x.shape)
    sums = weighted @ np.ones(x.shape[1]) if of_documents else np.ones(len(x)) @ weighted
    column = {"entropy": 0.0 - sums / math.log(base)}
    if of_documents:
        return classed(by_document(x.documents, column), "entropy", "textstat")
    return textstat("entropy", {"feature": x.column_names} | column)
