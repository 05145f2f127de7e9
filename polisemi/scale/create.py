"""partition()."""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from polisemi._corpus.create import corpus
from polisemi._corpus.object import Corpus
from polisemi.core import check, strings
from polisemi.core.arrays import Offsets, offsets_of
from polisemi.core.calls import public
from polisemi.core.documents import Documents
from polisemi.core.files import existing
from polisemi.core.messages import listing, plural, warn
from polisemi.io.texts import Field
from polisemi.scale import parquet, tasks
from polisemi.scale.cluster import library
from polisemi.scale.join import joined
from polisemi.scale.partitioned import Partitioned, mapped
from polisemi.scale.tasks import Task

_MOST_BYTES, _MOST_ROWS = 2**24, 200_000  # in a partition, by default
_FEW, _LEAST_BYTES = 8, 2**20  # a small corpus gets up to _FEW smaller partitions
_IDS_AT_ONCE = 2_000_000


@public
def partition(
    x: Any,
    npartitions: int | None = None,
    *,
    text_field: str | int | None = None,
    docid_field: str | int | None = None,
    unique_docnames: bool = True,
) -> Partitioned:
    """Return a corpus in partitions, on which the usual verbs run through Dask.

    It needs the extra `dask`, and uses the current `distributed.Client`, or else threads. R has no
    counterpart. `corpus()` of a Dask DataFrame does the same.

    Args:
        x: A Parquet file, a folder or a pattern of them, whose columns are found as by
            `readtext()`; a Dask DataFrame, as `corpus()` takes one of pandas; or a Corpus.
        npartitions: About how many partitions to make. By default a Dask DataFrame keeps its own,
            and others hold up to 16 MB of text each.
        text_field: The column of texts, by name or from 1. By default "text".
        docid_field: The column of document names. By default "doc_id", or else text1, text2 ...
        unique_docnames: If False, rows with one name are segments of a document. They must follow
            each other, and are kept in one partition.

    >>> texts = ps.partition(ps.corpus(["Tax less.", "Tax the rich."]), 2)
    >>> ps.featnames(ps.dfm(ps.tokens(texts, remove_punct=True)))
    ['tax', 'less', 'the', 'rich']
    """
    library()
    check.flags(unique_docnames=unique_docnames)
    count = None if npartitions is None else check.integer("npartitions", npartitions, 1)
    given = {"text_field": text_field, "docid_field": docid_field}
    fields = {name: field for name, field in given.items() if field is not None}
    if isinstance(x, Corpus):
        if fields or not unique_docnames:
            raise TypeError("a Corpus has its texts and names: give only npartitions with it")
        return _from_corpus(x, count)
    if isinstance(x, str | os.PathLike):
        frames = _parquet_frames(x, count, text_field, docid_field)
        return _from_frames(frames, {}, unique_docnames)
    if hasattr(x, "to_delayed") and hasattr(x, "columns"):
        x = x if count is None else x.repartition(npartitions=count)
        return _from_frames(x.to_delayed(), fields, unique_docnames)
    raise TypeError(
        f"x must be the path of Parquet files, a Dask DataFrame or a Corpus, got {check.shown(x)}: "
        "call corpus() first"
    )


