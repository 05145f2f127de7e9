"""dfm_group()."""

from dataclasses import replace

import numpy as np

from polisemi._dfm.cells import added_up
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.interface.calls import public
from polisemi.interface.types import Groups
from polisemi.objects.base import reported
from polisemi.objects.grouping import Grouping, grouping


@public
def dfm_group(
    x: Dfm,
    groups: Groups | None = None,
    *,
    fill: bool = False,
    force: bool = False,
    verbose: bool = False,
) -> Dfm:
    """Return a dfm with the sum of each group's documents. R: `dfm_group()`.

    Groups are in the order of their categories, or else sorted. Docvars are kept if they vary
    within no group. Documents whose group is missing are left out, with a warning.

    Args:
        x: A dfm.
        groups: A docvar's name, or a value for each document. By default, `docid()`.
        fill: Give a row of zeros to each category that no document has.
        force: Group a dfm even if it is weighted by document frequency.
        verbose: Report the change in size.

    >>> x = ps.dfm(ps.tokens(["tax war", "war", "tax tax"]))
    >>> ps.dfm_group(x, ["right", "left", "right"]).to_pandas()
           tax  war
    left   0.0  1.0
    right  3.0  1.0
    """
    scheme = check_dfm(x).metadata.object["weight_df"]["scheme"]
    if scheme != "unary" and not force:
        raise ValueError(
            f'the dfm is weighted by "{scheme}" document frequency, which grouping changes: '
            "group it before dfm_tfidf(), or pass force=True"
        )
    found = grouping(x.documents, groups, fill=fill)
    return reported("dfm_group", x, summed(x, found) if len(x) else x, verbose)


def summed(x: Dfm, groups: Grouping) -> Dfm:
    """Add up each group's rows."""
    matrix, each = x.matrix, np.arange(len(x) + 1)
    stay = np.array_equal(groups.offsets, each) and np.array_equal(groups.rows, each[:-1])
    if not (stay and matrix.data.all()):
        matrix = added_up(matrix, groups.rows, groups.offsets)
    metadata = x.metadata.with_settings(unit="documents")
    return replace(x, matrix=matrix, documents=groups.describe(x.documents), metadata=metadata)
