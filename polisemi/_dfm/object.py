"""The Dfm object."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._tokens import object as tokens_object
from polisemi._tokens.counts import ntoken
from polisemi.core import check, printing, strings
from polisemi.core.arrays import Floats, Positions
from polisemi.core.calls import public
from polisemi.core.documents import Documents
from polisemi.core.equality import same
from polisemi.core.indexing import positions
from polisemi.core.messages import note, plural
from polisemi.core.objects import Collection

SETTINGS = tokens_object.SETTINGS | {
    "weight_tf": {"scheme": "count", "base": None, "k": None},
    "weight_df": {"scheme": "unary", "base": None, "c": None, "smoothing": None, "threshold": None},
    "smooth": 0.0,
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dfm(Collection):
    """A document-feature matrix. Make one with `dfm()`.

    `matrix` is a SciPy CSR array of float64 with sorted indices. Objects share it, so copy it
    before changing it. `x[i]` and `x[i, j]` pick documents and features.
    """

    matrix: sparse.csr_array
    features: tuple[str, ...]

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of documents and features. R: `dim(x)`."""
        return len(self), len(self.features)

    @property
    def concatenator(self) -> str:
        """What joins the words of a compound."""
        return str(self.metadata.object["concatenator"])

    def row_sums(self) -> Floats:
        """Return each document's total."""
        return np.asarray(self.matrix @ np.ones(self.shape[1]))

    def column_sums(self) -> Floats:
        """Return each feature's total."""
        return np.asarray(np.ones(len(self)) @ self.matrix)

    def to_pandas(self) -> pd.DataFrame:
        """Return the matrix as a dense DataFrame. R: `as.matrix(x)`."""
        return pd.DataFrame(self.matrix.toarray(), self.documents.index, list(self.features))

    def _take(self, rows: Positions, documents: Documents) -> Self:
        return replace(self, matrix=self.matrix[rows], documents=documents)

    def take_features(self, columns: Positions) -> Self:
        """Return the features at these positions."""
        if np.array_equal(columns, np.arange(self.shape[1])):
            return self
        features = tuple(self.features[i] for i in columns.tolist())
        return replace(self, matrix=_sorted(self.matrix[:, columns]), features=features)

    def sum_features(self, sources: Any, targets: Any, features: Sequence[str]) -> Self:
        """Return new `features`, to whose column `targets[i]` the column `sources[i]` is added."""
        pairs = np.asarray(sources, dtype=np.int32), np.asarray(targets, dtype=np.int32)
        shape = self.shape[1], len(features)
        adder = sparse.csr_array((np.ones(len(pairs[0])), pairs), shape=shape)
        return replace(self, matrix=_sorted(self.matrix @ adder), features=tuple(features))

    def match_features(self, features: Sequence[str]) -> Self:
        """Return exactly these features, with zeros for those that are new."""
        if tuple(features) == self.features:
            return self
        first = {name: i for i, name in reversed(list(enumerate(self.features)))}
        known = [i for i, name in enumerate(features) if name in first]
        return self.sum_features([first[features[i]] for i in known], known, features)

    def __getitem__(self, key: Any) -> Self:
        if not isinstance(key, tuple):
            return self.take(key)
        if len(key) != 2:
            raise IndexError(f"a dfm has two dimensions, got {len(key)}: put positions in a list")
        rows, columns = key
        picked = self if isinstance(rows, slice) and rows == slice(None) else self.take(rows)
        return picked.take_features(
            positions(columns, strings.from_python(self.features), "feature")
        )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.asarray(self.matrix.toarray(), dtype=dtype)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Dfm)
            and self.features == other.features
            and self._same_description(other)
            and same(self.matrix, other.matrix)
        )

    @public
    def format(self, *, max_ndoc: int = 6, max_nfeat: int = 10, show_summary: bool = True) -> str:
        """Return what R prints. A limit of -1 shows everything."""
        check.flags(show_summary=show_summary)
        ndoc, nfeat = self.shape
        nrow = printing.limit("max_ndoc", max_ndoc, ndoc)
        ncol = printing.limit("max_nfeat", max_nfeat, nfeat)
        lines = [
            f"Document-feature matrix of: {plural(ndoc, 'document')}, {plural(nfeat, 'feature')} "
            f"({_sparsity(self.matrix.nnz, ndoc * nfeat)} sparse) "
            f"and {plural(self.documents.variables.shape[1], 'docvar')}."
        ] * show_summary
        if nrow and ncol:
            columns = self.matrix[:nrow, :ncol].toarray().T.tolist()
            names = self.documents.names[:nrow].to_pylist()
            cells = [printing.sparse_column(column) for column in columns]
            lines += printing.table(("docs", "features"), names, self.features[:ncol], cells)
        if max_ndoc and (ndoc or max_ndoc > 0):
            cuts = ("max_ndoc", ndoc - nrow, "document"), ("max_nfeat", nfeat - ncol, "feature")
            lines += printing.omitted(*cuts)
        return "\n".join(lines)


def _sorted(matrix: sparse.csr_array) -> sparse.csr_array:
    matrix.sort_indices()
    return matrix


def _sparsity(filled: int, cells: int) -> str:
    share = 1 - filled / cells if cells else 0
    if 0 < share < 0.0001:
        return "<0.01%"
    return ">99.99%" if 0.9999 < share < 1 else f"{share:.2%}"


def check_dfm(x: object, name: str = "x") -> Dfm:
    """Check an argument that must be a dfm."""
    return check.instance(name, x, Dfm, "make one with dfm(tokens(...))")


def reported(verb: str, before: Dfm, after: Dfm, verbose: bool) -> Dfm:
    """Return `after`, and if asked, say how a verb changed the size."""
    if verbose:
        was, now = (
            f"{plural(sum(map(bool, x.features)), 'feature')} ({plural(len(x), 'document')})"
            for x in (before, after)
        )
        note(f"{verb}() changed from {was} to {now}")
    return after


@ntoken.register(Dfm)
def _ntoken(x: Dfm) -> "pd.Series[int]":
    return x.documents.series(x.row_sums().astype(np.int64))
