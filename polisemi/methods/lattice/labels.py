"""Reduced labels, which name an attribute only where it enters and an object where it leaves."""

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi.methods.lattice.lattice import ConceptLattice, named


def reduced_labels(x: ConceptLattice) -> pd.DataFrame:
    """Return each concept's `attributes` that none above it has, and `objects` that none below has.

    After pruning, a name can belong to several concepts, none of which is above another.
    """
    upper, lower = x.arrays.covers.T
    below = sparse.csr_array((np.ones(len(upper), np.bool_), (upper, lower)), (len(x), len(x)))
    intents, extents = x.arrays.intents, x.arrays.extents()
    attributes = (intents > below.T @ intents).tocsr().sorted_indices()
    objects = (extents > below @ extents).tocsr().sorted_indices()
    return pd.DataFrame(
        {
            "attributes": named(attributes, x.context.attributes),
            "objects": named(objects, x.context.objects),
        }
    )


def abridged(names: tuple[str, ...], most: int) -> list[str]:
    """Return the first names, and a count of the others."""
    return list(names) if len(names) <= most else [*names[:most], f"+{len(names) - most:,} more"]
