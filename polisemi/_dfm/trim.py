"""dfm_trim()."""

from typing import TypedDict

import numpy as np

from polisemi._dfm.frequencies import document_frequencies
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import warn
from polisemi.objects.base import reported
from polisemi.objects.limits import FrequencyType, Limits


class TrimOptions(TypedDict, total=False):
    """The limits of `dfm_trim()`."""

    min_termfreq: float | None
    max_termfreq: float | None
    termfreq_type: FrequencyType
    min_docfreq: float | None
    max_docfreq: float | None
    docfreq_type: FrequencyType
    sparsity: float | None


@public
def dfm_trim(
    x: Dfm,
    *,
    min_termfreq: float | None = None,
    max_termfreq: float | None = None,
    termfreq_type: FrequencyType = "count",
    min_docfreq: float | None = None,
    max_docfreq: float | None = None,
    docfreq_type: FrequencyType = "count",
    sparsity: float | None = None,
    verbose: bool = False,
) -> Dfm:
    """Return the dfm without its rare, or its common, features. R: `dfm_trim()`.

    Args:
        x: A dfm.
        min_termfreq: The lowest total of a feature to keep. As a count, it is 1 by default.
        max_termfreq: The highest total to keep.
        termfreq_type: Those two are a "count", a "prop" of all tokens, a "rank" (1 is the most
            frequent) or a "quantile" of the features' totals.
        min_docfreq: The fewest documents that a feature must be in.
        max_docfreq: The most documents that it may be in.
        docfreq_type: As `termfreq_type`; a "prop" is of all documents.
        sparsity: The same as `min_docfreq=1 - sparsity, docfreq_type="prop"`.
        verbose: Report the change in size.

    >>> ps.featnames(ps.dfm_trim(ps.dfm(ps.tokens("to be or not to be")), min_termfreq=2))
    ['to', 'be']
    """
    settings = check_dfm(x).metadata.object
    if sparsity is not None:
        if min_docfreq is not None or max_docfreq is not None:
            raise ValueError("sparsity is a limit on docfreq: drop min_docfreq and max_docfreq")
        min_docfreq, docfreq_type = 1 - check.number("sparsity", sparsity, 0, 1), "prop"
    on_totals = Limits("termfreq", min_termfreq, max_termfreq, termfreq_type)
    on_documents = Limits("docfreq", min_docfreq, max_docfreq, docfreq_type)
    if 0 in x.shape:
        return x
    limits_totals = min_termfreq is not None or max_termfreq is not None
    if (limits_totals and settings["weight_tf"]["scheme"] != "count") or (
        settings["weight_df"]["scheme"] != "unary"
    ):
        warn("the dfm is weighted, so the limits apply to weights and not to counts")

    totals = x.column_sums()
    kept = on_totals.admit(totals, totals.sum())
    # By default a feature must be in one document, which any total above zero shows.
    if min_docfreq is not None or max_docfreq is not None or not (totals[kept] > 0).all():
        kept &= on_documents.admit(document_frequencies(x), len(x))
    return reported("dfm_trim", x, x.take_features(np.flatnonzero(kept)), verbose)
