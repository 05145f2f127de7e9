"""textstat_summary()."""

from itertools import compress
from typing import Any, Unpack

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polisemi._corpus.object import Corpus
from polisemi._dfm.create import DfmOptions, dfm
from polisemi._dfm.object import Dfm
from polisemi._tokens.counts import ntoken, ntype
from polisemi._tokens.create import tokens
from polisemi._tokens.object import Tokens
from polisemi._tokens.summary import nsentence
from polisemi.interface import check
from polisemi.interface.calls import forwards_to, public
from polisemi.patterns.matcher import Matcher
from polisemi.stats.tables import by_document, of_kinds

_REMOVABLE = {"puncts": "punct", "numbers": "numbers", "symbols": "symbols", "urls": "url"}
_PATTERNS = {
    "tags": r"^(@[a-zA-Z0-9_]+|#[\p{L}\p{N}_][\p{L}\p{M}\p{N}_]*#?)$",
    "emojis": r"^\p{Emoji_Presentation}+$",
}


@public
@forwards_to(dfm)
def textstat_summary(x: Corpus | Tokens | Dfm, **options: Unpack[DfmOptions]) -> pd.DataFrame:
    """Return each document's size, and its counts of special tokens. R: `textstat_summary()`.

    Those are punctuation marks, numbers, symbols, URLs, tags and emoji. Only a corpus has counts
    of characters and sentences.

    Args:
        x: A Corpus, Tokens or a Dfm.
        **options: Options of `dfm()`, such as `tolower=False`.

    >>> table = ps.textstat_summary(ps.corpus("Vote on 5 May. Vote #green!"))
    >>> table[["document", "chars", "sents", "tokens", "types", "puncts", "numbers", "tags"]]
          document  chars  sents  tokens  types  puncts  numbers  tags
    text1    text1     27      2       8      7       2        1     1
    """
    if not isinstance(x, Corpus | Tokens | Dfm):
        raise TypeError(f"x must be a Corpus, Tokens or a Dfm, got {check.shown(x)}: call corpus()")
    counts = dfm(tokens(x) if isinstance(x, Corpus) else x, **options)
    columns: dict[str, Any] = {}
    if isinstance(x, Corpus):
        columns["chars"] = np.asarray(pc.utf8_length(x.texts), dtype=np.int64)
        columns["sents"] = nsentence(x).to_numpy()
    else:  # R's bare NA is logical
        columns |= {
            n: pd.array(np.full(len(x), np.nan), dtype="boolean") for n in ("chars", "sents")
        }
    columns |= {"tokens": ntoken(counts).to_numpy(), "types": ntype(counts).to_numpy()}

    special = counts.take_features(np.flatnonzero([not f.isalpha() for f in counts.features]))
    removable = of_kinds(special.features, **dict.fromkeys(_REMOVABLE.values(), True))
    suspects = list(compress(special.features, removable))
    kinds = {name: removable.copy() for name in _REMOVABLE}
    for name, kind in _REMOVABLE.items():
        kinds[name][removable] = of_kinds(suspects, **{kind: True})
    find = Matcher(special.features, "regex", False).find
    for name, pattern in _PATTERNS.items():
        kinds[name] = np.isin(np.arange(special.shape[1]), find(pattern))
    totals = {name: (special.matrix @ flags).astype(np.int64) for name, flags in kinds.items()}
    return by_document(x.documents, columns | totals)
