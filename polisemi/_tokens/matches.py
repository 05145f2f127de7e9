"""Where patterns of one or more words occur in tokens.

Each distinct word of a pattern is matched once against the types. The patterns then form a tree
of such words, so "a* b*" costs no more than the two lists of types, never their product.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import Flags, Ids, Offsets, Positions, offsets_of
from polisemi.compute.jit import linear_kernel
from polisemi.compute.threads import in_spans
from polisemi.interface import check
from polisemi.interface.types import ValueType
from polisemi.patterns.matcher import Matcher
from polisemi.patterns.phrase import Words

_NONE, _SEVERAL = -1, -2  # what a type opens, unless it is the whole of exactly one pattern


@dataclass(frozen=True)
class TypePatterns:
    """The type ids that each distinct word matches, and each pattern as a run of those words."""

    words: list[Sequence[int]]
    patterns: list[tuple[int, ...]]

    @classmethod
    def of(
        cls, x: Tokens, patterns: Iterable[Words], valuetype: ValueType, case_insensitive: bool
    ) -> "TypePatterns":
        """Match the words of `patterns` against the types of `x`. Only "" matches padding."""
        find = Matcher(x.types, valuetype, case_insensitive).find
        numbers: dict[str, int] = {}
        runs = [tuple(numbers.setdefault(w, len(numbers)) for w in words) for words in patterns]
        return cls([[i + 1 for i in find(word)] if word else [0] for word in numbers], runs)


class Matches(NamedTuple):
    """Occurrences in order of start. Positions count through all documents."""

    starts: Positions
    stops: Positions
    patterns: Ids
    rows: Positions

    def where(self, picked: Flags | Positions) -> "Matches":
        """Return some of the occurrences."""
        picked = np.flatnonzero(picked) if picked.dtype == bool else picked  # quicker than masks
        return Matches(*(column[picked] for column in self))  # type: ignore[arg-type]

    def sorted_by(self, key: Positions) -> "Matches":
        """Order the occurrences that share a start by `key`, and then by pattern."""
        same = np.diff(self.starts) == 0
        tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
        if not len(tied):
            return self
        order = np.arange(len(self.starts))
        order[tied] = tied[np.lexsort((self.patterns[tied], key[tied], self.starts[tied]))]
        return self.where(order)

    def distinct(self) -> "Matches":
        """Keep the first pattern for each run of tokens. At one start, longer runs come first."""
        found = self.sorted_by(-self.stops)
        starts, stops = np.diff(found.starts, prepend=-1), np.diff(found.stops, prepend=-1)
        return found.where((starts != 0) | (stops != 0))


class _Tree(NamedTuple):
    """Three tables of rows: each type's words, each node's branches, each node's patterns."""

    word_offsets: Offsets
    words: Ids
    branch_offsets: Offsets
    branch_words: Ids
    branch_nodes: Ids
    pattern_offsets: Offsets
    patterns: Ids


def find_matches(x: Tokens, wanted: TypePatterns, apply_if: Any = None) -> Matches:
    """Find every occurrence of every pattern, overlapping or not, in the chosen documents."""
    tree, opens = _tree(wanted, len(x.types) + 1)
    chosen = x.documents.mask("apply_if", True if apply_if is None else apply_if)
    lengths = np.array([len(pattern) for pattern in wanted.patterns], dtype=np.int64)
    counts = np.zeros(len(x), dtype=np.int64)

    def find(span: slice) -> tuple[Positions, Ids]:
        offsets, stack = x.offsets[span], np.empty((len(tree.pattern_offsets), 2), dtype=np.int64)
        room, count = -1, offsets[-1] - offsets[0]  # pages that are never written cost no memory
        while count > room:
            room = count
            out = np.empty(room + 1, np.int64), np.empty(room + 1, np.int32)
            count = _scan(x.ids, offsets, chosen[span], opens, *tree, stack, *out, counts[span])
        return out[0][:count].copy(), out[1][:count].copy()

    parts = in_spans(find, x.offsets) or [find(slice(0, 1))]
    starts, patterns = map(np.concatenate, zip(*parts, strict=True))
    stops = lengths.take(patterns)
    stops += starts
    return Matches(starts, stops, patterns, np.repeat(np.arange(len(x)), counts))


