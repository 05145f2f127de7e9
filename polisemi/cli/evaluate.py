"""`polisemi evaluate`."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

import polisemi as ps
from polisemi.cli.command import command
from polisemi.cli.inputs import read_dictionary
from polisemi.cli.options import FormatOption, OptionalOut, Options, Refit, Seed, TopicField
from polisemi.cli.outputs import Output


@dataclass(frozen=True, kw_only=True)
class _Scoring(Options):
    """The arguments of `evaluate_file()`."""

    labels: Annotated[
        str | None, Option(metavar="COLUMN", help="The labels, unless they are in a sheet.")
    ] = None
    refit: Refit = False
    prefix: Annotated[
        str, Option(metavar="TEXT", help="Put this before each label, to make 6 the topic t6.")
    ] = ""
    topic_field: TopicField = "topic"
    docid_field: Annotated[str, Option(metavar="COLUMN", help="The documents.")] = "doc_id"
    resamples: Annotated[int, Option(min=0, help="For the intervals; 0 gives none.")] = 1000
    seed: Seed = None
    encoding: Annotated[str, Option(metavar="NAME", help="That of the labels' file.")] = "utf-8"
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of the labels.")] = None


@command
def evaluate(
    source: Annotated[
        Path,
        Argument(metavar="TOPICS", help="The folder of an earlier command, or a table of topics."),
    ],
    *,
    coded: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="The coded sheet of polisemi sample, once for each coder. Or any table with the "
            "column of --labels, which is joined by doc_id, segment or text.",
            show_default="TOPICS",
        ),
    ] = None,
    dictionary: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="The seeds. Labels that are not its topics count as none.",
            show_default="those that classify recorded beside TOPICS",
        ),
    ] = None,
    scoring: _Scoring,
    out: OptionalOut = None,
    format: FormatOption = "csv",
) -> None:
    """Score topics against coded labels: precision, recall and F1, beside keyword matching.

    Code a unit that has none of the topics as "none". An empty label means that it is not coded.

    With --out, writes overall.csv, by_topic.csv, confusion.csv, evaluation.html and
    evaluation.json to DIR, which may be the folder of TOPICS. Several coders add coders.csv.
    """
    if out is None and format != "csv":
        raise BadParameter("--format needs --out")
    names = ["overall", "by_topic", "confusion", "coders", "evaluation.html", "evaluation.json"]
    output = out and Output(out, "evaluate", names, [source, *(coded or []), dictionary], format)

    from polisemi.display import printing
    from polisemi.plots.report.evaluation import tables_of

    seeds = read_dictionary(dictionary) if dictionary else None
    result = ps.evaluate_file(source, coded=coded, dictionary=seeds, **scoring.given())
    shown = result.topics.filter(["coded", "predicted", "precision", "recall", "f1", "keywords_f1"])
    shown = shown.rename(index=printing.escaped)
    print(result, shown.round(3).to_string(max_rows=60), sep="\n\n")
    if output:
        settings: dict[str, Any] = {"input": source.name}
        settings["coded"] = ", ".join(path.name for path in coded or [source])
        settings["dictionary"] = dictionary and dictionary.name
        own = ("labels", "refit") if result.codes else ("labels", "prefix", "resamples")
        settings |= {name: getattr(scoring, name) for name in own} | {"seed": result.seed}
        page = partial(ps.report_evaluation, result, settings=settings)
        results = [*tables_of(result), lambda path: page().save(path), settings]
        print("", output.write(dict(zip(names, results, strict=True))), sep="\n")
