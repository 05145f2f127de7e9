"""Documents laid out for the parallel sampler, in blocks that can be sampled at the same time.

Documents and words are each split into P groups, which puts every token in one of P x P blocks.
Blocks that share neither group touch different counts (Yan, Xu and Qi 2009). In step s of a sweep,
document group p meets word group p ^ s. P depends on the data alone, and so does the result.

Blocks are stored in the Z-order of (s, p). Then, for any power of two L up to P, the storage falls
into L x L runs that form the same pattern, so that L threads need to meet only L times in a sweep.
"""

import heapq
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from polisemi.compute.arrays import Flags, Floats, Offsets, Positions, offsets_of
from polisemi.compute.jit import bare_kernel
from polisemi.compute.threads import threaded_map
from polisemi.models.lda.documents import document_lengths, document_links
from polisemi.models.lda.engines import ENGINES, starting_topics
from polisemi.models.lda.state import Counts, slot_count

DEALER = "gcc"  # the build of R whose starting topics these are
WIDEST = 32  # the most tokens in a bundle
_BLOCK_WORK = 2**20  # a block with less does not repay handing it to a thread
_TOKEN_WORK = 120  # what a token counts for beside its topics
_MOST_GROUPS = 256
_LEAST_BUNDLES = 64  # in a block, so that tokens of one rare word seldom share a bundle


class Tokens(NamedTuple):
    """The tokens, block by block. A block is a row of bundles, of which the last may be short."""

    words: NDArray[np.uint32]  # per token: its place in the partition's `features`
    documents: NDArray[np.uint32]  # per token
    topics: NDArray[np.uint16]  # per token
    starts: Offsets  # per block, and the end of the last
    bundles: Positions  # per block: the tokens in a bundle
    groups: Positions  # per block: its group of documents


@dataclass(frozen=True)
class Partition:
    """Some documents with the current topic of each token, as plain arrays that can be pickled."""

    tokens: Tokens
    features: Positions  # the columns of the dfm that occur, group by group
    lengths: Positions  # per document
    links: Positions  # per document: the length of the one that it follows, or UNLINKED
    cuts: Offsets  # per group of documents: its first, and the end of the last
    n_words: int
    k: int
    random: int
    sweeps: int = 0  # how many have been run

    @property
    def side(self) -> int:
        """The number of groups of documents, and of words."""
        return len(self.cuts) - 1

    def word_counts(self) -> Counts:
        """Return the tokens of each of the dfm's words (rows) in each topic (columns)."""
        own = np.zeros((len(self.features), self.k), np.int32)
        for blocks in block_numbers(self.side):
            self.tally(self.tokens.words, blocks, own)
        counts = np.zeros((self.n_words, self.k), np.int32)
        counts[self.features] = own
        return counts

    def document_counts(self) -> Floats:
        """Return the tokens of each document (rows) in each topic (columns)."""
        counts, documents = np.zeros((len(self.lengths), self.k)), self.tokens.documents
        list(threaded_map(lambda row: self.tally(documents, row, counts), block_numbers(self.side)))
        return counts

    def tally(self, rows: NDArray[np.uint32], blocks: Positions, table: NDArray[Any]) -> None:
        """Add 1 for each token of some blocks to a table, in its one of `rows` and its topic."""
        _tally(rows, self.tokens.topics, self.tokens.starts, np.ascontiguousarray(blocks), table)


