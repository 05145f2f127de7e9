"""A fitted correspondence analysis."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from polisemi._dfm.coerce import as_dfm
from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Flags, Floats
from polisemi.display import printing
from polisemi.models.declaration import Declaration, RClass
from polisemi.models.estimates import matched, name_unscored
from polisemi.models.kinds import DecompositionModel


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CaModel(DecompositionModel):
    """The result of `textmodel_ca()`. Rows are documents, and columns are features.

    R does not save the dfm, so in a model from R `data` has only the documents' names.

    Attributes:
        sv: The singular values, whose squares are the inertia of each dimension.
        rowmass: With `colmass`, each one's share of all the counts.
        rowdist: With `coldist`, each one's chi-squared distance from the average.
        rowinertia: With `colinertia`, each one's part of the total inertia.
        rowcoord: With `colcoord`, the standard coordinates.
    """

    declaration = Declaration(
        fitted_by=("textmodel_ca",),
        in_r=RClass(
            package="quanteda.textmodels",
            version="0.9.10",
            classes=("textmodel_ca", "ca", "list"),
            fields="sv nd rownames rowmass rowdist rowinertia rowcoord rowsup "
            "colnames colmass coldist colinertia colcoord colsup call",
            renamed={"rowsup": "_supplementary", "colsup": "_supplementary"},
            extras=("dfm",),
        ),
        by_document=("rowmass", "rowdist", "rowinertia", "rowcoord"),
        arguments=("nd",),
        # RSpectra stops at a residual of 1e-10 of an eigenvalue. A vector can be off by that over
        # the relative gap to the next, which in sets of speeches was down to 0.004, giving 3e-8.
        # R's own vectors moved by less, at most 8e-11, when it was made to go on to 1e-15.
        tolerance=1e-7,
    )

    sv: Floats
    rowmass: "pd.Series[float]"
    rowdist: "pd.Series[float]"
    rowinertia: "pd.Series[float]"
    rowcoord: pd.DataFrame
    colmass: "pd.Series[float]"
    coldist: "pd.Series[float]"
    colinertia: "pd.Series[float]"
    colcoord: pd.DataFrame

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self | None:
        for side in "row", "col":
            for name in f"{side}mass", f"{side}dist", f"{side}inertia":
                fields[name] = pd.Series(np.asarray(fields[name]), fields[f"{side}coord"].index)
        data = fields.pop("dfm", None)
        fields["data"] = _names_only(fields["rowcoord"]) if data is None else data
        return super().from_fields(fields | {"sv": np.atleast_1d(fields["sv"])})

    @property
    def nd(self) -> int:
        """The number of dimensions."""
        return len(self.sv)

    @property
    def rownames(self) -> list[str]:
        """The documents' names."""
        return self.data.documents.name_index.tolist()

    @property
    def colnames(self) -> list[str]:
        """The features."""
        return self.colcoord.index.tolist()

    @property
    def dfm(self) -> Dfm | None:
        """The dfm that was fitted, or None if R left it out."""
        return self.data if self.data.features else None

    @property
    def _supplementary(self) -> Flags:
        return np.zeros(0, np.bool_)

    def coordinates(self, newdata: Dfm | None = None) -> pd.DataFrame:
        """New documents are supplementary rows. One with no known feature has missing values."""
        if newdata is None:
            return self.rowcoord
        words = self.colcoord[(self.colmass > 0).to_numpy()]
        x, places = matched(newdata, words.index), words.to_numpy()
        smooth = self.call.arguments.get("smooth", 0)
        sums = x.matrix @ places + smooth * places.sum(axis=0)
        sizes = x.row_sums() + smooth * len(places)
        name_unscored(x, sizes == 0)
        means = sums / np.where(sizes, sizes, np.nan)[:, None]
        centre = self.colmass[self.colmass > 0].to_numpy() @ places  # 0 unless it is `sparse`
        return pd.DataFrame((means - centre) / self.sv, x.documents.index, words.columns)

    def word_coordinates(self) -> pd.DataFrame:
        return self.colcoord

    def comparable(self) -> Self:
        model = self.by_docname()
        turns, data = self._signs(), _names_only(model.rowcoord)
        return replace(
            model, data=data, rowcoord=model.rowcoord * turns, colcoord=model.colcoord * turns
        )

    def __repr__(self) -> str:
        shares = [f"{share:.1%}" for share in self.sv**2 / self.colinertia.sum()]
        shown = printing.table(
            None, ["inertia"], self.colcoord.columns.tolist(), [[s] for s in shares]
        )
        return "\n".join([super().__repr__(), *shown])


def _names_only(rows: pd.DataFrame) -> Dfm:
    return as_dfm(np.zeros((len(rows), 0)), docnames=rows.index)
