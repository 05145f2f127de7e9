"""tokens_select(), tokens_keep() and tokens_remove()."""

from itertools import chain
from typing import Any, Unpack

import numpy as np

from polisemi._tokens.matches import Matches, TypePatterns, check_window, find_matches
from polisemi._tokens.object import Tokens, check_tokens
from polisemi._tokens.rows import covered, dropping
from polisemi.compute.arrays import Flags, Positions
from polisemi.interface import check
from polisemi.interface.calls import forwards_to, public
from polisemi.interface.messages import plural
from polisemi.interface.types import Mask, OneOrMore, Selection, SelectOptions, ValueType
from polisemi.objects.base import reported
from polisemi.patterns.matcher import outside_lengths
from polisemi.patterns.phrase import Pattern, sequences


class TokensSelectOptions(SelectOptions, total=False):
    """The options of `tokens_select()`."""

    padding: bool
    window: int | tuple[int, int]
    startpos: OneOrMore[int]
    endpos: OneOrMore[int]
    apply_if: Mask


@public
def tokens_select(
    x: Tokens,
    pattern: Pattern | None = None,
    selection: Selection = "keep",
    *,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
    padding: bool = False,
    window: int | tuple[int, int] = 0,
    min_nchar: int | None = None,
    max_nchar: int | None = None,
    startpos: OneOrMore[int] = 1,
    endpos: OneOrMore[int] = -1,
    apply_if: Mask = None,
    verbose: bool = False,
) -> Tokens:
    """Return the tokens that match a pattern, or those that do not. R: `tokens_select()`.

    Args:
        x: Tokens.
        pattern: Words, `phrase()`s or a dictionary.
        selection: "keep" or "remove" the matches.
        valuetype: Patterns are "glob" (with * and ?), "regex" (in ICU's syntax) or "fixed".
        case_insensitive: Ignore case when matching.
        padding: Leave an empty token in place of each removed one.
        window: Also select this many tokens around each match, or (left, right).
        min_nchar: Remove tokens shorter than this.
        max_nchar: Remove tokens longer than this.
        startpos: Match only from this position, from 1. A negative one counts from the end.
        endpos: Match only up to this position. Both can have a value for each document.
        apply_if: A mask of the documents to change.
        verbose: Report the change in size.

    >>> toks = ps.tokens("We cut the sales tax twice")
    >>> ps.as_character(ps.tokens_select(toks, "tax*", window=(1, 0)))
    ['sales', 'tax']
    """
    check_tokens(x)
    keep = selection == "keep"
    left, right = check_window(window)
    first, last = _positions(x, "startpos", startpos), _positions(x, "endpos", endpos)

    given = [] if pattern is None else sequences(pattern, x.concatenator)
    wanted = TypePatterns.of(x, given, valuetype, case_insensitive)
    if pattern is None and keep:
        wanted = TypePatterns([range(1, len(x.types) + 1)], [(0,)])
    wanted = _with_lengths(wanted, outside_lengths(x.types, min_nchar, max_nchar), keep)

    whole = bool(np.all(first == 1) and np.all(last == -1))
    if (
        whole
        and apply_if is None
        and not (left or right)
        and all(len(p) == 1 for p in wanted.patterns)
    ):
        result = _select_types(x, wanted, keep, padding)
    else:
        found = find_matches(x, wanted, apply_if)
        found = found if whole else _between(x, found, first, last)
        starts = np.maximum(found.starts - left, x.offsets[found.rows])
        stops = np.minimum(found.stops + right, x.offsets[found.rows + 1])
        removed = covered(len(x.ids), starts, stops) != keep
        if apply_if is not None:
            removed &= np.repeat(x.documents.mask("apply_if", apply_if), np.diff(x.offsets))
        result = x.rebuilt(x.ids * ~removed if padding else dropping(x.ids, removed))
    return reported(f"tokens_{selection}", x, result, verbose)


@public
@forwards_to(tokens_select)
def tokens_keep(
    x: Tokens, pattern: Pattern | None = None, **options: Unpack[TokensSelectOptions]
) -> Tokens:
    """Return only the tokens that match. Options are `tokens_select`'s. R: `tokens_keep()`.

    >>> ps.as_character(ps.tokens_keep(ps.tokens("Taxes hurt, tax cuts help"), "tax*"))
    ['Taxes', 'tax']
    """
    return tokens_select(x, pattern, "keep", **options)


@public
@forwards_to(tokens_select)
def tokens_remove(
    x: Tokens, pattern: Pattern | None = None, **options: Unpack[TokensSelectOptions]
) -> Tokens:
    """Return the tokens that do not match. Options are `tokens_select`'s. R: `tokens_remove()`.

    >>> ps.as_character(ps.tokens_remove(ps.tokens("We cut the tax"), ps.stopwords("en")))
    ['cut', 'tax']
    """
    return tokens_select(x, pattern, "remove", **options)


def _positions(x: Tokens, name: str, value: Any) -> Positions:
    values = check.integers(name, value)
    if len(values) > max(len(x), 1):
        raise ValueError(f"{name} has {len(values):,} values for {plural(len(x), 'document')}")
    return np.clip(np.array(values, dtype=np.float64), -(2**40), 2**40).astype(np.int64)


def _with_lengths(wanted: TypePatterns, outside: Flags, keep: bool) -> TypePatterns:
    """Make the patterns remove, or fail to keep, the types of the wrong length."""
    if not outside.any():
        return wanted
    if keep:
        words = [[i for i in ids if not (i and outside[i - 1])] for ids in wanted.words]
        return TypePatterns([*words], wanted.patterns)
    extra = (np.flatnonzero(outside) + 1).tolist()
    return TypePatterns([*wanted.words, extra], [*wanted.patterns, (len(wanted.words),)])


def _select_types(x: Tokens, wanted: TypePatterns, keep: bool, padding: bool) -> Tokens:
    """Select by type alone, where position does not matter."""
    matched = np.zeros(len(x.types) + 1, dtype=np.bool_)
    matched[np.fromiter(chain.from_iterable(wanted.words), np.int64)] = True
    return x._without(matched != keep, padding)


def _between(x: Tokens, found: Matches, first: Positions, last: Positions) -> Matches:
    # Fewer values than documents are recycled, as in R.
    first, last = (np.tile(side, len(x) // len(side) + 1)[: len(x)] for side in (first, last))
    lowest = np.where(first < 0, x.offsets[1:] + first, x.offsets[:-1] + first - 1)
    highest = np.where(last < 0, x.offsets[1:] + last + 1, x.offsets[:-1] + last)
    return found.where((found.starts >= lowest[found.rows]) & (found.stops <= highest[found.rows]))
