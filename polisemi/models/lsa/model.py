"""A fitted latent semantic analysis, and new documents in its space."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from polisemi._dfm.coerce import as_dfm
from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats
from polisemi.interface.calls import public
from polisemi.models.declaration import Declaration, RClass
from polisemi.models.estimates import matched
from polisemi.models.kinds import DecompositionModel, dimension_names

type Margin = Literal["both", "documents", "features"]

_LARGEST_SAVED = 2**26  # cells of `matrix_low_rank`, which is half a gigabyte


@dataclass(frozen=True, eq=False, repr=False)
class LsaPrediction(Mapping[str, pd.DataFrame]):
    """The result of `predict()` on an LSA. Its two tables are attributes, and keys too.

    Attributes:
        docs_newspace: Each document's (rows) place in each dimension.
    """

    docs_newspace: pd.DataFrame
    _loadings: pd.DataFrame

    @property
    def matrix_low_rank(self) -> pd.DataFrame:
        """The counts as the model's dimensions give them. It is dense, and made when read."""
        return self.docs_newspace @ self._loadings.T

    def __iter__(self) -> Iterator[str]:
        return iter(("docs_newspace", "matrix_low_rank"))

    def __len__(self) -> int:
        return 2

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in iter(self):
            raise KeyError(name)
        return self.docs_newspace if name == "docs_newspace" else self.matrix_low_rank

    def __repr__(self) -> str:
        size = f"{len(self.docs_newspace):,} x {len(self._loadings):,}"
        return f"docs_newspace:\n{self.docs_newspace}\n\nmatrix_low_rank: {size}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LsaModel(DecompositionModel):
    """The result of `textmodel_lsa()`.

    Attributes:
        sk: The singular values.
        docs: The left singular vectors (columns), or None if `margin` is "documents".
        features: The right singular vectors (columns), or None if `margin` is "features".
    """

    declaration = Declaration(
        fitted_by=("textmodel_lsa",),
        in_r=RClass(
            package="quanteda.textmodels",
            version="0.9.10",
            classes=("textmodel_lsa",),
            fields="sk docs features matrix_low_rank data call",
            renamed={"matrix_low_rank": "_saved_low_rank"},
        ),
        by_document=("docs",),
        arguments=("nd", "margin"),
        tolerance=1e-7,  # as measured for both this and correspondence analysis: see CaModel
    )

    sk: Floats
    docs: pd.DataFrame | None = None
    features: pd.DataFrame | None = None

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self | None:
        if "features" not in fields and not {"docs", "data"} <= fields.keys():
            raise KeyError("features")
        return super().from_fields(fields | {"sk": np.atleast_1d(fields["sk"])})

    @property
    def nd(self) -> int:
        """The number of dimensions."""
        return len(self.sk)

    @property
    def margin(self) -> Margin:
        """What `matrix_low_rank` approximates."""
        if self.docs is None:
            return "documents"
        return "features" if self.features is None else "both"

    @property
    def matrix_low_rank(self) -> pd.DataFrame:
        """The counts as these dimensions give them. It is dense, and made when read.

        With a `margin`, the dimensions take the place of the documents or of the features.
        """
        names = [f"comp{i + 1}" for i in range(self.nd)]
        if self.docs is None:
            return (self._right() * self.sk).set_axis(names, axis=1).T
        scaled = self.docs * self.sk
        return scaled.set_axis(names, axis=1) if self.features is None else scaled @ self.features.T

    @property
    def _saved_low_rank(self) -> pd.DataFrame | None:
        rows, columns = self.data.shape
        is_large = self.margin == "both" and rows * columns > _LARGEST_SAVED
        return None if is_large else self.matrix_low_rank

    def as_dfm(self) -> Dfm:
        """Return `matrix_low_rank` as a dfm, which is what `as_dfm()` gives."""
        return as_dfm(self.matrix_low_rank)

    def coordinates(self, newdata: Dfm | None = None) -> pd.DataFrame:
        return dimension_names(self._left(newdata))

    def word_coordinates(self) -> pd.DataFrame:
        return dimension_names(self._right())

    @public
    def predict(self, newdata: Dfm | None = None) -> LsaPrediction:
        """Return the documents' places in the model's space. Features are matched by name."""
        return LsaPrediction(self._left(newdata), self._right() * self.sk)

    def comparable(self) -> Self:
        turns, model = self._signs(), self.by_docname()
        sides = {"docs": model.docs, "features": model.features}
        turned = {name: side * turns for name, side in sides.items() if side is not None}
        # R keeps only the cells of the dfm.
        x = model.data
        cells = as_dfm(x.matrix, docnames=x.documents.names, featnames=x.features)
        return replace(model, data=cells, **turned)  # type: ignore[arg-type]

    def _left(self, newdata: Dfm | None) -> pd.DataFrame:
        if newdata is None and self.docs is not None:
            return self.docs
        right = self._right()
        x = matched(self.data if newdata is None else newdata, right.index, signed=True)
        return pd.DataFrame(self._divided(x.matrix @ right.to_numpy()), x.documents.index)

    def _right(self) -> pd.DataFrame:
        if self.features is not None:
            return self.features
        sums = self.data.matrix.T @ np.asarray(self.docs)
        return pd.DataFrame(self._divided(sums), pd.Index(self.data.features))

    def _divided(self, sums: Any) -> Floats:
        return np.asarray(sums / np.where(self.sk, self.sk, np.inf))
