"""tokens_ngrams(), tokens_skipgrams() and char_ngrams().

An n-gram is a pair of an (n-1)-gram and a word, so each size is made from the one before. Pairs
are numbered by a counting sort, with no hash table, and only the distinct ones are spelt.
"""

from dataclasses import replace
from typing import NamedTuple, TypedDict, Unpack

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polisemi._tokens.coerce import as_tokens
from polisemi._tokens.object import Tokens, check_tokens
from polisemi._tokens.rows import gather, renumber_groups
from polisemi.compute.arrays import Flags, Ids, Offsets, Positions, offsets_of
from polisemi.compute.jit import linear_kernel
from polisemi.interface import check
from polisemi.interface.calls import forwards_to, public
from polisemi.interface.messages import warn
from polisemi.interface.progress import progress
from polisemi.interface.types import Mask, OneOrMore, Texts
from polisemi.objects.base import reported
from polisemi.objects.characters import unpack
from polisemi.text import strings
from polisemi.text.strings import Strings


class NgramOptions(TypedDict, total=False):
    """The options of `tokens_ngrams()`."""

    concatenator: str | None
    apply_if: Mask
    verbose: bool


@public
def tokens_ngrams(
    x: Tokens,
    n: OneOrMore[int] = 2,
    skip: OneOrMore[int] = 0,
    *,
    concatenator: str | None = None,
    apply_if: Mask = None,
    verbose: bool = False,
) -> Tokens:
    """Return each run of `n` tokens as one token. None includes padding. R: `tokens_ngrams()`.

    Args:
        x: Tokens.
        n: The number of words, or several numbers. A document lists each size in turn.
        skip: How many tokens to pass over between words, or several numbers in rising order.
        concatenator: What joins the words. By default the one that `x` was made with.
        apply_if: A mask of the documents to change. The others only lose their padding.
        verbose: Report the change in size.

    >>> ps.as_character(ps.tokens_ngrams(ps.tokens("a fair tax"), n=[1, 2]))
    ['a', 'fair', 'tax', 'a_fair', 'fair_tax']
    """
    check_tokens(x)
    sizes, skips = check.integers("n", n, 1), check.integers("skip", skip, 0)
    glue = x.concatenator if concatenator is None else check.text("concatenator", concatenator)
    chosen = x.documents.mask("apply_if", True if apply_if is None else apply_if)
    if (sizes, skips) == ([1], [0]):
        return x
    x = x if x.tidy else x.rebuilt()
    steps = np.array([min(skip, len(x.ids)) + 1 for skip in skips], dtype=np.int64)
    ids, offsets, types = _in_documents(_grams(x, sizes, steps, chosen, glue), sizes, chosen)
    metadata = x.metadata.with_settings(
        ngram=sizes if len(sizes) > 1 else sizes[0],
        skip=skips if len(skips) > 1 else skips[0],
        concatenator=glue,
    )
    result = replace(x, ids=ids, offsets=offsets, types=types, metadata=metadata)
    return reported("tokens_ngrams", x, result, verbose)


@public
@forwards_to(tokens_ngrams)
def tokens_skipgrams(
    x: Tokens, n: OneOrMore[int] = 2, skip: OneOrMore[int] = 0, **options: Unpack[NgramOptions]
) -> Tokens:
    """Return n-grams with gaps. The arguments are `tokens_ngrams`'s. R: `tokens_skipgrams()`.

    >>> ps.as_character(ps.tokens_skipgrams(ps.tokens("a fair tax"), 2, [0, 1]))
    ['a_fair', 'a_tax', 'fair_tax']
    """
    return tokens_ngrams(x, n, skip, **options)


@public
def char_ngrams(
    x: Texts, n: OneOrMore[int] = 2, skip: OneOrMore[int] = 0, *, concatenator: str = "_"
) -> list[str]:
    """Return the n-grams of a list of words. R: `char_ngrams()`.

    Args:
        x: The words, in order.
        n: The number of words, or several numbers.
        skip: How many words to pass over between those of an n-gram, or several numbers.
        concatenator: What joins the words.

    >>> ps.char_ngrams(["a", "fair", "tax"])
    ['a_fair', 'fair_tax']
    """
    words = as_tokens([check.texts("x", unpack(x)[0])])
    if concatenator != " " and " " in "".join(words.types):
        warn("x has spaces in it: to get n-grams of a text's words, call tokens() first")
    return next(iter(tokens_ngrams(words, n, skip, concatenator=concatenator)))


class _Grams(NamedTuple):
    """The n-grams of one size, as rows of places in `spelt`.

    `ambiguous` flags those that other words could spell too, as "a_b" + "c" and "a" + "b_c" do.
    """

    codes: Ids
    offsets: Offsets
    spelt: Strings
    ambiguous: Flags


