"""scikit-learn's base classes, or stand-ins that let the wrappers be imported without it."""

from typing import Any

from polisemi.interface.extras import missing_extra

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.validation import check_is_fitted, column_or_1d
except ModuleNotFoundError:

    def _refuse(cls: type, *_: Any, **__: Any) -> Any:
        raise missing_extra("sklearn", cls.__name__)

    BaseEstimator, ClassifierMixin, TransformerMixin = (
        type("StandIn", (), {"__new__": _refuse}) for _ in range(3)
    )
    check_is_fitted = column_or_1d = _refuse

    def available_if(_: Any) -> Any:
        return lambda method: method


__all__ = [
    "BaseEstimator",
    "ClassifierMixin",
    "TransformerMixin",
    "available_if",
    "check_is_fitted",
    "column_or_1d",
]
