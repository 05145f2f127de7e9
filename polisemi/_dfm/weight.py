"""dfm_weight(), dfm_tfidf() and dfm_smooth()."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from polisemi._dfm.frequencies import DocumentScheme, document_weights, log_of_base
from polisemi._dfm.object import Dfm, check_dfm
from polisemi._dfm.rows import Rows, revalued
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, plural, warn
from polisemi.objects.documents import has_names

type TermScheme = Literal["count", "prop", "propmax", "logcount", "boolean", "augmented", "logave"]


@public
def dfm_weight(
    x: Dfm,
    scheme: TermScheme = "count",
    *,
    weights: Mapping[str, float] | pd.Series | None = None,
    base: float = 10,
    k: float = 0.5,
    smoothing: float = 0.5,
    force: bool = False,
) -> Dfm:
    """Return the dfm with its counts weighted. Zeros stay zero. R: `dfm_weight()`.

    Args:
        x: A dfm.
        scheme: What a "count" `c` becomes. "prop" is its share of the document, and "propmax" is
            `c / max` for the document's largest count. "logcount" is `1 + log(c)`, "boolean" is 1,
            "augmented" is `k + (1 - k) * c / max`, and "logave" is
            `(1 + log(c)) / (1 + log(mean))` for the mean of the document's counts above zero.
        weights: In place of a scheme, a dict or Series of factors for the features that it names.
        base: The base of the logarithms.
        k: The floor of "augmented" weights, from 0 to 1.
        smoothing: Has no effect, as in R. See `dfm_smooth()`.
        force: Weight a dfm that is already weighted.

    >>> ps.dfm_weight(ps.dfm(ps.tokens("tax tax tax war")), "prop").to_pandas()
            tax   war
    text1  0.75  0.25
    """
    settings = check_dfm(x).metadata.object["weight_tf"]
    scale, k = log_of_base(base), check.number("k", k, 0, 1)
    if check.number("smoothing", smoothing) != 0.5:
        warn("smoothing has no effect on any scheme: use dfm_smooth()")
    if k != 0.5 and scheme != "augmented":
        warn(f'k has no effect with scheme="{scheme}"')
    if 0 in x.shape:
        return x
    if weights is not None:
        if scheme != "count":
            warn(f'scheme="{scheme}" has no effect when weights are given')
        return _scaled(x, _factors(x, weights))
    if x.is_weighted and not force:
        raise ValueError("the dfm is already weighted: start from its counts, or pass force=True")
    if scheme == "count":
        return x

    matrix = revalued(x.matrix, lambda rows: _weighted(rows, scheme, scale, k))
    used = {"base": float(base)} if scheme.startswith("log") else {}
    used |= {"k": k} if scheme == "augmented" else {}
    metadata = x.metadata.with_settings(weight_tf=settings | {"scheme": scheme} | used)
    return replace(x, matrix=matrix, metadata=metadata)


def _weighted(rows: Rows, scheme: str, scale: float, k: float) -> Any:
    counts = rows.values
    if scheme == "boolean":
        return counts > 0
    if scheme == "prop":
        return counts / rows.spread(rows.sums())
    if scheme == "propmax":
        return counts / rows.spread(rows.largest())
    if scheme == "augmented":
        return k + (1 - k) * counts / rows.spread(rows.largest())
    logs = 1 + np.log(counts) / scale
    if scheme == "logcount":
        logs[np.isinf(logs)] = 0
        return logs
    means = rows.sums() / rows.sums(counts > 0)
    return logs / rows.spread(1 + np.log(means) / scale)


def _factors(x: Dfm, weights: Any) -> Floats:
    if not (
        isinstance(weights, Mapping)
        or (isinstance(weights, pd.Series) and has_names(weights.index))
    ):
        raise TypeError(
            f"weights must be a dict, or a Series indexed by feature, got {check.shown(weights)}"
        )
    named = {name: check.number(f'the weight of "{name}"', w) for name, w in weights.items()}
    known = set(x.features)
    if unknown := [name for name in named if name not in known]:
        warn(f"ignored {plural(len(unknown), 'weight')} of no feature: {listing(unknown)}")
    return np.array([named.get(name, 1.0) for name in x.features])


def _scaled(x: Dfm, factors: Floats) -> Dfm:
    matrix = revalued(x.matrix, lambda rows: rows.values * factors.take(rows.columns))
    return replace(x, matrix=matrix)


@public
def dfm_tfidf(
    x: Dfm,
    scheme_tf: TermScheme = "count",
    scheme_df: DocumentScheme = "inverse",
    *,
    base: float = 10,
    force: bool = False,
    smoothing: float | None = None,
    k: float | None = None,
    threshold: float | None = None,
) -> Dfm:
    """Return the dfm weighted by term frequency and inverse document frequency. R: `dfm_tfidf()`.

    Args:
        x: A dfm.
        scheme_tf: A scheme of `dfm_weight()`.
        scheme_df: A scheme of `docfreq()`.
        base: The base of the logarithms in both.
        force: Weight a dfm that is already weighted.
        smoothing: As in `docfreq()`.
        k: As in `docfreq()`.
        threshold: As in `docfreq()`.

    >>> ps.dfm_tfidf(ps.dfm(ps.tokens(["tax war war", "tax"])), base=2).to_pandas()
           tax  war
    text1  0.0  2.0
    text2  0.0  0.0
    """
    x = dfm_weight(x, scheme_tf, base=base, force=force)
    if 0 in x.shape:
        return x
    options = {"smoothing": smoothing, "k": k, "threshold": threshold}
    given = {name: check.number(name, v) for name, v in options.items() if v is not None}
    result = _scaled(x, document_weights(x, scheme_df, base, **given))
    settings = {"scheme": scheme_df, "base": float(base), **given}
    return replace(result, metadata=x.metadata.with_settings(weight_df=settings))


@public
def dfm_smooth(x: Dfm, smoothing: float = 1) -> Dfm:
    """Return the dfm with a number added to every cell, which fills them all. R: `dfm_smooth()`.

    Args:
        x: A dfm.
        smoothing: The number to add.

    >>> ps.dfm_smooth(ps.dfm(ps.tokens(["tax", "war"])), 0.5).to_pandas()
           tax  war
    text1  1.5  0.5
    text2  0.5  1.5
    """
    total = check_dfm(x).metadata.object["smooth"] + check.number("smoothing", smoothing)
    if 0 in x.shape:
        return x
    return replace(x + smoothing, metadata=x.metadata.with_settings(smooth=total))
