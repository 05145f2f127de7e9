"""`polisemi lattice`."""

import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import BadParameter, Option

import polisemi as ps
from polisemi.cli.advice import advice_as_options, flag
from polisemi.cli.command import command
from polisemi.cli.inputs import Reading, is_results, read_dictionary, word_lists
from polisemi.cli.options import (
    FormatOption,
    Language,
    OptionalInput,
    OptionalOut,
    Options,
    Seed,
    Stopwords,
    Unit,
    panel,
)
from polisemi.cli.outputs import EXAMPLE_OUT, Output
from polisemi.interface.messages import note

_MOST_CELLS = 10**8  # in context.cxt, which has a byte for every object and attribute
_DIAGRAMS = ["lattice.html", "lattice.svg", "lattice.png", "lattice.pdf"]
_context, _entities, _size = map(
    panel, ["Objects and attributes", "Entities", "Size of the lattice"]
)


@dataclass(frozen=True, kw_only=True)
class _Context(Options):
    """The arguments of `formal_context()`, some of them as files."""

    kind: Annotated[
        Literal["keywords", "stems", "topics", "entities", "entity_topics", "dictionary", "table"]
        | None,
        _context(
            "What the attributes are: keywords (stems, but for those that all texts use alike), "
            "stems, topics, entities, entity_topics (entities by their topics), dictionary, or "
            "table if INPUT is a cross table.",
            default="keywords",
            metavar="NAME",
        ),
    ] = None
    unit: Annotated[
        Unit | None,
        _context(
            "Cut texts into documents, paragraphs or sentences, or keep rows.",
            default="documents; paragraphs for entities",
            metavar="NAME",
        ),
    ] = None
    about: Annotated[
        list[str] | None,
        _context("Keep only units with this word, as in 'russia*'.", metavar="WORD"),
    ] = None
    remove: Annotated[
        list[str] | None,
        _context("Leave out these words, as in 'mr,hon*', or this entity. It may repeat.", "WORD"),
    ] = None
    top: Annotated[int | None, _context("Stems for each unit.", default="20", min=1)] = None
    k: Annotated[int | None, _context("The number of topics.", default="20", min=2)] = None
    threshold: Annotated[
        float | None,
        _context("The count, or a topic's share, to exceed.", default="0; for topics 1/k", min=0),
    ] = None
    dictionary: Annotated[
        Path | None, _context("A dictionary whose keys are attributes.", metavar="FILE")
    ] = None
    language: Language = "auto"
    stopwords: Stopwords = None
    stem: Annotated[bool | None, Option(help="Count stems, or words.", show_default="stem")] = None
    seed: Seed = None
    spacy_model: Annotated[
        str | None, _entities("What finds them.", default="en_core_web_sm", metavar="NAME")
    ] = None
    mentions: Annotated[
        Path | None,
        _entities("A table of doc_id and entity, to use instead.", metavar="FILE"),
    ] = None
    merge: Annotated[
        Path | None, _entities("A dictionary of each name's spellings.", metavar="FILE")
    ] = None
    min_docfreq: Annotated[int | None, _entities("Leave out those in fewer units.", min=1)] = None

    def wants_topics(self, reading: Reading) -> bool:
        """Tell whether earlier results are to give their topics, or else their texts."""
        if self.kind is not None:
            return self.kind == "topics" and self.k is None
        return self.dictionary is None and len(reading.topic or []) != 1

    def of(self, texts: "ps.Corpus") -> tuple["ps.FormalContext", Any, dict[str, Any]]:
        """Return the context, the mentions that spaCy found for it, and the settings."""
        from polisemi.methods.lattice.create import WITH_ENTITIES, checked_kind
        from polisemi.methods.lattice.entities import DEFAULT_MODEL

        options, found = self.given(), None
        flags = {name: flag(name) for name in vars(self)}
        settings: dict[str, Any] = {}
        for name in options.keys() & {"dictionary", "merge"}:
            options[name] = read_dictionary(path := options[name])
            settings[name] = {"file": path.name, "keys": ps.as_list(options[name])}
        if path := options.pop("mentions", None):
            options["entities"] = ps.read_table(path, ["doc_id", "entity"])
            settings["mentions"] = path.name
        elif model := options.pop("spacy_model", None):
            options["entities"] = model
        with advice_as_options(
            {"entities": "--mentions" if self.mentions else "--spacy-model"} | flags
        ):
            has_entities = checked_kind(texts, options) in WITH_ENTITIES
        # An entity's name may have a comma.
        options |= word_lists(self.stopwords, None if has_entities else self.remove)
        if has_entities and not self.mentions:
            model = self.spacy_model or DEFAULT_MODEL
            found = ps.entity_mentions(texts, model, unit=self.unit, about=self.about)
            options["entities"], settings["spacy_model"] = found, Path(model).name
        context = ps.formal_context(texts, **options)
        if not context.matrix.nnz:
            raise ValueError(
                "no text has any attribute, so there is nothing to draw: check that the right "
                "texts were read, and any --threshold, --dictionary or --mentions"
            )
        return context, found, context.settings | settings


