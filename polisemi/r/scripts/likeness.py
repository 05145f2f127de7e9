"""Whether a variable of R's and one of Python's hold the same, each in its language's way."""

import datetime as dt
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

import polisemi
from polisemi.frames.alignment import as_in_r
from polisemi.interface.r_lists import RFormula
from polisemi.models.base import Model
from polisemi.objects.base import Described
from polisemi.objects.equality import same
from polisemi.patterns.dictionary import Dictionary
from polisemi.r.scripts.code import variable
from polisemi.r.scripts.judging import first_difference


def difference(theirs: Any, ours: Any, function: str = "") -> str:
    """Return where they first differ, or "". `function` is a fit whose tolerance they share."""
    return first_difference(function, *alike(theirs, ours))


def alike(theirs: Any, ours: Any) -> tuple[Any, Any]:
    """Give both one form. No value changes, and nothing is dropped that both sides have."""
    if isinstance(theirs, Described) and isinstance(ours, Described):
        return _without_credits(theirs, ours)
    if isinstance(theirs, Model) and isinstance(ours, Model):
        left, right = _without_credits(theirs.data, ours.data)
        return replace(theirs, data=left), replace(ours, data=right)
    if isinstance(theirs, RFormula) and isinstance(ours, str):
        return _spaced(theirs), _spaced(ours)
    if isinstance(ours, os.PathLike):
        return theirs, os.fspath(ours).replace(os.sep, "/")
    if isinstance(ours, set | frozenset) and isinstance(theirs, list | np.ndarray):
        return sorted(np.asarray(theirs).tolist(), key=_set_order), sorted(ours, key=_set_order)
    if sparse.issparse(theirs) != sparse.issparse(ours) and _shape(theirs) == _shape(ours):
        theirs, ours = _dense(theirs), _dense(ours)
    if isinstance(theirs, pd.Series) and (ours is None or _is_dict(ours)):
        ours = pd.Series([np.nan] if ours is None else ours)
    if _is_dict(theirs) and isinstance(ours, pd.Series):  # what lapply() gives for a vector
        ours = ours.to_dict() if ours.index.is_unique else ours
    if _is_dict(theirs) and _is_dict(ours):
        return _dicts(theirs, ours)
    is_nested = isinstance(theirs, list) and not all(map(pd.api.types.is_scalar, theirs))
    if is_nested and isinstance(ours, list | tuple) and len(theirs) == len(ours):
        pairs = list(map(alike, theirs, ours, strict=True))
        return [a for a, _ in pairs], [b for _, b in pairs]
    if isinstance(theirs, pd.DataFrame) or isinstance(ours, pd.DataFrame):
        return _tables(theirs, ours)
    if _is_vector(theirs) and _is_vector(ours):
        theirs, ours = _series(theirs), as_in_r(_series(ours))
        return _columns(*_rows(theirs, ours))
    return theirs, ours


def _without_credits(theirs: Any, ours: Any) -> tuple[Any, Any]:
    """Each language describes its copy of the inaugural addresses in its own words."""
    if same(theirs.metadata.user, ours.metadata.user) or "url" not in ours.metadata.user:
        return theirs, ours
    own = polisemi.data_corpus_inaugural.metadata.user
    if not all(same(ours.metadata.user.get(key), note) for key, note in own.items()):
        return theirs, ours
    credits = dict.fromkeys((*own, "author", "keywords"))
    return theirs.with_meta(**credits), ours.with_meta(**credits)


def _spaced(formula: str) -> str:
    return re.sub(r"\s*([~+*:,()=-])\s*", r"\1", formula)


def _set_order(item: Any) -> tuple[float, str]:
    return (item, "") if isinstance(item, int | float) else (0, str(item))


def _is_dict(x: Any) -> bool:
    return isinstance(x, Mapping) and not isinstance(x, Dictionary)


def _is_vector(x: Any) -> bool:
    kinds = list, tuple, range, pd.Series, pd.Index, pd.api.extensions.ExtensionArray, dt.date
    return isinstance(x, kinds) or (isinstance(x, np.ndarray) and x.ndim == 1)


def _series(x: Any) -> "pd.Series[Any]":
    if isinstance(x, list | tuple):
        return pd.Series(np.fromiter(x, dtype=object)).infer_objects()
    return pd.Series([x] if isinstance(x, dt.date) else x)


def _shape(x: Any) -> Any:
    return getattr(x, "shape", None)


