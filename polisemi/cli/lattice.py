"""The arguments of `polisemi lattice`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option

from polisemi.cli.inputs import (
    Format,
    FormatOption,
    Language,
    OptionalInput,
    OptionalOut,
    Reading,
    Seed,
    Unit,
    command,
    language_or_none,
)


class _Kind(StrEnum):
    stems = "stems"
    topics = "topics"
    entities = "entities"
    entity_topics = "entity_topics"
    dictionary = "dictionary"
    table = "table"


def _option(panel: str, text: str, default: str | bool = True, **more: Any) -> Any:
    return Option(help=text, show_default=default, rich_help_panel=panel, **more)


_CONTEXT, _ENTITIES, _SIZE = "Objects and attributes", "Entities", "Size of the lattice"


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
        _option(
            _CONTEXT,
            "What the attributes are: stems, topics, entities, entity_topics (entities by their "
            "topics), dictionary, or table if INPUT is a cross table.",
            "stems",
            metavar="NAME",
        ),
    ] = None,
    unit: Annotated[
        Unit | None,
        _option(
            _CONTEXT,
            "Cut texts into documents, paragraphs or sentences, or keep rows.",
            "documents; paragraphs for entities",
            metavar="NAME",
        ),
    ] = None,
    about: Annotated[
        list[str] | None,
        _option(_CONTEXT, "Keep only units with this word, as in 'russia*'.", metavar="WORD"),
    ] = None,
    remove: Annotated[
        list[str] | None, _option(_CONTEXT, "Leave out this word or entity.", metavar="WORD")
    ] = None,
    top: Annotated[int | None, _option(_CONTEXT, "Stems for each unit.", "20", min=1)] = None,
    k: Annotated[int | None, _option(_CONTEXT, "The number of topics.", "20", min=2)] = None,
    threshold: Annotated[
        float | None,
        _option(_CONTEXT, "The count, or a topic's share, to exceed.", "0; for topics 1/k", min=0),
    ] = None,
    dictionary: Annotated[
        Path | None, _option(_CONTEXT, "A dictionary whose keys are attributes.", metavar="FILE")
    ] = None,
    language: Language = "en",
    seed: Seed = None,
    spacy_model: Annotated[
        str | None, _option(_ENTITIES, "What finds them.", "en_core_web_sm", metavar="NAME")
    ] = None,
    mentions: Annotated[
        Path | None,
        _option(_ENTITIES, "A table of doc_id and entity, to use instead.", metavar="FILE"),
    ] = None,
    merge: Annotated[
        Path | None, _option(_ENTITIES, "A dictionary of each name's spellings.", metavar="FILE")
    ] = None,
    min_docfreq: Annotated[
        int | None, _option(_ENTITIES, "Leave out those in fewer units.", min=1)
    ] = None,
    keep: Annotated[
        int | None, _option(_SIZE, "Keep this many of the most stable concepts.", "30", min=1)
    ] = None,
    min_stability: Annotated[
        float | None, _option(_SIZE, "Keep concepts this stable; 0 keeps all.", min=0, max=1)
    ] = None,
    min_support: Annotated[
        float, _option(_SIZE, "The fewest objects in a concept, or their share.", min=0)
    ] = 0,
    max_concepts: Annotated[int, _option(_SIZE, "Stop past this many.", min=1)] = 2_000_000,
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
        out or Path("polisemi-example"),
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
