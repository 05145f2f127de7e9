"""`polisemi scale`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import BadParameter, Option

import polisemi as ps
from polisemi.cli.advice import advice_as_options
from polisemi.cli.command import command
from polisemi.cli.inputs import Cleaning, Reading, is_results
from polisemi.cli.options import FormatOption, Input, Out, Unit
from polisemi.cli.outputs import Output

_TABLES = ("scaled", "documents", "words", "follows", "groups", "periods", "trends", "corrected")
_MOST_SHOWN = 30  # rows


def _pair(text: str | None) -> list[str] | None:
    if text is None:
        return None
    if len(names := [name.strip() for name in text.split(";" if ";" in text else ",")]) != 2:
        raise BadParameter(
            "give two names with a comma between them, or a semicolon if they have commas, "
            f'got "{text}"'
        )
    return names


@dataclass(frozen=True, kw_only=True)
class _Scaling(Cleaning):
    """The arguments of `scale_texts()`."""

    model: Annotated[
        Literal["wordfish", "wordscores", "lss", "counts"] | None,
        Option(
            help="How to place the documents.",
            show_default="counts with --seeds, wordscores with --reference, or else wordfish",
        ),
    ] = None
    poles: Annotated[
        str | None,
        Option(
            metavar="LOWER,UPPER",
            help="Which way the scale runs: two keys of --seeds, or two documents for wordfish.",
            callback=_pair,
        ),
    ] = None
    unit: Annotated[
        Unit | None,
        Option(
            help="The passages to quote and to score. rows keeps each row whole, and rows that "
            "share an id form a document.",
            show_default="sentences, or those of a folder of results",
        ),
    ] = None


@command
def scale(
    source: Input,
    *,
    out: Out,
    seeds: Annotated[
        Path | None,
        Option(metavar="FILE", help="Words of each pole: two keys, or words with their scores."),
    ] = None,
    reference: Annotated[
        Path | None,
        Option(metavar="FILE", help="A table of some documents and their known scores."),
    ] = None,
    coded: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="The scored sheet of polisemi sample, once for each coder."),
    ] = None,
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="The groups to compare.", show_default="chosen")
    ] = None,
    time: Annotated[
        str | None, Option(metavar="COLUMN", help="Years or dates.", show_default="chosen")
    ] = None,
    scaling: _Scaling,
    format: FormatOption = "csv",
    reading: Reading,
) -> None:
    """Place documents on one scale. With --coded, check and correct that by a person's scores.

    Writes scaled.csv, documents.csv, words.csv, follows.csv, report.html and model.rds to DIR, and
    the positions by group and time as groups.csv, periods.csv and trends.csv. With --coded, those
    are corrected, and corrected.csv has the documents.
    """
    names = [*_TABLES, "report.html", "model.rds", "settings.json"]
    inputs = [source, seeds, reference, *(coded or []), reading.docvars, scaling.stopwords]
    output = Output(out, "scale", names, inputs, format)

    from polisemi.display import printing
    from polisemi.plots.findings.positions import Findings

    given: dict[str, Any] = scaling.arguments()
    with advice_as_options({}):  # --encoding and --sheet are for INPUT
        given["seeds"] = ps.read_seedwords(seeds) if seeds else None
        given["reference"] = ps.read_reference(reference) if reference else None
        codes = ps.read_sheet(coded) if coded else None
    if is_results(source):  # with every topic's units, since salience is a share of them
        texts: Any = replace(reading, topic=None).units(source)
        given["topic"] = reading.topic
    else:
        texts = reading.corpus(source, scaling.unit)
    result = ps.scale_texts(texts, **given)
    found = Findings.of(result, by, time, codes)
    settings = reading.settings(source) | result.settings | {"by": found.by, "time": found.time}
    settings |= {"seeds": seeds and seeds.name, "reference": reference and reference.name}
    settings["coded"] = [path.name for path in coded or []]
    files = {
        "scaled": result.units,
        **found.tables,
        "corrected": found.tables["documents"] if coded else None,
        "documents": result.documents,
        "words": result.words,
        "follows": found.follows,
        "report.html": lambda path: found.page(settings).save(path),
        "model.rds": result.model,
        "settings.json": settings,
    }
    wrote = output.write(files)
    first = next(iter(found.tables.values()))
    notes = [f"Some rows have {note}." for note in first["note"].unique() if note]
    first = first.drop(columns=["basis", "note"])
    shown = first.to_string(index=False, max_rows=_MOST_SHOWN, float_format="{:.3f}".format)
    lines = "\n".join(map(printing.escaped, [*shown.splitlines(), *notes]))
    print(result, lines, printing.escaped(found.verdict), wrote, sep="\n\n")
