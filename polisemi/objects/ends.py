"""head() and tail()."""

import math
from collections.abc import Sized
from typing import Any, cast

import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import R, public


@public
def head(x: R, n: float = 6) -> R:
    """Return the first documents, keys, rows or items. R: `head()`.

    Args:
        x: A corpus, tokens, dfm, fcm or dictionary, or a table, Series, list or dict.
        n: How many to keep. A negative number leaves out that many from the end.

    >>> ps.docnames(ps.head(ps.data_corpus_inaugural, 2))
    ['1789-Washington', '1793-Washington']
    """
    return cast("R", _sliced(x, slice(leading(n, _length(x)))))


@public
def tail(x: R, n: float = 6) -> R:
    """Return the last documents, keys, rows or items. R: `tail()`.

    Args:
        x: A corpus, tokens, dfm, fcm or dictionary, or a table, Series, list or dict.
        n: How many to keep. A negative number leaves out that many from the start.

    >>> ps.docnames(ps.tail(ps.data_corpus_inaugural, 2))
    ['2021-Biden', '2025-Trump']
    """
    total = _length(x)
    return cast("R", _sliced(x, slice(total - leading(n, total), total)))


def leading(n: float, total: int) -> int:
    """Return how many of `total` items R's `head(x, n)` keeps."""
    size = math.trunc(max(-total, min(check.number("n", n), total)))
    return total + size if n < 0 else size


def _length(x: object) -> int:
    if isinstance(x, str) or not (isinstance(x, Sized) and hasattr(x, "__getitem__")):
        raise TypeError(f"x must have documents, keys, rows or items, got {check.shown(x)}")
    return len(x)


def _sliced(x: Any, part: slice) -> Any:
    if isinstance(x, dict):
        return dict(list(x.items())[part])
    return x.iloc[part] if isinstance(x, pd.DataFrame | pd.Series) else x[part]
