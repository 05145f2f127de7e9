"""What the inner steps of methods do with partitions.

Each is a plain function of whole documents, marked `singledispatch` where it is defined.
"""

from dataclasses import replace
from functools import partial
from operator import add
from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.frequencies import document_frequencies
from polisemi.compute.arrays import Positions
from polisemi.interface.parts import documents_before, reduce_partitions, sum_partitions
from polisemi.methods.passages import uncut_length, with_blank_lines
from polisemi.methods.recognition import sampled_pieces
from polisemi.methods.seeds.classification import labelled_like
from polisemi.models.lda.fit import check_whole_counts, count_following
from polisemi.plots.report.classification import gathered, sampled_docvars
from polisemi.scale.matrix import PartitionedDfm
from polisemi.scale.partitioned import Partitioned, mapped

_MOST_GATHERED = 2**28  # bytes of a table that a report takes in


def _gathered(rows: Partitioned) -> Any:
    return rows.compute() if sum_partitions(_size, rows) <= _MOST_GATHERED else None


def _size(rows: Any) -> int:
    return int(np.sum(rows.memory_usage(deep=True)))


def _sampled_docvars(texts: Partitioned, step: int) -> Any:
    return reduce_partitions(mapped(sampled_docvars, texts, step), lambda *both: pd.concat(both))


def _with_blank_lines(x: Partitioned) -> Any:
    return replace(mapped(with_blank_lines, x), template=x.template)


def _sampled_pieces(x: Partitioned, first: int, total: int) -> Any:
    return reduce_partitions(mapped(sampled_pieces, x, documents_before(x), total), add)


def _document_frequencies(x: PartitionedDfm, threshold: float = 0) -> Positions:
    if threshold:
        return sum_partitions(document_frequencies, x, threshold)
    return np.asarray(x.counts[:, 1], dtype=np.int64)


gathered.register(Partitioned, _gathered)
sampled_docvars.register(Partitioned, _sampled_docvars)
with_blank_lines.register(Partitioned, _with_blank_lines)
sampled_pieces.register(Partitioned, _sampled_pieces)
document_frequencies.register(PartitionedDfm, _document_frequencies)
uncut_length.register(Partitioned, partial(sum_partitions, uncut_length))
check_whole_counts.register(Partitioned, partial(sum_partitions, check_whole_counts))
count_following.register(Partitioned, partial(sum_partitions, count_following))
# Only a joined table numbers its rows, so partitions keep the names of their documents.
labelled_like.register(Partitioned, lambda rows, table: rows)
