"""corpus() and as_corpus()."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

from polisemi._corpus.object import Corpus, check_corpus
from polisemi._corpus.tm import from_tm
from polisemi.compute.threads import threaded_map
from polisemi.frames.foreign import from_foreign
from polisemi.frames.tables import has_class, index_as_columns
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import plural, suggestion, warn
from polisemi.interface.types import Docvars, OneOrMore, Table, Texts
from polisemi.objects.documents import Documents, has_names
from polisemi.objects.metadata import Metadata
from polisemi.text import strings
from polisemi.text.strings import Strings


@public
def corpus(
    x: Texts | Table,
    *,
    docnames: OneOrMore[Hashable] = None,
    docvars: Docvars | None = None,
    meta: Mapping[str, Any] | None = None,
    unique_docnames: bool = True,
    docid_field: str | int = "doc_id",
    text_field: str | int = "text",
    split_context: bool = True,
    extract_keyword: bool = True,
    concatenator: str = " ",
) -> Corpus:
    """Return a Corpus. Accents are composed and line ends become "\\n". R: `corpus()`.

    Args:
        x: A string; a list, dict or Series of strings; a table of pandas, polars or Arrow; a
            kwic; a Corpus; or tm's VCorpus or SimpleCorpus, from `read_rds()`. A dict's keys or an
            index of strings name the documents. Where nothing does, results keep the index of a
            Series or DataFrame. Missing texts become empty.
        docnames: Names for the documents. By default text1, text2 ...
        docvars: A DataFrame or dict of variables. A DataFrame `x` brings its other columns.
        meta: A dict of notes on the corpus.
        unique_docnames: If False, documents with one name are segments: name.1, name.2 ...
        docid_field: The name or number (from 1) of a DataFrame's column of document names, or
            "row.names" for its index.
        text_field: The name or number of its column of texts.
        split_context: For a kwic, make one document of the words before each match and one of
            those after, rather than one of the whole line.
        extract_keyword: With `split_context`, keep the match as the docvar "keyword".
        concatenator: Without it, what joins the match to the words around it.

    >>> ps.corpus(pd.DataFrame({"text": ["Tax less."], "year": [1990]}))
    Corpus consisting of 1 document and 1 docvar.
    text1 :
    "Tax less."
    """
    has_index = isinstance(x, pd.Series | pd.DataFrame)
    x, docvars = from_foreign(x), from_foreign(docvars)
    if has_class(x, "kwic"):
        x, unique_docnames = _from_kwic(x, split_context, extract_keyword, concatenator), False
    elif (split_context, extract_keyword, concatenator) != (True, True, " "):
        raise TypeError(
            f"split_context, extract_keyword and concatenator need a kwic, got {check.shown(x)}"
        )
    names: Any = None
    variables: Any = None
    if isinstance(x, pd.Series) and _index_holds_docvars(x.index):
        x = x.to_frame("text")
    index = x.index if has_index else None
    if isinstance(x, pd.DataFrame):
        texts, names, variables = _from_frame(x, text_field, docid_field)
    elif (text_field, docid_field) != ("text", "doc_id"):
        raise TypeError(f"text_field and docid_field need a DataFrame, got {check.shown(x)}")
    elif isinstance(x, Corpus):
        texts = pa.chunked_array([x.texts])
        names, variables = x.documents.names, x.documents.variables
        index = x.documents.own_index
        meta = x.metadata.user if meta is None else meta
    elif has_class(x, "Corpus"):
        contents, names, variables, notes = from_tm(x)
        texts, meta = _as_texts(contents, "x"), notes if meta is None else meta
    elif isinstance(x, Mapping):
        texts, names = _as_texts(list(x.values()), "x"), list(x)
    else:
        texts = _as_texts(x, "x")

    is_unnamed = names is None or names is index or isinstance(x, Corpus)
    if index is not None and docnames is None and is_unnamed:
        documents = Documents.of_rows(index, names, unique=unique_docnames)
    else:
        names = names if docnames is None else docnames
        documents = Documents.create(len(texts), names, unique=unique_docnames)
    if docvars is None and variables is not None:
        docvars = variables.set_axis(documents.index)
    documents = documents.with_variables(docvars, recycle=True)
    unit = "segments" if len(documents.id_levels) < len(documents) else "documents"
    metadata = Metadata(object={"unit": unit}).with_notes(meta)
    return Corpus(texts=_normalized(texts), documents=documents, metadata=metadata)


@public
def as_corpus(x: Corpus) -> Corpus:
    """Return a corpus as it is, and refuse anything else. R: `as.corpus()`.

    R uses it to update objects from old versions, which here happens as a file is read.

    >>> ps.ndoc(ps.as_corpus(ps.corpus("Tax less.")))
    1
    """
    return check_corpus(x)


def corpus_of(x: Any) -> Corpus:
    """Return a corpus as it is, with its segments, or else a corpus of the texts."""
    return x if isinstance(x, Corpus) else corpus(x)


def _from_kwic(
    x: pd.DataFrame, split_context: bool, extract_keyword: bool, concatenator: str
) -> pd.DataFrame:
    glue = check.text("concatenator", concatenator)
    x = pd.DataFrame(x).reset_index(drop=True)
    kept = x[["from", "to", "keyword"] if extract_keyword or not split_context else ["from", "to"]]
    if not split_context:
        return kept.assign(doc_id=x.docname, text=x.pre + glue + x.keyword + glue + x.post)
    sides = [
        kept.assign(doc_id=x.docname + f".{side}", text=x[side], context=side)
        for side in ("pre", "post")
    ]
    return pd.concat(sides, ignore_index=True)


def _from_frame(
    frame: pd.DataFrame, text_field: str | int, docid_field: str | int
) -> tuple[pa.ChunkedArray, Any, pd.DataFrame]:
    used = [_column_number(frame, "text_field", text_field)]
    texts = _as_texts(frame.iloc[:, used[0]], f'the column "{frame.columns[used[0]]}"')
    names: Any = None
    if docid_field == "row.names":
        names = frame.index
    elif docid_field != "doc_id" or "doc_id" in frame:
        used.append(_column_number(frame, "docid_field", docid_field))
        names = frame.iloc[:, used[1]]
    elif has_names(frame.index) or frame.index.name == "doc_id":
        names = frame.index
    rest = frame.take([i for i in range(frame.shape[1]) if i not in used], axis=1)
    if rest.columns.dtype != strings.PANDAS_STRING or rest.columns.hasnans or "" in rest.columns:
        blank = rest.columns.to_flat_index().isna()
        rest.columns = pd.Index(
            [f"V{i + 1}" if blank[i] or name == "" else name for i, name in enumerate(rest.columns)]
        )
    keeps_index = names is not frame.index and any(frame.index.names)
    if keeps_index and frame.index.name not in frame.columns:
        rest = index_as_columns(rest)
    return texts, names, rest.reset_index(drop=True)


def _index_holds_docvars(index: "pd.Index[Any]") -> bool:
    return any(index.names) and not has_names(index)


def _column_number(frame: pd.DataFrame, argument: str, field: str | int) -> int:
    if not isinstance(field, str):
        return check.integer(argument, field, 1, frame.shape[1]) - 1
    names = [str(name) for name in frame.columns]
    if field not in names:
        raise ValueError(
            f'the table has no column "{field}", so set {argument}: {suggestion(field, names)}'
        )
    if names.count(field) > 1:
        raise ValueError(f'the table has several columns named "{field}": rename the others')
    return names.index(field)


def _as_texts(values: Any, where: str) -> pa.ChunkedArray:
    if not (isinstance(values, str) or check.is_vector(values)):
        raise TypeError(f"x must be strings or a DataFrame, got {check.shown(values)}")
    if isinstance(values, pd.Series) and hasattr(values.array, "__arrow_array__"):
        values = pa.array(values)
    in_arrow = isinstance(values, pa.Array | pa.ChunkedArray)
    if in_arrow and values.type in (pa.string(), pa.large_string()):
        texts = pa.chunked_array(values)
    else:
        items = values.to_pylist() if in_arrow else check.vector(values)
        if not check.are_strings(items):
            numbered = enumerate(items, start=1)
            items = [t if isinstance(t, str) else _missing(t, i, where) for i, t in numbered]
        texts = _encoded(items)
    if texts.null_count:
        warn(f"replaced {plural(texts.null_count, 'missing text')} (NA) by the empty string")
        return texts.fill_null("")
    return texts


def _missing(value: object, number: int, where: str) -> Any:
    if not (pd.api.types.is_scalar(value) and pd.isna(value) is True):
        fix = "decode it first" if isinstance(value, bytes) else "pass texts only"
        raise TypeError(
            f"{where} must hold strings, got {check.shown(value)} as text {number}: {fix}"
        )


def _encoded(texts: list[Any]) -> pa.ChunkedArray:
    try:
        # Python would keep a second, UTF-8 copy of each string that Arrow read directly.
        encoded = [None if text is None else text.encode() for text in texts]
    except UnicodeEncodeError as error:
        raise ValueError(
            f"text {texts.index(error.object) + 1} is not valid Unicode, so not valid UTF-8, at "
            f"character {error.start + 1}: read its file again with the right encoding"
        ) from None
    return pa.chunked_array([pa.array(encoded, pa.large_binary()).view(strings.STRING)])


def _normalized(texts: pa.ChunkedArray) -> Strings:
    chunks = texts.cast(strings.STRING).chunks

    def batches() -> Iterator[Strings]:
        return (
            batch for chunk in chunks for batch in strings.in_batches(chunk, "Reading texts", 4)
        )

    if len(chunks) == 1 and all(threaded_map(lambda batch: _tidy(batch) is batch, batches())):
        return chunks[0]  # shared with the caller's table
    return strings.concatenate(threaded_map(_tidy, batches()), texts.nbytes)


def _tidy(texts: Strings) -> Strings:
    return strings.unix_line_ends(strings.compose(strings.without_bom(texts)))
