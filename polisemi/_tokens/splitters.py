"""The ways of cutting texts that `tokens(what=)` names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import regex

from polisemi._tokens.old_words import DROPPED_MARKS, Word1, Word2
from polisemi.compute.arrays import Offsets, offsets_of
from polisemi.interface.types import SplitterName
from polisemi.text import strings
from polisemi.text.breaks import characters, split_by
from polisemi.text.icu import WORDS
from polisemi.text.sentences import split_texts
from polisemi.text.strings import Strings
from polisemi.text.words import WordRules, split_words

_GAP = regex.compile(r"[\p{Z}\p{C}]+")
_FEW = 20  # kinds of gap, up to which replacing each is quicker than the pattern
_PREFIX_SIGNS = (  # these form one character with whatever follows, even a space
    r"[\x{600}-\x{605}\x{6DD}\x{70F}\x{890}\x{891}\x{8E2}\x{D4E}\x{110BD}-\x{11F02}]"
)


@dataclass(frozen=True)
class Splitter:
    """A function that cuts texts, and what `tokenize` must know to give it chunks instead.

    A chunk starts at a run of the bytes from `first_blank` to the space. None allows no chunks,
    and nor do the texts in which the regular expression `unsafe` is found.
    """

    name: str
    split: Callable[[Strings], tuple[Strings, Offsets]]
    restore: Callable[[Sequence[str]], list[str]] = list
    first_blank: int | None = 0
    unsafe: str | None = None


STOCK_WORDS = Splitter("stock words", partial(split_by, WORDS))


def splitter(what: SplitterName, rules: WordRules) -> Splitter:
    """Return the splitter of this name. It serves one call."""
    match what:
        case "word1" | "word2" | "word3":
            old = Word1(rules) if what == "word1" else Word2(rules)
            name = "tokenize_word1" if what == "word1" else "tokenize_word2"
            return Splitter(name, old.split, old.restore, unsafe=DROPPED_MARKS)
        case "sentence":
            return Splitter("tokenize_sentence", partial(split_units, "sentences"), list, None)
        case "character":
            return Splitter("tokenize_character", partial(_each, characters), unsafe=_PREFIX_SIGNS)
        case "fasterword":
            return Splitter("tokenize_fasterword", partial(_each, at_gaps))
        case "fastestword":
            return Splitter("tokenize_fastestword", partial(_each, at_spaces), first_blank=ord(" "))
    return Splitter("tokenize_word4", partial(split_words, rules=rules))


def split_units(unit: str, texts: Strings) -> tuple[Strings, Offsets]:
    """Cut texts into "sentences" or "paragraphs", which keep the space before them."""
    pieces, counts = split_texts(texts, unit, keep_indent=True)
    return pieces, offsets_of(counts)


def at_gaps(text: str) -> list[str]:
    """Cut a text at each run of white space and control characters."""
    text = text.replace("\n", " ")
    gaps = [] if text.isprintable() else list(filter(_GAP.match, set(text)))
    if not text or len(gaps) > _FEW:
        return _GAP.split(text)
    for gap in gaps:
        text = text.replace(gap, " ")
    return [""] * (text[0] == " ") + text.split() + [""] * (text[-1] == " ")


def at_spaces(text: str) -> list[str]:
    """Cut a text at each space."""
    return text.split(" ")


def _each(cut: Callable[[str], list[str]], texts: Strings) -> tuple[Strings, Offsets]:
    rows = list(map(cut, texts.to_pylist()))
    return strings.from_python(chain.from_iterable(rows)), offsets_of([len(row) for row in rows])
