"""tokens_sample()."""

from polisemi._tokens.object import Tokens, check_tokens
from polisemi.interface.calls import public
from polisemi.interface.types import Groups, OneOrMore, PerDocument
from polisemi.objects.base import reported
from polisemi.objects.sampling import sample
from polisemi.rng.rstream import Seed


@public
def tokens_sample(
    x: Tokens,
    size: OneOrMore[float] | None = None,
    *,
    replace: bool = False,
    prob: PerDocument | None = None,
    by: Groups | None = None,
    seed: Seed = None,
    verbose: bool = False,
) -> Tokens:
    """Return a random sample of the documents. R: `tokens_sample()`.

    Args:
        x: Tokens. `corpus_sample()` says more about the other arguments.
        size: The number of documents to draw, or with `by`, the number from each group.
        replace: Let a document be drawn again.
        prob: A docvar's name or a weight for each document.
        by: A docvar's name or a value for each document, to sample within groups.
        seed: A number or an `RStream`, which picks the documents that R picks.
        verbose: Report the change in size.

    >>> ps.docnames(ps.tokens_sample(ps.tokens(["tax", "war", "aid"]), 2, seed=1))
    ['text1', 'text2']
    """
    result = sample(check_tokens(x), size, replace, prob, by, seed)
    return reported("tokens_sample", x, result, verbose)
