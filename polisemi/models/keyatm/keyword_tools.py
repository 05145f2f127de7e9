"""read_keywords(), refine_keywords(), and how frequent keywords are."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, warn
from polisemi.interface.r_lists import named_items
from polisemi.models.keyatm.documents import Docs, spelt, vocabulary
from polisemi.models.keyatm.start import Keywords, checked_keywords
from polisemi.patterns.dictionary import Dictionary, check_dictionary
from polisemi.storage.files import PathLike

_WILDCARDS = {"*": ".*", "?": "."}


@public
def read_keywords(
    file: PathLike | None = None,
    docs: Docs | None = None,
    dictionary: Dictionary | None = None,
    *,
    split: bool = True,
    format: str | None = None,
    separator: str = " ",
    tolower: bool = True,
    encoding: str | None = None,
) -> dict[str, list[str]]:
    """Return the words that each key of a dictionary matches, as keywords. R: `read_keywords()`.

    Args:
        file: A dictionary's file, which `dictionary()` reads with `format`, `separator`, `tolower`
            and `encoding`.
        docs: A dfm or the result of `keyATM_read()`. Without it, wildcards stay as they are.
        dictionary: One of a single level, in place of `file`.
        split: Take each word of a phrase as a keyword.

    >>> x = ps.dfm(ps.tokens("taxes and taxation in the air"))
    >>> ps.read_keywords(docs=x, dictionary=ps.dictionary({"a": "tax*", "b": "air force"}))
    {'a': ['taxes', 'taxation'], 'b': ['air']}
    """
    if file is not None:
        options: dict[str, Any] = {"format": format, "encoding": encoding}
        options = {name: value for name, value in options.items() if value is not None}
        dictionary = ps.dictionary(file=file, separator=separator, tolower=tolower, **options)
    elif dictionary is None:
        raise TypeError("read_keywords() needs a file or a dictionary")
    if check_dictionary(dictionary).root.depth() > 1:
        raise ValueError("keywords have one level: choose one with dictionary(levels=)")
    if docs is None:
        warn("without docs, wildcards are not resolved")
        return dictionary.flat()
    vocab, between = spelt(docs).vocab, dictionary.metadata.object.get("separator", " ")
    by_initial = defaultdict[str, list[str]](list)
    for word in vocab:
        by_initial[word[:1]].append(word)

    def matching(glob: str) -> Iterable[str]:
        pattern = re.compile("".join(_WILDCARDS.get(c) or re.escape(c) for c in glob))
        return filter(pattern.fullmatch, vocab if glob[:1] in _WILDCARDS else by_initial[glob[:1]])

    def matches(pattern: str) -> list[str]:
        return [
            w for glob in (pattern.split(between) if split else [pattern]) for w in matching(glob)
        ]

    return {key: [w for p in own for w in matches(p)] for key, own in dictionary.flat().items()}


@public
def refine_keywords[K: Keywords](keywords: K, docs: Docs) -> K:
    """Return the keywords without the topics of which none occurs. R: `refine_keywords()`.

    Args:
        keywords: The words of each topic.
        docs: A dfm, or the result of `keyATM_read()`.

    >>> ps.refine_keywords({"economy": ["tax"], "defense": []}, ps.dfm(ps.tokens("a tax")))
    {'economy': ['tax']}
    """
    known, lists = set(vocabulary(docs)), _lists(keywords)
    if absent := dict.fromkeys(w for _, words in lists for w in words if w not in known):
        warn(f"keywords that never occur in the documents: {listing(absent)}")
    if not (kept := [(name, words) for name, words in lists if known.intersection(words)]):
        raise ValueError("no keyword occurs in the documents: were they cleaned in the same way?")
    result: Any = dict(kept) if isinstance(keywords, Mapping) else [words for _, words in kept]
    return result  # type: ignore[no-any-return]


def keyword_table(docs: Docs, keywords: Keywords, prune: bool) -> pd.DataFrame:
    """Return each keyword's count, which is missing if it never occurs, and rank in its topic."""
    text, lists = spelt(docs), _lists(keywords)
    checked_keywords(keywords, text.vocab, prune)
    counts = pd.Series(np.bincount(text.words), text.vocab, dtype="Int64")
    parts = []
    for number, (name, words) in enumerate(lists, 1):
        tied = sorted(words, key=lambda word: word if word in counts else "")
        own = counts.reindex(tied).sort_values(ascending=False, kind="stable")
        shares = [round(100 * (n / len(text.words)), 3) for n in own.astype(float)]
        columns = {"Word": own.index, "WordCount": own.array, "Proportion(%)": shares}
        topic = f"Topic{number}" if name is None else f"{number}_{name}"
        parts.append(pd.DataFrame(columns).assign(Ranking=np.arange(len(own)) + 1, Topic=topic))
    table = pd.concat(parts, ignore_index=True)
    return table.assign(Topic=pd.Categorical(table["Topic"], table["Topic"].unique()))


def _lists(keywords: Keywords) -> list[tuple[Any, list[str]]]:
    if (named := named_items(keywords)) is None and not check.is_vector(keywords):
        raise TypeError(f"keywords must be a dict of lists of words, got {check.shown(keywords)}")
    items = [(None, words) for words in keywords] if named is None else named
    return [(name, check.texts("keywords", words)) for name, words in items]
