"""What a reader needs to judge a candidate seed: its figures, matches and lines of context."""

from itertools import product

import numpy as np
import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi._dfm.object import Dfm
from polisemi._tokens.create import tokens
from polisemi._tokens.dictionary import dictionary
from polisemi._tokens.kwic import kwic
from polisemi.methods.seeds.chances import Chances
from polisemi.methods.seeds.hits import SeedHits
from polisemi.methods.seeds.screen import screened

_WINDOW = 8


def described(
    x: Dfm, hits: SeedHits, known: Chances, corpus: Corpus | None, lines: int
) -> pd.DataFrame:
    """Screen the candidates, and give the words that each matches and its context."""
    table = screened(x, hits, known)
    table.insert(2, "matches", pd.Series(hits.words(hits.candidates), dtype=str))
    return table.assign(context=pd.Series(_examples(hits, corpus, lines), dtype=str))


def _examples(hits: SeedHits, corpus: Corpus | None, lines: int) -> list[str]:
    """Return lines for each candidate, spread over the documents that lack its topic so far."""
    members, shown = hits.members(np.arange(len(hits.seeds)) < len(hits.own)), []
    for seed in hits.candidates.tolist():
        rows = hits.rows(seed)
        new = rows[~members[hits.topic_of[seed], rows]]
        rows = new if len(new) else rows
        count = min(lines, len(rows))
        shown.append(rows[(2 * np.arange(count) + 1) * len(rows) // max(2 * count, 1)])
    if not any(map(len, shown)):
        return [""] * len(shown)

    needed = np.unique(np.concatenate(shown))
    sources = [hits.toks[needed], *([] if corpus is None else [tokens(corpus[needed])])]
    patterns = {str(i): hits.seeds[seed].pattern for i, seed in enumerate(hits.candidates.tolist())}
    # Each phrase is searched for alone, because it would hide the words inside it.
    words = {key: pattern for key, pattern in patterns.items() if len(pattern.split()) == 1}
    searches = [words, *({key: patterns[key]} for key in patterns if key not in words)]
    found: list[dict[int, str]] = [{} for _ in shown]
    # The whole text's line replaces that of the tokens, if it has one.
    for source, search in product(sources, filter(None, searches)):
        table = kwic(source, dictionary(search), _WINDOW)
        rows = needed[source.documents.name_index.get_indexer(pd.Index(table["docname"]))]
        parts = table[["pattern", "pre", "keyword", "post"]].to_numpy()
        for row, (key, pre, word, post) in zip(rows.tolist(), parts, strict=True):
            if row in shown[int(key)]:
                found[int(key)][row] = f"{pre} [{word}] {post}".strip()
    return ["\n".join(own.values()) for own in found]