def make_partition(
    counts: sparse.csr_array, k: int, *, random: int, first: Flags | None = None
) -> Partition:
    """Lay out a matrix of whole counts, and give every token a random topic.

    `sample()` describes the arguments. Each partition of one corpus needs its own `random`.
    """
    lengths = document_lengths(counts)
    ends = offsets_of(lengths)
    n_tokens = int(ends[-1])
    side = _side(n_tokens * (slot_count(k) + _TOKEN_WORK))
    cuts = np.append(np.searchsorted(ends, np.arange(side) * n_tokens // side), len(lengths))

    frequencies = np.bincount(counts.indices, counts.data, counts.shape[1])
    word_groups = _balanced_groups(frequencies, side)
    features = np.flatnonzero(frequencies)
    features = features[np.argsort(word_groups[features], kind="stable")]
    places = np.zeros(counts.shape[1], np.uint32)
    places[features] = np.arange(len(features))

    numbers, sizes, groups = block_numbers(side), *np.zeros((2, side**2), np.int64)
    groups[numbers] = np.arange(side)[:, None]
    for group in range(side):
        cells = slice(*counts.indptr[cuts[group : group + 2]])
        in_groups = np.bincount(word_groups[counts.indices[cells]], counts.data[cells], side)
        sizes[numbers[group]] = in_groups
    tokens = Tokens(
        words=np.empty(n_tokens, np.uint32),
        documents=np.empty(n_tokens, np.uint32),
        topics=starting_topics(ENGINES[DEALER], random, k, n_tokens),
        starts=offsets_of(sizes),
        bundles=np.clip(sizes // _LEAST_BUNDLES, 1, _largest_bundle(k)),
        groups=groups,
    )

    def spread(group: int) -> None:
        cells = counts.indptr, counts.indices, counts.data
        blocks, cursors = numbers[group][word_groups], np.tile(tokens.starts, (2, 1))
        _spread(*cells, cuts[group], cuts[group + 1], places, blocks, tokens, *cursors)

    list(threaded_map(spread, range(side)))
    links = document_links(lengths, first)
    return Partition(tokens, features, lengths, links, cuts, counts.shape[1], k, random)


def _largest_bundle(k: int) -> int:
    """Return how many tokens' weights fit the processor's nearest cache together."""
    return WIDEST if k <= 32 else 16 if k <= 256 else 8


def z_order(side: int) -> Positions:
    """Return where the block, or run, of each step (rows) and group of documents is stored."""
    bits = np.arange(side.bit_length())
    spaced = ((np.arange(side)[:, None] >> bits & 1) << 2 * bits).sum(axis=1)
    return np.asarray(2 * spaced[:, None] + spaced)


def block_numbers(side: int) -> Positions:
    """Return where the block of each group of documents (rows) and of words is stored."""
    documents, words = np.indices((side, side))
    return np.asarray(z_order(side)[documents ^ words, documents])


def _side(work: int) -> int:
    side = 1
    while side < _MOST_GROUPS and work >= _BLOCK_WORK * (2 * side) ** 2:
        side *= 2
    return side


def _balanced_groups(frequencies: NDArray[Any], side: int) -> Positions:
    """Give each word, the commonest first, to the group that has the fewest tokens so far."""
    words = np.argsort(-frequencies, kind="stable")[: np.count_nonzero(frequencies)]
    loads, chosen = [(0.0, group) for group in range(side)], []
    for frequency in frequencies[words].tolist():
        load, group = loads[0]
        heapq.heapreplace(loads, (load + frequency, group))
        chosen.append(group)
    groups = np.zeros(len(frequencies), np.int64)
    groups[words] = chosen
    return groups


@bare_kernel
def _spread(
    indptr: NDArray[Any],
    indices: NDArray[Any],
    repeats: Floats,
    begin: int,
    end: int,
    places: NDArray[np.uint32],
    blocks: Positions,
    tokens: Tokens,
    tops: Offsets,
    cursors: Offsets,
) -> None:
    """Write out a group of documents. Tokens that follow each other go to successive bundles.

    `tops` and `cursors` are working copies of the blocks' starts.
    """
    words, documents, _, starts, bundles, _ = tokens
    for document in range(begin, end):
        for cell in range(indptr[document], indptr[document + 1]):
            block = blocks[indices[cell]]
            for _ in range(int(repeats[cell])):
                words[cursors[block]], documents[cursors[block]] = places[indices[cell]], document
                cursors[block] += bundles[block]
                if cursors[block] >= starts[block + 1]:
                    tops[block] += 1
                    cursors[block] = tops[block]


@bare_kernel
def _tally(
    rows: NDArray[np.uint32],
    topics: NDArray[np.uint16],
    starts: Offsets,
    blocks: Positions,
    table: NDArray[Any],
) -> None:
    for block in blocks:
        for token in range(np.uint64(starts[block]), np.uint64(starts[block + 1])):
            table[rows[token], topics[token]] += np.uint8(1)
