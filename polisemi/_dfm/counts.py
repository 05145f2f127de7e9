"""nfeat() and featnames()."""

from polisemi._dfm.matrix import FeatureMatrix, check_matrix
from polisemi.interface.calls import public


@public
def nfeat(x: FeatureMatrix) -> int:
    """Return the number of features in a dfm or an fcm. R: `nfeat()`.

    >>> ps.nfeat(ps.dfm(ps.tokens("to be or not to be")))
    4
    """
    return len(check_matrix(x).features)


@public
def featnames(x: FeatureMatrix) -> list[str]:
    """Return the features of a dfm or an fcm, in the order of its columns. R: `featnames()`.

    >>> ps.featnames(ps.dfm(ps.tokens("To be or not to be")))
    ['to', 'be', 'or', 'not']
    """
    return list(check_matrix(x).features)
