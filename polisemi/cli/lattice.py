"""The arguments of `polisemi lattice`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from polisemi.cli.command import command
from polisemi.cli.inputs import Reading
from polisemi.cli.options import (
    Format,
    FormatOption,
    Language,
    OptionalInput,
    OptionalOut,
    Seed,
    Unit,
    language_or_none,
    panel,
)
from polisemi.cli.outputs import EXAMPLE_OUT


class _Kind(StrEnum):
    stems = "stems"
    topics = "topics"
    entities = "entities"
    entity_topics = "entity_topics"
    dictionary = "dictionary"
    table = "table"


_context, _entities, _size = map(
    panel, ["Objects and attributes", "Entities", "Size of the lattice"]
)


@command
def lattice(
    source: OptionalInput = None,
    *,
    out: OptionalOut = None,
    example: Annotated[
        bool, Option("--example", help="Use the bundled US inaugural addresses.")
    ] = False,
    format: FormatOption = Format.csv,
    kind: Annotated[
        _Kind | None,
        _context(
            "What the attributes are: stems, topics, entities, entity_topics (entities by their "
            "topics), dictionary, or table if INPUT is a cross table.",
            default="stems",
            metavar="NAME",
        ),
    ] = None,
    unit: Annotated[
        Unit | None,
        _context(
            "Cut texts into documents, paragraphs or sentences, or keep rows.",
            default="documents; paragraphs for entities",
            metavar="NAME",
        ),
    ] = None,
    about: Annotated[
        list[str] | None,
        _context("Keep only units with this word, as in 'russia*'.", metavar="WORD"),
    ] = None,
    remove: Annotated[
        list[str] | None, _context("Leave out this word or entity.", metavar="WORD")
    ] = None,
    top: Annotated[int | None, _context("Stems for each unit.", default="20", min=1)] = None,
    k: Annotated[int | None, _context("The number of topics.", default="20", min=2)] = None,
    threshold: Annotated[
        float | None,
        _context("The count, or a topic's share, to exceed.", default="0; for topics 1/k", min=0),
    ] = None,
    dictionary: Annotated[
        Path | None, _context("A dictionary whose keys are attributes.", metavar="FILE")
    ] = None,
    language: Language = "auto",
    seed: Seed = None,
    spacy_model: Annotated[
        str | None, _entities("What finds them.", default="en_core_web_sm", metavar="NAME")
    ] = None,
    mentions: Annotated[
        Path | None,
        _entities("A table of doc_id and entity, to use instead.", metavar="FILE"),
    ] = None,
    merge: Annotated[
        Path | None, _entities("A dictionary of each name's spellings.", metavar="FILE")
    ] = None,
    min_docfreq: Annotated[int | None, _entities("Leave out those in fewer units.", min=1)] = None,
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

    INPUT may also be a .cxt file.

    Writes the diagram, concepts.csv, context.cxt and report.html to DIR.
    """
    if example == (source is not None):
        raise BadParameter("give either INPUT or --example")
    if out is None and not example:
        raise BadParameter("--out must be given")
    if mentions and spacy_model:
        raise BadParameter("give either --mentions or --spacy-model, not both")

    from polisemi.cli.run_lattice import run

    run(
        source,
        out or EXAMPLE_OUT,
        format=format,
        reading=reading,
        files={"dictionary": dictionary, "merge": merge, "mentions": mentions},
        options={
            "kind": kind and kind.value,
            "unit": unit and unit.value,
            "about": about or None,
            "remove": remove or None,
            "top": top,
            "k": k,
            "threshold": threshold,
            "language": language_or_none(language),
            "seed": seed,
            "entities": spacy_model,
            "min_docfreq": min_docfreq,
        },
        size={
            "keep": keep,
            "min_stability": min_stability,
            "min_support": min_support,
            "max_concepts": max_concepts,
        },
    )
