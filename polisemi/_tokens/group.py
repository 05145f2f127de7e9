"""tokens_group()."""

from dataclasses import replace

from polisemi._tokens.object import Tokens, check_tokens
from polisemi._tokens.rows import gather
from polisemi.interface.calls import public
from polisemi.interface.types import Groups
from polisemi.objects.base import reported
from polisemi.objects.grouping import grouping


@public
def tokens_group(
    x: Tokens, groups: Groups | None = None, *, fill: bool = False, verbose: bool = False
) -> Tokens:
    """Return tokens in which each group's documents are joined. R: `tokens_group()`.

    Groups are in the order of their categories, or else sorted. Docvars are kept if they vary
    within no group. Documents whose group is missing are left out, with a warning.

    Args:
        x: Tokens.
        groups: A docvar's name, or a value for each document. By default, `docid()`.
        fill: Give an empty document to each category that no document has.
        verbose: Report the change in size.

    >>> ps.as_list(ps.tokens_group(ps.tokens(["tax", "spend", "cut"]), ["R", "L", "R"]))
    {'L': ['spend'], 'R': ['tax', 'cut']}
    """
    found = grouping(check_tokens(x).documents, groups, fill=fill)
    ids, offsets = gather(x.ids, x.offsets[found.rows], x.offsets[found.rows + 1])
    result = replace(x, documents=found.describe(x.documents)).rebuilt(ids, offsets[found.offsets])
    return reported("tokens_group", x, result, verbose)
