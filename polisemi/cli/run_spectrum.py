"""The work of `polisemi spectrum`: read, count, write and sum up."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd

from polisemi.cli.outputs import Output
from polisemi.display import printing
from polisemi.interface import check
from polisemi.interface.messages import listing, plural, warn
from polisemi.io.tables.cells import folded
from polisemi.io.tables.header import header_key
from polisemi.io.tables.read import read_table
from polisemi.methods.spectrum.build import spectrum, statement_table
from polisemi.methods.spectrum.periods import span_in
from polisemi.methods.spectrum.result import Spectrum
from polisemi.methods.spectrum.tables import NAMES, flat_tables
from polisemi.plots.spectrum.report import report_spectrum
from polisemi.storage.files import as_path


def run(
    source: Path,
    out: Path,
    extension: str,
    *,
    reading: dict[str, Any],
    options: dict[str, Any],
    themes: list[str],
    periods: list[str],
    groups: list[str],
    shrunken: bool,
) -> None:
    """Make the spectrum of `source`, and write its tables and report to `out`."""
    names = [f"{name}.{extension}" for name in NAMES]
    output = Output(out, "spectrum", [*names, "report.html", "settings.json"], [source])
    period = _periods(periods)
    table = _read(source, options["actor"], options["topic"], reading)

    def spelt(name: str) -> str:  # as the file has it, like the columns that the reader finds
        alike = (other for other in table.columns if header_key(other) == header_key(name))
        return name if name in table.columns else next(alike, name)

    def values(option: str) -> Collection[Any]:
        return set(table[options[option]].unique()) if options[option] in table else ()

    options = options | {
        "themes": _lists(themes, values("topic")) or None,
        "period": spelt(period) if isinstance(period, str) else period,
        "time": spelt(options["time"] or "year"),
    }
    is_column = len(groups) == 1 and spelt(groups[0]) in table.columns
    result = spectrum(table, **options)
    tables = flat_tables(result, shrunken=shrunken)
    settings = {
        "input": as_path(source).resolve().name,
        **options,
        "themes": result.themes,
        "groups": spelt(groups[0]) if is_column else _lists(groups, values("actor")) or None,
        "shrunken": shrunken,
    }
    files: dict[str, Any] = {
        "report.html": lambda path: report_spectrum(result, tables, settings).save(path)
    }
    files |= dict(zip(names, (tables[name] for name in NAMES), strict=True))
    output.write(files | {"settings.json": settings})
    print(_summary(result, tables, len(table), out))


def _read(source: Path, actor: str, topic: str, reading: dict[str, Any]) -> pd.DataFrame:
    if source.suffix.lower() == ".rds":
        from polisemi.r.files import read_rds

        check.unused(
            "with an RDS file", sheet=reading["sheet"], encoding=reading["encoding"] != "utf-8"
        )
        return statement_table(read_rds(source), topic)
    table = read_table(source, [actor, topic], **reading)
    return table.assign(**{name: _one_spelling(table[name]) for name in (actor, topic)})


def _one_spelling(column: "pd.Series[str]") -> "pd.Series[str]":
    """Give "Namibia", "NAMIBIA" and "Namibia." the commonest of their spellings."""
    names = column.value_counts().index.to_series()
    usual = names.groupby(folded(names)).transform("first")
    if (odd := usual[usual != names]).empty:
        return column
    warn(f'in "{column.name}", {listing(odd.index, 3)} count as {listing(odd, 3)}')
    return column.map(usual)


def _lists(given: list[str], known: Collection[Any]) -> dict[str, list[str]]:
    """Parse each NAME=A,B. What the table has is taken whole, even with a comma or = in it."""
    lists: dict[str, list[str]] = {}
    for text in given:
        name, equals, members = (part.strip() for part in text.partition("="))
        if text in known or not equals:
            name = members = text.strip()
        parts = [members] if members in known else map(str.strip, members.split(","))
        lists.setdefault(name, []).extend(filter(None, parts))
    return lists


def _periods(given: list[str]) -> str | dict[str, tuple[str | None, ...]] | None:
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


def _summary(result: Spectrum, tables: dict[str, pd.DataFrame], read: int, out: Path) -> str:
    overall = result.overall.unstack() if result.periods else result.overall.to_frame("").T
    shares = overall.rename_axis(index=None, columns=None).map("{:.0%}".format)
    lines = [
        f"Placed {plural(result.labels['actor'].nunique(), 'actor')} by "
        f"{len(tables['statements']):,} of {plural(read, 'statement')}. The overall position:",
        "",
        *shares.to_string(max_rows=20, max_cols=8).splitlines(),
        "",
    ]
    if len(turns := tables["turning_points"]["time"].unique()):
        lines += [f"Turning points: {', '.join(map(str, turns))}", ""]
    lines.append(f"Wrote report.html, settings.json and {len(tables)} tables to {out}")
    return "\n".join(map(printing.escaped, lines))
