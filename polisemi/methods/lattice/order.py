"""The cover relation among any chosen concepts: all of them, or those left after pruning.

Take the chosen concepts as the objects of a new context, each with its intent. A concept's extent
there is the set of concepts below it. In lectic order the first of those is a lower cover, and so
is the first that is left whenever a cover and all below it have been struck out.
"""

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Ids, Positions
from polisemi.compute.jit import bare_kernel
from polisemi.interface.progress import progress
from polisemi.methods.lattice.bits import STEPS_AT_ONCE, Words, fill_columns, lowest
from polisemi.methods.lattice.members import Trail, visit
from polisemi.methods.lattice.search import Incidence, Tree


def covers(incidence: Incidence, tree: Tree, chosen: Positions, intents: sparse.csr_array) -> Ids:
    """Return rows of (upper, lower) as positions in `chosen`, which must be in rising order."""
    # Only generators need a column. The last is that of the empty extent, which no intent lists.
    used, generators = np.unique(tree.generators[1:], return_inverse=True)
    tree = tree._replace(generators=np.append(0, generators).astype(np.int32))
    column_of = np.full(len(incidence.original) + 1, -1, np.int32)
    column_of[used + incidence.first] = np.arange(len(used))
    columns = np.zeros((len(used), -(-len(chosen) // 64)), np.int64)
    offsets, items = intents.indptr.astype(np.int64), intents.indices.astype(np.int32, copy=False)
    fill_columns(offsets, items, column_of, columns)

    trail, out = Trail.through(tree, len(chosen)), np.empty((2 * len(chosen) + 2**16, 2), np.int32)
    parts, start = [out[:0]], 0
    room = trail.sets.words[0].copy(), trail.sets.places[0].copy(), trail.concepts.copy()
    # Nothing is below the last concept.
    with progress("Finding covers", len(chosen) - 1) as advance:
        while start < len(chosen) - 1:
            stop, count = _covers(tree, trail, columns, chosen, start, STEPS_AT_ONCE, room, out)
            parts.append(out[:count].copy())
            advance(stop - start)
            start = stop
    return np.concatenate(parts)


@bare_kernel
def _covers(
    tree: Tree,
    trail: Trail,
    columns: Words,
    chosen: Positions,
    upper: int,
    budget: int,
    room: tuple[Words, Ids, Positions],
    out: Ids,
) -> tuple[int, int]:
    """Take some `budget` steps from `upper`. Return where to resume, and the rows written."""
    parents, generators, depths, _ = tree
    words, places, lengths = trail.sets
    left, spots, path = room
    count, steps = 0, 0
    while upper < len(chosen) - 1 and count + len(chosen) <= len(out) and steps < budget:
        level = visit(trail, tree, columns, chosen[upper])
        length = lengths[level]
        for i in range(length):
            left[i], spots[i] = words[level, i], places[level, i]
        while length:
            lower = 64 * spots[0] + lowest(left[0])
            left[0] &= left[0] - 1
            depth = 0
            if lower != upper:
                out[count, 0], out[count, 1] = upper, lower
                count += 1
                concept = chosen[lower]
                depth = depths[concept]
                for d in range(depth):
                    path[d], concept = generators[concept], parents[concept]
            steps += length * (depth + 1)
            kept = 0
            for i in range(length):
                struck = -1 if depth else 0
                for d in range(depth):
                    struck &= columns[path[d], spots[i]]
                word = left[i] & ~struck
                left[kept], spots[kept] = word, spots[i]
                kept += word != 0
            length = kept
        upper += 1
    return upper, count
