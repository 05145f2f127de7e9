"""tokens_replace()."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from polisemi._tokens.lookup import keyed_words
from polisemi._tokens.matches import TypePatterns, find_matches
from polisemi._tokens.object import Tokens, check_tokens
from polisemi._tokens.rows import covered, dropping, expand, gather, insert
from polisemi.compute.arrays import Ids, Offsets, offsets_of
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import plural
from polisemi.interface.types import Mask, OneOrMore, ValueType
from polisemi.objects.base import reported
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.phrase import Pattern, sequences


@public
def tokens_replace(
    x: Tokens,
    pattern: Pattern,
    replacement: OneOrMore[OneOrMore[str]],
    *,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
    apply_if: Mask = None,
    verbose: bool = False,
) -> Tokens:
    """Return the tokens with each match of a pattern replaced. R: `tokens_replace()`.

    Args:
        x: Tokens.
        pattern: Words, `phrase()`s, or a dictionary, whose top keys each count as one pattern.
            Where several match the same tokens, the first counts.
        replacement: A word or a list of words for each pattern. "" leaves padding.
        valuetype: "glob", "regex" or "fixed".
        case_insensitive: Ignore case when matching.
        apply_if: A mask of the documents to change.
        verbose: Report the change in size.

    >>> toks = ps.tokens("Taxes rose")
    >>> ps.as_character(ps.tokens_replace(toks, ["tax*", "rose"], ["tax", "rise"]))
    ['tax', 'rise']
    """
    check_tokens(x)
    if isinstance(pattern, Dictionary):
        values = pattern.flat([1]).values()
        count, keyed = len(values), keyed_words(x, values, pattern.rules)
    else:
        keyed = list(enumerate(sequences(pattern, x.concatenator, lists=True)))
        count = len(keyed)
    given = [check.texts("replacement", item) for item in check.vector(replacement)]
    if len(given) != count:
        raise ValueError(
            f"replacement must have one item for each of {plural(count, 'pattern')}, "
            f"got {len(given):,}"
        )
    if not count:
        return x
    runs = [given[key] for key, _ in keyed]
    wanted = TypePatterns.of(x, [words for _, words in keyed], valuetype, case_insensitive)
    if all(len(words) == 1 for words in wanted.patterns):
        last_first = reversed(list(zip(wanted.patterns, runs, strict=True)))
        changes = {i: run for (word,), run in last_first for i in wanted.words[word]}
        result = replace_types(x, changes, apply_if)
    else:
        result = _replace_runs(x, wanted, runs, apply_if)
    return reported("tokens_replace", x, result, verbose)


def replace_types(x: Tokens, changes: Mapping[int, Sequence[str]], apply_if: Any = None) -> Tokens:
    """Replace each token whose id is in `changes` by any number of words."""
    if apply_if is None and 0 not in changes and all(len(run) == 1 for run in changes.values()):
        respelt = list(x.types)
        for i, (word,) in changes.items():
            respelt[i - 1] = word
        return x.rebuilt(types=respelt)
    count = len(x.types) + 1
    changed = np.fromiter(changes, dtype=np.int64, count=len(changes))
    new_ids, new_offsets, types = _new_words(x, list(changes.values()))
    run_of = np.arange(count, dtype=np.int32)
    run_of[changed] = count + np.arange(len(changed))
    runs = run_of.take(x.ids)
    if apply_if is not None:
        chosen = x.documents.mask("apply_if", apply_if)
        runs = np.where(np.repeat(chosen, np.diff(x.offsets)), runs, x.ids)
    parts = np.concatenate([np.arange(count, dtype=np.int32), new_ids])
    part_offsets = np.concatenate([np.arange(count), count + new_offsets])
    return x.rebuilt(*expand(runs, x.offsets, parts, part_offsets), types)


def _new_words(x: Tokens, runs: list[Sequence[str]]) -> tuple[Ids, Offsets, list[str]]:
    """Number the words of `runs` after the types of `x`. Return ids, offsets and all types."""
    types = [*x.types, *chain.from_iterable(runs)]
    ids = np.arange(len(x.types) + 1, len(types) + 1, dtype=np.int32)
    return ids, offsets_of([len(run) for run in runs]), types


def _replace_runs(x: Tokens, wanted: TypePatterns, runs: list[list[str]], apply_if: Any) -> Tokens:
    """Replace every match, as R does even where they overlap."""
    found = find_matches(x, wanted, apply_if).distinct()
    new_ids, new_offsets, types = _new_words(x, [*runs])
    words, offsets = gather(new_ids, new_offsets[found.patterns], new_offsets[found.patterns + 1])
    ids = dropping(x.ids, covered(len(x.ids), found.starts, found.stops))
    after = np.repeat(found.starts, np.diff(offsets))
    return x.rebuilt(*insert(ids, x.offsets, after, words), types)
