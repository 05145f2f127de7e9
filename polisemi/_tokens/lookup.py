"""tokens_lookup()."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from polisemi._tokens.matches import Matches, TypePatterns, find_matches
from polisemi._tokens.object import Tokens, check_tokens
from polisemi._tokens.rows import covered, dropping, insert, relabel, spell
from polisemi.compute.arrays import Flags, Ids, Offsets, Positions, offsets_of
from polisemi.compute.jit import linear_kernel
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import warn
from polisemi.interface.types import Levels, Mask, NestedScope, ValueType
from polisemi.objects.base import reported
from polisemi.patterns.dictionary import Dictionary, check_dictionary
from polisemi.patterns.phrase import Words, spellings
from polisemi.patterns.rules import Rules

LEVELS = (1, 2, 3, 4, 5)


@public
def tokens_lookup(
    x: Tokens,
    dictionary: Dictionary,
    *,
    levels: Levels = LEVELS,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
    capkeys: bool | None = None,
    exclusive: bool = True,
    nomatch: str | None = None,
    append_key: bool = False,
    separator: str = "/",
    concatenator: str | None = None,
    nested_scope: NestedScope | None = None,
    apply_if: Mask = None,
    verbose: bool = False,
) -> Tokens:
    """Return the tokens with each match replaced by its dictionary key. R: `tokens_lookup()`.

    Args:
        x: Tokens.
        dictionary: A Dictionary. Its phrases match runs of tokens, and compounds.
        levels: The levels of keys to use, from 1. Several are joined with dots.
        valuetype: "glob", "regex" or "fixed".
        case_insensitive: Ignore case when matching.
        capkeys: Put keys in upper case. By default, only when not `exclusive`.
        exclusive: Drop the tokens that match nothing.
        nomatch: With `exclusive`, a key for those tokens.
        append_key: Give "word/key" instead of the key alone.
        separator: What stands before an appended key.
        concatenator: What joins the words of a phrase before an appended key.
        nested_scope: A match inside a longer one is skipped if both have one "key", or
            anywhere in the "dictionary". The default is "key" as in R, except for a dictionary
            with rules of its own, such as `geo_dictionary()`.
        apply_if: A mask of the documents in which to look.
        verbose: Report the change in size.

    >>> seeds = ps.dictionary({"economy": ["tax*", "free trade"], "war": ["arm*"]})
    >>> ps.as_character(ps.tokens_lookup(ps.tokens("Free trade, not armies"), seeds))
    ['economy', 'war']
    """
    check_tokens(x)
    scope = check_scope(nested_scope, dictionary)
    check.text("separator", separator)
    glue = x.concatenator if concatenator is None else check.text("concatenator", concatenator)
    keys, values = lookup_keys(dictionary, levels, capkeys, exclusive, nomatch)

    found, key_of = find_keys(x, values, dictionary.rules, valuetype, case_insensitive, apply_if)
    if append_key:
        labels, names = _appended(x, found, [separator + keys[key] for key in key_of], glue)
    else:
        labels, names = key_of[found.patterns], keys

    accepted, used = outermost(x, found, labels, scope)
    if not accepted.all():
        found, labels = found.where(accepted), labels[accepted]
    starts = found.starts
    order = np.argsort(starts * len(names) + labels, kind="stable")  # by key, at one position
    labels = labels[order] + 1

    if not exclusive:
        ids, offsets = _placed(dropping(x.ids, used), x.offsets, starts, labels + len(x.types))
        result = x.rebuilt(ids, offsets, [*x.types, *names])
    else:
        result = _keys_alone(x, found, labels, names, used, nomatch)
        result = result.rebuilt() if append_key else result
    return reported("tokens_lookup", x, result, verbose)


def lookup_keys(
    dictionary: Dictionary, levels: Any, capkeys: bool | None, exclusive: bool, nomatch: str | None
) -> tuple[list[str], list[list[str]]]:
    """Check what the lookups in tokens and in a dfm share. Return the keys and their patterns."""
    capkeys = not exclusive if capkeys is None else capkeys
    if nomatch is not None and check.text("nomatch", nomatch, empty=False) and not exclusive:
        warn("nomatch only applies if exclusive=True")
    flat = check_dictionary(dictionary).flat(levels)
    return [key.upper() if capkeys else key for key in flat], list(flat.values())


def check_scope(nested_scope: str | None, dictionary: Dictionary) -> str:
    """Check `nested_scope`, whose default is the dictionary's own."""
    own = check_dictionary(dictionary).rules.nested_scope
    scope = own if nested_scope is None else nested_scope
    return check.choice("nested_scope", scope, NestedScope)


