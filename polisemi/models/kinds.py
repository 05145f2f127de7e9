"""The kinds of model that place documents in a space. `categorical.py` has the third kind."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.interface.types import Margin
from polisemi.models.base import Model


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

    def word_places(self) -> pd.DataFrame:
        """Return each feature's weight and how common it is, under the titles of a plot's axes."""
        weights, totals = self.word_weights(), self.data.matrix.sum(axis=0)
        counts = pd.Series(totals, pd.Index(self.data.features)).reindex(weights.index)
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

    def predict(self, newdata: Dfm | None = None) -> pd.DataFrame:
        """Return each document's coordinates."""
        return self.coordinates(newdata)

    def coef(self) -> pd.DataFrame:
        """Return each feature's coordinates."""
        return self.word_coordinates()
