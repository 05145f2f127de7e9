"""corpus_subset()."""

from polisemi._corpus.object import Corpus, check_corpus
from polisemi.interface.calls import public
from polisemi.interface.types import Subset
from polisemi.objects.subset import picked


@public
def corpus_subset(x: Corpus, subset: Subset = None, *, drop_docid: bool = True) -> Corpus:
    """Return the documents that meet a condition. R: `corpus_subset()`.

    Args:
        x: A corpus.
        subset: A boolean mask, or a pandas query on the docvars. Documents for which the answer
            is missing are left out.
        drop_docid: Drop the levels of `docid()` that are no longer used.

    >>> ps.docnames(ps.corpus_subset(ps.data_corpus_inaugural, "Year > 2020"))
    ['2021-Biden', '2025-Trump']
    """
    return check_corpus(x).take(picked(x.documents, subset), drop_docid=drop_docid)
