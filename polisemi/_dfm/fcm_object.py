"""The Fcm object."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi.core import check, printing, strings
from polisemi.core.arrays import Floats
from polisemi.core.calls import public
from polisemi.core.equality import same
from polisemi.core.indexing import positions
from polisemi.core.objects import Described

SETTINGS: dict[str, Any] = {
    "unit": "documents",
    "concatenator": "_",
    "what": "word",
    "tokenizer": "tokenize_word",
    "context": "document",
    "window": 5,
    "count": "frequency",
    "weights": 1.0,
    "ordered": False,
    "margin": np.empty(0),
    "tri": False,
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fcm(Described):
    """A feature co-occurrence matrix.

    `matrix` is a SciPy CSR array, with a row for each of `row_features` and a column for each of
    `features`. They are the same, unless `x[i, j]` has picked different ones.
    """

    matrix: sparse.csr_array
    row_features: tuple[str, ...]
    features: tuple[str, ...]

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns. R: `dim(x)`."""
        return len(self.row_features), len(self.features)

    def to_pandas(self) -> pd.DataFrame:
        """Return the matrix as a dense DataFrame. R: `as.matrix(x)`."""
        return pd.DataFrame(np.asarray(self), list(self.row_features), list(self.features))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.asarray(self.matrix.toarray(), dtype=dtype)

    def __getitem__(self, key: Any) -> Self:
        keys = key if isinstance(key, tuple) else (key, slice(None))
        if len(keys) != 2:
            raise IndexError(f"an fcm has two dimensions, got {len(keys)}: put positions in a list")
        rows = positions(keys[0], strings.from_python(self.row_features), "feature")
        columns = positions(keys[1], strings.from_python(self.features), "feature")
        return replace(
            self,
            matrix=self.matrix[rows][:, columns].sorted_indices(),
            row_features=tuple(self.row_features[i] for i in rows),
            features=tuple(self.features[i] for i in columns),
        )

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Fcm)
            and (self.row_features, self.features) == (other.row_features, other.features)
            and self.metadata == other.metadata
            and same(self.matrix, other.matrix)
        )

    @public
    def format(self, *, max_nfeat: int = 10, show_summary: bool = True) -> str:
        """Return what R prints. A limit of -1 shows everything."""
        check.flags(show_summary=show_summary)
        nrow, ncol = (printing.limit("max_nfeat", max_nfeat, size) for size in self.shape)
        summary = "Feature co-occurrence matrix of: {:,} by {:,} features.".format(*self.shape)
        lines = [summary] * show_summary
        if nrow and ncol:
            cells = list(
                map(printing.sparse_column, self.matrix[:nrow, :ncol].toarray().T.tolist())
            )
            names = self.row_features[:nrow], self.features[:ncol]
            lines += printing.table(("features", "features"), *names, cells)
        if max_nfeat:
            rest = self.shape[0] - nrow, self.shape[1] - ncol
            lines += printing.omitted(*(("max_nfeat", count, "feature") for count in rest))
        return "\n".join(lines)