def _even_cuts(rows: Sequence[int], sizes: Any, count: int | None) -> Offsets:
    """Cut runs of rows, which have these sizes in bytes, into partitions of about one size."""
    total, size = sum(rows), int(np.sum(sizes))
    if not total:
        raise ValueError("there are no texts to partition")
    if count is None:
        few = min(_FEW, size // _LEAST_BYTES)
        count = max(-(-size // _MOST_BYTES), -(-total // _MOST_ROWS), few)
    weights = offsets_of(np.add(sizes, rows))
    marks = np.linspace(0, weights[-1], min(count, total) + 1)
    return np.unique(np.interp(marks, weights, offsets_of(rows)).round().astype(np.int64))


def _from_corpus(x: Corpus, count: int | None) -> Partitioned:
    cuts = _even_cuts([1] * len(x), np.diff(strings.buffers(x.texts)[1]), count)
    rows, last = np.arange(len(x)), np.zeros(len(x.documents.id_levels), dtype=np.int64)
    np.maximum.at(last, x.documents.id_codes, rows)
    between = np.append(0, rows[np.maximum.accumulate(last[x.documents.id_codes]) == rows] + 1)
    cuts = np.unique(between[between.searchsorted(cuts)])
    parts = [tasks.task_maker(_same, {0: x[low:high]})() for low, high in pairwise(cuts.tolist())]
    return Partitioned(parts, np.diff(cuts).tolist(), x[:0]).persist()


def _same(x: Corpus) -> Corpus:
    return x


def _parquet_frames(path: Any, count: int | None, text: Field, docid: Field) -> list[Task]:
    if not (tables := parquet.parquet_tables(path)):
        raise ValueError(
            f"{existing(path)} is not Parquet: for other files, use "
            "partition(corpus(readtext(...))), or a Dask DataFrame"
        )
    groups = parquet.row_groups(tables)
    cuts = _even_cuts([g.rows for g in groups], [g.size for g in groups], count)
    read = tasks.task_maker(
        parquet.read_spans, {1: parquet.text_column(groups[0], text, docid), 2: docid}
    )
    frames = [read(tasks.constant(run)) for run in parquet.spans(groups, cuts)]
    # Reaching the middle of a row group means decoding all before it, so do that only once.
    return tasks.persisted(frames) if len(frames) > _FEW * len(groups) else frames


class _Outline(NamedTuple):
    """What the driver needs to know of a frame. `lead` counts the rows that have its `first` id."""

    rows: int
    missing: int
    named: bool
    repeats: bool
    first: str | None
    lead: int
    last: str | None
    header: Corpus


def _from_frames(frames: list[Task], fields: dict[str, Any], unique: bool) -> Partitioned:
    scanned = tasks.persisted([*map(tasks.task_maker(_scan, {1: fields}), frames)])
    outlines = tasks.computed([pair[0] for pair in scanned], "Reading texts")
    if not (filled := [i for i, outline in enumerate(outlines) if outline.rows]):
        raise ValueError("there are no texts to partition")
    frames, scanned, outlines = ([own[i] for i in filled] for own in (frames, scanned, outlines))
    header = outlines[0].header
    for outline in outlines:
        if odd := set(outline.header.documents.variables) ^ set(header.documents.variables):
            raise ValueError(f"only some files have the columns {listing(odd)}: give all the same")
    if missing := sum(outline.missing for outline in outlines):
        warn(f"replaced {plural(missing, 'missing text')} (NA) by the empty string")

    starts, moved = offsets_of([outline.rows for outline in outlines]), [0] * len(outlines)
    if named := any(outline.named for outline in outlines):
        if not unique:  # the rows that carry on a document move to its partition
            moved[1:] = [b.lead * (b.first == a.last) for a, b in pairwise(outlines)]
        _check_names([pair[1] for pair in scanned], moved, unique, int(starts[-1]))
    if any(moved) or any(outline.repeats for outline in outlines):
        header = replace(header, metadata=header.metadata.with_settings(unit="segments"))

    cuts = np.unique([*(starts[:-1] + moved)[np.diff(starts) > moved], starts[-1]])
    make = tasks.task_maker(_corpus, {0: fields | {"unique_docnames": unique}, 1: header})
    parts = []
    for low, high in pairwise(cuts.tolist()):
        first, stop = starts.searchsorted(low, "right") - 1, starts.searchsorted(high)
        rows = int(low - starts[first]), int(high - starts[first])
        parts.append(make(None if named else low, *rows, *frames[first:stop]))
    return Partitioned(parts, np.diff(cuts).tolist(), header)


def _scan(frame: pd.DataFrame, fields: dict[str, Any]) -> "tuple[_Outline, pd.Series[str]]":
    x = corpus(frame, unique_docnames=False, **fields)
    text = fields.get("text_field", "text")
    texts = frame[text] if isinstance(text, str) else frame.iloc[:, text - 1]
    codes, levels = x.documents.id_codes, x.documents.id_levels
    ids = pd.Series(strings.to_index(levels.take(codes)), name="doc_id")
    first, last = (ids.iloc[0], ids.iloc[-1]) if len(x) else (None, None)
    named = not levels.equals(Documents.create(len(x)).names)
    lead, missing = int(np.append(codes != 0, True).argmax()), int(texts.isna().sum())
    header = replace(x[:0], metadata=x.metadata.with_settings(unit="documents"))
    return _Outline(len(x), missing, named, len(levels) < len(x), first, lead, last, header), ids


def _check_names(ids: list[Task], moved: list[int], unique: bool, total: int) -> None:
    """Look for names that several partitions have, without gathering them on the driver."""
    own = mapped(_own_names, Partitioned(ids, moved), Partitioned(moved, moved), unique)
    counts = own.to_dask().value_counts(split_out=-(-total // _IDS_AT_ONCE), sort=False)
    found = counts[counts > 1].map_partitions(pd.Series.head, 8).to_delayed()
    if not len(repeated := pd.concat(tasks.computed(found)).index.sort_values()[:8]):
        return
    if unique:
        raise ValueError(
            f"document names must be unique, but {listing(repeated)} repeat: rename them, or "
            "pass unique_docnames=False to treat them as segments of one document"
        )
    raise ValueError(
        f"the rows of {listing(repeated)} do not follow each other, so they cannot stay in one "
        "partition: sort the table by its ids"
    )


def _own_names(ids: "pd.Series[str]", moved: int, unique: bool) -> "pd.Series[str]":
    return ids if unique else ids.iloc[moved:].drop_duplicates()


def _corpus(
    options: dict[str, Any], header: Corpus, before: int | None, low: int, high: int, *frames: Any
) -> Corpus:
    """Make a partition from some rows of frames. With a count of those `before`, number them."""
    frame = joined(frames).iloc[low:high]
    names = None if before is None else strings.paste("text", np.arange(len(frame)) + before + 1)
    return replace(corpus(frame, docnames=names, **options), metadata=header.metadata)
