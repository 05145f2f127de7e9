"""types(), concatenator(), ntoken() and ntype()."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi._tokens.coerce import as_tokens
from polisemi._tokens.create import tokens
from polisemi._tokens.object import Tokens, check_tokens
from polisemi.compute.arrays import Ids, Offsets, Positions
from polisemi.compute.jit import linear_kernel
from polisemi.frames.tables import has_class
from polisemi.interface.calls import forwards_to, generic, public


@public
def types(x: Tokens) -> list[str]:
    """Return the distinct tokens, in order of first use. R: `types()`.

    >>> ps.types(ps.tokens("to be or not to be"))
    ['to', 'be', 'or', 'not']
    """
    return list(check_tokens(x).types)


@public
def concatenator(x: Tokens) -> str:
    """Return what joins the words of a compound. R: `concatenator()` and `concat()`.

    >>> ps.concatenator(ps.tokens("Tax less", concatenator="+"))
    '+'
    """
    return check_tokens(x).concatenator


@generic
def ntoken(x: Any, **options: Any) -> "pd.Series[int]":
    """Return the number of tokens in each document. R: `ntoken()`.

    Args:
        x: Tokens, a Dfm, spacyr's table, or texts to tokenize first.
        remove_padding: For tokens, do not count padding.
        **options: Options of `tokens()`, applied before counting.

    >>> ps.ntoken(ps.tokens({"a": "Tax less."}), remove_punct=True).to_dict()
    {'a': 2}
    """
    remove_padding = options.pop("remove_padding", False)
    return ntoken(_tokenized(x, options), remove_padding=remove_padding)


@ntoken.register(Tokens)
@forwards_to(tokens)
def _ntoken(x: Tokens, *, remove_padding: bool = False, **options: Any) -> "pd.Series[int]":
    if options:
        x = tokens(x, **options)
    counts = np.diff(x.offsets)
    if remove_padding:
        counts -= np.diff(np.searchsorted(np.flatnonzero(x.ids == 0), x.offsets))
    return x.documents.series(counts)


@generic
def ntype(x: Any, **options: Any) -> "pd.Series[int]":
    """Return the number of distinct tokens in each document. R: `ntype()`.

    Args:
        x: Tokens, a Dfm, spacyr's table, or texts to tokenize first.
        remove_padding: Do not count padding as a type.
        **options: Options of `tokens()`, applied before counting.

    >>> ps.ntype(ps.tokens({"a": "to be or not to be"})).to_dict()
    {'a': 4}
    """
    remove_padding = options.pop("remove_padding", False)
    return ntype(_tokenized(x, options), remove_padding=remove_padding)


@ntype.register(Tokens)
@forwards_to(tokens)
def _ntype(x: Tokens, *, remove_padding: bool = False, **options: Any) -> "pd.Series[int]":
    if options:
        x = tokens(x, **options)
    x = x if x.tidy else x.rebuilt()
    last_row = np.full(len(x.types) + 1, -1)
    return x.documents.series(_count_types(x.ids, x.offsets, int(remove_padding), last_row))


def _tokenized(x: Any, options: dict[str, Any]) -> Tokens:
    if has_class(x, "spacyr_parsed"):
        return tokens(as_tokens(x), **options) if options else as_tokens(x)
    return tokens(x, **options)


@linear_kernel
def _count_types(ids: Ids, offsets: Offsets, lowest: int, last_row: Positions) -> Positions:
    counts = np.zeros(len(offsets) - 1, dtype=np.int64)
    for row in range(len(counts)):
        count = 0
        for word in ids[offsets[row] : offsets[row + 1]]:
            count += (last_row[word] != row) & (word >= lowest)
            last_row[word] = row
        counts[row] = count
    return counts
