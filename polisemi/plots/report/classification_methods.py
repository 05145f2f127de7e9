"""The methods paragraph of a classification."""

from typing import Any

from polisemi.interface.messages import listing, plural
from polisemi.methods.seeds.classification import Classification
from polisemi.methods.seeds.cutoffs import REACH
from polisemi.models.hmm.presence import CUT
from polisemi.plots.report import citations
from polisemi.plots.report.layout import Section
from polisemi.plots.report.provenance import cleaning, methods
from polisemi.plots.shares import INTERVALS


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
    sentences += _rule(settings, len(x.topics), int(x.counts.sum()))
    sentences.append(f"Shares are not corrected for the model's errors, and have {INTERVALS}.")
    cited += [citations.SEED_WORDS, citations.QUANTEDA]
    return methods(" ".join(sentences), settings=settings, citations=cited)


def _rule(settings: dict[str, Any], total: int, labelled: int) -> list[str]:
    """Return the sentences that tell which units were left without a topic."""
    unit = settings["unit"][:-1]
    if settings.get("exhaustive", True):
        rule = f"Every {unit} was assumed to have one of the topics."
    elif settings["model"] == "seededhmm":
        rule = (
            f"A {unit} was given its likeliest topic if that had a probability of at least "
            f"{CUT} against having none."
        )
    else:
        rule = (
            f"Each topic kept only its {unit}s with a seed and its highest-scoring others, up to "
            f"{REACH} for each {unit} with one of its seeds."
        )
    keys = settings.get("ignore")
    unwanted = [f"The seeds under {listing(keys)} marked what was not wanted."] if keys else []
    return [rule, *unwanted, f"Of the {unit}s, {1 - labelled / total:.1%} had none of the topics."]


def _model(settings: dict[str, Any]) -> tuple[str, list[str]]:
    if settings["model"] == "newsmap":
        return "Topics were assigned by Newsmap (Watanabe 2018).", [citations.NEWSMAP]
    if settings["model"] == "seededlda":
        return (
            "Topics were assigned by seeded LDA (Watanabe and Baturo 2023), with "
            f"{settings['max_iter']:,} sweeps of Gibbs sampling.",
            [citations.SEEDED_LDA],
        )
    if settings["model"] == "keyatm":
        return (
            "Topics were assigned by the base keyATM (Eshima, Imai and Sasaki 2024), with "
            f"{plural(settings['residual'], 'further topic')} without keywords and "
            f"{settings['max_iter']:,} sweeps of Gibbs sampling"
            f"{'' if settings.get('estimate_alpha', True) else ', and alpha held at 1 / K'}.",
            [citations.KEYATM],
        )
    name = settings.get("embeddings")
    return (
        "Topics were assigned by polisemi's seeded hidden Markov model, which weighs the "
        "seeds, the words that go with them, and the context "
        f"in each document (learnt stickiness {settings['stickiness']:.2f})."
        + (f" It also drew on sentence embeddings from {name}." if name else ""),
        [],
    )
