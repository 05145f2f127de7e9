"""The options that commands share."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from polisemi.cli.advice import flag

Unit = Literal["sentences", "paragraphs", "documents", "rows"]
Format = Literal["csv", "parquet", "xlsx"]
Rng = Literal["gcc", "gcc16", "clang"]  # spelt out here, so that help need not load the sampler


@dataclass(frozen=True, kw_only=True)
class Options:
    """Options that are passed on together. `command` makes one of each field."""

    def given(self) -> dict[str, Any]:
        """Return those that differ from their defaults, as keyword arguments."""
        return {f.name: v for f in fields(self) if (v := getattr(self, f.name)) != f.default}

    def flags(self) -> list[str]:
        """Return the same, as they are typed."""
        return list(map(flag, self.given()))


def panel(title: str) -> Callable[..., Any]:
    """Return a maker of options that help lists under a title."""
    return functools.partial(_option, rich_help_panel=title)


def _option(text: str, metavar: str | None = None, default: str | bool = True, **more: Any) -> Any:
    return Option(help=text, metavar=metavar, show_default=default, **more)


def language_or_none(language: str) -> str | None:
    """Return the value of --language as the library takes it."""
    return None if language.lower() == "none" else language


_INPUT = Argument(
    metavar="INPUT",
    help="A table (CSV, Excel, JSON, Parquet, Stata, SPSS, RDS), or a folder, archive or quoted "
    "pattern of text, Word, PDF or HTML files. Or the folder of classify, topics or label.",
)
_DICTIONARY = Option(
    metavar="FILE",
    help="Seed words for each topic, in YAML or a spreadsheet, or the folder of seeds or label.",
)
_OUT = Option(metavar="DIR", help="The folder for the results.")

Results = Annotated[
    Path,
    Argument(
        metavar="RESULTS",
        help="The folder of classify, topics or label. Or a table with a column of topics, or a "
        "model in an RDS file.",
    ),
]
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
Language = Annotated[
    str | None,
    Option(
        help="Whose stopwords to remove, or none. auto tells it from the texts.",
        callback=language_or_none,
    ),
]
Stopwords = Annotated[
    Path | None, Option(metavar="FILE", help="Your own stopwords, in place of the language's.")
]
Subset = Annotated[
    str | None, Option(metavar="QUERY", help="The rows to use, as in 'year > 1990'.")
]
Refit = Annotated[
    bool, Option("--refit", help="First let the topics learn from the codes, with cross-fitting.")
]
TopicField = Annotated[str, Option(metavar="COLUMN", help="The column of topics.")]
Topic = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Use only the units that have this topic. It may repeat."),
]
Level = Annotated[
    int | None,
    Option(min=1, help="The level of keys that are the topics.", show_default="first with several"),
]
Seed = Annotated[int | None, Option(help="As in R's set.seed().", show_default="random")]
