"""tokens_trim()."""

import numpy as np

from polisemi._tokens.frequencies import countable, id_frequencies
from polisemi._tokens.object import Tokens, check_tokens
from polisemi._tokens.rows import DROPPED, relabel
from polisemi.interface.calls import public
from polisemi.objects.base import reported
from polisemi.objects.limits import FrequencyType, Limits


@public
def tokens_trim(
    x: Tokens,
    *,
    min_termfreq: float | None = None,
    max_termfreq: float | None = None,
    termfreq_type: FrequencyType = "count",
    min_docfreq: float | None = None,
    max_docfreq: float | None = None,
    docfreq_type: FrequencyType = "count",
    padding: bool = False,
    verbose: bool = False,
) -> Tokens:
    """Return the tokens without their rare, or their common, types. R: `tokens_trim()`.

    Args:
        x: Tokens. Types that differ in case are counted apart.
        min_termfreq: The lowest total of a type to keep.
        max_termfreq: The highest total to keep.
        termfreq_type: Those two are a "count", "prop", "rank" or "quantile", as in `dfm_trim()`.
        min_docfreq: The fewest documents that a type must be in.
        max_docfreq: The most documents that it may be in.
        docfreq_type: As `termfreq_type`; a "prop" is of all documents.
        padding: Leave "" in place of each removed token. Otherwise earlier padding goes too.
        verbose: Report the change in size.

    >>> ps.as_character(ps.tokens_trim(ps.tokens("to be or not to be"), min_termfreq=2))
    ['to', 'be', 'to', 'be']
    """
    on_totals = Limits("termfreq", min_termfreq, max_termfreq, termfreq_type)
    on_documents = Limits("docfreq", min_docfreq, max_docfreq, docfreq_type)
    x = countable(check_tokens(x))
    totals, documents = (counts[1:] for counts in id_frequencies(x))
    kept = on_totals.admit(totals, int(totals.sum())) & on_documents.admit(documents, len(x))
    new_ids = np.where(np.append(False, kept), np.arange(len(kept) + 1), 0 if padding else DROPPED)
    result = x.rebuilt(*relabel(x.ids, x.offsets, new_ids.astype(np.int32)))
    return reported("tokens_trim", x, result, verbose)
