"""One form for the results of models, which R and Python hold in different ones."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.object import Dfm
from polisemi.interface import check
from polisemi.interface.r_lists import RDict, RFormula, RList
from polisemi.models.keyatm import refit as keyatm
from polisemi.models.keyatm.covariates import StrataDocTopic
from polisemi.models.keyatm.model import KeyatmModel
from polisemi.models.keyatm.strata import StrataTopicWord
from polisemi.models.stm import refit as stm
from polisemi.models.stm.model import StmModel
from polisemi.models.wordscores.model import WordscoresModel
from polisemi.patterns.dictionary import Dictionary
from polisemi.r.mapping.values import RObject
from polisemi.r.scripts.exports import EXPORTS

_PACKAGES = "stm", "keyATM", "quanteda.textmodels", "quanteda.sentiment"
# R's functions whose results need it.
FUNCTIONS = {"predict", "summary", "coef", "coefficients", "influence"}
FUNCTIONS |= {name for package in _PACKAGES for name in EXPORTS[package]}

_ROUNDING = 1e-14  # of the largest number, by which terms that cancel can miss 0


def as_argument(value: Any) -> Any:
    """Return one of R's lists as the object that stands for it here."""
    match value.r_class if isinstance(value, RDict) else ():
        case ["strata_doctopic", *_]:  # whose draws are a table of tables
            draws = {key: pd.DataFrame(list(rows)) for key, rows in value["theta"].items()}
            return StrataDocTopic(**value | {"theta": draws})
        case ["strata_topicword", *_]:
            keywords = {key: check.vector(words) for key, words in value["keywords_raw"].items()}
            return StrataTopicWord(**value | {"keywords_raw": keywords})
    return value


def in_one_form(theirs: Any, ours: Any) -> tuple[Any, Any]:
    """Return both values, at any depth, with nothing changed but how they are held."""
    if isinstance(theirs, RDict) and isinstance(ours, StrataDocTopic | StrataTopicWord):
        theirs, ours = vars(as_argument(theirs)), vars(ours)
    if isinstance(theirs, Dictionary) and isinstance(ours, dict):  # as read_keywords() has it
        theirs = theirs.flat()
    if isinstance(theirs, dict) and isinstance(ours, dict):
        theirs, ours = dict(theirs), dict(ours)
        if isinstance(
            theirs.get("call"), RObject | RFormula
        ):  # which each language spells in its own way
            theirs["call"] = ours["call"] = None
        if "modelframe" in theirs and "modelframe" in ours:  # in which R has a spline as a matrix
            splines = [name for name, kind in theirs["modelframe"].dtypes.items() if kind == "O"]
            for side in theirs, ours:
                side["modelframe"] = side["modelframe"].drop(columns=splines, errors="ignore")
        for key in theirs.keys() & ours.keys():
            theirs[key], ours[key] = in_one_form(theirs[key], ours[key])
    elif isinstance(theirs, RList) and isinstance(ours, list) and len(theirs) == len(ours):
        pairs = list(map(in_one_form, theirs, ours, strict=True))
        return [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    elif type(theirs) is type(ours) and isinstance(ours, StmModel | KeyatmModel):
        results_of = stm.results_of if isinstance(ours, StmModel) else keyatm.results_of
        return results_of(theirs), results_of(ours)  # type: ignore[arg-type]
    elif sparse.issparse(theirs) and isinstance(ours, pd.DataFrame | Dfm):
        ours = ours.to_pandas() if isinstance(ours, Dfm) else ours
        if theirs.shape == ours.shape:
            table = _table(theirs, ours.axes)
            table.columns = pd.Index(map(_full_name, table, ours, strict=True))
            return table, ours.astype(np.float64)
    elif isinstance(ours, pd.Series) and getattr(theirs, "shape", ())[1:] == (1,):
        return _table(theirs, [None, None]).iloc[:, 0], ours
    elif isinstance(ours, WordscoresModel) and isinstance(theirs, WordscoresModel):
        theirs, ours = (replace(x, wordscores=_zeroed(x.wordscores)) for x in (theirs, ours))
    elif isinstance(ours, pd.DataFrame) and np.ndim(theirs) == 1 and 1 in ours.shape:
        return theirs, ours.iloc[0] if len(ours) == 1 else ours.iloc[:, 0]
    elif isinstance(ours, pd.Series) and ours.dtype == "category":
        is_text = pd.api.types.infer_dtype(np.atleast_1d(theirs)) == "string"
        if is_text and getattr(theirs, "dtype", None) != "category":
            return theirs, ours.astype(ours.cat.categories.dtype)
    elif _has_both_signs(theirs) and _has_both_signs(ours):
        return _zeroed(theirs), _zeroed(ours)
    return theirs, ours


def _table(x: Any, usual: list[Any]) -> pd.DataFrame:
    """Return a matrix as a table, with the `usual` names where R has none."""
    if not sparse.issparse(x):
        return pd.DataFrame(x)
    names = zip(getattr(x, "dimnames", (None, None)), usual, strict=True)
    return pd.DataFrame(x.toarray(), *(given or other for given, other in names))


def _full_name(theirs: Any, ours: Any) -> Any:
    """Return a column's name, where R's sparse design matrix only numbers those of a spline."""
    return ours if str(theirs).isdigit() and str(ours).endswith(f"){theirs}") else theirs


def _has_both_signs(x: Any) -> bool:
    if not isinstance(x, pd.Series | pd.DataFrame | np.ndarray):
        return False
    values = np.asarray(x)
    return values.dtype.kind == "f" and bool((values < 0).any() and (values > 0).any())


def _zeroed(x: Any) -> Any:
    sizes = np.abs(np.asarray(x))
    return x * ~(sizes < _ROUNDING * sizes.max(axis=0, where=np.isfinite(sizes), initial=0))
