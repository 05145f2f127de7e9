"""dfm_lookup()."""

from collections.abc import Container, Iterable
from dataclasses import replace

import numpy as np

from polisemi._dfm.object import Dfm, check_dfm
from polisemi._tokens.lookup import LEVELS, lookup_keys
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, warn
from polisemi.interface.types import Levels, ValueType
from polisemi.objects.base import reported
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.matcher import Matcher
from polisemi.patterns.phrase import spellings


@public
def dfm_lookup(
    x: Dfm,
    dictionary: Dictionary,
    *,
    levels: Levels = LEVELS,
    exclusive: bool = True,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
    capkeys: bool | None = None,
    nomatch: str | None = None,
    verbose: bool = False,
) -> Dfm:
    """Return the dfm with features added up under their dictionary keys. R: `dfm_lookup()`.

    Args:
        x: A dfm.
        dictionary: A Dictionary. Its phrases match only compounds; see `tokens_lookup()`.
        levels: The levels of keys to use, from 1. Several are joined with dots.
        exclusive: Drop the features that match nothing.
        valuetype: "glob", "regex" or "fixed".
        case_insensitive: Ignore case when matching.
        capkeys: Put keys in upper case. By default, only when not `exclusive`.
        nomatch: With `exclusive`, a key for the features that match nothing.
        verbose: Report the change in size.

    >>> x = ps.dfm(ps.tokens("Taxes hurt, tax cuts help"))
    >>> ps.dfm_lookup(x, ps.dictionary({"economy": "tax*", "war": "arm*"})).to_pandas()
           economy  war
    text1      2.0  0.0
    """
    check_dfm(x)
    keys, values = lookup_keys(dictionary, levels, capkeys, exclusive, nomatch)
    patterns = (pattern for words in values for pattern in words)
    dictionary.rules.check_case(x.features)
    found = find_features(x, patterns, valuetype, case_insensitive, dictionary.rules.cased)
    if 0 in x.shape:
        return x
    if phrases := uncompounded(found):
        warn(
            f"a dfm of single words cannot match the phrases {listing(phrases)}: "
            "use tokens_lookup(), or call tokens_compound() before dfm()"
        )

    columns = ({column for word in words for column in found[word]} for words in values)
    pairs = [
        (column, key) for key, matched in zip(keys, columns, strict=True) for column in matched
    ]
    unmatched = np.delete(np.arange(x.shape[1]), [column for column, _ in pairs])
    others = [] if exclusive and nomatch is None else unmatched.tolist()
    if not exclusive:
        pairs = sorted([*pairs, *((i, x.features[i]) for i in others)], key=lambda pair: pair[0])
        keys = [name for _, name in pairs]
    elif nomatch is not None:
        pairs += [(column, nomatch) for column in others]
        keys.append(nomatch)

    place = {name: i for i, name in enumerate(dict.fromkeys(keys))}
    result = x.sum_features([i for i, _ in pairs], [place[name] for _, name in pairs], list(place))
    if exclusive:
        result = replace(result, metadata=x.metadata.with_settings(what="dictionary"))
    return reported("dfm_lookup", x, result, verbose)


def find_features(
    x: Dfm,
    patterns: Iterable[str],
    valuetype: str,
    case_insensitive: bool,
    cased: Container[str] = (),
) -> dict[str, list[int]]:
    """Return the columns that each of a dictionary's patterns matches."""
    find = Matcher(x.features, valuetype, case_insensitive).find
    return {p: find(spellings(p, x.concatenator, cased)[-1][0]) for p in patterns}


def uncompounded(found: dict[str, list[int]]) -> list[str]:
    """Return a dictionary's phrases if it seems that none was compounded before `dfm()`."""
    phrases = [pattern for pattern in found if " " in pattern]
    return [] if any(found[pattern] for pattern in phrases) else phrases
