"""A running R, through rpy2. Objects cross as `serialize()` bytes, so they map as in files."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import suggestion
from polisemi.r import advice
from polisemi.r.files import serialize, unserialize
from polisemi.r.mapping.values import has_decoder, unpatched

_COLUMN_CLASSES = {"factor", "Date", "POSIXct", "difftime"}

# rpy2 is an extra, and importing its classes would start R.
type Sexp = Any  # rpy2.rinterface.Sexp, which is any value of R's
type RConverter = Any  # rpy2.robjects.conversion.Converter


@public
def to_r(x: object) -> Sexp:
    """Return an rpy2 object that holds in R what `readRDS()` would read from `write_rds(x)`.

    Args:
        x: A polisemi object, table, array or plain value, or dicts and lists of them.

    >>> list(ps.to_r(ps.tokens("Tax less.")).rclass)  # doctest: +SKIP
    ['tokens']
    """
    robjects = _rpy2()
    value = _as_sexp(x)
    with robjects.default_converter.context() as plain:
        return plain.rpy2py(value)


@public
def from_r(x: Sexp) -> Any:
    """Return what `read_rds()` would read if R saved this value.

    Args:
        x: An rpy2 object, such as `rpy2.robjects.globalenv["dfmt"]`.

    >>> from rpy2.robjects import r  # doctest: +SKIP
    >>> ps.types(ps.from_r(r("quanteda::tokens('Tax less.')")))  # doctest: +SKIP
    ['Tax', 'less', '.']
    """
    if not isinstance(x, _rpy2().rinterface.Sexp):
        raise TypeError(
            f"x must be an rpy2 object, got {check.shown(x)}: "
            'for the R variable "dfmt", pass rpy2.robjects.globalenv["dfmt"]'
        )
    data = _evaluate(
        """
        if (inherits(x, "tokens_xptr")) x <- quanteda::as.tokens(x)
        serialize(x, NULL, version = 3)
        """,
        x=x,
    )
    return unserialize(np.asarray(data).tobytes())


def installed_data(name: str, package: str) -> Any:
    """Return a data set from a package in the user's R library."""
    if not _evaluate("nzchar(system.file(package = package))", package=package)[0]:
        raise ValueError(f'R has no package "{package}": {advice.install_packages([package])}')
    items = _evaluate('utils::data(package = package)$results[, "Item"]', package=package)
    # An object that shares a file with others is listed as "object (file)".
    files = {item.split(" (")[0]: item.split(" (")[-1].removesuffix(")") for item in items}
    if name not in files:
        raise ValueError(f'{package} has no data set "{name}": {suggestion(name, files)}')
    loading = """
        found <- new.env()
        utils::data(list = file, package = package, envir = found)
        found[[name]]
    """
    return from_r(_evaluate(loading, name=name, file=files[name], package=package))


@public
def r_converter(base: RConverter | None = None) -> RConverter:
    """Return an rpy2 converter with which objects cross as by `to_r()` and `from_r()`.

    From Python it takes polisemi's objects, pandas and NumPy values, dicts and lists. From R it
    takes the classes that polisemi knows, plain lists, and vectors with names or dimensions.
    In IPython, `%load_ext polisemi.r.live` makes every `%%R` cell use it.

    Args:
        base: The converter for everything else, such as functions and bare vectors. By default
            rpy2's own.

    >>> from rpy2.robjects.packages import importr  # doctest: +SKIP
    >>> with ps.r_converter().context():  # doctest: +SKIP
    ...     ps.featnames(importr("quanteda").dfm(ps.tokens("Tax less.")))
    ['tax', 'less', '.']
    """
    robjects = _rpy2()
    Converter, rinterface = robjects.conversion.Converter, robjects.rinterface
    base = robjects.default_converter if base is None else base
    check.instance("base", base, Converter, "pass one such as rpy2.robjects.default_converter")
    converter = Converter("polisemi", template=base)
    ours = [kind for kind in unpatched.registry if kind.__module__.startswith("polisemi.")]
    for kind in (*ours, pd.DataFrame, pd.Series, pd.Categorical, np.ndarray, dict, list, tuple):
        converter.py2rpy.register(kind, _as_sexp)
    for kind in list(converter.rpy2py.registry):
        if issubclass(kind, rinterface.Sexp) and not issubclass(kind, robjects.RObjectMixin):
            converter.rpy2py.register(kind, partial(_from_sexp, base.rpy2py.dispatch(kind)))
    return converter


def load_ipython_extension(shell: Any) -> None:
    """Load rpy2's `%R` and `%%R`, and make them use `r_converter()`."""
    _rpy2()
    shell.extension_manager.load_extension("rpy2.ipython")
    options = shell.magics_manager.registry["RMagics"].options
    options.converter = r_converter(options.converter)


def _rpy2() -> Any:
    """Return `rpy2.robjects`, whose first import starts R."""
    try:
        import rpy2.robjects
    except Exception as error:  # without a usable R, the kind of error depends on the system
        if isinstance(error, ModuleNotFoundError) and (error.name or "").startswith("rpy2"):
            raise ImportError(f"live R needs rpy2: {advice.INSTALL_RPY2}") from None
        raise ImportError(f"rpy2 could not start R ({error}): {advice.START_R}") from error
    return rpy2.robjects


def _evaluate(code: str, **values: Any) -> Any:
    """Run our own R code. Values are bound to variables, so none is ever parsed or evaluated."""
    rinterface = _rpy2().rinterface
    scope = rinterface.baseenv["new.env"](parent=rinterface.baseenv)
    for name, value in values.items():
        scope[name] = value
    return rinterface.evalr(code, envir=scope)


def _as_sexp(x: Any) -> Any:
    data = _rpy2().rinterface.ByteSexpVector(serialize(x))
    return _evaluate("unserialize(data)", data=data)


def _from_sexp(otherwise: Callable[[Any], Any], x: Any) -> Any:
    return from_r(x) if _is_ours(x) else otherwise(x)


def _is_ours(x: Any) -> bool:
    """Tell data from the bare vectors, code and foreign classes that rpy2 works with itself."""
    kind = x.typeof.name
    if kind not in ("LGLSXP", "INTSXP", "REALSXP", "STRSXP", "VECSXP", "S4SXP", "EXTPTRSXP"):
        return False
    attributes = set(x.list_attrs())
    if "class" in attributes:
        return any(name in _COLUMN_CLASSES or has_decoder(name) for name in x.rclass)
    return kind == "VECSXP" or bool(attributes & {"names", "dim"})
