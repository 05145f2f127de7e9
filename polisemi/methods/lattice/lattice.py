"""concept_lattice() and its result."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Flags, Positions
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.extras import import_extra
from polisemi.interface.messages import plural, suggestion
from polisemi.interface.types import OneOrMore
from polisemi.methods.lattice.concepts import MAX_CONCEPTS, Concepts
from polisemi.methods.lattice.context import FormalContext
from polisemi.methods.lattice.create import as_context
from polisemi.objects.base import Pipeable
from polisemi.objects.equality import same
from polisemi.objects.immutable import Immutable

type AsContext = FormalContext | pd.DataFrame | Dfm
"""A context, a boolean DataFrame or a dfm."""

MAX_NAMES = 300_000_000  # in the extents of one table, which then takes some 4 GB


@dataclass(frozen=True, eq=False, repr=False)
class ConceptLattice(Immutable, Pipeable):
    """The result of `concept_lattice()` or `lattice_prune()`. `len()` is the number of concepts.

    Concepts are numbered from 0 by falling support, so each comes before all that lie below it.

    Attributes:
        context: The formal context.
        min_support: The fewest objects that a concept has.
        max_concepts: The limit under which the concepts were listed.
        kept: After pruning, the numbers that the concepts had in the whole lattice.
    """

    context: FormalContext
    min_support: int
    max_concepts: int
    kept: Positions | None = None

    def __post_init__(self) -> None:
        check.instance("context", self.context, FormalContext, "use concept_lattice()")
        for name in ("min_support", "max_concepts"):
            object.__setattr__(self, name, check.integer(name, getattr(self, name), 0))
        if self.kept is not None:
            object.__setattr__(self, "kept", np.unique(np.asarray(self.kept, np.int64)))

    @cached_property
    def arrays(self) -> Concepts:
        """The concepts without names. A saved lattice lists them again, which is quick."""
        listed = Concepts.of(self.context.matrix, self.min_support, self.max_concepts)
        return listed if self.kept is None else listed.take(self.kept)

    def __len__(self) -> int:
        return len(self.arrays.chosen)

    @property
    def concepts(self) -> pd.DataFrame:
        """A row for each concept: extent, intent, support, stability and log_stability.

        The extent and the intent are tuples of names, and support is the size of the extent.
        log_stability is -log2(1 - stability), and tells apart values that round to 1.
        """
        return self._table.copy(deep=False)

    @cached_property
    def _table(self) -> pd.DataFrame:
        arrays = self.arrays
        if (total := arrays.supports.sum()) > MAX_NAMES:
            raise ValueError(
                f"the extents hold {total:,} names, and a table's limit is {MAX_NAMES:,}: "
                "call lattice_prune() first"
            )
        stability, log_stability = arrays.stabilities.T
        columns = {
            "extent": named(arrays.extents(), self.context.objects),
            "intent": named(arrays.intents, self.context.attributes),
            "support": arrays.supports,
            "stability": stability,
            "log_stability": log_stability,
        }
        return pd.DataFrame(columns).rename_axis("concept")

    @property
    def covers(self) -> pd.DataFrame:
        """The edges of the diagram: an `upper` and a `lower` concept with no other between them."""
        return pd.DataFrame(self.arrays.covers, columns=["upper", "lower"])

    @public
    def lookup(
        self, *, objects: OneOrMore[str] = (), attributes: OneOrMore[str] = ()
    ) -> pd.DataFrame:
        """Return the rows of `concepts` that have all these objects and all these attributes.

        In a whole lattice, the first row for an attribute holds every object that has it, and the
        last row for an object holds all its attributes.

        Args:
            objects: One name or several, that the extent must hold.
            attributes: One name or several, that the intent must hold.
        """
        context, intents = self.context, self.arrays.intents
        held = context.matrix[_flags("object", objects, context.objects)]
        lacking = held.sum(axis=0) < held.shape[0]
        wanted = _flags("attribute", attributes, context.attributes)
        rows = np.flatnonzero(~(intents @ lacking) & (intents @ wanted.astype(int) == wanted.sum()))
        return self.only(rows).concepts.set_axis(pd.Index(rows, name="concept"))

    def only(self, rows: Positions) -> "ConceptLattice":
        """Return the concepts with these numbers, in the order that they have among themselves."""
        smaller = replace(self, kept=rows if self.kept is None else self.kept[rows])
        vars(smaller)["arrays"] = self.arrays.take(np.unique(rows))
        return smaller

    def to_networkx(self) -> Any:
        """Return a networkx DiGraph with an edge from each concept to each of its lower covers.

        A node is a concept's number, and has the columns of `concepts` as its data.
        """
        graph = import_extra("networkx", "networks", "to_networkx()").DiGraph()
        graph.add_nodes_from(self.concepts.to_dict("index").items())
        graph.add_edges_from(self.arrays.covers.tolist())
        return graph

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ConceptLattice) and same(
            (self.context, self.min_support, self.kept),
            (other.context, other.min_support, other.kept),
        )

    def __repr__(self) -> str:
        count, width = self.context.shape
        return (
            f"{'Concept' if self.kept is None else 'Pruned concept'} lattice of "
            f"{plural(len(self), 'concept')}"
            f"{f' with a support of {self.min_support:,} or more' * bool(self.min_support)}, "
            f"from {plural(count, 'object')} and {plural(width, 'attribute')}."
        )


@public
def concept_lattice(
    context: AsContext, min_support: float = 0, *, max_concepts: int = MAX_CONCEPTS
) -> ConceptLattice:
    """Return the lattice of a context's concepts, the top and the bottom included.

    A concept is a set of objects, its extent, with all the attributes that they share, its intent,
    where no other object has them all. Covers, stability and names are worked out on first use.
    Paper: Novokreshchenova, Shabanova, Zaytsev and Belyaeva (2010), "Linguistic processing in
    lattice-based taxonomy construction".

    Args:
        context: A context from `formal_context()`, a boolean DataFrame or a dfm.
        min_support: List only the concepts with at least this many objects, which may leave out
            the bottom. A number between 0 and 1 is a share of the objects.
        max_concepts: Stop with an error on finding more concepts than this.

    >>> table = pd.DataFrame({"tax": [True, True], "war": [True, False]}, index=["a", "b"])
    >>> ps.concept_lattice(table).concepts[["extent", "intent", "support", "stability"]]
             extent      intent  support  stability
    concept
    0        (a, b)      (tax,)        2        0.5
    1          (a,)  (tax, war)        1        1.0
    """
    context = as_context(context)
    if check.number("min_support", min_support, 0) < 1:
        min_support = math.ceil(round(min_support * len(context.objects), 9))
    lattice = ConceptLattice(
        context,
        check.integer("min_support", min_support, 0, 2**31 - 1),
        check.integer("max_concepts", max_concepts, 1, 2**31 - 1),
    )
    len(lattice)  # so that a lattice past the limit is refused here
    return lattice


def check_lattice(x: object) -> ConceptLattice:
    """Check an argument that must be a lattice."""
    return check.instance("x", x, ConceptLattice, "make one with concept_lattice()")


def named(matrix: sparse.csr_array, names: tuple[str, ...]) -> "pd.Series[Any]":
    """Return the names of each row's columns, as tuples."""
    pool, items = np.array(names, object), matrix.indices
    rows = [tuple(pool[items[a:b]].tolist()) for a, b in pairwise(matrix.indptr.tolist())]
    return pd.Series(rows, dtype=object)


def _flags(noun: str, given: Any, names: tuple[str, ...]) -> Flags:
    wanted = set(map(str, check.vector(given)))
    if (name := min(wanted.difference(names), default=None)) is not None:
        raise KeyError(f'no {noun} is named "{name}": {suggestion(name, names)}')
    return np.array([name in wanted for name in names], np.bool_)
