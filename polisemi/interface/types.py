"""Names for the kinds of argument that many public functions share."""

import datetime as dt
import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Literal, Protocol, TypedDict

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

type OneOrMore[T] = T | Iterable[T]
"""One value, or a list, range, array or Series of them."""

type Texts = str | Iterable[str | None] | Mapping[str, str | None]
"""One text or several, which a dict or a Series also names."""

type PerDocument = str | Iterable[object]
"""The name of a docvar, or a value for each document."""

type Groups = str | Iterable[object]
"""The names of one or more docvars, or a value for each document."""

type Mask = OneOrMore[bool | np.bool_ | None]
"""True or False for each document, or one for all."""

type Subset = str | Mask
"""A query on the docvars, such as `"year > 1990"`, or True or False for each document."""

type Picks = slice | OneOrMore[int | str | np.integer | np.bool_]
"""Positions from 0, names, a slice or a mask."""

type Embeddings = bool | str | os.PathLike[str] | np.ndarray | pd.DataFrame | None
"""True for the default model, a model's name or folder, or a vector for each document."""

type TopicNames = Iterable[str] | Mapping[str, str]
"""A new name for each topic, or a dict from old names to new ones."""

type Categories = OneOrMore[str | int] | None
"""The names of some topics or classes. `None` stands for all."""

type Docvars = Table | Mapping[str, object] | np.ndarray
"""Variables with a value for each document."""

type Levels = OneOrMore[int] | None
"""The levels of a nested dictionary's keys, counted from 1. `None` stands for all."""

type Period = str | float | dt.date | pd.Period
"""A period's label, or a number or date that falls in it."""


class ArrowTable(Protocol):
    """A table of Polars, PyArrow or another library that Arrow can read."""

    def __arrow_c_stream__(self, requested_schema: None = None) -> object: ...


type Table = pd.DataFrame | ArrowTable
"""A table of pandas or of another library."""

type ValueType = Literal["glob", "regex", "fixed"]
"""How patterns are read: with wildcards, as regular expressions, or as they stand."""

type NestedScope = Literal["key", "dictionary"]
"""Where a match inside a longer one is skipped: within a key, or across all keys."""

type PatternPosition = Literal["before", "after"]
"""On which side of its segment a match stands."""

type Selection = Literal["keep", "remove"]
"""What becomes of the things that a pattern matches."""


class MatchOptions(TypedDict, total=False):
    """The options of every function that takes patterns."""

    valuetype: ValueType
    case_insensitive: bool


class SelectOptions(MatchOptions, total=False):
    """The options that selecting tokens and selecting features share."""

    min_nchar: int | None
    max_nchar: int | None
    verbose: bool


type Margin = Literal["documents", "features"]
"""The rows or the columns of a dfm."""

type TextUnit = Literal["sentences", "paragraphs", "documents"]
"""What texts are cut into."""

type Rng = Literal["gcc", "gcc16", "clang"]
"""The C++ library whose random draws LDA reproduces."""

type Prediction = Literal["top", "all"]
"""The best category of each document, or its scores for all."""

type WordRulesName = Literal["word", "word1", "word2", "word3", "word4"]
type SplitterName = WordRulesName | Literal["sentence", "character", "fasterword", "fastestword"]
type Tokenizer = SplitterName | Callable[[str], Iterable[str]]
"""The name of a tokenizer, or a function from a text to its words."""


class TokenOptions(TypedDict, total=False):
    """The options of `tokens()`, for the functions that pass them on."""

    remove_punct: bool
    remove_symbols: bool
    remove_numbers: bool
    remove_url: bool
    remove_separators: bool
    split_hyphens: bool
    split_tags: bool
    split_elisions: bool
    normalize: bool
    include_docvars: bool
    padding: bool
    concatenator: str
    xptr: bool
    verbose: bool


class ModelLike(Protocol):
    """A fitted model of topics or classes, or the result of `classify()`."""

    def as_model(self) -> object: ...
