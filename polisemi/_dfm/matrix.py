"""What Dfm and Fcm share: a sparse matrix whose columns are features."""

import operator
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import ArrayLike
from scipy import sparse

import polisemi
from polisemi._dfm.arithmetic import Operation, combined
from polisemi._dfm.cells import NOWHERE, in_column_order, moved
from polisemi._dfm.checks import checked_sparse
from polisemi._dfm.rows import Rows, per_row
from polisemi._dfm.totals import column_sums
from polisemi.compute.arrays import Floats, Positions, items_at
from polisemi.display import notebook, printing
from polisemi.frames.alignment import has_names, reordering
from polisemi.interface import check
from polisemi.interface.calls import register
from polisemi.interface.messages import listing, plural
from polisemi.interface.types import OneOrMore, Picks
from polisemi.objects.base import Described, MadeOfWords
from polisemi.objects.documents import Documents
from polisemi.objects.equality import is_plain, same
from polisemi.objects.generics import as_matrix
from polisemi.objects.indexing import positions
from polisemi.text import strings
from polisemi.text.strings import Strings

# What SciPy does between two sparse matrices without making either dense.
_OPERATORS: dict[np.ufunc, Operation] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.less: operator.lt,
    np.greater: operator.gt,
}


def _operator[M: FeatureMatrix](
    operation: Operation, *, reflected: bool = False
) -> Callable[[M, Any], M]:
    def method(x: M, other: Any) -> M:
        return replace(x, matrix=combined(operation, x.matrix, _operand(x, other), reflected))

    return method


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FeatureMatrix(MadeOfWords):
    """A SciPy CSR array of float64 with sorted indices, and the names of its columns.

    `+ - * / **` and `< <= > >= == != & |` work cell by cell, with a number, a vector or a matrix.
    As in R, a vector has a value for each row. Comparisons give 1 and 0. Only between two of these
    objects do `==` and `!=` compare the whole.
    """

    matrix: sparse.csr_array
    features: tuple[str, ...]

    def __post_init__(self) -> None:
        # SciPy sorts a matrix in place when it needs to, which it cannot do once that is locked.
        if not (matrix := vars(self)["matrix"]).has_canonical_format:
            vars(self)["matrix"] = matrix = matrix.copy()
            matrix.sum_duplicates()

    @property
    @abstractmethod
    def rows(self) -> Documents:
        """The rows, described as documents."""

    @abstractmethod
    def take(self, rows: Picks) -> Self:
        """Pick rows by position, name or mask."""

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns. R: `dim(x)`."""
        return vars(self)["matrix"].shape[0], len(self.features)

    def size_in_words(self) -> str:
        return (
            f"{plural(sum(map(bool, self.features)), 'feature')} ({plural(len(self), 'document')})"
        )

    @property
    def T(self) -> Self:
        """The matrix with rows and columns swapped. R: `t(x)`."""
        # The public namespace loads the verb on first use, so this makes no circle of imports.
        return cast("Self", polisemi.t(cast("Any", self)))

    def row_sums(self) -> Floats:
        """Return each row's total."""
        return per_row(self.matrix, Rows.sums)

    def column_sums(self) -> Floats:
        """Return each feature's total."""
        return column_sums(self.matrix)

    @cached_property
    def column_names(self) -> Strings:
        """The features, as an Arrow array."""
        return strings.from_python(self.features)

    @property
    def feature_index(self) -> "pd.Index[str]":
        """The features, as labels for pandas."""
        return strings.to_index(self.column_names)

    def by_feature(self, values: ArrayLike) -> "pd.Series[Any]":
        """Label one value for each feature."""
        return pd.Series(values, index=self.feature_index)

    def to_pandas(self) -> pd.DataFrame:
        """Return the matrix as a dense DataFrame. R: `as.matrix(x)`."""
        return pd.DataFrame(np.asarray(self), self.rows.index, self.feature_index, copy=False)

    def take_features(self, columns: Positions) -> Self:
        """Return the features at these positions."""
        if np.array_equal(columns, np.arange(self.shape[1])):
            return self
        features = items_at(self.features, columns)
        return self._from_columns(columns, features)

    def sum_features(self, sources: ArrayLike, targets: ArrayLike, features: Sequence[str]) -> Self:
        """Return new `features`, to whose column `targets[i]` the column `sources[i]` is added."""
        sources, targets = np.asarray(sources, dtype=np.int32), np.asarray(targets, dtype=np.int32)
        column_of = np.full(self.shape[1], NOWHERE)
        column_of[sources] = targets
        if np.count_nonzero(column_of != NOWHERE) == len(sources):
            matrix = moved(self.matrix, column_of, len(features), zeros=False)
        else:  # some column goes to several
            used, sources = np.unique(sources, return_inverse=True)
            column_of[used] = np.arange(len(used))
            shape = len(used), len(features)
            adder = sparse.csr_array((np.ones(len(sources)), (sources, targets)), shape=shape)
            matrix = in_column_order(moved(self.matrix, column_of, len(used)) @ adder)
        return replace(self, matrix=matrix, features=tuple(features))

    def match_features(self, features: Sequence[str]) -> Self:
        """Return exactly these features, with zeros for those that are new."""
        if tuple(features) == self.features:
            return self
        found = pc.index_in(strings.from_python(features), self.column_names)
        return self._from_columns(found.fill_null(self.shape[1]).to_numpy(), tuple(features))

    def _from_columns(self, columns: Positions, features: tuple[str, ...]) -> Self:
        """Return these columns, in which the one past the last stands for a column of zeros."""
        nrow, ncol = self.shape
        matrix = self.matrix
        cells = matrix.data, matrix.indices, matrix.indptr
        if np.array_equal(columns, np.arange(max(ncol, len(columns))).clip(max=ncol)):
            matrix = sparse.csr_array(cells, shape=(nrow, len(columns)))
            matrix.has_canonical_format = True
        elif np.bincount(columns)[:ncol].max(initial=0) > 1:
            matrix = in_column_order(sparse.csr_array(cells, shape=(nrow, ncol + 1))[:, columns])
        else:
            column_of = np.full(ncol + 1, NOWHERE)
            column_of[columns] = np.arange(len(columns))
            matrix = moved(matrix, column_of[:ncol], len(columns))
        return replace(self, matrix=matrix, features=features)

    def __getitem__(self, key: Any) -> Self:
        if not isinstance(key, tuple):
            return self.take(key)
        if len(key) != 2:
            raise IndexError(
                f"a matrix has two dimensions, got {len(key)}: put positions in a list"
            )
        rows, columns = (slice(None) if part is Ellipsis else part for part in key)
        picked = self if isinstance(rows, slice) and rows == slice(None) else self.take(rows)
        if isinstance(columns, pd.Series) and columns.dtype.kind == "b":
            order = reordering(self.feature_index, columns.index, "the mask")
            columns = columns if order is None else columns.take(order)
        return picked.take_features(positions(columns, self.column_names, "feature"))

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.asarray(self.matrix.toarray(), dtype=dtype)

    def __eq__(self, other: object) -> Any:
        if is_plain(other) or sparse.issparse(other):
            return _operator(operator.eq)(self, other)
        return (
            isinstance(other, type(self))
            and (self.features, self.rows, self.metadata)
            == (other.features, other.rows, other.metadata)
            and same(self.matrix, other.matrix)
        )

    def __ne__(self, other: object) -> Any:
        if is_plain(other) or sparse.issparse(other):
            return _operator(operator.ne)(self, other)
        return not self == other

    def __bool__(self) -> bool:
        raise TypeError(
            "a matrix is neither true nor false: test x.max() or x.sum() for its cells, or len(x) "
            "for its rows. For 0 < x < 3, write (x > 0) & (x < 3)"
        )

    # pandas leaves an operator to the operand of the higher priority.
    __pandas_priority__ = 5000
    __add__ = __radd__ = _operator(operator.add)
    __mul__ = __rmul__ = _operator(operator.mul)
    __sub__, __rsub__ = _operator(operator.sub), _operator(operator.sub, reflected=True)
    __pow__, __rpow__ = _operator(operator.pow), _operator(operator.pow, reflected=True)
    __truediv__ = _operator(operator.truediv)
    __rtruediv__ = _operator(operator.truediv, reflected=True)
    __lt__, __le__ = _operator(operator.lt), _operator(operator.le)
    __gt__, __ge__ = _operator(operator.gt), _operator(operator.ge)
    __and__ = __rand__ = _operator(np.logical_and)
    __or__ = __ror__ = _operator(np.logical_or)

    # Python would go through the rows, so that the built-in sum() and max() gave nonsense.
    __iter__ = __reversed__ = None

    def __neg__(self) -> Self:
        return replace(self, matrix=-self.matrix)

    def __abs__(self) -> Self:
        return replace(self, matrix=abs(self.matrix))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        """Keep the names, and the zeros unstored, in `np.log1p(x)` and the like."""
        if method != "__call__" or options or ufunc.nout > 1 or ufunc.signature:
            dense = (np.asarray(i) if isinstance(i, FeatureMatrix) else i for i in inputs)
            return getattr(ufunc, method)(*dense, **options)
        if len(inputs) == 1:
            return _operator(lambda values, _: ufunc(values))(self, 0)
        reflected = inputs[0] is not self
        operation = _OPERATORS.get(ufunc, ufunc)
        return _operator(operation, reflected=reflected)(self, inputs[0 if reflected else 1])

    def round(self, decimals: int | None = 0, out: None = None) -> Self:
        """Return the matrix with its values rounded. R: `round(x, digits)`."""
        return _operator(lambda values, _: np.round(values, decimals or 0))(self, 0)

    __round__ = round

    def sum(self, axis: int | None = None, **options: object) -> Any:
        """Return the total of all cells, or along an axis. R: `sum(x)`."""
        return self._along("sum", axis, options)

    def mean(self, axis: int | None = None, **options: object) -> Any:
        """Return the mean of all cells, zeros included, or along an axis. R: `mean(x)`."""
        return self.sum(axis, **options) / (
            np.prod(self.shape) if axis is None else self.shape[axis]
        )

    def max(self, axis: int | None = None, **options: object) -> Any:
        """Return the largest cell, or the largest along an axis. R: `max(x)`."""
        return self._along("max", axis, options)

    def min(self, axis: int | None = None, **options: object) -> Any:
        """Return the smallest cell, or the smallest along an axis. R: `min(x)`."""
        return self._along("min", axis, options)

    def _along(self, name: str, axis: int | None, options: dict[str, object]) -> Any:
        values = getattr(self.matrix, name)(axis, **options)
        return values.toarray() if sparse.issparse(values) else values

    def with_featnames(self, features: OneOrMore[str]) -> Self:
        """Rename the features. R: `colnames(x) <- value`."""
        names = check.texts("features", features)
        if len(names) != self.shape[1]:
            raise ValueError(
                f"features must be {plural(self.shape[1], 'name')}, got {len(names):,}"
            )
        return replace(self, features=tuple(map(str, names)))

    def _repr_html_(self) -> str:
        corner = self.matrix[: notebook.ROWS, : notebook.COLUMNS].toarray()
        columns: list[notebook.Column] = [("", self.rows.names[: len(corner)].to_pylist(), "start")]
        for name, values in zip(self.features, corner.T, strict=False):
            columns.append((name, [f"{value:.7g}" for value in values], "end"))
        rows, features = np.subtract(self.shape, corner.shape)
        return notebook.table(self.format().partition("\n")[0], columns, row=rows, feature=features)

    def _corner(self, title: str, nrow: int, ncol: int) -> list[str]:
        """Return the lines that show the first rows and columns."""
        if not (nrow and ncol):
            return []
        top = self.take(slice(nrow))
        cells = list(map(printing.sparse_column, top.matrix[:, :ncol].toarray().T.tolist()))
        names = top.rows.names.to_pylist()
        return printing.table((title, "features"), names, self.features[:ncol], cells)


