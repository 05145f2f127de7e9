"""Times each call once: verbs.py SPEECHES DICTIONARIES CALLS."""

import json
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps

speech_file, folder, call_file = map(Path, sys.argv[1:])
warnings.simplefilter("ignore", ps.PolisemiWarning)

speeches = ps.corpus(pd.read_parquet(speech_file))
sentences = ps.corpus_reshape(speeches)
toks = ps.tokens(sentences)
words = ps.tokens_remove(ps.tokens(toks, remove_punct=True), ps.stopwords("en"))
long = ps.tokens_group(words)
scope = {name: getattr(ps, name) for name in ps.__all__} | {
    "TRUE": True,
    "c": lambda *items: list(items),
    "rev": lambda items: items[::-1],
    "speeches": speeches,
    "few": speeches[:500],
    "sentences": sentences,
    "toks": toks,
    "words": words,
    "some": words[:20000],
    "long": long,
    "x": ps.dfm(words),
    "by_speech": ps.dfm(long),
    "links": ps.fcm(words, context="window"),
    "recent": (ps.docvars(sentences, "year") > 2004).to_numpy(),
    "countries": ps.docvars(sentences, "country").reset_index(drop=True),
    "seeds": ps.dictionary(file=folder / "un_topics_watanabe_zhou.yml"),
    "large": ps.dictionary(file=folder / "RID.CAT"),
    "places": ps.dictionary(file=folder / "newsmap_english.yml"),
}


def sizes(result: Any) -> list[float]:
    """Sum a result up in a few numbers, as verbs.R does."""
    if isinstance(result, ps.Corpus):
        return [len(result), sum(map(len, result))]
    if isinstance(result, ps.Tokens):
        return [len(result), len(result.ids), len(result.types)]
    if isinstance(result, ps.Dfm | ps.Fcm):
        return [*result.shape, result.matrix.sum()]
    if isinstance(result, ps.Proximities):
        result = ps.as_matrix(result)
    if isinstance(result, dict):
        return [len(item) for item in result.values()]
    numbers = pd.DataFrame(result).select_dtypes("number").to_numpy(float, na_value=np.nan)
    return [len(result), np.abs(numbers[np.isfinite(numbers)]).sum()]


figures = {}
for call in json.loads(call_file.read_text()):
    started = time.perf_counter()
    result = eval(call, scope)
    figures[call] = {
        "seconds": time.perf_counter() - started,
        "sizes": [*map(float, sizes(result))],
    }
    del result
print(json.dumps(figures))
