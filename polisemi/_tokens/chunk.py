"""tokens_chunk()."""

from dataclasses import replace

import numpy as np

from polisemi._tokens.object import Tokens, check_tokens
from polisemi._tokens.rows import gather
from polisemi.compute.arrays import Positions, offsets_of, row_numbers
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.objects.base import reported


@public
def tokens_chunk(
    x: Tokens, size: int, *, overlap: int = 0, use_docvars: bool = True, verbose: bool = False
) -> Tokens:
    """Return the documents cut into parts of equal length. Empty ones go. R: `tokens_chunk()`.

    Args:
        x: Tokens.
        size: The number of tokens in a part. A document's last parts can be shorter.
        overlap: How many tokens a part shares with the one before.
        use_docvars: Give each part its document's variables.
        verbose: Report the change in size.

    >>> ps.as_list(ps.tokens_chunk(ps.tokens({"a": "We cut the tax"}), 3))
    {'a.1': ['We', 'cut', 'the'], 'a.2': ['tax']}
    """
    check_tokens(x)
    size = check.integer("size", size, 1, 2**40)
    step = size - check.integer("overlap", overlap, 0, size - 1)
    firsts = offsets_of(-(-np.diff(x.offsets) // step))
    rows = row_numbers(firsts)
    starts = x.offsets[rows] + (np.arange(len(rows)) - firsts[rows]) * step
    stops = np.minimum(starts + size, x.offsets[rows + 1])
    unit = "segments" if np.any(np.diff(firsts) > 1) else "documents"
    result = cut_up(x if use_docvars else x.with_docvars(None), rows, starts, stops, unit)
    return reported("tokens_chunk", x, result, verbose)


def cut_up(x: Tokens, rows: Positions, starts: Positions, stops: Positions, unit: str) -> Tokens:
    """Make a document of each run of tokens, described as the document in `rows` is."""
    documents = x.documents.take(rows, drop_docid=False)
    parts = replace(x, documents=documents, metadata=x.metadata.with_settings(unit=unit))
    return parts.rebuilt(*gather(x.ids, starts, stops))
