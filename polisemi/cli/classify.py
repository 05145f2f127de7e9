"""The arguments of `polisemi classify`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

_READING = "Reading INPUT"
_LDA = "Seeded LDA"


class _Model(StrEnum):
    newsmap = "newsmap"
    seededlda = "seededlda"


class _Unit(StrEnum):
    sentences = "sentences"
    paragraphs = "paragraphs"
    documents = "documents"


class Rng(StrEnum):
    """The values of `rng=`, spelt out here so that help need not load the sampler."""

    gcc = "gcc"
    gcc16 = "gcc16"
    clang = "clang"


def classify(
    source: Annotated[
        Path | None,
        Argument(metavar="INPUT", help="A CSV or Parquet table, or a folder of .txt files."),
    ] = None,
    dictionary: Annotated[
        Path | None, Option(metavar="FILE", help="Seed words for each topic, in YAML.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="The folder for the results.")] = None,
    example: Annotated[
        bool, Option("--example", help="Classify the bundled US inaugural addresses.")
    ] = False,
    model: Annotated[_Model, Option(help="The classifier.")] = _Model.newsmap,
    unit: Annotated[_Unit, Option(help="What gets a topic.")] = _Unit.sentences,
    language: Annotated[str, Option(help="Whose stopwords to remove, or none.")] = "en",
    min_termfreq: Annotated[
        int | None,
        Option(min=1, help="Drop rarer words.", show_default="10, or less for a small corpus"),
    ] = None,
    level: Annotated[int, Option(min=1, help="The level of keys that are the topics.")] = 1,
    text_field: Annotated[str, Option(help="The text column.", rich_help_panel=_READING)] = "text",
    docid_field: Annotated[
        str | None, Option(help="The id column.", show_default="doc_id", rich_help_panel=_READING)
    ] = None,
    encoding: Annotated[
        str, Option(help="The encoding of CSV and text files.", rich_help_panel=_READING)
    ] = "utf-8",
    seed: Annotated[
        int | None,
        Option(help="As in R's set.seed().", show_default="random", rich_help_panel=_LDA),
    ] = None,
    residual: Annotated[int, Option(min=0, help="Topics without seeds.", rich_help_panel=_LDA)] = 0,
    max_iter: Annotated[int, Option(min=100, help="Sweeps.", rich_help_panel=_LDA)] = 2000,
    rng: Annotated[Rng, Option(help="The build of R to match.", rich_help_panel=_LDA)] = Rng.gcc,
    allow_unseeded: Annotated[
        bool,
        Option(
            "--allow-unseeded", help="Keep topics whose seeds never occur.", rich_help_panel=_LDA
        ),
    ] = False,
) -> None:
    """Give each sentence a topic, learnt from a few seed words for each.

    Writes topics.csv, terms.csv and settings.json to DIR.
    """
    if example and source is not None:
        raise BadParameter("give either INPUT or --example, not both")
    needed = {"INPUT": source, "--dictionary": dictionary, "--out": out}
    if not example and (missing := [name for name, value in needed.items() if value is None]):
        raise BadParameter(f"{' and '.join(missing)} must be given, unless you try --example")

    from polisemi.cli.run_classify import run

    run(
        source,
        dictionary,
        out or Path("polisemi-example"),
        reading={"text_field": text_field, "docid_field": docid_field, "encoding": encoding},
        options={
            "model": model.value,
            "unit": unit.value,
            "language": None if language.lower() == "none" else language,
            "min_termfreq": min_termfreq,
            "level": level,
            "residual": residual,
            "max_iter": max_iter,
            "allow_unseeded": allow_unseeded,
            "seed": seed,
            "rng": rng.value,
        },
    )
