"""lattice_prune()."""

import math

import numpy as np

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.methods.lattice.lattice import ConceptLattice, check_lattice


@public
def lattice_prune(
    x: ConceptLattice, n: int | None = None, *, min_stability: float | None = None
) -> ConceptLattice:
    """Return the most stable concepts, numbered anew, with the covers that hold among them.

    Concepts are ranked by `log_stability`, and equals by their support. The bottom always has a
    stability of 1, and the top may be pruned like any other. Paper: Novokreshchenova et al. (2010),
    section 2.

    Args:
        x: A lattice.
        n: Keep this many concepts at most.
        min_stability: Keep only those with at least this stability, from 0 to 1.

    >>> texts = ps.tokens(["tax war", "tax war", "tax war", "tax", "aid"])
    >>> ps.lattice_prune(ps.concept_lattice(ps.dfm(texts)), 2).concepts.intent.tolist()
    [('tax', 'war'), ('tax', 'war', 'aid')]
    """
    arrays = check_lattice(x).arrays
    if n is None and min_stability is None:
        raise TypeError("give n, the number of concepts to keep, or min_stability")
    if isinstance(n, float) and 0 < n < 1:
        raise ValueError(f"n is a number of concepts: for a threshold, pass min_stability={n}")
    n = len(x) if n is None else check.integer("n", n, 1)
    least = 0 if min_stability is None else check.number("min_stability", min_stability, 0, 1)

    # Only the concepts whose upper bounds give them a chance are measured exactly.
    ceilings = arrays.ceilings()
    rows = np.flatnonzero(ceilings[:, 0] >= least)
    if n < len(rows):
        likely = rows[np.argsort(-ceilings[rows, 1], kind="stable")[:n]]
        rows = rows[ceilings[rows, 1] >= arrays.take(likely).stabilities[:, 1].min() - 1e-9]
    stability, logarithm = arrays.take(rows).stabilities.T
    passed = np.flatnonzero(logarithm == math.inf if least == 1 else stability >= least)
    return x.only(rows[passed[np.argsort(-logarithm[passed], kind="stable")[:n]]])