def check_window(window: Any) -> tuple[int, int]:
    """Check a `window` argument: one size for both sides, or (left, right)."""
    sizes = [min(size, 2**40) for size in check.integers("window", window, 0)]
    if len(sizes) > 2:
        raise ValueError(f"window must be one number or two, got {len(sizes)}")
    return sizes[0], sizes[-1]


def _tree(wanted: TypePatterns, nids: int) -> tuple[_Tree, Ids]:
    """Return the tree, and for each type id the pattern that it opens."""
    branches: dict[tuple[int, int], int] = {}
    ends = []
    for number, pattern in enumerate(wanted.patterns):
        if all(len(wanted.words[word]) for word in pattern):
            node = 0
            for word in pattern:
                node = branches.setdefault((node, word), len(branches) + 1)
            ends.append((node, number))

    ids = np.fromiter(chain.from_iterable(wanted.words), dtype=np.int64)
    words = np.repeat(np.arange(len(wanted.words), dtype=np.int32), [len(w) for w in wanted.words])
    edges = np.array(sorted((*key, node) for key, node in branches.items()), np.int32).reshape(
        -1, 3
    )
    last = np.array(sorted(ends), dtype=np.int32).reshape(-1, 2)
    tree = _Tree(
        offsets_of(np.bincount(ids, minlength=nids)),
        words[np.argsort(ids, kind="stable")],
        offsets_of(np.bincount(edges[:, 0], minlength=len(branches) + 1)),
        edges[:, 1].copy(),
        edges[:, 2].copy(),
        offsets_of(np.bincount(last[:, 0], minlength=len(branches) + 1)),
        last[:, 1].copy(),
    )
    first_words, nodes = edges[edges[:, 0] == 0, 1:].T
    alone = (np.diff(tree.branch_offsets)[nodes] == 0) & (np.diff(tree.pattern_offsets)[nodes] == 1)
    by_word = np.full(len(wanted.words), _NONE, dtype=np.int32)
    by_word[first_words] = _SEVERAL
    by_word[first_words[alone]] = tree.patterns[tree.pattern_offsets[nodes[alone]]]
    opened = by_word[words]
    ids, opened = ids[opened != _NONE], opened[opened != _NONE]
    opens = np.full(nids, _NONE, dtype=np.int32)
    opens[ids] = np.where(np.bincount(ids)[ids] > 1, _SEVERAL, opened)
    return tree, opens


@linear_kernel
def _scan(
    ids: Ids,
    offsets: Offsets,
    chosen: Flags,
    opens: Ids,
    word_offsets: Offsets,
    words: Ids,
    branch_offsets: Offsets,
    branch_words: Ids,
    branch_nodes: Ids,
    pattern_offsets: Offsets,
    patterns: Ids,
    stack: Positions,
    out_starts: Positions,
    out_patterns: Ids,
    row_counts: Positions,
) -> int:
    """Walk the tree from each token. Return the number of matches, even if some did not fit.

    Most need no walk, and are written down in any case, to spare a branch.
    """
    count, room = 0, len(out_starts) - 1
    for row in range(len(offsets) - 1):
        stop, before = offsets[row + 1] if chosen[row] else 0, count
        for start in range(offsets[row], stop):
            opened, at = opens[np.uint32(ids[np.uint64(start)])], np.uint64(min(count, room))
            out_starts[at], out_patterns[at] = start, opened
            count += opened >= 0
            if opened != _SEVERAL:
                continue
            stack[0, 0], stack[0, 1], depth = 0, start, 1
            while depth:
                depth -= 1
                node, position = stack[depth, 0], stack[depth, 1]
                for i in range(pattern_offsets[node], pattern_offsets[node + 1]):
                    if count < room:
                        out_starts[count], out_patterns[count] = start, patterns[i]
                    count += 1
                if position == stop or branch_offsets[node] == branch_offsets[node + 1]:
                    continue
                for i in range(word_offsets[ids[position]], word_offsets[ids[position] + 1]):
                    branch, size = (
                        branch_offsets[node],
                        branch_offsets[node + 1] - branch_offsets[node],
                    )
                    while size > 1:  # binary search
                        half = size // 2
                        branch += half * (branch_words[branch + half] <= words[i])
                        size -= half
                    if branch_words[branch] == words[i]:
                        stack[depth, 0], stack[depth, 1] = branch_nodes[branch], position + 1
                        depth += 1
        row_counts[row] = count - before
    return count
