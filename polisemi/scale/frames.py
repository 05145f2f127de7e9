"""Making a partitioned corpus from tasks that each give a DataFrame."""

from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from polisemi._corpus.create import corpus
from polisemi._corpus.object import Corpus
from polisemi.compute.arrays import offsets_of
from polisemi.interface.messages import arg, listing, plural, warn, worded
from polisemi.objects.documents import has_names
from polisemi.scale import tasks
from polisemi.scale.join import below, joined
from polisemi.scale.partitioned import Partitioned, mapped
from polisemi.scale.tasks import Task
from polisemi.text import strings

_IDS_AT_ONCE = 2_000_000
_SHOWN = 8  # of the names that repeat


class _Outline(NamedTuple):
    """What the driver needs to know of a frame. `lead` counts the rows that have its `first` id."""

    rows: int
    missing: int
    named: bool
    repeats: bool
    first: str | None
    lead: int
    last: str | None
    template: Corpus


class Frames:
    """Tables of texts, which are read once to learn their sizes, names and columns.

    `fields` are the options of `corpus()` that name their columns. If `indexed`, the tables are
    the user's own, and results keep their index.
    """

    def __init__(self, frames: list[Task], fields: dict[str, Any], indexed: bool = False) -> None:
        self._indexed = indexed
        scanned = tasks.persisted([*map(tasks.task_maker(_scan, {1: fields}), frames)])
        outlines = tasks.computed([pair[0] for pair in scanned], "Reading texts")
        if not (filled := [i for i, outline in enumerate(outlines) if outline.rows]):
            raise ValueError("there are no texts to partition")
        self._fields, self._frames = fields, [frames[i] for i in filled]
        self._outlines: list[_Outline] = [outlines[i] for i in filled]
        self._ids = Partitioned([scanned[i][1] for i in filled], [o.rows for o in self._outlines])

    @cached_property
    def repeated(self) -> list[str]:
        """The first few names that several rows have."""
        return _repeated(self._ids)

    def corpus(self, unique: bool) -> Partitioned:
        """Return the texts. Unless their names must be `unique`, rows with one are segments."""
        outlines = self._outlines
        if missing := sum(outline.missing for outline in outlines):
            warn(f"replaced {plural(missing, 'missing text')} (NA) by the empty string")
        starts, moved = offsets_of(self._ids.sizes), [0] * len(outlines)
        if named := any(outline.named for outline in outlines):
            if not unique:  # the rows that carry on a document move to its partition
                moved[1:] = [b.lead * (b.first == a.last) for a, b in pairwise(outlines)]
            self._check_names(moved, unique)
        docvars = below([outline.template.documents.variables for outline in outlines])
        template = outlines[0].template.with_docvars(docvars)
        if any(moved) or any(outline.repeats for outline in outlines):
            template = replace(template, metadata=template.metadata.with_settings(unit="segments"))

        cuts = np.unique([*(starts[:-1] + moved)[np.diff(starts) > moved], starts[-1]])
        make = tasks.task_maker(
            _corpus, {0: self._fields | {"unique_docnames": unique}, 1: template, 2: self._indexed}
        )
        parts = []
        for low, high in pairwise(cuts.tolist()):
            first, stop = starts.searchsorted(low, "right") - 1, starts.searchsorted(high)
            rows = int(low - starts[first]), int(high - starts[first])
            parts.append(make(None if named else low, *rows, *self._frames[first:stop]))
        return Partitioned(parts, np.diff(cuts).tolist(), template)

    def _check_names(self, moved: list[int], unique: bool) -> None:
        if unique:
            if self.repeated:
                raise ValueError(
                    worded(
                        t"document names must be unique, but {listing(self.repeated)} repeat: "
                        t"rename them, or pass {arg('unique_docnames', False)} to treat them as "
                        t"segments of one document"
                    )
                )
        elif apart := _repeated(mapped(_own_names, self._ids, replace(self._ids, held=moved))):
            raise ValueError(
                f"the rows of {listing(apart)} do not follow each other, so they cannot stay in "
                "one partition: sort the table by its ids"
            )


def _scan(frame: pd.DataFrame, fields: dict[str, Any]) -> "tuple[_Outline, pd.Series[str]]":
    x = corpus(frame, unique_docnames=False, **fields)
    text = fields.get("text_field", "text")
    texts = frame[text] if isinstance(text, str) else frame.iloc[:, text - 1]
    codes, levels = x.documents.id_codes, x.documents.id_levels
    ids = pd.Series(strings.to_index(levels.take(codes)), name="doc_id")
    first, last = (ids.iloc[0], ids.iloc[-1]) if len(x) else (None, None)
    named = "docid_field" in fields or "doc_id" in (*frame, frame.index.name)
    named |= has_names(frame.index)
    lead, missing = int(np.append(codes != 0, True).argmax()), int(texts.isna().sum())
    template = replace(x[:0], metadata=x.metadata.with_settings(unit="documents"))
    return _Outline(len(x), missing, named, len(levels) < len(x), first, lead, last, template), ids


def _own_names(ids: "pd.Series[str]", moved: int) -> "pd.Series[str]":
    return ids.iloc[moved:].drop_duplicates()


def _repeated(ids: Partitioned) -> list[str]:
    """Return the first few names that repeat. If there are many, the driver never has them all."""
    if len(ids) <= _IDS_AT_ONCE:  # which spares every process the long import of Dask's tables
        return _above_one(joined(tasks.computed(ids.parts)).value_counts(sort=False))
    counts = ids.to_dask().value_counts(split_out=-(-len(ids) // _IDS_AT_ONCE), sort=False)
    found = tasks.computed([*map(tasks.task_maker(_above_one), counts.to_delayed())])
    return sorted(name for names in found for name in names)[:_SHOWN]


def _above_one(counts: "pd.Series[int]") -> list[str]:
    return list(counts.index[counts > 1].sort_values()[:_SHOWN])


def _corpus(
    options: dict[str, Any],
    template: Corpus,
    indexed: bool,
    before: int | None,
    low: int,
    high: int,
    *frames: Any,
) -> Corpus:
    """Make a partition from some rows of frames. With a count of those `before`, number them."""
    frame = joined(frames).iloc[low:high]
    names = None if before is None else strings.paste("text", np.arange(len(frame)) + before + 1)
    x = replace(corpus(frame, docnames=names, **options), metadata=template.metadata)
    if indexed and before is not None:
        x = replace(x, documents=replace(x.documents, labels=frame.index, split=False))
    docvars = [template.documents.variables, x.documents.variables]  # the first has all the types
    if docvars[0].dtypes.equals(docvars[1].dtypes):
        return x
    return x.with_docvars(below(docvars).set_axis(x.documents.index))
