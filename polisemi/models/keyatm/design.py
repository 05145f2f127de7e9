"""The design matrix of keyATM's covariate model."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Flags
from polisemi.interface.messages import listing, warn
from polisemi.models.formula.design import INTERCEPT, Design, check_rank
from polisemi.models.keyatm.documents import Spelt
from polisemi.objects.accessors import docvars

type Standardize = Literal["all", "none", "non-factor"]

# Alpha is exp(covariates x coefficients). If a column's typical size times the largest coefficient
# that is tried is above the first number, rounding soon gives R's documents all to one topic. With
# a value beyond the second, alpha overflows.
_WIDE, _TOO_WIDE = 50, 300


def covariate_settings(settings: dict[str, Any], text: Spelt) -> dict[str, Any]:
    """Return checked settings with "covariates_data_use", the matrix that the sampler takes."""
    formula, data = settings.get("covariates_formula"), settings.get("covariates_data")
    if data is None:
        if formula is None:
            raise ValueError(
                'the covariates model needs model_settings["covariates_formula"], such as '
                '"~ party", and its "covariates_data" unless those are docvars'
            )
        data = docvars(text.data).set_axis(text.data.documents.name_index).take(text.used)
    if formula is None:
        warn(
            'with no "covariates_formula", the columns of "covariates_data" are used as they are: '
            "none is standardized, and no intercept is added"
        )
        design = _as_it_is(data)
    else:
        made = Design(formula, data)
        design = pd.DataFrame(made.matrix, columns=made.names)
        settings = settings | {"covariates_formula": made.terms.code}  # as R's file spells it
    if not design.shape[1]:
        raise ValueError("the covariates model needs at least one covariate, or an intercept")
    check_rank(design.to_numpy(), design.columns.tolist())
    if formula is not None:
        design = _standardized(design, data, settings)
    if len(wide := design.columns[design.abs().max() > _TOO_WIDE]):
        raise ValueError(
            f"the values of {listing(wide, 3)} are too large for the model, which takes their "
            'exponential: rescale them, or pass a formula and "standardize": "all"'
        )
    made_here = {"covariates_data": data.reset_index(drop=True), "covariates_data_use": design}
    return settings | made_here


def beyond_r(settings: dict[str, Any]) -> str:
    """Say which covariate made the sampler try an alpha that is too large for R."""
    sizes = pd.DataFrame(settings["covariates_data_use"]).abs().max()
    return (
        f'the covariate "{sizes.idxmax()}" has values as large as {sizes.max():,.0f}, so the chain '
        "may settle slowly, and rounding can ruin R's: rescale it, or take its log"
    )


def _as_it_is(data: pd.DataFrame) -> pd.DataFrame:
    numbers = data.rename(columns=lambda name: f"V{name + 1}" if isinstance(name, int) else name)
    for name, column in numbers.items():
        if not pd.api.types.is_numeric_dtype(column):
            raise ValueError(f'"{name}" is not numbers, so it needs a "covariates_formula"')
        if len(bad := data.index[~np.isfinite(column.to_numpy(np.float64, na_value=np.nan))]):
            raise ValueError(f'"{name}" is missing or infinite for {listing(bad, 3)}')
    return numbers.astype(np.float64).reset_index(drop=True)


def _standardized(design: pd.DataFrame, data: pd.DataFrame, settings: Any) -> pd.DataFrame:
    which, factors = settings["standardize"], tuple(map(str, data.select_dtypes("category")))
    chosen = (design.columns != INTERCEPT) & (which != "none")
    if which == "non-factor":
        # R leaves the columns that start like a factor's name, or with no factor all columns.
        left = chosen & design.columns.str.startswith(factors or "")
        chosen[left] = _wide(design.loc[:, left], settings)
    part = design.loc[:, chosen]
    if len(constant := part.columns[part.nunique() < 2]):
        raise ValueError(f"{listing(constant, 3)} is the same for all documents: leave it out")
    design.loc[:, chosen] = (part - part.mean()) / part.std()
    return design


def _wide(design: pd.DataFrame, settings: Any) -> Flags:
    """Tell which columns R cannot fit as they are, and warn that they are standardized."""
    bounds = () if settings["mh_use"] else (settings["slice_min"], settings["slice_max"])
    reach = max([1, *map(abs, bounds)])  # the first coefficients and the proposals are within 1
    wide = (np.sqrt((design**2).mean()) * reach > _WIDE) | (design.abs().max() > _TOO_WIDE)
    if wide.any():
        warn(
            f"the values of {listing(design.columns[wide], 3)} are too large for the model, so "
            "they are standardized. R leaves them, and rounding ruins its fit: for the same model "
            'in both, pass "standardize": "all"'
        )
    return np.asarray(wide, np.bool_)