def keyed_words(x: Tokens, values: Iterable[list[str]], rules: Rules) -> list[tuple[int, Words]]:
    """Return each way to find the patterns of some keys in `x`, with the number of its key."""
    glue = x.concatenator
    return [
        (key, words)
        for key, patterns in enumerate(values)
        for pattern in patterns
        for words in spellings(pattern, glue, rules.cased)
    ]


def find_keys(
    x: Tokens,
    values: list[list[str]],
    rules: Rules,
    valuetype: ValueType,
    case_insensitive: bool,
    apply_if: Any,
) -> tuple[Matches, Ids]:
    """Find the patterns of each key. Return the matches, and each pattern's key."""
    rules.check_case(x.types)
    keyed = keyed_words(x, values, rules)
    wanted = TypePatterns.of(x, [words for _, words in keyed], valuetype, case_insensitive)
    found = find_matches(x, wanted, apply_if)
    if rules.ignored:
        found = _outside(x, found, rules.ignored)
    return found, np.array([key for key, _ in keyed], dtype=np.int32)


def _outside(x: Tokens, found: Matches, phrases: tuple[str, ...]) -> Matches:
    """Drop the matches that begin and end within these phrases."""
    runs = [tuple(phrase.split(" ")) for phrase in phrases]
    ignored = find_matches(x, TypePatterns.of(x, runs, "glob", case_insensitive=True))
    inside = covered(len(x.ids), ignored.starts, ignored.stops)
    return found.where(~(inside[found.starts] & inside[found.stops - 1]))


def outermost(x: Tokens, found: Matches, labels: Ids, nested_scope: str) -> tuple[Flags, Flags]:
    """Flag the matches that are not nested in others, and the tokens that they use."""
    used = np.zeros(len(x.ids), dtype=np.bool_)
    spans = np.flatnonzero(np.bincount(found.stops - found.starts))[::-1].copy()
    accepted = np.zeros(len(labels), dtype=np.bool_)
    _resolve(*found[:2], labels, spans, nested_scope == "dictionary", accepted, used)
    return accepted, used


def _appended(x: Tokens, found: Matches, suffixes: list[str], glue: str) -> tuple[Ids, list[str]]:
    """Make a label of each pair of a pattern and the words that it matched."""
    numbers, spelt = spell(x.ids, x.types, found.starts, found.stops, glue)
    words = spelt.to_pylist()
    pairs, labels = np.unique(found.patterns.astype(np.int64) << 32 | numbers, return_inverse=True)
    names = [words[pair & 0xFFFFFFFF] + suffixes[pair >> 32] for pair in pairs.tolist()]
    return labels.astype(np.int32), names


def _placed(ids: Ids, offsets: Offsets, starts: Positions, labels: Ids) -> tuple[Ids, Offsets]:
    """Write labels over the ids at `starts`, and insert those that find their place taken."""
    later = np.flatnonzero(starts[1:] == starts[:-1]) + 1
    if not len(later):
        ids[starts] = labels
        return ids, offsets
    ids[np.delete(starts, later)] = np.delete(labels, later)
    return insert(ids, offsets, starts[later], labels[later])


def _keys_alone(
    x: Tokens, found: Matches, ids: Ids, keys: list[str], used: Flags, nomatch: str | None
) -> Tokens:
    """Return tokens whose types are all the keys, found or not, in the dictionary's order."""
    if nomatch is None:
        offsets = offsets_of(np.bincount(found.rows, minlength=len(x)))
    else:
        keys = [*keys, nomatch]
        others = dropping(np.int32(len(keys)), used)
        unchanged = np.arange(len(keys) + 1, dtype=np.int32)
        ids, offsets = relabel(*_placed(others, x.offsets, found.starts, ids), unchanged)
    metadata = x.metadata.with_settings(what="dictionary")
    return replace(x, ids=ids, offsets=offsets, types=tuple(keys), tidy=False, metadata=metadata)


@linear_kernel
def _resolve(
    starts: Positions,
    stops: Positions,
    labels: Ids,
    spans: Positions,
    across: bool,
    accepted: Flags,
    used: Flags,
) -> None:
    """Accept matches from the longest down, unless they overlap one with the same label.

    With `across`, also skip a run whose tokens are all `used` by matches of any label.
    """
    count = len(starts)
    for span in spans:
        previous, nested = -1, False
        for match in range(count):
            start, stop = starts[match], stops[match]
            if stop - start != span:
                continue
            if across and start != previous:  # judged once for all labels of one run
                previous, nested = start, True
                for i in range(start, stop):
                    nested &= used[i]
            other, blocked = match, nested
            while other > 0 and starts[other - 1] + spans[0] > start:
                other -= 1
            while not blocked and other < count and starts[other] < stop:
                blocked = (
                    accepted[other] and labels[other] == labels[match] and stops[other] > start
                )
                other += 1
            if not blocked:
                accepted[match] = True
                for i in range(start, stop):
                    used[i] = True
