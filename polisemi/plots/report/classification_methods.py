"""The methods paragraph of a classification."""

from typing import Any

from polisemi.core.messages import plural
from polisemi.methods.seeds.classification import Classification
from polisemi.plots.report import citations
from polisemi.plots.report.layout import Section
from polisemi.plots.report.provenance import cleaning, methods


def described(x: Classification, documents: int) -> Section:
    """Return the section "Methods"."""
    settings = x.settings
    units = plural(len(x.topics), settings["unit"][:-1])
    whole = f" of {plural(documents, 'document')}" if documents < len(x.topics) else ""
    topics = plural(len(x.topics["topic"].cat.categories), "topic")
    model, cited = _model(settings)
    sentences = [
        f"We classified the {units}{whole} into {topics}, which we defined by seed words "
        "(Watanabe and Zhou 2020).",
        cleaning(settings),
        model,
    ]
    if settings.get("applied"):
        sentences.append("The model had been fitted on other texts, which also set its vocabulary.")
    if window := settings.get("smooth"):
        sentences.append(
            f"Scores were smoothed within each document by a Daniell kernel (m = {window})."
        )
    cited += [citations.SEED_WORDS, citations.QUANTEDA]
    return methods(" ".join(sentences), settings=settings, citations=cited)


def _model(settings: dict[str, Any]) -> tuple[str, list[str]]:
    if settings["model"] == "newsmap":
        return "Topics were assigned by Newsmap (Watanabe 2018).", [citations.NEWSMAP]
    if settings["model"] == "seededlda":
        return (
            "Topics were assigned by seeded LDA (Watanabe and Baturo 2023), with "
            f"{settings['max_iter']:,} sweeps of Gibbs sampling.",
            [citations.SEEDED_LDA],
        )
    name = settings.get("embeddings")
    return (
        "Topics were assigned by polisemi's seeded hidden Markov model, in which they follow a "
        f"Markov chain along each document (learnt stickiness {settings['stickiness']:.2f})."
        + (f" It also drew on sentence embeddings from {name}." if name else ""),
        [],
    )
