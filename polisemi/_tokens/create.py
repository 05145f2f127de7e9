"""tokens() and as_tokens()."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from polisemi._corpus.create import corpus
from polisemi._corpus.object import Corpus
from polisemi._tokens.filters import Filters
from polisemi._tokens.object import SETTINGS, Tokens
from polisemi._tokens.rows import renumber
from polisemi._tokens.split import tokens_split
from polisemi._tokens.splitters import NAMES, splitter
from polisemi._tokens.tokenizer import tokenize
from polisemi.core import check
from polisemi.core.arrays import Ids, Offsets, offsets_of
from polisemi.core.calls import public
from polisemi.core.documents import Documents, has_names
from polisemi.core.messages import note, plural, warn
from polisemi.core.metadata import Metadata
from polisemi.core.progress import progress
from polisemi.core.words import WordRules


@public
def tokens(
    x: Any,
    what: str | Callable[[str], Iterable[str]] = "word",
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
        check.choice("what", what, NAMES)
    check.text("concatenator", concatenator)
    check.flags(include_docvars=include_docvars, xptr=xptr, verbose=verbose)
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
    check.flags(**vars(rules), **vars(filters))

    if isinstance(x, pd.DataFrame):
        raise TypeError("tokens() does not take a DataFrame: call corpus() on it first")
    if check.is_vector(x) and not hasattr(x, "__len__"):
        x = list(x)
    if isinstance(x, Tokens) or _is_spacy(x) or _holds_lists(x):
        result = _from_tokens(as_tokens(x), rules, filters, concatenator)
    elif callable(what):
        source = x if isinstance(x, Corpus) else corpus(x)
        result = _from_tokens(
            _by_function(source, what, concatenator), rules, filters, concatenator
        )
    else:
        if not remove_separators and what in ("sentence", "fasterword", "fastestword"):
            warn(f'what="{what}" drops the white space between tokens despite remove_separators')
        source = x if isinstance(x, Corpus) else corpus(x)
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
    return _of_corpus(x, _numbered(rows), tokenizer=name, concatenator=concatenator)


def _of_corpus(
    x: Corpus, contents: tuple[Ids, Offsets, tuple[str, ...]], **settings: str
) -> Tokens:
    ids, offsets, types = contents
    metadata = x.metadata.inherited(SETTINGS).with_settings(**settings)
    return Tokens(ids=ids, offsets=offsets, types=types, documents=x.documents, metadata=metadata)


@public
def as_tokens(
    x: Any,
    *,
    concatenator: str | None = None,
    unique_docnames: bool = True,
    use_lemma: bool = False,
    include_pos: str = "none",
) -> Tokens:
    """Return words that another tool has cut as Tokens, unchanged. R: `as.tokens()`.

    Args:
        x: A list, dict or Series with a list of strings for each document, or with spaCy's
            documents or sentences, whose white space is left out.
        concatenator: What stands between the words of a compound, by default "_". It also
            stands before a part of speech, where the default is "/".
        unique_docnames: If False, documents with one name are segments: name.1, name.2 ...
        use_lemma: Take spaCy's lemmas in place of the words.
        include_pos: Add spaCy's coarse ("pos") or fine ("tag") part of speech to each word.

    >>> ps.types(ps.as_tokens({"a": ["New York", "votes"], "b": ["votes"]}))
    ['New York', 'votes']
    """
    if isinstance(x, Tokens):
        return x
    glue = "/" if concatenator is None else check.text("concatenator", concatenator)
    check.flags(unique_docnames=unique_docnames, use_lemma=use_lemma)
    check.choice("include_pos", include_pos, ["none", "pos", "tag"])
    fields = ["lemma_" if use_lemma else "text", *[f"{include_pos}_"] * (include_pos != "none")]
    names: Any = None
    if _is_spacy(x):
        x = [x]
    elif isinstance(x, Mapping):
        names, x = list(x), x.values()
    elif isinstance(x, pd.Series) and has_names(x.index):
        names = x.index
    if isinstance(x, Corpus | pd.DataFrame) or not check.is_vector(x):
        raise TypeError(f"x must hold lists of words, got {check.shown(x)}: call tokens() on texts")
    rows = [_words(document, fields, glue) for document in x]
    ids, offsets, types = _numbered(rows)
    return Tokens(
        ids=ids,
        offsets=offsets,
        types=types,
        documents=Documents.create(len(rows), names, unique=unique_docnames),
        metadata=Metadata(
            object=SETTINGS | {"concatenator": "_" if concatenator is None else glue}
        ),
    )


def _is_spacy(x: object) -> bool:
    """Tell a Doc or a Span, without importing spaCy."""
    return hasattr(type(x), "text_with_ws") and check.is_vector(x)


def _words(document: Any, fields: list[str], glue: str) -> list[str]:
    """Return one document's words. Of spaCy's, the `fields` of each token are joined."""
    if not _is_spacy(document):
        if fields != ["text"]:
            raise TypeError(
                f"use_lemma and include_pos need spaCy's documents, got {check.shown(document)}"
            )
        return check.vector(document)
    kept = [token for token in document if not token.is_space]
    columns = [[getattr(token, field) for token in kept] for field in fields]
    for field, column in zip(fields, columns, strict=True):
        if not all(column):
            raise ValueError(
                f"spaCy has given no {field[:-1]} to {kept[column.index('')].text!r}: "
                "load a pipeline that has a tagger and a lemmatizer"
            )
    return list(map(glue.join, zip(*columns, strict=True)))


def _numbered(rows: list[list[str]]) -> tuple[Ids, Offsets, tuple[str, ...]]:
    """Return ids, offsets and types for lists of words, leaving out empty words."""
    offsets = offsets_of([len(row) for row in rows])
    words = np.fromiter(chain.from_iterable(rows), dtype=object, count=offsets[-1])
    codes, distinct = pd.factorize(words, use_na_sentinel=False)
    types = [word or None for word in check.texts("each document", distinct)]
    return renumber(codes.astype(np.int32) + 1, offsets, types)
