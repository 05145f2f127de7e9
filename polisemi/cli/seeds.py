"""The arguments of `polisemi seeds`."""

from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from polisemi.cli.command import command
from polisemi.cli.inputs import Reading
from polisemi.cli.options import (
    DictionaryFile,
    Format,
    FormatOption,
    Input,
    Language,
    Level,
    MinTermfreq,
    Out,
    Unit,
    UnitOption,
    language_or_none,
)


@command
def seeds(
    source: Input,
    *,
    dictionary: DictionaryFile,
    out: Out,
    candidates: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Seeds to screen and add: a dictionary, or edited suggestions."
        ),
    ] = None,
    suggest: Annotated[int, Option(min=0, help="The most seeds to suggest for a topic.")] = 10,
    min_lean: Annotated[
        float, Option(min=0, max=1, help="Lower this to get more suggestions.")
    ] = 0.25,
    accept: Annotated[
        bool, Option("--accept", help="Add the suggestions that are not risky, unread.")
    ] = False,
    unit: UnitOption = Unit.sentences,
    language: Language = "auto",
    min_termfreq: MinTermfreq = None,
    level: Level = None,
    format: FormatOption = Format.csv,
    reading: Reading,
) -> None:
    """Screen seed words, suggest more, and write the improved dictionary.

    Writes dictionary.yml, seeds.csv, candidates.csv, suggestions.csv, report.html and
    settings.json to DIR.
    """
    if not suggest and (accept or min_lean != 0.25):
        raise BadParameter("--accept and --min-lean need suggestions: raise --suggest")

    from polisemi.cli.run_seeds import run

    options = {
        "suggest": suggest,
        "accept": accept,
        "min_lean": min_lean,
        "level": level,
        "unit": unit.value,
        "language": language_or_none(language),
        "min_termfreq": min_termfreq,
    }
    run(source, dictionary, candidates, out, format.value, reading, options)
