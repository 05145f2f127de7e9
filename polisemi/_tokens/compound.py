"""tokens_compound()."""

import numpy as np

from polisemi._tokens.matches import Matches, TypePatterns, check_window, find_matches
from polisemi._tokens.object import Tokens, check_tokens
from polisemi._tokens.rows import covered, dropping, insert, spell
from polisemi.compute.arrays import Flags, Positions
from polisemi.compute.jit import linear_kernel
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import Mask, ValueType
from polisemi.objects.base import reported
from polisemi.patterns.phrase import Pattern, sequences


@public
def tokens_compound(
    x: Tokens,
    pattern: Pattern,
    *,
    valuetype: ValueType = "glob",
    concatenator: str | None = None,
    window: int | tuple[int, int] = 0,
    case_insensitive: bool = True,
    join: bool = True,
    keep_unigrams: bool = False,
    apply_if: Mask = None,
    verbose: bool = False,
) -> Tokens:
    """Return the tokens with each matching phrase as one token. R: `tokens_compound()`.

    Args:
        x: Tokens.
        pattern: `phrase()`s, lists of words, or a dictionary.
        valuetype: "glob", "regex" or "fixed".
        concatenator: What joins the words. By default the one that `x` was made with.
        window: Also join this many tokens around each match, or (left, right), up to padding.
        case_insensitive: Ignore case when matching.
        join: Make one compound of overlapping matches, rather than one of each.
        keep_unigrams: Keep the single words too.
        apply_if: A mask of the documents to change.
        verbose: Report the change in size.

    >>> ps.types(ps.tokens_compound(ps.tokens("Human rights matter"), ps.phrase("human right*")))
    ['Human_rights', 'matter']
    """
    check_tokens(x)
    glue = x.concatenator if concatenator is None else check.text("concatenator", concatenator)
    left, right = check_window(window)
    shortest = 1 if left or right else 2
    phrases = [
        p
        for p in sequences(pattern, x.concatenator, lists=True)
        if len(p) >= shortest and "" not in p
    ]
    found = find_matches(x, TypePatterns.of(x, phrases, valuetype, case_insensitive), apply_if)

    starts, stops = _widened(x, found, left, right)
    if join:
        starts, stops = _merged(starts, stops)
        after = stops - 1
        used = covered(len(x.ids), starts, stops)
    else:
        used = np.zeros(len(x.ids), dtype=np.bool_)
        order = np.argsort(found.starts - found.stops, kind="stable")  # longest first
        ranked = found.where(order)
        order = order[_outermost(ranked.starts, ranked.stops, starts[order], stops[order], used)]
        order = order[np.argsort(found.stops[order], kind="stable")]
        starts, stops, after = starts[order], stops[order], found.stops[order] - 1

    numbers, compounds = spell(x.ids, x.types, starts, stops, glue)
    ids = x.ids if keep_unigrams else dropping(x.ids, used)
    if join and not keep_unigrams:  # each compound can take the place of its last word
        ids[after], offsets = numbers + len(x.types) + 1, x.offsets
    else:
        ids, offsets = insert(ids, x.offsets, after, numbers + len(x.types) + 1)
    result = x.rebuilt(ids, offsets, [*x.types, *compounds.to_pylist()])
    return reported("tokens_compound", x, result, verbose)


def _widened(x: Tokens, found: Matches, left: int, right: int) -> tuple[Positions, Positions]:
    if not (left or right):
        return found.starts, found.stops
    pads = np.concatenate([[-1], np.flatnonzero(x.ids == 0), [len(x.ids)]])
    following = np.searchsorted(pads, found.starts)
    lowest = np.maximum(pads[following - 1] + 1, x.offsets[found.rows])
    highest = np.minimum(pads[following], x.offsets[found.rows + 1])
    return np.maximum(found.starts - left, lowest), np.minimum(found.stops + right, highest)


def _merged(starts: Positions, stops: Positions) -> tuple[Positions, Positions]:
    """Unite runs that share a token, and leave out runs of one."""
    several = stops - starts > 1
    starts, reach = starts[several], np.maximum.accumulate(stops[several])
    opens = np.ones(len(starts), dtype=np.bool_)
    opens[1:] = starts[1:] >= reach[:-1]
    return starts[opens], reach[np.roll(opens, -1)]


@linear_kernel
def _outermost(
    starts: Positions, stops: Positions, wide_starts: Positions, wide_stops: Positions, used: Flags
) -> Flags:
    """Accept each match that has a token not yet `used`, and use up its window."""
    accepted = np.zeros(len(starts), dtype=np.bool_)
    for match in range(len(starts)):
        if not used[starts[match] : stops[match]].all():
            accepted[match] = True
            used[wide_starts[match] : wide_stops[match]] = True
    return accepted
