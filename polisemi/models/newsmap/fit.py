"""textmodel_newsmap() and afe()."""

from typing import Literal

import numpy as np
from scipy import sparse

from polisemi._dfm.object import Dfm
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.models.base import Call
from polisemi.models.newsmap.model import R_VERSION, NewsmapModel
from polisemi.models.newsmap.training import (
    Classes,
    Entropy,
    Training,
    add_entropy,
    as_classes,
    check_pair,
    totals_by_class,
)


@public
def textmodel_newsmap(
    x: Dfm,
    y: Classes,
    *,
    label: Literal["all", "max"] = "all",
    smooth: float = 1.0,
    boolean: bool = False,
    drop_label: bool = True,
    entropy: Entropy = "none",
    verbose: bool = False,
) -> NewsmapModel:
    """Return a Newsmap model, which scores features by the classes they occur with.

    R: `textmodel_newsmap()`.

    Args:
        x: A dfm of features.
        y: A dfm of classes for the same documents, usually `dfm(tokens_lookup(toks, seeds))`,
            or a table or matrix with a column for each class.
        label: A document belongs to "all" of its classes, or only to those with the "max" count.
        smooth: What is added to every count.
        boolean: Count a feature once in each document.
        drop_label: Leave out the classes that never occur.
        entropy: Weight features by how evenly they spread over all documents ("global"), over
            those of each class ("local"), or the "average" of that.
        verbose: Report the size of the model.

    >>> toks = ps.tokens(["tax budget", "army war", "the budget"])
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> model = ps.textmodel_newsmap(ps.dfm(toks), ps.dfm(ps.tokens_lookup(toks, seeds)))
    >>> ps.predict(model).tolist()
    ['economy', 'defense', 'economy']
    """
    call = Call.of(textmodel_newsmap, locals())
    check.number("smooth", smooth, 0)
    y = as_classes(x, y)
    training = Training.of(x, y, label=label, boolean=boolean, drop_label=drop_label)
    fields = training.fit(lambda counts, _: counts + smooth, entropy, verbose)
    return NewsmapModel(**fields, data=x, call=call, version=R_VERSION)


@public
def afe(x: Dfm, y: Dfm, *, smooth: float = 1) -> float:
    """Return the average feature entropy, which rises with a seed that blurs classes. R: `afe()`.

    Args:
        x: A dfm of features.
        y: A dfm of classes for the same documents.
        smooth: What is added to every count.

    >>> toks = ps.tokens(["tax budget", "army war"])
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> round(ps.afe(ps.dfm(toks), ps.dfm(ps.tokens_lookup(toks, seeds))), 4)
    0.9183
    """
    check_pair(x, y)
    if not (x.features and y.features):
        raise ValueError(f"{'y' if x.features else 'x'} has no features")
    counts = totals_by_class(x, y) + check.number("smooth", smooth, 0)
    sums = add_entropy(np.zeros(len(x.features)), sparse.csr_array(counts), counts.sum(axis=0))
    return float((sums / np.log(2)).mean())
