"""Wordscores, wordfish and the affinity model, beside R and topica."""

from benchmarks.calls import Call

OBJECTS = {
    "scale_scores": "np.resize([-1, 1, np.nan], len(x))",
    "wordscores_fit": "textmodel_wordscores(x, scale_scores)",
}

CALLS = [
    Call(
        "textmodel_wordscores(x, scale_scores).wordscores",
        r="textmodel_wordscores(x, scale_scores)$wordscores",
        label="textmodel_wordscores(x, scores)",
    ),
    Call("textmodel_wordfish(x)"),
]
