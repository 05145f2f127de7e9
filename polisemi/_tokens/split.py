"""tokens_split()."""

from typing import Literal

import regex

from polisemi._tokens.object import Tokens, check_tokens
from polisemi._tokens.replace import replace_types
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import Mask
from polisemi.objects.base import reported
from polisemi.patterns.icu_regex import compile_icu


@public
def tokens_split(
    x: Tokens,
    separator: str = " ",
    *,
    valuetype: Literal["fixed", "regex"] = "fixed",
    remove_separator: bool = True,
    apply_if: Mask = None,
    verbose: bool = False,
) -> Tokens:
    """Return the tokens cut at a separator, which undoes compounding. R: `tokens_split()`.

    Args:
        x: Tokens.
        separator: Where to cut. Case matters.
        valuetype: The separator is "fixed" or a "regex".
        remove_separator: If False, each separator becomes a token.
        apply_if: A mask of the documents to change.
        verbose: Report the change in size.

    >>> ps.as_character(ps.tokens_split(ps.tokens("pro-EU parties"), "-"))
    ['pro', 'EU', 'parties']
    """
    check_tokens(x)
    check.text("separator", separator, empty=False)
    if valuetype == "regex":
        pattern = compile_icu(separator)
    else:
        pattern = regex.compile(regex.escape(separator))
    changes = {
        i: _parts(word, pattern, remove_separator)
        for i, word in enumerate(x.types, start=1)
        if (pattern.search(word) if valuetype == "regex" else separator in word)
    }
    result = replace_types(x, changes, apply_if) if changes else x.rebuilt()
    return reported("tokens_split", x, result, verbose)


def _parts(word: str, separator: regex.Pattern[str], remove_separator: bool) -> list[str]:
    cuts = [0, *(end for found in separator.finditer(word) for end in found.span()), len(word)]
    parts = (word[cuts[i] : cuts[i + 1]] for i in range(0, len(cuts) - 1, 1 + remove_separator))
    return [part for part in parts if part]
