"""Reading the texts and dictionaries that a command is given."""

from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import polisemi as ps
from polisemi.cli.advice import advice_as_options, flag
from polisemi.cli.options import Language, Options, Stopwords, Subset, Topic, TopicField, panel
from polisemi.interface.messages import listing
from polisemi.storage.files import as_path
from polisemi.storage.results import beside, result_in, settings_of, units_in

if TYPE_CHECKING:
    import pandas as pd


_reading = panel("Reading INPUT")
_PICKING = ("subset", "topic", "topic_field")


@dataclass(frozen=True, kw_only=True)
class Reading(Options):
    """Which texts of INPUT to use, and how to read them: the arguments of `readtext()`."""

    subset: Subset = None
    topic: Topic = None
    topic_field: TopicField = "topic"
    text_field: Annotated[str | None, _reading("The texts.", "COLUMN", "text")] = None
    docid_field: Annotated[str | None, _reading("The documents' ids.", "COLUMN", "doc_id")] = None
    encoding: Annotated[str, _reading("The encoding of CSV and text files.", "NAME")] = "utf-8"
    sheet: Annotated[str | None, _reading("The sheet of a workbook.", "NAME", "all")] = None
    footnotes: Annotated[bool, _reading("Also read the notes of Word and RTF files.")] = False
    nexis: Annotated[bool, _reading("Cut exports from Nexis into their articles.")] = False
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
        pairs = [(key.split("=")[0], key.split("=")[-1]) for key in _listed(self.docvars_key)]
        options = {name: flag(name) for name in vars(self)}
        options |= {"by": "--docvars-key", "source": "--nexis", 'source="nexis"': "--nexis"}
        with advice_as_options(options):
            return ps.readtext(
                source,
                text_field=self.text_field,
                docid_field=self.docid_field,
                encoding=self.encoding,
                sheet=self.sheet,
                footnotes=self.footnotes,
                source="nexis" if self.nexis else None,
                docvarsfrom=self.docvarsfrom or "metadata",  # type: ignore[arg-type]
                docvarnames=_listed(self.docvarnames) or None,
                dvsep=self.dvsep,
                docvars=self.docvars,
                by=dict(pairs) or None,
            )

    def corpus(self, source: Path | None, unit: str | None = None) -> "ps.Corpus":
        """Return the texts that were picked, or with no source those of the example.

        If the `unit` is "rows", those that share an id are parts of one document.
        """
        from polisemi.io.results import results_corpus
        from polisemi.methods.prepare import subset_of
        from polisemi.methods.unit_table import has_topic

        if self.topic_field != "topic" and not self.topic:
            raise ValueError("--topic-field says where --topic is to be found: give that too")
        if source and is_results(source):
            return results_corpus(self.units(source), _unit_in(source), unit)
        texts = subset_of(self._whole(source, unit), self.subset)
        if not self.topic:
            return texts
        if self.topic_field not in (docvars := ps.docvars(texts)):
            raise ValueError(
                f'--topic needs a column of topics, and INPUT has no "{self.topic_field}": name '
                "one with --topic-field, or give the folder of classify, topics or label"
            )
        return texts[has_topic(docvars[self.topic_field], self.topic).to_numpy()]

    def units(self, folder: Path) -> "pd.DataFrame":
        """Return the units that were picked from the results of an earlier command."""
        self.refuse("with a folder of results", but=_PICKING)
        return ps.read_results(folder, **self.given())

    def _whole(self, source: Path | None, unit: str | None) -> "ps.Corpus":
        if source is None:
            self.refuse("with --example", but=_PICKING)
            return ps.data_corpus_inaugural
        table = self.table(source)
        ids = table["doc_id"]
        if ids.iloc[-1] == f"{source.name}.{len(ids)}":  # results need not repeat the file's name
            return ps.corpus(table.drop(columns="doc_id"))
        if ids.is_unique or unit == "rows":
            return ps.corpus(table, unique_docnames=ids.is_unique)
        raise ValueError(
            f'{source}: the column "{self.docid_field or "doc_id"}" repeats '
            f"{listing(ids[ids.duplicated()].unique())}. Give each row its own id, name another "
            "column with --docid-field, rename this one to keep it as a docvar, or, if the rows "
            "are parts of documents, pass --unit rows"
        )

    def refuse(self, reason: str, *, but: tuple[str, ...] = ()) -> None:
        """Refuse the options that were given, if INPUT is not read by `readtext()`."""
        from polisemi.interface import check

        check.unused(reason, **{name: name not in but for name in self.given()})

    def settings(self, source: Path | None) -> dict[str, Any]:
        """Describe the input without its folders, so that results do not give away paths."""
        given = {name: value for name, value in vars(self).items() if value not in (None, False)}
        if source is None or is_results(source):
            given = self.given()
        elif not self.topic:
            del given["topic_field"]
        name = as_path(source).resolve().name if source else "data_corpus_inaugural"
        return {"input": name, **given, **({"docvars": self.docvars.name} if self.docvars else {})}


