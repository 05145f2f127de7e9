"""Naive Bayes, beside R and scikit-learn."""

from typing import Any

from benchmarks.calls import Call


def sklearn_bayes() -> Any:
    """Import the peer beforehand, so that its call is not charged for that."""
    from sklearn.naive_bayes import MultinomialNB

    return MultinomialNB(fit_prior=False)


OBJECTS = {
    "classes": "[f'c{i % 5}' for i in range(len(x))]",
    "bayes_fit": "textmodel_nb(x, classes)",
    "bayes_peer": "sklearn_bayes()",
    "bayes_peer_fit": "sklearn_bayes().fit(x.matrix, classes)",
}

CALLS = [
    Call(
        "textmodel_nb(x, classes).param",
        r="textmodel_nb(x, classes)$param",
        label="textmodel_nb(x, classes)",
    ),
    Call("predict(bayes_fit, x)", r="predict(bayes_fit, x)"),
    Call(
        "textmodel_nb(x, classes)",
        peer="scikit-learn: bayes_peer.fit(x.matrix, classes)",
        label="textmodel_nb() beside scikit-learn",
        agrees=False,
    ),
    Call("predict(bayes_fit)", peer="scikit-learn: bayes_peer_fit.predict(x.matrix)", agrees=False),
]
