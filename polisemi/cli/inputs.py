"""The options that commands share, and the reading of what they name.

A command that reads texts takes `source: Input` and `*, reading: Reading`, under the decorator
`command`, which turns `reading` into one option for each of its fields.
"""

import dataclasses
import functools
import inspect
import re
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from polisemi.cli.outputs import advice_as_options

if TYPE_CHECKING:
    import pandas as pd

    from polisemi._corpus.object import Corpus
    from polisemi.patterns.dictionary import Dictionary


class Unit(StrEnum):
    sentences = "sentences"
    paragraphs = "paragraphs"
    documents = "documents"
    rows = "rows"


class Format(StrEnum):
    """The extension of the tables that a command writes."""

    csv = "csv"
    parquet = "parquet"
    xlsx = "xlsx"


class Rng(StrEnum):
    """The values of `rng=`, spelt out here so that help need not load the sampler."""

    gcc = "gcc"
    gcc16 = "gcc16"
    clang = "clang"


_INPUT = Argument(
    metavar="INPUT",
    help="A table (CSV, Excel, JSON, Parquet, Stata, SPSS, RDS), or a folder, archive or quoted "
    "pattern of text, Word, PDF or HTML files.",
)
_DICTIONARY = Option(metavar="FILE", help="Seed words for each topic, in YAML or a spreadsheet.")
_OUT = Option(metavar="DIR", help="The folder for the results.")

Input = Annotated[Path, _INPUT]
OptionalInput = Annotated[Path | None, _INPUT]
DictionaryFile = Annotated[Path, _DICTIONARY]
OptionalDictionaryFile = Annotated[Path | None, _DICTIONARY]
Out = Annotated[Path, _OUT]
OptionalOut = Annotated[Path | None, _OUT]
FormatOption = Annotated[Format, Option("--format", help="The kind of file for tables.")]
UnitOption = Annotated[
    Unit,
    Option(
        help="What the texts are cut into. rows keeps each row whole, and rows that share an id "
        "form a document."
    ),
]
Language = Annotated[str, Option(help="Whose stopwords to remove, or none.")]
Level = Annotated[int, Option(min=1, help="The level of keys that are the topics.")]
MinTermfreq = Annotated[
    int | None,
    Option(min=1, help="Drop rarer words.", show_default="10, or less for a small corpus"),
]
Seed = Annotated[int | None, Option(help="As in R's set.seed().", show_default="random")]


def _reading(text: str, metavar: str, default: str | bool = True) -> Any:
    return Option(help=text, metavar=metavar, show_default=default, rich_help_panel="Reading INPUT")


@dataclasses.dataclass(frozen=True)
class Reading:
    """How to read INPUT: the arguments of `readtext()`."""

    text_field: Annotated[str | None, _reading("The text column.", "NAME", "text")] = None
    docid_field: Annotated[str | None, _reading("The id column.", "NAME", "doc_id")] = None
    encoding: Annotated[str, _reading("The encoding of CSV and text files.", "NAME")] = "utf-8"
    sheet: Annotated[str | None, _reading("The sheet of a workbook.", "NAME", "all")] = None
    docvarsfrom: Annotated[
        str | None, _reading("Cut filenames or filepaths into docvars.", "WHAT")
    ] = None
    docvarnames: Annotated[
        str | None, _reading("Names for the parts of file names, as in country,year.", "NAMES")
    ] = None
    dvsep: Annotated[str, _reading("What stands between those parts.", "REGEX")] = "_"
    docvars: Annotated[Path | None, _reading("A table of docvars to join.", "FILE")] = None
    docvars_key: Annotated[
        str | None,
        _reading("Columns to join by, as in 'year,country=ISO Code'.", "NAMES", "those shared"),
    ] = None

    def table(self, source: Path) -> "pd.DataFrame":
        """Return the `doc_id`, `text` and docvars of each document."""
        from polisemi.io.texts import readtext

        pairs = [(key.split("=")[0], key.split("=")[-1]) for key in _listed(self.docvars_key)]
        with advice_as_options({"by": "--docvars-key"}):
            return readtext(
                source,
                text_field=self.text_field,
                docid_field=self.docid_field,
                encoding=self.encoding,
                sheet=self.sheet,
                docvarsfrom=self.docvarsfrom or "metadata",
                docvarnames=_listed(self.docvarnames) or None,
                dvsep=self.dvsep,
                docvars=self.docvars,
                by=dict(pairs) or None,
            )

    def corpus(self, source: Path, *, segments: bool = False) -> "Corpus":
        """Return the texts. With `segments`, rows that share an id are parts of one document."""
        from polisemi._corpus.create import corpus
        from polisemi.core.messages import listing

        table = self.table(source)
        ids = table["doc_id"]
        if ids.iloc[-1] == f"{source.name}.{len(ids)}":  # results need not repeat the file's name
            return corpus(table.drop(columns="doc_id"))
        if ids.is_unique or segments:
            return corpus(table, unique_docnames=ids.is_unique)
        raise ValueError(
            f'{source}: the column "{self.docid_field or "doc_id"}" repeats '
            f"{listing(ids[ids.duplicated()].unique())}. Give each row its own id, name another "
            "column with --docid-field, rename this one to keep it as a docvar, or, if the rows "
            "are parts of documents, pass --unit rows"
        )

    def settings(self, source: Path) -> dict[str, Any]:
        """Describe the input without its folders, so that results do not give away paths."""
        given = {name: value for name, value in vars(self).items() if value is not None}
        docvars = {"docvars": self.docvars.name} if self.docvars else {}
        return {"input": source.expanduser().resolve().name, **given, **docvars}


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Make a command show progress, word its advice as options, and expand `reading: Reading`."""
    signature = inspect.signature(function)
    own = [p for p in signature.parameters.values() if p.annotation is not Reading]
    shared = inspect.signature(Reading).parameters if len(own) < len(signature.parameters) else {}
    parameters = [*own, *(p.replace(kind=p.KEYWORD_ONLY) for p in shared.values())]
    flags = {p.name: f"--{p.name.replace('_', '-')}" for p in parameters if p.name != "source"}

    @functools.wraps(function)
    def run(**options: Any) -> None:
        from polisemi.core.progress import insist_on_progress

        if shared:
            options["reading"] = Reading(**{name: options.pop(name) for name in shared})
        with insist_on_progress(), advice_as_options(flags):
            function(**options)

    vars(run)["__signature__"] = signature.replace(parameters=parameters)
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run


def read_dictionary(path: Path) -> "Dictionary":
    """Read a dictionary from YAML, a spreadsheet, or any other format that `dictionary()` takes."""
    from polisemi.io.dictionaries import dictionary

    try:
        return dictionary(file=path)
    except ValueError as error:
        # --encoding and --sheet are for INPUT, and a command has no way to name a format.
        advice = r", or (name its encoding|name the sheet|pass format).*"
        raise ValueError(re.sub(advice, "", str(error))) from None


def language_or_none(language: str) -> str | None:
    """Return the value of --language as the library takes it."""
    return None if language.lower() == "none" else language


def _listed(names: str | None) -> list[str]:
    return [name.strip() for name in names.split(",")] if names else []