@dataclass(frozen=True, kw_only=True)
class Cleaning(Options):
    """The arguments of `prepare_texts()` that every command which counts words has."""

    language: Language = "auto"
    stopwords: Stopwords = None
    remove: Annotated[
        list[str] | None,
        Option(metavar="WORD", help="Leave out these words too, as in 'mr,hon*'. It may repeat."),
    ] = None
    stem: Annotated[bool, Option("--stem", help="Reduce words to their stems.")] = False
    min_termfreq: Annotated[
        int | None,
        Option(min=1, help="Drop rarer words.", show_default="10, or less for a small corpus"),
    ] = None

    def arguments(self) -> dict[str, Any]:
        """Return the options that were given, as a function takes them."""
        return self.given() | word_lists(self.stopwords, self.remove)


def word_lists(stopwords: Path | None, remove: list[str] | None) -> dict[str, list[str]]:
    """Return the words that --stopwords and --remove give."""
    lists = {"remove": [word for words in remove or [] for word in _listed(words) if word]}
    with advice_as_options({}):  # --encoding is for INPUT
        lists["stopwords"] = ps.read_stopwords(stopwords) if stopwords else []
    return {name: words for name, words in lists.items() if words}


def result_or_file(path: Path, *names: str) -> Path:
    """Return a file as it is, and for a folder the result in it that has one of these names."""
    if not (folder := as_path(path)).is_dir():
        return path
    units = units_in(folder)
    if file := (units and beside(units, names[0])) or result_in(folder, *names):
        return file
    raise ValueError(f"{path} has no {names[0]} that polisemi wrote: name a file")


def is_results(source: Path | None) -> bool:
    """Tell a folder of results from one of texts, which may hold the results of those texts."""
    if source is None or (units := units_in(folder := as_path(source))) is None:
        return False
    made_from = str(settings_of(units).get("input", ""))
    return not any(fnmatch(file.name, made_from) for file in folder.iterdir() if file.is_file())


def _unit_in(folder: Path) -> str | None:
    units = units_in(as_path(folder))
    return settings_of(units).get("unit") if units else None


def read_dictionary(path: Path) -> "ps.Dictionary":
    """Read a dictionary from YAML, a spreadsheet, or any other format that `dictionary()` takes."""
    with advice_as_options({}):  # --encoding and --sheet are for INPUT, and --format for results
        found = ps.dictionary(file=result_or_file(path, "dictionary.yml", "seeds.yml"))
    if any(weights.min() < 0 < weights.max() for weights in (ps.valence(found) or {}).values()):
        raise ValueError(
            f"{path} scores words from negative to positive, and has no topics: give each word a "
            "topic, or pass the file to polisemi scale as --seeds"
        )
    return found


def read_classifier(path: Path) -> "ps.Classifier":
    """Read what `polisemi classify` saved, or a whole classification."""
    saved = ps.read_rds(result_or_file(path, "model.rds"))
    saved = saved.classifier if isinstance(saved, ps.Classification) else saved
    if not isinstance(saved, ps.Classifier):
        raise ValueError(
            f"{path} holds a {type(saved).__name__}, which does not say how to clean new texts: "
            "give --apply the model.rds that polisemi classify wrote"
        )
    return saved


def _listed(names: str | None) -> list[str]:
    return [name.strip() for name in names.split(",")] if names else []
