"""types(), concatenator(), ntoken() and ntype()."""

from typing import Any, Unpack

import numpy as np
import pandas as pd

from polisemi._tokens.coerce import WordLists, as_tokens
from polisemi._tokens.create import tokens
from polisemi._tokens.object import Tokens, check_tokens
from polisemi.compute.arrays import Ids, Offsets, Positions
from polisemi.compute.jit import linear_kernel
from polisemi.frames.tables import has_class
from polisemi.interface.calls import forwards_to, generic, public
from polisemi.interface.types import Texts, Tokenizer, TokenOptions
from polisemi.objects.base import MadeOfWords

type Countable = MadeOfWords | Texts | WordLists | pd.DataFrame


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
@public
@forwards_to(tokens)
def ntoken(
    x: Countable,
    *,
    remove_padding: bool = False,
    what: Tokenizer = "word",
    **options: Unpack[TokenOptions],
) -> "pd.Series[int]":
    """Return the number of tokens in each document. R: `ntoken()`.

    Args:
        x: Tokens, a Dfm, spacyr's table, or texts to tokenize first.
        remove_padding: For tokens, do not count padding.
        what: For texts, the tokenizer.
        **options: Other options of `tokens()`, applied before counting.

    >>> ps.ntoken(ps.tokens({"a": "Tax less."}), remove_punct=True).to_dict()
    {'a': 2}
    """
    x = _tokenized(x, what, **options)
    counts = np.diff(x.offsets)
    if remove_padding:
        counts -= np.diff(np.searchsorted(np.flatnonzero(x.ids == 0), x.offsets))
    return x.documents.series(counts)


@generic
@public
@forwards_to(tokens)
def ntype(
    x: Countable,
    *,
    remove_padding: bool = False,
    what: Tokenizer = "word",
    **options: Unpack[TokenOptions],
) -> "pd.Series[int]":
    """Return the number of distinct tokens in each document. R: `ntype()`.

    Args:
        x: Tokens, a Dfm, spacyr's table, or texts to tokenize first.
        remove_padding: Do not count padding as a type.
        what: For texts, the tokenizer.
        **options: Other options of `tokens()`, applied before counting.

    >>> ps.ntype(ps.tokens({"a": "to be or not to be"})).to_dict()
    {'a': 4}
    """
    x = _tokenized(x, what, **options)
    x = x if x.tidy else x.rebuilt()
    last_row = np.full(len(x.types) + 1, -1)
    return x.documents.series(_count_types(x.ids, x.offsets, int(remove_padding), last_row))


def _tokenized(x: Any, what: Tokenizer, **options: Unpack[TokenOptions]) -> Tokens:
    x = as_tokens(x) if has_class(x, "spacyr_parsed") else x
    return x if isinstance(x, Tokens) and not options else tokens(x, what, **options)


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
