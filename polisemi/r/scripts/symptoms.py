"""What the values of a variable say about why it differs."""

import dataclasses
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from polisemi._corpus.object import Corpus
from polisemi._dfm.object import Dfm
from polisemi._tokens.object import Tokens
from polisemi.models.base import Model
from polisemi.objects.base import Collection, Described
from polisemi.r.scripts.host import noted
from polisemi.r.scripts.likeness import alike, difference

_MISFITS = (TypeError, ValueError, LookupError)  # of a value that a test does not apply to


def small_difference(theirs: Any, ours: Any) -> str:
    """Name the one respect in which the values differ, if there is only one."""
    tests: dict[str, Callable[[Any], Any]] = {
        "only the padding differs (see padding=)": _unpadded,
        "only upper and lower case differ": _lowered,
        "only the order differs": _sorted,
    }
    theirs, ours = alike(theirs, ours)
    for finding, change in tests.items():
        with suppress(*_MISFITS):
            if not difference(change(theirs), change(ours)):
                return finding
    return ""


def _unpadded(x: Any) -> Any:
    return ps.tokens_remove(x, "") if isinstance(x, Tokens) else ps.dfm_remove(x, "")


def _lowered(x: Any) -> Any:
    match x:
        case Tokens():
            return ps.tokens_tolower(x)
        case Dfm():
            return ps.dfm_tolower(x)
        case Corpus():
            texts = _lowered(pd.Series(ps.as_character(x)))
            return {"texts": texts, "docvars": ps.docvars(x), "meta": ps.meta(x)}
        case str():
            return x.lower()
        case pd.Series() | pd.DataFrame():
            return x.map(_lowered).rename(index=_lowered)
    return x


def _sorted(x: Any) -> Any:
    if isinstance(x, Collection):
        x = x.take(np.argsort(np.asarray(ps.docnames(x))))
    match x:
        case Dfm():
            return x[:, np.argsort(np.asarray(x.features))]
        case pd.Series() | pd.DataFrame() if x.index.dtype.kind not in "iu":
            x = x.sort_index()
            return x if isinstance(x, pd.Series) else x.sort_index(axis=1)
        case pd.Series():
            return x.sort_values(ignore_index=True)
        case pd.DataFrame():
            return x.sort_index(axis=1).sort_values(sorted(x.columns), ignore_index=True)
    return x


def is_shifted(theirs: Any, ours: Any, wholes: Iterable[Any]) -> bool:
    """Tell whether ours is one position off. `wholes` are what R may have taken a part of."""
    known = [axis for whole in wholes for axis in _axes(whole)]
    for left, right in zip(_axes(theirs), _axes(ours), strict=False):
        if left == right or not left:
            continue
        is_varied = len(left) == len(right) and min(len({*left}), len({*right})) > 2
        if is_varied and any(a[1:] == b[: len(a) - 1] for a, b in ((left, right), (right, left))):
            return True
        for whole in known:
            following = dict(pairwise(whole))
            # Python's x[1:3] starts one later than R's, and ends where that does.
            if right and [following.get(item) for item in left[: len(right)]] == right:
                return len(left) - len(right) in (0, 1)
    return False


def is_one_less(theirs: Any, ours: Any) -> bool:
    """Tell whether ours are R's whole numbers, counted from 0."""
    with suppress(*_MISFITS):
        left, right = (np.ravel(np.asarray(x, float)) for x in (theirs, ours))
        return bool(len(left) and (left % 1 == 0).all() and np.array_equal(left - 1, right))
    return False


def _axes(x: Any) -> list[list[str]]:
    """Return what stands at each position of a value, along each of its dimensions."""
    items: list[Any] = []
    if isinstance(x, Collection):
        items = [ps.docnames(x), *([x.features] if isinstance(x, Dfm) else [])]
    elif isinstance(x, pd.DataFrame):
        items = [x.iloc[:, :3].itertuples(index=False, name=None), x.columns]
    elif isinstance(x, pd.Series | np.ndarray | pd.Index):
        items = [x.tolist() if x.ndim else [x.item()]]
    elif isinstance(x, list | tuple | range):
        items = [x]
    elif pd.api.types.is_scalar(x):
        items = [[x]]
    return [[str(item).removesuffix(".0") for item in axis] for axis in items]


def other_setting(theirs: Any, ours: Any) -> str:
    """Name a setting that the objects store, and in which they differ."""
    if type(theirs) is not type(ours):
        return ""
    left, right = dict(_settings(theirs)), dict(_settings(ours))
    for key, value in left.items():
        if ... not in (value, other := right.get(key, ...)) and difference(value, other):
            return f"R made it with {key}={value!r}, and the port with {key}={other!r}"
    return ""


def _settings(x: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(x, Described):
        for key, value in x.metadata.object.items():
            inner = value.items() if isinstance(value, Mapping) else ()
            yield from ((f"{key} {name}", noted(item)) for name, item in inner)
            yield {"ngram": "n"}.get(key, key), noted(value)
    elif isinstance(x, Model):
        fits = (inspect.signature(getattr(ps, name)) for name in x.declaration.fitted_by)
        names = {name for fit in fits for name in fit.parameters} - {"seed", "rng"}
        values = ((item.name, getattr(x, item.name)) for item in dataclasses.fields(x))
        yield from ((k, noted(v)) for k, v in values if k in names and np.isscalar(v))
