"""The tokenize_* functions, which give lists of strings with nothing removed."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from typing import Any

from polisemi._tokens.old_words import without_marks
from polisemi._tokens.rows import as_lists
from polisemi._tokens.splitters import (
    STOCK_WORDS,
    Splitter,
    at_gaps,
    at_spaces,
    split_units,
    splitter,
)
from polisemi._tokens.tokenizer import tokenize
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import note, plural
from polisemi.interface.types import Texts
from polisemi.objects.characters import is_missing, unpack
from polisemi.text import strings
from polisemi.text.breaks import characters
from polisemi.text.words import WordRules

Rows = list[list[str]]
Pieces = Rows | dict[str, list[str]]


@public
def tokenize_word4(
    x: Texts,
    *,
    split_hyphens: bool = False,
    split_tags: bool = False,
    split_elisions: bool = False,
    verbose: bool = False,
) -> Pieces:
    """Return the words and spaces of each text, by quanteda 4's rules. R: `tokenize_word4()`.

    Args:
        x: Strings. Named ones, or a corpus, give a dict, and others a list.
        split_hyphens: Cut "pro-EU" at the hyphen.
        split_tags: Do not keep #tags, @names, URLs and e-mail addresses whole.
        split_elisions: Cut French "l'Espagne" after the apostrophe.
        verbose: Report the size of the result.

    >>> ps.tokenize_word4("pro-EU #vote")
    [['pro-EU', ' ', '#vote']]
    """
    rules = WordRules(split_hyphens, split_tags, split_elisions)
    return _pieces(x, partial(_words, splitter("word4", rules)), verbose)


@public
def tokenize_word1(x: Texts, *, split_hyphens: bool = False, verbose: bool = False) -> Pieces:
    """Return the words and spaces of each text, by ICU's stock rules. R: `tokenize_word1()`.

    Args:
        x: Strings. Named ones, or a corpus, give a dict, and others a list.
        split_hyphens: Has no effect, as in R. Only `tokens()` keeps hyphens and tags in words.
        verbose: Report the size of the result.

    >>> ps.tokenize_word1("pro-EU")
    [['pro', '-', 'EU']]
    """
    return _pieces(x, _stock_words, verbose)


@public
def tokenize_word2(x: Texts, *, split_hyphens: bool = False, verbose: bool = False) -> Pieces:
    """Return what `tokenize_word1` does, with the same arguments. R: `tokenize_word2()`.

    >>> ps.tokenize_word2({"a": "#vote"})
    {'a': ['#', 'vote']}
    """
    return tokenize_word1(x, split_hyphens=split_hyphens, verbose=verbose)


@public
def tokenize_word3(x: Texts, *, split_hyphens: bool = False, verbose: bool = False) -> Pieces:
    """Return what `tokenize_word1` does, with the same arguments. R: `tokenize_word3()`.

    >>> ps.tokenize_word3("Tax less.")
    [['Tax', ' ', 'less', '.']]
    """
    return tokenize_word1(x, split_hyphens=split_hyphens, verbose=verbose)


@public
def tokenize_sentence(x: Texts, *, verbose: bool = False) -> Pieces:
    """Return the sentences of each text. R: `tokenize_sentence()`.

    Args:
        x: Strings. Named ones, or a corpus, give a dict, and others a list.
        verbose: Report the size of the result.

    >>> ps.tokenize_sentence("Mr. Lee spoke. We left.")
    [['Mr. Lee spoke.', 'We left.']]
    """
    return _pieces(x, partial(_units, "sentences"), verbose)


@public
def tokenize_paragraph(x: Texts, *, verbose: bool = False) -> Pieces:
    r"""Return the paragraphs of each text, which blank lines part. R: `tokenize_paragraph()`.

    Args:
        x: Strings. Named ones, or a corpus, give a dict, and others a list.
        verbose: Report the size of the result.

    >>> ps.tokenize_paragraph("One. Two.\n\nThree.")
    [['One. Two.', 'Three.']]
    """
    return _pieces(x, partial(_units, "paragraphs"), verbose)


@public
def tokenize_character(x: Texts) -> Pieces:
    """Return a list of characters, with their accents, for each text. R: `tokenize_character()`.

    >>> ps.tokenize_character("EU 27")
    [['E', 'U', ' ', '2', '7']]
    """
    return _unnamed(x, characters)


@public
def tokenize_fasterword(x: Texts) -> Pieces:
    r"""Return a list for each text, cut at white space and controls. R: `tokenize_fasterword()`.

    >>> ps.tokenize_fasterword("Tax less,\nplease.")
    [['Tax', 'less,', 'please.']]
    """
    return _unnamed(x, at_gaps)


@public
def tokenize_fastestword(x: Texts) -> Pieces:
    r"""Return a list for each text, cut at each space. R: `tokenize_fastestword()`.

    >>> ps.tokenize_fastestword("Tax less,\nplease.")
    [['Tax', 'less,\nplease.']]
    """
    return _unnamed(x, at_spaces)


def _words(cutter: Splitter, texts: Iterable[str]) -> Rows:
    ids, offsets, types = tokenize(strings.from_python(texts), cutter, list)
    return list(as_lists(ids, offsets, ["", *types]))


def _stock_words(texts: Iterable[str]) -> Rows:
    return _words(STOCK_WORDS, map(without_marks, texts))


def _units(unit: str, texts: Iterable[str]) -> Rows:
    pieces, offsets = split_units(unit, strings.from_python(texts))
    flat = pieces.to_pylist()
    return [flat[start:stop] for start, stop in pairwise(offsets.tolist())]


def _unnamed(x: Any, cut: Callable[[str], list[str]]) -> Pieces:
    return _pieces(unpack(x)[0], lambda texts: list(map(cut, texts)), verbose=False)


def _pieces(x: Any, split: Callable[[Iterable[str]], Rows], verbose: bool) -> Pieces:
    items, names = unpack(x)
    texts = check.texts("x", ["" if is_missing(item) else item for item in items])
    rows = split([text.lstrip("\ufeff") for text in texts])
    if verbose:
        note(f"cut {plural(len(rows), 'text')} into {plural(sum(map(len, rows)), 'piece')}")
    if names is None:
        return rows
    if len(set(names)) < len(rows):
        raise ValueError("the texts' names must be unique: rename them, or pass a list")
    return dict(zip(names, rows, strict=True))