def _operand(x: FeatureMatrix, other: Any) -> Any:
    """Return a sparse matrix of the same shape as `x`, or a 2-D array that broadcasts to it."""
    if is_ours := isinstance(other, FeatureMatrix):
        other = _in_order(x, other.matrix, other.rows.index, other.feature_index)
    elif isinstance(other, pd.DataFrame):
        other = _in_order(x, other.to_numpy(), other.index, other.columns)
    elif isinstance(other, Described):
        raise TypeError(f"arithmetic on a matrix needs numbers, got {check.shown(other)}")
    elif isinstance(other, pd.Series) and len(other) == len(x):
        if (
            len(x)
            and _all_in(other.index, x.column_names)
            and not _all_in(other.index, x.rows.names)
        ):
            raise ValueError(
                "the vector is labelled by feature, but would go down the rows: to apply it along "
                "the features, call .to_frame().T on it"
            )
        other = x.rows.column("the vector", other)
    is_sparse = sparse.issparse(other)
    values: Any = other if is_sparse else np.asarray(other)
    if values.dtype.kind not in "biuf":
        raise TypeError(f"arithmetic on a matrix needs numbers, got {check.shown(other)}")
    nrow, ncol = x.shape
    shapes = [x.shape]
    if not is_sparse:
        shapes += [(1, 1), (nrow, 1), (1, ncol)]
        if values.ndim < 2:
            whole = values.size == nrow * ncol and nrow > 1
            values = values.reshape(x.shape if whole else (values.size, 1), order="F")
    if values.shape not in shapes:
        raise ValueError(
            f"cannot combine {nrow:,} x {ncol:,} cells with shape {np.shape(other)}: a vector "
            f"goes down the rows, and an array of shape (1, {ncol}) along the features"
        )
    if is_sparse and not is_ours:
        return checked_sparse(values)
    return values.astype(np.float64, copy=False)


