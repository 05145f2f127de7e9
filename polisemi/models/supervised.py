"""What the classifiers share that learn from one given class for each document."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats
from polisemi.display.labels import as_factor
from polisemi.interface.messages import plural, warn
from polisemi.interface.types import PerDocument
from polisemi.models.categorical import CategoricalModel
from polisemi.models.estimates import matched
from polisemi.models.ranking import labelled
from polisemi.objects.grouping import per_document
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
        data = matched(newdata, pd.Index(self._features()), signed=self.signed)
        return replace(self, data=data, y=labelled(np.full(len(data), -1), self.categories, data))

    def _features(self) -> list[str]:
        return self.word_scores().columns.tolist()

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


def given_classes(x: Dfm, y: PerDocument) -> "pd.Series[Any]":
    """Check for each document's class, of which there must be two, and return them as a factor."""
    classes = _factor(per_document(x.documents, "y", y))
    if classes.nunique() < 2:
        raise ValueError("y must have at least two different classes that are not missing")
    return x.documents.series(classes.array)


def _factor(given: "pd.Series[Any]") -> "pd.Series[Any]":
    codes, levels = as_factor(given)
    is_ordered = given.dtype == "category" and given.cat.ordered
    return pd.Series(pd.Categorical.from_codes(codes, strings.to_index(levels), is_ordered))


def probabilities(logs: Floats) -> Floats:
    """Return the shares that are in proportion to the exponential of each row."""
    with np.errstate(invalid="ignore"):  # where every class is ruled out
        odds = np.exp(logs - logs.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))
