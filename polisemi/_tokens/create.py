"""tokens()."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from polisemi._corpus.create import corpus_of
from polisemi._corpus.object import Corpus
from polisemi._tokens.coerce import WordLists, as_tokens, is_spacy, numbered
from polisemi._tokens.filters import Filters
from polisemi._tokens.object import SETTINGS, Tokens
from polisemi._tokens.split import tokens_split
from polisemi._tokens.splitters import splitter
from polisemi._tokens.tokenizer import tokenize
from polisemi.compute.arrays import Ids, Offsets
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import note, plural, warn
from polisemi.interface.progress import progress
from polisemi.interface.types import SplitterName, Texts, Tokenizer
from polisemi.text.words import WordRules


@public
def tokens(
    x: Texts | WordLists,
    what: Tokenizer = "word",
    *,
    remove_punct: bool = False,
    remove_symbols: bool = False,
    remove_numbers: bool = False,
    remove_url: bool = False,
    remove_separators: bool = True,
    split_hyphens: bool = False,
    split_tags: bool = False,
    split_elisions: bool = False,
    normalize: bool = False,
    include_docvars: bool = True,
    padding: bool = False,
    concatenator: str = "_",
    xptr: bool = False,
    verbose: bool = False,
) -> Tokens:
    """Return texts cut into words, by quanteda 4's rules for any script. R: `tokens()`.

    Args:
        x: A Corpus, or strings as `corpus()` takes them. Tokens, lists of words and spaCy's
            documents are not cut again, but the other options apply to them.
        what: The tokenizer: "word", which is also called "word4"; "word1", "word2" or "word3",
            for the rules of earlier versions; "sentence"; "character"; "fasterword", which cuts at
            white space; "fastestword", at spaces alone; or a function from a text to its words.
        remove_punct: Remove tokens that are one punctuation mark.
        remove_symbols: Remove tokens that are one symbol, such as "$".
        remove_numbers: Remove numbers, but not words that start with a digit.
        remove_url: Remove URLs and e-mail addresses.
        remove_separators: Remove white space and control characters.
        split_hyphens: Cut "pro-EU" at the hyphen.
        split_tags: Do not keep #tags, @names, URLs and e-mail addresses whole.
        split_elisions: Cut French "l'Espagne" after the apostrophe.
        normalize: Replace curly quotes and dashes by their ASCII forms.
        include_docvars: Keep the document variables.
        padding: Leave an empty token in place of each removed one, other than separators.
        concatenator: What later verbs put between the words of a compound.
        xptr: Accepted for R's sake. Tokens are always held in compact form.
        verbose: Report the size of the result.

    >>> ps.tokens("Pro-EU parties won 53% (see #vote).", remove_punct=True)
    Tokens consisting of 1 document.
    text1 :
    [1] "Pro-EU"  "parties" "won"     "53"      "see"     "#vote"
    """
    if not callable(what):
        check.choice("what", what, SplitterName)
    check.text("concatenator", concatenator)
    rules = WordRules(split_hyphens, split_tags, split_elisions)
    filters = Filters(
        remove_punct,
        remove_symbols,
        remove_numbers,
        remove_url,
        remove_separators,
        padding,
        normalize,
    )

    if isinstance(x, pd.DataFrame):
        raise TypeError("tokens() does not take a DataFrame: call corpus() on it first")
    if check.is_vector(x) and not hasattr(x, "__len__"):
        x = list(x)
    if isinstance(x, Tokens) or is_spacy(x) or _holds_lists(x):
        result = _from_tokens(as_tokens(x), rules, filters, concatenator)
    elif callable(what):
        words = _by_function(corpus_of(x), what, concatenator)
        result = _from_tokens(words, rules, filters, concatenator)
    else:
        if not remove_separators and what in ("sentence", "fasterword", "fastestword"):
            warn(f'what="{what}" drops the white space between tokens despite remove_separators')
        source = corpus_of(x)
        cutter = splitter(what, rules)
        contents = tokenize(source.texts, cutter, filters.apply)
        result = _of_corpus(
            source, contents, what=what, tokenizer=cutter.name, concatenator=concatenator
        )
    if verbose:
        made = f"{plural(len(result.ids), 'token')} of {plural(len(result.types), 'type')}"
        note(f"tokens() made {made} from {plural(len(result), 'document')}")
    return result if include_docvars else result.with_docvars(None)


def _holds_lists(x: Any) -> bool:
    items = x.values() if isinstance(x, Mapping) else x
    return (
        not isinstance(x, Corpus)
        and check.is_vector(items)
        and check.is_vector(next(iter(items), ""))
    )


def _from_tokens(x: Tokens, rules: WordRules, filters: Filters, concatenator: str) -> Tokens:
    if rules.split_tags or rules.split_elisions:
        warn("split_tags and split_elisions need texts, cut by a built-in tokenizer")
    if rules.split_hyphens:
        x = tokens_split(x, r"\p{Pd}", valuetype="regex", remove_separator=False)
    types = filters.apply(x.types)
    if x.concatenator not in (concatenator, ""):
        types = [word and word.replace(x.concatenator, concatenator) for word in types]
    metadata = x.metadata.with_settings(concatenator=concatenator)
    return replace(x.rebuilt(types=types), metadata=metadata)


def _by_function(x: Corpus, split: Callable[[str], Any], concatenator: str) -> Tokens:
    rows = []
    with progress("Tokenizing", len(x)) as advance:
        for text in x:
            if not check.is_vector(words := split(text)):
                raise TypeError(f"what must return a list of strings, got {check.shown(words)}")
            rows.append(list(words))
            advance(1)
    name = getattr(split, "__qualname__", type(split).__name__)
    return _of_corpus(x, numbered(rows), tokenizer=name, concatenator=concatenator)


def _of_corpus(
    x: Corpus, contents: tuple[Ids, Offsets, tuple[str, ...]], **settings: str
) -> Tokens:
    ids, offsets, types = contents
    metadata = x.metadata.inherited(SETTINGS).with_settings(**settings)
    return Tokens(ids=ids, offsets=offsets, types=types, documents=x.documents, metadata=metadata)
