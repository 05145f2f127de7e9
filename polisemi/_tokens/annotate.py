"""tokens_annotate()."""

import numpy as np

from polisemi._tokens.lookup import LEVELS, check_scope, find_keys, lookup_keys, outermost
from polisemi._tokens.object import Tokens, check_tokens
from polisemi._tokens.rows import insert
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import Levels, Mask, NestedScope, ValueType
from polisemi.objects.base import reported
from polisemi.patterns.dictionary import Dictionary


@public
def tokens_annotate(
    x: Tokens,
    dictionary: Dictionary,
    *,
    levels: Levels = LEVELS,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
    marker: str | tuple[str, str] = "#",
    capkeys: bool = True,
    nested_scope: NestedScope | None = None,
    apply_if: Mask = None,
    verbose: bool = False,
) -> Tokens:
    """Return the tokens with a dictionary's key added after each match. R: `tokens_annotate()`.

    Args:
        x: Tokens.
        dictionary: A Dictionary.
        levels: The levels of keys to use, from 1. Several are joined with dots.
        valuetype: "glob", "regex" or "fixed".
        case_insensitive: Ignore case when matching.
        marker: What stands on both sides of a key, or (left, right).
        capkeys: Put keys in upper case.
        nested_scope: A match inside a longer one is skipped if both have one "key", or
            anywhere in the "dictionary". The default is as in `tokens_lookup()`.
        apply_if: A mask of the documents to change.
        verbose: Report the change in size.

    >>> seeds = ps.dictionary({"economy": "free trade"})
    >>> ps.as_character(ps.tokens_annotate(ps.tokens("Free trade now"), seeds))
    ['Free', 'trade', '#ECONOMY#', 'now']
    """
    check_tokens(x)
    scope = check_scope(nested_scope, dictionary)
    if len(markers := check.texts("marker", marker)) not in (1, 2):
        raise ValueError(f"marker must be one string or two, got {len(markers)}")
    keys, values = lookup_keys(dictionary, levels, capkeys, exclusive=False, nomatch=None)
    found, key_of = find_keys(x, values, dictionary.rules, valuetype, case_insensitive, apply_if)
    labels = key_of[found.patterns]
    accepted, _ = outermost(x, found, labels, scope)
    after, labels = found.stops[accepted] - 1, labels[accepted]
    order = np.argsort(after * len(keys) + labels, kind="stable")  # by key, at one position
    ids, offsets = insert(x.ids, x.offsets, after[order], labels[order] + len(x.types) + 1)
    result = x.rebuilt(ids, offsets, [*x.types, *(markers[0] + key + markers[-1] for key in keys)])
    return reported("tokens_annotate", x, result, verbose)
