"""stm's E step on partitions. The driver holds the counts too, for the start and the M step."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Floats, Positions, offsets_of
from polisemi.models.stm.em import inference
from polisemi.models.stm.estep import Infer, Posteriors, Priors, posteriors
from polisemi.models.stm.fit import gathered
from polisemi.scale import tasks
from polisemi.scale.matrix import PartitionedDfm
from polisemi.scale.partitioned import Partitioned, mapped


def _inference(source: PartitionedDfm, counts: sparse.csr_array) -> Infer:
    # Empty documents are gone by now, and any split gives the same sums.
    edges = np.minimum(offsets_of(source.sizes), counts.shape[0])
    spans = [(start, stop) for start, stop in pairwise(edges) if start < stop]

    def spread(parts: Sequence[object]) -> Partitioned:
        return Partitioned(list(map(tasks.constant, parts)), [b - a for a, b in spans])

    held = spread([counts[start:stop] for start, stop in spans]).persist()

    def infer(rows: Positions | None, mu: Floats, eta: Floats, priors: Priors) -> Posteriors:
        rows = np.arange(len(eta)) if rows is None else rows
        shares = [slice(*np.searchsorted(rows, span)) for span in spans]
        own = spread([rows[share] - span[0] for share, span in zip(shares, spans, strict=True)])
        means, starts = (spread([table[share] for share in shares]) for table in (mu, eta))
        found = mapped(posteriors, held, own, means, starts, priors)
        return Posteriors.joined(list(tasks.computed(found.parts)))

    return infer


gathered.register(PartitionedDfm, PartitionedDfm.compute)
inference.register(PartitionedDfm, _inference)
