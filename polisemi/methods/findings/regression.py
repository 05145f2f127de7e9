"""The regression of shares, on plain arrays."""

from typing import Any

import numpy as np

from polisemi.compute.arrays import Floats, Positions
from polisemi.methods.findings.measures import Measure, concentration
from polisemi.stats import clustered
from polisemi.stats.clustered import Estimates

_ALONE = "no interval: it rests on one cluster, which cannot show how clusters vary"
_FLAT = "no interval: the topic does not vary between the clusters that it rests on"


class ShareRegression:
    """A regression on `design`, which has a row for each of the `groups` of units.

    With codes, the outcome is a unit's chance, plus for a coded unit its error over its
    probability. On average that is the code, so clustered errors take in both kinds of sampling.
    """

    def __init__(
        self, measure: Measure, design: Floats, groups: Positions, clusters: Positions
    ) -> None:
        self._measure, self._width, values = measure, design.shape[1], measure.values
        if (codes := measure.codes) is not None:
            values = np.column_stack([values, measure.weights])
            values[codes.rows, :-1] += measure.errors(codes) / codes.probabilities[:, None]
        self.cells = clustered.cells_of(values, groups, clusters, measure.weights)
        if codes is not None:
            self._one_unit = self.cells.means[:, -1] / self.cells.weights  # as a part of its cell
            self.cells = self.cells._replace(means=self.cells.means[:, :-1])
        self._regression = clustered.Regression(design, self.cells)

    def coefficients(self, level: float) -> dict[str, Any]:
        """Return the figures of each coefficient (rows) and topic, by column."""
        found, below, above = self._estimates(np.eye(self._width))
        is_flat = below.jackknife + below.fall + below.rise < clustered.ROUNDING
        below, above = (x._replace(df=np.where(is_flat, np.nan, x.df)) for x in (below, above))
        p = np.maximum(clustered.p_values(below), clustered.p_values(above))
        return {
            "estimate": found.estimate,
            "se": found.se,
            "df": found.df,
            "low": clustered.limits(below, level)[0],
            "high": clustered.limits(above, level)[1],
            "p": np.maximum(p, below.estimate * above.estimate < 0),
            "note": np.where(np.isnan(found.df), _ALONE, np.where(is_flat, _FLAT, "")),
        }

    def shares(self, rows: Floats, level: float) -> dict[str, Floats]:
        """Return the share, low and high that are predicted for these rows of a design."""
        found, below, above = self._estimates(rows)
        low, high = clustered.share_limits(found, level, concentration(self.cells))
        if self._measure.codes is not None:  # whichever allows for more: few documents or few codes
            low = np.minimum(low, clustered.limits(below, level)[0].clip(0))
            high = np.maximum(high, clustered.limits(above, level)[1].clip(0, 1))
        return {"share": found.estimate.clip(0, 1), "low": low, "high": high}

    def _estimates(self, contrasts: Floats) -> tuple[Estimates, Estimates, Estimates]:
        """Return the estimates, and what the low and the high limit start from.

        With codes, that is half of one more coded error away, as in `stats/sampled.py`.
        """
        found = self._regression.estimates(contrasts)
        if self._measure.codes is None:
            return found, found, found
        loadings = self._regression.loadings(contrasts)
        sides = np.stack([loadings.clip(0), -loadings.clip(None, 0)])
        plus, minus = (sides**2 @ self._one_unit / (sides.sum(axis=2) + 1e-12))[..., None]
        alarm, miss = self._measure.unseen(self._measure.codes)
        fall, rise = np.maximum([plus * alarm, plus * miss], [minus * miss, minus * alarm])
        wide = found._replace(fall=np.maximum(found.fall, fall), rise=np.maximum(found.rise, rise))
        below, above = (wide._replace(estimate=found.estimate + x / 2) for x in (-fall, rise))
        return found, below, above
