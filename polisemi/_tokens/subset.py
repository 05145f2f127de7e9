"""tokens_subset()."""

import numpy as np

from polisemi._tokens.object import Tokens, check_tokens
from polisemi.interface.calls import public
from polisemi.interface.types import Subset
from polisemi.objects.base import reported
from polisemi.objects.subset import picked, sized


@public
def tokens_subset(
    x: Tokens,
    subset: Subset = None,
    *,
    min_ntoken: int | None = None,
    max_ntoken: int | None = None,
    drop_docid: bool = True,
    verbose: bool = False,
) -> Tokens:
    """Return the documents that meet a condition. R: `tokens_subset()`.

    Args:
        x: Tokens.
        subset: A boolean mask or a pandas query, as in `corpus_subset()`.
        min_ntoken: The fewest tokens that a document must have. Padding counts.
        max_ntoken: The most tokens that it may have.
        drop_docid: Drop the levels of `docid()` that are no longer used.
        verbose: Report the change in size.

    >>> ps.docnames(ps.tokens_subset(ps.tokens(["Tax less", "", "Spend"]), min_ntoken=1))
    ['text1', 'text3']
    """
    rows = picked(check_tokens(x).documents, subset)
    rows &= sized(lambda: np.diff(x.offsets), min_ntoken, max_ntoken)
    return reported("tokens_subset", x, x.take(rows, drop_docid=drop_docid), verbose)
