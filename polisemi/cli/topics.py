"""The arguments of `polisemi topics`."""

from typing import Annotated

from typer import BadParameter, Option

from polisemi.cli.command import command
from polisemi.cli.inputs import Reading
from polisemi.cli.options import (
    Format,
    FormatOption,
    Input,
    Language,
    MinTermfreq,
    Out,
    Seed,
    Unit,
    language_or_none,
    panel,
)

_MOST = 1000  # topics
_dynamic = panel("Dynamic topics")


@command
def topics(
    source: Input,
    *,
    out: Out,
    k: Annotated[int, Option("--k", "-k", min=1, max=_MOST, help="The number of topics.")] = 10,
    compare: Annotated[
        str | None, Option(metavar="K,K", help="Numbers of topics to measure, as in 5,10,20.")
    ] = None,
    unit: Annotated[
        Unit | None,
        Option(
            help="What the texts are cut into. rows keeps each row whole.",
            show_default="documents, fitted by passage if they are long",
        ),
    ] = None,
    language: Language = "auto",
    stem: Annotated[bool, Option("--stem", help="Reduce words to their stems.")] = False,
    min_termfreq: MinTermfreq = None,
    max_docfreq: Annotated[
        float | None,
        Option(
            min=0,
            max=1,
            help="Drop words that are in a larger share of the units, and fit those whole.",
            show_default="drop frequent words that are spread evenly",
        ),
    ] = None,
    max_iter: Annotated[
        int | None, Option(min=1, help="Iterations.", show_default="2000, or 100 with --time")
    ] = None,
    seed: Seed = None,
    format: FormatOption = Format.csv,
    time: Annotated[
        str | None,
        _dynamic("Years or dates, over which the topics' words drift.", metavar="COLUMN"),
    ] = None,
    interval: Annotated[
        str | None,
        _dynamic("A period's length: a number, or year, quarter, month, week or day for dates."),
    ] = None,
    chain_variance: Annotated[
        float | None, _dynamic("How far words drift.", default="estimated", min=0)
    ] = None,
    reading: Reading,
) -> None:
    """Find topics without seed words: by LDA, or with --time by a dynamic topic model.

    Writes topics.csv, terms.csv, overview.csv, report.html and model.rds to DIR, and with --time
    also period_terms.csv and prevalence.csv.
    """
    if time is None and (interval is not None or chain_variance is not None):
        raise BadParameter("--interval and --chain-variance need --time")
    sizes = [] if compare is None else compare.replace(",", " ").split()
    if compare is not None and not (
        sizes and all(s.isdecimal() and 1 < int(s) <= _MOST for s in sizes)
    ):
        raise BadParameter(f'--compare takes 2 to {_MOST}, as in 5,10,20, got "{compare}"')
    if stem and language_or_none(language) is None:
        raise BadParameter("--stem needs a --language")

    from polisemi.cli.run_topics import Cleaning, run

    options = {
        "time": time,
        "interval": None if interval is None else _number_or_name(interval),
        "chain_variance": chain_variance,
        "max_iter": max_iter,
        "seed": seed,
    }
    run(
        source,
        out,
        format.value,
        reading,
        Cleaning(unit and unit.value, language_or_none(language), min_termfreq, stem, max_docfreq),
        k=k,
        compare=list(map(int, sizes)),
        options={name: value for name, value in options.items() if value is not None},
    )


def _number_or_name(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text
