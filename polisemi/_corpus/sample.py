"""corpus_sample()."""

from polisemi._corpus.object import Corpus, check_corpus
from polisemi.interface.calls import public
from polisemi.interface.types import Groups, OneOrMore, PerDocument
from polisemi.objects.sampling import sample
from polisemi.rng.rstream import Seed


@public
def corpus_sample(
    x: Corpus,
    size: OneOrMore[float] | None = None,
    *,
    replace: bool = False,
    prob: PerDocument | None = None,
    by: Groups | None = None,
    seed: Seed = None,
) -> Corpus:
    """Return a random sample of the documents, the same one as in R. R: `corpus_sample()`.

    Args:
        x: A corpus.
        size: The number of documents to draw; by default, as many as there are. With `by`, it is
            the number from each group, or a list with one for each group in sorted order.
        replace: Let a document be drawn again. If one is, all are renamed `docid.1`, `docid.2` ...
        prob: A docvar's name or a weight for each document, to make some more likely than others.
        by: A docvar's name or a value for each document, to sample within groups.
        seed: A number or an `RStream`. Without one, `meta(result, "seed", type="system")` gives
            the number that repeats the sample.

    >>> ps.docnames(ps.corpus_sample(ps.data_corpus_inaugural, 2, seed=1))
    ['2013-Obama', '1801-Jefferson']
    """
    return sample(check_corpus(x), size, replace, prob, by, seed)
