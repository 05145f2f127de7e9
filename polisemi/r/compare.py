"""compare(), which takes each kind of object apart into names, vectors and matrices."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from polisemi._corpus.object import Corpus
from polisemi._dfm.fcm_object import Fcm
from polisemi._dfm.object import Dfm
from polisemi._tokens.object import Tokens
from polisemi._tokens.rows import gather
from polisemi.frames.alignment import as_in_r
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.models.base import Model
from polisemi.objects.base import Described
from polisemi.objects.documents import Documents
from polisemi.objects.equality import same
from polisemi.patterns.dictionary import Dictionary
from polisemi.r.files import serialize
from polisemi.r.mapping.values import RObject
from polisemi.r.mismatches import Findings, Mismatch, Pairing, shown, versus
from polisemi.rng.rstream import RStream
from polisemi.text import strings

TOLERANCE = 1e-9

_SPARSE = "a sparse matrix"
_PROVENANCE = {"call", "version", "rng", "seed"}  # how a model came about, not what it is
_VECTORS = (list, tuple, range, np.ndarray, pd.Series, pd.Index, pd.api.extensions.ExtensionArray)


@dataclass(frozen=True, repr=False)
class Comparison:
    """The result of `compare()`, which is true if the objects are equal.

    Attributes:
        differences: For each `part` that differs, a `summary` and the first `examples`.
        tolerance: The share by which numbers were allowed to differ.
    """

    differences: tuple[Mismatch, ...]
    tolerance: float

    def __bool__(self) -> bool:
        return not self.differences

    def __repr__(self) -> str:
        heading = f"{'Equal' if self else 'Not equal'} (relative tolerance {self.tolerance:g})."
        return "\n".join([heading, *map(str, self.differences)])


@public
def compare(a: object, b: object, *, tolerance: float = TOLERANCE, n: int = 5) -> Comparison:
    """Return whether two objects are equal, and where they first differ. R: `all.equal()`.

    Names, order, docvars, settings and the user's metadata all count. What made an object (the
    versions, and a model's call and seed) does not, nor does the storage of a number or a text.
    Where names differ, the items that both objects have are still compared.

    Args:
        a: A corpus, tokens, dfm, fcm, dictionary, model, table, matrix, vector, list or dict.
        b: Another.
        tolerance: Two numbers are equal if they differ by at most this share of the larger.
        n: How many examples to give of each difference.

    >>> ps.compare(ps.dfm(ps.tokens("tax tax war")), ps.dfm(ps.tokens("tax war")))
    Not equal (relative tolerance 1e-09).
    counts: 1 of 2 cells differs
      "text1", "tax": 2 vs 1
    """
    found = Findings(check.number("tolerance", tolerance, 0, 1), check.integer("n", n, 1))
    return compare_with(found, a, b)


def compare_with(found: Findings, a: object, b: object) -> Comparison:
    """Compare two objects by the rules of `found`."""
    _compare(found, "", a, b)
    return Comparison(tuple(found.found), found.tolerance)


def _compare(found: Findings, part: str, a: Any, b: Any) -> None:
    if a is b or (type(a) is type(b) and isinstance(a, str | int | float) and a == b):
        return
    if all(isinstance(x, np.ndarray) and x.dtype.kind in "iuf" for x in (a, b)) and np.array_equal(
        a, b
    ):
        return  # stm has a matrix for each document, and a table for each is slow
    a, b = _plain(a), _plain(b)
    if _kind(a) != _kind(b):
        found.add(part, found.each("is", _kind(a), _kind(b)))
    elif isinstance(a, Corpus | Tokens | Dfm | Fcm | Dictionary):
        _contents(found, part, a, b)
        _metadata(found, part, a, b)
    elif isinstance(a, Mapping):
        keys, left, right = _names(found, part, "keys", a, b), list(a.values()), list(b.values())
        for key, i, j in zip(keys.names, keys.left, keys.right, strict=True):
            _compare(found, _within(part, key), left[i], right[j])
    elif isinstance(a, pd.DataFrame):
        _tables(found, part, a, b)
    elif isinstance(a, pd.Series):
        alike = _is_numbered(a.index) == _is_numbered(b.index) or not found.needs_names
        by_position = alike and _go_by_position(a.index, b.index)
        labels = (pd.RangeIndex(len(x)) if by_position else x.index for x in (a, b))
        _vectors(found, part, a, b, _names(found, part, "items", *labels))
    elif _kind(a) == _SPARSE:
        rows = _names(found, part, "rows", _axis(a, 0), _axis(b, 0))
        columns = _names(found, part, "columns", _axis(a, 1), _axis(b, 1))
        found.matrices(part, sparse.csr_array(a), sparse.csr_array(b), rows, columns)
    elif isinstance(a, RObject):
        if serialize(a) != serialize(b):
            found.add(part, f"{a} and {b} are not the same in R")
    elif dataclasses.is_dataclass(a):
        ignored = _PROVENANCE if isinstance(a, Model) else ()
        for item in dataclasses.fields(a):
            if item.compare and item.name not in ignored:
                pair = getattr(a, item.name), getattr(b, item.name)
                _compare(found, _within(part, item.name), *pair)
    elif not same(a, b):
        found.add(part, versus(a, b))


def _plain(x: Any) -> Any:
    """Give every kind of vector one form, a Series. As in R, a single value is a vector."""
    if isinstance(x, RStream):
        x = x.state
    elif isinstance(x, pd.Series | pd.DataFrame):
        x = as_in_r(x)
    elif isinstance(x, Model):
        return x.comparable()
    elif isinstance(x, pa.Table | pa.Array | pa.ChunkedArray):
        return x.to_pandas()
    if isinstance(x, np.ndarray) and x.ndim != 1:
        return pd.DataFrame(x, copy=False) if x.ndim == 2 else _plain(list(np.atleast_1d(x)))
    if isinstance(x, list | tuple):
        return pd.Series(np.fromiter(x, dtype=object)).infer_objects()
    if isinstance(x, _VECTORS):
        return pd.Series(x.to_flat_index() if isinstance(x, pd.Index) else x, copy=False)
    return pd.Series([x]) if x is not None and pd.api.types.is_scalar(x) else x


def _kind(x: Any) -> str:
    if x is None:
        return "None"
    if isinstance(x, Mapping) and not isinstance(x, Dictionary):
        return "a dict"
    if sparse.issparse(x):
        return _SPARSE
    name = type(x).__name__
    plain = {"Series": "a vector", "DataFrame": "a table", "Fcm": "an Fcm", "Tokens": "Tokens"}
    return plain.get(name, f"{'an' if name.startswith(('Lda', 'R')) else 'a'} {name}")


def _within(part: str, name: object) -> str:
    return f"{part}.{name}" if part else str(name)


def _names(found: Findings, part: str, what: str, a: Any, b: Any) -> Pairing:
    return found.pair(f"{part} {what}".strip(), _as_index(a), _as_index(b))


def _is_numbered(index: pd.Index[Any]) -> bool:
    return index.name is None and index.dtype.kind in "iu"


def _go_by_position(a: pd.Index[Any], b: pd.Index[Any]) -> bool:
    """Tell whether labels differ only as pandas and R label the same rows.

    pandas has names where R has row numbers, and counts the rows that a filter left from 0.
    """
    if len(a) != len(b) or a.equals(b):
        return False
    if not (_is_numbered(a) and _is_numbered(b)):
        return _is_numbered(a) or _is_numbered(b)
    counts = pd.RangeIndex(len(a))
    if a.sort_values().equals(b.sort_values()):  # the same rows, in another order
        return False
    return any(x.equals(counts) or x.equals(y + 1) for x, y in ((a, b), (b, a)))


def _as_index(names: Any) -> Any:
    if isinstance(names, tuple):  # of features or types
        return strings.to_index(strings.from_python(names))
    return names if isinstance(names, pd.Index) else pd.Index(list(names), tupleize_cols=False)


def _axis(matrix: Any, axis: int) -> Any:
    """Return the names that a sparse matrix had in R, or else its positions."""
    return getattr(matrix, "dimnames", (None, None))[axis] or pd.RangeIndex(matrix.shape[axis])


def _vectors(found: Findings, part: str, a: Any, b: Any, pairs: Pairing) -> None:
    if any(x.dtype == object and not all(map(pd.api.types.is_scalar, x)) for x in (a, b)):
        for k, (i, j) in enumerate(zip(pairs.left, pairs.right, strict=True)):
            _compare(found, f"{part}[{pairs.label(k)}]", a.iloc[i], b.iloc[j])
    else:
        found.vectors(part, a, b, pairs)


def _tables(found: Findings, part: str, a: Any, b: Any, rows: Pairing | None = None) -> None:
    is_matrix = rows is None and all(kind == np.float64 for x in (a, b) for kind in set(x.dtypes))
    if rows is None:
        by_position = _go_by_position(a.index, b.index)
        labels = (pd.RangeIndex(len(x)) if by_position else x.index for x in (a, b))
        rows = _names(found, part, "rows", *labels)
    columns = _names(found, part, "columns", a.columns, b.columns)
    if is_matrix:
        found.matrices(part, a.to_numpy(), b.to_numpy(), rows, columns)
        return
    for name, i, j in zip(columns.names, columns.left, columns.right, strict=True):
        _vectors(found, _within(part, name), a.iloc[:, i], b.iloc[:, j], rows)


def _contents(found: Findings, part: str, a: Any, b: Any) -> None:
    if isinstance(a, Dictionary):
        _compare(found, part, a.root.plain(), b.root.plain())
        return
    if isinstance(a, Fcm):
        rows = _names(found, part, "rows", a.row_features, b.row_features)
    else:
        rows = _names(found, part, "documents", a.documents.name_index, b.documents.name_index)
    if isinstance(a, Corpus):
        texts = (pd.Series(x.texts, dtype=strings.PANDAS_STRING) for x in (a, b))
        found.vectors(_within(part, "texts"), next(texts), next(texts), rows, "document")
    elif isinstance(a, Tokens):
        _tokens(found, part, a, b, rows)
    else:
        columns = _names(found, part, "features", a.features, b.features)
        found.matrices(_within(part, "counts"), a.matrix, b.matrix, rows, columns)
    if not isinstance(a, Fcm):
        _docvars(found, part, a.documents, b.documents, rows)


def _tokens(found: Findings, part: str, a: Tokens, b: Tokens, rows: Pairing) -> None:
    _names(found, part, "types", a.types, b.types)
    codes, words = pd.factorize(np.array(["", *a.types, "", *b.types], dtype=object))
    tables = np.split(codes.astype(np.int32), [len(a.types) + 1])

    def picked(side: int, which: Any) -> tuple[Any, Any]:
        x, at = (a, rows.left[which]) if side == 0 else (b, rows.right[which])
        ids, offsets = gather(x.ids, x.offsets[at], x.offsets[at + 1])
        return tables[side][ids], offsets

    differs = np.diff(a.offsets)[rows.left] != np.diff(b.offsets)[rows.right]
    even = np.flatnonzero(~differs)
    (left, offsets), (right, _) = picked(0, even), picked(1, even)
    differs[even[np.searchsorted(offsets, np.flatnonzero(left != right), "right") - 1]] = True

    def example(row: int) -> str:
        ours, theirs = (picked(side, [row])[0] for side in (0, 1))
        shared = min(len(ours), len(theirs))
        at = int(np.append(ours[:shared] != theirs[:shared], True).argmax())
        one, other = (shown(words[x[at]]) if at < len(x) else "the end" for x in (ours, theirs))
        return f"{rows.label(row)}, token {at + 1:,}: {one} vs {other}"

    found.count(_within(part, "tokens"), "document", np.flatnonzero(differs), len(differs), example)


def _docvars(found: Findings, part: str, a: Documents, b: Documents, rows: Pairing) -> None:
    # A document that is its own original has been reported by its name.
    if not all(x.names.equals(x.id_levels.take(x.id_codes)) for x in (a, b)):
        ids = (pd.Series(strings.to_index(x.id_levels.take(x.id_codes))) for x in (a, b))
        found.vectors(_within(part, "docid"), next(ids), next(ids), rows)
    found.vectors(_within(part, "segid"), pd.Series(a.segments), pd.Series(b.segments), rows)
    _tables(found, _within(part, "docvars"), a.variables, b.variables, rows)


def _metadata(found: Findings, part: str, a: Described, b: Described) -> None:
    one, other = a.metadata, b.metadata
    settings = "settings", _given(one.object), _given(other.object)
    for name, left, right in settings, ("meta", one.user, other.user):
        for key in left | right:
            _compare(found, _within(part, f"{name}.{key}"), left.get(key), right.get(key))


def _given(settings: Any) -> Any:
    """Drop the settings that are None, which R sometimes lists and sometimes leaves out."""
    if not isinstance(settings, dict):
        return settings
    return {key: _given(value) for key, value in settings.items() if value is not None}
