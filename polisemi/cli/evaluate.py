"""The arguments of `polisemi evaluate`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from polisemi.cli.command import command
from polisemi.cli.inputs import read_dictionary
from polisemi.cli.options import Format, FormatOption, OptionalOut, Seed
from polisemi.cli.outputs import Output


@command
def evaluate(
    source: Annotated[
        Path, Argument(metavar="TOPICS", help="A table of topics, as polisemi classify writes.")
    ],
    *,
    labels: Annotated[str, Option(metavar="NAME", help="The column of coded labels.")],
    coded: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="The table that has that column, joined by doc_id, segment or text.",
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
    prefix: Annotated[
        str, Option(metavar="TEXT", help="Put this before each label, to make 6 the topic t6.")
    ] = "",
    topic_field: Annotated[str, Option(metavar="NAME", help="The predicted topics.")] = "topic",
    docid_field: Annotated[str, Option(metavar="NAME", help="The documents.")] = "doc_id",
    resamples: Annotated[int, Option(min=0, help="For the intervals; 0 gives none.")] = 1000,
    seed: Seed = None,
    out: OptionalOut = None,
    format: FormatOption = Format.csv,
    encoding: Annotated[str, Option(metavar="NAME", help="That of the labels' file.")] = "utf-8",
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of the labels.")] = None,
) -> None:
    """Score topics against coded labels: precision, recall and F1, beside keyword matching.

    Code a unit that has none of the topics as "none". An empty label means that it is not coded.

    With --out, writes overall.csv, by_topic.csv, confusion.csv, evaluation.html and
    evaluation.json to DIR, which may be the folder of TOPICS.
    """
    if out is None and format is not Format.csv:
        raise BadParameter("--format needs --out")
    tables = [f"{name}.{format}" for name in ("overall", "by_topic", "confusion")]
    names = [*tables, "evaluation.html", "evaluation.json"]
    output = out and Output(out, "evaluate", names, [source, coded, dictionary])

    from polisemi.display import printing
    from polisemi.io.coded import as_topics, own_seeds, read_coded
    from polisemi.methods.seeds.baseline import keyword_baseline
    from polisemi.stats.coded import UnrelatedLabels, likeliest_keys
    from polisemi.stats.evaluation import evaluate_topics

    seeds = None if dictionary is None else read_dictionary(dictionary)
    rows = read_coded(
        source, coded, labels, topic=topic_field, docid=docid_field, encoding=encoding, sheet=sheet
    )
    recorded, ignored = own_seeds(source, rows["topic"])
    seeds = recorded if seeds is None else seeds
    rows = as_topics(rows, seeds, prefix)
    topics = keywords = None
    if seeds is not None:
        keyed = likeliest_keys(seeds, [*rows["topic"].unique(), *rows["label"].unique()])
        topics = [key for key in keyed if key not in ignored]
        keywords = keyword_baseline(rows, keyed) if keyed and "text" in rows else None
    try:
        result = evaluate_topics(
            rows["topic"],
            rows["label"],
            dictionary=topics,
            keywords=keywords,
            groups=rows.get("doc_id"),
            resamples=resamples,
            seed=seed,
        )
    except UnrelatedLabels as error:
        raise ValueError(f"{error}, or add what they lack with --prefix") from None
    shown = result.topics.filter(["coded", "predicted", "precision", "recall", "f1", "keywords_f1"])
    shown = shown.rename(index=printing.escaped)
    print(result, shown.round(3).to_string(max_rows=60), sep="\n\n")
    if output:
        from polisemi.plots.report.evaluation import report_evaluation, tables_of

        files = {"input": source, "coded": coded or source, "dictionary": dictionary}
        settings: dict[str, Any] = {name: path and path.name for name, path in files.items()}
        settings |= {"labels": labels, "prefix": prefix, "resamples": resamples}
        settings["seed"] = result.seed
        results = [
            *tables_of(result),
            lambda path: report_evaluation(result, settings).save(path),
            settings,
        ]
        print("", output.write(dict(zip(names, results, strict=True))), sep="\n")
