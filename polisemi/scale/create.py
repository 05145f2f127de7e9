"""partition()."""

import os
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Protocol, Self

import numpy as np

from polisemi._corpus.object import Corpus
from polisemi.compute.arrays import Offsets, offsets_of
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.io.texts import Field
from polisemi.scale import parquet, tasks
from polisemi.scale.cluster import library
from polisemi.scale.frames import Frames
from polisemi.scale.partitioned import Partitioned
from polisemi.storage.files import PathLike, existing
from polisemi.text import strings

_MOST_BYTES, _MOST_ROWS = 2**24, 200_000  # in a partition, by default
_FEW, _LEAST_BYTES = 8, 2**20  # a small corpus gets up to _FEW smaller partitions
_READ_TOGETHER = 16  # partitions of one row group


class DaskTable(Protocol):
    """A Dask DataFrame."""

    def repartition(self, *, npartitions: int) -> Self: ...
    def to_delayed(self) -> list[Any]: ...


@public
def partition(
    x: PathLike | Corpus | DaskTable,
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
    count = None if npartitions is None else check.integer("npartitions", npartitions, 1)
    given = {"text_field": text_field, "docid_field": docid_field}
    fields = {name: field for name, field in given.items() if field is not None}
    if isinstance(x, Corpus):
        if fields or not unique_docnames:
            raise TypeError("a Corpus has its texts and names: give only npartitions with it")
        return _from_corpus(x, count)
    if isinstance(x, str | os.PathLike):
        return _from_parquet(x, count, text_field, docid_field).corpus(unique_docnames)
    if hasattr(x, "to_delayed") and hasattr(x, "columns"):
        x = x if count is None else x.repartition(npartitions=count)
        return Frames(x.to_delayed(), fields, indexed=True).corpus(unique_docnames)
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


def _from_parquet(path: Any, count: int | None, text: Field, docid: Field) -> Frames:
    if not (tables := parquet.parquet_tables(path)):
        raise ValueError(
            f"{existing(path)} is not Parquet: for other files, use "
            "partition(corpus(readtext(...))), or a Dask DataFrame"
        )
    groups = parquet.row_groups(tables)
    cuts = _even_cuts([g.rows for g in groups], [g.size for g in groups], count)
    fields = parquet.text_column(groups[0], text, docid), docid
    frames = _read(groups, cuts, fields)
    if len(tables) > 1 and frames.repeated:  # which readtext() tells apart by their files
        return _read([group._replace(prefixed=True) for group in groups], cuts, fields)
    return frames


def _read(groups: list[parquet.RowGroup], cuts: Offsets, fields: tuple[Field, Field]) -> Frames:
    read = tasks.task_maker(parquet.read_runs, dict(enumerate(fields, 1)))
    runs, frames = list(parquet.spans(groups, cuts)), []
    # Reaching the middle of a row group means decoding all before it, so do that seldom.
    step = min(-(-len(runs) // max(len(groups), tasks.width())), _READ_TOGETHER)
    for start in range(0, len(runs), step):
        together = runs[start : start + step]
        result = read(tasks.constant(together))
        frames += [result[i] for i in range(len(together))]
    return Frames(tasks.persisted(frames) if len(runs) > len(groups) else frames, {})
