"""The Dfm object."""

from dataclasses import dataclass, replace
from typing import Any, Self, cast

import numpy as np
import pandas as pd

from polisemi._dfm.cells import submatrix
from polisemi._dfm.matrix import FeatureMatrix
from polisemi._dfm.rows import Rows, per_row
from polisemi._tokens import object as tokens_object
from polisemi._tokens.counts import ntoken, ntype
from polisemi.compute.arrays import Positions
from polisemi.display import printing
from polisemi.interface import check
from polisemi.interface.calls import public, register
from polisemi.interface.messages import plural
from polisemi.interface.types import Picks
from polisemi.objects.base import Collection
from polisemi.objects.documents import Documents

SETTINGS = tokens_object.SETTINGS | {
    "weight_tf": {"scheme": "count", "base": None, "k": None},
    "weight_df": {"scheme": "unary", "base": None, "c": None, "smoothing": None, "threshold": None},
    "smooth": 0.0,
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dfm(FeatureMatrix, Collection):
    """A document-feature matrix. Make one with `dfm()`.

    `matrix` is a SciPy CSR array of float64 with sorted indices. It is read-only, so copy it
    to change it. `x[i]` and `x[i, j]` pick documents and features. Arithmetic works cell by
    cell, and as in R a vector has a value for each document: `x / rowSums(x)`.
    """

    @property
    def rows(self) -> Documents:
        """The documents."""
        return self.documents

    @property
    def is_weighted(self) -> bool:
        """Whether a scheme of `dfm_weight()` or `dfm_tfidf()` has replaced the counts."""
        settings = self.metadata.object
        schemes = settings["weight_tf"]["scheme"], settings["weight_df"]["scheme"]
        return schemes != ("count", "unary")

    def take(self, rows: Picks, *, drop_docid: bool = True) -> Self:
        """Pick documents by position, name or mask. R: `x[i, , drop_docid = ...]`."""
        return Collection.take(self, rows, drop_docid=drop_docid)

    def _take(self, rows: Positions, documents: Documents) -> Self:
        return replace(self, matrix=submatrix(self.matrix, rows), documents=documents)

    @public
    def format(self, *, max_ndoc: int = 6, max_nfeat: int = 10, show_summary: bool = True) -> str:
        """Return what R prints. A limit of -1 shows everything."""
        ndoc, nfeat = self.shape
        nrow = printing.limit("max_ndoc", max_ndoc, ndoc)
        ncol = printing.limit("max_nfeat", max_nfeat, nfeat)
        lines = [
            f"Document-feature matrix of: {plural(ndoc, 'document')}, {plural(nfeat, 'feature')} "
            f"({_sparsity(self.matrix.nnz, ndoc * nfeat)} sparse) "
            f"and {plural(len(self.documents.fields), 'docvar')}."
        ] * show_summary
        lines += self._corner("docs", nrow, ncol)
        if max_ndoc and (ndoc or max_ndoc > 0):
            cuts = ("max_ndoc", ndoc - nrow, "document"), ("max_nfeat", nfeat - ncol, "feature")
            lines += printing.omitted(*cuts)
        return "\n".join(lines)


def _sparsity(filled: int, cells: int) -> str:
    share = 1 - filled / cells if cells else 0
    if 0 < share < 0.0001:
        return "<0.01%"
    return ">99.99%" if 0.9999 < share < 1 else f"{share:.2%}"


def check_dfm(x: object, name: str = "x") -> Dfm:
    """Check an argument that must be a dfm."""
    check.instance(name, x, Dfm, "make one with dfm(tokens(...))")
    return cast("Dfm", x)


@register(ntoken, FeatureMatrix)
def _ntoken(x: FeatureMatrix) -> "pd.Series[int]":
    sums = np.trunc(x.row_sums())  # NaN, from some weights, is R's NA
    return x.rows.series(sums.astype(np.int64) if np.isfinite(sums).all() else sums)


@register(ntype, FeatureMatrix)
def _ntype(x: FeatureMatrix, *, remove_padding: bool = False) -> "pd.Series[int]":
    counted = np.fromiter(map(bool, x.features), bool) if remove_padding else None

    def count(rows: Rows) -> Any:
        present = rows.values > 0
        if counted is not None:
            present &= counted[rows.columns]
        return np.diff(rows.starts) if present.all() else rows.sums(present)

    return x.rows.series(per_row(x.matrix, count).astype(np.int64))
