"""dfm_replace()."""

from polisemi._dfm.create import compressed
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import OneOrMore
from polisemi.objects.base import reported
from polisemi.patterns.matcher import Matcher
from polisemi.text.strings import nfc


@public
def dfm_replace(
    x: Dfm,
    pattern: OneOrMore[str],
    replacement: OneOrMore[str],
    *,
    case_insensitive: bool = True,
    verbose: bool = False,
) -> Dfm:
    """Return the dfm with features renamed, and equal ones added up. R: `dfm_replace()`.

    Args:
        x: A dfm.
        pattern: Features to rename, without wildcards. If one is listed twice, the first counts.
        replacement: A new name for each of them.
        case_insensitive: Ignore case when matching.
        verbose: Report the change in size.

    >>> ps.dfm_replace(ps.dfm(ps.tokens("taxes tax wars")), "taxes", "tax").to_pandas()
           tax  wars
    text1  2.0   1.0
    """
    find = Matcher(check_dfm(x).features, "fixed", case_insensitive).find
    old, new = check.texts("pattern", pattern), check.texts("replacement", replacement)
    if len(old) != len(new):
        raise ValueError(
            f"pattern and replacement must have the same length, got {len(old):,} and {len(new):,}"
        )
    if not old:
        return x
    names = list(x.features)
    for word, name in zip(reversed(old), reversed(new), strict=True):
        for column in find(word):
            names[column] = nfc(name)
    return reported("dfm_replace", x, compressed(x, names), verbose)