def _all_in(index: "pd.Index[Any]", names: Strings) -> bool:
    return has_names(index) and bool(index.isin(strings.to_index(names)).all())


def _in_order(x: FeatureMatrix, cells: Any, rows: Any, columns: Any) -> Any:
    """Put the rows and columns that have the names of those of `x` into their order."""
    features = strings.to_index(x.column_names)
    if (order := reordering(x.rows.index, rows, "the other matrix")) is not None:
        cells = cells[order]
    if (order := reordering(features, columns, "the other matrix")) is not None:
        return cells[:, order]
    comparable = len(columns) == len(features) and has_names(columns)
    if comparable and len(astray := columns[(columns != features) & columns.isin(features)]):
        raise ValueError(
            f"the matrices have {listing(astray, 3)} in different columns: "
            "give them the same features with dfm_match()"
        )
    return cells


def check_matrix(x: object) -> FeatureMatrix:
    """Check an argument that must be a dfm or an fcm."""
    if not check.is_kind(x, FeatureMatrix):
        raise TypeError(
            f"x must be a Dfm or an Fcm object, got {check.shown(x)}: see dfm() and fcm()"
        )
    return cast("FeatureMatrix", x)


@register(as_matrix, FeatureMatrix)
def _as_matrix(x: FeatureMatrix) -> pd.DataFrame:
    return x.to_pandas()
