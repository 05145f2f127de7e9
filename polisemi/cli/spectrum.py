"""`polisemi spectrum`."""

from functools import partial
from typing import Annotated, Any

from typer import BadParameter, Option

import polisemi as ps
from polisemi.cli.command import command
from polisemi.cli.options import FormatOption, Out, Results, Subset, Topic, TopicField
from polisemi.cli.outputs import Output
from polisemi.interface.messages import suggestion
from polisemi.storage.files import as_path


@command
def spectrum(
    source: Results,
    out: Out,
    actor: Annotated[str, Option(metavar="COLUMN", help="Who made a statement.")] = "country",
    topic_field: TopicField = "topic",
    topic: Topic = None,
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
    subset: Subset = None,
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="Groups of actors, to highlight.")
    ] = None,
    cluster: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="A statement's document, for the intervals.",
            show_default="doc_id, or else the actor's --time",
        ),
    ] = None,
    group: Annotated[
        list[str] | None,
        Option(metavar="NAME=A,B", help="Or list a group's actors, once for each group."),
    ] = None,
    shrunken: Annotated[
        bool, Option("--shrunken", help="Plot and compare the shrunken positions.")
    ] = False,
    format: FormatOption = "csv",
    encoding: Annotated[str, Option(metavar="NAME", help="The encoding of a CSV file.")] = "utf-8",
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None,
) -> None:
    """Find which themes actors emphasise, who is close to whom, and how that moves.

    A spectrum shows what actors emphasise, not where they stand.

    Writes tables of positions, proximities and shifts, and report.html, to DIR.
    """
    if by and group:
        raise BadParameter("give either --by or --group, not both")

    from polisemi.cli.summaries import placed
    from polisemi.io.results import stored_units
    from polisemi.io.tables.header import header_key
    from polisemi.methods.spectrum.tables import NAMES
    from polisemi.methods.unit_table import has_topic

    output = Output(out, "spectrum", [*NAMES, "report.html", "settings.json"], [source], format)
    periods = _periods(period or [])
    table = stored_units(
        source, topic_field, actor, as_statements=True, encoding=encoding, sheet=sheet
    )

    def spelt(name: str) -> str:  # as the file has it, like the columns that the reader finds
        alike = (other for other in table.columns if header_key(other) == header_key(name))
        return name if name in table.columns else next(alike, name)

    options: dict[str, Any] = {
        "actor": actor,
        "topic": topic_field,
        "time": spelt(time or "year"),
        "subset": subset,
        "cluster": cluster and spelt(cluster),
        "period": spelt(periods) if isinstance(periods, str) else periods,
    }
    themes, groups = _lists(theme or [], table[topic_field]), _lists(group or [], table[actor])
    if by and spelt(by) not in table:
        raise ValueError(f"--by {by} names no column: {suggestion(by, table.columns)}")
    if group and len(group) == 1 and spelt(group[0]) in table:
        raise ValueError(f"--group lists actors: for a column, write --by {group[0]}")
    if topic and spelt(topic[0]) in table and not table[topic_field].eq(topic[0]).any():
        raise ValueError(f"--topic picks a topic: for a column, write --topic-field {topic[0]}")
    if topic:
        has_topic(table[topic_field], topic)  # or else it says which there are
        themes = (themes or {}) | {name: [name] for name in topic}
    result = ps.spectrum(table, themes=themes, **options)
    tables = ps.spectrum_tables(result, shrunken=shrunken)
    shown = spelt(by) if by else groups
    settings = {"input": as_path(source).resolve().name, **options, "themes": result.themes}
    settings |= {"groups": shown, "shrunken": shrunken}
    page = partial(ps.report_spectrum, result, shown, shrunken=shrunken, settings=settings)
    files = {"report.html": lambda path: page(tables=tables).save(path), "settings.json": settings}
    print(placed(result, tables), output.write(tables | files), sep="\n\n")


def _lists(given: list[str], column: Any) -> dict[str, list[str]] | None:
    """Parse each NAME=A,B. What the table has is taken whole, even with a comma or = in it."""
    known = set(column.unique())
    lists: dict[str, list[str]] = {}
    for text in given:
        name, equals, members = (part.strip() for part in text.partition("="))
        if text in known or not equals:
            name = members = text.strip()
        parts = [members] if members in known else map(str.strip, members.split(","))
        lists.setdefault(name, []).extend(filter(None, parts))
    return lists or None


def _periods(given: list[str]) -> str | dict[str, tuple[str | None, ...]] | None:
    from polisemi.methods.spectrum.periods import span_in

    periods = {}
    for text in given:
        name, equals, span = (part.strip() for part in text.rpartition("="))
        if not (ends := span_in(span)):
            if len(given) == 1 and not equals:
                return text
            raise ValueError(
                f'cannot read the period "{text}": write early=1970-1991, or give one column'
            )
        if (name := name or span) in periods:
            raise ValueError(f'two periods are named "{name}": rename one')
        periods[name] = ends
    return periods or None
