"""Which documents a sample picks, for all the `*_sample` verbs."""

import dataclasses
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Floats, Positions
from polisemi.interface import check
from polisemi.interface.messages import plural
from polisemi.objects.base import Collection
from polisemi.objects.documents import Documents
from polisemi.objects.grouping import Grouping, grouping, per_document
from polisemi.rng.draws import draw_from, draw_in_runs
from polisemi.rng.rstream import LARGEST_INTEGER, RStream, Seed, open_stream
from polisemi.rng.weighted_draws import draw_weighted


def sample[C: Collection](x: C, size: Any, replace: bool, prob: Any, by: Any, seed: Seed) -> C:
    """Return the documents that R picks after `set.seed(seed)`."""
    check.flags(replace=replace)
    stream, number = open_stream(seed)
    if by is None:
        rows = _from_all(stream, x.documents, size, replace, prob)
    elif prob is None:
        rows = from_groups(stream, grouping(x.documents, by, name="by"), size, replace)
    else:
        raise ValueError("prob and by cannot be used together: drop one of them")
    return with_seed(x.take(rows), number)


def with_seed[C: Collection](x: C, seed: int | None) -> C:
    """Keep the seed that repeats a sample in the system metadata. A stream leaves none."""
    system = {name: value for name, value in x.metadata.system.items() if name != "seed"}
    system |= {} if seed is None else {"seed": seed}
    return dataclasses.replace(x, metadata=dataclasses.replace(x.metadata, system=system))


def from_groups(stream: RStream, groups: Grouping, size: Any, replace: bool) -> Positions:
    """Draw rows from each group in turn."""
    counts = np.diff(groups.offsets)
    sizes = counts if size is None else np.array([*map(_size, check.vector(size))], np.int64)
    if len(sizes) not in (1, len(groups)):
        raise ValueError(
            f"size must be one number, or one for each of {plural(len(groups), 'group')}, "
            f"got {len(sizes):,}"
        )
    sizes = np.broadcast_to(sizes, len(groups))
    if not replace and len(small := np.flatnonzero(sizes > counts)):
        i = small[0]
        raise _too_many(sizes[i], counts[i], f' in the group "{groups.levels[i]}"')
    return groups.rows[draw_in_runs(stream, groups.offsets, sizes, replace)]


def _from_all(
    stream: RStream, documents: Documents, size: Any, replace: bool, prob: Any
) -> Positions:
    count = len(documents)
    size = count if size is None else _size(size)
    if size and not count:
        raise ValueError("there are no documents to sample")
    if size > count and not replace:
        raise _too_many(size, count, "")
    if prob is None:
        return draw_from(stream, count, size, replace)
    weights = _weights(documents, prob)
    if size > (possible := int(np.count_nonzero(weights))) and not replace:
        raise _too_many(size, possible, " with a prob above 0")
    return draw_weighted(stream, weights, size, replace)


def _size(size: Any) -> int:
    return int(check.number("size", size, 0, LARGEST_INTEGER))  # R rounds down, as in ndoc * 0.8


def _too_many(size: int, count: int, which: str) -> ValueError:
    return ValueError(
        f"cannot draw {size:,} from {plural(count, 'document')}{which}: "
        "lower size, or pass replace=True"
    )


def _weights(documents: Documents, prob: Any) -> Floats:
    column = per_document(documents, "prob", prob)
    if not pd.api.types.is_numeric_dtype(column):
        raise TypeError(f"prob must hold a number for each document, got {column.dtype}")
    weights = column.to_numpy(np.float64, na_value=np.nan)
    if len(bad := np.flatnonzero(~np.isfinite(weights) | (weights < 0))):
        name = documents.names[bad[0]]
        raise ValueError(f'prob must be finite and at least 0, got {weights[bad[0]]} for "{name}"')
    if weights.max(initial=0) > np.finfo(np.float64).max / max(len(weights), 1):
        raise ValueError("prob is too large to add up: divide it by its largest value")
    if not weights.any():
        raise ValueError("prob must be above 0 for at least one document")
    return weights
