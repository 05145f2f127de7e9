"""The work of `polisemi lattice`: make a context, list and prune its concepts, and write them."""

import math
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi.cli.advice import flag
from polisemi.cli.inputs import Reading, read_dictionary
from polisemi.cli.options import Format
from polisemi.cli.outputs import Output
from polisemi.display import printing
from polisemi.interface.messages import note, plural
from polisemi.io.lattices.contexts import read_context
from polisemi.io.lattices.cxt import is_cxt, write_cxt
from polisemi.io.lattices.write import write_lattice
from polisemi.io.tables.read import read_table
from polisemi.methods.lattice.context import FormalContext
from polisemi.methods.lattice.create import WITH_ENTITIES, checked_kind, formal_context, given
from polisemi.methods.lattice.entities import DEFAULT_MODEL, entity_mentions
from polisemi.methods.lattice.labels import abridged
from polisemi.methods.lattice.lattice import ConceptLattice, concept_lattice
from polisemi.methods.lattice.prune import lattice_prune
from polisemi.objects.generics import as_list
from polisemi.plots.lattice.hasse import MAX_DRAWN, textplot_lattice
from polisemi.plots.lattice.report import report_lattice
from polisemi.plots.render import Drawing
from polisemi.plots.save import write_drawing

_KEPT, _PRINTED = 30, 10
_MOST_CELLS = 10**8  # in context.cxt, which has a byte for every object and attribute
_DIAGRAMS = ["lattice.html", "lattice.svg", "lattice.png", "lattice.pdf"]


def run(
    source: Path | None,
    out: Path,
    format: Format,
    reading: Reading,
    files: dict[str, Path | None],
    options: dict[str, Any],
    size: dict[str, Any],
) -> None:
    """Draw the lattice of `source`, or of the example corpus, and write the results to `out`."""
    is_context = source is not None and (is_cxt(source) or options["kind"] == "table")
    names = [*_DIAGRAMS, "lattice.dot", f"concepts.{format}", "report.html", "settings.json"]
    finds_entities = options["kind"] in WITH_ENTITIES and not files["mentions"]
    names += ["context.cxt"] * (not is_context) + [f"mentions.{format}"] * finds_entities
    output = Output(out, "lattice", names, [source, reading.docvars, *files.values()])

    settings = reading.settings(source)
    mentions = None
    if source and is_context:
        if name := min(given(options | files | {"kind": None}), default=""):
            raise ValueError(f"{flag(name)} applies to texts, but INPUT is a context")
        reading.refuse("where INPUT is a context", but=("encoding", "sheet"))
        context = read_context(source, encoding=reading.encoding, sheet=reading.sheet)
        settings["kind"] = "table"
    else:
        texts = reading.corpus(source, options["unit"])
        context, mentions, chosen = _from_texts(texts, files, options)
        settings |= chosen
        if (cells := math.prod(context.shape)) > _MOST_CELLS:
            note(f"context.cxt is left out, since it would take {cells / 1e6:,.0f} MB.")
            names.remove("context.cxt")

    whole = concept_lattice(context, size["min_support"], max_concepts=size["max_concepts"])
    if size["keep"] is None and size["min_stability"] is None:
        size = size | {"keep": _KEPT}
    kept = lattice_prune(whole, size["keep"], min_stability=size["min_stability"])
    settings |= size

    drawn = kept if len(kept) <= MAX_DRAWN else lattice_prune(kept, _KEPT)
    if drawn is not kept:
        note(f"{len(kept):,} concepts are too many to draw, so the diagram has the {_KEPT} best.")
    diagram = Drawing(textplot_lattice(whole if len(drawn) == len(whole) else drawn))
    results = {
        **dict.fromkeys(_DIAGRAMS, partial(write_drawing, diagram, "lattice")),
        "lattice.dot": partial(write_lattice, drawn),
        f"concepts.{format}": partial(write_lattice, kept),
        "report.html": lambda path: report_lattice(whole, drawn, diagram, settings).save(path),
        "settings.json": settings,
        "context.cxt": partial(write_cxt, context),
        f"mentions.{format}": mentions,
    }
    wrote = output.write({name: results[name] for name in names})
    print(whole, _summary(drawn), wrote, sep="\n\n")


def _from_texts(
    texts: Corpus, files: dict[str, Path | None], options: dict[str, Any]
) -> tuple[FormalContext, pd.DataFrame | None, dict[str, Any]]:
    """Return the context, the mentions that spaCy found for it, and the settings."""
    options, found = dict(options), None
    settings: dict[str, Any] = {}
    for name in ("dictionary", "merge"):
        if path := files[name]:
            options[name] = read_dictionary(path)
            settings[name] = {"file": path.name, "keys": as_list(options[name])}
    if path := files["mentions"]:
        options["entities"] = read_table(path, ["doc_id", "entity"])
        settings["mentions"] = path.name
    if checked_kind(texts, given(options)) in WITH_ENTITIES and not files["mentions"]:
        model = options["entities"] or DEFAULT_MODEL
        found = entity_mentions(texts, model, unit=options["unit"], about=options["about"])
        options["entities"], settings["spacy_model"] = found, Path(model).name
    context = formal_context(texts, **options)
    if not context.matrix.nnz:
        raise ValueError(
            "no text has any attribute, so there is nothing to draw: check that the right texts "
            "were read, and any --threshold, --dictionary or --mentions"
        )
    return context, found, context.settings | settings


def _summary(drawn: ConceptLattice) -> str:
    concepts = drawn.concepts
    concepts = concepts[concepts["intent"].map(bool) & (concepts["support"] > 0)]
    best = concepts.nlargest(_PRINTED, "log_stability")
    best["intent"] = best["intent"].map(drawn.context.described)
    rows = [
        f"  {support:>7,}  {logarithm:>13.2f}  {printing.escaped(', '.join(abridged(intent, 8)))}"
        for intent, support, logarithm in best[["intent", "support", "log_stability"]].to_numpy()
    ]
    title = f"The {plural(len(rows), 'most stable concept')} with objects and attributes:"
    return "\n".join([title, "  support  log stability  attributes", *rows])