def _grams(
    x: Tokens, sizes: list[int], steps: Positions, chosen: Flags, glue: str
) -> dict[int, _Grams]:
    """Return the single words, and those of the `sizes` that any document is long enough for."""
    words = strings.from_python(["", *x.types])
    has_glue = np.asarray(pc.match_substring(words, glue[:1]))
    ends = np.flatnonzero(x.ids)
    grams = _Grams(x.ids[ends], np.searchsorted(ends, x.offsets), words, has_glue)
    found = {1: grams}
    with progress("Making n-grams", max(sizes) - 1) as advance:
        for size in range(2, max(sizes) + 1):
            ends, heads, tails, offsets = _extended(x, chosen, steps, ends, grams)
            if not len(ends):
                break
            head_of, tail_of = _numbered(heads, tails, len(grams.spelt))
            spelt = pc.binary_join_element_wise(
                grams.spelt.take(head_of), words.take(tail_of), pa.scalar(glue, strings.STRING)
            )
            grams = _Grams(heads, offsets, spelt, grams.ambiguous[head_of] | has_glue[tail_of])
            if size in sizes:
                found[size] = grams
            advance(1)
    return found


def _in_documents(
    found: dict[int, _Grams], sizes: list[int], chosen: Flags
) -> tuple[Ids, Offsets, tuple[str, ...]]:
    """List the sizes in turn for each chosen document, and single words for the others."""
    first_code = dict(zip(found, offsets_of([len(g.spelt) for g in found.values()]), strict=False))
    first_item = dict(zip(found, offsets_of([len(g.codes) for g in found.values()]), strict=False))
    pool = np.concatenate([g.codes + np.int32(first_code[size]) for size, g in found.items()])
    columns = [(1, ~chosen), *((size, chosen) for size in sizes if size in found)]
    starts = np.column_stack([first_item[size] + found[size].offsets[:-1] for size, _ in columns])
    lengths = np.column_stack([np.diff(found[size].offsets) * wanted for size, wanted in columns])
    codes, offsets = gather(pool, starts.ravel(), (starts + lengths).ravel())

    spelt = pa.concat_arrays([g.spelt for g in found.values()])
    ambiguous = np.concatenate([g.ambiguous for g in found.values()])
    group = np.arange(len(spelt), dtype=np.int32)
    if ambiguous.any():
        twin = pc.index_in(spelt, spelt.filter(ambiguous))
        group[np.asarray(twin.is_valid())] = np.flatnonzero(ambiguous)[twin.drop_null().to_numpy()]
    ids, offsets, used = renumber_groups(codes, offsets[:: len(columns)].copy(), group)
    return ids, offsets, tuple(spelt.take(used).to_numpy(zero_copy_only=False).tolist())


def _extended(
    x: Tokens, chosen: Flags, steps: Positions, ends: Positions, grams: _Grams
) -> tuple[Positions, Ids, Ids, Offsets]:
    """Return where the next longer n-grams end, their heads, their last words and their rows."""
    room, offsets = len(ends) * len(steps), np.zeros(len(x) + 1, np.int64)
    new_ends = np.empty(room, np.int64)
    heads, tails = np.empty(room, np.int32), np.empty(room, np.int32)
    old = ends, grams.codes, grams.offsets
    _extend(x.ids, x.offsets, chosen, steps, *old, new_ends, heads, tails, offsets)
    size = offsets[-1]
    return new_ends[:size], heads[:size], tails[:size], offsets


def _numbered(heads: Ids, tails: Ids, nheads: int) -> tuple[Ids, Ids]:
    """Overwrite each head with the number of its pair. Return each number's head and tail."""
    by_tail, head_of, tail_of = (np.empty_like(heads) for _ in range(3))
    latest, starts = np.full(nheads, -1, np.int32), offsets_of(np.bincount(tails))
    count = _number_pairs(heads, tails, latest, starts, by_tail, head_of, tail_of)
    return head_of[:count], tail_of[:count]


@linear_kernel
def _extend(
    ids: Ids,
    offsets: Offsets,
    chosen: Flags,
    steps: Positions,
    ends: Positions,
    codes: Ids,
    code_offsets: Offsets,
    new_ends: Positions,
    heads: Ids,
    tails: Ids,
    new_offsets: Offsets,
) -> None:
    """Follow each n-gram, whose last word is at `ends`, by the word at each of the `steps`."""
    size = 0
    for row in range(len(chosen)):
        stop = offsets[row + 1] if chosen[row] else 0
        for i in range(code_offsets[row], code_offsets[row + 1]):
            for step in steps:
                end = ends[i] + step
                if end >= stop or ids[end] == 0:
                    break
                new_ends[size], heads[size], tails[size] = end, codes[i], ids[end]
                size += 1
        new_offsets[row + 1] = size


@linear_kernel
def _number_pairs(
    heads: Ids, tails: Ids, latest: Ids, starts: Offsets, by_tail: Ids, head_of: Ids, tail_of: Ids
) -> int:
    """Listed by tail, the pairs need no hash table: `latest` has each head's last number."""
    cursors, count = starts.copy(), 0
    for i in range(len(heads)):
        tail = np.uint32(tails[i])
        by_tail[np.uint64(cursors[tail])] = heads[i]
        cursors[tail] += 1
    for last in range(len(starts) - 1):
        first = count
        for i in range(np.uint64(starts[last]), np.uint64(starts[last + 1])):
            head = np.uint32(by_tail[i])
            is_new = latest[head] < first
            head_of[np.uint64(count)], tail_of[np.uint64(count)] = head, last
            by_tail[i] = latest[head] = count if is_new else latest[head]
            count += is_new
    for i in range(len(heads)):
        tail = np.uint32(tails[i])
        heads[i] = by_tail[np.uint64(starts[tail])]
        starts[tail] += 1
    return count
