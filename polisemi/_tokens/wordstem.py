"""tokens_wordstem() and char_wordstem()."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import Any

import regex

from polisemi._tokens.object import Tokens, check_tokens
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import closest, listing
from polisemi.interface.progress import progress
from polisemi.interface.types import Texts
from polisemi.objects.base import reported
from polisemi.objects.characters import elementwise
from polisemi.objects.metadata import Metadata
from polisemi.text.stems import snowball

Language = str | Callable[[str], str]

_CODES = {
    "arabic": "ar ara",
    "basque": "eu eus baq",
    "catalan": "ca cat",
    "danish": "da dan",
    "dutch": "nl nld dut",
    "english": "en eng",
    "finnish": "fi fin",
    "french": "fr fra fre",
    "german": "de deu ger",
    "greek": "el ell gre",
    "hindi": "hi hin",
    "hungarian": "hu hun",
    "indonesian": "id ind",
    "irish": "ga gle",
    "italian": "it ita",
    "lithuanian": "lt lit",
    "nepali": "ne nep",
    "norwegian": "no nor",
    "porter": "",
    "portuguese": "pt por",
    "romanian": "ro ron rum",
    "russian": "ru rus",
    "spanish": "es spa esl",
    "swedish": "sv swe",
    "tamil": "ta tam",
    "turkish": "tr tur",
}
_ALGORITHMS = {code: name for name, codes in _CODES.items() for code in (name, *codes.split())}
_WORD_THEN_SPACE = regex.compile(r"\P{Z}++\p{Z}")
_BATCH = 10_000


@public
def tokens_wordstem(x: Tokens, language: Language = "english", *, verbose: bool = False) -> Tokens:
    """Return the tokens cut down to their stems. R: `tokens_wordstem()`.

    Each word of an n-gram is stemmed. Remove stopwords first, as their stems are in no list.

    Args:
        x: Tokens.
        language: The name or ISO 639 code of a language that Snowball stems, "porter", or a
            function from a word to its stem.
        verbose: Report the change in size.

    >>> ps.as_character(ps.tokens_wordstem(ps.tokens("Taxes taxing taxed")))
    ['Tax', 'tax', 'tax']
    """
    check_tokens(x)
    result = x.rebuilt(types=stemmed(x.types, language, x.metadata))
    return reported("tokens_wordstem", x, result, verbose)


@public
def char_wordstem(
    x: Texts, language: Language = "english", *, check_whitespace: bool = True
) -> Any:
    """Return the stem of each word, in the form that `x` has. R: `char_wordstem()`.

    Args:
        x: A word, or a list, dict or Series of words.
        language: As in `tokens_wordstem()`.
        check_whitespace: Refuse a string that seems to hold several words.

    >>> ps.char_wordstem(["élections", "électeurs"], "fr")
    ['élect', 'électeur']
    """

    def change(words: list[str]) -> list[str]:
        distinct = list(dict.fromkeys(words))
        spaced = (word for word in distinct if " " in word or not word.isprintable())
        if check_whitespace and (texts := list(filter(_WORD_THEN_SPACE.match, spaced))):
            raise ValueError(
                f"x must hold single words, got {check.shown(texts[0])}: call tokens() and "
                "tokens_wordstem(), or pass check_whitespace=False"
            )
        return list(map(_stem_of(distinct, language), words))

    return elementwise(x, change)


def stemmed(types: Sequence[str], language: Language, metadata: Metadata) -> list[str]:
    """Stem types or features, word by word if the metadata says that they are n-grams."""
    glue = metadata.object["concatenator"]
    if metadata.object["ngram"] == 1 or not glue:
        return _stems(types, language)
    words = list(set(chain.from_iterable(gram.split(glue) for gram in types)))
    stem_of = _stem_of(words, language)
    return [glue.join(map(stem_of, gram.split(glue))) for gram in types]


def has_stemmer(language: str) -> bool:
    """Tell whether Snowball stems the language of this name or code."""
    return language in _ALGORITHMS


def _stem_of(words: Sequence[str], language: Language) -> Callable[[str], str]:
    return dict(zip(words, _stems(words, language), strict=True)).__getitem__


def _stems(words: Sequence[str], language: Language) -> list[str]:
    stem = partial(_each, language) if callable(language) else _snowball(language)
    stems: list[str] = []
    with progress("Stemming", len(words)) as advance:
        for start in range(0, len(words), _BATCH):
            batch = words[start : start + _BATCH]
            stems += stem(batch)
            advance(len(batch))
    return check.texts("the results of language", stems) if callable(language) else stems


def _each(stem: Callable[[str], str], words: Sequence[str]) -> list[str]:
    return [word and stem(word) for word in words]


def _snowball(language: str) -> Callable[[Sequence[str]], list[str]]:
    if check.text("language", language) not in _ALGORITHMS:
        likely = closest(language, _CODES)
        fix = f'did you mean "{likely}"?' if likely else f"choose from {listing(_CODES, 99)}"
        raise ValueError(f'there is no stemmer for the language "{language}": {fix}')
    return snowball(_ALGORITHMS[language])
