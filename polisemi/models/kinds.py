"""The kinds of model that place documents in a space. `categorical.py` has the third kind."""

from abc import abstractmethod

import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.models.base import Model


class ScalingModel(Model):
    """A model that gives each document a position on one scale."""

    @abstractmethod
    def positions(self, newdata: Dfm | None = None) -> pd.DataFrame:
        """Return the "position" and its standard "error" for each document."""

    @abstractmethod
    def word_weights(self) -> "pd.Series[float]":
        """Return how strongly each feature points to the upper end."""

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
