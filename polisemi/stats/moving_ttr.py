"""The mean type-token ratio of windows, for textstat_lexdiv()."""

import numpy as np

from polisemi._tokens.case import tokens_tolower
from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import Flags, Floats, Ids, Offsets
from polisemi.compute.jit import kernel
from polisemi.interface import check
from polisemi.interface.messages import warn
from polisemi.stats.tables import of_kinds


def mean_ttr(x: Tokens, name: str, width: int, *, moving: bool) -> Floats:
    """Average over every window if `moving`, or else over those that do not overlap."""
    width = check.integer(name, width, 1)
    lengths = np.diff(x.offsets)
    if len(x) and lengths.min() < width:
        width, shortest = int(lengths.min()), x.documents.names[int(lengths.argmin())].as_py()
        if not width:
            raise ValueError(f'{name} fits no words in "{shortest}": drop the empty documents')
        warn(f'{name} is cut to {width}, the length of "{shortest}"')
    x = tokens_tolower(x)
    # In R, marks and numbers that were kept take up room in a window, but are not counted.
    skipped = of_kinds(["", *x.types], punct=True, symbols=True, numbers=True, url=True)
    out = np.empty(len(x))
    tally = np.zeros(len(skipped), dtype=np.int32)
    _mean_ttr(x.ids, x.offsets, ~skipped, width, moving, tally, out)
    return out


@kernel
def _mean_ttr(
    ids: Ids, offsets: Offsets, counted: Flags, width: int, moving: bool, tally: Ids, out: Floats
) -> None:
    for row in range(len(out)):
        start, stop = offsets[row], offsets[row + 1]
        ntoken, ntype, windows, total, due = 0, 0, 0, 0.0, start + width - 1
        for i in range(start, stop + width):  # to the end, and on until the window is empty
            if i - width >= start and counted[ids[i - width]]:
                tally[ids[i - width]] -= 1
                ntoken -= 1
                ntype -= tally[ids[i - width]] == 0
            if i < stop and counted[ids[i]]:
                ntype += tally[ids[i]] == 0
                ntoken += 1
                tally[ids[i]] += 1
            if i == due and i < stop:
                due += 1 if moving else width
                if not (moving and tally[0]):  # in R, no moving window holds padding
                    total += ntype / ntoken
                    windows += 1
        out[row] = total / windows
