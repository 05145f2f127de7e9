"""tokens_tolower()."""

from collections.abc import Sequence

import regex

from polisemi._tokens.object import Tokens, check_tokens
from polisemi.core import check
from polisemi.core.calls import public

_ACRONYM = regex.compile(r"\p{Lu}[\p{Lu}\d]+")


@public
def tokens_tolower(x: Tokens, *, keep_acronyms: bool = False) -> Tokens:
    """Return the tokens in lower case. R: `tokens_tolower()`.

    Args:
        x: Tokens.
        keep_acronyms: Leave words such as "NATO" and "G7" as they are.

    >>> ps.types(ps.tokens_tolower(ps.tokens("The G7 Summit"), keep_acronyms=True))
    ['the', 'G7', 'summit']
    """
    return check_tokens(x).rebuilt(types=lowered(x.types, keep_acronyms))


def lowered(types: Sequence[str], keep_acronyms: bool = False) -> list[str]:
    """Lower the case of types or features."""
    check.flags(keep_acronyms=keep_acronyms)
    return [word if keep_acronyms and _ACRONYM.fullmatch(word) else word.lower() for word in types]
