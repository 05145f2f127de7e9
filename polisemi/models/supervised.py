"""What the classifiers share that learn from one given class for each document."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats
from polisemi.display.labels import as_factor
from polisemi.frames.alignment import has_names
from polisemi.interface.messages import listing, plural, suggestion, warn
from polisemi.interface.types import PerDocument
from polisemi.models.categorical import CategoricalModel
from polisemi.models.estimates import matched
from polisemi.models.ranking import labelled
from polisemi.objects.documents import Documents
from polisemi.objects.grouping import per_document, with_gaps
from polisemi.text import strings


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SupervisedModel(CategoricalModel):
    """A classifier of quanteda.textmodels. `signed` says whether a dfm may have negative cells."""

    signed: ClassVar[bool] = True

    y: "pd.Series[Any]"

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self | None:
        # R keeps `y` as it was given, so it may have no names or be of another length.
        given = _factor(pd.Series(fields.get("y", []))).array
        documents = fields["data"].documents.index if "data" in fields else pd.Index([])
        fields["y"] = pd.Series(
            given.take(np.resize(np.arange(len(given)), len(documents))), documents
        )
        return super().from_fields(fields)

    def applied(self, newdata: Dfm) -> Self:
        data = matched(newdata, self._features(), signed=self.signed)
        return replace(self, data=data, y=labelled(np.full(len(data), -1), self.categories, data))

    def _features(self) -> "pd.Index[str]":
        return self.word_scores().columns

    def _conformed(self, newdata: Dfm | None, force: bool) -> Dfm:
        """Return the documents that `predict()` is asked about, with the model's features."""
        if newdata is None:
            return self.data
        x = self.applied(newdata).data
        if x.features != newdata.features:
            if not force:
                raise ValueError(
                    "newdata must have the model's features, in their order: pass force=True, "
                    "or call dfm_match(newdata, featnames(model.data)) first"
                )
            if unknown := len(set(newdata.features) - set(x.features)):
                warn(f"{plural(unknown, 'feature')} in newdata not used in prediction")
        return x

    def _table(self, x: Dfm, values: Floats) -> pd.DataFrame:
        return pd.DataFrame(values, x.documents.index, self.categories, copy=False)


def given_values(x: Dfm, y: PerDocument) -> "pd.Series[Any]":
    """Check for each document's `y`. A dict or a labelled Series may leave documents out."""
    documents = x.documents
    if isinstance(y, Mapping):
        y = pd.Series(list(y.values()), list(y))
    elif not isinstance(y, pd.Series) or len(y) >= len(x) or _is_unlabelled(y, documents):
        return per_document(documents, "y", y)
    if len(twice := y.index[y.index.duplicated()]):
        raise ValueError(f"y has more than one value for {listing(twice)}")
    is_labelled = documents.own_index is not None and y.index.isin(documents.index).all()
    rows = documents.index if is_labelled else documents.name_index
    if len(unknown := y.index[~y.index.isin(rows)]):
        raise KeyError(f'y names no document: "{unknown[0]}": {suggestion(str(unknown[0]), rows)}')
    if rows.has_duplicates:
        raise ValueError("the documents' index has repeats, so y must have a value for each")
    return with_gaps(y, y.index.get_indexer(rows))


def _is_unlabelled(y: "pd.Series[Any]", documents: Documents) -> bool:
    is_named = has_names(y.index) or documents.own_index is not None
    return not is_named or y.index.equals(pd.RangeIndex(len(y)))


def as_classes(given: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return `y` as a factor, and warn of a class that is likely to be missing values as text."""
    classes = _factor(given)
    if blanks := [c for c in _in_use(classes) if c.strip() in ("", "nan", "None", "<NA>")]:
        fix = "make those values None if the documents have no class"
        warn(f"y has the text {listing(blanks)}, which is learnt as a class: {fix}")
    return classes


def given_classes(x: Dfm, y: PerDocument) -> "pd.Series[Any]":
    """Check for each document's class, of which there must be two, and return them as a factor."""
    classes = as_classes(given_values(x, y))
    if len(_in_use(classes)) < 2:
        raise ValueError("y must have at least two different classes that are not missing")
    return x.documents.series(classes.array)


def _in_use(classes: "pd.Series[Any]") -> list[str]:
    factor: Any = classes.array
    return list(compress(factor.categories.tolist(), np.bincount(factor.codes + np.int64(1))[1:]))


def _factor(given: "pd.Series[Any]") -> "pd.Series[Any]":
    codes, levels = as_factor(given)
    is_ordered = given.dtype == "category" and given.cat.ordered
    return pd.Series(pd.Categorical.from_codes(codes, strings.to_index(levels), is_ordered))


def probabilities(logs: Floats) -> Floats:
    """Return the shares that are in proportion to the exponential of each row."""
    with np.errstate(invalid="ignore"):  # where every class is ruled out
        odds = np.exp(logs - logs.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))