def _dense(x: Any) -> Any:
    if not sparse.issparse(x):
        return x
    rows, columns = getattr(x, "dimnames", (None, None))
    return pd.DataFrame(x.toarray(), rows or None, columns or None)


def _spelt_as(theirs: Any, ours: Any) -> list[Any]:
    """Spell our names as R's, where they are its numbers as text or have _ for its dots."""
    spellings = {variable(name): name for name in theirs if isinstance(name, str) and "." in name}
    spellings |= {name: name for name in theirs if isinstance(name, str)}
    spellings |= {name.title(): name for name in ("TRUE", "FALSE") if name in spellings}
    spelt = [spellings.get(str(name), name) for name in ours]
    return spelt if len(set(spelt)) == len(set(ours)) else list(ours)


def _dicts(theirs: Mapping[Any, Any], ours: Mapping[Any, Any]) -> tuple[Any, Any]:
    ours = dict(zip(_spelt_as(theirs, ours), ours.values(), strict=True))
    pairs = {key: alike(value, ours[key]) for key, value in theirs.items() if key in ours}
    left = {**theirs, **{key: a for key, (a, _) in pairs.items()}}
    extra = {key: value for key, value in ours.items() if key not in pairs}
    return left, {key: b for key, (_, b) in pairs.items()} | extra


def _rows(theirs: Any, ours: Any) -> tuple[Any, Any]:
    """Row numbers say nothing, unless R has them as names, as `table(year)` does."""
    if ours.index.dtype.kind == "b":
        return theirs, ours.set_axis(_spelt_as(theirs.index, ours.index))
    if ours.index.dtype.kind not in "iu":
        return theirs, ours
    if theirs.index.dtype.kind in "iu":
        return theirs.reset_index(drop=True), ours.reset_index(drop=True)
    if ours.index.equals(pd.RangeIndex(len(ours))):
        return theirs, ours
    are_numbers = all(str(name).lstrip("-").isdigit() for name in theirs.index)
    return theirs, ours.set_axis(ours.index.astype(str)) if are_numbers else ours


def _tables(theirs: Any, ours: Any) -> tuple[Any, Any]:
    if _shape(theirs) == _shape(ours) and np.ndarray in type(theirs).__mro__ + type(ours).__mro__:
        return np.asarray(theirs), np.asarray(ours)  # a matrix with no names
    if not (isinstance(theirs, pd.DataFrame) and isinstance(ours, pd.DataFrame | pd.Series)):
        return theirs, ours
    ours = as_in_r(ours)
    # groupby() puts in the index what R has as columns.
    keys = set(_spelt_as(theirs.columns, ours.index.names))
    if keys <= set(theirs.columns) and not keys & set(pd.DataFrame(ours).columns):
        ours = ours.reset_index()
    if isinstance(ours, pd.Series):
        return theirs, ours
    theirs, ours = _rows(theirs, ours.set_axis(_spelt_as(theirs.columns, ours.columns), axis=1))
    if theirs.columns.is_unique and ours.columns.is_unique:
        theirs, ours = theirs.copy(deep=False), ours.copy(deep=False)
        for name in theirs.columns.intersection(ours.columns):
            if theirs[name].dtype != ours[name].dtype:
                theirs[name], ours[name] = _columns(theirs[name], ours[name])
    return theirs, ours


def _columns(theirs: "pd.Series[Any]", ours: "pd.Series[Any]") -> tuple[Any, Any]:
    if (theirs.dtype == "category") != (ours.dtype == "category"):
        return _unfactored(theirs), _unfactored(ours)
    if "date" in (pd.api.types.infer_dtype(theirs), pd.api.types.infer_dtype(ours)):
        return _days(theirs), _days(ours)
    return theirs, ours


def _unfactored(x: "pd.Series[Any]") -> "pd.Series[Any]":
    """A factor whose levels are only its values in order says no more than they do."""
    if x.dtype != "category" or x.cat.ordered:
        return x
    levels, values = x.cat.categories.tolist(), x.dropna().unique().tolist()
    is_plain = levels in (sorted(values, key=key) for key in (_set_order, _caseless))
    return x.astype(object).infer_objects() if is_plain else x


def _caseless(item: Any) -> str:
    return str(item).casefold()


def _days(x: "pd.Series[Any]") -> "pd.Series[Any]":
    """pandas holds a day as its midnight."""
    if x.dtype.kind == "M" and pd.api.types.infer_dtype(x) != "date":
        return x.dt.date if x.dt.normalize().equals(x) else x
    return x
