"""corpus_reshape()."""

from dataclasses import replace

import numpy as np
import pandas as pd

from polisemi._corpus.object import Corpus, check_corpus
from polisemi.compute.arrays import offsets_of
from polisemi.interface.calls import public
from polisemi.interface.messages import note, plural
from polisemi.interface.types import TextUnit
from polisemi.text import strings
from polisemi.text.sentences import split_texts


@public
def corpus_reshape(
    x: Corpus, to: TextUnit = "sentences", *, use_docvars: bool = True, verbose: bool = False
) -> Corpus:
    """Return the corpus cut into smaller units, or joined up again. R: `corpus_reshape()`.

    Args:
        x: A corpus.
        to: "sentences", "paragraphs" (blank lines part them), or "documents" to undo either.
        use_docvars: Give each part its document's variables.
        verbose: Report the new number of documents.

    >>> ps.docnames(ps.corpus_reshape(ps.corpus({"a": "Mr. Lee spoke. We left."})))
    ['a.1', 'a.2']
    """
    unit = check_corpus(x).metadata.object["unit"]
    if (unit, to) == ("sentences", "paragraphs"):
        raise ValueError("sentences cannot be joined into paragraphs: reshape the original corpus")
    if not use_docvars:
        x = x.with_docvars(None)
    if unit == to:
        return x
    if to == "documents":
        result = _joined(x, "\n\n" if unit == "paragraphs" else "  ")
    else:
        result, _ = cut(x, to)
    if verbose:
        note(f"corpus_reshape() made {len(result):,} {to} from {plural(len(x), 'document')}")
    return replace(result, metadata=x.metadata.with_settings(unit=to))


def cut(x: Corpus, to: str) -> tuple[Corpus, bool]:
    """Return the sentences or paragraphs, and whether a text had several, which renames all."""
    texts, counts = split_texts(x.texts, to)
    documents = x.documents.take(np.repeat(np.arange(len(x)), counts))
    return replace(x, texts=texts, documents=documents), bool((counts > 1).any())


def _joined(x: Corpus, separator: str) -> Corpus:
    groups, _ = pd.factorize(x.documents.id_codes)
    order = np.argsort(groups, kind="stable")
    offsets = offsets_of(np.bincount(groups))
    parts = x.texts if (groups[1:] >= groups[:-1]).all() else x.texts.take(order)
    texts = strings.join_runs(parts, offsets, separator)
    return replace(x, texts=texts, documents=x.documents.take(order[offsets[:-1]]).named_by_docid())
