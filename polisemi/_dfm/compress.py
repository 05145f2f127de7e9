"""dfm_compress(), dfm_tolower() and dfm_toupper()."""

from typing import Literal

from polisemi._dfm.create import compressed
from polisemi._dfm.group import summed
from polisemi._dfm.object import Dfm, check_dfm
from polisemi._tokens.case import lowered
from polisemi.interface.calls import public
from polisemi.interface.types import Margin
from polisemi.objects.base import reported
from polisemi.objects.grouping import Grouping
from polisemi.text.numbering import factorize


@public
def dfm_compress(
    x: Dfm, margin: Margin | Literal["both"] = "both", *, verbose: bool = False
) -> Dfm:
    """Return the dfm with rows or columns of the same name added up. R: `dfm_compress()`.

    Args:
        x: A dfm, such as the result of `rbind()` or `cbind()`.
        margin: Merge "documents", "features" or "both". Merged documents keep the docvars that
            they agree on.
        verbose: Report the change in size.

    >>> x = ps.dfm(ps.tokens({"a": "tax war"}))
    >>> ps.dfm_compress(ps.rbind(x, x)).to_pandas()
       tax  war
    a  2.0  2.0
    """
    if 0 in check_dfm(x).shape:
        return x
    result = x if margin == "documents" else compressed(x, x.features)
    if margin != "features":
        result = summed(result, Grouping.from_codes(*factorize(x.documents.names)))
    return reported("dfm_compress", x, result, verbose)


@public
def dfm_tolower(x: Dfm, *, keep_acronyms: bool = False, verbose: bool = False) -> Dfm:
    """Return the dfm with features in lower case, and equal ones added up. R: `dfm_tolower()`.

    Args:
        x: A dfm.
        keep_acronyms: Leave words such as "NATO" and "G7" as they are.
        verbose: Report the change in size.

    >>> ps.featnames(ps.dfm_tolower(ps.dfm(ps.tokens("Tax tax"), tolower=False)))
    ['tax']
    """
    result = compressed(x, lowered(check_dfm(x).features, keep_acronyms))
    return reported("dfm_tolower", x, result, verbose)


@public
def dfm_toupper(x: Dfm, *, verbose: bool = False) -> Dfm:
    """Return the dfm with features in upper case, and equal ones added up. R: `dfm_toupper()`.

    Args:
        x: A dfm.
        verbose: Report the change in size.

    >>> ps.featnames(ps.dfm_toupper(ps.dfm(ps.tokens("Tax war"))))
    ['TAX', 'WAR']
    """
    result = compressed(x, [name.upper() for name in check_dfm(x).features])
    return reported("dfm_toupper", x, result, verbose)
