"""dfm_wordstem()."""

from dataclasses import replace

from polisemi._dfm.create import renamed
from polisemi._dfm.object import Dfm, check_dfm
from polisemi._tokens.wordstem import Language, stemmed
from polisemi.interface.calls import public
from polisemi.objects.base import reported


@public
def dfm_wordstem(x: Dfm, language: Language = "english", *, verbose: bool = False) -> Dfm:
    """Return the dfm with the features of each stem added up. R: `dfm_wordstem()`.

    Args:
        x: A dfm.
        language: As in `tokens_wordstem()`.
        verbose: Report the change in size.

    >>> ps.featnames(ps.dfm_wordstem(ps.dfm(ps.tokens("Taxes and taxing"))))
    ['tax', 'and']
    """
    check_dfm(x)
    result = renamed(x, stemmed(x.features, language, x.metadata))
    if all(x.shape):  # R resets the unit whenever it adds up features
        result = replace(result, metadata=x.metadata.with_settings(unit="documents"))
    return reported("dfm_wordstem", x, result, verbose)
