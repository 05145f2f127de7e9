"""Where two lists of names, two vectors or two matrices differ."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Flags, Positions
from polisemi.interface.messages import listing, plural

_LONGEST = 60  # characters of a value that are shown


@dataclass(frozen=True)
class Mismatch:
    """One part of two objects that differs, with the first places where it does."""

    part: str
    summary: str
    examples: tuple[str, ...] = ()

    def __str__(self) -> str:
        heading = f"{self.part}: {self.summary}" if self.part else self.summary
        return "\n  ".join([heading, *self.examples])


@dataclass(frozen=True)
class Pairing:
    """The positions of the items that two objects share, and their names."""

    left: Positions
    right: Positions
    names: "pd.Index[Any]"

    def label(self, i: int) -> str:
        """Return the name of one pair."""
        return shown(self.names[i])


@dataclass
class Findings:
    """Collects mismatches, each with up to `n` examples.

    `tolerance` is a share of the larger of two numbers or, with `of_largest`, of the largest in
    their vector or column. `sides` are what the two objects are called. With `needs_names` off,
    a vector that has no names is compared by position with one that has.
    """

    tolerance: float
    n: int
    of_largest: bool = False
    sides: tuple[str, str] = ("a", "b")
    needs_names: bool = True
    found: list[Mismatch] = field(default_factory=list)

    def add(self, part: str, summary: str, examples: Sequence[str] = ()) -> None:
        """Record a mismatch."""
        self.found.append(Mismatch(part, summary, tuple(examples[: self.n])))

    def each(self, verb: str, a: object, b: object) -> str:
        """Say what each side is, has or holds."""
        return f"{self.sides[0]} {verb} {a} and {self.sides[1]} {verb} {b}"

    def count(
        self, part: str, noun: str, places: Positions, total: int, example: Callable[[int], str]
    ) -> None:
        """Record that the items at `places`, if there are any, differ."""
        if len(places):
            summary = f"{len(places):,} of {plural(total, noun)} differ{'s' * (len(places) == 1)}"
            self.add(part, summary, [example(i) for i in places[: self.n].tolist()])

    def pair(self, part: str, a: Any, b: Any) -> Pairing:
        """Compare two lists of names, and pair their items by name or else by position."""
        a, b = pd.Index(a).to_flat_index(), pd.Index(b).to_flat_index()
        leading = np.arange(min(len(a), len(b)))
        if a.equals(b) or not (len(a) or len(b)):
            return Pairing(leading, leading, a)
        in_b, in_a = b.unique().get_indexer(a), a.unique().get_indexer(b)
        extras = dict(zip(self.sides, (a[in_b < 0], b[in_a < 0]), strict=True))
        lines = [f"only in {k}: {listing(v, self.n)}" for k, v in extras.items() if len(v)]
        changed = self.unequal(a[leading], b[leading])
        if len(a) != len(b):
            summary = self.each("has", f"{len(a):,}", f"{len(b):,}")
        else:
            summary = "the names differ" if lines else "the order differs"
        if not lines:
            moved = np.flatnonzero(changed)[: self.n].tolist()
            lines = [f"at {i}: {versus(a[i], b[i])}" for i in moved]
        self.found.append(Mismatch(part, summary, tuple(lines)))

        renamed = len(a) == len(b) and (in_b[changed] < 0).all()
        if renamed or not (a.is_unique and b.is_unique):
            return Pairing(leading, leading, a[leading])
        left = np.flatnonzero(in_b >= 0)
        return Pairing(left, in_b[left], a[left])

    def unequal(self, a: Any, b: Any) -> Flags:
        """Tell which items differ. Missing values equal each other."""
        if isinstance(a, np.ndarray) and a.dtype == getattr(b, "dtype", None) == np.float64:
            return self._apart(a, b)
        a, b = (pd.Series(x, copy=False).reset_index(drop=True).infer_objects() for x in (a, b))
        kinds = {a.dtype.kind, b.dtype.kind}
        if "f" in kinds and kinds <= set("iuf"):
            return self._apart(*(x.to_numpy(np.float64, na_value=np.nan) for x in (a, b)))
        missing, also = a.isna().to_numpy(), b.isna().to_numpy()
        known, result = ~(missing | also), missing != also
        if a.dtype != b.dtype or a.dtype == "category":
            a, b = a.astype(object), b.astype(object)
        result[known] = (a[known] != b[known]).to_numpy(bool)
        return np.asarray(result)

    def _apart(self, a: Any, b: Any) -> Flags:
        with np.errstate(all="ignore"):
            gap, size = abs(a - b), np.maximum(abs(a), abs(b))
            if self.of_largest:
                size = size.max(axis=0, where=np.isfinite(size), initial=0)
            near = (gap <= self.tolerance * size) & (gap < np.inf)
        return np.asarray(~(near | (a == b) | (np.isnan(a) & np.isnan(b))))

    def vectors(self, part: str, a: Any, b: Any, pairs: Pairing, noun: str = "value") -> None:
        """Compare the paired items of two Series."""
        a, b = a.iloc[pairs.left], b.iloc[pairs.right]
        if a.dtype not in ("category", object) and a.array.equals(b.array):
            return
        kinds = _kind(a), _kind(b)
        if kinds[0] != kinds[1] and all(kinds):
            self.add(part, self.each("holds", *kinds))
        elif a.dtype == "category" and b.dtype == "category":
            self.pair(f"{part} levels".strip(), a.cat.categories, b.cat.categories)

        def example(i: int) -> str:
            return f"{pairs.label(i)}: {versus(a.iloc[i], b.iloc[i])}"

        places = np.flatnonzero(self.unequal(a, b))
        if len(places) and pairs.names.equals(pd.RangeIndex(1)):
            self.add(part, versus(a.iloc[0], b.iloc[0]))
        else:
            self.count(part, noun, places, len(a), example)

    def matrices(self, part: str, a: Any, b: Any, rows: Pairing, columns: Pairing) -> None:
        """Compare the paired cells of two numeric matrices, both dense or both CSR."""
        a, b = _picked(a, rows.left, columns.left), _picked(b, rows.right, columns.right)
        width = a.shape[1]
        places = np.concatenate([np.empty(0, np.int64), *self._cells(a, b)])

        def example(place: int) -> str:
            i, j = divmod(place, width)
            return f"{rows.label(i)}, {columns.label(j)}: {versus(a[i, j], b[i, j])}"

        self.count(part, "cell", places, a.shape[0] * width, example)

    def _cells(self, a: Any, b: Any) -> Iterator[Positions]:
        """Yield the flat positions of the cells that differ, row by row."""
        width = a.shape[1]
        if isinstance(a, np.ndarray):
            step = max(1, len(a) if self.of_largest else 2**20 // max(1, width))
            for top in range(0, len(a), step):
                block = self._apart(a[top : top + step], b[top : top + step])
                yield np.flatnonzero(block) + top * width
            return
        i, j = (a != b).nonzero()
        if len(i):
            yield np.sort((i.astype(np.int64) * width + j)[self._apart(a[i, j], b[i, j])])


def _picked(matrix: Any, rows: Positions, columns: Positions) -> Any:
    if not np.array_equal(rows, np.arange(matrix.shape[0])):
        matrix = matrix[rows]
    if not np.array_equal(columns, np.arange(matrix.shape[1])):
        matrix = matrix[:, columns]
    return matrix.astype(np.float64, copy=False)


def _kind(column: "pd.Series[Any]") -> str:
    """Name what a column holds, whatever its storage. With no values, it could be anything."""
    if column.dtype == "category":
        return "ordered categories" if column.cat.ordered else "categories"
    if column.isna().all():
        return ""
    kind = pd.api.types.infer_dtype(column)
    if kind in ("integer", "floating", "mixed-integer-float"):
        return "numbers"
    if kind.startswith("datetime"):
        return f"times in {getattr(column.dropna().iloc[0], 'tzinfo', None) or 'no zone'}"
    return {"string": "text", "boolean": "True or False"}.get(kind, f"{kind} values")


def shown(value: Any) -> str:
    """Spell a name or a value briefly."""
    if isinstance(value, str):
        return f'"{repr(str(value[:_LONGEST]))[1:-1]}{"..." * (len(value) > _LONGEST)}"'
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return "missing"
    return str(value).removesuffix(".0")[:_LONGEST]


def versus(a: Any, b: Any) -> str:
    """Spell two values that differ. Long texts are shown from just before they part."""
    if isinstance(a, str) and isinstance(b, str):
        shared = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), None)
        shared = min(len(a), len(b)) if shared is None else shared
        if shared > _LONGEST // 2:
            a, b = (f"...{text[shared - _LONGEST // 3 :]}" for text in (a, b))
    return f"{shown(a)} vs {shown(b)}"
