"""dfm_sort()."""

from typing import Literal

from polisemi._dfm.frequencies import ranked
from polisemi._dfm.matrix import FeatureMatrix, check_matrix
from polisemi.interface.calls import public
from polisemi.interface.types import Margin


@public
def dfm_sort[M: FeatureMatrix](
    x: M, *, decreasing: bool = True, margin: Margin | Literal["both"] = "features"
) -> M:
    """Return the dfm with its features or documents sorted by their totals. R: `dfm_sort()`.

    Args:
        x: A dfm or an fcm.
        decreasing: Put the largest first. Equal ones keep their order.
        margin: Sort "features", "documents" or "both".

    >>> ps.featnames(ps.dfm_sort(ps.dfm(ps.tokens("aid tax tax"))))
    ['tax', 'aid']
    """
    if 0 in check_matrix(x).shape:
        return x
    result = x if margin == "features" else x.take(ranked(x.row_sums(), decreasing))
    if margin == "documents":
        return result
    return result.take_features(ranked(x.column_sums(), decreasing))
