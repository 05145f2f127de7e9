"""How often each type occurs."""

import numpy as np

from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import Ids, Offsets, Positions
from polisemi.compute.jit import linear_kernel


def countable(x: Tokens) -> Tokens:
    """Return the tokens with each type once and in use, except that unused keys stay."""
    return x if x.tidy or x.metadata.object["what"] == "dictionary" else x.rebuilt()


def id_frequencies(x: Tokens) -> tuple[Positions, Positions]:
    """Return each id's total and its number of documents. The first entries are padding's."""
    totals, documents, last_row = np.zeros((3, len(x.types) + 1), dtype=np.int64)
    _tally(x.ids, x.offsets, totals, documents, last_row)
    return totals, documents


@linear_kernel
def _tally(
    ids: Ids, offsets: Offsets, totals: Positions, documents: Positions, last_row: Positions
) -> None:
    for row in range(1, len(offsets)):
        for i in range(offsets[row - 1], offsets[row]):
            token = ids[i]
            totals[token] += 1
            documents[token] += last_row[token] != row
            last_row[token] = row
