"""dfm_subset()."""

from polisemi._dfm.object import Dfm, check_dfm
from polisemi._tokens.counts import ntoken
from polisemi.interface.calls import public
from polisemi.interface.types import Subset
from polisemi.objects.base import reported
from polisemi.objects.subset import picked, sized


@public
def dfm_subset(
    x: Dfm,
    subset: Subset = None,
    *,
    min_ntoken: int | None = None,
    max_ntoken: int | None = None,
    drop_docid: bool = True,
    verbose: bool = False,
) -> Dfm:
    """Return the documents that meet a condition, with all features. R: `dfm_subset()`.

    Args:
        x: A dfm.
        subset: A boolean mask or a pandas query, as in `corpus_subset()`.
        min_ntoken: The fewest tokens that a document must have.
        max_ntoken: The most tokens that it may have.
        drop_docid: Drop the levels of `docid()` that are no longer used.
        verbose: Report the change in size.

    >>> ps.docnames(ps.dfm_subset(ps.dfm(ps.tokens(["Tax less", "", "Spend"])), min_ntoken=1))
    ['text1', 'text3']
    """
    rows = picked(check_dfm(x).documents, subset)
    rows &= sized(lambda: ntoken(x), min_ntoken, max_ntoken)
    return reported("dfm_subset", x, x.take(rows, drop_docid=drop_docid), verbose)
