"""Telling which language texts are in, by the lists of stopwords."""

from collections import Counter
from collections.abc import Callable
from functools import cache, singledispatch
from itertools import chain
from math import sqrt
from unicodedata import normalize

import numpy as np
import regex

from polisemi._corpus.object import Corpus
from polisemi._dfm.object import Dfm
from polisemi._tokens.create import tokens
from polisemi.data.stopwords import Source, languages_in, stopwords
from polisemi.interface import check
from polisemi.interface.messages import arg, worded

AUTO = "auto"

_PIECES, _PIECE_SIZE = 200, 300  # the sample, and the characters in each of its pieces
_SAMPLED_WORDS = 10_000  # of a dfm
_GOLDEN = (5**0.5 - 1) / 2  # its multiples fall evenly, but in step with no pattern of rows
_FEWEST = 3  # distinct stopwords that speak against English: "war" and "die" are German ones
_CLOSE = 0.8  # a second language with this share of the first's evidence leaves it unclear
_MOST_FOREIGN = 0.05  # the share of the words that may be in texts of other languages
_ENOUGH = 100  # distinct words, from which a sample shows the habits of its language
_SAME_AS = {"ir": "ga", "zh_cn": "zh", "zh_tw": "zh"}
_TAGS = regex.compile(r"(?:https?://|www\.|[@#])\S+")
_WORD = regex.compile(r"(?![a-z]\b)[\p{L}\p{M}]+")  # many lists have every letter from a to z
_ALPHABETIC = regex.compile(r"[\p{Latin}\p{Cyrillic}--\p{ASCII}]", regex.V1)

type Words = Counter[str]


def language_of(x: Corpus | Dfm, language: str | None) -> str | None:
    """Return `language`, or for "auto" the code of the language that the texts are in.

    Texts that show no sign of another language, such as a few words, count as English.
    """
    if not is_auto(language):
        return language
    pieces = _words([_as_text(x)] if isinstance(x, Dfm) else sampled_pieces(x, 0, len(x)))
    words = Counter(chain.from_iterable(pieces))
    found = _likeliest(words)
    if not found and _is_not_english(words):
        raise ValueError(
            worded(
                t"cannot tell which language the texts are in: name it, as in "
                t"{arg('language', 'de')}, or remove no stopwords with {arg('language', None)}"
            )
        )
    main = found[0] if found else "en"
    if other := _second_language(pieces, main):
        raise ValueError(
            worded(
                t'the texts are in several languages, "{main}" and "{other}" among them: analyse '
                t"each apart, or choose whose stopwords to remove, as in {arg('language', main)}"
            )
        )
    if len(found) > 1:
        raise ValueError(
            worded(
                t'cannot tell whether the texts are in "{main}" or "{found[1]}": name their '
                t"language, as in {arg('language', main)}"
            )
        )
    return main


def is_auto(language: object) -> bool:
    """Tell whether the language is left to be told from the texts."""
    return isinstance(language, str) and language.lower() == AUTO


