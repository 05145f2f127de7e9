"""Results as plain data, in the form that run.R gives, and the comparison of two of them."""

import math
from functools import cache, singledispatch
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from polisemi.frames.alignment import as_in_r
from polisemi.models.base import declared
from validation.chain import Call, calls

TOLERANCE = 1e-9  # relative; strings and counts must be equal

_TOKEN_SETTINGS = ["unit", "what", "tokenizer", "ngram", "skip", "concatenator"]
_FCM_SETTINGS = ["context", "window", "count", "weights", "ordered", "margin", "tri"]
_LDA_FIELDS = ["k", "max_iter", "last_iter", "auto_iter", "adjust_alpha", "alpha", "beta"]
_LDA_FIELDS += ["epsilon", "gamma", "phi", "theta", "words", "seeds", "residual", "weight"]


@singledispatch
def describe(x: Any) -> dict[str, Any]:
    """Describe a whole object: its values, order, names, missing values and docvars."""
    if isinstance(x, pd.Series | pd.DataFrame):
        x = as_in_r(x)
    match x:
        case ps.Corpus():
            return {"texts": list(x), **_documents(x, ["unit"])}
        case ps.Tokens():
            ids = [x.ids[start:stop].tolist() for start, stop in pairwise(x.offsets)]
            return {"types": ps.types(x), "ids": ids, **_documents(x, _TOKEN_SETTINGS)}
        case ps.Dfm():
            assert x.matrix.has_canonical_format
            counts = [_plain(row) for row in x.matrix.toarray()]
            settings = [*_TOKEN_SETTINGS, "weight_tf", "weight_df", "smooth"]
            return {"features": ps.featnames(x), "counts": counts, **_documents(x, settings)}
        case ps.Fcm():
            counts = [_plain(row) for row in x.matrix.toarray()]
            settings = describe({name: x.metadata.object[name] for name in _FCM_SETTINGS})
            names = {"rows": list(x.row_features), "features": list(x.features)}
            return {**names, "counts": counts, "settings": settings}
        case ps.Dictionary():
            return _keys(x.root)
        case ps.LdaModel():
            return describe({f: v for f in _LDA_FIELDS if (v := getattr(x, f)) is not None})
        case ps.NewsmapModel():
            return describe({f: getattr(x, f) for f in ["model", "weight", "entropy", "feature"]})
        case pd.DataFrame():
            cells = [describe(column.reset_index(drop=True)) for _, column in x.items()]
            return {"columns": list(x.columns), "cells": cells, "names": list(x.index)}
        case pd.Series():
            levels = {"levels": list(x.cat.categories)} if x.dtype == "category" else {}
            return {"values": _plain(x), "names": list(x.index), **levels}
        case dict():
            return {"keys": list(x), "items": [describe(item) for item in x.values()]}
        case [list(), *_]:
            return {"keys": [], "items": [describe(item) for item in x]}
    return {"values": _plain(x if isinstance(x, list | np.ndarray | pd.Categorical) else [x])}


def _plain(values: Any) -> list[Any]:
    items = values if isinstance(values, list) else values.tolist()
    infinite = {math.inf: "Inf", -math.inf: "-Inf"}
    return [None if pd.isna(item) else infinite.get(item, item) for item in items]


def _documents(x: Any, settings: list[str]) -> dict[str, Any]:
    return {
        "docnames": ps.docnames(x),
        "docid": describe(ps.docid(x)),
        "segid": ps.segid(x).tolist(),
        "docvars": describe(ps.docvars(x)),
        "meta": describe(ps.meta(x)),
        "settings": describe({name: ps.meta(x, name, type="object") for name in settings}),
    }


def _keys(entry: Any) -> dict[str, Any]:
    below = [_keys(child) for child in entry.children.values()]
    return {"patterns": list(entry.patterns), "keys": list(entry.children), "below": below}


def tolerance(chain: Call) -> float:
    """Return the widest tolerance that is declared for a fit in a chain, or 0."""
    return max(_tolerances().get(call.function, 0) for call in calls(chain))


@cache
def _tolerances() -> dict[str, float]:
    declarations = (kind.declaration for kind in declared())
    return {name: d.tolerance or 0 for d in declarations for name in d.fitted_by}


def mismatch(
    ours: Any, theirs: Any, share: float = 0, where: str = "result", largest: float = 0
) -> str | None:
    """Say where our description first differs from R's. Any error agrees with any error.

    Numbers may also differ by this `share` of the largest in their vector.
    """
    if isinstance(ours, dict) and isinstance(theirs, dict):
        if "error" in ours and "error" in theirs:
            return None
        # pandas labels rows even where R has no names.
        if ours.keys() - {"names"} | theirs.keys() & ours.keys() == theirs.keys():
            found = (mismatch(ours[k], theirs[k], share, f"{where}.{k}") for k in theirs)
            return next(filter(None, found), None)
    elif isinstance(ours, list) and isinstance(theirs, list):
        if len(ours) == len(theirs):
            sizes = (abs(item) for item in theirs if isinstance(item, int | float))
            largest = max(sizes, default=0) if share else 0
            pairs = enumerate(zip(ours, theirs, strict=True))
            found = (mismatch(*pair, share, f"{where}[{i}]", largest) for i, pair in pairs)
            return next(filter(None, found), None)
    elif isinstance(ours, bool) == isinstance(theirs, bool) and (
        ours == theirs or _close(ours, theirs, max(share * largest, TOLERANCE * 1e-5))
    ):
        return None
    return f"{where}: we give {ours!r:.400}, R gives {theirs!r:.400}"


def _close(ours: Any, theirs: Any, gap: float) -> bool:
    numbers = isinstance(ours, float) and isinstance(theirs, int | float)
    return numbers and math.isclose(ours, theirs, rel_tol=TOLERANCE, abs_tol=gap)
