"""fcm()."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from polisemi._dfm import pairs
from polisemi._dfm.create import dfm
from polisemi._dfm.fcm_object import SETTINGS, Fcm
from polisemi._dfm.frequencies import document_frequencies, featfreq
from polisemi._dfm.object import Dfm
from polisemi._dfm.rows import revalued
from polisemi._dfm.totals import column_sums
from polisemi._tokens.frequencies import countable, id_frequencies
from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import warn
from polisemi.interface.types import OneOrMore
from polisemi.text import strings


@public
def fcm(
    x: Tokens | Dfm,
    context: Literal["document", "window"] = "document",
    *,
    count: Literal["frequency", "boolean", "weighted"] = "frequency",
    window: int = 5,
    weights: OneOrMore[float] | None = None,
    ordered: bool = False,
    tri: bool = True,
) -> Fcm:
    """Return a matrix of how often each pair of features occurs together. R: `fcm()`.

    Types that differ in case stay apart. `meta(x, "margin", type="object")` has their totals.

    Args:
        x: Tokens, or a dfm if the context is the document.
        context: Pairs are in the same "document", or within a "window" of each other.
        count: "frequency" counts every pair, and "boolean" the documents that have it. In a
            window, "weighted" counts each pair by the distance between its tokens.
        window: The greatest distance in a window. Padding takes up a place.
        weights: For "weighted", one for each distance. By default, 1, 1/2, 1/3 ...
        ordered: In a window, count a pair only in the row of its earlier token.
        tri: Leave out the lower triangle, which mirrors the upper one unless `ordered`.

    >>> ps.fcm(ps.tokens("tax and spend and tax"), "window", window=1)
    Feature co-occurrence matrix of: 3 by 3 features.
            features
    features tax and spend
       tax     0   2     0
       and     0   0     2
       spend   0   0     0
    """
    if not isinstance(x, Dfm):
        check.instance("x", x, Tokens, "call tokens() first")
    window = check.integer("window", window, 1)
    if weights is not None and count != "weighted":
        warn('weights have no effect without count="weighted"')
    tri = bool(tri and not (ordered and isinstance(x, Tokens)))
    # As in R, the setting `window` keeps its default. The length of `weights` gives the size.
    settings: dict[str, Any] = {"context": context, "count": count, "tri": tri}

    if context == "document":
        if count == "weighted":
            raise ValueError('count="weighted" weights by distance, so it needs context="window"')
        if window != 5 or ordered:
            warn('window and ordered have no effect on the counts without context="window"')
        x = x if isinstance(x, Dfm) else dfm(x, tolower=False)
        counted, diagonal = _operands(x, count == "boolean")
        features, margin = x.features, featfreq(counted)
        matrix = pairs.in_documents(counted.matrix, diagonal, upper=tri)
    elif isinstance(x, Dfm):
        raise ValueError('a dfm has lost the order of words: pass tokens for context="window"')
    else:
        x, by_distance = countable(x), _weights(count, window, weights)
        features, (totals, _) = x.types, id_frequencies(x)
        options = {"boolean": count == "boolean", "ordered": bool(ordered), "upper": tri}
        matrix = pairs.in_windows(x.ids, x.offsets, totals[1:], by_distance, **options)
        names = strings.to_index(strings.from_python(["", *features]))
        margin = pd.Series(totals.astype(np.float64), index=names)[0 if totals[0] else 1 :]
        settings["weights"] = by_distance.tolist() if window > 1 else by_distance.item()
        settings["ordered"] = bool(ordered)
    metadata = x.metadata.inherited(SETTINGS).with_settings(**settings, margin=margin)
    return Fcm(matrix=matrix, row_features=features, features=features, metadata=metadata)


def _weights(count: str, window: int, weights: Any) -> Floats:
    if count != "weighted":
        return np.ones(window)
    if weights is None:
        return 1 / np.arange(1, window + 1)
    values = np.array([check.number("weights", weight) for weight in check.vector(weights)])
    if len(values) != window:
        raise ValueError(
            f"weights must have one number for each distance up to window={window}, "
            f"got {len(values):,}"
        )
    return values


def _operands(x: Dfm, boolean: bool) -> tuple[Dfm, Floats]:
    """Return the counts to multiply, and how often each feature occurs with itself."""
    if not boolean:
        return x, column_sums(revalued(x.matrix, lambda rows: rows.values * (rows.values - 1) / 2))
    if x.is_weighted:
        raise ValueError('count="boolean" needs counts, but the dfm is weighted')
    return x > 0, document_frequencies(x, 1).astype(np.float64)
