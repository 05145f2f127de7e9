"""`polisemi label`."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from shutil import copyfile
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, BadParameter, Option

import polisemi as ps
from polisemi.cli.advice import advice_as_options
from polisemi.cli.command import command
from polisemi.cli.inputs import result_or_file
from polisemi.cli.options import FormatOption, Options, Out, language_or_none, panel
from polisemi.cli.outputs import Output
from polisemi.storage.files import as_path
from polisemi.storage.results import beside, settings_of

if TYPE_CHECKING:
    import pandas as pd

_TABLES = ("word_lists", "labels", "terms", "coding_sheet", "topics", "agreement", "kappa")
_reading = partial(panel("Reading the codebook"), metavar="NAME")
_matching = partial(panel("Matching"), default="by method")


@dataclass(frozen=True, kw_only=True)
class _Reading(Options):
    """How to read the codebook, and the other tables."""

    label: Annotated[str | None, _reading("The column of labels.", default="label or major")] = None
    text: Annotated[
        list[str] | None,
        _reading("Columns that describe them, as in name,notes.", default="by name"),
    ] = None
    name: Annotated[str | None, _reading("The column of their names.", default="LABEL_name")] = None
    language: Annotated[
        str | None,
        _reading("Whose stemmer and stopwords to use, or none.", callback=language_or_none),
    ] = "auto"
    sheet: Annotated[str | None, _reading("The sheet of a workbook.", default="all")] = None
    encoding: Annotated[str, _reading("The encoding of the CSV files.")] = "utf-8"

    def table(self, path: Path, *wanted: Any, sheet: str | None = None) -> "pd.DataFrame":
        """Return a table as it is stored, so that codes and words stay as they were typed."""
        from polisemi.io.sources import one_file
        from polisemi.io.tables.read import load_table

        return load_table(one_file(path), wanted, encoding=self.encoding, sheet=sheet).frame

    def codebook(self, path: Path) -> "ps.Codebook":
        """Read YAML or a table."""
        from polisemi.methods.labelling.codebook import LABEL_COLUMNS, TEXT_COLUMNS

        book: Any
        typed = self.text or []
        if path.suffix.lower() in (".yml", ".yaml"):
            with advice_as_options({"encoding": "--encoding", "sheet": "--sheet"}):
                book = ps.dictionary(file=path, encoding=self.encoding, sheet=self.sheet)
        else:
            wanted = [self.label or LABEL_COLUMNS, *typed] + [TEXT_COLUMNS] * (not typed)
            book = self.table(path, *wanted, sheet=self.sheet)
        text = [part for name in typed for part in ([name] if name in book else name.split(","))]
        return ps.codebook(book, self.label, text or None, name=self.name, language=self.language)


@dataclass(frozen=True, kw_only=True)
class _Matching(Options):
    """The arguments of `label_topics()`."""

    method: Annotated[
        Literal["weighted", "jaccard", "embedding"], Option(help="How to compare words.")
    ] = "weighted"
    n: Annotated[int | None, _matching("Words of each topic.", min=1)] = None
    n_codebook: Annotated[int | None, _matching("Stems of each label.", min=1)] = None
    min_score: Annotated[float | None, _matching("Review a lower score.", min=0, max=1)] = None
    min_margin: Annotated[
        float | None, _matching("Review a margin below this share of the score.", min=0, max=1)
    ] = None
    embedding_model: Annotated[
        str | None, _matching("A model on Hugging Face, or a folder.", metavar="NAME")
    ] = None
    new_labels: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="An override that only looks like a typo. It may repeat."),
    ] = None


@command
def label(
    source: Annotated[
        Path | None,
        Argument(
            metavar="TOPICS",
            help="The folder of topics or classify, a model.rds, or a table of topic and words "
            "such as terms.csv. Leave it out to get only the codebook's word lists and seeds.",
        ),
    ] = None,
    *,
    codebook: Annotated[
        Path, Option(metavar="FILE", help="Labels and their descriptions, in a table or YAML.")
    ],
    out: Out,
    overrides: Annotated[
        Path | None, Option(metavar="FILE", help="An edited labels.csv, or topic and label.")
    ] = None,
    experts: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE", help="A filled-in coding sheet, or a folder of them. It may repeat."
        ),
    ] = None,
    format: FormatOption = "csv",
    reading: _Reading,
    matching: _Matching,
) -> None:
    """Label topics from a codebook, and check the labels against experts.

    Writes labels.csv, terms.csv, coding_sheet.csv, word_lists.csv, seeds.yml and report.html to
    DIR, and for a model also topics.csv and model.rds with the labels in them.
    """
    if matching.new_labels and not overrides:
        raise BadParameter("--new-labels needs --overrides")
    given = matching.flags() + ["--overrides"] * bool(overrides) + ["--experts"] * bool(experts)
    if source is None and given:
        raise BadParameter(f"{' and '.join(given)} cannot be used without TOPICS")
    if matching.embedding_model and matching.method != "embedding":
        raise BadParameter("--embedding-model needs --method embedding")
    sheets = [sheet for path in experts or [] for sheet in _sheets_in(as_path(path))]
    names = [*_TABLES, "texts.parquet", "seeds.yml", "model.rds", "report.html", "settings.json"]
    file = source and result_or_file(source, "model.rds")
    output = Output(out, "label", names, [source, file, codebook, overrides, *sheets], format)

    from polisemi.methods.labelling.experts import FIRST_COLUMNS
    from polisemi.methods.labelling.word_lists import WORD_COLUMNS
    from polisemi.stats.confusion import Labelling

    book = reading.codebook(codebook)
    settings = {"codebook": codebook.name, **reading.given(), "language": book.language}
    files: dict[str, Any] = {"word_lists": book.overview(20)}
    files["seeds.yml"] = ps.as_yaml(ps.as_dictionary(book))
    if source is None or file is None:
        return print(book, output.write(files | {"settings.json": settings}), sep="\n\n")

    is_rds = file.suffix.lower() == ".rds"
    found = ps.read_rds(file) if is_rds else reading.table(file, "topic", WORD_COLUMNS)
    edits = reading.table(overrides, "topic", ("override", "label")) if overrides else None
    labels = ps.label_topics(found, book, overrides=edits, **matching.given())
    model = found if isinstance(found, Labelling) else None
    units, earlier = None, settings_of(file)
    settings |= {"unit": earlier["unit"]} if is_rds and "unit" in earlier else {}
    if file is not source and earlier and "codebook" not in earlier:
        units = ps.read_results(source)  # which has the model's topics, and the texts
        if texts := beside(file, "texts.parquet"):
            units, files["texts.parquet"] = units.drop(columns="text"), partial(copyfile, texts)
    files |= ps.label_tables(labels, model if units is None else units)
    files["model.rds"] = None if model is None else labels.apply(model)
    answers = {str(path): reading.table(path, "topic", FIRST_COLUMNS) for path in sheets}
    if agreement := ps.expert_agreement(labels, answers) if answers else None:
        files |= {"agreement": agreement.topics, "kappa": agreement.labels}
    settings |= {
        "topics": as_path(source).resolve().name,
        **labels.settings,
        "overrides": labels.overrides,
    }
    page = partial(ps.report_labels, labels, book, agreement, settings=settings)
    files["report.html"] = lambda path: page().save(path)
    wrote = output.write(files | {"settings.json": settings | {"unused": labels.unused}})
    return print(*([labels, agreement] if agreement else [labels]), wrote, sep="\n\n")


def _sheets_in(path: Path) -> list[Path]:
    from polisemi.io.tables.read import TABLE_SUFFIXES

    if not path.is_dir():
        return [path]
    shown = (file for file in sorted(path.iterdir()) if not file.name.startswith((".", "~$")))
    if not (tables := [file for file in shown if file.suffix.lower() in TABLE_SUFFIXES]):
        raise ValueError(f"{path} has no tables: put the filled-in coding sheets there")
    return tables
