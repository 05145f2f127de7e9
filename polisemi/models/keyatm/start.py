"""The keywords of a fit, and the assignments that its tokens start from."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from polisemi.compute.arrays import Bytes, Offsets, Positions, offsets_of, row_numbers
from polisemi.interface import check
from polisemi.interface.messages import listing, warn
from polisemi.interface.r_lists import named_items
from polisemi.models.keyatm.documents import Spelt
from polisemi.rng.draws import draw_below
from polisemi.rng.lecuyer import LecuyerStream, future_streams
from polisemi.rng.rstream import RStream

type Keywords = Mapping[str, str | Sequence[str]] | Sequence[Sequence[str]]
type _Stream = RStream | LecuyerStream

_KEYED_AT_FIRST = 0.7  # the chance that a keyword starts as coming from its topic's keywords


def checked_keywords(given: Keywords, vocab: list[str], prune: bool) -> dict[str, list[str]]:
    """Return the keywords that occur, under R's names for their topics."""
    if (named := named_items(given)) is not None:
        items = [(f"{i}_{name}", words) for i, (name, words) in enumerate(named, 1)]
    elif check.is_vector(given):
        items = [(str(i), words) for i, words in enumerate(given, 1)]
    else:
        raise TypeError(f"keywords must be a dict of lists of words, got {check.shown(given)}")
    if not items:
        raise ValueError("keywords has no topic: for a model with none, use weightedLDA()")
    known = set(vocab)
    keywords = {name: check.texts(f'the keywords of "{name}"', words) for name, words in items}
    absent = dict.fromkeys(w for words in keywords.values() for w in words if w not in known)
    found = {name: [w for w in words if w in known] for name, words in keywords.items()}
    if absent and not prune:
        raise ValueError(f"keywords that never occur in the documents: {listing(absent)}")
    for name in (name for name, words in found.items() if not words):
        raise ValueError(
            f'no keyword of "{name}" occurs in the documents: {listing(keywords[name])}'
        )
    if absent:
        warn(f"keywords that never occur in the documents are left out: {listing(absent)}")
    return found


def keyword_numbers(keywords: dict[str, list[str]], vocab: list[str]) -> list[Positions]:
    """Return the places in the vocabulary of each topic's keywords."""
    place = {word: i for i, word in enumerate(vocab)}
    return [np.array([place[word] for word in words], np.int64) for words in keywords.values()]


def first_assignments(
    text: Spelt, keywords: list[Positions], k: int, stream: RStream, in_parallel: bool
) -> tuple[Positions, Bytes]:
    """Return each token's topic, and whether it comes from that topic's keywords."""
    listed = np.concatenate([np.empty(0, np.int64), *keywords])
    choices = np.bincount(listed, minlength=len(text.vocab))
    owners = row_numbers(offsets_of(list(map(len, keywords))))[np.argsort(listed, kind="stable")]
    own, shared = choices[text.words], bool(choices.max() > 1)  # the topics that list each token
    keyed = own > 0

    def stretches() -> Iterator[tuple[_Stream, Positions, Offsets]]:
        """Pair streams with the tokens that they draw for. In parallel each document has one."""
        if not in_parallel:
            return iter([(stream, own, text.starts)])
        documents = zip(future_streams(stream), text.by_document(own), strict=False)
        return ((its, part, np.array([0, len(part)])) for its, part in documents)

    if in_parallel:
        future_streams(stream)  # R's first loop, which numbers the words
    switched = np.zeros(len(own), np.uint8)
    if keywords:
        drawn = [its.runif(int((part > 0).sum())) for its, part, _ in stretches()]
        switched[keyed] = np.concatenate(drawn) <= _KEYED_AT_FIRST
    topics = np.concatenate([_picks(*stretch, k, shared) for stretch in stretches()])
    topics[keyed] = owners[offsets_of(choices)[text.words[keyed]] + topics[keyed]]
    return topics, switched


def _picks(stream: _Stream, own: Positions, starts: Offsets, k: int, shared: bool) -> Positions:
    """Draw for each token one of its `own` topics, or with none, one of all `k`."""
    picks, free = np.zeros(len(own), np.int64), own == 0
    if not shared:
        picks[free] = draw_below(stream, np.full(free.sum(), k))
        return picks
    # If topics share a keyword, R first draws for every token of a document, even from one choice.
    rows = row_numbers(starts)
    order = np.argsort(np.append(rows, rows[free]), kind="stable")
    drawn = np.append(np.maximum(own, 1), np.full(free.sum(), k))
    drawn[order] = draw_below(stream, drawn[order])
    picks = drawn[: len(own)]
    picks[free] = drawn[len(own) :]
    return picks
