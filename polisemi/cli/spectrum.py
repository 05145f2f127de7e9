"""The arguments of `polisemi spectrum`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from polisemi.cli.command import command
from polisemi.cli.options import Format, FormatOption, Out


@command
def spectrum(
    source: Annotated[
        Path,
        Argument(
            metavar="INPUT",
            help="A table of labelled statements, such as the topics.csv of classify, or a model "
            "in an RDS file.",
        ),
    ],
    out: Out,
    actor: Annotated[str, Option(metavar="COLUMN", help="Who made a statement.")] = "country",
    topic: Annotated[str, Option(metavar="COLUMN", help="Its subtopic.")] = "topic",
    theme: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=A,B",
            help="A theme and its subtopics, or just a subtopic. Give it once for each theme.",
            show_default="every subtopic",
        ),
    ] = None,
    period: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=FIRST-LAST",
            help="A period, as in early=1970-1991, 1992-2018 or 2020-03-01:2020-06-30, once for "
            "each. Or a column whose values are the periods.",
        ),
    ] = None,
    time: Annotated[
        str | None, Option(metavar="COLUMN", help="Years or dates.", show_default="year")
    ] = None,
    subset: Annotated[
        str | None, Option(metavar="QUERY", help="The statements to use, as in 'year > 1990'.")
    ] = None,
    group: Annotated[
        list[str] | None,
        Option(metavar="NAME=A,B", help="Actors to highlight, once for each group. Or a column."),
    ] = None,
    shrunken: Annotated[
        bool, Option("--shrunken", help="Plot and compare the shrunken positions.")
    ] = False,
    format: FormatOption = Format.csv,
    encoding: Annotated[str, Option(metavar="NAME", help="The encoding of a CSV file.")] = "utf-8",
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None,
) -> None:
    """Find where actors stand among themes, who is close to whom, and how that moves.

    Writes tables of positions, proximities and shifts, and report.html, to DIR.
    """
    from polisemi.cli.run_spectrum import run

    run(
        source,
        out,
        format.value,
        reading={"encoding": encoding, "sheet": sheet},
        options={"actor": actor, "topic": topic, "time": time, "subset": subset},
        themes=theme or [],
        periods=period or [],
        groups=group or [],
        shrunken=shrunken,
    )
