"""types() and ntoken()."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi._tokens.create import tokens
from polisemi._tokens.object import Tokens, check_tokens
from polisemi.core import check
from polisemi.core.calls import forwards_to, generic, public


@public
def types(x: Tokens) -> list[str]:
    """Return the distinct tokens, in order of first use. R: `types()`.

    >>> ps.types(ps.tokens("to be or not to be"))
    ['to', 'be', 'or', 'not']
    """
    return list(check_tokens(x).types)


@generic
def ntoken(x: Any, **options: Any) -> "pd.Series[int]":
    """Return the number of tokens in each document. R: `ntoken()`.

    Args:
        x: Tokens, a Dfm, or texts to tokenize first.
        remove_padding: For tokens, do not count padding.
        **options: Options of `tokens()`, applied before counting.

    >>> ps.ntoken(ps.tokens({"a": "Tax less."}), remove_punct=True).to_dict()
    {'a': 2}
    """
    remove_padding = options.pop("remove_padding", False)
    return ntoken(tokens(x, **options), remove_padding=remove_padding)


@ntoken.register(Tokens)
@forwards_to(tokens)
def _ntoken(x: Tokens, *, remove_padding: bool = False, **options: Any) -> "pd.Series[int]":
    check.flags(remove_padding=remove_padding)
    if options:
        x = tokens(x, **options)
    counts = np.diff(x.offsets)
    if remove_padding:
        counts -= np.diff(np.searchsorted(np.flatnonzero(x.ids == 0), x.offsets))
    return x.documents.series(counts)
