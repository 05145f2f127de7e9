"""`polisemi sample` and `polisemi shares`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, BadParameter, Option

import polisemi as ps
from polisemi.cli.command import command
from polisemi.cli.options import FormatOption, Out, Refit, Results, Seed, TopicField
from polisemi.cli.outputs import Output
from polisemi.storage.files import as_path
from polisemi.storage.results import scaled_in

_Encoding = Annotated[str, Option(metavar="NAME", help="That of the CSV files that you name.")]
_MOST_SHOWN = 30  # rows


@command
def sample(
    source: Annotated[
        Path,
        Argument(
            metavar="RESULTS",
            help="The folder of classify, topics, label or scale. Or a table with a column of "
            "topics, or a model in an RDS file.",
        ),
    ],
    out: Out,
    n: Annotated[int, Option("--n", min=1, help="How many units to draw.")] = 400,
    by: Annotated[
        list[str] | None,
        Option(metavar="COLUMNS", help="For positions, draw equally from these groups."),
    ] = None,
    topic_field: TopicField = "topic",
    seed: Seed = None,
    format: FormatOption = "xlsx",
    encoding: _Encoding = "utf-8",
) -> None:
    """Draw units for a person to code, blind to the results, to test and correct those.

    Writes sheet.xlsx and sample.json to DIR. Give each coder a copy of the sheet, to fill in from
    the top, and pass the copies with --coded to evaluate and shares, or to scale.
    """
    name = f"sheet.{format}"
    scaled = scaled_in(as_path(source))
    output = Output(out, "sample", [name, "sample.json"], [scaled or source], format)

    from polisemi.io.sheets import save_sheet

    if scaled:
        units = ps.read_table(scaled, ["doc_id", "text"])
    else:
        units = _units(source, topic_field, encoding)
    sheet = ps.validation_sheet(units, n, by=_columns(by, units) or None, seed=seed)
    settings = {"input": as_path(source).resolve().name, "n": len(sheet), **sheet.attrs}
    wrote = output.write({name: partial(save_sheet, sheet), "sample.json": settings})
    drew = f"Drew {len(sheet):,} units{', to be scored from -2 to 2' * bool(scaled)}"
    print(f"{drew}. Any first part of the sheet is a valid sample.\n\n{wrote}")


@command
def shares(
    source: Results,
    out: Out,
    by: Annotated[
        list[str] | None, Option(metavar="COLUMNS", help="The groups, such as region,year.")
    ] = None,
    coded: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="The coded sheet of polisemi sample, once for each coder."),
    ] = None,
    refit: Refit = False,
    formula: Annotated[
        str | None, Option(metavar="TERMS", help="Also estimate effects, as in 'region + year'.")
    ] = None,
    weight: Annotated[
        Literal["unit", "word", "document"], Option(help="What counts equally.")
    ] = "unit",
    cluster: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Whose units are not independent.", show_default="doc_id"),
    ] = None,
    confidence: Annotated[float, Option(min=0.5, max=0.9999, help="That of the intervals.")] = 0.95,
    topic_field: TopicField = "topic",
    format: FormatOption = "csv",
    encoding: _Encoding = "utf-8",
) -> None:
    """Give each topic's share by group, with intervals. With --coded, correct the model's errors.

    Writes shares.csv, shares.html and shares.json to DIR, which may be the folder of RESULTS.
    With --formula, also effects.csv and predicted.csv.
    """
    if refit and not coded:
        raise BadParameter("--refit needs --coded")
    names = ["shares", "effects", "predicted", "shares.html", "shares.json"]
    output = Output(out, "shares", names, [source, *(coded or [])], format)

    from polisemi.display import printing
    from polisemi.io.results import one_spelling

    units = _units(source, topic_field, encoding)
    groups = _columns(by, units)
    for name in units.columns.intersection([*groups, cluster]):
        if name != "doc_id" and units[name].dtype == "str":
            units[name] = one_spelling(units[name])
    codes = ps.read_sheet(coded, encoding=encoding) if coded else None
    if refit and codes is not None:
        units = ps.refit_topics(units, codes)
    options: dict[str, Any] = {"coded": codes, "weight": weight, "level": confidence}
    effects = ps.topic_effects(units, formula, cluster=cluster, **options) if formula else None
    # Corrected shares are for these very documents, so only the effects then have clusters.
    table = ps.topic_shares(
        units, groups, cluster=None if coded and formula else cluster, **options
    )
    settings: dict[str, Any] = {"input": as_path(source).resolve().name, "by": groups}
    settings["formula"] = formula
    settings |= {"coded": [path.name for path in coded or []], "refit": refit, "weight": weight}
    settings |= {"cluster": cluster or "doc_id", "confidence": confidence}
    page = partial(ps.report_shares, table, effects, settings=settings)
    tables = [table, effects and effects.coefficients, effects and effects.predicted]
    wrote = output.write(
        dict(zip(names, [*tables, lambda path: page().save(path), settings], strict=True))
    )
    shown = table.drop(columns=["basis", "note"]).round(4)
    lines = shown.to_string(index=False, max_rows=_MOST_SHOWN).splitlines()
    print(f"Shares ({table['basis'].iloc[0]}), with {confidence * 100:g}% intervals:")
    notes = [f"Some rows have {note}." for note in table["note"].unique() if note]
    print(*map(printing.escaped, lines), *notes, "", wrote, sep="\n")


def _columns(by: list[str] | None, units: Any) -> list[str]:
    """Split at commas, except in the name of a column."""
    parts = ([text] if text in units else text.split(",") for text in by or [])
    return [name.strip() for names in parts for name in names]


def _units(source: Path, topic_field: str, encoding: str) -> Any:
    """Commands write UTF-8, whatever the encoding of the user's own files."""
    own = "utf-8" if as_path(source).is_dir() or source.suffix.lower() == ".rds" else encoding
    return ps.read_results(source, topic_field=topic_field, encoding=own)
