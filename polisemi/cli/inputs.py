"""Reading the texts and dictionaries that a command is given."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import polisemi as ps
from polisemi.cli.advice import advice_as_options, flag
from polisemi.cli.options import Options, panel
from polisemi.interface.messages import listing
from polisemi.storage.files import as_path

if TYPE_CHECKING:
    import pandas as pd


_reading = panel("Reading INPUT")


@dataclass(frozen=True, kw_only=True)
class Reading(Options):
    """How to read INPUT: the arguments of `readtext()`."""

    text_field: Annotated[str | None, _reading("The text column.", "NAME", "text")] = None
    docid_field: Annotated[str | None, _reading("The id column.", "NAME", "doc_id")] = None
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
        """Return the texts, or with no source the example's.

        If the `unit` is "rows", those that share an id are parts of one document.
        """
        if source is None:
            self.refuse("with --example")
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
        if source is None:
            return {"input": "data_corpus_inaugural"}
        given = {name: value for name, value in vars(self).items() if value not in (None, False)}
        docvars = {"docvars": self.docvars.name} if self.docvars else {}
        return {"input": as_path(source).resolve().name, **given, **docvars}


def read_dictionary(path: Path) -> "ps.Dictionary":
    """Read a dictionary from YAML, a spreadsheet, or any other format that `dictionary()` takes."""
    with advice_as_options({}):  # --encoding and --sheet are for INPUT, and --format for results
        return ps.dictionary(file=path)


def read_classifier(path: Path) -> "ps.Classifier":
    """Read what `polisemi classify` saved, or a whole classification."""
    saved = ps.read_rds(path)
    saved = saved.classifier if isinstance(saved, ps.Classification) else saved
    if not isinstance(saved, ps.Classifier):
        raise ValueError(
            f"{path} holds a {type(saved).__name__}, which does not say how to clean new texts: "
            "give --apply the model.rds that polisemi classify wrote"
        )
    return saved


def _listed(names: str | None) -> list[str]:
    return [name.strip() for name in names.split(",")] if names else []
