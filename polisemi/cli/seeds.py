"""The arguments of `polisemi seeds`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from polisemi.cli.inputs import (
    DictionaryFile,
    Format,
    FormatOption,
    Input,
    Language,
    Level,
    MinTermfreq,
    Out,
    Reading,
    Unit,
    UnitOption,
    command,
    language_or_none,
    read_dictionary,
)
from polisemi.cli.outputs import check_out, write_results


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
    language: Language = "en",
    min_termfreq: MinTermfreq = None,
    level: Level = 1,
    format: FormatOption = Format.csv,
    reading: Reading,
) -> None:
    """Screen seed words, suggest more, and write the improved dictionary.

    Writes dictionary.yml, seeds.csv, candidates.csv, suggestions.csv, report.html and
    settings.json to DIR.
    """
    tables = [f"{name}.{format}" for name in ("seeds", "candidates", "suggestions")]
    names = ["dictionary.yml", *tables, "report.html", "settings.json"]
    check_out(out, names, [source, dictionary, candidates, reading.docvars])

    from polisemi.core import printing
    from polisemi.core.generics import as_list
    from polisemi.methods.seeds.review import review_seeds
    from polisemi.patterns.as_yaml import as_yaml
    from polisemi.plots.report.seeds import report_seeds, summary_of

    known = read_dictionary(dictionary)
    more = None if candidates is None else read_dictionary(candidates)
    review = review_seeds(
        reading.corpus(source, segments=unit == "rows"),
        known,
        more,
        suggest=suggest,
        accept=accept,
        min_lean=min_lean,
        level=level,
        unit=unit.value,
        language=language_or_none(language),
        min_termfreq=min_termfreq,
    )
    settings = reading.settings(source) | review.settings
    settings |= {"dictionary": dictionary.name, "seed_words": as_list(known)}
    settings["candidates"] = candidates and candidates.name
    results = [review.seeds, review.candidates, review.suggestions]
    files = [as_yaml(review.improved), *results, report_seeds(review, settings).html, settings]
    write_results(out, dict(zip(names, files, strict=True)))
    print(*map(printing.escaped, summary_of(review)), sep="\n")
    print(f"\nWrote {', '.join(names)} to {out}")
