"""`polisemi topics`."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from typer import BadParameter, Option

import polisemi as ps
from polisemi.cli.command import command
from polisemi.cli.inputs import Cleaning, Reading
from polisemi.cli.options import (
    FormatOption,
    Input,
    Out,
    Seed,
    Unit,
    panel,
)
from polisemi.cli.outputs import Output

_MOST = 1000  # topics
_TABLES = ("topics", "terms", "overview", "period_terms", "prevalence", "choose_k")
_EFFECTS = {"covariate_effects": "coefficients", "covariate_shares": "predicted"}
_dynamic = panel("Dynamic topics")


def _sizes(text: str | None) -> list[int] | None:
    if text is None:
        return None
    sizes = text.replace(",", " ").split()
    if not (sizes and all(size.isdecimal() and 1 < int(size) <= _MOST for size in sizes)):
        raise BadParameter(f'--compare takes 2 to {_MOST}, as in 5,10,20, got "{text}"')
    return list(map(int, sizes))


def _number_or_name(text: str) -> float | str:
    try:
        return float(text)
    except TypeError, ValueError:
        return text


@dataclass(frozen=True, kw_only=True)
class _Finding(Cleaning):
    """The arguments of `find_topics()`."""

    k: Annotated[int, Option("--k", "-k", min=1, max=_MOST, help="The number of topics.")] = 10
    model: Annotated[
        Literal["lda", "stm"] | None,
        Option(help="LDA, or the structural topic model.", show_default="stm with --covariates"),
    ] = None
    covariates: Annotated[
        str | None,
        Option(metavar="FORMULA", help='What the shares depend on, as in "~ region + s(year)".'),
    ] = None
    compare: Annotated[
        str | None,
        Option(metavar="K,K", help="Numbers of topics to measure, as in 5,10,20.", callback=_sizes),
    ] = None
    unit: Annotated[
        Unit | None,
        Option(
            help="What the texts are cut into. rows keeps each row whole.",
            show_default="documents, fitted by passage if they are long",
        ),
    ] = None
    max_docfreq: Annotated[
        float | None,
        Option(
            min=0,
            max=1,
            help="Drop words that are in a larger share of the units, and fit those whole.",
            show_default="drop frequent words that are spread evenly",
        ),
    ] = None
    max_iter: Annotated[
        int | None, Option(min=1, help="Iterations.", show_default="2000; stm 500; --time 100")
    ] = None
    seed: Seed = None
    time: Annotated[
        str | None, _dynamic("Years or dates, over which the topics' words drift.", "COLUMN")
    ] = None
    interval: Annotated[
        str | None,
        _dynamic(
            "A period's length: a number, or year, quarter, month, week or day for dates.",
            callback=_number_or_name,
        ),
    ] = None
    chain_variance: Annotated[
        float | None, _dynamic("How far words drift.", default="estimated", min=0)
    ] = None


@command
def topics(
    source: Input, *, out: Out, finding: _Finding, format: FormatOption = "csv", reading: Reading
) -> None:
    """Find topics without seed words: by LDA, or by a structural or dynamic topic model.

    Writes topics.csv, terms.csv, overview.csv, report.html and model.rds to DIR. With --covariates
    it adds covariate_effects.csv and covariate_shares.csv, and with --time period_terms.csv and
    prevalence.csv.
    """
    if finding.time is None and finding.given().keys() & {"interval", "chain_variance"}:
        raise BadParameter("--interval and --chain-variance need --time")
    names = [*_TABLES, *_EFFECTS, "texts.parquet", "report.html", "model.rds", "settings.json"]
    output = Output(out, "topics", names, [source, reading.docvars, finding.stopwords], format)
    result = ps.find_topics(reading.corpus(source, finding.unit), **finding.arguments())
    result = replace(result, settings=reading.settings(source) | result.settings)
    # Later commands need the texts, and whole ones are too long for a spreadsheet's cells.
    texts = result.topics[["doc_id", "segment"]].assign(text=list(result.texts))
    files = {
        **{name: getattr(result, name) for name in _TABLES},
        **{name: getattr(result.effects, part, None) for name, part in _EFFECTS.items()},
        "texts.parquet": None if "text" in result.topics else texts,
        "report.html": lambda path: ps.report_topics(result).save(path),
        "model.rds": result.model,
        "settings.json": result.settings,
    }
    print(result, output.write(files), sep="\n\n")
