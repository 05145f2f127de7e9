"""Wordscores, wordfish and the affinity model, beside R. The suite `wordfish` has topica too."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from benchmarks.calls import Call, alone, beside_r


def speech_counts(data: Path, first: int, last: int) -> ps.Dfm:
    """Count the words of the UN speeches of some years."""
    years = [("year", ">=", first), ("year", "<=", last)]
    texts = ps.corpus(pd.read_parquet(data / "ungdc" / "ungdc.parquet", filters=years))
    words = ps.tokens(texts, remove_punct=True, remove_numbers=True)
    return ps.dfm_trim(ps.dfm(ps.tokens_remove(words, ps.stopwords("en"))), min_termfreq=10)


def topica_wordfish(x: ps.Dfm) -> Any:
    """Import the peer and make its corpus beforehand, so that its call is only the fit."""
    import topica

    features = np.array(x.features)
    rows = (x.matrix[[row]] for row in range(len(x)))
    texts = [features[row.indices].repeat(row.data.astype(int)).tolist() for row in rows]
    corpus = topica.Corpus.from_documents(texts)
    return lambda: topica.Wordfish().fit(corpus)


OBJECTS = {
    "scaled_x": "dfm_trim(by_speech[:300], min_termfreq=1 if name == 'short' else 20)",
    "fish_x": "dfm_trim(scaled_x[:100], min_docfreq=2)",
    "scale_scores": "pd.Series(np.resize([-1, 1, np.nan], len(scaled_x)))",
    "scale_classes": "scale_scores.map({-1: 'a', 1: 'b'})",
    "wordscores_fit": "textmodel_wordscores(scaled_x, scale_scores)",
    "wordfish_fit": "textmodel_wordfish(fish_x)",
    "affinity_fit": "textmodel_affinity(scaled_x, scale_classes, exclude=featnames(scaled_x)[0])",
    "affinities": "predict(affinity_fit)",
    "affinity_rates": "affinity_fit.p",
    "affinity_counts": "as_matrix(scaled_x).T",
    "influences": "influence(affinities)",
    "recent_speeches": "speech_counts(data, 2015, 2017)",
    "all_speeches": "speech_counts(data, 1946, 2100)",
    "topica_fit": "topica_wordfish(recent_speeches)",
}
_INPUTS = ("short", "un")
_AFTER_PREDICT = ["influence({})", "residuals({})", "rstandard({})"]

CALLS = [
    *beside_r(
        """
        predict(wordscores_fit)
        coef(predict(affinity_fit))
        """,
        inputs=_INPUTS,
    ),
    Call(
        "affinity(affinity_rates, affinity_counts)",
        r="p <- as.matrix(affinity_rates); n <- as.matrix(affinity_counts); affinity(p, n)",
        inputs=_INPUTS,
    ),
    *(
        Call(python, r=r, inputs=_INPUTS)
        for python, r in {
            "textmodel_wordscores(scaled_x, scale_scores).wordscores": (
                "textmodel_wordscores(scaled_x, scale_scores)$wordscores"
            ),
            "predict(wordscores_fit, se_fit=True)['se.fit']": (
                "predict(wordscores_fit, se.fit = TRUE)$se.fit"
            ),
            "textmodel_wordfish(fish_x).theta": "textmodel_wordfish(fish_x)$theta",
            "textmodel_affinity(scaled_x, scale_classes).p": (
                "as.matrix(textmodel_affinity(scaled_x, scale_classes)$p)"
            ),
        }.items()
    ),
    *(
        Call(
            call.format("affinities"),
            r=f"found <- predict(affinity_fit); {call.format('found')}",
            inputs=_INPUTS,
        )
        for call in _AFTER_PREDICT
    ),
    *alone(
        """
        predict(wordfish_fit, fish_x)
        textplot_scale1d(wordfish_fit)
        textplot_influence(influences)
        """,
        inputs=_INPUTS,
    ),
]
