"""by_strata_TopicWord()."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from polisemi.display.labels import label
from polisemi.interface.calls import public
from polisemi.interface.types import Groups
from polisemi.models.keyatm.documents import Docs, spelt
from polisemi.models.keyatm.model import KeyatmModel, check_keyatm
from polisemi.models.keyatm.output import topic_words
from polisemi.models.keyatm.start import keyword_numbers
from polisemi.objects.equality import EqualByFields
from polisemi.objects.grouping import per_document
from polisemi.text.collation import alphabetical


@dataclass(frozen=True, eq=False, repr=False)
class StrataTopicWord(EqualByFields):
    """The result of `by_strata_TopicWord()`, which `top_words()` takes.

    Attributes:
        phi: For each stratum, its own "phi", "topic_counts" and "word_counts".
        theta: With `keywords_raw`, the model's.
    """

    phi: dict[str, dict[str, Any]]
    theta: pd.DataFrame
    keywords_raw: dict[str, list[str]]

    def __repr__(self) -> str:
        return f"strata_topicword object for {len(self.phi):,} strata"


@public
def by_strata_TopicWord(x: KeyatmModel, keyATM_docs: Docs, by: Groups) -> StrataTopicWord:
    """Return the topics' words within each group of documents. R: `by_strata_TopicWord()`.

    Args:
        x: A keyATM that was fitted with `keep=["Z", "S"]`.
        keyATM_docs: The documents that it was fitted to.
        by: Each document's group, or a docvar's name. Those with none are left out.

    >>> x = ps.dfm(ps.tokens(["tax budget", "tax jobs", "war army", "army navy"]))
    >>> model = ps.keyATM(x, "base", 1, ["tax"], keep=["Z", "S"], options={"iterations": 20})
    >>> list(ps.top_words(ps.by_strata_TopicWord(model, x, ["a", "b", "a", "b"]), 2))
    ['a', 'b']
    """
    kept, text = vars(check_keyatm(x))["kept_values"], spelt(keyATM_docs, "keyATM_docs")
    if not ("Z" in kept and "S" in kept and x.keywords_raw):
        raise ValueError('this needs every token\'s topic: fit with keyATM(keep=["Z", "S"])')
    if text.vocab != x.vocab or not np.array_equal(np.diff(text.starts), x.doc_lens):
        raise ValueError("keyATM_docs must be the documents that the model was fitted to")
    codes, names = pd.factorize(per_document(text.data.documents, "by", by).iloc[text.used])
    strata = np.repeat(codes, x.doc_lens)
    topics, switched = (np.hstack(list(kept[name])).astype(np.int64) for name in "ZS")
    known = set(text.vocab)
    occurring = {key: [w for w in words if w in known] for key, words in x.keywords_raw.items()}
    keywords, order = keyword_numbers(occurring, text.vocab), alphabetical(text.vocab)
    found = {}
    for code, name in enumerate(names):
        own = strata == code
        totals = np.bincount(text.words[own], minlength=x.V)
        words = order[totals[order] > 0]
        tokens = topics[own], text.words[own], switched[own]
        phi, _ = topic_words(*tokens, keywords, x.priors, x.k, totals)
        found[label(name)] = {
            "phi": pd.DataFrame(phi[:, words], x.categories, x.phi.columns[words]),
            "topic_counts": np.bincount(topics[own], minlength=x.k),
            "word_counts": totals[words],
        }
    return StrataTopicWord(found, x.theta, x.keywords_raw)
