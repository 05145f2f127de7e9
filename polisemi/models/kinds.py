"""The kinds of model that place documents in a space. `categorical.py` has the third kind."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import plural
from polisemi.interface.types import Margin
from polisemi.models.base import Model


class CountsWords(ABC):
    """A categorical model whose words `textplot_terms()` draws by their frequency, not as bars."""

    @abstractmethod
    def word_frequencies(self) -> Floats:
        """Return the count of each feature that has a score."""


class ScalingModel(Model):
    """A model that gives each document a position on one scale."""

    plotted_margin: ClassVar[Margin] = "documents"  # what `textplot_scale1d()` shows by default
    position_title: ClassVar[str] = "Document position"

    @abstractmethod
    def positions(self, newdata: Dfm | None = None) -> pd.DataFrame:
        """Return the "position" and its standard "error" for each document."""

    @abstractmethod
    def word_weights(self) -> "pd.Series[float]":
        """Return how strongly each feature points to the upper end."""

    def word_frequencies(self) -> Floats:
        """Return the count of each feature that has a weight, which is 0 if it is not known."""
        totals = self.data.by_feature(self.data.column_sums())
        return totals.reindex(self.word_weights().index, fill_value=0).to_numpy(np.float64)

    def word_places(self) -> pd.DataFrame:
        """Return each feature's weight and how common it is, under the titles of a plot's axes."""
        weights = self.word_weights()
        counts = pd.Series(self.word_frequencies(), weights.index)
        logs = np.log(counts.where(counts > 0))
        return pd.DataFrame({"Word score": weights, "log(term frequency)": logs})

    def predict(self, newdata: Dfm | None = None) -> "pd.Series[float]":
        """Return each document's position."""
        return self.positions(newdata)["position"]

    def coef(self) -> "pd.Series[float]":
        """Return each feature's weight."""
        return self.word_weights()


class DecompositionModel(Model):
    """A model that places documents and features in a few dimensions."""

    @abstractmethod
    def coordinates(self, newdata: Dfm | None = None) -> pd.DataFrame:
        """Return each document's (rows) place in each dimension (columns)."""

    @abstractmethod
    def word_coordinates(self) -> pd.DataFrame:
        """Return each feature's (rows) place in each dimension (columns)."""

    def predict(self, newdata: Dfm | None = None) -> Any:
        """Return each document's coordinates."""
        return self.coordinates(newdata)

    @public
    def coef(self, *, doc_dim: int = 1, feat_dim: int = 1) -> "dict[str, pd.Series[float]]":
        """Return "coef_feature" and "coef_document" in one dimension each, counting from 1.

        As in R, "coef_feature_se" and "coef_document_se" are there too, and all missing.
        """
        result: dict[str, pd.Series[float]] = {}
        for side, table, name, number in (
            ("feature", self.word_coordinates(), "feat_dim", feat_dim),
            ("document", self.coordinates(), "doc_dim", doc_dim),
        ):
            places = table.iloc[:, check.integer(name, number, 1, table.shape[1]) - 1].rename(None)
            result |= {f"coef_{side}": places, f"coef_{side}_se": places * np.nan}
        return result

    def _signs(self) -> Floats:
        """Return the factor for each dimension that gives it the sign of a fit made here."""
        from polisemi.compute.svd import signs

        return signs(self.word_coordinates().fillna(0).to_numpy())

    def __repr__(self) -> str:
        words = self.word_coordinates()
        sizes = {"document": len(self.data), "feature": len(words), "dimension": words.shape[1]}
        return f"{super().__repr__()}\n\n{'; '.join(plural(n, k) for k, n in sizes.items())}."


def dimension_names(table: pd.DataFrame) -> pd.DataFrame:
    """Return coordinates with the columns Dim1, Dim2 and so on."""
    return table.set_axis([f"Dim{i + 1}" for i in range(table.shape[1])], axis=1)
