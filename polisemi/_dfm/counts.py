"""nfeat() and featnames()."""

from polisemi._dfm.matrix import FeatureMatrix, check_matrix
from polisemi.interface.calls import public
from polisemi.objects.base import Fitted, data_of


@public
def nfeat(x: FeatureMatrix | Fitted) -> int:
    """Return the number of features in a dfm, an fcm or a model's dfm. R: `nfeat()`.

    >>> ps.nfeat(ps.dfm(ps.tokens("to be or not to be")))
    4
    """
    return len(check_matrix(data_of(x)).features)


@public
def featnames(x: FeatureMatrix | Fitted) -> list[str]:
    """Return the features of a dfm, an fcm or a model's dfm, in order. R: `featnames()`.

    >>> ps.featnames(ps.dfm(ps.tokens("To be or not to be")))
    ['to', 'be', 'or', 'not']
    """
    return list(check_matrix(data_of(x)).features)