@singledispatch
def sampled_pieces(x: Corpus, first: int, total: int) -> list[str]:
    """Return pieces from all over these texts, which start at row `first` of `total`.

    A row is chosen by its number alone, so the samples of a corpus's parts make that of the whole.
    """
    rows = np.flatnonzero((first + np.arange(len(x))) * _GOLDEN % 1 * total < _PIECES)
    most, pieces = max(_PIECES // max(total, 1), 1), []
    for text in map(str, x.texts.take(rows).to_pylist()):
        count = min(most, len(text) // _PIECE_SIZE + 1)
        for middle in (len(text) * (2 * i + 1) // (2 * count) for i in range(count)):
            pieces.append(text[max(middle - _PIECE_SIZE // 2, 0) : middle + _PIECE_SIZE // 2])
    return pieces


def _as_text(x: Dfm) -> str:
    """Return a text that has the features in their proportions."""
    totals = np.nan_to_num(x.column_sums()).clip(0)
    times = np.rint(totals * min(_SAMPLED_WORDS / (totals.sum() or 1), 1)).astype(np.int64)
    return " ".join(np.repeat(np.array(x.features, dtype=object), times))


def _words(pieces: list[str]) -> list[list[str]]:
    plain = [_TAGS.sub(" ", piece).lower() for piece in pieces]
    return [_WORD.findall(" ".join(found)) for found in tokens(plain, remove_punct=True)]


def _likeliest(words: Words) -> list[str]:
    """Return the language that fits best, with any that is too close to call, or else none."""
    lists = _lists()
    known = {code: listed & words.keys() for code, listed in lists.items()}

    def evidence(code: str, rival: str) -> float:
        """Weigh the words that only this list has. A long list has more of them by chance."""
        own = sorted(known[code] - known[rival])
        return sum(sqrt(words[word]) for word in own) / sqrt(sqrt(len(lists[code])))

    def fits(code: str) -> bool:
        if code != "en" and sum(2 - word.isascii() for word in known[code] - known["en"]) < _FEWEST:
            return False
        covered = sum(words[word] for word in known[code]) / (words.total() or 1)
        is_seen = covered >= 0.1 or len(known[code]) > 0.3 * len(lists[code])  # some are very short
        return is_seen and _has_the_letters(code, words)

    if not (codes := list(filter(fits, lists))):
        return []
    best = codes[0]
    for code in codes:
        best = code if evidence(code, best) > evidence(best, code) else best
    close = [code for code in codes if evidence(code, best) > _CLOSE * evidence(best, code)]
    return [best, *close]


def _has_the_letters(code: str, words: Words) -> bool:
    """Tell Ukrainian from Russian, or Icelandic from Norwegian, by letters that a list lacks."""
    if len(listed := _lists()[code]) < _ENOUGH:
        return True
    bare = normalize("NFD", "".join(listed))  # lists differ from texts in their accents
    letters = _ALPHABETIC.findall("".join(set("".join(words))))
    strange = {letter for letter in letters if normalize("NFD", letter)[0] not in bare}
    return _share(words, lambda word: not strange.isdisjoint(word)) < 0.15


def _second_language(pieces: list[list[str]], main: str) -> str | None:
    """Return the language of the pieces that the main one's list does not serve, if many."""
    odd = Counter(chain.from_iterable(p for p in pieces if _is_foreign(set(p), main)))
    if odd.total() <= _MOST_FOREIGN * sum(map(len, pieces)) or not (found := _likeliest(odd)):
        return None
    ours, theirs = (_share(odd, _lists()[code].__contains__) for code in (main, found[0]))
    return found[0] if ours < 0.6 * theirs else None


def _is_foreign(piece: set[str], main: str) -> bool:
    """Tell whether another language has far more of a piece's words to itself."""
    lists = _lists()
    own = piece & lists[main]
    if len(own) > len(piece) / 3:
        return False
    rest = piece - own
    return any(len(rest & other) > max(2 * len(own - other), 1) for other in lists.values())


def _is_not_english(words: Words) -> bool:
    """Tell a language with no list from English that was cleaned, which has few short words."""
    english = _lists()["en"]
    odd = _share(words, lambda word: word not in english and (len(word) < 4 or not word.isascii()))
    return len(words) >= _ENOUGH and odd > 0.2


def _share(words: Words, test: Callable[[str], bool]) -> float:
    return sum(count for word, count in words.items() if test(word)) / words.total() if words else 0


@cache
def _lists() -> dict[str, set[str]]:
    """Return each language's words from all sources. English and Snowball's come first."""
    lists: dict[str, set[str]] = {"en": set()}
    for source in check.literals(Source):
        for code in languages_in(source):
            listed = stopwords(code, source)
            if (code, source) == ("en", "stopwords-iso"):  # which has "de", "la" and other domains
                listed = [word for word in listed if len(word) > 2]
            lists.setdefault(_SAME_AS.get(code, code), set()).update(listed)
    return lists
