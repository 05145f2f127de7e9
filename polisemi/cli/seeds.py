"""`polisemi seeds`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

import polisemi as ps
from polisemi.cli.command import command
from polisemi.cli.inputs import Cleaning, Reading, read_dictionary
from polisemi.cli.options import (
    DictionaryFile,
    FormatOption,
    Input,
    Level,
    Out,
    UnitOption,
)
from polisemi.cli.outputs import Output

_TABLES = ("seeds", "candidates", "suggestions")


@dataclass(frozen=True, kw_only=True)
class _Reviewing(Cleaning):
    """The arguments of `review_seeds()`."""

    suggest: Annotated[int, Option(min=0, help="The most seeds to suggest for a topic.")] = 10
    min_lean: Annotated[float, Option(min=0, max=1, help="Lower it for more suggestions.")] = 0.25
    accept: Annotated[
        bool, Option("--accept", help="Add the suggestions that are not risky, unread.")
    ] = False
    unit: UnitOption = "sentences"
    level: Level = None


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
    reviewing: _Reviewing,
    format: FormatOption = "csv",
    reading: Reading,
) -> None:
    """Screen seed words, suggest more, and write the improved dictionary.

    Writes dictionary.yml, seeds.csv, candidates.csv, suggestions.csv, report.html and
    settings.json to DIR.
    """
    if not reviewing.suggest and reviewing.given().keys() & {"accept", "min_lean"}:
        raise BadParameter("--accept and --min-lean need suggestions: raise --suggest")
    names = ["dictionary.yml", *_TABLES, "report.html", "settings.json"]
    inputs = [source, dictionary, candidates, reading.docvars, reviewing.stopwords]
    output = Output(out, "seeds", names, inputs, format)

    from polisemi.plots.report.seeds import NEXT_STEP

    known, more = read_dictionary(dictionary), read_dictionary(candidates) if candidates else None
    texts = reading.corpus(source, reviewing.unit)
    review = ps.review_seeds(texts, known, more, **reviewing.arguments())
    settings = reading.settings(source) | review.settings
    settings |= {"dictionary": dictionary.name, "seed_words": ps.as_list(known)}
    settings["candidates"] = candidates and candidates.name
    files = {
        "dictionary.yml": ps.as_yaml(review.improved),
        **{name: getattr(review, name) for name in _TABLES},
        "report.html": lambda path: ps.report_seeds(replace(review, settings=settings)).save(path),
        "settings.json": settings,
    }
    print(review, *[NEXT_STEP] * bool(len(review.waiting)), output.write(files), sep="\n\n")
