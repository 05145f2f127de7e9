"""What `polisemi label` reads and writes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from polisemi._tokens.dictionary import as_dictionary
from polisemi.cli.outputs import Output
from polisemi.io.dictionaries.read import dictionary
from polisemi.io.sources import one_file
from polisemi.io.tables.header import Name
from polisemi.io.tables.read import TABLE_SUFFIXES, load_table
from polisemi.methods.labelling.codebook import LABEL_COLUMNS, TEXT_COLUMNS, Codebook, codebook
from polisemi.methods.labelling.experts import FIRST_COLUMNS, coding_sheet, expert_agreement
from polisemi.methods.labelling.label import label_topics
from polisemi.methods.labelling.result import TopicLabels
from polisemi.methods.labelling.word_lists import WORD_COLUMNS
from polisemi.methods.unit_table import laid_out, read_units, unit_table
from polisemi.patterns.as_yaml import as_yaml
from polisemi.stats.confusion import Labelling
from polisemi.storage.files import as_path

_TABLES = ("word_lists", "labels", "terms", "coding_sheet", "topics", "agreement", "kappa")
_OTHERS = ("seeds.yml", "model.rds", "report.html", "settings.json")
_OVERRIDES: list[Name] = ["topic", ("override", "label")]
_ANSWERS: list[Name] = ["topic", FIRST_COLUMNS]


@dataclass(frozen=True)
class Files:
    """The files that the command reads."""

    topics: Path | None
    codebook: Path
    overrides: Path | None
    experts: list[Path]
    encoding: str
    sheet: str | None

    def table(self, path: Path, wanted: Sequence[Name], **options: Any) -> pd.DataFrame:
        """Return a table as it is stored, so that codes and words stay as they were typed."""
        return load_table(one_file(path), wanted, encoding=self.encoding, **options).frame

    def read_codebook(self, columns: dict[str, Any], language: str | None) -> Codebook:
        """Read YAML, or a table with these `columns`, which are arguments of `codebook()`."""
        if self.codebook.suffix.lower() in (".yml", ".yaml"):
            book = dictionary(file=self.codebook, encoding=self.encoding, sheet=self.sheet)
            return codebook(book, **columns, language=language)
        typed = columns["text"] or []
        wanted = [columns["label"] or LABEL_COLUMNS, *(typed or [TEXT_COLUMNS])]
        table = self.table(self.codebook, wanted, sheet=self.sheet)
        text = [part for name in typed for part in ([name] if name in table else name.split(","))]
        return codebook(
            table, columns["label"], text or None, name=columns["name"], language=language
        )

    def read_topics(self, path: Path) -> Any:
        """Return a model or a table of words."""
        if path.suffix.lower() != ".rds":
            return self.table(path, ["topic", WORD_COLUMNS])
        from polisemi.r.files import read_rds

        return read_rds(path)

    def sheet_paths(self) -> list[Path]:
        """Return the coding sheets, with those in folders."""
        paths = []
        for path in map(as_path, self.experts):
            inside = [
                file
                for file in (sorted(path.iterdir()) if path.is_dir() else [])
                if file.suffix.lower() in TABLE_SUFFIXES and not file.name.startswith((".", "~$"))
            ]
            if path.is_dir() and not inside:
                raise ValueError(f"{path} has no tables: put the filled-in coding sheets there")
            paths += inside or [path]
        return paths


def run(
    files: Files,
    out: Path,
    suffix: str,
    *,
    columns: dict[str, Any],
    language: str | None,
    matching: dict[str, Any],
) -> None:
    """Label the topics if there are any, and write all that follows from the inputs."""
    sheets = files.sheet_paths()
    names = [*(f"{name}.{suffix}" for name in _TABLES), *_OTHERS]
    output = Output(out, "label", names, [files.topics, files.codebook, files.overrides, *sheets])
    book = files.read_codebook(columns, language)
    given = {name: value for name, value in columns.items() if value}
    settings = {"codebook": files.codebook.name, **given, "language": book.language}
    tables = {"word_lists": book.overview(20)}
    others: dict[str, Any] = {"seeds.yml": as_yaml(as_dictionary(book))}
    shown: list[object] = [book]

    if files.topics is not None:
        from polisemi.plots.report.labelling import report_labelling

        source = files.read_topics(files.topics)
        edits = None if files.overrides is None else files.table(files.overrides, _OVERRIDES)
        labels = label_topics(source, book, overrides=edits, **matching)
        tables |= _label_tables(labels, source)
        if isinstance(source, Labelling):
            others["model.rds"] = labels.apply(source)
        agreement = None
        if sheets:
            answers = {str(path): files.table(path, _ANSWERS) for path in sheets}
            agreement = expert_agreement(labels, answers)
            tables |= {"agreement": agreement.topics, "kappa": agreement.labels}
        settings |= {"topics": files.topics.name, **labels.settings, "overrides": labels.overrides}
        page = partial(report_labelling, labels, book, agreement, dict(settings))
        others["report.html"] = lambda path: page().save(path)
        settings |= {"unused": labels.unused}
        shown = [labels, agreement] if agreement else [labels]

    written = {f"{name}.{suffix}": table for name, table in tables.items()} | others
    print(*shown, output.write(written | {"settings.json": settings}), sep="\n\n")


def _label_tables(labels: TopicLabels, source: Any) -> dict[str, pd.DataFrame]:
    table = labels.table
    named = table[["topic", "label", "name"]]
    rows = [
        (topic, rank, term)
        for topic, words in labels.words.items()
        for rank, term in enumerate(words, start=1)
    ]
    tables = {
        "labels": table.assign(words=[", ".join(words) for words in labels.words.values()]),
        "terms": named.merge(pd.DataFrame(rows, columns=["topic", "rank", "term"])),
        "coding_sheet": coding_sheet(labels),
    }
    # A model may have been saved without its texts.
    if isinstance(source, Labelling) and len(source.as_model().data):
        units = read_units(unit_table(source))
        own = pd.DataFrame({"topic": units.topic.astype("str")}).merge(named, how="left")
        tables["topics"] = laid_out(units.documents, dict(own.items()))
    return tables
