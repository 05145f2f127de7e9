"""corpus_group()."""

from dataclasses import replace

from polisemi._corpus.object import Corpus, check_corpus
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import Groups
from polisemi.objects.grouping import grouping
from polisemi.text import strings


@public
def corpus_group(
    x: Corpus, groups: Groups | None = None, *, fill: bool = False, concatenator: str = " "
) -> Corpus:
    """Return a corpus in which each group's texts are joined. R: `corpus_group()`.

    Groups are in the order of their categories, or else sorted. Docvars are kept if they vary
    within no group. Documents whose group is missing are left out, with a warning.

    Args:
        x: A corpus.
        groups: A docvar's name, or a value for each document. By default, `docid()`.
        fill: Give an empty text to each category that no document has.
        concatenator: What goes between the texts.

    >>> x = ps.corpus(["Tax.", "Spend.", "Cut."], docvars={"side": ["R", "L", "R"]})
    >>> ps.as_character(ps.corpus_group(x, "side")).to_dict()
    {'L': 'Spend.', 'R': 'Tax. Cut.'}
    """
    check.text("concatenator", concatenator)
    found = grouping(check_corpus(x).documents, groups, fill=fill)
    texts = strings.join_runs(x.texts.take(found.rows), found.offsets, concatenator)
    return replace(x, texts=texts, documents=found.describe(x.documents))
