"""dfm_match()."""

from numbers import Real

import numpy as np

from polisemi._dfm.object import Dfm, check_dfm
from polisemi.display.labels import label
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import OneOrMore
from polisemi.objects.base import reported


@public
def dfm_match(x: Dfm, features: OneOrMore[str | float], *, verbose: bool = False) -> Dfm:
    """Return the dfm with exactly the given features, in their order. R: `dfm_match()`.

    Args:
        x: A dfm.
        features: Names, such as another dfm's `featnames()`. Those that `x` lacks get zeros.
        verbose: Report the change in size.

    >>> ps.dfm_match(ps.dfm(ps.tokens("tax and war")), ["war", "aid"]).to_pandas()
           war  aid
    text1  1.0  0.0
    """
    if isinstance(features, Dfm):
        raise TypeError("features must be names, got a Dfm: pass its featnames()")
    # Years and codes are features too.
    if not check.are_strings(names := check.vector(features)):
        spelt = [label(f) if isinstance(f, Real | np.bool_) and f == f else f for f in names]
        names = check.texts("features", spelt)
    result = check_dfm(x).match_features(names)
    return reported("dfm_match", x, result, verbose)
