"""The seed word workbench, beside loops over R's afe(), kernapply() and max.col()."""

from typing import Any

import polisemi as ps
from validation.cases.inputs import COUNTS, INAUGURAL, SEEDS, SENTENCES, TOKS
from validation.chain import BOTH, each


def _afe_with(x: ps.Dfm, toks: ps.Tokens, seeds: Any, candidates: Any, **options: Any) -> Any:
    dictionary = ps.dictionary(seeds, tolower=False)
    return ps.screen_seeds(x, toks, dictionary, candidates, **options).afe_change.tolist()


def _afe_without(x: ps.Dfm, toks: ps.Tokens, seeds: Any, **options: Any) -> Any:
    return _afe_with(x, toks, seeds, None, **options)


def _daniell(model: ps.NewsmapModel, m: int) -> list[float]:
    """The smoothed scores of the sentences that R keeps."""
    scores = ps.smooth_topics(model, m)
    parts = scores.groupby(ps.docid(model.data), observed=True)
    inner = (parts.cumcount() >= m) & (parts.cumcount(ascending=False) >= m)
    return scores[inner].to_numpy().ravel(order="F").tolist()


def _keywords(toks: ps.Tokens, seeds: ps.Dictionary, ties: str) -> list[str]:
    topics = ps.keyword_topics(toks, seeds, seed=1 if ties == "random" else None)
    return topics.astype(object).fillna("none").tolist()


HELPERS = {
    "afe_with": _afe_with,
    "afe_without": _afe_without,
    "daniell": _daniell,
    "keywords": _keywords,
}

KNOWN = {
    "economy": ["econom*", "tax*", "job*", "work*", "worker*"],
    "world": ["war", "peace*", "world", "united states"],
    "faith": ["god*", "faith*", "bless*"],
    "unused": ["zebra", "okapi"],
}
CANDIDATES = {
    # Wider and narrower than a seed, one already there, and one of another topic.
    "economy": ["wor*", "taxes", "job*", "peace", "market*"],
    # Phrases that are compounded and not, with globs, and around a seed.
    "world": ["united *", "new world", "cold war", "america*", "*ation?", "giraffe"],
    "faith": ["god bless", "God", "spirit*", "must"],
    "unused": ["freedom", "people"],
}
OVERLAPPING = {"un": ["council", "united nations"], "places": ["Guinea", "Papua New Guinea"]}
AROUND = {
    "un": ["security council", "tax*", "nations security"],
    "places": ["Guinea Bissau", "war"],
}

# No sentence is empty, because one with no score spoils R's whole document.
WHOLE = INAUGURAL.rows([51, 52]).corpus_reshape().tokens().tokens_subset(min_ntoken=1)
MODEL = WHOLE.dfm().textmodel_newsmap(WHOLE.tokens_lookup(SEEDS).dfm())

CASES = [
    COUNTS.afe_with(SENTENCES, KNOWN, CANDIDATES, smooth=each(1, 0.1, 0)),
    COUNTS.afe_with(SENTENCES, KNOWN, CANDIDATES, case_insensitive=False),
    COUNTS.afe_with(SENTENCES, KNOWN, CANDIDATES, valuetype="fixed"),
    COUNTS.afe_with(
        SENTENCES,
        {"a": ["^war$", "peace"], "b": ["^go"]},
        {"b": ["ion$", "^new$ ^wor"]},
        valuetype="regex",
    ),
    COUNTS.dfm_tfidf().afe_with(SENTENCES, KNOWN, CANDIDATES),
    TOKS.dfm().afe_with(TOKS, OVERLAPPING, AROUND, case_insensitive=BOTH),
    COUNTS.afe_without(SENTENCES, KNOWN, smooth=each(1, 0)),
    COUNTS.afe_without(SENTENCES, CANDIDATES),
    MODEL.daniell(each(1, 3, 10)),
    SENTENCES.keywords(SEEDS, each("first", "random")),
]
