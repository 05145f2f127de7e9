"""report_lattice()."""

from dataclasses import replace
from typing import Any

import pandas as pd

from polisemi.interface.calls import public
from polisemi.interface.messages import plural
from polisemi.methods.lattice.labels import abridged
from polisemi.methods.lattice.lattice import ConceptLattice, check_lattice
from polisemi.methods.lattice.prune import lattice_prune
from polisemi.plots import report
from polisemi.plots.lattice.hasse import MAX_DRAWN, textplot_lattice

_PAPER = (
    "Novokreshchenova, A., Shabanova, M., Zaytsev, D. and Belyaeva, N. (2010). Linguistic "
    "processing in lattice-based taxonomy construction. Concept Lattices and Their Applications."
)
_CONTEXTS = {
    "keywords": "the {unit} as objects, each with its {top} most frequent {words}, leaving out any "
    "that all used at much the same rate",
    "stems": "the {unit} as objects, each with its {top} most frequent {words}",
    "topics": "the {unit} as objects, and {k} topics as attributes",
    "entities": "the {unit} as objects, and the entities that they name as attributes",
    "entity_topics": "named entities as objects, with the LDA topics of the {unit} that name them",
    "dictionary": "the {unit} as objects, and the keys of a dictionary as attributes",
    "table": "the rows of a cross table as objects, and its columns as attributes",
}
_NAMES_SHOWN, _OBJECTS_SHOWN = 8, 4
BEST = 30


@public
def report_lattice(x: ConceptLattice, *, settings: report.Settings | None = None) -> report.Report:
    """Return the page of `polisemi lattice`: the diagram, its concepts, and a methods paragraph.

    Args:
        x: A lattice, pruned or not. Of one that is too large to draw, the 30 most stable concepts.
        settings: More choices to list under "Methods".

    >>> lattice = ps.concept_lattice(ps.dfm(ps.tokens(["tax war", "tax", "aid"])))
    >>> ps.report_lattice(lattice).save(folder / "report.html")
    """
    whole, drawn = x if check_lattice(x).kept is None else replace(x, kept=None), drawable(x)
    diagram = textplot_lattice(drawn)
    return lattice_page(whole, drawn, diagram, {**x.context.settings, **(settings or {})})


def drawable(x: ConceptLattice) -> ConceptLattice:
    """Return the lattice, or its best concepts if it has too many to draw."""
    return x if len(x) <= MAX_DRAWN else lattice_prune(x, BEST)


def lattice_page(
    whole: ConceptLattice, drawn: ConceptLattice, diagram: Any, settings: report.Settings
) -> report.Report:
    """Return the page around a diagram, which a command also saves as pictures."""
    context = whole.context
    concepts = drawn.concepts.sort_values("log_stability", ascending=False, kind="stable")
    concepts = concepts[concepts["support"] > 0]
    table = pd.DataFrame(
        {
            "Attributes": [
                " + ".join(abridged(context.spelt(names), _NAMES_SHOWN)) or "(none)"
                for names in concepts["intent"]
            ],
            "Support": concepts["support"].to_numpy(),
            "Stability": concepts["stability"].to_numpy(),
            "Log stability": concepts["log_stability"].to_numpy(),
            "Objects": [abridged(names, _OBJECTS_SHOWN) for names in concepts["extent"]],
        }
    )
    topics = pd.DataFrame(context.topic_words.items(), columns=["Topic", "First stems"])
    count, width = context.shape
    least = f" with at least {plural(whole.min_support, 'object')}" * bool(whole.min_support)
    kind = settings.get("kind") or "table"
    words = "words" if settings.get("stem") is False else "stems"
    described = _CONTEXTS[kind].format_map({"unit": "documents", "words": words, **settings})
    return report.page(
        f"Concept lattice of {settings['input']}" if "input" in settings else "Concept lattice",
        report.facts(
            {"objects": count, "attributes": width, "concepts": len(whole), "drawn": len(drawn)}
        ),
        report.section(
            "Diagram",
            "Each box is a concept: a set of objects, with all the attributes that they share. It "
            "has the attributes written in it and in every box that lines lead up to. Hover over "
            "a box for its objects.",
            report.chart(diagram),
        ),
        report.section(
            "Concepts",
            "Stability is the chance that a random sample of a concept's objects shares no further "
            "attribute. Each unit of log stability halves the chance that it does.",
            report.table(table, bars=["Support"]),
        ),
        report.section("Topics", report.table(topics)) if context.topic_words else None,
        report.methods(
            f"Following Novokreshchenova et al. (2010), we built a formal context with "
            f"{described} ({plural(count, 'object')}, "
            f"{plural(width, 'attribute')}). It has {plural(len(whole), 'concept')}{least}, of "
            f"which the diagram shows the {len(drawn):,} with the highest exact stability.",
            settings=settings,
            citations=[_PAPER],
            packages=["spacy"] * ("spacy_model" in settings),
        ),
    )
