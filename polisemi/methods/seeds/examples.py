"""Keyword-in-context lines by which to judge a candidate seed."""

import numpy as np

from polisemi._corpus.object import Corpus
from polisemi._tokens.create import tokens
from polisemi._tokens.dictionary import dictionary
from polisemi._tokens.kwic import kwic
from polisemi.core.arrays import Flags
from polisemi.methods.seeds.hits import SeedHits

_WINDOW = 8


def examples(hits: SeedHits, members: Flags, corpus: Corpus | None, lines: int) -> list[str]:
    """Return lines for each candidate, spread over the documents that lack its topic so far."""
    shown = []
    for seed in hits.candidates:
        rows = hits.rows(seed)
        new = rows[~members[hits.topic_of[seed], rows]]
        rows = new if len(new) else rows
        count = min(lines, len(rows))
        shown.append(rows[(2 * np.arange(count) + 1) * len(rows) // max(2 * count, 1)])
    if not any(map(len, shown)):
        return [""] * len(shown)

    needed = np.unique(np.concatenate(shown))
    sources = [hits.toks[needed], *([] if corpus is None else [tokens(corpus[needed])])]
    result = []
    for seed, rows in zip(hits.candidates, shown, strict=True):
        pattern, found = dictionary({"seed": hits.seeds[seed].pattern}), {}
        for source in sources:  # the whole text's line replaces that of the tokens, if it has one
            table = kwic(source[np.searchsorted(needed, rows)], pattern, _WINDOW)
            parts = table[["docname", "pre", "keyword", "post"]].to_numpy()
            found |= {name: f"{pre} [{word}] {post}".strip() for name, pre, word, post in parts}
        result.append("\n".join(found.values()))
    return result
