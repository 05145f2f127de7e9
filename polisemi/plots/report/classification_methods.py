"""The methods paragraph of a classification."""

from typing import Any

from polisemi.core.messages import plural
from polisemi.methods.seeds.classify import Classification
from polisemi.plots.report import citations
from polisemi.plots.report.layout import Section
from polisemi.plots.report.provenance import cleaning, methods


def described(x: Classification, documents: int) -> Section:
    """Return the section "Methods"."""
    settings = x.settings
    units = plural(len(x.topics), settings["unit"][:-1])
    whole = "" if settings["unit"] == "documents" else f" of {plural(documents, 'document')}"
    model, references = _model(settings)
    text = (
        f"We classified the {units}{whole} into "
        f"{plural(len(x.topics['topic'].cat.categories), 'topic')} from seed words, following "
        f"Watanabe and Zhou (2020). {cleaning(settings)} {model}"
    )
    cited = [citations.SEED_WORDS, citations.QUANTEDA, *references]
    return methods(text, settings=settings, citations=cited)


def _model(settings: dict[str, Any]) -> tuple[str, list[str]]:
    if settings["model"] == "seededlda":
        return (
            f"Topics were assigned by seeded LDA (Watanabe and Baturo 2023), with "
            f"{settings['max_iter']:,} sweeps of Gibbs sampling.",
            [citations.SEEDED_LDA],
        )
    return "Topics were assigned by Newsmap (Watanabe 2018).", [citations.NEWSMAP]
