"""textmodel_lsa()."""

import numpy as np
import pandas as pd

from polisemi._dfm.checks import check_training
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.compute.svd import truncated_svd
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, plural, warn, worded
from polisemi.interface.progress import progress
from polisemi.models.base import Call
from polisemi.models.lsa.model import LsaModel, Margin


@public
def textmodel_lsa(x: Dfm, nd: int = 10, *, margin: Margin = "both") -> LsaModel:
    """Return a latent semantic analysis. R: `quanteda.textmodels::textmodel_lsa()`.

    In each dimension, the feature that lies furthest from 0 is on the positive side.

    Args:
        x: A dfm, which may be weighted.
        nd: The number of dimensions: at least 2, and at most that of the documents or features.
        margin: What `matrix_low_rank` approximates. With "documents" the dimensions take their
            place and `docs` is not kept, and likewise with "features".

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "army war", "tax on war"]))
    >>> ps.textmodel_lsa(x, 2).sk.round(2)
    array([2.51, 1.64])
    """
    call = Call.of(textmodel_lsa, locals())
    check_training(check_dfm(x), signed=True)
    nd = min(max(check.integer("nd", nd, 1), 2), *x.shape)
    with progress("Decomposing", nd) as advance:
        svd = truncated_svd(x.matrix, nd, advance)
    if (rank := int(np.count_nonzero(svd.values))) < nd:
        only = plural(rank, "dimension")
        warn(worded(t"the dfm has only {only}, so the others are zero: lower {arg('nd')}"))
    return LsaModel(
        data=x,
        sk=svd.values,
        docs=None if margin == "documents" else pd.DataFrame(svd.left, x.documents.index),
        features=None if margin == "features" else pd.DataFrame(svd.right, x.feature_index),
        call=call,
        version=None,
    )
