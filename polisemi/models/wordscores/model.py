"""A fitted wordscores model, and its predictions."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, plural, warn, worded
from polisemi.models.declaration import Declaration, RClass
from polisemi.models.estimates import Estimates, Interval, estimates, matched, position_table
from polisemi.models.kinds import ScalingModel
from polisemi.models.summary import Summary


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class WordscoresModel(ScalingModel):
    """The result of `textmodel_wordscores()`. R's `model$x` is `data`.

    Attributes:
        wordscores: The score of each feature that a reference document has.
        y: Each document's given position.
    """

    declaration = Declaration(
        fitted_by=("textmodel_wordscores",),
        in_r=RClass(
            package="quanteda.textmodels",
            version="0.9.10",
            classes=("textmodel_wordscores", "textmodel", "list"),
            fields="wordscores x y scale call",
            renamed={"x": "data"},
            plain=("y",),
        ),
        by_document=("y",),
        arguments=("y", "scale"),
    )
    plotted_margin = "features"

    wordscores: "pd.Series[float]"
    y: "pd.Series[float]"
    scale: str

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self | None:
        given = pd.Series(fields["y"] if "data" in fields else [], dtype=np.float64).to_numpy()
        fields["y"] = (
            fields["data"].documents.series(given) if "data" in fields else pd.Series(given)
        )
        if not isinstance(scores := fields["wordscores"], pd.Series):  # logits lose their names
            x, scores = fields["data"], np.atleast_1d(scores)
            scored = (x.matrix.sum(axis=0) > 0) | (len(scores) == x.shape[1])
            fields["wordscores"] = pd.Series(scores, x.feature_index[scored])
        return super().from_fields(fields)

    def word_weights(self) -> "pd.Series[float]":
        return self.wordscores

    def positions(self, newdata: Dfm | None = None) -> pd.DataFrame:
        """Return the mean score of each document's words, and its standard error."""
        return self._placed(self.data if newdata is None else newdata, with_errors=True)

    @public
    def predict(
        self,
        newdata: Dfm | None = None,
        *,
        se_fit: bool = False,
        interval: Interval = "none",
        level: float = 0.95,
        rescaling: Literal["none", "lbg", "mv"] = "none",
        force: bool = True,
    ) -> Estimates:
        """Return each document's position, or a dict of the "fit" and its "se.fit".

        Args:
            newdata: A dfm. By default the one that the model was fitted on.
            se_fit: Add the standard errors.
            interval: "confidence" makes the "fit" a table with the bounds "lwr" and "upr".
            level: The share of cases that the interval is to cover.
            rescaling: "lbg" spreads the positions as widely as the reference scores (Laver, Benoit
                and Garry 2003). "mv" gives the lowest and highest reference documents their own
                scores again (Martin and Vanberg 2008).
            force: With False, refuse a dfm unless it has just the scored features, in their order.
        """
        x, scored = self.data if newdata is None else newdata, self.wordscores.index
        table = self._placed(x, with_errors=se_fit or interval != "none")
        if not force and list(x.features) != scored.tolist():
            fix = "or call dfm_match(newdata, coef(model).index) first"
            raise ValueError(f"newdata must have the scored features: pass force=True, {fix}")
        if newdata is not None and (unknown := int((~x.feature_index.isin(scored)).sum())):
            warn(f"{plural(unknown, 'feature')} in newdata not used in prediction")
        if rescaling != "none":
            raw = table["position"]
            before, factor, after = self._lbg(raw) if rescaling == "lbg" else self._mv()
            table = table.assign(
                position=(raw - before) * factor + after, error=table["error"] * abs(factor)
            )
        return estimates(table, se_fit, interval, level)

    def summary(self, n: int = 30) -> Summary:
        """Return the call, each document's score and counts, and the first `n` words' scores."""
        counts, width = self.data.matrix, self.data.shape[1]
        total = counts.sum(axis=1)
        ranked = np.array([_ranked(counts.data[a:b], width) for a, b in pairwise(counts.indptr)])
        low, median, high = ranked.reshape(-1, 3).T
        columns = {"total": total, "min": low, "max": high, "mean": total / width, "median": median}
        parts = {
            "call": str(self.call),
            "reference.document.statistics": self.y.to_frame("score").assign(**columns),
            "wordscores": self.wordscores.head(check.integer("n", n)),
        }
        return Summary(parts, heads=["wordscores"])

    def _placed(self, x: Dfm, *, with_errors: bool) -> pd.DataFrame:
        x, scores = matched(x, self.wordscores.index), self.wordscores.to_numpy()
        counts = x.matrix
        sizes, error = counts.sum(axis=1), np.zeros(len(x))
        if np.isinf(scores).any():
            fix = worded(t"fit with {arg('smooth', 0.5)}")
            warn(worded(t"some words' scores are infinite, and so are positions: {fix}"))
        with np.errstate(invalid="ignore"):
            position = counts @ scores / sizes
            if with_errors:
                gaps = scores[counts.indices] - np.repeat(position, np.diff(counts.indptr))
                cells = counts.data * gaps**2, counts.indices, counts.indptr
                error = np.sqrt(sparse.csr_array(cells, counts.shape).sum(axis=1)) / sizes
        return position_table(x, position, error)

    def _lbg(self, raw: "pd.Series[float]") -> tuple[float, float, float]:
        if raw.nunique() < 2 or self.y.nunique() < 2:
            need = "reference scores, and at least two documents with different positions"
            raise ValueError(worded(t"{arg('rescaling', 'lbg')} needs {need}"))
        return raw.mean(), self.y.std() / raw.std(), raw.mean()

    def _mv(self) -> tuple[float, float, float]:
        y = self.y
        if y.count() > 2:
            warn("more than two reference scores: MV rescaling uses only the lowest and highest")
        low, high = (
            self.positions(self.data.take((y == end).to_numpy()))["position"].mean()
            for end in (y.min(), y.max())
        )
        if not abs(high - low) > 0:
            need = "the lowest and highest reference documents, and they must differ in their words"
            raise ValueError(worded(t"{arg('rescaling', 'mv')} needs {need}"))
        return low, (y.max() - y.min()) / (high - low), y.min()

    def __repr__(self) -> str:
        return (
            f"{super().__repr__()}\n\nScale: {self.scale}; {self.y.count()} reference scores; "
            f"{len(self.wordscores)} scored features."
        )


def _ranked(cells: Floats, width: int) -> tuple[float, float, float]:
    """Return the least, the median and the greatest of a row, which is 0 outside these cells."""
    ranks = np.array([0, (width - 1) // 2, width // 2, width - 1]) - (width - len(cells))
    low, left, right, high = np.sort(np.append(cells, 0))[np.maximum(ranks + 1, 0)]
    return low, (left + right) / 2, high
