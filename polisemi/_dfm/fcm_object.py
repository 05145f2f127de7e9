"""The Fcm object."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from polisemi._dfm.cells import submatrix, transposed
from polisemi._dfm.matrix import FeatureMatrix
from polisemi.display import printing
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import plural
from polisemi.interface.types import Picks
from polisemi.objects.documents import Documents
from polisemi.objects.indexing import positions
from polisemi.text import strings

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
class Fcm(FeatureMatrix):
    """A feature co-occurrence matrix. Make one with `fcm()`.

    `matrix` is a SciPy CSR array, with a row for each of `row_features` and a column for each of
    `features`. They are the same, unless `x[i, j]` has picked different ones.
    """

    row_features: tuple[str, ...]

    @cached_property
    def rows(self) -> Documents:
        """The rows, which R's accessors take for documents."""
        names = strings.from_python(self.row_features)
        return replace(Documents.create(len(names), names, unique=False), names=names)

    def take(self, rows: Picks) -> Self:
        """Pick rows by position, name or mask. R: `x[i, ]`."""
        picked = positions(rows, strings.from_python(self.row_features), "feature")
        names = tuple(map(self.row_features.__getitem__, picked.tolist()))
        return replace(self, matrix=submatrix(self.matrix, picked), row_features=names)

    def transposed(self) -> Self:
        """Swap the rows and the columns."""
        matrix = transposed(self.matrix)
        return replace(self, matrix=matrix, row_features=self.features, features=self.row_features)

    @public
    def format(self, *, max_nfeat: int = 10, show_summary: bool = True) -> str:
        """Return what R prints. A limit of -1 shows everything."""
        nrow, ncol = (printing.limit("max_nfeat", max_nfeat, size) for size in self.shape)
        size = f"{self.shape[0]:,} by {plural(self.shape[1], 'feature')}"
        lines = [f"Feature co-occurrence matrix of: {size}."] * show_summary
        lines += self._corner("features", nrow, ncol) or [f"<{nrow} x {ncol} matrix>"]
        rest = self.shape[0] - nrow, self.shape[1] - ncol
        lines += printing.omitted(*(("max_nfeat", count, "feature") for count in rest))
        return "\n".join(lines)


def check_fcm(x: object) -> Fcm:
    """Check the first argument of an `fcm_*` verb."""
    return check.instance("x", x, Fcm, "make one with fcm(tokens(...))")
