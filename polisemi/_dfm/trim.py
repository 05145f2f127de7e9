"""dfm_trim()."""

import math
from typing import Any

import numpy as np
from scipy import sparse

from polisemi._dfm.object import Dfm, check_dfm, reported
from polisemi.core import check
from polisemi.core.arrays import Flags, Floats
from polisemi.core.calls import public
from polisemi.core.messages import warn

_SCALES = ("count", "prop", "rank", "quantile")


@public
def dfm_trim(
    x: Dfm,
    *,
    min_termfreq: float | None = None,
    max_termfreq: float | None = None,
    termfreq_type: str = "count",
    min_docfreq: float | None = None,
    max_docfreq: float | None = None,
    docfreq_type: str = "count",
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
    check.choice("termfreq_type", termfreq_type, _SCALES)
    check.choice("docfreq_type", docfreq_type, _SCALES)
    check.flags(verbose=verbose)
    if sparsity is not None:
        if min_docfreq is not None or max_docfreq is not None:
            raise ValueError("sparsity is a limit on docfreq: drop min_docfreq and max_docfreq")
        min_docfreq, docfreq_type = 1 - check.number("sparsity", sparsity, 0, 1), "prop"
    if 0 in x.shape:
        return x
    limits_totals = min_termfreq is not None or max_termfreq is not None
    if (limits_totals and settings["weight_tf"]["scheme"] != "count") or (
        settings["weight_df"]["scheme"] != "unary"
    ):
        warn("the dfm is weighted, so the limits apply to weights and not to counts")

    totals, docfreq = x.column_sums(), document_frequencies(x)
    kept = within("termfreq", totals, totals.sum(), min_termfreq, max_termfreq, termfreq_type)
    kept &= within("docfreq", docfreq, len(x), min_docfreq, max_docfreq, docfreq_type)
    return reported("dfm_trim", x, x.take_features(np.flatnonzero(kept)), verbose)


def document_frequencies(x: Dfm) -> Floats:
    """Return the number of documents that each feature is in."""
    present = sparse.csr_array(
        (x.matrix.data > 0, x.matrix.indices, x.matrix.indptr), shape=x.shape
    )
    return np.asarray(np.ones(len(x), dtype=np.int32) @ present, dtype=np.float64)


def within(name: str, values: Floats, whole: float, low: Any, high: Any, scale: str) -> Flags:
    """Flag the frequencies from `low` to `high`, where those are on one of the four scales."""

    def limit(side: str, given: Any, default: float) -> float:
        argument = f"{side}_{name}"
        if given is None:
            return default
        if scale == "count":
            if 0 < check.number(argument, given, 0) < 1:
                raise ValueError(f'{argument}={given} is not a count: add {name}_type="prop"')
            return float(np.trunc(given))
        if scale == "rank":
            return _at_rank(values, np.trunc(check.number(argument, given, 1)), side)
        share = check.number(argument, given, 0, 1)
        return share * whole if scale == "prop" else _quantile(values, share)

    lowest = {"count": 1, "prop": 0}.get(scale, -math.inf)
    return (values >= limit("min", low, lowest)) & (values <= limit("max", high, math.inf))


def _at_rank(values: Floats, rank: float, side: str) -> float:
    falling = np.sort(values)[::-1]
    ranks = np.searchsorted(-falling, -falling) + 1  # ties share the best rank
    if side == "min":
        return float(falling[ranks <= rank].min())
    return float(falling[ranks >= rank].max(initial=-math.inf))


def _quantile(values: Floats, share: float) -> float:
    """R's `quantile(type = 1)`."""
    return float(np.sort(values)[max(math.ceil(len(values) * share), 1) - 1])
