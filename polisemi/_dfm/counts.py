"""nfeat() and featnames()."""

from polisemi._dfm.object import Dfm, check_dfm
from polisemi.core.calls import public


@public
def nfeat(x: Dfm) -> int:
    """Return the number of features in a dfm. R: `nfeat()`.

    >>> ps.nfeat(ps.dfm(ps.tokens("to be or not to be")))
    4
    """
    return len(check_dfm(x).features)


@public
def featnames(x: Dfm) -> list[str]:
    """Return the features of a dfm, in the order of its columns. R: `featnames()`.

    >>> ps.featnames(ps.dfm(ps.tokens("To be or not to be")))
    ['to', 'be', 'or', 'not']
    """
    return list(check_dfm(x).features)
