"""The arguments of `polisemi label`."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from polisemi.cli.advice import flag
from polisemi.cli.command import command
from polisemi.cli.options import Format, FormatOption, Out, language_or_none, panel


class _Method(StrEnum):
    weighted = "weighted"
    jaccard = "jaccard"
    embedding = "embedding"


_reading = partial(panel("Reading the codebook"), metavar="NAME")
_matching = partial(panel("Matching"), default="by method")


@command
def label(
    source: Annotated[
        Path | None,
        Argument(
            metavar="TOPICS",
            help="The model.rds or terms.csv of polisemi topics, or a table of topic and words. "
            "Leave it out to get only the codebook's word lists and seeds.",
        ),
    ] = None,
    *,
    codebook: Annotated[
        Path, Option(metavar="FILE", help="Labels and their descriptions, in a table or YAML.")
    ],
    out: Out,
    method: Annotated[_Method, Option(help="How to compare words.")] = _Method.weighted,
    overrides: Annotated[
        Path | None, Option(metavar="FILE", help="An edited labels.csv, or topic and label.")
    ] = None,
    new_labels: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="An override that only looks like a typo. Repeatable."),
    ] = None,
    experts: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A filled-in coding sheet, or a folder of them. Repeatable."),
    ] = None,
    table_format: FormatOption = Format.csv,
    label: Annotated[
        str | None, _reading("The column of labels.", default="label or major")
    ] = None,
    text: Annotated[
        list[str] | None,
        _reading("Columns that describe them, as in name,notes.", default="by name"),
    ] = None,
    name: Annotated[
        str | None, _reading("The column of readable names.", default="LABEL_name")
    ] = None,
    language: Annotated[str, _reading("Whose stemmer and stopwords to use, or none.")] = "auto",
    sheet: Annotated[str | None, _reading("The sheet of a workbook.", default="all")] = None,
    encoding: Annotated[str, _reading("The encoding of the CSV files.")] = "utf-8",
    n: Annotated[int | None, _matching("Words of each topic.", min=1)] = None,
    n_codebook: Annotated[int | None, _matching("Stems of each label.", min=1)] = None,
    min_score: Annotated[float | None, _matching("Review a lower score.", min=0, max=1)] = None,
    min_margin: Annotated[
        float | None, _matching("Review a margin below this share of the score.", min=0, max=1)
    ] = None,
    embedding_model: Annotated[
        str | None, _matching("A model on Hugging Face, or a folder.", metavar="NAME")
    ] = None,
) -> None:
    """Label topics from a codebook, and check the labels against experts.

    Writes labels.csv, terms.csv, coding_sheet.csv, word_lists.csv, seeds.yml and report.html to
    DIR, and for a model also topics.csv and model.rds with the labels in them.
    """
    matching = {
        "method": None if method is _Method.weighted else method.value,
        "n": n,
        "n_codebook": n_codebook,
        "min_score": min_score,
        "min_margin": min_margin,
        "embedding_model": embedding_model,
    }
    given = matching | {"overrides": overrides, "experts": experts or None}
    if source is None and (
        idle := [flag(key) for key, value in given.items() if value is not None]
    ):
        raise BadParameter(f"{' and '.join(idle)} cannot be used without TOPICS")
    if new_labels and not overrides:
        raise BadParameter("--new-labels needs --overrides")
    if embedding_model and method is not _Method.embedding:
        raise BadParameter("--embedding-model needs --method embedding")

    from polisemi.cli.run_label import Files, run

    run(
        Files(source, codebook, overrides, experts or [], encoding, sheet),
        out,
        table_format.value,
        columns={"label": label, "text": text, "name": name},
        language=language_or_none(language),
        matching={key: value for key, value in matching.items() if value is not None}
        | {"new_labels": new_labels or ()},
    )
