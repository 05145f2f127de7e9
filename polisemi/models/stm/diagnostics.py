"""semanticCoherence(), checkResiduals() and topicCorr()."""

from typing import Literal

import numpy as np
import pandas as pd
from scipy import special

from polisemi.compute.arrays import Floats, highest, row_numbers
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import warn
from polisemi.interface.progress import progress
from polisemi.interface.r_lists import RResult
from polisemi.models.quality import coherence
from polisemi.models.stm.corpus import StmDocuments
from polisemi.models.stm.model import StmModel, check_stm

_CELLS = 2**16  # of expected counts at a time, which fit in the processor's cache


class TopicCorr(RResult):
    """The result of `topicCorr()`: the matrices "posadj", "poscor" and "cor" between topics."""

    r_class = ("topicCorr",)


@public
def semanticCoherence(
    model: StmModel, documents: StmDocuments | None = None, M: int = 10
) -> "pd.Series[float]":
    """Return how often each topic's top words occur together. R: stm's `semanticCoherence()`.

    It is `semantic_coherence()`, except that with a content covariate each group is measured by
    its own words and documents, and counts by its size.

    Args:
        model: A structural topic model.
        documents: Those that it was fitted to, if R fitted it.
        M: How many of the most likely words count.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> ps.semanticCoherence(ps.stm(x, K=3, verbose=False), M=2).tolist()
    [0.0, 0.0, 0.0]
    """
    counts, M = check_stm(model).counts_of(documents).matrix, check.integer("M", M, 2)
    each = [
        coherence(np.array([highest(row, M) for row in logbeta]), counts[model.groups == group])
        for group, logbeta in enumerate(model.logbeta)
    ]
    return pd.Series(model.group_shares @ np.array(each), model.categories)


@public
def checkResiduals(
    stmobj: StmModel, documents: StmDocuments | None = None, *, tol: float = 0.01
) -> dict[str, float]:
    """Return Taddy's (2012) test of the residuals' "dispersion". R: stm's `checkResiduals()`.

    It is 1 if the model is right. A higher one, with a small "pvalue", suggests more topics.

    Args:
        stmobj: A structural topic model.
        documents: Those that it was fitted to, if R fitted it.
        tol: Only expected counts above this add to the degrees of freedom, "df".

    >>> x = ps.dfm_trim(ps.dfm(ps.tokens(ps.data_corpus_inaugural)), min_termfreq=200)
    >>> ps.checkResiduals(ps.stm(x, K=3, max_em_its=5, verbose=False))["dispersion"] > 1
    True
    """
    model, tol = check_stm(stmobj, "stmobj"), check.number("tol", tol, 0)
    counts, theta = model.counts_of(documents).matrix, model.theta.to_numpy()
    (count, width), lengths, groups = counts.shape, counts.sum(axis=1), model.groups
    total, large, step = 0.0, 0, max(8, _CELLS // width)
    with progress("Checking residuals", count) as advance:
        for group, beta in enumerate(np.exp(model.logbeta)):
            members = np.flatnonzero(groups == group)
            own, shares, sizes = counts[members], theta[members], lengths[members]
            offsets, rows = own.indptr, row_numbers(own.indptr)
            for start in range(0, len(members), step):
                stop = min(start + step, len(members))
                chances, cells = shares[start:stop] @ beta, slice(offsets[start], offsets[stop])
                large += int(np.count_nonzero(chances > tol / sizes[start:stop, None]))
                q: Floats = chances[rows[cells] - start, own.indices[cells]]
                seen, expected = own.data[cells], q * sizes[rows[cells]]
                total += (seen * (seen - 2 * expected) / (expected * (1 - q))).sum()
                total += sizes[start:stop] @ (chances / (1 - chances)).sum(axis=1)
                advance(stop - start)
    df = float(large - width - count * (model.k - 1) - model.k * (width - 1))
    if df <= 0:
        warn(f"{model.k} topics leave no degrees of freedom, so the dispersion has no meaning")
    return {"dispersion": float(total / df), "pvalue": float(special.chdtrc(df, total)), "df": df}


@public
def topicCorr(
    model: StmModel,
    method: Literal["simple", "huge"] = "simple",
    *,
    cutoff: float = 0.01,
    verbose: bool = True,
) -> TopicCorr:
    """Return the correlations between topics' shares. R: stm's `topicCorr()`.

    "cor" has those whose size is above the cutoff, "poscor" the positive ones among them, and
    "posadj" a 1 for each of these.

    Args:
        model: A structural topic model.
        method: Only "simple" is available.
        cutoff: Smaller correlations count as none.
        verbose: Has no effect on that method.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> ps.topicCorr(ps.stm(x, K=3, verbose=False)).posadj.tolist()
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
    """
    if method == "huge":
        raise ValueError(
            'method="huge" needs R\'s package huge: call it there, on write_rds(model)'
        )
    correlations = np.corrcoef(check_stm(model).theta.to_numpy().T)
    is_edge = correlations > check.number("cutoff", cutoff, -1, 1)
    return TopicCorr(
        posadj=is_edge * 1.0,
        poscor=np.where(is_edge, correlations, 0),
        cor=np.where(abs(correlations) > cutoff, correlations, 0),
    )