@command
def lattice(
    source: OptionalInput = None,
    *,
    out: OptionalOut = None,
    example: Annotated[
        bool, Option("--example", help="Use the bundled US inaugural addresses.")
    ] = False,
    format: FormatOption = "csv",
    making: _Context,
    keep: Annotated[
        int | None, _size("Keep this many of the most stable concepts.", default="30", min=1)
    ] = None,
    min_stability: Annotated[
        float | None, _size("Keep concepts this stable; 0 keeps all.", min=0, max=1)
    ] = None,
    min_support: Annotated[
        float, _size("The fewest objects in a concept, or their share.", min=0)
    ] = 0,
    max_concepts: Annotated[int, _size("Stop past this many.", min=1)] = 2_000_000,
    reading: Reading,
) -> None:
    """Draw which notions go together, and in whose texts.

    INPUT may also be a .cxt file. From the folder of an earlier command, the attributes are by
    default its topics.

    Writes the diagram, concepts.csv, context.cxt and report.html to DIR.
    """
    if example == (source is not None):
        raise BadParameter("give either INPUT or --example")
    if out is None and not example:
        raise BadParameter("--out must be given")
    if making.mentions and making.spacy_model:
        raise BadParameter("give either --mentions or --spacy-model, not both")
    if making.kind == "dictionary" and not making.dictionary:
        raise BadParameter("--kind dictionary needs --dictionary")

    from polisemi.cli.summaries import most_stable
    from polisemi.io.lattices.contexts import read_context
    from polisemi.io.lattices.cxt import is_cxt
    from polisemi.plots.lattice.report import BEST, drawable, lattice_page
    from polisemi.plots.render import Drawing
    from polisemi.plots.save import write_drawing

    is_context = source is not None and (is_cxt(source) or making.kind == "table")
    names = [*_DIAGRAMS, "lattice.dot", "concepts", "report.html", "settings.json"]
    finds_entities = making.kind in ("entities", "entity_topics") and not making.mentions
    names += ["context.cxt"] * (not is_context) + ["mentions"] * finds_entities
    inputs = [
        source,
        reading.docvars,
        making.dictionary,
        making.merge,
        making.mentions,
        making.stopwords,
    ]
    output = Output(out or EXAMPLE_OUT, "lattice", names, inputs, format)

    settings: dict[str, Any]
    if source and is_context:
        if idle := [option for option in making.flags() if option != "--kind"]:
            raise ValueError(f"{min(idle)} applies to texts, but INPUT is a context")
        reading.refuse("where INPUT is a context", but=("encoding", "sheet"))
        context = read_context(source, encoding=reading.encoding, sheet=reading.sheet)
        mentions, settings = None, {"kind": "table"}
    elif source and is_results(source) and making.wants_topics(reading):
        idle = sorted(set(making.flags()) - {"--kind", "--threshold", "--unit"})
        if making.unit in ("sentences", "paragraphs"):
            idle.append(f"--unit {making.unit}")
        if idle:
            raise ValueError(
                f"{idle[0]} applies to texts, but a folder of results gives its topics: leave it "
                "out, or add --kind keywords"
            )
        context = ps.formal_context(reading.units(source), **making.given())
        mentions, settings = None, context.settings
    else:
        context, mentions, settings = making.of(reading.corpus(source, making.unit))
    if not is_context and (cells := math.prod(context.shape)) > _MOST_CELLS:
        note(f"context.cxt is left out, since it would take {cells / 1e6:,.0f} MB.")
        names.remove("context.cxt")

    keep = BEST if keep is None and min_stability is None else keep
    whole = ps.concept_lattice(context, min_support, max_concepts=max_concepts)
    kept = ps.lattice_prune(whole, keep, min_stability=min_stability)
    if (drawn := drawable(kept)) is not kept:
        note(f"{len(kept):,} concepts are too many to draw, so the diagram has the {BEST} best.")
    diagram = Drawing(ps.textplot_lattice(whole if len(drawn) == len(whole) else drawn))
    settings = reading.settings(source) | settings | {"keep": keep, "min_stability": min_stability}
    settings |= {"min_support": min_support, "max_concepts": max_concepts}
    results = {
        **dict.fromkeys(_DIAGRAMS, partial(write_drawing, diagram, "lattice")),
        "lattice.dot": partial(ps.write_lattice, drawn),
        "concepts": partial(ps.write_lattice, kept),
        "report.html": lambda path: lattice_page(whole, drawn, diagram, settings).save(path),
        "settings.json": settings,
        "context.cxt": partial(ps.write_cxt, context),
        "mentions": mentions,
    }
    wrote = output.write({name: results[name] for name in names})
    print(whole, most_stable(drawn), wrote, sep="\n\n")
