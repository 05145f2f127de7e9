"""scikit-learn's estimators, and scoring against coded labels."""

from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.calls import Call, beside_r


def peer_module(name: str) -> Any:
    """Import a peer beforehand, so that its call is not charged for that."""
    return import_module(name)


def coders_labels(rows: int, coders: int) -> pd.DataFrame:
    """Give each row one of six topics, which each coder finds four times in five."""
    random = np.random.default_rng(1)
    true, guessed = random.integers(6, size=(rows, 1)), random.integers(6, size=(rows, coders))
    codes = np.where(random.random((rows, coders)) < 0.8, true, guessed)
    return pd.DataFrame(codes).astype("str").radd("topic")


def sklearn_scores(metrics: Any, predicted: Any, true: Any) -> Any:
    """Return the topics' and the overall measures, and the confusion matrix."""
    report = metrics.classification_report(true, predicted, output_dict=True, zero_division=0)
    return report, metrics.confusion_matrix(true, predicted)


OBJECTS = {
    "sk_text": "peer_module('sklearn.feature_extraction.text')",
    "sk_metrics": "peer_module('sklearn.metrics')",
    "inter_rater": "peer_module('statsmodels.stats.inter_rater')",
    "some_texts": "list(tenth(units))",
    "our_vectorizer": "DfmVectorizer(remove_punct=True).fit(some_texts)",
    "sk_vectorizer": "sk_text.CountVectorizer().fit(some_texts)",
    "ratings": "coders_labels(len(tenth(sentences)), 3)",
    "guessed_topics": "ratings[0].tolist()",
    "true_topics": "ratings[1].tolist()",
    "rated_documents": "docid(tenth(sentences)).tolist()",
}

CALLS = [
    Call(
        "DfmVectorizer(remove_punct=True).fit_transform(some_texts)",
        peer="scikit-learn: sk_text.CountVectorizer().fit_transform(some_texts)",
        label="DfmVectorizer.fit_transform",
    ),
    Call(
        "our_vectorizer.transform(some_texts)",
        peer="scikit-learn: sk_vectorizer.transform(some_texts)",
        label="DfmVectorizer.transform",
    ),
    *(
        Call(f"{kind}(seeds{options}).fit({x}).predict({x})", label=f"{kind}.fit and predict")
        for kind, options, x in [
            ("NewsmapClassifier", "", "dfm_some"),
            ("SeededHmmClassifier", "", "dfm_some"),
            ("SeededLdaClassifier", ", max_iter=100, allow_unseeded=True", "tenth(dfm_some)"),
        ]
    ),
    Call(
        "ModelClassifier(textmodel_wordmap, dictionary=seeds).fit(dfm_some).predict(dfm_some)",
        label="ModelClassifier.fit and predict",
    ),
    *beside_r("accuracy(guessed_topics, true_topics)"),
    Call(
        "evaluate_topics(guessed_topics, true_topics, resamples=0)",
        peer="scikit-learn: sklearn_scores(sk_metrics, guessed_topics, true_topics)",
        label="evaluate_topics(resamples=0)",
    ),
    Call(
        "evaluate_topics(guessed_topics, true_topics, groups=rated_documents, seed=1)",
        label="evaluate_topics(groups)",
    ),
    Call(
        "fleiss_kappa(ratings)",
        peer="statsmodels: inter_rater.fleiss_kappa(inter_rater.aggregate_raters(ratings)[0])",
    ),
]
