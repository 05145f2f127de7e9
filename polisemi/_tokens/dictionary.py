"""Making dictionaries. This sits above the tokenizer because `tokenize=True` needs it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, Unpack, overload

import pandas as pd

import polisemi as ps
from polisemi.display.labels import label
from polisemi.interface import check
from polisemi.interface.calls import generic, public, register
from polisemi.interface.messages import listing, warn
from polisemi.interface.r_lists import RList
from polisemi.interface.types import Categories, ModelLike, Tokenizer, TokenOptions
from polisemi.objects.metadata import Metadata
from polisemi.patterns.dictionary import Dictionary, check_dictionary
from polisemi.patterns.entries import Entry, parse


def dictionary(
    x: Mapping[str, Any] | RList | Entry,
    *,
    separator: str = " ",
    tolower: bool = True,
    tokenize: bool = False,
    levels: Any = None,
) -> Dictionary:
    """Make a Dictionary of a dict, or of a file's entries. The public function also reads files."""
    check.text("separator", separator, empty=False)
    root = x if isinstance(x, Entry) else parse(x)
    if root.patterns:
        raise ValueError(f"the patterns {listing(root.patterns)} have no key: name one for them")
    if levels is not None:
        root = root.at_levels(check.integers("levels", levels, 1))
    if not root.children:
        raise ValueError("a dictionary needs at least one key" + " at these levels" * bool(levels))
    if tolower:
        root = root.map(str.lower)
    if not isinstance(x, Entry):
        root = root.map(lambda pattern: pattern.replace(separator, " "))
    if tokenize:
        root = _tokenized(root, separator)
    rules = x.rules.settings() if isinstance(x, Dictionary) and not tolower else {}
    settings = {"valuetype": "glob", "separator": separator} | rules
    return Dictionary(root=root, metadata=Metadata(object=settings))


@overload
def as_dictionary(
    x: Mapping[str, object], *, separator: str = " ", tolower: bool = True
) -> Dictionary: ...
@overload
def as_dictionary(
    x: pd.DataFrame,
    *,
    format: Literal["tidytext"] = "tidytext",
    separator: str = " ",
    tolower: bool = False,
) -> Dictionary: ...
@overload
def as_dictionary(
    x: ModelLike, n: int = 10, *, select: Categories = None, separator: str | None = None
) -> Dictionary: ...
@overload
def as_dictionary(
    x: ps.Codebook, n: int = 10, *, texts: ps.Tokens | ps.Dfm | None = None
) -> Dictionary: ...
@generic
def as_dictionary(x: object, *args: object, **options: object) -> Dictionary:
    """Return a dict, a table of words or a model as a Dictionary. R: `as.dictionary()`.

    Models register their own methods on this generic.

    Args:
        x: A dict, as for `dictionary()`; a Dictionary, which is returned as it is; a DataFrame
            with the columns "word" and "sentiment", whose sentiments become the keys; or a
            Newsmap or wordmap model, whose labels become the keys.
        format: For a DataFrame, its layout. There is only "tidytext".
        separator: What stands between the words of a pattern.
        tolower: Lower the case of patterns. The default is True for a dict, and False for a
            DataFrame.

    >>> words = pd.DataFrame({"word": ["gain", "loss"], "sentiment": ["good", "bad"]})
    >>> ps.as_list(ps.as_dictionary(words))
    {'bad': ['loss'], 'good': ['gain']}
    """
    raise TypeError(
        f"as_dictionary() takes a dict, a DataFrame, a Dictionary or a model, got {check.shown(x)}"
    )


@register(as_dictionary, Dictionary)
def _from_dictionary(x: Dictionary) -> Dictionary:
    return x


@register(as_dictionary, Mapping, RList)
def _from_dict(
    x: Mapping[str, Any] | RList, *, separator: str = " ", tolower: bool = True
) -> Dictionary:
    return dictionary(x, separator=separator, tolower=tolower)


@register(as_dictionary, pd.DataFrame)
def _from_table(
    x: pd.DataFrame,
    *,
    format: Literal["tidytext"] = "tidytext",
    separator: str = " ",
    tolower: bool = False,
) -> Dictionary:
    if "word" not in x or "sentiment" not in x:
        raise ValueError(
            f'x must have the columns "word" and "sentiment", got {listing(x.columns) or "none"}: '
            "rename the column of patterns and the column of keys"
        )
    if "lexicon" in x and x["lexicon"].nunique(dropna=False) > 1:
        warn(f"x mixes the lexicons {listing(x['lexicon'].unique())}: pick the rows of one")
    rows = x[x["sentiment"].notna()].reset_index(drop=True)
    if rows.empty:
        raise ValueError('the column "sentiment" has no values, so there are no keys')
    if rows["word"].isna().any():
        raise ValueError('the column "word" has missing values: drop those rows with dropna()')
    groups = rows["word"].groupby(rows["sentiment"], observed=True)
    words = {label(key): list(map(label, group)) for key, group in groups}
    return dictionary(words, separator=separator, tolower=tolower)


@public
def dictionary_tokenize(
    dictionary: Dictionary, *, what: Tokenizer = "word", **options: Unpack[TokenOptions]
) -> Dictionary:
    """Return the dictionary with its patterns split into words. R: `dictionary_tokenize()`.

    This is for scripts without spaces, where the tokenizer may cut a pattern in several words.

    Args:
        dictionary: A Dictionary whose patterns have not been split.
        what: The tokenizer that the texts are cut with.
        **options: The other options of `tokens()` that they are tokenized with.

    >>> names = ps.dictionary({"ID": "印度尼西亚*"})
    >>> ps.dictionary_tokenize(names)["ID"]
    ['印度 尼西亚*']
    """
    separator = check_dictionary(dictionary).metadata.object["separator"]
    return replace(dictionary, root=_tokenized(dictionary.root, separator, what=what, **options))


def _tokenized(root: Entry, separator: str, **options: Any) -> Entry:
    from polisemi._tokens.create import tokens  # loads the compiled kernels

    patterns = list(root.all_patterns())
    if split := [pattern for pattern in patterns if separator in pattern]:
        raise ValueError(f"{listing(split)} are already split into words: tokenize only once")
    gap = re.escape(separator)
    beside_wildcard = re.compile(rf"(?<=[?*]){gap}|{gap}(?=[?*])")
    words = dict(zip(patterns, tokens(patterns, **options), strict=True))
    return root.map(lambda pattern: beside_wildcard.sub("", separator.join(words[pattern])))
