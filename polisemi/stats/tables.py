"""What the tables of the textstat_* functions share."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from polisemi._corpus.object import Corpus
from polisemi._dfm.checks import is_all_zero
from polisemi._dfm.object import Dfm, check_dfm
from polisemi._tokens.filters import Filters
from polisemi.compute.arrays import Flags, Floats, Positions
from polisemi.frames.tables import classed, table_of
from polisemi.interface import check
from polisemi.interface.types import OneOrMore
from polisemi.objects.documents import Documents
from polisemi.objects.indexing import positions
from polisemi.text import strings
from polisemi.text.strings import Strings

type Picks = OneOrMore[str | int | bool]
"""Names, positions that count from 1, or a mask."""


class Vocabulary(tuple[str, ...]):
    """Words among a table's attributes, which pandas would otherwise copy at every operation."""

    __slots__ = ()

    def __deepcopy__(self, memo: object) -> Self:
        return self


def textstat(kind: str, columns: dict[str, Any], **attributes: Any) -> pd.DataFrame:
    """Make a table of R's classes `kind` and "textstat"."""
    return classed(table_of(columns), kind, "textstat", **attributes)


def by_document(documents: Documents, columns: dict[str, Any]) -> pd.DataFrame:
    """Make a table with a row for each document, whose first column has their names."""
    return documents.table(table_of({"document": documents.names} | columns))


def best_first(scores: Floats, names: Strings) -> Positions:
    """Order by falling score with NaN last, and then by name in code points."""
    keys = [("score", "descending"), ("name", "ascending")]
    order = pc.sort_indices(pa.table({"score": scores, "name": names}), sort_keys=keys)
    return np.asarray(order, dtype=np.int64)


def check_filled(x: object) -> Dfm:
    """Check for a dfm that has something to count."""
    checked = check_dfm(x)
    if is_all_zero(checked.matrix):
        raise ValueError("the dfm has only zeros: check what earlier steps removed")
    return checked


def check_no_tfidf(x: Dfm, fix: str) -> None:
    """Check for a dfm whose documents can be added up."""
    if x.metadata.object["weight_df"]["scheme"] != "unary":
        raise ValueError(f"the dfm is weighted by document frequency: {fix}")


def picked(name: str, value: Picks, names: Strings, noun: str) -> Positions:
    """Resolve an argument that holds names, a mask, or positions that count from 1."""
    if isinstance(value, np.ndarray) and value.dtype == np.bool_:
        return positions(value, names, noun)
    items = check.vector(value)
    if pd.api.types.infer_dtype(items) in ("integer", "floating", "mixed-integer-float"):
        items = [check.integer(name, item, 1, len(names)) - 1 for item in items]
    return positions(items, names, noun)


def of_kinds(
    words: Sequence[str],
    *,
    punct: bool = False,
    symbols: bool = False,
    numbers: bool = False,
    url: bool = False,
) -> Flags:
    """Flag the words that `tokens()` would remove with these options."""
    filters = Filters(
        punct, symbols, numbers, url, remove_separators=False, padding=False, normalize=False
    )
    return np.array([word is None for word in filters.apply(words)], dtype=np.bool_)


def check_base(name: str, value: object) -> float:
    """Check for the base of a logarithm."""
    if (base := check.number(name, value, 0)) in (0, 1, np.inf):
        raise ValueError(f"{name} must be a finite number above 0 and not 1, got {base:g}")
    return base


def plain_texts(x: Any) -> tuple[Strings, "pd.Index[Any]"]:
    """Return strings or a corpus's texts, and their labels. A missing one is empty."""
    if isinstance(x, Corpus):
        return x.texts, x.documents.index
    column = pd.Series(x if isinstance(x, Mapping | pd.Series) else check.vector(x))
    if column.dtype != strings.PANDAS_STRING:
        check.texts("x", column.dropna())
    return strings.from_pandas(column.astype(strings.PANDAS_STRING)).fill_null(""), column.index
